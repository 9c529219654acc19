//! A game's access to objects: by ID, and many at a time.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use smallvec::SmallVec;

use super::args::{In, Out, Text, boolean, clamped, known_flags, required};
use super::collection::{edit_part, peek, pf_collection, pf_component, pf_handle, pf_object};
use super::prefab::pf_prefab;
use super::status::{call, pf_status};
use super::types::pf_types;
use crate::base::{Result, fail, memory};
use crate::collection::{Batch, Collection, InitialValues, check_writable, hold_heap_values};
use crate::schema::{DISABLED, Schema};

/// Stands for a type, or for a field of one, in the collections that use one pf_types. It is never zero, and means
/// nothing in another run. A type keeps its ID when it changes. The IDs of its fields are then refused, with
/// PF_ERROR_WRONG_TYPE, and must be looked up again.
pub type pf_data_id = u64;

/// Looks up the ID of a struct or, unless `field` is NULL, of a field in it: a path such as "hp" or "wheels[2].radius",
/// which does not end at a struct or go into an array, list or bag. Every object has a "pf.Transform", a "pf.Visible"
/// and a "pf.World", which is its world matrix as a pf_matrix, and cannot be written. "pf.Disabled" has size 0. An
/// argument named `type_id` takes only the ID of a whole component. Fails with PF_ERROR_NOT_FOUND, or
/// PF_ERROR_WRONG_TYPE for an enum.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_data_id(
    types: Option<&pf_types>,
    type_name: Text,
    field: Text,
    mut id: Out<pf_data_id>,
) -> pf_status {
    call(|| {
        let schema = required(types, "types")?.types.schema();
        id.set("id", schema.data_id(type_name.get("type_name")?, field.optional("field")?.unwrap_or_default())?)
    })
}

/// Gives an object's first component of a type, or zero if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_component(
    collection: Option<&pf_collection>,
    object: pf_object,
    type_id: pf_data_id,
    mut component: Out<pf_component>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let found = collection.component_of(collection.object(object)?, schema.component_type(type_id)?.index);
        component.found("component", collection, found)
    })
}

/// As pf_object_component, for many objects. One that is gone gets zero too. The two arrays must not overlap.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_component(
    collection: Option<&pf_collection>,
    objects: In<pf_object>,
    count: usize,
    type_id: pf_data_id,
    mut components: Out<pf_component>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let ty = schema.component_type(type_id)?.index;
        for (object, place) in objects.slice(count, "objects")?.iter().zip(components.slice(count, "components")?) {
            let object = collection.find(*object).filter(|loc| !collection.is_component(*loc));
            place.write(object.and_then(|it| collection.component_of(it, ty)).map_or(0, |it| collection.handle(it)));
        }
        Ok(())
    })
}

/// Copies out an object's struct of a type, or one field of it. Of several components of that type it reads the first;
/// pass a component as `object` to read that one. Fails with PF_ERROR_NOT_FOUND if the object has none, and
/// PF_ERROR_WRONG_TYPE if `size` is wrong.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_read(
    collection: Option<&pf_collection>,
    object: pf_handle,
    data: pf_data_id,
    mut value: Out<c_void>,
    size: usize,
) -> pf_status {
    peek(collection, |schema, collection| match collection.plain_struct(schema, object, data) {
        Some(bytes) if bytes.len() == size => value.bytes(bytes, "value"),
        _ => read_any(schema, collection, object, data, value.room(size, "value")?),
    })
}

#[inline(never)]
fn read_any(
    schema: &Schema,
    from: &Collection,
    thing: pf_handle,
    id: pf_data_id,
    out: &mut [MaybeUninit<u8>],
) -> Result<()> {
    let data = schema.sized_data(id, out.len())?;
    from.required_cell(thing, data).map(|cell| from.read_cell(cell, data, out))
}

/// As pf_object_read, for many objects: `values` has room for `count` values of `size` bytes. If `found` is NULL, an
/// object that is gone or lacks the type is an error. Otherwise it gets zeros, and `found` gets 0 or 1 for each object.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_read(
    collection: Option<&pf_collection>,
    objects: In<pf_handle>,
    count: usize,
    data: pf_data_id,
    mut values: Out<c_void>,
    size: usize,
    mut found: Out<u8>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (data, values) = (schema.sized_data(data, size)?, values.room(count.saturating_mul(size), "values")?);
        let found = if found.required("found").is_ok() { found.slice(count, "found")? } else { &mut [] };
        for (nth, object) in objects.slice(count, "objects")?.iter().enumerate() {
            let value = &mut values[nth * size..][..size];
            let Some(is_found) = found.get_mut(nth) else {
                collection.read_cell(collection.required_cell(*object, data)?, data, value);
                continue;
            };
            let cell = collection.cell(*object, data.ty.index);
            is_found.write(cell.is_some().into());
            match cell {
                Some(cell) => collection.read_cell(cell, data, value),
                None => value.fill(MaybeUninit::new(0)),
            }
        }
        Ok(())
    })
}

/// Makes a runtime write to what pf_object_read reads. It is allowed while a query or a view is open, and checks the
/// bytes no more than they do, except that a pf_value must be alive, and is kept so. Fails as
/// pf_object_read does, and with PF_ERROR_REFUSED for "pf.World".
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_write(
    collection: Option<&pf_collection>,
    object: pf_handle,
    data: pf_data_id,
    value: In<c_void>,
    size: usize,
) -> pf_status {
    pf_objects_write(collection, In::lend(&[object]), 1, data, value, size, 0)
}

/// For pf_objects_write: skips the objects that are gone or lack the type.
pub const PF_WRITE_SKIP_MISSING: u32 = 1;
/// For pf_objects_write: the values are a pose, as pf_document_animate writes, so a save game can leave them out.
pub const PF_WRITE_POSE: u32 = 2;

/// As pf_object_write, for many objects: `values` holds `count` values of `size` bytes. `flags` are PF_WRITE_ bits.
/// On failure none is written.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_write(
    collection: Option<&pf_collection>,
    objects: In<pf_handle>,
    count: usize,
    data: pf_data_id,
    values: In<c_void>,
    size: usize,
    flags: u32,
) -> pf_status {
    peek(collection, |schema, collection| {
        let flags = known_flags(flags, PF_WRITE_SKIP_MISSING | PF_WRITE_POSE)?;
        let (data, values) = (schema.sized_data(data, size)?, values.bytes(count.saturating_mul(size), "values")?);
        check_writable(data)?;
        let objects = objects.slice(count, "objects")?;
        memory::check_each(count, 32)?;
        let (mut writes, mut held) = (SmallVec::<[_; 1]>::with_capacity(count), Vec::new());
        for (nth, object) in objects.iter().enumerate() {
            let cell = match flags & PF_WRITE_SKIP_MISSING {
                0 => Some(collection.required_cell(*object, data)?),
                _ => collection.cell(*object, data.ty.index),
            };
            if let Some(cell) = cell {
                hold_heap_values(data, &values[nth * size..][..size], &mut held)?;
                writes.push((cell, &values[nth * size..][..size]));
            }
        }
        for (cell, value) in writes {
            collection.write_cell(cell, data, value);
            if flags & PF_WRITE_POSE != 0 {
                collection.note_posed_cell(cell, data);
            }
        }
        Ok(())
    })
}

/// A value for the root of each instance that a call makes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_initial {
    pub struct_size: u32,
    pub reserved: u32,
    /// "pf.Transform", "pf.Visible", a component that the root has, or a field of one of these.
    pub data: pf_data_id,
    pub values: In<c_void>,
    /// The size of one value.
    pub size: usize,
    /// The bytes from one instance's value to the next. With zero, they all get the same.
    pub stride: u64,
}

/// Lends the host's values for `count` instances.
#[inline]
pub(super) fn with_initial_values<T>(
    values: In<pf_initial>,
    value_count: usize,
    count: usize,
    lend: impl FnOnce(&[InitialValues]) -> Result<T>,
) -> Result<T> {
    let given: SmallVec<[pf_initial; 4]> = values.collect(value_count, "values")?;
    let mut lent = SmallVec::<[InitialValues; 4]>::new();
    for pf_initial { data, values, size, stride, reserved, .. } in &given {
        if *reserved != 0 {
            fail!(InvalidArgument, "`reserved` of an initial value is {reserved}; it must be 0");
        }
        let stride = clamped(*stride);
        if (1..*size).contains(&stride) {
            fail!(InvalidArgument, "an initial value has a stride of {stride}, which is less than its size, {size}");
        }
        let total = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(*size));
        lent.push(InitialValues { data: *data, size: *size, stride, bytes: values.bytes(total, "values")? });
    }
    lend(&lent)
}

/// As pf_prefab_instantiate, and gives the root of each instance its first values, as runtime writes. Fails with
/// PF_ERROR_NOT_FOUND if the prefab's root lacks one of the types, and then makes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_spawn(
    prefab: Option<&pf_prefab>,
    collection: Option<&pf_collection>,
    parent: pf_object,
    values: In<pf_initial>,
    value_count: usize,
    count: usize,
    mut roots: Out<pf_object>,
) -> pf_status {
    call(|| {
        let (prefab, collection) =
            (&required(prefab, "prefab")?.inside.collection, &required(collection, "collection")?.collection);
        let roots = if roots.required("roots").is_ok() { roots.slice(count, "roots")? } else { &mut [] };
        let batch = Batch { count, ..Batch::default() };
        let made =
            with_initial_values(values, value_count, count, |values| collection.spawn(prefab, parent, batch, values))?;
        roots.write_copy_of_slice(&made[..roots.len()]);
        Ok(())
    })
}

/// As pf_object_destroy, for many objects in one edit. One may be named twice, or lie under another. If one is gone
/// already, it fails with PF_ERROR_BAD_HANDLE and destroys none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_destroy(
    collection: Option<&pf_collection>,
    objects: In<pf_object>,
    count: usize,
) -> pf_status {
    call(|| required(collection, "collection")?.collection.destroy_objects(objects.slice(count, "objects")?))
}

/// Switches an object and all that is under it off for queries, or on again. It is an edit that adds or removes the
/// empty component "pf.Disabled", so it is saved, undone and overridden as any component is. Nothing else changes:
/// getters and views still see the object, and "pf.Visible" stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_enabled(
    collection: Option<&pf_collection>,
    object: pf_object,
    enabled: u32,
) -> pf_status {
    edit_part(collection, &[], |editor| {
        editor.set_enabled(editor.collection.object(object)?, boolean(enabled, "enabled")?)
    })
}

/// Gives 0 if the object or one of its ancestors is switched off, and otherwise 1.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_is_enabled(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut enabled: Out<u32>,
) -> pf_status {
    peek(collection, |_, collection| {
        let mut lineage = collection.lineage(collection.object(object)?);
        enabled.set("enabled", lineage.all(|loc| collection.component_of(loc, DISABLED).is_none()).into())
    })
}

/// From now on, or no longer, the collection keeps the transient fields of each component of this type that goes, for
/// pf_collection_take_destroyed. It may go by any means: with an ancestor, by an undo, or by an edit of its prefab.
/// One whose transient fields are all zero is not kept. Stopping drops what has not been taken. Fails with
/// PF_ERROR_WRONG_TYPE if the type has no transient field.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_track_destroyed(
    collection: Option<&pf_collection>,
    type_id: pf_data_id,
    tracked: u32,
) -> pf_status {
    peek(collection, |schema, collection| {
        collection.track_destroyed(schema.component_type(type_id)?, boolean(tracked, "tracked")?)
    })
}

/// Takes up to `capacity` of the tracked components that have gone, oldest first; `count` gets how many it took. Each
/// is a struct of `size` bytes in `values`, with its transient fields and zeros in the rest. `objects` is NULL, or
/// gets the handle that the object of each had. A component that comes back, as by an undo, has zeros there again.
/// Fails with PF_ERROR_NOT_FOUND if the type is not tracked.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_take_destroyed(
    collection: Option<&pf_collection>,
    type_id: pf_data_id,
    mut values: Out<c_void>,
    size: usize,
    mut objects: Out<pf_object>,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (ty, count) = (schema.component_type(type_id)?, count.required("count")?);
        schema.sized_data(type_id, size)?;
        let values = values.room(capacity.saturating_mul(size), "values")?;
        let objects = if objects.required("objects").is_ok() { objects.slice(capacity, "objects")? } else { &mut [] };
        let mut taken = 0;
        for gone in collection.take_destroyed(ty, capacity)? {
            values[taken * size..][..size].write_copy_of_slice(&gone.value(ty));
            if let Some(object) = objects.get_mut(taken) {
                object.write(gone.object);
            }
            taken += 1;
        }
        count.write(taken);
        Ok(())
    })
}
