//! Lists, whose elements have identity: each insertion, edit, move and removal is an entry of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::neighbours::neighbours_in;
use super::parts::{differing_parts, with_part};
use super::{Beside, FieldKey, Fields, Forced, Holder, NEIGHBOURS, Unit, anchor_in, anchor_value, drift};
use crate::base::{CollectTree, OrderBy};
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
    let mut values: HashMap<Uuid, Option<Cow<Value>>> =
        base.iter().map(|(id, value)| (*id, Some(Cow::Borrowed(value)))).collect();
    let mut anchors = BTreeMap::new();
    // Entries are sorted by unit, so insertions come before the edits, moves and removals that may name them.
    for (key, value) in entries {
        match (&key.unit, key.element().filter(|id| values.contains_key(id))) {
            (Unit::Added(id), known) => {
                values.insert(*id, Some(Cow::Borrowed(value)));
                order.extend(known.is_none().then_some(*id));
            }
            (Unit::Element(_), Some(id)) if schema.fits(element, value) => {
                values.insert(id, Some(Cow::Borrowed(value)));
            }
            (Unit::After(_), Some(id)) => _ = anchors.insert(id, value),
            (Unit::Removed(_), Some(id)) => _ = values.insert(id, None),
            (Unit::Part(part), Some(id)) => {
                if let Some(new) = values[&id].as_ref().and_then(|old| with_part(schema, element, old, part, value)) {
                    values.insert(id, Some(Cow::Owned(new)));
                }
            }
            _ => {}
        }
    }
    let arranged = arranged(&order, &settled(&order[..base.len()], &anchors));
    arranged.into_iter().filter_map(|id| Some((id, values.remove(&id)??.into_owned()))).collect()
}

/// Each anchored element with what it follows now. Of those that follow one element, any whose own anchor has drifted
/// away come last, in the order that they had.
fn settled(inherited: &[Uuid], anchors: &BTreeMap<Uuid, &Value>) -> Vec<(Uuid, Option<Uuid>)> {
    let fixed = Vec::from_iter(inherited.iter().copied().filter(|id| !anchors.contains_key(id)));
    let positions = std::cell::LazyCell::new(|| fixed.iter().copied().zip(0..).collect::<HashMap<Uuid, usize>>());
    let position_of = |id| positions.get(&id).copied();
    let mut places = Vec::new();
    for (id, value) in anchors {
        let (anchor, among) = (anchor_in(value), neighbours_in(value));
        let own = among.iter().position(|it| Some(*it) == anchor).unwrap_or_default();
        let distance = |at: usize| among.iter().position(|it| *it == fixed[at]).unwrap_or_default().abs_diff(own);
        let stays = |anchor: &Uuid| !anchors.contains_key(anchor);
        places.push(match anchor.filter(stays).and_then(|anchor| drift(anchor, &among, &position_of)) {
            None => (0, *id, anchor),
            Some(Beside::After(at)) => (distance(at), *id, Some(fixed[at])),
            Some(Beside::Before(at)) => (usize::MAX - distance(at), *id, at.checked_sub(1).map(|at| fixed[at])),
        });
    }
    places.order_by_key(|(rank, ..)| *rank);
    places.into_iter().map(|(_, id, anchor)| (id, anchor)).collect()
}

/// Each anchored element follows its anchor. Those whose anchor is gone, or that form a loop, come last.
fn arranged(order: &[Uuid], places: &[(Uuid, Option<Uuid>)]) -> Vec<Uuid> {
    let anchors: BTreeMap<Uuid, Option<Uuid>> = places.iter().copied().collect_tree();
    let mut followers: HashMap<Option<Uuid>, Vec<Uuid>> = HashMap::new();
    for (id, anchor) in places {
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
    if forced.is_exact {
        // An empty whole value hides whatever is inherited.
        fields.retain(&|key| key.path != leaf.path || key.unit == Unit::Driven);
        fields.put(FieldKey::new(&leaf.path, Unit::Whole), Some(Value::Array(Default::default())));
    }
    let base = identified(fields.base(schema, leaf, inherited));
    let base_index: HashMap<Uuid, usize> = base.iter().enumerate().map(|(index, (id, _))| (*id, index)).collect();
    let current = identified(&fields.resolve(schema, leaf, inherited));
    let mut unwanted: HashMap<Uuid, &Value> = current.iter().map(|(id, value)| (*id, value)).collect();
    let mut entries: BTreeMap<FieldKey, Value> = fields.iter().cloned().collect_tree();
    let key = |unit| FieldKey::new(&leaf.path, unit);

    let parts_of = |id: Uuid| fields.parts_of(&leaf.path, &Holder::Element(id)).iter().map(|(key, _)| key.clone());
    let element = leaf.kind.indexed().unwrap_or(&Kind::Any);

    for (id, value) in wanted {
        entries.remove(&key(Unit::Removed(*id)));
        let (old, holder) = (unwanted.remove(id), Holder::Element(*id));
        let is_whole = forced.everything || forced.elements.contains(id);
        if old == Some(value) && !is_whole && forced.parts.iter().all(|part| part.holder != holder) {
            continue;
        }
        let parts = old.filter(|_| forced.is_fine && !is_whole);
        if let Some(parts) =
            parts.and_then(|old| differing_parts(schema, element, &holder, [old, value], &forced.parts))
        {
            entries.extend(parts.into_iter().map(|(unit, value)| (key(unit), value)));
        } else {
            for part in parts_of(*id) {
                entries.remove(&part);
            }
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
            for key in [Unit::Added(id), Unit::Element(id), Unit::After(id)].map(key).into_iter().chain(parts_of(id)) {
                entries.remove(&key);
            }
        }
    }
    if !forced.moved.is_empty() || !current.iter().map(|(id, _)| id).eq(wanted.iter().map(|(id, _)| id)) {
        let may_stay = |id: &Uuid| !forced.moved.contains(id) && !entries.contains_key(&key(Unit::After(*id)));
        let candidates: Vec<usize> =
            wanted.iter().filter(|(id, _)| may_stay(id)).filter_map(|(id, _)| base_index.get(id).copied()).collect();
        let staying = longest_rising(&candidates);
        let stays = |id: &Uuid| base_index.get(id).is_some_and(|index| staying.contains(index));
        let fixed = Vec::from_iter(wanted.iter().map(|(id, _)| *id).filter(stays));
        let (mut previous, mut passed) = (None, 0_usize);
        for (id, _) in wanted {
            if stays(id) {
                passed += 1;
            } else {
                let around = passed.saturating_sub(NEIGHBOURS + 1)..fixed.len().min(passed + NEIGHBOURS);
                let among = if forced.is_fine && previous.as_ref().is_some_and(stays) { &fixed[around] } else { &[] };
                entries.insert(key(Unit::After(*id)), anchor_value(previous, among));
            }
            previous = Some(*id);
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
