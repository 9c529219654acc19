//! A fingerprint's nodes as a tree, with the digests that are cheaper to work out again than to store.

use super::digest::{Digest, NONE};
use super::fingerprint::NodePrint;
use crate::base::{Result, fail};

pub struct Tree {
    /// Depth-first, so a parent comes before its children.
    pub nodes: Vec<TreeNode>,
    pub roots: Vec<usize>,
}

pub struct TreeNode {
    /// `NONE` if it has no name.
    pub name: u64,
    pub kind: u8,
    pub uid: u64,
    pub content: u64,
    pub detail: u64,
    pub place: u64,
    pub depth: u32,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Everything about it and its descendants, but for the order of children.
    pub subtree: u64,
}

impl Tree {
    pub fn new(prints: &[NodePrint]) -> Result<Self> {
        let (mut nodes, mut roots) = (Vec::<TreeNode>::with_capacity(prints.len()), Vec::new());
        let mut ancestors: Vec<usize> = Vec::new();
        for (index, print) in prints.iter().enumerate() {
            let NodePrint { kind, uid, content, detail, place, depth, .. } = *print;
            if depth as usize > ancestors.len() {
                fail!(Damaged, "the model's fingerprint is damaged: node {index} has no parent at depth {}", depth - 1);
            }
            ancestors.truncate(depth as usize);
            let parent = ancestors.last().copied();
            parent.map_or(&mut roots, |parent| &mut nodes[parent].children).push(index);
            ancestors.push(index);
            let name = Digest::of_text(&print.name);
            let children = Vec::new();
            nodes.push(TreeNode { name, kind, uid, content, detail, place, depth, parent, children, subtree: NONE });
        }
        for index in (0..nodes.len()).rev() {
            let node = &nodes[index];
            let own = [node.name, node.kind.into(), node.uid, node.content, node.detail, node.place];
            let below = node.children.iter().map(|&child| nodes[child].subtree);
            nodes[index].subtree = Digest::default().words(own).set(below).finish();
        }
        Ok(Self { nodes, roots })
    }
}
