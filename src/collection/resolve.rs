//! What the layers say that a thing's values are, whatever runtime writes have done to its bytes.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::storage::blocks::{Blocks, UNBOUND};
use super::{Aspect, Loc, Member, ROOT, TRANSFORMS, TableIndex, VISIBILITIES};
use crate::base::pool::Slot;
use crate::base::{Result, Transform};
use crate::identity::Id;
use crate::layer::{Bases, Fields, Layer, ObjectField, Record};
use crate::schema::heap::Held;
use crate::schema::{Encoder, Kind, LeafIndex, Schema, TRANSFORM, Type, TypeIndex, VISIBLE, Value};

/// The bytes of one aspect, and the heap values that they name.
#[derive(Default)]
pub struct LeafBytes {
    pub bytes: SmallVec<[u8; 48]>,
    pub held: Vec<Held>,
}

impl LeafBytes {
    fn plain(bytes: &[u8]) -> Self {
        Self { bytes: SmallVec::from_slice(bytes), held: Vec::new() }
    }
}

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
        let table = self.blocks.member(loc).table.filter(|_| self.blocks.member(loc).tag.is_some())?;
        Some(&self.schema.types()[self.blocks.template(loc.slot).tables[table].ty])
    }

    /// The value that an argument in this layer gives a leaf.
    pub fn driven(&self, loc: Loc, leaf: LeafIndex) -> Option<Value> {
        self.blocks.template(loc.slot).shape.interface.drivers(loc.index, leaf).iter().find_map(|driver| {
            let argument = self.record(loc.at(driver.owner))?.fields.get(&driver.argument)?;
            driver.drive.field_value(self.schema, &self.type_of(loc)?.leaves[leaf].kind, argument)
        })
    }

    /// The leaves that the arguments in an object's record are for.
    pub fn driven_by(&self, root: Loc, record: &Record) -> Vec<(Loc, LeafIndex)> {
        let parameters = self.blocks.template(root.slot).shape.interface.parameters_of(root.index).iter();
        let given = parameters.filter(|it| record.fields.get(&ObjectField::Argument(it.key.clone()).key()).is_some());
        given.flat_map(|it| &it.fields).map(|field| (root.at(field.component), field.leaf)).collect()
    }

    /// The value of a leaf below this layer's record for it: that of an argument, or else the template's.
    pub fn inherited(&self, loc: Loc, leaf: LeafIndex) -> Value {
        self.driven(loc, leaf).unwrap_or_else(|| self.in_template(loc, leaf))
    }

    pub fn in_template(&self, loc: Loc, leaf: LeafIndex) -> Value {
        let (template, owner) = (self.blocks.template(loc.slot), self.blocks[loc.slot].uuid);
        let root = template.shape.members[ROOT].uuid;
        template.value(loc.index, leaf).map_references(&mut |target| {
            Some(if target.id.owner == root { Id::own(owner) } else { Id::member(owner, target.id.owner) }.into())
        })
    }

    pub fn value(&self, loc: Loc, leaf: LeafIndex) -> Value {
        let (inherited, nothing) = (self.inherited(loc, leaf), Fields::default());
        let fields = self.record(loc).map_or(&nothing, |record| &record.fields);
        self.type_of(loc).map_or(Value::Null, |ty| fields.resolve(self.schema, &ty.leaves[leaf], &inherited))
    }

    pub fn transform(&self, loc: Loc) -> Transform {
        let inherited: Transform =
            bytemuck::pod_read_unaligned(self.blocks.template(loc.slot).row(TRANSFORMS, loc.index));
        self.record(loc).map_or(inherited, |record| record.transform_over(inherited))
    }

    pub fn visible(&self, loc: Loc) -> bool {
        let inherited = || self.blocks.template(loc.slot).row(VISIBILITIES, loc.index)[0] != 0;
        self.record(loc).and_then(|record| record.visible).unwrap_or_else(inherited)
    }

    /// Which table of the template holds an aspect, and where in the thing's row. A name has no bytes.
    pub(super) fn span(&self, loc: Loc, aspect: Aspect) -> Option<(TableIndex, Range<usize>)> {
        match aspect {
            Aspect::Name => None,
            Aspect::Visible => Some((VISIBILITIES, 0..1)),
            Aspect::Transform(leaf) => Some((TRANSFORMS, self.schema.types()[TRANSFORM].leaves[leaf].range.clone())),
            Aspect::Leaf(leaf) => Some((self.blocks.member(loc).table?, self.type_of(loc)?.leaves[leaf].range.clone())),
        }
    }

    /// The bytes of any value, with its references as handles, and the heap values that they name.
    pub fn encode_as(&self, kind: &Kind, value: &Value) -> Result<(Vec<u8>, Vec<Held>)> {
        let find = |id: &Id| self.blocks.locate(*id).map_or(UNBOUND, |target| self.blocks.handle(target));
        let (mut bytes, mut encoder) = (vec![0; self.schema.size_of(kind)], Encoder::new(self.schema, &find));
        encoder.write(kind, value, &mut bytes)?;
        Ok((bytes, encoder.held))
    }

    pub(super) fn bytes(&self, loc: Loc, aspect: Aspect) -> LeafBytes {
        let range = self.span(loc, aspect).map_or(0..0, |(_, range)| range);
        match (aspect, self.type_of(loc)) {
            (Aspect::Visible, _) => LeafBytes::plain(&[self.visible(loc).into()]),
            (Aspect::Transform(_), _) => LeafBytes::plain(&bytemuck::bytes_of(&self.transform(loc))[range]),
            (Aspect::Leaf(leaf), Some(_)) => self.encode(loc, leaf, &self.value(loc, leaf)),
            _ => Default::default(),
        }
    }

    /// The bytes that a leaf of a component would have with this value.
    pub(super) fn encode(&self, loc: Loc, leaf: LeafIndex, value: &Value) -> LeafBytes {
        let Some(leaf) = self.type_of(loc).map(|ty| &ty.leaves[leaf]) else { return LeafBytes::default() };
        let find = |id: &Id| self.blocks.locate(*id).map_or(UNBOUND, |target| self.blocks.handle(target));
        let (mut bytes, mut encoder) = (SmallVec::from_elem(0, leaf.range.len()), Encoder::new(self.schema, &find));
        if encoder.write(&leaf.kind, value, &mut bytes).is_err() {
            bytes.fill(0);
        }
        LeafBytes { bytes, held: encoder.held }
    }

    /// For inspecting the entries of a component's record.
    pub fn bases(self, loc: Loc) -> Bases<'a> {
        Bases::new(move |leaf| self.inherited(loc, leaf))
    }

    /// Writes a block's run of rows for one table, and returns the heap values in them that the template does not hold.
    pub(super) fn render(&self, slot: Slot, table_index: TableIndex, out: &mut [u8]) -> Vec<Held> {
        let mut all_held = Vec::new();
        let (block, template) = (&self.blocks[slot], self.blocks.template(slot));
        let table = &template.tables[table_index];
        out.copy_from_slice(&table.bytes);
        block.bind(&table.references, out);

        self.visit_differences(slot, Some(table.ty), |loc, aspect| {
            if let Some((_, range)) = self.span(loc, aspect).filter(|(table, _)| *table == table_index) {
                let LeafBytes { bytes, held } = self.bytes(loc, aspect);
                out[table.span(self.blocks.member(loc).row)][range].copy_from_slice(&bytes);
                all_held.extend(held);
            }
        });
        all_held
    }

    /// Visits the aspects of a block for which a bound copy of its template may be wrong. It may pass over those of
    /// other types than `only`.
    pub(super) fn visit_differences(&self, slot: Slot, only: Option<TypeIndex>, mut visit: impl FnMut(Loc, Aspect)) {
        let is_wanted = |ty: TypeIndex| only.is_none_or(|only| only == ty);
        for &(index, leaf) in self.blocks.template(slot).unshared_leaves.keys() {
            visit(Loc { slot, index }, Aspect::Leaf(leaf));
        }
        for (id, record) in self.layer.group(self.blocks[slot].uuid) {
            let Some(loc) = self.blocks.locate_in(slot, id) else { continue };
            if self.blocks.member(loc).tag.is_none() {
                if is_wanted(VISIBLE) && record.visible.is_some() {
                    visit(loc, Aspect::Visible);
                }
                let transform = [
                    (Aspect::TRANSLATION, record.translation.is_some()),
                    (Aspect::ROTATION, record.rotation.is_some()),
                    (Aspect::SCALE, record.scale.is_some()),
                ];
                for (aspect, is_set) in transform {
                    if (is_set || !record.fields.is_empty()) && is_wanted(TRANSFORM) {
                        visit(loc, aspect);
                    }
                }
                if !record.fields.is_empty() {
                    for (component, leaf) in self.driven_by(loc, record) {
                        visit(component, Aspect::Leaf(leaf));
                    }
                }
            } else if let Some(ty) = self.type_of(loc).filter(|ty| is_wanted(ty.index)) {
                let set = ty.stored_leaves().filter(|(_, leaf)| !record.fields.of_leaf(&leaf.path).is_empty());
                for (leaf, _) in set {
                    visit(loc, Aspect::Leaf(leaf));
                }
            }
        }
    }
}
