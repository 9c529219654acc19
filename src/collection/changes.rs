use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;
use uuid::Uuid;

use super::storage::blocks::Identity;
use super::{Collection, Loc};
use crate::base::{CollectTree, OrderBy};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Layer, ObjectField, Record, Records};
use crate::schema::{LeafIndex, TRANSFORM, Type, TypeIndex, VISIBLE, Value};

/// A value of a live thing that can be rewritten alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Aspect {
    Name,
    Visible,
    /// A leaf of `pf.Transform`.
    Transform(LeafIndex),
    /// A leaf of a component.
    Leaf(LeafIndex),
}

impl Aspect {
    pub const TRANSLATION: Aspect = Aspect::Transform(LeafIndex::new(0));
    pub const ROTATION: Aspect = Aspect::Transform(LeafIndex::new(1));
    pub const SCALE: Aspect = Aspect::Transform(LeafIndex::new(2));

    pub fn of(attr: &Attr, ty: Option<&Type>) -> Option<Aspect> {
        match (attr, ty) {
            (Attr::Name, None) => Some(Aspect::Name),
            (Attr::Visible, None) => Some(Aspect::Visible),
            (Attr::Translation, None) => Some(Aspect::TRANSLATION),
            (Attr::Rotation, None) => Some(Aspect::ROTATION),
            (Attr::Scale, None) => Some(Aspect::SCALE),
            (Attr::Field(key), None) => match ObjectField::of(key)? {
                ObjectField::Axis(whole, _) => Aspect::of(&whole, None),
                _ => None,
            },
            (Attr::Field(key), Some(ty)) => {
                ty.leaf(&key.path).filter(|leaf| !ty.leaves[*leaf].transient).map(Aspect::Leaf)
            }
            _ => None,
        }
    }

    /// The aspect for a leaf of any type, the two that objects have included.
    pub fn of_leaf(ty: TypeIndex, leaf: LeafIndex) -> Aspect {
        match ty {
            TRANSFORM => Aspect::Transform(leaf),
            VISIBLE => Aspect::Visible,
            _ => Aspect::Leaf(leaf),
        }
    }
}

/// What edits have done to a prefab, and so what its template must follow.
#[derive(Clone, Debug, Default)]
pub struct Changed {
    pub structure: bool,
    pub values: BTreeSet<(Id, Aspect)>,
}

impl Changed {
    pub fn structure() -> Self {
        Self { structure: true, values: BTreeSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        !self.structure && self.values.is_empty()
    }

    pub fn add(&mut self, other: Changed) {
        self.structure |= other.structure;
        self.values.extend(other.values);
    }
}

/// New records for a layer. Committing them returns the `Changes` that undo them.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub(super) records: BTreeMap<Id, Option<Box<Record>>>,
    /// More own records to delete. Every spawn makes such an inverse, and few are ever committed.
    pub(super) appended: SmallVec<[Uuid; 1]>,
    /// What entries of existing records were, oldest first. Only an inverse has these, and then nothing else.
    pub(super) units: Vec<(Id, FieldKey, Option<Value>)>,
    /// Values to rewrite even if the layer says what it said before, since a runtime write may have changed them.
    pub(super) touched: Vec<(Id, Aspect)>,
    /// The handles that deleted owners had, for when they come back.
    pub(super) identities: BTreeMap<Uuid, Identity>,
    /// Set on an inverse that would change no block and no place, only values.
    pub(super) only_values: bool,
}

impl Changes {
    /// What undoes `Collection::append` for these UUIDs. It is for committing as it is, not for adding to.
    pub fn taking_back(appended: SmallVec<[Uuid; 1]>) -> Self {
        Self { appended, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.appended.is_empty() && self.units.is_empty()
    }

    /// Leaves out the records that the layer has already, and turns an override that says nothing into a deletion.
    pub(super) fn keep_only_differences_from(&mut self, layer: &Layer) {
        self.records.extend(self.appended.drain(..).map(|uuid| (Id::own(uuid), None)));
        self.touched.order();
        self.touched.dedup();
        for (id, key, value) in self.units.drain(..).rev() {
            if let Some(record) = self.records.entry(id).or_insert_with(|| layer.get(id).cloned().map(Box::new)) {
                record.fields.put(key, value);
            }
        }
        for record in self.records.values_mut() {
            if let Some(record) = record {
                record.tidy();
            }
            record.take_if(|record| record.says_nothing());
        }
        self.records.retain(|id, record| layer.get(*id) != record.as_deref());
    }

    pub fn put(&mut self, id: Id, record: Record) {
        self.records.insert(id, Some(Box::new(record)));
    }

    pub fn delete(&mut self, id: Id) {
        self.records.insert(id, None);
    }

    pub fn has_only_values(&self) -> bool {
        self.only_values
    }

    /// Each ID that it changes, with the record that it would leave there.
    pub fn states(&self) -> impl Iterator<Item = (Id, Option<&Record>)> {
        let records = self.records.iter().map(|(id, record)| (*id, record.as_deref()));
        self.appended.iter().map(|uuid| (Id::own(*uuid), None)).chain(records)
    }

    /// The IDs that it has a record or a deletion for, other than those of `taking_back`.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.records.keys().copied()
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(Id) -> bool) {
        self.records.retain(|id, _| is_kept(*id));
    }

    /// What it keeps of single entries, in place of whole records.
    pub fn units(&self) -> &[(Id, FieldKey, Option<Value>)] {
        &self.units
    }

    pub fn can_join(&self, other: &Changes) -> bool {
        (self.only_values && other.only_values) || (!self.units.is_empty() && !other.units.is_empty())
    }

    /// Takes in a later inverse that `can_join`. No record is in both.
    pub fn join(&mut self, other: Changes) {
        self.records.extend(other.records);
        self.units.extend(other.units);
    }

    pub fn is_deleted(&self, id: Id) -> bool {
        matches!(self.records.get(&id), Some(None))
    }

    pub fn touch(&mut self, id: Id, aspect: Aspect) {
        self.touched.push((id, aspect));
    }

    /// The record as it will be, starting from the collection's or from an empty override.
    pub fn edit(&mut self, collection: &Collection, id: Id) -> &mut Record {
        let record = self.records.entry(id).or_insert_with(|| collection.layer.get(id).cloned().map(Box::new));
        record.get_or_insert_with(|| {
            Box::new(collection.blocks.locate(id).map(|loc| collection.blank_override(loc)).unwrap_or_default())
        })
    }

    /// As `edit`, for a live thing. An orphan with the same ID but of another type makes way, keeping its values.
    pub fn edit_at(&mut self, collection: &Collection, loc: Loc) -> &mut Record {
        let (record, blank) = (self.edit(collection, collection.id(loc)), collection.blank_override(loc));
        if !record.own && !collection.suits(loc, record) {
            let fields = std::mem::replace(record, blank).fields;
            for (key, value) in fields.iter() {
                let path = format!("{}@", key.path).into();
                record.fields.set_aside(FieldKey { path, unit: key.unit.clone() }, value.clone());
            }
        }
        record
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id, Option<&Record>)> + Clone {
        let records = self.records.iter().map(|(id, record)| (*id, record.as_deref()));
        records.chain(self.appended.iter().map(|uuid| (Id::own(*uuid), None)))
    }

    /// The records that it puts, without its deletions.
    pub fn into_records(self) -> impl Iterator<Item = (Id, Record)> {
        self.records.into_iter().filter_map(|(id, record)| Some((id, *record?)))
    }

    pub fn records_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.records.values_mut().flatten().map(Box::as_mut)
    }

    /// What turns the collection's layer into `wanted`.
    pub fn between(collection: &Collection, wanted: Records) -> Changes {
        let mut changes = Changes::default();
        for (id, _) in collection.layer.iter().filter(|(id, _)| !wanted.contains_key(id)) {
            changes.delete(id);
        }
        changes.extend(wanted.into_iter().filter(|(id, record)| collection.layer.get(*id) != Some(record)));
        changes
    }
}

impl Extend<(Id, Record)> for Changes {
    fn extend<I: IntoIterator<Item = (Id, Record)>>(&mut self, records: I) {
        for (id, record) in records {
            self.put(id, record);
        }
    }
}

impl From<Records> for Changes {
    fn from(records: Records) -> Self {
        Self {
            records: records.into_iter().map(|(id, record)| (id, Some(Box::new(record)))).collect_tree(),
            ..Self::default()
        }
    }
}
