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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_loop_is_listed_once_without_what_hangs_from_it() {
        let parents = [Some(1), Some(2), Some(3), Some(1), Some(2), Some(5), None, Some(6)];
        assert_eq!(find_loops(0..parents.len(), |node| parents[node]), [vec![1, 2, 3], vec![5]]);
    }

    #[test]
    fn a_chain_is_climbed_once() {
        let mut steps = 0;
        let loops = find_loops(0..1000_usize, |node| {
            steps += 1;
            node.checked_sub(1)
        });
        assert_eq!((loops.len(), steps), (0, 1000));
    }
}
