//! The types file: the host's definitions, with their history of renames and conversions.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::base::{Limits, OrderBy, Result, Str, fail, text};
use crate::schema::{
    Attributes, Body, Conversion, EnumMember, FieldDef, Kind, OneLine, Rename, Rule, Schema, TypeDef, Value,
};

const CONTENT: &str = "types";
/// Format 2 adds conversions and attributes.
const FORMAT: u64 = 2;

#[derive(Deserialize)]
#[serde(expecting = "a types file")]
struct Head {
    prefabric: String,
    format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<T> {
    prefabric: String,
    format: u64,
    types: Vec<T>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TypeEntry {
    name: Str,
    version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    size: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    align: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    attributes: Option<OneLine<Attributes>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fields: Vec<OneLine<FieldEntry>>,
    #[serde(rename = "enum", skip_serializing_if = "Option::is_none")]
    base: Option<Kind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    members: Vec<OneLine<MemberEntry>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    renames: Vec<OneLine<RenameEntry>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    conversions: Vec<OneLine<ConversionEntry>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConversionEntry {
    version: u32,
    from: Str,
    to: Str,
    #[serde(skip_serializing_if = "Option::is_none")]
    component: Option<Str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    offset: f64,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    map: BTreeMap<Str, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callback: Option<Str>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    uses: BTreeMap<Str, u32>,
}

impl From<Conversion> for ConversionEntry {
    fn from(Conversion { version, rule, uses }: Conversion) -> Self {
        let Rule { from, to, component, scale, offset, map, callback } = rule;
        Self { version, from, to, component, scale: Some(scale).filter(|it| *it != 1.0), offset, map, callback, uses }
    }
}

impl From<ConversionEntry> for Conversion {
    fn from(
        ConversionEntry { version, from, to, component, scale, offset, map, callback, uses }: ConversionEntry,
    ) -> Self {
        Self { version, rule: Rule { from, to, component, scale: scale.unwrap_or(1.0), offset, map, callback }, uses }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldEntry {
    name: Str,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    transient: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    attributes: Attributes,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MemberEntry {
    name: Str,
    value: i128,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RenameEntry {
    version: u32,
    from: Str,
    /// Absent for a former name of the type itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<Str>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl TypeEntry {
    fn new(def: &TypeDef) -> Self {
        let mut entry = Self { name: def.name.clone(), version: def.version, ..Self::default() };
        match &def.body {
            Body::Struct { size, align, .. } => (entry.size, entry.align) = (*size, *align),
            Body::Enum { base, .. } => entry.base = Some(base.clone()),
        }
        for FieldDef { name, kind, offset, transient, default, attributes } in def.fields().iter().cloned() {
            let offset = (entry.size != 0).then_some(offset);
            entry.fields.push(OneLine(FieldEntry { name, kind, offset, transient, default, attributes }));
        }
        entry.attributes = (!def.attributes.is_empty()).then(|| OneLine(def.attributes.clone()));
        for EnumMember { name, value } in def.members().iter().cloned() {
            entry.members.push(OneLine(MemberEntry { name, value }));
        }
        for (renames, has_target) in [(&def.former_names, false), (&def.renames, true)] {
            for Rename { version, from, to } in renames.iter().cloned() {
                entry.renames.push(OneLine(RenameEntry { version, from, to: has_target.then_some(to) }));
            }
        }
        entry.conversions = def.conversions.iter().map(|conversion| OneLine(conversion.clone().into())).collect();
        entry
    }

    fn least_format(&self) -> u64 {
        let has_attributes =
            self.attributes.is_some() || self.fields.iter().any(|field| !field.0.attributes.is_empty());
        if has_attributes || !self.conversions.is_empty() { 2 } else { 1 }
    }

    fn into_def(self) -> Result<TypeDef> {
        let field = |OneLine(FieldEntry { name, kind, offset, transient, default, attributes })| {
            if offset.is_some() != (self.size != 0) {
                fail!(Damaged, "field {name:?} must have an offset if its type has a size, and only then");
            }
            Ok(FieldDef { name, kind, offset: offset.unwrap_or(0), transient, default, attributes })
        };
        let member = |OneLine(MemberEntry { name, value })| EnumMember { name, value };
        let body = match self.base {
            None if self.members.is_empty() => {
                let fields = self.fields.into_iter().map(field).collect::<Result<_>>()?;
                Body::Struct { size: self.size, align: self.align, fields }
            }
            Some(base) if self.fields.is_empty() && self.size == 0 && self.align == 0 => {
                Body::Enum { base, members: self.members.into_iter().map(member).collect() }
            }
            _ => fail!(Damaged, "it mixes the keys of a struct and an enum"),
        };
        if self.version == 0 {
            fail!(Damaged, "versions start at 1");
        }
        let mut def = TypeDef::new(&self.name, body);
        def.version = self.version;
        def.attributes = self.attributes.map(|it| it.0).unwrap_or_default();
        for OneLine(RenameEntry { version, from, to }) in self.renames {
            if !(2..=def.version).contains(&version) {
                fail!(Damaged, "the rename of {from:?} must be dated from 2 to the type's version");
            }
            match to {
                Some(to) => def.renames.push(Rename { version, from, to }),
                None => def.former_names.push(Rename { version, from, to: def.name.clone() }),
            }
        }
        def.conversions = self.conversions.into_iter().map(|entry| entry.0.into()).collect();
        if let Some(Conversion { rule, .. }) =
            def.conversions.iter().find(|it| !(2..=def.version).contains(&it.version))
        {
            fail!(Damaged, "the conversion of {:?} must be dated from 2 to the type's version", rule.from);
        }
        def.check_names()?;
        def.check_not_built_in()?;
        Ok(def)
    }
}

pub fn write_types(schema: &Schema) -> Vec<u8> {
    write_definitions(schema.types().iter().filter(|ty| !Schema::is_built_in(ty.name())).map(|ty| &ty.def))
}

pub fn write_definitions<'a>(defs: impl IntoIterator<Item = &'a TypeDef>) -> Vec<u8> {
    let mut types: Vec<_> = defs.into_iter().map(TypeEntry::new).collect();
    let format = types.iter().map(TypeEntry::least_format).max().unwrap_or(1);
    types.order_by(|a, b| a.name.cmp(&b.name));
    let file = File { prefabric: CONTENT.into(), format, types };
    let mut bytes = serde_json::to_vec_pretty(&file).expect("definitions should be valid as JSON");
    bytes.push(b'\n');
    bytes
}

/// The definitions as the file has them. `Schema::merge_loaded` decides which take effect.
pub fn read_types(bytes: &[u8], limits: &Limits) -> Result<Vec<TypeDef>> {
    limits.check_file_size(bytes.len() as u64)?;
    let text = text::decode(bytes)?;
    let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    if let Some(index) = text.lines().position(is_marker) {
        fail!(Damaged, "line {}: it holds a merge conflict marker; resolve the conflict first", index + 1);
    }
    text::check_json_depth(&text, limits)?;
    // The head comes first, since a later format may have keys that this one refuses.
    let Head { prefabric, format } = parse(&text)?;
    if prefabric != CONTENT || format == 0 {
        fail!(Damaged, "it is not a types file: it says {prefabric:?}, format {format}");
    }
    if format > FORMAT {
        fail!(TooNew, "it is a types file of format {format}, and this library reads up to format {FORMAT}");
    }
    let (mut defs, mut names) = (Vec::new(), HashSet::new());
    for (index, entry) in parse::<File<TypeEntry>>(&text)?.types.into_iter().enumerate() {
        let name = entry.name.clone();
        match entry.into_def() {
            Ok(def) if names.insert(name.clone()) => defs.push(def),
            Ok(_) => fail!(Damaged, "line {}: type {name:?} appears twice", line_of_type(&text, index)?),
            Err(error) => fail!(Damaged, "line {}: type {name:?}: {error}", line_of_type(&text, index)?),
        }
    }
    Ok(defs)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).or_else(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        fail!(Damaged, "line {}: {}", error.line(), text::printable(cause))
    })
}

fn line_of_type(text: &str, index: usize) -> Result<usize> {
    let entry = parse::<File<&RawValue>>(text)?.types[index].get();
    Ok(text::line_at(text.as_bytes(), entry.as_ptr().addr() - text.as_ptr().addr()))
}
