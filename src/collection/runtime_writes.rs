//! Finds runtime writes, so that they can be captured, discarded, or repeated after a block is rebuilt.

use std::collections::BTreeSet;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::{Admitted, Aspect, Collection, Handle, Loc, TouchedTypes};
use crate::base::pool::Slot;
use crate::base::{CollectTree, Result, distinct};
use crate::schema::{LeafIndex, Schema, Type, TypeIndex};

/// A row whose live bytes differ from what the layers say.
pub struct RuntimeWrite {
    pub handle: Handle,
    pub ty: TypeIndex,
    /// The bytes that the layers said. Empty if the live ones should last whatever the layers say afterwards.
    pub resolved: SmallVec<[u8; 40]>,
    pub live: SmallVec<[u8; 40]>,
    /// The leaves to restore, if not all that differ.
    pub leaves: Option<SmallVec<[LeafIndex; 4]>>,
}

/// A runtime write of one leaf of a thing.
pub struct LeafWrite<'a> {
    pub loc: Loc,
    pub ty: &'a Type,
    pub leaf: LeafIndex,
    pub bytes: &'a [u8],
}

impl Collection {
    pub fn find_runtime_writes(&self, schema: &Schema, slot: Slot, writes: &mut Vec<RuntimeWrite>) {
        let (resolver, mut resolved) = (self.resolver(schema), Vec::new());
        for (index, table) in self.blocks.template(slot).tables.iter_enumerated() {
            let (column, live) = self.table_rows(slot, index);
            if !column.has_runtime_writes || table.stride == 0 {
                continue;
            }
            resolved.resize(table.bytes.len(), 0);
            resolver.render(slot, index, &mut resolved);
            let rows = resolved.chunks_exact(table.stride).zip(live.chunks_exact(table.stride)).zip(&table.members);
            writes.extend(rows.filter(|((resolved, live), _)| resolved != live).map(|((resolved, live), member)| {
                RuntimeWrite {
                    handle: self.blocks.handle(Loc { slot, index: *member }),
                    ty: table.ty,
                    resolved: SmallVec::from_slice(resolved),
                    live: SmallVec::from_slice(live),
                    leaves: None,
                }
            }));
        }
    }

    /// The stored leaves in these blocks whose live bytes differ from what the layers say.
    pub fn written_leaves(
        &self,
        schema: &Schema,
        slots: &mut dyn Iterator<Item = Slot>,
    ) -> Vec<(Loc, TypeIndex, LeafIndex)> {
        let (mut writes, mut leaves) = (Vec::new(), Vec::new());
        for slot in slots {
            self.find_runtime_writes(schema, slot, &mut writes);
            for RuntimeWrite { handle, ty, resolved, live, .. } in writes.drain(..) {
                let stored = schema.types()[ty].stored_leaves();
                let written = stored.filter(|(_, leaf)| live[leaf.range.clone()] != resolved[leaf.range.clone()]);
                leaves.extend(written.filter_map(|(leaf, _)| Some((self.locate_handle(handle)?, ty, leaf))));
            }
        }
        leaves
    }

    /// Takes back the runtime writes to these things, or to all. Transient fields stay, since they point at what the
    /// host must still free. The blocks have their records.
    pub fn discard_runtime_writes(&mut self, schema: &Schema, things: Option<&HashSet<Loc>>) -> Result<()> {
        let slots: BTreeSet<Slot> = match things {
            Some(things) => things.iter().map(|loc| loc.slot).collect_tree(),
            None => self.blocks.slots().collect_tree(),
        };
        let mut leaves = self.written_leaves(schema, &mut slots.into_iter());
        leaves.retain(|(loc, ..)| things.is_none_or(|things| things.contains(loc)));
        self.discard_leaves(schema, &leaves)
    }

    pub(super) fn discard_leaves(&mut self, schema: &Schema, leaves: &[(Loc, TypeIndex, LeafIndex)]) -> Result<()> {
        let types = distinct(leaves.iter().map(|(_, ty, _)| *ty).collect());
        let admitted = self.admit_rewrite(schema, &TouchedTypes::Only(types.into_iter().collect()))?;
        for &(loc, ty, leaf) in leaves {
            self.rewrite(&admitted, schema, loc, Aspect::of_leaf(ty, leaf));
        }
        Ok(())
    }

    /// Repeats the runtime writes to each leaf for which the layers still say what they said.
    pub(super) fn repeat_runtime_write(&mut self, admitted: &Admitted, schema: &Schema, write: &RuntimeWrite) {
        let Some(loc) = self.blocks.locate_handle(write.handle).filter(|loc| self.table_for(*loc, write.ty).is_some())
        else {
            return;
        };
        let ty = &schema.types()[write.ty];
        if let Some(leaves) = &write.leaves {
            for leaf in leaves {
                let bytes = &write.live[ty.leaves[*leaf].range.clone()];
                self.write_leaf(admitted, &LeafWrite { loc, ty, leaf: *leaf, bytes });
            }
            return;
        }
        for (index, leaf) in ty.leaves.iter_enumerated() {
            let (before, live) = (&write.resolved[leaf.range.clone()], &write.live[leaf.range.clone()]);
            if before != live && *before == self.raw_bytes(loc, ty)[leaf.range.clone()] {
                self.write_leaf(admitted, &LeafWrite { loc, ty, leaf: index, bytes: live });
            }
        }
    }
}
