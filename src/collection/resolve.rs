//! What the layers say that a thing's values are, whatever runtime writes have done to its bytes.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::blocks::{Blocks, UNBOUND};
use super::{Aspect, Loc, Member};
use crate::base::Transform;
use crate::identity::Id;
use crate::layer::{Fields, Layer, Record};
use crate::schema::heap::Held;
use crate::schema::{Encoder, Schema, TRANSFORM, Type, VISIBLE, Value};

pub type Small = SmallVec<[u8; 48]>;

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub schema: &'a Schema,
    pub(super) layer: &'a Layer,
    pub(super) blocks: &'a Blocks,
}

/// Whether an override was written for this kind of thing. After a prefab is replaced, it may not be.
pub(super) fn suits(member: &Member, record: &Record) -> bool {
    member.tag.as_ref().map(|tag| &tag.name) == record.ty.as_ref().map(|tag| &tag.name)
}

impl<'a> Resolver<'a> {
    pub fn record(&self, loc: Loc) -> Option<&'a Record> {
        self.layer.get(self.blocks.id(loc)).filter(|record| suits(self.blocks.member(loc), record))
    }

    /// `None` for an object, or a component of an unknown type.
    pub fn type_of(&self, loc: Loc) -> Option<&'a Arc<Type>> {
        let part = self.blocks.member(loc).part.filter(|_| self.blocks.member(loc).tag.is_some())?;
        Some(&self.schema.types()[self.blocks.template(loc.slot).parts[part as usize].ty])
    }

    /// The value of a leaf below this layer.
    pub fn inherited(&self, loc: Loc, leaf: usize) -> Value {
        let (template, owner) = (self.blocks.template(loc.slot), self.blocks[loc.slot].uuid);
        let root = template.shape.members[0].uuid;
        template.values[loc.index as usize][leaf].map_references(&mut |target| {
            Some(if target.id.owner == root { Id::own(owner) } else { Id::member(owner, target.id.owner) }.into())
        })
    }

    pub fn value(&self, loc: Loc, leaf: usize) -> Value {
        let (inherited, nothing) = (self.inherited(loc, leaf), Fields::default());
        let fields = self.record(loc).map_or(&nothing, |record| &record.fields);
        self.type_of(loc).map_or(Value::Null, |ty| fields.resolve(self.schema, &ty.leaves[leaf], &inherited))
    }

    pub fn transform(&self, loc: Loc) -> Transform {
        let inherited: Transform =
            bytemuck::pod_read_unaligned(self.blocks.template(loc.slot).row(TRANSFORM, loc.index));
        self.record(loc).map_or(inherited, |record| record.transform_over(inherited))
    }

    pub fn visible(&self, loc: Loc) -> bool {
        let inherited = || self.blocks.template(loc.slot).row(VISIBLE, loc.index)[0] != 0;
        self.record(loc).and_then(|record| record.visible).unwrap_or_else(inherited)
    }

    /// Which part of the template holds an aspect, and where in the thing's row. A name has no bytes.
    pub(super) fn span(&self, loc: Loc, aspect: Aspect) -> Option<(usize, Range<usize>)> {
        match aspect {
            Aspect::Name => None,
            Aspect::Visible => Some((VISIBLE, 0..1)),
            Aspect::Transform(leaf) => Some((TRANSFORM, self.schema.types()[TRANSFORM].leaves[leaf].range.clone())),
            Aspect::Leaf(leaf) => {
                Some((self.blocks.member(loc).part? as usize, self.type_of(loc)?.leaves[leaf].range.clone()))
            }
        }
    }

    /// The bytes of an aspect, and the heap values that they name.
    pub(super) fn bytes(&self, loc: Loc, aspect: Aspect) -> (Small, Vec<Held>) {
        let range = self.span(loc, aspect).map_or(0..0, |(_, range)| range);
        match (aspect, self.type_of(loc)) {
            (Aspect::Visible, _) => (Small::from_elem(self.visible(loc).into(), 1), Vec::new()),
            (Aspect::Transform(_), _) => {
                (Small::from_slice(&bytemuck::bytes_of(&self.transform(loc))[range]), Vec::new())
            }
            (Aspect::Leaf(leaf), Some(ty)) => {
                let find = |id: &Id| self.blocks.locate(*id).map_or(UNBOUND, |target| self.blocks.handle(target));
                let (mut bytes, mut encoder) = (Small::from_elem(0, range.len()), Encoder::new(self.schema, &find));
                if encoder.write(&ty.leaves[leaf].kind, &self.value(loc, leaf), &mut bytes).is_err() {
                    bytes.fill(0);
                }
                (bytes, encoder.held)
            }
            _ => Default::default(),
        }
    }

    /// Writes a block's run of rows for one part, and passes on the heap values that the template does not hold.
    pub(super) fn render(
        &self,
        slot: u32,
        part_index: usize,
        out: &mut [u8],
        mut hold: impl FnMut(u32, usize, Vec<Held>),
    ) {
        let (block, template) = (&self.blocks[slot], self.blocks.template(slot));
        let part = &template.parts[part_index];
        out.copy_from_slice(&part.bytes);
        block.bind(&part.references, out);

        self.visit_differences(slot, Some(part.ty), |loc, aspect| {
            if let Some((_, range)) = self.span(loc, aspect).filter(|(part, _)| *part == part_index) {
                let (bytes, held) = self.bytes(loc, aspect);
                out[self.blocks.member(loc).row as usize * part.stride..][range].copy_from_slice(&bytes);
                if let Aspect::Leaf(leaf) = aspect {
                    hold(loc.index, leaf, held);
                }
            }
        });
    }

    /// Visits the aspects of a block for which a bound copy of its template may be wrong. It may pass over those of
    /// other types than `only`.
    pub(super) fn visit_differences(&self, slot: u32, only: Option<usize>, mut visit: impl FnMut(Loc, Aspect)) {
        let is_wanted = |ty: usize| only.is_none_or(|only| only == ty);
        for &(index, leaf) in &self.blocks.template(slot).deep {
            visit(Loc { slot, index }, Aspect::Leaf(leaf));
        }
        for (id, record) in self.layer.group(self.blocks[slot].uuid) {
            let Some(loc) = self.blocks.locate_in(slot, id) else { continue };
            if self.blocks.member(loc).tag.is_none() {
                if is_wanted(VISIBLE) && record.visible.is_some() {
                    visit(loc, Aspect::Visible);
                }
                let set = [record.translation.is_some(), record.rotation.is_some(), record.scale.is_some()];
                let set = (0..set.len()).filter(|leaf| is_wanted(TRANSFORM) && set[*leaf]);
                set.for_each(|leaf| visit(loc, Aspect::Transform(leaf)));
            } else if let Some(ty) = self.type_of(loc).filter(|ty| is_wanted(ty.index)) {
                let set = ty.stored_leaves().filter(|(_, leaf)| !record.fields.of_leaf(&leaf.path).is_empty());
                set.for_each(|(leaf, _)| visit(loc, Aspect::Leaf(leaf)));
            }
        }
    }
}
