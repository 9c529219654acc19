//! Saving: what the collection says now that its level did not.

use std::collections::BTreeSet;

use hashbrown::HashSet;
use uuid::Uuid;

use super::{ByUuid, Flat, Game, Located, Save, Shelved, is_same_type, pinned};
use super::{list_order, reverts, sibling_order};
use crate::base::{CollectTree, OrderBy, Result, Str};
use crate::edit::{Editor, unsaved_owners};
use crate::format::Reverts;
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, ObjectField, Record, Unit, identified};
use crate::schema::Value;

impl Game {
    /// Includes the runtime writes, and leaves the collection as it is. The game has been migrated to its types.
    pub fn save(&self, editor: &Editor) -> Result<Save> {
        let (live, left_out) = self.live(editor)?;
        let level = &self.level.records;
        let (mut records, mut reverts) = (ByUuid::new(), Reverts::new());

        for (uuid, record) in live.records.iter().filter(|(uuid, record)| self.is_made_by_game(**uuid, record)) {
            records.insert(*uuid, record.clone());
        }
        let made: HashSet<Uuid> = records.keys().copied().collect();
        let made_members: HashSet<Uuid> = pinned(records.values()).collect();
        let is_gone = |uuid: &Uuid| {
            level.get(uuid).is_some_and(|record| record.own)
                && !live.records.get(uuid).is_some_and(|record| record.own)
                && !made_members.contains(uuid)
        };

        let nothing = Record::default();
        let added = live.records.keys().filter(|uuid| !level.contains_key(*uuid));
        for uuid in level.keys().chain(added).filter(|uuid| !made.contains(*uuid) && !left_out.contains(*uuid)) {
            // A level's own thing that the game has moved into a prefab starts anew as a member.
            let before = level.get(uuid).filter(|before| !(before.own && made_members.contains(uuid)));
            let (change, reverted) = match (before, live.records.get(uuid)) {
                (Some(before), _) if is_gone(uuid) => {
                    let goes_with_object =
                        before.ty.is_some() && before.parent_id().is_some_and(|on| is_gone(&on.owner));
                    (Record { removed: !goes_with_object, ..self.blank(before) }, BTreeSet::new())
                }
                (Some(before), Some(now)) if is_same_type(before, now) => {
                    self.compare(editor, &live, *uuid, before, now)
                }
                (_, Some(now)) => (now.clone(), BTreeSet::new()),
                (Some(before), None) => {
                    let instance = self.level.members.get(uuid).map(|id| id.owner);
                    if instance.is_some_and(|instance| is_gone(&instance) || left_out.contains(&instance)) {
                        continue;
                    }
                    self.compare(editor, &live, *uuid, before, &nothing)
                }
                (None, None) => continue,
            };
            // A record that sets nothing still tells the version of the type that its reverted fields belong to.
            if !change.says_nothing() || !reverted.is_empty() {
                records.insert(*uuid, change);
            }
            reverts.extend((!reverted.is_empty()).then_some((*uuid, reverted)));
        }

        let is_as_loaded = self.plain_reverts.as_ref() == Some(&reverts) && records == self.loaded;
        let is_portable = !is_as_loaded && self.make_portable(editor, &live, &mut records, &mut reverts);
        if !is_as_loaded {
            self.add_tombstones(editor, &mut records);
        }

        for Shelved { record, orphan } in self.still_shelved(editor.collection) {
            let written = records.entry(orphan.id).or_insert_with(|| record.clone());
            if is_same_type(written, record) {
                for attr in record.attrs() {
                    written.copy(record, &attr);
                }
            }
        }
        // The members of the game's own instances are named as in a scene, so that they follow their prefab.
        let name = |id: Id| live.members.get(&id.owner).copied().filter(|id| made.contains(&id.owner)).unwrap_or(id);
        // So is what a swap has matched with a member of an earlier swap, since no prefab has that.
        let match_name =
            |id: Id| live.members.get(&id.owner).copied().filter(|it| is_swapped_in(editor, *it)).unwrap_or(name(id));
        let named = |(uuid, record): (Uuid, Record)| {
            let mut renamed = record.renamed(name);
            if let Some(swap) = record.swap_value() {
                renamed
                    .fields
                    .put(ObjectField::Swap.key(), Some(swap.map_references(&mut |it| Some(match_name(it.id).into()))));
            }
            (name(Id::own(uuid)), renamed)
        };
        drop(live.records);
        let records = records.into_iter().map(named).collect_large_tree();
        Ok(Save { records, reverts, is_portable })
    }

    /// Restates what depends on the level's structure. Returns whether the save has any such thing.
    fn make_portable(&self, editor: &Editor, live: &Flat, records: &mut ByUuid, reverts: &mut Reverts) -> bool {
        // A member whose overrides were all reverted is in the live layer no more.
        let mut unlisted: HashSet<Uuid> = reverts.keys().copied().collect();
        unlisted.retain(|uuid| editor.collection.locate(live.id(*uuid)).is_none());
        let found = match unlisted.is_empty() {
            true => Default::default(),
            false => editor.collection.members_among(&unlisted, true),
        };
        let locate = |uuid: &Uuid| editor.collection.locate(found.get(uuid).copied().unwrap_or(live.id(*uuid)));
        // Most records say only where a thing stands in space, which no structure changes.
        let is_structured = |(uuid, record): &(&Uuid, &Record)| {
            record.own
                || record.ty.is_some()
                || record.parent.is_some()
                || record.position.is_some()
                || reverts.contains_key(*uuid)
        };
        let located: Located =
            records.iter().filter(is_structured).filter_map(|(uuid, _)| Some((*uuid, locate(uuid)?))).collect();

        list_order::describe(editor, &self.level.records, &self.loaded, reverts, &located, records);
        sibling_order::describe(editor.collection, &self.loaded, reverts, &located, records);
        reverts::describe(editor, &located, records, reverts);
        let orders = |record: &Record| record.position.is_some() || list_order::moves_elements(record);
        !reverts.is_empty() || records.values().any(orders)
    }

    /// The layer with the runtime writes in it, and the owners that are marked "do not save" or lie under one.
    fn live(&self, editor: &Editor) -> Result<(Flat, HashSet<Uuid>)> {
        let (layer, left_out, captured) =
            (editor.collection.layer(), unsaved_owners(editor.collection), editor.captured(None)?);
        let captured_records = captured.iter().filter_map(|(id, record)| Some((id, record?)));
        let mut records: Vec<(Id, &Record)> = captured_records.chain(layer.iter()).collect();
        records.retain(|(id, _)| !left_out.contains(&id.owner));
        records.order_by_key(|(id, _)| *id);
        records.dedup_by_key(|(id, _)| *id);
        let mut live = Flat::of_sorted(&records, &self.level.records);
        for record in live.records.values_mut() {
            record.migrate(editor.schema);
        }
        Ok((live, left_out))
    }

    /// Whether the save must hold the whole thing: a spawn, or what the game has unpacked or made a prefab of.
    fn is_made_by_game(&self, uuid: Uuid, now: &Record) -> bool {
        let is_the_same = |before: &Record| {
            let [old, new] = [before, now].map(|record| record.instance.as_ref().map(|it| (it.prefab.id, &it.ids)));
            before.own && old == new && is_same_type(before, now)
        };
        let was_loaded_whole = self.loaded.get(&uuid).is_some_and(|loaded| loaded.own);
        now.own && (was_loaded_whole || !self.level.records.get(&uuid).is_some_and(is_the_same))
    }

    /// An override on the level's thing that sets nothing yet.
    fn blank(&self, before: &Record) -> Record {
        let label = |record: &Record| -> Option<Str> { record.name.clone().or_else(|| record.label.clone()) };
        let object = || self.level.records.get(&before.parent_id().filter(|_| before.ty.is_some())?.owner);
        Record { ty: before.ty.clone(), label: label(before).or_else(|| label(object()?)), ..Record::default() }
    }

    /// What to set, and what to revert, to turn the level's record into the game's.
    fn compare(
        &self,
        editor: &Editor,
        live: &Flat,
        uuid: Uuid,
        before: &Record,
        now: &Record,
    ) -> (Record, BTreeSet<Attr>) {
        let (mut change, mut reverted) = (self.blank(before), BTreeSet::new());
        let was_set = |attr: &Attr| self.loaded.get(&uuid).is_some_and(|loaded| loaded.has(attr));
        for attr in now.attrs() {
            match &attr {
                // The level's insertion may since have moved into a prefab, so the save edits it as an inherited one.
                Attr::Field(key @ FieldKey { unit: Unit::Added(element), path }) if before.has(&attr) => {
                    let edit = FieldKey::new(path, Unit::Element(*element));
                    if !now.agrees(before, &attr) || was_set(&Attr::Field(edit.clone())) {
                        change.fields.put(edit, now.fields.get(key).cloned());
                    }
                }
                _ if !now.agrees(before, &attr) || was_set(&attr) => change.copy(now, &attr),
                _ => {}
            }
        }
        let id = live.members.get(&uuid).or(self.level.members.get(&uuid)).copied().unwrap_or(Id::own(uuid));
        for attr in before.attrs().filter(|attr| !now.has(attr)) {
            let Attr::Field(key) = &attr else {
                reverted.insert(attr);
                continue;
            };
            let sibling = |unit| FieldKey::new(&key.path, unit);
            match &key.unit {
                // An insertion that the game has moved into a prefab is only reverted: the element is still there.
                Unit::Added(element) if inherits_element(editor, id, &key.path, *element) == Some(false) => {
                    change.fields.put(sibling(Unit::Removed(*element)), Some(Value::Bool(true)));
                }
                Unit::After(element) if change.fields.get(&sibling(Unit::Removed(*element))).is_some() => {}
                Unit::Entry(name) if inherits_entry(editor, id, &key.path, name) == Some(false) => {
                    change.fields.put(key.clone(), Some(Value::Null));
                }
                _ => _ = reverted.insert(attr),
            }
        }
        (change, reverted)
    }
}

fn is_swapped_in(editor: &Editor, member: Id) -> bool {
    let instance = editor.collection.layer().own(member.owner).and_then(|owner| owner.instance.as_ref());
    instance
        .and_then(|it| editor.prefabs.template(&it.prefab))
        .is_some_and(|it| it.shape.index_of(member.member).is_none())
}

/// Whether a bag has this entry below the collection's layer. `None` if there is no such bag.
pub(super) fn inherits_entry(editor: &Editor, component: Id, path: &str, name: &str) -> Option<bool> {
    Some(inherited(editor, component, path)?.get(name).is_some())
}

/// As `inherits_entry`, for an element of a list.
fn inherits_element(editor: &Editor, component: Id, path: &str, element: Uuid) -> Option<bool> {
    Some(identified(&inherited(editor, component, path)?).iter().any(|(id, _)| *id == element))
}

fn inherited(editor: &Editor, component: Id, path: &str) -> Option<Value> {
    let (loc, resolver) = (editor.collection.locate(component)?, editor.collection.resolver(editor.schema));
    Some(resolver.inherited(loc, resolver.type_of(loc)?.leaf(path)?))
}
