//! Propagation: bringing every dependent prefab and scene up to date with the prefabs that changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Cache, Edit};
use crate::base::{CollectTree, ErrorKind, Result, distinct, memory};
use crate::collection::{Changed, Collection, CollectionIndex, Recipe, StaleBlocks, Template, TouchedTypes, Use};
use crate::edit::{patch, patch_growth};
use crate::identity::PrefabRef;

/// Everything that has yet to propagate. It is empty between calls, unless a transaction is open.
#[derive(Default)]
pub struct Pending(BTreeMap<CollectionIndex, Work>);

#[derive(Default)]
struct Work {
    /// What has changed in this prefab since its template was last brought up to date.
    changed: Changed,
    /// The prefabs whose instances in this collection may have an old template.
    outdated: BTreeSet<PrefabRef>,
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, index: CollectionIndex) -> bool {
        self.0.contains_key(&index)
    }

    pub fn add(&mut self, prefab: CollectionIndex, changed: Changed) {
        if !changed.is_empty() {
            self.0.entry(prefab).or_default().changed.add(changed);
        }
    }

    pub fn outdate(&mut self, user: CollectionIndex, prefab: PrefabRef) {
        self.0.entry(user).or_default().outdated.insert(prefab);
    }

    pub fn forget(&mut self, index: CollectionIndex) {
        self.0.remove(&index);
    }

    pub fn collections(&self) -> impl Iterator<Item = CollectionIndex> {
        self.0.keys().copied()
    }

    fn outdated(&self, index: CollectionIndex) -> impl Iterator<Item = &PrefabRef> {
        self.0.get(&index).into_iter().flat_map(|work| &work.outdated)
    }
}

/// What propagation would do to a collection's instances.
#[derive(Default)]
struct Impact {
    touched: TouchedTypes,
    /// Whether anything changes at all, for which a composed template is made again.
    is_change: bool,
    /// The bytes that value edits add to them.
    growth: u64,
}

impl Edit<'_> {
    /// On failure no scene has been rebuilt, and what is left to do stays pending.
    pub fn propagate(&mut self) -> Result<()> {
        if self.cache.pending.is_empty() {
            return Ok(());
        }
        self.propagate_among(self.cache.with_dependents(self.cache.pending.collections()))
    }

    /// As `propagate`, for one collection and the prefabs that it rests on. What else they reach stays pending.
    pub fn propagate_to(&mut self, index: CollectionIndex) -> Result<()> {
        let below: BTreeSet<CollectionIndex> = self.cache.with_dependencies([index]).into_iter().collect_tree();
        let mut order = self.cache.with_dependents(below.iter().copied().filter(|it| self.cache.pending.has(*it)));
        order.retain(|reached| below.contains(reached));
        self.propagate_among(order)
    }

    /// `order` has each prefab before its users.
    fn propagate_among(&mut self, order: Vec<CollectionIndex>) -> Result<()> {
        let (prefabs, scenes): (Vec<_>, Vec<_>) = order.iter().partition(|index| self.cache[**index].is_prefab());

        // Check: cycles, nesting and open views, before anything moves.
        if self.cache.pending.0.values().any(|work| work.changed.structure || !work.outdated.is_empty()) {
            self.cache.check_depths(prefabs.iter().copied())?;
        }
        let is_limited = self.limits_propagation();
        self.cache.check_impact(&order, is_limited)?;

        // Prefabs, innermost first: each takes the templates below it, and hands its own changes to its users.
        for index in prefabs {
            let stale = self.cache.admit_outdated(index)?;
            self.rebuild(index, stale)?;
            self.cache.hand_to_users(index)?;
        }

        // Scenes: the new templates tell exactly what each would hold, so all are admitted before any is rebuilt.
        let admitted = scenes.iter().map(|index| self.cache.admit_outdated(*index)).collect::<Result<Vec<_>>>()?;
        for (index, stale) in scenes.into_iter().zip(admitted) {
            self.rebuild(index, stale)?;
            self.cache.pending.forget(index);
        }
        Ok(())
    }

    /// As `propagate`, after prefabs have been loaded. An instance of a missing prefab falls back on one that has its
    /// key. Where that would close a cycle or pass a limit, the key has changed hands, so the instance stays a
    /// placeholder. Returns those references.
    pub fn propagate_loaded(&mut self) -> Result<Vec<PrefabRef>> {
        let check_depths = |this: &mut Self| {
            let reached = this.cache.with_dependents(this.cache.pending.collections());
            this.cache.check_depths(reached.into_iter().filter(|index| this.cache[*index].is_prefab()))
        };
        // Cycles are settled first, since that rebuilds nothing.
        let mut refused = self.refuse_misfits(&check_depths)?;
        match self.refuse_misfits(&Self::propagate) {
            Ok(more) => refused.extend(more),
            Err(error) => {
                for prefab in &refused {
                    self.cache.refuse_fallback(prefab, None);
                }
                return Err(error);
            }
        }
        Ok(refused)
    }

    /// Refuses the fallbacks that keep `attempt` from succeeding. Earlier ones count too, since a load can close a
    /// cycle through them.
    fn refuse_misfits(&mut self, attempt: &dyn Fn(&mut Self) -> Result<()>) -> Result<Vec<PrefabRef>> {
        let fallbacks = match attempt(self) {
            Err(error) if matches!(error.kind, ErrorKind::Cycle | ErrorKind::Limit) => self.cache.pending_fallbacks(),
            result => return result.map(|()| Vec::new()),
        };
        for (prefab, target) in &fallbacks {
            self.cache.refuse_fallback(prefab, Some(*target));
        }
        let (mut result, mut refused) = (attempt(self), Vec::new());
        for (prefab, target) in fallbacks {
            self.cache.refuse_fallback(&prefab, None);
            if result.is_ok() && attempt(self).is_err() {
                self.cache.refuse_fallback(&prefab, Some(target));
                result = attempt(self);
                refused.push(prefab);
            }
        }
        result.map(|()| refused)
    }

    fn rebuild(&mut self, index: CollectionIndex, stale: Option<StaleBlocks>) -> Result<()> {
        let Some(stale) = stale else { return Ok(()) };
        self.cache.lock(index).take_templates(self.cache.env(), stale);
        if self.cache[index].is_prefab() {
            self.cache.pending.add(index, Changed::structure());
        }
        if self.awaiting_pins.is_none() {
            return self.follow_up_on(index, |editor| editor.adopt_members());
        }
        if self.follow_up_on(index, |editor| editor.adopt_members_in_passing())? {
            self.awaiting_pins.get_or_insert_default().insert(index);
        }
        Ok(())
    }
}

impl Cache {
    pub(crate) fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether an edit of this collection, which may place those prefabs, could read a prefab that has changes pending.
    pub(super) fn awaits_propagation(&self, index: CollectionIndex, placed: &[CollectionIndex]) -> bool {
        if self.pending.is_empty() {
            return false;
        }
        let read = self.with_dependencies(placed.iter().copied().chain([index]));
        self.pending.outdated(index).next().is_some() || read.iter().any(|it| *it != index && self.pending.has(*it))
    }

    /// The references that find their prefab by key, in all that the pending changes reach or rest on.
    fn pending_fallbacks(&self) -> Vec<(PrefabRef, CollectionIndex)> {
        let reached = self.with_dependencies(self.with_dependents(self.pending.collections()));
        distinct(reached.into_iter().flat_map(|index| self.fallbacks_in(index)).collect())
    }

    fn fallbacks_in(&self, index: CollectionIndex) -> Vec<(PrefabRef, CollectionIndex)> {
        let collection = self.peek(index);
        let missing = collection.prefabs().filter(|(prefab, ..)| self.prefab(prefab.id).is_none());
        missing.filter_map(|(prefab, ..)| Some((prefab.clone(), self.resolve(prefab)?))).collect()
    }

    /// Those of these prefabs, and others, that hold an instance which finds its prefab by key, at any depth.
    pub(crate) fn resting_on_fallbacks(&self, prefabs: impl Iterator<Item = CollectionIndex>) -> Vec<CollectionIndex> {
        let mut holders = self.with_dependencies(prefabs);
        holders.retain(|index| !self.fallbacks_in(*index).is_empty());
        self.with_dependents(holders)
    }

    fn refuse_fallback(&mut self, prefab: &PrefabRef, target: Option<CollectionIndex>) {
        match target {
            Some(target) => self.refused_fallbacks.insert(prefab.clone(), target),
            None => self.refused_fallbacks.remove(prefab),
        };
        for (user, named) in self.usage.naming(prefab.id, std::iter::empty()) {
            self.pending.outdate(user, named);
        }
    }

    /// Whether a collection has instances of a prefab whose template is not, or may not be, the current one.
    pub(super) fn is_stale(&self, collection: &Collection, prefab: &PrefabRef) -> bool {
        let is_current = |prefab: &PrefabRef, is_unpatched: bool, used: Option<&Arc<Template>>| {
            let Some(index) = self.resolve(prefab) else { return used.is_none_or(|it| it.shape.prefab.is_none()) };
            let current = if is_unpatched { self[index].compiled() } else { self.compiled_with_patches(index) };
            current.zip(used).is_some_and(|(current, used)| Arc::ptr_eq(&current, used))
        };
        let is_outdated = |(recipe, used): (&Recipe, &Arc<Template>)| {
            let Some(composition) = &used.composition else {
                return !is_current(&recipe.prefab, recipe.is_unpatched, Some(used));
            };
            let mut sources = recipe.prefabs().zip(&composition.sources).enumerate();
            !sources.all(|(at, (prefab, used))| is_current(prefab, at == 0 && recipe.is_unpatched, used.as_ref()))
        };
        collection.recipes().filter(|(recipe, _)| recipe.prefabs().any(|it| it == prefab)).any(is_outdated)
            || collection.instances_of(prefab).is_some_and(|(used, _)| !is_current(prefab, false, Some(used)))
    }

    /// Claims each collection that propagation will reach, and fails if one has a view in the way or no room.
    fn check_impact(&self, order: &[CollectionIndex], is_limited: bool) -> Result<()> {
        // For each collection, the impact on one instance of each prefab that it uses.
        let mut incoming: HashMap<CollectionIndex, Vec<(PrefabRef, Arc<Impact>)>> = HashMap::new();
        for &index in order {
            let (collection, mut impact) = (self.peek(index), Impact::default());
            for (prefab, each) in incoming.remove(&index).unwrap_or_default() {
                let is_composed = self.resolve(&prefab).is_some_and(|it| self.patches_of(it).next().is_some())
                    || collection.recipes().next().is_some();
                impact.is_change |= each.is_change;
                impact.touched.add(if is_composed && each.is_change { &TouchedTypes::All } else { &each.touched });
                impact.growth += each.growth * collection.instances_of(&prefab).map_or(0, |(_, count)| count as u64);
            }
            if self.pending.outdated(index).any(|prefab| self.is_stale(&collection, prefab)) {
                (impact.touched, impact.is_change) = (TouchedTypes::All, true);
            }
            let admitted = collection.admit_rewrite(&self.schema, &impact.touched);
            let fits =
                admitted.and_then(|_| collection.check_growth(self.env(), if is_limited { impact.growth } else { 0 }));
            fits.map_err(|error| error.within(self[index].describe()))?;

            match self.pending.0.get(&index).map(|work| &work.changed) {
                Some(Changed { structure: true, .. }) => impact.touched = TouchedTypes::All,
                Some(Changed { values, .. }) => {
                    impact.touched.add(&collection.types_of(&self.schema, values.iter()));
                    let template = self[index].compiled();
                    impact.growth += template.map_or(0, |it| patch_growth(&self.schema, &collection, &it, values));
                }
                None => {}
            }
            impact.is_change |= self.pending.0.get(&index).is_some_and(|work| !work.changed.is_empty());
            let impact = Arc::new(impact);
            for (user, prefab) in self.uses_of(index) {
                incoming.entry(user).or_default().push((prefab, impact.clone()));
            }
        }
        Ok(())
    }

    fn admit_outdated(&self, index: CollectionIndex) -> Result<Option<StaleBlocks>> {
        let admitted = self.lock(index).admit_templates(self.env(), self.pending.outdated(index));
        admitted.map_err(|error| error.within(self[index].describe()))
    }

    /// Patches a prefab's template if only values have changed, and otherwise leaves it to be compiled again.
    fn hand_to_users(&mut self, index: CollectionIndex) -> Result<()> {
        let uses = self.uses_of(index);
        if self.pending.0.get(&index).is_some_and(|work| work.changed.structure) {
            self.check_can_compile(index, !uses.is_empty()).map_err(|error| error.within(self[index].describe()))?;
        }
        let Some(Work { changed, .. }) = self.pending.0.remove(&index).filter(|work| !work.changed.is_empty()) else {
            return Ok(());
        };
        for (user, prefab) in &uses {
            self.pending.outdate(*user, prefab.clone());
        }
        match self[index].drop_template() {
            Some(template) if !changed.structure && !uses.is_empty() => {
                self.patch_template(index, template, &changed, &uses)
            }
            _ => Ok(()),
        }
    }

    fn check_can_compile(&self, index: CollectionIndex, is_needed: bool) -> Result<()> {
        let collection = self.lock(index);
        let things = collection.templates().map(|(template, count)| template.shape.members.len() * count).sum();
        if let Some(prefab) = &self[index].prefab {
            prefab.lock().numbering.check_room(things)?;
        }
        if is_needed { memory::check(collection.size().bytes) } else { Ok(()) }
    }

    /// Changes some values of a template, and makes one write for each in every instance.
    fn patch_template(
        &mut self,
        index: CollectionIndex,
        mut template: Arc<Template>,
        changed: &Changed,
        uses: &[Use],
    ) -> Result<()> {
        // Its users let go of it meanwhile, so that it is changed in place and not copied.
        let hand_over = |old: &Arc<Template>, new: &Arc<Template>| {
            for (user, prefab) in uses {
                self.lock(*user).swap_template(prefab, old, new);
            }
        };
        let stand_in = Arc::default();
        hand_over(&template, &stand_in);
        let values = patch(&self.schema, &self.lock(index), &mut template, &changed.values);
        hand_over(&stand_in, &template);
        if let Some(prefab) = &self[index].prefab {
            prefab.lock().template = Some(template.clone());
        }
        for (user, prefab) in uses {
            let changed = self.lock(*user).take_values(&self.schema, prefab, &template, &values)?;
            self.pending.add(*user, changed);
        }
        Ok(())
    }
}
