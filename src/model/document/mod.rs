//! A document: what a model file holds, whatever its format.

pub(super) mod accessor;
pub(super) mod animation;
mod contents;
pub(super) mod hierarchy;
pub(super) mod image;
mod joints;
mod material;
pub(super) mod mesh;
pub(super) mod names;
pub(super) mod node;
pub(super) mod uri;
pub(super) mod validate;
pub(super) mod view;
pub(super) mod warnings;

pub use accessor::Accessor;
pub use animation::{Animation, Channel, Interpolation, Property, Series, Subject, Target};
pub use contents::{Camera, Contents, Document, Light, LightKind, Projection, Scene, Skin, Verbatim};
pub use hierarchy::{Occurrence, Occurrences};
pub use image::Image;
pub use mesh::{Mesh, Primitive, Stream};
pub use node::{Node, NodeDetails};
pub use validate::item_at;
