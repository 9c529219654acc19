//! A node, and the rules that turn its values into an object's.

use std::borrow::Cow;

use super::{Document, Stream};
use crate::base::Transform;

/// `children`, `mesh`, `skin`, `camera` and `light` are indices in the document's lists.
#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    /// An identifier that the source keeps from one export to the next, or empty.
    pub uid: String,
    pub transform: Transform,
    pub visible: bool,
    pub children: Vec<u32>,
    pub mesh: Option<u32>,
    /// As authored; `morph_weights` combines them with the mesh's.
    pub weights: Vec<f32>,
    pub skin: Option<u32>,
    pub camera: Option<u32>,
    pub light: Option<u32>,
    /// What animation channels call the light. It indexes nothing, and nodes may share it.
    pub light_id: Option<u32>,
    /// The attributes of GPU instances of the mesh.
    pub instances: Vec<Stream>,
    pub extras: String,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            uid: String::new(),
            transform: Transform::IDENTITY,
            visible: true,
            children: Vec::new(),
            mesh: None,
            weights: Vec::new(),
            skin: None,
            camera: None,
            light: None,
            light_id: None,
            instances: Vec::new(),
            extras: String::new(),
        }
    }
}

impl Node {
    /// The name of its objects, given its own index in the document.
    pub fn name_or_generated(&self, index: u32) -> Cow<'_, str> {
        if self.name.is_empty() { Cow::Owned(format!("Node {index}")) } else { Cow::Borrowed(&self.name) }
    }

    /// One weight for each morph target of its mesh: the node's as far as they go, then the mesh's.
    pub fn morph_weights(&self, document: &Document) -> Vec<f32> {
        let defaults = self.mesh.map_or(&[][..], |mesh| &document.meshes[mesh as usize].weights);
        defaults.iter().enumerate().map(|(target, default)| *self.weights.get(target).unwrap_or(default)).collect()
    }

    /// The identifier that light channels drive, which counts only on a node with a light.
    pub fn animated_light_id(&self) -> Option<u32> {
        self.light.and(self.light_id)
    }
}
