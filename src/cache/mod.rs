//! What spans prefabs and scenes: the cache, the edit path, propagation and the history.

mod collections;
mod edit;
mod flat_template;
mod handles;
mod history;
mod operations;
mod propagation;
mod provenance;
mod registry;
mod transactions;

pub use collections::{Cache, Directory, OpenCollection, post_order};
pub(crate) use edit::{Edit, Inverse};
pub use flat_template::FlatTemplate;
pub use handles::{CacheOptions, CacheRef, CollectionRef, Reader, View};
pub use history::Direction;
pub(crate) use history::UndoStep;
pub use registry::Types;
pub(crate) use registry::World;
