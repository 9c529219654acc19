//! Where a value comes from: which layers set it, and what lies below the collection's own.

use uuid::Uuid;

use super::{Cache, CollectionRef};
use crate::base::{Attribute, Entry, EntryKind, Report, Result, Str, Transform, fail};
use crate::cache::flat_template::value_at;
use crate::collection::{Collection, Handle, Loc, TRANSFORMS, VISIBILITIES};
use crate::edit::{Prefabs, is_addition, read_field};
use crate::identity::{Id, Link};
use crate::layer::{Attr, FieldKey, Fields, Unit, is_inside};
use crate::schema::{Encoder, Kind, Reference, Schema, Segment, Target, Type, Value};

pub struct Provenance {
    pub is_set_here: bool,
    /// Whether the list of overrides has it.
    pub is_override: bool,
    /// The thing in the outermost prefab that sets it.
    pub below: Option<Link>,
}

/// What a question is about, in terms that hold in every layer.
enum Subject<'a> {
    Plain(Attr),
    Addition,
    Field { ty: &'a Type, target: Target, within: Within },
}

/// How much of a leaf a path means.
enum Within {
    All,
    Entry(Str),
    Element(Uuid),
    /// The place of an element, and not its value.
    Place(Uuid),
    Removal(Uuid),
}

impl Within {
    fn is_set_by(&self, unit: &Unit) -> bool {
        match (self, unit) {
            (Within::All, _) | (_, Unit::Whole) => true,
            (Within::Entry(name), Unit::Entry(other)) => name == other,
            (Within::Element(id), Unit::Added(other) | Unit::Element(other)) => id == other,
            (Within::Place(id), Unit::After(other)) | (Within::Removal(id), Unit::Removed(other)) => id == other,
            _ => false,
        }
    }
}

impl<'a> Subject<'a> {
    fn new(schema: &'a Schema, collection: &Collection, loc: Loc, attribute: Attribute, path: &str) -> Result<Self> {
        let handle = collection.handle(loc);
        if let Some(attr) = Attr::PLAIN.into_iter().find(|attr| attr.attribute() == attribute) {
            if !matches!(attr, Attr::Parent | Attr::Position | Attr::Removed) {
                collection.object(handle)?;
            }
            return Ok(Subject::Plain(attr));
        }
        if attribute == Attribute::Added {
            return Ok(Subject::Addition);
        }
        let ty = collection.known_type(schema, collection.component(handle)?)?;
        if let Some(key) = FieldKey::of_unit(ty, path) {
            // What this layer removes cannot be read, but can be asked about.
            if collection.record(loc).is_none_or(|record| record.fields.get(&key).is_none()) {
                read_field(schema, collection, loc, path)?;
            }
            return Self::unit(schema, ty, key);
        }
        let target = schema.target(ty, path)?;
        if !target.rest.is_empty() {
            read_field(schema, collection, loc, path)?;
        }
        let within = match (&target.kind, target.leaf, target.rest.first()) {
            (Kind::Bag, _, Some(Segment::Name(name))) => Within::Entry(name.clone()),
            (Kind::List(_), Some(leaf), Some(Segment::Index(at))) => {
                // An element that a runtime write added is in no layer.
                let list = collection.resolver(schema).value(loc, leaf);
                Within::Element(elements_of(&list).get(*at).map_or(Uuid::nil(), |(id, _)| *id))
            }
            _ => Within::All,
        };
        Ok(Subject::Field { ty, target, within })
    }

    fn unit(schema: &Schema, ty: &'a Type, key: FieldKey) -> Result<Self> {
        let mut target = schema.target(ty, &key.path)?;
        let within = match key.unit {
            Unit::Whole | Unit::Index(_) => Within::All,
            Unit::Entry(name) => {
                target.rest.push(Segment::Name(name.clone()));
                Within::Entry(name)
            }
            Unit::Added(id) | Unit::Element(id) => Within::Element(id),
            Unit::After(id) => Within::Place(id),
            Unit::Removed(id) => Within::Removal(id),
        };
        Ok(Subject::Field { ty, target, within })
    }

    fn is_set_in(&self, schema: &Schema, collection: &Collection, loc: Loc) -> bool {
        let Some(record) = collection.record(loc) else { return false };
        match self {
            Subject::Plain(Attr::Parent) => collection.is_placed(loc) && (record.own || record.parent.is_some()),
            Subject::Plain(Attr::Position) => collection.is_placed(loc),
            Subject::Plain(attr) => record.has(attr),
            Subject::Addition => record.own,
            Subject::Field { ty, target, within } => {
                let is_meant = |key: &FieldKey| match target.leaf {
                    Some(_) => *key.path == *target.path && within.is_set_by(&key.unit),
                    None => is_inside(&key.path, &target.path),
                };
                let mut bases = collection.resolver(schema).bases(loc);
                record
                    .fields
                    .iter()
                    .any(|(key, _)| is_meant(key) && !record.fields.is_dormant(schema, ty, key, &mut bases))
            }
        }
    }
}

fn elements_of(list: &Value) -> &[(Uuid, Value)] {
    if let Value::List(elements) = list { elements } else { &[] }
}

/// The link from a member into its instance's prefab.
fn link_down(collection: &Collection, loc: Loc) -> Option<Link> {
    collection.instance(loc).and_then(|_| collection.link(loc))
}

impl Cache {
    /// Follows links down, and gives the first at which `is_wanted` holds for the thing in that prefab.
    fn descend(&self, mut next: Option<Link>, mut is_wanted: impl FnMut(&Collection, Loc) -> bool) -> Option<Link> {
        loop {
            let link = next?;
            let mut inside = self.inside(link.prefab)?;
            let loc = inside.locate_uuid(link.object)?;
            if is_wanted(&inside, loc) {
                return Some(link);
            }
            next = link_down(&inside, loc);
        }
    }
}

impl CollectionRef {
    pub fn provenance(&self, handle: Handle, attribute: Attribute, path: &str) -> Result<Provenance> {
        self.cache().read(|cache| {
            let (schema, collection) = (&*cache.schema, cache.lock(self.index()));
            let loc = collection.thing(handle)?;
            let subject = Subject::new(schema, &collection, loc, attribute, path)?;
            let is_set_here = subject.is_set_in(schema, &collection, loc);
            let (is_listed, is_inherited) = match &subject {
                Subject::Addition => (is_addition(&collection, loc), !loc.is_root()),
                Subject::Plain(attr) if loc.is_root() && attr.places_a_root() => {
                    (false, !matches!(attr, Attr::Parent | Attr::Position))
                }
                _ => (collection.instance(loc).is_some(), true),
            };
            let first = link_down(&collection, loc).filter(|_| is_inherited);
            let below = cache.descend(first, |inside, loc| subject.is_set_in(schema, inside, loc));
            Ok(Provenance { is_set_here, is_override: is_set_here && is_listed, below })
        })
    }

    /// How the list of overrides writes the unit that a field path leads into. Any other path stays as it is.
    pub fn override_path(&self, id: Uuid, path: &str) -> String {
        let unit = self.read(|schema, collection| {
            let loc = collection.find_uuid(id)?;
            let Ok(Subject::Field { ty, target, within }) =
                Subject::new(schema, collection, loc, Attribute::Field, path)
            else {
                return None;
            };
            if let Some(key) = FieldKey::of_unit(ty, path) {
                return Some(key);
            }
            let key = |unit| FieldKey { path: target.path.as_str().into(), unit };
            let is_added = |id| collection.record(loc).is_some_and(|it| it.fields.get(&key(Unit::Added(id))).is_some());
            Some(key(match within {
                Within::All => Unit::Whole,
                Within::Entry(name) => Unit::Entry(name),
                Within::Element(id) if is_added(id) => Unit::Added(id),
                Within::Element(id) => Unit::Element(id),
                Within::Place(id) => Unit::After(id),
                Within::Removal(id) => Unit::Removed(id),
            }))
        });
        unit.map_or_else(|| path.into(), |key| key.to_string())
    }

    /// The prefabs that a thing comes through, outermost first, as far as one that is missing.
    pub fn prefab_chain(&self, handle: Handle) -> Result<Report> {
        self.cache().read(|cache| {
            let mut report = Report::new();
            let mut note = |collection: &Collection, loc: Loc| {
                let Some((instance, link)) = collection.instance(loc).zip(collection.link(loc)) else { return false };
                let key = cache.key_of(link.prefab).unwrap_or_else(|| instance.prefab.key.clone());
                let entry = Entry::new(EntryKind::Prefab, format!("{key:?}"));
                report.push(Entry { id: link.object, other: link.prefab, path: key.as_str().into(), ..entry });
                false
            };
            let collection = cache.lock(self.index());
            let loc = collection.thing(handle)?;
            note(&collection, loc);
            cache.descend(link_down(&collection, loc), note);
            Ok(report)
        })
    }

    /// The value that it would have if this collection did not set it.
    pub fn inherited(&self, handle: Handle, attribute: Attribute, path: &str) -> Result<Value> {
        self.read(|schema, collection| {
            let loc = collection.thing(handle)?;
            let template = collection.template(loc);
            let transform = || bytemuck::pod_read_unaligned::<Transform>(template.row(TRANSFORMS, loc.index));
            Ok(match Subject::new(schema, collection, loc, attribute, path)? {
                Subject::Plain(Attr::Name) => Value::Text(template.names[loc.index].clone()),
                Subject::Plain(Attr::Visible) => Value::Bool(template.row(VISIBILITIES, loc.index)[0] != 0),
                Subject::Plain(Attr::Translation) => Value::from_floats(&transform().translation),
                Subject::Plain(Attr::Rotation) => Value::from_floats(&transform().rotation),
                Subject::Plain(Attr::Scale) => Value::from_floats(&transform().scale),
                Subject::Plain(Attr::Parent) if loc.is_root() => Value::Null,
                Subject::Plain(Attr::Parent) => {
                    let parent = collection.uuid(loc.at(collection.member(loc).parent));
                    Value::Ref(Reference::from(Id::own(parent)).into())
                }
                Subject::Plain(_) | Subject::Addition => fail!(InvalidArgument, "{attribute:?} has no value to show"),
                Subject::Field { ty, target, within } => inherited_field(schema, collection, loc, ty, target, &within)?,
            })
        })
    }
}

fn inherited_field(
    schema: &Schema,
    collection: &Collection,
    loc: Loc,
    ty: &Type,
    mut target: Target,
    within: &Within,
) -> Result<Value> {
    let resolver = collection.resolver(schema);
    if let (Within::Element(id) | Within::Place(id) | Within::Removal(id), Some(leaf)) = (within, target.leaf) {
        let list = Fields::default().resolve(schema, &ty.leaves[leaf], &resolver.inherited(loc, leaf));
        let Some(at) = elements_of(&list).iter().position(|(known, _)| known == id) else {
            fail!(NotFound, "the element is not inherited");
        };
        // A field key has no index of its own to replace.
        target.rest = [Segment::Index(at)].into_iter().chain(target.rest.into_iter().skip(1)).collect();
    }
    // By way of bytes, so that it reads just as the field would.
    let handle_of = |id: &Id| collection.locate(*id).map_or(0, |loc| collection.handle(loc));
    let (mut row, mut encoder) = (vec![0; ty.size], Encoder::new(schema, &handle_of));
    for (index, leaf) in ty.stored_leaves().filter(|(_, leaf)| is_inside(&leaf.path, &target.path)) {
        encoder.write(&leaf.kind, &resolver.inherited(loc, index), &mut row[leaf.range.clone()])?;
    }
    let uuid_of = |handle| collection.find(handle).map(|loc| collection.uuid(loc));
    value_at(schema, &row, &target, uuid_of)
}
