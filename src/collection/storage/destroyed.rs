//! The transient fields of components that are gone, kept until the host takes them. They name what the host must
//! free, such as a physics body.

use std::collections::VecDeque;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use crate::base::pool::Slot;
use crate::base::{Result, fail};
use crate::collection::{Admitted, Collection, Handle, Loc};
use crate::schema::{Leaf, Schema, Type, TypeIndex};

/// A component that is gone, and had a transient field that was set.
pub struct Destroyed {
    pub component: Handle,
    pub object: Handle,
    /// The layout of `bytes`, which may be an earlier one by the time that the host asks.
    ty: Arc<Type>,
    bytes: Box<[u8]>,
}

impl Destroyed {
    /// Its transient fields in today's layout of its type. The other fields are zero.
    pub fn value(&self, ty: &Type) -> Vec<u8> {
        let mut value = vec![0; ty.size];
        for leaf in transient_leaves(ty) {
            if let Some(old) = self.ty.leaf(&leaf.path).map(|old| &self.ty.leaves[old])
                && old.range.len() == leaf.range.len()
            {
                value[leaf.range.clone()].copy_from_slice(&self.bytes[old.range.clone()]);
            }
        }
        value
    }
}

#[derive(Default)]
pub struct Graveyard {
    /// What has gone, for each type that the host tracks.
    tracked: HashMap<TypeIndex, VecDeque<Destroyed>>,
    /// What a commit that is under way may destroy. It may also rebuild them.
    endangered: Vec<Destroyed>,
}

fn transient_leaves(ty: &Type) -> impl Iterator<Item = &Leaf> {
    ty.leaves.iter().filter(|leaf| leaf.transient)
}

fn same_transient_fields(ty: &Type, a: &[u8], b: &[u8]) -> bool {
    transient_leaves(ty).all(|leaf| a[leaf.range.clone()] == b[leaf.range.clone()])
}

impl Collection {
    /// Stopping forgets what has not been taken.
    pub fn track_destroyed(&mut self, ty: &Type, is_tracked: bool) -> Result<()> {
        if !is_tracked {
            self.graveyard.tracked.remove(&ty.index);
        } else if transient_leaves(ty).next().is_some() {
            self.graveyard.tracked.entry(ty.index).or_default();
        } else {
            fail!(WrongType, "{:?} has no transient field", ty.name());
        }
        Ok(())
    }

    /// Takes the oldest of what has gone.
    pub fn take_destroyed(&mut self, ty: &Type, most: usize) -> Result<impl Iterator<Item = Destroyed>> {
        let Some(gone) = self.graveyard.tracked.get_mut(&ty.index) else {
            fail!(NotFound, "the collection does not track destroyed components of {:?}", ty.name())
        };
        Ok(gone.drain(..most.min(gone.len())))
    }

    pub(in crate::collection) fn tracks_destroyed(&self) -> bool {
        !self.graveyard.tracked.is_empty()
    }

    /// Notes the tracked components of a block that is about to be removed, or to lose some of what is present.
    pub(in crate::collection) fn note_endangered(&mut self, schema: &Schema, slot: Slot) {
        let template = self.blocks.template(slot);
        for (index, table) in template.tables.iter_enumerated() {
            if !self.graveyard.tracked.contains_key(&table.ty) || !self.table_rows(slot, index).0.has_runtime_writes {
                continue;
            }
            let ty = &schema.types()[table.ty];
            for loc in table.members.iter().map(|member| Loc { slot, index: *member }) {
                let live = self.row(loc, index);
                if !same_transient_fields(ty, live, template.row(index, loc.index)) {
                    let (component, object) = (self.handle(loc), self.parent(loc).map_or(0, |it| self.handle(it)));
                    let gone = Destroyed { component, object, ty: ty.clone(), bytes: live.into() };
                    self.graveyard.endangered.push(gone);
                }
            }
        }
    }

    /// Ends a change of structure: what was endangered and is no longer there has gone. One that is only absent gets
    /// zeros there, since the host will free what its fields name.
    pub(in crate::collection) fn settle_endangered(&mut self, _: &Admitted) {
        let mut seen = HashSet::new();
        for gone in std::mem::take(&mut self.graveyard.endangered) {
            if !seen.insert(gone.component) {
                continue;
            }
            let found = self.locate_handle(gone.component);
            if let Some((loc, table)) = found.and_then(|loc| Some((loc, self.table_for(loc, gone.ty.index)?))) {
                if self.is_present(loc) && same_transient_fields(&gone.ty, self.row(loc, table), &gone.bytes) {
                    continue;
                }
                let template = self.template(loc).clone();
                for range in transient_leaves(&gone.ty).map(|leaf| leaf.range.clone()) {
                    self.row_mut(loc, table)[range.clone()].copy_from_slice(&template.row(table, loc.index)[range]);
                }
            }
            if let Some(list) = self.graveyard.tracked.get_mut(&gone.ty.index) {
                list.push_back(gone);
            }
        }
    }

    /// Notes that the tracked components of a block are gone for good. Nothing is under it.
    #[inline]
    pub(super) fn bury(&mut self, _: &Admitted, schema: &Schema, slot: Slot) {
        if self.tracks_destroyed() {
            self.note_endangered(schema, slot);
            for gone in self.graveyard.endangered.drain(..) {
                self.graveyard.tracked.entry(gone.ty.index).or_default().push_back(gone);
            }
        }
    }
}
