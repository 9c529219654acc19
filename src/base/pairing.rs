//! The one way to pair the members of two versions of something: a replaced prefab's, a re-exported model's, or a
//! reassigned list's. The caller tries its keys from the strongest evidence to the weakest.

use std::cmp::Ordering;

use crate::base::OrderBy;

/// Arrays of two hold the old side, then the new.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// Items of the old side, and items of the new.
pub type Candidates<'a> = [&'a [usize]; 2];

/// What to do where several items share a key.
#[derive(Clone, Copy)]
pub enum Ties {
    /// Pair none of them.
    Leave,
    /// Pair them in order, if both sides have as many.
    InOrderIfEven,
    /// Pair them in order, as far as they go.
    InOrder,
}

/// The pairs made so far between two lists, whose items are known by their positions.
pub struct Pairing {
    partners: [Vec<Option<usize>>; 2],
}

impl Pairing {
    pub fn new(lengths: [usize; 2]) -> Self {
        Self { partners: lengths.map(|length| vec![None; length]) }
    }

    pub fn len(&self, side: usize) -> usize {
        self.partners[side].len()
    }

    pub fn partner(&self, side: usize, item: usize) -> Option<usize> {
        self.partners[side][item]
    }

    /// Pairs two items unless either has a partner, and says whether it did.
    pub fn join(&mut self, old: usize, new: usize) -> bool {
        let both_free = self.partners[OLD][old].is_none() && self.partners[NEW][new].is_none();
        if both_free {
            (self.partners[OLD][old], self.partners[NEW][new]) = (Some(new), Some(old));
        }
        both_free
    }

    pub fn everything(&self) -> [Vec<usize>; 2] {
        [OLD, NEW].map(|side| (0..self.len(side)).collect())
    }

    /// Whether both sides still have a candidate without a partner.
    pub fn is_open(&self, among: Candidates) -> bool {
        [OLD, NEW].into_iter().all(|side| among[side].iter().any(|&item| self.partners[side][item].is_none()))
    }

    /// As `pairs_by_key`, among the candidates that have no partner.
    pub fn propose<K: Ord>(
        &self,
        among: Candidates,
        ties: Ties,
        key: impl Fn(usize, usize) -> Option<K>,
    ) -> Vec<(usize, usize)> {
        if !self.is_open(among) {
            return Vec::new();
        }
        pairs_by_key(among, ties, &|side, item| {
            if self.partners[side][item].is_none() { key(side, item) } else { None }
        })
    }

    /// Makes the pairs that `propose` finds among all the items.
    pub fn join_by<K: Ord>(&mut self, ties: Ties, key: impl Fn(usize, usize) -> Option<K>) {
        let [old, new] = self.everything();
        for (old, new) in self.propose([&old, &new], ties, key) {
            self.join(old, new);
        }
    }
}

/// The pairs of an old and a new candidate that have equal keys. `key` gets a side and an item of it.
pub fn pairs_by_key<K: Ord>(
    among: Candidates,
    ties: Ties,
    key: &dyn Fn(usize, usize) -> Option<K>,
) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    visit_groups(among, key, &mut |[old, new]| {
        let is_settled = match ties {
            Ties::Leave => old.len() == 1 && new.len() == 1,
            Ties::InOrderIfEven => old.len() == new.len(),
            Ties::InOrder => true,
        };
        if is_settled {
            pairs.extend(old.iter().copied().zip(new.iter().copied()));
        }
    });
    pairs
}

/// Visits the candidates that share each key, in the order of the keys.
pub fn visit_groups<K: Ord>(
    among: Candidates,
    key: &dyn Fn(usize, usize) -> Option<K>,
    visit: &mut dyn FnMut(Candidates),
) {
    let (mut keys, mut items) = (Vec::new(), Vec::new());
    for side in [OLD, NEW] {
        for &item in among[side] {
            if let Some(key) = key(side, item) {
                keys.push(key);
                items.push((side, item));
            }
        }
    }
    visit_ties(&items, &|a, b| keys[a].cmp(&keys[b]), visit);
}

/// The part of `visit_groups` that is the same for any type of key. `compare` gets two places in `items`.
#[inline(never)]
fn visit_ties(items: &[(usize, usize)], compare: &dyn Fn(usize, usize) -> Ordering, visit: &mut dyn FnMut(Candidates)) {
    let mut places = Vec::from_iter(0..items.len());
    places.order_by(|a, b| compare(*a, *b).then(items[*a].cmp(&items[*b])));
    let mut tied = Vec::new();
    for group in places.chunk_by(|a, b| compare(*a, *b).is_eq()) {
        tied.clear();
        tied.extend(group.iter().map(|at| items[*at].1));
        visit(tied.split_at(group.partition_point(|at| items[*at].0 == OLD)).into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&[u8]; 2] = [b"abbccx", b"cbaby"];

    fn partners(pairing: &Pairing) -> Vec<Option<usize>> {
        (0..pairing.len(OLD)).map(|old| pairing.partner(OLD, old)).collect()
    }

    #[test]
    fn ties_are_settled_as_asked() {
        for (ties, expected) in [
            (Ties::Leave, [Some(2), None, None, None, None, None]),
            (Ties::InOrderIfEven, [Some(2), Some(1), Some(3), None, None, None]),
            (Ties::InOrder, [Some(2), Some(1), Some(3), Some(0), None, None]),
        ] {
            let mut pairing = Pairing::new(NAMES.map(<[u8]>::len));
            pairing.join_by(ties, |side, item| Some(NAMES[side][item]));
            assert_eq!(partners(&pairing), expected);
        }
    }

    #[test]
    fn an_earlier_pair_stays_and_breaks_a_later_tie() {
        let mut pairing = Pairing::new(NAMES.map(<[u8]>::len));
        assert!(pairing.join(1, 3) && !pairing.join(1, 1) && !pairing.join(2, 3));
        pairing.join_by(Ties::Leave, |side, item| Some(NAMES[side][item]));
        assert_eq!(partners(&pairing), [Some(2), Some(3), Some(1), None, None, None]);
        assert_eq!(pairing.partner(NEW, 3), Some(1));
    }
}
