//! Merging the three versions of one record.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::choices::Subject;
use super::names::{UNSET, attribute_name, prefab_text, type_text};
use super::three_way::{ConflictKind, Conflicts};
use super::{Three, fields};
use crate::base::{CollectTree, Transform};
use crate::identity::{Id, IdMap, IdStep};
use crate::layer::{Attr, FieldKey, Instance, ObjectField, Record, Unit};
use crate::schema::{TypeTag, Value};

/// Deletions of own things that conflict have been undone by now. An absent override is one that sets nothing.
pub fn merge(id: Id, sides: Three<Option<&Record>>, conflicts: &mut Conflicts) -> Option<Record> {
    if let Some(record) = sides.pick() {
        return record.cloned();
    }
    let blank = Record::default();
    let records = sides.map(|record| record.unwrap_or(&blank));
    if records.base.own && !(records.ours.own && records.theirs.own) {
        return if records.ours.own {
            sides.theirs.cloned()
        } else {
            sides.ours.or(sides.theirs.filter(|it| it.removed)).cloned()
        };
    }
    let mut merged = Record {
        own: records.ours.own || records.theirs.own,
        label: records.map(|record| &record.label).pick().unwrap_or(&records.ours.label).clone(),
        instance: instance(id, records, conflicts),
        ..Record::default()
    };
    merged.label = merged.label.or(records.ours.label.clone()).or(records.theirs.label.clone());
    let implied = records.map(with_implied_transform);
    let implied = implied.as_ref();
    // An instance would inherit what it left out.
    let sources = if merged.instance.is_some() { implied } else { records };
    for attr in [Attr::Name, Attr::Visible, Attr::Translation, Attr::Rotation, Attr::Scale, Attr::Removed] {
        let [base, ours, theirs] = [0, 1, 2];
        let differ = |a: usize, b: usize| [records, implied].iter().all(|it| !it.all()[a].agrees(it.all()[b], &attr));
        let takes_theirs = records.ours.agrees(records.base, &attr) || (differ(theirs, base) && !differ(ours, base));
        merged.copy(if takes_theirs { sources.theirs } else { sources.ours }, &attr);
        if differ(ours, base) && differ(theirs, base) && differ(ours, theirs) {
            conflicts.add_attribute(ConflictKind::Value, id, &attr, records);
        }
    }
    // A position means nothing under another parent, so the two go together.
    let places = records.map(|record| (&record.parent, record.position, record.leaves));
    let (parent, position, leaves) = places.pick().unwrap_or_else(|| {
        let attr = if places.ours.0 == places.theirs.0 { Attr::Position } else { Attr::Parent };
        conflicts.add_attribute(ConflictKind::Value, id, &attr, records);
        places.ours
    });
    (merged.parent, merged.position, merged.leaves) = (parent.clone(), position, leaves);
    let placers =
        [records.ours, records.theirs].into_iter().filter(|it| (&it.parent, it.position) == (parent, position));
    merged.neighbours = placers.filter_map(|record| record.neighbours.clone()).next();
    merged.tidy();
    component(id, records, &mut merged, conflicts);
    Some(merged).filter(|merged| !merged.says_nothing())
}

/// An own object that is no instance inherits nothing, so what it leaves out of its transform is the identity.
fn with_implied_transform(record: &Record) -> Record {
    let mut record = record.clone();
    if record.own && record.instance.is_none() && record.ty.is_none() {
        record.set_transform(&record.transform_over(Transform::IDENTITY));
    }
    record
}

fn component(id: Id, records: Three<&Record>, merged: &mut Record, conflicts: &mut Conflicts) {
    let tags: Vec<&Arc<TypeTag>> = records.all().into_iter().filter_map(|record| record.ty.as_ref()).collect();
    let Some(first) = tags.first() else { return object_fields(id, records, merged, conflicts) };
    let Some(tag) = common_tag(first, &tags) else {
        let winner = records.map(|record| (&record.ty, &record.fields)).pick();
        let (ty, fields) = winner.unwrap_or_else(|| {
            let text = |record: &Record| {
                let values = Value::map(record.fields.iter().map(|(key, value)| (key.to_string(), value.clone())));
                type_text(record).map_or(UNSET.into(), |ty| format!("{ty} {}", conflicts.names.text(&values)))
            };
            conflicts.add(ConflictKind::TypeVersion, Subject::Component(id), None, records.map(text));
            (&records.ours.ty, &records.ours.fields)
        });
        (merged.ty, merged.fields) = (ty.clone().or(Some(Arc::clone(first))), fields.clone());
        return;
    };
    let (fields, clashes) = fields::merge(records.map(|record| &record.fields));
    (merged.ty, merged.fields) = (Some(Arc::new(tag)), fields);
    for key in clashes {
        let is_deleted = |record: &Record| match (&key.unit, record.fields.get(&key)) {
            (Unit::Element(element), _) => {
                record.fields.get(&FieldKey::new(&key.path, Unit::Removed(*element))).is_some()
            }
            (Unit::Added(_), None) | (Unit::Entry(_), None | Some(Value::Null)) => true,
            _ => false,
        };
        let attr = Attr::Field(key.clone());
        let mut texts = records.map(|record| conflicts.names.value(record, &attr).unwrap_or(UNSET.into()));
        let mut kind = ConflictKind::Value;
        for (record, text) in [(records.ours, &mut texts.ours), (records.theirs, &mut texts.theirs)] {
            if is_deleted(record) {
                (kind, *text) = (ConflictKind::Deleted, "deleted".into());
            }
        }
        conflicts.add(kind, Subject::Attribute(id, attr.clone()), Some(attribute_name(&attr)), texts);
    }
}

/// Each is merged alone, but an axis conflicts with a whole translation or scale that the other side has set.
fn object_fields(id: Id, records: Three<&Record>, merged: &mut Record, conflicts: &mut Conflicts) {
    let keys = records.all().into_iter().flat_map(|record| record.fields.iter()).map(|(key, _)| key);
    for key in keys.collect_tree::<BTreeSet<_>>() {
        let (values, attr) = (records.map(|record| record.fields.get(key)), Attr::Field(key.clone()));
        let whole = if let Some(ObjectField::Axis(whole, _)) = ObjectField::of(key) { Some(whole) } else { None };
        let sets_whole =
            |side: &Record| whole.as_ref().is_some_and(|it| side.has(it) && !side.agrees(records.base, it));
        let sets_axis = |side: &Record| side.has(&attr) && !side.agrees(records.base, &attr);
        let clash = |a: &Record, b: &Record| sets_whole(a) && sets_axis(b);
        let picked =
            values.pick().filter(|_| !clash(records.ours, records.theirs) && !clash(records.theirs, records.ours));
        if picked.is_none() {
            conflicts.add_attribute(ConflictKind::Value, id, &attr, records);
        }
        merged.fields.put(key.clone(), picked.unwrap_or(values.ours).cloned());
    }
}

/// One tag for all, unless they disagree on the version of a type.
fn common_tag(first: &TypeTag, tags: &[&Arc<TypeTag>]) -> Option<TypeTag> {
    let mut common = first.clone();
    for tag in tags {
        // Saving gives a type that a hand-written file did not list its first version.
        if (&tag.name, tag.version.max(1), &tag.converted) != (&common.name, common.version.max(1), &common.converted) {
            return None;
        }
        common.version = common.version.max(tag.version);
        for (name, version) in &tag.uses {
            if common.uses.entry(name.clone()).or_insert(*version) != version {
                return None;
            }
        }
    }
    Some(common)
}

fn instance(id: Id, records: Three<&Record>, conflicts: &mut Conflicts) -> Option<Arc<Instance>> {
    let sides = records.map(|record| record.instance.as_ref());
    if let Some(instance) = sides.pick() {
        return instance.cloned();
    }
    let (Some(ours), Some(theirs)) = (sides.ours, sides.theirs) else {
        // The unpacked members are in the result, and an instance would bring their UUIDs a second time.
        conflicts.add(
            ConflictKind::Restructured,
            Subject::Instance(id),
            Some("prefab".into()),
            records.map(prefab_text),
        );
        return None;
    };
    let prefab = match sides.map(|side| side.map(|instance| &instance.prefab)).pick() {
        Some(prefab) => prefab,
        // The key is only a fallback for the UUID.
        None => Some(&ours.prefab).filter(|prefab| prefab.id == theirs.prefab.id),
    };
    let Some(prefab) = prefab else {
        conflicts.add(ConflictKind::Value, Subject::Instance(id), Some("prefab".into()), records.map(prefab_text));
        return Some(ours.clone());
    };
    let plain = IdMap::default();
    let maps = sides.map(|side| side.map_or(&plain, |instance| &instance.ids));
    let ids = maps.pick().cloned().or_else(|| pins(id, maps)).unwrap_or_else(|| {
        let text = |ids: &IdMap| format!("{:?}", ids.steps(id.owner).iter().map(|step| &step.pins).collect::<Vec<_>>());
        conflicts.add(ConflictKind::Value, Subject::Instance(id), Some("pins".into()), maps.map(text));
        ours.ids.clone()
    });
    Some(Arc::new(Instance { prefab: prefab.clone(), ids }))
}

/// `None` if the sides derive differently, pin one member to two UUIDs, or pin two members to one.
fn pins(id: Id, maps: Three<&IdMap>) -> Option<IdMap> {
    let sides = maps.map(|ids| ids.steps(id.owner));
    let seeds = sides.as_ref().map(|steps| steps.iter().map(|step| step.seed).collect::<Vec<_>>());
    if seeds.ours != seeds.base || seeds.theirs != seeds.base {
        return None;
    }
    let mut steps = Vec::new();
    for (index, seed) in seeds.base.into_iter().enumerate() {
        let (sides, mut pins) = (sides.as_ref().map(|steps| &steps[index].pins), BTreeMap::new());
        for member in sides.ours.keys().chain(sides.theirs.keys()) {
            pins.extend(sides.map(|pins| pins.get(member)).pick()?.map(|uuid| (*member, *uuid)));
        }
        if BTreeSet::from_iter(pins.values()).len() != pins.len() {
            return None;
        }
        steps.push(IdStep { seed, pins });
    }
    Some(IdMap::new(id.owner, steps))
}
