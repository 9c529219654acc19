use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec3, Vec4};

/// A local transform. The values stay as they were authored; only `matrix` normalises the rotation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    #[inline]
    pub fn matrix(&self) -> Mat4 {
        let rotation = Vec4::from(self.rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        Mat4::from_scale_rotation_translation(Vec3::from(self.scale), rotation, Vec3::from(self.translation))
    }

    /// The world matrix of an object whose parent has the world matrix `above`.
    #[inline]
    pub fn matrix_under(&self, above: Option<Mat4>) -> Mat4 {
        above.map_or_else(|| self.matrix(), |above| above * self.matrix())
    }

    /// Writes the world matrices of trees of one shape, which all lie under `above`. Each tree is a root, and then
    /// an object for each of `parent_rows`, which says where in the tree its parent is.
    pub fn write_matrices(transforms: &[Transform], matrices: &mut [Mat4], parent_rows: &[u32], above: Option<Mat4>) {
        if parent_rows.is_empty() {
            return matrices
                .iter_mut()
                .zip(transforms)
                .for_each(|(out, transform)| *out = transform.matrix_under(above));
        }
        let size = parent_rows.len() + 1;
        for (tree, transforms) in matrices.chunks_exact_mut(size).zip(transforms.chunks_exact(size)) {
            tree[0] = transforms[0].matrix_under(above);
            for (row, (transform, parent)) in (1..).zip(transforms[1..].iter().zip(parent_rows)) {
                tree[row] = tree[*parent as usize] * transform.matrix();
            }
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
