//! Nested prefabs for any engine, behind a C ABI.
//!
//! The public surfaces are `include/prefabric.h`, the `prefabric` tool and the file formats. The Rust modules are
//! internal and change without notice; they are `pub` only so that the tool and the tests can reach them.
//! Each module uses only those declared above it.
#![doc(hidden)]
// Paths go through `quoted`.
#![warn(clippy::unnecessary_debug_formatting)]

pub mod base;

pub mod identity;

pub mod schema;

pub mod layer;

pub mod format;

pub mod collection;

pub mod edit;

pub mod cache;

pub mod retype;

pub mod files;

pub mod game;

pub mod model;

#[allow(unsafe_code)]
pub mod ffi;
