//! Finds runtime writes, so that they can be captured, or carried across the rebuilding of a block.

use smallvec::SmallVec;

use super::{Collection, Handle, Loc};
use crate::schema::Schema;

/// A row whose live bytes differ from what the layers say.
pub struct Delta {
    pub handle: Handle,
    pub ty: usize,
    /// The bytes that the layers said. Empty if the live ones should last whatever the layers say afterwards.
    pub resolved: SmallVec<[u8; 40]>,
    pub live: SmallVec<[u8; 40]>,
    /// The leaves to restore, if not all that differ.
    pub leaves: Option<SmallVec<[usize; 4]>>,
}

impl Collection {
    pub fn find_deltas(&self, schema: &Schema, slot: u32, deltas: &mut Vec<Delta>) {
        let (resolver, mut resolved) = (self.resolver(schema), Vec::new());
        for (index, part) in self.blocks.template(slot).parts.iter().enumerate() {
            let column = &self.columns[part.ty];
            if !column.scribbled || part.stride == 0 {
                continue;
            }
            resolved.resize(part.bytes.len(), 0);
            resolver.render(slot, index, &mut resolved, |_, _, _| {});
            let live = column.bytes.get(column.span(self.blocks[slot].rows[index], part.members.len()));
            let rows = resolved.chunks_exact(part.stride).zip(live.chunks_exact(part.stride)).zip(&part.members);
            deltas.extend(rows.filter(|((resolved, live), _)| resolved != live).map(|((resolved, live), member)| {
                Delta {
                    handle: self.blocks.handle(Loc { slot, index: *member }),
                    ty: part.ty,
                    resolved: SmallVec::from_slice(resolved),
                    live: SmallVec::from_slice(live),
                    leaves: None,
                }
            }));
        }
    }

    /// Repeats the runtime writes to each leaf for which the layers still say what they said.
    pub(super) fn restore(&mut self, schema: &Schema, delta: &Delta) {
        let Some(loc) = self.blocks.locate_handle(delta.handle).filter(|loc| self.part_for(*loc, delta.ty).is_some())
        else {
            return;
        };
        let ty = &schema.types()[delta.ty];
        if let Some(leaves) = &delta.leaves {
            return leaves.iter().for_each(|at| self.scribble(loc, ty, *at, &delta.live[ty.leaves[*at].range.clone()]));
        }
        for (index, leaf) in ty.leaves.iter().enumerate() {
            let (before, live) = (&delta.resolved[leaf.range.clone()], &delta.live[leaf.range.clone()]);
            if before != live && *before == self.raw_bytes(loc, ty)[leaf.range.clone()] {
                self.scribble(loc, ty, index, live);
            }
        }
    }
}
