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

    pub fn matrix(&self) -> Mat4 {
        let rotation = Vec4::from(self.rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        Mat4::from_scale_rotation_translation(Vec3::from(self.scale), rotation, Vec3::from(self.translation))
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
