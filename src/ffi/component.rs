//! Components, as whole structs.

use std::ffi::{c_char, c_void};

use super::args::{In, Out, Text};
use super::collection::{edit_part, edit_to_make, peek, pf_collection, pf_component, pf_object};
use super::status::pf_status;
use crate::base::{Result, fail};
use crate::collection::{Collection, Loc};
use crate::edit::{read_field, set_struct_at_runtime};
use crate::schema::{Schema, Type};

pub(super) fn check_size(what: &dyn std::fmt::Display, needed: usize, given: usize) -> Result<()> {
    if needed != given {
        fail!(WrongType, "{what} takes {needed} bytes, not {given}");
    }
    Ok(())
}

/// The component, once the host's idea of its type is known to be right.
fn typed<'a>(
    schema: &'a Schema,
    collection: &Collection,
    component: pf_component,
    name: &str,
    size: usize,
) -> Result<(Loc, &'a Type)> {
    let loc = collection.component(component)?;
    if **collection.name(loc) != *name {
        fail!(WrongType, "component {} is not a {name:?}", collection.describe(loc));
    }
    let ty = collection.known_type(schema, loc)?;
    check_size(ty.name(), ty.size, size).map(|()| (loc, ty))
}

/// Adds a component; an object may hold several of one type. `value` is NULL for the defaults, or the struct, of which
/// only the fields that differ from the defaults are recorded. Fails with PF_ERROR_NOT_FOUND for an unknown type, or
/// as pf_component_set does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_add(
    collection: Option<&pf_collection>,
    object: pf_object,
    type_name: Text,
    value: In<c_void>,
    size: usize,
    component: Out<pf_component>,
) -> pf_status {
    edit_to_make(collection, component, |editor| {
        let ty = editor.schema.component(type_name.get("type_name")?)?;
        let added = editor.add_component(editor.collection.object(object)?, ty)?;
        if !value.is_null() {
            check_size(ty.name(), ty.size, size)?;
            editor.set_struct(editor.collection.component(added)?, ty, value.bytes(size, "value")?)?;
        }
        Ok(added)
    })
}

/// Removes a component. For a member this records a removal, which can be reverted.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_destroy(collection: Option<&pf_collection>, component: pf_component) -> pf_status {
    edit_part(collection, &[component], |editor| editor.destroy(editor.collection.component(component)?))
}

/// The object that holds it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_object(
    collection: Option<&pf_collection>,
    component: pf_component,
    mut object: Out<pf_object>,
) -> pf_status {
    peek(collection, |_, collection| {
        object.found("object", collection, collection.parent(collection.component(component)?))
    })
}

/// The name of its type, which may be one that is not registered.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_type(
    collection: Option<&pf_collection>,
    component: pf_component,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    peek(collection, |_, collection| text.text(capacity, length, collection.name(collection.component(component)?)))
}

/// Copies the struct out. A reference to something absent reads as zero. A pf_value in it is borrowed until that field
/// next changes. Fails with PF_ERROR_WRONG_TYPE if `type_name` or `size` is not the component's, and
/// PF_ERROR_NOT_FOUND if its type is not registered.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_get(
    collection: Option<&pf_collection>,
    component: pf_component,
    type_name: Text,
    mut value: Out<c_void>,
    size: usize,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (loc, _) = typed(schema, collection, component, type_name.get("type_name")?, size)?;
        value.bytes(&read_field(schema, collection, loc, "")?.bytes, "value")
    })
}

/// Writes the struct, and records the fields that differ from what pf_component_get would give; to keep
/// runtime writes, use pf_collection_capture. Fails as pf_component_get does;
/// also with PF_ERROR_BAD_HANDLE for a stale reference or pf_value, and PF_ERROR_WRONG_TYPE for an invalid enum.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_set(
    collection: Option<&pf_collection>,
    component: pf_component,
    type_name: Text,
    value: In<c_void>,
    size: usize,
) -> pf_status {
    edit_part(collection, &[component], |editor| {
        let (loc, ty) = typed(editor.schema, editor.collection, component, type_name.get("type_name")?, size)?;
        editor.set_struct(loc, ty, value.bytes(size, "value")?)
    })
}

/// As pf_component_set, but a runtime write: it records nothing, and in a prefab it reaches no instance. Each field
/// lasts until an edit reaches it. Unlike a view, it keeps the pf_values that it writes alive.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_set_runtime(
    collection: Option<&pf_collection>,
    component: pf_component,
    type_name: Text,
    value: In<c_void>,
    size: usize,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (loc, ty) = typed(schema, collection, component, type_name.get("type_name")?, size)?;
        set_struct_at_runtime(schema, collection, loc, ty, value.bytes(size, "value")?)
    })
}
