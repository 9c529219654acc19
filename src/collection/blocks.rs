//! Blocks, and the handles that name the things in them.
//!
//! A handle is a block's serial, which no other block in the process ever has, and a member's number. So a stale or
//! foreign handle matches nothing. A thing that moves to another block keeps its handle as an *alias* there.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use smallvec::SmallVec;
use uuid::Uuid;

use super::seats::Seat;
use super::sources::{Source, Sources};
use super::{Member, Template};
use crate::base::pool::Pool;
use crate::base::slot_index::SlotIndex;
use crate::identity::{Id, derive};
use crate::layer::Instance;
use crate::schema::heap::Held;
use crate::schema::write_handle;

pub type Handle = u64;

const NUMBER_BITS: u32 = 23;
pub const MOST_MEMBERS: usize = 1 << NUMBER_BITS;

/// What a reference holds while its target is not in the collection. It reads as null.
pub const UNBOUND: Handle = u64::MAX;

/// Where a thing is. It is valid until the collection's structure next changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loc {
    pub slot: u32,
    /// The index in the block's template; zero for an own thing or an instance root.
    pub index: u32,
}

impl Loc {
    pub fn root(slot: u32) -> Self {
        Self { slot, index: 0 }
    }

    pub fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }
}

pub struct Block {
    pub uuid: Uuid,
    serial: u64,
    /// The numbering that this serial's handles follow, or zero if it has only ever had a root.
    numbering: u64,
    pub instance: Option<Arc<Instance>>,
    /// The first row of each part of the template. Empty while the block is being rebuilt.
    pub rows: SmallVec<[u32; 4]>,
    pub source: u32,
    place_in_source: u32,
    /// Whether its root is attached, through things that are all present, to the top of the collection.
    pub awake: bool,
    /// Whether anything has been seated under it. While this is false, the template alone gives its tree.
    pub hosts: bool,
    pub extra: Option<Box<Extra>>,
}

/// What few blocks need.
#[derive(Default)]
pub struct Extra {
    /// For each member, whether this layer removes it or an ancestor. Empty if it removes none.
    pub absent: Vec<bool>,
    /// The members that this layer has moved.
    pub seats: HashMap<u32, Seat>,
    /// The members that have another parent, each with the member that it now lies under.
    pub hangs_from: HashMap<u32, u32>,
    aliases: HashMap<u32, Handle>,
    /// The heap values in its rows that the template does not hold, by member and leaf.
    pub held: HashMap<(u32, usize), Vec<Held>>,
}

/// What it takes to give a block that comes back the handles it had.
#[derive(Clone, Debug)]
pub struct Identity {
    serial: u64,
    numbering: u64,
    aliases: Vec<(u32, Handle)>,
}

#[derive(Default)]
pub struct Blocks {
    pool: Pool<Block>,
    pub sources: Sources,
    /// The objects in all the blocks.
    pub objects: usize,
    by_uuid: SlotIndex,
    by_serial: SlotIndex,
    /// The slot and number of each alias.
    aliased: HashMap<Handle, (u32, u32)>,
}

impl std::ops::Index<u32> for Blocks {
    type Output = Block;

    fn index(&self, slot: u32) -> &Block {
        &self.pool[slot]
    }
}

impl std::ops::IndexMut<u32> for Blocks {
    fn index_mut(&mut self, slot: u32) -> &mut Block {
        &mut self.pool[slot]
    }
}

fn new_serial() -> u64 {
    static ISSUED: AtomicU64 = AtomicU64::new(1);
    let serial = ISSUED.fetch_add(1, Ordering::Relaxed);
    assert!(serial < UNBOUND >> NUMBER_BITS, "this process has used up its two trillion handles");
    serial
}

impl Block {
    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    pub fn is_absent(&self, index: u32) -> bool {
        self.extra.as_ref().is_some_and(|extra| extra.absent.get(index as usize) == Some(&true))
    }

    pub fn seat(&self, index: u32) -> Option<&Seat> {
        self.extra.as_ref()?.seats.get(&index)
    }

    fn alias(&self, number: u32) -> Option<Handle> {
        self.extra.as_ref()?.aliases.get(&number).copied()
    }

    fn natural(&self, number: u32) -> Handle {
        self.serial << NUMBER_BITS | u64::from(number)
    }

    pub fn handle(&self, number: u32) -> Handle {
        self.alias(number).unwrap_or(self.natural(number))
    }

    /// Writes at each offset the handle of the member with that number. This loop is the hottest in spawning, so it
    /// looks for aliases only in a block that can have them.
    pub fn bind(&self, references: &[(usize, u32)], out: &mut [u8]) {
        let mut write = |offset: usize, handle| write_handle(&mut out[offset..offset + size_of::<Handle>()], handle);
        match self.extra {
            None => references.iter().for_each(|(offset, number)| write(*offset, self.natural(*number))),
            Some(_) => references.iter().for_each(|(offset, number)| write(*offset, self.handle(*number))),
        }
    }

    /// The UUID that the member with this UUID in the prefab has here, whether or not it exists.
    pub fn map(&self, in_prefab: Uuid) -> Uuid {
        self.instance
            .as_ref()
            .map_or_else(|| derive(self.uuid, in_prefab), |instance| instance.ids.map(self.uuid, in_prefab))
    }

    pub fn identity(&self) -> Identity {
        let aliases = self.extra.iter().flat_map(|extra| &extra.aliases).map(|(number, handle)| (*number, *handle));
        Identity { serial: self.serial, numbering: self.numbering, aliases: aliases.collect() }
    }
}

impl Blocks {
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.pool.iter().map(|(slot, _)| slot)
    }

    pub fn slot(&self, uuid: Uuid) -> Option<u32> {
        self.by_uuid.find(uuid, |slot| self[slot].uuid == uuid)
    }

    pub fn template(&self, slot: u32) -> &Arc<Template> {
        &self.sources[self[slot].source].template
    }

    pub fn with_template(&mut self, slot: u32) -> (&mut Block, &Template) {
        let block = &mut self.pool[slot];
        let template = &self.sources[block.source].template;
        (block, template)
    }

    pub fn member(&self, loc: Loc) -> &Member {
        &self.template(loc.slot).shape.members[loc.index as usize]
    }

    pub fn id(&self, loc: Loc) -> Id {
        let owner = self[loc.slot].uuid;
        if loc.index == 0 { Id::own(owner) } else { Id::member(owner, self.member(loc).uuid) }
    }

    pub fn handle(&self, loc: Loc) -> Handle {
        self[loc.slot].handle(self.member(loc).number)
    }

    /// Finds a thing whether or not it is present.
    pub fn locate(&self, id: Id) -> Option<Loc> {
        self.locate_in(self.slot(id.owner)?, id)
    }

    pub fn locate_in(&self, slot: u32, id: Id) -> Option<Loc> {
        let index = if id.is_member() {
            self.template(slot).shape.index_of(id.member).filter(|index| *index != 0)?
        } else {
            0
        };
        Some(Loc { slot, index })
    }

    /// Finds a thing whether or not it is present.
    pub fn locate_handle(&self, handle: Handle) -> Option<Loc> {
        let natural = || {
            let (serial, number) = (handle >> NUMBER_BITS, handle as u32 % MOST_MEMBERS as u32);
            let slot = self.by_serial.find(serial, |slot| self[slot].serial == serial)?;
            self[slot].alias(number).is_none().then_some((slot, number))
        };
        let (slot, number) = self.aliased.get(&handle).copied().or_else(natural)?;
        Some(Loc { slot, index: self.template(slot).shape.index_of_number(number)? })
    }

    pub fn is_present(&self, loc: Loc) -> bool {
        let block = &self[loc.slot];
        block.awake && !block.is_absent(loc.index)
    }

    /// The first row, slot and part of every run in a type's column, in the column's order.
    pub fn runs_of(&self, ty: usize) -> Vec<(u32, u32, usize)> {
        let mut runs = Vec::new();
        for source in self.sources.iter() {
            if let Some(part) = source.template.parts.iter().position(|part| part.ty == ty) {
                runs.extend(source.slots.iter().filter_map(|slot| Some((*self[*slot].rows.get(part)?, *slot, part))));
            }
        }
        runs.sort_unstable();
        runs
    }

    /// Adds a block that is asleep and has no rows. It takes `identity` if the handles in that still mean the same.
    pub fn insert(
        &mut self,
        uuid: Uuid,
        instance: Option<Arc<Instance>>,
        source: u32,
        identity: Option<Identity>,
    ) -> u32 {
        let Source { template, slots, .. } = &mut self.sources[source];
        let numbering = template.shape.numbering;
        self.objects += template.shape.objects;
        let identity = identity.filter(|old| numbering == 0 || old.numbering == 0 || old.numbering == numbering);
        let Identity { serial, numbering: before, aliases } =
            identity.unwrap_or_else(|| Identity { serial: new_serial(), numbering, aliases: Vec::new() });
        let (numbering, place_in_source, rows) = (numbering.max(before), slots.len() as u32, SmallVec::new());
        let block = Block {
            uuid,
            serial,
            numbering,
            instance,
            rows,
            source,
            place_in_source,
            awake: false,
            hosts: false,
            extra: None,
        };
        let slot = self.pool.insert(block);
        slots.push(slot);
        self.by_uuid.insert(uuid, slot);
        self.by_serial.insert(serial, slot);
        aliases.into_iter().for_each(|(number, handle)| self.set_handle(slot, number, handle));
        slot
    }

    pub fn remove(&mut self, slot: u32) -> Block {
        let block = self.pool.remove(slot);
        let Source { template, slots, .. } = &mut self.sources[block.source];
        self.objects -= template.shape.objects;
        slots.swap_remove(block.place_in_source as usize);
        if let Some(moved) = slots.get(block.place_in_source as usize) {
            self.pool[*moved].place_in_source = block.place_in_source;
        }
        self.by_uuid.remove(block.uuid, slot);
        self.by_serial.remove(block.serial, slot);
        block.extra.iter().flat_map(|extra| extra.aliases.values()).for_each(|handle| _ = self.aliased.remove(handle));
        block
    }

    /// Makes `handle` name this member, and nothing else.
    pub fn set_handle(&mut self, slot: u32, number: u32, handle: Handle) {
        if let Some((holder, number)) = self.aliased.remove(&handle) {
            self[holder].extra_mut().aliases.remove(&number);
        }
        if let Some(former) = self[slot].extra.as_mut().and_then(|extra| extra.aliases.remove(&number)) {
            self.aliased.remove(&former);
        }
        if handle != self[slot].natural(number) {
            self[slot].extra_mut().aliases.insert(number, handle);
            self.aliased.insert(handle, (slot, number));
        }
    }
}
