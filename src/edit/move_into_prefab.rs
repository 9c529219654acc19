//! Moving own things down into a prefab, which is the heart of both create and apply.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use super::former_uuids::claimed;
use super::pins::drop_overtaken_pins;
use super::{Editor, Row, remap};
use crate::base::{Attribute, CollectTree, Entry, EntryKind, OrderBy, Report, Result};
use crate::collection::{Changes, Collection, Loc};
use crate::identity::{Id, IdMap, Link, claim};
use crate::layer::{FieldKey, Fields, Instance, Record, Records, Unit};
use crate::schema::Value;

/// `tops` and every own thing that the layer places below them, dormant or not.
pub fn owners_below(collection: &Collection, tops: &[Uuid], unsaved_too: bool) -> Vec<Uuid> {
    let wanted = |id: &Id| {
        !id.is_member() && (unsaved_too || collection.layer().get(*id).is_some_and(|record| !record.do_not_save))
    };
    let (mut owners, mut next) = (tops.to_vec(), 0);
    while let Some(owner) = owners.get(next).copied() {
        owners.extend(collection.placed_under(owner).map(|(id, _)| id).filter(wanted).map(|id| id.owner));
        next += 1;
    }
    owners
}

/// The owners that are marked "do not save", or lie under one.
pub fn unsaved_owners(collection: &Collection) -> HashSet<Uuid> {
    let marked: Vec<Uuid> =
        collection.layer().iter().filter(|(_, record)| record.do_not_save).map(|(id, _)| id.owner).collect();
    owners_below(collection, &marked, true).into_iter().collect()
}

/// The layer without what is marked "do not save", and without the pins that could no longer hold.
pub fn saved_records(collection: &Collection) -> Records {
    let left_out = unsaved_owners(collection);
    let saved = collection.layer().iter().filter(|(id, _)| !left_out.contains(&id.owner));
    let mut records = saved.map(|(id, record)| (id, record.clone())).collect_large_tree();
    drop_overtaken_pins(collection, &mut records);
    records
}

pub struct MoveIntoPrefab {
    /// The instance that the things become members of.
    instance: Uuid,
    /// For each owner: its UUID in the prefab, and how it derives there.
    owners: BTreeMap<Uuid, (Uuid, IdMap)>,
    /// Each thing's UUID in the prefab and here, and the claims on applied instances.
    pub pins: Vec<(Uuid, Uuid)>,
    /// The records for the prefab.
    pub below: Records,
    /// The references that leave the prefab, which stay as overrides.
    above: Records,
    pub report: Report,
}

impl MoveIntoPrefab {
    /// `outside` gives the prefab's ID for a thing that does not move, if it has one.
    pub fn plan(
        editor: &Editor,
        target: Uuid,
        instance: Uuid,
        tops: &[Uuid],
        outside: &dyn Fn(Id) -> Option<Id>,
    ) -> Result<Self> {
        let collection = &*editor.collection;
        let (owners, pins, below, above, report) = Default::default();
        let mut plan = Self { instance, owners, pins, below, above, report };
        let roots: Vec<Loc> = owners_below(collection, tops, false)
            .into_iter()
            .filter_map(|uuid| collection.locate(Id::own(uuid)))
            .collect();
        let row = |loc: &Loc| Row {
            id: collection.uuid(*loc),
            parent: None,
            link: collection.link(*loc).filter(|link| link.prefab != target),
        };
        // A link to the prefab being edited ends there, and that prefab is locked already.
        let edited = collection.inside.map(|inside| inside.prefab);
        let mut follow = |link: Link| (Some(link.prefab) != edited).then(|| editor.prefabs.follow(link)).flatten();
        let remapped =
            remap(target, &roots.iter().map(row).collect::<Vec<_>>(), &mut follow, &mut |_| editor.fresh_uuid())?;
        // A create takes the future instance's root along, and an apply does not.
        let (is_create, mut taken) = (tops.contains(&instance), HashSet::new());
        for (root, new) in roots.iter().zip(remapped) {
            let ids = match collection.instance(*root) {
                None => IdMap::default(),
                Some(nested) if is_create => wrapped_ids(collection, *root, &nested.ids, new.id, &mut taken),
                Some(nested) => {
                    plan.pins.push(claim(new.id));
                    applied_ids(&nested.ids, collection.uuid(*root), new.id)
                }
            };
            plan.take_owner(collection, *root, new.id, ids);
        }
        plan.pin_lost_members(editor, &roots);
        for (id, record) in roots.iter().flat_map(|root| collection.layer().group(collection.uuid(*root))) {
            plan.take_record(collection, id, record, outside);
        }
        Ok(plan)
    }

    fn take_owner(&mut self, collection: &Collection, root: Loc, new: Uuid, ids: IdMap) {
        let old = collection.uuid(root);
        for loc in collection.things_of(root.slot).filter(|loc| collection.is_present(*loc)) {
            let there = if loc == root { new } else { ids.map(new, collection.member(loc).uuid) };
            self.report.push(id_mapped(collection, loc, there));
        }
        let pin = |loc: Loc| (ids.map(new, collection.member(loc).uuid), collection.uuid(loc));
        self.pins.extend(collection.things_of(root.slot).skip(1).map(pin));
        self.pins.extend((old != self.instance).then_some((new, old)));
        self.owners.insert(old, (new, ids));
    }

    /// Members that a prefab has lost may return, and should then have the UUIDs that they had, unless something else
    /// has taken those.
    fn pin_lost_members(&mut self, editor: &Editor, roots: &[Loc]) {
        let collection = &*editor.collection;
        let lost: Vec<Id> = roots.iter().flat_map(|root| lost_members(editor, *root)).collect();
        if lost.is_empty() {
            return;
        }
        let mut taken: HashSet<Uuid> = self.pins.iter().map(|(_, here)| *here).collect();
        for root in collection.owners().filter(|root| !self.owners.contains_key(&collection.uuid(*root))) {
            let pins = collection.instance(root).into_iter().flat_map(|instance| instance.ids.direct_pins());
            taken.extend(pins.map(|(_, here)| here));
        }
        for id in lost {
            let (here, (new, ids)) = (collection.uuid_of(id), &self.owners[&id.owner]);
            if collection.layer().own(here).is_none() && taken.insert(here) {
                self.pins.push((ids.map(*new, id.member), here));
            }
        }
    }

    fn take_record(&mut self, collection: &Collection, id: Id, record: &Record, outside: &dyn Fn(Id) -> Option<Id>) {
        let (mut staying, mut going) = (Fields::default(), Record { do_not_save: false, ..record.clone() });
        for (key, value) in record.fields.iter() {
            if record.declares(key) {
                staying.put(key.clone(), Some(value.clone()));
                going.fields.put(key.clone(), None);
                continue;
            }
            let cut = value.map_references(&mut |target| {
                self.down(target.id).or_else(|| outside(target.id)).map(|_| target.clone())
            });
            if cut != *value {
                let slot = if let Unit::Added(element) = key.unit { Unit::Element(element) } else { key.unit.clone() };
                staying.put(FieldKey::new(&key.path, slot), Some(value.clone()));
                // What this layer sets on top of that value would be hidden below it.
                for (key, value) in key.holder().iter().flat_map(|holder| record.fields.parts_of(&key.path, holder)) {
                    staying.put(key.clone(), Some(value.clone()));
                }
                let is_whole = key.unit == Unit::Whole || record.ty.is_none();
                going.fields.put(key.clone(), Some(cut).filter(|cut| !is_whole || *cut != Value::Null));
                self.report.push(reference_kept(collection, id, key));
            }
        }
        let mut going = going.renamed(|id| self.down(id).or_else(|| outside(id)).unwrap_or(id));
        if let Some(instance) = &record.instance {
            going.instance =
                Some(Arc::new(Instance { prefab: instance.prefab.clone(), ids: self.owners[&id.owner].1.clone() }));
        }
        self.below.extend(self.down(id).map(|id| (id, going)));
        if !staying.is_empty() {
            let object = collection
                .locate(id)
                .and_then(|loc| if record.ty.is_some() { collection.parent(loc) } else { Some(loc) });
            let label = object.map(|object| collection.name(object).clone());
            self.above.insert(
                self.up(id),
                Record { ty: record.ty.clone(), label, fields: staying, ..Record::default() }.renamed(|id| self.up(id)),
            );
        }
    }

    /// The prefab's ID for a thing that moves.
    pub fn down(&self, id: Id) -> Option<Id> {
        self.owners.get(&id.owner).map(|(owner, _)| Id { owner: *owner, ..id })
    }

    /// This layer's ID for any thing, once the move is made.
    pub fn up(&self, id: Id) -> Id {
        match self.owners.get(&id.owner) {
            Some((new, ids)) if id.is_member() => Id::member(self.instance, ids.map(*new, id.member)),
            Some((new, _)) if id.owner != self.instance => Id::member(self.instance, *new),
            _ => id,
        }
    }

    /// Deletes the records that moved, and renames what mentions them. `changes` may hold edits to other records.
    pub fn vacate(&self, collection: &Collection, changes: &mut Changes) {
        let mentioning: HashSet<Id> = self.owners.keys().flat_map(|owner| collection.mentioning(*owner)).collect();
        for id in mentioning.into_iter().filter(|id| !self.owners.contains_key(&id.owner)) {
            if !changes.is_deleted(id) {
                let record = changes.edit(collection, id);
                *record = record.renamed(|id| self.up(id));
            }
        }
        for (id, _) in self.owners.keys().flat_map(|owner| collection.layer().group(*owner)) {
            changes.delete(id);
        }
        changes.extend(self.above.clone());
    }
}

/// How an instance derives in a new prefab, as `new`. With the seeds that it has here, even the members that it has yet
/// to gain, as on another branch, get the UUIDs that they would have had. `taken` holds the members' UUIDs so far.
fn wrapped_ids(collection: &Collection, root: Loc, ids: &IdMap, new: Uuid, taken: &mut HashSet<Uuid>) -> IdMap {
    let (old, is_incomplete) = (collection.uuid(root), collection.is_incomplete(root));
    // Members that cannot be listed cannot be pinned outside, so their pins go into the prefab too.
    let ids = if is_incomplete {
        IdMap::new(new, ids.steps(old))
    } else {
        let claims = claimed(collection, root)
            .into_iter()
            .flat_map(|(applied, member, former)| [claim(applied), (member, former)]);
        IdMap::new(new, ids.seeds(old)).pinned(new, claims)
    };
    let members = collection.things_of(root.slot).skip(1);
    let uuids: Vec<Uuid> = members.map(|loc| ids.map(new, collection.member(loc).uuid)).collect();
    // Two instances may have the same seeds, and differ only by their pins.
    if !is_incomplete && uuids.iter().any(|uuid| taken.contains(uuid)) {
        return IdMap::default();
    }
    taken.extend(uuids);
    ids
}

/// How an instance derives in the prefab that it is applied to: as it did, which gives the former UUIDs, and once more.
fn applied_ids(ids: &IdMap, old: Uuid, new: Uuid) -> IdMap {
    IdMap::new(new, [ids.seeds(old), IdMap::default().steps(new)].concat())
}

/// The members that an instance has had and its template lacks. Those likeliest to return come first; last are those
/// that only a pin names, which may be left from an earlier prefab.
fn lost_members(editor: &Editor, root: Loc) -> Vec<Id> {
    let (collection, owner) = (&*editor.collection, editor.collection.uuid(root));
    let Some(instance) = collection.instance(root) else { return Vec::new() };
    let (shape, pinned) =
        (&collection.template(root).shape, instance.ids.pinned_members().collect_tree::<BTreeSet<_>>());
    let mut members = shape.prefab.map(|prefab| editor.prefabs.past_members(prefab)).unwrap_or_default();
    members.order_by_key(|member| !pinned.contains(member));
    members.extend(collection.layer().overrides(owner).map(|(id, _)| id.member));
    members.extend(collection.placed_under(owner).map(|(_, parent)| parent.member).filter(|member| !member.is_nil()));
    members.extend(pinned);
    members.into_iter().filter(|member| shape.index_of(*member).is_none()).map(|it| Id::member(owner, it)).collect()
}

pub fn reference_kept(collection: &Collection, id: Id, key: &FieldKey) -> Entry {
    let loc = collection.locate(id).filter(|loc| collection.is_present(*loc));
    let place = loc.map_or_else(|| id.to_string(), |loc| collection.describe(loc));
    let message =
        format!("{place} field {:?} refers to something outside the prefab, so it stays an override", key.to_string());
    let (handle, attribute) = (loc.map_or(0, |loc| collection.handle(loc)), Some(Attribute::Field));
    Entry {
        id: collection.uuid_of(id),
        handle,
        attribute,
        path: key.to_string(),
        ..Entry::new(EntryKind::ReferenceKept, message)
    }
}

pub fn id_mapped(collection: &Collection, loc: Loc, in_prefab: Uuid) -> Entry {
    let entry = Entry::new(EntryKind::IdMapped, format!("{:?} is {in_prefab} in the prefab", collection.name(loc)));
    Entry { id: collection.uuid(loc), other: in_prefab, handle: collection.handle(loc), ..entry }
}
