//! Finds a block by its serial with no hashing. The low bits of a serial are its cell in a table, and a new block
//! gets a serial whose cell is free.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;

use super::archetypes::{ArchetypeIndex, Place, Rows};
use super::blocks::UNBOUND;
use crate::base::platform::pages::LargeVec;
use crate::base::pool::Slot;
use crate::base::{Result, memory};
use crate::collection::template::NUMBER_BITS;

const VACANT: Entry = Entry { key: 0, place: Place::from_raw_unchecked(0), slot: Slot::from_raw_unchecked(0) };
/// In place of an archetype: only the block knows where its rows are.
const UNSETTLED: u64 = (1 << NUMBER_BITS) - 1;
/// The fewest and the most serials that a collection takes from the process at a time.
const BATCHES: (u64, u64) = (16, 4096);

/// A block, and a copy of where its rows are. So a read by handle touches the table and the row, and nothing between.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The serial, where a handle has it, and below that the archetype.
    key: u64,
    place: Place,
    pub slot: Slot,
}

impl Entry {
    fn new(serial: u64, slot: Slot, rows: Option<Rows>) -> Self {
        let archetype = rows.map_or(UNSETTLED, |rows| u64::from(rows.archetype.raw()).min(UNSETTLED));
        Self { key: serial << NUMBER_BITS | archetype, place: rows.map_or(VACANT.place, |rows| rows.place), slot }
    }

    /// Zero in a vacant cell.
    #[inline]
    fn serial(&self) -> u64 {
        self.key >> NUMBER_BITS
    }

    /// `None` unless the block's archetype says all there is to know about it.
    #[inline]
    pub fn settled_rows(&self) -> Option<Rows> {
        let archetype = self.key & UNSETTLED;
        (archetype != UNSETTLED).then(|| Rows::new(ArchetypeIndex::from_raw_unchecked(archetype as u32), self.place))
    }
}

#[derive(Clone)]
pub struct Serials {
    /// Its length is zero or a power of two, and at most four fifths of it are in use.
    cells: LargeVec<Entry>,
    count: usize,
    /// The blocks whose serial was given earlier, as by an undo, and whose cell had been taken since.
    overflow: HashMap<u64, Entry>,
    unused: Range<u64>,
    batch: u64,
}

impl Default for Serials {
    fn default() -> Self {
        let cells = LargeVec::new_in(Default::default());
        Self { cells, count: 0, overflow: HashMap::new(), unused: 0..0, batch: BATCHES.0 }
    }
}

impl Serials {
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    fn cell(&self, serial: u64) -> usize {
        serial as usize & self.cells.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn find(&self, serial: u64) -> Option<&Entry> {
        match self.cells.get(self.cell(serial))? {
            entry if entry.serial() == serial && serial != 0 => Some(entry),
            _ if self.overflow.is_empty() => None,
            _ => self.find_overflowed(serial),
        }
    }

    #[inline(never)]
    fn find_overflowed(&self, serial: u64) -> Option<&Entry> {
        self.overflow.get(&serial)
    }

    /// A serial that no block in the process has had.
    #[inline]
    pub fn issue(&mut self) -> u64 {
        loop {
            let Some(serial) = self.unused.next() else {
                self.take_batch();
                continue;
            };
            if self.cells.get(self.cell(serial)).is_none_or(|entry| entry.serial() == 0) {
                return serial;
            }
        }
    }

    #[cold]
    fn take_batch(&mut self) {
        static ISSUED: AtomicU64 = AtomicU64::new(1);
        let first = ISSUED.fetch_add(self.batch, Ordering::Relaxed);
        assert!(first + self.batch < UNBOUND >> NUMBER_BITS, "this process has used up its two trillion serials");
        (self.unused, self.batch) = (first..first + self.batch, BATCHES.1.min(2 * self.batch));
    }

    #[inline]
    pub fn has_room_for(&self, more: usize) -> bool {
        self.count.saturating_add(more) <= self.cells.len() / 5 * 4
    }

    #[cold]
    pub fn grow(&mut self, more: usize) -> Result<()> {
        let (before, least) = (self.cells.len(), self.count.saturating_add(more).div_ceil(4).saturating_mul(5));
        let size = least.checked_next_power_of_two().unwrap_or(usize::MAX);
        memory::reserve(&mut self.cells, size - before)?;
        self.cells.resize(size, VACANT);
        // Serials that had different cells still have.
        for cell in 0..before {
            let entry = std::mem::replace(&mut self.cells[cell], VACANT);
            if entry.serial() != 0 {
                self.put(entry);
            }
        }
        for entry in std::mem::take(&mut self.overflow).into_values() {
            self.put(entry);
        }
        Ok(())
    }

    #[inline]
    fn put(&mut self, entry: Entry) {
        let cell = self.cell(entry.serial());
        match &mut self.cells[cell] {
            vacant if vacant.serial() == 0 => *vacant = entry,
            _ => _ = self.overflow.insert(entry.serial(), entry),
        }
    }

    /// There must be room.
    #[inline]
    pub fn insert(&mut self, serial: u64, slot: Slot, rows: Option<Rows>) {
        self.put(Entry::new(serial, slot, rows));
        self.count += 1;
    }

    #[inline]
    pub fn update(&mut self, serial: u64, slot: Slot, rows: Option<Rows>) {
        let (cell, entry) = (self.cell(serial), Entry::new(serial, slot, rows));
        match &mut self.cells[cell] {
            own if own.serial() == serial => *own = entry,
            _ => _ = self.overflow.insert(serial, entry),
        }
    }

    #[inline]
    pub fn remove(&mut self, serial: u64) {
        let cell = self.cell(serial);
        match &mut self.cells[cell] {
            own if own.serial() == serial => *own = VACANT,
            _ => _ = self.overflow.remove(&serial),
        }
        self.count -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_serials_avoid_taken_cells_and_an_old_one_is_found_all_the_same() {
        let mut serials = Serials::default();
        serials.grow(4).unwrap();
        let [kept, passing, returned] = [0, 1, 2].map(Slot::new);
        let first = serials.issue();
        serials.insert(first, kept, None);
        for _ in 0..100 {
            let serial = serials.issue();
            serials.insert(serial, passing, None);
            assert!(serials.overflow.is_empty());
            serials.remove(serial);
        }

        let rival = first + 8;
        serials.insert(rival, returned, None);
        let find = |serials: &Serials, serial| serials.find(serial).map(|entry| entry.slot);
        assert_eq!([first, rival, rival + 8].map(|it| find(&serials, it)), [Some(kept), Some(returned), None]);
        serials.grow(100).unwrap();
        assert_eq!((find(&serials, rival), serials.overflow.len()), (Some(returned), 0));
    }
}
