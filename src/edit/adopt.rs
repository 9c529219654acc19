//! Records can know a thing by its UUID alone, as after unpacking around a missing prefab. When a member with that
//! UUID turns up, they take its ID.

use hashbrown::HashSet;
use uuid::Uuid;

use super::Editor;
use super::pins::{repinning, unpinning};
use crate::base::Result;
use crate::collection::{Changes, Collection};
use crate::identity::Id;
use crate::layer::Record;

impl Editor<'_> {
    pub fn adopt_members(&mut self) -> Result<()> {
        self.commit(unpinning(self.collection))?;
        self.commit(repinning(self.collection))?;
        self.commit(adoption(self.collection))?;
        self.relocate().map(drop)
    }
}

/// The changes that give each such record the ID of its member.
pub fn adoption(collection: &Collection) -> Changes {
    let layer = collection.layer();
    let dormant = collection.dormant_owners();
    let parents = dormant.filter_map(|root| collection.record(root)?.parent_id()).map(|parent| parent.owner);
    let unknown: HashSet<Uuid> = layer.unowned().chain(parents.filter(|uuid| layer.own(*uuid).is_none())).collect();
    if unknown.is_empty() {
        return Changes::default();
    }
    let found = collection.members_among(&unknown, unknown.iter().any(|uuid| uuid.get_version_num() == 5));
    let rename = |id: Id| found.get(&id.owner).copied().filter(|_| !id.is_member()).unwrap_or(id);
    let mut changes = Changes::default();
    for id in found.keys().flat_map(|uuid| collection.mentioning(*uuid)) {
        changes.extend(layer.get(id).map(|record| (id, record.renamed(rename))));
    }
    for (uuid, id) in &found {
        let Some(loose) = layer.get(Id::own(*uuid)).map(|record| record.renamed(rename)) else { continue };
        // An object's attributes mean nothing on a component, or the other way round, so they stay orphans.
        if collection.locate(*id).is_some_and(|member| collection.is_component(member) != loose.ty.is_some()) {
            continue;
        }
        let record: &mut Record = changes.edit(collection, *id);
        for attr in loose.attrs() {
            record.copy(&loose, &attr);
        }
        changes.delete(Id::own(*uuid));
    }
    changes
}
