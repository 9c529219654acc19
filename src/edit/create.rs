//! Making a prefab of a subtree.

use std::sync::Arc;

use uuid::Uuid;

use super::Editor;
use super::hierarchy_snapshot::HierarchySnapshot;
use super::move_into_prefab::MoveIntoPrefab;
use super::value_snapshot::ValueSnapshot;
use crate::base::{Report, Result, fail};
use crate::collection::{Changes, Loc, ROOT, TRANSFORMS};
use crate::identity::{Id, IdMap, IdStep, PrefabRef};
use crate::layer::{Instance, Record};

/// A subtree on its way into a new prefab: first `fill` that, then `leave_instance` here.
pub struct Creation {
    pub root: Uuid,
    moved: MoveIntoPrefab,
    top: Id,
    instance: Record,
    saved_hierarchy: HierarchySnapshot,
    whole_hierarchy: HierarchySnapshot,
    /// An argument that stays here becomes stronger than an override that goes into the prefab.
    driven: ValueSnapshot,
}

impl Editor<'_> {
    pub fn plan_creation(&self, top: Loc, prefab: &PrefabRef) -> Result<Creation> {
        self.check_whole_instances(top, "make a prefab of")?;
        let (collection, top_id) = (&*self.collection, self.collection.id(top));
        if collection.is_prefab_root(top) && collection.inside.is_some_and(|it| it.patches.is_some()) {
            fail!(Refused, "a patch lies over one prefab for good");
        }
        let mut moved = MoveIntoPrefab::plan(self, prefab.id, top_id.owner, &[top_id.owner], &|_| None)?;
        let root = moved.down(top_id).unwrap_or(top_id);

        // The instances inside derive as they did here, so the one around them must not derive again.
        let has_kept_seeds = moved
            .below
            .values()
            .any(|record| record.instance.as_ref().is_some_and(|instance| !instance.ids.is_plain()));
        let step = IdStep { seed: (!has_kept_seeds).then_some(top_id.owner), pins: Default::default() };
        let ids = IdMap::new(top_id.owner, vec![step]).pinned(top_id.owner, moved.pins.iter().copied());
        let (for_root, instance) = self.placements(top);
        if let Some(record) = moved.below.get_mut(&root) {
            let Record { name, translation, rotation, scale, label, .. } = for_root;
            *record =
                Record { name, translation, rotation, scale, label, parent: None, position: None, ..record.clone() };
        }
        let Record { parent, position, do_not_save, .. } = collection.record(top).cloned().unwrap_or_default();
        let instance = Record {
            instance: Some(Arc::new(Instance { prefab: prefab.clone(), ids })),
            parent,
            position,
            do_not_save,
            ..instance
        };
        let (saved_hierarchy, whole_hierarchy) =
            (HierarchySnapshot::of(collection, top, false), HierarchySnapshot::of(collection, top, true));
        let driven = ValueSnapshot::of(self.schema, collection, &self.driven_under(top));
        Ok(Creation { root: root.owner, moved, top: top_id, instance, saved_hierarchy, whole_hierarchy, driven })
    }

    /// The components that the arguments in a subtree are for.
    pub(super) fn driven_under(&self, top: Loc) -> Vec<Loc> {
        let (collection, resolver) = (&*self.collection, self.collection.resolver(self.schema));
        let objects = collection.subtree(Some(top), false).into_iter();
        let driven = objects.filter_map(|loc| Some(resolver.driven_by(loc, collection.record(loc)?)));
        driven.flatten().map(|(component, _)| component).collect()
    }

    /// The name and transform for the new prefab's root, and for the instance that is left. A variant sets only what
    /// differs from its base, so that it follows the base in the rest.
    fn placements(&self, top: Loc) -> (Record, Record) {
        let collection = &*self.collection;
        let Some(record) = collection.record(top).filter(|record| record.instance.is_some()) else {
            let mut whole = Record::own_object(collection.name(top));
            whole.set_transform(&collection.resolver(self.schema).transform(top));
            return (whole.clone(), whole);
        };
        let Record { name, translation, rotation, scale, label, .. } = record.clone();
        let mut for_root = Record { own: true, name, translation, rotation, scale, label, ..Record::default() };
        let left = Record { label: Some(collection.name(top).clone()), ..for_root.clone() };
        if !collection.is_placeholder(top) {
            let template = collection.template(top);
            let mut base = Record::own_object(&template.names[ROOT]);
            base.set_transform(&bytemuck::pod_read_unaligned(template.row(TRANSFORMS, ROOT)));
            for attr in base.attrs() {
                if for_root.agrees(&base, &attr) {
                    for_root.clear(&attr);
                }
            }
            for_root.label = for_root.name.is_none().then(|| template.names[ROOT].clone());
        }
        (for_root, left)
    }
}

impl Creation {
    pub fn fill(&mut self, inside: &mut Editor) -> Result<()> {
        inside.commit(std::mem::take(&mut self.moved.below).into())?;
        inside.restore_hierarchy(
            &self.saved_hierarchy.renamed(|id| self.moved.down(id).unwrap_or(id)),
            "making the prefab",
        )
    }

    pub fn leave_instance(self, editor: &mut Editor) -> Result<Report> {
        let mut changes = Changes::default();
        self.moved.vacate(editor.collection, &mut changes);
        let record = changes.edit(editor.collection, self.top);
        *record = Record { fields: std::mem::take(&mut record.fields), ..self.instance };
        editor.commit(changes)?;
        editor.restore_values(&self.driven, &|id| self.moved.up(id))?;
        editor.restore_hierarchy(&self.whole_hierarchy.renamed(|id| self.moved.up(id)), "making the prefab")?;
        Ok(self.moved.report)
    }
}
