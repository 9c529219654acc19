//! Pins that clash. An instance keeps pins for members that its prefab has lost, and a file may give two of those one
//! UUID. That matters only once the members exist.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::former_uuids::unpinned_claims;
use super::passed_on::{intruding_members, return_loans};
use super::{Editor, adoption};
use crate::base::{Result, fail};
use crate::collection::{Changes, Collection};
use crate::identity::{Id, derive};
use crate::layer::Records;

/// The members that are pinned to the UUID of an own thing, or of another pinned member.
fn clashing_members(collection: &Collection) -> Vec<Id> {
    let (mut taken, mut clashing) = (HashSet::new(), Vec::new());
    for root in collection.pinned_instances() {
        let Some(instance) = collection.instance(root) else { continue };
        for (member, uuid) in instance.ids.direct_pins() {
            let id = Id::member(collection.uuid(root), member);
            if collection.locate(id).is_some() && (!taken.insert(uuid) || collection.layer().own(uuid).is_some()) {
                clashing.push(id);
            }
        }
    }
    clashing
}

pub fn check_pins(collection: &Collection) -> Result<()> {
    if let Some(&id) = clashing_members(collection).first() {
        let (uuid, instance) = (collection.uuid_of(id), id.owner);
        fail!(Damaged, "duplicate ID {uuid}: instance {instance} pins a member to it, and something else has it");
    }
    Ok(())
}

/// The members with no pin that derive a UUID which their instance has pinned to another, as replacing can leave it.
fn shadowed_members(collection: &Collection) -> Vec<Id> {
    let mut shadowed = Vec::new();
    for root in collection.pinned_instances() {
        let Some(instance) = collection.instance(root) else { continue };
        let owner = collection.uuid(root);
        let is_present = |member| collection.locate(Id::member(owner, member)).is_some();
        let could_clash = |(member, uuid): &(Uuid, Uuid)| uuid.get_version_num() == 5 && is_present(*member);
        let holders: HashMap<Uuid, Uuid> =
            instance.ids.direct_pins().filter(could_clash).map(|(a, b)| (b, a)).collect();
        if !holders.is_empty() {
            let members = collection.things_of(root.slot).skip(1).map(|loc| (collection.id(loc), collection.uuid(loc)));
            let is_shadowed = |(id, uuid): &(Id, Uuid)| holders.get(uuid).is_some_and(|holder| *holder != id.member);
            shadowed.extend(members.filter(is_shadowed).map(|(id, _)| id));
        }
    }
    shadowed
}

fn pin(collection: &Collection, pins: &mut dyn Iterator<Item = (Id, Uuid)>) -> Changes {
    let mut by_owner = HashMap::<Uuid, BTreeMap<Uuid, Uuid>>::new();
    for (Id { owner, member }, uuid) in pins {
        by_owner.entry(owner).or_default().insert(member, uuid);
    }
    let mut changes = Changes::default();
    for (owner, pins) in by_owner {
        if let Some(instance) = changes.edit(collection, Id::own(owner)).instance.as_mut().map(Arc::make_mut) {
            instance.ids = instance.ids.pinned(owner, pins);
        }
    }
    changes
}

/// A member that returns to find its pin's UUID taken gets the one that it would have with no pin.
pub(super) fn unpinning(collection: &Collection) -> Changes {
    pin(collection, &mut clashing_members(collection).into_iter().map(|id| (id, derive(id.owner, id.member))))
}

/// A member that is absent, and whose UUID has been given to something else since, would lose its pin on its return.
/// No file may hold that pin meanwhile, unless it is for a member of a nested prefab.
pub(super) fn drop_overtaken_pins(collection: &Collection, saved: &mut Records) {
    let (mut taken, mut absent) = (HashSet::new(), Vec::new());
    for root in collection.pinned_instances().filter(|root| saved.contains_key(&collection.id(*root))) {
        let pins = collection.instance(root).into_iter().flat_map(|instance| instance.ids.direct_pins());
        for (member, uuid) in pins.filter(|(member, _)| member.get_version_num() != 5) {
            let id = Id::member(collection.uuid(root), member);
            match collection.locate(id) {
                Some(_) => _ = taken.insert(uuid),
                None => absent.push((id, uuid)),
            }
        }
    }
    absent.retain(|(_, uuid)| !taken.insert(*uuid) || saved.get(&Id::own(*uuid)).is_some_and(|it| it.own));
    for same in absent.chunk_by(|a, b| a.0.owner == b.0.owner) {
        let owner = same[0].0.owner;
        if let Some(instance) = saved.get_mut(&Id::own(owner)).and_then(|it| it.instance.as_mut()).map(Arc::make_mut) {
            instance.ids = instance.ids.pinned(owner, same.iter().map(|(id, _)| (id.member, derive(owner, id.member))));
        }
    }
}

/// A member that turns up to find its derived UUID taken gets another, which is the same on every machine.
fn displaced_members(collection: &Collection) -> impl Iterator<Item = (Id, Uuid)> {
    let shadowed = shadowed_members(collection).into_iter().map(|id| (id, derive(collection.uuid_of(id), id.member)));
    shadowed.chain(intruding_members(collection))
}

/// Pins the members that have turned up: those that are displaced, and those that their instance has a claim on.
pub fn repinning(collection: &Collection) -> Changes {
    let mut changes = pin(collection, &mut displaced_members(collection).chain(unpinned_claims(collection)));
    return_loans(collection, &mut changes);
    changes
}

impl Editor<'_> {
    /// As `adopt_members`, for a state that an undo only passes through, where a pin for a claim would stay behind.
    /// Returns whether it has left out any.
    pub fn adopt_members_in_passing(&mut self) -> Result<bool> {
        self.commit(unpinning(self.collection))?;
        let mut changes = pin(self.collection, &mut displaced_members(self.collection));
        return_loans(self.collection, &mut changes);
        self.commit(changes)?;
        self.commit(adoption(self.collection))?;
        Ok(!unpinned_claims(self.collection).is_empty())
    }
}
