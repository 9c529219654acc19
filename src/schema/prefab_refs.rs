//! The keys that prefab references carry beside their UUIDs, so that a prefab that was made anew is still found.

use uuid::Uuid;

use super::{Kind, Schema, Value};
use crate::base::Str;

impl Value {
    /// Visits the UUID and key of each prefab reference inside it. It knows them by their shape, and so needs no types.
    pub fn visit_prefabs(&self, visit: &mut impl FnMut(Uuid, Option<&str>)) {
        let key = self.get("key").and_then(Value::as_text).map(|key| &**key);
        match (self, self.get("prefab").and_then(Value::as_uuid)) {
            (Value::Map(entries), Some(prefab)) if entries.len() == 1 + key.iter().len() => visit(prefab, key),
            (Value::Map(entries), _) => {
                for inner in entries.values() {
                    inner.visit_prefabs(visit);
                }
            }
            (Value::Typed(typed), _) => typed.value.visit_prefabs(visit),
            _ => {
                for inner in self.elements().into_iter().flatten() {
                    inner.visit_prefabs(visit);
                }
            }
        }
    }
}

impl Schema {
    /// A copy with every prefab reference that is not null replaced.
    fn map_prefabs(&self, kind: &Kind, value: &Value, map: &mut dyn FnMut(Uuid, &Value) -> Value) -> Value {
        match (kind, value) {
            (Kind::Prefab, _) => match value.get("prefab").and_then(Value::as_uuid) {
                Some(id) => map(id, value),
                None => value.clone(),
            },
            (_, Value::Typed(typed)) => value.map_children(&mut |inner| self.map_prefabs(&typed.kind, inner, map)),
            (Kind::Fixed(element, _) | Kind::Array(element) | Kind::List(element), _) => {
                value.map_children(&mut |item| self.map_prefabs(element, item, map))
            }
            (Kind::Bag, _) => value.map_children(&mut |entry| self.map_prefabs(&Kind::Any, entry, map)),
            (Kind::Named(name), Value::Map(entries)) => Value::map(entries.iter().map(|(key, entry)| {
                let field = self.find(name).and_then(|ty| ty.field(key).ok());
                (
                    key.clone(),
                    field.map_or_else(|| entry.clone(), |(field, _)| self.map_prefabs(&field.kind, entry, map)),
                )
            })),
            _ => value.clone(),
        }
    }

    /// The key that a value has stored for this prefab.
    pub fn stored_key(&self, kind: &Kind, value: &Value, prefab: Uuid) -> Option<Str> {
        let mut found = None;
        self.map_prefabs(kind, value, &mut |id, reference| {
            if id == prefab && found.is_none() {
                found = reference.get("key").and_then(Value::as_text).cloned();
            }
            Value::Null
        });
        found
    }

    /// Gives keys to the prefab references in `value` that lack one. Those that the `current` value has come first, so
    /// that an element which stays the same still compares equal, and a missing prefab keeps its key.
    pub fn with_keys(
        &self,
        kind: &Kind,
        value: Value,
        current: &dyn Fn() -> Value,
        key_of: &dyn Fn(Uuid) -> Option<Str>,
    ) -> Value {
        if !matches!(kind.innermost(), Kind::Prefab | Kind::Named(_) | Kind::Any | Kind::Bag) {
            return value;
        }
        let mut stored = None;
        self.map_prefabs(kind, &value, &mut |id, reference| {
            let stored = stored.get_or_insert_with(|| {
                let mut stored = hashbrown::HashMap::new();
                self.map_prefabs(kind, &current(), &mut |id, reference| {
                    stored.extend(reference.get("key").and_then(Value::as_text).map(|key| (id, key.clone())));
                    Value::Null
                });
                stored
            });
            let given = reference.get("key").and_then(Value::as_text).or(stored.get(&id)).cloned();
            match given.or_else(|| key_of(id)) {
                Some(key) => Value::map([("prefab", Value::text(id.to_string())), ("key", Value::Text(key))]),
                None => reference.clone(),
            }
        })
    }
}
