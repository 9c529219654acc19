//! The one way that a layer changes. It checks first, then updates the live form, and returns the inverse.

use super::hierarchy::order::OrderKey;
use super::plan::Plan;
use super::resolve::LeafBytes;
use super::storage::rebuild::{Movers, NewBlock, PreservedState};
use super::{Admitted, Aspect, Changed, Changes, Collection, Env, TouchedTypes};
use crate::base::Result;
use crate::identity::Id;
use crate::layer::{Record, RecordList};
use crate::schema::Schema;

pub struct Committed {
    /// Committing these takes the changes back.
    pub inverse: Changes,
    /// What a prefab's template must follow. Empty for a scene.
    pub changed: Changed,
}

impl Collection {
    /// Puts the records of `changes` into the layer, and brings the live form up to date with them.
    /// `approve` may refuse them, knowing which types they touch. On failure nothing has changed.
    pub fn commit(
        &mut self,
        env: Env,
        mut changes: Changes,
        approve: &dyn Fn(&TouchedTypes) -> Result<()>,
    ) -> Result<Committed> {
        let schema = env.schema;

        // A reference is bound by the UUID of its target, which may be an unrecorded spawn.
        let refers = |record: &Record| {
            let mut has_unknown_target = false;
            record.visit_targets(&mut |target| has_unknown_target |= self.blocks.slot(target.owner).is_none());
            has_unknown_target
        };
        if !self.spawns.is_empty() && changes.iter().any(|(_, record)| record.is_some_and(refers)) {
            self.record_spawns();
        }

        // Plan: find out which blocks, places and values the records affect.
        changes.keep_only_differences_from(&self.layer);
        let plan = self.plan(env, changes.iter());

        // Check: open views, the limits and the system's memory. Nothing can fail after this.
        let demand = self.demand(schema, &plan, &changes.touched);
        let reaches_all = plan.changes_interface && self.is_prefab();
        let admitted =
            self.admit(env, &demand, &|types| approve(if reaches_all { &TouchedTypes::All } else { types }))?;

        // Take out: remember what the old records gave, and remove the blocks that they made.
        let values_before: Vec<_> = plan.values.iter().map(|value| self.resolved(schema, *value)).collect();
        let mut inverse = Changes { only_values: !plan.is_structural(), ..Changes::default() };
        let preserved = self.remove_leaving_blocks(&admitted, schema, &plan, &mut inverse);

        // Store: the layer takes the new records, and the inverse the old.
        for (id, record) in std::mem::take(&mut changes.records) {
            inverse.records.insert(id, self.store_record(id, record, &plan));
        }
        self.record_bytes = self.record_bytes + plan.new_record_bytes - plan.old_record_bytes;
        self.lent.take();

        // Put back: insert the new blocks, lay the hierarchy over them, and give them what the old ones had.
        if plan.is_structural() {
            let new_blocks = self.arriving_blocks(&plan, &mut changes, &inverse);
            self.insert_blocks(&admitted, schema, new_blocks, &preserved);
            self.update_hierarchy(schema, &plan.remade, &plan.hierarchy);
            self.restore_state(&admitted, schema, &plan.remade, preserved);
        }

        // Rewrite: bring the bytes of the blocks that stayed up to date.
        self.rewrite_changed_values(&admitted, schema, &plan.values, values_before);
        self.rewrite_touched_values(&admitted, schema, &changes.touched);

        let mut changed = Changed::default();
        if self.is_prefab() {
            changed.structure = plan.is_structural() || plan.changes_interface;
            changed.values.extend(plan.values.iter().chain(&changes.touched));
        }
        Ok(Committed { inverse, changed })
    }

    /// As `commit`, for the first records of a collection that nobody will take back. It holds each record once.
    pub fn fill_from(&mut self, env: Env, records: RecordList) -> Result<()> {
        /// So few blocks that they stay in the processor's caches from one phase to the next.
        const AT_A_TIME: usize = 256;
        debug_assert!(self.layer.iter().next().is_none());
        let said = records.iter().filter(|(_, record)| !record.says_nothing());
        let mut plan = self.plan(env, said.map(|(id, record)| (*id, Some(record))));
        let admitted = self.admit(env, &self.demand(env.schema, &plan, &[]), &|_| Ok(()))?;
        let new_blocks = self.arriving_blocks(&plan, &mut Changes::default(), &Changes::default());
        plan.arriving = Vec::new();
        for (id, record) in records.into_iter().filter(|(_, record)| !record.says_nothing()) {
            self.layer.add(id, record);
        }
        self.record_bytes = plan.new_record_bytes;

        // An instance that moves a member is looked at again whenever a block on the way arrives, so those come last.
        let moves_members = |block: &NewBlock| self.layer.overrides(block.uuid).any(|(_, it)| it.parent.is_some());
        let (last, first): (Vec<_>, Vec<_>) = new_blocks.into_iter().partition(moves_members);
        let preserved = PreservedState::default();
        for blocks in first.chunks(AT_A_TIME).chain([&last[..]]) {
            let owners = Vec::from_iter(blocks.iter().map(|block| block.uuid));
            self.insert_blocks(&admitted, env.schema, blocks.to_vec(), &preserved);
            self.update_hierarchy(env.schema, &owners, &plan.hierarchy);
        }
        self.restore_state(&admitted, env.schema, &plan.remade, preserved);
        Ok(())
    }

    /// The bytes that the layers give for a value.
    fn resolved(&self, schema: &Schema, (id, aspect): (Id, Aspect)) -> Option<LeafBytes> {
        Some(self.resolver(schema).bytes(self.blocks.locate(id)?, aspect))
    }

    fn remove_leaving_blocks(
        &mut self,
        admitted: &Admitted,
        schema: &Schema,
        plan: &Plan,
        inverse: &mut Changes,
    ) -> PreservedState {
        // With no block arriving, nothing could take over a handle or a runtime write.
        let with_heirs = if plan.arriving.is_empty() { &[] } else { &plan.leaving[..] };
        let mut preserved = self.preserve(schema, with_heirs, Movers::AnyThing);
        if self.tracks_destroyed() {
            for slot in &plan.leaving {
                self.note_endangered(schema, *slot);
            }
        }
        for slot in &plan.leaving {
            inverse.identities.insert(self.blocks[*slot].uuid, self.remove_block(admitted, *slot, &mut preserved));
        }
        preserved
    }

    /// Returns the record that it replaces. An owner that moves gets its new place among its siblings.
    fn store_record(&mut self, id: Id, record: Option<Box<Record>>, plan: &Plan) -> Option<Box<Record>> {
        let moves = !id.is_member() && plan.hierarchy.moved_owners.binary_search(&id.owner).is_ok();
        if moves && let (Some(slot), Some(old), Some(new)) = (self.blocks.slot(id.owner), self.layer.get(id), &record) {
            self.remove_order_key(&OrderKey::of_own(id.owner, old));
            self.insert_order_key(OrderKey::of_own(id.owner, new), slot);
        }
        self.mark_dirty(id.owner);
        self.layer.put(id, record)
    }

    /// A block gets the handles that `changes` remember for it, as in an undo, or else those that it has just lost.
    fn arriving_blocks(&mut self, plan: &Plan, changes: &mut Changes, inverse: &Changes) -> Vec<NewBlock> {
        let (sources, mut blocks) = (&mut self.blocks.sources, Vec::with_capacity(plan.arriving.len()));
        for (uuid, key, template) in &plan.arriving {
            let source = sources.of(key).unwrap_or_else(|| sources.add(key.clone(), template.clone()));
            let identity = changes.identities.remove(uuid).or_else(|| inverse.identities.get(uuid).cloned());
            blocks.push(NewBlock { uuid: *uuid, source, identity });
        }
        blocks
    }

    /// Where the layers give the bytes that they gave before, a runtime write stays.
    fn rewrite_changed_values(
        &mut self,
        admitted: &Admitted,
        schema: &Schema,
        values: &[(Id, Aspect)],
        before: Vec<Option<LeafBytes>>,
    ) {
        for (&(id, aspect), before) in values.iter().zip(before) {
            let Some(loc) = self.blocks.locate(id) else { continue };
            let after = self.resolver(schema).bytes(loc, aspect);
            // A row that had these heap values from its template must now hold them, since the template may let go.
            let is_live = |(table, range): (_, std::ops::Range<usize>)| self.row(loc, table)[range] == after.bytes[..];
            let must_hold = !after.held.is_empty() && self.resolver(schema).span(loc, aspect).is_some_and(is_live);
            if must_hold || before.is_none_or(|before| before.bytes != after.bytes) {
                self.write_value(admitted, schema, loc, aspect, after);
            }
        }
    }

    /// A value that the edit set replaces a runtime write, even if the layers said the same before.
    fn rewrite_touched_values(&mut self, admitted: &Admitted, schema: &Schema, touched: &[(Id, Aspect)]) {
        for &(id, aspect) in touched {
            let Some(loc) = self.blocks.locate(id) else { continue };
            self.note_overwrite(schema, loc, aspect);
            self.rewrite(admitted, schema, loc, aspect);
            self.mark_dirty(id.owner);
        }
    }
}
