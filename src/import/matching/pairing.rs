//! The pairs made so far between two lists, and the ways to make more by comparing keys.

use super::digest::NONE;
use super::{Ambiguity, Match, MatchedBy, Outcome};
use crate::base::{Result, fail};

/// Arrays of two hold the old side, then the new.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

pub type Candidates<'a> = [&'a [usize]; 2];

pub struct Pairing {
    partners: [Vec<Option<usize>>; 2],
    uids: [Vec<u64>; 2],
    /// Once one uid has survived the export, things with different uids are known to be different.
    uids_survive: bool,
    matches: Vec<Match>,
}

impl Pairing {
    /// Starts with the host's mapping, and then the uids that occur once on each side.
    pub fn new(what: &str, uids: [Vec<u64>; 2], mapping: &[(u32, u32)]) -> Result<Self> {
        let partners = uids.each_ref().map(|uids| vec![None; uids.len()]);
        let mut pairing = Self { partners, uids: uids.clone(), uids_survive: false, matches: Vec::new() };
        for &(old, new) in mapping {
            match (pairing.partners[OLD].get(old as usize), pairing.partners[NEW].get(new as usize)) {
                (Some(None), Some(None)) => pairing.pair(old as usize, new as usize, MatchedBy::Mapping),
                (Some(_), Some(_)) => fail!(InvalidArgument, "the mapping names {what} {old} or {new} twice"),
                _ => fail!(InvalidArgument, "the mapping from {what} {old} to {new} is out of range"),
            }
        }
        pairing.unique_overall(MatchedBy::Uid, |side, item| Some(uids[side][item]).filter(|&uid| uid != NONE));
        pairing.uids_survive = pairing.matches.len() > mapping.len();
        Ok(pairing)
    }

    pub fn partner(&self, side: usize, item: usize) -> Option<usize> {
        self.partners[side][item]
    }

    pub fn count(&self) -> usize {
        self.matches.len()
    }

    /// Does nothing if either is taken, or if their uids say that they differ.
    pub fn pair(&mut self, old: usize, new: usize, by: MatchedBy) {
        let uids = [self.uids[OLD][old], self.uids[NEW][new]];
        let differ = self.uids_survive && !uids.contains(&NONE) && uids[OLD] != uids[NEW];
        if !differ && self.partners[OLD][old].is_none() && self.partners[NEW][new].is_none() {
            (self.partners[OLD][old], self.partners[NEW][new]) = (Some(new), Some(old));
            self.matches.push(Match { old: old as u32, new: new as u32, by });
        }
    }

    /// Pairs the unmatched candidates that are alone with their key on both sides.
    pub fn unique<K: Ord>(&mut self, among: Candidates, by: MatchedBy, key: impl Fn(usize, usize) -> Option<K>) {
        self.pair_groups(&self.free_keys(among, key), by, 1);
    }

    /// As `unique`, but a key must be alone among everything, matched or not.
    pub fn unique_overall<K: Ord>(&mut self, by: MatchedBy, key: impl Fn(usize, usize) -> Option<K>) {
        let [old, new] = self.everything();
        self.pair_groups(&sorted_keys([&old, &new], key), by, 1);
    }

    /// Pairs candidates that nothing tells apart in their order, provided that none was added or removed.
    pub fn in_order<K: Ord>(&mut self, among: Candidates, by: MatchedBy, key: impl Fn(usize, usize) -> Option<K>) {
        self.pair_groups(&self.free_keys(among, key), by, usize::MAX);
    }

    pub fn everything(&self) -> [Vec<usize>; 2] {
        self.partners.each_ref().map(|partners| (0..partners.len()).collect())
    }

    /// Whether both sides still have an unmatched candidate.
    pub fn is_open(&self, among: Candidates) -> bool {
        [OLD, NEW].into_iter().all(|side| among[side].iter().any(|&item| self.partners[side][item].is_none()))
    }

    fn free_keys<K: Ord>(&self, among: Candidates, key: impl Fn(usize, usize) -> Option<K>) -> Vec<Keyed<K>> {
        if !self.is_open(among) {
            return Vec::new();
        }
        sorted_keys(among, |side, item| self.partners[side][item].is_none().then(|| key(side, item)).flatten())
    }

    fn pair_groups<K: Ord>(&mut self, keyed: &[Keyed<K>], by: MatchedBy, largest: usize) {
        for [old, new] in groups(keyed).filter(|[old, new]| old.len() == new.len() && old.len() <= largest) {
            old.iter().zip(new).for_each(|(old, new)| self.pair(old.item, new.item, by));
        }
    }

    /// Leftovers on both sides that share a key of some `likeness`, tried in order, are reported as ambiguous.
    pub fn finish<K: Ord>(mut self, likenesses: &[Likeness<K>]) -> Outcome {
        let mut settled = self.partners.each_ref().map(|side| side.iter().map(Option::is_some).collect::<Vec<_>>());
        let ([old, new], mut ambiguous) = (self.everything(), Vec::new());
        for likeness in likenesses {
            let keyed =
                sorted_keys([&old, &new], |side, item| if settled[side][item] { None } else { likeness(side, item) });
            for group in groups(&keyed).filter(|group| group.iter().all(|side| !side.is_empty())) {
                group.into_iter().flatten().for_each(|keyed| settled[keyed.side][keyed.item] = true);
                let [old, new] = group.map(|side| side.iter().map(|keyed| keyed.item as u32).collect());
                ambiguous.push(Ambiguity { old, new });
            }
        }
        ambiguous.sort_unstable_by_key(|group| group.old[0]);
        self.matches.sort_unstable_by_key(|pair| pair.new);
        let [gone, added] = settled.map(|side| (0..side.len() as u32).filter(|&item| !side[item as usize]).collect());
        Outcome { matched: self.matches, added, gone, ambiguous }
    }
}

/// Gives the key of an item of a side.
pub type Likeness<'a, K> = &'a dyn Fn(usize, usize) -> Option<K>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Keyed<K> {
    key: K,
    side: usize,
    item: usize,
}

fn sorted_keys<K: Ord>(among: Candidates, key: impl Fn(usize, usize) -> Option<K>) -> Vec<Keyed<K>> {
    let items = [OLD, NEW].into_iter().flat_map(|side| among[side].iter().map(move |&item| (side, item)));
    let mut keyed: Vec<_> =
        items.filter_map(|(side, item)| Some(Keyed { key: key(side, item)?, side, item })).collect();
    keyed.sort_unstable();
    keyed
}

/// For each key, the old items and the new items that have it.
fn groups<K: Ord>(keyed: &[Keyed<K>]) -> impl Iterator<Item = [&[Keyed<K>]; 2]> {
    let by_key = keyed.chunk_by(|a, b| a.key == b.key);
    by_key.map(|group| group.split_at(group.partition_point(|keyed| keyed.side == OLD)).into())
}
