//! A node, and the rules that turn its values into an object's.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::base::Transform;
use crate::model::{Document, Stream};

/// `children`, `mesh` and `skin` are indices in the document's lists.
#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    pub transform: Transform,
    pub visible: bool,
    pub children: Vec<u32>,
    pub mesh: Option<u32>,
    pub skin: Option<u32>,
    /// Out of line, since the size of a node decides how long a large file takes to load. Read it with `details`.
    pub details: Option<Box<NodeDetails>>,
}

/// What most nodes do without. `camera` and `light` are indices in the document's lists.
#[derive(Clone, Debug, Default)]
pub struct NodeDetails {
    /// An identifier that the source keeps from one export to the next, or empty.
    pub uid: String,
    /// As authored; `Node::morph_weights` combines them with the mesh's.
    pub weights: Vec<f32>,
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
        let (name, transform, children) = (String::new(), Transform::IDENTITY, Vec::new());
        Self { name, transform, visible: true, children, mesh: None, skin: None, details: None }
    }
}

impl Node {
    pub fn details(&self) -> &NodeDetails {
        static NONE: LazyLock<NodeDetails> = LazyLock::new(NodeDetails::default);
        self.details.as_deref().unwrap_or(&NONE)
    }

    pub fn details_mut(&mut self) -> &mut NodeDetails {
        self.details.get_or_insert_default()
    }

    /// The name of its objects, given its own index in the document.
    pub fn name_or_generated(&self, index: u32) -> Cow<'_, str> {
        if self.name.is_empty() { Cow::Owned(format!("Node {index}")) } else { Cow::Borrowed(&self.name) }
    }

    /// One weight for each morph target of its mesh: the node's as far as they go, then the mesh's.
    pub fn morph_weights(&self, document: &Document) -> Vec<f32> {
        let defaults = self.mesh.map_or(&[][..], |mesh| &document.meshes[mesh as usize].weights);
        let own = &self.details().weights;
        defaults.iter().enumerate().map(|(target, default)| *own.get(target).unwrap_or(default)).collect()
    }

    /// The identifier that light channels drive, which counts only on a node with a light.
    pub fn animated_light_id(&self) -> Option<u32> {
        self.details().light.and(self.details().light_id)
    }
}
