//! Making a prefab of a subtree.

use std::sync::Arc;

use uuid::Uuid;

use super::Editor;
use super::order::Look;
use super::transplant::Transplant;
use crate::base::{Report, Result};
use crate::collection::{Changes, Loc};
use crate::identity::{Id, IdMap, PrefabRef, Step};
use crate::layer::{Instance, Record};

/// A subtree on its way into a new prefab: first `fill` that, then `leave_instance` here.
pub struct Creation {
    pub root: Uuid,
    transplant: Transplant,
    top: Id,
    instance: Record,
    saved_look: Look,
    whole_look: Look,
}

impl Editor<'_> {
    pub fn plan_creation(&self, top: Loc, prefab: &PrefabRef) -> Result<Creation> {
        self.check_whole_instances(top, "make a prefab of")?;
        let (collection, top_id) = (&*self.collection, self.collection.id(top));
        let mut transplant = Transplant::plan(self, prefab.id, top_id.owner, &[top_id.owner], |_| None)?;
        let root = transplant.down(top_id).unwrap_or(top_id);

        let incomplete = transplant
            .below
            .values()
            .any(|record| record.instance.as_ref().is_some_and(|instance| !instance.ids.is_plain()));
        let step = Step { seed: (!incomplete).then_some(top_id.owner), pins: Default::default() };
        let ids = IdMap::new(top_id.owner, vec![step]).pinned(top_id.owner, transplant.pins.iter().copied());
        let mut instance = Record::own_object(collection.name(top));
        instance.set_transform(&collection.resolver(self.schema).transform(top));
        if let Some(record) = transplant.below.get_mut(&root) {
            let Record { name, translation, rotation, scale, .. } = instance.clone();
            *record = Record {
                name,
                translation,
                rotation,
                scale,
                parent: None,
                position: None,
                label: None,
                ..record.clone()
            };
        }
        let Record { parent, position, do_not_save, .. } = collection.record(top).cloned().unwrap_or_default();
        let instance = Record {
            instance: Some(Arc::new(Instance { prefab: prefab.clone(), ids })),
            parent,
            position,
            do_not_save,
            ..instance
        };
        let (saved_look, whole_look) = (Look::of(collection, top, false), Look::of(collection, top, true));
        Ok(Creation { root: root.owner, transplant, top: top_id, instance, saved_look, whole_look })
    }
}

impl Creation {
    pub fn fill(&mut self, inside: &mut Editor) -> Result<()> {
        inside.commit(std::mem::take(&mut self.transplant.below).into())?;
        inside.restore(&self.saved_look.renamed(|id| self.transplant.down(id).unwrap_or(id)), "making the prefab")
    }

    pub fn leave_instance(self, editor: &mut Editor) -> Result<Report> {
        let mut changes = Changes::default();
        self.transplant.vacate(editor.collection, &mut changes);
        changes.put(self.top, self.instance);
        editor.commit(changes)?;
        editor.restore(&self.whole_look.renamed(|id| self.transplant.up(id)), "making the prefab")?;
        Ok(self.transplant.report)
    }
}
