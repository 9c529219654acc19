//! The records of a level with a save laid over them, and the IDs that their UUIDs have in today's level.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{ByUuid, Flat, Shelved, is_same_type, pinned, uuid_of};
use crate::base::loops::find_loops;
use crate::base::{Attribute, Entry, EntryKind, Result, fail};
use crate::collection::Library;
use crate::format::Reverts;
use crate::identity::Id;
use crate::layer::{Attr, FieldKey, Record, Records, Unit};

pub(super) struct Overlay<'a> {
    level: &'a Flat,
    pub save: Flat,
    merged: ByUuid,
    /// The members that something names, and that a loaded prefab brings.
    found: HashMap<Uuid, Id>,
    pub shelved: Vec<Shelved>,
}

impl<'a> Overlay<'a> {
    pub fn new(level: &'a Flat, save: Flat, reverts: &Reverts, library: &dyn Library) -> Result<Self> {
        let mut this = Self { level, save, merged: level.records.clone(), found: HashMap::new(), shelved: Vec::new() };
        this.merge(reverts);
        this.find_members(library);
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
            record.visit_targets(|target| _ = named.insert(target.owner));
        }
        let mut templates = HashMap::new();
        for (owner, instance) in
            self.merged.iter().filter_map(|(uuid, record)| Some((*uuid, record.instance.as_ref()?)))
        {
            let template =
                templates.entry(instance.prefab.clone()).or_insert_with(|| library.template(&instance.prefab));
            let members = template.iter().flat_map(|template| &template.shape.members.raw[1..]);
            let ids = members.map(|member| (instance.ids.map(owner, member.uuid), Id::member(owner, member.uuid)));
            self.found.extend(ids.filter(|(uuid, _)| named.contains(uuid)));
        }
        // What the game unpacked may be inside an instance of the level by now. Its values go on as overrides.
        let mut absorbed = HashSet::new();
        for (uuid, record) in
            self.merged.iter_mut().filter(|(uuid, record)| record.own && self.found.contains_key(*uuid))
        {
            absorbed.extend(record.instance.take().map(|_| *uuid));
            record.own = false;
        }
        if !absorbed.is_empty() {
            self.found.clear();
            self.find_members(library);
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
        Some(self.merged[&uuid].parent_id().filter(|parent| Some(*parent) != before.parent_id())?.owner)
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
        kept.map(|(id, record)| (id, record.renamed(|id| self.id(id.owner)))).collect()
    }

    /// The level's own things that the game destroyed, with their components. They are left out, as they were in the
    /// game, or they would count towards the limits. One stays, removed, while anything else lies under it.
    fn destroyed(&self) -> HashSet<Uuid> {
        let own = || self.merged.iter().filter(|(_, record)| record.own);
        let parent = |record: &Record| Some(self.id(record.parent_id()?.owner).owner);
        let is_removed = |uuid: &Uuid| self.save.records.get(uuid).is_some_and(|saved| saved.removed && !saved.own);
        let is_destroyed = |uuid: &Uuid, record: &Record| {
            let object = record.parent_id().filter(|_| record.ty.is_some() && !self.save.records.contains_key(uuid));
            is_removed(uuid) || object.is_some_and(|object| is_removed(&object.owner) && self.is_own(object.owner))
        };
        let mut destroyed: HashSet<Uuid> =
            own().filter(|(uuid, it)| is_destroyed(uuid, it)).map(|(uuid, _)| *uuid).collect();
        let mut needed: Vec<Uuid> =
            own().filter(|(uuid, _)| !destroyed.contains(*uuid)).filter_map(|(_, it)| parent(it)).collect();
        while let Some(uuid) = needed.pop() {
            if destroyed.remove(&uuid) {
                needed.extend(parent(&self.merged[&uuid]));
            }
        }
        destroyed
    }
}

/// An edit to an element that the record inserts becomes part of the insertion, as any edit in that layer would.
fn lay(record: &mut Record, saved: &Record) {
    for attr in Attr::PLAIN.iter().filter(|attr| saved.has(attr)) {
        record.copy(saved, attr);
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
