//! Loading documents. It also holds the words that all calls on them share.

use std::ffi::c_void;
use std::sync::Arc;

use super::args::{In, Out, Text, known_flags, owned};
use super::common::pf_limits;
use super::report::pf_report;
use super::status::{call, free, pf_status};
use crate::base::{Result, fail};
use crate::model::{Document, LoadOptions};

/// An imported model: nodes, scenes, meshes, skins, cameras, lights and animations. It never changes.
pub struct pf_document {
    pub(super) document: Arc<Document>,
}

/// Lets the model name any file on this machine. Nothing is ever fetched from a network.
pub const PF_DOCUMENT_ALLOW_OUTSIDE_FOLDER: u32 = 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_document_options {
    pub struct_size: u32,
    /// PF_DOCUMENT_ bits.
    pub flags: u32,
    /// Where the other files of a model in memory are; with NULL they count as missing. pf_document_load ignores it.
    pub folder: Text,
    /// NULL for the defaults.
    pub limits: In<pf_limits>,
}

/// Stands where the index of a part could be, for none.
pub const PF_NO_INDEX: u32 = 0xFFFF_FFFF;

pub(super) fn optional_index(index: u32) -> Option<u32> {
    (index != PF_NO_INDEX).then_some(index)
}

/// One of the lists in a document. Parts are known by their index in their list.
pub type pf_part = u32;

/// The document itself: a list of one.
pub const PF_PART_DOCUMENT: pf_part = 1;
pub const PF_PART_NODE: pf_part = 2;
pub const PF_PART_SCENE: pf_part = 3;
pub const PF_PART_MESH: pf_part = 4;
pub const PF_PART_SKIN: pf_part = 5;
pub const PF_PART_CAMERA: pf_part = 6;
pub const PF_PART_LIGHT: pf_part = 7;
pub const PF_PART_ANIMATION: pf_part = 8;
pub const PF_PART_MATERIAL: pf_part = 9;
pub const PF_PART_TEXTURE: pf_part = 10;
pub const PF_PART_SAMPLER: pf_part = 11;
pub const PF_PART_IMAGE: pf_part = 12;

/// One of the texts of a part. A text that the source left out is "".
pub type pf_text_kind = u32;

/// Of every part but the document.
pub const PF_TEXT_NAME: pf_text_kind = 1;
/// Of every part: the JSON that the source attached to it.
pub const PF_TEXT_EXTRAS: pf_text_kind = 2;
/// Of a node: an identifier that the source keeps from one export to the next.
pub const PF_TEXT_UID: pf_text_kind = 3;
/// Of a material, texture or sampler: the whole glTF object.
pub const PF_TEXT_JSON: pf_text_kind = 4;
/// Of an image in a file of its own: its URI as written, which has not been checked.
pub const PF_TEXT_URI: pf_text_kind = 5;
/// Of an image.
pub const PF_TEXT_MIME_TYPE: pf_text_kind = 6;

pub(super) fn checked_extras(extras: &str) -> Result<&str> {
    match serde_json::from_str::<serde::de::IgnoredAny>(extras) {
        Err(cause) if !extras.is_empty() => fail!(InvalidArgument, "the extras are not JSON: {cause}"),
        _ => Ok(extras),
    }
}

fn load_with(
    options: In<pf_document_options>,
    mut document: Out<*mut pf_document>,
    mut report: Out<*mut pf_report>,
    load: impl FnOnce(&LoadOptions) -> Result<Document>,
) -> Result<()> {
    let (given, place) = (options.options("options")?, document.required("document")?);
    let loaded = load(&LoadOptions {
        limits: given.limits.limits()?,
        folder: given.folder.optional("folder")?.map(Into::into),
        project: None,
        allow_outside_folder: known_flags(given.flags, PF_DOCUMENT_ALLOW_OUTSIDE_FOLDER)? != 0,
    })?;
    report.report(loaded.warnings.clone());
    place.write(owned(pf_document { document: Arc::new(loaded) }));
    Ok(())
}

/// Loads a glTF 2.0 file, .gltf or .glb, with the buffers that it names. You own the document; the report lists
/// warnings. Fails with PF_ERROR_NOT_FOUND or PF_ERROR_IO if the file, or a buffer that a skin or animation needs,
/// cannot be read; PF_ERROR_REFUSED if a buffer is outside the model's folder; PF_ERROR_UNSUPPORTED or PF_ERROR_TOO_NEW
/// for another version of glTF or a required extension; and PF_ERROR_DAMAGED, PF_ERROR_CYCLE or PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_load(
    path: Text,
    options: In<pf_document_options>,
    document: Out<*mut pf_document>,
    report: Out<*mut pf_report>,
) -> pf_status {
    call(|| load_with(options, document, report, |options| Document::load(path.path("path")?, options)))
}

/// As pf_document_load, from the bytes of the file. The document copies what it needs of them.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_load_memory(
    bytes: In<c_void>,
    size: usize,
    options: In<pf_document_options>,
    document: Out<*mut pf_document>,
    report: Out<*mut pf_report>,
) -> pf_status {
    call(|| load_with(options, document, report, |options| Document::from_bytes(bytes.bytes(size, "bytes")?, options)))
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_document_free(document: Option<Box<pf_document>>) {
    free(document);
}
