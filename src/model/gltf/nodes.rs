//! Reads nodes. Each is parsed straight into its final place, since a file may hold very many.

use std::fmt;

use glam::Mat4;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::data::Data;
use super::json::Attributes;
use super::lenient::{self, Floats, Json, Link, Name};
use super::{Warnings, matrix, meshes};
use crate::base::platform::pages;
use crate::base::{Result, Transform};
use crate::model::Node;
use crate::model::document::validate::label;

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Name,
    Uid,
    Children,
    Matrix,
    Translation,
    Rotation,
    Scale,
    Mesh,
    Weights,
    Skin,
    Camera,
    Extensions,
    Extras,
    #[serde(other)]
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Extensions {
    #[serde(rename = "KHR_lights_punctual")]
    lights: Option<LightUse>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LightUse {
    light: Link,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Instancing {
    attributes: Attributes,
}

#[derive(Default)]
pub(super) struct Nodes {
    nodes: Vec<Node>,
    /// These wait for the accessors, which may come later in the file.
    instanced: Vec<(usize, Attributes)>,
    sheared: Vec<usize>,
}

impl<'de> Deserialize<'de> for Nodes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        lenient::collect::<_, Self>(input, "node", Self::default())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Nodes {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_map(self)
    }
}

/// Reads one more node.
impl<'de> Visitor<'de> for &mut Nodes {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let index = self.nodes.len();
        pages::populate_ahead(&mut self.nodes);
        self.nodes.push(Node::default());
        let (node, mut authored_matrix, mut extensions) = (&mut self.nodes[index], None, None);
        let (no_matrix, identity) = (Mat4::IDENTITY.to_cols_array(), &Transform::IDENTITY);
        while let Some(key) = fields.next_key()? {
            match key {
                Key::Name => node.name = fields.next_value::<Name>()?.0,
                Key::Uid => node.details_mut().uid = fields.next_value::<Name>()?.0,
                Key::Children => node.children = lenient::indices(fields.next_value()?),
                Key::Matrix => floats(&mut fields, authored_matrix.insert(no_matrix), &no_matrix)?,
                Key::Translation => floats(&mut fields, &mut node.transform.translation, &identity.translation)?,
                Key::Rotation => floats(&mut fields, &mut node.transform.rotation, &identity.rotation)?,
                Key::Scale => floats(&mut fields, &mut node.transform.scale, &identity.scale)?,
                Key::Mesh => node.mesh = fields.next_value::<Link>()?.0,
                Key::Weights => node.details_mut().weights = fields.next_value::<Option<_>>()?.unwrap_or_default(),
                Key::Skin => node.skin = fields.next_value::<Link>()?.0,
                Key::Camera => node.details_mut().camera = fields.next_value::<Link>()?.0,
                Key::Extras => node.details_mut().extras = fields.next_value::<Json>()?.0,
                Key::Extensions => extensions = fields.next_value()?,
                Key::Unknown => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        if let Some(Extensions { lights, visibility, instancing }) = extensions {
            if let Some(LightUse { light: Link(light) }) = lights {
                let details = node.details_mut();
                (details.light, details.light_id) = (light, light);
            }
            node.visible = visibility.and_then(|visibility| visibility.visible).unwrap_or(true);
            self.instanced.extend(instancing.map(|instancing| (index, instancing.attributes)));
        }
        // Some exporters write an identity matrix beside the real transform.
        if let Some(authored) = authored_matrix.filter(|authored| *authored != no_matrix) {
            let (transform, sheared) = matrix::decompose(&authored);
            node.transform = transform;
            self.sheared.extend(sheared.then_some(index));
        }
        Ok(())
    }
}

fn floats<'de, A: MapAccess<'de>>(fields: &mut A, into: &mut [f32], if_null: &[f32]) -> Result<(), A::Error> {
    fields.next_value_seed(Floats { into, if_null })
}

impl Nodes {
    pub fn finish(mut self, data: &Data, warnings: &mut Warnings) -> Result<Vec<Node>> {
        for index in self.sheared {
            let node = label("node", index, &self.nodes[index].name);
            warnings.add(format_args!("{node}: its matrix has shear, which a transform cannot hold"));
        }
        for (index, attributes) in self.instanced {
            let node = &mut self.nodes[index];
            let streams = meshes::streams(attributes, None, &|accessor| data.accessor(accessor).cloned(), warnings);
            let streams = streams.map_err(|error| error.within(label("node", index, &node.name)))?;
            let counts = streams.iter().map(|stream| stream.data.count());
            if let Some((least, most)) = counts.clone().min().zip(counts.max()).filter(|(least, most)| least != most) {
                warnings.add(format_args!(
                    "{}: its EXT_mesh_gpu_instancing attributes have unequal counts, from {least} to {most}",
                    label("node", index, &node.name)
                ));
            }
            node.details_mut().instances = streams;
        }
        Ok(self.nodes)
    }
}
