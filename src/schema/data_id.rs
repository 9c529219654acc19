//! Numbers that stand for a type or for one of its fields, so that a call made every frame takes no text.

use std::fmt;
use std::ops::Range;

use super::{LeafIndex, Schema, Type, TypeIndex};
use crate::base::{Result, fail};

const PART_BITS: u32 = 20;
const PART: u64 = (1 << PART_BITS) - 1;

/// From the lowest bits: the type's index plus one; for a field, its leaf's index plus one; and a stamp. That of a type
/// is its registry's, so it keeps its ID when it changes. That of a field is the type's layout, so its ID goes stale.
pub type DataId = u64;

/// A whole struct, or one leaf of it.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub ty: &'a Type,
    pub leaf: Option<LeafIndex>,
}

/// A `Data` that is kept from one call to another, during which its type may change.
#[derive(Clone, Copy)]
pub struct KeptData {
    pub ty: TypeIndex,
    leaf: Option<LeafIndex>,
    layout: u64,
}

impl Data<'_> {
    /// Where it is in its struct.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.leaf.map_or(0..self.ty.size, |leaf| self.ty.leaves[leaf].range.clone())
    }

    pub fn kept(&self) -> KeptData {
        KeptData { ty: self.ty.index, leaf: self.leaf, layout: self.ty.layout }
    }

    /// The leaves of it that hold heap values, and where each is in its bytes.
    pub fn heap_leaves(&self) -> impl Iterator<Item = (LeafIndex, Range<usize>)> {
        let all = 0..if self.ty.has_heap_leaves { self.ty.leaves.len() } else { 0 };
        let (leaves, start) = (self.leaf.map_or(all, |leaf| leaf.index()..leaf.index() + 1), self.range().start);
        let leaves = leaves.map(LeafIndex::new).map(|leaf| (leaf, &self.ty.leaves[leaf]));
        let on_heap = leaves.filter(|(_, leaf)| leaf.holds_heap_values());
        on_heap.map(move |(index, leaf)| (index, leaf.range.start - start..leaf.range.end - start))
    }
}

impl fmt::Display for Data<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.leaf {
            Some(leaf) => write!(out, "field {:?} of {:?}", self.ty.leaves[leaf].path, self.ty.name()),
            None => write!(out, "{:?}", self.ty.name()),
        }
    }
}

impl KeptData {
    #[inline]
    pub fn get<'a>(&self, schema: &'a Schema) -> Result<Data<'a>> {
        let ty = &schema.types()[self.ty];
        if ty.layout != self.layout {
            fail!(WrongType, "type {:?} has changed since the query or command that names it was made", ty.name());
        }
        Ok(Data { ty, leaf: self.leaf })
    }
}

impl Schema {
    /// The ID of a struct or, with a path, of a field of it that is not a struct itself.
    pub fn data_id(&self, type_name: &str, path: &str) -> Result<DataId> {
        let ty = self.get(type_name)?;
        if !ty.is_struct() {
            fail!(WrongType, "{type_name:?} is an enum, so there are no components of it");
        }
        if ty.index.index().max(ty.leaves.len()) >= PART as usize {
            fail!(Limit, "only the first {PART} types and fields have IDs");
        }
        let whole = ty.index.index() as u64 + 1;
        match ty.leaf(path) {
            _ if path.is_empty() => Ok(whole | self.registry_stamp()),
            Some(leaf) => Ok(whole | (leaf.index() as u64 + 1) << PART_BITS | ty.layout << (2 * PART_BITS)),
            None => fail!(NotFound, "{type_name:?} has no field {path:?}, or it is a struct or a part of a field"),
        }
    }

    #[inline(always)]
    fn registry_stamp(&self) -> u64 {
        self.origin << (2 * PART_BITS)
    }

    /// The type that an ID stands for, unless it stands for a field or for nothing.
    #[inline(always)]
    pub fn whole_type(&self, id: DataId) -> Option<&Type> {
        self.types().raw.get(usize::try_from(id ^ self.registry_stamp()).ok()?.wrapping_sub(1)).map(|ty| &**ty)
    }

    /// What an ID stands for.
    #[inline]
    pub fn data(&self, id: DataId) -> Result<Data<'_>> {
        let is_whole = id >> PART_BITS & PART == 0;
        let ty = self.whole_type(if is_whole { id } else { id & PART | self.registry_stamp() });
        let Some(ty) = ty.filter(|ty| ty.is_struct()) else {
            fail!(InvalidArgument, "{id:#x} is not the ID of a type or a field in this registry")
        };
        if is_whole {
            return Ok(Data { ty, leaf: None });
        }
        let leaf = ((id >> PART_BITS & PART) as usize).wrapping_sub(1);
        if id >> (2 * PART_BITS) != ty.layout & (u64::MAX >> (2 * PART_BITS)) || leaf >= ty.leaves.len() {
            fail!(WrongType, "{:?} has changed since the field ID {id:#x} was given; look it up again", ty.name());
        }
        Ok(Data { ty, leaf: Some(LeafIndex::new(leaf)) })
    }

    /// As `data`, once the host's idea of its size is known to be right.
    #[inline]
    pub fn sized_data(&self, id: DataId, size: usize) -> Result<Data<'_>> {
        let data = self.data(id)?;
        if data.range().len() != size {
            fail!(WrongType, "{data} takes {} bytes, not {size}", data.range().len());
        }
        Ok(data)
    }

    /// The type that an ID stands for, if objects can hold it as a component.
    #[inline]
    pub fn component_type(&self, id: DataId) -> Result<&Type> {
        match self.data(id)? {
            Data { ty, leaf: None } if ty.index > super::WORLD => Ok(ty),
            data => fail!(WrongType, "{data} cannot be a component: it is a field, or part of every object"),
        }
    }
}
