//! Models: imported documents, the records that they become, animation and re-import.
//!
//! | Term | Meaning |
//! |---|---|
//! | Document | The content of a model file. It never changes |
//! | Part | A node, mesh, skin or animation clip of a document |
//! | Occurrence | One place where a node appears in a scene; a node may have several parents |
//! | Model prefab | A prefab that was imported from a document, and remembers it as its `ModelOrigin` |

pub mod components;
mod document;
mod gltf;
mod import;
mod meshes;
mod playback;
mod records;
mod reimport;

pub use document::*;
pub use gltf::LoadOptions;
pub use playback::*;
pub use records::{Identities, Instantiation, UsedMesh};
pub use reimport::*;
