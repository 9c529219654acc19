use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DQuat, DVec3, Mat4, Vec3, Vec4, Vec4Swizzles};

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
        self.matrix_inlined()
    }

    /// For the loops over whole columns, which a build for size would otherwise slow with a call for each object.
    #[inline(always)]
    fn matrix_inlined(&self) -> Mat4 {
        let mut q = Vec4::from(self.rotation);
        // Dividing by the squared length normalises the products below with no square root.
        let mut factor = 2.0 / q.length_squared();
        if !factor.is_normal() {
            (q, factor) = (q.try_normalize().unwrap_or(Vec4::W), 2.0);
        }
        let (d, signs) = (q * factor, |x, y, z| Vec4::new(x, y, z, 0.0));
        let x = Vec4::X + q.yxxw() * d.yyzw() * signs(-1.0, 1.0, 1.0) + q.zwww() * d.zzyw() * signs(-1.0, 1.0, -1.0);
        let y = Vec4::Y + q.xxyw() * d.yxzw() * signs(1.0, -1.0, 1.0) + q.wzww() * d.zzxw() * signs(-1.0, -1.0, 1.0);
        let z = Vec4::Z + q.xyxw() * d.zzxw() * signs(1.0, 1.0, -1.0) + q.wwyw() * d.yxyw() * signs(1.0, -1.0, -1.0);
        Mat4::from_cols(
            x * self.scale[0],
            y * self.scale[1],
            z * self.scale[2],
            Vec3::from(self.translation).extend(1.0),
        )
    }

    /// The transform nearest to a matrix, which loses any shear. Each part that is right already, but for rounding,
    /// stays as it is, and so do the signs of the scale where they can.
    pub fn changed_to(&self, matrix: &DMat4) -> Self {
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
        let mut scale = DVec3::from(axes.map(DVec3::length)).copysign(Vec3::from(self.scale).as_dvec3());
        if scale.element_product() * matrix.determinant() < 0.0 {
            scale.x = -scale.x;
        }
        let basis = DMat3::from_cols(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
        let own = DQuat::from_vec4(Vec4::from(self.rotation).normalize_or(Vec4::W).as_dvec4()).normalize();
        // A scale of zero leaves no direction to turn to.
        let turned =
            basis.is_finite().then(|| DQuat::from_mat3(&basis).normalize()).filter(|it| it.angle_between(own) > 2e-6);
        let nearest = |old: [f32; 3], new: DVec3| {
            let is_right = new.abs_diff_eq(Vec3::from(old).as_dvec3(), 1e-6 * new.abs().max_element().max(1e-3));
            if is_right { old } else { new.as_vec3().into() }
        };
        Self {
            translation: nearest(self.translation, matrix.w_axis.truncate()),
            rotation: turned.map_or(self.rotation, |rotation| rotation.as_quat().into()),
            scale: nearest(self.scale, scale),
        }
    }

    /// The world matrix of an object whose parent has the world matrix `above`.
    #[inline]
    pub fn matrix_under(&self, above: Option<Mat4>) -> Mat4 {
        let local = self.matrix_inlined();
        above.map_or(local, |above| above * local)
    }

    /// Writes the world matrices of trees of one shape, which all lie under `above`. Each tree is a root, and then
    /// an object for each of `parent_rows`, which says where in the tree its parent is.
    pub fn write_matrices(transforms: &[Transform], matrices: &mut [Mat4], parent_rows: &[u32], above: Option<Mat4>) {
        if parent_rows.is_empty() && above.is_none() {
            for (out, transform) in matrices.iter_mut().zip(transforms) {
                *out = transform.matrix_inlined();
            }
            return;
        }
        let size = parent_rows.len() + 1;
        for (tree, transforms) in matrices.chunks_exact_mut(size).zip(transforms.chunks_exact(size)) {
            tree[0] = transforms[0].matrix_under(above);
            for (row, (transform, parent)) in (1..).zip(transforms[1..].iter().zip(parent_rows)) {
                tree[row] = tree[*parent as usize] * transform.matrix_inlined();
            }
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    #[test]
    fn a_rotation_of_any_length_gives_the_matrix_of_its_direction() {
        let (translation, scale, unit) =
            ([1.0, 2.0, 3.0], [2.0, -1.0, 0.5], Quat::from_xyzw(1.0, -2.0, 3.0, 4.0).normalize());
        for (length, rotation) in
            [(1.0, unit), (7.0, unit), (1e-20, unit), (0.0, Quat::IDENTITY), (f32::NAN, Quat::IDENTITY)]
        {
            let matrix = Transform { translation, rotation: (unit * length).into(), scale }.matrix();
            let expected = Mat4::from_scale_rotation_translation(scale.into(), rotation, translation.into());
            assert!(matrix.abs_diff_eq(expected, 1e-4), "at length {length}: {matrix} is not {expected}");
        }
    }
}
