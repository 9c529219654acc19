//! UUIDs, transforms and limits. Many calls share these plain structs.

use std::ffi::c_char;

use uuid::Uuid;

use super::args::{In, Out, Text};
use super::status::{call, pf_status};
use crate::base::{Limits, Result, Transform, fail};

/// A UUID, with its bytes in the order of its text. All zeros means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct pf_uuid {
    pub bytes: [u8; 16],
}

impl From<Uuid> for pf_uuid {
    fn from(uuid: Uuid) -> Self {
        Self { bytes: uuid.into_bytes() }
    }
}

impl From<pf_uuid> for Uuid {
    fn from(uuid: pf_uuid) -> Self {
        Self::from_bytes(uuid.bytes)
    }
}

/// Room for the text of a UUID and its zero byte.
pub const PF_UUID_TEXT_SIZE: usize = 37;

/// Writes a UUID as lower-case text with hyphens.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uuid_format(id: pf_uuid, mut text: Out<c_char>, capacity: usize, length: Out<usize>) -> pf_status {
    call(|| text.text(capacity, length, &Uuid::from(id).to_string()))
}

/// Reads a UUID from text in either case. Fails with PF_ERROR_INVALID_ARGUMENT on anything else.
#[unsafe(no_mangle)]
pub extern "C" fn pf_uuid_parse(text: Text, mut id: Out<pf_uuid>) -> pf_status {
    call(|| {
        let text = text.get("text")?;
        let Ok(parsed) = Uuid::try_parse(text) else { fail!(InvalidArgument, "{text:?} is not a UUID") };
        id.required("id")?.write(parsed.into());
        Ok(())
    })
}

/// A transform relative to the parent. The rotation is a quaternion: x, y, z, w.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct pf_transform {
    pub translation: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl From<Transform> for pf_transform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation, rotation, scale }
    }
}

impl From<pf_transform> for Transform {
    fn from(pf_transform { translation, rotation, scale }: pf_transform) -> Self {
        Self { translation, rotation, scale }
    }
}

/// A 4 by 4 matrix, column after column: the translation is m[12], m[13], m[14].
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct pf_matrix {
    pub m: [f32; 16],
}

impl From<glam::Mat4> for pf_matrix {
    fn from(matrix: glam::Mat4) -> Self {
        Self { m: matrix.to_cols_array() }
    }
}

/// Caps on what input may make the library do. A field left zero takes its default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_limits {
    pub struct_size: u32,
    /// How deep JSON may nest: 100 by default, 120 at most.
    pub json_depth: u32,
    /// The size of one file: 1 GiB by default.
    pub file_bytes: u64,
    /// Objects in one collection, once instances and shared nodes are expanded: 4,000,000 by default.
    pub objects: u64,
    /// How many prefabs may be inside one another: 64 by default.
    pub prefab_nesting: u32,
    pub reserved: u32,
    /// The bytes of one collection: its structs and stored values, and 256 for each override, or twice that for each
    /// instance and own thing. By default only the system limits them. It is read only if `struct_size` is set.
    pub bytes: u64,
}

impl In<pf_limits> {
    pub(super) fn limits(&self) -> Result<Limits> {
        fn or<T: Default + PartialEq>(given: T, default: T) -> T {
            if given == T::default() { default } else { given }
        }
        let (given, default) = (self.options("limits")?, Limits::default());
        if given.json_depth > Limits::DEEPEST_JSON {
            fail!(InvalidArgument, "json_depth is {}; it can be {} at most", given.json_depth, Limits::DEEPEST_JSON);
        }
        Ok(Limits {
            file_bytes: or(given.file_bytes, default.file_bytes),
            json_depth: or(given.json_depth, default.json_depth),
            prefab_nesting: or(given.prefab_nesting, default.prefab_nesting),
            objects: or(given.objects, default.objects),
            bytes: or(given.bytes, default.bytes),
        })
    }
}
