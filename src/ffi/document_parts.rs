//! The structs that describe a document's parts, both to the builder and to readers.

use super::args::{In, Out, boolean};
use super::common::{pf_matrix, pf_transform};
use super::document::{PF_NO_INDEX, optional_index};
use super::status::{call, pf_status};
use crate::base::{Result, fail};
use crate::model::{Camera, Light, LightKind, Node, NodeDetails, Projection, Scene, Skin};

/// A node of a document. Zero is an index like any other, so start one for the builder with pf_node_defaults.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_node {
    pub struct_size: u32,
    /// Its own flag. An object shows only if its ancestors are visible too.
    pub visible: u32,
    pub transform: pf_transform,
    /// This and the next three are indices of parts, or PF_NO_INDEX.
    pub mesh: u32,
    pub skin: u32,
    pub camera: u32,
    pub light: u32,
    /// What animation channels call its light, or PF_NO_INDEX. Nodes may share one. Ignored without a light.
    pub light_id: u32,
    /// The attributes of its GPU instances; see pf_document_instance_stream. The builder ignores it.
    pub instance_stream_count: u32,
    /// In order. A node may be the child of several, but never its own ancestor.
    pub children: In<u32>,
    pub child_count: usize,
    /// These replace the mesh's default morph weights as far as both go.
    pub weights: In<f32>,
    pub weight_count: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_scene {
    pub struct_size: u32,
    /// Whether the document names it as its default scene. If it names none, the first serves.
    pub is_default: u32,
    pub roots: In<u32>,
    pub root_count: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_skin {
    pub struct_size: u32,
    /// The node at the root of the joints, or PF_NO_INDEX.
    pub skeleton: u32,
    /// Nodes, in the order that the mesh's joint indices count them.
    pub joints: In<u32>,
    /// One for each joint. The builder takes NULL for identity matrices.
    pub inverse_bind_matrices: In<pf_matrix>,
    pub joint_count: usize,
}

pub type pf_projection = u32;

pub const PF_PROJECTION_PERSPECTIVE: pf_projection = 1;
pub const PF_PROJECTION_ORTHOGRAPHIC: pf_projection = 2;

/// A camera, which looks along its node's -Z.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_camera {
    pub struct_size: u32,
    pub projection: pf_projection,
    /// Perspective: the vertical field of view, in radians.
    pub y_fov: f32,
    /// Perspective: width over height, or zero for that of the viewport.
    pub aspect_ratio: f32,
    /// Orthographic: half the width and half the height.
    pub x_mag: f32,
    pub y_mag: f32,
    pub z_near: f32,
    /// Zero for no far plane.
    pub z_far: f32,
}

pub type pf_light_kind = u32;

pub const PF_LIGHT_POINT: pf_light_kind = 1;
pub const PF_LIGHT_SPOT: pf_light_kind = 2;
pub const PF_LIGHT_DIRECTIONAL: pf_light_kind = 3;

/// A light, which shines along its node's -Z.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_light {
    pub struct_size: u32,
    pub kind: pf_light_kind,
    /// Linear red, green and blue.
    pub color: [f32; 3],
    /// In candela, or lux for a directional light.
    pub intensity: f32,
    /// Zero for no cut-off.
    pub range: f32,
    /// Spot: radians from the axis.
    pub inner_cone_angle: f32,
    pub outer_cone_angle: f32,
}

/// Fills a node whose struct_size is set: visible, with the identity transform and nothing attached.
#[unsafe(no_mangle)]
pub extern "C" fn pf_node_defaults(mut node: Out<pf_node>) -> pf_status {
    call(|| node.fill(pf_node::lend(&Node::default()), "node"))
}

impl pf_node {
    pub(super) fn lend(node: &Node) -> Self {
        let details = node.details();
        let [mesh, skin, camera, light, light_id] =
            [node.mesh, node.skin, details.camera, details.light, details.light_id]
                .map(|index| index.unwrap_or(PF_NO_INDEX));
        Self {
            struct_size: 0,
            visible: node.visible.into(),
            transform: node.transform.into(),
            mesh,
            skin,
            camera,
            light,
            light_id,
            instance_stream_count: details.instances.len() as u32,
            children: In::lend(&node.children),
            child_count: node.children.len(),
            weights: In::lend(&details.weights),
            weight_count: details.weights.len(),
        }
    }

    pub(super) fn copy(&self, name: String) -> Result<Node> {
        let details = NodeDetails {
            weights: self.weights.slice(self.weight_count, "weights")?.to_vec(),
            camera: optional_index(self.camera),
            light: optional_index(self.light),
            light_id: optional_index(self.light_id),
            ..NodeDetails::default()
        };
        Ok(Node {
            name,
            transform: self.transform.into(),
            visible: boolean(self.visible, "visible")?,
            children: self.children.slice(self.child_count, "children")?.to_vec(),
            mesh: optional_index(self.mesh),
            skin: optional_index(self.skin),
            details: Some(Box::new(details)),
        })
    }
}

impl pf_scene {
    pub(super) fn lend(scene: &Scene, is_default: bool) -> Self {
        Self {
            struct_size: 0,
            is_default: is_default.into(),
            roots: In::lend(&scene.roots),
            root_count: scene.roots.len(),
        }
    }

    pub(super) fn copy(&self, name: String) -> Result<Scene> {
        Ok(Scene { name, roots: self.roots.slice(self.root_count, "roots")?.to_vec(), extras: String::new() })
    }
}

impl pf_skin {
    pub(super) fn lend(skin: &Skin) -> Self {
        Self {
            struct_size: 0,
            skeleton: skin.skeleton.unwrap_or(PF_NO_INDEX),
            joints: In::lend(&skin.joints),
            inverse_bind_matrices: In::lend(bytemuck::cast_slice(&skin.inverse_bind_matrices)),
            joint_count: skin.joints.len(),
        }
    }

    pub(super) fn copy(&self, name: String) -> Result<Skin> {
        let joints = self.joints.slice(self.joint_count, "joints")?.to_vec();
        let inverse_bind_matrices = if self.inverse_bind_matrices.is_null() {
            vec![glam::Mat4::IDENTITY.to_cols_array(); joints.len()]
        } else {
            bytemuck::cast_slice(self.inverse_bind_matrices.slice(joints.len(), "inverse_bind_matrices")?).to_vec()
        };
        Ok(Skin { name, joints, inverse_bind_matrices, skeleton: optional_index(self.skeleton), extras: String::new() })
    }
}

impl pf_camera {
    pub(super) fn describe(camera: &Camera) -> Self {
        let Camera { projection, y_fov, aspect_ratio, x_mag, y_mag, z_near, z_far, .. } = *camera;
        Self { struct_size: 0, projection: projection as u32, y_fov, aspect_ratio, x_mag, y_mag, z_near, z_far }
    }

    pub(super) fn copy(&self, name: String) -> Result<Camera> {
        let Self { y_fov, aspect_ratio, x_mag, y_mag, z_near, z_far, .. } = *self;
        let projection = match self.projection {
            PF_PROJECTION_PERSPECTIVE => Projection::Perspective,
            PF_PROJECTION_ORTHOGRAPHIC => Projection::Orthographic,
            other => fail!(InvalidArgument, "{other} is not a pf_projection"),
        };
        Ok(Camera { name, projection, y_fov, aspect_ratio, x_mag, y_mag, z_near, z_far, extras: String::new() })
    }
}

impl pf_light {
    pub(super) fn describe(light: &Light) -> Self {
        let Light { kind, color, intensity, range, inner_cone_angle, outer_cone_angle, .. } = *light;
        Self { struct_size: 0, kind: kind as u32, color, intensity, range, inner_cone_angle, outer_cone_angle }
    }

    pub(super) fn copy(&self, name: String) -> Result<Light> {
        let Self { color, intensity, range, inner_cone_angle, outer_cone_angle, .. } = *self;
        let kind = match self.kind {
            PF_LIGHT_POINT => LightKind::Point,
            PF_LIGHT_SPOT => LightKind::Spot,
            PF_LIGHT_DIRECTIONAL => LightKind::Directional,
            other => fail!(InvalidArgument, "{other} is not a pf_light_kind"),
        };
        Ok(Light { name, kind, color, intensity, range, inner_cone_angle, outer_cone_angle, extras: String::new() })
    }
}
