//! Save games.

use std::ffi::c_void;

use super::args::{In, Out, Text, known_flags, owned, required};
use super::buffer::pf_buffer;
use super::collection::{PF_SAVE_BINARY, PF_SAVE_TEXT, pf_collection, save_options};
use super::report::pf_report;
use super::status::{call, free, pf_status};
use crate::base::Result;
use crate::format::Form;
use crate::game::GameSnapshot;

/// Leaves out of a save game the values that are still as pf_document_animate wrote them, or as they were written with
/// PF_WRITE_POSE. The save is smaller, and a later change to a rig reaches it.
pub const PF_SAVE_NO_POSES: u32 = 16;

/// A game as it was at one moment, to be saved later or on another thread. It keeps its cache alive.
pub struct pf_snapshot {
    snapshot: GameSnapshot,
}

fn form(flags: u32) -> Result<Form> {
    Ok(save_options(known_flags(flags, PF_SAVE_TEXT | PF_SAVE_BINARY)?)?.form.unwrap_or_default())
}

/// The form of a save game, and whether it has poses.
fn form_and_poses(flags: u32) -> Result<(Form, bool)> {
    Ok((form(flags & !PF_SAVE_NO_POSES)?, flags & PF_SAVE_NO_POSES == 0))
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
/// collection does not change, and is held only while it is copied. `flags` is PF_SAVE_BINARY, or PF_SAVE_TEXT or
/// zero, and may add PF_SAVE_NO_POSES. The report warns if it relies on unsaved prefabs. Fails with PF_ERROR_REFUSED
/// before pf_game_start, PF_ERROR_CONFLICT over the file of a prefab or an open scene, or PF_ERROR_IO, _NOT_FOUND or
/// _LIMIT, leaving the old file whole.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_save(
    collection: Option<&pf_collection>,
    path: Text,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let game = &required(collection, "collection")?.collection;
        let (path, (form, has_poses)) = (path.path("path")?, form_and_poses(flags)?);
        game.save_game(path, form, has_poses).map(|warnings| report.report(warnings))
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
        let (game, (form, has_poses)) = (&required(collection, "collection")?.collection, form_and_poses(flags)?);
        let (bytes, warnings) = game.snapshot_game(has_poses)?.to_bytes(form)?;
        buffer.write(owned(bytes.into()));
        report.report(warnings);
        Ok(())
    })
}

/// The quick part of pf_game_save: it copies the game, which may then go on. `flags` is PF_SAVE_NO_POSES or zero. No
/// other thread may be writing through a query or a view. Fails with PF_ERROR_REFUSED before pf_game_start.
#[unsafe(no_mangle)]
pub extern "C" fn pf_game_snapshot(
    collection: Option<&pf_collection>,
    flags: u32,
    mut snapshot: Out<*mut pf_snapshot>,
) -> pf_status {
    call(|| {
        let (out, has_poses) = (snapshot.required("snapshot")?, known_flags(flags, PF_SAVE_NO_POSES)? == 0);
        let snapshot = required(collection, "collection")?.collection.snapshot_game(has_poses)?;
        out.write(owned(pf_snapshot { snapshot }));
        Ok(())
    })
}

/// The rest of pf_game_save, which does not touch the scene. `flags` is PF_SAVE_BINARY, or PF_SAVE_TEXT or zero.
#[unsafe(no_mangle)]
pub extern "C" fn pf_snapshot_save(
    snapshot: Option<&pf_snapshot>,
    path: Text,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let snapshot = &required(snapshot, "snapshot")?.snapshot;
        snapshot.write(path.path("path")?, form(flags)?).map(|warnings| report.report(warnings))
    })
}

/// As pf_snapshot_save, into a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pf_snapshot_save_memory(
    snapshot: Option<&pf_snapshot>,
    flags: u32,
    mut buffer: Out<*mut pf_buffer>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let buffer = buffer.required("buffer")?;
        let (bytes, warnings) = required(snapshot, "snapshot")?.snapshot.to_bytes(form(flags)?)?;
        buffer.write(owned(bytes.into()));
        report.report(warnings);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_snapshot_free(snapshot: Option<Box<pf_snapshot>>) {
    free(snapshot);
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
