//! Lists, whose elements have identity: each insertion, edit, move and removal is an entry of its own.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{FieldKey, Fields, Forced, Unit};
use crate::base::CollectTree;
use crate::base::pairing::{NEW, OLD, Pairing, Ties};
use crate::schema::{Kind, Leaf, Schema, Value};

type Elements = Vec<(Uuid, Value)>;

/// A plain array, as a type's default is, has its indices for identity.
pub fn identified(value: &Value) -> Elements {
    match value {
        Value::List(items) => items.to_vec(),
        _ => (1..).map(Uuid::from_u128).zip(value.elements().into_iter().flatten().cloned()).collect(),
    }
}

pub fn resolve(schema: &Schema, element: &Kind, base: &Value, entries: &[(FieldKey, Value)]) -> Elements {
    let base = identified(base);
    if entries.is_empty() {
        return base;
    }
    let mut order: Vec<Uuid> = base.iter().map(|(id, _)| *id).collect();
    let mut values: HashMap<Uuid, Option<&Value>> = base.iter().map(|(id, value)| (*id, Some(value))).collect();
    let mut anchors = BTreeMap::new();
    // Entries are sorted by unit, so insertions come before the edits, moves and removals that may name them.
    for (key, value) in entries {
        match key.unit {
            Unit::Added(id) => {
                let is_new = values.insert(id, Some(value)).is_none();
                if is_new {
                    order.push(id);
                }
            }
            Unit::Element(id) if values.contains_key(&id) && schema.fits(element, value) => {
                _ = values.insert(id, Some(value))
            }
            Unit::After(id) if values.contains_key(&id) => _ = anchors.insert(id, value.as_uuid()),
            Unit::Removed(id) if values.contains_key(&id) => _ = values.insert(id, None),
            _ => {}
        }
    }
    arranged(&order, &anchors).into_iter().filter_map(|id| Some((id, values[&id]?.clone()))).collect()
}

/// Each anchored element follows its anchor. Those whose anchor is gone, or that form a loop, come last.
fn arranged(order: &[Uuid], anchors: &BTreeMap<Uuid, Option<Uuid>>) -> Vec<Uuid> {
    let mut followers: HashMap<Option<Uuid>, Vec<Uuid>> = HashMap::new();
    for (id, anchor) in anchors {
        followers.entry(*anchor).or_default().push(*id);
    }
    let first = followers.remove(&None).unwrap_or_default();
    let fixed = order.iter().filter(|id| !anchors.contains_key(*id));
    let adrift = anchors
        .iter()
        .filter(|(_, anchor)| anchor.is_some_and(|anchor| !anchors.contains_key(&anchor)))
        .map(|(id, _)| id);
    let (mut result, mut seen) = (Vec::new(), HashSet::new());
    for start in first.iter().chain(fixed).chain(adrift).chain(anchors.keys()) {
        let mut stack = vec![*start];
        while let Some(id) = stack.pop() {
            if seen.insert(id) {
                result.push(id);
                stack.extend(followers.remove(&Some(id)).into_iter().flatten().rev());
            }
        }
    }
    result
}

pub fn record(
    fields: &mut Fields,
    schema: &Schema,
    leaf: &Leaf,
    inherited: &Value,
    wanted: &[(Uuid, Value)],
    forced: &Forced,
) {
    let base = identified(fields.base(schema, leaf, inherited));
    let base_index: HashMap<Uuid, usize> = base.iter().enumerate().map(|(index, (id, _))| (*id, index)).collect();
    let current = identified(&fields.resolve(schema, leaf, inherited));
    let mut unwanted: HashMap<Uuid, &Value> = current.iter().map(|(id, value)| (*id, value)).collect();
    let mut entries: BTreeMap<FieldKey, Value> = fields.iter().cloned().collect_tree();
    let key = |unit| FieldKey::new(&leaf.path, unit);

    for (id, value) in wanted {
        entries.remove(&key(Unit::Removed(*id)));
        if unwanted.remove(id) != Some(value) || forced.everything || forced.elements.contains(id) {
            let (unit, other) = (Unit::Element(*id), Unit::Added(*id));
            let (unit, other) = if base_index.contains_key(id) { (unit, other) } else { (other, unit) };
            entries.insert(key(unit), value.clone());
            entries.remove(&key(other));
        }
    }
    for id in unwanted.into_keys() {
        if base_index.contains_key(&id) {
            entries.insert(key(Unit::Removed(id)), Value::Bool(true));
        } else {
            for unit in [Unit::Added(id), Unit::Element(id), Unit::After(id)] {
                entries.remove(&key(unit));
            }
        }
    }
    if !forced.moved.is_empty() || !current.iter().map(|(id, _)| id).eq(wanted.iter().map(|(id, _)| id)) {
        let may_stay = |id: &Uuid| !forced.moved.contains(id) && !entries.contains_key(&key(Unit::After(*id)));
        let candidates: Vec<usize> =
            wanted.iter().filter(|(id, _)| may_stay(id)).filter_map(|(id, _)| base_index.get(id).copied()).collect();
        let staying = longest_rising(&candidates);
        let mut previous = Value::Null;
        for (id, _) in wanted {
            if !base_index.get(id).is_some_and(|index| staying.contains(index)) {
                entries.insert(key(Unit::After(*id)), previous);
            }
            previous = Value::text(id.to_string());
        }
    }
    *fields = entries.into_iter().collect();
}

/// The most numbers that can stay in place: a longest increasing subsequence.
pub fn longest_rising(numbers: &[usize]) -> HashSet<usize> {
    let (mut tails, mut before) = (Vec::<usize>::new(), vec![None; numbers.len()]);
    for (at, number) in numbers.iter().enumerate() {
        let length = tails.partition_point(|tail| numbers[*tail] < *number);
        before[at] = length.checked_sub(1).map(|shorter| tails[shorter]);
        tails.splice(length..tails.len().min(length + 1), [at]);
    }
    std::iter::successors(tails.last().copied(), |at| before[*at]).map(|at| numbers[at]).collect()
}

/// Gives the items of a whole new value identities: that of an equal element, else of the one at the same index if
/// nothing else took it, else a new one.
pub fn identify(current: &Value, items: &[&Value], mut fresh: impl FnMut() -> Uuid) -> Value {
    let current = identified(current);
    let mut pairing = Pairing::new([current.len(), items.len()]);
    pairing.join_by(Ties::InOrder, |side, at| {
        let value = if side == OLD { &current[at].1 } else { items[at] };
        Some(value.map_references(&mut |reference| Some(reference.id.into())).to_string())
    });
    for at in 0..current.len().min(items.len()) {
        pairing.join(at, at);
    }
    let identified = items
        .iter()
        .enumerate()
        .map(|(at, item)| (pairing.partner(NEW, at).map_or_else(&mut fresh, |old| current[old].0), Value::clone(item)));
    Value::List(identified.collect())
}
