//! Every use that the library makes of the system: files, memory, the clock and randomness.

#[allow(unsafe_code)]
pub mod allocator;
pub mod file_system;
pub mod files;
pub mod memory;
mod native;
#[allow(unsafe_code)]
pub mod pages;
pub mod paths;
pub mod random;
pub mod version;
pub mod walk;
