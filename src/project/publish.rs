//! Propagation: bringing every dependent prefab and scene up to date with the prefabs that changed.

use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::Cache;
use super::edit::{Edit, Inverse};
use crate::base::{Result, fail};
use crate::collection::{Aspect, Template};
use crate::prefab::patch;

/// A template that changed in some values only, and where they are.
type Patched = (Arc<Template>, Vec<(u32, Aspect)>);

impl Edit<'_> {
    /// On failure nothing has propagated.
    pub fn publish(&mut self) -> Result<()> {
        if self.unpublished.is_empty() {
            return Ok(());
        }
        let order = self.cache.with_dependents(&self.unpublished);
        if self.unpublished.iter().any(|slot| self.cache.entries[*slot].collection.lock().unpublished.structure) {
            self.cache.check_growth(&order)?;
        }
        self.unpublished.clear();
        let mut patched: Vec<Patched> = Vec::new();
        for &slot in &order {
            let rebuilt = {
                let mut collection = self.cache.entries[slot].collection.lock();
                patched
                    .iter()
                    .for_each(|(template, values)| collection.take_values(&self.cache.schema, template, values));
                collection.take_templates(self.cache.env())
            };
            if rebuilt {
                let ((), inverses) = self.cache.edit_one(slot, |editor| editor.adopt_members())?;
                self.log.extend(inverses.into_iter().map(|changes| Inverse::Records { slot, changes }));
            }
            patched.extend(self.cache.refresh_template(slot, order.len() > 1));
        }
        Ok(())
    }
}

impl Cache {
    fn refresh_template(&self, slot: usize, is_used: bool) -> Option<Patched> {
        let entry = &self.entries[slot];
        let mut inside = entry.collection.lock();
        let mut reach = std::mem::take(&mut inside.unpublished);
        let template = &mut entry.prefab.as_ref().filter(|_| !reach.is_empty())?.compiled.lock().template;
        template.take_if(|_| reach.structure || !is_used);
        reach.values.sort_unstable();
        reach.values.dedup();
        let template = template.as_mut()?;
        let values = patch(&self.schema, &inside, template, &reach.values);
        Some((template.clone(), values))
    }

    /// Counts what each of these would hold once propagation has reached it, before any memory is spent on that,
    /// and checks that no view is in the way of the rebuilding.
    fn check_growth(&self, order: &[usize]) -> Result<()> {
        let (mut sizes, mut depths) = (HashMap::<Uuid, (u64, usize)>::new(), HashMap::new());
        for slot in super::cache::post_order(order.iter().copied(), |slot| self.dependencies(slot)) {
            let depth =
                1 + self.dependencies(slot).iter().filter_map(|inner| depths.get(inner)).max().copied().unwrap_or(0);
            depths.insert(slot, depth);
        }
        for (entry, depth) in order.iter().map(|slot| (&self.entries[*slot], depths[slot])) {
            let collection = entry.collection.lock();
            if collection.prefabs().any(|(prefab, ..)| {
                self.loaded.find(prefab).is_some_and(|inner| sizes.contains_key(&self.entries[*inner].id))
            }) {
                collection.check_not_busy(&self.schema, &None).map_err(|error| error.within(entry.describe()))?;
            }
            let mut objects = collection.object_capacity() as u64;
            let mut things: usize =
                collection.templates().map(|(template, count)| template.shape.members.len() * count).sum();
            for (prefab, template, count) in collection.prefabs() {
                if let Some((inner_objects, inner_things)) =
                    self.loaded.find(prefab).and_then(|slot| sizes.get(&self.entries[*slot].id))
                {
                    objects =
                        objects - (template.shape.objects * count) as u64 + inner_objects.saturating_mul(count as u64);
                    things = things - template.shape.members.len() * count + inner_things * count;
                }
            }
            self.check_size(objects, if entry.prefab.is_some() { depth } else { 0 })
                .map_err(|error| error.within(entry.describe()))?;
            if let Some(prefab) = &entry.prefab {
                prefab.compiled.lock().numbering.check_room(things).map_err(|error| error.within(entry.describe()))?;
                sizes.insert(entry.id, (objects, things));
            }
        }
        Ok(())
    }

    pub(super) fn check_size(&self, objects: u64, nesting: u32) -> Result<()> {
        if objects > self.limits.objects {
            fail!(Limit, "it would expand to {objects} objects, and the limit is {}", self.limits.objects);
        }
        if nesting > self.limits.prefab_nesting {
            fail!(Limit, "it would nest {nesting} prefabs deep, and the limit is {}", self.limits.prefab_nesting);
        }
        Ok(())
    }
}
