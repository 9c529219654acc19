//! What spans prefabs and scenes: the cache, the edit path, propagation, files and type changes.

mod types;

pub use types::Types;
