//! Settling conflicts. To take one side, the other gives up what it did there, and the files are merged again.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{ChangeKind, Conflict, ConflictKind, Names, Three, diff, merge};
use crate::base::CollectTree;
use crate::format::{Head, LayerFile};
use crate::identity::Id;
use crate::layer::{Attr, Record, Records, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

/// What a conflict is about.
#[derive(Clone, Debug)]
pub(super) enum Subject {
    File,
    Head(String),
    Attribute(Id, Attr),
    /// Its prefab and pins.
    Instance(Id),
    /// Its type and fields.
    Component(Id),
    /// A thing that the side `taker` deleted or restructured.
    Taken {
        id: Id,
        taker: Side,
    },
    Loop {
        ours: Id,
        theirs: Id,
    },
}

/// The merge in which each of these conflicts, which `merge` found in the same files, goes to its side.
pub fn merge_choosing<'a>(
    base: Option<&LayerFile>,
    ours: &LayerFile,
    theirs: &LayerFile,
    choices: impl IntoIterator<Item = (&'a Conflict, Side)>,
) -> LayerFile {
    let (none, mut sides) = (Records::new(), [ours.clone(), theirs.clone()]);
    let before = base.map_or(&none, |base| &base.records);
    for (conflict, side) in choices {
        let (winner, loser) = if side == Side::Ours { (ours, &mut sides[1]) } else { (theirs, &mut sides[0]) };
        match &conflict.subject {
            Subject::File => return winner.clone(),
            Subject::Head(key) => copy_head(winner, loser, key),
            Subject::Attribute(id, attr) => edit(loser, winner, *id, |to, from| copy_attribute(to, from, attr)),
            Subject::Instance(id) if conflict.kind == ConflictKind::Value => {
                edit(loser, winner, *id, |to, from| to.instance = from.instance.clone())
            }
            Subject::Instance(id) => take_back_restructuring(before, &mut loser.records, id.owner),
            Subject::Component(id) => {
                edit(loser, winner, *id, |to, from| (to.ty, to.fields) = (from.ty.clone(), from.fields.clone()))
            }
            Subject::Loop { ours, theirs } => {
                let id = if side == Side::Ours { theirs } else { ours };
                edit(loser, winner, *id, |to, from| copy_attribute(to, from, &Attr::Parent));
            }
            Subject::Taken { id, taker } if *taker == side => take_back_work(before, &mut loser.records, *id),
            // The merge itself takes back a deletion.
            Subject::Taken { .. } if conflict.kind == ConflictKind::Deleted => {}
            Subject::Taken { id, .. } => take_back_restructuring(before, &mut loser.records, id.owner),
        }
    }
    merge(base, &sides[0], &sides[1]).0
}

/// As `merge`, when the branches' ancestors disagree with one another, and each of `bases` is one way to settle that.
/// Whatever depends on the way is a conflict.
pub fn merge_over_several(bases: &[LayerFile], ours: &LayerFile, theirs: &LayerFile) -> (LayerFile, Vec<Conflict>) {
    let (mut merged, mut conflicts) = merge(bases.first(), ours, theirs);
    let names = Names::new(&[&ours.records, &theirs.records]);
    for base in bases.iter().skip(1) {
        let (other, more) = merge(Some(base), ours, theirs);
        // Where the two results differ, one has our value and the other theirs.
        let (settled, differences) =
            (merge(Some(theirs), &merged, &other).0, diff(Some(&merged), Some(&other), [&names; 2]));
        let disputed: HashSet<_> = differences.into_iter().map(|change| (change.id, change.field)).collect();
        let changes = diff(Some(ours), Some(theirs), [&names; 2]).into_iter();
        let changes = changes.filter(|change| disputed.contains(&(change.id.clone(), change.field.clone())));
        let mut found: Vec<Conflict> = more;
        found.extend(changes.map(|change| {
            let [has_ours, has_theirs] = [ChangeKind::Added, ChangeKind::Removed].map(|kind| change.kind != kind);
            let text =
                |value: Option<String>, has_it| value.unwrap_or(if has_it { "present" } else { "absent" }.into());
            let values = Three {
                base: "differs between the ancestors".into(),
                ours: text(change.old, has_ours),
                theirs: text(change.new, has_theirs),
            };
            Conflict {
                id: change.id,
                subject: change.subject,
                ..Conflict::new(ConflictKind::Value, change.path, change.field, values)
            }
        }));
        if found.is_empty() && merged != other {
            let values =
                Three { base: "differs between the ancestors", ours: "kept", theirs: "merged where it is plain" };
            found.push(Conflict::new(ConflictKind::Value, "(file)".into(), None, values.map(String::from)));
        }
        let mut known: HashSet<_> = conflicts.iter().map(|it| (it.id.clone(), it.field.clone())).collect();
        conflicts.extend(found.into_iter().filter(|it| known.insert((it.id.clone(), it.field.clone()))));
        merged = settled;
    }
    (merged, conflicts)
}

fn copy_head(from: &LayerFile, to: &mut LayerFile, key: &str) {
    match (key, &from.head, &mut to.head) {
        ("id", ..) => to.id = from.id,
        ("key", Head::Prefab(from), Head::Prefab(to)) => {
            to.former_keys.push(std::mem::replace(&mut to.key, from.key.clone()))
        }
        ("model", Head::Prefab(from), Head::Prefab(to)) => to.model = from.model.clone(),
        ("uids", Head::SaveGame(from), Head::SaveGame(to)) => to.uids = from.uids.clone(),
        ("reverts", Head::SaveGame(from), Head::SaveGame(to)) => to.reverts = from.reverts.clone(),
        _ => {}
    }
}

/// Changes the loser's record with a look at the winner's. A record that only one of them has is taken whole.
fn edit(loser: &mut LayerFile, winner: &LayerFile, id: Id, change: impl FnOnce(&mut Record, &Record)) {
    let from = winner.records.get(&id).cloned().unwrap_or_default();
    let to = loser.records.entry(id).or_insert_with(|| Record {
        ty: from.ty.clone(),
        label: from.label.clone(),
        ..Record::default()
    });
    if from.own == to.own {
        change(to, &from)
    } else {
        *to = from
    }
    if to.says_nothing() {
        loser.records.remove(&id);
    }
}

fn copy_attribute(to: &mut Record, from: &Record, attr: &Attr) {
    let together: BTreeSet<Attr> = match attr {
        Attr::Parent | Attr::Position => [Attr::Parent, Attr::Position].into(),
        // A list's order is one thing, and so is all that is said about one element.
        Attr::Field(key) if key.element().is_some() => {
            let belongs = |other: &Attr| {
                let Attr::Field(other) = other else { return false };
                let is_order = |unit: &Unit| matches!(unit, Unit::After(_));
                let is_shared_place =
                    || is_order(&other.unit) && [&*to, from].iter().all(|it| it.fields.get(other).is_some());
                other.path == key.path
                    && (other.element() == key.element() || (is_order(&key.unit) && is_shared_place()))
            };
            to.attrs().chain(from.attrs()).filter(belongs).collect_tree()
        }
        _ => [attr.clone()].into(),
    };
    for attr in &together {
        to.copy(from, attr);
    }
}

fn reset(base: &Records, side: &mut Records, id: Id) {
    _ = match base.get(&id) {
        Some(record) => side.insert(id, record.clone()),
        None => side.remove(&id),
    };
}

/// Takes back a side's edits of a thing, what it has put under it, and its new references to it.
fn take_back_work(base: &Records, side: &mut Records, target: Id) {
    reset(base, side, target);
    let blank = Record::default();
    let mut added = Vec::new();
    for (id, record) in side.iter_mut() {
        let before = base.get(id).unwrap_or(&blank);
        if record.parent_id() == Some(target) && before.parent_id() != Some(target) {
            if record.own && !before.own {
                added.push(id.owner);
            }
            copy_attribute(record, before, &Attr::Parent);
        }
        for (key, value) in record.fields.clone().iter().filter(|(key, value)| before.fields.get(key) != Some(value)) {
            let mut refers = false;
            value.visit_references(&mut |reference| refers |= reference.id == target);
            if refers {
                copy_attribute(record, before, &Attr::Field(key.clone()));
            }
        }
    }
    let gone = with_descendants(side, added, |uuid| !base.contains_key(&Id::own(uuid)));
    side.retain(|id, _| !gone.contains(&id.owner));
    // What was only moved into the additions goes back to where it was.
    for (id, record) in side.iter_mut() {
        if record.parent_id().is_some_and(|parent| gone.contains(&parent.owner)) {
            copy_attribute(record, base.get(id).unwrap_or(&blank), &Attr::Parent);
        }
    }
    side.retain(|_, record| !record.says_nothing());
}

/// These owners, and those under them that pass the test, as far as they do.
fn with_descendants(records: &Records, mut pending: Vec<Uuid>, passes: impl Fn(Uuid) -> bool) -> HashSet<Uuid> {
    let mut below = HashMap::<Uuid, Vec<Uuid>>::new();
    for (id, record) in records.iter().filter(|(id, record)| record.own && passes(id.owner)) {
        if let Some(parent) = record.parent_id() {
            below.entry(parent.owner).or_default().push(id.owner);
        }
    }
    let mut found = HashSet::new();
    while let Some(uuid) = pending.pop() {
        found.insert(uuid);
        pending.extend(below.remove(&uuid).into_iter().flatten());
    }
    found
}

/// Gives a side back the base's records for a thing that it has unpacked, replaced or moved into a prefab.
fn take_back_restructuring(base: &Records, side: &mut Records, owner: Uuid) {
    let pins = |records: &Records, instance: Uuid| -> HashSet<Uuid> {
        let record = records.get(&Id::own(instance)).and_then(|record| record.instance.as_ref());
        record.into_iter().flat_map(|instance| instance.ids.pinned_results()).collect()
    };
    let holders = side
        .iter()
        .filter(|(_, it)| it.instance.as_ref().is_some_and(|it| it.ids.pinned_results().any(|it| it == owner)));
    let instance = holders.map(|(id, _)| id.owner).next().unwrap_or(owner);
    // What unpacking made of members has their UUIDs, which are pinned or derived.
    let were_members = pins(base, instance);
    let is_unpacked = |uuid: Uuid| {
        !base.contains_key(&Id::own(uuid)) && (were_members.contains(&uuid) || uuid.get_version_num() == 5)
    };
    let mut owners = with_descendants(side, vec![instance], is_unpacked);
    owners.extend(pins(side, instance));
    side.retain(|id, _| !owners.contains(&id.owner));
    side.extend(base.iter().filter(|(id, _)| owners.contains(&id.owner)).map(|(id, record)| (*id, record.clone())));
}
