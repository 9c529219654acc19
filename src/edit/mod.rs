//! The operations on a collection. Each works out records and hands them to `Editor::commit`.
//!
//! | Term | Meaning |
//! |---|---|
//! | Editor | A locked collection, with the inverse of each commit that this call has made |
//! | Own | Of a thing: the collection's layer makes it exist. Anything else is a member of an instance |
//! | Addition | An own thing directly under part of an instance |
//! | Placement | The name, transform and place of an instance root, which are not listed as overrides |
//! | Fragment | A copied subtree, as records that stand on their own |
//! | Dormant | Of an own thing: its parent is gone or removed, so nobody sees it |

mod adopt;
mod apply;
mod clipboard;
mod compile;
mod counterparts;
mod create;
mod duplicate;
mod fields;
mod hierarchy_snapshot;
mod move_into_prefab;
mod objects;
mod orphans;
mod overrides;
mod prune;
mod reattach;
mod remap;
mod replace;
mod unpack;

use std::sync::Arc;

pub use apply::Transfer;
pub use compile::{compile, patch};
pub use duplicate::Fragment;
pub use fields::read_field;
pub use move_into_prefab::saved_records;
pub use objects::Handles;
pub use orphans::orphans;
pub use overrides::{Item, is_addition, overrides};
use parking_lot::MutexGuard;
pub use remap::{Remapped, Row, remap};
use uuid::Uuid;

use crate::base::{Limits, Result};
use crate::collection::{Changes, Collection, Env, Library, TouchedTypes};
use crate::identity::{Link, PrefabKey, PrefabRef, UuidSource};
use crate::schema::Schema;

/// What the operations need from the cache.
pub trait Prefabs: Library {
    fn limits(&self) -> &Limits;
    fn uuids(&self) -> &UuidSource;
    /// Locks the inside of a prefab. A caller may hold the locks of collections that use it, and no others.
    fn inside(&self, prefab: Uuid) -> Option<MutexGuard<'_, Collection>>;
    fn key_of(&self, prefab: Uuid) -> Option<PrefabKey>;
    /// Every UUID that the prefab has held since it was loaded.
    fn past_members(&self, prefab: Uuid) -> Vec<Uuid>;
    /// Fails if placing `inner` in `outer` would put a prefab inside itself.
    fn check_nesting(&self, outer: Uuid, inner: &PrefabRef) -> Result<()>;
    /// Fails if a view is open on bytes that this change to a prefab would reach.
    fn check_dependents(&self, schema: &Schema, prefab: Uuid, touched_types: &TouchedTypes) -> Result<()>;

    /// The next link down from this one.
    fn follow(&self, link: Link) -> Option<Link> {
        let mut inside = self.inside(link.prefab)?;
        let loc = inside.find_uuid(link.object)?;
        inside.link(loc)
    }
}

/// A collection that is being edited.
pub struct Editor<'a> {
    pub schema: &'a Arc<Schema>,
    pub prefabs: &'a dyn Prefabs,
    pub collection: &'a mut Collection,
    /// The inverse of each commit so far.
    pub inverses: Vec<Changes>,
}

impl<'a> Editor<'a> {
    pub fn env(&self) -> Env<'a> {
        Env { schema: self.schema, library: self.prefabs, limits: self.prefabs.limits() }
    }

    pub fn commit(&mut self, changes: Changes) -> Result<()> {
        let (prefabs, schema, outer) = (self.prefabs, self.schema, self.collection.inside.map(|inside| inside.prefab));
        if let Some(outer) = outer {
            let mut placed: Vec<&PrefabRef> =
                changes.iter().filter_map(|(_, record)| Some(&record?.instance.as_ref()?.prefab)).collect();
            placed.sort_unstable();
            placed.dedup();
            placed.into_iter().try_for_each(|inner| prefabs.check_nesting(outer, inner))?;
        }
        let approve = |touched_types: &TouchedTypes| {
            outer.map_or(Ok(()), |outer| prefabs.check_dependents(schema, outer, touched_types))
        };
        let inverse = self.collection.commit(self.env(), changes, approve)?;
        self.inverses.extend((!inverse.is_empty()).then_some(inverse));
        Ok(())
    }

    fn fresh_uuid(&self) -> Uuid {
        self.prefabs.uuids().next()
    }
}
