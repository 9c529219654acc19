//! Collections: scenes, and the insides of prefabs.

use std::ffi::c_void;

use super::args::{In, Out, Text, known_flags, owned, required};
use super::buffer::pf_buffer;
use super::cache::pf_cache;
use super::common::{pf_matrix, pf_uuid};
use super::remap::pf_link;
use super::report::pf_report;
use super::status::{call, free, pf_status};
use super::types::pf_types;
use crate::base::{Report, Result, fail};
use crate::cache::CollectionRef;
use crate::collection::{Collection, Loc};
use crate::edit::Editor;
use crate::files::{SaveOptions, Wanted};
use crate::format::Form;
use crate::schema::Schema;

/// A forest of objects: a scene, or the inside of a prefab. Both are edited with the same calls.
pub struct pf_collection {
    pub(super) collection: CollectionRef,
}

/// An object of one collection.
pub type pf_object = u64;
/// A component of one collection.
pub type pf_component = u64;
/// An object or a component. This is also what a `ref` field holds.
pub type pf_handle = u64;

pub(super) fn read(
    collection: Option<&pf_collection>,
    read: impl FnOnce(&Schema, &mut Collection) -> Result<()>,
) -> pf_status {
    let mut read = Some(read);
    read_untyped(collection, &mut |schema, collection| read.take().expect("a read runs once")(schema, collection))
}

/// It takes the closure without its type, so that the guard and the locking are compiled once.
#[inline(never)]
fn read_untyped(
    collection: Option<&pf_collection>,
    read: &mut dyn FnMut(&Schema, &mut Collection) -> Result<()>,
) -> pf_status {
    peek(collection, |schema, collection| collection.try_record_spawns().and_then(|()| read(schema, collection)))
}

/// As `read`, for a call that a game makes, and that needs no record of a spawn.
#[inline]
pub(super) fn peek(
    collection: Option<&pf_collection>,
    read: impl FnOnce(&Schema, &mut Collection) -> Result<()>,
) -> pf_status {
    call(|| required(collection, "collection")?.collection.peek(read))
}

/// As `edit`, for one that changes only these things, or adds to them.
pub(super) fn edit_part(
    collection: Option<&pf_collection>,
    things: &[pf_handle],
    edit: impl FnOnce(&mut Editor) -> Result<()>,
) -> pf_status {
    call(|| required(collection, "collection")?.collection.edit_part(things, edit))
}

pub(super) fn edit(collection: Option<&pf_collection>, edit: impl FnOnce(&mut Editor) -> Result<()>) -> pf_status {
    call(|| required(collection, "collection")?.collection.edit(edit))
}

/// The body of an edit that adds a thing under another. Its handle goes out only once the edit has propagated.
pub(super) fn edit_to_make(
    collection: Option<&pf_collection>,
    mut made: Out<u64>,
    edit: impl FnOnce(&mut Editor) -> Result<u64>,
) -> pf_status {
    call(|| required(collection, "collection")?.collection.edit_part(&[], edit).map(|handle| made.offer(|| handle)))
}

impl Out<u64> {
    pub(super) fn found(&mut self, name: &str, collection: &Collection, loc: Option<Loc>) -> Result<()> {
        self.set(name, loc.map_or(0, |loc| collection.handle(loc)))
    }
}

/// Makes an empty scene.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_create(cache: Option<&pf_cache>, mut collection: Out<*mut pf_collection>) -> pf_status {
    call(|| {
        collection
            .required("collection")?
            .write(owned(pf_collection { collection: required(cache, "cache")?.cache.new_scene() }));
        Ok(())
    })
}

fn loaded(
    mut out: Out<*mut pf_collection>,
    mut report: Out<*mut pf_report>,
    load: impl FnOnce() -> Result<(CollectionRef, Report)>,
) -> pf_status {
    call(|| {
        let (out, (collection, warnings)) = (out.required("collection")?, load()?);
        out.write(owned(pf_collection { collection }));
        report.report(warnings);
        Ok(())
    })
}

/// Loads a scene, text or binary, into a new collection, with the prefabs that it needs. The report warns of missing
/// prefabs and unknown types, whose data is kept. Fails with PF_ERROR_NOT_FOUND, _IO, _DAMAGED, _TOO_NEW, _LIMIT,
/// _CYCLE, _CONFLICT (two files claim one prefab) or _WRONG_TYPE (not a scene), naming the file.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_load(
    cache: Option<&pf_cache>,
    path: Text,
    collection: Out<*mut pf_collection>,
    report: Out<*mut pf_report>,
) -> pf_status {
    loaded(collection, report, || required(cache, "cache")?.cache.load(path.path("path")?, Wanted::Scene))
}

/// As pf_collection_load, from memory.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_load_memory(
    cache: Option<&pf_cache>,
    bytes: In<c_void>,
    size: usize,
    collection: Out<*mut pf_collection>,
    report: Out<*mut pf_report>,
) -> pf_status {
    loaded(collection, report, || {
        required(cache, "cache")?.cache.load_bytes(bytes.bytes(size, "bytes")?, Wanted::Scene)
    })
}

/// Frees a scene, with any changes that are not saved. It ignores the collection of a prefab, which is borrowed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_free(collection: Option<Box<pf_collection>>) {
    match collection {
        Some(borrowed) if borrowed.collection.open().is_prefab() => std::mem::forget(borrowed),
        scene => free(scene),
    }
}

/// Saves as text. With neither this nor PF_SAVE_BINARY, its own file keeps its form, and anything else is text.
pub const PF_SAVE_TEXT: u32 = 1;
pub const PF_SAVE_BINARY: u32 = 2;
/// Saves a copy: the collection keeps its own path, and its changes still count as unsaved.
pub const PF_SAVE_COPY: u32 = 4;
/// With no path, saves even if its own file has changed on disk since it was loaded or saved. Without this, that is
/// PF_ERROR_CONFLICT.
pub const PF_SAVE_OVERWRITE: u32 = 8;

pub(super) fn save_options(flags: u32) -> Result<SaveOptions> {
    let forms = PF_SAVE_TEXT | PF_SAVE_BINARY;
    let form = match known_flags(flags, forms | PF_SAVE_COPY | PF_SAVE_OVERWRITE)? & forms {
        0 => None,
        PF_SAVE_TEXT => Some(Form::Text),
        PF_SAVE_BINARY => Some(Form::Binary),
        _ => fail!(InvalidArgument, "`flags` asks for both text and binary"),
    };
    Ok(SaveOptions { form, copy: flags & PF_SAVE_COPY != 0, overwrite: flags & PF_SAVE_OVERWRITE != 0 })
}

/// Saves a scene or a prefab, atomically, and makes `path` its file. With a NULL path it saves to its own file, or a
/// new prefab to the cache's folder. `flags` are PF_SAVE_ bits. Runtime writes are not saved unless captured. The
/// report warns if it relies on unsaved prefabs. Fails with PF_ERROR_IO or _NOT_FOUND, leaving the old file whole, and
/// with PF_ERROR_CONFLICT over another prefab's file or a file of another kind. A game is saved as a copy; over its
/// level is PF_ERROR_REFUSED.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_save(
    collection: Option<&pf_collection>,
    path: Text,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let path = path.optional("path")?.map(std::path::Path::new);
        required(collection, "collection")?
            .collection
            .save(path, save_options(flags)?)
            .map(|saved| report.report(saved))
    })
}

/// As pf_collection_save, into a buffer that you free. A collection that has a file still counts as unsaved.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_save_memory(
    collection: Option<&pf_collection>,
    flags: u32,
    mut buffer: Out<*mut pf_buffer>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (buffer, options) = (buffer.required("buffer")?, save_options(flags)?);
        let (bytes, warnings) = required(collection, "collection")?.collection.save_bytes(options)?;
        buffer.write(owned(bytes.into()));
        report.report(warnings);
        Ok(())
    })
}

/// The UUID of the scene, or the resource UUID of the prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_id(collection: Option<&pf_collection>, mut id: Out<pf_uuid>) -> pf_status {
    call(|| id.set("id", required(collection, "collection")?.collection.id().into()))
}

/// The registry that it uses. You own this reference to it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_types(collection: Option<&pf_collection>, mut types: Out<*mut pf_types>) -> pf_status {
    call(|| {
        let (place, cache) = (types.required("types")?, required(collection, "collection")?.collection.cache());
        place.write(owned(cache.types().clone().into()));
        Ok(())
    })
}

/// Whether it has been edited since it was loaded or saved.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_is_unsaved(collection: Option<&pf_collection>, mut unsaved: Out<u32>) -> pf_status {
    call(|| unsaved.set("unsaved", required(collection, "collection")?.collection.is_unsaved().into()))
}

/// A number that grows whenever the collection may have changed: by an edit here or in a prefab, an undo, a reload or a
/// change of types, but not by a runtime write. Keep what you have worked out from it while this stays the same.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_revision(collection: Option<&pf_collection>, mut revision: Out<u64>) -> pf_status {
    call(|| revision.set("revision", required(collection, "collection")?.collection.change_count()))
}

/// The object or component with this UUID, or zero. The first call indexes the collection's members.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_find_id(
    collection: Option<&pf_collection>,
    id: pf_uuid,
    mut found: Out<pf_handle>,
) -> pf_status {
    read(collection, |_, collection| {
        let loc = collection.find_uuid(id.into());
        found.found("found", collection, loc)
    })
}

/// The first object with this name, depth first, below `under` or, if that is zero, anywhere; or zero.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_find_name(
    collection: Option<&pf_collection>,
    under: pf_object,
    name: Text,
    mut found: Out<pf_object>,
) -> pf_status {
    peek(collection, |_, collection| {
        found.found("found", collection, collection.find_name(collection.optional_object(under)?, name.get("name")?))
    })
}

/// The first object at a path such as "Arm/Hand", from `under` or, if that is zero, from the roots; or zero.
/// Names that hold slashes are found as they are written.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_find_path(
    collection: Option<&pf_collection>,
    under: pf_object,
    path: Text,
    mut found: Out<pf_object>,
) -> pf_status {
    peek(collection, |_, collection| {
        found.found("found", collection, collection.find_path(collection.optional_object(under)?, path.get("path")?))
    })
}

/// Lists `top` and its descendants or, if it is zero, every object: depth first, in child order.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_objects(
    collection: Option<&pf_collection>,
    top: pf_object,
    mut objects: Out<pf_object>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    peek(collection, |_, collection| {
        let found = collection.subtree(collection.optional_object(top)?, false);
        objects.list(capacity, count, found.into_iter().map(|loc| collection.handle(loc)))
    })
}

/// An object as a renderer wants it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_placed {
    pub world: pf_matrix,
    pub object: pf_object,
    /// Whether it and all its ancestors are visible.
    pub shown: u32,
    pub reserved: u32,
}

/// Lists the same objects as pf_collection_objects, each with its world matrix and effective visibility.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_world(
    collection: Option<&pf_collection>,
    top: pf_object,
    mut placed: Out<pf_placed>,
    item_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    peek(collection, |_, collection| {
        let (mut room, mut total) = (placed.items(item_size, capacity, "placed")?, 0);
        collection.visit_world(collection.optional_object(top)?, |loc, world, shown| {
            room.push(|| pf_placed {
                world: (*world).into(),
                object: collection.handle(loc),
                shown: shown.into(),
                reserved: 0,
            });
            total += 1;
        });
        count.offer(|| total);
        Ok(())
    })
}

/// Turns the runtime writes to one object and its components or, if `object` is zero, to everything into edits.
/// Fails with PF_ERROR_WRONG_TYPE or _BAD_HANDLE, naming the field, if one left an invalid enum or value handle.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_capture(collection: Option<&pf_collection>, object: pf_object) -> pf_status {
    edit(collection, |editor| editor.capture(editor.collection.optional_object(object)?))
}

/// Discards only what pf_document_animate wrote, or what was written with PF_WRITE_POSE.
pub const PF_DISCARD_POSES: u32 = 1;

/// Takes back the runtime writes to an object and all that is under it or, if `object` is zero, to everything.
/// Transient fields stay. It is no edit, and cannot be undone. `flags` are PF_DISCARD_ bits.
#[unsafe(no_mangle)]
pub extern "C" fn pf_collection_discard(
    collection: Option<&pf_collection>,
    object: pf_object,
    flags: u32,
) -> pf_status {
    peek(collection, |schema, collection| {
        let only_poses = known_flags(flags, PF_DISCARD_POSES)? != 0;
        let top = collection.optional_object(object)?;
        match top {
            Some(top) => collection.record_spawn(top),
            None => collection.try_record_spawns()?,
        }
        let things = top.map(|top| collection.subtree(Some(top), true).into_iter().collect());
        match only_poses {
            true => collection.discard_poses(schema, things.as_ref()),
            false => collection.discard_runtime_writes(schema, things.as_ref()),
        }
    })
}

pub const PF_HANDLE_DEAD: u32 = 0;
pub const PF_HANDLE_OBJECT: u32 = 1;
pub const PF_HANDLE_COMPONENT: u32 = 2;

/// What a handle names in this collection: a PF_HANDLE_ value. A null, stale or foreign one is dead, not an error.
/// A member that was removed, or that its prefab lost, has its old handle when it returns.
#[unsafe(no_mangle)]
pub extern "C" fn pf_handle_kind(
    collection: Option<&pf_collection>,
    handle: pf_handle,
    mut kind: Out<u32>,
) -> pf_status {
    peek(collection, |_, collection| {
        let live = |loc| if collection.is_component(loc) { PF_HANDLE_COMPONENT } else { PF_HANDLE_OBJECT };
        kind.set("kind", collection.find(handle).map_or(PF_HANDLE_DEAD, live))
    })
}

/// The permanent UUID of an object or component.
#[unsafe(no_mangle)]
pub extern "C" fn pf_handle_id(
    collection: Option<&pf_collection>,
    handle: pf_handle,
    mut id: Out<pf_uuid>,
) -> pf_status {
    peek(collection, |_, collection| id.set("id", collection.uuid(collection.thing(handle)?).into()))
}

/// The link of an object or component.
#[unsafe(no_mangle)]
pub extern "C" fn pf_handle_link(
    collection: Option<&pf_collection>,
    handle: pf_handle,
    mut link: Out<pf_link>,
) -> pf_status {
    peek(collection, |_, collection| {
        link.set("link", collection.link(collection.thing(handle)?).map(Into::into).unwrap_or_default())
    })
}
