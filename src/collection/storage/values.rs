//! The live bytes of things.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Error, ErrorKind, Result, Transform};
use crate::collection::resolve::LeafBytes;
use crate::collection::template::RowIndex;
use crate::collection::{Aspect, Collection, Handle, Loc, MemberIndex, TRANSFORMS, TableIndex, Template, VISIBILITIES};
use crate::identity::{Id, PrefabRef};
use crate::layer::Unit;
use crate::schema::heap::{self, Held};
use crate::schema::{Decoder, Kind, Leaf, LeafIndex, Schema, Type, TypeIndex, VISIBLE, read_handle};

impl Collection {
    /// The column that holds a thing's row of one table, and the row in it.
    fn place_of_row(&self, loc: Loc, table: TableIndex) -> (TypeIndex, RowIndex) {
        (self.template(loc).tables[table].ty, self.blocks[loc.slot].first_row(table) + self.member(loc).row)
    }

    pub(in crate::collection) fn row(&self, loc: Loc, table: TableIndex) -> &[u8] {
        let (ty, row) = self.place_of_row(loc, table);
        self.columns[ty].rows(row, 1)
    }

    pub(super) fn row_mut(&mut self, loc: Loc, table: TableIndex) -> &mut [u8] {
        let (ty, row) = self.place_of_row(loc, table);
        self.columns.of(ty).rows_mut(row, 1)
    }

    /// Which table holds the thing's row of this type.
    pub(in crate::collection) fn table_for(&self, loc: Loc, ty: TypeIndex) -> Option<TableIndex> {
        let member = self.member(loc);
        let table = if member.tag.is_none() && ty == VISIBLE { VISIBILITIES } else { member.table? };
        (self.template(loc).tables[table].ty == ty).then_some(table)
    }

    pub fn transform(&self, object: Loc) -> Transform {
        bytemuck::pod_read_unaligned(self.row(object, TRANSFORMS))
    }

    pub fn visible(&self, object: Loc) -> bool {
        self.row(object, VISIBILITIES)[0] != 0
    }

    /// The thing's row of this type, with references to absent things as they are.
    pub fn raw_bytes(&self, loc: Loc, ty: &Type) -> &[u8] {
        self.table_for(loc, ty.index).map_or(&[], |table| self.row(loc, table))
    }

    /// Makes the references at these offsets null if their targets are absent.
    pub fn clear_absent(&self, bytes: &mut [u8], offsets: &[usize]) {
        for offset in offsets {
            if self.find(read_handle(&bytes[*offset..])).is_none() {
                bytes[*offset..][..8].fill(0);
            }
        }
    }

    /// As `clear_absent`, for any number of values of one kind.
    pub fn clear_absent_in(&self, schema: &Schema, kind: &Kind, bytes: &mut [u8]) {
        let mut offsets = Vec::new();
        schema.reference_offsets(kind, 0, &mut offsets);
        if !offsets.is_empty() {
            for value in bytes.chunks_exact_mut(schema.size_of(kind)) {
                self.clear_absent(value, &offsets);
            }
        }
    }

    /// A runtime write of one leaf: it changes the live bytes and records nothing.
    pub fn write_runtime(&mut self, loc: Loc, ty: &Type, leaf_index: LeafIndex, bytes: &[u8]) {
        let (Some(table), leaf) = (self.table_for(loc, ty.index), &ty.leaves[leaf_index]) else { return };
        self.columns.of(ty.index).has_runtime_writes = true;
        self.row_mut(loc, table)[leaf.range.clone()].copy_from_slice(bytes);
        if leaf.holds_heap_values() {
            let held = bytes.chunks_exact(8).filter_map(|handle| heap::hold(read_handle(handle)).ok());
            self.hold(loc, leaf_index, held.collect());
        }
    }

    pub(in crate::collection) fn hold(&mut self, loc: Loc, leaf: LeafIndex, held: Vec<Held>) {
        let block = &mut self.blocks[loc.slot];
        if !held.is_empty() {
            block.extra_mut().held.insert((loc.index, leaf), held);
        } else if let Some(extra) = &mut block.extra {
            extra.held.remove(&(loc.index, leaf));
        }
    }

    /// Sets the live bytes of an aspect to what the layers say.
    pub(in crate::collection) fn rewrite(&mut self, schema: &Schema, loc: Loc, aspect: Aspect) {
        let resolved = self.resolver(schema).bytes(loc, aspect);
        self.store(schema, loc, aspect, resolved);
    }

    pub(in crate::collection) fn store(
        &mut self,
        schema: &Schema,
        loc: Loc,
        aspect: Aspect,
        LeafBytes { bytes, held }: LeafBytes,
    ) {
        if let Some((table, range)) = self.resolver(schema).span(loc, aspect) {
            self.row_mut(loc, table)[range].copy_from_slice(&bytes);
            self.forget_bound(self.blocks.template(loc.slot).tables[table].ty);
        }
        if let Aspect::Leaf(leaf) = aspect {
            self.hold(loc, leaf, held);
        }
    }

    /// Makes the instances of a prefab use the template `new` if they use `old`, and leaves their bytes alone.
    pub fn swap_template(&mut self, prefab: &PrefabRef, old: &Arc<Template>, new: &Arc<Template>) {
        let source = self.blocks.sources.of_prefab(prefab).map(|source| &mut self.blocks.sources[source]);
        if let Some(source) = source.filter(|source| Arc::ptr_eq(&source.template, old)) {
            source.template = new.clone();
        }
    }

    /// Follows a change to these values in a prefab's template, if its instances use that: one write for each.
    pub fn take_values(
        &mut self,
        schema: &Schema,
        prefab: &PrefabRef,
        template: &Arc<Template>,
        values: &[(MemberIndex, Aspect)],
    ) {
        let source = self.blocks.sources.of_prefab(prefab).map(|source| &self.blocks.sources[source]);
        let Some(source) = source.filter(|source| Arc::ptr_eq(&source.template, template)) else { return };
        let slots = source.slots.clone();
        for &(index, aspect) in values {
            let is_per_instance = matches!(aspect, Aspect::Leaf(leaf) if template.value(index, leaf).has_references());
            let span = slots.first().and_then(|slot| self.resolver(schema).span(Loc { slot: *slot, index }, aspect));
            let shared = span.filter(|_| !is_per_instance);
            for slot in &slots {
                self.take_value(schema, Loc { slot: *slot, index }, aspect, template, shared.clone());
            }
        }
    }

    /// `shared` says where the template has bytes that are the same for every instance.
    fn take_value(
        &mut self,
        schema: &Schema,
        loc: Loc,
        aspect: Aspect,
        template: &Template,
        shared: Option<(TableIndex, Range<usize>)>,
    ) {
        let resolver = self.resolver(schema);
        let (hidden, amended) =
            resolver.record(loc).map_or((false, false), |record| match (aspect, resolver.type_of(loc)) {
                (Aspect::Leaf(leaf), Some(ty)) => {
                    let (leaf, entries) = (&ty.leaves[leaf], record.fields.of_leaf(&ty.leaves[leaf].path));
                    let whole = entries
                        .first()
                        .is_some_and(|(key, value)| key.unit == Unit::Whole && schema.fits(&leaf.kind, value));
                    (whole, !entries.is_empty())
                }
                _ => (record.attrs().any(|attr| Aspect::of(&attr, None) == Some(aspect)), false),
            });
        if hidden {
            return;
        }
        match shared.filter(|_| !amended) {
            Some((table, range)) => {
                self.row_mut(loc, table)[range.clone()].copy_from_slice(&template.row(table, loc.index)[range]);
                if let Aspect::Leaf(leaf) = aspect {
                    self.hold(loc, leaf, Vec::new());
                }
            }
            None => self.rewrite(schema, loc, aspect),
        }
        self.note_value(self.blocks.id(loc), aspect);
    }

    pub(in crate::collection) fn note_value(&mut self, id: Id, aspect: Aspect) {
        self.mark_dirty(id.owner);
        if self.inside.is_some() {
            self.pending.values.push((id, aspect));
        }
    }

    /// Rewrites the fields of a record that hold a reference which was not bound, or whose target has gone.
    pub(in crate::collection) fn rebind(&mut self, schema: &Schema, referrer: Id) {
        let resolver = self.resolver(schema);
        let Some((loc, ty)) = self.blocks.locate(referrer).and_then(|loc| Some((loc, resolver.type_of(loc)?.clone())))
        else {
            return;
        };
        let Some(record) = resolver.record(loc) else { return };
        let refers = |leaf: &Leaf| record.fields.of_leaf(&leaf.path).iter().any(|(_, value)| value.has_references());
        let fail_if_loose = |handle: Handle| -> Result<_> {
            match self.blocks.locate_handle(handle) {
                Some(_) => Ok(None),
                None => Err(Error::new(ErrorKind::BadHandle, "unbound")),
            }
        };
        let (decoder, row) = (Decoder { schema, references: &fail_if_loose, sparse: false }, self.raw_bytes(loc, &ty));
        let loose = ty
            .stored_leaves()
            .filter(|(_, leaf)| refers(leaf) && decoder.read(&leaf.kind, &row[leaf.range.clone()]).is_err());
        for leaf in loose.map(|(leaf, _)| leaf).collect::<Vec<_>>() {
            self.rewrite(schema, loc, Aspect::Leaf(leaf));
        }
        self.mark_dirty(referrer.owner);
    }
}
