//! The C structs of the component types that models bring. `import::components` registers them.

use super::collection::{pf_component, pf_object};
use super::common::pf_uuid;
use super::document_parts::{pf_light_kind, pf_projection};
use super::value::{pf_asset, pf_value};

/// Type "pf.Model", on the root of an instantiation. This and the other pf_*_component structs never grow. Read, edit
/// and override them as you do your own types.
#[repr(C)]
pub struct pf_model_component {
    /// The `source` of its assets. For an imported prefab, that is the prefab's UUID.
    pub source: pf_uuid,
    /// A digest of how the document numbers its nodes, by which pf_document_animate knows it.
    pub numbering: pf_uuid,
}

/// Type "pf.Node", on every object that was made from a node.
#[repr(C)]
pub struct pf_node_component {
    /// The root of its instantiation.
    pub root: pf_object,
    /// The node's index in the document. A re-import may change it.
    pub index: u32,
}

/// Type "pf.Mesh".
#[repr(C)]
pub struct pf_mesh_component {
    /// What to draw; see pf_mesh_find.
    pub asset: pf_asset,
    /// The index in the document of the mesh that it was imported with.
    pub index: u32,
}

/// Type "pf.Material". No import makes one: add it beside a "pf.Mesh", as in a variant, to draw that differently.
#[repr(C)]
pub struct pf_material_component {
    /// What to draw with: a material of any imported prefab, from pf_prefab_assets.
    pub asset: pf_asset,
    /// The material of the mesh's own model that it stands in for, or all zeros for each of them.
    pub replaces: pf_asset,
}

/// Type "pf.Morph", beside a mesh that has morph targets.
#[repr(C)]
pub struct pf_morph_component {
    /// An array<f32>, with one weight for each target.
    pub weights: pf_value,
}

/// Type "pf.Skin", beside a skinned mesh.
#[repr(C)]
pub struct pf_skin_component {
    /// The "pf.Pose" that it shares with the other users of its skin in this instantiation.
    pub pose: pf_component,
}

/// Type "pf.Pose", on the root of an instantiation, once for each skin that it uses.
#[repr(C)]
pub struct pf_pose_component {
    /// The skin.
    pub asset: pf_asset,
    /// An array<ref> of objects, in the order that the mesh's joint indices count them.
    pub joints: pf_value,
    /// An array<f32[16]>, with one pf_matrix for each joint.
    pub inverse_bind_matrices: pf_value,
    /// The skin's index in the document.
    pub index: u32,
}

/// Type "pf.Camera", with the fields of pf_camera.
#[repr(C)]
pub struct pf_camera_component {
    pub projection: pf_projection,
    pub y_fov: f32,
    pub aspect_ratio: f32,
    pub x_mag: f32,
    pub y_mag: f32,
    pub z_near: f32,
    pub z_far: f32,
}

/// Type "pf.Light", with the fields of pf_light.
#[repr(C)]
pub struct pf_light_component {
    pub kind: pf_light_kind,
    pub color: [f32; 3],
    pub intensity: f32,
    pub range: f32,
    pub inner_cone_angle: f32,
    pub outer_cone_angle: f32,
    /// What animation channels call it, or PF_NO_INDEX.
    pub light_id: u32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Types;

    macro_rules! assert_layout {
        ($name:literal, $c:ty, $($field:ident),+) => {
            let ty = Types::default().schema().get($name).unwrap().clone();
            let fields: Vec<_> = ty.fields().map(|(field, offset)| (&*field.name, offset)).collect();
            assert_eq!(fields, [$((stringify!($field), std::mem::offset_of!($c, $field))),+]);
            assert_eq!((ty.size, ty.align), (size_of::<$c>(), align_of::<$c>()), $name);
        };
    }

    #[test]
    fn the_structs_are_laid_out_as_the_registered_types() {
        assert_layout!("pf.Model", pf_model_component, source, numbering);
        assert_layout!("pf.Node", pf_node_component, root, index);
        assert_layout!("pf.Mesh", pf_mesh_component, asset, index);
        assert_layout!("pf.Material", pf_material_component, asset, replaces);
        assert_layout!("pf.Morph", pf_morph_component, weights);
        assert_layout!("pf.Skin", pf_skin_component, pose);
        assert_layout!("pf.Pose", pf_pose_component, asset, joints, inverse_bind_matrices, index);
        assert_layout!("pf.Camera", pf_camera_component, projection, y_fov, aspect_ratio, x_mag, y_mag, z_near, z_far);
        assert_layout!(
            "pf.Light",
            pf_light_component,
            kind,
            color,
            intensity,
            range,
            inner_cone_angle,
            outer_cone_angle,
            light_id
        );
    }
}
