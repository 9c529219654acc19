//! The rules for nodes, from the strongest evidence to the weakest. Each is one pass over the tree.

use super::digest::NONE;
use super::evidence::Evidence;
use super::fingerprint::{JOINT, NodePrint};
use super::tree::{Tree, TreeNode};
use super::{MatchedBy, Outcome};
use crate::base::pairing::{Candidates, NEW, OLD};
use crate::base::{OrderBy, Result};

/// One match can unlock another that an earlier pass went by. Real models settle in three rounds; the cap keeps
/// contrived ones from taking quadratic time.
const MOST_ROUNDS: usize = 12;

pub fn match_nodes(old: &[NodePrint], new: &[NodePrint], mapping: &[(u32, u32)]) -> Result<Outcome> {
    let uids = [old, new].map(|prints| prints.iter().map(|print| print.uid).collect());
    let trees = &[Tree::new(old)?, Tree::new(new)?];
    let mut matcher = Matcher { trees, pairing: Evidence::new("node", uids, mapping)? };
    matcher.for_each_family(Matcher::by_name);
    matcher.unique_overall(MatchedBy::UniqueName, |node| named(node).then_some((node.name, node.kind)));
    for _ in 0..MOST_ROUNDS {
        let before = matcher.pairing.count();
        matcher.for_each_family(Matcher::by_close_likeness);
        matcher.by_children();
        if matcher.pairing.count() == before {
            matcher.by_likeness_anywhere();
        }
        if matcher.pairing.count() == before {
            matcher.for_each_family(Matcher::by_elimination);
        }
        if matcher.pairing.count() == before {
            break;
        }
    }
    Ok(matcher.finish())
}

fn named(node: &TreeNode) -> bool {
    node.name != NONE
}

/// Whether it is more than an empty node at its parent's origin, which resembles every other.
fn distinctive(node: &TreeNode) -> bool {
    node.content != NONE || node.place != NONE || node.kind & JOINT != 0
}

struct Matcher<'a> {
    trees: &'a [Tree; 2],
    pairing: Evidence,
}

impl Matcher<'_> {
    /// Visits the children of each matched pair, top down, so that a match is followed into its subtree at once.
    fn for_each_family(&mut self, rule: fn(&mut Self, Candidates)) {
        let [old, new] = self.trees;
        rule(self, [&old.roots, &new.roots]);
        for (index, node) in old.nodes.iter().enumerate() {
            let Some(partner) = self.pairing.partner(OLD, index) else { continue };
            let family = [&node.children[..], &new.nodes[partner].children];
            if self.pairing.is_open(family) {
                rule(self, family);
            }
        }
    }

    fn unique<K: Ord>(&mut self, among: Candidates, by: MatchedBy, key: impl Fn(&TreeNode) -> Option<K>) {
        self.pairing.unique(among, by, |side, index| key(&self.trees[side].nodes[index]));
    }

    fn unique_overall<K: Ord>(&mut self, by: MatchedBy, key: impl Fn(&TreeNode) -> Option<K>) {
        self.pairing.unique_overall(by, |side, index| key(&self.trees[side].nodes[index]));
    }

    /// Enough by itself to match an unchanged file completely.
    fn by_name(&mut self, family: Candidates) {
        self.unique(family, MatchedBy::NamePath, |node| named(node).then_some((node.name, node.kind)));
        self.pairing.in_order(family, MatchedBy::Content, |side, index| Some(self.trees[side].nodes[index].subtree));
    }

    /// Tells namesakes apart, and finds nodes that were renamed and otherwise left alone.
    fn by_close_likeness(&mut self, family: Candidates) {
        self.by_name(family);
        let by = MatchedBy::Content;
        self.unique(family, by, |node| {
            let alike = (node.name, node.kind, node.content, node.detail, node.place);
            (named(node) || distinctive(node)).then_some(alike)
        });
        self.unique(family, by, |node| {
            let telling = node.content != NONE || node.detail != NONE;
            (named(node) && telling).then_some((node.name, node.kind, node.content, node.detail))
        });
        self.unique(family, by, |node| distinctive(node).then_some((node.kind, node.content, node.detail, node.place)));
        self.unique(family, by, |node| distinctive(node).then_some((node.kind, node.content, node.place)));
    }

    /// Pairs parents that share most of their children, bottom up, so that a chain of renamed nodes goes in one pass.
    fn by_children(&mut self) {
        let [old, new] = self.trees;
        for (index, node) in old.nodes.iter().enumerate().rev() {
            if self.pairing.partner(OLD, index).is_some() {
                continue;
            }
            let partners = node.children.iter().filter_map(|&child| self.pairing.partner(OLD, child));
            let mut adopters: Vec<_> = partners.filter_map(|partner| new.nodes[partner].parent).collect();
            adopters.order();
            let Some(votes) = adopters.chunk_by(|a, b| a == b).max_by_key(|votes| votes.len()) else { continue };
            let adopter = &new.nodes[votes[0]];
            if 2 * votes.len() > node.children.len().max(adopter.children.len()) && self.could_be_same(node, adopter) {
                self.pairing.pair(index, votes[0], MatchedBy::Neighbours);
            }
        }
    }

    /// Children alone prove little, since they may have been moved to another parent.
    fn could_be_same(&self, old: &TreeNode, new: &TreeNode) -> bool {
        let same_parent = self.family_of(OLD, old) == self.family_of(NEW, new);
        let same_place = old.place == new.place && (old.place != NONE || old.depth == new.depth);
        let same_content = old.content == new.content && old.content != NONE;
        (named(old) && old.name == new.name) || (old.kind == new.kind && (same_parent || same_place || same_content))
    }

    /// Finds nodes that moved to another parent.
    fn by_likeness_anywhere(&mut self) {
        let ([old, new], by) = (self.pairing.everything(), MatchedBy::Content);
        self.unique_overall(MatchedBy::UniqueName, |node| named(node).then_some(node.name));
        self.unique([&old, &new], by, |node| {
            let telling = distinctive(node) && (named(node) || node.content != NONE);
            (telling || named(node) && !node.children.is_empty()).then_some(node.subtree)
        });
        self.unique([&old, &new], by, |node| {
            (named(node) && node.content != NONE).then_some((node.name, node.kind, node.content, node.detail))
        });
        self.unique_overall(by, |node| (node.content != NONE).then_some((node.kind, node.content)));
        self.unique_overall(by, |node| {
            let telling = node.place != NONE && (node.content != NONE || node.kind & JOINT != 0);
            telling.then_some((node.kind, node.content, node.place))
        });
    }

    /// The last resort, for siblings that kept their name, or lack of one, and little else.
    fn by_elimination(&mut self, family: Candidates) {
        let by = MatchedBy::Neighbours;
        self.unique(family, by, |node| (node.content != NONE).then_some((node.name, node.kind, node.content)));
        self.unique(family, by, |node| Some((node.name, node.kind, node.place)));
        self.unique(family, MatchedBy::NamePath, |node| named(node).then_some(node.name));
        if family[OLD].len() == family[NEW].len() {
            self.unique(family, by, |node| Some((node.name, node.kind, node.content)));
        }
    }

    /// A key that an old and a new node share when their parents are matched, or both are roots.
    fn family_of(&self, side: usize, node: &TreeNode) -> Family {
        match (node.parent, side) {
            (None, _) => Family::Roots,
            (Some(parent), OLD) => self.pairing.partner(OLD, parent).map_or(Family::Lost(parent), Family::Under),
            (Some(parent), _) => Family::Under(parent),
        }
    }

    fn finish(self) -> Outcome {
        let families = [OLD, NEW]
            .map(|side| self.trees[side].nodes.iter().map(|node| self.family_of(side, node)).collect::<Vec<_>>());
        let node = |side: usize, index: usize| &self.trees[side].nodes[index];
        let namesakes = |side, index| Some(node(side, index)).filter(|it| named(it)).map(|it| (None, 0, it.name));
        let sibling_with = |side: usize, index: usize, value: fn(&TreeNode) -> Option<u64>| {
            let node = node(side, index);
            value(node).map(|value| (Some(families[side][index]), node.kind, value))
        };
        self.pairing.finish(&[
            &namesakes,
            &|side, index| sibling_with(side, index, |node| (node.content != NONE).then_some(node.content)),
            &|side, index| sibling_with(side, index, |node| Some(node.place)),
            &|side, index| sibling_with(side, index, |node| (!named(node)).then_some(NONE)),
        ])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Roots,
    /// The children of this new node, and of the old one that it matches.
    Under(usize),
    /// The children of this old node, which has no match.
    Lost(usize),
}
