//! The blocks of a collection, and the handles that name the things in them.
//!
//! A handle is a block's serial, which no other block in the process ever has, and a member's number. So a stale or
//! foreign handle matches nothing. A thing that moves to another block keeps its handle as an *alias* there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::archetypes::Rows;
use super::block::{Block, Extra};
use super::serials::Serials;
use super::sources::{SourceIndex, Sources};
use super::spawns::Spawn;
use crate::base::pool::{Pool, Slot};
use crate::base::slot_index::SlotIndex;
use crate::base::{CollectTree, Result, Size, ensure};
use crate::collection::template::{MOST_MEMBERS, MemberNumber, NUMBER_BITS};
use crate::collection::{Member, MemberIndex, ROOT, Template};
use crate::identity::Id;
use crate::layer::Instance;

pub type Handle = u64;

/// What a reference holds while its target is not in the collection. It reads as null.
pub const UNBOUND: Handle = u64::MAX;

/// Where a thing is. It is valid until the collection's structure next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loc {
    pub slot: Slot,
    pub index: MemberIndex,
}

impl Loc {
    pub fn root(slot: Slot) -> Self {
        Self { slot, index: ROOT }
    }

    /// Whether it is an own thing or the root of an instance.
    pub fn is_root(self) -> bool {
        self.index == ROOT
    }

    /// Another thing of the same block.
    pub fn at(self, index: MemberIndex) -> Self {
        Self { index, ..self }
    }
}

/// What it takes to give a block that comes back the handles that it had.
#[derive(Clone, Debug)]
pub struct Identity {
    serial: u64,
    /// Zero if the block has only ever had a root.
    numbering: u64,
    aliases: Vec<(MemberNumber, Handle)>,
}

impl Identity {
    /// That of a block whose root is to have a handle from `Blocks::promise_handle`.
    pub(super) fn promised(root: Handle) -> Self {
        Self { serial: root >> NUMBER_BITS, numbering: 0, aliases: Vec::new() }
    }
}

/// What a new block stands for.
pub(super) struct NewIdentity {
    pub uuid: Uuid,
    /// `None` stands for the source's plain instance too.
    pub instance: Option<Arc<Instance>>,
    /// The block takes these handles if they still mean the same.
    pub former: Option<Identity>,
    pub spawn: Option<Spawn>,
}

#[derive(Clone, Default)]
pub struct Blocks {
    pool: Pool<Block>,
    pub sources: Sources,
    /// The sum over the blocks of their templates' sizes.
    pub size: Size,
    by_uuid: SlotIndex,
    by_serial: Serials,
    /// The member that each alias names.
    aliased: HashMap<Handle, (Slot, MemberNumber)>,
    /// The instances that have pins or earlier seeds.
    pinned: BTreeMap<Uuid, Slot>,
    /// The blocks that the hierarchy has found not to be attached.
    dormant: BTreeSet<Slot>,
    /// The blocks that need regrouping, among slots that no longer do.
    pub(super) to_regroup: Vec<Slot>,
}

impl std::ops::Index<Slot> for Blocks {
    type Output = Block;

    #[inline]
    fn index(&self, slot: Slot) -> &Block {
        &self.pool[slot]
    }
}

impl std::ops::IndexMut<Slot> for Blocks {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Block {
        &mut self.pool[slot]
    }
}

impl Blocks {
    pub fn identity(&self, slot: Slot) -> Identity {
        let block = &self[slot];
        let aliases = block.extra.iter().flat_map(|extra| &extra.aliases).map(|(number, handle)| (*number, *handle));
        let numbering =
            self.template(slot).shape.numbering.max(block.extra.as_ref().map_or(0, |extra| extra.numbering));
        Identity { serial: block.serial, numbering, aliases: aliases.collect() }
    }

    pub fn instance(&self, slot: Slot) -> Option<&Arc<Instance>> {
        let own = self[slot].extra.as_ref().and_then(|extra| extra.instance.as_ref());
        own.or(self.sources[self[slot].source].plain_instance.as_ref())
    }

    #[inline]
    pub(super) fn set_rows(&mut self, slot: Slot, rows: Rows) {
        self[slot].rows = rows;
        self.publish(slot);
    }

    pub(super) fn note_regrouped(&mut self, slot: Slot) {
        self[slot].needs_regroup = false;
        self.publish(slot);
    }

    /// Brings the block's entry in the table of serials up to date.
    #[inline]
    fn publish(&mut self, slot: Slot) {
        let block = &self.pool[slot];
        self.by_serial.update(block.serial, slot, block.settled_rows());
    }

    /// The rows of a handle's block and the number in the handle, if they can be had without a look at the block.
    #[inline(always)]
    pub(super) fn settled(&self, handle: Handle) -> Option<(Rows, MemberNumber)> {
        let rows = self.by_serial.find(handle >> NUMBER_BITS)?.settled_rows()?;
        let number = MemberNumber::new(handle as usize % MOST_MEMBERS);
        (self.aliased.is_empty() || self.aliased_member(handle).is_none()).then_some((rows, number))
    }

    #[inline(never)]
    fn aliased_member(&self, handle: Handle) -> Option<(Slot, MemberNumber)> {
        self.aliased.get(&handle).copied()
    }

    /// Starts fetching the block of a handle.
    #[inline]
    pub(super) fn prefetch(&self, handle: Handle) {
        if let Some(entry) = self.by_serial.find(handle >> NUMBER_BITS) {
            self.pool.prefetch(entry.slot);
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.pool.iter().map(|(slot, _)| slot)
    }

    /// The instances that have pins or earlier seeds, by UUID.
    pub fn pinned(&self) -> impl Iterator<Item = Slot> {
        self.pinned.values().copied()
    }

    pub fn dormant(&self) -> impl Iterator<Item = Slot> {
        self.dormant.iter().copied()
    }

    pub fn set_attached(&mut self, slot: Slot, attached: bool) {
        self[slot].attached = attached;
        if attached {
            self.dormant.remove(&slot);
        } else {
            self.dormant.insert(slot);
        }
    }

    pub fn slot(&self, uuid: Uuid) -> Option<Slot> {
        self.by_uuid.find(uuid, |slot| self[slot].uuid == uuid)
    }

    #[inline]
    pub fn template(&self, slot: Slot) -> &Arc<Template> {
        &self.sources[self[slot].source].template
    }

    pub fn get(&self, slot: Slot) -> Option<&Block> {
        self.pool.get(slot)
    }

    pub fn len(&self) -> usize {
        self.by_serial.len()
    }

    #[inline]
    pub fn member(&self, loc: Loc) -> &Member {
        &self.template(loc.slot).shape.members[loc.index]
    }

    pub fn id(&self, loc: Loc) -> Id {
        let owner = self[loc.slot].uuid;
        if loc.is_root() { Id::own(owner) } else { Id::member(owner, self.member(loc).uuid) }
    }

    #[inline]
    pub fn handle(&self, loc: Loc) -> Handle {
        self[loc.slot].handle(self.member(loc).number)
    }

    /// Finds a thing whether or not it is present.
    pub fn locate(&self, id: Id) -> Option<Loc> {
        self.locate_in(self.slot(id.owner)?, id)
    }

    pub fn locate_in(&self, slot: Slot, id: Id) -> Option<Loc> {
        if !id.is_member() {
            return Some(Loc::root(slot));
        }
        let index = self.template(slot).shape.index_of(id.member).filter(|index| *index != ROOT)?;
        Some(Loc { slot, index })
    }

    /// Finds a thing whether or not it is present.
    #[inline]
    pub fn locate_handle(&self, handle: Handle) -> Option<Loc> {
        let natural = || {
            let (serial, number) = (handle >> NUMBER_BITS, MemberNumber::new(handle as usize % MOST_MEMBERS));
            let slot = self.by_serial.find(serial)?.slot;
            self[slot].alias(number).is_none().then_some((slot, number))
        };
        let (slot, number) =
            (!self.aliased.is_empty()).then(|| self.aliased_member(handle)).flatten().or_else(natural)?;
        Some(Loc { slot, index: self.template(slot).shape.index_of_number(number)? })
    }

    pub fn is_present(&self, loc: Loc) -> bool {
        let block = &self[loc.slot];
        block.attached && !block.is_absent(loc.index)
    }

    pub(super) fn needs_regroup(&self, slot: Slot) -> bool {
        self.pool.get(slot).is_some_and(|block| block.needs_regroup)
    }

    /// Notes that a block's signature, guests, parent or handles may have changed. An own component has none of these.
    pub fn mark_for_regroup(&mut self, slot: Slot) {
        if self[slot].needs_regroup || self.member(Loc::root(slot)).tag.is_some() {
            return;
        }
        self[slot].needs_regroup = true;
        self.publish(slot);
        self.to_regroup.push(slot);
        // A collection that nobody queries is never regrouped.
        if self.to_regroup.len() > 2 * self.len() + 16 {
            self.to_regroup.retain(|slot| self.pool.get(*slot).is_some_and(|block| block.needs_regroup));
            self.to_regroup.sort_unstable();
            self.to_regroup.dedup();
        }
    }

    pub(super) fn reserve(&mut self, more: usize) -> Result<()> {
        self.reserve_unrecorded(more)?;
        self.reserve_uuids(more)
    }

    #[inline]
    pub(super) fn reserve_unrecorded(&mut self, more: usize) -> Result<()> {
        self.pool.reserve(more)?;
        self.reserve_serials(more)
    }

    pub(super) fn reserve_uuids(&mut self, more: usize) -> Result<()> {
        self.by_uuid.reserve(more)
    }

    pub(super) fn promise_handle(&mut self) -> Handle {
        self.by_serial.issue() << NUMBER_BITS
    }

    /// Makes an unrecorded block one that is found by its UUID. Returns what it had in place of a record.
    pub(super) fn take_spawn(&mut self, slot: Slot) -> Option<Spawn> {
        let spawn = self[slot].spawn.take()?;
        self.by_uuid.insert(self[slot].uuid, slot);
        Some(spawn)
    }

    #[inline]
    fn reserve_serials(&mut self, more: usize) -> Result<()> {
        if self.by_serial.has_room_for(more) {
            return Ok(());
        }
        self.by_serial.grow(more)
    }

    /// Adds a block that is dormant.
    #[inline(always)]
    pub(super) fn insert(&mut self, source: SourceIndex, identity: NewIdentity, rows: Rows) -> Slot {
        let NewIdentity { uuid, instance, former, spawn } = identity;
        self.reserve_serials(1).expect("the system should have the memory that it has just offered");
        let known = &mut self.sources[source];
        known.count += 1;
        let instance = instance.filter(|instance| Some(instance) != known.plain_instance.as_ref());
        self.size += known.template.size;
        let numbering = known.template.shape.numbering;
        let identity = former.filter(|old| numbering == 0 || old.numbering == 0 || old.numbering == numbering);
        let identity =
            identity.unwrap_or_else(|| Identity { serial: self.by_serial.issue(), numbering, aliases: Vec::new() });
        let former_numbering = if numbering == 0 { identity.numbering } else { 0 };
        let is_pinned = instance.as_ref().is_some_and(|instance| !instance.ids.is_plain());
        let extra = (instance.is_some() || former_numbering != 0)
            .then(|| Box::new(Extra { instance, numbering: former_numbering, ..Extra::default() }));
        let slot = self.pool.insert(Block {
            uuid,
            serial: identity.serial,
            rows,
            source,
            attached: false,
            has_placed_children: false,
            needs_regroup: false,
            awaits_world: false,
            spawn,
            extra,
        });
        if spawn.is_none() {
            self.by_uuid.insert(uuid, slot);
        }
        if is_pinned {
            self.pinned.insert(uuid, slot);
        }
        self.by_serial.insert(identity.serial, slot, Some(rows));
        for (number, handle) in identity.aliases {
            self.set_handle(slot, number, handle);
        }
        slot
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, slot: Slot) -> Block {
        let block = self.pool.remove(slot);
        let source = &mut self.sources[block.source];
        self.size -= source.template.size;
        source.count -= 1;
        if block.spawn.is_none() {
            self.by_uuid.remove(block.uuid, slot);
        }
        self.by_serial.remove(block.serial);
        if !block.attached {
            self.dormant.remove(&slot);
        }
        if let Some(extra) = &block.extra {
            self.pinned.remove(&block.uuid);
            for handle in extra.aliases.values() {
                self.aliased.remove(handle);
            }
        }
        block
    }

    /// Makes `handle` name this member, and nothing else.
    pub(super) fn set_handle(&mut self, slot: Slot, number: MemberNumber, handle: Handle) {
        if let Some((holder, number)) = self.aliased.remove(&handle) {
            self[holder].extra_mut().aliases.remove(&number);
            self.mark_for_regroup(holder);
            self.publish(holder);
        }
        if let Some(former) = self[slot].extra.as_mut().and_then(|extra| extra.aliases.remove(&number)) {
            self.aliased.remove(&former);
        }
        if handle != self[slot].natural(number) {
            self[slot].extra_mut().aliases.insert(number, handle);
            self.aliased.insert(handle, (slot, number));
        }
        self.publish(slot);
    }

    /// Checks each index against the blocks.
    pub fn validate(&self) -> Result<()> {
        self.sources.validate()?;
        let (mut size, mut aliased, mut counts) = (Size::default(), HashMap::new(), HashMap::new());
        for (slot, block) in self.pool.iter() {
            let (uuid, source) = (block.uuid, &self.sources[block.source]);
            let by_serial = self.by_serial.find(block.serial).map(|entry| (entry.slot, entry.settled_rows()));
            ensure!(self.slot(uuid) == block.spawn.is_none().then_some(slot), "block {uuid} is found by its UUID");
            ensure!(by_serial == Some((slot, block.settled_rows())), "block {uuid} is found by its serial");
            *counts.entry(block.source).or_insert(0) += 1;
            let numbering = block.extra.as_ref().map_or(0, |extra| extra.numbering);
            ensure!(numbering == 0 || source.template.shape.numbering == 0, "block {uuid} has one numbering");
            size += source.template.size;
            for (number, handle) in block.extra.iter().flat_map(|extra| &extra.aliases) {
                ensure!(aliased.insert(*handle, (slot, *number)).is_none(), "alias {handle:#x} names one member");
            }
        }
        ensure!(
            counts.iter().all(|(source, count)| self.sources[*source].count == *count),
            "sources count their blocks"
        );
        let listed = self.sources.iter().map(|source| source.count).sum();
        let (count, unrecorded) = (self.slots().count(), self.slots().filter(|it| self[*it].spawn.is_some()).count());
        ensure!(
            [listed, self.by_uuid.len() + unrecorded, self.by_serial.len()] == [count; 3],
            "no index has a block that is gone"
        );
        ensure!(self.size == size, "the size of the blocks is the sum of their templates'");
        ensure!(self.aliased == aliased, "the aliases are indexed");
        let pinned = self.slots().filter(|slot| self.instance(*slot).is_some_and(|it| !it.ids.is_plain()));
        ensure!(
            self.pinned == pinned.map(|slot| (self[slot].uuid, slot)).collect_tree(),
            "pinned instances are listed"
        );
        ensure!(self.dormant().eq(self.slots().filter(|slot| !self[*slot].attached)), "dormant blocks are listed");
        Ok(())
    }
}
