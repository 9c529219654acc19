//! Reads nodes. Each takes its final form as it is parsed, since a file may hold very many.

use serde::{Deserialize, Deserializer};

use super::data::Data;
use super::json::Attributes;
use super::lenient::{self, Json, Link, Listed, Name, Whole};
use super::{Warnings, matrix, meshes};
use crate::base::{Result, Transform};
use crate::import::Node;
use crate::import::validate::label;

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonNode {
    name: Name,
    uid: Name,
    children: Option<Vec<Whole>>,
    matrix: Option<[f32; 16]>,
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    mesh: Link,
    weights: Option<Vec<f32>>,
    skin: Link,
    camera: Link,
    extensions: Option<Extensions>,
    extras: Json,
}

impl Listed for JsonNode {
    const WHAT: &str = "node";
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
pub struct Nodes {
    nodes: Vec<Node>,
    /// These wait for the accessors, which may come later in the file.
    instanced: Vec<(usize, Attributes)>,
    sheared: Vec<usize>,
}

impl<'de> Deserialize<'de> for Nodes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut nodes = Self::default();
        lenient::for_each(input, |node| nodes.add(node))?;
        Ok(nodes)
    }
}

impl Nodes {
    fn add(&mut self, node: JsonNode) {
        let (index, extensions) = (self.nodes.len(), node.extensions.unwrap_or_default());
        // Some exporters write an identity matrix beside the real transform.
        let (transform, sheared) = match node.matrix.filter(|matrix| *matrix != glam::Mat4::IDENTITY.to_cols_array()) {
            Some(matrix) => matrix::decompose(&matrix),
            None => {
                let translation = node.translation.unwrap_or(Transform::IDENTITY.translation);
                let rotation = node.rotation.unwrap_or(Transform::IDENTITY.rotation);
                (Transform { translation, rotation, scale: node.scale.unwrap_or(Transform::IDENTITY.scale) }, false)
            }
        };
        self.sheared.extend(sheared.then_some(index));
        self.instanced.extend(extensions.instancing.map(|instancing| (index, instancing.attributes)));
        let light = extensions.lights.and_then(|lights| lights.light.0);
        self.nodes.push(Node {
            name: node.name.0,
            uid: node.uid.0,
            transform,
            visible: extensions.visibility.and_then(|visibility| visibility.visible).unwrap_or(true),
            children: lenient::indices(node.children),
            mesh: node.mesh.0,
            weights: node.weights.unwrap_or_default(),
            skin: node.skin.0,
            camera: node.camera.0,
            light,
            light_id: light,
            instances: Vec::new(),
            extras: node.extras.0,
        });
    }

    pub fn finish(mut self, data: &Data, warnings: &mut Warnings) -> Result<Vec<Node>> {
        for index in self.sheared {
            let node = label("node", index, &self.nodes[index].name);
            warnings.add(format_args!("{node}: its matrix has shear, which a transform cannot hold"));
        }
        for (index, attributes) in self.instanced {
            let node = &mut self.nodes[index];
            let streams = meshes::streams(attributes, None, |accessor| data.accessor(accessor).cloned());
            node.instances = streams.map_err(|error| error.within(label("node", index, &node.name)))?;
        }
        Ok(self.nodes)
    }
}
