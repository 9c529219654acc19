//! The raw memory of a column. Views hand out pointers into it, so no reference ever covers more than was asked for.

use std::ops::Range;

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

    /// Makes room for at least `size` bytes, which may move them.
    pub fn reserve(&mut self, size: usize) {
        if size > self.size() {
            self.0.resize(size.next_multiple_of(256) / size_of::<Aligned>(), Aligned([0; 16]));
        }
    }
}
