//! Save games.

use std::ffi::c_void;

use super::args::{In, Out, Text, known_flags, owned, required};
use super::buffer::pf_buffer;
use super::collection::{PF_SAVE_BINARY, PF_SAVE_TEXT, pf_collection, save_options};
use super::report::pf_report;
use super::status::{call, pf_status};
use crate::base::Result;
use crate::format::Form;

fn form(flags: u32) -> Result<Form> {
    Ok(save_options(known_flags(flags, PF_SAVE_TEXT | PF_SAVE_BINARY)?)?.form.unwrap_or_default())
}

/// Makes a scene hold a game. What it says now is the level, so call this straight after loading it; save games hold
/// what changes from here on. pf_cache_save_all passes over a game, and pf_collection_save refuses the level's file.
/// So the report warns of unsaved changes, which would reach neither. Fails with PF_ERROR_REFUSED if it holds a game
/// already, and PF_ERROR_WRONG_TYPE for the inside of a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_start(collection: Option<&pf_collection>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| required(collection, "collection")?.collection.start_game().map(|warnings| report.report(warnings)))
}

/// Saves, atomically, how the game differs from its level: edits, runtime writes, spawns, removals and UIDs. The
/// collection does not change. `flags` is PF_SAVE_BINARY, or PF_SAVE_TEXT or zero. The report warns if it relies on
/// unsaved prefabs. Fails with PF_ERROR_REFUSED before pf_game_start, PF_ERROR_CONFLICT over the file of a prefab or
/// an open scene, or PF_ERROR_IO, _NOT_FOUND or _LIMIT, leaving the old file whole.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_save(
    collection: Option<&pf_collection>,
    path: Text,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let game = &required(collection, "collection")?.collection;
        game.save_game(path.path("path")?, form(flags)?).map(|warnings| report.report(warnings))
    })
}

/// As pf_game_save, into a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_save_memory(
    collection: Option<&pf_collection>,
    flags: u32,
    mut buffer: Out<*mut pf_buffer>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let buffer = buffer.required("buffer")?;
        let (bytes, warnings) = required(collection, "collection")?.collection.save_game_bytes(form(flags)?)?;
        buffer.write(owned(bytes.into()));
        report.report(warnings);
        Ok(())
    })
}

/// Makes the game its level with a save laid over it, and loads the prefabs that this needs. Whatever was played before
/// is gone, UIDs included; what is there both before and after keeps its handle and its transient fields. The report
/// warns of missing prefabs and unknown types. Fails with PF_ERROR_REFUSED before pf_game_start, PF_ERROR_CONFLICT for
/// a save of another scene, PF_ERROR_TOO_NEW for one from a later game version, or as pf_collection_load does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_load(
    collection: Option<&pf_collection>,
    path: Text,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let game = &required(collection, "collection")?.collection;
        game.load_game(path.path("path")?).map(|warnings| report.report(warnings))
    })
}

/// As pf_game_load, from memory.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_load_memory(
    collection: Option<&pf_collection>,
    bytes: In<c_void>,
    size: usize,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let game = &required(collection, "collection")?.collection;
        game.load_game_bytes(bytes.bytes(size, "bytes")?).map(|warnings| report.report(warnings))
    })
}
