//! The allocator behind everything that the library takes: the system's or the host's, with a count of what is in use.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

static HOSTS: OnceLock<&'static (dyn GlobalAlloc + Sync)> = OnceLock::new();

/// One share of the count, alone in its line of the processor's cache. It may wrap; the sum does not.
#[repr(align(64))]
struct Share(AtomicUsize);

/// Each of the first threads to allocate owns a share, and so needs no atomic addition, which would wait for all its
/// earlier writes. Later threads have the rest in common.
static SHARES: [Share; OWNED + COMMON] = [const { Share(AtomicUsize::new(0)) }; OWNED + COMMON];
const OWNED: usize = 64;
const COMMON: usize = 13;

/// The number of this thread among those that have allocated.
fn thread_number() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local! {
        // It has no destructor, so it can be used while the thread ends.
        static NUMBER: Cell<Option<usize>> = const { Cell::new(None) };
    }
    NUMBER.get().unwrap_or_else(|| {
        let number = THREADS.fetch_add(1, Ordering::Relaxed);
        NUMBER.set(Some(number));
        number
    })
}

/// Counts bytes as taken, or as given back if negative.
#[inline]
pub(super) fn count(bytes: isize) {
    let number = thread_number();
    if number < OWNED {
        let Share(share) = &SHARES[number];
        share.store(share.load(Ordering::Relaxed).wrapping_add_signed(bytes), Ordering::Relaxed);
    } else {
        SHARES[OWNED + number % COMMON].0.fetch_add(bytes.cast_unsigned(), Ordering::Relaxed);
    }
}

pub fn bytes_in_use() -> usize {
    let sum = SHARES.iter().fold(0, |sum: usize, share| sum.wrapping_add(share.0.load(Ordering::Relaxed)));
    // While other threads run, a block may be seen as given back and not as taken.
    sum.cast_signed().max(0).cast_unsigned()
}

pub fn is_hosts() -> bool {
    HOSTS.get().is_some()
}

/// Says whether it is the first that the host has set, and so in use from now on.
///
/// # Safety
/// It can free whatever is allocated now.
pub unsafe fn set(host: &'static (dyn GlobalAlloc + Sync)) -> bool {
    HOSTS.set(host).is_ok()
}

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

#[inline]
fn counted(start: *mut u8, bytes: isize) -> *mut u8 {
    if !start.is_null() {
        count(bytes);
    }
    start
}

// SAFETY: it passes every call on, with the caller's promises, to an allocator that can free all that is in use.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        let start = unsafe { HOSTS.get().map_or_else(|| System.alloc(layout), |host| host.alloc(layout)) };
        counted(start, layout.size().cast_signed())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        let start =
            unsafe { HOSTS.get().map_or_else(|| System.alloc_zeroed(layout), |host| host.alloc_zeroed(layout)) };
        counted(start, layout.size().cast_signed())
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: as above.
        unsafe { HOSTS.get().map_or_else(|| System.dealloc(start, layout), |host| host.dealloc(start, layout)) }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        let moved = unsafe {
            HOSTS.get().map_or_else(|| System.realloc(start, layout, size), |host| host.realloc(start, layout, size))
        };
        counted(moved, size.cast_signed() - layout.size().cast_signed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_with_and_without_a_share_of_their_own_are_all_counted() {
        // Far more than the tests beside this one allocate.
        const EACH: isize = 1 << 40;
        let threads = 2 * (OWNED + COMMON);
        for (bytes, expected) in [(EACH, 1000 * threads), (-EACH, 0)] {
            std::thread::scope(|scope| {
                for _ in 0..threads {
                    scope.spawn(move || {
                        for _ in 0..1000 {
                            count(bytes);
                        }
                    });
                }
            });
            assert_eq!(bytes_in_use() / EACH.cast_unsigned(), expected);
        }
    }
}
