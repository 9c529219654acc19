//! Reading the parts of a document.

use std::ffi::{c_char, c_void};

use super::args::{Out, Text, owned, required};
use super::document::*;
use super::document_parts::{pf_camera, pf_light, pf_node, pf_scene, pf_skin};
use super::mesh::{pf_mesh, pf_stream};
use super::status::{call, pf_status};
use crate::base::{Result, fail};
use crate::model::{Contents, Stream, Verbatim, item_at};

pub const PF_MATERIAL_DOUBLE_SIDED: u32 = 1;
/// Its alpha blends it with what lies behind.
pub const PF_MATERIAL_BLENDED: u32 = 2;

/// What a simple renderer needs of a material. PF_TEXT_JSON has all of it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_material {
    pub struct_size: u32,
    /// PF_MATERIAL_ bits.
    pub flags: u32,
    /// Linear red, green, blue and alpha, which multiply the image.
    pub base_color: [f32; 4],
    /// For pf_document_read_image, or PF_NO_INDEX.
    pub base_color_image: u32,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    /// Where its alpha is below this, nothing is drawn. Zero unless it is masked.
    pub alpha_cutoff: f32,
}

pub(super) fn contents(document: Option<&pf_document>) -> Result<&Contents> {
    Ok(&required(document, "document")?.document)
}

/// The number of parts in one list; zero for NULL or an unknown list.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_count(document: Option<&pf_document>, part: pf_part) -> u32 {
    let Some(pf_document { document }) = document else { return 0 };
    let count = match part {
        PF_PART_DOCUMENT => 1,
        PF_PART_NODE => document.nodes.len(),
        PF_PART_SCENE => document.scenes.len(),
        PF_PART_MESH => document.meshes.len(),
        PF_PART_SKIN => document.skins.len(),
        PF_PART_CAMERA => document.cameras.len(),
        PF_PART_LIGHT => document.lights.len(),
        PF_PART_ANIMATION => document.animations.len(),
        PF_PART_MATERIAL => document.materials.len(),
        PF_PART_TEXTURE => document.textures.len(),
        PF_PART_SAMPLER => document.samplers.len(),
        PF_PART_IMAGE => document.images.len(),
        _ => 0,
    };
    count as u32
}

/// The texts of one part, by kind.
type Texts<'a> = Vec<(pf_text_kind, &'a str)>;

fn texts_of(all: &Contents, part: pf_part, index: u32) -> Result<Texts<'_>> {
    fn texts<'a>(name: &'a str, extras: &'a str, more: &[(pf_text_kind, &'a str)]) -> Texts<'a> {
        [&[(PF_TEXT_NAME, name), (PF_TEXT_EXTRAS, extras)], more].concat()
    }
    fn verbatim(it: &Verbatim) -> Texts<'_> {
        texts(&it.name, &it.extras, &[(PF_TEXT_JSON, &it.json)])
    }
    match part {
        PF_PART_DOCUMENT => item_at(&[()], index, "document").map(|()| vec![(PF_TEXT_EXTRAS, &*all.extras)]),
        PF_PART_NODE => item_at(&all.nodes, index, "node")
            .map(|it| texts(&it.name, &it.details().extras, &[(PF_TEXT_UID, &it.details().uid)])),
        PF_PART_SCENE => item_at(&all.scenes, index, "scene").map(|it| texts(&it.name, &it.extras, &[])),
        PF_PART_MESH => item_at(&all.meshes, index, "mesh").map(|it| texts(&it.name, &it.extras, &[])),
        PF_PART_SKIN => item_at(&all.skins, index, "skin").map(|it| texts(&it.name, &it.extras, &[])),
        PF_PART_CAMERA => item_at(&all.cameras, index, "camera").map(|it| texts(&it.name, &it.extras, &[])),
        PF_PART_LIGHT => item_at(&all.lights, index, "light").map(|it| texts(&it.name, &it.extras, &[])),
        PF_PART_ANIMATION => item_at(&all.animations, index, "animation").map(|it| texts(&it.name, &it.extras, &[])),
        PF_PART_MATERIAL => item_at(&all.materials, index, "material").map(verbatim),
        PF_PART_TEXTURE => item_at(&all.textures, index, "texture").map(verbatim),
        PF_PART_SAMPLER => item_at(&all.samplers, index, "sampler").map(verbatim),
        PF_PART_IMAGE => item_at(&all.images, index, "image")
            .map(|it| texts(&it.name, &it.extras, &[(PF_TEXT_URI, &it.uri), (PF_TEXT_MIME_TYPE, &it.mime_type)])),
        _ => fail!(InvalidArgument, "{part} is not a pf_part"),
    }
}

/// Copies one text of a part. Fails with PF_ERROR_NOT_FOUND past the end of the list.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_text(
    document: Option<&pf_document>,
    part: pf_part,
    index: u32,
    kind: pf_text_kind,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| match texts_of(contents(document)?, part, index)?.into_iter().find(|&(found, _)| found == kind) {
        Some((_, found)) => text.text(capacity, length, found),
        None => fail!(InvalidArgument, "a part of list {part} has no text of kind {kind}"),
    })
}

/// Describes a node. Its arrays are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_node(document: Option<&pf_document>, index: u32, mut node: Out<pf_node>) -> pf_status {
    call(|| node.fill(pf_node::lend(item_at(&contents(document)?.nodes, index, "node")?), "node"))
}

/// Describes a scene. Its roots are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_scene(document: Option<&pf_document>, index: u32, mut scene: Out<pf_scene>) -> pf_status {
    call(|| {
        let all = contents(document)?;
        scene.fill(pf_scene::lend(item_at(&all.scenes, index, "scene")?, all.default_scene == Some(index)), "scene")
    })
}

/// Returns a new reference to a mesh, which you own. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_mesh(
    document: Option<&pf_document>,
    index: u32,
    mut mesh: Out<*mut pf_mesh>,
) -> pf_status {
    call(|| {
        let found = item_at(&contents(document)?.meshes, index, "mesh")?;
        mesh.required("mesh")?.write(owned(pf_mesh { mesh: found.clone() }));
        Ok(())
    })
}

/// Describes a skin. Its arrays are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_skin(document: Option<&pf_document>, index: u32, mut skin: Out<pf_skin>) -> pf_status {
    call(|| skin.fill(pf_skin::lend(item_at(&contents(document)?.skins, index, "skin")?), "skin"))
}

/// Describes a camera. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_camera(
    document: Option<&pf_document>,
    index: u32,
    mut camera: Out<pf_camera>,
) -> pf_status {
    call(|| camera.fill(pf_camera::describe(item_at(&contents(document)?.cameras, index, "camera")?), "camera"))
}

/// Describes a light. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_light(document: Option<&pf_document>, index: u32, mut light: Out<pf_light>) -> pf_status {
    call(|| light.fill(pf_light::describe(item_at(&contents(document)?.lights, index, "light")?), "light"))
}

/// Describes a material. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_material(
    document: Option<&pf_document>,
    index: u32,
    mut material: Out<pf_material>,
) -> pf_status {
    call(|| {
        let found = contents(document)?.material(index)?;
        let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
        let value = pf_material {
            struct_size: 0,
            flags: flag(found.is_double_sided, PF_MATERIAL_DOUBLE_SIDED) | flag(found.is_blended, PF_MATERIAL_BLENDED),
            base_color: found.base_color,
            base_color_image: found.base_color_image.unwrap_or(PF_NO_INDEX),
            metallic: found.metallic,
            roughness: found.roughness,
            emissive: found.emissive,
            alpha_cutoff: found.alpha_cutoff.unwrap_or(0.0),
        };
        material.fill(value, "material")
    })
}

/// Describes an attribute of a node's GPU instances, such as "TRANSLATION". Its name is borrowed until the document is
/// freed. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_instance_stream(
    document: Option<&pf_document>,
    node: u32,
    index: u32,
    mut stream: Out<pf_stream>,
) -> pf_status {
    call(|| {
        let streams = &item_at(&contents(document)?.nodes, node, "node")?.details().instances;
        stream.fill(item_at(streams, index, "stream")?.into(), "stream")
    })
}

/// Decodes an attribute of a node's GPU instances. It works and fails as pf_mesh_read_stream does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_read_instance_stream(
    document: Option<&pf_document>,
    node: u32,
    name: Text,
    mut floats: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        let streams = &item_at(&contents(document)?.nodes, node, "node")?.details().instances;
        floats.list(capacity, count, Stream::find(streams, name.get("name")?, None)?.read_floats()?)
    })
}

/// Copies the bytes of an image, still encoded, as an array. An image in a file of its own is read at each call. Fails
/// with PF_ERROR_NOT_FOUND past the end, and otherwise as pf_document_load does for a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_read_image(
    document: Option<&pf_document>,
    index: u32,
    mut bytes: Out<c_void>,
    capacity: usize,
    mut size: Out<usize>,
) -> pf_status {
    call(|| {
        let image = item_at(&contents(document)?.images, index, "image")?;
        let read = image.bytes().map_err(|error| error.within(format_args!("image {index}")))?;
        bytes.bytes(&read[..read.len().min(capacity)], "bytes")?;
        size.offer(|| read.len());
        Ok(())
    })
}
