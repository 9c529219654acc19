//! The raw memory of a column. Views hand out pointers into it, so no reference ever covers more than was asked for.

use std::ops::Range;

use crate::base::Result;
use crate::base::memory;
use crate::base::platform::pages::LargeVec;

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Aligned([u8; 16]);

/// Initialised bytes that can grow.
pub struct Bytes(LargeVec<Aligned>);

impl Default for Bytes {
    fn default() -> Self {
        Self(LargeVec::new_in(Default::default()))
    }
}

impl Bytes {
    pub fn size(&self) -> usize {
        self.0.len() * size_of::<Aligned>()
    }

    pub fn pointer(&mut self, offset: usize) -> *mut u8 {
        self.0.as_mut_ptr().cast::<u8>().wrapping_add(offset)
    }

    pub fn get(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= self.size());
        // SAFETY: the range is inside the vector's length, and its items are plain bytes.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast::<u8>().add(range.start), range.len()) }
    }

    pub fn get_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.size());
        // SAFETY: as in `get`, and `&mut self` makes it exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(range.start), range.len()) }
    }

    /// Sets memory aside, so that growing to `size` cannot fail. It may move the bytes.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        let more = items_for(size).saturating_sub(self.0.len());
        memory::reserve(&mut self.0, more)
    }

    /// Makes it at least `size` bytes long, which may move them.
    pub fn grow(&mut self, size: usize) {
        if size > self.size() {
            self.0.resize(items_for(size), Aligned([0; 16]));
        }
    }
}

/// Rounded up, so that few spawns have anything to initialise.
fn items_for(size: usize) -> usize {
    size.div_ceil(256) * (256 / size_of::<Aligned>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_the_bytes_and_adds_aligned_zeros() {
        let mut bytes = Bytes::default();
        bytes.grow(3);
        bytes.get_mut(0..3).copy_from_slice(b"abc");
        bytes.grow(1 << 20);
        assert_eq!((bytes.pointer(0).addr() % 16, bytes.get(0..3)), (0, &b"abc"[..]));
        assert!(bytes.get(3..1 << 20).iter().all(|byte| *byte == 0));
    }

    #[test]
    fn growing_into_what_was_reserved_moves_nothing() {
        let mut bytes = Bytes::default();
        bytes.reserve(1000).unwrap();
        let start = bytes.pointer(0);
        bytes.grow(1000);
        assert_eq!(bytes.pointer(0), start);
    }

    #[test]
    #[should_panic(expected = "range.end <= self.size()")]
    fn what_is_only_reserved_cannot_be_read() {
        let mut bytes = Bytes::default();
        bytes.reserve(1000).unwrap();
        bytes.get(0..1);
    }
}
