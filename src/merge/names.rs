//! Things and values in words, from what the files themselves say.

use std::cell::OnceCell;

use hashbrown::{HashMap, HashSet};

use crate::base::{Str, namesakes};
use crate::collection::{Collection, Loc};
use crate::identity::Id;
use crate::layer::{Anchor, Attr, FieldKey, ObjectField, Record, Records, TOP, Unit};
use crate::schema::{Reference, Schema, Value};

const DEEPEST_PATH: usize = 16;
pub(super) const UNSET: &str = "(not set)";

pub struct Names<'a> {
    /// The first that has a record names it.
    files: Vec<&'a Records>,
    /// The names that stand beside references.
    labels: HashMap<Id, Str>,
    live: Option<(&'a Schema, &'a Collection)>,
    /// What tells siblings of one name apart.
    suffixes: OnceCell<HashMap<Id, String>>,
}

impl<'a> Names<'a> {
    pub fn new(files: &[&'a Records]) -> Self {
        let mut labels = HashMap::new();
        let mut note =
            |reference: &Reference| labels.extend(reference.label.clone().map(|label| (reference.id, label)));
        for record in files.iter().rev().flat_map(|records| records.values()) {
            if let Some(parent) = &record.parent {
                note(parent);
            }
            for (_, value) in record.fields.iter() {
                value.visit_references(&mut note);
            }
        }
        Self { files: files.to_vec(), labels, live: None, suffixes: OnceCell::new() }
    }

    /// The loaded file also knows the paths of members, and the values that it inherits.
    pub fn with_live(self, schema: &'a Schema, collection: &'a Collection) -> Self {
        Self { live: Some((schema, collection)), ..self }
    }

    fn record(&self, id: Id) -> Option<&'a Record> {
        self.files.iter().find_map(|records| records.get(&id))
    }

    fn locate(&self, id: Id) -> Option<(&'a Schema, &'a Collection, Loc)> {
        let (schema, collection) = self.live?;
        Some((schema, collection, collection.locate(id).filter(|loc| !collection.is_placeholder(*loc))?))
    }

    /// Such as `Guard/Gun Stats`. A very deep one is cut at the front.
    pub fn path(&self, id: Id) -> String {
        if let Some((_, collection, loc)) = self.locate(id) {
            return collection.path_text(loc);
        }
        let (mut steps, mut next) = (Vec::new(), Some(id));
        while let Some(at) = next.filter(|_| steps.len() < DEEPEST_PATH) {
            steps.push(self.step(at) + self.suffix(at));
            next = self.parent(at);
        }
        steps.reverse();
        let path = steps.concat();
        if next.is_some() { format!("...{path}") } else { path[1..].to_owned() }
    }

    fn parent(&self, id: Id) -> Option<Id> {
        let parent = self.record(id).and_then(Record::parent_id).filter(|parent| *parent != TOP);
        parent.or(id.is_member().then_some(Id::own(id.owner)))
    }

    fn suffix(&self, id: Id) -> &str {
        let find_all = || {
            let ids: HashSet<Id> =
                self.files.iter().flat_map(|records| records.keys()).chain(self.labels.keys()).copied().collect();
            let instance = |id: Id| self.record(Id::own(id.owner))?.instance.as_ref().filter(|_| id.is_member());
            let uuid = |id: Id| instance(id).map_or(id.owner, |instance| instance.ids.map(id.owner, id.member));
            namesakes::suffixes(ids, |id| (self.parent(id), self.step(id)), uuid)
        };
        self.suffixes.get_or_init(find_all).get(&id).map_or("", String::as_str)
    }

    /// Its part of a path, with the separator in front.
    fn step(&self, id: Id) -> String {
        let record = self.record(id);
        let label = record.and_then(|record| record.label.as_ref());
        if let Some((record, tag)) = record.and_then(|record| Some((record, record.ty.as_ref()?))) {
            // The label of a component's override names its object, which may be the instance itself.
            let root = self.record(Id::own(id.owner)).filter(|_| id.is_member());
            let is_on_root = root.is_some_and(|root| root.name.as_ref() == label || root.label.as_ref() == label);
            return match label.filter(|_| record.parent.is_none() && !is_on_root) {
                Some(object) => format!("/{object} {}", tag.name),
                None => format!(" {}", tag.name),
            };
        }
        let name = record.and_then(|record| record.name.as_ref()).or(label).or(self.labels.get(&id));
        match (name, record.and_then(|record| record.instance.as_ref())) {
            (Some(name), _) => format!("/{name}"),
            (None, Some(instance)) => format!("/{}", instance.prefab.key.parts().1),
            (None, None) => format!("/{}", if id.is_member() { id.member } else { id.owner }),
        }
    }

    /// The attribute as `record` sets it.
    pub(super) fn value(&self, record: &Record, attr: &Attr) -> Option<String> {
        let floats = |floats: &[f32]| Value::from_floats(floats).to_string();
        match attr {
            Attr::Name => record.name.as_ref().map(|name| format!("{name:?}")),
            Attr::Visible => record.visible.map(|visible| visible.to_string()),
            Attr::Translation => record.translation.map(|it| floats(&it.0)),
            Attr::Rotation => record.rotation.map(|it| floats(&it.0)),
            Attr::Scale => record.scale.map(|it| floats(&it.0)),
            Attr::Parent if record.parent_id() == Some(TOP) => Some("(top level)".into()),
            Attr::Field(key) if record.ty.is_none() && *key == ObjectField::Swap.key() => {
                Some(record.swapped_prefab()?.key.as_str().into())
            }
            Attr::Parent => record.parent_id().map(|id| self.path(id)).or(record.own.then(|| "(top level)".into())),
            Attr::Position => record.position.map(|position| match position.anchor {
                Anchor::End => position.rank.to_string(),
                Anchor::Start => format!("{} at the start", position.rank),
                Anchor::After(sibling) => format!("{} after {sibling}", position.rank),
            }),
            Attr::Removed => Some(record.removed.to_string()),
            Attr::Field(key) => record.fields.get(key).map(|value| self.text(value)),
        }
    }

    /// What the attribute reads as where the file does not set it, if the prefab or type is at hand.
    pub(super) fn inherited(&self, id: Id, attr: &Attr) -> Option<String> {
        let (schema, collection, loc) = self.locate(id)?;
        let resolver = collection.resolver(schema);
        let mut record = Record::default();
        match attr {
            Attr::Name => record.name = Some(collection.name(loc).clone()),
            Attr::Visible => record.visible = Some(resolver.visible(loc)),
            Attr::Translation | Attr::Rotation | Attr::Scale => record.set_transform(&resolver.transform(loc)),
            Attr::Parent => record.parent = Some(collection.id(collection.parent(loc)?).into()),
            Attr::Position | Attr::Removed => {}
            Attr::Field(key) => {
                let leaf = resolver.value(loc, resolver.type_of(loc)?.leaf(&key.path)?);
                let value = match (&key.unit, &leaf) {
                    (Unit::Whole, _) => &leaf,
                    (Unit::Entry(name), _) => leaf.get(name)?,
                    (Unit::Element(id), Value::List(items)) => &items.iter().find(|(known, _)| known == id)?.1,
                    _ => return None,
                };
                return Some(self.text(value));
            }
        }
        self.value(&record, attr)
    }

    pub(super) fn text(&self, value: &Value) -> String {
        match value {
            Value::Ref(target) => self.path(target.id),
            Value::Typed(typed) => format!("{} {}", typed.kind, self.text(&typed.value)),
            _ => {
                let named = |old: &Reference| Reference { id: old.id, label: Some(self.path(old.id).into()) };
                value.map_references(&mut |old| Some(named(old))).to_string()
            }
        }
    }
}

/// What follows a thing's path to name one of its attributes.
pub(super) fn attribute_name(attr: &Attr) -> String {
    let name = match attr {
        Attr::Name => "name",
        Attr::Visible => "visible",
        Attr::Translation => "translation",
        Attr::Rotation => "rotation",
        Attr::Scale => "scale",
        Attr::Parent => "parent",
        Attr::Position => "order",
        Attr::Removed => "removed",
        Attr::Field(FieldKey { path, unit: Unit::Added(id) }) => return format!("{path}#{id}"),
        Attr::Field(key) => return key.to_string(),
    };
    name.into()
}

pub(super) fn type_text(record: &Record) -> Option<String> {
    let tag = record.ty.as_ref()?;
    let inner: String = tag.uses.iter().map(|(name, version)| format!(", {name} version {version}")).collect();
    let stamps: String = tag.converted.iter().map(|stamp| format!(", conversion {stamp}")).collect();
    Some(format!("{} version {}{inner}{stamps}", tag.name, tag.version.max(1)))
}

pub(super) fn prefab_text(record: &Record) -> String {
    record.instance.as_ref().map_or("(no prefab)".into(), |instance| instance.prefab.key.as_str().into())
}
