//! Joints that a scene needs for its skins but does not list. They come along, with the ancestors that place them.

use std::cell::OnceCell;

use hashbrown::{HashMap, HashSet};

use super::validate::label;
use super::warnings::Warnings;
use crate::base::{Limits, OrderBy};
use crate::model::{Document, Occurrence};

/// Finds the nodes that scenes lack, at a cost that follows the size of each scene.
struct Search<'a> {
    document: &'a Document,
    /// The first parent of each node that has one.
    parents: OnceCell<HashMap<u32, u32>>,
    /// The nodes and joints that have been looked at so far.
    work: u64,
}

impl<'a> Search<'a> {
    fn new(document: &'a Document) -> Self {
        Self { document, parents: OnceCell::new(), work: 0 }
    }

    fn parent(&self, node: u32) -> Option<u32> {
        let parents = self.parents.get_or_init(|| {
            let nodes = self.document.nodes.iter().enumerate().rev();
            nodes.flat_map(|(parent, it)| it.children.iter().map(move |child| (*child, parent as u32))).collect()
        });
        parents.get(&node).copied()
    }

    /// The joints that the scene with these roots lacks, and their ancestors.
    fn unlisted(&mut self, roots: &[u32]) -> HashSet<u32> {
        let (nodes, skins) = (&self.document.nodes, &self.document.skins);
        let (mut listed, mut pending) = (HashSet::new(), roots.to_vec());
        while let Some(node) = pending.pop() {
            self.work += 1;
            if listed.insert(node) {
                pending.extend(&nodes[node as usize].children);
            }
        }
        let (mut unlisted, mut seen_skins) = (HashSet::new(), HashSet::new());
        pending.extend(&listed);
        while let Some(node) = pending.pop() {
            let skin = nodes[node as usize].mesh.and(nodes[node as usize].skin);
            let Some(skin) = skin.filter(|skin| seen_skins.insert(*skin)) else { continue };
            for &joint in &skins[skin as usize].joints {
                self.work += 1;
                let mut next = Some(joint).filter(|joint| !listed.contains(joint));
                while let Some(node) = next.filter(|node| !unlisted.contains(node)) {
                    self.work += 1;
                    unlisted.insert(node);
                    pending.push(node);
                    next = self.parent(node);
                }
            }
        }
        unlisted
    }
}

impl Document {
    /// Appends one occurrence of each such node, depth first.
    pub(super) fn append_unlisted_joints(&self, roots: &[u32], items: &mut Vec<Occurrence>) {
        if self.skins.is_empty() {
            return;
        }
        let mut search = Search::new(self);
        let mut unlisted = search.unlisted(roots);
        let mut tops: Vec<u32> = unlisted.iter().copied().filter(|node| search.parent(*node).is_none()).collect();
        tops.order();
        let mut pending: Vec<_> = tops.into_iter().rev().map(|node| Occurrence { node, parent: None }).collect();
        while let Some(item) = pending.pop() {
            if unlisted.remove(&item.node) {
                let parent = Some(items.len() as u32);
                let children = &self.nodes[item.node as usize].children;
                pending.extend(children.iter().rev().map(|&node| Occurrence { node, parent }));
                items.push(item);
            }
        }
    }

    pub(super) fn warn_of_unlisted_joints(&self, limits: &Limits, warnings: &mut Warnings) {
        if self.skins.is_empty() {
            return;
        }
        let mut search = Search::new(self);
        for (index, scene) in self.scenes.iter().enumerate() {
            // Any number of scenes may share one large tree, and a warning is not worth their product.
            if search.work > limits.objects && self.default_scene != Some(index as u32) {
                continue;
            }
            if let Some(node) = search.unlisted(&scene.roots).into_iter().min() {
                let scene = label("scene", index, &scene.name);
                let node = label("node", node as usize, &self.nodes[node as usize].name);
                warnings
                    .add(format_args!("{scene} does not list all its skins' joints; {node} and the rest are added"));
            }
        }
    }
}
