//! Members that lie under something outside their own block: an addition to their instance, or anything once they have
//! left it.

use uuid::Uuid;

use crate::base::pool::Slot;
use crate::collection::{Collection, Loc, MemberIndex};
use crate::identity::Id;
use crate::layer::TOP;

/// Where the new parent of a member lies.
pub(super) enum Destination {
    /// It is this member of the same instance, or lies under that.
    Under(MemberIndex),
    Outside,
}

impl Collection {
    /// Whether a member may lie under something outside its own block.
    pub fn has_crossings(&self) -> bool {
        !self.reparented_into.is_empty()
    }

    /// The topmost members that lie outside their instance's tree.
    pub fn left_members(&self, slot: Slot) -> &[MemberIndex] {
        self.blocks[slot].extra.as_ref().map_or(&[], |extra| &extra.left)
    }

    /// The member that has taken a thing out of its instance's tree: the thing itself, or one above it.
    pub fn left_with(&self, loc: Loc) -> Option<Loc> {
        let extra = self.blocks[loc.slot].extra.as_ref().filter(|extra| !extra.left.is_empty())?;
        let above = |it: &Loc| {
            let parent = extra.reparented.get(&it.index).copied().unwrap_or(self.member(*it).parent);
            (!it.is_root()).then(|| it.at(parent))
        };
        std::iter::successors(Some(loc), above).find(|it| extra.left.contains(&it.index))
    }

    /// `None` if `target` is no valid parent for a member of the instance in `slot`. The answer depends on each owner
    /// on the way, so each is noted in `reparented_into`.
    pub(super) fn destination(&mut self, slot: Slot, mut target: Id) -> Option<Destination> {
        let instance = self.blocks[slot].uuid;
        // A loop among other instances is broken when those are looked at, and then this one is looked at again.
        let mut passed = hashbrown::HashSet::new();
        loop {
            self.note_crossing(target.owner, instance);
            if target == TOP {
                return (!self.is_prefab() || !passed.is_empty()).then_some(Destination::Outside);
            }
            let loc = self.blocks.locate(target).filter(|loc| !self.is_component(*loc) && passed.insert(*loc))?;
            if loc.slot == slot {
                return Some(Destination::Under(loc.index));
            }
            let above = self.above_owner(loc)?;
            target = match self.left_with(loc).and_then(|left| self.blocks[loc.slot].order_key(left.index)) {
                Some(key) => Some(key.parent).filter(|_| self.is_rooted(above, instance))?,
                None => above,
            };
        }
    }

    fn note_crossing(&mut self, owner: Uuid, instance: Uuid) {
        if owner != instance {
            self.reparented_into.entry(owner).or_default().insert(instance);
        }
    }

    /// The parent of a thing's owner. `None` if the thing is removed or not saved.
    fn above_owner(&self, loc: Loc) -> Option<Id> {
        let record = self.layer.own(self.blocks[loc.slot].uuid)?;
        (!self.is_removed(loc) && !record.removed && !record.do_not_save).then(|| record.parent_id().unwrap_or(TOP))
    }

    /// Whether the owners from `target` up lead to the top. Otherwise a member that has left one of them is dormant.
    fn is_rooted(&mut self, mut target: Id, instance: Uuid) -> bool {
        while target != TOP && target.owner != instance {
            self.note_crossing(target.owner, instance);
            match self
                .blocks
                .locate(target)
                .filter(|loc| !self.is_component(*loc))
                .and_then(|loc| self.above_owner(loc))
            {
                Some(above) => target = above,
                None => return false,
            }
        }
        true
    }
}
