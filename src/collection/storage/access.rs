//! Reading and writing an object's data by type or field ID. These calls move nothing, so a view or a query that is
//! open does not stand in their way.

use std::mem::MaybeUninit;

use super::archetypes::{ArchetypeIndex, Place};
use super::columns::ColumnIndex;
use super::signature::Holder;
use crate::base::{Error, ErrorKind, Result, fail};
use crate::collection::template::RowIndex;
use crate::collection::{Collection, Handle, Loc, ROOT, TRANSFORMS, TableIndex, Template, VISIBILITIES};
use crate::schema::heap::{self, Held};
use crate::schema::{Data, DataId, Schema, TRANSFORM, TypeIndex, VISIBLE, WORLD, read_handle};

/// Where a struct is. It is valid until the collection's structure next changes, or it is regrouped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    archetype: ArchetypeIndex,
    place: Place,
    column: ColumnIndex,
    row: RowIndex,
}

/// A value for the root of each instance in a batch.
#[derive(Clone, Copy)]
pub struct InitialValues<'a> {
    pub data: DataId,
    pub size: usize,
    /// From one instance's value to the next. With zero they all get the same.
    pub stride: usize,
    pub bytes: &'a [u8],
}

impl InitialValues<'_> {
    #[inline]
    fn nth(&self, nth: usize) -> &[u8] {
        &self.bytes[nth * self.stride..][..self.size]
    }

    /// Fails unless `count` roots of this template can take the values. Returns the heap values that they name.
    #[inline]
    pub fn check(&self, schema: &Schema, template: &Template, count: usize) -> Result<Vec<Held>> {
        let (data, mut held) = (schema.sized_data(self.data, self.size)?, Vec::new());
        check_writable(data)?;
        if data.ty.index > VISIBLE && template.components_of(ROOT, data.ty.index).next().is_none() {
            return Err(root_lacks(&template.names[ROOT], data));
        }
        if data.ty.has_heap_leaves {
            (0..count).try_for_each(|nth| hold_heap_values(data, self.nth(nth), &mut held))?;
        }
        Ok(held)
    }
}

#[cold]
pub fn root_lacks(root: &str, data: Data) -> Error {
    Error::new(ErrorKind::NotFound, format!("{root:?}, the root of the prefab, has no {:?}", data.ty.name()))
}

#[inline]
pub fn check_writable(data: Data) -> Result<()> {
    if data.ty.index == WORLD {
        fail!(Refused, "{data} follows from the transforms, and cannot be written");
    }
    Ok(())
}

/// Keeps alive the heap values in one value of `data`. Fails if one has been freed.
pub fn hold_heap_values(data: Data, bytes: &[u8], held: &mut Vec<Held>) -> Result<()> {
    for (_, range) in data.heap_leaves() {
        for handle in bytes[range].chunks_exact(size_of::<u64>()).map(read_handle).filter(|handle| *handle != 0) {
            held.push(heap::hold(handle).map_err(|error| error.within(data))?);
        }
    }
    Ok(())
}

impl Collection {
    /// An object's first component of a type.
    #[inline]
    pub fn component_of(&self, object: Loc, ty: TypeIndex) -> Option<Loc> {
        let (block, template) = (&self.blocks[object.slot], self.template(object));
        if !block.has_placed_children && block.extra.is_none() {
            return template.components_of(object.index, ty).next().map(|index| object.at(index));
        } else if block.needs_regroup {
            return self.components_of(object, ty).first().copied();
        }
        let archetype = &self.archetypes[block.rows.archetype];
        match archetype.signature.first_component(template, object.index, ty)? {
            Holder::Member(index) => Some(object.at(index)),
            Holder::Guest { column, .. } => archetype.columns[column].guests[block.rows.place.index()].map(Loc::root),
        }
    }

    /// The struct of a type that a present object has, or that a component is. A world matrix is in its transform's.
    #[inline]
    pub fn cell(&self, thing: Handle, ty: TypeIndex) -> Option<Cell> {
        self.settled_cell(thing, ty).or_else(|| self.cell_of(self.find(thing)?, ty))
    }

    /// The bytes of a struct with no references, if a root has it. This is most of a game's reads, and each
    /// instruction that it saves lets the processor look further ahead to the next one.
    #[inline(always)]
    pub fn plain_struct(&self, schema: &Schema, root: Handle, id: DataId) -> Option<&[u8]> {
        let ty = schema.whole_type(id).filter(|ty| ty.references.is_empty())?;
        let (rows, _) = self.blocks.settled(root).filter(|(_, number)| number.raw() == 0)?;
        let archetype = self.archetypes.get(rows.archetype)?;
        let (_, column, row) = archetype.root_cells.iter().find(|(known, ..)| *known == ty.index)?;
        let column = &archetype.columns[*column];
        Some(column.bytes.get(column.row_span(rows.place, *row)))
    }

    /// As `cell`, for an object that its archetype knows all about. It does not wait for the block to be fetched.
    #[inline]
    fn settled_cell(&self, object: Handle, ty: TypeIndex) -> Option<Cell> {
        let (rows, number) = self.blocks.settled(object)?;
        let archetype = &self.archetypes[rows.archetype];
        let (column, row) = match number.raw() {
            0 => {
                archetype.root_cells.iter().find(|(known, ..)| *known == ty).map(|(_, column, row)| (*column, *row))?
            }
            _ => {
                let template = &self.blocks.sources[archetype.source].template;
                archetype.signature.cell(template, template.shape.index_of_number(number)?, ty)?
            }
        };
        Some(Cell { archetype: rows.archetype, place: rows.place, column, row })
    }

    /// As `cell`, for a thing that has been found.
    pub fn cell_of(&self, thing: Loc, ty: TypeIndex) -> Option<Cell> {
        let (loc, table) = match ty {
            _ if self.is_component(thing) => (thing, self.table_for(thing, ty)?),
            TRANSFORM | WORLD => (thing, TRANSFORMS),
            VISIBLE => (thing, VISIBILITIES),
            _ => self.component_of(thing, ty).and_then(|loc| Some((loc, self.member(loc).table?)))?,
        };
        let rows = self.blocks[loc.slot].rows;
        Some(Cell {
            archetype: rows.archetype,
            place: rows.place,
            column: rows.column(table),
            row: self.member(loc).row,
        })
    }

    /// The component that a cell is, or the object whose transform or visibility it is.
    fn holder(&self, Cell { archetype, place, column, row }: Cell) -> Loc {
        let archetype = &self.archetypes[archetype];
        match archetype.columns[column].guests.get(place.index()) {
            Some(guest) => Loc::root(guest.expect("the cell should be valid")),
            None => {
                let table = &self.blocks.sources[archetype.source].template.tables[TableIndex::new(column.index())];
                Loc { slot: archetype.slot(place), index: table.members[row] }
            }
        }
    }

    /// As `cell`, with an error that says why there is none.
    #[inline]
    pub fn required_cell(&self, thing: Handle, data: Data) -> Result<Cell> {
        self.cell(thing, data.ty.index)
            .ok_or_else(|| self.thing(thing).map_or_else(|gone| gone, |it| self.lacks(it, data)))
    }

    /// A game may ask this of thousands of objects, so it does not work out a path.
    #[cold]
    fn lacks(&self, thing: Loc, data: Data) -> Error {
        let (handle, name, wanted) = (self.handle(thing), self.name(thing), data.ty.name());
        match self.is_component(thing) {
            true => Error::new(ErrorKind::WrongType, format!("component {handle:#x} is a {name:?}, not a {wanted:?}")),
            false => Error::new(ErrorKind::NotFound, format!("object {name:?} ({handle:#x}) has no {wanted:?}")),
        }
    }

    /// Copies a value out. A reference to something absent reads as null.
    #[inline]
    pub fn read_cell(&self, cell: Cell, data: Data, out: &mut [MaybeUninit<u8>]) {
        let range = data.range();
        if data.ty.index == WORLD {
            out.write_copy_of_slice(&bytemuck::bytes_of(&self.world_matrix(self.holder(cell)))[range]);
            return;
        }
        let column = &self.archetypes[cell.archetype].columns[cell.column];
        let out = out.write_copy_of_slice(&column.bytes.get(column.row_span(cell.place, cell.row))[range.clone()]);
        for offset in data.ty.references.iter().filter(|offset| range.contains(*offset)) {
            self.clear_absent(out, &[offset - range.start]);
        }
    }

    /// Makes a runtime write, as through a view. The caller has checked that `data` is writable, and holds its heap
    /// values.
    #[inline]
    pub fn write_cell(&mut self, cell: Cell, data: Data, bytes: &[u8]) {
        let archetype = &mut self.archetypes[cell.archetype];
        if data.ty.index == TRANSFORM {
            archetype.mark_moved(cell.place);
        }
        let column = &mut archetype.columns[cell.column];
        column.has_runtime_writes = true;
        column.bytes.get_mut(column.row_span(cell.place, cell.row))[data.range()].copy_from_slice(bytes);
        if data.ty.has_heap_leaves {
            for (leaf, range) in data.heap_leaves() {
                self.hold_named(self.holder(cell), leaf, &bytes[range]);
            }
        }
        if !data.ty.references.is_empty() {
            self.forget_bound(data.ty.index);
        }
    }

    /// Notes that what has just been written to a cell is a pose.
    pub fn note_posed_cell(&mut self, cell: Cell, data: Data) {
        for leaf in data.ty.leaves.indices().filter(|leaf| data.leaf.is_none_or(|only| only == *leaf)) {
            self.note_pose(self.holder(cell), data.ty, leaf);
        }
    }

    /// Writes values that have been checked against the template of these new instances.
    #[inline]
    pub fn write_initial(&mut self, schema: &Schema, roots: &[Handle], values: &InitialValues) -> Result<()> {
        let data = schema.sized_data(values.data, values.size)?;
        for (nth, root) in roots.iter().enumerate() {
            let cell = self.required_cell(*root, data)?;
            self.write_cell(cell, data, values.nth(nth));
        }
        Ok(())
    }
}
