//! Taking blocks out and putting them back, which is how every change of shape is made. Things that survive keep
//! their handles and their runtime writes, also when they move from one block to another.

use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;
use uuid::Uuid;

use super::blocks::{Extra, Identity};
use super::seats::Seat;
use super::{Collection, Delta, Env, Handle, Loc, Template};
use crate::identity::PrefabRef;
use crate::layer::Record;
use crate::schema::{Schema, TypeTag};

/// What blocks leave behind when they are taken out.
#[derive(Default)]
pub(super) struct Lifted {
    pub deltas: Vec<Delta>,
    /// The handles of things that may turn up in another block.
    handles: HashMap<Uuid, Handle>,
    /// Saves working out the UUID of every member when none can have changed block.
    roots_only: bool,
    /// These keep heap values alive until the new rows hold them, so equal values keep their handles.
    #[expect(clippy::vec_box, reason = "they come boxed, and are only held")]
    extras: Vec<Box<Extra>>,
    sources: SmallVec<[(u32, Arc<Template>); 2]>,
}

/// A block to put in.
pub(super) struct Landing {
    pub uuid: Uuid,
    pub source: u32,
    pub identity: Option<Identity>,
}

impl Collection {
    /// The template for an own record.
    pub(super) fn fetch(env: Env, record: &Record) -> Arc<Template> {
        let of_prefab = || env.library.template(&record.instance.as_ref()?.prefab);
        match &record.ty {
            Some(tag) => Arc::new(Template::bare_component(env.schema, tag)),
            None => of_prefab().unwrap_or_else(|| Arc::new(Template::bare_object(env.schema))),
        }
    }

    /// Notes what must outlast a block. Call it for all the blocks before `lift`, while references still resolve.
    pub(super) fn prepare_lift(&self, schema: &Schema, slot: u32, rehoming: bool, lifted: &mut Lifted) {
        self.find_deltas(schema, slot, &mut lifted.deltas);
        if rehoming {
            lifted.handles.extend(self.things_of(slot).map(|loc| (self.uuid(loc), self.blocks.handle(loc))));
        }
    }

    pub(super) fn lift(&mut self, slot: u32, lifted: &mut Lifted) -> Identity {
        let template = self.blocks.template(slot).clone();
        let identity = self.blocks[slot].identity();
        let block = self.blocks.remove(slot);
        for (part, row) in template.parts.iter().zip(&block.rows) {
            self.columns.of(part.ty).release(*row, part.members.len());
        }
        let own_seat = self.layer.own(block.uuid).map(|record| Seat::of_own(block.uuid, record));
        for seat in block.extra.iter().flat_map(|extra| extra.seats.values()).chain(&own_seat) {
            self.seats.remove(seat);
        }
        self.members_by_uuid.note_removed(template.shape.members.len() - 1);
        self.stir(block.uuid);
        lifted.extras.extend(block.extra);
        if lifted.sources.last().is_none_or(|(source, _)| *source != block.source) {
            lifted.sources.push((block.source, template));
        }
        identity
    }

    /// Puts blocks in for own records that the layer now has. They are asleep until `settle`.
    pub(super) fn land(&mut self, schema: &Schema, landings: Vec<Landing>, lifted: &Lifted) {
        let mut slots = SmallVec::<[u32; 4]>::new();
        for Landing { uuid, source, identity } in landings {
            let Some(record) = self.layer.own(uuid) else { continue };
            let seat = Seat::of_own(uuid, record);
            let slot = self.blocks.insert(uuid, record.instance.clone(), source, identity);
            self.blocks[slot].hosts = self.seats.hosted_by(uuid).next().is_some();
            self.add_seat(seat, slot);
            self.members_by_uuid.note_added(uuid);
            self.stir(uuid);
            slots.push(slot);
        }
        if !lifted.handles.is_empty() {
            slots.iter().for_each(|slot| self.reclaim_handles(*slot, lifted));
        }
        for (_, template) in &lifted.sources {
            template.parts.iter().for_each(|part| self.compact(part.ty));
        }
        slots.iter().for_each(|slot| self.fill(schema, *slot));
    }

    fn reclaim_handles(&mut self, slot: u32, lifted: &Lifted) {
        for loc in self.things_of(slot).take(if lifted.roots_only { 1 } else { usize::MAX }) {
            if let Some(handle) =
                lifted.handles.get(&self.uuid(loc)).filter(|handle| **handle != self.blocks.handle(loc))
            {
                self.blocks.set_handle(slot, self.blocks.member(loc).number, *handle);
            }
        }
    }

    fn fill(&mut self, schema: &Schema, slot: u32) {
        self.stamp(slot);
        let mut differences = SmallVec::<[_; 8]>::new();
        self.resolver(schema).visit_differences(slot, None, |loc, aspect| differences.push((loc, aspect)));
        differences.into_iter().for_each(|(loc, aspect)| self.rewrite(schema, loc, aspect));
    }

    /// Binds references to what has landed, and repeats the runtime writes.
    pub(super) fn finish_landing(&mut self, schema: &Schema, owners: &[Uuid], lifted: Lifted) {
        let mut referrers: Vec<_> = owners.iter().flat_map(|owner| self.layer.referrers(*owner)).collect();
        referrers.sort_unstable();
        referrers.dedup();
        referrers.into_iter().for_each(|referrer| self.rebind(schema, referrer));
        lifted.deltas.iter().for_each(|delta| self.restore(schema, delta));
        lifted.sources.iter().for_each(|(source, _)| self.blocks.sources.drop_if_unused(*source));
    }

    pub(super) fn note_structure(&mut self) {
        self.structure_revision += 1;
        self.unpublished.structure |= self.inside.is_some();
    }

    /// Rebuilds the instances of each of these prefabs whose template is no longer the one that the library has, and
    /// says whether there were any. No prefab may be named twice.
    pub fn take_templates(&mut self, env: Env, prefabs: &[PrefabRef]) -> bool {
        let mut slots = Vec::new();
        for prefab in prefabs {
            let Some(source) = self.blocks.sources.of_prefab(prefab) else { continue };
            let source = &self.blocks.sources[source];
            let is_stale = match env.library.template(prefab) {
                Some(current) => !Arc::ptr_eq(&current, &source.template),
                None => source.template.shape.prefab.is_some(),
            };
            if is_stale {
                slots.extend(&source.slots);
            }
        }
        let any = !slots.is_empty();
        if any {
            self.rebuild(env.schema, env, slots, |_| {}, |_| {});
        }
        any
    }

    /// Rebuilds everything for a new schema. `convert` rewrites the runtime writes in the new layouts.
    pub fn take_schema(&mut self, old: &Schema, env: Env, convert: impl FnOnce(&mut Vec<Delta>)) {
        let is_behind = |tag: &Arc<TypeTag>| {
            env.schema.find_stored(&tag.name, tag.version).is_some_and(|ty| {
                ty.is_open || ty.tag != *tag || ty.has_guessed_renames() || env.schema.holds_guessed_renames(ty)
            })
        };
        let migrate = |collection: &mut Collection| {
            let components = collection.layer.iter().filter(|(_, record)| record.ty.as_ref().is_some_and(is_behind));
            for (id, mut record) in components.map(|(id, record)| (id, Box::new(record.clone()))).collect::<Vec<_>>() {
                record.migrate(env.schema);
                collection.layer.put(id, Some(record));
            }
        };
        self.rebuild(old, env, self.blocks.slots().collect(), migrate, convert);
    }

    /// Rebuilds blocks from fresh templates. Any block that shares a source with one of `slots` is among them.
    fn rebuild(
        &mut self,
        old: &Schema,
        env: Env,
        mut slots: Vec<u32>,
        between: impl FnOnce(&mut Self),
        convert: impl FnOnce(&mut Vec<Delta>),
    ) {
        slots.sort_unstable();
        let mut lifted = Lifted { roots_only: true, ..Lifted::default() };
        for slot in &slots {
            self.prepare_lift(old, *slot, false, &mut lifted);
            lifted.handles.insert(self.blocks[*slot].uuid, self.blocks.handle(Loc::root(*slot)));
        }
        let identities: Vec<_> =
            slots.iter().rev().map(|slot| (self.blocks[*slot].uuid, self.lift(*slot, &mut lifted))).collect();
        lifted.sources.iter().for_each(|(source, _)| self.blocks.sources.drop_if_unused(*source));
        between(self);
        convert(&mut lifted.deltas);

        let (mut owners, mut landings) = (Vec::new(), Vec::new());
        for (uuid, identity) in identities.into_iter().rev() {
            let Some(record) = self.layer.own(uuid) else { continue };
            let source = self.blocks.sources.for_record(record, || Self::fetch(env, record));
            landings.push(Landing { uuid, source, identity: Some(identity) });
            owners.push(uuid);
        }
        self.land(env.schema, landings, &lifted);
        let with_overrides = owners.iter().copied().filter(|uuid| self.layer.overrides(*uuid).next().is_some());
        self.settle(with_overrides.collect(), &[], &owners);
        self.finish_landing(env.schema, &owners, lifted);
        self.note_structure();
    }
}
