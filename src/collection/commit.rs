//! The one way that a layer changes. It checks first, then updates the live form, and returns the inverse.

use smallvec::SmallVec;

use super::hierarchy::order::OrderKey;
use super::plan::Plan;
use super::resolve::LeafBytes;
use super::storage::rebuild::{NewBlock, PreservedState};
use super::{Aspect, Changes, Collection, Env};
use crate::base::{Result, fail};
use crate::identity::Id;
use crate::layer::Record;
use crate::schema::{Schema, TypeIndex};

/// The types whose rows a change would rewrite.
#[derive(Clone, Debug)]
pub enum TouchedTypes {
    /// A change of structure may move any row.
    All,
    Only(SmallVec<[TypeIndex; 4]>),
}

impl TouchedTypes {
    pub fn one(ty: TypeIndex) -> Self {
        Self::Only(smallvec::smallvec![ty])
    }

    pub fn includes(&self, ty: TypeIndex) -> bool {
        match self {
            Self::All => true,
            Self::Only(types) => types.contains(&ty),
        }
    }
}

impl Collection {
    /// Puts the records of `changes` into the layer, and returns the changes that take them out again.
    /// `approve` may refuse them, knowing which types they touch. On failure nothing has changed.
    pub fn commit(
        &mut self,
        env: Env,
        mut changes: Changes,
        approve: impl FnOnce(&TouchedTypes) -> Result<()>,
    ) -> Result<Changes> {
        let schema = env.schema;

        // Plan: find out which blocks, places and values the records affect.
        changes.keep_only_differences_from(&self.layer);
        let plan = self.plan(env, &changes);

        // Check: nothing can fail after this.
        let touched = match plan.is_structural() {
            true => TouchedTypes::All,
            false => self.types_of(schema, plan.values.iter().chain(&changes.touched)),
        };
        self.check_not_busy(schema, &touched)?;
        approve(&touched)?;
        self.check_room_for(env, &plan)?;

        // Take out: remember what the old records gave, and remove the blocks that they made.
        let values_before: Vec<_> = plan.values.iter().map(|value| self.resolved(schema, *value)).collect();
        let mut inverse = Changes::default();
        let preserved = self.remove_leaving_blocks(schema, &plan, &mut inverse);

        // Store: the layer takes the new records, and the inverse the old.
        for (id, record) in std::mem::take(&mut changes.records) {
            inverse.records.insert(id, self.store_record(id, record, &plan));
        }

        // Put back: insert the new blocks, lay the hierarchy over them, and give them what the old ones had.
        if plan.is_structural() {
            let new_blocks = self.arriving_blocks(&plan, &mut changes, &inverse);
            self.insert_blocks(schema, new_blocks, &preserved);
            self.update_hierarchy(&plan.remade, &plan.hierarchy);
            self.restore_state(schema, &plan.remade, preserved);
        }

        // Rewrite: bring the bytes of the blocks that stayed up to date.
        self.rewrite_changed_values(schema, &plan.values, values_before);
        self.rewrite_touched_values(schema, &changes.touched);
        Ok(inverse)
    }

    /// The bytes that the layers give for a value.
    fn resolved(&self, schema: &Schema, (id, aspect): (Id, Aspect)) -> Option<LeafBytes> {
        Some(self.resolver(schema).bytes(self.blocks.locate(id)?, aspect))
    }

    fn remove_leaving_blocks(&mut self, schema: &Schema, plan: &Plan, inverse: &mut Changes) -> PreservedState {
        // With no block arriving, nothing could take over a handle or a runtime write.
        let succeeded = if plan.arriving.is_empty() { &[] } else { &plan.leaving[..] };
        let mut preserved = self.preserve(schema, succeeded, false);
        for slot in &plan.leaving {
            inverse.identities.insert(self.blocks[*slot].uuid, self.remove_block(*slot, &mut preserved));
        }
        preserved
    }

    /// Returns the record that it replaces. An owner that moves gets its new place among its siblings.
    fn store_record(&mut self, id: Id, record: Option<Box<Record>>, plan: &Plan) -> Option<Box<Record>> {
        let moves = !id.is_member() && plan.hierarchy.moved_owners.binary_search(&id.owner).is_ok();
        if moves && let (Some(slot), Some(old), Some(new)) = (self.blocks.slot(id.owner), self.layer.get(id), &record) {
            self.order.remove(&OrderKey::of_own(id.owner, old));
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
    fn rewrite_changed_values(&mut self, schema: &Schema, values: &[(Id, Aspect)], before: Vec<Option<LeafBytes>>) {
        for (&(id, aspect), before) in values.iter().zip(before) {
            let Some(loc) = self.blocks.locate(id) else { continue };
            let after = self.resolver(schema).bytes(loc, aspect);
            if before.is_none_or(|before| before.bytes != after.bytes) {
                self.store(schema, loc, aspect, after);
            }
            self.note_value(id, aspect);
        }
    }

    /// A value that the edit set replaces a runtime write, even if the layers said the same before.
    fn rewrite_touched_values(&mut self, schema: &Schema, touched: &[(Id, Aspect)]) {
        for &(id, aspect) in touched {
            let Some(loc) = self.blocks.locate(id) else { continue };
            self.note_overwrite(schema, loc, aspect);
            self.rewrite(schema, loc, aspect);
            self.note_value(id, aspect);
        }
    }

    fn check_room_for(&self, env: Env, plan: &Plan) -> Result<()> {
        let lost: usize = plan.leaving.iter().map(|slot| self.blocks.template(*slot).shape.objects).sum();
        let gained: usize = plan.arriving.iter().map(|(.., template)| template.shape.objects).sum();
        if gained > lost { self.check_room(env, (gained - lost) as u64) } else { Ok(()) }
    }

    pub fn check_room(&self, env: Env, more: u64) -> Result<()> {
        let objects = (self.object_capacity() as u64).saturating_add(more);
        if objects > env.limits.objects {
            fail!(Limit, "the collection would hold {objects} objects, and the limit is {}", env.limits.objects);
        }
        Ok(())
    }
}
