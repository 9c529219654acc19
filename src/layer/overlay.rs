//! The one rule for values: what a record's fields make of what they inherit, and what they must say to get a result.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use super::{FieldKey, Fields, Unit, list};
use crate::base::{EntryKind, Str};
use crate::schema::{Flaw, Kind, Leaf, LeafIndex, Schema, Segment, Type, Value};

/// The units of a bag or list to record even if their value stays the same.
#[derive(Clone, Debug, Default)]
pub struct Forced {
    pub everything: bool,
    pub entries: BTreeSet<Str>,
    pub elements: BTreeSet<Uuid>,
    pub moved: BTreeSet<Uuid>,
}

/// What the entries of one record are laid over. It keeps the last leaf, since a list may have thousands of entries.
pub struct Bases<'a> {
    inherited: Box<dyn Fn(LeafIndex) -> Value + 'a>,
    /// The leaf, its `Fields::base`, and the identities of that one's elements.
    last: Option<(LeafIndex, Value, OnceCell<HashSet<Uuid>>)>,
}

impl<'a> Bases<'a> {
    /// `inherited` gives the value of a leaf below the record's layer.
    pub fn new(inherited: impl Fn(LeafIndex) -> Value + 'a) -> Self {
        Self { inherited: Box::new(inherited), last: None }
    }

    fn of(
        &mut self,
        fields: &Fields,
        schema: &Schema,
        ty: &Type,
        leaf: LeafIndex,
    ) -> (&Value, &OnceCell<HashSet<Uuid>>) {
        self.last.take_if(|(last, ..)| *last != leaf);
        let base = || fields.base(schema, &ty.leaves[leaf], &(self.inherited)(leaf)).clone();
        let (_, base, elements) = self.last.get_or_insert_with(|| (leaf, base(), OnceCell::new()));
        (base, elements)
    }
}

impl Fields {
    /// The whole value of the leaf if this layer has one that fits, and otherwise the inherited one.
    pub(super) fn base<'a>(&'a self, schema: &Schema, leaf: &Leaf, inherited: &'a Value) -> &'a Value {
        match self.of_leaf(&leaf.path).first() {
            Some((key, value)) if key.unit == Unit::Whole && schema.fits(&leaf.kind, value) => value,
            _ => inherited,
        }
    }

    /// Entries that cannot take effect are passed over.
    pub fn resolve(&self, schema: &Schema, leaf: &Leaf, inherited: &Value) -> Value {
        let (base, entries) = (self.base(schema, leaf, inherited), self.of_leaf(&leaf.path));
        match (&leaf.kind, base) {
            (Kind::List(element), _) => Value::List(list::resolve(schema, element, base, entries).into()),
            (Kind::Bag, Value::Map(bag)) if !entries.is_empty() => {
                let mut bag = Arc::unwrap_or_clone(bag.clone());
                for (key, value) in entries {
                    match (&key.unit, value) {
                        (Unit::Entry(name), Value::Null) => _ = bag.remove(name),
                        (Unit::Entry(name), Value::Typed(typed)) if schema.fits(&typed.kind, &typed.value) => {
                            bag.insert(name.clone(), value.clone());
                        }
                        _ => {}
                    }
                }
                Value::Map(Arc::new(bag))
            }
            (kind, _) => entries.iter().fold(base.clone(), |whole, (key, value)| match key.unit {
                Unit::Index(at) if kind.element_at(at).is_some_and(|element| schema.fits(element, value)) => {
                    schema.with_part(kind, whole, &[Segment::Index(at.into())], value)
                }
                _ => whole,
            }),
        }
    }

    /// Records what it takes for `resolve` to give `wanted`.
    pub fn record(&mut self, schema: &Schema, leaf: &Leaf, inherited: &Value, wanted: &Value, forced: &Forced) {
        match (&leaf.kind, wanted) {
            (Kind::List(_), Value::List(wanted)) => list::record(self, schema, leaf, inherited, wanted, forced),
            (Kind::Bag, Value::Map(wanted)) => {
                let (base, current) =
                    (self.base(schema, leaf, inherited).clone(), self.resolve(schema, leaf, inherited));
                let key = |name: &Str| FieldKey::new(&leaf.path, Unit::Entry(name.clone()));
                for (name, value) in wanted.iter() {
                    if forced.everything || forced.entries.contains(name) || current.get(name) != Some(value) {
                        self.put(key(name), Some(value.clone()));
                    }
                }
                for name in current
                    .entries()
                    .into_iter()
                    .flatten()
                    .map(|(name, _)| name)
                    .filter(|name| !wanted.contains_key(*name))
                {
                    self.put(key(name), base.get(name).map(|_| Value::Null));
                }
            }
            (kind, _) => {
                for (key, value) in self.of_leaf(&leaf.path).to_vec() {
                    if matches!(key.unit, Unit::Index(at) if kind.element_at(at).is_some_and(|it| schema.fits(it, &value)))
                    {
                        self.put(key, None);
                    }
                }
                self.put(FieldKey::new(&leaf.path, Unit::Whole), Some(wanted.clone()));
            }
        }
    }

    /// Takes in the entries of a stronger layer, so that this one alone resolves as the two did together.
    /// `inherited` gives what lies below this layer for each leaf of `ty`, if the type is known.
    pub fn absorb(
        &mut self,
        schema: &Schema,
        ty: Option<&Type>,
        inherited: &dyn Fn(LeafIndex) -> Value,
        stronger: &Fields,
    ) {
        for entries in stronger.iter().as_slice().chunk_by(|a, b| a.0.path == b.0.path) {
            let Some((ty, index)) = ty.and_then(|ty| Some((ty, ty.leaf(&entries[0].0.path)?))) else {
                for (key, value) in entries {
                    self.put(key.clone(), Some(value.clone()));
                }
                continue;
            };
            let (leaf, inherited) = (&ty.leaves[index], inherited(index));
            let between = self.resolve(schema, leaf, &inherited);
            let (mut forced, mut effective) = (Forced::default(), false);
            let mut bases = Bases::new(|_| between.clone());
            let (orphans, live): (Vec<_>, Vec<_>) =
                entries.iter().partition(|(key, _)| stronger.is_dormant(schema, ty, key, &mut bases));
            for (key, _) in live {
                effective = true;
                match &key.unit {
                    Unit::Entry(name) => _ = forced.entries.insert(name.clone()),
                    Unit::Element(id) => _ = forced.elements.insert(*id),
                    Unit::After(id) => _ = forced.moved.insert(*id),
                    _ => {}
                }
            }
            if effective {
                self.record(schema, leaf, &inherited, &stronger.resolve(schema, leaf, &between), &forced);
            }
            for (key, value) in orphans {
                self.set_aside(key.clone(), value.clone());
            }
        }
    }

    /// Whether no part of the entry takes effect.
    pub fn is_dormant(&self, schema: &Schema, ty: &Type, key: &FieldKey, bases: &mut Bases) -> bool {
        self.inspect(schema, ty, key, bases).is_err()
    }

    /// Why the entry takes no effect, or else why parts of it take none.
    pub fn inspect(&self, schema: &Schema, ty: &Type, key: &FieldKey, bases: &mut Bases) -> Result<Vec<Fault>, Fault> {
        let Some(index) = ty.leaf(&key.path).filter(|index| !ty.leaves[*index].transient) else {
            let cause = schema.why_waiting(&key.path);
            let cause = cause.unwrap_or_else(|| format!("type {:?} stores no such field", ty.name()));
            return Err((EntryKind::OrphanUnknownField, cause));
        };
        let lost = |what: &str| Err((EntryKind::OrphanLostTarget, format!("the {what} that it changes is gone")));
        let (leaf, value) = (&ty.leaves[index], self.get(key).unwrap_or(&Value::Null));
        let (base, elements) = bases.of(self, schema, ty, index);
        let exists = |id| {
            elements.get_or_init(|| list::identified(base).into_iter().map(|(id, _)| id).collect()).contains(&id)
                || self.get(&FieldKey::new(&key.path, Unit::Added(id))).is_some()
        };
        let (kind, value) = match (&key.unit, &leaf.kind, value) {
            (Unit::Whole, kind, _) => (kind, value),
            (Unit::Entry(name), Kind::Bag, Value::Null) => {
                return base.get(name).map_or_else(|| lost("entry"), |_| Ok(Vec::new()));
            }
            (Unit::Entry(_), Kind::Bag, Value::Typed(typed)) => (&typed.kind, &typed.value),
            (Unit::Element(id) | Unit::After(id) | Unit::Removed(id), Kind::List(_), _) if !exists(*id) => {
                return lost("element");
            }
            (Unit::After(_) | Unit::Removed(_), Kind::List(_), _) => return Ok(Vec::new()),
            (Unit::Added(_) | Unit::Element(_), Kind::List(element), _) => (&**element, value),
            (Unit::Index(at), kind, _) if kind.element_at(*at).is_some() => (key.unit.kind_within(Some(kind)), value),
            _ => return Err((EntryKind::OrphanBadValue, format!("it does not fit {}", leaf.kind))),
        };
        let notes = match (schema.inspect(kind, value), &key.unit) {
            (Ok(notes), _) => notes,
            // The element keeps its slot.
            (Err(error), Unit::Added(_)) => return Ok(vec![(EntryKind::OrphanBadValue, error.message.clone())]),
            (Err(error), _) => return Err((EntryKind::OrphanBadValue, error.message.clone())),
        };
        let fault = |flaw| match flaw {
            Flaw::UnknownField => Some(EntryKind::OrphanUnknownField),
            Flaw::BadValue => Some(EntryKind::OrphanBadValue),
            Flaw::Rounded => None,
        };
        Ok(notes.into_iter().filter_map(|note| Some((fault(note.flaw)?, note.message))).collect())
    }
}

/// A kind of orphan, and the cause in words.
pub type Fault = (EntryKind, String);
