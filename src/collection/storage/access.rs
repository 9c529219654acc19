//! Reading and writing an object's data by type or field ID. These calls move nothing, so a view or a query that is
//! open does not stand in their way.

use std::mem::MaybeUninit;

use super::signature::Holder;
use crate::base::{Error, ErrorKind, Result, fail};
use crate::collection::{Collection, Handle, Loc, ROOT, TRANSFORMS, TableIndex, Template, VISIBILITIES};
use crate::schema::heap::{self, Held};
use crate::schema::{Data, DataId, Schema, TRANSFORM, TypeIndex, VISIBLE, WORLD, read_handle};

/// Where a struct is: in the row that a thing has in one of its template's tables.
#[derive(Clone, Copy)]
pub struct Cell {
    loc: Loc,
    table: TableIndex,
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
            fail!(NotFound, "{:?}, the root of the prefab, has no {:?}", template.names[ROOT], data.ty.name());
        }
        if data.ty.has_heap_leaves {
            (0..count).try_for_each(|nth| hold_heap_values(data, self.nth(nth), &mut held))?;
        }
        Ok(held)
    }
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

    /// The struct of a type that an object has, or that a component is. An object's world matrix is its transform's.
    #[inline]
    pub fn cell(&self, thing: Loc, ty: TypeIndex) -> Option<Cell> {
        let loc = match ty {
            _ if self.is_component(thing) => return Some(Cell { loc: thing, table: self.table_for(thing, ty)? }),
            TRANSFORM | WORLD => return Some(Cell { loc: thing, table: TRANSFORMS }),
            VISIBLE => return Some(Cell { loc: thing, table: VISIBILITIES }),
            _ => self.component_of(thing, ty)?,
        };
        Some(Cell { loc, table: self.member(loc).table? })
    }

    /// As `cell`, with an error that says why there is none.
    #[inline]
    pub fn required_cell(&self, thing: Handle, data: Data) -> Result<Cell> {
        let loc = self.thing(thing)?;
        self.cell(loc, data.ty.index).ok_or_else(|| self.lacks(loc, data))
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
    pub fn read_cell(&self, Cell { loc, table }: Cell, data: Data, out: &mut [MaybeUninit<u8>]) {
        let range = data.range();
        if data.ty.index == WORLD {
            out.write_copy_of_slice(&bytemuck::bytes_of(&self.world_matrix(loc))[range]);
            return;
        }
        let out = out.write_copy_of_slice(&self.row(loc, table)[range.clone()]);
        for offset in data.ty.references.iter().filter(|offset| range.contains(*offset)) {
            self.clear_absent(out, &[offset - range.start]);
        }
    }

    /// Makes a runtime write, as through a view. The caller has checked that `data` is writable, and holds its heap
    /// values.
    #[inline]
    pub fn write_cell(&mut self, Cell { loc, table }: Cell, data: Data, bytes: &[u8]) {
        self.runtime_row_mut(loc, table)[data.range()].copy_from_slice(bytes);
        if data.ty.has_heap_leaves {
            for (leaf, range) in data.heap_leaves() {
                self.hold_named(loc, leaf, &bytes[range]);
            }
        }
        if !data.ty.references.is_empty() {
            self.forget_bound(data.ty.index);
        }
    }

    /// Notes that what has just been written to a cell is a pose.
    pub fn note_posed_cell(&mut self, cell: Cell, data: Data) {
        for leaf in data.ty.leaves.indices().filter(|leaf| data.leaf.is_none_or(|only| only == *leaf)) {
            self.note_pose(cell.loc, data.ty, leaf);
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
