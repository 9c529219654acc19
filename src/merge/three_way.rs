//! The three-way merge of a file. Where two values conflict ours stands, and an edit outlives a deletion.

use std::collections::BTreeSet;

use serde::Serialize;

use super::choices::Subject;
use super::diff::head_values;
use super::names::{Names, UNSET, attribute_name};
use super::{Three, deletions, loops, records};
use crate::base::{CollectTree, Limits, OrderBy};
use crate::format::{self, Form, Head, LayerFile, PrefabHead, SaveHead};
use crate::identity::Id;
use crate::layer::{Attr, Record, Records};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ConflictKind {
    Value,
    Deleted,
    /// One side unpacked, replaced or nested an instance that the other worked on.
    Restructured,
    /// The restructuring that the other side's work survives, as an override.
    #[serde(rename = "restructured")]
    MovedIntoPrefab,
    Loop,
    TypeVersion,
    /// Two changes to a type that files could not both follow.
    History,
    /// Nothing of theirs could be merged.
    File,
}

#[derive(Clone, Debug, Serialize)]
pub struct Conflict {
    pub kind: ConflictKind,
    /// `None` for the head of the file.
    pub id: Option<String>,
    pub path: String,
    pub field: Option<String>,
    pub base: String,
    pub ours: String,
    pub theirs: String,
    #[serde(skip)]
    pub(super) subject: Subject,
}

impl Conflict {
    /// One that only the whole file can settle.
    pub(super) fn new(kind: ConflictKind, path: String, field: Option<String>, values: Three<String>) -> Self {
        let Three { base, ours, theirs } = values;
        Self { kind, id: None, path, field, base, ours, theirs, subject: Subject::File }
    }

    pub fn about_file(kind: ConflictKind, [base, ours, theirs]: [&str; 3]) -> Self {
        Self::new(kind, "(file)".into(), None, Three { base, ours, theirs }.map(String::from))
    }
}

pub(super) struct Conflicts<'a> {
    pub names: &'a Names<'a>,
    pub is_save: bool,
    list: Vec<Conflict>,
}

impl Conflicts<'_> {
    pub fn add(&mut self, kind: ConflictKind, subject: Subject, field: Option<String>, values: Three<String>) {
        let id = match subject {
            Subject::File | Subject::Head(_) => None,
            Subject::Attribute(id, _) | Subject::Instance(id) | Subject::Component(id) => Some(id),
            Subject::Taken { id, .. } | Subject::Loop { theirs: id, .. } => Some(id),
        };
        let path = id.map_or("(file)".into(), |id| self.names.path(id));
        self.list.push(Conflict {
            id: id.map(|id| id.to_string()),
            subject,
            ..Conflict::new(kind, path, field, values)
        });
    }

    pub fn add_attribute(&mut self, kind: ConflictKind, id: Id, attr: &Attr, records: Three<&Record>) {
        let values = records.map(|record| self.names.value(record, attr).unwrap_or(UNSET.into()));
        self.add(kind, Subject::Attribute(id, attr.clone()), Some(attribute_name(attr)), values);
    }

    fn add_head(&mut self, kind: ConflictKind, key: &str, files: Three<Option<&LayerFile>>) {
        let values = files.map(|file| file.and_then(|file| head_values(file).remove(key)).unwrap_or(UNSET.into()));
        let subject = if kind == ConflictKind::File { Subject::File } else { Subject::Head(key.into()) };
        self.add(kind, subject, Some(key.into()), values);
    }
}

/// `base` is `None` if both sides added the file. The result always loads.
pub fn merge(base: Option<&LayerFile>, ours: &LayerFile, theirs: &LayerFile) -> (LayerFile, Vec<Conflict>) {
    let (files, none) = (Three { base, ours: Some(ours), theirs: Some(theirs) }, Records::new());
    if let Some(file) = files.pick().flatten() {
        return (file.clone(), Vec::new());
    }
    let sides = files.map(|file| file.map_or(&none, |file| &file.records));
    let names = Names::new(&[sides.ours, sides.theirs, sides.base]);
    let mut conflicts = Conflicts { names: &names, is_save: matches!(ours.head, Head::SaveGame(_)), list: Vec::new() };
    let heads = [ours, theirs].map(head_values);
    if let Some(key) = ["kind", "root", "patches"].into_iter().find(|key| heads[0].get(key) != heads[1].get(key)) {
        conflicts.add_head(ConflictKind::File, key, files);
        return (ours.clone(), conflicts.list);
    }
    let id = files.map(|file| file.map(|file| file.id)).pick().flatten().unwrap_or_else(|| {
        conflicts.add_head(ConflictKind::Value, "id", files);
        ours.id
    });
    let versions = files.map(|file| file.map_or(0, |file| file.game_version));
    let merged = LayerFile {
        id,
        game_version: versions.pick().unwrap_or(versions.ours.max(versions.theirs)),
        head: merge_heads(files, &ours.head, &theirs.head, &mut conflicts),
        records: merge_records(sides, &mut conflicts),
    };
    // Rare pairs of restructurings, such as two prefabs made of one object, have no sound combination.
    let limits = Limits { file_bytes: u64::MAX, ..Limits::default() };
    let revives = |side| deletions::revives_what_was_unpacked(sides.base, side, &merged.records);
    let cause = match format::read(&format::write(&merged, Form::Binary), &limits) {
        Err(error) => Some(error.to_string()),
        Ok(_) => (revives(sides.ours) || revives(sides.theirs))
            .then(|| "one side deleted an instance and kept a member of it, and the other needs the instance".into()),
    };
    if let Some(error) = cause {
        let theirs = format!("cannot be combined with it: {error}");
        conflicts.add(
            ConflictKind::File,
            Subject::File,
            None,
            Three { base: UNSET.into(), ours: "kept whole".into(), theirs },
        );
        return (ours.clone(), conflicts.list);
    }
    conflicts.list.order_by(|a, b| (&a.path, &a.id).cmp(&(&b.path, &b.id)));
    (merged, conflicts.list)
}

fn merge_heads(files: Three<Option<&LayerFile>>, ours: &Head, theirs: &Head, conflicts: &mut Conflicts) -> Head {
    let values = files.map(|file| file.map(head_values).unwrap_or_default());
    let mut takes_theirs = |key: &str| {
        let values = values.as_ref().map(|values| values.get(key));
        if values.pick().is_none() {
            conflicts.add_head(ConflictKind::Value, key, files);
        }
        values.ours == values.base
    };
    match (ours, theirs) {
        (Head::Prefab(ours), Head::Prefab(theirs)) => {
            let key = if takes_theirs("key") { &theirs.key } else { &ours.key };
            let mut former_keys = ours.former_keys.clone();
            former_keys.extend(theirs.former_keys.iter().filter(|key| !ours.former_keys.contains(key)).cloned());
            former_keys.retain(|former| former != key);
            let model = if takes_theirs("model") { &theirs.model } else { &ours.model };
            Head::Prefab(PrefabHead { key: key.clone(), former_keys, model: model.clone(), ..ours.without_model() })
        }
        (Head::SaveGame(ours), Head::SaveGame(theirs)) => Head::SaveGame(SaveHead {
            uids: if takes_theirs("uids") { &theirs.uids } else { &ours.uids }.clone(),
            reverts: deletions::merge_reverts(files),
        }),
        _ => ours.clone(),
    }
}

/// Takes back on each side what cannot stand beside the other, and then merges record by record.
fn merge_records(sides: Three<&Records>, conflicts: &mut Conflicts) -> Records {
    let (base, mut ours, mut theirs) = (sides.base, sides.ours.clone(), sides.theirs.clone());
    deletions::keep_needed(base, &mut ours, sides.theirs, true, conflicts);
    deletions::keep_needed(base, &mut theirs, sides.ours, false, conflicts);
    let (blank, mut undone) = (Record::default(), BTreeSet::new());
    loop {
        let (settled, sides) = (conflicts.list.len(), Three { base, ours: &ours, theirs: &theirs });
        let ids: BTreeSet<Id> = ours.keys().chain(theirs.keys()).copied().collect_tree();
        let merge_one = |id| Some((id, records::merge(id, sides.map(|records| records.get(&id)), conflicts)?));
        let mut merged: Records = ids.into_iter().filter_map(merge_one).collect_large_tree();
        let mut moves = loops::clashing_moves(&merged, sides);
        moves.retain(|(their_move, _)| undone.insert(*their_move));
        if moves.is_empty() {
            deletions::drop_needless_removals(base, &mut merged, conflicts.is_save);
            return merged;
        }
        // The next round finds these again.
        conflicts.list.truncate(settled);
        let mut former_parents = Vec::new();
        for (their_move, our_move) in moves {
            let names = conflicts.names;
            let moved = |id: Id| {
                let parent = names.value(merged.get(&id).unwrap_or(&blank), &Attr::Parent).unwrap_or(UNSET.into());
                format!("moved {} under {parent}", names.path(id))
            };
            let values = Three { base: UNSET.into(), ours: moved(our_move), theirs: moved(their_move) };
            conflicts.add(
                ConflictKind::Loop,
                Subject::Loop { ours: our_move, theirs: their_move },
                Some("parent".into()),
                values,
            );
            let (kept, record) = (ours.get(&their_move).unwrap_or(&blank), theirs.entry(their_move).or_default());
            record.copy(kept, &Attr::Parent);
            record.copy(kept, &Attr::Position);
            if record.says_nothing() {
                theirs.remove(&their_move);
            }
            former_parents.extend(kept.parent_id().map(|parent| parent.owner));
        }
        deletions::restore(base, &mut theirs, &ours, &former_parents);
    }
}
