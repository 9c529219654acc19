//! Asking the system for memory before it is needed. A failed allocation aborts the process, so work whose size the
//! input decides says here what it is about to take, and fails cleanly if the system would not give that.

use std::cell::{Cell, RefCell};

use super::pages::{self, LargeVec};
use crate::base::{Error, ErrorKind, Result};

/// How much a thread may take between two questions to the system.
const ALLOWANCE: u64 = 2 << 20;
/// Asked for on top, for what the estimates leave out and for the error's way back to the host.
const MARGIN: u64 = 14 << 20;
/// A list of fewer bytes than this doubles when it grows.
const DOUBLING: usize = 128 << 10;

thread_local! {
    /// What is left of the allowance.
    static CREDIT: Cell<u64> = const { Cell::new(ALLOWANCE) };
    static LAST_REFUSAL: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// Fails unless about this many bytes more can be allocated.
#[inline]
pub fn check(bytes: u64) -> Result<()> {
    match CREDIT.get().checked_sub(bytes) {
        Some(rest) => CREDIT.set(rest),
        None if is_available(bytes.saturating_add(ALLOWANCE + MARGIN)) => CREDIT.set(ALLOWANCE),
        None => return Err(refusal(bytes)),
    }
    Ok(())
}

/// As `check`, for a number of things of one size.
pub fn check_each(count: usize, bytes: usize) -> Result<()> {
    check((count as u64).saturating_mul(bytes as u64))
}

/// Counts memory that a fallible reservation has just taken, so that the next `check` does not rely on it.
pub fn note_taken(bytes: usize) {
    CREDIT.set(CREDIT.get().saturating_sub(bytes as u64));
}

/// As `Vec::push`, for a list whose length the input decides.
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    if list.len() == list.capacity() {
        check_each(list.len(), size_of::<T>())?;
    }
    list.push(item);
    Ok(())
}

/// Makes room for `more` items: with some to spare if the system gives that, and otherwise exactly.
#[inline]
pub fn reserve<T>(list: &mut LargeVec<T>, more: usize) -> Result<()> {
    if list.capacity() - list.len() < more { enlarge(list, more) } else { Ok(()) }
}

/// As `reserve`, for a change that has been checked and can no longer fail.
#[inline]
pub fn grow<T>(list: &mut LargeVec<T>, more: usize) {
    if reserve(list, more).is_err() {
        list.reserve_exact(more);
    }
}

/// The spare room is resident, so a large list grows by an eighth. That copies nothing where it is mapped.
#[cold]
fn enlarge<T>(list: &mut LargeVec<T>, more: usize) -> Result<()> {
    let before = list.capacity();
    let step = if pages::are_mapped() { (before / 8).max(before.min(DOUBLING / size_of::<T>())) } else { before };
    let generous = more.max(before + step - list.len());
    if list.try_reserve_exact(generous).or_else(|_| list.try_reserve_exact(more)).is_err() {
        return Err(refusal((more as u64).saturating_mul(size_of::<T>() as u64)));
    }
    note_taken((list.capacity() - before) * size_of::<T>());
    pages::populate(list, before);
    Ok(())
}

#[cold]
pub fn refusal(bytes: u64) -> Error {
    let error = Error::new(ErrorKind::Limit, format!("out of memory: the system will not give {bytes} more bytes"));
    LAST_REFUSAL.set(Some(error.clone()));
    error
}

/// Runs a parser that turns every error into text. If it failed for lack of memory, that is the error.
pub fn keeping_refusals<T>(parse: impl FnOnce() -> Result<T>) -> Result<T> {
    LAST_REFUSAL.set(None);
    parse().map_err(|error| LAST_REFUSAL.take().unwrap_or(error))
}

/// Maps the memory and gives it back untouched, which costs the same at any size.
#[cold]
fn is_available(bytes: u64) -> bool {
    let mut probe = LargeVec::<u8>::new_in(Default::default());
    let is_given = usize::try_from(bytes).is_ok_and(|size| probe.try_reserve_exact(size).is_ok());
    std::hint::black_box(&probe);
    is_given
}
