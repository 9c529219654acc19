//! Adding things that are new. Nothing can refer to them or lie under them yet, so most of `commit` is not needed.

use std::sync::Arc;

use uuid::Uuid;

use crate::base::pool::Slot;
use crate::collection::hierarchy::order::OrderKey;
use crate::collection::{Aspect, Collection, Env, Loc, TRANSFORMS};
use crate::identity::{Id, IdMap, PrefabRef};
use crate::layer::{Instance, Record};

impl Collection {
    /// The instance of a record that places this prefab and pins nothing. Such records share one.
    pub fn plain_instance(&self, prefab: &PrefabRef) -> Arc<Instance> {
        let slots = self.blocks.sources.of_prefab(prefab).map(|source| &self.blocks.sources[source].slots);
        match slots.and_then(|slots| self.blocks[*slots.last()?].instance.as_ref()) {
            Some(instance) if instance.ids.is_plain() => instance.clone(),
            _ => Arc::new(Instance { prefab: prefab.clone(), ids: IdMap::default() }),
        }
    }

    /// Does what committing an own record would, if its UUID is fresh, its parent is the present object `parent`, and
    /// the only values that it sets are its name and transform. The caller has checked for room and for views.
    pub fn append(&mut self, env: Env, uuid: Uuid, record: Record, parent: Option<Loc>) -> Loc {
        debug_assert!(record.own && !record.removed && record.visible.is_none() && record.fields.is_empty());
        let source = self.blocks.sources.for_record(&record, || env.template_for(&record));
        let slot = self.blocks.insert(uuid, record.instance.clone(), source, None);
        self.blocks[slot].attached = true;
        self.order.insert(OrderKey::of_own(uuid, &record), slot);
        if let Some(parent) = parent {
            self.blocks[parent.slot].has_placed_children = true;
        }

        let root = Loc::root(slot);
        self.copy_template(slot);
        if record.ty.is_none() {
            let placed = record.transform_over(self.transform(root));
            self.row_mut(root, TRANSFORMS).copy_from_slice(bytemuck::bytes_of(&placed));
        }
        self.layer.add_own(uuid, record);
        if !self.blocks.template(slot).unshared_leaves.is_empty() {
            for &(index, leaf) in &self.blocks.template(slot).clone().unshared_leaves {
                self.rewrite(env.schema, root.at(index), Aspect::Leaf(leaf));
            }
        }
        self.members_by_uuid.note_added(uuid);
        self.mark_dirty(uuid);
        self.note_structure();
        debug_assert_eq!(self.locate(Id::own(uuid)), Some(root));
        root
    }

    /// Gives a block rows that are a copy of its template's, with the references bound.
    pub(super) fn copy_template(&mut self, slot: Slot) {
        let (block, template) = self.blocks.with_template(slot);
        for table in &template.tables {
            let column = self.columns.of(table.ty);
            let row = column.allocate(table.stride, table.members.len());
            let bytes = column.rows_mut(row, table.members.len());
            bytes.copy_from_slice(&table.bytes);
            block.bind(&table.references, bytes);
            block.rows.push(row);
        }
    }
}
