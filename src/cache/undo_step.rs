//! What takes an edit back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use uuid::Uuid;

use super::Whereabouts;
use crate::collection::{Changes, CollectionIndex};
use crate::format::PrefabHead;
use crate::identity::PrefabRef;
use crate::layer::Record;
use crate::schema::Value;

#[derive(Clone)]
pub enum Inverse {
    /// Commits these changes.
    Records(Changes),
    /// Removes a collection that the edit added. Only a failed call does this; an undo step has `Listed` instead.
    Added,
    /// Lists a prefab that an edit made, or withdraws it. It stays in the cache, for the host's handles.
    Listed {
        id: Uuid,
        listed: bool,
    },
    Head(Arc<PrefabHead>),
    /// Puts a prefab's file back.
    File(Whereabouts),
}

/// What takes back one call or transaction.
#[derive(Clone, Default)]
pub struct UndoStep {
    pub name: String,
    /// In the order that things were done, each with the collection that it is for.
    pub(super) inverses: Vec<(CollectionIndex, Inverse)>,
    /// The revision of each changed collection before the step, so that undoing back to a save leaves nothing unsaved.
    pub(super) revisions: BTreeMap<CollectionIndex, u64>,
    /// The collections that one call changed together, as an apply does. Taking back one alone would lose things.
    pub(super) tied: BTreeSet<CollectionIndex>,
}

impl Inverse {
    fn records(&self) -> impl Iterator<Item = &Record> {
        let changes = if let Self::Records(changes) = self { Some(changes) } else { None };
        changes.into_iter().flat_map(Changes::iter).filter_map(|(_, record)| record)
    }

    fn weight(&self) -> usize {
        match self {
            Self::Records(changes) => {
                let records =
                    changes.iter().map(|(id, record)| 2 * size_of_val(&id) + record.map_or(0, Record::weight));
                let units =
                    changes.units().iter().map(|unit| size_of_val(unit) + unit.2.as_ref().map_or(0, Value::weight));
                records.chain(units).sum()
            }
            Self::Head(head) => head.model.as_ref().map_or(0, |model| 4 * model.to_string().len()),
            Self::File(file) => file.bytes.as_ref().map_or(0, |bytes| bytes.len()),
            Self::Added | Self::Listed { .. } => 0,
        }
    }
}

impl UndoStep {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.inverses.is_empty()
    }

    /// Takes in a step that came after this one.
    pub fn append(&mut self, later: UndoStep) {
        self.inverses.extend(later.inverses);
        for (collection, revision) in later.revisions {
            self.revisions.entry(collection).or_insert(revision);
        }
        self.tied.extend(later.tied);
    }

    /// A collection comes once for each of its inverses.
    pub(super) fn collections(&self) -> impl Iterator<Item = CollectionIndex> {
        self.inverses.iter().map(|(collection, _)| *collection)
    }

    /// The prefabs that it would place again.
    pub(super) fn placed_prefabs(&self) -> impl Iterator<Item = PrefabRef> {
        let records = self.inverses.iter().flat_map(|(_, inverse)| inverse.records());
        records.filter_map(Record::used_prefab)
    }

    /// The prefabs that it would list again.
    pub(super) fn relisted_prefabs(&self) -> impl Iterator<Item = Uuid> {
        self.inverses.iter().filter_map(|(_, inverse)| match inverse {
            Inverse::Listed { id, listed: true } => Some(*id),
            _ => None,
        })
    }

    pub fn leave_out(&mut self, is_left_out: impl Fn(CollectionIndex) -> bool) {
        self.inverses.retain(|(collection, _)| !is_left_out(*collection));
        self.revisions.retain(|collection, _| !is_left_out(*collection));
        self.tied.retain(|collection| !is_left_out(*collection));
    }

    /// Roughly how much memory it holds.
    pub(super) fn weight(&self) -> usize {
        let inverses = self.inverses.iter().map(|entry| size_of_val(entry) + entry.1.weight());
        size_of::<Self>() + self.name.len() + inverses.sum::<usize>()
    }
}
