//! A pairing of a model's parts that remembers why each pair was made, and lets the exporter's uids veto one.

use super::digest::NONE;
use super::{Ambiguity, Match, MatchedBy, Outcome};
use crate::base::pairing::{Candidates, NEW, OLD, Pairing, Ties, pairs_by_key, visit_groups};
use crate::base::{OrderBy, Result, fail};

/// Gives the key of an item of a side.
pub type Likeness<'a, K> = &'a dyn Fn(usize, usize) -> Option<K>;

pub struct Evidence {
    pairing: Pairing,
    uids: [Vec<u64>; 2],
    /// Once one uid has survived the export, things with different uids are known to be different.
    uids_survive: bool,
    matches: Vec<Match>,
}

impl Evidence {
    /// Starts with the host's mapping, and then the uids that occur once on each side.
    pub fn new(what: &str, uids: [Vec<u64>; 2], mapping: &[(u32, u32)]) -> Result<Self> {
        let pairing = Pairing::new(uids.each_ref().map(Vec::len));
        let mut this = Self { pairing, uids: uids.clone(), uids_survive: false, matches: Vec::new() };
        for &(old, new) in mapping {
            if old as usize >= uids[OLD].len() || new as usize >= uids[NEW].len() {
                fail!(InvalidArgument, "the mapping from {what} {old} to {new} is out of range");
            }
            if !this.pairing.join(old as usize, new as usize) {
                fail!(InvalidArgument, "the mapping names {what} {old} or {new} twice");
            }
            this.matches.push(Match { old, new, by: MatchedBy::Mapping });
        }
        this.unique_overall(MatchedBy::Uid, |side, item| Some(uids[side][item]).filter(|&uid| uid != NONE));
        this.uids_survive = this.matches.len() > mapping.len();
        Ok(this)
    }

    pub fn partner(&self, side: usize, item: usize) -> Option<usize> {
        self.pairing.partner(side, item)
    }

    pub fn everything(&self) -> [Vec<usize>; 2] {
        self.pairing.everything()
    }

    pub fn is_open(&self, among: Candidates) -> bool {
        self.pairing.is_open(among)
    }

    pub fn count(&self) -> usize {
        self.matches.len()
    }

    /// Does nothing if either is taken, or if their uids say that they differ.
    pub fn pair(&mut self, old: usize, new: usize, by: MatchedBy) {
        let uids = [self.uids[OLD][old], self.uids[NEW][new]];
        if self.uids_survive && !uids.contains(&NONE) && uids[OLD] != uids[NEW] {
            return;
        }
        if self.pairing.join(old, new) {
            self.matches.push(Match { old: old as u32, new: new as u32, by });
        }
    }

    fn pair_all(&mut self, pairs: Vec<(usize, usize)>, by: MatchedBy) {
        for (old, new) in pairs {
            self.pair(old, new, by);
        }
    }

    /// Pairs the unmatched candidates that are alone with their key on both sides.
    pub fn unique<K: Ord>(&mut self, among: Candidates, by: MatchedBy, key: impl Fn(usize, usize) -> Option<K>) {
        self.pair_all(self.pairing.propose(among, Ties::Leave, key), by);
    }

    /// As `unique`, but a key must be alone among everything, matched or not.
    pub fn unique_overall<K: Ord>(&mut self, by: MatchedBy, key: impl Fn(usize, usize) -> Option<K>) {
        let [old, new] = self.everything();
        self.pair_all(pairs_by_key([&old, &new], Ties::Leave, &key), by);
    }

    /// Pairs candidates that nothing tells apart in their order, provided that none was added or removed.
    pub fn in_order<K: Ord>(&mut self, among: Candidates, by: MatchedBy, key: impl Fn(usize, usize) -> Option<K>) {
        self.pair_all(self.pairing.propose(among, Ties::InOrderIfEven, key), by);
    }

    /// Leftovers on both sides that share a key of some likeness, tried in order, are reported as ambiguous.
    pub fn finish<K: Ord>(mut self, likenesses: &[Likeness<K>]) -> Outcome {
        let mut left = self.everything();
        for side in [OLD, NEW] {
            left[side].retain(|item| self.partner(side, *item).is_none());
        }
        let (mut ambiguous, mut is_ambiguous) = (Vec::new(), self.uids.each_ref().map(|side| vec![false; side.len()]));
        for likeness in likenesses {
            visit_groups([&left[OLD], &left[NEW]], likeness, &mut |group| {
                if group.iter().any(|side| side.is_empty()) {
                    return;
                }
                for side in [OLD, NEW] {
                    for item in group[side] {
                        is_ambiguous[side][*item] = true;
                    }
                }
                let [old, new] = group.map(narrowed);
                ambiguous.push(Ambiguity { old, new });
            });
            for side in [OLD, NEW] {
                left[side].retain(|item| !is_ambiguous[side][*item]);
            }
        }
        ambiguous.order_by_key(|group| group.old[0]);
        self.matches.order_by_key(|pair| pair.new);
        Outcome { matched: self.matches, added: narrowed(&left[NEW]), gone: narrowed(&left[OLD]), ambiguous }
    }
}

fn narrowed(items: &[usize]) -> Vec<u32> {
    items.iter().map(|item| *item as u32).collect()
}
