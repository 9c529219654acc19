//! Adding things that are new. Nothing can refer to them or lie under them yet, so most of `commit` is not needed.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use uuid::Uuid;

use super::admission::{Admitted, Arrivals, Demand, TouchedTypes, record_bytes};
use super::blocks::{Identity, NewIdentity};
use super::sources::{SourceIndex, SourceKey};
use crate::base::Result;
use crate::collection::hierarchy::order::{OrderKey, TOP};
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
    /// The handle that a single copy has been promised.
    pub promised: Option<Handle>,
}

impl Collection {
    /// The instance of a record that places this prefab and pins nothing. Such records share one.
    pub fn plain_instance(&self, prefab: &PrefabRef) -> Arc<Instance> {
        let known = self.blocks.sources.of_prefab(prefab).and_then(|it| self.blocks.sources[it].plain_instance.clone());
        known.unwrap_or_else(|| Arc::new(Instance { prefab: prefab.clone(), ids: IdMap::default() }))
    }

    /// Does what `commit` would for one or more copies of a record. `individual` gives each its position and
    /// transform, and returns a fresh UUID for it.
    pub fn append(
        &mut self,
        env: Env,
        Copies { record, parent, count, promised }: Copies,
        mut individual: impl FnMut(usize, &mut Record) -> Uuid,
        approve: &dyn Fn(&TouchedTypes) -> Result<()>,
    ) -> Result<(Handles, Committed)> {
        debug_assert!(
            count > 0 && record.own && !record.removed && record.visible.is_none() && record.fields.is_empty()
        );
        let known = self.blocks.sources.of_record(&record);
        let template = known.map_or_else(
            || env.template_for(&SourceKey::of(&record), &record),
            |it| self.blocks.sources[it].template.clone(),
        );
        let record_bytes = record_bytes(env.schema, &record).saturating_mul(count as u64);
        let blocks = smallvec![Arrivals { template: &template, source: known, count }];
        let demand = Demand { blocks, record_bytes, ..Demand::new(TouchedTypes::All) };
        let admitted = self.admit(env, &demand, approve)?;

        let source = known.unwrap_or_else(|| self.blocks.sources.add(SourceKey::of(&record), template.clone()));
        let archetype = self.plain_archetype(source);
        // The check has covered a new source's rows, and taking them in one piece is faster.
        _ = self.archetypes.reserve(archetype, count);
        let (mut handles, mut uuids) = (Handles::with_capacity(count), SmallVec::with_capacity(count));
        for (nth, mut record) in std::iter::repeat_n(record, count).enumerate() {
            let uuid = individual(nth, &mut record);
            let root = self.append_one(&admitted, env.schema, source, (uuid, promised), record);
            if parent.is_some() {
                self.blocks.mark_for_regroup(root.slot);
            }
            handles.push(self.handle(root));
            uuids.push(uuid);
        }
        if let Some(parent) = parent {
            self.blocks[parent.slot].has_placed_children = true;
            self.blocks.mark_for_regroup(parent.slot);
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
        (uuid, promised): (Uuid, Option<Handle>),
        record: Record,
    ) -> Loc {
        let (instance, former) = (record.instance.clone(), promised.map(Identity::promised));
        let slot = self.add_block(admitted, source, NewIdentity { uuid, instance, former, spawn: None });
        self.blocks[slot].attached = true;
        let key = OrderKey::of_own(uuid, &record);
        self.order.insert(key, slot);
        if key.parent == TOP {
            self.spawns.note_root(key.position);
        }
        let root = Loc::root(slot);
        self.bind_rows(slot);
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
}
