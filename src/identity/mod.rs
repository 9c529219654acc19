//! Identities: UUIDs and how they derive, prefab keys, and entity UIDs.

mod derive;
mod id;
mod key;
mod source;
mod uid;

pub use derive::{IdMap, IdStep, derive};
pub use id::{Id, Link};
pub use key::{KeyRules, PrefabKey, PrefabRef};
pub use source::{UuidSource, note_fork};
pub use uid::UidRegistry;
