//! Adding things that are new. Nothing can refer to them or lie under them yet, so most of `commit` is not needed.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use uuid::Uuid;

use super::admission::{Admitted, Demand, TouchedTypes, record_bytes};
use super::sources::{SourceIndex, SourceKey};
use crate::base::Result;
use crate::base::pool::Slot;
use crate::collection::hierarchy::order::OrderKey;
use crate::collection::{Aspect, Changed, Changes, Collection, Committed, Env, Handle, Loc, TRANSFORMS};
use crate::identity::{IdMap, PrefabRef};
use crate::layer::{Instance, Record};
use crate::schema::Schema;

pub type Handles = SmallVec<[Handle; 1]>;

/// New things of one kind. The record is own, has the present object `parent` as its parent, and sets no value but
/// its name and transform.
pub struct Copies {
    pub record: Record,
    pub parent: Option<Loc>,
    pub count: usize,
}

impl Collection {
    /// The instance of a record that places this prefab and pins nothing. Such records share one.
    pub fn plain_instance(&self, prefab: &PrefabRef) -> Arc<Instance> {
        let slots = self.blocks.sources.of_prefab(prefab).map(|source| &self.blocks.sources[source].slots);
        match slots.and_then(|slots| self.blocks[*slots.last()?].instance.as_ref()) {
            Some(instance) if instance.ids.is_plain() => instance.clone(),
            _ => Arc::new(Instance { prefab: prefab.clone(), ids: IdMap::default() }),
        }
    }

    /// Does what `commit` would for one or more copies of a record. `individual` gives each its position and
    /// transform, and returns a fresh UUID for it.
    pub fn append(
        &mut self,
        env: Env,
        Copies { record, parent, count }: Copies,
        mut individual: impl FnMut(usize, &mut Record) -> Uuid,
        approve: impl FnOnce(&TouchedTypes) -> Result<()>,
    ) -> Result<(Handles, Committed)> {
        debug_assert!(
            count > 0 && record.own && !record.removed && record.visible.is_none() && record.fields.is_empty()
        );
        let known = self.blocks.sources.of_record(&record);
        let template = known.map_or_else(|| env.template_for(&record), |it| self.blocks.sources[it].template.clone());
        let record_bytes = record_bytes(env.schema, &record).saturating_mul(count as u64);
        let demand = Demand { blocks: smallvec![(&*template, count)], record_bytes, ..Demand::new(TouchedTypes::All) };
        let admitted = self.admit(env, &demand, approve)?;

        let source = known.unwrap_or_else(|| self.blocks.sources.add(SourceKey::of(&record), template.clone()));
        let (mut handles, mut uuids) = (Handles::with_capacity(count), SmallVec::with_capacity(count));
        for (nth, mut record) in std::iter::repeat_n(record, count).enumerate() {
            let uuid = individual(nth, &mut record);
            let root = self.append_one(&admitted, env.schema, source, uuid, record);
            handles.push(self.handle(root));
            uuids.push(uuid);
        }
        if let Some(parent) = parent {
            self.blocks[parent.slot].has_placed_children = true;
        }
        self.record_bytes += record_bytes;
        self.structure_revision += 1;
        let changed = if self.inside.is_some() { Changed::structure() } else { Changed::default() };
        Ok((handles, Committed { inverse: Changes::taking_back(uuids), changed }))
    }

    fn append_one(
        &mut self,
        admitted: &Admitted,
        schema: &Schema,
        source: SourceIndex,
        uuid: Uuid,
        record: Record,
    ) -> Loc {
        let slot = self.blocks.insert(uuid, record.instance.clone(), source, None);
        self.blocks[slot].attached = true;
        self.order.insert(OrderKey::of_own(uuid, &record), slot);
        let root = Loc::root(slot);
        self.copy_template(admitted, slot);
        if record.ty.is_none() {
            let placed = record.transform_over(self.transform(root));
            self.row_mut(root, TRANSFORMS).copy_from_slice(bytemuck::bytes_of(&placed));
        }
        self.layer.add_own(uuid, record);
        if !self.blocks.template(slot).unshared_leaves.is_empty() {
            for &(index, leaf) in self.blocks.template(slot).clone().unshared_leaves.keys() {
                self.rewrite(admitted, schema, root.at(index), Aspect::Leaf(leaf));
            }
        }
        self.members_by_uuid.note_added(uuid);
        self.mark_dirty(uuid);
        root
    }

    /// Gives a block rows that are a copy of its template's, with the references bound.
    pub(super) fn copy_template(&mut self, _: &Admitted, slot: Slot) {
        let (block, template) = self.blocks.with_template(slot);
        for table in &template.tables {
            let column = self.columns.of(table.ty);
            let first = column.allocate(table.stride, table.members.len());
            let bytes = column.rows_mut(first, table.members.len());
            bytes.copy_from_slice(&table.bytes);
            block.bind(&table.references, bytes);
            block.rows.push(first);
        }
    }
}
