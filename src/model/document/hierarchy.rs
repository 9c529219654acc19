//! Expands a scene's nodes, which may have several parents, into a tree.

use std::borrow::Cow;

use super::validate::label;
use crate::base::{Limits, Result, Size, fail, memory};
use crate::model::{Document, Node, item_at};

/// One place where a node appears in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub node: u32,
    /// A position in `Occurrences::items`, always an earlier one.
    pub parent: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrences {
    /// The scene's name, which may be empty.
    pub name: String,
    /// Depth-first, in child order. Joints that the scene needs but does not list come last.
    pub items: Vec<Occurrence>,
}

/// Counts what each node expands to without expanding it, and refuses cycles.
pub(crate) fn subtree_sizes(nodes: &[Node]) -> Result<Vec<u64>> {
    const UNSEEN: u64 = 0;
    let (mut sizes, mut on_path) = (vec![UNSEEN; nodes.len()], vec![false; nodes.len()]);
    let mut path = Vec::new();
    for start in 0..nodes.len() {
        if sizes[start] == UNSEEN {
            path.push((start, nodes[start].children.iter()));
        }
        while let Some((node, unvisited)) = path.last_mut() {
            let node = *node;
            on_path[node] = true;
            match unvisited.next().map(|&child| child as usize) {
                Some(child) if on_path[child] => {
                    let [child, node] = [child, node].map(|index| label("node", index, &nodes[index].name));
                    fail!(Cycle, "{child} is its own ancestor: {node} lists it as a child, which forms a cycle");
                }
                Some(child) if sizes[child] == UNSEEN => path.push((child, nodes[child].children.iter())),
                Some(_) => {}
                None => {
                    sizes[node] = total(&sizes, &nodes[node].children).saturating_add(1);
                    on_path[node] = false;
                    path.pop();
                }
            }
        }
    }
    Ok(sizes)
}

fn total(sizes: &[u64], nodes: &[u32]) -> u64 {
    nodes.iter().fold(0, |sum, &node| sum.saturating_add(sizes[node as usize]))
}

impl Document {
    /// The scene that `None` stands for: the default one, else the first. Without scenes there is none.
    pub fn scene_or_default(&self, scene: Option<u32>) -> Option<u32> {
        scene.or(self.default_scene).or((!self.scenes.is_empty()).then_some(0))
    }

    /// Expands a scene. In a document without scenes, `None` expands every node that has no parent.
    pub fn occurrences(&self, scene: Option<u32>, limits: &Limits) -> Result<Occurrences> {
        let (name, roots) = self.name_and_roots(scene)?;
        let count = self.count_within(&roots, limits)?;
        memory::check_each(count, size_of::<Occurrence>())?;
        let mut items = Vec::with_capacity(count);
        let mut pending: Vec<_> = roots.iter().rev().map(|&node| Occurrence { node, parent: None }).collect();
        while let Some(item) = pending.pop() {
            let parent = Some(items.len() as u32);
            let children = &self.nodes[item.node as usize].children;
            pending.extend(children.iter().rev().map(|&node| Occurrence { node, parent }));
            items.push(item);
        }
        self.append_unlisted_joints(&roots, &mut items);
        limits.check_size(Size { objects: items.len() as u64, bytes: 0 })?;
        Ok(Occurrences { name: name.to_owned(), items })
    }

    pub(crate) fn check_expansion(&self, limits: &Limits) -> Result<()> {
        if self.scenes.is_empty() {
            self.count_within(&self.parentless_nodes(), limits)?;
        }
        for (index, scene) in self.scenes.iter().enumerate() {
            self.count_within(&scene.roots, limits)
                .map_err(|error| error.within(label("scene", index, &scene.name)))?;
        }
        Ok(())
    }

    fn name_and_roots(&self, scene: Option<u32>) -> Result<(&str, Cow<'_, [u32]>)> {
        let Some(index) = self.scene_or_default(scene) else { return Ok(("", self.parentless_nodes().into())) };
        let scene = item_at(&self.scenes, index, "scene")?;
        Ok((&scene.name, Cow::Borrowed(&scene.roots)))
    }

    fn parentless_nodes(&self) -> Vec<u32> {
        let mut has_parent = vec![false; self.nodes.len()];
        for &child in self.nodes.iter().flat_map(|node| &node.children) {
            has_parent[child as usize] = true;
        }
        (0..self.nodes.len() as u32).filter(|&node| !has_parent[node as usize]).collect()
    }

    fn count_within(&self, roots: &[u32], limits: &Limits) -> Result<usize> {
        let (count, limit) = (total(&self.subtree_sizes, roots), limits.objects.min(u64::from(u32::MAX - 1)));
        if count > limit {
            let largest = roots.iter().map(|&root| root as usize).max_by_key(|&root| self.subtree_sizes[root]);
            let largest = largest.unwrap_or_default();
            let node = label("node", largest, &self.nodes[largest].name);
            fail!(Limit, "{node} and the other roots expand to at least {count} objects, and the limit is {limit}");
        }
        Ok(count as usize)
    }
}
