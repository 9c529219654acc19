//! Composing the templates of instances with swaps, and of prefabs with patches. Both are ordinary edits, made on a
//! scratch copy of the prefab, which is then compiled.

use std::sync::Arc;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use uuid::Uuid;

use super::{Editor, Prefabs, saved_records};
use crate::base::Result;
use crate::collection::{Collection, Composition, Env, Inside, Library, Recipe, Template, TouchedTypes};
use crate::identity::{PrefabKey, PrefabRef, UuidSource};
use crate::layer::Records;
use crate::schema::Schema;

/// Locks the collection that a prefab's template was compiled from.
pub fn inside_of<'a>(prefabs: &'a dyn Prefabs, template: &'a Template) -> Option<MappedMutexGuard<'a, Collection>> {
    match &template.composition {
        Some(composition) => Some(MutexGuard::map(composition.inside.lock(), |inside| inside)),
        None => prefabs.inside(template.shape.prefab?),
    }
}

/// `None` while the recipe's own prefab is missing. A swap that cannot be made is passed over.
pub fn compose(prefabs: &dyn Prefabs, recipe: &Recipe) -> Option<Arc<Template>> {
    let sources = prefabs.sources(recipe);
    let (inside, records) = inside_of(prefabs, sources[0].as_ref()?).map(|it| (it.inside, saved_records(&it)))?;
    let swap_all = |editor: &mut Editor| {
        // One swap may bring the nested instance that another is for.
        let (mut waiting, mut before) = (Vec::from_iter(&recipe.swaps), usize::MAX);
        while waiting.len() < std::mem::replace(&mut before, waiting.len()) {
            for (root, swap) in std::mem::take(&mut waiting) {
                if editor.install_swap(*root, swap).is_err() {
                    waiting.push((root, swap));
                }
            }
        }
        Ok(())
    };
    Scratch { prefabs, stand_in: None }.compile_edited(inside, records, sources, &swap_all).ok()
}

/// The template of a prefab with its patches laid over it in order. `sources` has its own, then those of the patches.
pub fn patched(prefabs: &dyn Prefabs, sources: &[Option<Arc<Template>>]) -> Option<Arc<Template>> {
    let mut template = sources[0].clone()?;
    for patch in sources[1..].iter().flatten() {
        let (inside, records) = inside_of(prefabs, patch).and_then(|it| Some((it.inside?, saved_records(&it))))?;
        let inside = Inside { prefab: template.shape.prefab?, ..inside };
        let scratch = Scratch { prefabs, stand_in: Some(template.clone()) };
        let flatten = |editor: &mut Editor| editor.flatten_patch();
        template = scratch.compile_edited(Some(inside), records, sources.to_vec(), &flatten).unwrap_or(template);
    }
    Some(template)
}

/// The cache as a scratch collection sees it. That has no users, so there is nothing to check for them.
struct Scratch<'a> {
    prefabs: &'a dyn Prefabs,
    /// A prefab with the patches so far.
    stand_in: Option<Arc<Template>>,
}

impl Scratch<'_> {
    fn compile_edited(
        &self,
        inside: Option<Inside>,
        records: Records,
        sources: Vec<Option<Arc<Template>>>,
        edit: &dyn Fn(&mut Editor) -> Result<()>,
    ) -> Result<Arc<Template>> {
        let (mut collection, env) =
            (Collection::new(inside), Env { schema: self.schema(), library: self, limits: None });
        let mut editor = Editor::new(env, self, &mut collection);
        editor.commit(records.into())?;
        edit(&mut editor)?;
        editor.adopt_members()?;
        let mut template = self.compile(&collection);
        template.composition = Some(Arc::new(Composition { sources, inside: Mutex::new(collection) }));
        Ok(Arc::new(template))
    }

    fn standing_in_for(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.stand_in.clone().filter(|template| template.shape.prefab == Some(prefab.id))
    }
}

impl Library for Scratch<'_> {
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.standing_in_for(prefab).or_else(|| self.prefabs.template(prefab))
    }

    fn unpatched(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.standing_in_for(prefab).or_else(|| self.prefabs.unpatched(prefab))
    }

    fn compose(&self, recipe: &Recipe) -> Option<Arc<Template>> {
        self.standing_in_for(&recipe.prefab).filter(|_| recipe.swaps.is_empty()).or_else(|| compose(self, recipe))
    }
}

impl Prefabs for Scratch<'_> {
    fn schema(&self) -> &Schema {
        self.prefabs.schema()
    }

    fn uuids(&self) -> &UuidSource {
        self.prefabs.uuids()
    }

    fn has_fine_overrides(&self) -> bool {
        false
    }

    fn compile(&self, inside: &Collection) -> Template {
        self.prefabs.compile(inside)
    }

    fn inside(&self, prefab: Uuid) -> Option<MappedMutexGuard<'_, Collection>> {
        self.prefabs.inside(prefab)
    }

    fn key_of(&self, prefab: Uuid) -> Option<PrefabKey> {
        self.prefabs.key_of(prefab)
    }

    fn past_members(&self, prefab: Uuid) -> Vec<Uuid> {
        self.prefabs.past_members(prefab)
    }

    fn check_nesting(&self, _: Uuid, _: &PrefabRef) -> Result<()> {
        Ok(())
    }

    fn check_dependents(&self, _: &Schema, _: Uuid, _: &TouchedTypes) -> Result<()> {
        Ok(())
    }
}
