//! Changing types while their values are live.

use std::sync::Arc;

use super::types::World;
use crate::base::{Report, Result};
use crate::collection::Collection;
use crate::schema::Schema;

/// Whether the collection holds a value whose layout or meaning differs between the two.
fn is_affected(collection: &Collection, old: &Schema, new: &Schema) -> bool {
    let changed = |ty: usize| old.types()[ty].layout != new.types()[ty].layout || old.types()[ty].is_open;
    // An orphaned override has no template to speak for it.
    let mut tags = collection.layer().iter().filter(|(_, record)| !record.own).flat_map(|(_, record)| &record.ty);
    if tags.any(|tag| new.find_as_of(&tag.name, tag.version).is_some_and(|ty| ty.tag != *tag || ty.is_open)) {
        return true;
    }
    collection.templates().any(|(template, _)| {
        let mut unknown =
            template.shape.members.iter().filter(|member| member.part.is_none()).flat_map(|member| &member.tag);
        template.parts.iter().any(|part| changed(part.ty))
            || unknown.any(|tag| new.find_as_of(&tag.name, tag.version).is_some())
    })
}

impl World {
    pub(super) fn reinstance(&mut self, new: Arc<Schema>) -> Result<Report> {
        let old = self.schema.clone();
        let mut affected = Vec::new();
        for (_, cache) in &self.caches {
            let direct = cache.entries.iter().filter(|(_, entry)| is_affected(&entry.collection.lock(), &old, &new));
            let order = cache.with_dependents(&direct.map(|(slot, _)| slot).collect::<Vec<_>>());
            order.iter().try_for_each(|slot| cache.entries[*slot].collection.lock().check_not_busy(&old, &None))?;
            affected.push(order);
        }
        self.schema = new.clone();
        for ((_, cache), order) in self.caches.iter_mut().zip(affected) {
            cache.schema = new.clone();
            for slot in order {
                let (entry, is_unchanged) =
                    (&cache.entries[slot], |ty: usize| old.types()[ty].layout == new.types()[ty].layout);
                let mut collection = entry.collection.lock();
                collection.take_schema(&old, cache.env(), |deltas| deltas.retain(|delta| is_unchanged(delta.ty)));
                collection.unpublished = Default::default();
                entry.prefab.iter().for_each(|prefab| prefab.compiled.lock().template = None);
            }
        }
        Ok(Report::new())
    }
}
