//! From a document to records, refusing entries that stand where they mean nothing.

use std::mem::take;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Deserializer};
use uuid::Uuid;

use super::check;
use super::document::{Document, Heading, RecordEntry, Role, TypeEntry, Uids, each_entry};
use super::fault::{Fault, Place};
use super::{Head, LayerFile, PrefabHead, SaveHead, SavedUids};
use crate::base::{CollectTree, Result, Str, memory};
use crate::identity::{Id, IdMap, IdStep, PrefabRef};
use crate::layer::{Anchor, FieldKey, Instance, Position, Record, RecordList, TOP};
use crate::schema::TypeTag;

pub fn identity(heading: Heading) -> Result<Option<(Uuid, PrefabHead)>, Fault> {
    check::uuid("id", heading.id)?;
    if heading.prefabric != Role::Prefab {
        let given = [
            ("key", heading.key.is_some()),
            ("former_keys", !heading.former_keys.is_empty()),
            ("root", heading.root.is_some()),
            ("patches", heading.patches.is_some()),
        ];
        return match given.iter().find(|(_, is_given)| *is_given) {
            Some((key, _)) => Err(Fault::damaged(key, format!("only a prefab has `{key}`"))),
            None => Ok(None),
        };
    }
    let (Some(key), Some(root)) = (heading.key, heading.root) else {
        return Err(Fault::damaged("prefabric", "a prefab needs a `key` and a `root`"));
    };
    check::uuid("root", root)?;
    let former_keys = heading.former_keys.into_iter().map(|key| key.0).collect();
    Ok(Some((
        heading.id,
        PrefabHead { key: key.0, former_keys, root, patches: heading.patches.map(|it| it.0), model: None },
    )))
}

pub fn layer(document: Document<Loader>) -> Result<LayerFile<RecordList>, Fault> {
    let Document {
        prefabric,
        format,
        id,
        key,
        former_keys,
        root,
        patches,
        game_version,
        types,
        objects,
        reverts,
        uids,
        model,
    } = document;
    let head =
        match identity(Heading { prefabric, _format: format, id, key, former_keys, root, patches, game_version })? {
            _ if uids.is_some() && prefabric != Role::Save => {
                return Err(Fault::damaged("uids", "only a save game has `uids`"));
            }
            _ if !reverts.is_empty() && prefabric != Role::Save => {
                return Err(Fault::damaged("reverts", "only a save game has `reverts`"));
            }
            Some((_, head)) => Head::Prefab(PrefabHead { model, ..head }),
            None if model.is_some() => return Err(Fault::damaged("model", "only a prefab has `model`")),
            None if prefabric == Role::Save => Head::SaveGame(SaveHead {
                uids: uids.map(saved_uids).transpose()?.unwrap_or_default(),
                reverts: reverts
                    .0
                    .into_iter()
                    .map(|(uuid, attrs)| (uuid, attrs.into_iter().map(|attr| attr.0).collect_tree()))
                    .collect_tree(),
            }),
            None => Head::Scene,
        };
    let mut tags = HashMap::new();
    for (label, entry) in types.0 {
        let Some(name) = type_name(&label) else {
            return Err(Fault::damaged(format_args!("types/{label}"), format!("{label:?} is not the name of a type")));
        };
        let TypeEntry { version, uses, converted } = entry.0;
        let tag = TypeTag { name: name.into(), version, uses: uses.0, converted: converted.into_iter().collect_tree() };
        tags.insert(label, Arc::new(tag));
    }
    let records = objects.finish(&tags, &head)?;
    Ok(LayerFile { id, game_version: game_version.unwrap_or(0), head, records })
}

fn saved_uids(Uids { max, pairs }: Uids) -> Result<SavedUids, Fault> {
    for (uid, uuid) in &pairs.0 {
        check::uuid(format_args!("uids/pairs/{uid}"), *uuid)?;
        if !(1..=max).contains(uid) {
            let message = format!("UID {uid} is not between 1 and the max, {max}");
            return Err(Fault::damaged(format_args!("uids/pairs/{uid}"), message));
        }
    }
    Ok(SavedUids { max, pairs: pairs.0.into_iter().collect() })
}

/// The name in `Name` or `Name#2`.
fn type_name(label: &str) -> Option<&str> {
    let (name, number) = label.split_once('#').unwrap_or((label, "1"));
    (!name.is_empty() && !name.contains('\0') && number.parse::<u32>().is_ok()).then_some(name)
}

/// The `objects` of a document, as records. An entry is far larger than its records, so none is kept.
#[derive(Default)]
pub struct Loader {
    /// Each label of a type, as a type that `types` does not list, and where it first came. `types` may come later.
    tags: HashMap<Str, (Arc<TypeTag>, Place)>,
    /// The first fault. The parser goes on, since its own errors and the heading's come first.
    fault: Option<Fault>,
    /// What many records say alike, so that they can share one copy.
    texts: HashSet<Str>,
    plain_instances: HashMap<PrefabRef, Arc<Instance>>,
    records: RecordList,
    /// Where each of `records` stands.
    places: Vec<Place>,
    /// The entries that are there only to hold components. They are no records.
    holders: HashSet<Id>,
}

impl<'de> Deserialize<'de> for Loader {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (mut loader, mut objects) = (Loader::default(), 0..);
        each_entry(input, |entry| {
            if loader.fault.is_none() {
                loader.reserve_for(&entry)?;
                loader.fault = loader.add_object(objects.next().unwrap_or_default(), entry).err();
            }
            Ok(())
        })?;
        Ok(loader)
    }
}

impl Loader {
    fn reserve_for(&mut self, entry: &RecordEntry) -> Result<()> {
        let count = |entry: &RecordEntry| 1 + entry.components.len();
        let more = count(entry) + entry.overrides.iter().map(count).sum::<usize>();
        if self.records.capacity() - self.records.len() < more {
            memory::check_each(self.records.len() + more, 3 * size_of::<(Id, Record, Place)>())?;
            self.records.reserve(more);
            self.places.reserve(more);
        }
        Ok(())
    }

    fn add_object(&mut self, object: usize, entry: RecordEntry) -> Result<(), Fault> {
        let place = Place { object, member: None, component: None };
        let Some(id) = entry.id.map(Id::own).or(entry.target.as_ref().map(|target| target.0)) else {
            return Err(place.fault("member", "an entry with `member` belongs in the `overrides` of an instance"));
        };
        self.add(id, entry, place, None)
    }

    /// `listed` has the document's `types`.
    fn finish(mut self, listed: &HashMap<Str, Arc<TypeTag>>, head: &Head) -> Result<RecordList, Fault> {
        let unknown =
            self.tags.iter().filter(|(label, _)| !listed.contains_key(*label) && type_name(label) != Some(label));
        if let Some((label, (_, place))) =
            unknown.min_by_key(|(_, (_, place))| (place.object, place.member, place.component))
        {
            return Err(place.fault("type", format!("{label:?} is neither in `types` nor the name of a type")));
        }
        self.fault.map_or(Ok(()), Err)?;
        for tag in self.records.values_mut().filter_map(|record| record.ty.as_mut()) {
            *tag = listed.get(&tag.name).unwrap_or(tag).clone();
        }
        check::file(head, &self.records, &self.places)?;
        if !self.holders.is_empty() {
            self.records.retain(|id, _| !self.holders.contains(id));
        }
        Ok(self.records)
    }

    /// Recurses twice at most: into an instance's overrides, and into an object's components.
    fn add(&mut self, id: Id, mut entry: RecordEntry, place: Place, object: Option<Id>) -> Result<(), Fault> {
        if self.records.contains_key(&id) {
            return Err(place.fault(check::id_key(entry.id.is_some(), place), format!("duplicate ID {id}")));
        }
        let (components, overrides) = (take(&mut entry.components), take(&mut entry.overrides));
        let mut record = self.record(id, entry, place)?;
        if let Some(object) = object {
            if record.ty.is_none() {
                return Err(place.fault("id", format!("component {id} has no `type`")));
            }
            if record.parent.get_or_insert(object.into()).id != object {
                return Err(place.fault("parent", format!("component {id} is listed in {object} but names another")));
            }
        }
        check::record(id, &record, place)?;
        if !components.is_empty() && record.ty.is_some() {
            return Err(place.fault("components", format!("{id} is a component, and only an object has `components`")));
        }
        if !overrides.is_empty() && record.instance.is_none() {
            return Err(place.fault("overrides", format!("{id} has `overrides` but no `prefab`")));
        }
        if !components.is_empty() && !record.own && record == Record::default() {
            self.holders.insert(id);
        }
        self.records.insert(id, record);
        self.places.push(place);
        for (index, entry) in components.into_iter().enumerate() {
            let place = Place { component: Some(index), ..place };
            let uuid = entry.id.ok_or_else(|| place.fault("id", "an entry in `components` needs an `id`"))?;
            self.add(Id::own(uuid), entry, place, Some(id))?;
        }
        for (index, entry) in overrides.into_iter().enumerate() {
            let place = Place { member: Some(index), ..place };
            let member =
                entry.member.ok_or_else(|| place.fault("member", "an entry in `overrides` needs a `member`"))?;
            check::uuid(format_args!("{place}/member"), member)?;
            self.add(Id::member(id.owner, member), entry, place, None)?;
        }
        Ok(())
    }

    fn record(&mut self, id: Id, mut entry: RecordEntry, place: Place) -> Result<Record, Fault> {
        let position = (entry.order.is_some() || entry.after.is_some()).then(|| Position {
            anchor: entry.after.take().map_or(Anchor::End, |anchor| anchor.0),
            rank: entry.order.take().map_or(0.0, |rank| rank.0),
        });
        if entry.leaves && (entry.id.is_some() || entry.ty.is_some()) {
            return Err(place.fault("leaves", format!("{id} is no member object, and only that has `leaves`")));
        }
        if let Some(parent) = &entry.parent {
            check::id(format_args!("{place}/parent"), parent.0.id)?;
        }
        Ok(Record {
            own: entry.id.is_some(),
            instance: instance(id, &mut entry, place)?.map(|instance| self.shared_instance(instance)),
            ty: entry.ty.map(|label| self.tag(label, place)),
            label: entry.label.map(|label| self.shared_text(label)),
            name: entry.name,
            visible: entry.visible,
            translation: entry.translation.map(|vector| vector.0.0),
            rotation: entry.rotation.map(|vector| vector.0.0),
            scale: entry.scale.map(|vector| vector.0.0),
            parent: entry.parent.map(|parent| parent.0).or(entry.leaves.then(|| TOP.into())),
            leaves: entry.leaves,
            neighbours: entry.among.map(|among| Arc::new(among.0)),
            position,
            removed: entry.removed,
            do_not_save: false,
            fields: entry.fields.0.into_iter().map(|(key, value)| (self.shared_key(key.0), value.0)).collect(),
        })
    }

    fn shared_text(&mut self, text: Str) -> Str {
        self.texts.get_or_insert(text).clone()
    }

    fn shared_key(&mut self, key: FieldKey) -> FieldKey {
        FieldKey { path: self.shared_text(key.path), unit: key.unit }
    }

    fn shared_instance(&mut self, instance: Instance) -> Arc<Instance> {
        match instance.ids.is_plain() {
            true => self.plain_instances.entry(instance.prefab.clone()).or_insert_with(|| Arc::new(instance)).clone(),
            false => Arc::new(instance),
        }
    }

    fn tag(&mut self, label: Str, place: Place) -> Arc<TypeTag> {
        let unlisted = |label: &Str| (Arc::new(TypeTag::new(label.clone(), TypeTag::UNLISTED)), place);
        self.tags.entry(label).or_insert_with_key(unlisted).0.clone()
    }
}

fn instance(id: Id, entry: &mut RecordEntry, place: Place) -> Result<Option<Instance>, Fault> {
    let (pins, steps) = (take(&mut entry.pins).0, take(&mut entry.steps));
    let Some(prefab) = entry.prefab.take() else {
        if pins.is_empty() && steps.is_empty() {
            return Ok(None);
        }
        let key = if steps.is_empty() { "pins" } else { "steps" };
        return Err(place.fault(key, format!("{id} has `{key}` but no `prefab`")));
    };
    check::uuid(format_args!("{place}/prefab"), prefab.0.id)?;
    if !pins.is_empty() && !steps.is_empty() {
        return Err(place.fault("steps", format!("{id} has both `pins` and `steps`")));
    }
    for (from, to) in &pins {
        [from, to].into_iter().try_for_each(|uuid| check::uuid(format_args!("{place}/pins/{from}"), *uuid))?;
    }
    for (index, step) in steps.iter().enumerate() {
        let mut uuids = step.seed.iter().chain(step.pins.0.iter().flat_map(|(from, to)| [from, to]));
        uuids.try_for_each(|uuid| check::uuid(format_args!("{place}/steps/{index}"), *uuid))?;
    }
    let steps = if steps.is_empty() {
        vec![IdStep { seed: Some(id.owner), pins }]
    } else {
        steps.into_iter().map(|step| IdStep { seed: step.seed, pins: step.pins.0 }).collect()
    };
    Ok(Some(Instance { prefab: prefab.0, ids: IdMap::new(id.owner, steps) }))
}
