//! Clashes of the UUIDs that an instance with no seed passes on. Its prefab cannot know which are taken outside it.

use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use super::former_uuids::borrowed_by;
use crate::base::OrderBy;
use crate::collection::{Changes, Collection, Loc};
use crate::identity::{Id, IdMap, derive};

fn instances(collection: &Collection) -> impl Iterator<Item = (Loc, &IdMap)> {
    collection.owners().filter_map(|root| Some((root, &collection.instance(root)?.ids)))
}

fn seedless_instances(collection: &Collection) -> impl Iterator<Item = (Loc, &IdMap)> {
    let pinned = collection.pinned_instances().filter_map(|root| Some((root, &collection.instance(root)?.ids)));
    pinned.filter(|(_, ids)| ids.is_seedless())
}

/// The UUID for a member of a prefab that stands in by its key. No other pin is like it, so it can be taken out again.
fn on_loan(id: Id) -> Uuid {
    derive(id.member, id.owner)
}

/// The members that are passed on with a UUID that something else has, each with another.
pub(super) fn intruding_members(collection: &Collection) -> Vec<(Id, Uuid)> {
    let mut passed_on = Vec::new();
    for (root, _) in seedless_instances(collection) {
        let borrowed: HashSet<Uuid> = borrowed_by(collection, root).collect();
        let members = collection.things_of(root.slot).skip(1).map(|loc| collection.id(loc));
        let unpinned = members.filter(|id| collection.uuid_of(*id) == id.member);
        passed_on.extend(unpinned.map(|id| (borrowed.contains(&id.member), id)));
    }
    if passed_on.is_empty() {
        return Vec::new();
    }
    // Only a prefab that stands in can bring UUIDs that another instance derives, which are costly to list.
    let any_is_borrowed = passed_on.iter().any(|(is_borrowed, _)| *is_borrowed);
    let mut taken = HashSet::new();
    for (root, ids) in instances(collection) {
        let is_present = |member| collection.locate(Id::member(collection.uuid(root), member)).is_some();
        let pins = ids.direct_pins().filter(|(member, uuid)| member != uuid && is_present(*member));
        taken.extend(pins.map(|(_, uuid)| uuid));
        if any_is_borrowed && !ids.is_seedless() {
            taken.extend(collection.things_of(root.slot).map(|loc| collection.uuid(loc)));
        }
    }
    passed_on.order();
    passed_on.retain(|(_, id)| collection.layer().own(id.member).is_some() || !taken.insert(id.member));
    let other = |(is_borrowed, id): (bool, Id)| if is_borrowed { on_loan(id) } else { derive(id.member, id.member) };
    passed_on.into_iter().map(|member| (member.1, other(member))).collect()
}

/// Takes out the pins for the members of a prefab that stands in no more, so that the order of loading leaves no trace.
pub(super) fn return_loans(collection: &Collection, changes: &mut Changes) {
    for (root, ids) in seedless_instances(collection).filter(|(root, _)| !collection.is_placeholder(*root)) {
        let owner = collection.uuid(root);
        let is_over = |member: Uuid, uuid: Uuid| {
            let id = Id::member(owner, member);
            collection.locate(id).is_none() && uuid == on_loan(id)
        };
        if ids.direct_pins().any(|(member, uuid)| is_over(member, uuid))
            && let Some(instance) = changes.edit(collection, Id::own(owner)).instance.as_mut().map(Arc::make_mut)
        {
            let mut steps = instance.ids.steps(owner);
            steps[0].pins.retain(|member, uuid| !is_over(*member, *uuid));
            instance.ids = IdMap::new(owner, steps);
        }
    }
}
