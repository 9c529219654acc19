//! Where a value comes from: which layers set it, and what lies below the collection's own.

use std::sync::Arc;

use uuid::Uuid;

use super::{Cache, CollectionRef};
use crate::base::{Attribute, Entry, EntryKind, Report, Result, Str, Transform, fail};
use crate::cache::flat_template::value_at;
use crate::collection::{Collection, Handle, Loc, TRANSFORMS, Template, VISIBILITIES};
use crate::edit::{Prefabs, inside_of, is_addition, object_key, part_at, read_field, takes_effect};
use crate::identity::{Id, Link};
use crate::layer::{Attr, FieldKey, Fields, Holder, ObjectField, Part, Unit, is_inside};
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
    /// An axis, an argument or a swap.
    OfObject(FieldKey),
    Field {
        ty: &'a Type,
        target: Target,
        within: Within,
    },
}

/// How much of a leaf a path means.
enum Within {
    All,
    Entry(Str),
    Element(Uuid),
    /// The place of an element, and not its value.
    Place(Uuid),
    Removal(Uuid),
    Axis(u16),
    /// One field of an element or entry.
    Part(Arc<Part>),
}

impl Within {
    fn whole(holder: &Holder) -> Self {
        match holder {
            Holder::Element(id) => Within::Element(*id),
            Holder::Entry(name) => Within::Entry(name.clone()),
        }
    }
    fn is_set_by(&self, unit: &Unit) -> bool {
        match (self, unit) {
            (_, Unit::Driven) => false,
            (Within::All, _) | (_, Unit::Whole) => true,
            (Within::Axis(axis), Unit::Index(other)) => axis == other,
            (Within::Part(part), Unit::Part(other)) => {
                part.holder == other.holder && is_inside(&other.path, &part.path)
            }
            (Within::Part(part), _) => Within::whole(&part.holder).is_set_by(unit),
            (Within::Entry(name), Unit::Part(part)) => matches!(&part.holder, Holder::Entry(it) if it == name),
            (Within::Element(id), Unit::Part(part)) => part.holder == Holder::Element(*id),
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
        if !collection.is_component(loc)
            && let Some(key) = object_key(schema, collection, loc, path)
        {
            return Ok(Subject::OfObject(key));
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
            (kind, _, segment) => {
                segment.and_then(|it| it.axis_of(kind)).map_or(Within::All, |it| Within::Axis(it as u16))
            }
        };
        let part = |leaf| {
            let whole = collection.resolver(schema).value(loc, leaf);
            let (holder, value) = match &within {
                Within::Entry(name) => (Holder::Entry(name.clone()), whole.get(name)?),
                Within::Element(id) => (Holder::Element(*id), &elements_of(&whole).iter().find(|it| it.0 == *id)?.1),
                _ => return None,
            };
            part_at(schema, target.kind.indexed().unwrap_or(&Kind::Any), holder, value, &target.rest[1..])
        };
        let part = target.leaf.filter(|_| target.rest.len() > 1).and_then(part);
        Ok(Subject::Field { ty, target, within: part.map_or(within, |part| Within::Part(part.into())) })
    }

    fn unit(schema: &Schema, ty: &'a Type, key: FieldKey) -> Result<Self> {
        let mut target = schema.target(ty, &key.path)?;
        let within = match key.unit {
            Unit::Whole | Unit::Driven => Within::All,
            Unit::Index(axis) => {
                target.rest.push(Segment::Index(axis.into()));
                Within::Axis(axis)
            }
            Unit::Part(part) => {
                // `inherited_field` finds the index of an element.
                let first = if let Holder::Entry(name) = &part.holder {
                    Segment::Name(name.clone())
                } else {
                    Segment::Index(0)
                };
                target.rest = [vec![first], Segment::parse_all(&part.path)?].concat();
                Within::Part(part)
            }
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
            Subject::Plain(attr) => record.has(attr) || record.axes().any(|(whole, ..)| whole == *attr),
            Subject::OfObject(key) => match ObjectField::of(key) {
                Some(ObjectField::Axis(whole, _)) if record.has(&whole) => true,
                _ => {
                    record.fields.get(key).is_some()
                        && takes_effect(schema, collection, loc, record)(&Attr::Field(key.clone()))
                }
            },
            Subject::Addition => record.own,
            Subject::Field { ty, target, within } => {
                let is_meant = |key: &FieldKey| match target.leaf {
                    Some(_) => *key.path == *target.path && within.is_set_by(&key.unit),
                    None => is_inside(&key.path, &target.path) && key.unit != Unit::Driven,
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

/// The link from a member into its instance's prefab, and the template that it has from there.
type Step = (Link, Arc<Template>);

fn link_down(collection: &Collection, loc: Loc) -> Option<Step> {
    collection.instance(loc).and_then(|_| Some((collection.link(loc)?, collection.template(loc).clone())))
}

impl Cache {
    /// Follows links down, and gives the first at which `is_wanted` holds for the thing in that prefab.
    fn descend(&self, mut next: Option<Step>, mut is_wanted: impl FnMut(&Collection, Loc) -> bool) -> Option<Link> {
        loop {
            let (link, template) = next?;
            let mut inside = inside_of(self, &template)?;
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
                Subject::OfObject(key) if loc.is_root() && Attr::Field(key.clone()).places_a_root() => (false, true),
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
            let fields = collection.record(loc).map_or(&[][..], |record| record.fields.of_leaf(&target.path));
            let is_set = |unit: Unit| fields.iter().any(|(it, _)| it.is_within(&key(unit.clone()).to_string()));
            let within = match within {
                Within::Part(part) if !is_set(Unit::Part(part.clone())) => Within::whole(&part.holder),
                Within::Axis(axis) if !is_set(Unit::Index(axis)) => Within::All,
                _ => within,
            };
            Some(key(match within {
                Within::All => Unit::Whole,
                Within::Axis(axis) => Unit::Index(axis),
                Within::Part(part) => Unit::Part(part),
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
                Subject::OfObject(key) => match ObjectField::of(&key) {
                    Some(ObjectField::Axis(whole, axis)) => {
                        let Transform { translation, scale, .. } = transform();
                        Value::from_f32(if whole == Attr::Scale { scale } else { translation }[usize::from(axis)])
                    }
                    Some(ObjectField::Argument(key)) => inherited_parameter(schema, collection, loc, &key)?,
                    _ => fail!(InvalidArgument, "{path:?} has no value to show"),
                },
                Subject::Plain(_) | Subject::Addition => fail!(InvalidArgument, "{attribute:?} has no value to show"),
                Subject::Field { ty, target, within } => inherited_field(schema, collection, loc, ty, target, &within)?,
            })
        })
    }
}

/// What a parameter's first field has from the prefab.
fn inherited_parameter(schema: &Schema, collection: &Collection, root: Loc, key: &str) -> Result<Value> {
    let Some(parameter) = collection.inherited_parameters(root).find(|it| *it.key == *key) else {
        fail!(NotFound, "the parameter is not inherited")
    };
    let (field, kind) = (&parameter.fields[0], collection.parameter_kind(schema, &parameter));
    let resolver = collection.resolver(schema);
    let value = field.drive.parameter_value(schema, &kind, &resolver.in_template(field.component, field.leaf));
    let (bytes, _held) = resolver.encode_as(&kind, &value)?;
    let target = Target { path: String::new(), kind, offset: 0, leaf: None, rest: Vec::new() };
    value_at(schema, &bytes, &target, |handle| collection.find(handle).map(|loc| collection.uuid(loc)))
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
    let whole = if let Within::Part(part) = within { &Within::whole(&part.holder) } else { within };
    if let (Within::Element(id) | Within::Place(id) | Within::Removal(id), Some(leaf)) = (whole, target.leaf) {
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
