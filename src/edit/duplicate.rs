//! Copying a subtree with new UUIDs, within a collection or into another.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::hierarchy_snapshot::HierarchySnapshot;
use super::move_into_prefab::owners_below;
use super::moves::has_left;
use super::unpack::Unpacking;
use super::{Editor, inside_of};
use crate::base::Result;
use crate::collection::{Changes, Handle, Loc, Recipe, Template};
use crate::identity::{Id, IdMap};
use crate::layer::{Instance, Position, Record, Records};

/// Subtrees that stand on their own: each member has its instance root among them.
pub struct Fragment {
    pub(super) tops: Vec<Uuid>,
    pub(super) records: Records,
    pub(super) hierarchy: HierarchySnapshot,
    /// The UUID of each thing outside that the records refer to.
    pub(super) outside: HashMap<Id, Uuid>,
}

impl Editor<'_> {
    /// The objects that lie under no other of them, each once and in their order.
    pub fn outermost(&self, objects: &[Loc]) -> Vec<Loc> {
        let (all, mut seen): (HashSet<Loc>, _) = (objects.iter().copied().collect(), HashSet::new());
        let is_covered = |loc: Loc| all.len() > 1 && self.collection.lineage(loc).skip(1).any(|it| all.contains(&it));
        objects.iter().copied().filter(|loc| seen.insert(*loc) && !is_covered(*loc)).collect()
    }

    /// None of `tops` lies under another.
    pub fn copy(&self, tops: &[Loc]) -> Fragment {
        let collection = &*self.collection;
        let things = Vec::from_iter(tops.iter().flat_map(|top| collection.subtree(Some(*top), true)));
        let present: HashSet<Uuid> = things.iter().map(|loc| collection.uuid(*loc)).collect();
        let mut ids: Vec<Id> = tops.iter().chain(&things).map(|loc| collection.id(*loc)).collect();
        let placed =
            things.iter().filter(|loc| loc.is_root()).flat_map(|root| collection.placed_under(collection.uuid(*root)));
        let is_dormant =
            |id: &Id| !id.is_member() && collection.locate(*id).is_some_and(|it| !collection.is_present(it));
        let dormant = owners_below(
            collection,
            &placed.map(|(id, _)| id).filter(is_dormant).map(|id| id.owner).collect::<Vec<_>>(),
            true,
        );
        let owners: HashSet<Uuid> = ids.iter().map(|id| id.owner).chain(dormant.iter().copied()).collect();
        let mut records = Records::new();
        for (id, record) in owners.iter().flat_map(|owner| collection.layer().group(*owner)) {
            let mut record = record.clone();
            if !present.contains(&id.owner) && collection.locate(id).is_some_and(|loc| !collection.is_placed(loc)) {
                (record.parent, record.position) = (None, None);
            }
            // A member that has left the copy is not in it.
            let has_left = |loc: Loc| has_left(collection, loc) && !present.contains(&collection.uuid(loc));
            if collection.locate(id).is_some_and(has_left) {
                (record.parent, record.position, record.removed) = (None, None, true);
            }
            record.drop_declarations();
            records.insert(id, record);
        }

        // Members without their instance root become own things, as if that instance had been unpacked.
        // So does a member that is a top beside its instance's root, since each top gets a parent of its own.
        let mut hierarchy = HierarchySnapshot::of_all(collection, tops);
        let is_cut = |(at, id): &(usize, &Id)| !present.contains(&id.owner) || (*at < tops.len() && id.is_member());
        while let Some(cut) = ids.iter().enumerate().filter(|it| it.1.is_member()).find(is_cut).map(|it| it.1.owner) {
            let Some(template) = self.template_in(&records, cut) else { break };
            let (Some(inside), Some(instance)) =
                (inside_of(self.prefabs, &template), records[&Id::own(cut)].instance.clone())
            else {
                break;
            };
            let unpacking = Unpacking::new(cut, &instance.ids, &inside);
            records = unpacking.merge(self.schema, &inside, records);
            for id in &mut ids {
                *id = unpacking.rename(*id);
            }
            hierarchy = hierarchy.renamed(|id| unpacking.rename(id));
        }

        let kept: HashSet<Uuid> = ids.iter().map(|id| id.owner).chain(dormant).collect();
        let uuid_of = |id: Id| match records.get(&Id::own(id.owner)).and_then(|record| record.instance.as_ref()) {
            Some(instance) if id.is_member() => instance.ids.map(id.owner, id.member),
            _ => collection.uuid_of(id),
        };
        let (mut outside, mut gone) = (HashMap::new(), HashSet::new());
        for (_, record) in records.iter().filter(|(id, _)| kept.contains(&id.owner)) {
            record.visit_targets(&mut |id| outside.extend((!kept.contains(&id.owner)).then(|| (id, uuid_of(id)))));
        }
        gone.extend(
            records.iter().filter(|(id, record)| record.own && !kept.contains(&id.owner)).map(|(id, _)| id.owner),
        );
        records.retain(|id, _| kept.contains(&id.owner));
        let shown: HashSet<Id> = ids.iter().copied().collect();
        for (_, record) in records.iter_mut().filter(|(id, record)| !record.own && !shown.contains(*id)) {
            if record.parent_id().is_some_and(|parent| gone.contains(&parent.owner)) {
                (record.parent, record.position, record.removed) = (None, None, true);
            }
        }
        Fragment { tops: ids[..tops.len()].iter().map(|id| id.owner).collect(), records, hierarchy, outside }
    }

    /// The template of an instance that may be only among these records.
    fn template_in(&self, records: &Records, owner: Uuid) -> Option<Arc<Template>> {
        let (id, collection) = (Id::own(owner), &*self.collection);
        let instance = records.get(&id)?.instance.as_ref()?;
        if let Some(root) = collection.locate(id).filter(|root| collection.instance(*root) == Some(instance)) {
            return Some(collection.template(root).clone());
        }
        let overrides = records.range(id..=Id::member(owner, Uuid::max())).skip(1);
        match Recipe::new(&instance.prefab, false, &mut overrides.map(|(id, record)| (*id, record))) {
            recipe if recipe.is_plain() => self.prefabs.template(&recipe.prefab),
            recipe => self.prefabs.compose(&recipe),
        }
    }

    /// Adds each top as the last child of its one of `parents`. A reference that leaves the fragment binds to whatever
    /// has that UUID here.
    pub fn paste(&mut self, fragment: &Fragment, parents: &[Option<Loc>]) -> Result<Vec<Handle>> {
        let tops: HashSet<Uuid> = fragment.tops.iter().copied().collect();
        let owners = fragment.records.iter().filter(|(_, record)| record.own);
        // Siblings with equal positions stand in the order of their UUIDs, so the new ones keep that order.
        let mut fresh: Vec<Uuid> = owners.clone().map(|_| self.fresh_uuid()).collect();
        fresh.sort_unstable();
        let mut new: HashMap<Uuid, Uuid> = owners.clone().map(|(id, _)| id.owner).zip(fresh).collect();
        // What has lost its parent stays dormant, and never turns up under something outside the copy.
        for parent in owners.filter(|(id, _)| !tops.contains(&id.owner)).filter_map(|(_, record)| record.parent_id()) {
            new.entry(parent.owner).or_insert_with(|| self.fresh_uuid());
        }
        let mut outside = HashMap::new();
        for (id, uuid) in &fragment.outside {
            let same = self.collection.locate(Id::own(id.owner)).is_some()
                && self.collection.uuid_of(*id) == *uuid
                && self.collection.locate(*id).is_some();
            let found =
                if same { Some(*id) } else { self.collection.locate_uuid(*uuid).map(|loc| self.collection.id(loc)) };
            outside
                .insert(*id, found.unwrap_or(if self.collection.uuid_of(*id) == *uuid { *id } else { Id::own(*uuid) }));
        }
        let rename = |id: Id| {
            new.get(&id.owner).map(|owner| Id { owner: *owner, ..id }).or(outside.get(&id).copied()).unwrap_or(id)
        };
        let mut changes = Changes::default();
        for (id, record) in &fragment.records {
            let instance = record
                .instance
                .as_ref()
                .map(|old| Arc::new(Instance { prefab: old.prefab.clone(), ids: IdMap::default() }));
            changes.put(rename(*id), Record { instance, ..record.renamed(rename) });
        }
        let mut counts = HashMap::new();
        for (top, parent) in fragment.tops.iter().zip(parents) {
            let (record, earlier) =
                (changes.edit(self.collection, rename(Id::own(*top))), counts.entry(parent).or_insert(0.0));
            self.append(record, *parent)?;
            record.position = record.position.map(|last| Position { rank: last.rank + *earlier, ..last });
            *earlier += 1.0;
        }
        self.commit(changes)?;
        self.restore_hierarchy(&fragment.hierarchy.renamed(rename), "duplicating")?;
        Ok(fragment.tops.iter().map(|top| self.handle_of(new[top])).collect())
    }
}
