//! The invariants of a cache between two calls.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use hashbrown::HashSet;

use super::{Cache, CacheRef, UndoStep};
use crate::base::{Result, ensure};
use crate::collection::{CollectionIndex, Library, Template};
use crate::edit::{check_pins, compile};

impl CacheRef {
    /// Fails with the first invariant that does not hold, of the cache or of one of its collections.
    pub fn validate(&self) -> Result<()> {
        self.write(|cache| {
            for (index, open) in cache.iter() {
                cache.validate_collection(index).map_err(|error| error.within(open.describe()))?;
            }
            cache.validate_directories()?;
            cache.validate_history()?;
            cache.validate_templates()
        })
    }
}

impl Cache {
    fn validate_collection(&self, index: CollectionIndex) -> Result<()> {
        let live = self.lock_live(index);
        let inside = live.collection.inside.map(|inside| (inside.prefab, inside.root));
        ensure!(Arc::ptr_eq(&live.schema, &self.schema), "it has the cache's types");
        ensure!(inside == self[index].head().map(|head| (self[index].id, head.root)), "it has the root of its head");
        live.collection.validate(&self.schema)?;
        check_pins(&live.collection)
    }

    fn contains(&self, index: CollectionIndex) -> bool {
        self.collections.contains(index.index())
    }

    fn validate_directories(&self) -> Result<()> {
        for &index in self.loaded.values() {
            ensure!(self.contains(index) && self.is_listed(index), "a prefab is listed under its own UUID");
            let keys = self[index].head().map(|head| self.loaded.holders(&head.key).count());
            ensure!(keys == Some(1), "{} alone has its key", self[index].describe());
        }
        self.loaded.validate(|index| self[*index].head().expect("it has just been checked").without_model())?;
        self.catalog.prefabs.validate(|known| known.head.clone())?;
        ensure!(self.refused_fallbacks.values().all(|index| self.contains(*index)), "a refused fallback is loaded");

        let (mut uses, mut views) = (HashSet::new(), 0);
        for (index, _) in self.iter() {
            let collection = self.peek(index);
            uses.extend(collection.prefabs().map(|(prefab, ..)| (index, prefab.clone())));
            views += collection.open_view_count();
        }
        ensure!(self.context.open_views.load(Ordering::Relaxed) == views, "the cache counts the open views");
        self.usage.validate(&uses)
    }

    fn validate_history(&self) -> Result<()> {
        let history = self.history.lock();
        history.validate()?;
        ensure!(self.recording == history.recording(), "edits know whether to leave their inverses");
        ensure!(self.pending.is_empty() || !history.open.is_empty(), "only a transaction leaves changes to propagate");
        let mut named = history.all_steps().flat_map(UndoStep::collections).chain(self.pending.collections());
        ensure!(named.all(|index| self.contains(index)), "no step and no pending change is for a freed collection");
        let excluded = self.iter().filter(|(_, open)| !open.is_undoable()).map(|(index, _)| index);
        ensure!(history.excluded == excluded.collect(), "the history knows the scenes that are left out");
        Ok(())
    }

    /// Once everything has propagated, each template is what compiling would give, and each instance has it.
    fn validate_templates(&self) -> Result<()> {
        if !self.pending.is_empty() {
            return Ok(());
        }
        self.check_depths(self.loaded.values().copied())?;
        for (index, open) in self.iter() {
            let (name, collection) = (open.describe(), self.peek(index));
            for (prefab, ..) in collection.prefabs() {
                let is_current = |(used, _): (&Arc<Template>, _)| match self.template(prefab) {
                    Some(current) => Arc::ptr_eq(&current, used),
                    None => used.shape.prefab.is_none(),
                };
                ensure!(
                    collection.instances_of(prefab).is_none_or(is_current),
                    "{name} has the current template of {:?}",
                    prefab.key
                );
            }
            for (recipe, used) in collection.recipes() {
                let sources = self.sources(recipe);
                let is_current =
                    if sources[0].is_some() { used.is_composed_of(&sources) } else { used.shape.prefab.is_none() };
                ensure!(is_current, "{name} has the current template of {:?} with its swaps", recipe.prefab.key);
            }
            if let (Some(template), Some(prefab)) = (open.compiled(), &open.prefab) {
                let fresh = compile(&self.schema, &collection, &mut prefab.lock().numbering.clone());
                template.validate_against(&self.schema, &fresh).map_err(|error| error.within(name))?;
            }
        }
        Ok(())
    }
}
