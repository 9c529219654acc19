//! Merging the fields of one component.

use std::collections::{BTreeMap, BTreeSet};

use super::Three;
use super::lists::{self, Order};
use crate::base::{CollectTree, Str};
use crate::layer::{FieldKey, Fields, Unit};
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
    for (element, anchor) in anchors {
        let anchor = anchor.map_or(Value::Null, |anchor| Value::text(anchor.to_string()));
        merged.insert(FieldKey::new(path, Unit::After(element)), anchor);
    }
    conflicts.extend(misplaced.into_iter().map(|element| FieldKey::new(path, Unit::After(element))));
}

/// Whether one side removes an inherited element that the other gives a new value.
fn is_removed_and_edited(sides: Three<&Fields>, removal: &FieldKey, edit: &FieldKey) -> bool {
    let edits = |side: &Fields| {
        side.get(removal).is_none() && side.get(edit).is_some() && side.get(edit) != sides.base.get(edit)
    };
    sides.base.get(removal).is_none() && (edits(sides.ours) || edits(sides.theirs))
}
