//! Meshes and their geometry.

use std::ffi::c_char;
use std::sync::Arc;

use super::args::{In, Out, Text, owned, required};
use super::document::{PF_NO_INDEX, PF_TEXT_EXTRAS, PF_TEXT_NAME, checked_extras, optional_index, pf_text_kind};
use super::status::{call, free, pf_status};
use crate::base::{Result, fail};
use crate::model::{Mesh, Primitive, Stream, item_at};

/// A counted reference to a mesh. The mesh lives until its last reference, document and user are gone.
pub struct pf_mesh {
    pub(super) mesh: Arc<Mesh>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_mesh_info {
    pub struct_size: u32,
    /// Zero in a mesh from pf_mesh_create.
    pub primitive_count: u32,
    /// The value last given to pf_mesh_set_handle, or zero.
    pub handle: u64,
    /// The default weight of each morph target.
    pub weights: In<f32>,
    pub morph_target_count: usize,
}

/// A box along the axes, by two opposite corners.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_bounds {
    pub least: [f32; 3],
    pub most: [f32; 3],
}

/// A part of a mesh with one material.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_primitive {
    pub struct_size: u32,
    /// As in glTF and OpenGL: 0 points, 1 lines, 2 line loop, 3 line strip, 4 triangles, 5 strip, 6 fan.
    pub topology: u32,
    /// An index among the materials of the mesh's document, or PF_NO_INDEX.
    pub material: u32,
    /// Counts the vertex attributes, and those of every morph target.
    pub stream_count: u32,
    /// Every stream has at least this many elements.
    pub vertex_count: usize,
    /// Zero if the vertices are drawn in order.
    pub index_count: usize,
}

/// One attribute of a primitive's vertices, or of a node's GPU instances.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_stream {
    pub struct_size: u32,
    /// The morph target whose displacements these are, or PF_NO_INDEX.
    pub morph_target: u32,
    /// The floats in each element, such as 3 for a position.
    pub components: u32,
    pub reserved: u32,
    /// Such as "POSITION", "TEXCOORD_0" or "JOINTS_0".
    pub name: Text,
    pub element_count: usize,
}

impl From<&Stream> for pf_stream {
    fn from(stream: &Stream) -> Self {
        Self {
            struct_size: 0,
            morph_target: stream.morph_target.unwrap_or(PF_NO_INDEX),
            components: stream.data.components() as u32,
            reserved: 0,
            name: Text::lend(&stream.name),
            element_count: stream.data.count(),
        }
    }
}

fn primitive_of(mesh: Option<&pf_mesh>, index: u32) -> Result<&Primitive> {
    item_at(&required(mesh, "mesh")?.mesh.primitives, index, "primitive")
}

/// Makes a mesh for pf_document_builder_add_mesh, which you own. It has no geometry: keep that yourself, and name it
/// with pf_mesh_set_handle. `weights` has the default of each morph target. `name` and `extras` (JSON) may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_create(
    name: Text,
    extras: Text,
    weights: In<f32>,
    morph_target_count: usize,
    mut mesh: Out<*mut pf_mesh>,
) -> pf_status {
    call(|| {
        let made = Mesh {
            name: name.optional("name")?.unwrap_or_default().to_owned(),
            extras: checked_extras(extras.optional("extras")?.unwrap_or_default())?.to_owned(),
            weights: weights.slice(morph_target_count, "weights")?.to_vec(),
            is_from_host: true,
            ..Mesh::default()
        };
        mesh.required("mesh")?.write(owned(pf_mesh { mesh: Arc::new(made) }));
        Ok(())
    })
}

/// Attaches a value of yours, such as the ID of the uploaded geometry. Every user of the mesh sees it. It is not saved.
/// A re-import or reload passes it on to the new mesh, unless it reports PF_ENTRY_MESH_CHANGED.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_set_handle(mesh: Option<&pf_mesh>, handle: u64) -> pf_status {
    call(|| required(mesh, "mesh").map(|mesh| mesh.mesh.set_handle(handle)))
}

/// Describes a mesh. The weights are borrowed until `mesh` is freed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_describe(mesh: Option<&pf_mesh>, mut info: Out<pf_mesh_info>) -> pf_status {
    call(|| {
        let mesh = &required(mesh, "mesh")?.mesh;
        let value = pf_mesh_info {
            struct_size: 0,
            primitive_count: mesh.primitives.len() as u32,
            handle: mesh.handle(),
            weights: In::lend(&mesh.weights),
            morph_target_count: mesh.weights.len(),
        };
        info.fill(value, "info")
    })
}

/// The box around a mesh's vertices, before morphing and skinning. It takes the source's word where that gives one, and
/// so also works for compressed geometry. Fails with PF_ERROR_NOT_FOUND if the mesh has no positions.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_bounds(mesh: Option<&pf_mesh>, mut bounds: Out<pf_bounds>) -> pf_status {
    call(|| {
        let [least, most] = required(mesh, "mesh")?.mesh.bounds()?;
        bounds.set("bounds", pf_bounds { least, most })
    })
}

/// Copies the mesh's PF_TEXT_NAME or PF_TEXT_EXTRAS.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_text(
    mesh: Option<&pf_mesh>,
    kind: pf_text_kind,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let mesh = &required(mesh, "mesh")?.mesh;
        match kind {
            PF_TEXT_NAME => text.text(capacity, length, &mesh.name),
            PF_TEXT_EXTRAS => text.text(capacity, length, &mesh.extras),
            _ => fail!(InvalidArgument, "a mesh has no text of kind {kind}"),
        }
    })
}

/// Describes a primitive, also when its geometry cannot be read. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_primitive(mesh: Option<&pf_mesh>, index: u32, mut primitive: Out<pf_primitive>) -> pf_status {
    call(|| {
        let found = primitive_of(mesh, index)?;
        let value = pf_primitive {
            struct_size: 0,
            topology: found.topology,
            material: found.material.unwrap_or(PF_NO_INDEX),
            stream_count: found.streams.len() as u32,
            vertex_count: found.vertex_count(),
            index_count: found.indices.as_ref().map_or(0, |indices| indices.count()),
        };
        primitive.fill(value, "primitive")
    })
}

/// Describes a stream of a primitive. Its name is borrowed until `mesh` is freed. Fails with PF_ERROR_NOT_FOUND past
/// the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_stream(
    mesh: Option<&pf_mesh>,
    primitive: u32,
    index: u32,
    mut stream: Out<pf_stream>,
) -> pf_status {
    call(|| stream.fill(item_at(&primitive_of(mesh, primitive)?.streams, index, "stream")?.into(), "stream"))
}

/// Decodes a stream into packed floats, with normalized integers scaled to their range. `morph_target` is PF_NO_INDEX
/// for the vertices themselves. Each call decodes afresh, so take the size from pf_mesh_stream. Fails with
/// PF_ERROR_NOT_FOUND if there is no such stream or its buffer is missing, PF_ERROR_UNSUPPORTED if it needs a codec
/// such as Draco, and PF_ERROR_DAMAGED.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_read_stream(
    mesh: Option<&pf_mesh>,
    primitive: u32,
    name: Text,
    morph_target: u32,
    mut floats: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        let streams = &primitive_of(mesh, primitive)?.streams;
        let accessor = Stream::find(streams, name.get("name")?, optional_index(morph_target))?;
        floats.list(capacity, count, accessor.read_floats()?)
    })
}

/// Decodes the indices of a primitive, each of which is less than its vertex_count. Fails as pf_mesh_read_stream does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_read_indices(
    mesh: Option<&pf_mesh>,
    primitive: u32,
    mut indices: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| indices.list(capacity, count, primitive_of(mesh, primitive)?.read_indices()?))
}

/// Gives up this reference.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_free(mesh: Option<Box<pf_mesh>>) {
    free(mesh);
}
