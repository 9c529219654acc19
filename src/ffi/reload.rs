//! Reloading changed files into live scenes.

use std::ffi::c_void;

use super::args::{In, Out, known_flags, required};
use super::cache::pf_cache;
use super::collection::pf_collection;
use super::report::pf_report;
use super::status::{call, pf_status};
use crate::base::Result;

/// Lets a reload replace changes that have not been saved.
pub const PF_RELOAD_DISCARD_CHANGES: u32 = 1;

fn discards(flags: u32) -> Result<bool> {
    Ok(known_flags(flags, PF_RELOAD_DISCARD_CHANGES)? != 0)
}

/// Brings in what has changed on disk: types files, the folder's prefab files, the files of loaded prefabs and open
/// scenes, and the models of imported prefabs. Only what differs changes, so handles and runtime writes stay. `flags`
/// are PF_RELOAD_ bits. The report has a PF_ENTRY_FILE_ entry for each file with news, and is empty if there is none.
/// A file that cannot be brought in keeps its last good state, does not stop the others, and is tried and reported by
/// each call until it can. Fails with PF_ERROR_BUSY inside a transaction.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_reload(cache: Option<&pf_cache>, flags: u32, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| required(cache, "cache")?.cache.reload(discards(flags)?).map(|entries| report.report(entries)))
}

/// Reloads one scene or prefab from its file, changed or not, or else a prefab from the cache's reader. It is one undo
/// step, and counts as saved afterwards. `flags` are PF_RELOAD_ bits. Fails with PF_ERROR_REFUSED if it has unsaved
/// changes or holds a game, PF_ERROR_BUSY inside a transaction, PF_ERROR_CONFLICT if the file is of another scene or
/// prefab, or as pf_collection_load does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_reload(
    collection: Option<&pf_collection>,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        report.report(required(collection, "collection")?.collection.reload(discards(flags)?)?);
        Ok(())
    })
}

/// As pf_collection_reload, from memory. If this changes a collection that has a file, it counts as unsaved.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_reload_memory(
    collection: Option<&pf_collection>,
    bytes: In<c_void>,
    size: usize,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let collection = &required(collection, "collection")?.collection;
        report.report(collection.reload_bytes(bytes.bytes(size, "bytes")?, discards(flags)?)?);
        Ok(())
    })
}
