//! From records to a document: what is filed under what, in canonical order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::ser::{Serialize, SerializeSeq, Serializer};
use uuid::Uuid;

use super::document::{Document, RecordEntry, Role, StepEntry, TypeEntry, Uids};
use super::scalars::{Rank, Spelled, Vector, Version};
use super::strict::{InPlace, Unique};
use super::{Head, LayerFile, SaveHead};
use crate::base::{CollectTree, OrderBy, Str};
use crate::identity::{Id, IdMap};
use crate::layer::{Anchor, Attr, FieldKey, Record, Records, TOP, Unit};
use crate::schema::{OneLine, TypeTag, Value};

type Labels<'a> = BTreeMap<&'a TypeTag, Str>;

pub fn document(file: &LayerFile) -> Document<Objects<'_>> {
    let labels = labels(&file.records);
    let is_listed = |tag: &TypeTag| *tag != TypeTag::new(tag.name.clone(), TypeTag::UNLISTED);
    let types = labels.iter().filter(|(tag, _)| is_listed(tag)).map(|(tag, label)| {
        let (uses, converted) = (Unique(tag.uses.clone()), tag.converted.iter().cloned().collect());
        (label.clone(), OneLine(TypeEntry { version: tag.version, uses, converted }))
    });
    let mut document = Document {
        prefabric: Role::Scene,
        format: lowest_version(file),
        id: file.id,
        key: None,
        former_keys: Vec::new(),
        root: None,
        patches: None,
        game_version: Some(file.game_version).filter(|version| *version != 0),
        types: Unique(types.collect_tree()),
        objects: Objects::new(&file.records, labels),
        reverts: Unique::default(),
        uids: None,
        model: None,
    };
    match &file.head {
        Head::Scene => {}
        Head::Prefab(head) => {
            document.prefabric = Role::Prefab;
            document.key = Some(InPlace(head.key.clone()));
            document.former_keys = head.former_keys.iter().cloned().map(InPlace).collect();
            document.root = Some(head.root);
            document.patches = head.patches.clone().map(OneLine);
            document.model = head.model.clone();
        }
        Head::SaveGame(SaveHead { uids, reverts }) => {
            let spelled = reverts.iter().map(|(uuid, attrs)| (*uuid, attrs.iter().cloned().map(Spelled).collect()));
            document.reverts = Unique(spelled.collect_tree());
            document.prefabric = Role::Save;
            document.uids = (uids.max != 0 || !uids.pairs.is_empty())
                .then(|| Uids { max: uids.max, pairs: Unique(uids.pairs.iter().copied().collect_tree()) });
        }
    }
    document
}

/// The lowest format that has all that the file says.
fn lowest_version(file: &LayerFile) -> Version {
    let has_stamps = |tag: &Option<Arc<TypeTag>>| tag.as_ref().is_some_and(|tag| !tag.converted.is_empty());
    let is_stamped = |value: &Value| matches!(value, Value::Typed(typed) if has_stamps(&typed.tag));
    let is_new_key = |key: &FieldKey| matches!(key.unit, Unit::Index(_) | Unit::Part(_) | Unit::Driven);
    let is_new_entry = |(key, value): &(FieldKey, Value)| {
        is_new_key(key) || (matches!(key.unit, Unit::After(_)) && value.entries().is_some()) || value.any(&is_stamped)
    };
    let is_new = |record: &Record| {
        let has_object_fields = record.ty.is_none() && !record.fields.is_empty();
        has_stamps(&record.ty)
            || has_object_fields
            || record.leaves
            || record.neighbours.is_some()
            || record.fields.iter().any(is_new_entry)
    };
    let has_new_head = match &file.head {
        Head::Scene => false,
        Head::Prefab(head) => head.patches.is_some(),
        Head::SaveGame(head) => {
            head.reverts.values().flatten().any(|it| matches!(it, Attr::Field(key) if is_new_key(key)))
        }
    };
    Version(if has_new_head || file.records.values().any(is_new) { 2 } else { 1 })
}

fn labels(records: &Records) -> Labels<'_> {
    let tags: BTreeSet<&TypeTag> = records.values().filter_map(|record| record.ty.as_deref()).collect_tree();
    let tags = Vec::from_iter(tags);
    let numbered = tags.chunk_by(|a, b| a.name == b.name).flat_map(|namesakes| namesakes.iter().zip(1..));
    numbered
        .map(|(tag, number)| {
            (*tag, if number == 1 { tag.name.clone() } else { format!("{}#{number}", tag.name).into() })
        })
        .collect_tree()
}

/// The `objects` of a document. An entry is far larger than its records, so each is made only while it is written.
pub struct Objects<'a> {
    labels: Labels<'a>,
    /// Everything but the components that are listed in their objects, in order, and whether it is listed in the
    /// instance before it. One with no record is there only to hold components.
    outer: Vec<(Id, Option<&'a Record>, bool)>,
    /// The components that are listed in their objects, after the ID of that, in order.
    components: Vec<(Id, Id, &'a Record)>,
}

impl<'a> Objects<'a> {
    fn new(records: &'a Records, labels: Labels<'a>) -> Self {
        let is_filed_in_instance = |id: Id| {
            id.is_member() && records.get(&Id::own(id.owner)).is_some_and(|owner| owner.own && owner.instance.is_some())
        };
        // An override with nothing but components reads as no record, so an empty record cannot hold any.
        let holds_components = |id: Id| match records.get(&id) {
            Some(record) => record.ty.is_none() && (record.own || *record != Record::default()),
            None => is_filed_in_instance(id),
        };
        let (mut outer, mut components) = (Vec::new(), Vec::new());
        for (id, record) in records {
            match record.parent_id().filter(|object| record.own && record.ty.is_some() && holds_components(*object)) {
                Some(object) => {
                    components.push((object, *id, record));
                    if object.is_member() && !records.contains_key(&object) {
                        outer.push((object, None, true));
                    }
                }
                None => outer.push((*id, Some(record), is_filed_in_instance(*id))),
            }
        }
        outer.order_by_key(|(id, ..)| *id);
        outer.dedup_by_key(|(id, ..)| *id);
        components.order_by_key(|(object, id, _)| (*object, *id));
        Self { labels, outer, components }
    }
}

impl Serialize for Objects<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut components = self.components.iter().peekable();
        let mut with_components = |(id, record, _): &(Id, Option<&Record>, bool)| {
            let mut holder = entry(*id, record.unwrap_or(&Record::default()), &self.labels);
            while let Some((_, component, record)) = components.next_if(|(object, ..)| object == id) {
                let mut entry = entry(*component, record, &self.labels);
                // Its place says what the parent is, but not the parent's label.
                entry.parent.take_if(|parent| parent.0.label.is_none());
                holder.components.push(entry);
            }
            holder
        };
        let groups = || self.outer.chunk_by(|_, (.., is_filed_in_instance)| *is_filed_in_instance);
        let mut list = out.serialize_seq(Some(groups().count()))?;
        for group in groups() {
            let mut object = with_components(&group[0]);
            for member in &group[1..] {
                let entry = RecordEntry { target: None, member: Some(member.0.member), ..with_components(member) };
                object.overrides.push(entry);
            }
            list.serialize_element(&object)?;
        }
        list.end()
    }
}

fn entry(id: Id, record: &Record, labels: &Labels) -> RecordEntry {
    let fields = record.fields.iter().map(|(key, value)| (Spelled(key.clone()), OneLine(value.clone())));
    let (pins, steps) = record.instance.as_ref().map(|instance| id_map(id.owner, &instance.ids)).unwrap_or_default();
    RecordEntry {
        id: record.own.then_some(id.owner),
        member: None,
        target: (!record.own).then_some(Spelled(id)),
        label: record.label.clone(),
        name: record.name.clone(),
        ty: record.ty.as_deref().map(|tag| labels[tag].clone()),
        prefab: record.instance.as_ref().map(|instance| OneLine(instance.prefab.clone())),
        parent: record.parent.clone().filter(|parent| parent.id != TOP).map(InPlace),
        leaves: record.leaves,
        among: record.neighbours.as_ref().map(|among| OneLine(among.to_vec())),
        after: record.position.map(|position| position.anchor).filter(|anchor| *anchor != Anchor::End).map(Spelled),
        order: record.position.map(|position| Rank(position.rank)),
        removed: record.removed,
        visible: record.visible,
        translation: record.translation.map(Vector).map(OneLine),
        rotation: record.rotation.map(Vector).map(OneLine),
        scale: record.scale.map(Vector).map(OneLine),
        fields: Unique(fields.collect_tree()),
        components: Vec::new(),
        overrides: Vec::new(),
        pins,
        steps,
    }
}

fn id_map(instance: Uuid, ids: &IdMap) -> (Unique<Uuid, Uuid>, Vec<StepEntry>) {
    let mut steps = ids.steps(instance);
    if let [only] = &mut steps[..]
        && only.seed == Some(instance)
    {
        return (Unique(std::mem::take(&mut only.pins)), Vec::new());
    }
    (Unique::default(), steps.into_iter().map(|step| StepEntry { seed: step.seed, pins: Unique(step.pins) }).collect())
}
