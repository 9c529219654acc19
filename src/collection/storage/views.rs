//! Direct access to the rows of one type.

use std::collections::BTreeMap;
use std::ops::Range;

use super::archetypes::{Archetype, ArchetypeIndex};
use super::columns::ColumnIndex;
use crate::base::{Result, ensure};
use crate::collection::{Collection, Handle, Loc, TableIndex};
use crate::schema::{TRANSFORM, Type, TypeIndex, read_handle, write_handle};

/// Adjacent rows, all of present things.
pub struct Run {
    pub start: *mut u8,
    pub count: usize,
}

/// Adjacent rows of a column, counted from its start.
struct Stretch {
    archetype: ArchetypeIndex,
    column: ColumnIndex,
    rows: Range<usize>,
}

/// A reference to something absent, which is null for as long as a view is open.
struct Hidden {
    archetype: ArchetypeIndex,
    column: ColumnIndex,
    bytes: Range<usize>,
    handle: Handle,
}

/// What is kept about a type that a view or a query has named.
#[derive(Default)]
pub struct TypeUse {
    pub(super) views: usize,
    pub(super) queries: usize,
    /// The revision at which no reference in its rows had an absent target.
    all_bound_at: Option<u64>,
    hidden: Vec<Hidden>,
}

/// The views and queries that are open.
#[derive(Default)]
pub struct Borrows {
    pub(super) by_type: BTreeMap<TypeIndex, TypeUse>,
    pub(super) views: usize,
    pub(super) queries: usize,
}

impl Collection {
    /// The present things that have a row of this type. While a view is open, this is the order of its rows.
    pub fn viewed(&self, ty: TypeIndex) -> impl Iterator<Item = Loc> {
        let things = self.columns_of(ty).flat_map(move |(index, column)| {
            let archetype = &self.archetypes[index];
            let tables = &self.blocks.sources[archetype.source].template.tables;
            let members = tables.get(TableIndex::new(column.index())).map(|table| &table.members).into_iter().flatten();
            let of_blocks =
                archetype.slots.iter().flat_map(move |&slot| members.clone().map(move |&index| Loc { slot, index }));
            of_blocks.chain(archetype.columns[column].guests.iter().flatten().map(|guest| Loc::root(*guest)))
        });
        things.filter(|loc| self.is_present(*loc))
    }

    fn columns_of(&self, ty: TypeIndex) -> impl Iterator<Item = (ArchetypeIndex, ColumnIndex)> {
        self.archetypes.iter().flat_map(move |(index, archetype)| {
            let columns = archetype.columns.iter_enumerated().filter(move |(_, column)| column.ty == ty);
            columns.map(move |(column, _)| (index, column))
        })
    }

    pub fn open_view(&mut self, ty: &Type, writable: bool) -> Result<Vec<Run>> {
        self.regroup()?;
        let stretches = self.present_rows(ty.index);
        let known = self.borrows.by_type.entry(ty.index).or_default();
        known.views += 1;
        if known.views == 1 && known.all_bound_at != Some(self.structure_revision) {
            self.hide_absent_targets(ty, &stretches);
        }
        self.borrows.views += 1;
        self.note_view_writes(ty.index, writable, true);
        let run = |Stretch { archetype, column, rows }| {
            let column = &mut self.archetypes[archetype].columns[column];
            column.has_runtime_writes |= writable;
            Run { start: column.bytes.pointer(rows.start * ty.size), count: rows.len() }
        };
        Ok(stretches.into_iter().map(run).collect())
    }

    pub fn close_view(&mut self, ty: TypeIndex, writable: bool) {
        self.note_view_writes(ty, writable, false);
        self.borrows.views -= 1;
        let known = self.borrows.by_type.entry(ty).or_default();
        known.views -= 1;
        if known.views == 0 {
            for Hidden { archetype, column, bytes, handle } in known.hidden.drain(..) {
                let bytes = self.archetypes[archetype].columns[column].bytes.get_mut(bytes);
                if read_handle(bytes) == 0 {
                    write_handle(bytes, handle);
                }
            }
        }
    }

    fn note_view_writes(&mut self, ty: TypeIndex, writable: bool, opens: bool) {
        if writable && ty == TRANSFORM {
            for (_, archetype) in self.archetypes.iter_mut() {
                archetype.note_mover(opens);
            }
        }
    }

    /// Call after a write that may have put in a reference to something absent.
    pub(super) fn forget_bound(&mut self, ty: TypeIndex) {
        if let Some(known) = self.borrows.by_type.get_mut(&ty) {
            known.all_bound_at = None;
        }
    }

    fn present_rows(&self, ty: TypeIndex) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for (index, column) in self.columns_of(ty).filter(|(index, _)| self.archetypes[*index].is_awake()) {
            let archetype = &self.archetypes[index];
            let (rows, present) = self.present_in_block(archetype, column);
            let stretch = |rows| Stretch { archetype: index, column, rows };
            if present.first() == Some(&(0..rows)) {
                stretches.push(stretch(0..rows * archetype.len()));
            } else {
                let in_block = |first: usize| present.iter().map(move |it| first + it.start..first + it.end);
                stretches.extend(archetype.places().flat_map(|place| in_block(place.index() * rows)).map(stretch));
            }
        }
        stretches
    }

    /// How many rows a block has in a column, and which of them are present.
    fn present_in_block(&self, archetype: &Archetype, column: ColumnIndex) -> (usize, Vec<Range<usize>>) {
        let table = self.blocks.sources[archetype.source].template.tables.get(TableIndex::new(column.index()));
        let rows = table.map_or(1, |table| table.members.len());
        let Some(table) = table.filter(|_| !archetype.signature.absent.is_empty()) else {
            return (rows, std::iter::once(0..rows).collect());
        };
        let mut present: Vec<Range<usize>> = Vec::new();
        for (row, _) in table.members.iter().enumerate().filter(|(_, index)| !archetype.signature.is_absent(**index)) {
            match present.last_mut() {
                Some(last) if last.end == row => last.end += 1,
                _ => present.push(row..row + 1),
            }
        }
        (rows, present)
    }

    fn hide_absent_targets(&mut self, ty: &Type, stretches: &[Stretch]) {
        let mut hidden = Vec::new();
        for &Stretch { archetype, column, ref rows } in stretches {
            let in_each_row = |offset| rows.clone().map(move |row| row * ty.size + offset);
            for bytes in ty.references.iter().flat_map(in_each_row).map(|at| at..at + size_of::<Handle>()) {
                let handle = read_handle(self.archetypes[archetype].columns[column].bytes.get(bytes.clone()));
                if handle != 0 && self.find(handle).is_none() {
                    self.archetypes[archetype].columns[column].bytes.get_mut(bytes.clone()).fill(0);
                    hidden.push(Hidden { archetype, column, bytes, handle });
                }
            }
        }
        let known = self.borrows.by_type.entry(ty.index).or_default();
        known.all_bound_at = hidden.is_empty().then_some(self.structure_revision);
        known.hidden = hidden;
    }

    /// Counts open queries too.
    pub fn open_view_count(&self) -> usize {
        self.borrows.views + self.borrows.queries
    }

    pub(super) fn is_queried(&self, ty: TypeIndex) -> bool {
        self.borrows.by_type.get(&ty).is_some_and(|known| known.queries > 0)
    }

    pub(in crate::collection) fn is_viewed(&self, ty: TypeIndex) -> bool {
        self.borrows.by_type.get(&ty).is_some_and(|known| known.views > 0)
    }

    pub(in crate::collection) fn validate_views(&self) -> Result<()> {
        let views: usize = self.borrows.by_type.values().map(|known| known.views).sum();
        ensure!(self.borrows.views == views, "the open views are counted");
        let is_settled = self.blocks.to_regroup.is_empty();
        ensure!(is_settled || self.open_view_count() == 0, "no row is about to move under an open view or query");
        for (&ty, known) in &self.borrows.by_type {
            ensure!(known.hidden.is_empty() || known.views > 0, "only an open view hides references of type {ty:?}");
            let rows: usize = self.present_rows(ty).iter().map(|stretch| stretch.rows.len()).sum();
            ensure!(!is_settled || rows == self.viewed(ty).count(), "a view of {ty:?} has the rows of what is present");
        }
        Ok(())
    }
}
