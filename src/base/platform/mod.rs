//! Every use that the library makes of the system: files, memory pages, the clock and randomness.

pub mod files;
pub mod memory;
#[allow(unsafe_code)]
pub mod pages;
pub mod random;
pub mod version;
pub mod walk;
