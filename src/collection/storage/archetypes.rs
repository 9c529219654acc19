//! Archetypes: the blocks that share a source and a signature, with their rows side by side. A hole is filled with
//! the last block, so a query is worked out once for an archetype, and gives few and long runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashSet;
use oxc_index::IndexVec;
use slab::Slab;

use super::bytes::Bytes;
use super::columns::{Column, ColumnIndex, LARGE, Spares};
use super::signature::{Holder, Signature};
use super::sources::SourceIndex;
use super::world::WorldColumn;
use crate::base::platform::pages::LargeVec;
use crate::base::pool::Slot;
use crate::base::{Result, distinct, memory};
use crate::collection::template::RowIndex;
use crate::collection::{Handle, Loc, MemberIndex, ROOT, TableIndex, Template};
use crate::schema::heap::{self, Held};
use crate::schema::{Data, Schema, TypeIndex, read_handle};

oxc_index::define_index_type! {
    /// The place of an archetype in its collection. It is given to another once this one is dropped.
    pub struct ArchetypeIndex = u32;
}

oxc_index::define_index_type! {
    /// The place of a block in its archetype.
    pub struct Place = u32;
}

/// Where a block's rows are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub archetype: ArchetypeIndex,
    pub place: Place,
    /// The column of its first table. It is zero unless the block is a guest.
    pub first_column: ColumnIndex,
}

impl Rows {
    pub fn new(archetype: ArchetypeIndex, place: Place) -> Self {
        Self { archetype, place, first_column: ColumnIndex::new(0) }
    }

    pub fn is_guest(self) -> bool {
        self.first_column > 0
    }

    pub fn column(self, table: TableIndex) -> ColumnIndex {
        self.first_column + table.index()
    }
}

pub struct Archetype {
    /// Unique in the process, so that a query can keep what it has worked out.
    pub id: u64,
    pub source: SourceIndex,
    pub signature: Arc<Signature>,
    /// The objects in each block. It is zero for own components that are nobody's guests.
    pub objects: usize,
    /// For each member, whether it is off. Empty if none is.
    pub(super) off: Vec<bool>,
    pub(super) slots: LargeVec<Slot>,
    pub columns: IndexVec<ColumnIndex, Column>,
    pub(super) first_guest: ColumnIndex,
    /// Where a block's root has its struct of each type. Most handles that a game reads by are roots.
    pub(super) root_cells: Vec<(TypeIndex, ColumnIndex, RowIndex)>,
    /// The parent of each block's root, if the signature says that there is one.
    pub(super) parents: Vec<Loc>,
    /// The handle of each object, once a query has asked for them.
    pub(super) handles: Option<Bytes>,
    /// The world matrix of each object, once a query has asked for them.
    pub(super) world: Option<WorldColumn>,
    /// The open views and queries that may write its transforms.
    pub(super) movers: u32,
}

impl Archetype {
    pub(super) fn new(source: SourceIndex, template: &Template, signature: Arc<Signature>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let tables = template.tables.iter().map(|table| Column::new(table.ty, table.stride, table.members.len()));
        let guests = signature.components.iter().filter_map(|component| match component.holder {
            Holder::Guest { size, .. } => Some(Column::new(component.ty, size as usize, 1)),
            Holder::Member(_) => None,
        });
        let columns: IndexVec<ColumnIndex, Column> = tables.chain(guests).collect();
        let types = distinct(columns.iter().map(|column| column.ty).collect());
        let root_cell = |ty| signature.cell(template, ROOT, ty).map(|(column, row)| (ty, column, row));
        Self {
            root_cells: types.into_iter().filter_map(root_cell).collect(),
            id: MADE.fetch_add(1, Ordering::Relaxed),
            source,
            objects: if template.shape.members[ROOT].tag.is_none() { template.shape.objects } else { 0 },
            off: signature.members_off(template),
            slots: LargeVec::new_in(Default::default()),
            columns,
            first_guest: ColumnIndex::new(template.tables.len()),
            parents: Vec::new(),
            handles: None,
            world: None,
            movers: 0,
            signature,
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn slot(&self, place: Place) -> Slot {
        self.slots[place.index()]
    }

    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> + use<> {
        (0..self.len()).map(Place::new)
    }

    /// Whether it has present objects. Once the collection is regrouped, all present rows are in such archetypes.
    pub fn is_awake(&self) -> bool {
        self.objects > 0 && !self.signature.is_dormant && !self.is_empty()
    }

    pub fn is_off(&self, object: MemberIndex) -> bool {
        self.off.get(object.index()) == Some(&true)
    }

    pub(super) fn guest_columns(&self) -> impl Iterator<Item = ColumnIndex> + use<> {
        (self.first_guest.index()..self.columns.len()).map(ColumnIndex::new)
    }

    /// The guests of a block, column by column.
    pub(super) fn guests(&self, place: Place) -> impl Iterator<Item = Option<Slot>> {
        self.guest_columns().map(move |column| self.columns[column].guests[place.index()])
    }

    pub(super) fn handles_span(&self, place: Place) -> std::ops::Range<usize> {
        let size = self.objects * size_of::<Handle>();
        place.index() * size..(place.index() + 1) * size
    }

    /// Takes in a block whose rows have just been pushed.
    #[inline]
    pub(super) fn push_slot(&mut self, slot: Slot) -> Place {
        let place = Place::new(self.len());
        memory::grow(&mut self.slots, 1);
        self.slots.push(slot);
        self.mark_moved(place);
        place
    }

    /// Removes a block's rows, and puts the last block's in their place.
    #[inline]
    pub(super) fn swap_remove(&mut self, place: Place) {
        for column in &mut self.columns {
            column.bytes.swap_remove(column.block_span(place));
            if !column.guests.is_empty() {
                column.guests.swap_remove(place.index());
            }
        }
        let span = self.handles_span(place);
        if let Some(handles) = &mut self.handles {
            handles.swap_remove(span);
        }
        if self.signature.has_parent {
            self.parents.swap_remove(place.index());
        }
        self.slots.swap_remove(place.index());
        self.mark_moved(place);
    }

    /// Notes that a block's world matrices must be computed again.
    #[inline]
    pub(super) fn mark_moved(&mut self, place: Place) {
        if let Some(world) = &mut self.world {
            world.mark(place, self.slots.len());
        }
    }

    /// Notes that a view or a query which may write its transforms opens, or closes.
    pub(super) fn note_mover(&mut self, opens: bool) {
        self.movers = if opens { self.movers + 1 } else { self.movers - 1 };
        if let Some(world) = &mut self.world {
            world.mark_all();
        }
    }

    fn has_room_for(&self, blocks: usize) -> bool {
        self.slots.capacity() - self.len() >= blocks && self.columns.iter().all(|column| column.has_room_for(blocks))
    }

    /// The size of one block's rows in all the columns.
    pub(super) fn block_size(&self) -> usize {
        self.columns.iter().map(|column| column.block_size).sum()
    }
}

#[derive(Default)]
pub struct Archetypes {
    slab: Slab<Archetype>,
    spares: Spares,
}

impl std::ops::Index<ArchetypeIndex> for Archetypes {
    type Output = Archetype;

    #[inline]
    fn index(&self, index: ArchetypeIndex) -> &Archetype {
        &self.slab[index.index()]
    }
}

impl std::ops::IndexMut<ArchetypeIndex> for Archetypes {
    #[inline]
    fn index_mut(&mut self, index: ArchetypeIndex) -> &mut Archetype {
        &mut self.slab[index.index()]
    }
}

impl Archetypes {
    pub fn iter(&self) -> impl Iterator<Item = (ArchetypeIndex, &Archetype)> {
        self.slab.iter().map(|(index, archetype)| (ArchetypeIndex::new(index), archetype))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (ArchetypeIndex, &mut Archetype)> {
        self.slab.iter_mut().map(|(index, archetype)| (ArchetypeIndex::new(index), archetype))
    }

    #[inline]
    pub(super) fn get(&self, index: ArchetypeIndex) -> Option<&Archetype> {
        self.slab.get(index.index())
    }

    pub(super) fn add(&mut self, archetype: Archetype) -> ArchetypeIndex {
        ArchetypeIndex::new(self.slab.insert(archetype))
    }

    pub(super) fn remove(&mut self, index: ArchetypeIndex) {
        for column in self.slab.remove(index.index()).columns {
            self.spares.keep(column);
        }
    }

    pub(super) fn with_spares(&mut self, index: ArchetypeIndex) -> (&mut Archetype, &mut Spares) {
        (&mut self.slab[index.index()], &mut self.spares)
    }

    /// A copy without what queries keep.
    pub fn copy_rows(&self) -> Self {
        let copy = |archetype: &Archetype| Archetype {
            signature: archetype.signature.clone(),
            off: archetype.off.clone(),
            slots: archetype.slots.clone(),
            columns: archetype.columns.clone(),
            root_cells: archetype.root_cells.clone(),
            parents: archetype.parents.clone(),
            handles: None,
            world: None,
            ..*archetype
        };
        Self { slab: self.slab.iter().map(|(index, it)| (index, copy(it))).collect(), spares: Spares::default() }
    }

    /// Keeps alive the heap values that runtime writes may have put in the rows.
    pub fn hold_runtime_writes(&self, schema: &Schema) -> Vec<Held> {
        let (mut held, mut seen) = (Vec::new(), HashSet::<u64>::from([0]));
        for column in self.iter().flat_map(|(_, it)| &it.columns).filter(|column| column.has_runtime_writes) {
            for (_, range) in (Data { ty: &schema.types()[column.ty], leaf: None }).heap_leaves() {
                let rows = column.bytes.get(0..column.bytes.size()).chunks_exact(column.row_size);
                let handles = rows.flat_map(|row| row[range.clone()].chunks_exact(size_of::<u64>())).map(read_handle);
                held.extend(handles.filter(|handle| seen.insert(*handle)).filter_map(|it| heap::hold(it).ok()));
            }
        }
        held
    }

    /// Sets memory aside for more blocks.
    #[inline]
    pub(super) fn reserve(&mut self, index: ArchetypeIndex, blocks: usize) -> Result<()> {
        if self[index].has_room_for(blocks) { Ok(()) } else { self.grow(index, blocks) }
    }

    #[cold]
    fn grow(&mut self, index: ArchetypeIndex, blocks: usize) -> Result<()> {
        // What other archetypes have stopped using goes back first, so that memory follows what is alive.
        if (self[index].len() + blocks).saturating_mul(self[index].block_size()) >= 4 * LARGE {
            self.trim();
        }
        let (archetype, spares) = self.with_spares(index);
        memory::reserve(&mut archetype.slots, blocks)?;
        if let Some(handles) = &mut archetype.handles {
            handles.reserve(blocks.saturating_mul(archetype.objects * size_of::<Handle>()))?;
        }
        let mut full = archetype.columns.iter_mut().filter(|column| !column.has_room_for(blocks));
        full.try_for_each(|column| column.reserve(blocks, spares))
    }

    /// Gives back the memory of the archetypes that have lost most of their blocks. It may move any row.
    pub(super) fn trim(&mut self) {
        for (_, archetype) in &mut self.slab {
            if archetype.len() < archetype.slots.capacity() / 4 && archetype.columns.iter().any(Column::is_sparse) {
                for column in &mut archetype.columns {
                    column.bytes.shrink_to_fit();
                }
                archetype.slots.shrink_to_fit();
                (archetype.handles, archetype.world) = (None, None);
            }
        }
    }
}
