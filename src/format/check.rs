//! What must hold of records, whatever prefabs and types exist. Anything that depends on those is an orphan instead.

use std::fmt::Display;

use hashbrown::HashSet;
use uuid::{Uuid, Version};

use super::Head;
use super::fault::{Fault, Place};
use crate::base::loops::find_loops;
use crate::base::{Error, ErrorKind};
use crate::identity::Id;
use crate::layer::{Anchor, NEIGHBOURS, ObjectField, Record, RecordList};

pub fn uuid(path: impl Display, uuid: Uuid) -> Result<(), Fault> {
    if uuid.is_nil() || uuid.is_max() {
        let which = if uuid.is_nil() { "nil" } else { "max" };
        return Err(Fault::damaged(path, format!("{uuid} is the {which} UUID, which cannot name anything")));
    }
    Ok(())
}

pub fn id(path: impl Display, id: Id) -> Result<(), Fault> {
    uuid(&path, id.owner)?;
    if id.is_member() { uuid(&path, id.member) } else { Ok(()) }
}

/// The key that holds an entry's ID.
pub fn id_key(own: bool, place: Place) -> &'static str {
    match (own, place.member) {
        (true, _) => "id",
        (false, Some(_)) => "member",
        (false, None) => "target",
    }
}

pub fn record(this: Id, record: &Record, place: Place) -> Result<(), Fault> {
    id(format_args!("{place}/{}", id_key(record.own, place)), this)?;
    let anchor = record.position.map(|position| position.anchor);
    let has_anchor = |among: &[Uuid]| among.iter().any(|it| anchor == Some(Anchor::After(*it)));
    if record.neighbours.as_ref().is_some_and(|among| among.len() > 2 * NEIGHBOURS + 1 || !has_anchor(among)) {
        return Err(place.fault(
            "among",
            format!("`among` must list the `after` of {this}, and {NEIGHBOURS} siblings at most on each side"),
        ));
    }
    if let Some(position) = record.position {
        if let Anchor::After(sibling) = position.anchor {
            uuid(format_args!("{place}/after"), sibling)?;
        }
        if !position.rank.is_finite() {
            return Err(place.fault("order", format!("the `order` of {this} is not finite")));
        }
    }
    for (key, value) in record.fields.iter() {
        let mut checked = key.element().map_or(Ok(()), |element| uuid(format_args!("{place}/fields/{key}"), element));
        value.visit_references(&mut |reference| {
            if checked.is_ok() {
                checked = id(format_args!("{place}/fields/{key}"), reference.id);
            }
        });
        checked?;
    }
    let parent_label = record.parent.as_ref().and_then(|parent| parent.label.as_ref());
    for (key, name) in [("name", record.name.as_ref()), ("label", record.label.as_ref()), ("parent", parent_label)] {
        if let Some(name) = name.filter(|name| name.contains('\0')) {
            return Err(place.fault(key, format!("the name {name:?} holds a zero byte")));
        }
    }
    attributes(this, record, place)
}

fn attributes(id: Id, record: &Record, place: Place) -> Result<(), Fault> {
    if record.instance.is_some() && !record.own {
        return Err(place.fault("prefab", format!("{id} is an override, and only an own object has `prefab`")));
    }
    if record.ty.is_none() {
        if let Some((key, _)) =
            record.fields.iter().find(|(key, _)| ObjectField::of(key).is_none() && !key.path.ends_with('@'))
        {
            let message =
                format!("{id} has no `type`, and only a component has `fields` such as {:?}", key.to_string());
            return Err(place.fault("fields", message));
        }
        return Ok(());
    }
    let of_objects = [
        ("name", record.name.is_some()),
        ("prefab", record.instance.is_some()),
        ("visible", record.visible.is_some()),
        ("translation", record.translation.is_some()),
        ("rotation", record.rotation.is_some()),
        ("scale", record.scale.is_some()),
    ];
    if let Some((key, _)) = of_objects.iter().find(|(_, is_set)| *is_set) {
        return Err(place.fault(key, format!("{id} is a component, and only an object has `{key}`")));
    }
    if record.own && record.parent.is_none() {
        return Err(place.fault("id", format!("component {id} has no object")));
    }
    Ok(())
}

/// `places` has the place of each record.
pub fn file(head: &Head, records: &RecordList, places: &[Place]) -> Result<(), Fault> {
    pins(records, places)?;
    loops(records, places)?;
    // A component that is listed in its object has been checked there.
    let loose =
        own_things(records, places).filter(|(_, record, place)| record.ty.is_some() && place.component.is_none());
    for (id, record, place) in loose {
        if record.parent_id().and_then(|parent| own(records, parent)).is_some_and(|parent| parent.ty.is_some()) {
            return Err(place.fault("parent", format!("component {id} has no object: its parent is a component")));
        }
    }
    match head {
        Head::Prefab(head) => {
            root(Id::own(head.root), records, places)?;
            let placed = records[&Id::own(head.root)].instance.as_ref();
            match &head.patches {
                Some(target) if placed.is_none_or(|it| it.prefab.id != target.id || !it.ids.is_seedless()) => Err(
                    Fault::damaged("patches", "the root of a patch must be an instance of that prefab, with no seed"),
                ),
                _ => Ok(()),
            }
        }
        Head::Scene | Head::SaveGame(_) => Ok(()),
    }
}

fn own(records: &RecordList, id: Id) -> Option<&Record> {
    records.get(&id).filter(|record| record.own)
}

fn own_things<'a>(records: &'a RecordList, places: &[Place]) -> impl Iterator<Item = (Id, &'a Record, Place)> {
    records.iter().zip(places).filter(|((_, record), _)| record.own).map(|((id, record), place)| (*id, record, *place))
}

/// A pin for a member of a nested prefab may be for one that is gone, and then it may share its UUID. Only the prefabs
/// can tell, so loading checks those.
fn pins(records: &RecordList, places: &[Place]) -> Result<(), Fault> {
    let mut taken = HashSet::new();
    for (id, record, place) in own_things(records, places) {
        let Some(instance) = &record.instance else { continue };
        let mut pins = instance.ids.direct_pins().filter(|(member, _)| member.get_version() != Some(Version::Sha1));
        let is_duplicate = |(_, uuid): &(Uuid, Uuid)| !taken.insert(*uuid) || own(records, Id::own(*uuid)).is_some();
        let Some((from, uuid)) = pins.find(is_duplicate) else { continue };
        let list = if instance.ids.steps(id.owner)[0].seed == Some(id.owner) { "" } else { "steps/0/" };
        let message = format!("duplicate ID {uuid}: instance {id} pins a member to it, and something else has it");
        return Err(place.fault(&format!("{list}pins/{from}"), message));
    }
    Ok(())
}

fn loops(records: &RecordList, places: &[Place]) -> Result<(), Fault> {
    let parent = |at: usize| {
        let parent = Some(&records[at]).filter(|record| record.own)?.parent_id()?;
        records.get_index_of(&Id::own(parent.owner))
    };
    // A loop through a component that is listed in an object goes through that object too.
    let children = (0..records.len()).filter(|at| records[*at].parent.is_some() && places[*at].component.is_none());
    match find_loops(children, parent).first() {
        Some(ring) => {
            let error = Error::new(ErrorKind::Cycle, format!("the parents of {} form a loop", records.keys()[ring[0]]));
            Err(Fault::new(format_args!("{}/parent", places[ring[0]]), error))
        }
        None => Ok(()),
    }
}

fn root(root: Id, records: &RecordList, places: &[Place]) -> Result<(), Fault> {
    let Some((at, _, record)) = records.get_full(&root).filter(|(.., record)| record.own && record.ty.is_none()) else {
        return Err(Fault::damaged("root", format!("the root {root} is not an own object of the prefab")));
    };
    if record.parent.is_some() {
        return Err(places[at].fault("parent", format!("the root {root} has a parent")));
    }
    if record.removed {
        return Err(places[at].fault("removed", format!("the root {root} is removed")));
    }
    match own_things(records, places).find(|(id, record, _)| *id != root && record.parent.is_none()) {
        Some((id, _, place)) => Err(place.fault("id", format!("{id} has no parent, and a prefab has only one root"))),
        None => Ok(()),
    }
}
