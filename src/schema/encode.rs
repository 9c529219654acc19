//! Stored values to the bytes of the host's structs.

use std::cell::RefCell;
use std::sync::Arc;

use uuid::Uuid;

use super::heap::{self, Content, Held, Packed};
use super::layout::int_range;
use super::{Body, DEEPEST_VALUE, Kind, Schema, Type, Typed, Value, write_handle};
use crate::base::{Error, ErrorKind, Result, fail};
use crate::identity::Id;

/// The bytes of one array or list.
const LARGEST_SEQUENCE: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    UnknownField,
    BadValue,
    Rounded,
}

/// Something inside a value that did not stop the rest from taking effect.
#[derive(Clone, Debug)]
pub struct Note {
    pub flaw: Flaw,
    pub message: String,
}

pub struct Encoder<'a> {
    schema: &'a Schema,
    /// Gives the handle for a reference. Without it, values are only checked.
    references: Option<&'a dyn Fn(&Id) -> u64>,
    depth: usize,
    /// What the written handles need kept alive.
    pub held: Vec<Held>,
    pub notes: Vec<Note>,
}

impl Schema {
    /// Whether the value can take effect, perhaps without some of the struct fields inside it.
    pub fn fits(&self, kind: &Kind, value: &Value) -> bool {
        self.inspect(kind, value).is_ok()
    }

    pub fn inspect(&self, kind: &Kind, value: &Value) -> Result<Vec<Note>> {
        let mut encoder = Encoder { schema: self, references: None, depth: 0, held: Vec::new(), notes: Vec::new() };
        let mut scratch = smallvec::SmallVec::<[u8; 32]>::from_elem(0, self.measure(kind)?.0);
        encoder.write(kind, value, &mut scratch)?;
        Ok(encoder.notes)
    }

    /// Whether two stored values give a field the same content, though one may leave out defaults.
    pub fn reads_alike(&self, kind: &Kind, a: &Value, b: &Value) -> bool {
        if a == b {
            return true;
        }
        let targets = RefCell::new(Vec::new());
        let number = |id: &Id| {
            let mut targets = targets.borrow_mut();
            let known = targets.iter().position(|it| it == id);
            targets.push(*id);
            1 + known.unwrap_or(targets.len() - 1) as u64
        };
        let mut encoder = Encoder::new(self, &number);
        let [a, b] = [a, b].map(|value| {
            let mut bytes = vec![0; self.size_of(kind)];
            encoder.write(kind, value, &mut bytes).ok().map(|()| bytes)
        });
        a.is_some() && a == b
    }

    /// For new input, all of which must fit.
    pub fn check(&self, kind: &Kind, value: &Value) -> Result<()> {
        match self.inspect(kind, value)?.into_iter().find(|note| note.flaw != Flaw::Rounded) {
            Some(Note { flaw: Flaw::UnknownField, message }) => Err(Error::new(ErrorKind::NotFound, message)),
            Some(note) => Err(Error::new(ErrorKind::WrongType, note.message)),
            None => Ok(()),
        }
    }

    /// The size of one element, unless this many are too large for one array or list.
    pub fn check_sequence(&self, element: &Kind, count: usize) -> Result<usize> {
        let (stride, _) = self.measure(element)?;
        if stride.max(1).saturating_mul(count) > LARGEST_SEQUENCE {
            fail!(Limit, "{count} elements of {element} take more than {LARGEST_SEQUENCE} bytes");
        }
        Ok(stride)
    }

    /// The bytes that encoding a value would put on the heap. Text is left out, since it shares the stored value's.
    pub fn heap_bytes(&self, kind: &Kind, value: &Value) -> u64 {
        let items = |element: &Kind, on_heap: bool| {
            let stride = if on_heap { self.measure(element).map_or(0, |(size, _)| size as u64) } else { 0 };
            value.elements().into_iter().flatten().map(|item| stride + self.heap_bytes(element, item)).sum()
        };
        match (kind, value) {
            (_, Value::Typed(typed)) => {
                self.measure(&typed.kind).map_or(0, |(size, _)| size as u64)
                    + self.heap_bytes(&typed.kind, &typed.value)
            }
            (Kind::Array(element) | Kind::List(element), _) => items(element, true),
            (Kind::Fixed(element, _), _) => items(element, false),
            (Kind::Bag, Value::Map(entries)) => entries.values().map(|entry| self.heap_bytes(&Kind::Any, entry)).sum(),
            (Kind::Named(_), Value::Map(entries)) => {
                let fields = self.struct_of(kind).into_iter().flat_map(|ty| ty.def.fields());
                fields.filter_map(|field| Some(self.heap_bytes(&field.kind, entries.get(&field.name)?))).sum()
            }
            _ => 0,
        }
    }

    pub fn layout_of(&self, kind: &Kind) -> u64 {
        kind.type_name().and_then(|name| self.find(name)).map_or(0, |ty| ty.layout)
    }
}

impl<'a> Encoder<'a> {
    pub fn new(schema: &'a Schema, references: &'a dyn Fn(&Id) -> u64) -> Self {
        Self { schema, references: Some(references), depth: 0, held: Vec::new(), notes: Vec::new() }
    }

    /// Writes all of `out` but its padding and transient fields. On failure it may be partly written.
    pub fn write(&mut self, kind: &Kind, value: &Value, out: &mut [u8]) -> Result<()> {
        if self.schema.is_flattened(kind) {
            self.reset(kind, out)?;
        }
        self.overlay(kind, value, out)
    }

    fn reset(&mut self, kind: &Kind, out: &mut [u8]) -> Result<()> {
        let schema = self.schema;
        if let Some(ty) = schema.struct_of(kind) {
            for (field, offset) in ty.fields().filter(|(field, _)| !field.transient) {
                let out = &mut out[offset..][..schema.size_of(&field.kind)];
                self.reset(&field.kind, out)?;
                if let Some(default) = &field.default {
                    let noted = self.notes.len();
                    self.overlay_field(&field.name, &field.kind, default, out)?;
                    self.notes.truncate(noted);
                }
            }
            Ok(())
        } else if let Kind::Fixed(element, _) = kind {
            out.chunks_exact_mut(schema.size_of(element).max(1)).try_for_each(|out| self.reset(element, out))
        } else {
            self.overlay(kind, &schema.zero(kind), out)
        }
    }

    /// As `write`, but the fields that a struct leaves out keep their bytes.
    fn overlay(&mut self, kind: &Kind, value: &Value, out: &mut [u8]) -> Result<()> {
        if self.depth == DEEPEST_VALUE {
            fail!(Limit, "the value nests more than {DEEPEST_VALUE} levels deep");
        }
        self.depth += 1;
        let written = if kind.is_on_heap() { self.heap_value(kind, value, out) } else { self.inline(kind, value, out) };
        self.depth -= 1;
        written
    }

    fn inline(&mut self, kind: &Kind, value: &Value, out: &mut [u8]) -> Result<()> {
        let misfit = || misfit(kind, value);
        match (kind, value) {
            (Kind::Bool, Value::Bool(flag)) => out[0] = u8::from(*flag),
            (Kind::Int { .. }, _) => {
                write_int(integer(value).filter(|n| int_range(kind).contains(n)).ok_or_else(misfit)?, out)
            }
            (Kind::F32, _) => out.copy_from_slice(&self.single(value).ok_or_else(misfit)?.to_ne_bytes()),
            (Kind::F64, Value::Float(number)) => out.copy_from_slice(&number.to_ne_bytes()),
            (Kind::F64, Value::Int(whole)) if *whole as f64 as i128 == *whole => {
                out.copy_from_slice(&(*whole as f64).to_ne_bytes())
            }
            (Kind::Vector(_) | Kind::Quat, Value::Array(items)) if kind.float_count() == Some(items.len()) => {
                for (item, out) in items.iter().zip(out.chunks_exact_mut(4)) {
                    out.copy_from_slice(&self.single(item).ok_or_else(misfit)?.to_ne_bytes());
                }
            }
            (Kind::Uuid | Kind::Prefab | Kind::Asset | Kind::Ref, Value::Null) => out.fill(0),
            (Kind::Uuid, _) => out.copy_from_slice(value.as_uuid().ok_or_else(misfit)?.as_bytes()),
            (Kind::Prefab, _) => out.copy_from_slice(uuid_at(value, "prefab").ok_or_else(misfit)?.as_bytes()),
            (Kind::Asset, _) => {
                let (source, item) = uuid_at(value, "source").zip(uuid_at(value, "item")).ok_or_else(misfit)?;
                out.copy_from_slice([source.into_bytes(), item.into_bytes()].as_flattened());
            }
            (Kind::Ref, Value::Ref(reference)) => {
                write_handle(out, self.references.map_or(0, |find| find(&reference.id)))
            }
            (Kind::Named(name), _) => self.named(self.schema.get(name)?, value, out)?,
            (Kind::Fixed(element, length), _) => {
                let items = value.elements().filter(|items| items.len() <= *length as usize).ok_or_else(misfit)?;
                if !self.schema.is_flattened(element) {
                    self.reset(kind, out)?;
                }
                let stride = self.schema.size_of(element);
                for (index, item) in items.into_iter().enumerate() {
                    self.overlay(element, item, &mut out[index * stride..][..stride])?;
                }
            }
            _ => return Err(misfit()),
        }
        Ok(())
    }

    fn single(&mut self, value: &Value) -> Option<f32> {
        match *value {
            Value::Int(whole) => Some(whole as f32).filter(|single| *single as i128 == whole),
            Value::Float(double) => {
                let single = Some(double as f32).filter(|single| single.is_finite() == double.is_finite())?;
                if self.references.is_none() && f64::from(single) != double && Value::from_f32(single) != *value {
                    self.notes.push(Note { flaw: Flaw::Rounded, message: format!("{double} is rounded to {single}") });
                }
                Some(single)
            }
            _ => None,
        }
    }

    fn named(&mut self, ty: &Type, value: &Value, out: &mut [u8]) -> Result<()> {
        match (&ty.def.body, value) {
            (Body::Enum { members, .. }, Value::Text(name)) => match members.iter().find(|member| member.name == *name)
            {
                Some(member) => write_int(member.value, out),
                None => fail!(WrongType, "enum {:?} has no member {name:?}", ty.name()),
            },
            (Body::Struct { .. }, Value::Map(entries)) => {
                for (name, entry) in entries.iter() {
                    match ty.field(name) {
                        Ok((field, offset)) if !field.transient => {
                            self.overlay_field(
                                name,
                                &field.kind,
                                entry,
                                &mut out[offset..][..self.schema.size_of(&field.kind)],
                            )?;
                        }
                        _ => {
                            let unknown = || format!("type {:?} stores no field {name:?}", ty.name());
                            let message = self.schema.why_waiting(name).unwrap_or_else(unknown);
                            self.notes.push(Note { flaw: Flaw::UnknownField, message });
                        }
                    }
                }
            }
            _ => return Err(misfit(&Kind::Named(ty.name().clone()), value)),
        }
        Ok(())
    }

    /// A field that does not fit keeps its default, and does not take the rest of the value with it.
    fn overlay_field(&mut self, name: &str, kind: &Kind, value: &Value, out: &mut [u8]) -> Result<()> {
        let before = smallvec::SmallVec::<[u8; 32]>::from_slice(out);
        let written = self.overlay(kind, value, out);
        if self.tolerate(name, written)?.is_none() {
            out.copy_from_slice(&before);
        }
        Ok(())
    }

    fn tolerate<T>(&mut self, name: &str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind != ErrorKind::Limit => {
                self.notes.push(Note { flaw: Flaw::BadValue, message: format!("{name:?}: {error}") });
                Ok(None)
            }
            _ => result.map(Some),
        }
    }

    fn heap_value(&mut self, kind: &Kind, value: &Value, out: &mut [u8]) -> Result<()> {
        let content = match (kind, value) {
            (Kind::String, Value::Text(text)) if !text.contains('\0') => {
                (!text.is_empty()).then(|| Content::Text(text.clone()))
            }
            (Kind::Array(element) | Kind::List(element), _) => {
                let items = value.elements().ok_or_else(|| misfit(kind, value))?;
                let packed = self.pack(element, &items, matches!(kind, Kind::List(_)))?;
                Some(packed).filter(|packed| packed.count > 0).map(Content::Sequence)
            }
            (Kind::Any, Value::Null) => None,
            (Kind::Any, Value::Typed(typed)) if matches!(typed.kind, Kind::Named(_)) => {
                Some(Content::Instance(self.pack_typed(typed)?))
            }
            (Kind::Bag, Value::Map(entries)) => {
                let mut packed = Vec::new();
                for (name, entry) in entries.iter() {
                    let Value::Typed(typed) = entry else { fail!(WrongType, "bag entry {name:?} has no $kind") };
                    let entry = self.pack_typed(typed);
                    packed.extend(self.tolerate(name, entry)?.map(|entry| (name.clone(), entry)));
                }
                (!packed.is_empty()).then_some(Content::Bag(packed))
            }
            _ => return Err(misfit(kind, value)),
        };
        let held = content.filter(|_| self.references.is_some()).map(heap::intern);
        write_handle(out, held.as_ref().map_or(0, Held::handle));
        self.held.extend(held);
        Ok(())
    }

    fn pack_typed(&mut self, typed: &Arc<Typed>) -> Result<Packed> {
        self.pack(&typed.kind, &[&typed.value], false)
    }

    /// In a list, an element that does not fit keeps its slot, and shows the default.
    fn pack(&mut self, kind: &Kind, items: &[&Value], is_list: bool) -> Result<Packed> {
        let stride = self.schema.check_sequence(kind, items.len())?;
        // A check keeps no bytes, so each element is written over the last.
        let step = if self.references.is_some() { stride } else { 0 };
        let (mut bytes, outer) = (vec![0; (step * items.len()).max(stride * items.len().min(1))], self.held.len());
        for (index, item) in items.iter().enumerate() {
            let out = &mut bytes[index * step..][..stride];
            match self.write(kind, item, out) {
                Err(error) if is_list => {
                    self.tolerate::<()>(&format!("[{index}]"), Err(error))?;
                    self.reset(kind, out)?;
                }
                written => written?,
            }
        }
        let held = self.held.split_off(outer);
        Ok(Packed { kind: kind.clone(), layout: self.schema.layout_of(kind), count: items.len(), bytes, held })
    }
}

fn misfit(kind: &Kind, value: &Value) -> Error {
    let text = value.to_string();
    let shown = &text[..text.floor_char_boundary(60)];
    Error::new(
        ErrorKind::WrongType,
        format!("{shown}{} does not fit {kind}", if shown.len() < text.len() { "..." } else { "" }),
    )
}

fn integer(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(whole) => Some(whole),
        Value::Float(number) if number.fract() == 0.0 => Some(number as i128),
        _ => None,
    }
}

fn write_int(number: i128, out: &mut [u8]) {
    out.copy_from_slice(&number.to_le_bytes()[..out.len()]);
    if cfg!(target_endian = "big") {
        out.reverse();
    }
}

fn uuid_at(value: &Value, key: &str) -> Option<Uuid> {
    value.get(key)?.as_uuid()
}
