//! The pointers that exports receive. Safe code cannot make these wrappers: they only arrive from the host, which
//! promises that each is NULL or valid. That promise is the reason for every `unsafe` block below.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use crate::base::{Error, ErrorKind, Result, fail, memory};

#[cold]
fn null(name: &str) -> Error {
    Error::new(ErrorKind::InvalidArgument, format!("`{name}` is NULL"))
}

pub fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| null(name))
}

pub fn boolean(value: u32, name: &str) -> Result<bool> {
    if value > 1 {
        fail!(InvalidArgument, "`{name}` is {value}; it must be 0 or 1");
    }
    Ok(value == 1)
}

/// Refuses the bits of `flags` that this version does not know.
pub fn known_flags(flags: u32, known: u32) -> Result<u32> {
    if flags & !known != 0 {
        fail!(InvalidArgument, "`flags` has the unknown bits {:#x}, which this call does not take", flags & !known);
    }
    Ok(flags)
}

/// Hands a new opaque object to the host, which gives it back as `Option<Box<T>>` to free it.
pub fn owned<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// Text that ends with a zero byte.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(super) const NULL: Self = Self(std::ptr::null());

    /// For results. The caller keeps `text` alive for as long as the header promises.
    pub(super) fn lend(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub(super) fn optional(&self, name: &str) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: the host passes a string that ends with a zero byte and outlives the call.
        match unsafe { CStr::from_ptr(self.0) }.to_str() {
            // Whatever takes text copies it once or twice.
            Ok(text) => memory::check_each(2, text.len()).map(|()| Some(text)),
            Err(error) => fail!(InvalidArgument, "`{name}` is not valid UTF-8 at byte {}", error.valid_up_to()),
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<&str> {
        required(self.optional(name)?, name)
    }

    pub(super) fn path(&self, name: &str) -> Result<&Path> {
        self.get(name).map(Path::new)
    }
}

/// An input array, or untyped input bytes.
#[repr(transparent)]
pub struct In<T>(pub(super) *const T);

// A derive would ask for `T: Copy`, which `c_void` is not.
impl<T> Copy for In<T> {}

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> In<T> {
    /// For results. The caller keeps `items` alive for as long as the header promises.
    pub(super) fn lend(items: &[T]) -> Self {
        Self(if items.is_empty() { std::ptr::null() } else { items.as_ptr() })
    }

    pub(super) fn untyped(self) -> In<c_void> {
        In(self.0.cast())
    }

    pub(super) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub(super) fn optional(&self, name: &str) -> Result<Option<&T>> {
        Ok(self.slice(usize::from(!self.is_null()), name)?.first())
    }

    /// NULL is fine for an empty array.
    pub(super) fn slice(&self, count: usize, name: &str) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_array(self.0, count, name)?;
        // SAFETY: the host passes `count` elements, and `check_array` covers alignment and size.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }
}

impl In<c_void> {
    pub(super) fn bytes(&self, size: usize, name: &str) -> Result<&[u8]> {
        if size == 0 {
            return Ok(&[]);
        }
        check_array(self.0.cast::<u8>(), size, name)?;
        // SAFETY: the host passes `size` bytes.
        Ok(unsafe { std::slice::from_raw_parts(self.0.cast(), size) })
    }
}

#[inline]
fn check_array<T>(start: *const T, count: usize, name: &str) -> Result<()> {
    if start.is_null() {
        return Err(null(name));
    }
    if !start.is_aligned() {
        fail!(InvalidArgument, "`{name}` is not aligned to {} bytes", align_of::<T>());
    }
    if count > isize::MAX as usize / size_of::<T>() {
        fail!(InvalidArgument, "`{name}` cannot hold {count} elements");
    }
    Ok(())
}

/// Where a result goes. It may be uninitialised.
#[repr(transparent)]
pub struct Out<T>(pub(super) *mut T);

impl<T> Out<T> {
    /// Fails on NULL. Call it before changing anything.
    pub(super) fn required(&mut self, name: &str) -> Result<&mut MaybeUninit<T>> {
        // SAFETY: the host passes NULL or room for one `T`.
        required(unsafe { self.0.cast::<MaybeUninit<T>>().as_mut() }, name)
    }

    pub(super) fn set(&mut self, name: &str, value: T) -> Result<()> {
        self.required(name).map(|place| _ = place.write(value))
    }

    /// For an output that the host may leave NULL.
    pub(super) fn offer(&mut self, value: impl FnOnce() -> T) {
        if let Ok(place) = self.required("") {
            place.write(value());
        }
    }

    pub(super) fn slice(&mut self, count: usize, name: &str) -> Result<&mut [MaybeUninit<T>]> {
        if count == 0 {
            return Ok(&mut []);
        }
        check_array(self.0, count, name)?;
        // SAFETY: the host passes room for `count` elements.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0.cast(), count) })
    }

    /// The convention for arrays: up to `capacity` items, and the full number in `count`.
    pub(super) fn list(
        &mut self,
        capacity: usize,
        mut count: Out<usize>,
        items: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        let (room, mut items) = (self.slice(capacity, "the output array")?, items.into_iter());
        let written = room.iter_mut().zip(items.by_ref()).map(|(place, item)| place.write(item)).count();
        count.offer(|| written + items.count());
        Ok(())
    }
}

impl Out<c_void> {
    /// Fills a buffer that the caller has found to be large enough.
    #[inline]
    pub(super) fn bytes(&mut self, bytes: &[u8], name: &str) -> Result<()> {
        self.room(bytes.len(), name)?.write_copy_of_slice(bytes);
        Ok(())
    }

    #[inline]
    pub(super) fn room(&mut self, size: usize, name: &str) -> Result<&mut [MaybeUninit<u8>]> {
        // SAFETY: `Out` is a transparent pointer, whatever it points at.
        unsafe { &mut *std::ptr::from_mut(self).cast::<Out<u8>>() }.slice(size, name)
    }
}

impl Out<c_char> {
    /// The convention for strings: as many whole characters as fit, a zero byte, and the full length.
    pub(super) fn text(&mut self, capacity: usize, mut length: Out<usize>, text: &str) -> Result<()> {
        let room = self.slice(capacity, "the text buffer")?;
        let fitting = &text[..text.floor_char_boundary(capacity.saturating_sub(1))];
        for (place, byte) in room.iter_mut().zip(fitting.bytes().chain([0])) {
            place.write(byte as c_char);
        }
        length.offer(|| text.len());
        Ok(())
    }
}

/// A size that a struct holds in 64 bits, so that it ends in no padding on a 32-bit target.
pub(super) fn clamped(size: u64) -> usize {
    size.try_into().unwrap_or(usize::MAX)
}
