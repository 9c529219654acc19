//! Listing and reverting what a layer changes in its instances.

use hashbrown::HashSet;
use uuid::Uuid;

use super::object_fields::fault;
use super::{Editor, object_key};
use crate::base::{Attribute, Entry, EntryKind, Result, fail, text};
use crate::collection::{Aspect, Changes, Collection, Loc};
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, ObjectField, Record, TOP, Unit};
use crate::schema::{Schema, Value};

/// One override: an attribute, or with none, the addition of an own thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Id,
    pub attr: Option<Attr>,
}

/// Whether it is an own thing directly under or on part of an instance.
pub fn is_addition(collection: &Collection, loc: Loc) -> bool {
    loc.is_root() && collection.parent(loc).is_some_and(|parent| collection.instance(parent).is_some())
}

/// Tells whether each attribute of a thing's record takes effect.
pub fn takes_effect<'a>(
    schema: &'a Schema,
    collection: &'a Collection,
    loc: Loc,
    record: &'a Record,
) -> impl FnMut(&Attr) -> bool + use<'a> {
    let resolver = collection.resolver(schema);
    let (ty, mut bases) = (resolver.type_of(loc), resolver.bases(loc));
    move |attr| match attr {
        Attr::Parent | Attr::Position => collection.is_placed(loc),
        Attr::Field(key) if record.ty.is_none() => fault(schema, collection, loc, record, key).is_none(),
        Attr::Field(key) => ty.is_some_and(|ty| !record.fields.is_dormant(schema, ty, key, &mut bases)),
        _ => true,
    }
}

/// The overrides on `top` and everything under it. The placement of an instance root is not one, nor is an orphan.
pub fn overrides(schema: &Schema, collection: &Collection, top: Option<Loc>) -> Vec<Item> {
    let (mut items, mut visited, mut slots) = (Vec::new(), HashSet::new(), Vec::new());
    let list = |loc: Loc, items: &mut Vec<Item>| {
        let Some(record) = collection.record(loc).filter(|_| collection.instance(loc).is_some()) else { return };
        let mut takes_effect = takes_effect(schema, collection, loc, record);
        let is_declared = |attr: &Attr| matches!(attr, Attr::Field(key) if record.declares(key));
        let is_listed =
            |attr: &Attr| (!loc.is_root() || !attr.places_a_root()) && !is_declared(attr) && takes_effect(attr);
        items.extend(record.attrs().filter(is_listed).map(|attr| Item { id: collection.id(loc), attr: Some(attr) }));
    };
    let mut tops = vec![top];
    while let Some(from) = tops.pop() {
        collection.walk(from, true, (), |loc, ()| {
            if !visited.insert(loc) {
                return None;
            }
            if Some(loc) != top && is_addition(collection, loc) {
                let is_saved = collection.record(loc).is_some_and(|record| !record.do_not_save);
                items.extend(is_saved.then(|| Item { id: collection.id(loc), attr: None }));
                return None;
            }
            list(loc, &mut items);
            slots.push(loc.slot);
            // What has left from under it is still part of the instance.
            let left = collection.left_members(loc.slot).iter().map(|index| loc.at(*index));
            tops.extend(
                left.filter(|it| collection.member(*it).parent == loc.index && collection.is_present(*it)).map(Some),
            );
            Some(())
        });
    }
    slots.sort_unstable();
    slots.dedup();
    let records = slots.into_iter().flat_map(|slot| collection.layer().overrides(collection.uuid(Loc::root(slot))));
    for loc in records.filter_map(|(id, _)| collection.locate(id)).filter(|loc| collection.is_removed(*loc)) {
        if collection.lineage(loc).find(|above| collection.is_present(*above)).is_some_and(|above| {
            visited.contains(&above)
                && (Some(above) == top || !is_addition(collection, above) || above.slot != loc.slot)
        }) {
            list(loc, &mut items);
        }
    }
    items
}

impl Item {
    pub fn attribute(&self) -> Attribute {
        self.attr.as_ref().map_or(Attribute::Added, Attr::attribute)
    }

    /// `None` for the place or a field of an element that the same record inserts: they are one override.
    pub fn entry(&self, collection: &Collection, top: Option<Loc>) -> Option<Entry> {
        let (loc, record) = (collection.locate(self.id)?, collection.layer().get(self.id)?);
        if let Some(Attr::Field(key @ FieldKey { path, unit: Unit::After(_) | Unit::Part(_) })) = &self.attr
            && key
                .element()
                .is_some_and(|element| record.fields.get(&FieldKey::new(path, Unit::Added(element))).is_some())
        {
            return None;
        }
        let argument = || {
            let Some(Attr::Field(key)) = &self.attr else { return None };
            let mut parameters = collection.inherited_parameters(loc);
            let parameter = parameters.find(|it| ObjectField::Argument(it.key.clone()).key() == *key)?;
            let text = describe(collection, record, self.attr.as_ref(), top);
            Some(text.replacen(&key.to_string(), &format!("parameters.{}", parameter.name), 1))
        };
        let what = argument().unwrap_or_else(|| describe(collection, record, self.attr.as_ref(), top));
        let message = collection.path_within(loc, top) + &what;
        let parent = (self.attr == Some(Attr::Removed)).then(|| loc.at(collection.member(loc).parent));
        Some(Entry {
            attribute: Some(self.attribute()),
            other: parent.map(|parent| collection.uuid(parent)).unwrap_or_default(),
            id: collection.uuid(loc),
            handle: if collection.is_present(loc) { collection.handle(loc) } else { 0 },
            path: self.attr.as_ref().map(Attr::path).unwrap_or_default(),
            ..Entry::new(EntryKind::Override, text::printable(&message))
        })
    }
}

/// What follows a thing's path in a line about one of its attributes.
pub(super) fn describe(collection: &Collection, record: &Record, attr: Option<&Attr>, top: Option<Loc>) -> String {
    let name_of = |id: Id| collection.locate(id).map_or_else(|| id.to_string(), |loc| collection.path_within(loc, top));
    let floats = |name: &str, floats: &[f32]| format!(": {name} = {}", Value::from_floats(floats));
    match attr {
        None => ": added".into(),
        Some(Attr::Name) => format!(": name = {:?}", record.name.as_deref().unwrap_or_default()),
        Some(Attr::Visible) => format!(": visible = {}", record.visible == Some(true)),
        Some(Attr::Translation) => floats("translation", &record.translation.map(|it| it.0).unwrap_or_default()),
        Some(Attr::Rotation) => floats("rotation", &record.rotation.map(|it| it.0).unwrap_or_default()),
        Some(Attr::Scale) => floats("scale", &record.scale.map(|it| it.0).unwrap_or_default()),
        Some(Attr::Parent) if record.parent_id() == Some(TOP) => ": moved to the top level".into(),
        Some(Attr::Field(key)) if record.ty.is_none() && *key == ObjectField::Swap.key() => {
            format!(": swapped for {}", record.swapped_prefab().map_or("nothing".into(), |it| format!("{:?}", it.key)))
        }
        Some(Attr::Parent) => format!(": moved under {}", record.parent_id().map(name_of).unwrap_or_default()),
        Some(Attr::Position) => ": reordered".into(),
        Some(Attr::Removed) => ": removed".into(),
        Some(Attr::Field(key)) => match record.fields.get(key) {
            Some(Value::Ref(target)) => format!(".{key} = {}", name_of(target.id)),
            value => format!(".{key} = {}", value.unwrap_or(&Value::Null)),
        },
    }
}

impl Editor<'_> {
    /// The overrides under `top` that apply-all and revert-all take: not where `top` itself stands.
    pub fn all_but_placement(&self, top: Loc) -> Vec<Item> {
        let mut items = overrides(self.schema, self.collection, Some(top));
        items.retain(|item| {
            item.id != self.collection.id(top) || !matches!(item.attr, Some(Attr::Parent | Attr::Position))
        });
        items
    }

    /// The records behind one override, as a report names it. A parent and a position go together.
    pub fn select(&mut self, uuid: Uuid, attribute: Attribute, path: &str) -> Result<(Loc, Vec<Item>)> {
        let Some(loc) = self.collection.locate_uuid(uuid) else {
            fail!(NotFound, "nothing in the collection has the UUID {uuid}")
        };
        let (collection, id) = (&*self.collection, self.collection.id(loc));
        let (record, is_object) = (collection.record(loc), !collection.is_component(loc));
        let named = is_object.then(|| object_key(self.schema, collection, loc, path)).flatten();
        let is_named = |attr: &Attr| match (attribute, attr) {
            (_, Attr::Field(key)) if record.is_some_and(|record| record.declares(key)) => false,
            (Attribute::Field, Attr::Field(key)) => named.as_ref().map_or_else(|| key.is_within(path), |it| it == key),
            (_, Attr::Field(key)) if is_object => {
                matches!(ObjectField::of(key), Some(ObjectField::Axis(whole, _)) if whole.attribute() == attribute)
            }
            (Attribute::Parent | Attribute::Position, Attr::Parent | Attr::Position) => !loc.is_root(),
            _ => attr.attribute() == attribute,
        };
        let attrs = collection.record(loc).into_iter().flat_map(|record| {
            record.attrs().filter(is_named).filter(takes_effect(self.schema, collection, loc, record))
        });
        let mut items: Vec<Item> = attrs.map(|attr| Item { id, attr: Some(attr) }).collect();
        items
            .extend((attribute == Attribute::Added && is_addition(collection, loc)).then_some(Item { id, attr: None }));
        if items.is_empty() {
            let what = if attribute == Attribute::Field {
                format!("field {path:?}")
            } else {
                format!("{attribute:?}").to_lowercase()
            };
            fail!(NotFound, "{} has no override for {what}", collection.describe(loc));
        }
        Ok((loc, items))
    }

    pub fn revert(&mut self, items: &[Item]) -> Result<()> {
        let (collection, mut changes, mut additions) = (&*self.collection, Changes::default(), Vec::new());
        for Item { id, attr } in items.iter().rev() {
            let (Some(attr), Some(loc)) = (attr, collection.locate(*id)) else {
                additions.push(id.owner);
                continue;
            };
            changes.edit(collection, *id).clear(attr);
            if let Attr::Field(key) = attr
                && let Some(ObjectField::Argument(key)) = ObjectField::of(key)
            {
                for field in collection.inherited_parameters(loc).filter(|it| it.key == key).flat_map(|it| it.fields) {
                    changes.touch(collection.id(field.component), Aspect::Leaf(field.leaf));
                }
            }
            let ty = collection.resolver(self.schema).type_of(loc);
            if let Some(aspect) = Aspect::of(attr, ty.map(|ty| &**ty)) {
                changes.touch(*id, aspect);
            }
        }
        let swap = Some(Attr::Field(ObjectField::Swap.key()));
        let swaps = items.iter().filter(|item| item.attr == swap);
        let names = Vec::from_iter(swaps.map(|item| super::rekeying::ParameterNames::of(collection, item.id)));
        self.delete_owners(additions, &mut changes, &|_| {});
        self.commit(changes)?;
        if !names.is_empty() {
            self.adopt_members()?;
        }
        names.iter().try_for_each(|names| self.rekey_parameters(names))
    }
}
