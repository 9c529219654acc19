//! Loading and freeing documents.

use std::ffi::c_void;
use std::sync::Arc;

use super::args::{Growable, In, Out, Text, owned};
use super::common::pf_limits;
use super::report::pf_report;
use super::status::{call, free, pf_status};
use crate::base::{Result, fail};
use crate::import::{Document, LoadOptions};

/// An imported model: nodes, scenes, meshes, skins, cameras, lights and animations. It never changes.
pub struct pf_document {
    pub(super) document: Arc<Document>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_document_options {
    pub struct_size: u32,
    /// Lets the model name any file on this machine. Nothing is ever fetched from a network.
    pub allow_outside_folder: u32,
    /// Where the other files of a model in memory are; with NULL they count as missing. pf_document_load ignores it.
    pub folder: Text,
    /// NULL for the defaults.
    pub limits: In<pf_limits>,
}

// SAFETY: integers and pointers that begin with `struct_size`.
unsafe impl Growable for pf_document_options {}

pub(super) fn boolean(value: u32, name: &str) -> Result<bool> {
    if value > 1 {
        fail!(InvalidArgument, "`{name}` is {value}; it must be 0 or 1");
    }
    Ok(value == 1)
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
        allow_outside_folder: boolean(given.allow_outside_folder, "allow_outside_folder")?,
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
