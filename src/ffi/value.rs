//! Strings, arrays, instanced structs and bags, apart from any collection.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use uuid::Uuid;

use super::args::{In, Out, Text, required};
use super::common::pf_uuid;
use super::status::{call, pf_status};
use super::type_listing::check_size;
use super::types::pf_types;
use crate::base::{Result, fail, memory};
use crate::identity::Id;
use crate::schema::heap::{self, Content};
use crate::schema::{Decoder, Encoder, Kind, Reference, Schema, Value, read_handle};

/// What a struct holds for a field of kind string, array, list, any or bag; zero is the empty value. Values never
/// change, and equal ones have equal handles. One lives as long as a field, another value or a retain holds it. After
/// that, every call refuses it with PF_ERROR_BAD_HANDLE.
pub type pf_value = u64;

/// What a struct holds for a field of kind asset; all zeros is none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_asset {
    /// The model.
    pub source: pf_uuid,
    /// The mesh, skin or clip in it.
    pub item: pf_uuid,
}

/// With no collection to ask, a reference's handle stands in for its ID on the way from bytes to a value and back.
fn handle_as_id(handle: u64) -> Result<Option<Reference>> {
    Ok(Some(Id::own(Uuid::from_u64_pair(0, handle)).into()))
}

fn id_as_handle(id: &Id) -> u64 {
    id.owner.as_u64_pair().1
}

fn decoder(schema: &Schema) -> Decoder<'_> {
    Decoder { schema, references: &handle_as_id, sparse: false }
}

fn schema_of(types: Option<&pf_types>) -> Result<Arc<Schema>> {
    Ok(required(types, "types")?.types.schema())
}

fn heap_kind(schema: &Schema, kind: Text) -> Result<Kind> {
    let kind: Kind = kind.get("kind")?.parse()?;
    if !kind.is_on_heap() {
        fail!(WrongType, "a pf_value holds a string, array, list, any or bag, not {kind}");
    }
    schema.measure(&kind).map(|_| kind)
}

/// Makes the handle, and retains it for the host.
fn hand_over(schema: &Schema, kind: &Kind, value: &Value, mut out: Out<pf_value>) -> Result<()> {
    let place = out.required("value")?;
    memory::check(schema.heap_bytes(kind, value))?;
    let (mut bytes, mut encoder) = ([0; 8], Encoder::new(schema, &id_as_handle));
    encoder.write(kind, value, &mut bytes)?;
    heap::retain(*place.write(read_handle(&bytes)))
}

/// Makes a string. You own one reference to it, as to the result of each pf_value_from_ call: release it once.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_from_text(text: Text, mut value: Out<pf_value>) -> pf_status {
    call(|| {
        let (text, place) = (text.get("text")?, value.required("value")?);
        let held = (!text.is_empty()).then(|| heap::intern(Content::Text(text.into())));
        heap::retain(*place.write(held.as_ref().map_or(0, heap::Held::handle)))
    })
}

/// Makes an array or list from a C array, which it copies without padding and transient fields. References in it stay
/// the handles that they are. Fails with PF_ERROR_NOT_FOUND for an unknown type; PF_ERROR_WRONG_TYPE for a wrong size,
/// a number that is not in its enum, or a pf_value of the wrong kind; and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_from_array(
    types: Option<&pf_types>,
    element_kind: Text,
    elements: In<c_void>,
    element_size: usize,
    count: usize,
    value: Out<pf_value>,
) -> pf_status {
    call(|| {
        let (schema, element) = (schema_of(types)?, element_kind.get("element_kind")?);
        // Parsed as a whole, so that the array is a kind that a field can have.
        let kind: Kind = format!("array<{element}>").parse()?;
        let element: Kind = element.parse()?;
        check_size(&schema, &element, element_size)?;
        schema.check_sequence(&element, count)?;
        let items =
            decoder(&schema).read_elements(&element, count, elements.bytes(element_size * count, "elements")?)?;
        hand_over(&schema, &kind, &items, value)
    })
}

/// Makes an instanced struct, for a field of kind any. It copies and fails as pf_value_from_array does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_from_struct(
    types: Option<&pf_types>,
    type_name: Text,
    bytes: In<c_void>,
    size: usize,
    value: Out<pf_value>,
) -> pf_status {
    call(|| {
        let schema = schema_of(types)?;
        let kind = Kind::Named(schema.get(type_name.get("type_name")?)?.name().clone());
        check_size(&schema, &kind, size)?;
        hand_over(&schema, &Kind::Any, &decoder(&schema).read_instance(&kind, bytes.bytes(size, "bytes")?)?, value)
    })
}

/// Makes a value of kind string, array, list, any or bag from JSON. Fails with PF_ERROR_NOT_FOUND or
/// PF_ERROR_WRONG_TYPE if any part does not fit; PF_ERROR_REFUSED if it holds a reference; and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_from_json(
    types: Option<&pf_types>,
    kind: Text,
    json: Text,
    value: Out<pf_value>,
) -> pf_status {
    call(|| {
        let schema = schema_of(types)?;
        let kind = heap_kind(&schema, kind)?;
        let parsed = schema.migrate_value(None, &kind, &Value::from_json(json.get("json")?)?);
        refuse_references(&parsed)?;
        schema.check(&kind, &parsed)?;
        hand_over(&schema, &kind, &parsed, value)
    })
}

fn refuse_references(value: &Value) -> Result<()> {
    if value.has_references() {
        fail!(Refused, "the value holds a reference, which only its collection can turn to or from JSON");
    }
    Ok(())
}

/// Writes what a value holds: "string", "bag", "array<...>" for an array or list, the type of an instanced struct, or
/// "" if it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_kind(
    value: pf_value,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let kind = match heap::content(value)?.as_deref() {
            None => String::new(),
            Some(Content::Text(_)) => Kind::String.to_string(),
            Some(Content::Bag(_)) => Kind::Bag.to_string(),
            Some(Content::Sequence(items)) => Kind::Array(items.kind.clone().into()).to_string(),
            Some(Content::Instance(one)) => one.kind.to_string(),
        };
        text.text(capacity, length, &kind)
    })
}

/// Copies a string. Fails with PF_ERROR_WRONG_TYPE on any other value.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_text(
    value: pf_value,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| match heap::content(value)?.as_deref() {
        None => text.text(capacity, length, ""),
        Some(Content::Text(found)) => text.text(capacity, length, found),
        Some(_) => fail!(WrongType, "the value handle does not hold string"),
    })
}

/// Copies the elements of an array or list. A pf_value in them is borrowed for as long as `value` lives. Fails with
/// PF_ERROR_NOT_FOUND for an unknown type, and PF_ERROR_WRONG_TYPE for another kind or size, or if the elements' type
/// has changed since the value was made.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_array(
    types: Option<&pf_types>,
    value: pf_value,
    element_kind: Text,
    mut elements: Out<c_void>,
    element_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    call(|| {
        let (schema, element) = (schema_of(types)?, element_kind.get("element_kind")?.parse()?);
        check_size(&schema, &element, element_size)?;
        let content = schema.content(&Kind::Array(element.into()), &value.to_ne_bytes())?;
        let (bytes, held) = match content.as_deref() {
            Some(Content::Sequence(items)) => (schema.current(items)?, items.count),
            _ => (&[][..], 0),
        };
        elements.bytes(&bytes[..held.min(capacity) * element_size], "elements")?;
        count.offer(|| held);
        Ok(())
    })
}

/// Copies an instanced struct. It lends and fails as pf_value_array does; an empty value is PF_ERROR_WRONG_TYPE.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_struct(
    types: Option<&pf_types>,
    value: pf_value,
    type_name: Text,
    mut bytes: Out<c_void>,
    size: usize,
) -> pf_status {
    call(|| {
        let schema = schema_of(types)?;
        let kind = Kind::Named(schema.get(type_name.get("type_name")?)?.name().clone());
        check_size(&schema, &kind, size)?;
        match heap::content(value)?.as_deref() {
            Some(Content::Instance(one)) if one.kind == kind => bytes.bytes(schema.current(one)?, "bytes"),
            _ => fail!(WrongType, "the value handle does not hold {kind}"),
        }
    })
}

/// Writes a value as the JSON that pf_value_from_json takes for this kind. Fails with PF_ERROR_WRONG_TYPE for another
/// kind or a type that has changed since, and PF_ERROR_REFUSED if it holds a reference that is not null.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_json(
    types: Option<&pf_types>,
    value: pf_value,
    kind: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let schema = schema_of(types)?;
        let found = decoder(&schema).read(&heap_kind(&schema, kind)?, &value.to_ne_bytes())?;
        refuse_references(&found)?;
        text.text(capacity, length, &found.to_string())
    })
}

/// Keeps a value alive until a matching pf_value_release. Both ignore zero.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_retain(value: pf_value) -> pf_status {
    call(|| heap::retain(value))
}

/// Gives up one reference that you own. Fails with PF_ERROR_BAD_HANDLE if nobody owns one.
#[unsafe(no_mangle)]
pub extern "C" fn pf_value_release(value: pf_value) -> pf_status {
    call(|| heap::release(value))
}
