//! Commands: changes of structure that wait until no query or view is open.

use std::ffi::c_void;

use parking_lot::Mutex;

use super::args::{In, Out, boolean, owned, required};
use super::collection::{pf_collection, pf_component, pf_handle, pf_object};
use super::data::{pf_data_id, pf_initial, with_initial_values};
use super::prefab::pf_prefab;
use super::status::{call, free, pf_status};
use crate::base::Result;
use crate::cache::Commands;

/// A list of changes to one scene, which pf_commands_apply makes together. Commands can be given from any thread at
/// any time. What one will make has its handle at once: later commands can name it and runtime writes can put it
/// in `ref` fields, though it finds nothing until then. A command on an object or component that is gone is skipped.
pub struct pf_commands {
    commands: Mutex<Commands>,
}

#[inline]
fn give(commands: Option<&pf_commands>, give: impl FnOnce(&mut Commands) -> Result<()>) -> pf_status {
    call(|| give(&mut required(commands, "commands")?.commands.lock()))
}

/// Makes an empty list, which keeps the scene alive. Fails with PF_ERROR_WRONG_TYPE for a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_create(scene: Option<&pf_collection>, mut commands: Out<*mut pf_commands>) -> pf_status {
    call(|| {
        let out = commands.required("commands")?;
        out.write(owned(pf_commands { commands: Mutex::new(Commands::new(&required(scene, "scene")?.collection)?) }));
        Ok(())
    })
}

/// As pf_prefab_spawn, for one instance. The values are checked and copied now. `root` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_spawn(
    commands: Option<&pf_commands>,
    prefab: Option<&pf_prefab>,
    parent: pf_object,
    values: In<pf_initial>,
    value_count: usize,
    mut root: Out<pf_object>,
) -> pf_status {
    give(commands, |commands| {
        let prefab = &required(prefab, "prefab")?.inside.collection;
        let promised = with_initial_values(values, value_count, 1, |values| commands.spawn(prefab, parent, values))?;
        root.offer(|| promised);
        Ok(())
    })
}

/// Destroys an object with all that is under it, or a component. This happens after all the other commands.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_destroy(commands: Option<&pf_commands>, thing: pf_handle) -> pf_status {
    give(commands, |commands| commands.destroy(thing))
}

/// Adds a component, also if the object has one of the type already. `value` is NULL for the defaults, and otherwise
/// is copied, to become a runtime write. `component` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_add(
    commands: Option<&pf_commands>,
    object: pf_object,
    type_id: pf_data_id,
    value: In<c_void>,
    size: usize,
    mut component: Out<pf_component>,
) -> pf_status {
    give(commands, |commands| {
        let value = (!value.is_null()).then(|| value.bytes(size, "value")).transpose()?;
        commands.add(object, type_id, value).map(|promised| component.offer(|| promised))
    })
}

/// Removes the first component of a type that the earlier commands leave an object, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_remove(
    commands: Option<&pf_commands>,
    object: pf_object,
    type_id: pf_data_id,
) -> pf_status {
    give(commands, |commands| commands.remove(object, type_id))
}

/// As pf_object_set_enabled.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_set_enabled(
    commands: Option<&pf_commands>,
    object: pf_object,
    enabled: u32,
) -> pf_status {
    give(commands, |commands| commands.set_enabled(object, boolean(enabled, "enabled")?))
}

/// Makes all the changes as one edit, and empties the list. On failure it makes none and keeps them, to be applied
/// again or cleared: with PF_ERROR_BUSY while a query or a view is open, PF_ERROR_LIMIT if what is made would not fit
/// beside what is yet to be destroyed, and PF_ERROR_WRONG_TYPE or _NOT_FOUND if a value's type or prefab has changed
/// since, so that it no longer fits, or the prefab has been deleted.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_apply(commands: Option<&pf_commands>) -> pf_status {
    give(commands, Commands::apply)
}

/// Empties the list. The handles that it has given out will never find anything.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_clear(commands: Option<&pf_commands>) -> pf_status {
    call(|| required(commands, "commands").map(|commands| commands.commands.lock().clear()))
}

/// Frees the list without applying it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_commands_free(commands: Option<Box<pf_commands>>) {
    free(commands);
}
