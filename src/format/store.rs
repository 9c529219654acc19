//! From records to a document: what is filed under what, in canonical order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use uuid::Uuid;

use super::document::{Document, RecordEntry, Role, StepEntry, TypeEntry, Uids};
use super::scalars::{Rank, Spelled, Vector, Version};
use super::strict::{InPlace, Unique};
use super::{Head, LayerFile, SaveHead};
use crate::base::Str;
use crate::identity::{Id, IdMap};
use crate::layer::{Anchor, FieldKey, Record, Records, Unit};
use crate::schema::{OneLine, TypeTag, Value};

type Labels<'a> = BTreeMap<&'a TypeTag, Str>;

pub fn document(file: &LayerFile) -> Document {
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
        game_version: Some(file.game_version).filter(|version| *version != 0),
        types: Unique(types.collect()),
        objects: entries(&file.records, &labels),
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
            document.model = head.model.clone();
        }
        Head::SaveGame(SaveHead { uids, reverts }) => {
            let spelled = reverts.iter().map(|(uuid, attrs)| (*uuid, attrs.iter().cloned().map(Spelled).collect()));
            document.reverts = Unique(spelled.collect());
            document.prefabric = Role::Save;
            document.uids = (uids.max != 0 || !uids.pairs.is_empty())
                .then(|| Uids { max: uids.max, pairs: Unique(uids.pairs.iter().copied().collect()) });
        }
    }
    document
}

/// Format 2 adds what conversions leave behind: stamps, and values for one element of an array.
fn lowest_version(file: &LayerFile) -> Version {
    let has_stamps = |tag: &Option<Arc<TypeTag>>| tag.as_ref().is_some_and(|tag| !tag.converted.is_empty());
    let is_stamped = |value: &Value| matches!(value, Value::Typed(typed) if has_stamps(&typed.tag));
    let is_index = |key: &FieldKey| matches!(key.unit, Unit::Index(_));
    let is_new = |record: &Record| {
        has_stamps(&record.ty) || record.fields.iter().any(|(key, value)| is_index(key) || value.any(&is_stamped))
    };
    Version(if file.records.values().any(is_new) { 2 } else { 1 })
}

fn labels(records: &Records) -> Labels<'_> {
    let tags: BTreeSet<&TypeTag> = records.values().filter_map(|record| record.ty.as_deref()).collect();
    let tags = Vec::from_iter(tags);
    let numbered = tags.chunk_by(|a, b| a.name == b.name).flat_map(|namesakes| namesakes.iter().zip(1..));
    numbered
        .map(|(tag, number)| {
            (*tag, if number == 1 { tag.name.clone() } else { format!("{}#{number}", tag.name).into() })
        })
        .collect()
}

fn entries(records: &Records, labels: &Labels) -> Vec<RecordEntry> {
    let is_filed_in_instance = |id: Id| {
        id.is_member() && records.get(&Id::own(id.owner)).is_some_and(|owner| owner.own && owner.instance.is_some())
    };
    // An override with nothing but components reads as no record, so an empty record cannot hold any.
    let holds_components = |id: Id| match records.get(&id) {
        Some(record) => record.ty.is_none() && *record != Record::default(),
        None => is_filed_in_instance(id),
    };
    let mut components = BTreeMap::<Id, Vec<RecordEntry>>::new();
    let mut outer = BTreeMap::<Id, Option<&Record>>::new();
    for (id, record) in records {
        match record.parent_id().filter(|object| record.own && record.ty.is_some() && holds_components(*object)) {
            Some(object) => {
                let mut entry = entry(*id, record, labels);
                // Its place says what the parent is, but not the parent's label.
                entry.parent.take_if(|parent| parent.0.label.is_none());
                components.entry(object).or_default().push(entry);
                outer.entry(object).or_default();
            }
            None => _ = outer.insert(*id, Some(record)),
        }
    }
    let mut objects = Vec::<RecordEntry>::new();
    for (id, record) in outer {
        let mut entry = entry(id, record.unwrap_or(&Record::default()), labels);
        entry.components = components.remove(&id).unwrap_or_default();
        // IDs sort by owner, the owner first, so the instance is the last entry.
        match objects.last_mut().filter(|_| is_filed_in_instance(id)) {
            Some(instance) => instance.overrides.push(RecordEntry { target: None, member: Some(id.member), ..entry }),
            None => objects.push(entry),
        }
    }
    objects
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
        parent: record.parent.clone().map(InPlace),
        after: record.position.map(|position| position.anchor).filter(|anchor| *anchor != Anchor::End).map(Spelled),
        order: record.position.map(|position| Rank(position.rank)),
        removed: record.removed,
        visible: record.visible,
        translation: record.translation.map(Vector).map(OneLine),
        rotation: record.rotation.map(Vector).map(OneLine),
        scale: record.scale.map(Vector).map(OneLine),
        fields: Unique(fields.collect()),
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
