//! Which collections use which prefabs, and the rule that no prefab is inside itself.

use std::hash::Hash;

use hashbrown::{HashMap, HashSet};

use super::Cache;
use crate::base::{Result, fail};
use crate::collection::{CollectionIndex, Use};

/// Everything reachable from `starts`, each after what it leads to.
pub fn post_order<Node: Copy + Eq + Hash>(
    starts: impl IntoIterator<Item = Node>,
    mut next: impl FnMut(Node) -> Vec<Node>,
) -> Vec<Node> {
    post_order_from(starts.into_iter().map(|start| (start, false)).collect(), &mut next)
}

/// The stack says whether each node has been expanded. The closure has no type, so that this is compiled once.
fn post_order_from<Node: Copy + Eq + Hash>(
    mut stack: Vec<(Node, bool)>,
    next: &mut dyn FnMut(Node) -> Vec<Node>,
) -> Vec<Node> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    while let Some((node, expanded)) = stack.pop() {
        if expanded {
            order.push(node);
        } else if seen.insert(node) {
            stack.push((node, true));
            stack.extend(next(node).into_iter().map(|node| (node, false)));
        }
    }
    order
}

impl Cache {
    /// The loaded prefabs that a collection has instances of, and their patches.
    pub fn dependencies(&self, index: CollectionIndex) -> Vec<CollectionIndex> {
        let collection = self.peek(index);
        let mut used = Vec::from_iter(collection.prefabs().filter_map(|(prefab, ..)| self.resolve(prefab)));
        // The root of a patch lies over its prefab alone.
        let unpatched = collection.recipes().find(|it| it.0.is_unpatched).and_then(|it| self.resolve(&it.0.prefab));
        let skipped = used.iter().position(|it| Some(*it) == unpatched);
        for at in (0..used.len()).filter(|at| Some(*at) != skipped && !self.patches.is_empty()) {
            used.extend(self.patches_of(used[at]));
        }
        used
    }

    /// These collections and all the prefabs that they need, each after the ones that it uses.
    pub fn with_dependencies(&self, starts: impl IntoIterator<Item = CollectionIndex>) -> Vec<CollectionIndex> {
        post_order(starts, |index| self.dependencies(index))
    }

    /// The collections that have instances of a prefab, each with how it names that.
    pub(super) fn uses_of(&self, index: CollectionIndex) -> Vec<Use> {
        let Some(head) = self[index].head() else { return Vec::new() };
        let mut uses = self.usage.naming(self[index].id, head.keys());
        uses.retain(|(_, prefab)| self.resolve(prefab) == Some(index));
        if head.patches.is_some() && self.is_listed(index) {
            uses.extend(self.uses_of_patch(index));
        }
        uses
    }

    /// These collections and all that depend on them, each after the ones that it uses.
    pub fn with_dependents(&self, starts: impl IntoIterator<Item = CollectionIndex>) -> Vec<CollectionIndex> {
        let mut order = post_order(starts, |index| self.uses_of(index).into_iter().map(|(user, _)| user).collect());
        order.reverse();
        order
    }

    /// Fails if placing `inner` in `outer` would put a prefab inside itself. The caller may hold `outer`'s lock.
    pub(super) fn check_no_cycle(&self, outer: CollectionIndex, inner: CollectionIndex) -> Result<()> {
        let mut held_by = HashMap::new();
        let reached = post_order([inner], |index| {
            let used = if index == outer { Vec::new() } else { self.dependencies(index) };
            for used in &used {
                held_by.entry(*used).or_insert(index);
            }
            used
        });
        if reached.contains(&outer) {
            let holder = |index: &CollectionIndex| held_by.get(index).copied().filter(|_| *index != inner);
            let chain = std::iter::successors(Some(outer), holder).chain([outer]);
            let mut keys: Vec<_> =
                chain.filter_map(|index| Some(format!("{:?}", self[index].reference()?.key))).collect();
            keys.reverse();
            fail!(Cycle, "a prefab would be inside itself: {}", keys.join(" holds "));
        }
        Ok(())
    }

    /// Fails if any of these prefabs, or one that they need, is inside itself or nests past the limit.
    pub(super) fn check_depths(&self, prefabs: impl IntoIterator<Item = CollectionIndex>) -> Result<()> {
        let mut depths = HashMap::new();
        for outer in self.with_dependencies(prefabs) {
            let mut depth = 1;
            for inner in self.dependencies(outer) {
                // Only a cycle puts a prefab before one that it uses.
                match depths.get(&inner) {
                    Some(inner_depth) => depth = depth.max(inner_depth + 1),
                    None => self.check_no_cycle(outer, inner)?,
                }
            }
            self.context.limits.check_nesting(depth).map_err(|error| error.within(self[outer].describe()))?;
            depths.insert(outer, depth);
        }
        Ok(())
    }
}
