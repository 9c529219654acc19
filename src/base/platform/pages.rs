//! An allocator for the few arrays and tables that grow with a scene.
//!
//! Page faults are most of the cost of spawning into fresh memory. On Linux a large allocation is mapped directly, so
//! that it can use huge pages, and grow without being copied. Everything else goes to the global allocator.

#[cfg(not(target_os = "linux"))]
pub use allocator_api2::alloc::Global as Pages;
#[cfg(target_os = "linux")]
pub use mapped::Pages;

pub type LargeVec<T> = allocator_api2::vec::Vec<T, Pages>;
pub type LargeMap<K, V> = hashbrown::HashMap<K, V, hashbrown::DefaultHashBuilder, Pages>;

#[cfg(target_os = "linux")]
mod mapped {
    use std::alloc::Layout;
    use std::ffi::c_void;
    use std::ptr::NonNull;

    use allocator_api2::alloc::{AllocError, Allocator, Global};

    const SMALLEST: usize = 256 << 10;
    const PAGE: usize = 4 << 10;
    const HUGE_PAGE: usize = 2 << 20;

    type Allocated = Result<NonNull<[u8]>, AllocError>;

    #[derive(Clone, Copy, Debug, Default)]
    pub struct Pages;

    /// The size of the mapping, if memory of this layout is mapped.
    fn mapped_size(layout: Layout) -> Option<usize> {
        (layout.size() >= SMALLEST && layout.align() <= PAGE).then(|| layout.size().next_multiple_of(HUGE_PAGE))
    }

    fn advised(start: *mut c_void, size: usize) -> Allocated {
        let mapped = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED).ok_or(AllocError)?;
        // SAFETY: it is only advice about a mapping of ours, and may be refused without harm.
        unsafe { libc::madvise(start, size, libc::MADV_HUGEPAGE) };
        Ok(NonNull::slice_from_raw_parts(mapped, size))
    }

    // SAFETY: memory stays valid until it is given back, and its layout says which way it came. Any size between the
    // one asked for and the one returned gives the same `mapped_size`.
    unsafe impl Allocator for Pages {
        fn allocate(&self, layout: Layout) -> Allocated {
            let Some(size) = mapped_size(layout) else { return Global.allocate(layout) };
            let (access, private) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
            // SAFETY: this maps fresh memory, wherever the system likes.
            advised(unsafe { libc::mmap(std::ptr::null_mut(), size, access, private, -1, 0) }, size)
        }

        unsafe fn deallocate(&self, start: NonNull<u8>, layout: Layout) {
            // SAFETY: the caller got it from this allocator with this layout, and no longer uses it.
            unsafe {
                match mapped_size(layout) {
                    Some(size) => _ = libc::munmap(start.as_ptr().cast(), size),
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
                        advised(libc::mremap(start.as_ptr().cast(), from, to, libc::MREMAP_MAYMOVE), to)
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
