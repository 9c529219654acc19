//! Overrides of one field of a struct that is a list's element or a bag's entry.
//!
//! The value of such an entry is a struct with that one field, so renames and conversions treat it as any other.

use std::sync::Arc;

use uuid::Uuid;

use super::{FieldKey, Fields, Unit, is_inside};
use crate::base::Str;
use crate::schema::{Kind, LeafIndex, Schema, Segment, Type, Typed, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Holder {
    Element(Uuid),
    Entry(Str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    pub holder: Holder,
    /// The path of a leaf of the struct.
    pub path: Str,
}

impl Part {
    pub fn unit(holder: Holder, path: &Str) -> Unit {
        Unit::Part(Arc::new(Part { holder, path: path.clone() }))
    }
}

/// An element or entry that is a struct, plain or instanced.
#[derive(Clone, Copy)]
pub struct Struct<'a> {
    pub ty: &'a Type,
    fields: &'a Value,
    typed: Option<&'a Typed>,
}

impl<'a> Struct<'a> {
    pub fn of(schema: &'a Schema, kind: &Kind, value: &'a Value) -> Option<Self> {
        match value {
            Value::Typed(typed) => {
                Some(Self { ty: schema.struct_of(&typed.kind)?, fields: &typed.value, typed: Some(typed) })
            }
            Value::Map(_) => Some(Self { ty: schema.struct_of(kind)?, fields: value, typed: None }),
            _ => None,
        }
    }

    /// `None` where the value leaves the field out.
    pub fn given(&self, path: &str) -> Option<&'a Value> {
        Segment::parse_all(path).ok()?.iter().try_fold(self.fields, |value, segment| match segment {
            Segment::Name(name) => value.get(name),
            Segment::Index(at) => value.elements()?.get(*at).copied(),
        })
    }

    pub fn field(&self, leaf: LeafIndex) -> &'a Value {
        self.given(&self.ty.leaves[leaf].path).unwrap_or(&self.ty.defaults[leaf.index()])
    }

    fn with_fields(&self, value: Value) -> Value {
        match self.typed {
            Some(typed) => Value::Typed(Arc::new(Typed { kind: typed.kind.clone(), tag: typed.tag.clone(), value })),
            None => value,
        }
    }

    /// The value of the entry that sets one field.
    pub fn only(&self, schema: &Schema, path: &str, value: &Value) -> Value {
        let segments = Segment::parse_all(path).unwrap_or_default();
        self.with_fields(schema.with_part(&Kind::Any, Value::Null, &segments, value))
    }

    /// The struct with an entry's field in it, or why that cannot be.
    pub fn with(&self, schema: &Schema, part: &Part, entry: &Value) -> Result<Value, Misfit> {
        let kind = Kind::Named(self.ty.name().clone());
        let given = Struct::of(schema, &kind, entry).filter(|given| given.ty.index == self.ty.index);
        let leaf = self.ty.leaf(&part.path).map(|leaf| &self.ty.leaves[leaf]).filter(|leaf| !leaf.transient);
        let (given, leaf) = (given.ok_or(Misfit::Value)?, leaf.ok_or(Misfit::Field)?);
        let value = given.given(&part.path).filter(|value| schema.fits(&leaf.kind, value)).ok_or(Misfit::Value)?;
        let segments = Segment::parse_all(&part.path).unwrap_or_default();
        Ok(self.with_fields(schema.with_part(&kind, self.fields.clone(), &segments, value)))
    }

    /// The paths that a value sets, down to the leaves or to where the type has no field.
    fn paths_set(&self, path: String, value: &'a Value, found: &mut Vec<(Str, &'a Value)>) {
        if self.ty.leaf(&path).is_some() || !self.ty.leaves.iter().any(|leaf| is_inside(&leaf.path, &path)) {
            return found.push((path.into(), value));
        }
        let named = value.entries().into_iter().flatten().map(|(name, inner)| (Segment::Name(name.clone()), inner));
        let elements = value.elements().into_iter().flatten().enumerate();
        for (segment, inner) in named.chain(elements.map(|(at, inner)| (Segment::Index(at), inner))) {
            let mut path = path.clone();
            segment.append_to(&mut path);
            self.paths_set(path, inner, found);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Misfit {
    Field,
    Value,
}

/// `value` with an entry's field in it, if that fits.
pub(super) fn with_part(schema: &Schema, kind: &Kind, value: &Value, part: &Part, entry: &Value) -> Option<Value> {
    Struct::of(schema, kind, value)?.with(schema, part, entry).ok()
}

/// The entries that turn the struct `current` into `wanted`, and those for the `forced` fields. `None` unless both are
/// structs of one type.
pub(super) fn differing_parts(
    schema: &Schema,
    kind: &Kind,
    holder: &Holder,
    [current, wanted]: [&Value; 2],
    forced: &[Arc<Part>],
) -> Option<Vec<(Unit, Value)>> {
    let current = Struct::of(schema, kind, current)?;
    let wanted = Struct::of(schema, kind, wanted).filter(|wanted| wanted.ty.index == current.ty.index)?;
    let is_forced = |path: &str| forced.iter().any(|part| part.holder == *holder && is_inside(path, &part.path));
    let mut entries = Vec::new();
    for (index, leaf) in wanted.ty.stored_leaves() {
        if is_forced(&leaf.path) || !schema.reads_alike(&leaf.kind, current.field(index), wanted.field(index)) {
            entries
                .push((Part::unit(holder.clone(), &leaf.path), wanted.only(schema, &leaf.path, wanted.field(index))));
        }
    }
    Some(entries)
}

impl Fields {
    /// Migration has changed the fields inside the values of parts. This gives their keys the same paths.
    pub(super) fn with_parts_rekeyed(self, schema: &Schema, ty: &Type) -> Fields {
        if !self.iter().any(|(key, _)| matches!(key.unit, Unit::Part(_))) {
            return self;
        }
        let mut rekeyed = Fields::default();
        for (key, value) in self.iter() {
            let kind = key.unit.kind_within(ty.leaf(&key.path).map(|leaf| &ty.leaves[leaf].kind));
            let mut paths = Vec::new();
            if let (Unit::Part(part), Some(given)) = (&key.unit, Struct::of(schema, kind, value)) {
                given.paths_set(String::new(), given.fields, &mut paths);
                for (path, value) in &paths {
                    let key = FieldKey::new(&key.path, Part::unit(part.holder.clone(), path));
                    rekeyed.set_aside(key, given.only(schema, path, value));
                }
            }
            if paths.is_empty() {
                rekeyed.set_aside(key.clone(), value.clone());
            }
        }
        rekeyed
    }
}
