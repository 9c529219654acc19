//! What an editor's inspector asks.

use std::ffi::c_char;

use super::args::{Out, Text, known_flags, required};
use super::cache::pf_cache;
use super::collection::{pf_collection, pf_handle};
use super::overrides::attribute_of;
use super::prefab::pf_prefab;
use super::remap::pf_link;
use super::report::{pf_attribute, pf_report};
use super::status::{call, pf_status};

/// No layer sets it.
pub const PF_LAYER_DEFAULT: u32 = 0;
pub const PF_LAYER_PREFAB: u32 = 1;
pub const PF_LAYER_COLLECTION: u32 = 2;

/// It is an override: pf_override_list has it. An own thing's value and an instance root's placement are not.
pub const PF_PROVENANCE_OVERRIDE: u32 = 1;

/// Where a value comes from.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_provenance {
    pub struct_size: u32,
    /// PF_PROVENANCE_ bits.
    pub flags: u32,
    /// The strongest layer that sets it: a PF_LAYER_ value.
    pub layer: u32,
    pub reserved: u32,
    /// The outermost prefab that sets it, and the thing's UUID there; all zeros if none does. With
    /// PF_LAYER_COLLECTION, this is what a revert would uncover.
    pub prefab: pf_link,
}

/// Says which layer supplies an attribute of an object or component. `path` is for PF_ATTRIBUTE_FIELD, and is written
/// as for pf_field_get; a struct, list or bag is set by a layer that sets any part of it. For PF_ATTRIBUTE_ADDED, it is
/// the layer that makes the thing exist. Orphans and runtime writes do not count. Fails with PF_ERROR_WRONG_TYPE if the
/// thing has no such attribute, and PF_ERROR_NOT_FOUND if the path leads nowhere.
#[unsafe(no_mangle)]
pub extern "C" fn pf_handle_provenance(
    collection: Option<&pf_collection>,
    handle: pf_handle,
    attribute: pf_attribute,
    path: Text,
    mut provenance: Out<pf_provenance>,
) -> pf_status {
    call(|| {
        let (collection, path) = (&required(collection, "collection")?.collection, path.optional("path")?);
        let found = collection.provenance(handle, attribute_of(attribute)?, path.unwrap_or_default())?;
        let layer = match (found.is_set_here, found.below) {
            (true, _) => PF_LAYER_COLLECTION,
            (false, Some(_)) => PF_LAYER_PREFAB,
            (false, None) => PF_LAYER_DEFAULT,
        };
        let flags = if found.is_override { PF_PROVENANCE_OVERRIDE } else { 0 };
        let prefab = found.below.map(Into::into).unwrap_or_default();
        provenance.fill(pf_provenance { struct_size: 0, flags, layer, reserved: 0, prefab }, "provenance")
    })
}

/// The value that an attribute would revert to, as JSON like that of pf_field_get_json; a parent is a reference. Fails
/// as pf_handle_provenance does, with PF_ERROR_NOT_FOUND for an element or entry that a revert would remove, and with
/// PF_ERROR_INVALID_ARGUMENT for a position, a removal or an addition, which have no value.
#[unsafe(no_mangle)]
pub extern "C" fn pf_handle_inherited_json(
    collection: Option<&pf_collection>,
    handle: pf_handle,
    attribute: pf_attribute,
    path: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let (collection, path) = (&required(collection, "collection")?.collection, path.optional("path")?);
        let value = collection.inherited(handle, attribute_of(attribute)?, path.unwrap_or_default())?;
        text.text(capacity, length, &value.to_string())
    })
}

/// Lists the prefabs that a thing comes through, from its instance's to the one that owns it, as PF_ENTRY_PREFAB
/// entries whose `id` is its UUID in that prefab. These are where its overrides can be applied; for an addition, ask
/// about its parent. The first is what an instance root or a placeholder stands for and, for the root of a prefab, the
/// base of that variant. An own thing has none. A missing prefab ends the list, with an `id` of all zeros.
#[unsafe(no_mangle)]
pub extern "C" fn pf_handle_prefabs(
    collection: Option<&pf_collection>,
    handle: pf_handle,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        report.required("report")?;
        report.report(required(collection, "collection")?.collection.prefab_chain(handle)?);
        Ok(())
    })
}

/// Makes pf_prefab_dependents also read the folder's `.prefab` and `.scene` files that are not loaded. It loads none.
pub const PF_DEPENDENTS_READ_FILES: u32 = 1;

/// Lists the loaded prefabs (PF_ENTRY_PREFAB) and open scenes (PF_ENTRY_SCENE) that depend on a prefab. `count` is the
/// number of instances that each places itself: zero if it only has a field that names it, or uses a prefab that does.
/// `flags` are PF_DEPENDENTS_ bits. A file that cannot be read is a warning.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_dependents(
    prefab: Option<&pf_prefab>,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        report.required("report")?;
        let read_files = known_flags(flags, PF_DEPENDENTS_READ_FILES)? != 0;
        report.report(required(prefab, "prefab")?.inside.collection.dependents(read_files));
        Ok(())
    })
}

/// Lists the keys that it had before, oldest first, as PF_ENTRY_PREFAB entries.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_former_keys(prefab: Option<&pf_prefab>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| {
        report.required("report")?;
        report.report(required(prefab, "prefab")?.inside.collection.former_keys());
        Ok(())
    })
}

/// Lists the prefabs (PF_ENTRY_PREFAB) and scenes (PF_ENTRY_SCENE) that have unsaved changes. Games are left out.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_list_unsaved(cache: Option<&pf_cache>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| {
        report.required("report")?;
        report.report(required(cache, "cache")?.cache.unsaved());
        Ok(())
    })
}

/// The absolute path of the file of a scene or prefab, or "" if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_path(
    collection: Option<&pf_collection>,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let path = required(collection, "collection")?.collection.path().unwrap_or_default();
        text.text(capacity, length, &path.to_string_lossy())
    })
}
