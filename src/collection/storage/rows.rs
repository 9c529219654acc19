//! Giving a block its rows in an archetype, moving them to another, and taking them away.

use std::sync::Arc;

use super::archetypes::{Archetype, ArchetypeIndex, Place, Rows};
use super::blocks::{Blocks, NewIdentity};
use super::bytes::Bytes;
use super::columns::{Column, ColumnIndex};
use super::signature::Signature;
use super::sources::SourceIndex;
use crate::base::platform::pages;
use crate::base::pool::Slot;
use crate::base::{Result, ensure};
use crate::collection::{Admitted, Collection, Handle, Loc, TRANSFORMS, TableIndex};
use crate::schema::{TypeIndex, write_handle};

impl Collection {
    /// The column that holds a block's rows of one table, and those rows.
    pub(in crate::collection) fn table_rows(&self, slot: Slot, table: TableIndex) -> (&Column, &[u8]) {
        let rows = self.blocks[slot].rows;
        let column = &self.archetypes[rows.archetype].columns[rows.column(table)];
        (column, column.block(rows.place))
    }

    /// How many rows of a type the collection has memory for.
    pub fn row_capacity(&self, ty: TypeIndex) -> usize {
        let columns = self.archetypes.iter().flat_map(|(_, archetype)| &archetype.columns);
        columns.filter(|column| column.ty == ty).map(|column| column.bytes.capacity() / column.row_size.max(1)).sum()
    }

    /// The archetype that a source's blocks start in.
    #[inline]
    pub(super) fn plain_archetype(&mut self, source: SourceIndex) -> ArchetypeIndex {
        let known = &mut self.blocks.sources[source];
        *known.plain.get_or_insert_with(|| self.archetypes.add(Archetype::new(source, &known.template, Arc::default())))
    }

    pub(super) fn archetype_for(&mut self, source: SourceIndex, signature: &Signature) -> ArchetypeIndex {
        if *signature == Signature::default() {
            return self.plain_archetype(source);
        }
        let known = &mut self.blocks.sources[source];
        known.customised.get(signature).copied().unwrap_or_else(|| {
            let signature = Arc::new(signature.clone());
            let index = self.archetypes.add(Archetype::new(source, &known.template, signature.clone()));
            known.customised.insert(signature, index);
            index
        })
    }

    /// The blocks of a source that is a prefab.
    pub(super) fn instances_in(&self, source: SourceIndex) -> impl Iterator<Item = Slot> {
        self.blocks.sources[source].archetypes().flat_map(|index| self.archetypes[index].slots.iter().copied())
    }

    /// An unused source would go stale, since changes reach only what uses a prefab or type.
    pub(super) fn drop_source_if_unused(&mut self, source: SourceIndex) {
        for index in self.blocks.sources.remove_if_unused(source).iter().flat_map(|source| source.archetypes()) {
            self.archetypes.remove(index);
        }
    }

    /// Adds a dormant block whose rows are a copy of its template's. `bind_rows` must follow.
    #[inline(always)]
    pub(super) fn add_block(&mut self, _: &Admitted, source: SourceIndex, identity: NewIdentity) -> Slot {
        let index = self.plain_archetype(source);
        let (archetype, spares) = self.archetypes.with_spares(index);
        for (column, table) in archetype.columns.iter_mut().zip(&self.blocks.sources[source].template.tables) {
            column.push(&table.bytes, spares);
        }
        let slot = self.blocks.insert(source, identity, Rows::new(index, Place::new(archetype.len())));
        archetype.push_slot(slot);
        write_handles(&self.blocks, archetype, slot);
        slot
    }

    /// Turns the member numbers in a new block's rows into handles.
    #[inline]
    pub(super) fn bind_rows(&mut self, slot: Slot) {
        let (block, template) = (&self.blocks[slot], self.blocks.template(slot));
        let archetype = &mut self.archetypes[block.rows.archetype];
        for (column, table) in archetype.columns.iter_mut().zip(&template.tables) {
            if !table.references.is_empty() {
                block.bind(&table.references, column.block_mut(block.rows.place));
            }
        }
        // Aliases come after the block has been added.
        if block.extra.is_some() {
            write_handles(&self.blocks, archetype, slot);
        }
    }

    /// Starts fetching a block that may be about to go, and its rows, all at once.
    #[inline]
    pub fn prefetch(&self, handle: Handle) {
        self.blocks.prefetch(handle);
        let Some((Rows { archetype, place, .. }, _)) = self.blocks.settled(handle) else { return };
        let archetype = &self.archetypes[archetype];
        for column in &archetype.columns {
            column.bytes.prefetch(column.block_span(place));
        }
        if let Some(handles) = &archetype.handles {
            handles.prefetch(archetype.handles_span(place));
        }
        pages::prefetch(&raw const archetype.slots[place.index()]);
    }

    /// Frees the rows of a block that is leaving them. Its guests go back to their own archetypes.
    #[inline]
    pub(super) fn release_rows(&mut self, rows: Rows) {
        let Rows { archetype: index, place, first_column } = rows;
        if rows.is_guest() {
            self.archetypes[index].columns[first_column].guests[place.index()] = None;
            return self.blocks.mark_for_regroup(self.archetypes[index].slot(place));
        }
        for column in self.archetypes[index].guest_columns() {
            if let Some(guest) = self.archetypes[index].columns[column].guests[place.index()] {
                self.evict(guest);
            }
        }

        let archetype = &mut self.archetypes[index];
        archetype.swap_remove(place);
        if place < archetype.len() {
            for moved in archetype.guests(place).flatten().chain([archetype.slot(place)]) {
                self.blocks.set_rows(moved, Rows { place, ..self.blocks[moved].rows });
            }
        } else if archetype.is_empty() && self.blocks.sources[archetype.source].plain != Some(index) {
            self.blocks.sources[archetype.source].customised.remove(&archetype.signature);
            self.archetypes.remove(index);
        }
    }

    /// Gives a guest rows of its own again. Its cell is about to go.
    fn evict(&mut self, guest: Slot) {
        let (from, index) = (self.blocks[guest].rows, self.plain_archetype(self.blocks[guest].source));
        self.copy_rows(from, from.first_column, index, ColumnIndex::new(0), &mut Vec::new());
        self.blocks.set_rows(guest, Rows::new(index, self.archetypes[index].push_slot(guest)));
    }

    /// Adds a block's rows in one column to the end of another.
    fn copy_rows(
        &mut self,
        from: Rows,
        column: ColumnIndex,
        to: ArchetypeIndex,
        into: ColumnIndex,
        buffer: &mut Vec<u8>,
    ) {
        let old = &self.archetypes[from.archetype].columns[column];
        let has_runtime_writes = old.has_runtime_writes;
        buffer.clear();
        buffer.extend_from_slice(old.block(from.place));
        let (archetype, spares) = self.archetypes.with_spares(to);
        archetype.columns[into].push(buffer, spares);
        archetype.columns[into].has_runtime_writes |= has_runtime_writes;
    }

    /// Moves a block to the end of an archetype, with one guest for each of that archetype's columns of guests.
    pub(super) fn move_rows(
        &mut self,
        slot: Slot,
        to: ArchetypeIndex,
        guests: &[Slot],
        parent: Option<Loc>,
        buffer: &mut Vec<u8>,
    ) {
        let (from, place) = (self.blocks[slot].rows, Place::new(self.archetypes[to].len()));
        for column in (0..self.archetypes[to].first_guest.index()).map(ColumnIndex::new) {
            self.copy_rows(from, column, to, column, buffer);
        }
        for (column, &guest) in self.archetypes[to].guest_columns().zip(guests) {
            let old = self.blocks[guest].rows;
            self.copy_rows(old, old.first_column, to, column, buffer);
            self.archetypes[to].columns[column].guests.push(Some(guest));
            self.release_rows(old);
            self.blocks.set_rows(guest, Rows { archetype: to, place, first_column: column });
        }
        let archetype = &mut self.archetypes[to];
        archetype.parents.extend(parent);
        self.blocks.set_rows(slot, Rows::new(to, archetype.push_slot(slot)));
        write_handles(&self.blocks, archetype, slot);
        self.release_rows(from);
    }

    /// Makes an archetype keep the handles of its objects from now on.
    pub(super) fn keep_handles(&mut self, index: ArchetypeIndex) -> Result<()> {
        let archetype = &mut self.archetypes[index];
        if archetype.handles.is_none() {
            let mut handles = Bytes::default();
            handles.reserve(archetype.handles_span(Place::new(archetype.len())).start)?;
            archetype.handles = Some(handles);
            for place in archetype.places() {
                write_handles(&self.blocks, archetype, archetype.slot(place));
            }
        }
        Ok(())
    }

    /// Checks that the blocks and the archetypes agree on where the rows are.
    pub(in crate::collection) fn validate_archetypes(&self) -> Result<()> {
        let mut housed = 0;
        for (index, archetype) in self.archetypes.iter() {
            let (source, count) = (&self.blocks.sources[archetype.source], archetype.len());
            let is_plain = source.plain == Some(index);
            let is_listed = !archetype.is_empty() && source.customised.get(&archetype.signature) == Some(&index);
            ensure!(is_plain != is_listed, "archetype {index:?} is its source's plain one, or in use and listed");
            let parents = if archetype.signature.has_parent { count } else { 0 };
            ensure!(archetype.parents.len() == parents, "archetype {index:?} has its blocks' parents");
            for column in &archetype.columns {
                ensure!(column.bytes.size() == count * column.block_size, "archetype {index:?} has no gaps");
            }
            for (column, table) in archetype.columns.iter().zip(&source.template.tables) {
                let layout = (table.ty, table.stride, table.bytes.len());
                ensure!((column.ty, column.row_size, column.block_size) == layout, "{index:?} has its tables' layout");
            }
            for place in archetype.places() {
                housed += self.validate_place(index, place)?;
            }
        }
        ensure!(housed == self.blocks.len(), "every block has rows");
        let listed: usize = self.blocks.sources.iter().map(|source| source.archetypes().count()).sum();
        ensure!(listed == self.archetypes.iter().count(), "no source lists an archetype that is gone");
        Ok(())
    }

    /// Returns how many blocks have their rows there.
    fn validate_place(&self, index: ArchetypeIndex, place: Place) -> Result<usize> {
        let archetype = &self.archetypes[index];
        let (slot, block) = (archetype.slot(place), &self.blocks[archetype.slot(place)]);
        let uuid = block.uuid;
        ensure!((block.rows, block.source) == (Rows::new(index, place), archetype.source), "{uuid} knows its rows");
        for (first_column, guest) in archetype.guest_columns().zip(archetype.guests(place)) {
            let expected = Rows { archetype: index, place, first_column };
            let is_right = guest.map_or(block.needs_regroup, |guest| self.blocks[guest].rows == expected);
            ensure!(is_right, "the guests of {uuid} know their rows");
        }
        if let Some(handles) = archetype.handles.as_ref().filter(|_| !block.needs_regroup) {
            let objects = self.blocks.template(slot).tables[TRANSFORMS].members.iter();
            let expected: Vec<_> = objects.map(|index| self.handle(Loc { slot, index: *index })).collect();
            let kept = handles.get(archetype.handles_span(place));
            ensure!(kept == bytemuck::cast_slice::<_, u8>(&expected), "the handles of {uuid} are beside its rows");
        }
        Ok(1 + archetype.guests(place).flatten().count())
    }
}

/// Writes the handles of a block's objects, if its archetype keeps them.
#[inline(always)]
pub(super) fn write_handles(blocks: &Blocks, archetype: &mut Archetype, slot: Slot) {
    let span = archetype.handles_span(blocks[slot].rows.place);
    let Some(handles) = &mut archetype.handles else { return };
    let (block, template) = (&blocks[slot], blocks.template(slot));
    let of_objects =
        template.tables[TRANSFORMS].members.iter().map(|it| block.handle(template.shape.members[*it].number));
    if span.start == handles.size() {
        for handle in of_objects {
            handles.extend(&handle.to_ne_bytes());
        }
    } else {
        for (out, handle) in handles.get_mut(span).chunks_exact_mut(8).zip(of_objects) {
            write_handle(out, handle);
        }
    }
}
