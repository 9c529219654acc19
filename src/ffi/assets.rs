//! What an asset browser needs.

use super::args::{Out, Text, owned, required};
use super::cache::pf_cache;
use super::collection::pf_collection;
use super::common::pf_uuid;

use super::prefab::pf_prefab;
use super::report::pf_report;
use super::status::{call, pf_status};
use crate::files::Listed;

/// The prefab is in memory.
pub const PF_PREFAB_LOADED: u32 = 1;
/// pf_cache_save_all would write it.
pub const PF_PREFAB_UNSAVED: u32 = 2;
/// Its file has been deleted or moved behind the cache's back.
pub const PF_PREFAB_FILE_MISSING: u32 = 4;
/// Another file has its key, so only its UUID finds it.
pub const PF_PREFAB_KEY_TAKEN: u32 = 8;
/// It is a patch, which takes effect while it is loaded, and cannot be placed.
pub const PF_PREFAB_PATCH: u32 = 16;

/// A prefab of the project. Its text is borrowed until the pf_cache is freed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_prefab_info {
    pub id: pf_uuid,
    /// PF_PREFAB_ bits.
    pub flags: u32,
    pub reserved: u32,
    pub key: Text,
    /// NULL if it has never been saved, or comes from a pack or your reader.
    pub path: Text,
}

/// Lists the prefabs that are loaded or have a known file, by key. It loads none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_prefabs(
    cache: Option<&pf_cache>,
    mut prefabs: Out<pf_prefab_info>,
    item_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    call(|| {
        let (cache, mut items) = (required(cache, "cache")?, prefabs.items(item_size, capacity, "prefabs")?);
        let listed = cache.cache.prefabs();
        for Listed { id, key, path, is_loaded, is_patch, is_unsaved, is_file_missing, is_key_taken } in
            listed.iter().take(capacity)
        {
            let bits = [
                (is_loaded, PF_PREFAB_LOADED),
                (is_unsaved, PF_PREFAB_UNSAVED),
                (is_file_missing, PF_PREFAB_FILE_MISSING),
                (is_key_taken, PF_PREFAB_KEY_TAKEN),
                (is_patch, PF_PREFAB_PATCH),
            ];
            let flags = bits.into_iter().filter(|(is_set, _)| **is_set).map(|(_, bit)| bit).sum();
            let path = path.as_ref().map_or(Text::NULL, |path| cache.lender.text(&path.to_string_lossy()));
            let key = cache.lender.text(key.as_str());
            items.push(|| pf_prefab_info { id: (*id).into(), flags, reserved: 0, key, path });
        }
        count.offer(|| listed.len());
        Ok(())
    })
}

/// Deletes a prefab and, at once, its file; undo brings back both. Its instances become placeholders, which keep their
/// overrides, and placing it is PF_ERROR_NOT_FOUND. The report warns of each prefab and scene that used it, loaded or
/// not. Fails with PF_ERROR_CONFLICT if the file has changed on disk, and PF_ERROR_REFUSED for a prefab of a pack.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_delete(prefab: Option<&pf_prefab>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| required(prefab, "prefab")?.inside.collection.delete().map(|users| report.report(users)))
}

/// Moves a prefab's file at once, making its folder if need be; undo moves it back. It saves no changes, and a prefab
/// with no file will be saved there. Fails with PF_ERROR_CONFLICT if the path exists, and PF_ERROR_INVALID_ARGUMENT if
/// the cache has a folder and would not find the file there.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_move_file(prefab: Option<&pf_prefab>, path: Text) -> pf_status {
    call(|| required(prefab, "prefab")?.inside.collection.move_file(path.path("path")?))
}

/// Makes a new scene, which you own, with no file and the content of this one under new UUIDs. Instances, overrides and
/// orphans come along, and references follow. Fails with PF_ERROR_WRONG_TYPE for a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_clone(
    collection: Option<&pf_collection>,
    mut clone: Out<*mut pf_collection>,
) -> pf_status {
    call(|| {
        let (scene, clone) = (required(collection, "collection")?, clone.required("clone")?);
        clone.write(owned(pf_collection { collection: scene.collection.clone_scene()? }));
        Ok(())
    })
}
