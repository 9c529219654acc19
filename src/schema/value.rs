use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use uuid::Uuid;

use super::Kind;
use crate::base::{CollectTree, Str};
use crate::identity::Id;

/// A stored value. It is loosely typed, so a layer can carry it without knowing the type; it meets its field's kind
/// only when it is encoded.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    /// Also an enum member's name, or a UUID.
    Text(Str),
    Array(Arc<[Value]>),
    /// A struct, which takes defaults for the fields it leaves out, or a property bag.
    Map(Arc<BTreeMap<Str, Value>>),
    Ref(Arc<Reference>),
    /// An instanced struct, or an entry of a bag.
    Typed(Arc<Typed>),
    /// A resolved list, with the identity of each element. Layers hold it as separate entries.
    List(Arc<[(Uuid, Value)]>),
}

/// An ID with the name it had when it was written, for people who read the file. The name is not compared.
#[derive(Clone, Debug)]
pub struct Reference {
    pub id: Id,
    pub label: Option<Str>,
}

impl From<Id> for Reference {
    fn from(id: Id) -> Self {
        Self { id, label: None }
    }
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub kind: Kind,
    /// For a kind that names a type. Without it, the value is in today's terms.
    pub tag: Option<Arc<TypeTag>>,
    pub value: Value,
}

/// The terms that a value is written in: a type's name and version, and the versions of the types inside it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeTag {
    pub name: Str,
    pub version: u32,
    pub uses: BTreeMap<Str, u32>,
    /// The stamps of the conversions, of all those types, that the value has been through or is newer than.
    pub converted: BTreeSet<Str>,
}

impl TypeTag {
    /// The version of a type that a hand-written file does not list. Its names are today's, or else old ones.
    pub const UNLISTED: u32 = 0;

    pub fn new(name: Str, version: u32) -> Self {
        Self { name, version, uses: BTreeMap::new(), converted: BTreeSet::new() }
    }
}

impl Value {
    /// The shortest decimal that reads back as this `f32`, so files say 0.1 and not 0.10000000149.
    pub fn from_f32(number: f32) -> Self {
        let exact = f64::from(number);
        if !number.is_finite() || (number.fract() == 0.0 && number.abs() < u64::MAX as f32) {
            return Value::Float(exact);
        }
        Value::Float(format!("{number:e}").parse().ok().filter(|short| *short as f32 == number).unwrap_or(exact))
    }

    pub fn from_floats(numbers: &[f32]) -> Self {
        Value::Array(numbers.iter().copied().map(Self::from_f32).collect())
    }

    pub fn text(text: impl Into<Str>) -> Self {
        Value::Text(text.into())
    }

    pub fn reference(to: impl Into<Reference>) -> Self {
        Value::Ref(Arc::new(to.into()))
    }

    pub fn map<K: Into<Str>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        Value::Map(Arc::new(entries.into_iter().map(|(key, value)| (key.into(), value)).collect_tree()))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries().and_then(|entries| entries.get(key))
    }

    pub fn entries(&self) -> Option<&BTreeMap<Str, Value>> {
        match self {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&Str> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_uuid(&self) -> Option<Uuid> {
        Uuid::try_parse(self.as_text()?).ok()
    }

    /// The elements of an array or list.
    pub fn elements(&self) -> Option<Vec<&Value>> {
        match self {
            Value::Array(items) => Some(items.iter().collect()),
            Value::List(items) => Some(items.iter().map(|(_, item)| item).collect()),
            _ => None,
        }
    }

    pub fn visit_references(&self, visit: &mut dyn FnMut(&Reference)) {
        match self {
            Value::Ref(reference) => visit(reference),
            Value::Array(items) => {
                for item in items.iter() {
                    item.visit_references(visit);
                }
            }
            Value::List(items) => {
                for (_, item) in items.iter() {
                    item.visit_references(visit);
                }
            }
            Value::Map(entries) => {
                for item in entries.values() {
                    item.visit_references(visit);
                }
            }
            Value::Typed(typed) => typed.value.visit_references(visit),
            _ => {}
        }
    }

    /// Whether this, or any value inside it, passes the test.
    pub fn any(&self, test: &dyn Fn(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Value::Array(items) => items.iter().any(|item| item.any(test)),
                Value::List(items) => items.iter().any(|(_, item)| item.any(test)),
                Value::Map(entries) => entries.values().any(|entry| entry.any(test)),
                Value::Typed(typed) => typed.value.any(test),
                _ => false,
            }
    }

    pub fn has_references(&self) -> bool {
        let mut found = false;
        self.visit_references(&mut |_| found = true);
        found
    }

    /// A copy with every reference replaced; `None` makes one null.
    pub fn map_references(&self, map: &mut dyn FnMut(&Reference) -> Option<Reference>) -> Value {
        match self {
            Value::Ref(reference) => map(reference).map_or(Value::Null, Value::reference),
            _ if !self.has_references() => self.clone(),
            _ => self.map_children(&mut |child| child.map_references(map)),
        }
    }

    pub(super) fn map_children(&self, map: &mut dyn FnMut(&Value) -> Value) -> Value {
        match self {
            Value::Array(items) => Value::Array(items.iter().map(map).collect()),
            Value::List(items) => Value::List(items.iter().map(|(id, item)| (*id, map(item))).collect()),
            Value::Map(entries) => Value::map(entries.iter().map(|(key, item)| (key.clone(), map(item)))),
            Value::Typed(typed) => Value::Typed(Arc::new(Typed { value: map(&typed.value), ..Typed::clone(typed) })),
            _ => self.clone(),
        }
    }

    /// Roughly how much memory it holds.
    pub fn weight(&self) -> usize {
        const VALUE: usize = 32;
        VALUE
            + match self {
                Value::Text(text) => text.len(),
                Value::Array(items) => items.iter().map(Value::weight).sum(),
                Value::List(items) => items.iter().map(|(_, item)| item.weight()).sum(),
                Value::Map(entries) => entries.iter().map(|(key, item)| key.len() + item.weight()).sum(),
                Value::Typed(typed) => typed.value.weight(),
                _ => 0,
            }
    }
}

/// Floats compare as they would be saved: NaN equals itself, and the two zeros differ.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()),
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Array(a), Value::Array(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => a == b,
            (Value::Ref(a), Value::Ref(b)) => a == b,
            (Value::Typed(a), Value::Typed(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            _ => false,
        }
    }
}
