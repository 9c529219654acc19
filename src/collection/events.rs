//! Change events. Edits only note which blocks are dirty; a poll compares those with a digest of what the host was
//! last told. So events are coalesced, and no way of changing a collection can forget to send one.

use std::collections::{BTreeSet, VecDeque};
use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::{DefaultHashBuilder, HashMap, HashSet};
use oxc_index::IndexVec;
use uuid::Uuid;

use super::{Aspect, Collection, Handle, Loc, TRANSFORMS, TableIndex, VISIBILITIES};
use crate::base::OrderBy;
use crate::base::pool::Slot;
use crate::layer::Position;
use crate::schema::{Kind, Schema};

/// The bits of `Event::what`. The numbers are those of the C ABI.
pub mod what {
    pub const CREATED: u32 = 1;
    pub const DESTROYED: u32 = 2;
    pub const PARENT: u32 = 4;
    pub const CHILDREN: u32 = 8;
    pub const NAME: u32 = 16;
    pub const TRANSFORM: u32 = 32;
    pub const VISIBLE: u32 = 64;
    pub const VALUE: u32 = 128;
    pub const LINK: u32 = 256;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Zero for the collection's list of roots.
    pub handle: Handle,
    pub what: u32,
}

/// The events that a difference in each of `Seen::digests` means.
const DIGESTED: [u32; 6] = [what::CHILDREN, what::NAME, what::TRANSFORM, what::VISIBLE, what::VALUE, what::LINK];

/// Digests of one thing, as the host was last told of it.
struct Seen {
    handle: Handle,
    parent: Handle,
    /// Of its place, if the layer sets that.
    position: u64,
    digests: [u64; 6],
}

#[derive(Default)]
pub struct Listener {
    /// The present things of each owner.
    seen: HashMap<Uuid, Vec<Seen>>,
    waiting: VecDeque<Event>,
    overwritten: BTreeSet<(Handle, u32)>,
    hasher: DefaultHashBuilder,
}

impl Collection {
    /// Once events are on, the first poll reports everything as created.
    pub fn listen(&mut self, on: bool) {
        if on != self.listener.is_some() {
            self.listener = on.then(Box::default);
            self.dirty_blocks = on.then(|| self.owners().map(|root| self.uuid(root)).collect());
        }
    }

    /// Call before an edit puts the layers' value back over the live one. That changes no digest if the live one was a
    /// runtime write, yet the host has to hear of it.
    pub(super) fn note_overwrite(&mut self, schema: &Schema, loc: Loc, aspect: Aspect) {
        let span = self.listener.as_ref().and_then(|_| self.resolver(schema).span(loc, aspect));
        let Some((table, range)) = span else { return };
        let resolved = self.resolver(schema).bytes(loc, aspect);
        let what = match aspect {
            _ if self.row(loc, table)[range] == resolved.bytes[..] => return,
            Aspect::Transform(_) => what::TRANSFORM,
            Aspect::Visible => what::VISIBLE,
            _ => what::VALUE,
        };
        let handle = self.handle(loc);
        if let Some(listener) = &mut self.listener {
            listener.overwritten.insert((handle, what));
        }
    }

    /// Sends an event for a component whose bytes are the same, but name something that has changed.
    pub fn announce_value(&mut self, loc: Loc) {
        let handle = self.handle(loc);
        if let Some(listener) = &mut self.listener {
            listener.overwritten.insert((handle, what::VALUE));
        }
    }

    /// Takes up to `most` events, and says how many there were. `None` if events are off.
    pub fn poll(&mut self, schema: &Schema, most: usize) -> Option<(Vec<Event>, usize)> {
        let mut listener = self.listener.take()?;
        let dirty_blocks = self.dirty_blocks.replace(HashSet::new()).unwrap_or_default();
        if !dirty_blocks.is_empty() || !listener.overwritten.is_empty() {
            listener.catch_up(schema, self, dirty_blocks);
        }
        let count = listener.waiting.len();
        let events = listener.waiting.drain(..most.min(count)).collect();
        self.listener = Some(listener);
        Some((events, count))
    }
}

impl Listener {
    fn catch_up(&mut self, schema: &Schema, collection: &Collection, dirty_blocks: HashSet<Uuid>) {
        // A reference reads differently when its target comes or goes.
        let referrers = dirty_blocks.iter().flat_map(|owner| collection.layer.referrers(*owner)).map(|id| id.owner);
        let mut owners: Vec<Uuid> = referrers.chain(dirty_blocks.iter().copied()).collect();
        owners.sort_unstable();
        owners.dedup();
        let before = owners.iter().filter_map(|owner| self.seen.remove(owner)).flatten();
        let mut before: HashMap<Handle, Seen> = before.map(|seen| (seen.handle, seen)).collect();

        let mut pending = Pending::default();
        for event in self.waiting.drain(..) {
            pending.add(event.handle, event.what);
        }
        for (owner, slot) in owners.into_iter().filter_map(|owner| Some((owner, collection.blocks.slot(owner)?))) {
            let now = self.digest_block(schema, collection, slot);
            for seen in &now {
                let Some(old) = before.remove(&seen.handle) else {
                    pending.add(seen.handle, what::CREATED);
                    pending.add(seen.parent, what::CHILDREN);
                    continue;
                };
                let differing = DIGESTED
                    .into_iter()
                    .zip(old.digests.into_iter().zip(seen.digests))
                    .filter(|(_, (old, new))| old != new);
                pending.add(seen.handle, differing.map(|(what, _)| what).sum());
                pending.add(seen.handle, if old.parent == seen.parent { 0 } else { what::PARENT });
                if (old.parent, old.position) != (seen.parent, seen.position) {
                    pending.add(old.parent, what::CHILDREN);
                    pending.add(seen.parent, what::CHILDREN);
                }
            }
            self.seen.insert(owner, now);
        }
        let mut gone: Vec<Seen> = before.into_values().collect();
        gone.order_by_key(|seen| seen.handle);
        for seen in gone {
            pending.add(seen.handle, what::DESTROYED);
            pending.add(seen.parent, what::CHILDREN);
        }
        for (handle, what) in std::mem::take(&mut self.overwritten) {
            pending.add(handle, if collection.find(handle).is_some() { what } else { 0 });
        }
        self.waiting = pending.ordered(collection);
    }

    fn digest_block(&self, schema: &Schema, collection: &Collection, slot: Slot) -> Vec<Seen> {
        let (resolver, template) = (collection.resolver(schema), collection.blocks.template(slot));
        // The heap values are kept to the end, so that equal ones have equal handles.
        let (mut held, mut rows) = (Vec::new(), IndexVec::<TableIndex, Vec<u8>>::new());
        for (index, table) in template.tables.iter_enumerated() {
            rows.push(vec![0; table.bytes.len()]);
            held.push(resolver.render(slot, index, &mut rows[index]));
        }
        let mut seen = Vec::new();
        for loc in collection.things_of(slot).filter(|loc| collection.is_present(*loc)) {
            let member = collection.member(loc);
            let span = |table: TableIndex| template.tables[table].span(member.row);
            let (mut children, mut transform, mut visible, mut value) = (0, 0, 0, 0);
            if member.tag.is_none() {
                transform = self.hasher.hash_one(&rows[TRANSFORMS][span(TRANSFORMS)]);
                visible = self.hasher.hash_one(&rows[VISIBILITIES][span(VISIBILITIES)]);
                children = self.inherited_order(collection, loc);
            } else if let Some(table) = member.table {
                value = self.value(schema, collection, loc, &mut rows[table][span(table)]);
            }
            let (name, link) = (self.hasher.hash_one(collection.name(loc)), self.hasher.hash_one(collection.link(loc)));
            let position =
                collection.record(loc).and_then(|record| record.position).filter(|_| collection.is_placed(loc));
            seen.push(Seen {
                handle: collection.handle(loc),
                parent: collection.parent(loc).map_or(0, |parent| collection.handle(parent)),
                position: self.hasher.hash_one(position.map(|Position { anchor, rank }| (anchor, rank.to_bits()))),
                digests: [children, name, transform, visible, value, link],
            });
        }
        seen
    }

    /// Covers the part of a member's child order that no record of a child would show. Own objects have none.
    fn inherited_order(&self, collection: &Collection, loc: Loc) -> u64 {
        let shape = &collection.template(loc).shape;
        shape.below(loc.index).fold(0, |digest, child| self.hasher.hash_one((digest, shape.members[child].uuid)))
    }

    fn value(&self, schema: &Schema, collection: &Collection, loc: Loc, row: &mut [u8]) -> u64 {
        let resolver = collection.resolver(schema);
        let Some(ty) = resolver.type_of(loc) else { return 0 };
        collection.clear_absent(row, &ty.references);
        let mut hasher = self.hasher.build_hasher();
        (ty.layout, &*row).hash(&mut hasher);
        let may_hide_references = |kind: &Kind| kind != kind.innermost() || matches!(kind, Kind::Any | Kind::Bag);
        for (leaf, _) in ty.stored_leaves().filter(|(_, leaf)| may_hide_references(&leaf.kind)) {
            let is_present = |id| collection.locate(id).is_some_and(|target| collection.is_present(target));
            resolver.value(loc, leaf).visit_references(&mut |target| is_present(target.id).hash(&mut hasher));
        }
        hasher.finish()
    }
}

/// Events being merged, one for each handle.
#[derive(Default)]
struct Pending {
    order: Vec<Handle>,
    what: HashMap<Handle, u32>,
}

impl Pending {
    fn add(&mut self, handle: Handle, new: u32) {
        if new == 0 {
            return;
        }
        let known = self.what.entry(handle).or_insert_with(|| {
            self.order.push(handle);
            0
        });
        let (created, destroyed) = (*known & what::CREATED != 0, *known & what::DESTROYED != 0);
        *known = match new {
            // The host never heard of it, or never heard that it had gone.
            what::DESTROYED if created => NEVER_SEEN,
            what::CREATED if destroyed => DIGESTED.iter().sum::<u32>() | what::PARENT,
            what::CREATED | what::DESTROYED => new,
            _ if created || destroyed || *known == NEVER_SEEN => *known,
            _ => *known | new,
        };
    }

    /// What is created comes first, parents before children; then what changed; then what is destroyed.
    fn ordered(mut self, collection: &Collection) -> VecDeque<Event> {
        let mut events = VecDeque::new();
        for &handle in &self.order {
            let is_new = |handle: &Handle| self.what.get(handle) == Some(&what::CREATED);
            let lineage = collection.find(handle).into_iter().flat_map(|loc| collection.lineage(loc));
            let unannounced: Vec<Handle> = lineage.map(|loc| collection.handle(loc)).take_while(is_new).collect();
            for handle in unannounced.into_iter().rev() {
                self.what.remove(&handle);
                events.push_back(Event { handle, what: what::CREATED });
            }
        }
        let rest =
            self.order.iter().filter_map(|handle| Some(Event { handle: *handle, what: *self.what.get(handle)? }));
        let (destroyed, changed): (Vec<_>, Vec<_>) =
            rest.filter(|event| event.what != NEVER_SEEN).partition(|event| event.what == what::DESTROYED);
        events.extend(changed.into_iter().chain(destroyed));
        events
    }
}

/// Marks a thing that came and went between two polls.
const NEVER_SEEN: u32 = 1 << 31;
