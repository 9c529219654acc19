//! Passes UUIDs from one version of a model to the next, and says how.

use hashbrown::HashMap;
use uuid::Uuid;

use super::{AssetPrint, Fingerprint, Identities, Mapping, MatchedBy, Occurrences, Origin, Outcome};
use crate::base::{Entry, EntryKind, Report, Result, fail};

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
    names: [Vec<&'a str>; 2],
    /// The index in the document of each new one.
    indices: Vec<u32>,
}

impl Origin {
    /// The UUIDs of the next version, whose fingerprint is `new`.
    pub fn succeed(
        &self,
        new: &Fingerprint,
        occurrences: &Occurrences,
        known: &[KnownPart],
        mut fresh: impl FnMut() -> Uuid,
    ) -> Result<(Identities, Report)> {
        let (old, ids) = (&self.fingerprint, &self.ids);
        let lists = [
            Parts {
                words: ["nodes", "node"],
                old_ids: &ids.nodes,
                names: [old, new].map(|side| side.nodes.iter().map(|node| &*node.name).collect()),
                indices: occurrences.items.iter().map(|item| item.node).collect(),
            },
            Parts::of_assets(["meshes", "mesh"], &ids.meshes, [&old.meshes, &new.meshes]),
            Parts::of_assets(["skins", "skin"], &ids.skins, [&old.skins, &new.skins]),
            Parts::of_assets(["animations", "animation"], &ids.animations, [&old.animations, &new.animations]),
        ];
        let matches = old.match_with(new, &mapping(&lists, known)?)?;
        let (outcomes, mut report) =
            ([matches.nodes, matches.meshes, matches.skins, matches.animations], Report::new());
        let [nodes, meshes, skins, animations] =
            std::array::from_fn(|list| lists[list].pass_on(&outcomes[list], &mut fresh, &mut report));
        Ok((Identities { nodes, meshes, skins, animations }, report))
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

impl<'a> Parts<'a> {
    fn of_assets(words: [&'static str; 2], old_ids: &'a [Uuid], prints: [&'a [AssetPrint]; 2]) -> Self {
        let names = prints.map(|side| side.iter().map(|print| &*print.name).collect());
        Self { words, old_ids, names, indices: (0..prints[1].len() as u32).collect() }
    }

    fn pass_on(&self, outcome: &Outcome, mut fresh: impl FnMut() -> Uuid, report: &mut Report) -> Vec<Uuid> {
        let mut ids = vec![None; self.indices.len()];
        outcome.matched.iter().for_each(|pair| ids[pair.new as usize] = Some(self.old_ids[pair.old as usize]));
        let ids: Vec<Uuid> = ids.into_iter().map(|id| id.unwrap_or_else(&mut fresh)).collect();

        let [list, part] = self.words;
        let of_old = |old: u32, kind, what: &str| Entry {
            id: self.old_ids[old as usize],
            path: list.into(),
            ..Entry::new(kind, format!("{part} {:?} {what}", self.names[0][old as usize]))
        };
        let of_new = |new: u32, kind, what: &str| Entry {
            id: ids[new as usize],
            path: format!("{list}/{}", self.indices[new as usize]),
            ..Entry::new(kind, format!("{part} {:?} {what}", self.names[1][new as usize]))
        };
        for pair in &outcome.matched {
            let (kind, evidence) = reported(pair.by);
            let (was, is) = (self.names[0][pair.old as usize], self.names[1][pair.new as usize]);
            let renamed = if was == is { String::new() } else { format!("was {was:?}, and ") };
            report.push(of_new(pair.new, kind, &format!("{renamed}is matched by {evidence}")));
        }
        report.extend(outcome.added.iter().map(|new| of_new(*new, EntryKind::PartAdded, "is new")));
        report.extend(outcome.gone.iter().map(|old| of_old(*old, EntryKind::PartGone, "is gone")));
        for group in &outcome.ambiguous {
            let (kind, start) = (EntryKind::PartAmbiguous, report.len());
            let was = format!("counts as gone, but may be among {} that look new", group.new.len());
            let is = format!("counts as new, but may be among {} that look gone", group.old.len());
            report.extend(group.old.iter().map(|old| of_old(*old, kind, &was)));
            report.extend(group.new.iter().map(|new| of_new(*new, kind, &is)));
            let first = report.get(start).map(|entry| entry.id).unwrap_or_default();
            report[start..].iter_mut().for_each(|entry| entry.other = first);
        }
        ids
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
