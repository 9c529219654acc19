//! The rows of one type in an archetype, block after block with no gaps.

use std::ops::Range;

use hashbrown::HashMap;

use super::archetypes::Place;
use super::bytes::Bytes;
use crate::base::Result;
use crate::base::pool::Slot;
use crate::collection::template::RowIndex;
use crate::schema::TypeIndex;

oxc_index::define_index_type! {
    /// The place of a column in its archetype. The template's tables come first, and then the guests.
    pub struct ColumnIndex = u32;
}

/// Less memory than this is not worth keeping for the next column, or giving back to the system.
pub const LARGE: usize = 64 << 10;

#[derive(Clone)]
pub struct Column {
    pub ty: TypeIndex,
    pub row_size: usize,
    /// The size of one block's rows.
    pub block_size: usize,
    pub(super) bytes: Bytes,
    /// Whether a runtime write may have made a row differ from what the layers say.
    pub has_runtime_writes: bool,
    /// In a column of guests, the own component at each place. `None` if it has left since the last regrouping.
    pub(super) guests: Vec<Option<Slot>>,
}

impl Column {
    pub(super) fn new(ty: TypeIndex, row_size: usize, rows: usize) -> Self {
        let (bytes, guests) = Default::default();
        Self { ty, row_size, block_size: row_size * rows, bytes, has_runtime_writes: false, guests }
    }

    /// Where a block's rows are in `bytes`.
    #[inline]
    pub(super) fn block_span(&self, place: Place) -> Range<usize> {
        let start = place.index() * self.block_size;
        start..start + self.block_size
    }

    #[inline]
    pub(super) fn row_span(&self, place: Place, row: RowIndex) -> Range<usize> {
        let start = place.index() * self.block_size + row.index() * self.row_size;
        start..start + self.row_size
    }

    pub fn block(&self, place: Place) -> &[u8] {
        self.bytes.get(self.block_span(place))
    }

    pub(super) fn block_mut(&mut self, place: Place) -> &mut [u8] {
        self.bytes.get_mut(self.block_span(place))
    }

    pub(super) fn has_room_for(&self, blocks: usize) -> bool {
        self.bytes.has_room_for(blocks.saturating_mul(self.block_size))
    }

    /// Sets memory aside for more blocks.
    #[cold]
    pub(super) fn reserve(&mut self, blocks: usize, spares: &mut Spares) -> Result<()> {
        let more = blocks.saturating_mul(self.block_size);
        if self.bytes.size().saturating_add(more) >= LARGE
            && let Some(mut spare) = spares.take_larger(self.ty, self.bytes.capacity())
        {
            spare.extend(self.bytes.get(0..self.bytes.size()));
            self.bytes = spare;
        }
        self.bytes.reserve(more)
    }

    /// Adds a block's rows at the end.
    #[inline]
    pub(super) fn push(&mut self, rows: &[u8], spares: &mut Spares) {
        debug_assert_eq!(rows.len(), self.block_size);
        if !self.bytes.has_room_for(rows.len()) {
            // The change has been admitted, so `extend` insists if this fails.
            _ = self.reserve(1, spares);
        }
        self.bytes.extend(rows);
    }

    /// Whether most of a large allocation is unused.
    pub(super) fn is_sparse(&self) -> bool {
        self.bytes.capacity() >= LARGE && self.bytes.size() < self.bytes.capacity() / 4
    }
}

/// For each type, the memory of the largest column that has been freed. A prefab that is rebuilt, or destroyed and
/// spawned again, then touches no fresh pages.
#[derive(Default)]
pub struct Spares(HashMap<TypeIndex, Bytes>);

impl Spares {
    pub(super) fn keep(&mut self, Column { ty, mut bytes, .. }: Column) {
        if bytes.capacity() >= LARGE && self.0.get(&ty).is_none_or(|kept| kept.capacity() < bytes.capacity()) {
            bytes.resize(0);
            self.0.insert(ty, bytes);
        }
    }

    fn take_larger(&mut self, ty: TypeIndex, capacity: usize) -> Option<Bytes> {
        self.0.get(&ty).filter(|spare| spare.capacity() > capacity)?;
        self.0.remove(&ty)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::TRANSFORM;

    #[test]
    fn a_row_lies_within_its_block() {
        let (mut column, mut spares) = (Column::new(TRANSFORM, 2, 3), Spares::default());
        column.push(b"aabbcc", &mut spares);
        column.push(b"ddeeff", &mut spares);
        assert_eq!(column.bytes.get(column.row_span(Place::new(1), RowIndex::new(1))), b"ee");
        assert_eq!(column.block(Place::new(0)), b"aabbcc");
    }

    #[test]
    fn only_a_column_that_grows_large_takes_the_memory_of_a_freed_one() {
        let (mut freed, mut spares) = (Column::new(TRANSFORM, 1, 1), Spares::default());
        freed.reserve(4 * LARGE, &mut spares).unwrap();
        let memory = freed.bytes.pointer(0);
        spares.keep(freed);

        let mut column = Column::new(TRANSFORM, 1, 1);
        column.push(b"a", &mut spares);
        assert_ne!(column.bytes.pointer(0), memory);
        column.reserve(LARGE, &mut spares).unwrap();
        assert_eq!((column.bytes.pointer(0), column.block(Place::new(0))), (memory, &b"a"[..]));
    }
}
