//! Finds runtime writes, so that they can be captured, or repeated after a block is rebuilt.

use smallvec::SmallVec;

use super::{Admitted, Collection, Handle, Loc};
use crate::base::pool::Slot;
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
