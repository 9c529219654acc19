//! Works out where an instance's members stand and which things are present, after the structure has changed.

use hashbrown::HashMap;
use uuid::Uuid;

use super::seats::Seat;
use super::{Collection, Loc, Shape};
use crate::identity::Id;
use crate::layer::Position;

impl Collection {
    /// `reshaped` instances have new members or structural overrides; `adjusted` members were only removed or
    /// reordered; `moved` owners came, went or changed parent.
    pub(super) fn settle(&mut self, mut reshaped: Vec<Uuid>, adjusted: &[Id], moved: &[Uuid]) {
        let mut to_rouse: Vec<u32> = moved.iter().filter_map(|uuid| self.blocks.slot(*uuid)).collect();
        for members in adjusted.chunk_by(|a, b| a.owner == b.owner) {
            self.adjust(members, &mut reshaped, &mut to_rouse);
        }
        if !self.watchers.is_empty() {
            moved.iter().for_each(|uuid| reshaped.extend(self.watchers.remove(uuid).into_iter().flatten()));
        }
        while let Some(uuid) = reshaped.pop() {
            if let Some(slot) = self.blocks.slot(uuid)
                && self.arrange(slot)
            {
                reshaped.extend(self.watchers.remove(&uuid).into_iter().flatten());
                self.push_hosted(uuid, &mut to_rouse);
            }
        }
        for uuid in moved.iter().filter(|uuid| {
            self.blocks.slot(**uuid).is_none_or(|slot| !self.blocks[slot].awake && self.blocks[slot].hosts)
        }) {
            self.push_hosted(*uuid, &mut to_rouse);
        }
        while let Some(slot) = to_rouse.pop() {
            let uuid = self.blocks[slot].uuid;
            let awake = self.layer.own(uuid).is_some_and(|record| {
                let holds = |parent: Loc| self.blocks.is_present(parent) && !self.is_component(parent);
                !record.removed
                    && record
                        .parent_id()
                        .map_or(record.ty.is_none(), |parent| self.blocks.locate(parent).is_some_and(holds))
            });
            if std::mem::replace(&mut self.blocks[slot].awake, awake) != awake {
                self.stir(uuid);
                if self.blocks[slot].hosts {
                    self.push_hosted(uuid, &mut to_rouse);
                }
            }
        }
    }

    /// Whether a member may lie under something outside its own block.
    pub fn has_crossings(&self) -> bool {
        !self.watchers.is_empty()
    }

    fn push_hosted(&self, owner: Uuid, slots: &mut Vec<u32>) {
        slots.extend(
            self.seats.hosted_by(owner).filter(|(_, seated)| !seated.id.is_member()).map(|(_, seated)| seated.slot),
        );
    }

    pub(super) fn add_seat(&mut self, seat: Seat, slot: u32) {
        self.seats.insert(seat, slot);
        if let Some(host) = self.blocks.slot(seat.parent.owner) {
            self.blocks[host].hosts = true;
        }
    }

    /// Does for some members of one instance what `arrange` does for all, so that the cost does not grow with the
    /// instance. Where a move to another parent is involved, it adds the instance to `reshaped` instead.
    fn adjust(&mut self, members: &[Id], reshaped: &mut Vec<Uuid>, to_rouse: &mut Vec<u32>) {
        let owner = members[0].owner;
        self.stir(owner);
        for id in members {
            let Some(loc) = self.blocks.locate(*id) else { continue };
            let (removed, position) =
                self.record(loc).map_or((false, None), |record| (record.removed, record.position));
            self.reseat(loc, position);
            if removed && !self.is_removed(loc) {
                if !self.mark_absent(loc, to_rouse) {
                    return reshaped.push(owner);
                }
                reshaped.extend(self.watchers.remove(&owner).into_iter().flatten());
            }
        }
    }

    /// Gives a member a position under the parent that it inherits, or with `None` its inherited place.
    fn reseat(&mut self, loc: Loc, position: Option<Position>) {
        if let Some(seat) = self.blocks[loc.slot].extra.as_mut().and_then(|extra| extra.seats.remove(&loc.index)) {
            self.seats.remove(&seat);
        }
        if let Some(position) = position {
            self.seat_member(loc, None, position);
        }
    }

    fn seat_member(&mut self, loc: Loc, parent: Option<Id>, position: Position) {
        let parent = parent.unwrap_or_else(|| self.blocks.id(loc.at(self.blocks.member(loc).parent)));
        let seat = Seat { parent, is_component: self.is_component(loc), position, id: self.blocks.id(loc) };
        self.add_seat(seat, loc.slot);
        self.blocks[loc.slot].extra_mut().seats.insert(loc.index, seat);
    }

    /// Marks a member's subtree in its prefab as absent. Refuses if a member has been moved into that or out of it.
    fn mark_absent(&mut self, loc: Loc, to_rouse: &mut Vec<u32>) -> bool {
        let (subtree, size) = (loc.index..self.blocks.member(loc).end, self.things_of(loc.slot).len());
        let extra = self.blocks[loc.slot].extra_mut();
        if extra.hangs_from.iter().any(|(child, parent)| subtree.contains(child) || subtree.contains(parent)) {
            return false;
        }
        extra.absent.resize(size, false);
        extra.absent[subtree.start as usize..subtree.end as usize].fill(true);
        if self.blocks[loc.slot].hosts {
            for parent in subtree.map(|index| self.blocks.id(loc.at(index))) {
                let groups = self.seats.under(parent, false).chain(self.seats.under(parent, true));
                let seated = groups.flat_map(|(_, siblings)| siblings.iter());
                to_rouse.extend(seated.filter(|seated| !seated.id.is_member()).map(|seated| seated.slot));
            }
        }
        true
    }

    /// Applies the layer's moves and removals to one instance. Says whether what is absent changed.
    fn arrange(&mut self, slot: u32) -> bool {
        let (uuid, shape) = (self.blocks[slot].uuid, self.blocks.template(slot).shape.clone());
        self.stir(uuid);
        let mut was_absent = Vec::new();
        if let Some(extra) = &mut self.blocks[slot].extra {
            extra.seats.drain().for_each(|(_, seat)| self.seats.remove(&seat));
            extra.hangs_from.clear();
            was_absent = std::mem::take(&mut extra.absent);
        }

        let (mut removed, mut placed) = (Vec::new(), Vec::<(u32, Option<Id>, Position)>::new());
        for (id, record) in self.layer.overrides(uuid) {
            let Some(loc) = self.blocks.locate_in(slot, id).filter(|loc| self.record(*loc).is_some()) else { continue };
            removed.extend(record.removed.then_some(loc.index));
            if record.parent.is_some() || record.position.is_some() {
                placed.push((loc.index, record.parent_id(), record.position.unwrap_or_default()));
            }
        }
        let mut hangs_from: HashMap<u32, u32> =
            placed.iter().filter_map(|(index, parent, _)| Some((*index, self.way_back(slot, (*parent)?)?))).collect();
        while break_loops(&shape, &mut hangs_from) {}

        for (index, parent, position) in
            placed.into_iter().filter(|(index, parent, _)| parent.is_none() || hangs_from.contains_key(index))
        {
            self.seat_member(Loc { slot, index }, parent, position);
        }
        if removed.is_empty() && hangs_from.is_empty() {
            return !was_absent.is_empty();
        }
        let extra = self.blocks[slot].extra_mut();
        if !removed.is_empty() {
            extra.absent = absent_members(&shape, &hangs_from, &removed);
        }
        extra.hangs_from = hangs_from;
        extra.absent != was_absent
    }

    /// The member of the instance in `slot` that `target` is, or lies under. `None` if `target` is no valid parent.
    fn way_back(&mut self, slot: u32, mut target: Id) -> Option<u32> {
        let instance = self.blocks[slot].uuid;
        loop {
            if target.owner != instance {
                self.watchers.entry(target.owner).or_default().insert(instance);
            }
            let loc = self.blocks.locate(target).filter(|loc| !self.is_component(*loc))?;
            if loc.slot == slot {
                return Some(loc.index);
            }
            let passable = !self.blocks[loc.slot].is_absent(loc.index);
            target = self
                .layer
                .own(target.owner)
                .filter(|record| passable && !record.removed && !record.do_not_save)?
                .parent_id()?;
        }
    }
}

fn parent_of(shape: &Shape, hangs_from: &HashMap<u32, u32>, index: u32) -> u32 {
    hangs_from.get(&index).copied().unwrap_or(shape.members[index as usize].parent)
}

/// Drops the moves that lie on a loop, and says whether there were any.
fn break_loops(shape: &Shape, hangs_from: &mut HashMap<u32, u32>) -> bool {
    let (mut reached_from, mut looping) = (HashMap::new(), Vec::new());
    for &start in hangs_from.keys() {
        let mut index = start;
        while index != 0 && reached_from.try_insert(index, start).is_ok() {
            index = parent_of(shape, hangs_from, index);
        }
        if index != 0 && reached_from[&index] == start {
            let around = |at: &u32| Some(parent_of(shape, hangs_from, *at)).filter(|next| *next != index);
            looping.extend(std::iter::successors(Some(index), around));
        }
    }
    looping.iter().for_each(|index| _ = hangs_from.remove(index));
    !looping.is_empty()
}

fn absent_members(shape: &Shape, hangs_from: &HashMap<u32, u32>, removed: &[u32]) -> Vec<bool> {
    let mut adopted: HashMap<u32, Vec<u32>> = HashMap::new();
    hangs_from.iter().for_each(|(child, parent)| adopted.entry(*parent).or_default().push(*child));
    let (mut absent, mut stack) = (vec![false; shape.members.len()], removed.to_vec());
    while let Some(index) = stack.pop() {
        if !std::mem::replace(&mut absent[index as usize], true) {
            stack.extend(shape.below(index).filter(|child| !hangs_from.contains_key(child)));
            stack.extend(adopted.remove(&index).into_iter().flatten());
        }
    }
    absent
}
