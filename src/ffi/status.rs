//! Statuses and errors. It also holds the guard around every export.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::{Error, ErrorKind, Result};

/// The outcome of a call: PF_OK or one of the PF_ERROR_ values.
pub type pf_status = u32;

pub const PF_OK: pf_status = 0;
/// A NULL pointer, bad UTF-8, an unknown tag, a wrong struct_size or another malformed argument.
pub const PF_ERROR_INVALID_ARGUMENT: pf_status = 1;
/// A handle is null, stale, or from another collection or cache.
pub const PF_ERROR_BAD_HANDLE: pf_status = 2;
/// A type, kind or size is not the one that the data has.
pub const PF_ERROR_WRONG_TYPE: pf_status = 3;
/// No such file, type, field, element or override.
pub const PF_ERROR_NOT_FOUND: pf_status = 4;
/// A name, key, UUID or UID is already taken.
pub const PF_ERROR_CONFLICT: pf_status = 5;
/// The edit would break a rule of prefabs, or lose data.
pub const PF_ERROR_REFUSED: pf_status = 6;
/// An object, node, type or prefab would be inside itself.
pub const PF_ERROR_CYCLE: pf_status = 7;
/// Something that the call needs is in use, as by an open view.
pub const PF_ERROR_BUSY: pf_status = 8;
/// The input is past a limit, or needs more memory than the system will give.
pub const PF_ERROR_LIMIT: pf_status = 9;
/// The operating system refused a read or write.
pub const PF_ERROR_IO: pf_status = 10;
/// A file is truncated, corrupted or malformed.
pub const PF_ERROR_DAMAGED: pf_status = 11;
/// A file comes from a later version of the library or of the host.
pub const PF_ERROR_TOO_NEW: pf_status = 12;
/// The input is valid but uses something that this library does not implement.
pub const PF_ERROR_UNSUPPORTED: pf_status = 13;
/// A fault in the library itself. From then on the cache refuses edits and saves, other than with PF_SAVE_COPY.
pub const PF_ERROR_INTERNAL: pf_status = 14;

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Frees the message.
pub(super) fn forget_last_error() {
    LAST_ERROR.take();
}

/// Names may come from formats that allow zero bytes, which C text cannot hold.
pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

/// Runs the body of an export. No panic leaves it.
#[inline]
pub(super) fn call(body: impl FnOnce() -> Result<()>) -> pf_status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => PF_OK,
        Ok(Err(error)) => failed(error),
        Err(panic) => panicked(panic),
    }
}

/// The body of every `_free` export.
pub(super) fn free<T>(object: Option<Box<T>>) {
    call(|| {
        drop(object);
        Ok(())
    });
}

// These two stay out of line and free what they are given, or each export would hold a copy of that code.
#[cold]
#[inline(never)]
fn panicked(panic: Box<dyn Any + Send>) -> pf_status {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    failed(Error::new(ErrorKind::Internal, format!("internal error: {}", cause.unwrap_or("unknown"))))
}

#[cold]
#[inline(never)]
fn failed(error: Error) -> pf_status {
    // The slot is gone only while the thread exits, when nobody is left to read it.
    let _ = LAST_ERROR.try_with(|last| last.replace(Some(c_string(&error.message))));
    match error.kind {
        ErrorKind::InvalidArgument => PF_ERROR_INVALID_ARGUMENT,
        ErrorKind::BadHandle => PF_ERROR_BAD_HANDLE,
        ErrorKind::WrongType => PF_ERROR_WRONG_TYPE,
        ErrorKind::NotFound => PF_ERROR_NOT_FOUND,
        ErrorKind::Conflict => PF_ERROR_CONFLICT,
        ErrorKind::Refused => PF_ERROR_REFUSED,
        ErrorKind::Cycle => PF_ERROR_CYCLE,
        ErrorKind::Busy => PF_ERROR_BUSY,
        ErrorKind::Limit => PF_ERROR_LIMIT,
        ErrorKind::Io => PF_ERROR_IO,
        ErrorKind::Damaged => PF_ERROR_DAMAGED,
        ErrorKind::TooNew => PF_ERROR_TOO_NEW,
        ErrorKind::Unsupported => PF_ERROR_UNSUPPORTED,
        ErrorKind::Internal => PF_ERROR_INTERNAL,
    }
}

/// The message of this thread's last failed call, or "". It is borrowed until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn pf_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_deref().unwrap_or(c"").as_ptr()).unwrap_or(c"".as_ptr())
}

pub(super) fn status_name(status: pf_status) -> &'static CStr {
    match status {
        PF_OK => c"PF_OK",
        PF_ERROR_INVALID_ARGUMENT => c"PF_ERROR_INVALID_ARGUMENT",
        PF_ERROR_BAD_HANDLE => c"PF_ERROR_BAD_HANDLE",
        PF_ERROR_WRONG_TYPE => c"PF_ERROR_WRONG_TYPE",
        PF_ERROR_NOT_FOUND => c"PF_ERROR_NOT_FOUND",
        PF_ERROR_CONFLICT => c"PF_ERROR_CONFLICT",
        PF_ERROR_REFUSED => c"PF_ERROR_REFUSED",
        PF_ERROR_CYCLE => c"PF_ERROR_CYCLE",
        PF_ERROR_BUSY => c"PF_ERROR_BUSY",
        PF_ERROR_LIMIT => c"PF_ERROR_LIMIT",
        PF_ERROR_IO => c"PF_ERROR_IO",
        PF_ERROR_DAMAGED => c"PF_ERROR_DAMAGED",
        PF_ERROR_TOO_NEW => c"PF_ERROR_TOO_NEW",
        PF_ERROR_UNSUPPORTED => c"PF_ERROR_UNSUPPORTED",
        PF_ERROR_INTERNAL => c"PF_ERROR_INTERNAL",
        _ => c"an unknown status",
    }
}

/// The name of a status, such as "PF_ERROR_BUSY", or "an unknown status". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn pf_status_name(status: pf_status) -> *const c_char {
    status_name(status).as_ptr()
}

/// The library's version, such as "1.2.0". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn pf_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
