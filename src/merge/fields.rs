//! Merging the fields of one component.

use std::collections::{BTreeMap, BTreeSet};

use super::Three;
use super::lists::{self, Order};
use crate::base::{CollectTree, Str};
use crate::layer::{FieldKey, Fields, Unit, anchor_in, anchor_value};
use crate::schema::Value;

/// The merged fields, and the keys that conflict.
pub fn merge(sides: Three<&Fields>) -> (Fields, Vec<FieldKey>) {
    let paths: BTreeSet<&Str> = sides.all().into_iter().flat_map(Fields::iter).map(|(key, _)| &key.path).collect_tree();
    let (mut merged, mut conflicts) = (BTreeMap::new(), Vec::new());
    for path in paths {
        match sides.map(|fields| fields.of_leaf(path)).pick() {
            Some(entries) => merged.extend(entries.iter().cloned()),
            None => merge_leaf(sides, path, &mut merged, &mut conflicts),
        }
    }
    (merged.into_iter().collect(), conflicts)
}

fn merge_leaf(
    sides: Three<&Fields>,
    path: &Str,
    merged: &mut BTreeMap<FieldKey, Value>,
    conflicts: &mut Vec<FieldKey>,
) {
    let entries = sides.map(|fields| fields.of_leaf(path));
    let orders = match entries.map(Order::of) {
        Three { base: Some(base), ours: Some(ours), theirs: Some(theirs) } => Some(Three { base, ours, theirs }),
        _ => None,
    };
    let keys: BTreeSet<&FieldKey> = entries.all().into_iter().flatten().map(|(key, _)| key).collect_tree();
    for key in keys {
        let values = sides.map(|fields| fields.get(key));
        let value = match (&key.unit, values.pick()) {
            (Unit::After(_), _) if orders.is_some() => continue,
            (Unit::Removed(element), Some(Some(_))) => {
                let edit = FieldKey::new(path, Unit::Element(*element));
                if is_removed_and_edited(sides, key, &edit) {
                    conflicts.extend((!conflicts.contains(&edit)).then_some(edit));
                    continue;
                }
                values.ours.or(values.theirs)
            }
            // One side deleted what the other set a field of.
            (Unit::Added(_) | Unit::Entry(_), Some(None | Some(Value::Null))) if is_deleted_and_edited(sides, key) => {
                conflicts.push(key.clone());
                values.base
            }
            (Unit::Part(_) | Unit::Index(_), Some(Some(value))) if values.base != Some(value) => {
                let other = if values.ours == Some(value) { sides.theirs } else { sides.ours };
                let clashes = values.ours != values.theirs && sets_the_whole(sides.base, other, key);
                conflicts.extend(clashes.then(|| key.clone()));
                if clashes { values.ours } else { Some(value) }
            }
            (_, Some(value)) => value,
            (unit, None) => {
                conflicts.push(key.clone());
                match (unit, values.ours) {
                    // An edit outlives a deletion.
                    (Unit::Added(_), None) | (Unit::Entry(_), None | Some(Value::Null)) => values.theirs,
                    _ => values.ours,
                }
            }
        };
        merged.extend(value.map(|value| (key.clone(), value.clone())));
    }
    let Some(orders) = orders else { return };
    let is_inserted = |element| merged.contains_key(&FieldKey::new(path, Unit::Added(element)));
    let (anchors, misplaced) = lists::merge(orders.as_ref(), is_inserted);
    let places =
        [entries.theirs, entries.ours].into_iter().flatten().filter(|(key, _)| matches!(key.unit, Unit::After(_)));
    let with_neighbours: BTreeMap<_, _> = places
        .filter(|(_, value)| value.entries().is_some())
        .map(|(_, value)| (anchor_in(value), value))
        .collect_tree();
    for (element, anchor) in anchors {
        let value = with_neighbours.get(&anchor).map_or_else(|| anchor_value(anchor, &[]), |it| Value::clone(it));
        merged.insert(FieldKey::new(path, Unit::After(element)), value);
    }
    conflicts.extend(misplaced.into_iter().map(|element| FieldKey::new(path, Unit::After(element))));
}

/// Whether one side removes an inherited element that the other gives a new value.
fn is_removed_and_edited(sides: Three<&Fields>, removal: &FieldKey, edit: &FieldKey) -> bool {
    let edits = |side: &Fields| {
        let has_new_value = side.get(edit).is_some() && side.get(edit) != sides.base.get(edit);
        side.get(removal).is_none() && (has_new_value || has_new_part(sides.base, side, edit))
    };
    sides.base.get(removal).is_none() && (edits(sides.ours) || edits(sides.theirs))
}

/// Whether a side has set a single field of the element or entry that `whole` is about.
fn has_new_part(base: &Fields, side: &Fields, whole: &FieldKey) -> bool {
    let mut parts = whole.holder().into_iter().flat_map(|holder| side.parts_of(&whole.path, &holder));
    parts.any(|(key, value)| base.get(key) != Some(value))
}

fn is_deleted_and_edited(sides: Three<&Fields>, whole: &FieldKey) -> bool {
    let edits = |side: &Fields| side.get(whole) == sides.base.get(whole) && has_new_part(sides.base, side, whole);
    sides.ours.get(whole) != sides.theirs.get(whole) && (edits(sides.ours) || edits(sides.theirs))
}

/// Whether a side has given a new value to the vector, element or entry that `part` is one field of.
fn sets_the_whole(base: &Fields, side: &Fields, part: &FieldKey) -> bool {
    let mut changed = side.of_leaf(&part.path).iter().filter(|(key, value)| base.get(key) != Some(value));
    changed.any(|(key, value)| key != part && key.covers(part) && *value != Value::Null)
}
