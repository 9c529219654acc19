//! The UUIDs of members that an instance gains after it was applied to the prefab around it, as from another branch.
//!
//! The applied instance derives in the prefab first as it did outside, and then once more, so the prefab knows each
//! member's *former* UUID: the one that it would have had with no apply. The instance that it was applied through has a
//! *claim* on those, and pins each new member to its former UUID.

use hashbrown::HashSet;
use uuid::Uuid;

use crate::base::OrderBy;
use crate::collection::{Collection, FormerUuids, Loc, ROOT};
use crate::identity::{Id, derive};

/// The members of an instance that a prefab found by its key brings, at any depth. They get no pins, since that prefab
/// may stand in only until the right one loads.
pub(super) fn borrowed_by(inside: &Collection, root: Loc) -> impl Iterator<Item = Uuid> {
    let shape = &inside.template(root).shape;
    let stands_in = inside.instance(root).is_some_and(|instance| Some(instance.prefab.id) != shape.prefab);
    let all = shape.members.iter().skip(1).map(|member| member.uuid).take_while(move |_| stands_in);
    all.chain(shape.borrowed.iter().copied().take_while(move |_| !stands_in))
}

/// As `borrowed_by`, for a whole prefab.
pub fn borrowed_members(inside: &Collection) -> Vec<Uuid> {
    let ids = |root| borrowed_by(inside, root).map(move |member| Id::member(inside.uuid(root), member));
    inside.owners().flat_map(ids).map(|id| inside.uuid_of(id)).collect()
}

/// What a prefab's template must know of the former UUIDs of its members.
pub fn former_uuids(inside: &Collection) -> Vec<FormerUuids> {
    let mut found = Vec::new();
    for root in inside.owners() {
        let (Some(instance), owner) = (inside.instance(root), inside.uuid(root)) else { continue };
        let shape = &inside.template(root).shape;
        if instance.ids.has_several_steps() {
            let borrowed: HashSet<Uuid> = borrowed_by(inside, root).collect();
            for member in shape.members.iter().skip(1).map(|member| member.uuid).filter(|it| !borrowed.contains(it)) {
                let Some(uuids) = instance.ids.on_the_way(member) else { continue };
                found.push(FormerUuids { instance: owner, member: instance.ids.map(owner, member), uuids });
            }
        }
        // An applied instance may since have gone further down, or into a new prefab.
        for inner in shape.former_uuids.iter().filter(|_| !instance.ids.is_plain()) {
            let member = instance.ids.map(owner, inner.member);
            let uuids = match inner.uuids.split_last() {
                _ if member == inner.member => &inner.uuids[..],
                Some((claimed, earlier)) if member == *claimed && !earlier.is_empty() => earlier,
                _ => continue,
            };
            let is_root = inner.instance == shape.members[ROOT].uuid;
            let applied = if is_root { owner } else { instance.ids.map(owner, inner.instance) };
            found.push(FormerUuids { instance: applied, member, uuids: uuids.to_vec() });
        }
    }
    found.order();
    found
}

/// Each member that an instance has a claim on: the applied instance and the member in the prefab, and its former UUID.
pub(super) fn claimed(collection: &Collection, root: Loc) -> Vec<(Uuid, Uuid, Uuid)> {
    let ids = collection.instance(root).map(|instance| &instance.ids).filter(|ids| !ids.is_plain());
    let Some(ids) = ids else { return Vec::new() };
    let (template, owner) = (collection.template(root), collection.uuid(root));
    // What a swap or a patch displaces counts too, or else the pins would depend on which file loads first.
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for shape in [template].into_iter().chain(template.uncomposed()).map(|template| &template.shape) {
        let families = shape.former_uuids.chunk_by(|a, b| a.instance == b.instance);
        let entries = families.filter(|family| ids.claims(owner, family[0].instance)).flatten();
        for entry in entries.filter(|entry| shape.index_of(entry.member).is_some()) {
            if seen.insert((entry.instance, entry.member)) {
                found.extend(entry.uuids.last().map(|former| (entry.instance, entry.member, *former)));
            }
        }
    }
    found
}

/// The claimed members that have no pin yet, each with its former UUID. If something else has that, the member is
/// pinned to another, or else it would change its UUID once the former one is free.
pub(super) fn unpinned_claims(collection: &Collection) -> Vec<(Id, Uuid)> {
    let mut pins = Vec::new();
    for root in collection.pinned_instances() {
        let Some(instance) = collection.instance(root) else { continue };
        let new =
            claimed(collection, root).into_iter().filter(|(_, member, _)| instance.ids.on_the_way(*member).is_some());
        pins.extend(new.map(|(_, member, former)| (Id::member(collection.uuid(root), member), former)));
    }
    if !pins.is_empty() {
        let members = collection.members_among(&pins.iter().map(|(_, former)| *former).collect(), true);
        let mut taken: HashSet<Uuid> = members.into_keys().collect();
        for (id, former) in &mut pins {
            if collection.layer().own(*former).is_some() || !taken.insert(*former) {
                *former = derive(collection.uuid_of(*id), id.member);
            }
        }
    }
    pins
}
