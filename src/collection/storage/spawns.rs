//! Unrecorded spawns. An instance at the top of a scene that nothing has edited needs no record, no place among its
//! siblings and no entry under its UUID. It is a block and its rows until something wants more, and a game's
//! bullets are destroyed before anything does. Recording it changes nothing that the host can see.

use std::num::NonZeroU32;
use std::sync::Arc;

use smallvec::SmallVec;
use uuid::Uuid;

use super::archetypes::ArchetypeIndex;
use super::blocks::{Identity, NewIdentity};
use super::sources::SourceKey;
use crate::base::pool::{Pool, Slot};
use crate::base::{OrderBy, Result, Transform, ensure, memory};
use crate::collection::hierarchy::order::OrderKey;
use crate::collection::template::MemberNumber;
use crate::collection::{Admitted, Collection, Env, Handle, Handles, Loc, ROOT, TRANSFORMS, Template, TouchedTypes};
use crate::identity::{PrefabRef, UuidSource};
use crate::layer::{Anchor, Position, Record};
use crate::schema::Schema;

/// What recording a spawn takes outside the arrays that are reserved for it.
const SCATTERED_BYTES: usize = 128;

/// What an unrecorded block keeps in place of its record.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub struct Spawn {
    /// Its rank among the last roots.
    rank: f64,
    /// Its `transform` plus one, or the highest number for none.
    placed: NonZeroU32,
}

impl Spawn {
    fn new(rank: f64, transform: Option<Slot>) -> Self {
        Self { rank, placed: transform.map_or(NonZeroU32::MAX, |slot| NonZeroU32::MIN.saturating_add(slot.raw())) }
    }

    /// Where `Spawns::transforms` has the transform that it was placed with. The live one may differ by now.
    fn transform(self) -> Option<Slot> {
        (self.placed.get() < u32::MAX).then(|| Slot::from_raw(self.placed.get() - 1))
    }
}

/// The unrecorded blocks of a collection.
#[derive(Clone, Default)]
pub struct Spawns {
    count: usize,
    /// Their slots, among others that have been recorded or destroyed since. Once there are so many that looking at
    /// every block costs no more than they did, no list is kept.
    slots: Vec<Slot>,
    is_unlisted: bool,
    transforms: Pool<Transform>,
    /// While there are any, the rank for the next root.
    next_rank: f64,
}

impl Spawns {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The rank after every root, if the sibling order does not know them all.
    pub fn next_rank(&self) -> Option<f64> {
        (self.count > 0).then_some(self.next_rank)
    }

    /// Call when the sibling order gets a root.
    pub fn note_root(&mut self, position: Position) {
        if position.anchor == Anchor::End {
            self.next_rank = self.next_rank.max(position.rank.floor() + 1.0);
        }
    }

    /// Takes a spawn out, and returns the transform that it was placed with.
    #[inline]
    fn remove(&mut self, spawn: Spawn) -> Option<Transform> {
        self.count -= 1;
        if self.count == 0 {
            self.slots.clear();
            self.is_unlisted = false;
        }
        spawn.transform().map(|slot| self.transforms.remove(slot))
    }
}

/// Names the source of a prefab, for as long as that has its present shape and any instance.
#[derive(Clone, Copy)]
pub struct Spawner {
    archetype: ArchetypeIndex,
    id: u64,
}

/// The instances to make.
#[derive(Clone, Copy, Default)]
pub struct Batch<'a> {
    pub count: usize,
    /// Empty, or one for each.
    pub transforms: &'a [Transform],
    /// The handle that a single instance has been promised.
    pub promised: Option<Handle>,
}

impl Collection {
    /// Whether its instances can go without records. A prefab's template, and events, are made from records.
    #[inline]
    pub fn may_skip_records(&self) -> bool {
        !self.is_prefab() && self.dirty_blocks.is_none()
    }

    pub fn is_unrecorded(&self, loc: Loc) -> bool {
        self.blocks[loc.slot].spawn.is_some()
    }

    /// The handle for something that is yet to be made.
    pub fn promise_handle(&mut self) -> Handle {
        self.blocks.promise_handle()
    }

    /// `None` if the collection has no instance of the prefab, or each needs its own copy of a heap value.
    pub fn spawner(&self, prefab: &PrefabRef) -> Option<Spawner> {
        let source = &self.blocks.sources[self.blocks.sources.of_prefab(prefab)?];
        let archetype = source.plain.filter(|_| source.template.unshared_leaves.is_empty())?;
        Some(Spawner { archetype, id: self.archetypes[archetype].id })
    }

    /// The template that a spawner copies, unless the spawner is out of date.
    #[inline]
    pub fn spawned_template(&self, spawner: Spawner) -> Option<&Template> {
        let archetype = self.archetypes.get(spawner.archetype).filter(|archetype| archetype.id == spawner.id)?;
        Some(&self.blocks.sources[archetype.source].template)
    }

    /// As `spawn`, for a prefab that the collection may not use yet. Its template has no unshared leaves.
    pub fn spawn_prefab(
        &mut self,
        env: Env,
        (prefab, template): (&PrefabRef, Arc<Template>),
        batch: Batch,
        uuids: &UuidSource,
    ) -> Result<Handles> {
        self.admit_rewrite(env.schema, &TouchedTypes::All)?;
        let known = self.blocks.sources.of_prefab(prefab);
        let source = known.unwrap_or_else(|| self.blocks.sources.add(SourceKey::Prefab(prefab.clone()), template));
        let archetype = self.plain_archetype(source);
        let spawned = self.spawn(env, Spawner { archetype, id: self.archetypes[archetype].id }, batch, uuids);
        self.drop_source_if_unused(source);
        spawned
    }

    /// Places unrecorded instances as the last roots. The spawner is up to date.
    #[inline]
    pub fn spawn(&mut self, env: Env, spawner: Spawner, batch: Batch, uuids: &UuidSource) -> Result<Handles> {
        let source = self.archetypes[spawner.archetype].source;
        let admitted = self.admit_spawns(env, spawner.archetype, batch.count)?;
        self.spawns.transforms.reserve(batch.transforms.len())?;
        if self.spawns.is_empty() {
            self.spawns.next_rank = self.last_position(None, false).rank;
        }
        let mut handles = Handles::with_capacity(batch.count);
        for nth in 0..batch.count {
            let transform = batch.transforms.get(nth);
            let spawn = Some(Spawn::new(self.spawns.next_rank, transform.map(|it| self.spawns.transforms.insert(*it))));
            let (uuid, former) = (uuids.next(), batch.promised.map(Identity::promised));
            let root =
                Loc::root(self.add_block(&admitted, source, NewIdentity { uuid, instance: None, former, spawn }));
            self.blocks[root.slot].attached = true;
            self.bind_rows(root.slot);
            if let Some(transform) = transform {
                self.row_mut(root, TRANSFORMS).copy_from_slice(bytemuck::bytes_of(transform));
            }
            self.list_spawn(root.slot);
            handles.push(self.blocks[root.slot].handle(MemberNumber::new(0)));
        }
        self.record_bytes += Record::LEAST_WEIGHT as u64 * batch.count as u64;
        self.note_spawns_changed();
        Ok(handles)
    }

    #[inline]
    fn list_spawn(&mut self, slot: Slot) {
        let spawns = &mut self.spawns;
        spawns.count += 1;
        spawns.next_rank += 1.0;
        if spawns.is_unlisted {
            return;
        }
        spawns.slots.push(slot);
        if spawns.slots.len() > self.blocks.len() / 8 + 64 {
            (spawns.slots, spawns.is_unlisted) = (Vec::new(), true);
        }
    }

    #[inline]
    fn note_spawns_changed(&mut self) {
        self.structure_revision += 1;
        self.forget_namesakes();
        self.recent_leaf = None;
    }

    /// Whether destroying it would leave its prefab unused, which changes what the cache knows about the collection.
    #[inline]
    pub fn is_last_instance(&self, root: Loc) -> bool {
        self.blocks.sources[self.blocks[root.slot].source].count == 1
    }

    /// Destroys an unrecorded instance. Nothing in the layer can name it.
    #[inline]
    pub fn destroy_spawn(&mut self, admitted: &Admitted, schema: &Schema, root: Loc) {
        self.bury(admitted, schema, root.slot);
        let block = self.blocks.remove(root.slot);
        self.release_rows(block.rows);
        self.spawns.remove(block.spawn.expect("the block should be unrecorded"));
        self.drop_source_if_unused(block.source);
        self.record_bytes -= Record::LEAST_WEIGHT as u64;
        self.note_spawns_changed();
    }

    /// The unrecorded blocks with their ranks, in order.
    pub(in crate::collection) fn ranked_spawns(&self) -> Vec<(f64, Slot)> {
        let ranked = |slot| Some((self.blocks.get(slot)?.spawn?.rank, slot));
        let mut spawns: Vec<_> = match self.spawns.is_unlisted {
            true => self.blocks.slots().filter_map(ranked).collect(),
            false => self.spawns.slots.iter().copied().filter_map(ranked).collect(),
        };
        spawns.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        spawns.dedup();
        spawns
    }

    /// Gives every spawn its record.
    #[inline]
    pub fn record_spawns(&mut self) {
        if !self.spawns.is_empty() {
            for (_, slot) in self.ranked_spawns() {
                self.record_spawn(Loc::root(slot));
            }
        }
    }

    /// As `record_spawns`, unless the system lacks the memory.
    #[inline]
    pub fn try_record_spawns(&mut self) -> Result<()> {
        if !self.spawns.is_empty() {
            self.layer.reserve(self.spawns.count)?;
            self.blocks.reserve_uuids(self.spawns.count)?;
            memory::check_each(self.spawns.count, SCATTERED_BYTES)?;
            self.record_spawns();
        }
        Ok(())
    }

    /// Gives the block of a thing its record, if it has none.
    pub fn record_spawn(&mut self, loc: Loc) {
        let Some(spawn) = self.blocks.take_spawn(loc.slot) else { return };
        let (block, position) = (&self.blocks[loc.slot], Position { anchor: Anchor::End, rank: spawn.rank });
        let (uuid, instance, label) =
            (block.uuid, self.instance(loc).cloned(), Some(self.template(loc).names[ROOT].clone()));
        let mut record = Record { own: true, instance, label, position: Some(position), ..Record::default() };
        if let Some(transform) = self.spawns.remove(spawn) {
            record.set_transform(&transform);
        }
        self.order.insert(OrderKey::of_own(uuid, &record), loc.slot);
        self.layer.add_own(uuid, record);
        self.members_by_uuid.note_added(uuid);
    }

    /// Records the blocks of those among these things that exist, and returns their UUIDs.
    pub fn record_spawns_of(&mut self, things: &[Handle]) -> SmallVec<[Uuid; 1]> {
        let mut owners = SmallVec::new();
        for thing in things {
            let Some(loc) = self.locate_handle(*thing) else { continue };
            self.record_spawn(loc);
            owners.push(self.blocks[loc.slot].uuid);
        }
        owners
    }

    pub(in crate::collection) fn validate_spawns(&self) -> Result<()> {
        let (spawns, ranked) = (&self.spawns, self.ranked_spawns());
        let unrecorded = self.owners().filter(|root| self.is_unrecorded(*root)).count();
        ensure!([ranked.len(), unrecorded] == [spawns.count; 2], "the unrecorded spawns are counted and listed");
        ensure!(spawns.is_empty() || self.may_skip_records(), "only a scene with no events has unrecorded spawns");
        for (rank, slot) in &ranked {
            let (block, is_in_turn) = (&self.blocks[*slot], *rank < spawns.next_rank);
            let is_untouched =
                block.attached && !block.has_placed_children && self.mentioning(block.uuid).next().is_none();
            ensure!(is_untouched && is_in_turn, "nothing has touched the unrecorded spawn {}", block.uuid);
        }
        let placed = ranked.iter().filter_map(|(_, slot)| self.blocks[*slot].spawn?.transform()).count();
        ensure!(placed == spawns.transforms.iter().count(), "each transform that is kept is a spawn's");
        Ok(())
    }
}
