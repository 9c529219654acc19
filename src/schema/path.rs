//! Paths into a component, such as `wheels[2].radius` or `props["max speed"]`.

use std::fmt::Write;

use super::{Kind, LeafIndex, Schema, Type, Value};
use crate::base::{Error, ErrorKind, Result, Str, fail};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Name(Str),
    Index(usize),
}

impl Segment {
    pub fn parse_all(path: &str) -> Result<Vec<Segment>> {
        let (mut segments, mut rest) = (Vec::new(), path);
        while !rest.is_empty() {
            let Some((segment, after)) = Self::parse(rest, segments.is_empty()) else {
                fail!(InvalidArgument, "{path:?} is not a field path, such as hp, wheels[2].radius or props[\"a b\"]");
            };
            segments.push(segment);
            rest = after;
        }
        Ok(segments)
    }

    fn parse(text: &str, first: bool) -> Option<(Segment, &str)> {
        let Some(inside) = text.strip_prefix('[') else {
            let text = if first { text } else { text.strip_prefix('.')? };
            let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
            return (!name.is_empty()).then(|| (Segment::Name(name.into()), rest));
        };
        if inside.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(inside).into_iter::<Str>();
            let name = strings.next()?.ok()?;
            return Some((Segment::Name(name), inside[strings.byte_offset()..].strip_prefix(']')?));
        }
        let (index, rest) = inside.split_once(']')?;
        Some((Segment::Index(index.parse().ok()?), rest))
    }

    /// The axis that it names in a vector: `y`, or `[1]`.
    pub fn axis_of(&self, kind: &Kind) -> Option<usize> {
        let axis = match self {
            Segment::Index(axis) => *axis,
            Segment::Name(name) => ["x", "y", "z", "w"].iter().position(|axis| **name == **axis)?,
        };
        matches!(kind, Kind::Vector(count) if axis < usize::from(*count)).then_some(axis)
    }

    /// Appends it to the path of a leaf.
    pub fn append_to(&self, path: &mut String) {
        let _ = match self {
            Segment::Name(name) if path.is_empty() => path.write_str(name),
            Segment::Name(name) => write!(path, ".{name}"),
            Segment::Index(index) => write!(path, "[{index}]"),
        };
    }

    pub(super) fn missing_from(&self, kind: &Kind) -> Error {
        let message = match self {
            Segment::Name(name) => format!("this {kind} holds nothing named {name:?}"),
            Segment::Index(index) => format!("this {kind} has no element {index}"),
        };
        Error::new(ErrorKind::NotFound, message)
    }
}

/// Where a path leads within a struct's own bytes, and what is left of it there.
pub struct Target {
    pub path: String,
    pub kind: Kind,
    pub offset: usize,
    /// `None` when the path ends at a nested struct, or at the component itself.
    pub leaf: Option<LeafIndex>,
    pub rest: Vec<Segment>,
}

impl Schema {
    pub fn target(&self, ty: &Type, path: &str) -> Result<Target> {
        if let Some(index) = ty.leaf(path) {
            let leaf = &ty.leaves[index];
            return Ok(Target {
                path: path.into(),
                kind: leaf.kind.clone(),
                offset: leaf.range.start,
                leaf: Some(index),
                rest: Vec::new(),
            });
        }
        let mut target = Target {
            path: String::new(),
            kind: Kind::Named(ty.name().clone()),
            offset: 0,
            leaf: None,
            rest: Vec::new(),
        };
        for segment in Segment::parse_all(path)? {
            if target.leaf.is_some() {
                target.rest.push(segment);
                continue;
            }
            let (kind, offset) = match (&segment, &target.kind) {
                (Segment::Name(name), Kind::Named(inner)) => {
                    self.get(inner)?.field(name).map(|(field, at)| (field.kind.clone(), at))?
                }
                (Segment::Index(index), Kind::Fixed(element, length)) if *index < *length as usize => {
                    (Kind::clone(element), index * self.size_of(element))
                }
                _ => return Err(segment.missing_from(&target.kind)),
            };
            segment.append_to(&mut target.path);
            (target.kind, target.offset, target.leaf) = (kind, target.offset + offset, ty.leaf(&target.path));
        }
        Ok(target)
    }
}

impl Type {
    /// Splits the value of a nested struct at `path` into the values of the leaves that it sets.
    pub fn spread(&self, path: &str, value: &Value, leaves: &mut Vec<(LeafIndex, Value)>) {
        if let Some(leaf) = self.leaf(path) {
            return leaves.push((leaf, value.clone()));
        }
        let named = value.entries().into_iter().flatten().map(|(name, inner)| (Segment::Name(name.clone()), inner));
        let indexed =
            value.elements().into_iter().flatten().enumerate().map(|(index, inner)| (Segment::Index(index), inner));
        for (segment, inner) in named.chain(indexed) {
            let mut path = path.to_owned();
            segment.append_to(&mut path);
            self.spread(&path, inner, leaves);
        }
    }
}
