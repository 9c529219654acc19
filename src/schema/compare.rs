//! What a change of the registry means for one type, kind or value.

use super::{Flaw, Kind, Note, Schema, Type, TypeIndex, Value};
use crate::base::{EntryKind, Result};

/// A registry before and after a change. A type has the same index in both.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
}

impl Revision<'_> {
    /// Whether the type is new, or its bytes mean something else than they did.
    pub fn moves(&self, ty: TypeIndex) -> bool {
        self.old.types().get(ty).is_none_or(|old| old.layout != self.new.types()[ty].layout)
    }

    pub fn changes_nothing(&self) -> bool {
        !self.new.types().indices().any(|ty| self.moves(ty))
    }

    /// Whether its values must be looked at again. An instanced struct or bag may hold any type that moved.
    pub fn reaches(&self, ty: TypeIndex) -> bool {
        self.moves(ty) || self.new.types()[ty].is_open
    }

    /// Whether the type, or one that its fields name, has another definition.
    pub fn redefines(&self, ty: &Type) -> bool {
        let differs = |ty: &Type| self.old.types().get(ty.index).is_none_or(|old| old.def != ty.def);
        self.moves(ty.index)
            && (differs(ty) || ty.tag.uses.keys().filter_map(|name| self.new.find(name)).any(|inner| differs(inner)))
    }

    /// Whether the value holds an instanced struct or bag entry of a redefined type.
    pub fn touches(&self, value: &Value) -> bool {
        match value {
            Value::Typed(typed) => {
                let version = typed.tag.as_ref().map_or(u32::MAX, |tag| tag.version);
                let ty = typed.kind.type_name().and_then(|name| self.new.find_stored(name, version));
                ty.is_some_and(|ty| self.redefines(ty)) || self.touches(&typed.value)
            }
            Value::Map(entries) => entries.values().any(|entry| self.touches(entry)),
            _ => value.elements().into_iter().flatten().any(|item| self.touches(item)),
        }
    }

    /// Whether the two are one kind, under whatever names its type has.
    pub fn is_same_kind(&self, before: &Kind, after: &Kind) -> bool {
        match before.type_name().and_then(|name| self.old.find(name)) {
            Some(ty) => before.with_type_name(self.new.types()[ty.index].name()) == *after,
            None => before == after,
        }
    }

    /// What the change does to a value, given with its kind on each side if it has a field there. `None` for one that
    /// takes no effect on either side.
    pub fn judge(&self, before: Option<(&Kind, &Value)>, after: Option<(&Kind, &Value)>) -> Option<EntryKind> {
        let inspect = |schema: &Schema, side: Option<(&'_ Kind, &'_ Value)>| {
            side.map(|(kind, value)| schema.inspect(kind, value)).and_then(Result::ok)
        };
        let (was, is) = match (inspect(self.old, before), inspect(self.new, after)) {
            (Some(was), Some(is)) => (was, is),
            (Some(_), None) => return Some(EntryKind::ValueOrphaned),
            (None, is) => return is.map(|_| EntryKind::ValueKept),
        };
        let ((old_kind, old_value), (new_kind, new_value)) = before.zip(after)?;
        let count =
            |notes: &[Note], rounded| notes.iter().filter(|note| (note.flaw == Flaw::Rounded) == rounded).count();
        let narrows = (old_kind.innermost(), new_kind.innermost()) == (&Kind::F64, &Kind::F32);
        Some(if count(&is, false) > count(&was, false) {
            EntryKind::ValueOrphaned
        } else if count(&is, true) > count(&was, true) || (narrows && needs_f64(old_value)) {
            EntryKind::ValueRounded
        } else if !self.is_same_kind(old_kind, new_kind) {
            EntryKind::ValueConverted
        } else if old_value != new_value {
            EntryKind::ValueRenamed
        } else {
            EntryKind::ValueKept
        })
    }
}

pub(super) fn needs_f64(value: &Value) -> bool {
    match value {
        Value::Float(number) => !number.is_nan() && f64::from(*number as f32) != *number,
        _ => value.elements().into_iter().flatten().any(needs_f64),
    }
}
