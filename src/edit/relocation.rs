//! Conversions that move a value to another component. Migration sees one record at a time, so it holds the value
//! back, and the collection then finds the component.

use uuid::Uuid;

use crate::base::{OrderBy, Result};
use crate::collection::{Changes, Collection, Loc};
use crate::edit::Editor;
use crate::identity::{Id, derive};
use crate::layer::{Anchor, FieldKey, Fields, Position, Record};
use crate::schema::{DEEPEST_VALUE, Schema, Type, Waiting};

impl Editor<'_> {
    /// Returns whether any value moved.
    pub fn relocate(&mut self) -> Result<bool> {
        let before = self.inverses.len();
        // A value may move on from where it lands, and conversions may form a ring.
        for _ in 0..DEEPEST_VALUE {
            let changes = relocation(self.schema, self.collection);
            if changes.is_empty() {
                break;
            }
            self.commit_as_given(changes)?;
        }
        Ok(self.inverses.len() > before)
    }
}

pub fn waits_to_move(record: &Record) -> bool {
    record.fields.iter().any(|(key, _)| key.path.starts_with('@') && Waiting::ForMove.is_in(&key.path))
}

/// The changes that take each waiting value to its component, which is added if the object has none.
pub fn relocation(schema: &Schema, collection: &Collection) -> Changes {
    let mut changes = Changes::default();
    if !schema.moves_between_components() {
        return changes;
    }
    let mut waiting: Vec<_> = collection.layer().iter().filter(|(_, record)| waits_to_move(record)).collect();
    waiting.order_by_key(|(id, _)| *id);
    let mut added = hashbrown::HashMap::new();
    for (id, record) in waiting {
        let Some(source) = collection.locate(id).filter(|loc| collection.is_present(*loc)) else { continue };
        let Some(object) = collection.parent(source) else { continue };
        for (key, value) in record.fields.iter().filter(|(key, _)| key.path.starts_with('@')) {
            let Some((holder, at)) = schema.awaited_by(&key.path, Waiting::ForMove) else { continue };
            let conversion = &holder.def.conversions[at];
            let found = conversion.rule.component.as_ref().and_then(|name| {
                let ty = schema.find_stored(name, conversion.uses.get(name).copied().unwrap_or(u32::MAX))?;
                Some((name, schema.component(ty.name()).ok()?))
            });
            let Some((name, ty)) = found else { continue };
            let rest = key.path.find(['.', '[']).map_or("", |end| &key.path[end..]);
            let path = format!("{}{rest}", conversion.rule.to).trim_start_matches('.').into();
            let moved: Fields = [(FieldKey { path, unit: key.unit.clone() }, value.clone())].into_iter().collect();
            let moved = moved.converted(schema, &schema.terms_after(holder, at, ty), ty, conversion.rule.scales());

            changes.edit(collection, id).fields.put(key.clone(), None);
            let target = match component_of(schema, collection, object, ty) {
                Some(target) => changes.edit_at(collection, target),
                None => {
                    let derived = || uuid_of_added(collection.uuid(object), name);
                    let uuid = *added.entry((object, ty.index)).or_insert_with(derived);
                    let target = changes.edit(collection, Id::own(uuid));
                    (target.own, target.ty) = (true, Some(ty.tag.clone()));
                    target.parent = Some(collection.reference(object));
                    // First, so that it is still the one that is read if a prefab or a branch brings another.
                    target.position = Some(Position { anchor: Anchor::Start, rank: 0.0 });
                    target
                }
            };
            for (key, value) in moved.iter() {
                target.fields.put(key.clone(), Some(value.clone()));
            }
        }
    }
    changes
}

/// Derived, so that every branch and every run adds the same component.
fn uuid_of_added(object: Uuid, type_name: &str) -> Uuid {
    derive(object, Uuid::new_v5(&Uuid::nil(), type_name.as_bytes()))
}

/// The components that a conversion added, and whose object has since gained another of their type.
pub fn split_components(schema: &Schema, collection: &Collection) -> Vec<Loc> {
    let conversions = schema.types().iter().flat_map(|ty| &ty.def.conversions);
    let names: Vec<_> = conversions.filter_map(|conversion| conversion.rule.component.as_ref()).collect();
    let is_split = |loc: &Loc| {
        let Some(object) = collection.parent(*loc).filter(|_| collection.is_component(*loc)) else { return false };
        let is_rival = |other: &Loc| other != loc && collection.name(*other) == collection.name(*loc);
        names.iter().any(|name| uuid_of_added(collection.uuid(object), name) == collection.uuid(*loc))
            && collection.components(object).iter().any(is_rival)
    };
    collection.owners().filter(|loc| !names.is_empty() && collection.is_present(*loc)).filter(is_split).collect()
}

fn component_of(schema: &Schema, collection: &Collection, object: Loc, ty: &Type) -> Option<Loc> {
    let resolver = collection.resolver(schema);
    collection.components(object).into_iter().find(|it| resolver.type_of(*it).is_some_and(|own| own.index == ty.index))
}
