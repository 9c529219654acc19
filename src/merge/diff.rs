//! What differs between two versions of a file, by meaning.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::choices::Subject;
use super::lists::Order;
use super::names::{Names, UNSET, attribute_name, prefab_text, type_text};
use crate::base::{CollectTree, OrderBy};
use crate::format::{Head, LayerFile};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Record, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    /// The file now sets what it inherited.
    Set,
    /// The file now inherits what it set.
    Reverted,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// `None` for the head of the file.
    pub id: Option<String>,
    pub path: String,
    /// `None` for a whole object or component.
    pub field: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    #[serde(skip)]
    pub(super) subject: Subject,
}

/// Each side comes with its names. A side that is `None` is a file that does not exist. Sorted by path.
pub fn diff(old: Option<&LayerFile>, new: Option<&LayerFile>, names: [&Names; 2]) -> Vec<Change> {
    let mut differ = Differ { names, changes: Vec::new() };
    let ids: BTreeSet<Id> = old.iter().chain(&new).flat_map(|file| file.records.keys().copied()).collect_tree();
    for id in ids {
        let [before, after] = [old, new].map(|file| file?.records.get(&id));
        let owner = Id::own(id.owner);
        let [had_owner, has_owner] = [old, new].map(|file| file.is_some_and(|file| file.records.contains_key(&owner)));
        // The overrides of a deleted instance go without saying.
        if !id.is_member() || !had_owner || has_owner {
            differ.record(id, before, after);
        }
    }
    differ.changes.order_by(|a, b| (&a.path, &a.id).cmp(&(&b.path, &b.id)));
    let mut changes = old.zip(new).map_or(Vec::new(), |(old, new)| head_changes(old, new));
    changes.append(&mut differ.changes);
    changes
}

/// The head of a file as named values.
pub(super) fn head_values(file: &LayerFile) -> BTreeMap<&'static str, String> {
    let mut values = BTreeMap::from([("id", file.id.to_string()), ("game_version", file.game_version.to_string())]);
    let digest = |text: String| format!("checksum {:08x}", crc32fast::hash(text.as_bytes()));
    match &file.head {
        Head::Scene => values.extend([("kind", "scene".into())]),
        Head::Prefab(head) => {
            values.extend([("kind", "prefab".into()), ("key", head.key.as_str().into())]);
            values.extend([("root", head.root.to_string()), ("former_keys", format!("{:?}", head.former_keys))]);
            values.extend(head.patches.as_ref().map(|target| ("patches", target.id.to_string())));
            values.extend(head.model.as_ref().map(|model| ("model", digest(model.to_string()))));
        }
        Head::SaveGame(head) => {
            values.extend([("kind", "save game".into()), ("reverts", digest(format!("{:?}", head.reverts)))]);
            values.insert("uids", digest(format!("{:?}", head.uids)));
        }
    }
    values
}

fn head_changes(old: &LayerFile, new: &LayerFile) -> Vec<Change> {
    let (old, new) = (head_values(old), head_values(new));
    let keys: BTreeSet<&str> = old.keys().chain(new.keys()).copied().collect_tree();
    let change = |key: &str| Change {
        kind: ChangeKind::Changed,
        id: None,
        path: "(file)".into(),
        field: Some(key.into()),
        old: old.get(key).cloned(),
        new: new.get(key).cloned(),
        subject: Subject::Head(key.into()),
    };
    keys.into_iter().filter(|key| old.get(key) != new.get(key)).map(change).collect()
}

struct Differ<'a> {
    names: [&'a Names<'a>; 2],
    changes: Vec<Change>,
}

impl Differ<'_> {
    fn push(&mut self, kind: ChangeKind, id: Id, field: Option<String>, [old, new]: [Option<String>; 2]) {
        let is_gone = kind == ChangeKind::Removed && field.is_none();
        let path = self.names[usize::from(!is_gone)].path(id);
        self.changes.push(Change {
            kind,
            id: Some(id.to_string()),
            path,
            field,
            old,
            new,
            subject: Subject::Component(id),
        });
    }

    fn record(&mut self, id: Id, before: Option<&Record>, after: Option<&Record>) {
        let blank = Record::default();
        let (old, new) = (before.unwrap_or(&blank), after.unwrap_or(&blank));
        if old == new {
            return;
        }
        if old.own && !new.own {
            return self.push(ChangeKind::Removed, id, None, [old.instance.as_ref().map(|_| prefab_text(old)), None]);
        }
        let is_new = new.own && !old.own;
        if is_new {
            self.push(ChangeKind::Added, id, None, [None, new.instance.as_ref().map(|_| prefab_text(new))]);
        } else if before.is_some() && after.is_some() {
            self.nature(id, old, new);
        }
        let attrs: BTreeSet<Attr> = old.attrs().chain(new.attrs()).filter(|attr| !old.agrees(new, attr)).collect_tree();
        for attr in &attrs {
            let is_implied = match attr {
                Attr::Name | Attr::Parent => is_new,
                Attr::Position => is_new || attrs.contains(&Attr::Parent),
                Attr::Field(key) => matches!(key.unit, Unit::After(_)) && !is_moved_element(old, new, key),
                _ => false,
            };
            if !is_implied {
                self.attribute(id, [old, new], attr, is_new);
                if let Some(change) = self.changes.last_mut() {
                    change.subject = Subject::Attribute(id, attr.clone());
                }
            }
        }
    }

    /// Its type, or its prefab.
    fn nature(&mut self, id: Id, old: &Record, new: &Record) {
        if type_text(old) != type_text(new) {
            self.push(ChangeKind::Changed, id, Some("(type)".into()), [old, new].map(type_text));
        }
        let [old_prefab, new_prefab] = [old, new].map(|record| Some(&record.instance.as_ref()?.prefab));
        if old_prefab != new_prefab {
            let mut texts = [old, new].map(prefab_text);
            if let Some((old, new)) = old_prefab.zip(new_prefab).filter(|_| texts[0] == texts[1]) {
                texts = [old.id, new.id].map(|id| id.to_string());
            }
            self.push(ChangeKind::Changed, id, Some("prefab".into()), texts.map(Some));
        } else if old.instance != new.instance {
            let count =
                |record: &Record| Some(format!("{} pinned", record.instance.as_ref()?.ids.pinned_results().count()));
            self.push(ChangeKind::Changed, id, Some("pins".into()), [old, new].map(count));
        }
    }

    fn attribute(&mut self, id: Id, records: [&Record; 2], attr: &Attr, is_new: bool) {
        let [old, new] = [0, 1].map(|side| self.names[side].value(records[side], attr));
        let field = Some(attribute_name(attr));
        let is_insertion = matches!(attr, Attr::Field(FieldKey { unit: Unit::Added(_), .. }));
        let inherited = |side: usize| self.names[side].inherited(id, attr).or(Some(UNSET.into()));
        match (attr, &old, &new) {
            (Attr::Removed, ..) if records[1].removed => self.push(ChangeKind::Removed, id, None, [None, None]),
            (Attr::Removed, ..) => self.push(ChangeKind::Added, id, None, [None, None]),
            (Attr::Field(FieldKey { path, unit: Unit::Removed(element) }), ..) => {
                let kind = if new.is_some() { ChangeKind::Removed } else { ChangeKind::Added };
                self.push(kind, id, Some(format!("{path}#{element}")), [None, None]);
            }
            (_, None, _) if is_new || is_insertion => self.push(ChangeKind::Added, id, field, [None, new]),
            (_, _, None) if is_insertion => self.push(ChangeKind::Removed, id, field, [old, None]),
            (_, None, _) => self.push(ChangeKind::Set, id, field, [inherited(0), new]),
            (_, _, None) => self.push(ChangeKind::Reverted, id, field, [old, inherited(1)]),
            _ => self.push(ChangeKind::Changed, id, field, [old, new]),
        }
    }
}

/// An insertion or a deletion also rewrites the place of the next element, which has not moved for that.
fn is_moved_element(old: &Record, new: &Record, key: &FieldKey) -> bool {
    let Some(element) = key.element() else { return false };
    let added = FieldKey::new(&key.path, Unit::Added(element));
    if old.fields.get(&added).is_some() != new.fields.get(&added).is_some() {
        return false;
    }
    let nearest_shared = |record: &Record, other: &Record| {
        let entries = record.fields.of_leaf(&key.path).len();
        let before = |element| Order::anchor(&record.fields, &key.path, element);
        let is_only_here = |element| {
            let added = FieldKey::new(&key.path, Unit::Added(element));
            record.fields.get(&added).is_some() && other.fields.get(&added).is_none()
        };
        let mut anchors = std::iter::successors(before(element), |anchor| before((*anchor)?)).take(entries);
        anchors.find(|anchor| !anchor.is_some_and(is_only_here))
    };
    nearest_shared(old, new) != nearest_shared(new, old)
}
