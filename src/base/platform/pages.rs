//! An allocator for the few arrays and tables that grow with a scene.
//!
//! Page faults are most of the cost of spawning into fresh memory. On Linux a large allocation is mapped directly, so
//! that it can grow without being copied, and get its pages many at a time. It has huge pages only where it fills
//! them. Everything else goes to the global allocator, and so does everything once the host has set its own.

#[cfg(not(target_os = "linux"))]
pub use allocator_api2::alloc::Global as Pages;
#[cfg(target_os = "linux")]
pub use mapped::Pages;

/// Whether a large allocation is mapped, and so grows without being copied.
pub fn are_mapped() -> bool {
    cfg!(target_os = "linux") && !super::allocator::is_hosts()
}

/// Asks for the pages of a list's capacity from an item on, which are about to be written.
pub fn populate<T>(list: &mut LargeVec<T>, from: usize) {
    #[cfg(target_os = "linux")]
    mapped::populate(list.as_mut_ptr().cast(), from * size_of::<T>()..list.capacity() * size_of::<T>());
    #[cfg(not(target_os = "linux"))]
    let _ = (list, from);
}

/// Call it before each push to a list that may grow very long. Now and then it asks for the next pages all at once.
#[inline]
pub fn populate_ahead<T>(list: &mut Vec<T>) {
    const ITEMS: usize = 4096;
    if !list.is_empty() && list.len().is_multiple_of(ITEMS) {
        list.reserve(ITEMS);
        #[cfg(target_os = "linux")]
        mapped::populate(list.as_mut_ptr().cast(), list.len() * size_of::<T>()..(list.len() + ITEMS) * size_of::<T>());
    }
}

/// Asks the processor to fetch memory that will soon be needed.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, at any address, and every such processor has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

pub type LargeVec<T> = allocator_api2::vec::Vec<T, Pages>;
pub type LargeMap<K, V> = hashbrown::HashMap<K, V, hashbrown::DefaultHashBuilder, Pages>;

#[cfg(target_os = "linux")]
mod mapped {
    use std::alloc::Layout;
    use std::ffi::c_void;
    use std::ptr::NonNull;

    use allocator_api2::alloc::{AllocError, Allocator, Global};

    use super::super::allocator::count;
    use super::are_mapped;

    const SMALLEST: usize = 256 << 10;
    const PAGE: usize = 4 << 10;
    /// Twice a huge page. A mapping ends where its data does, so its last part never gets one.
    const SMALLEST_FOR_HUGE_PAGES: usize = 4 << 20;

    type Allocated = Result<NonNull<[u8]>, AllocError>;

    #[derive(Clone, Copy, Debug, Default)]
    pub struct Pages;

    /// The size of the mapping, if memory of this layout is mapped.
    fn mapped_size(layout: Layout) -> Option<usize> {
        (layout.size() >= SMALLEST && layout.align() <= PAGE && are_mapped())
            .then(|| layout.size().next_multiple_of(PAGE))
    }

    pub fn populate(start: *mut u8, bytes: std::ops::Range<usize>) {
        if bytes.end >= SMALLEST && are_mapped() {
            let first = start.wrapping_add(bytes.start).map_addr(|address| address / PAGE * PAGE);
            let length = start.addr() + bytes.end - first.addr();
            // SAFETY: it is only advice, and changes no byte. A kernel that does not know it faults the pages in.
            unsafe { libc::madvise(first.cast(), length, libc::MADV_POPULATE_WRITE) };
        }
    }

    /// Finishes a mapping that has grown to `size` from `former` bytes.
    fn advised(start: *mut c_void, former: usize, size: usize) -> Allocated {
        let mapped = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED).ok_or(AllocError)?;
        count((size - former).cast_signed());
        let advice = if size >= SMALLEST_FOR_HUGE_PAGES { libc::MADV_HUGEPAGE } else { libc::MADV_NOHUGEPAGE };
        // SAFETY: it is only advice about a mapping of ours, and may be refused without harm.
        unsafe { libc::madvise(start, size, advice) };
        Ok(NonNull::slice_from_raw_parts(mapped, size))
    }

    // SAFETY: memory stays valid until it is given back, and its layout says which way it came. Any size between the
    // one asked for and the one returned gives the same `mapped_size`.
    unsafe impl Allocator for Pages {
        fn allocate(&self, layout: Layout) -> Allocated {
            let Some(size) = mapped_size(layout) else { return Global.allocate(layout) };
            let (access, private) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
            // SAFETY: this maps fresh memory, wherever the system likes.
            advised(unsafe { libc::mmap(std::ptr::null_mut(), size, access, private, -1, 0) }, 0, size)
        }

        unsafe fn deallocate(&self, start: NonNull<u8>, layout: Layout) {
            // SAFETY: the caller got it from this allocator with this layout, and no longer uses it.
            unsafe {
                match mapped_size(layout) {
                    Some(size) => {
                        count(-size.cast_signed());
                        libc::munmap(start.as_ptr().cast(), size);
                    }
                    None => Global.deallocate(start, layout),
                }
            }
        }

        unsafe fn grow(&self, start: NonNull<u8>, old: Layout, new: Layout) -> Allocated {
            // SAFETY: the caller owns the memory, which has the layout `old`, and `new` is no smaller.
            unsafe {
                match (mapped_size(old), mapped_size(new)) {
                    (None, None) => Global.grow(start, old, new),
                    (Some(from), Some(to)) => {
                        advised(libc::mremap(start.as_ptr().cast(), from, to, libc::MREMAP_MAYMOVE), from, to)
                    }
                    _ => {
                        let larger = self.allocate(new)?;
                        start.copy_to_nonoverlapping(larger.cast(), old.size());
                        self.deallocate(start, old);
                        Ok(larger)
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_survive_growing_into_a_mapping_and_shrinking_out_of_it() {
        let mut list = LargeVec::new_in(Pages);
        for item in 0..1_000_000_u64 {
            list.push(item);
        }
        assert!(list.iter().copied().eq(0..1_000_000));
        list.truncate(10);
        list.shrink_to_fit();
        assert!(list.iter().copied().eq(0..10));
    }
}
