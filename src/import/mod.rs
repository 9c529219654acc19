//! Imported documents: their model, the glTF reader, the records that they become, animation and re-import.

mod accessor;
mod animation;
mod baseline;
pub mod components;
mod document;
mod gltf;
mod hierarchy;
mod image;
mod matching;
mod merge;
mod mesh;
mod node;
mod origin;
mod playback;
mod records;
mod sampling;
mod succession;
mod uri;
mod validate;
mod view;

pub use accessor::Accessor;
pub use animation::{Animation, Channel, Interpolation, Property, Series, Subject, Target};
pub use baseline::Baseline;
pub use document::{Camera, Contents, Document, Light, LightKind, Projection, Scene, Skin, Verbatim};
pub use gltf::LoadOptions;
pub use hierarchy::{Occurrence, Occurrences};
pub use image::Image;
pub use matching::{Ambiguity, AssetPrint, Fingerprint, Mapping, Match, MatchedBy, Matches, NodePrint, Outcome};
pub use merge::merge;
pub use mesh::{Mesh, Primitive, Stream};
pub use node::{Node, NodeDetails};
pub use origin::{ChosenScene, Origin};
pub use playback::{animate, joint_matrices};
pub use records::{Identities, Instantiation, UsedMesh};
pub use succession::KnownPart;
pub use validate::item_at;
