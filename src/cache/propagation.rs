//! Propagation: bringing every dependent prefab and scene up to date with the prefabs that changed.

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{Cache, Edit, Inverse, post_order};
use crate::base::{Result, fail};
use crate::collection::{Aspect, MemberIndex, Template, TouchedTypes, Use};
use crate::edit::patch;
use crate::identity::PrefabRef;

/// A template that changed in some values only, and where they are.
type Patched = Rc<(Arc<Template>, Vec<(MemberIndex, Aspect)>)>;

impl Edit<'_> {
    /// On failure nothing has propagated.
    pub fn propagate(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let order = self.cache.with_dependents(&self.pending);
        if self.pending.iter().any(|slot| self.cache.entries[*slot].collection.lock().pending.structure) {
            self.cache.check_growth(&order)?;
        }
        let changed: HashSet<usize> = self.pending.drain(..).collect();
        // For each entry, the prefabs in it that propagation has passed through.
        let mut reached: HashMap<usize, Vec<(PrefabRef, Option<Patched>)>> = HashMap::new();
        for slot in order {
            if self.cache.catch_up(slot, reached.remove(&slot).unwrap_or_default(), changed.contains(&slot)) {
                let ((), inverses) = self.cache.edit_one(slot, |editor| editor.adopt_members())?;
                self.log.extend(inverses.into_iter().map(|changes| Inverse::Records { slot, changes }));
            }
            let uses = self.cache.uses_of(slot);
            let patched = self.cache.refresh_template(slot, &uses);
            for (user, prefab) in uses {
                reached.entry(user.index()).or_default().push((prefab, patched.clone()));
            }
        }
        Ok(())
    }
}

impl Cache {
    /// Brings an entry up to date with the prefabs in `reached`, or with `all` that it uses, as when one has gone.
    /// Says whether any instance was rebuilt.
    fn catch_up(&self, slot: usize, reached: Vec<(PrefabRef, Option<Patched>)>, all: bool) -> bool {
        let mut collection = self.entries[slot].collection.lock();
        for (prefab, patched) in &reached {
            if let Some((template, values)) = patched.as_deref() {
                collection.take_values(&self.schema, prefab, template, values);
            }
        }
        let prefabs: Vec<PrefabRef> = match all {
            true => collection.prefabs().map(|(prefab, ..)| prefab.clone()).collect(),
            false => reached.into_iter().map(|(prefab, _)| prefab).collect(),
        };
        collection.take_templates(self.env(), &prefabs)
    }

    /// Patches a prefab's template if only values have changed, and otherwise leaves it to be compiled again.
    fn refresh_template(&self, slot: usize, uses: &[Use]) -> Option<Patched> {
        let entry = &self.entries[slot];
        let mut reach = std::mem::take(&mut entry.collection.lock().pending);
        let compiled = &entry.prefab.as_ref().filter(|_| !reach.is_empty())?.compiled;
        let mut template = compiled.lock().template.take().filter(|_| !reach.structure && !uses.is_empty())?;
        reach.values.sort_unstable();
        reach.values.dedup();

        // Its users let go of it meanwhile, so that it is changed in place and not copied.
        let hand_over = |old: &Arc<Template>, new: &Arc<Template>| {
            for (user, prefab) in uses {
                self.entries[user.index()].collection.lock().swap_template(prefab, old, new);
            }
        };
        let stand_in = Arc::default();
        hand_over(&template, &stand_in);
        let values = patch(&self.schema, &entry.collection.lock(), &mut template, &reach.values);
        hand_over(&stand_in, &template);
        compiled.lock().template = Some(template.clone());
        Some(Rc::new((template, values)))
    }

    /// Counts what each of these would hold once propagation has reached it, before any memory is spent on that,
    /// and checks that no view is in the way of the rebuilding.
    fn check_growth(&self, order: &[usize]) -> Result<()> {
        let (mut sizes, mut depths) = (HashMap::<Uuid, (u64, usize)>::new(), HashMap::new());
        for slot in post_order(order.iter().copied(), |slot| self.dependencies(slot)) {
            let depth =
                1 + self.dependencies(slot).iter().filter_map(|inner| depths.get(inner)).max().copied().unwrap_or(0);
            depths.insert(slot, depth);
        }
        for (entry, depth) in order.iter().map(|slot| (&self.entries[*slot], depths[slot])) {
            let collection = entry.collection.lock();
            if collection.prefabs().any(|(prefab, ..)| {
                self.loaded.find(prefab).is_some_and(|inner| sizes.contains_key(&self.entries[*inner].id))
            }) {
                collection
                    .check_not_busy(&self.schema, &TouchedTypes::All)
                    .map_err(|error| error.within(entry.describe()))?;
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

    pub(crate) fn check_size(&self, objects: u64, nesting: u32) -> Result<()> {
        if objects > self.limits.objects {
            fail!(Limit, "it would expand to {objects} objects, and the limit is {}", self.limits.objects);
        }
        if nesting > self.limits.prefab_nesting {
            fail!(Limit, "it would nest {nesting} prefabs deep, and the limit is {}", self.limits.prefab_nesting);
        }
        Ok(())
    }
}
