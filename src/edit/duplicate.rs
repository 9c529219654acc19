//! Copying a subtree with new UUIDs, within a collection or into another.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::Editor;
use super::hierarchy_snapshot::HierarchySnapshot;
use super::move_into_prefab::owners_below;
use super::unpack::Unpacking;
use crate::base::Result;
use crate::collection::{Changes, Handle, Loc};
use crate::identity::{Id, IdMap};
use crate::layer::{Instance, Record, Records};

/// A subtree that stands on its own: each of its members has its instance root in it.
pub struct Fragment {
    pub(super) top: Uuid,
    pub(super) records: Records,
    pub(super) hierarchy: HierarchySnapshot,
    /// The UUID of each thing outside that the records refer to.
    pub(super) outside: HashMap<Id, Uuid>,
}

impl Editor<'_> {
    pub fn copy(&self, top: Loc) -> Fragment {
        let collection = &*self.collection;
        let things = collection.subtree(Some(top), true);
        let present: HashSet<Uuid> = things.iter().map(|loc| collection.uuid(*loc)).collect();
        let mut ids: Vec<Id> = things.iter().map(|loc| collection.id(*loc)).collect();
        let placed =
            things.iter().filter(|loc| loc.is_root()).flat_map(|root| collection.placed_under(collection.uuid(*root)));
        let is_dormant = |id: &Id| !id.is_member() && !present.contains(&id.owner);
        let dormant = owners_below(
            collection,
            &placed.map(|(id, _)| id).filter(is_dormant).map(|id| id.owner).collect::<Vec<_>>(),
            true,
        );
        let owners: HashSet<Uuid> = ids.iter().map(|id| id.owner).chain(dormant.iter().copied()).collect();
        let mut records = Records::new();
        for (id, record) in owners.iter().flat_map(|owner| collection.layer().group(*owner)) {
            let mut record = record.clone();
            if !present.contains(&id.owner) && collection.locate(id).is_some_and(|loc| !collection.is_placed(loc)) {
                (record.parent, record.position) = (None, None);
            }
            records.insert(id, record);
        }

        // Members without their instance root become own things, as if that instance had been unpacked.
        let mut hierarchy = HierarchySnapshot::of(collection, top, true);
        while let Some(cut) = ids.iter().find(|id| !present.contains(&id.owner)).map(|id| id.owner) {
            let Some(instance) = records.get(&Id::own(cut)).and_then(|record| record.instance.clone()) else { break };
            let prefab = self.prefabs.template(&instance.prefab).and_then(|template| template.shape.prefab);
            let Some(inside) = prefab.and_then(|prefab| self.prefabs.inside(prefab)) else { break };
            let unpacking = Unpacking::new(cut, &instance.ids, &inside);
            records = unpacking.merge(self.schema, &inside, records);
            for id in &mut ids {
                *id = unpacking.rename(*id);
            }
            hierarchy = hierarchy.renamed(|id| unpacking.rename(id));
        }

        let kept: HashSet<Uuid> = ids.iter().map(|id| id.owner).chain(dormant).collect();
        let uuid_of = |id: Id| match records.get(&Id::own(id.owner)).and_then(|record| record.instance.as_ref()) {
            Some(instance) if id.is_member() => instance.ids.map(id.owner, id.member),
            _ => collection.uuid_of(id),
        };
        let (mut outside, mut gone) = (HashMap::new(), HashSet::new());
        for (_, record) in records.iter().filter(|(id, _)| kept.contains(&id.owner)) {
            record.visit_targets(&mut |id| outside.extend((!kept.contains(&id.owner)).then(|| (id, uuid_of(id)))));
        }
        gone.extend(
            records.iter().filter(|(id, record)| record.own && !kept.contains(&id.owner)).map(|(id, _)| id.owner),
        );
        records.retain(|id, _| kept.contains(&id.owner));
        let shown: HashSet<Id> = ids.iter().copied().collect();
        for (_, record) in records.iter_mut().filter(|(id, record)| !record.own && !shown.contains(*id)) {
            if record.parent_id().is_some_and(|parent| gone.contains(&parent.owner)) {
                (record.parent, record.position, record.removed) = (None, None, true);
            }
        }
        Fragment { top: ids[0].owner, records, hierarchy, outside }
    }

    /// Adds the fragment as the last child of `parent`. A reference that leaves it binds to whatever has that UUID here.
    pub fn paste(&mut self, fragment: &Fragment, parent: Option<Loc>) -> Result<Handle> {
        let owners = fragment.records.iter().filter(|(_, record)| record.own);
        // Siblings with equal positions stand in the order of their UUIDs, so the new ones keep that order.
        let mut fresh: Vec<Uuid> = owners.clone().map(|_| self.fresh_uuid()).collect();
        fresh.sort_unstable();
        let mut new: HashMap<Uuid, Uuid> = owners.clone().map(|(id, _)| id.owner).zip(fresh).collect();
        // What has lost its parent stays dormant, and never turns up under something outside the copy.
        for parent in owners.filter(|(id, _)| id.owner != fragment.top).filter_map(|(_, record)| record.parent_id()) {
            new.entry(parent.owner).or_insert_with(|| self.fresh_uuid());
        }
        let mut outside = HashMap::new();
        for (id, uuid) in &fragment.outside {
            let same = self.collection.locate(Id::own(id.owner)).is_some()
                && self.collection.uuid_of(*id) == *uuid
                && self.collection.locate(*id).is_some();
            let found =
                if same { Some(*id) } else { self.collection.locate_uuid(*uuid).map(|loc| self.collection.id(loc)) };
            outside
                .insert(*id, found.unwrap_or(if self.collection.uuid_of(*id) == *uuid { *id } else { Id::own(*uuid) }));
        }
        let rename = |id: Id| {
            new.get(&id.owner).map(|owner| Id { owner: *owner, ..id }).or(outside.get(&id).copied()).unwrap_or(id)
        };
        let mut changes = Changes::default();
        for (id, record) in &fragment.records {
            let instance = record
                .instance
                .as_ref()
                .map(|old| Arc::new(Instance { prefab: old.prefab.clone(), ids: IdMap::default() }));
            let mut record = Record { instance, ..record.renamed(rename) };
            if *id == Id::own(fragment.top) {
                self.append(&mut record, parent)?;
            }
            changes.put(rename(*id), record);
        }
        self.commit(changes)?;
        self.restore_hierarchy(&fragment.hierarchy.renamed(rename), "duplicating")?;
        Ok(self.handle_of(rename(Id::own(fragment.top)).owner))
    }
}
