//! The document and its plain parts. Everywhere in it, `extras` is JSON text, or empty for none.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use uuid::Uuid;

use super::names;
use super::warnings::Warnings;
use crate::base::platform::version::Version;
use crate::base::{Error, Limits, Report, Result};
use crate::model::{Animation, Image, Mesh, Node, hierarchy, validate};

/// What a document holds. Fill one in any order, then check it with `Document::new`.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub nodes: Vec<Node>,
    pub scenes: Vec<Scene>,
    pub default_scene: Option<u32>,
    pub meshes: Vec<Arc<Mesh>>,
    pub skins: Vec<Skin>,
    pub cameras: Vec<Camera>,
    pub lights: Vec<Light>,
    pub animations: Vec<Animation>,
    pub materials: Vec<Verbatim>,
    pub textures: Vec<Verbatim>,
    pub samplers: Vec<Verbatim>,
    pub images: Vec<Image>,
    pub extras: String,
    pub warnings: Report,
    /// The absolute path of the file that it was loaded from.
    pub path: Option<PathBuf>,
    /// That file and then its buffers, as they were read.
    pub files: Vec<(PathBuf, Version)>,
    /// Why a buffer that it uses could not be read.
    pub absent_buffer: Option<Error>,
}

/// Contents that can no longer change, in which every index is in range and the hierarchy has no cycle.
#[derive(Debug)]
pub struct Document {
    contents: Contents,
    /// For each node, how many occurrences it expands to, itself included.
    pub(crate) subtree_sizes: Vec<u64>,
    numbering: OnceLock<Uuid>,
}

impl Document {
    pub fn new(mut contents: Contents, limits: &Limits) -> Result<Self> {
        let mut warnings = Warnings::default();
        names::clean_all(&mut contents, &mut warnings);
        validate::check(&contents)?;
        let subtree_sizes = hierarchy::subtree_sizes(&contents.nodes)?;
        let mut document = Self { subtree_sizes, contents, numbering: OnceLock::new() };
        document.check_expansion(limits)?;
        document.warn_of_unlisted_joints(limits, &mut warnings);
        document.contents.warnings.extend(warnings.finish());
        Ok(document)
    }

    /// A digest of which node has which index. Documents that agree on it can play each other's clips.
    pub fn numbering(&self) -> Uuid {
        *self.numbering.get_or_init(|| {
            let mut bytes = Vec::new();
            for node in &self.nodes {
                let lengths = [node.name.len() as u32, node.children.len() as u32];
                bytes.extend(lengths.iter().chain(&node.children).flat_map(|number| number.to_le_bytes()));
                bytes.extend(node.name.bytes());
            }
            Uuid::new_v5(&Uuid::nil(), &bytes)
        })
    }
}

impl Deref for Document {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub name: String,
    pub roots: Vec<u32>,
    pub extras: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    pub name: String,
    /// Nodes, in the order that the mesh's joint indices count them.
    pub joints: Vec<u32>,
    /// One column-major matrix for each joint.
    pub inverse_bind_matrices: Vec<[f32; 16]>,
    /// The node at the root of the joints, where the source names one.
    pub skeleton: Option<u32>,
    pub extras: String,
}

/// The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    #[default]
    Perspective = 1,
    Orthographic = 2,
}

/// Values that the projection does not use are zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Camera {
    pub name: String,
    pub projection: Projection,
    pub y_fov: f32,
    /// Zero for that of the viewport.
    pub aspect_ratio: f32,
    pub x_mag: f32,
    pub y_mag: f32,
    pub z_near: f32,
    /// Zero for no far plane.
    pub z_far: f32,
    pub extras: String,
}

impl Camera {
    pub(crate) fn numbers(&self) -> [f32; 6] {
        [self.y_fov, self.aspect_ratio, self.x_mag, self.y_mag, self.z_near, self.z_far]
    }
}

/// The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LightKind {
    #[default]
    Point = 1,
    Spot = 2,
    Directional = 3,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    pub color: [f32; 3],
    pub intensity: f32,
    /// Zero for no cut-off.
    pub range: f32,
    pub inner_cone_angle: f32,
    pub outer_cone_angle: f32,
    pub extras: String,
}

impl Light {
    pub(crate) fn numbers(&self) -> [f32; 7] {
        let [red, green, blue] = self.color;
        [red, green, blue, self.intensity, self.range, self.inner_cone_angle, self.outer_cone_angle]
    }
}

/// A material, texture or sampler, passed on as the source wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verbatim {
    pub name: String,
    pub json: String,
    pub extras: String,
}
