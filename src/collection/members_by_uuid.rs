//! Finding members by their UUIDs, which are derived and stored nowhere else.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::{Collection, Handle, Loc};
use crate::base::platform::pages::LargeMap;
use crate::base::pool::Slot;
use crate::base::{Result, ensure};
use crate::identity::Id;

/// An index that costs nothing until the first lookup, and catches up with later changes at the next one.
#[derive(Default)]
pub struct MembersByUuid {
    /// Entries may be stale, so each hit is checked.
    handles: LargeMap<Uuid, Handle>,
    built: bool,
    unindexed: Vec<Uuid>,
    /// The things, own ones too, that it has looked at, and how many have been removed since.
    seen: usize,
    stale: usize,
}

impl MembersByUuid {
    pub fn note_added(&mut self, owner: Uuid) {
        if self.built {
            self.unindexed.push(owner);
        }
    }

    pub fn note_removed(&mut self, members: usize) {
        if self.built {
            self.stale += members + 1;
            // Starting again costs no more than the removals did, and keeps the index from growing for ever.
            if 2 * self.stale > self.seen {
                *self = Self::default();
            }
        }
    }
}

impl Collection {
    /// Finds a thing whether or not it is present.
    pub fn locate_uuid(&mut self, uuid: Uuid) -> Option<Loc> {
        if self.blocks.slot(uuid).is_none() {
            self.record_spawns();
        }
        if let Some(slot) = self.blocks.slot(uuid) {
            return Some(Loc::root(slot));
        }
        self.index_members();
        self.blocks.locate_handle(*self.members_by_uuid.handles.get(&uuid)?).filter(|loc| self.uuid(*loc) == uuid)
    }

    /// Adds the members of the blocks that the index has not seen.
    fn index_members(&mut self) {
        let mut index = std::mem::take(&mut self.members_by_uuid);
        let unindexed: Vec<Slot> = match index.built {
            true => index.unindexed.drain(..).filter_map(|owner| self.blocks.slot(owner)).collect(),
            false => self.blocks.slots().collect(),
        };
        let things: usize = unindexed.iter().map(|slot| self.things_of(*slot).len()).sum();
        (index.built, index.seen) = (true, index.seen + things);
        index.handles.reserve(things - unindexed.len());
        for loc in unindexed.into_iter().flat_map(|slot| self.things_of(slot).skip(1)) {
            index.handles.insert(self.uuid(loc), self.handle(loc));
        }
        self.members_by_uuid = index;
    }

    /// Checks the index without bringing it up to date.
    pub(super) fn validate_members_by_uuid(&self) -> Result<()> {
        let index = &self.members_by_uuid;
        let unindexed: HashSet<Uuid> = index.unindexed.iter().copied().collect();
        let indexed = self.blocks.slots().filter(|slot| index.built && !unindexed.contains(&self.blocks[*slot].uuid));
        for loc in
            indexed.filter(|slot| !self.is_unrecorded(Loc::root(*slot))).flat_map(|slot| self.things_of(slot).skip(1))
        {
            let found = index.handles.get(&self.uuid(loc)).and_then(|handle| self.blocks.locate_handle(*handle));
            ensure!(found == Some(loc), "member {} is found by its UUID", self.id(loc));
        }
        Ok(())
    }

    /// The members that have these UUIDs. Unless `everywhere`, it looks only in instances with pins or earlier seeds.
    pub fn members_among(&self, uuids: &HashSet<Uuid>, everywhere: bool) -> HashMap<Uuid, Id> {
        let searched: Vec<Slot> =
            if everywhere { self.blocks.slots().collect() } else { self.blocks.pinned().collect() };
        let members = searched.into_iter().flat_map(|slot| self.things_of(slot).skip(1));
        members.map(|loc| (self.uuid(loc), self.id(loc))).filter(|(uuid, _)| uuids.contains(uuid)).collect()
    }
}
