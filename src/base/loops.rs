//! The one check for loops of parents.

use std::hash::Hash;

use hashbrown::HashMap;

/// The loops that climbing from `starts` runs into. Each is listed once, from child to parent, beginning where the
/// climb entered it. A climb stops where it meets an earlier one, so each node is passed once.
pub fn find_loops<Node: Copy + Eq + Hash>(
    starts: impl IntoIterator<Item = Node>,
    mut parent: impl FnMut(Node) -> Option<Node>,
) -> Vec<Vec<Node>> {
    let (mut first_climb, mut loops, mut trail) = (HashMap::new(), Vec::new(), Vec::new());
    for (climb, start) in starts.into_iter().enumerate() {
        trail.clear();
        let mut next = Some(start);
        while let Some(node) = next {
            if let Some(earlier) = first_climb.get(&node) {
                if *earlier == climb {
                    loops.push(trail.iter().copied().skip_while(|passed| *passed != node).collect());
                }
                break;
            }
            first_climb.insert(node, climb);
            trail.push(node);
            next = parent(node);
        }
    }
    loops
}
