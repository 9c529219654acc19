//! A prefab, flattened so that making an instance is a copy of each table and one pass over its references.

mod builder;
mod interface;
mod numbering;
mod recipe;
mod shape;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use builder::TemplateBuilder;
use hashbrown::HashMap;
pub use interface::{Driven, Interface, Parameter};
pub use numbering::{MOST_MEMBERS, MemberNumber, NUMBER_BITS, Numbering};
use oxc_index::{IndexVec, define_index_type};
pub use recipe::{Composition, Recipe};
pub use shape::{FormerUuids, Member, MemberIndex, ROOT, Shape};

use crate::base::{Result, Size, Str, ensure};
use crate::identity::Id;
use crate::layer::Fields;
use crate::schema::heap::Held;
use crate::schema::{Encoder, Kind, LeafIndex, Schema, TypeIndex, Value, read_handle};

define_index_type! {
    /// The place of a table in its template.
    pub struct TableIndex = u32;
}

define_index_type! {
    /// The place of a row in a table.
    pub struct RowIndex = u32;
}

/// The first two tables of a template whose root is an object.
pub const TRANSFORMS: TableIndex = TableIndex::new(0);
pub const VISIBILITIES: TableIndex = TableIndex::new(1);

#[derive(Clone, Default)]
pub struct Template {
    pub shape: Arc<Shape>,
    /// For each member, its name; for a component, that of its type.
    pub names: IndexVec<MemberIndex, Str>,
    /// For each component, the value of each leaf. References name members by their UUID in the prefab.
    pub values: IndexVec<MemberIndex, Arc<[Value]>>,
    pub tables: IndexVec<TableIndex, Table>,
    /// The leaves that hold references inside a heap value, which each instance must encode for itself. Each has
    /// the bytes that this takes.
    pub unshared_leaves: BTreeMap<(MemberIndex, LeafIndex), u64>,
    /// What one instance adds to a collection, without its record.
    pub size: Size,
    /// Set if it has swaps or patches in it.
    pub composition: Option<Arc<Composition>>,
    /// The heap values that the tables name.
    held: HashMap<(MemberIndex, LeafIndex), Vec<Held>>,
}

/// A template's rows of one type.
#[derive(Clone, PartialEq)]
pub struct Table {
    pub ty: TypeIndex,
    pub stride: usize,
    /// The member that each row belongs to.
    pub members: IndexVec<RowIndex, MemberIndex>,
    pub bytes: Vec<u8>,
    /// The offset of each reference that is not null, and the number of its target. Sorted.
    pub references: Vec<(usize, MemberNumber)>,
}

impl Table {
    /// Where a row is in `bytes`.
    pub fn span(&self, row: RowIndex) -> Range<usize> {
        row.index() * self.stride..(row.index() + 1) * self.stride
    }
}

/// What the limit on bytes counts for a block with its indexes, and for a heap value beyond its content.
pub const OVERHEAD_BYTES: u64 = 256;

/// What an instance's own copy of a heap value takes.
pub fn unshared_bytes(schema: &Schema, kind: &Kind, value: &Value) -> u64 {
    OVERHEAD_BYTES + schema.heap_bytes(kind, value)
}

impl Template {
    /// The template that its swaps or patches were laid over, if it has any.
    pub fn uncomposed(&self) -> Option<&Arc<Template>> {
        self.composition.as_ref()?.sources[0].as_ref()
    }

    pub fn row(&self, table: TableIndex, index: MemberIndex) -> &[u8] {
        let table = &self.tables[table];
        &table.bytes[table.span(self.shape.members[index].row)]
    }

    pub fn row_mut(&mut self, table: TableIndex, index: MemberIndex) -> &mut [u8] {
        let table = &mut self.tables[table];
        let span = table.span(self.shape.members[index].row);
        &mut table.bytes[span]
    }

    /// An object's components of one type.
    #[inline]
    pub fn components_of(&self, object: MemberIndex, ty: TypeIndex) -> impl Iterator<Item = MemberIndex> {
        let members = &self.shape.members;
        let components = self.shape.below(object).take_while(|index| members[*index].tag.is_some());
        components.filter(move |index| members[*index].table.is_some_and(|table| self.tables[table].ty == ty))
    }

    pub fn value(&self, index: MemberIndex, leaf: LeafIndex) -> &Value {
        &self.values[index][leaf.index()]
    }

    pub fn set_value(&mut self, schema: &Schema, index: MemberIndex, leaf: LeafIndex, value: Value) {
        Arc::make_mut(&mut self.values[index])[leaf.index()] = value;
        self.encode(schema, index, leaf);
    }

    /// Checks that a template which was patched equals one that is compiled afresh.
    pub fn validate_against(&self, schema: &Schema, fresh: &Template) -> Result<()> {
        ensure!(self.shape.members == fresh.shape.members, "the template has the prefab's members");
        ensure!(self.shape.former_uuids == fresh.shape.former_uuids, "the template has its members' former UUIDs");
        ensure!(self.shape.incomplete == fresh.shape.incomplete, "the template knows whether a prefab is missing");
        ensure!(self.shape.interface == fresh.shape.interface, "the template has the prefab's interface");
        ensure!(self.names == fresh.names, "the template has the prefab's names");
        for table in &self.tables {
            for &index in table.members.iter().filter(|index| self.shape.members[**index].tag.is_some()) {
                for (at, leaf) in schema.types()[table.ty].stored_leaves() {
                    // A default list gets its elements' identities only when it is resolved.
                    let [own, new] =
                        [self, fresh].map(|it| Fields::default().resolve(schema, leaf, it.value(index, at)));
                    ensure!(own == new, "the template has {new} for {:?}, and not {own}", leaf.path);
                }
            }
        }
        ensure!(self.tables == fresh.tables, "the template has the prefab's rows");
        ensure!(
            (self.size, &self.unshared_leaves) == (fresh.size, &fresh.unshared_leaves),
            "the template knows its size"
        );
        Ok(())
    }

    /// Writes a leaf's value into its table. A reference is written as the number of its target, plus one.
    fn encode(&mut self, schema: &Schema, index: MemberIndex, leaf_index: LeafIndex) {
        let (shape, key) = (&*self.shape, (index, leaf_index));
        let member = &shape.members[index];
        let Some(table) = member.table.map(|table| &mut self.tables[table]) else { return };
        let leaf = &schema.types()[table.ty].leaves[leaf_index];
        let start = table.span(member.row).start + leaf.range.start;
        let out = &mut table.bytes[start..][..leaf.range.len()];

        let names_a_member = Cell::new(false);
        let number_plus_one = |id: &Id| {
            let target = shape.index_of(id.owner).map(|target| u64::from(shape.members[target].number.raw()) + 1);
            names_a_member.set(names_a_member.get() || target.is_some());
            target.unwrap_or(0)
        };
        let mut encoder = Encoder::new(schema, &number_plus_one);
        if encoder.write(&leaf.kind, &self.values[index][leaf_index.index()], out).is_err() {
            out.fill(0);
        }

        let mut offsets = Vec::new();
        schema.reference_offsets(&leaf.kind, 0, &mut offsets);
        let number_at = |offset: usize| Some(MemberNumber::new(read_handle(&out[offset..]).checked_sub(1)? as usize));
        let targets = offsets.iter().filter_map(|offset| Some((start + offset, number_at(*offset)?)));
        let place = |offset| table.references.partition_point(|(at, _)| *at < offset);
        let replaced = place(start)..place(start + leaf.range.len());
        table.references.splice(replaced, targets);

        self.size.bytes -= self.unshared_leaves.remove(&key).unwrap_or(0);
        if names_a_member.get() && offsets.is_empty() {
            let bytes = unshared_bytes(schema, &leaf.kind, &self.values[index][leaf_index.index()]);
            self.unshared_leaves.insert(key, bytes);
            self.size.bytes += bytes;
        }
        if encoder.held.is_empty() {
            self.held.remove(&key);
        } else {
            self.held.insert(key, encoder.held);
        }
    }
}
