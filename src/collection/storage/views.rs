//! Direct access to the rows of one type.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::BlockRun;
use super::columns::Column;
use crate::base::{Result, ensure};
use crate::collection::template::RowIndex;
use crate::collection::{Collection, Handle, Loc};
use crate::schema::{Type, TypeIndex, read_handle, write_handle};

/// Adjacent rows, all of present things.
pub struct Run {
    pub start: *mut u8,
    pub count: usize,
}

/// What a column keeps for its views.
#[derive(Default)]
pub struct ViewState {
    open: usize,
    /// The rows of present things, as of a revision of the collection's structure.
    rows: Option<(u64, Arc<[Range<usize>]>)>,
    /// The revision at which no reference in the column had an absent target.
    all_bound_at: Option<u64>,
    /// The offsets and handles of references to absent things, which are null for as long as a view is open.
    hidden: Vec<(usize, Handle)>,
}

impl ViewState {
    pub fn is_open(&self) -> bool {
        self.open > 0
    }
}

impl Collection {
    /// The things that a view of this type shows, in the order of their rows.
    pub fn viewed(&self, ty: TypeIndex) -> impl Iterator<Item = Loc> {
        let things = |BlockRun { slot, table, .. }| {
            self.blocks.template(slot).tables[table].members.iter().map(move |index| Loc { slot, index: *index })
        };
        self.blocks.runs_of(ty).into_iter().flat_map(things).filter(|loc| self.is_present(*loc))
    }

    pub fn open_view(&mut self, ty: &Type, writable: bool) -> Vec<Run> {
        let rows = self.present_rows(ty.index);
        let view = &self.columns[ty.index].view;
        if !view.is_open() && view.all_bound_at != Some(self.structure_revision) {
            self.hide_absent_targets(ty, &rows);
        }
        self.columns.open_views += 1;
        let column = self.columns.of(ty.index);
        column.view.open += 1;
        column.has_runtime_writes |= writable;
        let run = |rows: &Range<usize>| Run {
            start: column.bytes.pointer(column.span(RowIndex::new(rows.start), 0).start),
            count: rows.len(),
        };
        rows.iter().map(run).collect()
    }

    pub fn close_view(&mut self, ty: TypeIndex) {
        self.columns.open_views -= 1;
        let column = self.columns.of(ty);
        column.view.open -= 1;
        if !column.view.is_open() {
            for (offset, handle) in column.view.hidden.drain(..) {
                let bytes = column.bytes.get_mut(offset..offset + size_of::<Handle>());
                if read_handle(bytes) == 0 {
                    write_handle(bytes, handle);
                }
            }
        }
    }

    /// Call after a value edit, which may have written a reference to something absent.
    pub(super) fn forget_bound(&mut self, ty: TypeIndex) {
        self.columns.of(ty).view.all_bound_at = None;
    }

    fn present_rows(&mut self, ty: TypeIndex) -> Arc<[Range<usize>]> {
        let revision = self.structure_revision;
        if let Some((_, rows)) = self.columns.of(ty).view.rows.as_ref().filter(|(at, _)| *at == revision) {
            return rows.clone();
        }
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut add = |rows: Range<usize>| match runs.last_mut() {
            Some(run) if run.end == rows.start => run.end = rows.end,
            _ => runs.push(rows),
        };
        for BlockRun { first, slot, table } in self.blocks.runs_of(ty) {
            let (block, members) = (&self.blocks[slot], &self.blocks.template(slot).tables[table].members);
            if block.attached && block.extra.as_ref().is_none_or(|extra| extra.absent.is_empty()) {
                add(first.index()..first.index() + members.len());
            } else if block.attached {
                for (_, row) in members.iter().zip(first.index()..).filter(|(index, _)| !block.is_absent(**index)) {
                    add(row..row + 1);
                }
            }
        }
        self.columns.of(ty).view.rows.insert((revision, runs.into())).1.clone()
    }

    fn hide_absent_targets(&mut self, ty: &Type, rows: &[Range<usize>]) {
        let column = &self.columns[ty.index];
        let in_each_row = |offset| rows.iter().cloned().flatten().map(move |row| row * ty.size + offset);
        let offsets = ty.references.iter().flat_map(in_each_row);
        let targets = offsets.map(|at| (at, read_handle(column.bytes.get(at..at + size_of::<Handle>()))));
        let hidden: Vec<_> = targets.filter(|(_, handle)| *handle != 0 && self.find(*handle).is_none()).collect();
        let column = self.columns.of(ty.index);
        for (offset, _) in &hidden {
            column.bytes.get_mut(*offset..offset + size_of::<Handle>()).fill(0);
        }
        column.view.all_bound_at = hidden.is_empty().then_some(self.structure_revision);
        column.view.hidden = hidden;
    }

    pub fn open_view_count(&self) -> usize {
        self.columns.open_views
    }

    /// Checks what the columns keep for their views.
    pub(in crate::collection) fn validate_views(&self) -> Result<()> {
        let open: usize = self.columns.iter().map(|(_, column)| column.view.open).sum();
        ensure!(self.columns.open_views == open, "the open views are counted");
        for (ty, Column { view, .. }) in self.columns.iter() {
            let current = view.rows.as_ref().filter(|(revision, _)| *revision == self.structure_revision);
            ensure!(current.is_some() || !view.is_open(), "no row of column {ty:?} has moved under an open view");
            ensure!(view.hidden.is_empty() || view.is_open(), "only an open view hides references in column {ty:?}");
            if let Some((_, rows)) = current {
                let row = |loc| Some(self.place_of_row(loc, self.table_for(loc, ty)?).1.index());
                ensure!(
                    rows.iter().cloned().flatten().eq(self.viewed(ty).filter_map(row)),
                    "a view of column {ty:?} has the rows of what is present"
                );
            }
        }
        Ok(())
    }
}
