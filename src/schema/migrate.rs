//! Brings paths and values that were written in older terms to today's, by following renames. `pieces` takes over for a
//! struct with a conversion that is due. A value that no longer fits stays as it is, and so becomes an orphan.

use std::sync::Arc;

use super::{Kind, Schema, Segment, Type, TypeTag, Typed, Value};
use crate::base::Str;

impl Schema {
    /// The tag for a value that has been migrated from `old`. A version from the future is kept, so that the code
    /// which knows it does not apply its renames a second time.
    pub fn migrated_tag(&self, old: &Arc<TypeTag>, ty: &Type) -> Arc<TypeTag> {
        if *old == ty.tag {
            return ty.tag.clone();
        }
        let mut tag = TypeTag::clone(&ty.tag);
        tag.version = tag.version.max(old.version);
        tag.converted.extend(old.converted.iter().cloned());
        for (name, version) in &old.uses {
            match self.find_stored(name, *version) {
                Some(inner) if inner.def.version >= *version => {}
                _ => _ = tag.uses.insert(name.clone(), *version),
            }
        }
        if tag == *ty.tag { ty.tag.clone() } else { Arc::new(tag) }
    }

    /// The version of `ty` that `tag` was written with.
    pub(super) fn written_version(&self, tag: Option<&TypeTag>, ty: &Type) -> u32 {
        if tag.is_some_and(|tag| tag.version == TypeTag::UNLISTED && tag.uses.is_empty()) {
            return TypeTag::UNLISTED;
        }
        let written = tag.into_iter().flat_map(|tag| [(&tag.name, &tag.version)].into_iter().chain(&tag.uses));
        let mut own = written
            .filter(|(name, version)| self.find_stored(name, **version).is_some_and(|found| found.index == ty.index));
        own.next().map_or(ty.def.version, |(_, version)| *version)
    }

    /// Today's path for a leaf of `ty`, and today's kind if there is still such a field.
    pub fn migrate_path(&self, tag: &TypeTag, ty: &Type, path: &Str) -> (Str, Option<Kind>) {
        self.migrate_stored_path(tag, ty, path, &|_| true)
    }

    /// As `migrate_path`, and also follows a rename whose date is a guess, unless the path that it leads to `is_set`.
    pub fn migrate_stored_path(
        &self,
        tag: &TypeTag,
        ty: &Type,
        path: &Str,
        is_set: &dyn Fn(&str) -> bool,
    ) -> (Str, Option<Kind>) {
        let Ok(segments) = Segment::parse_all(path) else { return (path.clone(), None) };
        let (mut migrated, mut kind) = (String::new(), Some(Kind::Named(ty.name().clone())));
        for mut segment in segments {
            kind = match (&mut segment, kind.as_ref().and_then(|kind| self.struct_of(kind)), &kind) {
                (Segment::Name(name), Some(holder), _) => {
                    let version = self.written_version(Some(tag), holder);
                    *name = holder.guess(holder.def.follow(name, version), version, |name| {
                        let mut path = migrated.clone();
                        Segment::Name(name.clone()).append_to(&mut path);
                        is_set(&path)
                    });
                    holder.field(name).ok().map(|(field, _)| field.kind.clone())
                }
                (Segment::Index(_), _, Some(Kind::Fixed(element, _))) => Some(Kind::clone(element)),
                _ => None,
            };
            segment.append_to(&mut migrated);
        }
        (migrated.into(), kind)
    }

    /// With no tag, the value is in today's terms, and only the instanced structs and bag entries in it change.
    pub fn migrate_value(&self, tag: Option<&TypeTag>, kind: &Kind, value: &Value) -> Value {
        let named = if let Kind::Named(name) = kind { self.find(name) } else { None };
        match (value, named, kind) {
            (Value::Typed(typed), ..) => {
                self.migrate_typed(typed).map_or_else(|| value.clone(), |typed| Value::Typed(Arc::new(typed)))
            }
            (Value::Text(member), Some(ty), _) if !ty.is_struct() => {
                let version = self.written_version(tag, ty);
                Value::Text(ty.guess(ty.def.follow(member, version), version, |_| tag.is_none()))
            }
            (Value::Map(entries), Some(ty), _) => {
                if let Some(tag) = tag.filter(|tag| self.has_conversions_for(tag, ty)) {
                    return self.migrate_struct(tag, ty, value);
                }
                let version = self.written_version(tag, ty);
                let is_set =
                    |new: &Str| tag.is_none() || entries.keys().any(|name| ty.def.follow(name, version) == *new);
                Value::map(entries.iter().map(|(name, entry)| {
                    let name = ty.guess(ty.def.follow(name, version), version, is_set);
                    let entry = ty
                        .field(&name)
                        .map_or_else(|_| entry.clone(), |(field, _)| self.migrate_value(tag, &field.kind, entry));
                    (name, entry)
                }))
            }
            (_, _, Kind::Fixed(element, _) | Kind::Array(element) | Kind::List(element)) => {
                value.map_children(&mut |item| self.migrate_value(tag, element, item))
            }
            _ => value.map_children(&mut |item| self.migrate_value(tag, &Kind::Any, item)),
        }
    }

    fn migrate_typed(&self, typed: &Typed) -> Option<Typed> {
        let Some(name) = typed.kind.type_name() else {
            return Some(Typed { value: self.migrate_value(None, &typed.kind, &typed.value), ..typed.clone() });
        };
        let ty = typed.tag.as_ref().map_or_else(|| self.find(name), |tag| self.find_stored(name, tag.version))?;
        let kind = typed.kind.with_type_name(ty.name());
        let value = self.migrate_value(typed.tag.as_deref(), &kind, &typed.value);
        Some(Typed { kind, value, tag: Some(self.migrated_tag(typed.tag.as_ref().unwrap_or(&ty.tag), ty)) })
    }
}
