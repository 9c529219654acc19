//! Reads meshes, leaving their geometry encoded.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::sync::Arc;

use hashbrown::HashSet;

use super::data::Data;
use super::lenient::{Json, Link};
use super::{Warnings, convert, extensions, json};
use crate::base::{Error, ErrorKind, Result, fail};
use crate::model::document::names;
use crate::model::document::validate::{brief, referred};
use crate::model::{Accessor, Mesh, Primitive, Stream};

const TRIANGLES: u32 = 4;
const LAST_TOPOLOGY: u32 = 6;

pub fn read(
    json: json::Mesh,
    data: &Data,
    materials: &[Json],
    required: &HashSet<&str>,
    warnings: &mut Warnings,
) -> Result<Mesh> {
    let morph_targets = json.primitives.iter().filter_map(|primitive| primitive.targets.as_ref()).map(Vec::len).max();
    let mut weights = json.weights.unwrap_or_default();
    weights.resize(morph_targets.unwrap_or(0), 0.0);
    let primitives =
        convert(json.primitives, "primitive", |json| primitive(json, data, materials, required, warnings))?;
    Ok(Mesh { name: json.name.0, weights, primitives, extras: json.extras.0, ..Mesh::default() })
}

fn primitive(
    json: json::Primitive,
    data: &Data,
    materials: &[Json],
    required: &HashSet<&str>,
    warnings: &mut Warnings,
) -> Result<Primitive> {
    let topology = json.mode.0.unwrap_or(TRIANGLES);
    if topology > LAST_TOPOLOGY {
        fail!(Damaged, "its mode {topology} is unknown");
    }
    json.material.0.map(|material| referred(materials, material, "material")).transpose()?;

    let own = json.extensions.unwrap_or_default();
    let is_codec =
        |name: &&str| *name == extensions::DRACO || required.contains(name) && !extensions::is_implemented(name);
    let codec = own.keys().map(String::as_str).find(is_codec);
    let compressed = codec.and_then(|codec| serde_json::from_str::<json::Codec>(&own[codec].0).ok());
    let compressed = compressed.and_then(|codec| Some(data.view(codec.buffer_view.0).ok()?.0));
    let codec = codec.map(brief);
    let accessor = |index| data.accessor(index).map(|accessor| unless_compressed(accessor, codec));

    let mut all = streams(json.attributes, None, &accessor, warnings)?;
    for (target, attributes) in (0..).zip(json.targets.unwrap_or_default()) {
        let mut links = BTreeMap::new();
        for (name, Json(value)) in attributes.into_iter().filter(|(_, Json(value))| value.parse::<f64>().is_ok()) {
            let Ok(link) = serde_json::from_str::<Link>(&value) else {
                fail!(Damaged, "there is no accessor {}", brief(&value))
            };
            links.insert(name, link);
        }
        all.extend(streams(links, Some(target), &|index| data.accessor(index).cloned(), warnings)?);
    }
    Ok(Primitive {
        topology,
        material: json.material.0,
        streams: all,
        indices: json.indices.0.map(accessor).transpose()?,
        compressed,
    })
}

/// Under a codec, an accessor without a view does not mean zeros: its data is in a form that we cannot decode.
fn unless_compressed(accessor: &Arc<Accessor>, codec: Option<&str>) -> Arc<Accessor> {
    match (codec, &accessor.dense) {
        (Some(codec), Ok(None)) => {
            let message = format!("its data needs the extension {codec:?}, which is not implemented");
            Arc::new(Accessor { dense: Err(Error::new(ErrorKind::Unsupported, message)), ..(**accessor).clone() })
        }
        _ => accessor.clone(),
    }
}

pub fn streams(
    attributes: json::Attributes,
    morph_target: Option<u32>,
    accessor: &dyn Fn(u32) -> Result<Arc<Accessor>>,
    warnings: &mut Warnings,
) -> Result<Vec<Stream>> {
    let mut cleaned = BTreeMap::new();
    for (mut name, index) in attributes.into_iter().filter_map(|(name, link)| Some((name, link.0?))) {
        if names::clean(&mut name) {
            warnings.add(format_args!("attribute {:?}: its name held a zero byte", brief(&name)));
        }
        cleaned.entry(name).or_insert(index);
    }
    let stream = |(name, index): (String, u32)| {
        let data = accessor(index).map_err(|error| error.within(format_args!("attribute {name:?}")))?;
        Ok(Stream { name: CString::new(name).expect("the name should be clean"), morph_target, data })
    };
    cleaned.into_iter().map(stream).collect()
}
