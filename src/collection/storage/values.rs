//! The live bytes of things.

use std::sync::Arc;

use crate::base::{Error, ErrorKind, Result, Transform};
use crate::collection::resolve::LeafBytes;
use crate::collection::template::Table;
use crate::collection::{
    Admitted, Aspect, Changed, Collection, Handle, LeafWrite, Loc, MemberIndex, TRANSFORMS, TableIndex, Template,
    TouchedTypes, VISIBILITIES,
};
use crate::identity::{Id, PrefabRef};
use crate::layer::{Attr, Unit};
use crate::schema::heap::{self, Held};
use crate::schema::{Decoder, Kind, Leaf, LeafIndex, Schema, TRANSFORM, Type, TypeIndex, VISIBLE, read_handle};

/// How much of an inherited value a collection's own layer replaces.
enum Overriding {
    Nothing,
    Part,
    Whole,
}

impl Collection {
    #[inline]
    pub(in crate::collection) fn row(&self, loc: Loc, table: TableIndex) -> &[u8] {
        let rows = self.blocks[loc.slot].rows;
        let column = &self.archetypes[rows.archetype].columns[rows.column(table)];
        column.bytes.get(column.row_span(rows.place, self.member(loc).row))
    }

    #[inline]
    pub(super) fn row_mut(&mut self, loc: Loc, table: TableIndex) -> &mut [u8] {
        let (rows, row) = (self.blocks[loc.slot].rows, self.member(loc).row);
        let archetype = &mut self.archetypes[rows.archetype];
        if archetype.columns[rows.column(table)].ty == TRANSFORM {
            archetype.mark_moved(rows.place);
        }
        let column = &mut archetype.columns[rows.column(table)];
        column.bytes.get_mut(column.row_span(rows.place, row))
    }

    /// As `row_mut`, for a runtime write.
    #[inline]
    pub(super) fn runtime_row_mut(&mut self, loc: Loc, table: TableIndex) -> &mut [u8] {
        let rows = self.blocks[loc.slot].rows;
        self.archetypes[rows.archetype].columns[rows.column(table)].has_runtime_writes = true;
        self.row_mut(loc, table)
    }

    /// The table of a component whose type is known.
    pub(super) fn table_of(&self, component: Loc) -> Option<&Table> {
        Some(&self.template(component).tables[self.member(component).table?])
    }

    /// An object's components of one type, found among all its components.
    pub fn components_of(&self, object: Loc, ty: TypeIndex) -> Vec<Loc> {
        let mut components = self.components(object);
        components.retain(|loc| self.table_of(*loc).is_some_and(|table| table.ty == ty));
        components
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

    /// Changes live bytes and records nothing. On failure none has changed.
    pub fn write_runtime(&mut self, schema: &Schema, writes: &[LeafWrite]) -> Result<()> {
        let admitted =
            self.admit_rewrite(schema, &TouchedTypes::Only(writes.iter().map(|write| write.ty.index).collect()))?;
        for write in writes {
            self.write_leaf(&admitted, write);
        }
        Ok(())
    }

    pub(in crate::collection) fn write_leaf(&mut self, _: &Admitted, write: &LeafWrite) {
        let LeafWrite { loc, ty, leaf: leaf_index, bytes } = *write;
        let (Some(table), leaf) = (self.table_for(loc, ty.index), &ty.leaves[leaf_index]) else { return };
        self.runtime_row_mut(loc, table)[leaf.range.clone()].copy_from_slice(bytes);
        if leaf.holds_heap_values() {
            self.hold_named(loc, leaf_index, bytes);
        }
    }

    /// Keeps alive the heap values that a leaf's new bytes name.
    pub(super) fn hold_named(&mut self, loc: Loc, leaf: LeafIndex, bytes: &[u8]) {
        let held = bytes.chunks_exact(8).filter_map(|handle| heap::hold(read_handle(handle)).ok());
        self.hold(loc, leaf, held.collect());
    }

    fn hold(&mut self, loc: Loc, leaf: LeafIndex, held: Vec<Held>) {
        let block = &mut self.blocks[loc.slot];
        if !held.is_empty() {
            block.extra_mut().held.insert((loc.index, leaf), held);
        } else if let Some(extra) = &mut block.extra {
            extra.held.remove(&(loc.index, leaf));
        }
    }

    /// Sets the live bytes of an aspect to what the layers say.
    pub(in crate::collection) fn rewrite(&mut self, admitted: &Admitted, schema: &Schema, loc: Loc, aspect: Aspect) {
        let resolved = self.resolver(schema).bytes(loc, aspect);
        self.write_value(admitted, schema, loc, aspect, resolved);
    }

    pub(in crate::collection) fn write_value(
        &mut self,
        _: &Admitted,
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
            self.recent_leaf = None;
            let count = source.count;
            self.blocks.size -= old.size.times(count);
            self.blocks.size += new.size.times(count);
        }
    }

    /// Follows a change to these values in a prefab's template, if its instances use that: one write for each.
    pub fn take_values(
        &mut self,
        schema: &Schema,
        prefab: &PrefabRef,
        template: &Arc<Template>,
        values: &[(MemberIndex, Aspect)],
    ) -> Result<Changed> {
        let source = self.blocks.sources.of_prefab(prefab);
        let Some(source) = source.filter(|source| Arc::ptr_eq(&self.blocks.sources[*source].template, template)) else {
            return Ok(Changed::default());
        };
        let (slots, mut changed) = (Vec::from_iter(self.instances_in(source)), Changed::default());
        let span = |&(index, aspect): &_| self.resolver(schema).span(Loc { slot: slots[0], index }, aspect);
        let spans: Vec<_> = values.iter().map(span).collect();
        let types = spans.iter().flatten().map(|(table, _)| template.tables[*table].ty);
        let admitted = self.admit_rewrite(schema, &TouchedTypes::Only(types.collect()))?;
        for (&(index, aspect), span) in values.iter().zip(spans) {
            let is_per_instance = matches!(aspect, Aspect::Leaf(leaf) if template.value(index, leaf).has_references());
            let shared = span.filter(|_| !is_per_instance);
            for loc in slots.iter().map(|slot| Loc { slot: *slot, index }) {
                match (self.overriding(schema, loc, aspect), &shared) {
                    (Overriding::Whole, _) => continue,
                    (Overriding::Nothing, Some((table, range))) => {
                        self.row_mut(loc, *table)[range.clone()]
                            .copy_from_slice(&template.row(*table, index)[range.clone()]);
                        if let Aspect::Leaf(leaf) = aspect {
                            self.hold(loc, leaf, Vec::new());
                        }
                    }
                    _ => self.rewrite(&admitted, schema, loc, aspect),
                }
                self.mark_dirty(self.blocks[loc.slot].uuid);
                if self.is_prefab() {
                    changed.values.insert((self.id(loc), aspect));
                }
            }
        }
        Ok(changed)
    }

    fn overriding(&self, schema: &Schema, loc: Loc, aspect: Aspect) -> Overriding {
        let resolver = self.resolver(schema);
        if matches!(aspect, Aspect::Leaf(leaf) if resolver.driven(loc, leaf).is_some()) {
            return Overriding::Whole;
        }
        let Some(record) = resolver.record(loc) else { return Overriding::Nothing };
        let (Aspect::Leaf(leaf), Some(ty)) = (aspect, resolver.type_of(loc)) else {
            return match record.attrs().find(|attr| Aspect::of(attr, None) == Some(aspect)) {
                Some(Attr::Field(_)) => Overriding::Part,
                Some(_) => Overriding::Whole,
                None => Overriding::Nothing,
            };
        };
        let leaf = &ty.leaves[leaf];
        match record.fields.of_leaf(&leaf.path).first() {
            Some((key, value)) if key.unit == Unit::Whole && schema.fits(&leaf.kind, value) => Overriding::Whole,
            Some(_) => Overriding::Part,
            None => Overriding::Nothing,
        }
    }

    /// Rewrites the fields of a record that hold a reference which was not bound, or whose target has gone.
    pub(in crate::collection) fn rebind(&mut self, admitted: &Admitted, schema: &Schema, referrer: Id) {
        let resolver = self.resolver(schema);
        let Some((loc, record)) = self.blocks.locate(referrer).and_then(|loc| Some((loc, resolver.record(loc)?)))
        else {
            return;
        };
        let refers = |leaf: &Leaf| record.fields.of_leaf(&leaf.path).iter().any(|(_, value)| value.has_references());
        let leaves: Vec<(Loc, LeafIndex)> = match resolver.type_of(loc) {
            Some(ty) => ty.stored_leaves().filter(|(_, leaf)| refers(leaf)).map(|(leaf, _)| (loc, leaf)).collect(),
            None => resolver.driven_by(loc, record),
        };
        let fail_if_loose = |handle: Handle| -> Result<_> {
            match self.blocks.locate_handle(handle) {
                Some(_) => Ok(None),
                None => Err(Error::new(ErrorKind::BadHandle, "unbound")),
            }
        };
        let decoder = Decoder { schema, references: &fail_if_loose, sparse: false };
        let is_loose = |&(loc, leaf): &(Loc, LeafIndex)| {
            resolver.type_of(loc).is_some_and(|ty| {
                let Leaf { kind, range, .. } = &ty.leaves[leaf];
                decoder.read(kind, &self.raw_bytes(loc, ty)[range.clone()]).is_err()
            })
        };
        for (loc, leaf) in leaves.into_iter().filter(is_loose).collect::<Vec<_>>() {
            self.rewrite(admitted, schema, loc, Aspect::Leaf(leaf));
        }
        self.mark_dirty(referrer.owner);
    }
}
