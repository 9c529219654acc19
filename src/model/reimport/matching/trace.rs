//! The little that is needed to know a part again once it has left the model.

use super::fingerprint::{AssetPrint, Fingerprint, NodePrint};
use super::tree::{Tree, TreeNode};
use crate::base::Result;

pub struct Trace<'a> {
    pub name: &'a str,
    /// An earlier position in the same list. Only nodes have one.
    pub parent: Option<usize>,
    pub uid: Option<u64>,
    /// Its content; for a node, everything about it and its descendants.
    pub digest: u64,
}

impl Fingerprint {
    /// Nodes, meshes, skins and clips.
    pub fn traces(&self) -> Result<[Vec<Trace<'_>>; 4]> {
        let tree = Tree::new(&self.nodes)?;
        let nodes = self.nodes.iter().zip(&tree.nodes).map(|(print, node)| of_node(print, node)).collect();
        let [meshes, skins, animations] =
            [&self.meshes, &self.skins, &self.animations].map(|prints| prints.iter().map(of_asset).collect());
        Ok([nodes, meshes, skins, animations])
    }
}

fn of_node<'a>(print: &'a NodePrint, node: &TreeNode) -> Trace<'a> {
    Trace { name: &print.name, parent: node.parent, uid: given(print.uid), digest: node.subtree }
}

fn of_asset(print: &AssetPrint) -> Trace<'_> {
    Trace { name: &print.name, parent: None, uid: given(print.uid), digest: print.content }
}

fn given(uid: u64) -> Option<u64> {
    Some(uid).filter(|uid| *uid != super::digest::NONE)
}
