//! The one rule for values: what a record's fields make of what they inherit, and what they must say to get a result.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::parts::{Misfit, differing_parts, with_part};
use super::{FieldKey, Fields, Holder, Part, Struct, Unit, list};
use crate::base::{EntryKind, Str};
use crate::schema::{Flaw, Kind, Leaf, LeafIndex, Schema, Segment, Type, Value};

/// The units of a bag or list to record even if their value stays the same, and how finely.
#[derive(Clone, Debug, Default)]
pub struct Forced {
    pub everything: bool,
    pub entries: BTreeSet<Str>,
    pub elements: BTreeSet<Uuid>,
    pub moved: BTreeSet<Uuid>,
    pub parts: Vec<Arc<Part>>,
    /// Whether single fields of elements and entries are recorded, and the neighbours of insertions.
    pub is_fine: bool,
    /// Whether a list is to inherit no element.
    pub is_exact: bool,
}

impl Forced {
    /// Asks for what an entry of another layer records.
    fn add(&mut self, key: &FieldKey, value: &Value) {
        match &key.unit {
            Unit::Whole => self.is_exact = *value == Value::Array(Arc::default()),
            Unit::Entry(name) => _ = self.entries.insert(name.clone()),
            Unit::Element(id) => _ = self.elements.insert(*id),
            Unit::After(id) => {
                self.moved.insert(*id);
                self.is_fine |= value.entries().is_some();
            }
            Unit::Part(part) => {
                self.parts.push(part.clone());
                self.is_fine = true;
            }
            _ => {}
        }
    }
}

/// The elements of an inherited list by their IDs, once something has asked for one.
type Elements = OnceCell<HashMap<Uuid, Value>>;

/// What the entries of one record are laid over. It keeps the last leaf, since a list may have thousands of entries.
pub struct Bases<'a> {
    inherited: Box<dyn Fn(LeafIndex) -> Value + 'a>,
    /// The leaf, its `Fields::base`, and that one's elements.
    last: Option<(LeafIndex, Value, Elements)>,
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
    ) -> (&Value, &OnceCell<HashMap<Uuid, Value>>) {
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
                        (Unit::Part(part), _) => {
                            let Holder::Entry(name) = &part.holder else { continue };
                            let new = bag.get(name).and_then(|old| with_part(schema, &Kind::Any, old, part, value));
                            bag.extend(new.map(|new| (name.clone(), new)));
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
            (Kind::Bag, Value::Map(wanted)) => self.record_bag(schema, leaf, inherited, wanted, forced),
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

    fn record_bag(
        &mut self,
        schema: &Schema,
        leaf: &Leaf,
        inherited: &Value,
        wanted: &BTreeMap<Str, Value>,
        forced: &Forced,
    ) {
        let (base, current) = (self.base(schema, leaf, inherited).clone(), self.resolve(schema, leaf, inherited));
        for (name, value) in wanted {
            let (old, holder) = (current.get(name), Holder::Entry(name.clone()));
            let is_whole = forced.everything || forced.entries.contains(name);
            if old == Some(value) && !is_whole && forced.parts.iter().all(|part| part.holder != holder) {
                continue;
            }
            let differing = |old| differing_parts(schema, &Kind::Any, &holder, [old, value], &forced.parts);
            let Some(parts) = old.filter(|_| forced.is_fine && !is_whole).and_then(differing) else {
                self.put_entry(&leaf.path, name, Some(value.clone()));
                continue;
            };
            for (unit, value) in parts {
                self.put(FieldKey::new(&leaf.path, unit), Some(value));
            }
        }
        for (name, _) in current.entries().into_iter().flatten().filter(|(name, _)| !wanted.contains_key(*name)) {
            self.put_entry(&leaf.path, name, base.get(name).map(|_| Value::Null));
        }
    }

    /// A whole entry takes the place of its single fields.
    fn put_entry(&mut self, bag: &Str, name: &Str, value: Option<Value>) {
        for (part, _) in self.parts_of(bag, &Holder::Entry(name.clone())).to_vec() {
            self.put(part, None);
        }
        self.put(FieldKey::new(bag, Unit::Entry(name.clone())), value);
    }

    /// Records one axis of a vector, alone unless this layer has the whole.
    pub fn record_axis(&mut self, schema: &Schema, leaf: &Leaf, axis: u16, number: &Value) {
        let (whole, alone) = (FieldKey::new(&leaf.path, Unit::Whole), FieldKey::new(&leaf.path, Unit::Index(axis)));
        match self.get(&whole).filter(|old| schema.fits(&leaf.kind, old)).cloned() {
            Some(old) => {
                self.put(whole, Some(schema.with_part(&leaf.kind, old, &[Segment::Index(axis.into())], number)));
                self.put(alone, None);
            }
            None => self.put(alone, Some(number.clone())),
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
            for (key, value) in live {
                match &key.unit {
                    Unit::Driven => self.put(key.clone(), Some(value.clone())),
                    Unit::Index(axis) if matches!(leaf.kind, Kind::Vector(_)) => {
                        self.record_axis(schema, leaf, *axis, value)
                    }
                    _ => {
                        effective = true;
                        forced.add(key, value);
                    }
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
        let own = |unit| self.get(&FieldKey::new(&key.path, unit));
        let element = |id| {
            let inherited = elements.get_or_init(|| list::identified(base).into_iter().collect()).get(&id);
            own(Unit::Added(id)).or(inherited).map(|value| own(Unit::Element(id)).unwrap_or(value))
        };
        let exists = |id| element(id).is_some();
        let (kind, value) = match (&key.unit, &leaf.kind, value) {
            (Unit::Driven, ..) => return Ok(Vec::new()),
            (Unit::Part(part), kind, _) => {
                let holder = match (&part.holder, kind) {
                    (Holder::Element(id), Kind::List(_)) => element(*id),
                    (Holder::Entry(name), Kind::Bag) => own(Unit::Entry(name.clone())).or(base.get(name)),
                    _ => None,
                };
                let Some(holder) = holder else { return lost("element or entry") };
                let holder = Struct::of(schema, key.unit.kind_within(Some(kind)), holder);
                return match holder.map_or(Err(Misfit::Value), |holder| holder.with(schema, part, value)) {
                    Ok(_) => Ok(Vec::new()),
                    Err(Misfit::Field) => Err((EntryKind::OrphanUnknownField, "the struct has no such field".into())),
                    Err(Misfit::Value) => Err((EntryKind::OrphanBadValue, "it does not fit the struct there".into())),
                };
            }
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
