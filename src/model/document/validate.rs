//! Checks that the parts of a document refer to each other correctly and hold finite numbers.

use std::fmt::{self, Display};

use super::animation::Subject;
use crate::base::{Error, ErrorKind, Result, fail};
use crate::model::{Animation, Contents, Node, Skin};

/// As much of a name as a message needs.
pub(crate) fn brief(name: &str) -> &str {
    &name[..name.floor_char_boundary(100)]
}

/// How a message names one item of a list: `node 3 "Arm"`.
pub(crate) fn label<'a>(what: &'a str, index: usize, name: &'a str) -> impl Display + 'a {
    fmt::from_fn(move |out| match name {
        "" => write!(out, "{what} {index}"),
        _ => write!(out, "{what} {index} {:?}", brief(name)),
    })
}

/// Looks up an index that a caller passed.
pub fn item_at<'a, T>(items: &'a [T], index: u32, what: &str) -> Result<&'a T> {
    let absent =
        || Error::new(ErrorKind::NotFound, format!("there is no {what} {index}; the count is {}", items.len()));
    items.get(index as usize).ok_or_else(absent)
}

/// Looks up an index that is part of the data.
pub(crate) fn referred<'a, T>(items: &'a [T], index: u32, what: &str) -> Result<&'a T> {
    item_at(items, index, what).map_err(|error| Error::new(ErrorKind::InvalidArgument, &error.message))
}

fn check_indices<'a, T>(items: &[T], indices: impl IntoIterator<Item = &'a u32>, what: &str) -> Result<()> {
    indices.into_iter().try_for_each(|&index| referred(items, index, what).map(drop))
}

fn check_finite(numbers: &[f32], what: &str) -> Result<()> {
    if !numbers.iter().all(|number| number.is_finite()) {
        fail!(InvalidArgument, "a number in its {what} is not finite");
    }
    Ok(())
}

fn check_each<T>(items: &[T], what: &str, name: fn(&T) -> &str, check: impl Fn(&T) -> Result<()>) -> Result<()> {
    let named = |(index, item)| check(item).map_err(|error| error.within(label(what, index, name(item))));
    items.iter().enumerate().try_for_each(named)
}

pub(crate) fn check(all: &Contents) -> Result<()> {
    check_indices(&all.scenes, &all.default_scene, "scene").map_err(|error| error.within("the default scene"))?;
    check_each(&all.nodes, "node", |node| &node.name, |node| check_node(all, node))?;
    check_each(&all.scenes, "scene", |scene| &scene.name, |scene| check_indices(&all.nodes, &scene.roots, "node"))?;
    check_each(&all.meshes, "mesh", |mesh| &mesh.name, |mesh| check_finite(&mesh.weights, "morph weights"))?;
    check_each(&all.skins, "skin", |skin| &skin.name, |skin| check_skin(all, skin))?;
    check_each(&all.cameras, "camera", |camera| &camera.name, |camera| check_finite(&camera.numbers(), "projection"))?;
    check_each(&all.lights, "light", |light| &light.name, |light| check_finite(&light.numbers(), "properties"))?;
    check_each(&all.animations, "animation", |clip| &clip.name, |clip| check_animation(all, clip))
}

fn check_node(all: &Contents, node: &Node) -> Result<()> {
    check_finite(bytemuck::cast_slice(std::slice::from_ref(&node.transform)), "transform")?;
    check_indices(&all.nodes, &node.children, "node")?;
    check_indices(&all.meshes, &node.mesh, "mesh")?;
    check_indices(&all.skins, &node.skin, "skin")?;
    let Some(details) = &node.details else { return Ok(()) };
    check_finite(&details.weights, "morph weights")?;
    check_indices(&all.cameras, &details.camera, "camera")?;
    check_indices(&all.lights, &details.light, "light")
}

fn check_skin(all: &Contents, skin: &Skin) -> Result<()> {
    let (joints, matrices) = (skin.joints.len(), skin.inverse_bind_matrices.len());
    if joints != matrices {
        fail!(InvalidArgument, "it has {joints} joints but {matrices} inverse bind matrices");
    }
    check_finite(skin.inverse_bind_matrices.as_flattened(), "inverse bind matrices")?;
    check_indices(&all.nodes, skin.joints.iter().chain(&skin.skeleton), "node")
}

fn check_animation(all: &Contents, animation: &Animation) -> Result<()> {
    for (index, channel) in animation.channels.iter().enumerate() {
        let target = [&channel.target().index];
        let checked = match channel.target().property.subject() {
            Subject::Node => check_indices(&all.nodes, target, "node"),
            Subject::Mesh => check_indices(&all.meshes, target, "mesh"),
            Subject::Camera => check_indices(&all.cameras, target, "camera"),
            Subject::Light | Subject::Other => Ok(()),
        };
        checked.map_err(|error| error.within(label("channel", index, "")))?;
    }
    Ok(())
}
