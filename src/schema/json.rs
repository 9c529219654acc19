//! Values as JSON, and as the same data in the binary form. Keys that begin with `$` mark what JSON cannot say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::{fmt, io};

use serde::de::{self, MapAccess, SeqAccess};
use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::decode::SMALLEST_MAP;
use super::{Kind, Reference, TypeTag, Typed, Value};
use crate::base::{Result, Str, fail, memory};

impl Value {
    pub fn from_json(text: &str) -> Result<Value> {
        memory::keeping_refusals(|| {
            serde_json::from_str(text).or_else(|error| fail!(InvalidArgument, "the JSON is not valid: {error}"))
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&one_line(self).map_err(|_| fmt::Error)?)
    }
}

/// Keeps a value on one line of a text file, so that one changed value is one changed line.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct OneLine<T>(pub T);

impl<T: Serialize> Serialize for OneLine<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if !out.is_human_readable() {
            return self.0.serialize(out);
        }
        one_line(&self.0).and_then(RawValue::from_string).map_err(ser::Error::custom)?.serialize(out)
    }
}

fn one_line(value: &impl Serialize) -> serde_json::Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Spaced))?;
    String::from_utf8(bytes).map_err(ser::Error::custom)
}

struct Spaced;

impl serde_json::ser::Formatter for Spaced {
    fn begin_array_value<W: ?Sized + io::Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + io::Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

impl Serialize for Reference {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.label {
            Some(label) => out.collect_str(&format_args!("{} {label}", self.id)),
            None => out.collect_str(&self.id),
        }
    }
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        parse_reference(&String::deserialize(input)?).map_err(de::Error::custom)
    }
}

fn parse_reference(text: &str) -> Result<Reference> {
    let (id, label) = text.split_once(' ').map_or((text, None), |(id, label)| (id, Some(label.into())));
    Ok(Reference { id: id.parse()?, label })
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => out.serialize_unit(),
            Value::Bool(flag) => out.serialize_bool(*flag),
            Value::Int(number) if *number < 0 => out.serialize_i64(*number as i64),
            Value::Int(number) => out.serialize_u64(*number as u64),
            Value::Float(number) if number.is_finite() => out.serialize_f64(*number),
            Value::Float(number) => out.collect_map([("$float", number.to_string().to_lowercase())]),
            Value::Text(text) => out.serialize_str(text),
            Value::Array(items) => out.collect_seq(items.iter()),
            Value::List(items) => out.collect_seq(items.iter().map(|(_, item)| item)),
            Value::Map(entries) => {
                out.collect_map(entries.iter().map(|(key, item)| {
                    (if key.starts_with('$') { format!("${key}").into() } else { key.clone() }, item)
                }))
            }
            Value::Ref(reference) => out.collect_map([("$ref", reference)]),
            Value::Typed(typed) => {
                let uses = typed.tag.as_ref().map(|tag| &tag.uses).filter(|uses| !uses.is_empty());
                let stamps = typed.tag.as_ref().map(|tag| &tag.converted).filter(|stamps| !stamps.is_empty());
                let length = 2 + typed.tag.iter().len() + uses.iter().len() + stamps.iter().len();
                let mut map = out.serialize_map(Some(length))?;
                map.serialize_entry("$kind", &typed.kind)?;
                typed.tag.iter().try_for_each(|tag| map.serialize_entry("$version", &tag.version))?;
                uses.iter().try_for_each(|uses| map.serialize_entry("$uses", uses))?;
                stamps.iter().try_for_each(|stamps| map.serialize_entry("$converted", stamps))?;
                map.serialize_entry("value", &typed.value)?;
                map.end()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Int(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        memory::check_each(1, size_of::<Value>() + text.len()).map_err(E::custom)?;
        Ok(Value::text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = input.next_element()? {
            memory::push(&mut items, item).map_err(de::Error::custom)?;
        }
        memory::check_each(items.len() + 1, size_of::<Value>()).map_err(de::Error::custom)?;
        Ok(Value::Array(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut entries = BTreeMap::<Str, Value>::new();
        while let Some((key, value)) = input.next_entry::<Str, Value>()? {
            let room = if entries.is_empty() { SMALLEST_MAP } else { 4 };
            memory::check_each(room, size_of::<(Str, Value)>()).map_err(de::Error::custom)?;
            if entries.insert(key.clone(), value).is_some() {
                return Err(de::Error::custom(format_args!("duplicate key {key:?}")));
            }
        }
        if entries.keys().any(|key| key.starts_with('$') && !key.starts_with("$$")) {
            return marked(entries).map_err(de::Error::custom);
        }
        Ok(Value::map(
            entries.into_iter().map(|(key, value)| (key.strip_prefix('$').map_or(key.clone(), Str::from), value)),
        ))
    }
}

fn marked(mut entries: BTreeMap<Str, Value>) -> Result<Value> {
    let value = match (entries.remove("$ref"), entries.remove("$float"), entries.remove("$kind")) {
        (Some(Value::Text(text)), None, None) => Some(Value::reference(parse_reference(&text)?)),
        (None, Some(Value::Text(text)), None) => text.parse().ok().map(Value::Float),
        (None, None, Some(Value::Text(kind))) => typed(kind.parse()?, &mut entries),
        _ => None,
    };
    match value {
        Some(value) if entries.is_empty() => Ok(value),
        _ => fail!(InvalidArgument, "an object with a `$` key must be a $ref, a $float, or a $kind with its value"),
    }
}

fn typed(kind: Kind, entries: &mut BTreeMap<Str, Value>) -> Option<Value> {
    let version = |value: &Value| match value {
        Value::Int(number) => u32::try_from(*number).ok(),
        _ => None,
    };
    let mut tag = None;
    if let Some(own) = entries.remove("$version") {
        let uses = entries.remove("$uses").unwrap_or(Value::Map(Arc::default()));
        let mut versions = BTreeMap::new();
        for (name, used) in uses.entries()? {
            versions.insert(name.clone(), version(used)?);
        }
        let stamps = entries.remove("$converted").unwrap_or(Value::Array(Arc::default()));
        let mut converted = BTreeSet::new();
        for stamp in stamps.elements()? {
            converted.insert(stamp.as_text()?.clone());
        }
        let name = kind.type_name()?.clone();
        tag = Some(Arc::new(TypeTag { name, version: version(&own)?, uses: versions, converted }));
    }
    Some(Value::Typed(Arc::new(Typed { kind, tag, value: entries.remove("value")? })))
}
