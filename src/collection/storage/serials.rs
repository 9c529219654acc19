//! Finds a block by its serial with no hashing. The low bits of a serial are its cell in a table, and a new block
//! gets a serial whose cell is free.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;

use super::blocks::UNBOUND;
use crate::base::platform::pages::LargeVec;
use crate::base::pool::Slot;
use crate::base::{Result, memory};
use crate::collection::template::NUMBER_BITS;

const VACANT: u32 = u32::MAX;
/// The fewest and the most serials that a collection takes from the process at a time.
const BATCHES: (u64, u64) = (16, 4096);

#[derive(Clone)]
pub struct Serials {
    /// Slots. Its length is zero or a power of two, and at most half of it is in use.
    cells: LargeVec<u32>,
    count: usize,
    /// The blocks whose serial was given earlier, as by an undo, and whose cell had been taken since.
    overflow: HashMap<u64, Slot>,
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

    #[inline]
    pub fn find(&self, serial: u64, has_serial: impl FnOnce(Slot) -> bool) -> Option<Slot> {
        let slot = *self.cells.get(self.cell(serial))?;
        if slot != VACANT && has_serial(Slot::from_raw(slot)) {
            return Some(Slot::from_raw(slot));
        }
        if self.overflow.is_empty() { None } else { self.overflow.get(&serial).copied() }
    }

    /// A serial that no block in the process has had.
    #[inline]
    pub fn issue(&mut self) -> u64 {
        loop {
            let Some(serial) = self.unused.next() else {
                self.take_batch();
                continue;
            };
            if self.cells.get(self.cell(serial)).is_none_or(|slot| *slot == VACANT) {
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
        self.count.saturating_add(more) <= self.cells.len() / 2
    }

    /// Makes room for `more`. `all` gives every serial that has been inserted.
    #[cold]
    pub fn grow(&mut self, more: usize, all: impl Iterator<Item = (u64, Slot)>) -> Result<()> {
        let size = self.count.saturating_add(more).saturating_mul(2).checked_next_power_of_two().unwrap_or(usize::MAX);
        let missing = size - self.cells.len();
        memory::reserve(&mut self.cells, missing)?;
        self.cells.clear();
        self.cells.resize(size, VACANT);
        self.overflow.clear();
        self.count = 0;
        all.for_each(|(serial, slot)| self.insert(serial, slot));
        Ok(())
    }

    /// There must be room.
    #[inline]
    pub fn insert(&mut self, serial: u64, slot: Slot) {
        let cell = self.cell(serial);
        match &mut self.cells[cell] {
            vacant @ &mut VACANT => *vacant = slot.raw(),
            _ => _ = self.overflow.insert(serial, slot),
        }
        self.count += 1;
    }

    #[inline]
    pub fn remove(&mut self, serial: u64, slot: Slot) {
        let cell = self.cell(serial);
        if self.cells[cell] == slot.raw() {
            self.cells[cell] = VACANT;
        } else {
            self.overflow.remove(&serial);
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
        serials.grow(4, std::iter::empty()).unwrap();
        let [kept, passing, returned] = [0, 1, 2].map(Slot::new);
        let first = serials.issue();
        serials.insert(first, kept);
        for _ in 0..100 {
            let serial = serials.issue();
            serials.insert(serial, passing);
            assert!(serials.overflow.is_empty());
            serials.remove(serial, passing);
        }

        let rival = first + 8;
        serials.insert(rival, returned);
        let find = |serials: &Serials, serial| serials.find(serial, |slot| [first, 0, rival][slot.index()] == serial);
        assert_eq!([first, rival, rival + 8].map(|it| find(&serials, it)), [Some(kept), Some(returned), None]);
        serials.grow(100, [(first, kept), (rival, returned)].into_iter()).unwrap();
        assert_eq!((find(&serials, rival), serials.overflow.len()), (Some(returned), 0));
    }
}
