//! Works out where an instance's members stand and which things are present, after the structure has changed.

use hashbrown::HashMap;
use uuid::Uuid;

use super::crossings::Destination;
use super::order::{OrderKey, TOP};
use crate::base::loops::find_loops;
use crate::base::pool::Slot;
use crate::collection::{Collection, Loc, MemberIndex, ROOT, Shape};
use crate::identity::Id;
use crate::layer::Position;
use crate::schema::Schema;

/// The things that change their place, or are removed or brought back, while their block stays.
#[derive(Default)]
pub struct HierarchyChanges {
    /// Sorted.
    pub moved_owners: Vec<Uuid>,
    /// Members that keep the parent that they inherit, and are removed or reordered. The rest of their instance need
    /// not be looked at.
    pub removed_or_reordered: Vec<Id>,
    /// The instances with any other new structural override.
    pub reshaped_instances: Vec<Uuid>,
}

impl HierarchyChanges {
    pub fn is_empty(&self) -> bool {
        self.moved_owners.is_empty() && self.removed_or_reordered.is_empty() && self.reshaped_instances.is_empty()
    }
}

/// The members of one instance that have another parent, each with the nearest member that it now lies under.
type Reparented = HashMap<MemberIndex, MemberIndex>;

/// What `update_hierarchy` has yet to look at.
#[derive(Default)]
struct Worklist {
    /// Instances whose structural overrides must be applied afresh.
    instances: Vec<Uuid>,
    /// Blocks that may have become attached or dormant.
    blocks: Vec<Slot>,
    /// Blocks of which less may be present than before.
    diminished: Vec<Slot>,
}

impl Collection {
    /// `remade` are the owners whose blocks have been removed or inserted.
    pub(in crate::collection) fn update_hierarchy(
        &mut self,
        schema: &Schema,
        remade: &[Uuid],
        changes: &HierarchyChanges,
    ) {
        let moved = || remade.iter().chain(&changes.moved_owners).copied();
        let with_overrides = remade.iter().filter(|uuid| self.layer.overrides(**uuid).next().is_some());
        let mut work = Worklist {
            instances: with_overrides.chain(&changes.reshaped_instances).copied().collect(),
            blocks: moved().filter_map(|uuid| self.blocks.slot(uuid)).collect(),
            diminished: Vec::new(),
        };
        work.instances.dedup();
        for members in changes.removed_or_reordered.chunk_by(|a, b| a.owner == b.owner) {
            self.apply_removals_and_reorders(members, &mut work);
            work.diminished.extend(self.blocks.slot(members[0].owner));
        }
        if self.has_crossings() {
            for uuid in moved() {
                self.push_reparented_into(uuid, &mut work);
            }
        }
        while let Some(uuid) = work.instances.pop() {
            let Some(slot) = self.blocks.slot(uuid) else { continue };
            let were_left = self.left_places(slot);
            let absence_changed = self.apply_structural_overrides(slot);
            if were_left != self.left_places(slot) {
                self.push_reparented_into(uuid, &mut work);
            }
            if absence_changed {
                work.diminished.push(slot);
                self.push_reparented_into(uuid, &mut work);
                self.push_placed_under(uuid, &mut work.blocks);
            }
        }
        // What lay under a block that is gone, or that has just been inserted, must learn of that.
        for uuid in moved() {
            let block = self.blocks.slot(uuid).map(|slot| &self.blocks[slot]);
            if block.is_none_or(|block| !block.attached && block.has_placed_children) {
                self.push_placed_under(uuid, &mut work.blocks);
            }
        }
        self.update_attached(work.blocks, &mut work.diminished);
        if self.tracks_destroyed() {
            for slot in work.diminished {
                self.note_endangered(schema, slot);
            }
        }
    }

    /// Works out whether these blocks are attached, and passes each change on to the blocks below.
    fn update_attached(&mut self, mut slots: Vec<Slot>, diminished: &mut Vec<Slot>) {
        while let Some(slot) = slots.pop() {
            let (uuid, attached) = (self.blocks[slot].uuid, self.should_be_attached(slot));
            let was_attached = self.blocks[slot].attached;
            self.blocks.mark_for_regroup(slot);
            self.blocks.set_attached(slot, attached);
            if was_attached != attached {
                if self.is_component(Loc::root(slot))
                    && let Some(object) = self.parent(Loc::root(slot))
                {
                    self.blocks.mark_for_regroup(object.slot);
                }
                diminished.extend((!attached).then_some(slot));
                self.mark_dirty(uuid);
                if self.blocks[slot].has_placed_children {
                    self.push_placed_under(uuid, &mut slots);
                }
            }
        }
    }

    pub(in crate::collection) fn should_be_attached(&self, slot: Slot) -> bool {
        let Some(record) = self.layer.own(self.blocks[slot].uuid).filter(|record| !record.removed) else {
            return self.is_unrecorded(Loc::root(slot));
        };
        match record.parent_id() {
            Some(parent) => self.locate(parent).is_some_and(|it| self.is_present(it) && !self.is_component(it)),
            None => record.ty.is_none(),
        }
    }

    /// All that another instance's `destination` can depend on in a block with members that have left.
    fn left_places(&self, slot: Slot) -> Option<(Reparented, Vec<Option<Id>>)> {
        let extra = self.blocks[slot].extra.as_ref().filter(|extra| !extra.left.is_empty())?;
        let parents = extra.left.iter().map(|index| Some(extra.order_keys.get(index)?.parent));
        Some((extra.reparented.clone(), parents.collect()))
    }

    fn push_reparented_into(&mut self, owner: Uuid, work: &mut Worklist) {
        work.instances.extend(self.reparented_into.remove(&owner).into_iter().flatten());
    }

    fn push_placed_under(&self, owner: Uuid, slots: &mut Vec<Slot>) {
        let placed = self.order.placed_under(owner).map(|(_, sibling)| sibling);
        slots.extend(placed.filter(|sibling| !sibling.id.is_member()).map(|sibling| sibling.slot));
    }

    pub(in crate::collection) fn insert_order_key(&mut self, key: OrderKey, slot: Slot) {
        self.order.insert(key, slot);
        if key.parent == TOP {
            self.spawns.note_root(key.position);
        }
        if let Some(parent) = self.blocks.slot(key.parent.owner) {
            self.blocks[parent].has_placed_children = true;
            self.blocks.mark_for_regroup(parent);
        }
    }

    pub(in crate::collection) fn remove_order_key(&mut self, key: &OrderKey) {
        self.order.remove(key);
        if let Some(parent) = self.blocks.slot(key.parent.owner) {
            self.blocks.mark_for_regroup(parent);
        }
    }

    /// Does for some members of one instance what `apply_structural_overrides` does for all, so that the cost does
    /// not grow with the instance. Where a re-parented member is involved, it leaves the instance to that.
    fn apply_removals_and_reorders(&mut self, members: &[Id], work: &mut Worklist) {
        let owner = members[0].owner;
        self.mark_dirty(owner);
        for id in members {
            let Some(loc) = self.blocks.locate(*id) else { continue };
            let (removed, position) =
                self.record(loc).map_or((false, None), |record| (record.removed, record.position));
            self.blocks.mark_for_regroup(loc.slot);
            self.reorder_member(loc, position);
            if removed && !self.is_removed(loc) {
                if self.holds_reparented(loc) {
                    work.instances.push(owner);
                    return;
                }
                self.mark_absent(loc, &mut work.blocks);
                self.push_reparented_into(owner, work);
            }
        }
    }

    /// Gives a member a position under the parent that it inherits, or with `None` its inherited place.
    fn reorder_member(&mut self, loc: Loc, position: Option<Position>) {
        if let Some(key) = self.blocks[loc.slot].extra.as_mut().and_then(|extra| extra.order_keys.remove(&loc.index)) {
            self.remove_order_key(&key);
        }
        if let Some(position) = position {
            self.place_member(loc, None, position);
        }
    }

    fn place_member(&mut self, loc: Loc, parent: Option<Id>, position: Position) {
        let parent = parent.unwrap_or_else(|| self.id(loc.at(self.member(loc).parent)));
        let key = OrderKey { parent, is_component: self.is_component(loc), position, id: self.id(loc) };
        self.insert_order_key(key, loc.slot);
        self.blocks[loc.slot].extra_mut().order_keys.insert(loc.index, key);
    }

    /// Whether a member has been moved into this member's subtree in its prefab, or out of it.
    fn holds_reparented(&self, loc: Loc) -> bool {
        let subtree = self.template(loc).shape.subtree(loc.index);
        let mut reparented = self.blocks[loc.slot].extra.iter().flat_map(|extra| &extra.reparented);
        reparented.any(|(child, parent)| subtree.contains(child) || subtree.contains(parent))
    }

    /// Marks a member's subtree in its prefab as absent, and adds the blocks that lie directly under it to `below`.
    fn mark_absent(&mut self, loc: Loc, below: &mut Vec<Slot>) {
        let (subtree, size) = (loc.index.index()..self.member(loc).end.index(), self.things_of(loc.slot).len());
        let absent = &mut self.blocks[loc.slot].extra_mut().absent;
        absent.resize(size, false);
        absent[subtree.clone()].fill(true);
        if self.blocks[loc.slot].has_placed_children {
            for parent in subtree.map(|index| self.id(loc.at(MemberIndex::new(index)))) {
                let groups = self.order.under(parent, false).chain(self.order.under(parent, true));
                let placed = groups.flat_map(|(_, siblings)| siblings.iter());
                below.extend(placed.filter(|sibling| !sibling.id.is_member()).map(|sibling| sibling.slot));
            }
        }
    }

    /// Applies the layer's moves and removals to one instance, afresh. Says whether what is absent changed.
    fn apply_structural_overrides(&mut self, slot: Slot) -> bool {
        let (uuid, shape) = (self.blocks[slot].uuid, self.blocks.template(slot).shape.clone());
        self.mark_dirty(uuid);
        self.blocks.mark_for_regroup(slot);
        let (mut was_absent, mut old_keys) = Default::default();
        if let Some(extra) = &mut self.blocks[slot].extra {
            extra.reparented.clear();
            extra.left.clear();
            (was_absent, old_keys) = (std::mem::take(&mut extra.absent), std::mem::take(&mut extra.order_keys));
        }
        for key in old_keys.values() {
            self.remove_order_key(key);
        }

        let (mut removed, mut moves) = (Vec::new(), Vec::new());
        for (id, record) in self.layer.overrides(uuid) {
            let Some(loc) = self.blocks.locate_in(slot, id).filter(|loc| self.suits(*loc, record)) else { continue };
            if record.removed {
                removed.push(loc.index);
            }
            if record.parent.is_some() || record.position.is_some() {
                moves.push((loc.index, record.parent_id(), record.position.unwrap_or_default(), record.leaves));
            }
        }
        let (mut reparented, mut left) = (Reparented::new(), Vec::new());
        for &(index, parent, _, leaves) in &moves {
            match parent.and_then(|parent| self.destination(slot, parent)) {
                Some(Destination::Under(above)) => _ = reparented.insert(index, above),
                Some(Destination::Outside) if leaves && shape.members[index].tag.is_none() => {
                    reparented.insert(index, ROOT);
                    left.push(index);
                }
                _ => {}
            }
        }
        drop_looping_moves(&shape, &mut reparented);
        for (index, parent, position, _) in moves {
            if parent.is_none() || reparented.contains_key(&index) {
                self.place_member(Loc { slot, index }, parent, position);
            }
        }

        if removed.is_empty() && reparented.is_empty() {
            return !was_absent.is_empty();
        }
        let extra = self.blocks[slot].extra_mut();
        if !removed.is_empty() {
            extra.absent = absent_members(&shape, &reparented, &removed);
        }
        (extra.reparented, extra.left) = (reparented, left);
        extra.absent != was_absent
    }
}

/// A member whose move is dropped returns to its inherited parent, which may close another loop.
fn drop_looping_moves(shape: &Shape, reparented: &mut Reparented) {
    loop {
        let parent = |index: MemberIndex| {
            (index != ROOT).then(|| reparented.get(&index).copied().unwrap_or(shape.members[index].parent))
        };
        let loops = find_loops(reparented.keys().copied(), parent);
        if loops.is_empty() {
            return;
        }
        for index in loops.iter().flatten() {
            reparented.remove(index);
        }
    }
}

fn absent_members(shape: &Shape, reparented: &Reparented, removed: &[MemberIndex]) -> Vec<bool> {
    let mut adopted: HashMap<MemberIndex, Vec<MemberIndex>> = HashMap::new();
    for (child, parent) in reparented {
        adopted.entry(*parent).or_default().push(*child);
    }
    let (mut absent, mut stack) = (vec![false; shape.members.len()], removed.to_vec());
    while let Some(index) = stack.pop() {
        if !absent[index.index()] {
            absent[index.index()] = true;
            stack.extend(shape.below(index).filter(|child| !reparented.contains_key(child)));
            stack.extend(adopted.remove(&index).into_iter().flatten());
        }
    }
    absent
}
