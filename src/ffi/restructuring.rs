//! Restructuring: making things with chosen UUIDs, moving them further, and working on several at once.

use std::ffi::c_void;

use uuid::Uuid;

use super::args::{In, Out, Text, known_flags, owned, required};
use super::buffer::pf_buffer;
use super::cache::pf_cache;
use super::collection::{edit, pf_collection, pf_handle, pf_object};
use super::common::{pf_transform, pf_uuid};
use super::prefab::{pf_prefab, produce};
use super::report::pf_report;
use super::status::{call, pf_status};
use crate::base::Report;
use crate::edit::{Making, MoveOptions};
use crate::schema::Value;

/// What pf_collection_make makes: an instance if `prefab` is set, a component if `type_name` is, or else an object.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_make_options {
    pub struct_size: u32,
    pub reserved: u32,
    /// It becomes the last child or component of this, or with zero a root.
    pub parent: pf_object,
    /// All zeros for a new one. The UUIDs of an instance's members follow from it, so they are the same on every peer.
    pub id: pf_uuid,
    pub prefab: In<pf_prefab>,
    pub type_name: Text,
    /// NULL for the prefab's name, or for "".
    pub name: Text,
    /// NULL for the prefab's transform, or for the identity.
    pub transform: In<pf_transform>,
    /// NULL, or a JSON object with values for the prefab's parameters, such as {"health": 50}.
    pub parameters_json: Text,
    /// It fills what would be padding on 32-bit targets, and is never read.
    pub reserved_pointer: *mut c_void,
}

/// Makes an object, an instance or a component in one step, with a UUID that you may choose. Fails with
/// PF_ERROR_CONFLICT if the collection has that UUID, PF_ERROR_NOT_FOUND for an unknown parameter, and as
/// pf_prefab_instantiate does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_make(
    collection: Option<&pf_collection>,
    options: In<pf_make_options>,
    mut made: Out<pf_handle>,
) -> pf_status {
    call(|| {
        let (collection, given) = (&required(collection, "collection")?.collection, options.options("options")?);
        let parameters = given.parameters_json.optional("parameters_json")?.map(Value::from_json).transpose();
        let making = Making {
            parent: given.parent,
            id: Some(Uuid::from(given.id)).filter(|id| !id.is_nil()),
            name: given.name.optional("name")?,
            transform: given.transform.optional("transform")?.map(|transform| (*transform).into()),
            parameters: parameters.map_err(|error| error.within("`parameters_json`"))?,
        };
        let prefab = given.prefab.optional("prefab")?.map(|prefab| &prefab.inside.collection);
        collection.make(prefab, given.type_name.optional("type_name")?, &making).map(|handle| made.offer(|| handle))
    })
}

/// The local transform changes so that the world transform stays. Shear is lost.
pub const PF_MOVE_KEEP_WORLD: u32 = 1;
/// A member may leave its instance. It keeps its UUID and follows its prefab, and the move is an override. If the
/// instance is destroyed, the member stays as the collection's own.
pub const PF_MOVE_LEAVE_INSTANCE: u32 = 2;

/// As pf_object_move, with PF_MOVE_ bits in `flags`.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_reparent(
    collection: Option<&pf_collection>,
    object: pf_object,
    parent: pf_object,
    before: pf_object,
    flags: u32,
) -> pf_status {
    edit(collection, |editor| {
        let (collection, flags) =
            (&*editor.collection, known_flags(flags, PF_MOVE_KEEP_WORLD | PF_MOVE_LEAVE_INSTANCE)?);
        let options = MoveOptions {
            keeps_world: flags & PF_MOVE_KEEP_WORLD != 0,
            may_leave_instance: flags & PF_MOVE_LEAVE_INSTANCE != 0,
        };
        let (parent, before) = (collection.optional_object(parent)?, collection.optional_object(before)?);
        editor.place_with(collection.object(object)?, parent, before, options)
    })
}

/// Moves a subtree to another scene, as the last child of `parent` or as a root, with its UUIDs, overrides and runtime
/// writes. References between the two scenes keep their UUIDs and read as null. `moved` gets the new handle. Fails with
/// PF_ERROR_WRONG_TYPE for a prefab, PF_ERROR_CONFLICT if `target` has one of the UUIDs, and PF_ERROR_REFUSED for a
/// member that has not left its instance.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_transfer(
    collection: Option<&pf_collection>,
    object: pf_object,
    target: Option<&pf_collection>,
    parent: pf_object,
    mut moved: Out<pf_object>,
) -> pf_status {
    call(|| {
        let (scene, target) =
            (&required(collection, "collection")?.collection, &required(target, "target")?.collection);
        scene.transfer(object, target, parent).map(|handle| moved.offer(|| handle))
    })
}

/// Finds an object or component in the open scenes. `scene` gets a new reference to its scene, which you free, or NULL
/// with a `found` of zero. If several scenes have the UUID, it is any of them.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_find_id(
    cache: Option<&pf_cache>,
    id: pf_uuid,
    mut scene: Out<*mut pf_collection>,
    mut found: Out<pf_handle>,
) -> pf_status {
    call(|| {
        let (scene, found) = (scene.required("scene")?, found.required("found")?);
        let (holder, handle) = required(cache, "cache")?.cache.find_in_scenes(id.into()).unzip();
        scene.write(holder.map_or(std::ptr::null_mut(), |collection| owned(pf_collection { collection })));
        found.write(handle.unwrap_or(0));
        Ok(())
    })
}

/// As pf_object_duplicate, for several objects together, so that references among them follow. With a NULL `target`,
/// each copy goes under the parent of its original. `copies` is NULL, or gets the copy of each object in order.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_duplicate(
    collection: Option<&pf_collection>,
    objects: In<pf_object>,
    count: usize,
    target: Option<&pf_collection>,
    parent: pf_object,
    mut copies: Out<pf_object>,
) -> pf_status {
    call(|| {
        // The host may pass one array for both.
        let (collection, objects) =
            (&required(collection, "collection")?.collection, objects.slice(count, "objects")?.to_vec());
        if target.is_none() && parent != 0 {
            crate::base::fail!(InvalidArgument, "a `parent` needs a `target`, which may be the collection itself");
        }
        let wanted = if copies.required("copies").is_ok() { count } else { 0 };
        let copies = copies.slice(wanted, "copies")?;
        let made = collection.duplicate_all(&objects, target.map(|target| (&target.collection, parent)))?;
        for (place, copy) in copies.iter_mut().zip(made) {
            place.write(copy);
        }
        Ok(())
    })
}

/// As pf_object_copy, for several objects together. The text has a root for each that lies under no other.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_copy(
    collection: Option<&pf_collection>,
    objects: In<pf_object>,
    count: usize,
    mut buffer: Out<*mut pf_buffer>,
) -> pf_status {
    call(|| {
        let (buffer, collection) = (buffer.required("buffer")?, &required(collection, "collection")?.collection);
        buffer.write(owned(collection.copy_text(objects.slice(count, "objects")?)?.into()));
        Ok(())
    })
}

/// As pf_object_paste, for a text with any number of roots. They become the last `count` children of `parent`.
#[unsafe(no_mangle)]
pub extern "C" fn pf_objects_paste(
    collection: Option<&pf_collection>,
    parent: pf_object,
    bytes: In<c_void>,
    size: usize,
    mut count: Out<usize>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let collection = &required(collection, "collection")?.collection;
        let (pasted, entries) = collection.paste_text(bytes.bytes(size, "bytes")?, parent, true)?;
        count.offer(|| pasted.len());
        report.report(entries);
        Ok(())
    })
}

/// Makes a variant of `base` that overrides nothing yet. Fails with PF_ERROR_CONFLICT if the key is taken.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_create_variant(
    base: Option<&pf_prefab>,
    key: Text,
    variant: Out<*mut pf_prefab>,
) -> pf_status {
    produce(variant, Out(std::ptr::null_mut()), || {
        Ok((required(base, "base")?.inside.collection.create_derived(key.prefab_key("key")?, false)?, Report::new()))
    })
}

/// Makes a prefab a variant of `base`. What has the same path of names as a member of the base becomes that member, is
/// reported as PF_ENTRY_ID_MAPPED, and keeps its UUID and values; the rest become additions. The prefab gains what only
/// the base has. A variant is rebased, as by pf_object_replace_prefab. Fails with PF_ERROR_CYCLE, and
/// with PF_ERROR_REFUSED if the two have different parameters of one name.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_set_base(
    prefab: Option<&pf_prefab>,
    base: Option<&pf_prefab>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (prefab, base) = (&required(prefab, "prefab")?.inside, &required(base, "base")?.inside);
        prefab.collection.set_base(&base.collection).map(|entries| report.report(entries))
    })
}
