//! Reading what a path names in a component or an object.

use uuid::Uuid;

use super::object_fields::{ObjectPath, as_bag};
use crate::base::{Result, fail};
use crate::collection::{Collection, Loc};
use crate::layer::{FieldKey, Holder, Unit, identified};
use crate::schema::{FieldBytes, Kind, Schema, Segment, Target, Type, Value, read_handle};

impl Collection {
    pub fn known_type<'a>(&self, schema: &'a Schema, component: Loc) -> Result<&'a Type> {
        match schema.component(self.name(component)) {
            Ok(ty) => Ok(ty),
            Err(_) => fail!(NotFound, "the type of component {} is not registered", self.describe(component)),
        }
    }

    /// `None` for a component. An object is refused unless the path is one of its own.
    pub fn object_path(&self, schema: &Schema, loc: Loc, path: &str) -> Result<Option<ObjectPath>> {
        match (!self.is_component(loc)).then(|| ObjectPath::parse(schema, self, loc, path)).flatten() {
            Some(path) => Ok(Some(path)),
            None => self.component(self.handle(loc)).map(|_| None),
        }
    }
}

/// Where a path leads, or the key of a unit.
fn target_of(schema: &Schema, collection: &Collection, component: Loc, ty: &Type, path: &str) -> Result<Target> {
    let Some(key) = FieldKey::of_unit(ty, path) else { return schema.target(ty, path) };
    let mut target = schema.target(ty, &key.path)?;
    match (key.holder(), target.leaf) {
        (Some(Holder::Entry(name)), _) => target.rest.push(Segment::Name(name)),
        (Some(Holder::Element(element)), Some(leaf)) => {
            let list = identified(&collection.resolver(schema).value(component, leaf));
            let Some(at) = list.iter().position(|(id, _)| *id == element) else {
                fail!(NotFound, "the list has no element {element}: it was removed, or never there");
            };
            target.rest.push(Segment::Index(at));
        }
        _ => {}
    }
    match &key.unit {
        Unit::Part(part) => target.rest.extend(Segment::parse_all(&part.path)?),
        Unit::Index(at) => target.rest.push(Segment::Index((*at).into())),
        _ => {}
    }
    Ok(target)
}

/// References to absent things are as the storage has them.
fn read_raw(schema: &Schema, collection: &Collection, loc: Loc, path: &str) -> Result<FieldBytes> {
    let (start, rest) = match collection.object_path(schema, loc, path)? {
        Some(path) => path.start(schema, collection, loc)?,
        None => {
            let ty = collection.known_type(schema, loc)?;
            let Target { kind, offset, rest, .. } = target_of(schema, collection, loc, ty, path)?;
            let bytes = collection.raw_bytes(loc, ty)[offset..][..schema.size_of(&kind)].to_vec();
            (FieldBytes { kind, bytes }, rest)
        }
    };
    rest.iter().try_fold(start, |part, segment| schema.descend(part, segment))
}

/// A copy of the live bytes at a path or field key, with references to absent things made null.
pub fn read_field(schema: &Schema, collection: &Collection, loc: Loc, path: &str) -> Result<FieldBytes> {
    let mut part = read_raw(schema, collection, loc, path)?;
    collection.clear_absent_in(schema, &part.kind, &mut part.bytes);
    Ok(part)
}

/// The UUID that a reference names, whether or not the collection has that. `None` if it is null.
pub fn read_reference(schema: &Schema, collection: &Collection, loc: Loc, path: &str) -> Result<Option<Uuid>> {
    let part = read_raw(schema, collection, loc, path)?;
    if part.kind != Kind::Ref {
        fail!(WrongType, "it is {}, not ref", part.kind);
    }
    let handle = read_handle(&part.bytes);
    let target = collection.locate_handle(handle);
    if handle == 0 || target.is_some() {
        return Ok(target.map(|target| collection.uuid(target)));
    }
    let (whole, rest) = match collection.object_path(schema, loc, path)? {
        Some(ObjectPath::Parameters(rest) | ObjectPath::Transform(_, rest)) => {
            (as_bag(schema, collection, loc, &rest)?, rest)
        }
        None => {
            let target = target_of(schema, collection, loc, collection.known_type(schema, loc)?, path)?;
            (target.leaf.map(|leaf| collection.resolver(schema).value(loc, leaf)).unwrap_or_default(), target.rest)
        }
    };
    // If the layers name something that is here, the handle is a runtime write whose target has been destroyed.
    Ok(match stored_at(&whole, &rest) {
        Some(Value::Ref(it)) if collection.locate(it.id).is_none() => Some(collection.uuid_of(it.id)),
        _ => None,
    })
}

fn stored_at<'a>(value: &'a Value, path: &[Segment]) -> Option<&'a Value> {
    match (value, path) {
        (Value::Typed(typed), _) => stored_at(&typed.value, path),
        (_, []) => Some(value),
        (_, [Segment::Name(name), rest @ ..]) => stored_at(value.get(name)?, rest),
        (_, [Segment::Index(at), rest @ ..]) => stored_at(value.elements()?.get(*at)?, rest),
    }
}
