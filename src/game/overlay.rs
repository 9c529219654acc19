//! The records of a level with a save laid over them, and the IDs that their UUIDs have in today's level.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::reverts::{Doubt, witness};
use super::tombstones::superseded_members;
use super::{ByUuid, Flat, Save, Shelved, is_same_type, pinned, uuid_of};
use crate::base::loops::find_loops;
use crate::base::{Attribute, CollectTree, Entry, EntryKind, Result, fail};
use crate::collection::{Library, Recipe};
use crate::format::Reverts;
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Record, Records, TOP, Unit};

pub(super) struct Overlay<'a> {
    level: &'a Flat,
    pub save: Flat,
    merged: ByUuid,
    /// The members that something names, and that a loaded prefab brings.
    found: HashMap<Uuid, Id>,
    pub shelved: Vec<Shelved>,
    /// The reverts that took effect, and those that may not give what the game showed.
    pub reverted: Reverts,
    pub doubts: Vec<Doubt>,
    pub tombstones: ByUuid,
}

impl<'a> Overlay<'a> {
    pub fn new(level: &'a Flat, save: &Save, library: &dyn Library) -> Result<Self> {
        let (reverts, saved) = (&save.reverts, Flat::new(&save.records, &level.records));
        let (found, shelved, reverted, doubts, tombstones) = Default::default();
        let merged = level.records.clone();
        let mut this = Self { level, save: saved, merged, found, shelved, reverted, doubts, tombstones };
        this.merge(reverts);
        this.find_members(library);
        this.settle_reverts(save);
        this.set_tombstones_aside(library);
        this.shelve_moves_to_nowhere();
        this.shelve_loops(reverts)?;
        Ok(this)
    }

    fn merge(&mut self, reverts: &Reverts) {
        for uuid in pinned(self.save.records.values()) {
            if self.merged.get(&uuid).is_some_and(|record| record.own) {
                self.merged.remove(&uuid);
            }
        }
        for (uuid, attrs) in reverts {
            if let Some(record) = self.merged.get_mut(uuid) {
                for attr in attrs {
                    record.clear(attr);
                }
            }
        }
        for (uuid, saved) in &self.save.records {
            match self.merged.get_mut(uuid).filter(|_| !saved.own) {
                Some(record) if is_same_type(record, saved) => lay(record, saved),
                Some(record) if record.own => {
                    let message = format!("{:?} (it has another type in the level)", describe(*uuid, saved));
                    let orphan = Entry { id: *uuid, ..Entry::new(EntryKind::OrphanLostTarget, message) };
                    self.shelved.push(Shelved { record: saved.clone(), orphan });
                }
                _ => _ = self.merged.insert(*uuid, saved.clone()),
            }
        }
    }

    fn find_members(&mut self, library: &dyn Library) {
        let mut named: HashSet<Uuid> = self.merged.keys().copied().collect();
        for record in self.merged.values().chain(self.level.records.values()) {
            named.extend(record.parent_id().map(|parent| parent.owner));
            record.visit_targets(&mut |target| _ = named.insert(target.owner));
        }
        let mut templates = HashMap::new();
        // A member that outlived its destroyed instance is found in what the game made of it, so that comes later.
        let instances = self.merged.iter().filter_map(|(uuid, record)| Some((*uuid, record.instance.as_ref()?)));
        let (destroyed, others): (Vec<_>, Vec<_>) = instances.partition(|(owner, _)| self.is_removed(owner));
        for (owner, instance) in destroyed.into_iter().chain(others) {
            let template =
                templates.entry(instance.prefab.clone()).or_insert_with(|| library.template(&instance.prefab));
            let members = template.iter().flat_map(|template| &template.shape.members.raw[1..]);
            let ids = members.map(|member| (instance.ids.map(owner, member.uuid), Id::member(owner, member.uuid)));
            self.found.extend(ids.filter(|(uuid, _)| named.contains(uuid)));
        }
        self.find_swapped_in(library, &named);
        // What the game unpacked may be inside an instance of the level by now. Its values go on as overrides.
        let mut absorbed = HashSet::new();
        let is_member = |uuid: &Uuid| self.found.get(uuid).is_some_and(|id| !is_removed(&self.save, &id.owner));
        for (uuid, record) in self.merged.iter_mut().filter(|(uuid, record)| record.own && is_member(uuid)) {
            absorbed.extend(record.instance.take().map(|_| *uuid));
            record.own = false;
        }
        if !absorbed.is_empty() {
            self.found.clear();
            self.find_members(library);
        }
    }

    /// Finds the members that swaps bring. One of those may be the root of another swap.
    fn find_swapped_in(&mut self, library: &dyn Library, named: &HashSet<Uuid>) {
        let swaps = Vec::from_iter(self.merged.iter().filter(|(_, record)| record.swap_value().is_some()));
        let mut known = usize::MAX;
        while !swaps.is_empty() && std::mem::replace(&mut known, self.found.len()) != self.found.len() {
            let mut by_instance = HashMap::<Uuid, Vec<(Id, Record)>>::new();
            for (id, record) in swaps.iter().map(|(uuid, record)| (self.id(**uuid), record)) {
                by_instance.entry(id.owner).or_default().push((id, record.renamed(|id| self.id(id.owner))));
            }
            for (owner, records) in by_instance {
                let Some(instance) = self.merged.get(&owner).and_then(|it| it.instance.as_ref()) else { continue };
                let mut overrides = records.iter().filter(|(id, _)| id.is_member()).map(|(id, record)| (*id, record));
                let template = library.compose(&Recipe::new(&instance.prefab, false, &mut overrides));
                for member in template.iter().flat_map(|template| &template.shape.members.raw[1..]) {
                    let uuid = instance.ids.map(owner, member.uuid);
                    if named.contains(&uuid) {
                        self.found.entry(uuid).or_insert(Id::member(owner, member.uuid));
                    }
                }
            }
        }
    }

    /// A revert holds while the thing is in an instance of the same prefab. Otherwise it would uncover another value
    /// than it did, so what the game showed takes its place, or failing that the level's value stays.
    fn settle_reverts(&mut self, save: &Save) {
        let nothing = Record::default();
        for (uuid, attrs) in &save.reverts {
            if self.save.records.get(uuid).is_none_or(|saved| saved.own) {
                continue;
            }
            let instance = self.merged.get(&self.id(*uuid).owner).and_then(|owner| owner.instance.as_ref());
            let is_witnessed = save.reverts.contains_key(&witness(*uuid, instance.map(AsRef::as_ref)));
            let is_bare_own = instance.is_none() && self.is_own(*uuid);
            let was_own = save.reverts.contains_key(&witness(*uuid, None)) && self.id(*uuid).is_member();
            let level = self.level.records.get(uuid).unwrap_or(&nothing);
            let (Some(record), Some(saved)) = (self.merged.get_mut(uuid), self.save.records.get_mut(uuid)) else {
                continue;
            };
            for attr in attrs {
                let holds = match save.is_portable {
                    true => is_witnessed,
                    false => !is_bare_own || !matches!(attr, Attr::Name | Attr::Parent | Attr::Position),
                };
                // An element's anchor is a move over what the revert leaves.
                let is_anchor = matches!(attr, Attr::Field(FieldKey { unit: Unit::After(_), .. }));
                let shown = (save.is_portable && saved.has(attr) && !is_anchor).then(|| {
                    let mut shown = Record::default();
                    shown.copy(saved, attr);
                    shown
                });
                if holds {
                    if shown.is_some() {
                        record.clear(attr);
                        saved.clear(attr);
                    }
                    self.reverted.entry(*uuid).or_default().insert(attr.clone());
                } else if shown.is_some() {
                    continue;
                } else if *attr == Attr::Parent && was_own {
                    // The game took an own object to the top level, and a patch has made it a member.
                    (record.parent, record.leaves) = (Some(TOP.into()), true);
                    saved.copy(record, attr);
                    continue;
                } else if *attr != Attr::Removed {
                    record.copy(level, attr);
                }
                if !holds || !level.has(attr) {
                    self.doubts.push(Doubt { uuid: *uuid, attr: attr.clone(), shown });
                }
            }
        }
    }

    /// A tombstone whose thing is still absent has nothing to remove, and is no orphan.
    fn set_tombstones_aside(&mut self, library: &dyn Library) {
        for (uuid, _) in superseded_members(&self.level.records, &self.save.records, library) {
            let is_absent = !self.is_own(uuid) && !self.found.contains_key(&uuid);
            let Some(saved) = self.save.records.get_mut(&uuid).filter(|saved| saved.removed && is_absent) else {
                continue;
            };
            self.tombstones.insert(uuid, Record { ty: saved.ty.clone(), removed: true, ..Record::default() });
            saved.removed = false;
            if let Some(record) = self.merged.get_mut(&uuid) {
                record.removed = false;
            }
        }
    }

    fn is_own(&self, uuid: Uuid) -> bool {
        self.merged.get(&uuid).is_some_and(|record| record.own)
    }

    /// A member that no prefab brings keeps the ID that it was known by, if that still leads to its UUID.
    pub fn id(&self, uuid: Uuid) -> Id {
        let known = || {
            let mut known = [&self.save, self.level].into_iter().filter_map(|layer| layer.members.get(&uuid));
            known.find(|id| uuid_of(**id, self.merged.get(&id.owner)) == uuid)
        };
        if self.is_own(uuid) {
            Id::own(uuid)
        } else {
            self.found.get(&uuid).or_else(known).copied().unwrap_or(Id::own(uuid))
        }
    }

    /// The parent that the save gives to an own thing of the level, where the level has another.
    fn moved_to(&self, uuid: Uuid) -> Option<Uuid> {
        let before = self.level.records.get(&uuid).filter(|before| before.own && self.is_own(uuid))?;
        Some(
            self.merged[&uuid]
                .parent_id()
                .filter(|parent| Some(*parent) != before.parent_id() && *parent != TOP)?
                .owner,
        )
    }

    fn shelve_moves_to_nowhere(&mut self) {
        let is_lost = |parent: Uuid| !self.is_own(parent) && !self.found.contains_key(&parent);
        let lost = self.save.records.keys().copied().filter(|uuid| self.moved_to(*uuid).is_some_and(is_lost));
        for uuid in lost.collect::<Vec<_>>() {
            self.shelve_move(uuid, "that parent is gone");
        }
    }

    /// The game put A under B, and a patch has put B under A. Undoing one move may close another loop.
    fn shelve_loops(&mut self, reverts: &Reverts) -> Result<()> {
        let mut starts: Vec<Uuid> = self.save.records.keys().chain(reverts.keys()).copied().collect();
        while !starts.is_empty() {
            let parent = |uuid| Some(self.id(self.merged.get(&uuid).filter(|it| it.own)?.parent_id()?.owner).owner);
            for ring in find_loops(std::mem::take(&mut starts).into_iter().rev(), parent) {
                let Some(moved) = ring.iter().copied().find(|uuid| self.moved_to(*uuid).is_some()) else {
                    fail!(Cycle, "the parents of {} form a loop", ring[0]);
                };
                self.shelve_move(moved, "that parent would form a loop");
                starts.push(moved);
            }
        }
        Ok(())
    }

    /// Puts a thing back where the level has it.
    fn shelve_move(&mut self, uuid: Uuid, cause: &str) {
        let (Some(record), Some(saved)) = (self.merged.get_mut(&uuid), self.save.records.get_mut(&uuid)) else {
            return;
        };
        let mut shelved = Record { ty: saved.ty.clone(), label: saved.label.clone(), ..Record::default() };
        for attr in [Attr::Parent, Attr::Position] {
            shelved.copy(saved, &attr);
            saved.clear(&attr);
            record.copy(&self.level.records[&uuid], &attr);
        }
        let message = format!("{:?} parent ({cause})", describe(uuid, record));
        let orphan =
            Entry { id: uuid, attribute: Some(Attribute::Parent), ..Entry::new(EntryKind::OrphanBadParent, message) };
        self.shelved.push(Shelved { record: shelved, orphan });
    }

    pub fn records(&self) -> Records {
        let destroyed = self.destroyed();
        let records = self.merged.iter().map(|(uuid, record)| (self.id(*uuid), record));
        let kept = records.filter(|(id, _)| !destroyed.contains(&id.owner));
        let located = |(id, record): (Id, &Record)| {
            let record = record.renamed(|id| self.id(id.owner));
            match !record.own && self.is_under_destroyed(id, &record) {
                true => (id, Record { removed: true, parent: None, position: None, ..record }),
                false => (id, record),
            }
        };
        kept.map(located).collect_large_tree()
    }

    /// Whether a member has been moved under an own thing that the game destroyed. The move then has no effect, and
    /// the member would be back where its prefab has it.
    fn is_under_destroyed(&self, member: Id, record: &Record) -> bool {
        let parent = |uuid: &Uuid| Some(self.id(self.merged.get(uuid).filter(|it| it.own)?.parent_id()?.owner).owner);
        let mut above = std::iter::successors(record.parent_id().map(|parent| parent.owner), parent)
            .take_while(|uuid| *uuid != member.owner && self.is_own(*uuid));
        above.any(|uuid| self.is_removed(&uuid))
    }

    fn is_removed(&self, uuid: &Uuid) -> bool {
        is_removed(&self.save, uuid)
    }

    /// The level's own things that the game destroyed, with their components. They are left out, as they were in the
    /// game, or they would count towards the limits. One stays, removed, while anything else lies under it.
    fn destroyed(&self) -> HashSet<Uuid> {
        let own = || self.merged.iter().filter(|(_, record)| record.own);
        let parent = |record: &Record| Some(self.id(record.parent_id()?.owner).owner);
        let is_destroyed = |uuid: &Uuid, record: &Record| {
            let object = record.parent_id().filter(|_| record.ty.is_some() && !self.save.records.contains_key(uuid));
            self.is_removed(uuid)
                || object.is_some_and(|object| self.is_removed(&object.owner) && self.is_own(object.owner))
        };
        let mut destroyed: HashSet<Uuid> =
            own().filter(|(uuid, it)| is_destroyed(uuid, it)).map(|(uuid, _)| *uuid).collect();
        let mut needed: Vec<Uuid> =
            own().filter(|(uuid, _)| !destroyed.contains(*uuid)).filter_map(|(_, it)| parent(it)).collect();
        // So does an instance that the game took a member out of, since that move must be saved again.
        let moved = self.save.records.iter().filter(|(_, saved)| saved.parent.is_some() && !saved.removed);
        needed.extend(moved.map(|(uuid, _)| self.id(*uuid)).filter(Id::is_member).map(|id| id.owner));
        while let Some(uuid) = needed.pop() {
            if destroyed.remove(&uuid) {
                needed.extend(parent(&self.merged[&uuid]));
            }
        }
        destroyed
    }
}

fn is_removed(save: &Flat, uuid: &Uuid) -> bool {
    save.records.get(uuid).is_some_and(|saved| saved.removed && !saved.own)
}

/// An edit to an element that the record inserts becomes part of the insertion, as any edit in that layer would.
pub(super) fn lay(record: &mut Record, saved: &Record) {
    record.absorb_attributes(saved);
    if record.ty.is_none() {
        return;
    }
    // An update of the level may have brought up an axis or a part, which would outrank the whole that the game set.
    for (whole, _) in saved.fields.iter() {
        let is_piece = |key: &&FieldKey| matches!(key.unit, Unit::Index(_) | Unit::Part(_)) && whole.covers(key);
        let pieces = record.fields.of_leaf(&whole.path).iter().map(|(key, _)| key).filter(is_piece);
        for key in pieces.cloned().collect::<Vec<_>>() {
            record.fields.put(key, None);
        }
    }
    for (key, value) in saved.fields.iter() {
        let insertion = match key.unit {
            Unit::Element(element) => Some(FieldKey::new(&key.path, Unit::Added(element))),
            _ => None,
        };
        let key = insertion.filter(|key| record.fields.get(key).is_some()).unwrap_or_else(|| key.clone());
        record.fields.put(key, Some(value.clone()));
    }
}

fn describe(uuid: Uuid, record: &Record) -> String {
    record.name.as_ref().or(record.label.as_ref()).map_or_else(|| uuid.to_string(), ToString::to_string)
}
