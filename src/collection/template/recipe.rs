//! Templates that are not simply their prefab's: those with a nested prefab swapped, and those with patches.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use uuid::Uuid;

use super::Template;
use crate::collection::Collection;
use crate::identity::{Id, PrefabRef};
use crate::layer::{Record, Swap};

/// What an instance asks for beyond its prefab. Instances with equal recipes share a template.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub prefab: PrefabRef,
    /// Set for the root of a patch, which lies over the prefab alone.
    pub is_unpatched: bool,
    /// By the UUID that each nested root has in the prefab.
    pub swaps: BTreeMap<Uuid, Swap>,
}

impl Recipe {
    /// `overrides` are those of one instance.
    pub fn new(prefab: &PrefabRef, is_unpatched: bool, overrides: &mut dyn Iterator<Item = (Id, &Record)>) -> Self {
        let mut swaps = BTreeMap::new();
        for (id, swap) in overrides.filter_map(|(id, record)| Some((id, record.swap()?))) {
            let is_member = |thing: &Id| thing.owner == id.owner && thing.is_member();
            swaps.insert(id.member, swap.by_uuid(&|thing| Some(thing.id).filter(is_member).map(|it| it.member)));
        }
        Self { prefab: prefab.clone(), is_unpatched, swaps }
    }

    pub fn is_plain(&self) -> bool {
        !self.is_unpatched && self.swaps.is_empty()
    }

    /// Its own prefab, then those that it swaps in.
    pub fn prefabs(&self) -> impl Iterator<Item = &PrefabRef> {
        [&self.prefab].into_iter().chain(self.swaps.values().map(|swap| &swap.prefab))
    }
}

/// How a template was put together from others.
pub struct Composition {
    /// Holding them makes any change to one a new `Arc`, which tells that this template is out of date.
    pub sources: Vec<Option<Arc<Template>>>,
    /// What it was compiled from, in place of the prefab's own inside. No cache knows of this collection.
    pub inside: Mutex<Collection>,
}

impl Template {
    pub fn is_composed_of(&self, sources: &[Option<Arc<Template>>]) -> bool {
        let address = |source: &Option<Arc<Template>>| source.as_ref().map(Arc::as_ptr);
        self.composition.as_ref().is_some_and(|it| it.sources.iter().map(address).eq(sources.iter().map(address)))
    }
}
