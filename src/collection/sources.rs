//! The templates that a collection's blocks use.

use std::sync::Arc;

use hashbrown::HashMap;
use slab::Slab;

use super::usage::Listing;
use super::{Template, Usage};
use crate::base::Str;
use crate::identity::PrefabRef;
use crate::layer::Record;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Object,
    Component(Str),
    Prefab(PrefabRef),
}

impl Origin {
    pub fn of(record: &Record) -> Origin {
        match (&record.instance, &record.ty) {
            (_, Some(tag)) => Origin::Component(tag.name.clone()),
            (Some(instance), None) => Origin::Prefab(instance.prefab.clone()),
            (None, None) => Origin::Object,
        }
    }
}

/// A template, and the blocks that use it.
pub struct Source {
    pub origin: Origin,
    pub template: Arc<Template>,
    pub slots: Vec<u32>,
    _listing: Option<Listing>,
}

#[derive(Default)]
pub struct Sources {
    slab: Slab<Source>,
    by_prefab: HashMap<PrefabRef, u32>,
    /// The sources of own objects and components.
    by_origin: HashMap<Origin, u32>,
    /// Where the sources that are prefabs are listed, and under which number.
    pub usage: Option<(Usage, usize)>,
}

impl std::ops::Index<u32> for Sources {
    type Output = Source;

    fn index(&self, source: u32) -> &Source {
        &self.slab[source as usize]
    }
}

impl std::ops::IndexMut<u32> for Sources {
    fn index_mut(&mut self, source: u32) -> &mut Source {
        &mut self.slab[source as usize]
    }
}

impl Sources {
    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.slab.iter().map(|(_, source)| source)
    }

    pub fn of(&self, origin: &Origin) -> Option<u32> {
        match origin {
            Origin::Prefab(prefab) => self.of_prefab(prefab),
            _ => self.by_origin.get(origin).copied(),
        }
    }

    pub fn of_prefab(&self, prefab: &PrefabRef) -> Option<u32> {
        self.by_prefab.get(prefab).copied()
    }

    /// The source for an own record, which is added if no block uses it yet.
    pub fn for_record(&mut self, record: &Record, template: impl FnOnce() -> Arc<Template>) -> u32 {
        let known = match (&record.instance, &record.ty) {
            (Some(instance), None) => self.of_prefab(&instance.prefab),
            _ => self.of(&Origin::of(record)),
        };
        known.unwrap_or_else(|| self.add(Origin::of(record), template()))
    }

    pub fn add(&mut self, origin: Origin, template: Arc<Template>) -> u32 {
        let (source, mut listing) = (self.slab.vacant_key() as u32, None);
        if let Origin::Prefab(prefab) = &origin {
            self.by_prefab.insert(prefab.clone(), source);
            listing = self.usage.as_ref().map(|(usage, number)| usage.list(*number, prefab));
        } else {
            self.by_origin.insert(origin.clone(), source);
        }
        self.slab.insert(Source { origin, template, slots: Vec::new(), _listing: listing });
        source
    }

    /// An unused source would go stale, since changes reach only what uses a prefab or type.
    pub fn drop_if_unused(&mut self, source: u32) {
        if self.slab.get(source as usize).is_some_and(|source| source.slots.is_empty()) {
            match self.slab.remove(source as usize).origin {
                Origin::Prefab(prefab) => self.by_prefab.remove(&prefab),
                origin => self.by_origin.remove(&origin),
            };
        }
    }
}
