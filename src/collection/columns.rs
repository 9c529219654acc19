//! One column of rows for each type. Rows are handed out from the top, and gaps are closed when they outweigh the
//! rows in use, so memory levels off under churn and most runs are adjacent.

use std::ops::Range;

use super::Collection;
use super::bytes::Bytes;
use super::view::ViewState;

#[derive(Default)]
pub struct Column {
    pub bytes: Bytes,
    pub stride: usize,
    top: usize,
    in_use: usize,
    /// Whether a runtime write may have made a row differ from what the layers say.
    pub scribbled: bool,
    pub view: ViewState,
}

impl Column {
    pub fn span(&self, row: u32, count: usize) -> Range<usize> {
        row as usize * self.stride..(row as usize + count) * self.stride
    }

    pub fn allocate(&mut self, stride: usize, count: usize) -> u32 {
        debug_assert!(self.in_use == 0 || self.stride == stride);
        let row = self.top;
        (self.stride, self.top, self.in_use) = (stride, row + count, self.in_use + count);
        self.bytes.reserve(self.top * stride);
        u32::try_from(row).expect("the object limit should keep a column under four billion rows")
    }

    pub fn release(&mut self, row: u32, count: usize) {
        self.in_use -= count;
        if self.in_use == 0 {
            self.top = 0;
        } else if row as usize + count == self.top {
            self.top = row as usize;
        }
    }

    fn is_sparse(&self) -> bool {
        self.top - self.in_use > self.in_use.max(1024)
    }
}

#[derive(Default)]
pub struct Columns {
    by_type: Vec<Column>,
    pub open_views: usize,
}

impl Columns {
    pub fn of(&mut self, ty: usize) -> &mut Column {
        if ty >= self.by_type.len() {
            self.by_type.resize_with(ty + 1, Column::default);
        }
        &mut self.by_type[ty]
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.by_type.iter().enumerate()
    }
}

impl std::ops::Index<usize> for Columns {
    type Output = Column;

    fn index(&self, ty: usize) -> &Column {
        &self.by_type[ty]
    }
}

impl Collection {
    /// Closes the gaps in the column if they have grown too large.
    pub(super) fn compact(&mut self, ty: usize) {
        if !self.columns.of(ty).is_sparse() {
            return;
        }
        let column = self.columns.of(ty);
        let mut top = 0;
        for (row, slot, part) in self.blocks.runs_of(ty) {
            let count = self.blocks.template(slot).parts[part].members.len();
            let (from, to) = (column.span(row, count), column.span(top, count));
            let size = column.bytes.size();
            column.bytes.get_mut(0..size).copy_within(from, to.start);
            self.blocks[slot].rows[part] = top;
            top += count as u32;
        }
        column.top = top as usize;
    }
}
