//! Bringing a record's fields from the terms that they were written in to today's.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use uuid::Uuid;

use super::fields::is_inside;
use super::{FieldKey, Fields, Record, Unit};
use crate::base::{CollectTree, OrderBy, Str};
use crate::schema::{Kind, Piece, Role, Schema, Segment, Type, TypeTag, Value, Waiting};

/// What a stored value has become. One may become several.
pub struct Migrated {
    /// Its place among the fields that it comes from.
    pub source: usize,
    pub key: FieldKey,
    pub value: Value,
    pub is_converted: bool,
}

impl Record {
    /// Follows the renames and conversions that `schema` knows of, and the record has not had.
    pub fn migrate(&mut self, schema: &Schema) {
        let Some(tag) = &self.ty else {
            // An argument that needs a type says which.
            if !self.fields.is_empty() {
                self.fields = self.fields.map_values(&mut |value| schema.migrate_value(None, &Kind::Any, value));
            }
            return;
        };
        let Some(ty) = schema.find_stored(&tag.name, tag.version).filter(|ty| schema.component(ty.name()).is_ok())
        else {
            return;
        };
        let has_old_name = ty.has_guessed_renames() && self.fields.iter().any(|(key, _)| ty.leaf(&key.path).is_none());
        if schema.has_conversions_for(tag, ty) {
            self.fields = self.fields.converted(schema, tag, ty, false);
        } else if *tag != ty.tag || ty.is_open || has_old_name || schema.holds_guessed_renames(ty) {
            self.fields = self.fields.renamed(schema, tag, ty);
        }
        self.ty = Some(schema.migrated_tag(tag, ty));
    }

    /// Whether a conversion holds back the value with this key, or part of it.
    pub fn waits(&self, key: &FieldKey, why: Waiting) -> bool {
        let has_such_field = |value: &Value| value.entries().is_some_and(|it| it.keys().any(|name| why.is_in(name)));
        why.is_in(&key.path) || self.fields.get(key).is_some_and(|value| value.any(&has_such_field))
    }
}

impl Fields {
    /// The quicker way, for when no conversion is due.
    fn renamed(&self, schema: &Schema, tag: &TypeTag, ty: &Type) -> Fields {
        let dated = LazyCell::new(|| {
            self.iter().map(|(key, _)| schema.migrate_path(tag, ty, &key.path).0).collect_tree::<BTreeSet<Str>>()
        });
        let is_set = |path: &str| dated.iter().any(|leaf| is_inside(leaf, path));
        let mut migrated = Fields::default();
        for (key, value) in self.iter() {
            let (path, kind) = schema.migrate_stored_path(tag, ty, &key.path, &is_set);
            let kind = key.unit.kind_within(kind.as_ref());
            migrated.set_aside(FieldKey { path, unit: key.unit.clone() }, schema.migrate_value(Some(tag), kind, value));
        }
        migrated.with_parts_rekeyed(schema, ty)
    }

    /// Where two values end at one key, one is set aside. With `may_be_scaled`, numbers are rounded to their kinds.
    pub fn converted(&self, schema: &Schema, tag: &Arc<TypeTag>, ty: &Type, may_be_scaled: bool) -> Fields {
        let mut converted = Fields::default();
        for Migrated { key, value, .. } in self.trace_conversions(schema, tag, ty) {
            let leaf = ty.leaf(&key.path).filter(|_| may_be_scaled).map(|leaf| &ty.leaves[leaf].kind);
            let value = leaf.map_or_else(|| value.clone(), |_| schema.fitted(key.unit.kind_within(leaf), &value));
            converted.set_aside(key, value);
        }
        converted.with_parts_rekeyed(schema, ty)
    }

    /// What becomes of each value. Of two with one key, the one that stands comes first.
    pub fn trace_conversions(&self, schema: &Schema, tag: &Arc<TypeTag>, ty: &Type) -> Vec<Migrated> {
        let (mut pieces, mut migrated) = (Vec::new(), Vec::new());
        for (source, (key, value)) in self.iter().enumerate() {
            let Some(mut path) = Segment::parse_all(&key.path).ok().filter(|path| !path.is_empty()) else {
                migrated.push(Migrated { source, key: key.clone(), value: value.clone(), is_converted: false });
                continue;
            };
            let role = match (&key.unit, value) {
                (Unit::After(_) | Unit::Removed(_), _) | (Unit::Entry(_), Value::Null) => Role::Marker,
                (Unit::Entry(_) | Unit::Added(_) | Unit::Element(_) | Unit::Part(_), _) => Role::Item,
                (Unit::Driven, _) => Role::Drive,
                (Unit::Whole, _) => Role::Whole,
                (Unit::Index(at), _) => {
                    path.push(Segment::Index((*at).into()));
                    Role::Whole
                }
            };
            pieces.push(Piece::new(source, role, path, value.clone(), tag));
        }
        let mut pieces = schema.migrate_pieces(ty, pieces);
        pieces.order_by_key(|piece| Reverse(piece.rank()));
        for piece in pieces {
            let key = key_of(&piece, &self.iter().as_slice()[piece.source].0.unit);
            migrated.push(Migrated { source: piece.source, key, value: piece.value, is_converted: piece.is_converted });
        }
        migrated
    }
}

fn key_of(piece: &Piece, stored: &Unit) -> FieldKey {
    let index = match (piece.path.last(), &piece.indexed) {
        // The elements of a default list have their indices for identity, and this replaces one or adds it.
        (Some(Segment::Index(at)), Some(Kind::List(_))) => Some(Unit::Added(Uuid::from_u128(*at as u128 + 1))),
        (Some(Segment::Index(at)), Some(_)) => u16::try_from(*at).ok().map(Unit::Index),
        _ => None,
    };
    let mut path = String::new();
    for segment in &piece.path[..piece.path.len() - usize::from(index.is_some())] {
        segment.append_to(&mut path);
    }
    let unit = index.unwrap_or_else(|| if piece.role == Role::Whole { Unit::Whole } else { stored.clone() });
    FieldKey { path: path.into(), unit }
}
