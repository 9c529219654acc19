use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use uuid::Uuid;

use super::{Holder, Part};
use crate::base::{CollectTree, Error, Result, Str, fail};
use crate::schema::{Kind, Segment, Type, Value};

/// One unit of a component that a layer can set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldKey {
    /// The path of a leaf.
    pub path: Str,
    pub unit: Unit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unit {
    Whole,
    /// An entry of a bag. Null removes an inherited one.
    Entry(Str),
    /// A list element that this layer inserts.
    Added(Uuid),
    /// A new value for an inherited element.
    Element(Uuid),
    /// The element that this one follows; null for the first place.
    After(Uuid),
    Removed(Uuid),
    /// One axis of a vector, or one element of an array as a conversion leaves it. The others are inherited.
    Index(u16),
    /// One field of an element or entry.
    Part(Arc<Part>),
    /// Not a value: a parameter of this prefab drives the leaf.
    Driven,
}

impl Unit {
    /// The kind of its value in a leaf of this kind; `Any` where only the value itself can tell.
    pub fn kind_within<'a>(&self, leaf: Option<&'a Kind>) -> &'a Kind {
        match (self, leaf) {
            (Unit::Whole, Some(kind)) => kind,
            (Unit::Added(_) | Unit::Element(_) | Unit::Part(_), Some(Kind::List(element) | Kind::Array(element))) => {
                element
            }
            (Unit::Index(_), Some(kind)) => kind.indexed().unwrap_or(&Kind::Any),
            _ => &Kind::Any,
        }
    }
}

impl FieldKey {
    pub fn new(path: &Str, unit: Unit) -> Self {
        Self { path: path.clone(), unit }
    }

    /// The unit that `path` names, if it is written as the key of an entry of a bag or an element of a list of `ty`.
    pub fn of_unit(ty: &Type, path: &str) -> Option<Self> {
        if !path.contains([':', '#']) {
            return None;
        }
        let key: Self = path.parse().ok()?;
        let is_unit = match ty.leaves[ty.leaf(&key.path)?].kind {
            Kind::Bag => matches!(key.holder(), Some(Holder::Entry(_))),
            Kind::List(_) => key.element().is_some(),
            _ => matches!(key.unit, Unit::Index(_)),
        };
        is_unit.then_some(key)
    }

    pub fn element(&self) -> Option<Uuid> {
        if let Some(Holder::Element(id)) = self.holder() { Some(id) } else { None }
    }

    /// The element or entry that it is about.
    pub fn holder(&self) -> Option<Holder> {
        match &self.unit {
            Unit::Added(id) | Unit::Element(id) | Unit::After(id) | Unit::Removed(id) => Some(Holder::Element(*id)),
            Unit::Entry(name) => Some(Holder::Entry(name.clone())),
            Unit::Part(part) => Some(part.holder.clone()),
            Unit::Whole | Unit::Index(_) | Unit::Driven => None,
        }
    }

    /// Whether `path` names this unit, its field, or a struct around it. An insertion takes its place along.
    pub fn is_within(&self, path: &str) -> bool {
        let text = self.to_string();
        let inside = text.strip_prefix(path).is_some_and(|rest| {
            rest.is_empty() || (path.len() <= self.path.len() && rest.starts_with(['.', '[', '#', ':']))
        });
        inside
            || path.is_empty()
            || self.is_entry_at(path)
            || self.is_part_of(path)
            || path.strip_suffix(":added").is_some_and(|element| text.strip_suffix(":after") == Some(element))
    }

    /// Whether setting this sets all that `other` does.
    pub fn covers(&self, other: &FieldKey) -> bool {
        let is_finer = match (&self.unit, &other.unit) {
            (_, Unit::Driven) => false,
            (Unit::Whole, _) => true,
            (Unit::Added(_) | Unit::Element(_) | Unit::Entry(_), Unit::Part(_)) => self.holder() == other.holder(),
            _ => false,
        };
        self == other || (self.path == other.path && is_finer)
    }

    /// Whether this is one field of what another key names: an element, an entry, or a struct in one.
    fn is_part_of(&self, path: &str) -> bool {
        let (Unit::Part(part), Ok(outer)) = (&self.unit, path.parse::<FieldKey>()) else { return false };
        let covers = match &outer.unit {
            Unit::Part(outer) => is_inside(&part.path, &outer.path),
            unit => matches!(unit, Unit::Added(_) | Unit::Element(_) | Unit::Entry(_)),
        };
        covers && outer.path == self.path && outer.holder() == self.holder()
    }

    /// Whether this is the bag entry that a field path, such as `props.ammo`, leads to.
    fn is_entry_at(&self, path: &str) -> bool {
        let Unit::Entry(name) = &self.unit else { return false };
        let (Ok(mut own), Ok(wanted)) = (Segment::parse_all(&self.path), Segment::parse_all(path)) else {
            return false;
        };
        own.push(Segment::Name(name.clone()));
        own == wanted
    }
}

/// Whether a leaf belongs to the nested struct at `path`.
pub fn is_inside(leaf: &str, path: &str) -> bool {
    path.is_empty() || leaf.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

impl fmt::Display for FieldKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.path)?;
        match &self.unit {
            Unit::Whole => Ok(()),
            Unit::Entry(name) => write!(out, ":{name}"),
            Unit::Added(id) => write!(out, "#{id}:added"),
            Unit::Element(id) => write!(out, "#{id}"),
            Unit::After(id) => write!(out, "#{id}:after"),
            Unit::Removed(id) => write!(out, "#{id}:removed"),
            Unit::Index(at) => write!(out, "#{at}"),
            Unit::Part(part) => match &part.holder {
                Holder::Element(id) => write!(out, "#{id}.{}", part.path),
                Holder::Entry(name) => write!(out, "#{}.{}", serde_json::Value::from(&**name), part.path),
            },
            Unit::Driven => out.write_str("#driven"),
        }
    }
}

/// The unit in `"entry".field` or `<element>.field`.
fn parse_part(text: &str) -> Option<Unit> {
    let (holder, rest) = if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<Str>();
        (Holder::Entry(strings.next()?.ok()?), &text[strings.byte_offset()..])
    } else {
        let (element, rest) = text.split_at(text.find('.')?);
        (Holder::Element(Uuid::try_parse(element).ok()?), rest)
    };
    Some(Part::unit(holder, &rest.strip_prefix('.').filter(|path| !path.is_empty())?.into()))
}

impl FromStr for FieldKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (path, rest) = text.split_at(text.find([':', '#']).unwrap_or(text.len()));
        if let Some(unit) = rest.strip_prefix('#').and_then(parse_part).or((rest == "#driven").then_some(Unit::Driven))
        {
            return Ok(Self { path: path.into(), unit });
        }
        let unit = match rest.strip_prefix('#').map(|rest| rest.split_once(':').unwrap_or((rest, ""))) {
            None => rest.strip_prefix(':').map_or(Unit::Whole, |name| Unit::Entry(name.into())),
            Some((id, what)) => match (Uuid::try_parse(id), what) {
                (Ok(id), "") => Unit::Element(id),
                (Ok(id), "added") => Unit::Added(id),
                (Ok(id), "after") => Unit::After(id),
                (Ok(id), "removed") => Unit::Removed(id),
                _ => match id.parse() {
                    Ok(at) if what.is_empty() => Unit::Index(at),
                    _ => fail!(InvalidArgument, "{text:?} does not name a list element"),
                },
            },
        };
        Ok(Self { path: path.into(), unit })
    }
}

/// The values that one record sets, sorted by key.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Vec<(FieldKey, Value)>);

impl Fields {
    pub fn iter(&self) -> std::slice::Iter<'_, (FieldKey, Value)> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn search(&self, key: &FieldKey) -> Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| known.cmp(key))
    }

    pub fn get(&self, key: &FieldKey) -> Option<&Value> {
        self.search(key).ok().map(|index| &self.0[index].1)
    }

    pub fn put(&mut self, key: FieldKey, value: Option<Value>) {
        match (self.search(&key), value) {
            (Ok(index), Some(value)) => self.0[index].1 = value,
            (Ok(index), None) => _ = self.0.remove(index),
            (Err(index), Some(value)) => {
                // Most records have an entry or two, and a vector would make room for four.
                self.0.reserve_exact(usize::from(self.0.len() < 4));
                self.0.insert(index, (key, value));
            }
            (Err(_), None) => {}
        }
    }

    pub fn of_leaf(&self, path: &str) -> &[(FieldKey, Value)] {
        let start = self.0.partition_point(|(key, _)| *key.path < *path);
        &self.0[start..start + self.0[start..].partition_point(|(key, _)| *key.path == *path)]
    }

    /// The entries that set single fields of one element or entry.
    pub fn parts_of(&self, path: &Str, holder: &Holder) -> &[(FieldKey, Value)] {
        let start =
            self.search(&FieldKey::new(path, Part::unit(holder.clone(), &Str::default()))).unwrap_or_else(|at| at);
        let is_its = |key: &FieldKey| key.path == *path && matches!(&key.unit, Unit::Part(it) if it.holder == *holder);
        &self.0[start..start + self.0[start..].partition_point(|(key, _)| is_its(key))]
    }

    pub fn retain(&mut self, is_kept: &dyn Fn(&FieldKey) -> bool) {
        self.0.retain(|(key, _)| is_kept(key));
    }

    pub fn map_values(&self, map: &mut dyn FnMut(&Value) -> Value) -> Fields {
        Fields(self.0.iter().map(|(key, value)| (key.clone(), map(value))).collect())
    }

    /// Keeps a value that must make way for another, under a name that matches no field.
    pub fn set_aside(&mut self, mut key: FieldKey, value: Value) {
        while self.get(&key).is_some() {
            key.path = format!("{}@", key.path).into();
        }
        self.put(key, Some(value));
    }
}

/// A key that comes twice keeps its last value.
impl FromIterator<(FieldKey, Value)> for Fields {
    fn from_iter<I: IntoIterator<Item = (FieldKey, Value)>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

/// Of two entries with one key, the later stands.
impl From<Vec<(FieldKey, Value)>> for Fields {
    fn from(mut entries: Vec<(FieldKey, Value)>) -> Self {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries = entries.into_iter().collect_tree::<std::collections::BTreeMap<_, _>>().into_iter().collect();
        }
        entries.shrink_to_fit();
        Fields(entries)
    }
}
