//! A copy of a whole layer that shares no UUID with it.

use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::saved_records;
use crate::base::CollectTree;
use crate::collection::Collection;
use crate::identity::{Id, IdMap};
use crate::layer::Records;

/// Orphans come along. References follow their targets, and members derive their UUIDs afresh.
pub fn with_new_uuids(collection: &Collection, mut fresh: impl FnMut() -> Uuid) -> Records {
    let records = saved_records(collection);
    let old: Vec<Uuid> = records.iter().filter(|(_, record)| record.own).map(|(id, _)| id.owner).collect();
    // UUIDs order the siblings that share a position, so the new ones sort as the old do.
    let mut new: Vec<Uuid> = old.iter().map(|_| fresh()).collect();
    new.sort_unstable();
    let owners: HashMap<Uuid, Uuid> = old.into_iter().zip(new).collect();
    // A member of a missing prefab may be known by its pinned UUID alone.
    let mut pinned = HashMap::new();
    for (id, instance) in records.iter().filter_map(|(id, record)| Some((id, record.instance.as_ref()?))) {
        pinned.extend(instance.ids.direct_pins().map(|(member, uuid)| (Id::own(uuid), Id::member(id.owner, member))));
    }
    let rename = |id: Id| {
        let id = pinned.get(&id).copied().filter(|_| !owners.contains_key(&id.owner)).unwrap_or(id);
        Id { owner: owners.get(&id.owner).copied().unwrap_or(id.owner), ..id }
    };
    let mut copies: Records =
        records.iter().map(|(id, record)| (rename(*id), record.renamed(rename))).collect_large_tree();
    for instance in copies.values_mut().filter_map(|record| record.instance.as_mut()).filter(|it| !it.ids.is_plain()) {
        Arc::make_mut(instance).ids = IdMap::default();
    }
    copies
}
