//! Passes UUIDs from one version of a model to the next, and says how.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::matching::Trace;
use super::tombstones::find_returns;
use crate::base::{Entry, EntryKind, Report, Result, fail};
use crate::model::{
    Fingerprint, Identities, Mapping, MatchedBy, ModelOrigin, Occurrences, Outcome, Tombstone, Tombstones,
};

/// The host's word that the part with UUID `id` now has `index` in the document.
#[derive(Clone, Copy, Debug)]
pub struct KnownPart {
    pub id: Uuid,
    pub index: u32,
}

/// One list of a model's parts, before and after.
struct Parts<'a> {
    /// What a report calls the list, and one part of it.
    words: [&'static str; 2],
    old_ids: &'a [Uuid],
    gone: &'a [Tombstone],
    traces: [&'a [Trace<'a>]; 2],
    /// The index in the document of each new one.
    indices: Vec<u32>,
}

/// Gives new parts UUIDs that follow from the model, so that two branches which import one file agree on them.
struct Namer<'a> {
    prefab: Uuid,
    taken: HashSet<Uuid>,
    is_member: &'a mut dyn FnMut(Uuid) -> bool,
    /// The next number to try for each seed, so that many namesakes do not take quadratic time.
    counters: HashMap<String, u32>,
}

impl ModelOrigin {
    /// The UUIDs of the next version, whose fingerprint is `new`, and the parts that are gone by then.
    /// `is_member` says whether an instance inside the prefab has taken a UUID over.
    pub fn assign_ids(
        &self,
        prefab: Uuid,
        new: &Fingerprint,
        occurrences: &Occurrences,
        known: &[KnownPart],
        is_member: &mut dyn FnMut(Uuid) -> bool,
    ) -> Result<(Identities, Tombstones, Report)> {
        let (old, ids) = (&self.fingerprint, &self.ids);
        let (old_traces, new_traces) = (old.traces()?, new.traces()?);
        let words = [["nodes", "node"], ["meshes", "mesh"], ["skins", "skin"], ["animations", "animation"]];
        let mut lists: [Parts; 4] = std::array::from_fn(|list| Parts {
            words: words[list],
            old_ids: [&ids.nodes, &ids.meshes, &ids.skins, &ids.animations][list],
            gone: self.gone.lists()[list],
            traces: [&old_traces[list], &new_traces[list]],
            indices: (0..new_traces[list].len() as u32).collect(),
        });
        lists[0].indices = occurrences.items.iter().map(|item| item.node).collect();
        let matches = old.match_with(new, &mapping(&lists, known)?)?;
        let mut outcomes = [matches.nodes, matches.meshes, matches.skins, matches.animations];
        let mut namer = Namer { prefab, taken: self.all_ids().collect(), is_member, counters: HashMap::new() };
        let (mut report, mut gone) = (Report::new(), <[Vec<Tombstone>; 4]>::default());
        let [nodes, meshes, skins, animations] = std::array::from_fn(|list| {
            let ids = lists[list].pass_on(&mut outcomes[list], &mut namer);
            lists[list].report(&outcomes[list], &ids, &mut report);
            gone[list] = lists[list].gone_after(&ids);
            ids
        });
        let ids = Identities { nodes, meshes, skins, animations };
        let [nodes, meshes, skins, animations] = gone;
        Ok((ids, Tombstones { nodes, meshes, skins, animations }, report))
    }
}

impl Namer<'_> {
    /// An own object that already has the UUID is this very part, which a merge brought from another branch.
    fn next(&mut self, list: &str, trace: &Trace, parent: Option<Uuid>) -> Uuid {
        let seed = match trace.uid {
            Some(uid) => format!("{list}/uid/{uid}"),
            None => format!("{list}/name/{}/{}", parent.unwrap_or_default(), trace.name),
        };
        let counter = self.counters.entry(seed.clone()).or_default();
        loop {
            let id = Uuid::new_v5(&self.prefab, format!("{seed}/{counter}").as_bytes());
            *counter += 1;
            if !(self.is_member)(id) && self.taken.insert(id) {
                return id;
            }
        }
    }
}

/// Entries that name one node take its occurrences in order.
fn mapping(lists: &[Parts; 4], known: &[KnownPart]) -> Result<Mapping> {
    let (mut olds, mut news) = (HashMap::new(), HashMap::<_, Vec<u32>>::new());
    for (list, parts) in lists.iter().enumerate().filter(|_| !known.is_empty()) {
        olds.extend(parts.old_ids.iter().zip(0..).map(|(id, old)| (*id, (list, old))));
        for (new, index) in parts.indices.iter().enumerate().rev() {
            news.entry((list, *index)).or_default().push(new as u32);
        }
    }
    let mut pairs: [Vec<(u32, u32)>; 4] = Default::default();
    for KnownPart { id, index } in known {
        let Some((list, old)) = olds.remove(id) else {
            fail!(InvalidArgument, "the mapping names {id} twice, or it is no node, mesh, skin or clip of the model");
        };
        let Some(new) = news.get_mut(&(list, *index)).and_then(Vec::pop) else {
            let part = lists[list].words[1];
            fail!(InvalidArgument, "the mapping names {part} {index} too often, or the scene does not have it");
        };
        pairs[list].push((old, new));
    }
    let [nodes, meshes, skins, animations] = pairs;
    Ok(Mapping { nodes, meshes, skins, animations })
}

impl Parts<'_> {
    fn pass_on(&self, outcome: &mut Outcome, namer: &mut Namer) -> Vec<Uuid> {
        let mut known = vec![None; self.indices.len()];
        for pair in &outcome.matched {
            known[pair.new as usize] = Some(self.old_ids[pair.old as usize]);
        }
        let may_return: Vec<&Tombstone> = self.gone.iter().filter(|part| !(namer.is_member)(part.id)).collect();
        find_returns(&may_return, self.traces, outcome, &mut known);
        let mut ids: Vec<Uuid> = Vec::with_capacity(known.len());
        for (id, trace) in known.into_iter().zip(self.traces[1]) {
            let parent = trace.parent.map(|parent| ids[parent]);
            ids.push(id.unwrap_or_else(|| namer.next(self.words[0], trace, parent)));
        }
        ids
    }

    fn gone_after(&self, ids: &[Uuid]) -> Vec<Tombstone> {
        let present: HashSet<&Uuid> = ids.iter().collect();
        let mut gone: Vec<Tombstone> = self.gone.iter().filter(|part| !present.contains(&part.id)).cloned().collect();
        for (index, trace) in self.traces[0].iter().enumerate() {
            if !present.contains(&self.old_ids[index]) {
                gone.push(Tombstone::new(trace, index, self.old_ids));
            }
        }
        gone
    }

    fn report(&self, outcome: &Outcome, ids: &[Uuid], report: &mut Report) {
        let [list, part] = self.words;
        let of_old = |old: u32, kind, what: &str| Entry {
            id: self.old_ids[old as usize],
            path: list.into(),
            ..Entry::new(kind, format!("{part} {:?} {what}", self.traces[0][old as usize].name))
        };
        let of_new = |new: u32, kind, what: &str| Entry {
            id: ids[new as usize],
            path: format!("{list}/{}", self.indices[new as usize]),
            ..Entry::new(kind, format!("{part} {:?} {what}", self.traces[1][new as usize].name))
        };
        for pair in &outcome.matched {
            let (kind, evidence) = reported(pair.by);
            let (was, is) = (self.traces[0][pair.old as usize].name, self.traces[1][pair.new as usize].name);
            let renamed = if was == is { String::new() } else { format!("was {was:?}, and ") };
            report.push(of_new(pair.new, kind, &format!("{renamed}is matched by {evidence}")));
        }
        let were_gone: HashSet<Uuid> = self.gone.iter().map(|part| part.id).collect();
        for &new in &outcome.added {
            let what = if were_gone.contains(&ids[new as usize]) { "is back, with its old UUID" } else { "is new" };
            report.push(of_new(new, EntryKind::PartAdded, what));
        }
        report.extend(outcome.gone.iter().map(|old| of_old(*old, EntryKind::PartGone, "is gone")));
        for group in &outcome.ambiguous {
            let (kind, start) = (EntryKind::PartAmbiguous, report.len());
            let was = format!("counts as gone, but may be among {} that look new", group.new.len());
            let is = format!("counts as new, but may be among {} that look gone", group.old.len());
            report.extend(group.old.iter().map(|old| of_old(*old, kind, &was)));
            report.extend(group.new.iter().map(|new| of_new(*new, kind, &is)));
            let first = report.get(start).map(|entry| entry.id).unwrap_or_default();
            for entry in &mut report[start..] {
                entry.other = first;
            }
        }
    }
}

fn reported(by: MatchedBy) -> (EntryKind, &'static str) {
    match by {
        MatchedBy::Mapping => (EntryKind::MatchedByMapping, "the mapping"),
        MatchedBy::Uid => (EntryKind::MatchedByUid, "its uid"),
        MatchedBy::NamePath => (EntryKind::MatchedByPath, "its name and parent"),
        MatchedBy::UniqueName => (EntryKind::MatchedByName, "its name"),
        MatchedBy::Content => (EntryKind::MatchedByContent, "its content"),
        MatchedBy::Neighbours => (EntryKind::MatchedByNeighbours, "its neighbours"),
    }
}
