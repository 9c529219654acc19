//! The raw memory of a column. Views hand out pointers into it, so it is never held as a `Vec` or `Box`.

use std::alloc::{Layout, alloc_zeroed, dealloc, handle_alloc_error};
use std::ops::Range;
use std::ptr::NonNull;

const ALIGNMENT: usize = 16;

/// Initialised bytes that can grow.
pub struct Bytes {
    start: NonNull<u8>,
    size: usize,
}

// SAFETY: it owns its memory as a `Vec<u8>` does.
unsafe impl Send for Bytes {}

impl Default for Bytes {
    fn default() -> Self {
        Self { start: NonNull::without_provenance(ALIGNMENT.try_into().expect("not zero")), size: 0 }
    }
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, ALIGNMENT).expect("a column should fit in memory")
}

impl Bytes {
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn pointer(&self, offset: usize) -> *mut u8 {
        self.start.as_ptr().wrapping_add(offset)
    }

    pub fn get(&self, range: Range<usize>) -> &[u8] {
        assert!(range.start <= range.end && range.end <= self.size);
        // SAFETY: the range is inside the allocation, which is initialised.
        unsafe { std::slice::from_raw_parts(self.pointer(range.start), range.len()) }
    }

    pub fn get_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.size);
        // SAFETY: as in `get`, and `&mut self` makes it exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(range.start), range.len()) }
    }

    /// Makes room for at least `size` bytes, which may move them.
    pub fn reserve(&mut self, size: usize) {
        if size <= self.size {
            return;
        }
        let size = size.max(self.size * 2).max(256);
        #[cfg(target_os = "linux")]
        if size >= mapped::SMALLEST {
            return mapped::grow(self, size);
        }
        // SAFETY: the size is not zero.
        let start =
            NonNull::new(unsafe { alloc_zeroed(layout(size)) }).unwrap_or_else(|| handle_alloc_error(layout(size)));
        self.move_to(Bytes { start, size });
    }

    fn move_to(&mut self, mut larger: Bytes) {
        larger.get_mut(0..self.size).copy_from_slice(self.get(0..self.size));
        *self = larger;
    }
}

impl Drop for Bytes {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if self.size >= mapped::SMALLEST {
            // SAFETY: memory of this size came from `mapped::grow`, and nothing uses it any more.
            unsafe { libc::munmap(self.start.as_ptr().cast(), self.size) };
            return;
        }
        if self.size > 0 {
            // SAFETY: it came from `alloc_zeroed` with this layout.
            unsafe { dealloc(self.start.as_ptr(), layout(self.size)) };
        }
    }
}

/// Page faults are most of the cost of spawning into fresh memory. A large column is mapped directly, so that it
/// can use huge pages, and grow without being copied.
#[cfg(target_os = "linux")]
mod mapped {
    use super::{Bytes, NonNull, handle_alloc_error, layout};

    pub const SMALLEST: usize = 256 << 10;
    const HUGE_PAGE: usize = 2 << 20;

    pub fn grow(bytes: &mut Bytes, size: usize) {
        let size = size.next_multiple_of(HUGE_PAGE);
        let (access, private) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        let was_mapped = bytes.size >= SMALLEST;
        // SAFETY: this maps fresh zeroed memory, or resizes a mapping that `bytes` owns and no view is open on.
        let start = unsafe {
            match was_mapped {
                true => libc::mremap(bytes.start.as_ptr().cast(), bytes.size, size, libc::MREMAP_MAYMOVE),
                false => libc::mmap(std::ptr::null_mut(), size, access, private, -1, 0),
            }
        };
        let Some(mapped) = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED) else {
            handle_alloc_error(layout(size))
        };
        // SAFETY: it is only advice about the mapping above, and may be refused without harm.
        unsafe { libc::madvise(start, size, libc::MADV_HUGEPAGE) };
        if was_mapped {
            (bytes.start, bytes.size) = (mapped, size);
        } else {
            bytes.move_to(Bytes { start: mapped, size });
        }
    }
}
