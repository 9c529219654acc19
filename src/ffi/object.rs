//! Objects.

use std::ffi::{c_char, c_void};

use super::args::{In, Out, Text, boolean, known_flags, owned, required};
use super::buffer::pf_buffer;
use super::collection::{edit, edit_part, edit_to_make, peek, pf_collection, pf_component, pf_object};
use super::common::{pf_matrix, pf_transform};
use super::prefab::pf_prefab;
use super::report::pf_report;
use super::status::{call, pf_status};
use crate::base::Result;
use crate::collection::Aspect;
use crate::edit::{has_left, set_struct_at_runtime};
use crate::schema::TRANSFORM;

/// Makes an object, as the last child of `parent`, or a root if that is zero. Names need not be unique.
/// Fails with PF_ERROR_REFUSED for a second root in a prefab, and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_create(
    collection: Option<&pf_collection>,
    parent: pf_object,
    name: Text,
    object: Out<pf_object>,
) -> pf_status {
    edit_to_make(collection, object, |editor| {
        editor.create_object(editor.collection.optional_object(parent)?, name.get("name")?)
    })
}

/// Destroys an object and its subtree. For a member this records a removal, which can be reverted; own things below
/// it are gone for good. Fails with PF_ERROR_REFUSED for the root of a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_destroy(collection: Option<&pf_collection>, object: pf_object) -> pf_status {
    call(|| required(collection, "collection")?.collection.destroy_objects(&[object]))
}

/// Moves or reorders: puts the object under `parent` (zero for a root), just before its child `before` (zero for
/// last). The local transform stays. Fails with PF_ERROR_CYCLE under its own descendant, and PF_ERROR_REFUSED if a
/// member would leave its innermost instance, which pf_object_reparent can allow, or a prefab would have another root.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_move(
    collection: Option<&pf_collection>,
    object: pf_object,
    parent: pf_object,
    before: pf_object,
) -> pf_status {
    edit(collection, |editor| {
        let collection = &*editor.collection;
        editor.place(
            collection.object(object)?,
            collection.optional_object(parent)?,
            collection.optional_object(before)?,
        )
    })
}

/// Copies a subtree with new UUIDs, as the last child of `parent` in `target`, which may be the same collection.
/// References inside it follow the copy. Instances stay instances, with their overrides; other members become own
/// things. Runtime writes are not copied. Fails as pf_prefab_instantiate does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_duplicate(
    collection: Option<&pf_collection>,
    object: pf_object,
    target: Option<&pf_collection>,
    parent: pf_object,
    mut copy: Out<pf_object>,
) -> pf_status {
    call(|| {
        let made = required(collection, "collection")?.collection.duplicate(
            object,
            &required(target, "target")?.collection,
            parent,
        )?;
        copy.offer(|| made);
        Ok(())
    })
}

/// Writes a subtree as text for pf_object_paste: what pf_object_duplicate would copy, without anything below `object`
/// that is marked "do not save". The text is a scene file with one root. You own the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_copy(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut buffer: Out<*mut pf_buffer>,
) -> pf_status {
    call(|| {
        let buffer = buffer.required("buffer")?;
        buffer.write(owned(required(collection, "collection")?.collection.copy_text(&[object])?.into()));
        Ok(())
    })
}

/// Adds the subtree that pf_object_copy wrote, in any cache or process, with new UUIDs, as the last child of `parent`
/// or as a root. `size` counts no zero byte. A reference that leaves the subtree binds to whatever has that UUID here.
/// Prefabs are loaded, and the report and errors are, as for pf_collection_load_memory. It also fails as
/// pf_prefab_instantiate does, and with PF_ERROR_REFUSED if the text is not one subtree.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_paste(
    collection: Option<&pf_collection>,
    parent: pf_object,
    bytes: In<c_void>,
    size: usize,
    mut object: Out<pf_object>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let collection = &required(collection, "collection")?.collection;
        let (pasted, entries) = collection.paste_text(bytes.bytes(size, "bytes")?, parent, false)?;
        object.offer(|| pasted[0]);
        report.report(entries);
        Ok(())
    })
}

/// Makes the instance with this root, which may be a placeholder, an instance of `prefab`. On the root of a variant,
/// this rebases it. On the root of a nested instance it is a swap: an override with the path "prefab", which can be
/// reverted and applied. Members are matched by a common origin, then by name path. Those that match keep their UUIDs,
/// handles and overrides, here and in every dependent file, and are reported as PF_ENTRY_ID_MAPPED. The others are
/// reported as PF_ENTRY_MEMBER_LOST, and their overrides become orphans. Fails with PF_ERROR_REFUSED for any other
/// object, PF_ERROR_CYCLE if a prefab would be inside itself, and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_replace_prefab(
    collection: Option<&pf_collection>,
    object: pf_object,
    prefab: Option<&pf_prefab>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let prefab = &required(prefab, "prefab")?.inside.collection;
        required(collection, "collection")?
            .collection
            .replace_prefab(object, prefab)
            .map(|entries| report.report(entries))
    })
}

/// Also unpacks nested instances, and the base of a variant.
pub const PF_UNPACK_COMPLETELY: u32 = 1;

/// Makes the members of the instance with this root the collection's own. Nothing visible changes, nor any UUID or
/// handle. `flags` are PF_UNPACK_ bits. Fails with PF_ERROR_REFUSED for anything but an instance root, for a
/// placeholder, and while a member has an orphaned parent override, which an own object could not keep.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_unpack(collection: Option<&pf_collection>, object: pf_object, flags: u32) -> pf_status {
    edit(collection, |editor| {
        editor.unpack(editor.collection.object(object)?, known_flags(flags, PF_UNPACK_COMPLETELY)? != 0)
    })
}

/// The parent, or zero for a root.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_parent(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut parent: Out<pf_object>,
) -> pf_status {
    peek(collection, |_, collection| parent.found("parent", collection, collection.parent(collection.object(object)?)))
}

/// Lists the children in order or, if `object` is zero, the collection's roots.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_children(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut children: Out<pf_object>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    peek(collection, |_, collection| {
        let found = collection.children(collection.optional_object(object)?);
        children.list(capacity, count, found.into_iter().map(|loc| collection.handle(loc)))
    })
}

/// Lists the components of one type or, if `type_name` is NULL, all of them: the inherited first, then as added.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_components(
    collection: Option<&pf_collection>,
    object: pf_object,
    type_name: Text,
    mut components: Out<pf_component>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    peek(collection, |_, collection| {
        let (wanted, found) = (type_name.optional("type_name")?, collection.components(collection.object(object)?));
        let found = found.into_iter().filter(|loc| wanted.is_none_or(|wanted| **collection.name(*loc) == *wanted));
        components.list(capacity, count, found.map(|loc| collection.handle(loc)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_object_name(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    peek(collection, |_, collection| text.text(capacity, length, collection.name(collection.object(object)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_name(collection: Option<&pf_collection>, object: pf_object, name: Text) -> pf_status {
    edit_part(collection, &[object], |editor| editor.set_name(editor.collection.object(object)?, name.get("name")?))
}

/// Its own visibility flag is set.
pub const PF_OBJECT_VISIBLE: u32 = 1;
/// It and its subtree stay out of files and prefabs.
pub const PF_OBJECT_DO_NOT_SAVE: u32 = 2;
/// It is the root of an instance that this collection placed.
pub const PF_OBJECT_INSTANCE_ROOT: u32 = 4;
/// It is part of an instance, as its root or below; otherwise it is the collection's own.
pub const PF_OBJECT_MEMBER: u32 = 8;
/// It is the root of an instance whose prefab is missing.
pub const PF_OBJECT_PLACEHOLDER: u32 = 16;
/// It is a member, and the root of an instance that a prefab placed.
pub const PF_OBJECT_NESTED_ROOT: u32 = 32;
/// It is a member that this collection has moved out of its instance.
pub const PF_OBJECT_LEFT_INSTANCE: u32 = 64;

/// PF_OBJECT_ bits. Later versions may set more.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_flags(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut flags: Out<u32>,
) -> pf_status {
    peek(collection, |_, collection| {
        let loc = collection.object(object)?;
        let is_member = collection.instance(loc).is_some();
        let facts = [
            (PF_OBJECT_VISIBLE, collection.visible(loc)),
            (PF_OBJECT_DO_NOT_SAVE, collection.record(loc).is_some_and(|record| record.do_not_save)),
            (PF_OBJECT_INSTANCE_ROOT, is_member && loc.is_root()),
            (PF_OBJECT_MEMBER, is_member),
            (PF_OBJECT_PLACEHOLDER, collection.is_placeholder(loc)),
            (PF_OBJECT_NESTED_ROOT, !loc.is_root() && collection.prefab_at(loc).is_some()),
            (PF_OBJECT_LEFT_INSTANCE, has_left(collection, loc)),
        ];
        flags.set("flags", facts.into_iter().filter(|(_, holds)| *holds).map(|(bit, _)| bit).sum())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_visible(
    collection: Option<&pf_collection>,
    object: pf_object,
    visible: u32,
) -> pf_status {
    edit_part(collection, &[object], |editor| {
        editor.set_object_aspect(
            editor.collection.object(object)?,
            Aspect::Visible,
            &[boolean(visible, "visible")?.into()],
        )
    })
}

/// Effective visibility: whether it and all its ancestors are visible.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_is_shown(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut shown: Out<u32>,
) -> pf_status {
    peek(collection, |_, collection| shown.set("shown", collection.is_shown(collection.object(object)?).into()))
}

/// Fails with PF_ERROR_REFUSED for a prefab's root, or a subtree that holds only part of an instance.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_do_not_save(
    collection: Option<&pf_collection>,
    object: pf_object,
    do_not_save: u32,
) -> pf_status {
    edit_part(collection, &[object], |editor| {
        editor.set_do_not_save(editor.collection.object(object)?, boolean(do_not_save, "do_not_save")?)
    })
}

/// The local transform, runtime writes included.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_transform(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut transform: Out<pf_transform>,
) -> pf_status {
    peek(collection, |_, collection| {
        transform.set("transform", collection.transform(collection.object(object)?).into())
    })
}

/// Writes the local transform, and records those of its three parts that differ from the live ones. So to keep
/// the result of runtime writes, as after a drag, use pf_collection_capture or the three setters below.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_transform(
    collection: Option<&pf_collection>,
    object: pf_object,
    transform: Option<&pf_transform>,
) -> pf_status {
    edit_part(collection, &[object], |editor| {
        editor.set_transform(editor.collection.object(object)?, &(*required(transform, "transform")?).into())
    })
}

/// As pf_object_set_transform, but a runtime write: it records nothing, and in a prefab it reaches no instance.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_transform_runtime(
    collection: Option<&pf_collection>,
    object: pf_object,
    transform: Option<&pf_transform>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (bytes, loc) = (bytemuck::bytes_of(required(transform, "transform")?), collection.object(object)?);
        set_struct_at_runtime(schema, collection, loc, &schema.types()[TRANSFORM], bytes)
    })
}

fn set_part(
    collection: Option<&pf_collection>,
    object: pf_object,
    aspect: Aspect,
    floats: impl FnOnce() -> Result<Vec<f32>>,
) -> pf_status {
    edit_part(collection, &[object], |editor| {
        editor.set_object_aspect(editor.collection.object(object)?, aspect, bytemuck::cast_slice(&floats()?))
    })
}

/// Sets the translation from three floats. Like every field setter, it records the value even if it is the same.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_translation(
    collection: Option<&pf_collection>,
    object: pf_object,
    xyz: In<f32>,
) -> pf_status {
    set_part(collection, object, Aspect::TRANSLATION, || xyz.slice(3, "xyz").map(Vec::from))
}

/// Sets the rotation from four floats.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_rotation(
    collection: Option<&pf_collection>,
    object: pf_object,
    xyzw: In<f32>,
) -> pf_status {
    set_part(collection, object, Aspect::ROTATION, || xyzw.slice(4, "xyzw").map(Vec::from))
}

/// Sets the scale from three floats.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_scale(
    collection: Option<&pf_collection>,
    object: pf_object,
    xyz: In<f32>,
) -> pf_status {
    set_part(collection, object, Aspect::SCALE, || xyz.slice(3, "xyz").map(Vec::from))
}

/// The world matrix, computed from its ancestors now. For many objects, use pf_collection_world.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_world(
    collection: Option<&pf_collection>,
    object: pf_object,
    mut world: Out<pf_matrix>,
) -> pf_status {
    peek(collection, |_, collection| world.set("world", collection.world_matrix(collection.object(object)?).into()))
}

/// Sets the local transform that gives the object this world matrix, as pf_object_set_transform does. Shear is lost.
/// Fails with PF_ERROR_REFUSED if the matrix is not finite, or an ancestor has a scale of zero.
#[unsafe(no_mangle)]
pub extern "C" fn pf_object_set_world(
    collection: Option<&pf_collection>,
    object: pf_object,
    world: Option<&pf_matrix>,
) -> pf_status {
    edit_part(collection, &[object], |editor| {
        editor.set_world(editor.collection.object(object)?, glam::Mat4::from_cols_array(&required(world, "world")?.m))
    })
}
