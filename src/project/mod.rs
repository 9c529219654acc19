//! What spans prefabs and scenes: the cache, the edit path, propagation, files and type changes.
//!
//! Locks, outermost first: the registry's `World`; a collection; the prefabs that it uses; the history or the value heap. Reading,
//! and editing a scene, share the world's lock, so threads in different scenes do not wait for each other. Anything
//! that changes a prefab or a type takes it alone.

mod cache;
mod clipboard;
mod dependents;
mod edit;
mod folder;
mod game;
mod handles;
mod history;
mod host_values;
mod load;
mod meshes;
mod models;
mod operations;
mod pack;
mod propagate;
mod provenance;
mod refresh;
mod reimport;
mod reinstance;
mod reinstancer;
mod reload;
mod reload_models;
mod rescan;
mod save;
mod snapshot;
mod types;
mod types_file;
mod uids;
mod undo;
mod watch;

pub use crate::base::platform::walk::files_below;
pub use cache::{Cache, Directory, post_order};
pub use handles::{CacheOptions, CacheRef, CollectionRef, Reader, View};
pub use history::Direction;
pub use host_values::HostValues;
pub use load::Wanted;
pub use reimport::ReimportOptions;
pub use reinstancer::Reinstancer;
pub use save::SaveOptions;
pub use snapshot::Snapshot;
pub use types::Types;
pub use uids::Uids;
