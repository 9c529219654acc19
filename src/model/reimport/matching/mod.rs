//! Decides which nodes, meshes, skins and clips of a re-exported model are the ones seen before.
//!
//! Every rule pairs two things only when nothing else fits them equally well, because a wrong match silently moves a
//! designer's work to another object, while a missed one leaves it as an orphan that can be attached again.

mod assets;
mod digest;
mod evidence;
mod fingerprint;
mod likeness;
mod nodes;
mod trace;
mod tree;

pub use fingerprint::{AssetPrint, Fingerprint, NodePrint};
pub use likeness::Likeness;
pub use trace::Trace;

use self::assets::{ANY, SAME_NAME_OR_CONTENT, match_assets};
use crate::base::Result;

/// Pairs (old, new) that the host knows to be the same. Nodes are positions in `Occurrences::items`.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub nodes: Vec<(u32, u32)>,
    pub meshes: Vec<(u32, u32)>,
    pub skins: Vec<(u32, u32)>,
    pub animations: Vec<(u32, u32)>,
}

/// The evidence for a match, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchedBy {
    Mapping = 1,
    Uid = 2,
    /// The same name under matched parents.
    NamePath = 3,
    UniqueName = 4,
    /// The same geometry, transform or keys.
    Content = 5,
    /// What is around it matched: a node's children or siblings, or the nodes that use a mesh or skin.
    Neighbours = 6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub old: u32,
    pub new: u32,
    pub by: MatchedBy,
}

/// Things that resemble each other, but not enough to say which is which. None of them is matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ambiguity {
    pub old: Vec<u32>,
    pub new: Vec<u32>,
}

/// Each old and each new thing is in exactly one of these lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// In order of `new`.
    pub matched: Vec<Match>,
    pub added: Vec<u32>,
    pub gone: Vec<u32>,
    pub ambiguous: Vec<Ambiguity>,
}

/// Nodes are positions in `Occurrences::items`; the rest are indices in their documents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub nodes: Outcome,
    pub meshes: Outcome,
    pub skins: Outcome,
    pub animations: Outcome,
}

impl Fingerprint {
    /// Matches this, the earlier version, with a new one. Fails if the mapping is out of range or names a thing
    /// twice, or if a stored fingerprint is damaged.
    pub fn match_with(&self, new: &Self, mapping: &Mapping) -> Result<Matches> {
        let nodes = nodes::match_nodes(&self.nodes, &new.nodes, &mapping.nodes)?;
        let pairs = || nodes.matched.iter().map(|pair| (&self.nodes[pair.old as usize], &new.nodes[pair.new as usize]));
        let mesh_uses = pairs().filter_map(|(old, new)| old.mesh.zip(new.mesh)).collect();
        let skin_uses = pairs().filter_map(|(old, new)| old.skin.zip(new.skin)).collect();
        let clips = [&self.animations[..], &new.animations];
        Ok(Matches {
            meshes: match_assets(
                "mesh",
                [&self.meshes, &new.meshes],
                &mapping.meshes,
                mesh_uses,
                SAME_NAME_OR_CONTENT,
            )?,
            skins: match_assets("skin", [&self.skins, &new.skins], &mapping.skins, skin_uses, ANY)?,
            animations: match_assets("animation", clips, &mapping.animations, Vec::new(), ANY)?,
            nodes,
        })
    }
}
