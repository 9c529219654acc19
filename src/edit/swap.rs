//! Giving a nested instance another prefab, as an override.
//!
//! The override lists which members were matched, so no later change to either prefab moves a UUID. The others derive
//! from the nested root and the new prefab.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use super::counterparts::counterparts;
use super::move_into_prefab::id_mapped;
use super::rekeying::ParameterNames;
use super::replace::{member_lost, swapped_records};
use super::{Editor, Item};
use crate::base::{CollectTree, Report, Result, fail};
use crate::collection::{Changes, Collection, Loc, ROOT, Template};
use crate::identity::{Id, IdMap, IdStep, PrefabRef, derive};
use crate::layer::{Attr, Instance, ObjectField, Record, Swap};

/// The UUIDs that the members of the new prefab get, where the nested root has this one.
fn ids_of(root: Uuid, swap: &Swap) -> IdMap {
    IdMap::new(root, vec![IdStep { seed: Some(derive(root, swap.prefab.id)), pins: swap.matches.clone() }])
}

/// Whether the swap in a member's record has taken effect.
pub(super) fn is_swapped(collection: &Collection, loc: Loc) -> bool {
    let wanted = collection.record(loc).and_then(|record| record.swapped_prefab());
    !loc.is_root() && wanted.is_some() && wanted.as_ref() == collection.prefab_at(loc)
}

impl Editor<'_> {
    /// `root` is a member. Swapping in the prefab that it would have anyway reverts the swap.
    pub(super) fn swap_nested(&mut self, root: Loc, prefab: &PrefabRef, new: &Template) -> Result<Report> {
        let (collection, id) = (&*self.collection, self.collection.id(root));
        let current = collection.template(root).clone();
        let unswapped = current.uncomposed().filter(|_| is_swapped(collection, root)).unwrap_or(&current).clone();

        // What stands there now keeps its UUIDs first. Then what an earlier swap has displaced comes back.
        let (mut matches, mut taken) = (BTreeMap::new(), HashSet::new());
        for old in [&current, &unswapped] {
            let Some(top) = old.shape.index_of(id.member) else { continue };
            for (old, new) in counterparts(self.prefabs, (old, top), new, &[]) {
                if !matches.contains_key(&new) && taken.insert(old) {
                    matches.insert(new, Id::member(id.owner, old).into());
                }
            }
        }
        let members = collection.things_of(root.slot).filter(|loc| current.shape.belongs_to(loc.index, root.index));
        let present = Vec::from_iter(members.filter(|loc| collection.is_present(*loc)));
        let before = Vec::from_iter(present.into_iter().map(|loc| (collection.id(loc), member_lost(collection, loc))));

        let usual = unswapped.shape.index_of(id.member).and_then(|top| unswapped.shape.interface.nested.get(&top));
        let is_revert = usual.is_some_and(|usual| usual.id == prefab.id);
        let (mut changes, swap) = (Changes::default(), Swap { prefab: prefab.clone(), matches });
        changes.edit_at(collection, root).fields.put(ObjectField::Swap.key(), (!is_revert).then(|| swap.to_value()));
        self.commit(changes)?;
        self.adopt_members()?;

        let collection = &*self.collection;
        let lost = before.into_iter().filter(|(id, _)| collection.locate(*id).is_none());
        let mut report: Report = lost.map(|(_, entry)| entry).collect();
        let kept = swap.matches.iter().map(|(member, thing)| (*member, thing.id));
        for (member, id) in [(new.shape.members[ROOT].uuid, id)].into_iter().chain(kept) {
            let present = collection.locate(id).filter(|loc| collection.is_present(*loc));
            report.extend(present.map(|loc| id_mapped(collection, loc, member)));
        }
        Ok(report)
    }

    /// Makes a swap that an instance of this prefab has, so that the members get the UUIDs that they have there.
    /// Returns the override that this layer has for it, unless the nested instance is its own.
    pub fn install_swap(&mut self, root: Uuid, swap: &Swap) -> Result<Option<Item>> {
        let found = self.collection.locate_uuid(root).filter(|loc| self.collection.prefab_at(*loc).is_some());
        let Some(loc) = found.filter(|loc| !self.collection.is_prefab_root(*loc)) else {
            fail!(Refused, "{root} is not the root of a nested instance in the prefab")
        };
        let Some(new) = self.prefabs.template(&swap.prefab) else {
            fail!(NotFound, "prefab {:?} is not in the cache", swap.prefab.key)
        };
        // A match holds while its UUID is part of the nested instance, or free.
        let (mut kept, mut holders) = (Swap { matches: BTreeMap::new(), ..swap.clone() }, BTreeMap::new());
        let mut taken: HashSet<Uuid> = HashSet::from_iter([root]);
        for (member, uuid) in &swap.matches {
            let holder = self.collection.locate_uuid(*uuid);
            let is_part =
                |it: Loc| it.slot == loc.slot && self.collection.template(loc).shape.belongs_to(it.index, loc.index);
            if holder.is_none_or(is_part) && taken.insert(*uuid) {
                kept.matches.insert(*member, *uuid);
                holders.extend(holder.map(|holder| (*member, self.collection.id(holder))));
            }
        }
        let (collection, id, ids) = (&*self.collection, self.collection.id(loc), ids_of(root, &kept));
        let names = ParameterNames::of(collection, id);
        if loc.is_root() {
            let pairs = Vec::from_iter(holders.iter().map(|(member, holder)| (holder.member, *member)));
            let mut changes = swapped_records(collection, root, &pairs);
            let record = changes.edit(collection, id);
            record.instance = Some(Arc::new(Instance { prefab: swap.prefab.clone(), ids }));
            record.label = record.label.as_ref().map(|_| new.names[ROOT].clone());
            record.fields.put(ObjectField::Swap.key(), None);
            self.commit(changes)?;
            return self.rekey_parameters(&names).map(|()| None);
        }

        let matches = holders.into_iter().map(|(member, holder)| (member, holder.into())).collect_tree();
        let (inner, mut changes) = (Swap { prefab: swap.prefab.clone(), matches }, Changes::default());
        changes.edit_at(collection, loc).fields.put(ObjectField::Swap.key(), Some(inner.to_value()));
        let inner_ids = ids_of(id.member, &inner.by_uuid(&|thing| Some(thing.id.member)));
        let members = new.shape.members.iter().skip(1).map(|member| member.uuid);
        let pins = members.map(|member| (inner_ids.map(id.member, member), ids.map(root, member)));
        if let Some(instance) = changes.edit(collection, Id::own(id.owner)).instance.as_mut().map(Arc::make_mut) {
            instance.ids = instance.ids.pinned(id.owner, pins);
        }
        self.commit(changes)?;
        self.rekey_parameters(&names)?;
        Ok(Some(Item { id, attr: Some(Attr::Field(ObjectField::Swap.key())) }))
    }

    /// As `install_swap`, in the prefab itself. If that has come to make the same swap by itself, its members have
    /// their own UUIDs, which its other instances rely on.
    pub fn apply_swap(&mut self, root: Uuid, swap: &Swap) -> Result<Option<Item>> {
        let found =
            self.collection.locate_uuid(root).filter(|loc| self.collection.prefab_at(*loc) == Some(&swap.prefab));
        if let Some((loc, new)) = found.zip(self.prefabs.template(&swap.prefab)) {
            let ids = ids_of(root, swap);
            if new.shape.members.iter().skip(1).any(|it| self.collection.locate_uuid(ids.map(root, it.uuid)).is_none())
            {
                let name = self.collection.describe(loc);
                fail!(
                    Refused,
                    "the prefab has {:?} at {name} already, with other UUIDs; revert the swap",
                    swap.prefab.key
                );
            }
        }
        self.install_swap(root, swap)
    }

    pub(super) fn has_swaps(&self, instance: Uuid) -> bool {
        self.collection.layer().overrides(instance).any(|(_, record)| record.swap_value().is_some())
    }

    /// An instance is getting another prefab, and its swaps go along with their roots. This adds to `pairs` the members
    /// that those bring, whose UUIDs in the prefab follow from the root's.
    pub(super) fn pair_swapped_in(&self, instance: Uuid, pairs: &mut Vec<(Uuid, Uuid)>) {
        let (mut next, mut paired) = (0, pairs.iter().flat_map(|(old, new)| [*old, *new]).collect::<HashSet<_>>());
        while let Some(&(old, new)) = pairs.get(next) {
            next += 1;
            let swap = self.collection.layer().get(Id::member(instance, old)).and_then(Record::swap);
            let Some((template, swap)) = swap.and_then(|swap| Some((self.prefabs.template(&swap.prefab)?, swap)))
            else {
                continue;
            };
            // A match holds even if the prefab has lost its member, and then it has no counterpart but itself.
            let matched = swap.matches.values().filter(|thing| thing.id.owner == instance).map(|thing| thing.id.member);
            let lone = Vec::from_iter(matched.filter(|member| paired.insert(*member)));
            pairs.extend(lone.into_iter().map(|member| (member, member)));
            let unmatched = Swap { prefab: swap.prefab.clone(), matches: BTreeMap::new() };
            let [before, after] = [old, new].map(|root| ids_of(root, &unmatched));
            let members =
                template.shape.members.iter().skip(1).filter(|member| !swap.matches.contains_key(&member.uuid));
            for (old, new) in members.map(|member| (before.map(old, member.uuid), after.map(new, member.uuid))) {
                paired.extend([old, new]);
                pairs.push((old, new));
            }
        }
        // A prefab that makes the same swap lists those members too. The pairs that follow from the swap win.
        let (mut olds, mut news) = (HashSet::new(), HashSet::new());
        pairs.reverse();
        pairs.retain(|(old, new)| !news.contains(new) && olds.insert(*old) && news.insert(*new));
        pairs.reverse();
    }

    /// Takes the swaps of one instance out of `items`. Each comes with the UUID that its root has in the prefab.
    pub fn take_swaps(&self, instance: Uuid, items: &mut Vec<Item>) -> Vec<(Item, Swap)> {
        let swap_of = |item: &Item| {
            let is_swap = item.id.owner == instance && item.attr == Some(Attr::Field(ObjectField::Swap.key()));
            let swap = self.collection.layer().get(item.id).filter(|_| is_swap)?.swap()?;
            Some(swap.by_uuid(&|thing| (thing.id.owner == instance).then_some(thing.id.member)))
        };
        let swaps = Vec::from_iter(items.iter().filter_map(|item| Some((item.clone(), swap_of(item)?))));
        items.retain(|item| swaps.iter().all(|(swap, _)| swap != item));
        swaps
    }

    /// A save game's swap may be for a nested instance that its level has unpacked since. That is then replaced.
    pub fn replace_swapped_roots(&mut self) -> Result<()> {
        let collection = &*self.collection;
        let own = collection.layer().iter().filter(|(_, record)| record.instance.is_some());
        let by_uuid = |(id, record): (Id, &Record)| {
            Some((id.owner, record.swap()?.by_uuid(&|thing| Some(collection.uuid_of(thing.id)))))
        };
        for (root, swap) in own.filter_map(by_uuid).collect_tree::<BTreeMap<_, _>>() {
            if self.prefabs.template(&swap.prefab).is_some() {
                self.install_swap(root, &swap)?;
            }
        }
        Ok(())
    }
}
