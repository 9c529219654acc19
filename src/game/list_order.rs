//! The order of list elements in a portable save.
//!
//! Which elements a level's layer anchors depends on which of them it inherits, and a patch changes that. So a save's
//! anchors are moves over the list as the level shows it, and never mix with the level's own anchors.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::overlay::lay;
use super::{ByUuid, Located, is_same_type, pinned};
use crate::base::{CollectTree, OrderBy, distinct};
use crate::collection::{Changes, Loc};
use crate::edit::Editor;
use crate::format::Reverts;
use crate::layer::{Attr, FieldKey, Fields, Forced, Record, Unit, identified, longest_rising};
use crate::schema::{Kind, Leaf, Value};

fn is_anchor(key: &FieldKey) -> bool {
    matches!(key.unit, Unit::After(_))
}

pub fn moves_elements(record: &Record) -> bool {
    record.fields.iter().any(|(key, _)| is_anchor(key))
}

/// The level's records that a save lies over.
struct Below<'a> {
    level: &'a ByUuid,
    reverts: &'a Reverts,
    /// What the game moved into a prefab. If it was the level's own, it starts anew.
    made_members: HashSet<Uuid>,
}

/// A list of a component that the save overrides.
struct List<'a> {
    leaf: &'a Leaf,
    inherited: Value,
    live: Vec<(Uuid, Value)>,
    /// The list with all that the save does to it, apart from its moves.
    unmoved: Value,
}

impl<'a> Below<'a> {
    fn new(level: &'a ByUuid, saved: &ByUuid, reverts: &'a Reverts) -> Self {
        Self { level, reverts, made_members: pinned(saved.values()).collect() }
    }

    /// The lists whose elements the record says anything about.
    fn lists<'e>(&self, editor: &'e Editor, uuid: Uuid, loc: Loc, saved: &Record) -> Vec<List<'e>> {
        let resolver = editor.collection.resolver(editor.schema);
        let units = saved.fields.iter().filter(|(key, _)| key.element().is_some());
        let paths = distinct(units.map(|(key, _)| &key.path).collect());
        let is_due = !saved.own && !paths.is_empty() && editor.collection.suits(loc, saved);
        let Some(ty) = resolver.type_of(loc).filter(|_| is_due) else { return Vec::new() };

        let applies = |level: &&Record| is_same_type(level, saved) && !(level.own && self.made_members.contains(&uuid));
        let mut record = self.level.get(&uuid).filter(applies).cloned().unwrap_or_default();
        let is_reverted =
            |key: &FieldKey| self.reverts.get(&uuid).is_some_and(|it| it.contains(&Attr::Field(key.clone())));
        record.fields = record.fields.iter().filter(|(key, _)| !is_reverted(key)).cloned().collect();
        let fields = saved.fields.iter().filter(|(key, _)| !is_anchor(key)).cloned().collect();
        lay(&mut record, &Record { fields, ..Record::default() });

        let leaves = paths.into_iter().filter_map(|path| ty.leaf(path));
        let list = |index| {
            let (leaf, inherited): (&Leaf, _) = (&ty.leaves[index], resolver.inherited(loc, index));
            let unmoved = record.fields.resolve(editor.schema, leaf, &inherited);
            List { leaf, inherited, live: identified(&resolver.value(loc, index)), unmoved }
        };
        leaves.filter(|index| matches!(ty.leaves[*index].kind, Kind::List(_))).map(list).collect()
    }
}

/// Replaces the records' anchors with the fewest moves that turn the level's order into the game's.
pub fn describe(
    editor: &Editor,
    level: &ByUuid,
    loaded: &ByUuid,
    reverts: &Reverts,
    located: &Located,
    records: &mut ByUuid,
) {
    let below = Below::new(level, records, reverts);
    for (uuid, record) in records {
        let Some(loc) = located.get(uuid) else { continue };
        for List { leaf, live, unmoved, .. } in below.lists(editor, *uuid, *loc, record) {
            let key = |unit| FieldKey::new(&leaf.path, unit);
            let was_moved = |id| loaded.get(uuid).is_some_and(|it| it.fields.get(&key(Unit::After(id))).is_some());
            let may_stay = |id: &Uuid| !was_moved(*id) && record.fields.get(&key(Unit::Added(*id))).is_none();
            let indices: HashMap<Uuid, usize> = identified(&unmoved).into_iter().map(|(id, _)| id).zip(0..).collect();
            let index = |id: &Uuid| indices.get(id).copied().filter(|_| may_stay(id));
            let staying = longest_rising(&Vec::from_iter(live.iter().filter_map(|(id, _)| index(id))));

            let mut entries: BTreeMap<FieldKey, Value> = record.fields.iter().cloned().collect_tree();
            let mut previous = Value::Null;
            for (id, _) in &live {
                if index(id).is_some_and(|index| staying.contains(&index)) {
                    entries.remove(&key(Unit::After(*id)));
                } else {
                    entries.insert(key(Unit::After(*id)), previous);
                }
                previous = Value::text(id.to_string());
            }
            record.fields = entries.into_iter().collect();
        }
    }
}

/// Makes the layer's anchors give the order that a loaded save's moves do.
pub fn restore(
    editor: &Editor,
    level: &ByUuid,
    saved: &ByUuid,
    reverts: &Reverts,
    located: &Located,
    changes: &mut Changes,
) {
    let below = Below::new(level, saved, reverts);
    for (uuid, record) in saved.iter().filter(|(_, record)| moves_elements(record)) {
        let Some(loc) = located.get(uuid) else { continue };
        for List { leaf, inherited, mut live, unmoved } in below.lists(editor, *uuid, *loc, record) {
            let moves: Fields =
                record.fields.of_leaf(&leaf.path).iter().filter(|it| is_anchor(&it.0)).cloned().collect();
            let wanted = identified(&moves.resolve(editor.schema, leaf, &unmoved));
            let indices: HashMap<Uuid, usize> = wanted.into_iter().map(|(id, _)| id).zip(0..).collect();
            if !live.is_sorted_by_key(|(id, _)| indices.get(id)) {
                live.order_by_key(|(id, _)| indices.get(id));
                let fields = &mut changes.edit_at(editor.collection, *loc).fields;
                fields.record(editor.schema, leaf, &inherited, &Value::List(live.into()), &Forced::default());
            }
        }
    }
}
