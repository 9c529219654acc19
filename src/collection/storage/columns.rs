//! One column of rows for each type. Rows are handed out from the top, and gaps are closed when they outweigh the
//! rows in use, so memory levels off under churn and most runs are adjacent.

use std::ops::Range;

use oxc_index::IndexVec;

use super::blocks::BlockRun;
use super::bytes::Bytes;
use super::views::ViewState;
use crate::base::{Result, ensure, fail};
use crate::collection::Collection;
use crate::collection::template::RowIndex;
use crate::schema::TypeIndex;

/// Gaps of fewer rows than this are not worth closing.
const SMALLEST_WASTE: usize = 1024;

#[derive(Default)]
pub struct Column {
    pub(super) bytes: Bytes,
    stride: usize,
    /// The rows from here on are free.
    top: usize,
    in_use: usize,
    /// Whether a runtime write may have made a row differ from what the layers say.
    pub has_runtime_writes: bool,
    pub view: ViewState,
}

impl Column {
    /// Where some rows are in `bytes`.
    pub(super) fn span(&self, first: RowIndex, count: usize) -> Range<usize> {
        first.index() * self.stride..(first.index() + count) * self.stride
    }

    pub fn rows(&self, first: RowIndex, count: usize) -> &[u8] {
        self.bytes.get(self.span(first, count))
    }

    pub(super) fn rows_mut(&mut self, first: RowIndex, count: usize) -> &mut [u8] {
        self.bytes.get_mut(self.span(first, count))
    }

    /// Sets memory aside for `count` more rows.
    pub(super) fn reserve(&mut self, stride: usize, count: usize) -> Result<()> {
        let rows = self.top.saturating_add(count);
        if rows > RowIndex::MAX_INDEX {
            fail!(Limit, "a collection can hold {} components of one type", RowIndex::MAX_INDEX);
        }
        self.bytes.reserve(rows.saturating_mul(stride))
    }

    pub(super) fn allocate(&mut self, stride: usize, count: usize) -> RowIndex {
        debug_assert!(self.in_use == 0 || self.stride == stride);
        let first = RowIndex::new(self.top);
        (self.stride, self.top, self.in_use) = (stride, self.top + count, self.in_use + count);
        self.bytes.grow(self.top * stride);
        first
    }

    pub(super) fn release(&mut self, first: RowIndex, count: usize) {
        self.in_use -= count;
        if self.in_use == 0 {
            self.top = 0;
        } else if first + count == self.top {
            self.top = first.index();
        }
    }

    fn is_sparse(&self) -> bool {
        self.top - self.in_use > self.in_use.max(SMALLEST_WASTE)
    }
}

#[derive(Default)]
pub struct Columns {
    by_type: IndexVec<TypeIndex, Column>,
    pub(super) open_views: usize,
}

impl Columns {
    /// The column of a type, which is made if there is none yet.
    pub(super) fn of(&mut self, ty: TypeIndex) -> &mut Column {
        while self.by_type.len() <= ty {
            self.by_type.push(Column::default());
        }
        &mut self.by_type[ty]
    }

    pub fn iter(&self) -> impl Iterator<Item = (TypeIndex, &Column)> {
        self.by_type.iter_enumerated()
    }
}

impl std::ops::Index<TypeIndex> for Columns {
    type Output = Column;

    fn index(&self, ty: TypeIndex) -> &Column {
        &self.by_type[ty]
    }
}

impl Collection {
    /// How many rows a type's column takes up, with its gaps.
    pub fn rows_spanned(&self, ty: TypeIndex) -> usize {
        self.columns.by_type.get(ty).map_or(0, |column| column.top)
    }

    /// Closes the gaps in the column if they have grown too large.
    pub(super) fn compact(&mut self, ty: TypeIndex) {
        let column = self.columns.of(ty);
        if !column.is_sparse() {
            return;
        }
        let mut top = RowIndex::new(0);
        for BlockRun { first, slot, table } in self.blocks.runs_of(ty) {
            let count = self.blocks.template(slot).tables[table].members.len();
            let (from, to) = (column.span(first, count), column.span(top, count));
            column.bytes.get_mut(0..from.end).copy_within(from, to.start);
            self.blocks[slot].rows[table.index()] = top;
            top += count;
        }
        column.top = top.index();
    }

    /// Checks that the blocks' runs are what each column has handed out.
    pub(in crate::collection) fn validate_columns(&self) -> Result<()> {
        for (ty, column) in self.columns.iter() {
            let (mut end, mut in_use) = (0, 0);
            for BlockRun { first, slot, table } in self.blocks.runs_of(ty) {
                let table = &self.blocks.template(slot).tables[table];
                ensure!(first.index() >= end, "the runs in column {ty:?} do not overlap");
                ensure!(table.stride == column.stride, "the runs in column {ty:?} have its stride");
                (end, in_use) = (first.index() + table.members.len(), in_use + table.members.len());
            }
            ensure!(
                end <= column.top && column.top * column.stride <= column.bytes.size(),
                "column {ty:?} holds its runs"
            );
            ensure!(column.in_use == in_use, "column {ty:?} counts the rows in use");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_handed_out_from_the_top_and_keep_their_bytes() {
        let mut column = Column::default();
        let [a, b, c] = [2, 1, 3].map(|count| column.allocate(2, count));
        assert_eq!([a, b, c].map(RowIndex::index), [0, 2, 3]);
        column.rows_mut(b, 1).copy_from_slice(b"bb");
        column.release(c, 3);
        column.release(a, 2);
        assert_eq!((column.allocate(2, 1000), column.rows(b, 1)), (c, &b"bb"[..]));
    }

    #[test]
    fn an_emptied_column_starts_again_with_any_stride() {
        let mut column = Column::default();
        for first in [1, 1].map(|count| column.allocate(4, count)) {
            column.release(first, 1);
        }
        let first = column.allocate(12, 2);
        assert_eq!(column.span(first, 2), 0..24);
    }

    #[test]
    fn it_is_sparse_once_large_gaps_outweigh_the_rows_in_use() {
        for (gap, kept, is_sparse) in [(10, 1, false), (2000, 2000, false), (2001, 2000, true)] {
            let mut column = Column::default();
            let [first, _] = [gap, kept].map(|count| column.allocate(4, count));
            column.release(first, gap);
            assert_eq!(column.is_sparse(), is_sparse, "{gap} free and {kept} in use");
        }
    }
}
