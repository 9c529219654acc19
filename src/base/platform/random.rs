//! The system's randomness.

use std::sync::atomic::{AtomicU64, Ordering};

static FORKS: AtomicU64 = AtomicU64::new(0);

pub fn seed() -> [u8; 32] {
    #[cfg(all(unix, not(target_family = "wasm")))]
    watch_for_forks();
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).expect("the system should provide randomness");
    seed
}

/// Grows in the child of a fork, which must seed again or repeat its parent's UUIDs.
pub fn forks() -> u64 {
    FORKS.load(Ordering::Relaxed)
}

#[cfg(all(unix, not(target_family = "wasm")))]
#[allow(unsafe_code)]
fn watch_for_forks() {
    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    static ONCE: parking_lot::Once = parking_lot::Once::new();
    // SAFETY: the handler only increments an atomic, which is allowed between fork and exec.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
}
