//! Parts that a model no longer has. One that returns gets its UUID back, so that a bad export can be taken back.

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::matching::Trace;
use crate::base::grouped;
use crate::base::pairing::{NEW, OLD, Ties, pairs_by_key};
use crate::model::{MatchedBy, Outcome};

/// Each list is in the order in which its parts went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tombstones {
    pub nodes: Vec<Tombstone>,
    pub meshes: Vec<Tombstone>,
    pub skins: Vec<Tombstone>,
    pub animations: Vec<Tombstone>,
}

/// A part as it was last seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tombstone {
    pub id: Uuid,
    name: String,
    /// Unlike a path, this still holds when an ancestor is renamed or moved.
    parent: Option<Uuid>,
    uid: Option<u64>,
    digest: u64,
}

impl Tombstones {
    pub fn lists(&self) -> [&[Tombstone]; 4] {
        [&self.nodes, &self.meshes, &self.skins, &self.animations]
    }

    pub fn is_empty(&self) -> bool {
        self.lists().iter().all(|list| list.is_empty())
    }
}

impl Tombstone {
    /// `ids` are the UUIDs of the whole list that it is at `index` of.
    pub(super) fn new(trace: &Trace, index: usize, ids: &[Uuid]) -> Self {
        let Trace { name, parent, uid, digest } = *trace;
        Self { id: ids[index], name: name.into(), parent: parent.map(|parent| ids[parent]), uid, digest }
    }
}

/// Fills in `ids` for the `new` parts that are among the `gone`. In `outcome` they then count as added.
pub(super) fn find_returns(
    gone: &[&Tombstone],
    [old, new]: [&[Trace]; 2],
    outcome: &mut Outcome,
    ids: &mut [Option<Uuid>],
) {
    if gone.is_empty() {
        return;
    }
    let mut returned = by_uid(gone, [old, new], outcome);
    let uids_survive = !returned.is_empty() || outcome.matched.iter().any(|pair| pair.by == MatchedBy::Uid);
    for (index, id) in &returned {
        ids[*index] = Some(*id);
    }
    let back: HashSet<Uuid> = returned.values().copied().collect();
    let mut left = HashMap::<_, Vec<&Tombstone>>::new();
    for part in gone.iter().filter(|part| !back.contains(&part.id)) {
        left.entry((part.parent, &*part.name)).or_default().push(part);
    }
    let namesakes = grouped(new.iter().enumerate().map(|(index, trace)| ((trace.parent, trace.name), index)).collect());
    let added: HashSet<usize> = outcome.added.iter().map(|index| *index as usize).collect();
    // Parents come first, so the children of one that returns can follow it.
    for ((parent, name), group) in namesakes {
        let parent = parent.map(|parent| ids[parent]);
        let Some(candidates) = left.get(&(parent.flatten(), name)).filter(|_| parent != Some(None)) else { continue };
        let pairs = match (&group[..], &candidates[..]) {
            ([index], [part]) if !name.is_empty() && added.contains(index) => vec![(*index, *part)],
            _ => unchanged(group.iter().copied().filter(|index| ids[*index].is_none()), new, candidates),
        };
        for (index, part) in pairs {
            let differ = uids_survive && part.uid.zip(new[index].uid).is_some_and(|(was, is)| was != is);
            if !differ && ids[index].is_none() {
                ids[index] = Some(part.id);
                returned.insert(index, part.id);
            }
        }
    }
    count_as_added(outcome, |index| returned.contains_key(&(index as usize)));
}

/// A uid that one gone and one new part have, and no other, outweighs any match but the host's.
fn by_uid(gone: &[&Tombstone], [old, new]: [&[Trace]; 2], outcome: &Outcome) -> HashMap<usize, Uuid> {
    let present: HashSet<u64> = old.iter().filter_map(|trace| trace.uid).collect();
    let among = [gone.len(), new.len()].map(|length| (0..length).collect::<Vec<_>>());
    let uid = |side, item: usize| {
        if side == OLD { gone[item].uid } else { new[item].uid }.filter(|uid| !present.contains(uid))
    };
    let pairs = pairs_by_key([&among[OLD], &among[NEW]], Ties::Leave, &uid);
    let mut returned: HashMap<usize, Uuid> = pairs.into_iter().map(|(old, new)| (new, gone[old].id)).collect();
    for pair in outcome.matched.iter().filter(|pair| pair.by == MatchedBy::Mapping) {
        returned.remove(&(pair.new as usize));
    }
    returned
}

/// Where a name does not say which is which, a part must be just as it was. Twins return in order, if all do.
fn unchanged<'a>(
    unmatched: impl Iterator<Item = usize>,
    new: &[Trace],
    gone: &[&'a Tombstone],
) -> Vec<(usize, &'a Tombstone)> {
    let among = [(0..gone.len()).collect::<Vec<_>>(), unmatched.collect()];
    let digest = |side, item: usize| Some(if side == OLD { gone[item].digest } else { new[item].digest });
    let pairs = pairs_by_key([&among[OLD], &among[NEW]], Ties::InOrderIfEven, &digest);
    pairs.into_iter().map(|(old, new)| (new, gone[old])).collect()
}

fn count_as_added(outcome: &mut Outcome, is_back: impl Fn(u32) -> bool) {
    for pair in outcome.matched.extract_if(.., |pair| is_back(pair.new)) {
        outcome.gone.push(pair.old);
        outcome.added.push(pair.new);
    }
    for group in &mut outcome.ambiguous {
        outcome.added.extend(group.new.extract_if(.., |index| is_back(*index)));
    }
    outcome.gone.extend(outcome.ambiguous.extract_if(.., |group| group.new.is_empty()).flat_map(|group| group.old));
    outcome.added.sort_unstable();
    outcome.gone.sort_unstable();
}
