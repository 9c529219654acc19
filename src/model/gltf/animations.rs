//! Reads animations, including those that name their targets with KHR_animation_pointer.

use std::ffi::CString;

use serde::Deserialize;

use super::data::Data;
use super::lenient::{Json, Link, Listed, Name, Whole, list};
use super::{Warnings, convert, json};
use crate::base::{Result, fail};
use crate::model::document::validate::{label, referred};
use crate::model::{self, Interpolation, Property, Subject, Target};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    name: Name,
    #[serde(deserialize_with = "list")]
    channels: Vec<Channel>,
    #[serde(deserialize_with = "list")]
    samplers: Vec<Sampler>,
    extras: Json,
}

#[derive(Deserialize)]
struct Channel {
    sampler: Whole,
    target: JsonTarget,
}

#[derive(Deserialize)]
struct Sampler {
    input: Whole,
    output: Whole,
    #[serde(default)]
    interpolation: Name,
}

impl Listed for Animation {
    const WHAT: &str = "animation";
}

impl Listed for Channel {
    const WHAT: &str = "channel";
}

impl Listed for Sampler {
    const WHAT: &str = "sampler";
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonTarget {
    node: Link,
    path: Name,
    extensions: Option<TargetExtensions>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pointer: Option<Pointer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pointer {
    pointer: Name,
}

pub fn read(
    all: Vec<Animation>,
    lights: &[json::Light],
    data: &mut Data,
    warnings: &mut Warnings,
) -> Result<Vec<model::Animation>> {
    convert(all.into_iter().enumerate(), "animation", |(index, json)| {
        let channels = convert(json.channels.iter().enumerate(), "channel", |(position, channel)| {
            let sampler = referred(&json.samplers, channel.sampler.0, "sampler")?;
            let Some(target) = target(&channel.target) else { return Ok(None) };
            if target.property.subject() == Subject::Light {
                referred(lights, target.index, "light")?;
            }
            let (times, values) = (data.series(sampler.input.0)?, data.series(sampler.output.0)?);
            let made = interpolation(&sampler.interpolation.0)
                .and_then(|interpolation| model::Channel::new(target, interpolation, times, values));
            // One unplayable channel should not cost the artist the whole model.
            let animation = label("animation", index, &json.name.0);
            let warn = |error| warnings.add(format_args!("{animation}: channel {position} is left out: {error}"));
            Ok(made.map_err(warn).ok())
        })?;
        let channels = channels.into_iter().flatten().collect();
        Ok(model::Animation { name: json.name.0, channels, extras: json.extras.0 })
    })
}

fn interpolation(name: &str) -> Result<Interpolation> {
    match name {
        "LINEAR" | "" => Ok(Interpolation::Linear),
        "STEP" => Ok(Interpolation::Step),
        "CUBICSPLINE" => Ok(Interpolation::Cubic),
        _ => fail!(Unsupported, "its interpolation {name:?} is unknown"),
    }
}

/// The specification says to ignore a channel whose target is left to an extension that the reader lacks.
fn target(json: &JsonTarget) -> Option<Target> {
    let Some(Pointer { pointer: Name(pointer) }) = json.extensions.as_ref().and_then(|all| all.pointer.as_ref()) else {
        return Some(Target::new(node_property(&json.path.0)?, json.node.0?));
    };
    let other =
        || Some(Target { pointer: Some(CString::new(pointer.as_str()).ok()?), ..Target::new(Property::Other, 0) });
    known_pointer(pointer).or_else(other)
}

fn node_property(path: &str) -> Option<Property> {
    match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        "weights" => Some(Property::Weights),
        "extensions/KHR_node_visibility/visible" => Some(Property::Visible),
        _ => None,
    }
}

fn known_pointer(pointer: &str) -> Option<Target> {
    let pointer = pointer.strip_prefix("/extensions/KHR_lights_punctual").unwrap_or(pointer);
    let (list, rest) = pointer.strip_prefix('/')?.split_once('/')?;
    let (index, path) = rest.split_once('/')?;
    let (path, first_weight) = match path.strip_prefix("weights/") {
        Some(weight) => ("weights", weight.parse().ok()?),
        None => (path, 0),
    };
    let property = match (list, path) {
        ("nodes", _) => node_property(path)?,
        ("meshes", "weights") => Property::MeshWeights,
        ("lights", "color") => Property::LightColor,
        ("lights", "intensity") => Property::LightIntensity,
        ("lights", "range") => Property::LightRange,
        ("lights", "spot/innerConeAngle") => Property::LightInnerConeAngle,
        ("lights", "spot/outerConeAngle") => Property::LightOuterConeAngle,
        ("cameras", "perspective/yfov") => Property::CameraYFov,
        ("cameras", "perspective/aspectRatio") => Property::CameraAspectRatio,
        ("cameras", "orthographic/xmag") => Property::CameraXMag,
        ("cameras", "orthographic/ymag") => Property::CameraYMag,
        ("cameras", "perspective/znear" | "orthographic/znear") => Property::CameraZNear,
        ("cameras", "perspective/zfar" | "orthographic/zfar") => Property::CameraZFar,
        _ => return None,
    };
    Some(Target { first_weight, ..Target::new(property, index.parse().ok()?) })
}
