//! Reads meshes, leaving their geometry encoded.

use std::ffi::CString;
use std::sync::Arc;

use hashbrown::HashSet;
use serde::Deserialize;

use super::data::Data;
use super::lenient::{Json, Link};
use super::{convert, extensions, json};
use crate::base::{Error, ErrorKind, Result, fail};
use crate::model::document::validate::{brief, referred};
use crate::model::{Accessor, Mesh, Primitive, Stream};

const TRIANGLES: u32 = 4;
const LAST_TOPOLOGY: u32 = 6;

pub fn read(json: json::Mesh, data: &Data, materials: &[Json], required: &HashSet<&str>) -> Result<Mesh> {
    let morph_targets = json.primitives.iter().filter_map(|primitive| primitive.targets.as_ref()).map(Vec::len).max();
    let mut weights = json.weights.unwrap_or_default();
    weights.resize(morph_targets.unwrap_or(0), 0.0);
    let primitives = convert(json.primitives, "primitive", |json| primitive(json, data, materials, required))?;
    Ok(Mesh { name: json.name.0, weights, primitives, extras: json.extras.0, ..Mesh::default() })
}

fn primitive(json: json::Primitive, data: &Data, materials: &[Json], required: &HashSet<&str>) -> Result<Primitive> {
    let topology = json.mode.0.unwrap_or(TRIANGLES);
    if topology > LAST_TOPOLOGY {
        fail!(Damaged, "its mode {topology} is unknown");
    }
    json.material.0.map(|material| referred(materials, material, "material")).transpose()?;

    let own = json.extensions.unwrap_or_default();
    let is_codec =
        |name: &&str| *name == extensions::DRACO || required.contains(name) && !extensions::is_implemented(name);
    let codec = own.keys().map(String::as_str).find(is_codec).map(brief);
    let accessor = |index| data.accessor(index).map(|accessor| unless_compressed(accessor, codec));

    let mut all = streams(json.attributes, None, accessor)?;
    for (target, attributes) in (0..).zip(json.targets.unwrap_or_default()) {
        let numbers = attributes.into_iter().filter(|(_, value)| value.is_number());
        let links = numbers.map(|(name, value)| match Link::deserialize(&value) {
            Ok(link) => Ok((name, link)),
            Err(_) => fail!(Damaged, "there is no accessor {value}"),
        });
        all.extend(streams(links.collect::<Result<_>>()?, Some(target), |index| data.accessor(index).cloned())?);
    }
    Ok(Primitive {
        topology,
        material: json.material.0,
        streams: all,
        indices: json.indices.0.map(accessor).transpose()?,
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
    accessor: impl Fn(u32) -> Result<Arc<Accessor>>,
) -> Result<Vec<Stream>> {
    let stream = |(name, index): (String, u32)| {
        let data = accessor(index).map_err(|error| error.within(format_args!("attribute {name:?}")))?;
        let Ok(name) = CString::new(name) else { fail!(Damaged, "the name of an attribute holds a zero byte") };
        Ok(Stream { name, morph_target, data })
    };
    attributes.into_iter().filter_map(|(name, link)| Some((name, link.0?))).map(stream).collect()
}
