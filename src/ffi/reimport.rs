//! A model prefab and its source.

use std::ffi::c_char;

use super::args::{In, Out, known_flags, owned, required};
use super::common::pf_uuid;
use super::document::{
    PF_PART_ANIMATION, PF_PART_MATERIAL, PF_PART_MESH, PF_PART_SKIN, optional_index, pf_document, pf_part,
};
use super::prefab::pf_prefab;
use super::report::pf_report;
use super::status::{call, pf_status};
use super::value::pf_asset;
use crate::base::fail;
use crate::model::KnownPart;
use crate::model::ReimportOptions;

/// Says that the node, mesh, skin or clip with UUID `id` in the prefab is the one at `index` in the new document.
/// Several that name one node take its occurrences in order.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_known_part {
    pub struct_size: u32,
    pub id: pf_uuid,
    pub index: u32,
}

/// Makes the report and changes nothing. The UUIDs that it gives for new parts are not kept.
pub const PF_REIMPORT_DRY_RUN: u32 = 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_reimport_options {
    pub struct_size: u32,
    /// PF_REIMPORT_ bits.
    pub flags: u32,
    /// Matches that you know, which come before any other evidence.
    pub mapping: In<pf_known_part>,
    pub mapping_count: usize,
}

/// Updates an imported prefab, and all that uses it, from a new version of its model. What is matched keeps its UUID,
/// and edits inside the prefab stay unless the model changed the same value. From now on pf_mesh_find gives this
/// document's meshes, and those that are unchanged have the handles of the old ones. `scene` is PF_NO_INDEX for the one
/// imported before. The report has the document's warnings, an entry for each old and new part (PF_ENTRY_MATCHED_*,
/// PF_ENTRY_PART_*), PF_ENTRY_MESH_CHANGED and PF_ENTRY_EDIT_CONFLICT. Fails with PF_ERROR_WRONG_TYPE if the prefab was
/// not imported, PF_ERROR_NOT_FOUND if there is no such scene, PF_ERROR_DAMAGED if what its file says of the model is,
/// and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_reimport(
    prefab: Option<&pf_prefab>,
    document: Option<&pf_document>,
    scene: u32,
    options: In<pf_reimport_options>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (prefab, document) = (required(prefab, "prefab")?, required(document, "document")?);
        let given = options.options("options")?;
        let known = given.mapping.each(given.mapping_count, "mapping")?.into_iter();
        let mapping: Vec<_> = known.map(|part| KnownPart { id: part.id.into(), index: part.index }).collect();
        let (scene, dry_run) = (optional_index(scene), known_flags(given.flags, PF_REIMPORT_DRY_RUN)? != 0);
        let options = ReimportOptions { scene, mapping: &mapping, dry_run };
        report.report(prefab.inside.collection.reimport(&document.document, options)?);
        Ok(())
    })
}

/// The path of the model that the prefab was last imported from, or "" if there is none. If no file is there because
/// the model or the prefab has moved, it searches the cache's folder as pf_cache_reload does, but changes nothing. The
/// path comes from the prefab's file, so check where it leads if you do not trust that.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_source(
    prefab: Option<&pf_prefab>,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let path = required(prefab, "prefab")?.inside.collection.model_path().unwrap_or_default();
        text.text(capacity, length, &path.to_string_lossy())
    })
}

/// Reads the model of an imported prefab, for its materials, images and clips, and changes nothing. You own the
/// document; while you hold it, the same file is not read again. Fails with PF_ERROR_WRONG_TYPE if the prefab was not
/// imported, PF_ERROR_CONFLICT if the model has gained, lost or reordered parts since, which pf_cache_reload settles,
/// PF_ERROR_REFUSED if it is outside the cache's folder, or as pf_document_load does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_document(prefab: Option<&pf_prefab>, mut document: Out<*mut pf_document>) -> pf_status {
    call(|| {
        let place = document.required("document")?;
        place.write(owned(pf_document { document: required(prefab, "prefab")?.inside.collection.document()? }));
        Ok(())
    })
}

/// The asset reference of each mesh, skin, animation or material of an imported prefab, in the order of the document
/// that it was last imported from. Store these rather than indices, since they survive a re-import. Fails with
/// PF_ERROR_WRONG_TYPE if the prefab was not imported, or PF_ERROR_DAMAGED; for materials, also as pf_prefab_document.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_assets(
    prefab: Option<&pf_prefab>,
    part: pf_part,
    mut assets: Out<pf_asset>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        let prefab = &required(prefab, "prefab")?.inside.collection;
        let ids = prefab.model_origin()?.ids;
        let items = match part {
            PF_PART_MESH => ids.meshes,
            PF_PART_SKIN => ids.skins,
            PF_PART_ANIMATION => ids.animations,
            PF_PART_MATERIAL => prefab.material_ids()?,
            _ => fail!(InvalidArgument, "`part` is {part}; only meshes, skins, animations and materials are assets"),
        };
        let asset = |item: uuid::Uuid| pf_asset { source: prefab.id().into(), item: item.into() };
        assets.list(capacity, count, items.into_iter().map(asset))
    })
}
