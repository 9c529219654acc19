//! The live bytes of things.

use std::ops::Range;
use std::sync::Arc;

use super::resolve::Small;
use super::{Aspect, Collection, Handle, Loc, Template};
use crate::base::{Error, ErrorKind, Result, Transform};
use crate::identity::{Id, PrefabRef};
use crate::layer::Slot;
use crate::schema::heap::{self, Held};
use crate::schema::{Decoder, Kind, Leaf, Schema, TRANSFORM, Type, VISIBLE, read_handle};

impl Collection {
    /// The type of a part's column, and the bytes in it of one thing's row.
    fn row_span(&self, loc: Loc, part: usize) -> (usize, Range<usize>) {
        let ty = self.blocks.template(loc.slot).parts[part].ty;
        (ty, self.columns[ty].span(self.blocks[loc.slot].rows[part] + self.blocks.member(loc).row, 1))
    }

    pub(super) fn row(&self, loc: Loc, part: usize) -> &[u8] {
        let (ty, span) = self.row_span(loc, part);
        self.columns[ty].bytes.get(span)
    }

    pub(super) fn row_mut(&mut self, loc: Loc, part: usize) -> &mut [u8] {
        let (ty, span) = self.row_span(loc, part);
        self.columns.of(ty).bytes.get_mut(span)
    }

    /// Which part holds the thing's row of this type.
    pub(super) fn part_for(&self, loc: Loc, ty: usize) -> Option<usize> {
        let member = self.blocks.member(loc);
        let part = if member.tag.is_none() && ty == VISIBLE { VISIBLE } else { member.part? as usize };
        (self.blocks.template(loc.slot).parts[part].ty == ty).then_some(part)
    }

    pub fn transform(&self, object: Loc) -> Transform {
        bytemuck::pod_read_unaligned(self.row(object, TRANSFORM))
    }

    pub fn visible(&self, object: Loc) -> bool {
        self.row(object, VISIBLE)[0] != 0
    }

    /// The thing's row of this type, with references to absent things as they are.
    pub fn raw_bytes(&self, loc: Loc, ty: &Type) -> &[u8] {
        self.part_for(loc, ty.index).map_or(&[], |part| self.row(loc, part))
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
            bytes.chunks_exact_mut(schema.size_of(kind)).for_each(|value| self.clear_absent(value, &offsets));
        }
    }

    /// A runtime write of one leaf: it changes the live bytes and records nothing.
    pub fn scribble(&mut self, loc: Loc, ty: &Type, leaf_index: usize, bytes: &[u8]) {
        let (Some(part), leaf) = (self.part_for(loc, ty.index), &ty.leaves[leaf_index]) else { return };
        self.columns.of(ty.index).scribbled = true;
        self.row_mut(loc, part)[leaf.range.clone()].copy_from_slice(bytes);
        if leaf.holds_heap_values() {
            let held = bytes.chunks_exact(8).filter_map(|handle| heap::hold(read_handle(handle)).ok());
            self.hold(loc, leaf_index, held.collect());
        }
    }

    pub(super) fn hold(&mut self, loc: Loc, leaf: usize, held: Vec<Held>) {
        let block = &mut self.blocks[loc.slot];
        if !held.is_empty() {
            block.extra_mut().held.insert((loc.index, leaf), held);
        } else if let Some(extra) = &mut block.extra {
            extra.held.remove(&(loc.index, leaf));
        }
    }

    /// Sets the live bytes of an aspect to what the layers say.
    pub(super) fn rewrite(&mut self, schema: &Schema, loc: Loc, aspect: Aspect) {
        let resolved = self.resolver(schema).bytes(loc, aspect);
        self.store(schema, loc, aspect, resolved);
    }

    pub(super) fn store(&mut self, schema: &Schema, loc: Loc, aspect: Aspect, (bytes, held): (Small, Vec<Held>)) {
        if let Some((part, range)) = self.resolver(schema).span(loc, aspect) {
            self.row_mut(loc, part)[range].copy_from_slice(&bytes);
            self.forget_bound(self.blocks.template(loc.slot).parts[part].ty);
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
        values: &[(u32, Aspect)],
    ) {
        let source = self.blocks.sources.of_prefab(prefab).map(|source| &self.blocks.sources[source]);
        let Some(source) = source.filter(|source| Arc::ptr_eq(&source.template, template)) else { return };
        let slots = source.slots.clone();
        for &(index, aspect) in values {
            let is_per_instance =
                matches!(aspect, Aspect::Leaf(leaf) if template.values[index as usize][leaf].has_references());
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
        shared: Option<(usize, Range<usize>)>,
    ) {
        let resolver = self.resolver(schema);
        let (hidden, amended) =
            resolver.record(loc).map_or((false, false), |record| match (aspect, resolver.type_of(loc)) {
                (Aspect::Leaf(leaf), Some(ty)) => {
                    let (leaf, entries) = (&ty.leaves[leaf], record.fields.of_leaf(&ty.leaves[leaf].path));
                    let whole = entries
                        .first()
                        .is_some_and(|(key, value)| key.slot == Slot::Whole && schema.fits(&leaf.kind, value));
                    (whole, !entries.is_empty())
                }
                _ => (record.attrs().any(|attr| Aspect::of(&attr, None) == Some(aspect)), false),
            });
        if hidden {
            return;
        }
        match shared.filter(|_| !amended) {
            Some((part, range)) => {
                self.row_mut(loc, part)[range.clone()].copy_from_slice(&template.row(part, loc.index)[range]);
                if let Aspect::Leaf(leaf) = aspect {
                    self.hold(loc, leaf, Vec::new());
                }
            }
            None => self.rewrite(schema, loc, aspect),
        }
        self.note_value(self.blocks.id(loc), aspect);
    }

    pub(super) fn note_value(&mut self, id: Id, aspect: Aspect) {
        self.stir(id.owner);
        if self.inside.is_some() {
            self.unpublished.values.push((id, aspect));
        }
    }

    /// Rewrites the fields of a record that hold a reference which was not bound, or whose target has gone.
    pub(super) fn rebind(&mut self, schema: &Schema, referrer: Id) {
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
        self.stir(referrer.owner);
    }
}
