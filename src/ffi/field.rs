//! The fields of components, by path.

use std::ffi::{c_char, c_void};

use super::args::{In, Out, Text};
use super::collection::{edit, peek, pf_collection, pf_component};
use super::common::pf_uuid;
use super::component::check_size;
use super::status::pf_status;
use crate::base::{Result, fail};
use crate::collection::{Collection, Loc};
use crate::edit::{Editor, read_field, read_reference};
use crate::identity::Id;
use crate::schema::heap::Content;
use crate::schema::{Decoder, FieldBytes, Kind, Schema, Update, Value};

fn with_field(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    body: impl FnOnce(&Schema, &Collection, FieldBytes) -> Result<()>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (loc, path) = (collection.thing(component)?, path.get("path")?);
        let result = read_field(schema, collection, loc, path).and_then(|part| body(schema, collection, part));
        result.map_err(|error| error.within(format_args!("{} field {path:?}", collection.describe(loc))))
    })
}

fn edit_field(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    body: impl FnOnce(&mut Editor, Loc, &str) -> Result<()>,
) -> pf_status {
    edit(collection, |editor| {
        let (loc, path) = (editor.collection.thing(component)?, path.get("path")?);
        body(editor, loc, path).map_err(|error| match editor.collection.describe(loc) {
            name if path.is_empty() => error.within(name),
            name => error.within(format_args!("{name} field {path:?}")),
        })
    })
}

fn sized_kind(schema: &Schema, kind: &Text, size: usize) -> Result<Kind> {
    let kind: Kind = kind.get("kind")?.parse()?;
    check_size(&kind, schema.measure(&kind)?.0, size).map(|()| kind)
}

/// References are written as the UUIDs of their targets.
fn as_value(schema: &Schema, collection: &Collection, part: &FieldBytes) -> Result<Value> {
    let references = |handle| Ok(collection.find(handle).map(|target| Id::own(collection.uuid(target)).into()));
    Decoder { schema, references: &references, sparse: false }.read(&part.kind, &part.bytes)
}

/// Copies one field out as its C type. A path is a field's name, then `.name` into a nested or instanced struct or a
/// bag, `["any name"]` into a bag, and `[2]` into an array or list; "" is the whole component. `kind` says what you
/// expect, such as "i32"; for an instanced struct it may be the type that it holds.
/// On an object, the paths are "translation", "rotation" and "scale", one axis such as "scale.y", and the bag
/// "parameters". Setting one axis of a vector overrides that alone.
/// Every pf_field_ call fails with PF_ERROR_NOT_FOUND if the path leads nowhere, and PF_ERROR_WRONG_TYPE if the kind,
/// size or value is not the field's.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_get(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    kind: Text,
    mut value: Out<c_void>,
    size: usize,
) -> pf_status {
    with_field(collection, component, path, |schema, collection, part| {
        let kind = sized_kind(schema, &kind, size)?;
        let mut part = if part.kind == kind { part } else { schema.opened(part)? };
        if part.kind != kind {
            fail!(WrongType, "it is {}, not {kind}", part.kind);
        }
        collection.clear_absent_in(schema, &kind, &mut part.bytes);
        value.bytes(&part.bytes, "value")
    })
}

/// Sets one field from its C type. Every pf_field_ edit is recorded even if the value equals the inherited one.
/// Setting a bag entry creates it, with this kind; setting an instanced struct with a struct's kind makes it hold that.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_set(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    kind: Text,
    value: In<c_void>,
    size: usize,
) -> pf_status {
    edit_field(collection, component, path, |editor, loc, path| {
        editor.set_bytes(loc, path, &sized_kind(editor.schema, &kind, size)?, value.bytes(size, "value")?)
    })
}

/// The text of a string, or the name of an enum's member.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_get_text(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    with_field(collection, component, path, |schema, collection, part| match as_value(schema, collection, &part)? {
        Value::Text(found) if part.kind != Kind::Uuid => text.text(capacity, length, &found),
        _ => fail!(WrongType, "it is {}, not a string or an enum", part.kind),
    })
}

/// Sets a string, or an enum by the name of a member. A new bag entry becomes a string.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_set_text(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    text: Text,
) -> pf_status {
    edit_field(collection, component, path, |editor, loc, path| {
        let is_enum = |kind: &Kind| matches!(kind, Kind::Named(_));
        let kind = read_field(editor.schema, editor.collection, loc, path).ok().map(|part| part.kind).filter(is_enum);
        editor.update(loc, path, &Update::Set(Some(kind.unwrap_or(Kind::String)), Value::text(text.get("text")?)))
    })
}

/// Any field as JSON, on one line. A reference is {"$ref": "<uuid>"}, or null.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_get_json(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    with_field(collection, component, path, |schema, collection, part| {
        text.text(capacity, length, &as_value(schema, collection, &part)?.to_string())
    })
}

/// Sets any field from JSON. For a component or a nested struct, it sets just the fields that the JSON names.
/// A new bag entry, and an instanced struct, are {"$kind": "f32", "value": 2}.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_set_json(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    json: Text,
) -> pf_status {
    edit_field(collection, component, path, |editor, loc, path| {
        let value = editor.admit(&Value::from_json(json.get("json")?)?);
        editor.update(loc, path, &Update::Set(None, value))
    })
}

/// The UUID that a reference names, also if that is in another scene or gone, so that the field reads as zero. It is
/// all zeros for a reference to nothing. To name something in another scene, use pf_field_set_json.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_reference(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    mut id: Out<pf_uuid>,
) -> pf_status {
    peek(collection, |schema, collection| {
        let (loc, path) = (collection.thing(component)?, path.get("path")?);
        let named = read_reference(schema, collection, loc, path);
        let named = named.map_err(|error| error.within(format_args!("{} field {path:?}", collection.describe(loc))))?;
        id.set("id", named.unwrap_or_default().into())
    })
}

/// The kind of what a path names. For an instanced struct it is the type that it holds, or "any" if none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_kind(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    with_field(collection, component, path, |schema, _, part| {
        text.text(capacity, length, &schema.opened(part)?.kind.to_string())
    })
}

/// The number of elements in an array or list, or of entries in a bag.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_count(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    mut count: Out<usize>,
) -> pf_status {
    with_field(collection, component, path, |schema, _, part| count.set("count", schema.length(&part)?))
}

/// The name of a bag's entry at an index. Entries are sorted by name.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_entry_name(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    index: usize,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    with_field(collection, component, path, |schema, _, part| {
        if part.kind != Kind::Bag {
            fail!(WrongType, "it is {}, not a bag", part.kind);
        }
        match schema.content(&part.kind, &part.bytes)?.as_deref() {
            Some(Content::Bag(entries)) if index < entries.len() => text.text(capacity, length, &entries[index].0),
            _ => fail!(NotFound, "the bag has no entry {index}"),
        }
    })
}

/// Lists the elements of an array or list as C values of the kind that you expect. References to absent things are
/// zero.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_get_array(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    element_kind: Text,
    mut elements: Out<c_void>,
    element_size: usize,
    capacity: usize,
    mut count: Out<usize>,
) -> pf_status {
    with_field(collection, component, path, |schema, collection, part| {
        let (Kind::Array(element) | Kind::List(element)) = &part.kind else {
            fail!(WrongType, "it is {}, not an array or list", part.kind)
        };
        let wanted = sized_kind(schema, &element_kind, element_size)?;
        if **element != wanted {
            fail!(WrongType, "it is {}, not an array or list of {wanted}", part.kind);
        }
        let total = schema.length(&part)?;
        if let Some(Content::Sequence(items)) = schema.content(&part.kind, &part.bytes)?.as_deref() {
            let mut bytes = schema.current(items)?[..total.min(capacity) * element_size].to_vec();
            collection.clear_absent_in(schema, element, &mut bytes);
            elements.bytes(&bytes, "elements")?;
        }
        count.offer(|| total);
        Ok(())
    })
}

/// Inserts a default element into an array or list, before the one at `index`; the count appends.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_insert(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    index: usize,
) -> pf_status {
    edit_field(collection, component, path, |editor, loc, path| {
        editor.update(loc, path, &Update::Insert(index, editor.prefabs.uuids().next()))
    })
}

/// Removes the element or bag entry that the path ends at, such as "items[2]". A parameter is reverted.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_remove(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
) -> pf_status {
    edit_field(collection, component, path, |editor, loc, path| editor.update(loc, path, &Update::Remove))
}

/// Moves an element of an array or list, so that it ends up at index `to`.
#[unsafe(no_mangle)]
pub extern "C" fn pf_field_move(
    collection: Option<&pf_collection>,
    component: pf_component,
    path: Text,
    from: usize,
    to: usize,
) -> pf_status {
    edit_field(collection, component, path, |editor, loc, path| editor.update(loc, path, &Update::Move { from, to }))
}
