//! The shape of a layer file. Both forms are these structs, and keys are written in the order declared here.

use std::fmt;
use std::ops::Not;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

use super::scalars::{Rank, Spelled, Vector, Version};
use super::strict::{InPlace, Json, Unique};
use crate::base::{Str, memory};
use crate::identity::{Id, PrefabKey, PrefabRef};
use crate::layer::{Anchor, Attr, FieldKey};
use crate::schema::{OneLine, Reference, Value};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Scene,
    Prefab,
    Save,
}

/// `Objects` turns entries into records as they are read, or records into entries as they are written.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document<Objects> {
    pub prefabric: Role,
    pub format: Version,
    pub id: Uuid,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<InPlace<PrefabKey>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_keys: Vec<InPlace<PrefabKey>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patches: Option<OneLine<PrefabRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_version: Option<u32>,
    #[serde(default, skip_serializing_if = "Unique::is_empty")]
    pub types: Unique<Str, OneLine<TypeEntry>>,
    #[serde(default)]
    pub objects: Objects,
    #[serde(default, skip_serializing_if = "Unique::is_empty")]
    pub reverts: Unique<Uuid, Vec<Spelled<Attr>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uids: Option<Uids>,
    #[serde(default, deserialize_with = "Json::present")]
    #[serde(serialize_with = "Rows::write", skip_serializing_if = "Option::is_none")]
    pub model: Option<serde_json::Value>,
}

/// The keys of a `Document` that identify it. The others are skipped.
#[derive(Deserialize)]
pub struct Heading {
    pub prefabric: Role,
    #[serde(rename = "format")]
    pub _format: Version,
    pub id: Uuid,
    pub key: Option<InPlace<PrefabKey>>,
    #[serde(default)]
    pub former_keys: Vec<InPlace<PrefabKey>>,
    pub root: Option<Uuid>,
    pub patches: Option<OneLine<PrefabRef>>,
    pub game_version: Option<u32>,
}

/// JSON in which each element of an array takes one line, so that a large model makes a short file.
struct Rows<'a>(&'a serde_json::Value);

impl Rows<'_> {
    fn write<S: Serializer>(model: &Option<serde_json::Value>, out: S) -> Result<S::Ok, S::Error> {
        model.as_ref().map(Rows).serialize(out)
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            serde_json::Value::Object(entries) => out.collect_map(entries.iter().map(|(key, item)| (key, Rows(item)))),
            serde_json::Value::Array(items) => out.collect_seq(items.iter().map(OneLine)),
            scalar => scalar.serialize(out),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeEntry {
    pub version: u32,
    #[serde(default, skip_serializing_if = "Unique::is_empty")]
    pub uses: Unique<Str, u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub converted: Vec<Str>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Uids {
    pub max: u32,
    #[serde(default, skip_serializing_if = "Unique::is_empty")]
    pub pairs: Unique<u32, Uuid>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepEntry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Uuid>,
    #[serde(default, skip_serializing_if = "Unique::is_empty")]
    pub pins: Unique<Uuid, Uuid>,
}

/// One record, with those that are filed under it.
#[derive(Default, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields, default)]
pub struct RecordEntry {
    /// An own thing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Uuid>,
    /// An override inside its instance's entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Uuid>,
    /// An override whose instance is not in the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Spelled<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Str>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<Str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab: Option<OneLine<PrefabRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<InPlace<Reference>>,
    /// With no `parent`, the member is at the top level.
    #[serde(skip_serializing_if = "Not::not")]
    pub leaves: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Spelled<Anchor>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub among: Option<OneLine<Vec<Uuid>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Rank>,
    #[serde(skip_serializing_if = "Not::not")]
    pub removed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<OneLine<Vector<3>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<OneLine<Vector<4>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<OneLine<Vector<3>>>,
    #[serde(skip_serializing_if = "Unique::is_empty")]
    pub fields: Unique<Spelled<FieldKey>, OneLine<Value>>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "entries")]
    pub components: Vec<RecordEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "entries")]
    pub overrides: Vec<RecordEntry>,
    #[serde(skip_serializing_if = "Unique::is_empty")]
    pub pins: Unique<Uuid, Uuid>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepEntry>,
}

fn entries<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<RecordEntry>, D::Error> {
    // Most lists of components have one, and a vector would make room for four.
    let mut entries = Vec::with_capacity(1);
    each_entry(input, |entry| memory::push(&mut entries, entry)).map(|()| entries)
}

/// Reads a list of entries, and fails where there is no memory for more.
pub fn each_entry<'de, D: Deserializer<'de>>(
    input: D,
    take: impl FnMut(RecordEntry) -> crate::base::Result<()>,
) -> Result<(), D::Error> {
    struct Visitor<Take>(Take);

    impl<'de, Take: FnMut(RecordEntry) -> crate::base::Result<()>> de::Visitor<'de> for Visitor<Take> {
        type Value = ();

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a sequence")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut input: A) -> Result<(), A::Error> {
            while let Some(entry) = input.next_element::<RecordEntry>()? {
                let text = entry.name.as_ref().map_or(0, |name| name.len());
                let parts = entry.fields.0.len() + entry.pins.0.len() + 1;
                memory::check_each(1, text + parts * size_of::<RecordEntry>()).map_err(de::Error::custom)?;
                self.0(entry).map_err(de::Error::custom)?;
            }
            Ok(())
        }
    }

    input.deserialize_seq(Visitor(take))
}

impl Serialize for RecordEntry {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        RecordEntry::serialize(self, out)
    }
}

/// Refuses a nameless entry at once, so that a long list of empty ones cannot fill the memory.
impl<'de> Deserialize<'de> for RecordEntry {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = RecordEntry;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("the entry of an object or component")
            }

            fn visit_map<A: MapAccess<'de>>(self, input: A) -> Result<RecordEntry, A::Error> {
                let entry = RecordEntry::deserialize(MapAccessDeserializer::new(input))?;
                match (&entry.id, &entry.member, &entry.target) {
                    (Some(_), None, None) | (None, Some(_), None) | (None, None, Some(_)) => Ok(entry),
                    _ => Err(de::Error::custom("an entry needs exactly one of `id`, `member` and `target`")),
                }
            }
        }

        input.deserialize_map(Visitor)
    }
}
