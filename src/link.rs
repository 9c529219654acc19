//! What the C libraries are linked from, and how the tool and the tests reach the library.
#![doc(hidden)]

pub use library::*;

// Only the tool compares and merges files, so a build of the library need not wait for that code.
#[cfg(feature = "cli")]
pub mod merge;
