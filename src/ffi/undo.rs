//! Transactions, undo and redo.

use std::ffi::c_char;

use super::args::{Out, Text, boolean, required};
use super::cache::pf_cache;
use super::collection::pf_collection;
use super::status::{call, pf_status};
use crate::base::{Result, fail};
use crate::cache::Direction;

/// Opens a transaction, which takes in every edit to the cache's prefabs and scenes, from any thread, until it is
/// committed or rolled back. Transactions nest, and the outermost is one undo step with this name. An edit to a prefab
/// shows in that prefab at once, and in its dependents when the outermost commits, at pf_transaction_propagate, or
/// earlier if an edit needs them.
#[unsafe(no_mangle)]
pub extern "C" fn pf_transaction_begin(cache: Option<&pf_cache>, name: Text) -> pf_status {
    call(|| {
        required(cache, "cache")?.cache.begin(name.get("name")?);
        Ok(())
    })
}

/// Shows the open transactions' edits of prefabs in their instances now, as on each frame of a drag. They can still be
/// rolled back. With no transaction there is nothing to do. After PF_ERROR_BUSY or PF_ERROR_LIMIT the edits still wait.
#[unsafe(no_mangle)]
pub extern "C" fn pf_transaction_propagate(cache: Option<&pf_cache>) -> pf_status {
    call(|| required(cache, "cache")?.cache.propagate())
}

/// Closes the innermost transaction. Fails with PF_ERROR_NOT_FOUND if none is open. If propagation fails, with
/// PF_ERROR_BUSY or PF_ERROR_LIMIT, the transaction stays open.
#[unsafe(no_mangle)]
pub extern "C" fn pf_transaction_commit(cache: Option<&pf_cache>) -> pf_status {
    call(|| required(cache, "cache")?.cache.commit())
}

/// Takes back the innermost transaction's edits and closes it. Fails with PF_ERROR_NOT_FOUND if none is open. After
/// PF_ERROR_BUSY it stays open. So it does after PF_ERROR_REFUSED, which means that it can only be committed: it moved
/// things from a scene into a prefab, and that scene has since been saved and freed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_transaction_roll_back(cache: Option<&pf_cache>) -> pf_status {
    call(|| required(cache, "cache")?.cache.roll_back())
}

/// Switches undo on, keeping as many steps as fit in about `bytes`. The oldest go first, and the newest always stays.
/// Zero, which is the default, switches it off and forgets the steps. Each edit outside a transaction is a step with
/// the name "".
#[unsafe(no_mangle)]
pub extern "C" fn pf_history_set_limit(cache: Option<&pf_cache>, bytes: usize) -> pf_status {
    call(|| required(cache, "cache").map(|cache| cache.cache.set_undo_cap(bytes)))
}

/// With zero, leaves a scene out of the history, as while a game plays in it: its edits make no steps, and its earlier
/// steps are dropped. A transaction still rolls them back. Fails with PF_ERROR_WRONG_TYPE for a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_set_undoable(collection: Option<&pf_collection>, undoable: u32) -> pf_status {
    call(|| required(collection, "collection")?.collection.set_undoable(boolean(undoable, "undoable")?))
}

/// 1, unless pf_collection_set_undoable has left it out.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_is_undoable(collection: Option<&pf_collection>, mut undoable: Out<u32>) -> pf_status {
    call(|| undoable.set("undoable", required(collection, "collection")?.collection.open().is_undoable().into()))
}

pub const PF_HISTORY_UNDO: u32 = 0;
pub const PF_HISTORY_REDO: u32 = 1;

fn direction_of(tag: u32) -> Result<Direction> {
    match tag {
        PF_HISTORY_UNDO => Ok(Direction::Undo),
        PF_HISTORY_REDO => Ok(Direction::Redo),
        _ => fail!(InvalidArgument, "{tag} is not a PF_HISTORY_ value"),
    }
}

/// Undoes or redoes one step; `direction` is a PF_HISTORY_ value. Things come back with their UUIDs and handles.
/// Fails with PF_ERROR_NOT_FOUND if there is no such step, PF_ERROR_BUSY inside a transaction, PF_ERROR_CONFLICT if a
/// prefab loaded since has a key or UUID that the step needs, and PF_ERROR_LIMIT if a scene has no room for it now.
#[unsafe(no_mangle)]
pub extern "C" fn pf_history_step(cache: Option<&pf_cache>, direction: u32) -> pf_status {
    call(|| required(cache, "cache")?.cache.step(direction_of(direction)?))
}

/// The number of steps in one direction.
#[unsafe(no_mangle)]
pub extern "C" fn pf_history_count(cache: Option<&pf_cache>, direction: u32, mut count: Out<usize>) -> pf_status {
    call(|| count.set("count", required(cache, "cache")?.cache.step_count(direction_of(direction)?)))
}

/// The name of a step; index zero is the next in that direction. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_history_name(
    cache: Option<&pf_cache>,
    direction: u32,
    index: usize,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| match required(cache, "cache")?.cache.step_name(direction_of(direction)?, index) {
        Some(name) => text.text(capacity, length, &name),
        None => fail!(NotFound, "there is no step at index {index}"),
    })
}
