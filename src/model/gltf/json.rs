//! The parts of the glTF schema that we read, bar nodes and animations, which have files of their own.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::animations::Animation;
use super::deep_extras::without_deep_extras;
use super::lenient::{Json, Link, Listed, Name, Whole, list};
use super::mend::mend;
use super::nodes::Nodes;
use super::{Warnings, survey};
use crate::base::{Error, ErrorKind, Limits, Result, fail, text};

pub(super) fn parse(json: &str, limits: &Limits, warnings: &mut Warnings) -> Result<Root> {
    if !json.trim_ascii_start().starts_with('{') {
        fail!(Damaged, "it is not glTF: it starts with neither a JSON object nor a GLB header");
    }
    let shallow = match survey::check_limits(json, limits) {
        Ok(()) => None,
        Err(error) => {
            let shallow = without_deep_extras(json, limits, warnings).ok_or(error)?;
            survey::check_limits(&shallow, limits)?;
            Some(shallow)
        }
    };
    let json = shallow.as_deref().unwrap_or(json);
    parse_strictly(json).or_else(|error| parse_strictly(&mend(json, warnings).ok_or(error)?))
}

fn parse_strictly(json: &str) -> Result<Root> {
    let parsed = serde_json::from_str::<Root>(json);
    // Other versions have other schemas, so the version explains a failure better than the parser does.
    match &parsed {
        Ok(root) => check_version(root.asset.as_ref())?,
        Err(_) => serde_json::from_str::<Header>(json).map_or(Ok(()), |header| check_version(Some(&header.asset)))?,
    }
    parsed.map_err(|cause| Error::new(ErrorKind::Damaged, text::printable(&abridged(&cause.to_string()))))
}

/// The parser quotes a misplaced string in full, and ends with the line.
fn abridged(message: &str) -> String {
    const KEPT: usize = 150;
    if message.len() <= 2 * KEPT {
        return message.to_owned();
    }
    let (head, tail) = (message.floor_char_boundary(KEPT), message.ceil_char_boundary(message.len() - KEPT));
    format!("{}...{}", &message[..head], &message[tail..])
}

fn check_version(asset: Option<&Asset>) -> Result<()> {
    let Some(Asset { version: Name(version), min_version: Name(needed) }) = asset else {
        fail!(Damaged, "it is not glTF: it has no \"asset\"");
    };
    match version.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(0..=1) => fail!(Unsupported, "it is glTF {version:?}; only 2.0 is read"),
        Some(3..) => fail!(TooNew, "it is glTF {version:?}; only 2.0 is read"),
        _ if needed.parse::<f32>().is_ok_and(|needed| needed > 2.0) => {
            fail!(TooNew, "it needs glTF {needed:?}; only 2.0 is read")
        }
        _ => Ok(()),
    }
}

#[derive(Deserialize)]
struct Header {
    asset: Asset,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Asset {
    version: Name,
    min_version: Name,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    asset: Option<Asset>,
    #[serde(deserialize_with = "list")]
    pub extensions_required: Vec<String>,
    pub scene: Link,
    #[serde(deserialize_with = "list")]
    pub scenes: Vec<Scene>,
    pub nodes: Nodes,
    #[serde(deserialize_with = "list")]
    pub meshes: Vec<Mesh>,
    #[serde(deserialize_with = "list")]
    pub skins: Vec<Skin>,
    #[serde(deserialize_with = "list")]
    pub cameras: Vec<Camera>,
    #[serde(deserialize_with = "list")]
    pub animations: Vec<Animation>,
    #[serde(deserialize_with = "list")]
    pub accessors: Vec<Accessor>,
    #[serde(deserialize_with = "list")]
    pub buffer_views: Vec<BufferView>,
    #[serde(deserialize_with = "list")]
    pub buffers: Vec<Buffer>,
    #[serde(deserialize_with = "list")]
    pub materials: Vec<Json>,
    #[serde(deserialize_with = "list")]
    pub textures: Vec<Json>,
    #[serde(deserialize_with = "list")]
    pub samplers: Vec<Json>,
    #[serde(deserialize_with = "list")]
    pub images: Vec<Image>,
    pub extensions: Option<RootExtensions>,
    pub extras: Json,
}

macro_rules! listed {
    ($($type:ty => $what:literal),+ $(,)?) => {
        $(impl Listed for $type {
            const WHAT: &str = $what;
        })+
    };
}

listed! {
    String => "name", Json => "item", Scene => "scene", Mesh => "mesh", Primitive => "primitive", Skin => "skin",
    Camera => "camera", Light => "light", Accessor => "accessor", BufferView => "buffer view", Buffer => "buffer",
    Image => "image",
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub lights: Option<Lights>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    #[serde(deserialize_with = "list")]
    pub lights: Vec<Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Name,
    pub nodes: Option<Vec<Whole>>,
    pub extras: Json,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mesh {
    pub name: Name,
    #[serde(deserialize_with = "list")]
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
    pub extras: Json,
}

/// Accessors by attribute name.
pub type Attributes = BTreeMap<String, Link>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Link,
    pub material: Link,
    pub mode: Link,
    pub targets: Option<Vec<MorphTarget>>,
    pub extensions: Option<BTreeMap<String, Json>>,
}

/// What an extension that compresses a primitive says, as far as they all agree.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Codec {
    pub buffer_view: Whole,
}

/// Old exporters put `extras` among a target's accessors, so the values can be anything.
pub type MorphTarget = BTreeMap<String, Json>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub name: Name,
    pub joints: Option<Vec<Whole>>,
    pub inverse_bind_matrices: Link,
    pub skeleton: Link,
    pub extras: Json,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Camera {
    pub name: Name,
    pub r#type: Name,
    pub perspective: Option<Lens>,
    pub orthographic: Option<Lens>,
    pub extras: Json,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Lens {
    pub yfov: Option<f32>,
    pub aspect_ratio: Option<f32>,
    pub xmag: Option<f32>,
    pub ymag: Option<f32>,
    pub znear: Option<f32>,
    pub zfar: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Light {
    pub name: Name,
    pub r#type: Name,
    pub color: Option<Vec<f32>>,
    pub intensity: Option<f32>,
    pub range: Option<f32>,
    pub spot: Option<Spot>,
    pub extras: Json,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spot {
    pub inner_cone_angle: Option<f32>,
    pub outer_cone_angle: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Link,
    pub byte_offset: Link,
    pub component_type: Whole,
    pub normalized: Option<bool>,
    pub count: Whole,
    pub r#type: String,
    pub min: Option<Vec<Option<f32>>>,
    pub max: Option<Vec<Option<f32>>>,
    pub sparse: Option<Sparse>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: Link,
    pub byte_offset: Link,
    pub component_type: Whole,
}

/// The meshopt extensions describe their compressed bytes with the fields of a view, and three more.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: Whole,
    pub byte_offset: Link,
    pub byte_length: Whole,
    pub byte_stride: Link,
    pub extensions: Option<ViewExtensions>,
    pub count: Whole,
    pub mode: Name,
    pub filter: Name,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Box<BufferView>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Name,
    pub byte_length: Whole,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Image {
    pub name: Name,
    pub uri: Name,
    pub mime_type: Name,
    pub buffer_view: Link,
    pub extras: Json,
}
