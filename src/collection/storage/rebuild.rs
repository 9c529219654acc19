//! Removing blocks and inserting them again, which is how every change of shape is made. Things that survive keep
//! their handles and their runtime writes, also when they move from one block to another.

use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;
use uuid::Uuid;

use super::admission::{Admitted, Arrivals, Demand, TouchedTypes, record_bytes};
use super::block::{Block, Extra};
use super::blocks::{Identity, NewIdentity};
use super::sources::{Source, SourceIndex, SourceKey};
use crate::base::pool::Slot;
use crate::base::{OrderBy, Result, Size};
use crate::collection::hierarchy::order::OrderKey;
use crate::collection::hierarchy::overrides::HierarchyChanges;
use crate::collection::{Collection, Env, Handle, RuntimeWrite, Template};
use crate::identity::PrefabRef;
use crate::layer::Record;
use crate::schema::{Schema, TypeTag};

/// The handles, runtime writes and heap values of removed blocks, kept for the blocks that take their place.
#[derive(Default)]
pub struct PreservedState {
    writes: Vec<RuntimeWrite>,
    /// The handles of things that may turn up in another block.
    handles: HashMap<Uuid, Handle>,
    movers: Movers,
    /// These keep heap values alive until the new rows hold them, so equal values keep their handles.
    #[expect(clippy::vec_box, reason = "they come boxed, and are only held")]
    extras: Vec<Box<Extra>>,
    sources: SmallVec<[(SourceIndex, Arc<Template>); 2]>,
}

/// The things that may turn up under their UUID in another block.
#[derive(Clone, Copy, Default)]
pub enum Movers {
    #[default]
    AnyThing,
    /// Saves working out the UUID of every member.
    RootsOnly,
}

impl Movers {
    fn per_block(self) -> usize {
        match self {
            Self::AnyThing => usize::MAX,
            Self::RootsOnly => 1,
        }
    }
}

/// A block to insert.
#[derive(Clone)]
pub struct NewBlock {
    pub uuid: Uuid,
    pub source: SourceIndex,
    pub identity: Option<Identity>,
}

/// Instances whose prefab has another template by now, and leave to rebuild them.
pub struct StaleBlocks {
    slots: Vec<Slot>,
    admitted: Admitted,
}

impl Env<'_> {
    /// The template for an own record.
    pub(in crate::collection) fn template_for(&self, key: &SourceKey, record: &Record) -> Arc<Template> {
        let of_prefab = || match key {
            SourceKey::Recipe(recipe) => self.library.compose(recipe),
            _ => self.library.template(&record.instance.as_ref()?.prefab),
        };
        match &record.ty {
            Some(tag) => Arc::new(Template::bare_component(self.schema, tag)),
            None => of_prefab().unwrap_or_else(|| Arc::new(Template::bare_object(self.schema))),
        }
    }
}

impl Collection {
    /// Notes what must outlast these blocks. Call it before any is removed, while references still resolve.
    pub(in crate::collection) fn preserve(&self, schema: &Schema, slots: &[Slot], movers: Movers) -> PreservedState {
        let mut preserved = PreservedState { movers, ..PreservedState::default() };
        let mut shared = Vec::new();
        for slot in slots {
            self.find_runtime_writes(schema, *slot, &mut preserved.writes);
            for loc in self.things_of(*slot).take(movers.per_block()) {
                let uuid = self.uuid(loc);
                if preserved.handles.insert(uuid, self.handle(loc)).is_some() {
                    shared.push(uuid);
                }
            }
        }
        // Two members share a UUID until a new pin parts them. Neither changes block, so each keeps its own handle.
        for uuid in shared {
            preserved.handles.remove(&uuid);
        }
        preserved
    }

    pub(in crate::collection) fn remove_block(
        &mut self,
        _: &Admitted,
        slot: Slot,
        preserved: &mut PreservedState,
    ) -> Identity {
        let template = self.blocks.template(slot).clone();
        let identity = self.blocks.identity(slot);
        let block = self.blocks.remove(slot);
        self.release_rows(block.rows);
        let own_key = self.layer.own(block.uuid).map(|record| OrderKey::of_own(block.uuid, record));
        for key in block.extra.iter().flat_map(|extra| extra.order_keys.values()).chain(&own_key) {
            self.remove_order_key(key);
        }
        self.members_by_uuid.note_removed(template.shape.members.len() - 1);
        self.mark_dirty(block.uuid);
        preserved.extras.extend(block.extra);
        if preserved.sources.last().is_none_or(|(source, _)| *source != block.source) {
            preserved.sources.push((block.source, template));
        }
        identity
    }

    /// Inserts blocks for own records that the layer now has. They are dormant until `update_hierarchy`.
    pub(in crate::collection) fn insert_blocks(
        &mut self,
        admitted: &Admitted,
        schema: &Schema,
        new: Vec<NewBlock>,
        preserved: &PreservedState,
    ) {
        // The check has covered the rows, and taking them in one piece is faster.
        for same in new.chunk_by(|a, b| a.source == b.source).filter(|same| same.len() > 1) {
            let archetype = self.plain_archetype(same[0].source);
            _ = self.archetypes.reserve(archetype, same.len());
        }
        let mut slots = SmallVec::<[Slot; 4]>::new();
        for NewBlock { uuid, source, identity } in new {
            let Some(record) = self.layer.own(uuid) else { continue };
            let key = OrderKey::of_own(uuid, record);
            let identity = NewIdentity { uuid, instance: record.instance.clone(), former: identity, spawn: None };
            let slot = self.add_block(admitted, source, identity);
            self.blocks[slot].has_placed_children = self.order.placed_under(uuid).next().is_some();
            self.insert_order_key(key, slot);
            self.members_by_uuid.note_added(uuid);
            self.mark_dirty(uuid);
            slots.push(slot);
        }
        if !preserved.handles.is_empty() {
            for slot in &slots {
                self.reclaim_handles(*slot, preserved);
            }
        }
        for slot in slots {
            self.fill(admitted, schema, slot);
        }
    }

    fn reclaim_handles(&mut self, slot: Slot, preserved: &PreservedState) {
        for loc in self.things_of(slot).take(preserved.movers.per_block()) {
            if let Some(handle) = preserved.handles.get(&self.uuid(loc)).filter(|it| **it != self.handle(loc)) {
                self.blocks.set_handle(slot, self.member(loc).number, *handle);
            }
        }
    }

    /// Puts the references and the layer's values into a new block's rows.
    fn fill(&mut self, admitted: &Admitted, schema: &Schema, slot: Slot) {
        self.bind_rows(slot);
        let mut differences = SmallVec::<[_; 8]>::new();
        self.resolver(schema).visit_differences(slot, None, |loc, aspect| differences.push((loc, aspect)));
        for (loc, aspect) in differences {
            self.rewrite(admitted, schema, loc, aspect);
        }
    }

    /// Binds the references to these owners again, and repeats the runtime writes.
    pub(in crate::collection) fn restore_state(
        &mut self,
        admitted: &Admitted,
        schema: &Schema,
        owners: &[Uuid],
        preserved: PreservedState,
    ) {
        let mut referrers: Vec<_> = owners.iter().flat_map(|owner| self.layer.referrers(*owner)).collect();
        referrers.order();
        referrers.dedup();
        for referrer in referrers {
            self.rebind(admitted, schema, referrer);
        }
        for write in &preserved.writes {
            self.repeat_runtime_write(admitted, schema, write);
        }
        for (source, _) in &preserved.sources {
            self.drop_source_if_unused(*source);
        }
        self.structure_revision += 1;
        self.settle_endangered(admitted);
    }

    /// Finds the instances of these prefabs whose template is no longer the one that the library has, and checks that
    /// they can be rebuilt. No prefab may be named twice.
    pub fn admit_templates<'a>(
        &mut self,
        env: Env,
        prefabs: impl IntoIterator<Item = &'a PrefabRef>,
    ) -> Result<Option<StaleBlocks>> {
        self.try_record_spawns()?;
        let (mut slots, mut templates, mut freed) = (Vec::new(), Vec::new(), Size::default());
        let (prefabs, sources) = (Vec::from_iter(prefabs), &self.blocks.sources);
        let recipes = sources.recipes().filter(|(recipe, _)| recipe.prefabs().any(|prefab| prefabs.contains(&prefab)));
        let plain = prefabs.iter().filter_map(|prefab| sources.of_prefab(prefab));
        for source in plain.chain(recipes.map(|(_, source)| source)) {
            let Source { key, template: old, count, .. } = &sources[source];
            let current = match key {
                SourceKey::Recipe(recipe) if old.is_composed_of(&env.library.sources(recipe)) => continue,
                SourceKey::Recipe(recipe) => env.library.compose(recipe),
                _ => key.prefabs().find_map(|prefab| env.library.template(prefab)),
            };
            let new = match current {
                Some(new) if !Arc::ptr_eq(&new, old) => new,
                None if old.shape.prefab.is_some() => Arc::new(Template::bare_object(env.schema)),
                _ => continue,
            };
            slots.extend(self.instances_in(source));
            freed += old.size.times(*count);
            templates.push((new, *count));
        }
        if slots.is_empty() {
            return Ok(None);
        }
        let blocks =
            templates.iter().map(|(template, count)| Arrivals { template, source: None, count: *count }).collect();
        let admitted = self.admit(env, &Demand { blocks, freed, ..Demand::new(TouchedTypes::All) }, &|_| Ok(()))?;
        Ok(Some(StaleBlocks { slots, admitted }))
    }

    /// Rebuilds what `admit_templates` found. The collection has not changed since.
    pub fn take_templates(&mut self, env: Env, StaleBlocks { slots, admitted }: StaleBlocks) {
        self.rebuild(&admitted, env.schema, env, slots, &mut |_, _| {});
    }

    /// Checks that the collection can be rebuilt in the layouts of `env`'s schema.
    pub fn admit_schema(&self, old: &Schema, env: Env) -> Result<Admitted> {
        let row_bytes = |schema: &Schema| -> u64 {
            let size = |tag: &TypeTag| schema.find_stored(&tag.name, tag.version).map_or(0, |ty| ty.size as u64);
            let rows = |template: &Template| {
                template.shape.members.iter().flat_map(|it| &it.tag).map(|tag| size(tag)).sum::<u64>()
            };
            self.templates().map(|(template, count)| rows(template) * count as u64).sum()
        };
        let admitted = self.admit_rewrite(old, &TouchedTypes::All)?;
        self.check_growth(env, row_bytes(env.schema).saturating_sub(row_bytes(old)))?;
        Ok(admitted)
    }

    /// Rebuilds everything for a new schema. `convert` rewrites the runtime writes in the new layouts.
    pub fn take_schema(
        &mut self,
        admitted: &Admitted,
        old: &Schema,
        env: Env,
        mut convert: impl FnMut(&mut Vec<RuntimeWrite>),
    ) {
        self.rebuild(admitted, old, env, self.blocks.slots().collect(), &mut |collection, writes| {
            collection.migrate_records(env.schema);
            convert(writes);
        });
    }

    fn migrate_records(&mut self, schema: &Schema) {
        let is_behind = |tag: &Arc<TypeTag>| {
            schema.find_stored(&tag.name, tag.version).is_some_and(|ty| {
                ty.is_open || ty.tag != *tag || ty.has_guessed_renames() || schema.holds_guessed_renames(ty)
            })
        };
        let behind =
            self.layer.iter().filter(|(_, record)| record.ty.as_ref().map_or(!record.fields.is_empty(), is_behind));
        for (id, mut record) in behind.map(|(id, record)| (id, Box::new(record.clone()))).collect::<Vec<_>>() {
            record.migrate(schema);
            self.layer.put(id, Some(record));
        }
        self.record_bytes = self.layer.iter().map(|(_, record)| record_bytes(schema, record)).sum();
    }

    /// Rebuilds blocks from fresh templates. Any block that shares a source with one of `slots` is among them.
    /// `while_removed` runs between their removal and their return.
    fn rebuild(
        &mut self,
        admitted: &Admitted,
        old: &Schema,
        env: Env,
        mut slots: Vec<Slot>,
        while_removed: &mut dyn FnMut(&mut Self, &mut Vec<RuntimeWrite>),
    ) {
        slots.sort_unstable();
        let mut preserved = self.preserve(old, &slots, Movers::RootsOnly);
        // A change of types destroys nothing.
        if self.tracks_destroyed() && std::ptr::eq(old, env.schema) {
            for slot in &slots {
                self.note_endangered(old, *slot);
            }
        }
        // Last first, so that few rows have to fill a hole.
        let mut identities = Vec::with_capacity(slots.len());
        for slot in slots.into_iter().rev() {
            let Block { uuid, source, .. } = self.blocks[slot];
            identities.push((uuid, source, self.remove_block(admitted, slot, &mut preserved)));
        }
        for (source, _) in &preserved.sources {
            self.drop_source_if_unused(*source);
        }

        while_removed(self, &mut preserved.writes);

        let (mut owners, mut new_blocks) = (Vec::new(), Vec::new());
        // Instances that had one source get one again, so a run of them needs one look at its overrides for swaps.
        let mut last_change = None;
        for (uuid, former, identity) in identities.into_iter().rev() {
            let source = match last_change {
                Some((from, to)) if from == former => to,
                _ => {
                    let Some(record) = self.layer.own(uuid) else { continue };
                    let (key, sources) = (self.source_key(uuid, record), &mut self.blocks.sources);
                    let source =
                        sources.of(&key).unwrap_or_else(|| sources.add(key.clone(), env.template_for(&key, record)));
                    last_change = record.ty.is_none().then_some((former, source));
                    source
                }
            };
            new_blocks.push(NewBlock { uuid, source, identity: Some(identity) });
            owners.push(uuid);
        }
        self.insert_blocks(admitted, env.schema, new_blocks, &preserved);
        self.update_hierarchy(env.schema, &owners, &HierarchyChanges::default());
        self.restore_state(admitted, env.schema, &owners, preserved);
    }
}
