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
mod arguments;
mod base;
mod clipboard;
mod clone;
mod compile;
mod compose;
mod counterparts;
mod create;
mod destroy;
mod duplicate;
mod expose;
mod fields;
mod former_uuids;
mod hierarchy_snapshot;
mod make;
mod move_into_prefab;
mod moves;
mod object_fields;
mod objects;
mod orphans;
mod overrides;
mod passed_on;
mod pins;
mod prune;
mod reading;
mod reattach;
mod rekeying;
mod relocation;
mod remap;
mod replace;
mod swap;
mod transfer;
mod units;
mod unpack;
mod value_snapshot;

pub use adopt::adoption;
pub use apply::Transfer;
pub use clone::with_new_uuids;
pub use compile::{compile, patch, patch_growth};
pub use compose::{compose, inside_of, patched};
pub use duplicate::Fragment;
pub use fields::{part_at, set_struct_at_runtime};
pub use make::{Making, NewThing};
pub use move_into_prefab::{saved_records, unsaved_owners};
pub use moves::{MoveOptions, has_left};
pub use object_fields::{ObjectPath, object_key};
pub use orphans::orphans;
pub use overrides::{Item, is_addition, overrides, takes_effect};
use parking_lot::MappedMutexGuard;
pub use pins::{check_pins, repinning};
pub use reading::{read_field, read_reference};
pub use relocation::{relocation, split_components, waits_to_move};
pub use remap::{Remapped, Row, remap};
use uuid::Uuid;

use crate::base::{Limits, OrderBy, Result};
use crate::collection::{Changed, Changes, Collection, Committed, Env, Handles, Library, Template, TouchedTypes};
use crate::identity::{Id, Link, PrefabKey, PrefabRef, UuidSource};
use crate::schema::Schema;

/// What the operations need from the cache.
pub trait Prefabs: Library {
    fn schema(&self) -> &Schema;
    fn uuids(&self) -> &UuidSource;
    /// Whether edits record single fields of elements, whole lists as exact, and the neighbours of insertions.
    fn has_fine_overrides(&self) -> bool;
    /// Compiles a collection that stands in for the inside of a prefab, with that prefab's numbers for its members.
    fn compile(&self, inside: &Collection) -> Template;
    /// Locks the inside of a prefab. A caller may hold the locks of collections that use it, and no others.
    fn inside(&self, prefab: Uuid) -> Option<MappedMutexGuard<'_, Collection>>;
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
    pub schema: &'a Schema,
    limits: Option<&'a Limits>,
    pub prefabs: &'a dyn Prefabs,
    pub collection: &'a mut Collection,
    /// The inverse of each commit so far.
    pub inverses: Vec<Changes>,
    /// What those commits have done, if the collection is a prefab.
    pub changed: Changed,
    /// Whether instances may be made and destroyed with no record and no inverse, and whether any has been.
    pub skips_records: bool,
    pub has_skipped_records: bool,
    /// The roots of those that have been made.
    spawned: Handles,
}

impl<'a> Editor<'a> {
    pub fn new(env: Env<'a>, prefabs: &'a dyn Prefabs, collection: &'a mut Collection) -> Self {
        Self {
            schema: env.schema,
            limits: env.limits,
            prefabs,
            collection,
            inverses: Vec::new(),
            changed: Changed::default(),
            skips_records: false,
            has_skipped_records: false,
            spawned: Handles::new(),
        }
    }

    /// Leaves the collection as the editor found it, whatever the limits say.
    pub fn take_back(self) -> Result<()> {
        let env = Env { limits: None, ..self.env() };
        let spawned = Changes::taking_back(self.collection.record_spawns_of(&self.spawned));
        for inverse in self.inverses.into_iter().rev().chain((!spawned.is_empty()).then_some(spawned)) {
            self.collection.commit(env, inverse, &|_| Ok(()))?;
        }
        Ok(())
    }

    pub fn env(&self) -> Env<'a> {
        Env { schema: self.schema, library: self.prefabs, limits: self.limits }
    }

    /// Records that have just been migrated may hold values for other components, which then move there.
    pub fn commit(&mut self, changes: Changes) -> Result<()> {
        let has_moves = changes.iter().any(|(_, record)| record.is_some_and(waits_to_move));
        self.commit_as_given(changes)?;
        if has_moves {
            self.relocate()?;
        }
        Ok(())
    }

    fn commit_as_given(&mut self, changes: Changes) -> Result<()> {
        if let Some(outer) = self.collection.inside {
            let mut placed = Vec::from_iter(changes.iter().filter_map(|(id, record)| {
                record?.used_prefab().filter(|prefab| (id, Some(prefab.id)) != (Id::own(outer.root), outer.patches))
            }));
            placed.order();
            placed.dedup();
            for inner in placed {
                self.prefabs.check_nesting(outer.prefab, &inner)?;
            }
        }
        let committed = self.collection.commit(self.env(), changes, &self.approval())?;
        self.note(committed);
        Ok(())
    }

    /// Refuses a change to a prefab at once if a view would keep it from reaching the dependents.
    fn approval(&self) -> impl Fn(&TouchedTypes) -> Result<()> + use<'a> {
        let (prefabs, schema, inside) = (self.prefabs, self.schema, self.collection.inside);
        move |touched| inside.map_or(Ok(()), |inside| prefabs.check_dependents(schema, inside.prefab, touched))
    }

    fn note(&mut self, Committed { inverse, changed }: Committed) {
        if !inverse.is_empty() {
            self.inverses.push(inverse);
        }
        self.changed.add(changed);
    }

    fn fresh_uuid(&self) -> Uuid {
        self.prefabs.uuids().next()
    }
}
