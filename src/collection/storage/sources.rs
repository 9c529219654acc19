//! The templates that a collection's blocks use.

use std::sync::Arc;

use hashbrown::HashMap;
use slab::Slab;

use super::archetypes::ArchetypeIndex;
use super::signature::Signature;
use crate::base::{Result, Str, ensure};
use crate::collection::usage::Listing;
use crate::collection::{CollectionIndex, Recipe, Template, Usage};
use crate::identity::{IdMap, PrefabRef};
use crate::layer::{Instance, Record};

oxc_index::define_index_type! {
    /// The place of a source in its collection.
    pub struct SourceIndex = u32;
}

/// What the own records that share a template have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SourceKey {
    Object,
    Component(Str),
    Prefab(PrefabRef),
    Recipe(Arc<Recipe>),
}

impl SourceKey {
    pub fn prefabs(&self) -> impl Iterator<Item = &PrefabRef> {
        let (plain, recipe) = match self {
            SourceKey::Prefab(prefab) => (Some(prefab), None),
            SourceKey::Recipe(recipe) => (None, Some(recipe)),
            _ => (None, None),
        };
        plain.into_iter().chain(recipe.into_iter().flat_map(|recipe| recipe.prefabs()))
    }

    /// For a record whose instance, if it has one, needs no recipe.
    pub fn of(record: &Record) -> SourceKey {
        match (&record.instance, &record.ty) {
            (_, Some(tag)) => SourceKey::Component(tag.name.clone()),
            (Some(instance), None) => SourceKey::Prefab(instance.prefab.clone()),
            (None, None) => SourceKey::Object,
        }
    }
}

/// A template, and the blocks that use it.
pub struct Source {
    pub key: SourceKey,
    pub template: Arc<Template>,
    pub count: usize,
    /// The archetype of the default signature, which its blocks start in. It lasts as long as the source.
    pub(super) plain: Option<ArchetypeIndex>,
    /// Its other archetypes, none of which is empty.
    pub(super) customised: HashMap<Arc<Signature>, ArchetypeIndex>,
    /// For a prefab, what the blocks and records that pin nothing share.
    pub(super) plain_instance: Option<Arc<Instance>>,
    listings: Vec<Listing>,
}

#[derive(Default)]
pub struct Sources {
    slab: Slab<Source>,
    /// Apart from `by_key`, so that a spawn finds its source without cloning a key.
    by_prefab: HashMap<PrefabRef, SourceIndex>,
    /// The sources of own objects, components and recipes.
    by_key: HashMap<SourceKey, SourceIndex>,
    /// Where the sources that are prefabs are listed, and under which index.
    usage: Option<(Usage, CollectionIndex)>,
}

/// The copy is listed in no usage.
impl Clone for Sources {
    fn clone(&self) -> Self {
        let copy = |source: &Source| Source {
            key: source.key.clone(),
            template: source.template.clone(),
            customised: source.customised.clone(),
            plain_instance: source.plain_instance.clone(),
            listings: Vec::new(),
            ..*source
        };
        let slab = self.slab.iter().map(|(index, source)| (index, copy(source))).collect();
        Self { slab, by_prefab: self.by_prefab.clone(), by_key: self.by_key.clone(), usage: None }
    }
}

impl std::ops::Index<SourceIndex> for Sources {
    type Output = Source;

    fn index(&self, source: SourceIndex) -> &Source {
        &self.slab[source.index()]
    }
}

impl std::ops::IndexMut<SourceIndex> for Sources {
    fn index_mut(&mut self, source: SourceIndex) -> &mut Source {
        &mut self.slab[source.index()]
    }
}

impl Source {
    pub(super) fn archetypes(&self) -> impl Iterator<Item = ArchetypeIndex> {
        self.plain.into_iter().chain(self.customised.values().copied())
    }

    fn list_in(&mut self, usage: &Usage, user: CollectionIndex) {
        self.listings = self.key.prefabs().map(|prefab| usage.list(user, prefab)).collect();
    }
}

impl Sources {
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.slab.iter().map(|(_, source)| source)
    }

    /// Lists the prefabs among the sources in `usage`, now and as they come.
    pub fn list_in(&mut self, usage: &Usage, user: CollectionIndex) {
        for (_, source) in &mut self.slab {
            source.list_in(usage, user);
        }
        self.usage = Some((usage.clone(), user));
    }

    pub fn unlist(&mut self) {
        self.usage = None;
        for (_, source) in &mut self.slab {
            source.listings.clear();
        }
    }

    pub fn of(&self, key: &SourceKey) -> Option<SourceIndex> {
        match key {
            SourceKey::Prefab(prefab) => self.of_prefab(prefab),
            _ => self.by_key.get(key).copied(),
        }
    }

    pub fn of_prefab(&self, prefab: &PrefabRef) -> Option<SourceIndex> {
        self.by_prefab.get(prefab).copied()
    }

    pub fn of_record(&self, record: &Record) -> Option<SourceIndex> {
        match (&record.instance, &record.ty) {
            (Some(instance), None) => self.of_prefab(&instance.prefab),
            _ => self.of(&SourceKey::of(record)),
        }
    }

    pub fn recipes(&self) -> impl Iterator<Item = (&Recipe, SourceIndex)> {
        self.by_key.iter().filter_map(|(key, source)| match key {
            SourceKey::Recipe(recipe) => Some((&**recipe, *source)),
            _ => None,
        })
    }

    pub fn add(&mut self, key: SourceKey, template: Arc<Template>) -> SourceIndex {
        let index = SourceIndex::new(self.slab.vacant_key());
        match &key {
            SourceKey::Prefab(prefab) => self.by_prefab.insert(prefab.clone(), index),
            _ => self.by_key.insert(key.clone(), index),
        };
        let plain_instance = match &key {
            SourceKey::Prefab(prefab) => Some(Arc::new(Instance { prefab: prefab.clone(), ids: IdMap::default() })),
            _ => None,
        };
        let (plain, customised, listings) = Default::default();
        let mut source = Source { key, template, count: 0, plain, customised, plain_instance, listings };
        if let Some((usage, user)) = &self.usage {
            source.list_in(usage, *user);
        }
        self.slab.insert(source);
        index
    }

    pub(super) fn remove_if_unused(&mut self, source: SourceIndex) -> Option<Source> {
        self.slab.get(source.index()).filter(|source| source.count == 0)?;
        let source = self.slab.remove(source.index());
        match &source.key {
            SourceKey::Prefab(prefab) => self.by_prefab.remove(prefab),
            key => self.by_key.remove(key),
        };
        Some(source)
    }

    pub(super) fn validate(&self) -> Result<()> {
        ensure!(self.by_prefab.len() + self.by_key.len() == self.slab.len(), "no index has a source that is gone");
        for (index, Source { key, count, listings, .. }) in &self.slab {
            let listed = if self.usage.is_some() { key.prefabs().count() } else { 0 };
            ensure!(self.of(key) == Some(SourceIndex::new(index)), "source {key:?} is found by its key");
            ensure!(*count > 0, "source {key:?} is in use");
            ensure!(listings.len() == listed, "source {key:?} is listed if it is a prefab in a cache");
        }
        Ok(())
    }
}
