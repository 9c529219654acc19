//! Direct access to the rows of one type.

use std::ops::Range;
use std::sync::Arc;

use super::{Collection, Handle, Loc};
use crate::schema::{Type, read_handle, write_handle};

/// Adjacent rows, all of present things.
pub struct Run {
    pub start: *mut u8,
    pub count: usize,
}

#[derive(Default)]
pub struct ViewState {
    open: usize,
    /// The rows of present things, as of a revision of the collection's structure.
    rows: Option<(u64, Arc<[Range<u32>]>)>,
    /// The revision at which no reference in the column had an absent target.
    all_bound_at: Option<u64>,
    /// References to absent things, made null for as long as a view is open.
    hidden: Vec<(usize, Handle)>,
}

impl ViewState {
    pub fn is_open(&self) -> bool {
        self.open > 0
    }
}

impl Collection {
    /// The things that a view of this type shows, with their rows, in order.
    pub fn viewed(&self, ty: usize) -> impl Iterator<Item = (Loc, u32)> {
        let runs = self.blocks.runs_of(ty).into_iter().filter(|(_, slot, _)| self.blocks[*slot].awake);
        runs.flat_map(move |(first, slot, part)| {
            let members = self.blocks.template(slot).parts[part].members.iter().zip(first..);
            members
                .map(move |(index, row)| (Loc { slot, index: *index }, row))
                .filter(|(loc, _)| !self.is_removed(*loc))
        })
    }

    pub fn open_view(&mut self, ty: &Type, writable: bool) -> Vec<Run> {
        let rows = self.present_rows(ty.index);
        let revision = self.structure_revision;
        if !self.columns[ty.index].view.is_open() && self.columns[ty.index].view.all_bound_at != Some(revision) {
            self.hide_absent_targets(ty, &rows);
        }
        self.columns.open_views += 1;
        let column = self.columns.of(ty.index);
        column.view.open += 1;
        column.scribbled |= writable;
        rows.iter()
            .map(|rows| Run { start: column.bytes.pointer(column.span(rows.start, 0).start), count: rows.len() })
            .collect()
    }

    pub fn close_view(&mut self, ty: usize) {
        self.columns.open_views -= 1;
        let column = self.columns.of(ty);
        column.view.open -= 1;
        if !column.view.is_open() {
            for (offset, handle) in column.view.hidden.drain(..) {
                let bytes = column.bytes.get_mut(offset..offset + 8);
                if read_handle(bytes) == 0 {
                    write_handle(bytes, handle);
                }
            }
        }
    }

    /// Call after a value edit, which may have written a reference to something absent.
    pub(super) fn forget_bound(&mut self, ty: usize) {
        self.columns.of(ty).view.all_bound_at = None;
    }

    fn present_rows(&mut self, ty: usize) -> Arc<[Range<u32>]> {
        let revision = self.structure_revision;
        if let Some((_, rows)) = self.columns.of(ty).view.rows.as_ref().filter(|(at, _)| *at == revision) {
            return rows.clone();
        }
        let mut runs: Vec<Range<u32>> = Vec::new();
        let mut add = |rows: Range<u32>| match runs.last_mut() {
            Some(run) if run.end == rows.start => run.end = rows.end,
            _ => runs.push(rows),
        };
        for (first, slot, part) in self.blocks.runs_of(ty) {
            let (block, members) = (&self.blocks[slot], &self.blocks.template(slot).parts[part].members);
            if block.awake && block.extra.as_ref().is_none_or(|extra| extra.absent.is_empty()) {
                add(first..first + members.len() as u32);
            } else if block.awake {
                let present = members.iter().zip(first..).filter(|(index, _)| !block.is_absent(**index));
                present.for_each(|(_, row)| add(row..row + 1));
            }
        }
        self.columns.of(ty).view.rows.insert((revision, runs.into())).1.clone()
    }

    fn hide_absent_targets(&mut self, ty: &Type, rows: &[Range<u32>]) {
        let column = &self.columns[ty.index];
        let offsets = ty
            .references
            .iter()
            .flat_map(|at| rows.iter().cloned().flatten().map(move |row| row as usize * ty.size + at));
        let targets = offsets.map(|offset| (offset, read_handle(column.bytes.get(offset..offset + 8))));
        let hidden: Vec<_> = targets.filter(|(_, handle)| *handle != 0 && self.find(*handle).is_none()).collect();
        let column = self.columns.of(ty.index);
        hidden.iter().for_each(|(offset, _)| column.bytes.get_mut(*offset..offset + 8).fill(0));
        column.view.all_bound_at = hidden.is_empty().then_some(self.structure_revision);
        column.view.hidden = hidden;
    }
}
