//! Building a document from a format that the host reads itself.

use std::sync::Arc;

use parking_lot::Mutex;

use super::args::{In, Out, Text, boolean, owned, required};
use super::common::pf_limits;
use super::document::*;
use super::document_animation::pf_channel;
use super::document_parts::{pf_camera, pf_light, pf_node, pf_scene, pf_skin};
use super::growable::Growable;
use super::mesh::pf_mesh;
use super::status::{call, free, pf_status};
use crate::base::{Result, fail};
use crate::model::{Animation, Contents, Document, item_at};

/// Collects the parts of a document, in any order: a part may refer to one that is added later. Each
/// pf_document_builder_add_ call copies its input and returns the new part's index. `name` and `index` may be NULL.
pub struct pf_document_builder {
    contents: Mutex<Contents>,
}

fn append<T>(list: &mut Vec<T>, item: T, index: &mut Out<u32>) {
    index.offer(|| list.len() as u32);
    list.push(item);
}

/// The body of the exports that add a part from a name and one struct.
fn add<D: Growable, T>(
    builder: Option<&pf_document_builder>,
    name: Text,
    (described, what): (In<D>, &str),
    mut index: Out<u32>,
    copy: fn(&D, String) -> Result<T>,
    list: fn(&mut Contents) -> &mut Vec<T>,
) -> pf_status {
    call(|| {
        let item = copy(&described.get(what)?, name_of(name)?)?;
        append(list(&mut required(builder, "builder")?.contents.lock()), item, &mut index);
        Ok(())
    })
}

fn name_of(name: Text) -> Result<String> {
    Ok(name.optional("name")?.unwrap_or_default().to_owned())
}

/// Makes an empty builder, which you own.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_create(mut builder: Out<*mut pf_document_builder>) -> pf_status {
    call(|| {
        builder.required("builder")?.write(owned(pf_document_builder { contents: Mutex::default() }));
        Ok(())
    })
}

/// Adds a node. Names need not be unique, and objects of a node without one get a generated name.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_node(
    builder: Option<&pf_document_builder>,
    name: Text,
    node: In<pf_node>,
    index: Out<u32>,
) -> pf_status {
    add(builder, name, (node, "node"), index, pf_node::copy, |all| &mut all.nodes)
}

/// Adds a scene. Of several with is_default set, the last is the default.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_scene(
    builder: Option<&pf_document_builder>,
    name: Text,
    scene: In<pf_scene>,
    mut index: Out<u32>,
) -> pf_status {
    call(|| {
        let given = scene.get("scene")?;
        let (scene, is_default) = (given.copy(name_of(name)?)?, boolean(given.is_default, "is_default")?);
        let mut all = required(builder, "builder")?.contents.lock();
        if is_default {
            all.default_scene = Some(all.scenes.len() as u32);
        }
        append(&mut all.scenes, scene, &mut index);
        Ok(())
    })
}

/// Adds a mesh from pf_mesh_create or from another document. The mesh is shared, and your reference stays yours.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_mesh(
    builder: Option<&pf_document_builder>,
    mesh: Option<&pf_mesh>,
    mut index: Out<u32>,
) -> pf_status {
    call(|| {
        let mesh = required(mesh, "mesh")?.mesh.clone();
        append(&mut required(builder, "builder")?.contents.lock().meshes, mesh, &mut index);
        Ok(())
    })
}

/// Adds a skin.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_skin(
    builder: Option<&pf_document_builder>,
    name: Text,
    skin: In<pf_skin>,
    index: Out<u32>,
) -> pf_status {
    add(builder, name, (skin, "skin"), index, pf_skin::copy, |all| &mut all.skins)
}

/// Adds a camera, which any number of nodes may use.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_camera(
    builder: Option<&pf_document_builder>,
    name: Text,
    camera: In<pf_camera>,
    index: Out<u32>,
) -> pf_status {
    add(builder, name, (camera, "camera"), index, pf_camera::copy, |all| &mut all.cameras)
}

/// Adds a light, which any number of nodes may use.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_light(
    builder: Option<&pf_document_builder>,
    name: Text,
    light: In<pf_light>,
    index: Out<u32>,
) -> pf_status {
    add(builder, name, (light, "light"), index, pf_light::copy, |all| &mut all.lights)
}

/// Adds a clip. A channel whose keys are out of order, not finite or of the wrong size is an invalid argument.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_add_animation(
    builder: Option<&pf_document_builder>,
    name: Text,
    channels: In<pf_channel>,
    channel_count: usize,
    mut index: Out<u32>,
) -> pf_status {
    call(|| {
        let mut animation = Animation { name: name_of(name)?, ..Animation::default() };
        for (position, channel) in channels.each(channel_count, "channels")?.iter().enumerate() {
            animation.channels.push(channel.copy().map_err(|error| error.within(format_args!("channel {position}")))?);
        }
        append(&mut required(builder, "builder")?.contents.lock().animations, animation, &mut index);
        Ok(())
    })
}

fn set_text(all: &mut Contents, part: pf_part, index: u32, kind: pf_text_kind, text: &str) -> Result<()> {
    fn at<'a, T>(items: &'a mut [T], index: u32, what: &str) -> Result<&'a mut T> {
        item_at(items, index, what)?;
        Ok(&mut items[index as usize])
    }
    match (part, kind) {
        (PF_PART_DOCUMENT, PF_TEXT_EXTRAS) => {
            *at(std::slice::from_mut(&mut all.extras), index, "document")? = text.into()
        }
        (PF_PART_NODE, PF_TEXT_UID) => at(&mut all.nodes, index, "node")?.details_mut().uid = text.into(),
        (PF_PART_NODE, PF_TEXT_EXTRAS) => at(&mut all.nodes, index, "node")?.details_mut().extras = text.into(),
        (PF_PART_SCENE, PF_TEXT_EXTRAS) => at(&mut all.scenes, index, "scene")?.extras = text.into(),
        (PF_PART_SKIN, PF_TEXT_EXTRAS) => at(&mut all.skins, index, "skin")?.extras = text.into(),
        (PF_PART_CAMERA, PF_TEXT_EXTRAS) => at(&mut all.cameras, index, "camera")?.extras = text.into(),
        (PF_PART_LIGHT, PF_TEXT_EXTRAS) => at(&mut all.lights, index, "light")?.extras = text.into(),
        (PF_PART_ANIMATION, PF_TEXT_EXTRAS) => at(&mut all.animations, index, "animation")?.extras = text.into(),
        _ => fail!(InvalidArgument, "text of kind {kind} cannot be set on a part of list {part}"),
    }
    Ok(())
}

/// Sets a node's PF_TEXT_UID, or the PF_TEXT_EXTRAS of the document or of an added part other than a mesh. Extras are
/// JSON, or "" for none. Fails with PF_ERROR_NOT_FOUND past the end of the list.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_set_text(
    builder: Option<&pf_document_builder>,
    part: pf_part,
    index: u32,
    kind: pf_text_kind,
    text: Text,
) -> pf_status {
    call(|| {
        let text = if kind == PF_TEXT_EXTRAS { checked_extras(text.get("text")?)? } else { text.get("text")? };
        set_text(&mut required(builder, "builder")?.contents.lock(), part, index, kind, text)
    })
}

/// Checks the parts and makes a document of them, which you own. The builder keeps them and can go on. `limits` may be
/// NULL. A bad index or a number that is not finite is an invalid argument; it also fails with PF_ERROR_CYCLE, and with
/// PF_ERROR_LIMIT if a scene expands to too many objects. The message names the part.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_build(
    builder: Option<&pf_document_builder>,
    limits: In<pf_limits>,
    mut document: Out<*mut pf_document>,
) -> pf_status {
    call(|| {
        let contents = required(builder, "builder")?.contents.lock().clone();
        let built = Document::new(contents, &limits.limits()?)?;
        document.required("document")?.write(owned(pf_document { document: Arc::new(built) }));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_document_builder_free(builder: Option<Box<pf_document_builder>>) {
    free(builder);
}
