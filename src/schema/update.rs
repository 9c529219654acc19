//! Edits inside a stored value. Whatever the edit does not name is kept, orphaned parts included.

use std::sync::Arc;

use uuid::Uuid;

use super::{DEEPEST_VALUE, Kind, Schema, Segment, Typed, Value};
use crate::base::{Result, Str, fail};

#[derive(Clone, Debug)]
pub enum Update {
    /// A value, and the kind that the caller says it has. A new bag entry takes that kind.
    Set(Option<Kind>, Value),
    /// Inserts a default element. The UUID is its identity, if it goes into a list.
    Insert(usize, Uuid),
    /// Removes the element or bag entry that the path ends at.
    Remove,
    Move {
        from: usize,
        to: usize,
    },
}

impl Schema {
    pub fn updated(&self, kind: &Kind, value: &Value, path: &[Segment], update: &Update) -> Result<Value> {
        if path.len() > DEEPEST_VALUE {
            fail!(Limit, "the path is more than {DEEPEST_VALUE} levels deep");
        }
        let Some((segment, rest)) = path.split_first() else { return self.updated_here(kind, value, update) };
        let removes = rest.is_empty() && matches!(update, Update::Remove);
        let missing = || segment.missing_from(kind);
        match (segment, kind, value) {
            (_, Kind::Any, Value::Typed(typed)) => self.updated_typed(typed, path, update),
            (Segment::Name(name), Kind::Bag, Value::Map(entries)) => {
                let mut entries = Arc::unwrap_or_clone(entries.clone());
                let entry = match (entries.remove(name), update) {
                    (Some(_), _) if removes => None,
                    (_, Update::Set(Some(given), new)) if rest.is_empty() => {
                        Some(self.checked_entry(name, self.typed(given, new.clone()))?)
                    }
                    (_, Update::Set(None, new @ Value::Typed(_))) if rest.is_empty() => {
                        Some(self.checked_entry(name, new.clone())?)
                    }
                    (Some(Value::Typed(typed)), _) => Some(self.updated_typed(&typed, rest, update)?),
                    (None, Update::Set(None, _)) if rest.is_empty() => {
                        let example = r#"{"$kind": "i32", "value": 2}"#;
                        fail!(
                            NotFound,
                            "this bag holds nothing named {name:?}; a new entry needs a `$kind`, as in {example}"
                        )
                    }
                    _ => return Err(missing()),
                };
                Ok(Value::map(entries.into_iter().chain(entry.map(|entry| (name.clone(), entry)))))
            }
            (Segment::Name(name), Kind::Named(ty), Value::Map(entries)) => {
                let (field, _) = self.get(ty)?.field(name)?;
                let fitting =
                    entries.get(name).into_iter().chain(&field.default).find(|inner| self.fits(&field.kind, inner));
                let inner = self.updated(&field.kind, fitting.unwrap_or(&self.zero(&field.kind)), rest, update)?;
                Ok(Value::map(Arc::unwrap_or_clone(entries.clone()).into_iter().chain([(name.clone(), inner)])))
            }
            (Segment::Index(index), Kind::Fixed(element, _) | Kind::Array(element) | Kind::List(element), _) => self
                .with_elements(kind, value, |items| {
                    let (_, item) = items.get_mut(*index).ok_or_else(missing)?;
                    if removes && !matches!(kind, Kind::Fixed(..)) {
                        items.remove(*index);
                    } else {
                        *item = self.updated(element, item, rest, update)?;
                    }
                    Ok(())
                }),
            _ => {
                let axis = segment.axis_of(kind).ok_or_else(missing)?;
                let number = self.updated(&Kind::F32, &Value::Null, rest, update)?;
                Ok(self.with_part(kind, value.clone(), &[Segment::Index(axis)], &number))
            }
        }
    }

    fn updated_typed(&self, typed: &Typed, path: &[Segment], update: &Update) -> Result<Value> {
        let value = self.updated(&typed.kind, &typed.value, path, update)?;
        Ok(Value::Typed(Arc::new(Typed { value, ..typed.clone() })))
    }

    fn updated_here(&self, kind: &Kind, value: &Value, update: &Update) -> Result<Value> {
        match (update, kind) {
            (Update::Set(Some(given @ Kind::Named(_)), new), Kind::Any) => {
                self.checked(kind, self.typed(given, new.clone()))
            }
            (Update::Set(Some(given), _), _) if given != kind => fail!(WrongType, "it is {kind}, not {given}"),
            (Update::Set(_, new), _) => self.checked(kind, new.clone()),
            (Update::Insert(index, id), Kind::Array(element) | Kind::List(element)) => {
                self.with_elements(kind, value, |items| {
                    if *index > items.len() {
                        fail!(NotFound, "cannot insert at index {index} of {} elements", items.len());
                    }
                    items.insert(*index, (*id, self.zero(element)));
                    Ok(())
                })
            }
            (Update::Move { from, to }, Kind::Array(_) | Kind::List(_)) => self.with_elements(kind, value, |items| {
                if *from.max(to) >= items.len() {
                    return Err(Segment::Index(*from.max(to)).missing_from(kind));
                }
                let item = items.remove(*from);
                items.insert(*to, item);
                Ok(())
            }),
            (Update::Remove, _) => {
                fail!(WrongType, "only an element of an array or list, or a bag entry, can be removed")
            }
            _ => fail!(WrongType, "it is {kind}, not an array or list"),
        }
    }

    fn checked(&self, kind: &Kind, value: Value) -> Result<Value> {
        self.check(kind, &value).map(|()| value)
    }

    fn checked_entry(&self, name: &Str, entry: Value) -> Result<Value> {
        self.check(&Kind::Bag, &Value::map([(name.clone(), entry.clone())])).map(|()| entry)
    }

    fn with_elements(
        &self,
        kind: &Kind,
        value: &Value,
        edit: impl FnOnce(&mut Vec<(Uuid, Value)>) -> Result<()>,
    ) -> Result<Value> {
        let mut items = match value {
            Value::List(items) => items.to_vec(),
            _ => value.elements().into_iter().flatten().map(|item| (Uuid::nil(), item.clone())).collect(),
        };
        if let Kind::Fixed(element, length) = kind {
            items.resize(*length as usize, (Uuid::nil(), self.zero(element)));
        }
        edit(&mut items)?;
        Ok(match value {
            Value::List(_) => Value::List(items.into()),
            _ => Value::Array(items.into_iter().map(|(_, item)| item).collect()),
        })
    }

    /// As `pruned`, but one that does not fit at all becomes the default that shows in its slot of a list.
    pub fn pruned_element(&self, kind: &Kind, value: &Value) -> Value {
        if matches!(value, Value::Typed(_)) || self.fits(kind, value) {
            self.pruned(kind, value)
        } else {
            self.zero(kind)
        }
    }

    /// The value without the struct fields and bag entries inside it that cannot take effect.
    pub fn pruned(&self, kind: &Kind, value: &Value) -> Value {
        match (kind, value) {
            (_, Value::Typed(typed)) => value.map_children(&mut |inner| self.pruned(&typed.kind, inner)),
            (Kind::Fixed(element, _) | Kind::Array(element), _) => {
                value.map_children(&mut |item| self.pruned(element, item))
            }
            (Kind::List(element), _) => value.map_children(&mut |item| self.pruned_element(element, item)),
            (Kind::Bag | Kind::Named(_), Value::Map(entries)) => {
                Value::map(entries.iter().filter_map(|(name, entry)| {
                    let (kind, inner) = match (self.struct_of(kind), entry) {
                        (Some(ty), _) => (&ty.field(name).ok().filter(|(field, _)| !field.transient)?.0.kind, entry),
                        (None, Value::Typed(typed)) => (&typed.kind, &typed.value),
                        _ => return None,
                    };
                    self.fits(kind, inner).then(|| (name.clone(), self.pruned(kind, entry)))
                }))
            }
            _ => value.clone(),
        }
    }
}
