//! What one side took away and the other still worked on. The work wins, so that a conflict never costs any.
//!
//! A save game lies over a level that the merge cannot see. So where a scene deletes a thing by leaving it out, a save
//! game needs a removal, even if its base held the thing whole.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::Three;
use super::choices::{Side, Subject};
use super::names::{Names, UNSET, attribute_name, prefab_text};
use super::three_way::{ConflictKind, Conflicts};
use crate::base::CollectTree;
use crate::format::{Head, LayerFile, Reverts};
use crate::identity::Id;
use crate::layer::{Anchor, Attr, ObjectField, Record, Records};
use crate::schema::Value;

/// What a side did that needs a thing to exist.
enum Need {
    /// It changed the thing's record.
    Edit,
    /// It deleted the thing, which only a restructuring can lose.
    Removal,
    Child(Id),
    Reference(Id),
}

fn own(records: &Records, uuid: Uuid) -> Option<&Record> {
    records.get(&Id::own(uuid)).filter(|record| record.own)
}

fn group(records: &Records, owner: Uuid) -> impl Iterator<Item = (&Id, &Record)> {
    records.range(Id::own(owner)..=Id::member(owner, Uuid::max()))
}

fn prefab(record: &Record) -> Option<Uuid> {
    record.instance.as_ref().map(|instance| instance.prefab.id)
}

fn references(record: &Record) -> BTreeSet<Id> {
    let mut targets = BTreeSet::new();
    for (_, value) in record.fields.iter() {
        value.visit_references(&mut |target| _ = targets.insert(target.id));
    }
    targets
}

fn changed_attrs(old: &Record, new: &Record) -> BTreeSet<Attr> {
    old.attrs().chain(new.attrs()).filter(|attr| !old.agrees(new, attr)).collect_tree()
}

/// A save game places a thing by its neighbours, so its position changes when those do.
fn is_only_displaced(base: &Records, side: &Records, id: Id) -> bool {
    base.get(&id).zip(side.get(&id)).is_some_and(|(old, new)| Record { position: new.position, ..old.clone() } == *new)
}

fn needs(base: &Records, side: &Records) -> Vec<(Id, Need)> {
    let (blank, mut needs) = (Record::default(), Vec::new());
    let reverted = base.keys().filter(|id| !side.contains_key(id) && id.is_member() && own(side, id.owner).is_some());
    for id in side.keys().chain(reverted) {
        let [old, new] = [base, side].map(|records| records.get(id).unwrap_or(&blank));
        if old == new || new.removed {
            needs.extend((new.removed && !old.removed).then_some((*id, Need::Removal)));
            continue;
        }
        let id_map = |record: &Record| record.instance.as_ref().map(|instance| instance.ids.clone());
        if !changed_attrs(old, new).is_empty() || prefab(old) != prefab(new) || id_map(old) != id_map(new) {
            needs.push((*id, Need::Edit));
        }
        needs.extend(new.parent_id().filter(|_| old.parent != new.parent).map(|parent| (parent, Need::Child(*id))));
        needs.extend(references(new).difference(&references(old)).map(|target| (*target, Need::Reference(*id))));
    }
    let pinned = pinned(side);
    let deleted =
        base.iter().filter(|(id, record)| record.own && own(side, id.owner).is_none() && !pinned.contains(&id.owner));
    needs.extend(deleted.map(|(id, _)| (*id, Need::Removal)));
    needs
}

fn describe(target: Id, need: &Need, base: &Records, side: &Records, names: &Names) -> String {
    match need {
        Need::Removal => "deleted".into(),
        Need::Child(child) => format!("put {} there", names.path(*child)),
        Need::Reference(from) => format!("refers to it from {}", names.path(*from)),
        Need::Edit => {
            let blank = Record::default();
            let [old, new] = [base, side].map(|records| records.get(&target).unwrap_or(&blank));
            let setting =
                |attr: &Attr| format!("{} = {}", attribute_name(attr), names.value(new, attr).unwrap_or(UNSET.into()));
            let mut settings: Vec<String> = changed_attrs(old, new).iter().map(setting).collect();
            settings.extend((old.instance != new.instance).then(|| format!("prefab = {}", prefab_text(new))));
            format!("set {}", settings.join(", "))
        }
    }
}

/// Undoes in `taker` whatever it deleted or removed that `worker` needs, and reports each such thing.
pub fn keep_needed(base: &Records, taker: &mut Records, worker: &Records, we_took: bool, conflicts: &mut Conflicts) {
    let pinned = pinned(taker);
    let (mut found, mut deleted) = (BTreeMap::<Id, (ConflictKind, String, Vec<String>)>::new(), Vec::new());
    let mut patches = Vec::new();
    let is_deleted_and_taken = |uuid: Uuid| {
        let is_new_instance = own(taker, uuid).is_some_and(|now| own(base, uuid).map(prefab) != Some(prefab(now)));
        own(worker, uuid).is_none() && (pinned.contains(&uuid) || is_new_instance)
    };
    let is_deleted = |uuid: Uuid| own(taker, uuid).is_none() && !pinned.contains(&uuid);
    for (target, need) in needs(base, worker) {
        let Some(was) = own(base, target.owner) else { continue };
        let is_destroyed = taker.get(&target).map_or_else(|| is_deleted(target.owner), |record| record.removed);
        if conflicts.is_save && is_destroyed && matches!(need, Need::Edit) && is_only_displaced(base, worker, target) {
            continue;
        }
        let (kind, taken) = match own(taker, target.owner) {
            None if !pinned.contains(&target.owner) => {
                if matches!(need, Need::Removal) {
                    continue;
                }
                deleted.push(target.owner);
                (ConflictKind::Deleted, "deleted".into())
            }
            // It lives on as a member, which its UUID alone still finds.
            None if !target.is_member() && matches!(need, Need::Child(_) | Need::Reference(_)) => continue,
            None if target.is_member() => (ConflictKind::Restructured, "moved it into a prefab".into()),
            None => {
                let edited = worker.get(&target);
                // What went with its parent shares that one's fate.
                if edited.is_none() && was.parent_id().is_some_and(|parent| is_deleted_and_taken(parent.owner)) {
                    continue;
                }
                patches.push((target, edited.map_or_else(|| as_removal(was), |edited| as_override(was, edited))));
                if edited.is_some_and(|edited| is_reanchored(was, edited)) {
                    continue;
                }
                (ConflictKind::MovedIntoPrefab, "moved it into a prefab".into())
            }
            Some(_) if !target.is_member() && arguments(worker, target) == arguments(base, target) => continue,
            Some(now) if prefab(now) != prefab(was) && own(worker, target.owner).map(prefab) == Some(prefab(was)) => {
                (ConflictKind::Restructured, format!("changed its instance to {}", prefab_text(now)))
            }
            Some(_) => {
                let was_removed = base.get(&target).is_some_and(|record| record.removed);
                let is_kept = !worker.get(&target).is_some_and(|record| record.removed);
                let Some(record) = taker.get(&target).filter(|it| it.removed && !was_removed && is_kept) else {
                    continue;
                };
                patches.push((target, Record { removed: false, ..record.clone() }));
                (ConflictKind::Deleted, "deleted".into())
            }
        };
        let work = describe(target, &need, base, worker, conflicts.names);
        found.entry(target).or_insert((kind, taken, Vec::new())).2.push(work);
    }
    for (id, record) in patches {
        _ = if record.says_nothing() { taker.remove(&id) } else { taker.insert(id, record) };
    }
    restore(base, taker, worker, &deleted);
    for (id, (kind, taken, work)) in found {
        let (ours, theirs) = if we_took { (taken, work.join("; ")) } else { (work.join("; "), taken) };
        let subject = Subject::Taken { id, taker: if we_took { Side::Ours } else { Side::Theirs } };
        conflicts.add(kind, subject, None, Three { base: "present".into(), ours, theirs });
    }
}

/// What a record says to the parameters of its instance, which needs that instance's prefab.
fn arguments(records: &Records, root: Id) -> Vec<(ObjectField, &Value)> {
    let fields = records.get(&root).into_iter().flat_map(Record::object_fields);
    fields.filter(|(field, _)| matches!(field, ObjectField::Argument(_) | ObjectField::Passed(_))).collect()
}

/// Whether the merge has brought back an instance that `side` deleted after taking members out of it. Those are own
/// things by now, and the instance would bring their UUIDs a second time. Without the prefab, they are known only by
/// having a derived or pinned UUID, and by lying under nothing that was unpacked.
pub fn revives_what_was_unpacked(base: &Records, side: &Records, merged: &Records) -> bool {
    let is_instance = |records, uuid| own(records, uuid).is_some_and(|record| record.instance.is_some());
    let is_revived = |uuid| own(side, uuid).is_none() && is_instance(base, uuid) && is_instance(merged, uuid);
    if !merged.keys().any(|id| is_revived(id.owner)) {
        return false;
    }
    let pinned = pinned(base);
    let was_member = |uuid: Uuid| own(base, uuid).is_none() && (uuid.get_version_num() == 5 || pinned.contains(&uuid));
    let is_unpacked = |uuid| was_member(uuid) || (is_instance(base, uuid) && !is_instance(side, uuid));
    let mut former = side.iter().filter(|(id, record)| record.own && record.ty.is_none() && was_member(id.owner));
    former.any(|(_, record)| record.parent_id().is_none_or(|parent| !is_unpacked(parent.owner)))
}

fn pinned(records: &Records) -> HashSet<Uuid> {
    let instances = records.values().filter_map(|record| record.instance.as_ref());
    instances.flat_map(|instance| instance.ids.pinned_results()).collect()
}

/// Whether only its place among inherited siblings changed, as when one of them is applied. An override can say that.
fn is_reanchored(old: &Record, new: &Record) -> bool {
    changed_attrs(old, new).into_iter().eq([Attr::Position])
        && old.instance == new.instance
        && new.position.is_some_and(|position| position.anchor != Anchor::End)
}

/// Drops the removals of members whose instance the other side deleted. A save game's other removals are for the level.
pub fn drop_needless_removals(base: &Records, merged: &mut Records, is_save: bool) {
    let pinned = pinned(merged);
    let is_deleted = |uuid| own(base, uuid).is_some() && own(merged, uuid).is_none() && !pinned.contains(&uuid);
    let removals = merged.iter().filter(|(id, record)| record.removed && (id.is_member() || !is_save));
    let needless: Vec<Id> = removals.map(|(id, _)| *id).filter(|id| is_deleted(id.owner)).collect();
    for id in &needless {
        merged.remove(id);
    }
}

/// What two save games revert. Each attribute is in or out, so there is no conflict.
pub fn merge_reverts(files: Three<Option<&LayerFile>>) -> Reverts {
    let none = Reverts::new();
    let sides = files.map(|file| match file.map(|file| &file.head) {
        Some(Head::SaveGame(head)) => &head.reverts,
        _ => &none,
    });
    let mut merged = Reverts::new();
    for (uuid, attrs) in sides.ours.iter().chain(sides.theirs) {
        for attr in attrs {
            if sides.map(|side| side.get(uuid).is_some_and(|attrs| attrs.contains(attr))).pick() == Some(true) {
                merged.entry(*uuid).or_default().insert(attr.clone());
            }
        }
    }
    merged
}

/// The edits of an own thing, for the member that has taken its UUID.
fn as_override(old: &Record, new: &Record) -> Record {
    let mut record = Record { ty: new.ty.clone(), label: new.name.clone(), ..Record::default() };
    for attr in &changed_attrs(old, new) {
        record.copy(new, attr);
    }
    record
}

/// The deletion of an own thing, for the member that has taken its UUID.
fn as_removal(old: &Record) -> Record {
    Record { ty: old.ty.clone(), label: old.name.clone(), removed: true, ..Record::default() }
}

/// Takes back the whole of each deletion that one of `wanted` went with, as far as `worker` still has it.
pub fn restore(base: &Records, taker: &mut Records, worker: &Records, wanted: &[Uuid]) {
    if wanted.is_empty() {
        return;
    }
    let pinned = pinned(taker);
    let is_deleted = |uuid: Uuid| {
        own(base, uuid).is_some()
            && own(worker, uuid).is_some()
            && own(taker, uuid).is_none()
            && !pinned.contains(&uuid)
    };
    let mut relatives = HashMap::<Uuid, Vec<Uuid>>::new();
    for (id, record) in worker.iter().filter(|(id, record)| record.own && is_deleted(id.owner)) {
        if let Some(parent) = record.parent_id().filter(|parent| is_deleted(parent.owner)) {
            relatives.entry(parent.owner).or_default().push(id.owner);
            relatives.entry(id.owner).or_default().push(parent.owner);
        }
    }
    let mut stack: Vec<Uuid> = wanted.iter().copied().filter(|uuid| is_deleted(*uuid)).collect();
    while let Some(owner) = stack.pop() {
        if own(taker, owner).is_none() {
            taker.extend(group(base, owner).map(|(id, record)| (*id, record.clone())));
            stack.extend(relatives.remove(&owner).into_iter().flatten());
        }
    }
}
