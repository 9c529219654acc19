//! Identities: UUIDs and how they derive, prefab keys, and entity UIDs.
//!
//! | Term | Meaning |
//! |---|---|
//! | UUID | A thing's permanent name in its collection |
//! | `Id` | How a layer names a thing without any prefab: an owner's UUID and, for a member, its UUID in the prefab |
//! | Pin | A member's UUID that its instance stores, in place of the derived one |
//! | Link | Where a thing comes from: its UUID in a prefab, and that prefab |
//! | Key | A prefab's name for people, `Type:Name`. A former key still finds it |
//! | UID | A game's 32-bit number for an entity |

mod derive;
mod id;
mod key;
mod source;
mod uid;

pub use derive::{IdMap, IdStep, claim, derive};
pub use id::{Id, Link};
pub use key::{KeyRules, PrefabKey, PrefabRef};
pub use source::UuidSource;
pub use uid::UidRegistry;
