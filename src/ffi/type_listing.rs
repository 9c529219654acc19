//! Reading definitions back, for an inspector.

use std::ffi::{CString, c_void};

use hashbrown::HashSet;
use parking_lot::Mutex;

use super::args::{Out, Text, required};
use super::status::{c_string, call, pf_status};
use super::type_def::{PF_FIELD_TRANSIENT, pf_conversion_def, pf_field_def, pf_member_def, pf_rename_def};
use super::types::pf_types;
use crate::base::{Result, fail};
use crate::cache::Attachment;
use crate::schema::heap::Held;
use crate::schema::{Attributes, Body, Conversion, Encoder, Kind, Schema, Type, Value, range_in};

/// A registered type.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_type_info {
    pub struct_size: u32,
    pub version: u32,
    pub name: Text,
    pub size: u32,
    pub align: u32,
    /// The integer kind of an enum; NULL for a struct.
    pub enum_kind: Text,
    pub field_count: usize,
    pub member_count: usize,
    pub rename_count: usize,
    /// Unique in the process, and new whenever the type or one inside it changes. Cache what you learn of it by this.
    pub layout: u64,
    pub conversion_count: u64,
}

/// `least` and `most` are set.
pub const PF_HINT_RANGE: u32 = 1;
/// The numbers are a colour.
pub const PF_HINT_COLOR: u32 = 2;
pub const PF_HINT_HIDDEN: u32 = 4;

/// The attributes of a field or a type.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_attributes {
    pub struct_size: u32,
    /// PF_HINT_ bits.
    pub flags: u32,
    pub least: f64,
    pub most: f64,
    /// These two are "" if they are not set.
    pub tooltip: Text,
    pub unit: Text,
    /// All of them as a JSON object, with your own.
    pub json: Text,
    /// It fills what would be padding on 32-bit targets.
    pub reserved: *mut c_void,
}

/// Describes the types of any schema, and keeps what it lends alive, also after those types change.
#[derive(Default)]
pub(super) struct Lender {
    texts: Mutex<HashSet<CString>>,
    values: Mutex<HashSet<Held>>,
}

impl Attachment for Lender {}

fn nth<T>(mut items: impl Iterator<Item = T>, index: usize, ty: &Type, what: &str) -> Result<T> {
    match items.nth(index) {
        Some(item) => Ok(item),
        None => fail!(NotFound, "type {:?} has no {what} at index {index}", ty.name()),
    }
}

/// Fails unless the host's idea of a kind's size is right.
pub(super) fn check_size(schema: &Schema, kind: &Kind, given: usize) -> Result<()> {
    let (size, _) = schema.measure(kind)?;
    if size != given {
        fail!(WrongType, "{kind} takes {size} bytes, not {given}");
    }
    Ok(())
}

impl Lender {
    pub(super) fn text(&self, text: &str) -> Text {
        Text::lend(self.texts.lock().get_or_insert(c_string(text)))
    }

    fn attributes(&self, attributes: &Attributes) -> pf_attributes {
        let text = |name: &str| self.text(attributes.get(name).and_then(Value::as_text).map_or("", |text| text));
        let flag = |name: &str, bit: u32| if attributes.get(name) == Some(&Value::Bool(true)) { bit } else { 0 };
        let range = attributes.get("range").and_then(range_in);
        pf_attributes {
            struct_size: 0,
            flags: range.map_or(0, |_| PF_HINT_RANGE) | flag("color", PF_HINT_COLOR) | flag("hidden", PF_HINT_HIDDEN),
            least: range.unwrap_or_default().0,
            most: range.unwrap_or_default().1,
            tooltip: text("tooltip"),
            unit: text("unit"),
            json: self.text(&Value::map(attributes.clone()).to_string()),
            reserved: std::ptr::null_mut(),
        }
    }

    pub(super) fn info(&self, ty: &Type) -> pf_type_info {
        pf_type_info {
            struct_size: 0,
            version: ty.def.version,
            name: self.text(ty.name()),
            size: ty.size as u32,
            align: ty.align as u32,
            enum_kind: match &ty.def.body {
                Body::Enum { base, .. } => self.text(&base.to_string()),
                Body::Struct { .. } => Text::NULL,
            },
            field_count: ty.def.fields().len(),
            member_count: ty.def.members().len(),
            rename_count: ty.def.former_names.len() + ty.def.renames.len(),
            layout: ty.layout,
            conversion_count: ty.def.conversions.len() as u64,
        }
    }

    pub(super) fn field(&self, schema: &Schema, name: &str, index: usize) -> Result<pf_field_def> {
        let ty = schema.get(name)?;
        let (field, offset) = nth(ty.fields(), index, ty, "field")?;
        let default = field.default.clone().unwrap_or_else(|| schema.zero(&field.kind));
        Ok(pf_field_def {
            struct_size: 0,
            flags: if field.transient { PF_FIELD_TRANSIENT } else { 0 },
            name: self.text(&field.name),
            kind: self.text(&field.kind.to_string()),
            offset: offset as u32,
            size: schema.size_of(&field.kind) as u32,
            default_json: if field.transient { Text::NULL } else { self.text(&default.to_string()) },
        })
    }

    pub(super) fn member(&self, schema: &Schema, name: &str, index: usize) -> Result<pf_member_def> {
        let ty = schema.get(name)?;
        let member = nth(ty.def.members().iter(), index, ty, "enum member")?;
        Ok(pf_member_def { struct_size: 0, reserved: 0, name: self.text(&member.name), value: member.value as i64 })
    }

    pub(super) fn rename(&self, schema: &Schema, name: &str, index: usize) -> Result<pf_rename_def> {
        let ty = schema.get(name)?;
        let rename = nth(ty.def.former_names.iter().chain(&ty.def.renames), index, ty, "rename")?;
        let to = if index < ty.def.former_names.len() { Text::NULL } else { self.text(&rename.to) };
        Ok(pf_rename_def { struct_size: 0, version: rename.version, from: self.text(&rename.from), to })
    }

    pub(super) fn conversion(&self, schema: &Schema, name: &str, index: usize) -> Result<pf_conversion_def> {
        let ty = schema.get(name)?;
        let Conversion { version, rule, .. } = nth(ty.def.conversions.iter(), index, ty, "conversion")?;
        let optional = |text: Option<&str>| text.map_or(Text::NULL, |text| self.text(text));
        let map = (!rule.map.is_empty()).then(|| Value::map(rule.map.clone()).to_string());
        Ok(pf_conversion_def {
            struct_size: 0,
            version: *version,
            from: self.text(&rule.from),
            to: self.text(&rule.to),
            component: optional(rule.component.as_deref()),
            scale: rule.scale,
            offset: rule.offset,
            map_json: optional(map.as_deref()),
            callback: optional(rule.callback.as_deref()),
        })
    }

    pub(super) fn default_bytes(&self, schema: &Schema, name: &str, size: usize) -> Result<Vec<u8>> {
        let kind = Kind::Named(schema.get(name)?.name().clone());
        check_size(schema, &kind, size)?;
        let (mut bytes, mut encoder) = (vec![0; size], Encoder::new(schema, &|_| 0));
        encoder.write(&kind, &schema.zero(&kind), &mut bytes)?;
        self.values.lock().extend(encoder.held);
        Ok(bytes)
    }
}

/// The number of types, with the library's own; zero for NULL. A type keeps its index, also when it is renamed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_count(types: Option<&pf_types>) -> usize {
    types.map_or(0, |types| types.types.schema().types().len())
}

/// Describes the type at an index. The text from this call and the four after it is borrowed until this pf_types is
/// freed. Each fails with PF_ERROR_NOT_FOUND for an unknown type or an index past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_at(types: Option<&pf_types>, index: usize, mut info: Out<pf_type_info>) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        let schema = types.types.schema();
        let Some(ty) = schema.types().raw.get(index) else {
            fail!(NotFound, "there are {} types, so none at index {index}", schema.types().len());
        };
        info.fill(types.lender.info(ty), "info")
    })
}

/// Describes the type with this name.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_find(types: Option<&pf_types>, type_name: Text, mut info: Out<pf_type_info>) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        info.fill(types.lender.info(types.types.schema().get(type_name.get("type_name")?)?), "info")
    })
}

/// Describes a field, with its real offset and size. Only a transient field has a NULL `default_json`.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_field_at(
    types: Option<&pf_types>,
    type_name: Text,
    index: usize,
    mut field: Out<pf_field_def>,
) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        field.fill(types.lender.field(&types.types.schema(), type_name.get("type_name")?, index)?, "field")
    })
}

/// Describes a member of an enum.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_member_at(
    types: Option<&pf_types>,
    type_name: Text,
    index: usize,
    mut member: Out<pf_member_def>,
) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        member.fill(types.lender.member(&types.types.schema(), type_name.get("type_name")?, index)?, "member")
    })
}

/// Describes a rename: first the type's former names, then those of its fields or members, each oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_rename_at(
    types: Option<&pf_types>,
    type_name: Text,
    index: usize,
    mut rename: Out<pf_rename_def>,
) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        rename.fill(types.lender.rename(&types.types.schema(), type_name.get("type_name")?, index)?, "rename")
    })
}

/// The attributes of a field or, if `field` is NULL, of the type. The text is borrowed until this pf_types is freed.
/// Fails with PF_ERROR_NOT_FOUND for an unknown type or field.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_attributes(
    types: Option<&pf_types>,
    type_name: Text,
    field: Text,
    mut attributes: Out<pf_attributes>,
) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        let schema = types.types.schema();
        let (def, name) = (&schema.get(type_name.get("type_name")?)?.def, field.optional("field")?);
        let found = match (name, def.fields().iter().find(|field| Some(&*field.name) == name)) {
            (_, Some(field)) => &field.attributes,
            (None, _) => &def.attributes,
            (Some(name), None) => fail!(NotFound, "type {:?} has no field {name:?}", def.name),
        };
        attributes.fill(types.lender.attributes(found), "attributes")
    })
}

/// Fills one of your structs with the type's defaults, and zeros its padding. The pf_value fields in it are borrowed
/// until this pf_types is freed. Fails with PF_ERROR_NOT_FOUND, or PF_ERROR_WRONG_TYPE if `size` is not the type's.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_defaults(
    types: Option<&pf_types>,
    type_name: Text,
    mut bytes: Out<c_void>,
    size: usize,
) -> pf_status {
    call(|| {
        let types = required(types, "types")?;
        bytes.bytes(&types.lender.default_bytes(&types.types.schema(), type_name.get("type_name")?, size)?, "bytes")
    })
}

/// The size and alignment of any kind; either output may be NULL. Fails with PF_ERROR_NOT_FOUND if the kind names an
/// unknown type, or PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_types_measure(
    types: Option<&pf_types>,
    kind: Text,
    mut size: Out<usize>,
    mut align: Out<usize>,
) -> pf_status {
    call(|| {
        let measured = required(types, "types")?.types.schema().measure(&kind.get("kind")?.parse()?)?;
        size.offer(|| measured.0);
        align.offer(|| measured.1);
        Ok(())
    })
}
