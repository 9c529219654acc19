//! Pins that clash. An instance keeps pins for members that its prefab has lost, and a file may give two of those one
//! UUID. That matters only once the members exist.

use std::sync::Arc;

use hashbrown::HashSet;

use crate::base::{Result, fail};
use crate::collection::{Changes, Collection};
use crate::identity::{Id, derive};

/// The members that are pinned to the UUID of an own thing, or of another pinned member.
fn clashing_members(collection: &Collection) -> Vec<Id> {
    let (mut taken, mut clashing) = (HashSet::new(), Vec::new());
    for root in collection.owners() {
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

/// A member that returns to find its UUID taken gets the one that it would have with no pin.
pub(super) fn unpinning(collection: &Collection) -> Changes {
    let mut changes = Changes::default();
    for Id { owner, member } in clashing_members(collection) {
        if let Some(instance) = changes.edit(collection, Id::own(owner)).instance.as_mut().map(Arc::make_mut) {
            instance.ids = instance.ids.pinned(owner, [(member, derive(owner, member))]);
        }
    }
    changes
}
