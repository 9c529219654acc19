//! The cache as a collection and its editor see it: a source of templates, and of the insides of prefabs.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::MappedMutexGuard;
use uuid::Uuid;

use super::Cache;
use crate::base::Result;
use crate::collection::{Collection, CollectionIndex, Env, Library, Numbering, Recipe, Template, TouchedTypes};
use crate::edit::{Prefabs, compile, compose};
use crate::identity::{PrefabKey, PrefabRef, UuidSource};
use crate::schema::Schema;

impl Cache {
    pub fn env(&self) -> Env<'_> {
        Env { schema: &self.schema, library: self, limits: Some(&self.context.limits) }
    }
}

impl Library for Cache {
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.patched_template(self.resolve(prefab)?)
    }

    fn unpatched(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self[self.resolve(prefab)?].template()
    }

    fn compose(&self, recipe: &Recipe) -> Option<Arc<Template>> {
        compose(self, recipe)
    }
}

impl Prefabs for Cache {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_fine_overrides(&self) -> bool {
        self.context.has_fine_overrides
    }

    fn compile(&self, inside: &Collection) -> Template {
        let state = inside.inside.and_then(|it| self.prefab(it.prefab)?.prefab.as_ref());
        match state {
            Some(state) => compile(&self.schema, inside, &mut state.lock().numbering),
            None => compile(&self.schema, inside, &mut Numbering::new(Uuid::nil())),
        }
    }

    fn uuids(&self) -> &UuidSource {
        &self.context.uuids
    }

    fn inside(&self, prefab: Uuid) -> Option<MappedMutexGuard<'_, Collection>> {
        Some(self.lock(*self.loaded.by_id(prefab)?))
    }

    fn key_of(&self, prefab: Uuid) -> Option<PrefabKey> {
        let loaded = self.prefab(prefab).and_then(|open| open.reference()).map(|prefab| prefab.key);
        loaded.or_else(|| Some(self.catalog.prefabs.by_id(prefab)?.head.key.clone()))
    }

    fn past_members(&self, prefab: Uuid) -> Vec<Uuid> {
        let state = self.prefab(prefab).and_then(|open| open.prefab.as_ref());
        let mut members: Vec<Uuid> = state.map(|state| state.lock().numbering.known().collect()).unwrap_or_default();
        members.sort_unstable();
        members
    }

    fn check_nesting(&self, outer: Uuid, inner: &PrefabRef) -> Result<()> {
        match (self.loaded.by_id(outer), self.resolve(inner)) {
            (Some(outer), Some(inner)) => {
                [inner].into_iter().chain(self.patches_of(inner)).try_for_each(|it| self.check_no_cycle(*outer, it))
            }
            _ => Ok(()),
        }
    }

    fn check_dependents(&self, schema: &Schema, prefab: Uuid, touched: &TouchedTypes) -> Result<()> {
        let any_view = self.context.open_views.load(Ordering::Relaxed) > 0;
        let Some(&index) = self.loaded.by_id(prefab).filter(|_| any_view) else { return Ok(()) };
        let users = self.with_dependents([index]);
        let is_composed =
            |it: &CollectionIndex| self[*it].is_patch() || (*it != index && self.peek(*it).recipes().next().is_some());
        let touched = if users.iter().any(is_composed) { &TouchedTypes::All } else { touched };
        for user in users.into_iter().filter(|user| *user != index) {
            self.peek(user).admit_rewrite(schema, touched).map_err(|error| error.within(self[user].describe()))?;
        }
        Ok(())
    }
}
