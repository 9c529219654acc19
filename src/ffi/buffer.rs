//! Bytes that a call returns.

use std::ffi::c_void;

use super::status::free;

/// Bytes that you own, such as a file saved to memory. They never change.
pub struct pf_buffer {
    bytes: Vec<u8>,
}

impl From<Vec<u8>> for pf_buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes }
    }
}

/// The bytes, borrowed until the buffer is freed; NULL for NULL. No zero byte follows them.
#[unsafe(no_mangle)]
pub extern "C" fn pf_buffer_data(buffer: Option<&pf_buffer>) -> *const c_void {
    buffer.map_or(std::ptr::null(), |buffer| buffer.bytes.as_ptr().cast())
}

/// The number of bytes; zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pf_buffer_size(buffer: Option<&pf_buffer>) -> usize {
    buffer.map_or(0, |buffer| buffer.bytes.len())
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_buffer_free(buffer: Option<Box<pf_buffer>>) {
    free(buffer);
}
