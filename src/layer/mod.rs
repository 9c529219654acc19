//! The stored form. A layer is records keyed by ID: what a scene or prefab says itself, and nothing it inherits.
//!
//! | Term | Meaning |
//! |---|---|
//! | Record | Some attributes set on an ID. An own record makes a thing exist; any other is an override |
//! | Attribute | The smallest thing that a record can set: its name, its parent, or one unit of a field |
//! | Unit | A whole leaf, one axis or entry of it, one change to a list, or one field of an element or entry |
//! | Declaration | An entry by which a prefab exposes a parameter or a public name |
//! | Argument | The value that an instance gives a parameter |
//! | Orphan | Part of a record that cannot take effect now. It is kept all the same |

mod element_ids;
mod fields;
mod list;
mod migration;
mod neighbours;
mod object_fields;
mod overlay;
mod parts;
mod record;

use std::collections::{BTreeMap, BTreeSet};

pub use element_ids::identify;
pub use fields::{FieldKey, Fields, Unit, is_inside};
use hashbrown::{DefaultHashBuilder, HashMap};
use indexmap::IndexMap;
pub use list::{identified, longest_rising};
pub use migration::Migrated;
pub use neighbours::{Beside, NEIGHBOURS, anchor_in, anchor_value, drift};
pub use object_fields::{ObjectField, Swap};
pub use overlay::{Bases, Fault, Forced};
pub use parts::{Holder, Part, Struct};
pub use record::{Anchor, Attr, Floats, Instance, Position, Record, TOP};
use uuid::Uuid;

use crate::base::pool::{Pool, Slot};
use crate::base::slot_index::SlotIndex;
use crate::base::{CollectTree, OrderBy, Result, ensure};
use crate::identity::Id;
use crate::schema::Value;

#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// Own things, and overrides whose target is known by its UUID alone.
    pool: Pool<(Uuid, Record)>,
    by_uuid: SlotIndex,
    /// Overrides, by instance and then by UUID in the prefab.
    overrides: HashMap<Uuid, BTreeMap<Uuid, Box<Record>>>,
    /// For each owner, the records whose fields or parent override name it or one of its members.
    referrers: HashMap<Uuid, BTreeSet<Id>>,
    /// The overrides in `pool`.
    loose: BTreeSet<Uuid>,
    /// The keys of `referrers` that no own thing has.
    unowned_targets: BTreeSet<Uuid>,
    /// Whether a record has ever remembered its neighbours. Until then no walk needs to look for them.
    has_had_neighbours: bool,
}

impl Layer {
    pub fn get(&self, id: Id) -> Option<&Record> {
        if id.is_member() {
            self.overrides.get(&id.owner)?.get(&id.member).map(Box::as_ref)
        } else {
            self.slot(id.owner).map(|slot| &self.pool[slot].1)
        }
    }

    fn slot(&self, uuid: Uuid) -> Option<Slot> {
        self.by_uuid.find(uuid, |slot| self.pool[slot].0 == uuid)
    }

    pub fn own(&self, uuid: Uuid) -> Option<&Record> {
        self.get(Id::own(uuid)).filter(|record| record.own)
    }

    pub fn overrides(&self, instance: Uuid) -> impl Iterator<Item = (Id, &Record)> {
        self.overrides
            .get(&instance)
            .into_iter()
            .flatten()
            .map(move |(member, record)| (Id::member(instance, *member), &**record))
    }

    /// An owner's record, then its overrides.
    pub fn group(&self, owner: Uuid) -> impl Iterator<Item = (Id, &Record)> {
        self.get(Id::own(owner)).map(|record| (Id::own(owner), record)).into_iter().chain(self.overrides(owner))
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Record)> {
        let own = self.pool.iter().map(|(_, (uuid, record))| (Id::own(*uuid), record));
        own.chain(self.overrides.keys().flat_map(|instance| self.overrides(*instance)))
    }

    pub fn sorted(&self) -> Vec<(Id, &Record)> {
        let mut records: Vec<_> = self.iter().collect();
        records.order_by_key(|(id, _)| *id);
        records
    }

    pub fn referrers(&self, owner: Uuid) -> impl Iterator<Item = Id> {
        self.referrers.get(&owner).into_iter().flatten().copied()
    }

    /// The UUIDs that records override or refer to, but that no own thing has.
    pub fn unowned(&self) -> impl Iterator<Item = Uuid> {
        self.unowned_targets.iter().chain(&self.loose).copied()
    }

    pub fn may_have_neighbours(&self) -> bool {
        self.has_had_neighbours
    }

    /// Stores or deletes a record, and returns the one it replaces.
    pub fn put(&mut self, id: Id, record: Option<Box<Record>>) -> Option<Box<Record>> {
        let old = self.take(id);
        if let Some(record) = record {
            self.add(id, *record);
        }
        old
    }

    /// As `put`, for an ID that has no record.
    pub fn add(&mut self, id: Id, record: Record) {
        record.visit_targets(&mut |target| self.note_referrer(target.owner, id));
        self.has_had_neighbours |= record.neighbours.is_some();
        if id.is_member() {
            self.overrides.entry(id.owner).or_default().insert(id.member, Box::new(record));
        } else if record.own {
            self.add_own(id.owner, record);
        } else {
            self.loose.insert(id.owner);
            self.by_uuid.insert(id.owner, self.pool.insert((id.owner, record)));
        }
    }

    fn note_referrer(&mut self, target: Uuid, referrer: Id) {
        self.referrers.entry(target).or_default().insert(referrer);
        if self.own(target).is_none() {
            self.unowned_targets.insert(target);
        }
    }

    /// Sets one entry of a record that the layer has, and returns the one that it replaces. That has no references.
    pub fn put_field(&mut self, id: Id, key: FieldKey, value: Value) -> Option<Value> {
        value.visit_references(&mut |target| self.note_referrer(target.id.owner, id));
        let record = match self.slot(id.owner) {
            Some(slot) if !id.is_member() => &mut self.pool[slot].1,
            _ => self.overrides.get_mut(&id.owner)?.get_mut(&id.member)?,
        };
        let old = record.fields.get(&key).cloned();
        record.fields.put(key, Some(value));
        old
    }

    /// Makes room for this many more own records.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        self.pool.reserve(more)?;
        self.by_uuid.reserve(more)
    }

    /// As `add`, for an own record that refers to nothing.
    pub fn add_own(&mut self, uuid: Uuid, record: Record) {
        self.unowned_targets.remove(&uuid);
        self.by_uuid.insert(uuid, self.pool.insert((uuid, record)));
    }

    fn take(&mut self, id: Id) -> Option<Box<Record>> {
        let old = if id.is_member() {
            let group = self.overrides.get_mut(&id.owner)?;
            let old = group.remove(&id.member);
            if group.is_empty() {
                self.overrides.remove(&id.owner);
            }
            old?
        } else {
            self.loose.remove(&id.owner);
            let slot = self.slot(id.owner)?;
            self.by_uuid.remove(id.owner, slot);
            if self.referrers.contains_key(&id.owner) {
                self.unowned_targets.insert(id.owner);
            }
            Box::new(self.pool.remove(slot).1)
        };
        old.visit_targets(&mut |target| {
            let Some(ids) = self.referrers.get_mut(&target.owner) else { return };
            ids.remove(&id);
            if ids.is_empty() {
                self.referrers.remove(&target.owner);
                self.unowned_targets.remove(&target.owner);
            }
        });
        Some(old)
    }

    /// Checks each index against the records.
    pub fn validate(&self) -> Result<()> {
        ensure!(self.by_uuid.len() == self.pool.iter().count(), "the layer indexes as many records as it has");
        for (slot, (uuid, _)) in self.pool.iter() {
            ensure!(self.slot(*uuid) == Some(slot), "the record of {uuid} is found by its UUID");
        }
        ensure!(self.overrides.values().all(|group| !group.is_empty()), "no group of overrides is empty");
        let (mut referrers, mut loose) = (HashMap::<Uuid, BTreeSet<Id>>::new(), BTreeSet::new());
        for (id, record) in self.iter() {
            ensure!(!record.says_nothing(), "the record of {id} says something");
            ensure!(!(record.own && id.is_member()), "the record of member {id} is an override");
            record.visit_targets(&mut |target| _ = referrers.entry(target.owner).or_default().insert(id));
            if !record.own && !id.is_member() {
                loose.insert(id.owner);
            }
        }
        ensure!(self.referrers == referrers, "the referrers are the records that name each owner");
        let unowned = referrers.into_keys().filter(|uuid| self.own(*uuid).is_none()).collect_tree();
        ensure!(self.unowned_targets == unowned, "the unowned targets are those that records name and nothing has");
        ensure!(self.loose == loose, "the loose overrides are those that know only a UUID");
        Ok(())
    }
}

/// Records that stand apart from any layer: a file's content, or a copied subtree.
pub type Records = BTreeMap<Id, Record>;

/// Records in the order of their file, where each object's components follow it. Loading reads them front to back.
pub type RecordList = IndexMap<Id, Record, DefaultHashBuilder>;

#[cfg(test)]
mod tests {
    use super::*;

    const A: Uuid = Uuid::from_u128(1);
    const B: Uuid = Uuid::from_u128(2);
    const MEMBER: Id = Id::member(A, Uuid::from_u128(3));

    fn moved_under(parent: Uuid) -> Option<Box<Record>> {
        Some(Box::new(Record { parent: Some(Id::own(parent).into()), ..Record::default() }))
    }

    #[test]
    fn putting_a_record_returns_the_one_before_it() {
        let mut layer = Layer::default();
        for id in [Id::own(A), MEMBER] {
            assert_eq!(layer.put(id, moved_under(A)), None);
            assert_eq!(layer.put(id, moved_under(B)), moved_under(A));
            assert_eq!(layer.get(id), moved_under(B).as_deref());
        }
        assert_eq!(layer.group(A).map(|(id, _)| id).collect::<Vec<_>>(), [Id::own(A), MEMBER]);
        assert_eq!(layer.put(MEMBER, None), moved_under(B));
        assert_eq!((layer.get(MEMBER), layer.iter().count()), (None, 1));
        layer.validate().unwrap();
    }

    #[test]
    fn it_knows_what_its_records_name_and_nothing_owns() {
        let mut layer = Layer::default();
        layer.put(MEMBER, moved_under(B));
        assert!(layer.referrers(B).eq([MEMBER]) && layer.unowned().eq([B]));
        layer.add_own(B, Record::own_object("b"));
        assert_eq!(layer.unowned().count(), 0);
        layer.put(MEMBER, None);
        layer.put(Id::own(B), Some(Box::new(Record { removed: true, ..Record::default() })));
        assert!(layer.referrers(B).eq([]) && layer.unowned().eq([B]));
        layer.validate().unwrap();
    }
}
