//! Giving an instance another prefab.
//!
//! Two members that stand for each other swap their records and their UUIDs here. So whatever names a member by its
//! UUID, as every dependent file does, needs no change, and replacing back swaps them back.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::Editor;
use super::counterparts::{Unlisted, counterparts};
use super::move_into_prefab::id_mapped;
use super::rekeying::ParameterNames;
use crate::base::{CollectTree, Entry, EntryKind, Report, Result, distinct, fail};
use crate::collection::{Changes, Collection, Loc, ROOT, Template};
use crate::identity::{Id, IdMap, IdStep, PrefabRef};
use crate::layer::{Anchor, Instance, Position};
use crate::schema::Reference;

impl Editor<'_> {
    pub fn replace_prefab(&mut self, root: Loc, prefab: &PrefabRef) -> Result<Report> {
        let names = ParameterNames::of(self.collection, self.collection.id(root));
        let report = self.replace_members(root, prefab)?;
        self.rekey_parameters(&names).map(|()| report)
    }

    fn replace_members(&mut self, root: Loc, prefab: &PrefabRef) -> Result<Report> {
        let Some(instance) = self.collection.prefab_at(root).and(self.collection.instance(root)).cloned() else {
            fail!(
                Refused,
                "{} is not the root of one of this collection's instances, or of a nested one",
                self.collection.describe(root)
            );
        };
        if self.collection.is_prefab_root(root) && self.collection.inside.is_some_and(|it| it.patches.is_some()) {
            fail!(Refused, "a patch lies over one prefab for good");
        }
        if let Some(inside) = self.collection.inside {
            self.prefabs.check_nesting(inside.prefab, prefab)?;
        }
        let Some(new) = self.prefabs.template(prefab) else {
            fail!(NotFound, "prefab {:?} is not in the cache", prefab.key)
        };
        if !root.is_root() {
            return self.swap_nested(root, prefab, &new);
        }
        let (uuid, old) = (self.collection.uuid(root), self.collection.template(root).clone());
        let unlisted = unlisted_members(self.collection, root, &new);
        let waiting = if self.collection.is_incomplete(root) { &unlisted[..] } else { &[] };
        let unswapped = old.uncomposed().filter(|_| self.has_swaps(uuid));
        let mut pairs = counterparts(self.prefabs, (unswapped.unwrap_or(&old), ROOT), &new, waiting);
        self.pair_swapped_in(uuid, &mut pairs);
        let mut report = lost_members(self.collection, root, &pairs);

        let ids = match old.shape.prefab == new.shape.prefab {
            true => instance.ids.clone(),
            false => {
                let ids = self.seeded(root, &instance.ids, &unlisted);
                self.swapped_ids(uuid, &ids, &new, &pairs)
            }
        };
        let mut changes = swapped_records(self.collection, uuid, &pairs);
        let record = changes.edit(self.collection, Id::own(uuid));
        record.instance = Some(Arc::new(Instance { prefab: prefab.clone(), ids }));
        record.label = record.label.as_ref().map(|_| new.names[ROOT].clone());
        self.commit(changes)?;
        self.adopt_members()?;

        report.retain(|lost| self.collection.find_uuid(lost.id).is_none());
        let collection = &*self.collection;
        let root_pair = (Id::own(uuid), new.shape.members[ROOT].uuid);
        for (id, in_prefab) in
            [root_pair].into_iter().chain(pairs.iter().map(|(_, new)| (Id::member(uuid, *new), *new)))
        {
            let present = collection.locate(id).filter(|loc| collection.is_present(*loc));
            report.extend(present.map(|loc| id_mapped(collection, loc, in_prefab)));
        }
        Ok(report)
    }

    /// A map that begins with no seed is sound only for the prefab that it was made with: it would give two instances
    /// of another the same UUIDs. It becomes pins for every member that is known.
    fn seeded(&self, root: Loc, ids: &IdMap, unlisted: &[Unlisted]) -> IdMap {
        let (uuid, shape) = (self.collection.uuid(root), &self.collection.template(root).shape);
        if ids.steps(uuid)[0].seed.is_some() {
            return ids.clone();
        }
        let listed = shape.members.iter().skip(1).map(|member| member.uuid);
        let known = listed.chain(unlisted.iter().map(|member| member.uuid)).chain(ids.pinned_members());
        let past = shape.prefab.into_iter().flat_map(|prefab| self.prefabs.past_members(prefab));
        let is_free = |member: &Uuid| self.collection.layer().own(ids.map(uuid, *member)).is_none();
        let known = known.chain(past.filter(|member| shape.index_of(*member).is_none()).filter(is_free));
        let mut taken = HashSet::new();
        let pins =
            known.map(|member| (member, ids.map(uuid, member))).filter(|(_, here)| taken.insert(*here)).collect_tree();
        // Members that cannot be listed may derive from the instance's UUID already.
        let seed = if self.collection.is_incomplete(root) { self.fresh_uuid() } else { uuid };
        IdMap::new(uuid, vec![IdStep { seed: Some(seed), pins }])
    }

    fn swapped_ids(&mut self, instance: Uuid, ids: &IdMap, new: &Template, pairs: &[(Uuid, Uuid)]) -> IdMap {
        let mut wanted: BTreeMap<Uuid, Uuid> =
            pairs.iter().map(|(old, new)| (*new, ids.map(instance, *old))).collect_tree();
        let others = self.collection.layer().iter().filter(|(id, _)| id.owner != instance);
        let mut taken: HashSet<Uuid> = wanted.values().copied().collect();
        for other in others.filter_map(|(_, record)| record.instance.as_ref()).filter(|other| !other.ids.is_plain()) {
            taken.extend(other.ids.pinned_results());
        }
        // An earlier create or unpack may have left something else with the UUID that a member would get.
        let mut claim =
            |editor: &mut Self, uuid: Uuid| editor.collection.locate_uuid(uuid).is_none() && taken.insert(uuid);
        for member in new.shape.members.iter().skip(1) {
            wanted.entry(member.uuid).or_insert_with(|| {
                let usual = ids.map(instance, member.uuid);
                if claim(self, usual) { usual } else { self.fresh_uuid() }
            });
        }
        for (old, new) in pairs.iter().filter(|(old, new)| old != new) {
            let vacated = ids.map(instance, *new);
            if claim(self, vacated) {
                wanted.insert(*old, vacated);
            }
        }

        // So may a member that the prefab has lost, and it may return.
        for member in new.shape.prefab.into_iter().flat_map(|prefab| self.prefabs.past_members(prefab)) {
            let is_lost = new.shape.index_of(member).is_none() && !wanted.contains_key(&member);
            let holder = self.collection.locate_uuid(ids.map(instance, member));
            if is_lost && holder.is_some_and(|holder| self.collection.id(holder).owner != instance) {
                wanted.insert(member, self.fresh_uuid());
            }
        }
        ids.pinned(instance, wanted)
    }
}

/// The members that the layer names and the instance's template lacks.
fn unlisted_members(collection: &Collection, root: Loc, new: &Template) -> Vec<Unlisted> {
    let (instance, mut found) = (collection.uuid(root), BTreeMap::new());
    let mut note = |target: &Reference| {
        if target.id.owner == instance && collection.locate(target.id).is_none() {
            let (uuid, label) = (target.id.member, target.label.clone());
            found.entry(uuid).or_insert(Unlisted { uuid, label, ty: None });
        }
    };
    for record in collection.mentioning(instance).filter_map(|id| collection.layer().get(id)) {
        if let Some(parent) = &record.parent {
            note(parent);
        }
        for (_, value) in record.fields.iter() {
            value.visit_references(&mut note);
        }
    }
    let root_names =
        collection.record(root).map(|record| [record.label.clone(), record.name.clone()]).unwrap_or_default();
    for (id, record) in collection.layer().overrides(instance).filter(|(id, _)| collection.locate(*id).is_none()) {
        let ty = record.ty.as_ref().map(|tag| tag.name.clone());
        let is_on_root = ty.is_some() && record.label.is_some() && root_names.contains(&record.label);
        let label = if is_on_root { Some(new.names[ROOT].clone()) } else { record.label.clone() };
        found.insert(id.member, Unlisted { uuid: id.member, label, ty });
    }
    found.into_values().collect()
}

fn lost_members(collection: &Collection, root: Loc, pairs: &[(Uuid, Uuid)]) -> Report {
    let matched: HashSet<Uuid> = pairs.iter().map(|(old, _)| *old).collect();
    let is_lost = |loc: &Loc| collection.is_present(*loc) && !matched.contains(&collection.member(*loc).uuid);
    collection.things_of(root.slot).skip(1).filter(is_lost).map(|loc| member_lost(collection, loc)).collect()
}

pub(super) fn member_lost(collection: &Collection, loc: Loc) -> Entry {
    let message = format!("{} has no match in the new prefab", collection.describe(loc));
    Entry { id: collection.uuid(loc), ..Entry::new(EntryKind::MemberLost, message) }
}

pub(super) fn swapped_records(collection: &Collection, instance: Uuid, pairs: &[(Uuid, Uuid)]) -> Changes {
    let partners: HashMap<Uuid, Uuid> = pairs.iter().flat_map(|(old, new)| [(*old, *new), (*new, *old)]).collect();
    let swap = |member: Uuid| partners.get(&member).copied().unwrap_or(member);
    let rename = |id: Id| if id.owner == instance { Id { member: swap(id.member), ..id } } else { id };
    let involved = collection.layer().group(instance).map(|(id, _)| id).chain(collection.mentioning(instance));
    let with_record = |id| Some((id, collection.layer().get(id)?));
    let records = Vec::from_iter(distinct(involved.collect()).into_iter().filter_map(with_record));

    let mut changes = Changes::default();
    for (id, _) in &records {
        changes.delete(*id);
    }
    for (id, record) in records {
        let mut record = record.renamed(rename);
        // An anchor is a member of the parent's instance.
        let host = record.parent_id().or(id.is_member().then_some(id)).map(|parent| parent.owner);
        if let Some(Position { anchor: Anchor::After(sibling), .. }) = &mut record.position
            && host == Some(instance)
        {
            *sibling = swap(*sibling);
            record.neighbours = record.neighbours.map(|among| Arc::new(among.iter().copied().map(swap).collect()));
        }
        changes.put(rename(id), record);
    }
    changes
}
