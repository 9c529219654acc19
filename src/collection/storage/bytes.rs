//! The raw memory of a column. Views hand out pointers into it, so no reference ever covers more than was asked for.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::base::Result;
use crate::base::memory;
use crate::base::platform::pages::{self, LargeVec};

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Aligned([u8; 16]);

/// Initialised bytes that can grow, and start at a multiple of 16.
pub struct Bytes {
    /// Its length is its capacity.
    memory: LargeVec<MaybeUninit<Aligned>>,
    size: usize,
}

impl Default for Bytes {
    fn default() -> Self {
        Self { memory: LargeVec::new_in(Default::default()), size: 0 }
    }
}

impl Clone for Bytes {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.extend(self.get(0..self.size));
        copy
    }
}

impl Bytes {
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn capacity(&self) -> usize {
        self.memory.len() * size_of::<Aligned>()
    }

    pub fn pointer(&mut self, offset: usize) -> *mut u8 {
        self.memory.as_mut_ptr().cast::<u8>().wrapping_add(offset)
    }

    #[inline]
    pub fn get(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= self.size);
        // SAFETY: the first `size` bytes are initialised.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast::<u8>().add(range.start), range.len()) }
    }

    #[inline]
    pub fn get_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.size);
        // SAFETY: as in `get`, and `&mut self` makes it exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(range.start), range.len()) }
    }

    /// Asks the processor for the two ends of a range, which are about to be written.
    #[inline]
    pub fn prefetch(&self, range: Range<usize>) {
        let start = self.memory.as_ptr().cast::<u8>();
        pages::prefetch(start.wrapping_add(range.start));
        pages::prefetch(start.wrapping_add(range.end).wrapping_sub(1));
    }

    #[inline]
    pub fn has_room_for(&self, more: usize) -> bool {
        more <= self.capacity() - self.size
    }

    /// Sets memory aside, so that adding `more` bytes cannot fail. It may move the bytes.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        let items = self.items_missing(more);
        memory::reserve(&mut self.memory, items)?;
        self.use_capacity();
        Ok(())
    }

    fn items_missing(&self, more: usize) -> usize {
        self.size.saturating_add(more).div_ceil(size_of::<Aligned>()).saturating_sub(self.memory.len())
    }

    fn use_capacity(&mut self) {
        // SAFETY: the items need no initialising.
        unsafe { self.memory.set_len(self.memory.capacity()) };
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let items = self.items_missing(more);
        memory::grow(&mut self.memory, items);
        self.use_capacity();
    }

    /// Adds `more` bytes, which the caller must write at the pointer that it returns.
    #[inline(always)]
    fn lengthen(&mut self, more: usize) -> *mut u8 {
        if !self.has_room_for(more) {
            self.grow(more);
        }
        self.size += more;
        self.pointer(self.size - more)
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) {
        // SAFETY: there is room for the bytes, and `&mut self` keeps them from being its own.
        unsafe { self.lengthen(bytes.len()).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// Cuts it short, or adds zeros.
    pub fn resize(&mut self, size: usize) {
        let more = size.saturating_sub(self.size);
        // SAFETY: there is room for the zeros.
        unsafe { self.lengthen(more).write_bytes(0, more) };
        self.size = size;
    }

    /// Removes a range, and fills the hole with as many bytes from the end.
    #[inline]
    pub fn swap_remove(&mut self, hole: Range<usize>) {
        let last = self.size - hole.len();
        if hole.start != last {
            self.get_mut(0..self.size).copy_within(last.., hole.start);
        }
        self.size = last;
    }

    pub fn shrink_to_fit(&mut self) {
        self.memory.truncate(self.size.div_ceil(size_of::<Aligned>()));
        self.memory.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_and_shrinking_keep_the_bytes_aligned() {
        let mut bytes = Bytes::default();
        bytes.extend(b"abc");
        bytes.resize(1 << 20);
        assert!(bytes.get(3..1 << 20).iter().all(|byte| *byte == 0));
        bytes.resize(4);
        bytes.shrink_to_fit();
        assert_eq!((bytes.pointer(0).addr() % 16, bytes.capacity(), bytes.get(0..4)), (0, 16, &b"abc\0"[..]));
    }

    #[test]
    fn growing_into_what_was_reserved_moves_nothing() {
        let mut bytes = Bytes::default();
        bytes.reserve(1000).unwrap();
        let start = bytes.pointer(0);
        bytes.resize(1000);
        assert_eq!(bytes.pointer(0), start);
    }

    #[test]
    fn the_end_fills_a_hole() {
        let mut bytes = Bytes::default();
        bytes.extend(b"aabbccdd");
        bytes.swap_remove(2..4);
        bytes.swap_remove(4..6);
        assert_eq!(bytes.get(0..bytes.size()), b"aadd");
    }

    #[test]
    #[should_panic(expected = "range.end <= self.size")]
    fn what_is_only_reserved_cannot_be_read() {
        let mut bytes = Bytes::default();
        bytes.reserve(1000).unwrap();
        bytes.get(0..1);
    }
}
