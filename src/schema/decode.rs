//! The bytes of the host's structs to values, and paths into those bytes.

use std::sync::Arc;

use bytemuck::pod_read_unaligned as read;
use uuid::Uuid;

use super::heap::{self, Content, Packed};
use super::{Body, Encoder, Kind, Reference, Schema, Segment, Type, Typed, Value, read_handle};
use crate::base::{Result, Str, fail, memory};

pub struct Decoder<'a> {
    pub schema: &'a Schema,
    /// Names the target of a non-zero reference; `None` reads as null.
    pub references: &'a dyn Fn(u64) -> Result<Option<Reference>>,
    /// Whether instanced structs leave out what equals the default, so that it follows a later change of default.
    pub sparse: bool,
}

/// A map has room for this many entries, however few it holds.
pub(super) const SMALLEST_MAP: usize = 11;

impl Decoder<'_> {
    pub fn read(&self, kind: &Kind, bytes: &[u8]) -> Result<Value> {
        let uuid = |bytes: &[u8]| Value::text(Uuid::from_bytes(read(bytes)).to_string());
        Ok(match kind {
            Kind::Bool => Value::Bool(bytes[0] != 0),
            Kind::Int { signed, .. } => Value::Int(read_int(bytes, *signed)),
            Kind::F32 => Value::from_f32(read(bytes)),
            Kind::F64 => Value::Float(read(bytes)),
            Kind::Vector(_) | Kind::Quat => {
                Value::Array(bytes.chunks_exact(4).map(|part| Value::from_f32(read(part))).collect())
            }
            Kind::Uuid | Kind::Prefab | Kind::Asset | Kind::Ref if bytes.iter().all(|byte| *byte == 0) => Value::Null,
            Kind::Uuid => uuid(bytes),
            Kind::Prefab => Value::map([("prefab", uuid(bytes))]),
            Kind::Asset => Value::map([("source", uuid(&bytes[..16])), ("item", uuid(&bytes[16..]))]),
            Kind::Ref => (self.references)(read_handle(bytes))?.map_or(Value::Null, Value::reference),
            Kind::Named(name) => self.named(self.schema.get(name)?, bytes, None)?,
            Kind::Fixed(element, length) => self.read_elements(element, *length as usize, bytes)?,
            _ => match self.schema.content(kind, bytes)?.as_deref() {
                None => self.schema.zero(kind),
                Some(content) => self.read_content(content)?,
            },
        })
    }

    pub fn read_content(&self, content: &Content) -> Result<Value> {
        Ok(match content {
            Content::Text(text) => Value::Text(text.clone()),
            Content::Sequence(items) => self.read_elements(&items.kind, items.count, self.schema.current(items)?)?,
            Content::Instance(one) => self.read_instance(&one.kind, self.schema.current(one)?)?,
            Content::Bag(entries) => {
                let entry = |(name, one): &(Str, Packed)| {
                    Ok((name.clone(), self.schema.typed(&one.kind, self.read(&one.kind, self.schema.current(one)?)?)))
                };
                Value::map(entries.iter().map(entry).collect::<Result<Vec<_>>>()?)
            }
        })
    }

    pub fn read_elements(&self, element: &Kind, count: usize, bytes: &[u8]) -> Result<Value> {
        let stride = self.schema.size_of(element);
        // The values are collected, and then copied into an `Arc`.
        memory::check_each(count, 3 * size_of::<Value>())?;
        (0..count)
            .map(|index| self.read(element, &bytes[index * stride..][..stride]))
            .collect::<Result<_>>()
            .map(Value::Array)
    }

    /// A struct, as the value of an instanced struct.
    pub fn read_instance(&self, kind: &Kind, bytes: &[u8]) -> Result<Value> {
        let value = match self.schema.struct_of(kind).filter(|_| self.sparse) {
            Some(ty) => {
                let (mut defaults, mut encoder) = (vec![0; ty.size], Encoder::new(self.schema, &|_| 0));
                encoder.write(kind, &self.schema.zero(kind), &mut defaults)?;
                self.named(ty, bytes, Some(&defaults))?
            }
            None => self.read(kind, bytes)?,
        };
        Ok(self.schema.typed(kind, value))
    }

    fn named(&self, ty: &Type, bytes: &[u8], leave_out: Option<&[u8]>) -> Result<Value> {
        if let Body::Enum { base, members } = &ty.def.body {
            let number = read_int(bytes, matches!(base, Kind::Int { signed: true, .. }));
            return match members.iter().find(|member| member.value == number) {
                Some(member) => Ok(Value::Text(member.name.clone())),
                None => fail!(WrongType, "{number} is not a member of enum {:?}", ty.name()),
            };
        }
        memory::check_each(ty.offsets.len() + SMALLEST_MAP, size_of::<(Str, Value)>())?;
        let mut entries = Vec::new();
        for (field, offset) in ty.fields().filter(|(field, _)| !field.transient) {
            let range = offset..offset + self.schema.size_of(&field.kind);
            let (part, usual) = (&bytes[range.clone()], leave_out.map(|defaults| &defaults[range]));
            if usual != Some(part) {
                let value = match self.schema.struct_of(&field.kind) {
                    Some(inner) => self.named(inner, part, usual),
                    None => self.read(&field.kind, part),
                };
                entries.push((
                    field.name.clone(),
                    value.map_err(|error| error.within(format_args!("field {:?}", field.name)))?,
                ));
            }
        }
        Ok(Value::map(entries))
    }
}

fn read_int(bytes: &[u8], signed: bool) -> i128 {
    let mut wide = [0; 16];
    wide[..bytes.len()].copy_from_slice(bytes);
    if cfg!(target_endian = "big") {
        wide[..bytes.len()].reverse();
    }
    let (number, unused) = (i128::from_le_bytes(wide), 128 - 8 * bytes.len());
    if signed { number << unused >> unused } else { number }
}

/// A copy of some of a struct's bytes, or of a value inside it.
pub struct FieldBytes {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

impl Schema {
    pub fn typed(&self, kind: &Kind, value: Value) -> Value {
        let tag = kind.type_name().and_then(|name| self.find(name)).map(|ty| ty.tag.clone());
        Value::Typed(Arc::new(Typed { kind: kind.clone(), tag, value }))
    }

    /// What the handle at the start of `bytes` holds, checked against the kind of its field.
    pub fn content(&self, kind: &Kind, bytes: &[u8]) -> Result<Option<Arc<Content>>> {
        let content = heap::content(read_handle(bytes))?;
        match (kind, content.as_deref()) {
            (_, None) | (Kind::String, Some(Content::Text(_))) => {}
            (Kind::Any, Some(Content::Instance(_))) | (Kind::Bag, Some(Content::Bag(_))) => {}
            (Kind::Array(element) | Kind::List(element), Some(Content::Sequence(items))) if **element == items.kind => {
            }
            _ => fail!(WrongType, "the value handle does not hold {kind}"),
        }
        Ok(content)
    }

    /// The bytes, unless they are in a layout that this registry does not have.
    pub fn current<'a>(&self, packed: &'a Packed) -> Result<&'a [u8]> {
        if packed.layout != self.layout_of(&packed.kind) {
            fail!(WrongType, "the value handle is from another registry, or from before {} changed", packed.kind);
        }
        Ok(&packed.bytes)
    }

    /// The struct that an instanced struct holds; any other part stays as it is.
    pub fn opened(&self, part: FieldBytes) -> Result<FieldBytes> {
        match (part.kind == Kind::Any).then(|| self.content(&part.kind, &part.bytes)).transpose()?.flatten().as_deref()
        {
            Some(Content::Instance(one)) => {
                Ok(FieldBytes { kind: one.kind.clone(), bytes: self.current(one)?.to_vec() })
            }
            _ => Ok(part),
        }
    }

    /// The number of elements or entries; for an instanced struct, zero or one.
    pub fn length(&self, part: &FieldBytes) -> Result<usize> {
        match &part.kind {
            Kind::Fixed(_, length) => Ok(*length as usize),
            Kind::Array(_) | Kind::List(_) | Kind::Bag | Kind::Any => {
                Ok(match self.content(&part.kind, &part.bytes)?.as_deref() {
                    Some(Content::Sequence(items)) => items.count,
                    Some(Content::Bag(entries)) => entries.len(),
                    other => usize::from(other.is_some()),
                })
            }
            kind => fail!(WrongType, "it is {kind}, which has no elements"),
        }
    }

    pub fn descend(&self, part: FieldBytes, segment: &Segment) -> Result<FieldBytes> {
        let part = self.opened(part)?;
        let cut = |kind: &Kind, bytes: &[u8], start: usize| FieldBytes {
            kind: kind.clone(),
            bytes: bytes[start..][..self.size_of(kind)].to_vec(),
        };
        let content = part.kind.is_on_heap().then(|| self.content(&part.kind, &part.bytes)).transpose()?.flatten();
        let found = match (segment, &part.kind, content.as_deref()) {
            (Segment::Name(name), Kind::Named(ty), _) => {
                let (field, offset) = self.get(ty)?.field(name)?;
                Some(cut(&field.kind, &part.bytes, offset))
            }
            (Segment::Name(name), _, Some(Content::Bag(entries))) => {
                match entries.iter().find(|(key, _)| key == name) {
                    Some((_, one)) => Some(cut(&one.kind, self.current(one)?, 0)),
                    None => None,
                }
            }
            (Segment::Index(index), Kind::Fixed(element, length), _) if *index < *length as usize => {
                Some(cut(element, &part.bytes, index * self.size_of(element)))
            }
            (Segment::Index(index), _, Some(Content::Sequence(items))) if *index < items.count => {
                Some(cut(&items.kind, self.current(items)?, index * self.size_of(&items.kind)))
            }
            _ => segment.axis_of(&part.kind).map(|axis| cut(&Kind::F32, &part.bytes, axis * size_of::<f32>())),
        };
        found.ok_or_else(|| segment.missing_from(&part.kind))
    }
}
