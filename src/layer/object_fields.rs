//! What the `fields` of an object's record hold. Each is an attribute of its own, so that it is overridden, merged and
//! saved in a game as a component's field is.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::{Attr, FieldKey, Floats, Record, Unit};
use crate::base::{CollectTree, Str, Transform};
use crate::identity::PrefabRef;
use crate::schema::{Reference, Value};

/// A parameter goes by a key, which is the name that it had first.
#[derive(Clone, Debug, PartialEq)]
pub enum ObjectField {
    /// One axis of the translation or the scale.
    Axis(Attr, u16),
    /// The value of a parameter, on the root of an instance.
    Argument(Str),
    /// A parameter of this nested instance is driven by the one of its prefab that the value names.
    Passed(Str),
    /// On a prefab's root: today's name of a parameter.
    ParameterName(Str),
    /// On a prefab's root: the value is the member that has this public name.
    PublicName(Str),
    /// This nested instance has another prefab.
    Swap,
}

impl ObjectField {
    pub fn of(key: &FieldKey) -> Option<Self> {
        Some(match (&*key.path, &key.unit) {
            ("translation", Unit::Index(axis @ 0..3)) => Self::Axis(Attr::Translation, *axis),
            ("scale", Unit::Index(axis @ 0..3)) => Self::Axis(Attr::Scale, *axis),
            ("parameters", Unit::Entry(key)) => Self::Argument(key.clone()),
            ("driven", Unit::Entry(key)) => Self::Passed(key.clone()),
            ("renamed", Unit::Entry(key)) => Self::ParameterName(key.clone()),
            ("public", Unit::Entry(name)) => Self::PublicName(name.clone()),
            ("prefab", Unit::Whole) => Self::Swap,
            _ => return None,
        })
    }

    pub fn key(self) -> FieldKey {
        let (path, unit) = match self {
            Self::Axis(Attr::Scale, axis) => ("scale", Unit::Index(axis)),
            Self::Axis(_, axis) => ("translation", Unit::Index(axis)),
            Self::Argument(key) => ("parameters", Unit::Entry(key)),
            Self::Passed(key) => ("driven", Unit::Entry(key)),
            Self::ParameterName(key) => ("renamed", Unit::Entry(key)),
            Self::PublicName(name) => ("public", Unit::Entry(name)),
            Self::Swap => ("prefab", Unit::Whole),
        };
        FieldKey { path: path.into(), unit }
    }
}

/// Another prefab for a nested instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Swap<Thing = Uuid> {
    pub prefab: PrefabRef,
    /// For each member of that prefab that was matched, the thing that it stands for.
    pub matches: BTreeMap<Uuid, Thing>,
}

impl Swap<Reference> {
    pub fn to_value(&self) -> Value {
        let matches = self.matches.iter().map(|(member, thing)| (member.to_string(), Value::reference(thing.clone())));
        let (id, key) = (Value::text(self.prefab.id.to_string()), Value::text(self.prefab.key.as_str()));
        Value::map([("prefab", id), ("key", key), ("matches", Value::map(matches))])
    }

    /// The same, with each thing as a UUID, and without those that have none.
    pub fn by_uuid(&self, uuid_of: &dyn Fn(&Reference) -> Option<Uuid>) -> Swap {
        let matches = self.matches.iter().filter_map(|(member, thing)| Some((*member, uuid_of(thing)?)));
        Swap { prefab: self.prefab.clone(), matches: matches.collect_tree() }
    }
}

fn number(value: &Value) -> Option<f32> {
    match *value {
        Value::Int(whole) => Some(whole as f32),
        Value::Float(number) => Some(number as f32),
        _ => None,
    }
}

impl Record {
    /// Nothing, for a component.
    pub fn object_fields(&self) -> impl Iterator<Item = (ObjectField, &Value)> {
        let fields = self.fields.iter().take_while(|_| self.ty.is_none());
        fields.filter_map(|(key, value)| Some((ObjectField::of(key)?, value)))
    }

    /// Whether the entry is part of what a prefab offers its users. That is no override, and stays in its prefab.
    pub fn declares(&self, key: &FieldKey) -> bool {
        let is_declared = |field| {
            matches!(field, ObjectField::Passed(_) | ObjectField::ParameterName(_) | ObjectField::PublicName(_))
        };
        key.unit == Unit::Driven || (self.ty.is_none() && ObjectField::of(key).is_some_and(is_declared))
    }

    pub fn drop_declarations(&mut self) {
        if self.fields.iter().any(|(key, _)| self.declares(key)) {
            self.fields = self.fields.iter().filter(|(key, _)| !self.declares(key)).cloned().collect();
        }
    }

    pub fn swap_value(&self) -> Option<&Value> {
        let entries = if self.ty.is_none() { self.fields.of_leaf("prefab") } else { &[] };
        entries.first().filter(|(key, _)| key.unit == Unit::Whole).map(|(_, value)| value)
    }

    /// The prefab that it swaps in.
    pub fn swapped_prefab(&self) -> Option<PrefabRef> {
        let value = self.swap_value()?;
        Some(PrefabRef { id: value.get("prefab")?.as_uuid()?, key: value.get("key")?.as_text()?.parse().ok()? })
    }

    pub fn swap(&self) -> Option<Swap<Reference>> {
        let matched = |(member, thing): (&Str, &Value)| match thing {
            Value::Ref(thing) => Some((Uuid::try_parse(member).ok()?, Reference::clone(thing))),
            _ => None,
        };
        let matches = self.swap_value()?.get("matches").and_then(Value::entries).into_iter().flatten();
        Some(Swap { prefab: self.swapped_prefab()?, matches: matches.filter_map(matched).collect_tree() })
    }

    /// The prefab that it places or swaps in.
    pub fn used_prefab(&self) -> Option<PrefabRef> {
        self.instance.as_ref().map(|instance| instance.prefab.clone()).or_else(|| self.swapped_prefab())
    }

    /// The axes that it sets alone: of the translation or the scale, which, and to what.
    pub fn axes(&self) -> impl Iterator<Item = (Attr, usize, f32)> {
        self.object_fields().filter_map(|(field, value)| match field {
            ObjectField::Axis(attr, axis) => Some((attr, axis.into(), number(value)?)),
            _ => None,
        })
    }

    /// Sets one axis, alone if the others are inherited.
    pub fn set_axis(&mut self, attr: &Attr, axis: u16, value: f32) {
        let (key, inherits) = (ObjectField::Axis(attr.clone(), axis).key(), !self.own || self.instance.is_some());
        let (whole, usual) = match attr {
            Attr::Scale => (&mut self.scale, Transform::IDENTITY.scale),
            _ => (&mut self.translation, Transform::IDENTITY.translation),
        };
        let is_alone = whole.is_none() && inherits;
        if !is_alone {
            whole.get_or_insert(Floats(usual)).0[usize::from(axis)] = value;
        }
        self.fields.put(key, is_alone.then(|| Value::from_f32(value)));
    }

    /// Call when the whole translation or scale has been set.
    pub fn clear_axes(&mut self, attr: &Attr) {
        if !self.fields.is_empty() && self.ty.is_none() && matches!(attr, Attr::Translation | Attr::Scale) {
            for axis in 0..3 {
                self.fields.put(ObjectField::Axis(attr.clone(), axis).key(), None);
            }
        }
    }

    /// Takes in all that a stronger record sets on an object, or on a component all but its fields.
    pub fn absorb_attributes(&mut self, stronger: &Record) {
        for attr in Attr::PLAIN.iter().filter(|attr| stronger.has(attr)) {
            self.copy(stronger, attr);
            self.clear_axes(attr);
        }
        if self.ty.is_some() {
            return;
        }
        for (key, value) in stronger.fields.iter() {
            match (ObjectField::of(key), number(value)) {
                (Some(ObjectField::Axis(attr, axis)), Some(number)) => self.set_axis(&attr, axis, number),
                _ => self.fields.put(key.clone(), Some(value.clone())),
            }
        }
    }
}
