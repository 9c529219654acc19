//! A fingerprint cut down to what tells whether a whole file is a version of a model.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::digest::{Digest, NONE};
use super::fingerprint::Fingerprint;
use crate::base::OrderBy;

pub struct Likeness {
    /// A digest of the whole fingerprint.
    pub whole: u64,
    /// Sorted digests of the nodes' names, and of the meshes' geometry.
    names: Vec<u64>,
    shapes: Vec<u64>,
}

impl Likeness {
    pub fn of(print: &Fingerprint) -> Self {
        let mut whole = DefaultHasher::new();
        print.hash(&mut whole);
        let mut names: Vec<_> = print.nodes.iter().map(|node| Digest::of_text(&node.name)).collect();
        let mut shapes: Vec<_> = print.meshes.iter().map(|mesh| mesh.content).filter(|it| *it != NONE).collect();
        names.order();
        shapes.order();
        Self { whole: whole.finish(), names, shapes }
    }

    /// How many names and shapes `other` has too. `None` unless that is at least half of the one or of the other.
    pub fn shared_with(&self, other: &Self) -> Option<usize> {
        let (names, shapes) = (shared(&self.names, &other.names), shared(&self.shapes, &other.shapes));
        let is_half = |count: usize, of: &[u64]| count > 0 && 2 * count >= of.len();
        let is_alike = self.whole == other.whole || is_half(names, &self.names) || is_half(shapes, &self.shapes);
        is_alike.then_some(names + shapes)
    }
}

/// The size of the intersection of two sorted lists, in which items may repeat.
fn shared(own: &[u64], others: &[u64]) -> usize {
    let count_in_others = |item| others.partition_point(|it| *it <= item) - others.partition_point(|it| *it < item);
    own.chunk_by(u64::eq).map(|run| run.len().min(count_in_others(run[0]))).sum()
}
