//! Copied subtrees as the records of a scene, which needs nothing from the collection that they came from.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::duplicate::Fragment;
use super::hierarchy_snapshot::HierarchySnapshot;
use super::{Editor, Prefabs, saved_records};
use crate::base::{Entry, OrderBy, Report, Result, fail};
use crate::collection::{Collection, Env};
use crate::identity::{Id, IdMap, derive};
use crate::layer::{Position, Record, Records};

impl Editor<'_> {
    /// A warning for each thing outside the fragment that its fields refer to, and that this collection lacks.
    pub fn absent_targets(&mut self, fragment: &Fragment) -> Report {
        let mut targets = BTreeSet::new();
        for (_, value) in fragment.records.values().flat_map(|record| record.fields.iter()) {
            value.visit_references(&mut |target| targets.extend(fragment.outside.get(&target.id).copied()));
        }
        targets.retain(|uuid| self.collection.locate_uuid(*uuid).is_none());
        let warn = |uuid: Uuid| {
            let message =
                format!("references to {uuid} read as null: it was not copied, and is not in this collection");
            Entry { other: uuid, ..Entry::warning(message) }
        };
        targets.into_iter().map(warn).collect()
    }
}

impl Fragment {
    /// What lies outside the subtrees is known by its UUID alone. The caller holds no collection's lock, since the root
    /// of a patch is an instance whose template comes in part from that very patch.
    pub fn into_scene(self, env: Env, prefabs: &dyn Prefabs) -> Result<Records> {
        let Fragment { tops, records, hierarchy, outside } = self;
        let ranks: HashMap<Id, f64> = tops.iter().copied().map(Id::own).zip((1..).map(f64::from)).collect();
        let rename = |id: Id| outside.get(&id).map_or(id, |uuid| Id::own(*uuid));
        let mut scene = Records::new();
        for (id, record) in records {
            let mut record = record.renamed(rename);
            if let Some(instance) = &mut record.instance {
                Arc::make_mut(instance).ids = IdMap::default();
            }
            if let Some(&rank) = ranks.get(&id) {
                let position = (tops.len() > 1).then_some(Position { rank, ..Position::default() });
                record = Record { parent: None, position, do_not_save: false, ..record };
            }
            scene.insert(id, record);
        }
        // Only a live collection can tell whether the records still give the order that the subtree had.
        let collection = &mut Collection::new(None);
        let mut scratch = Editor::new(env, prefabs, collection);
        scratch.commit(scene.into())?;
        scratch.restore_hierarchy(&hierarchy, "copying")?;
        Ok(saved_records(collection))
    }

    pub fn count(&self) -> usize {
        self.tops.len()
    }

    /// Fails unless the records are subtrees that set nothing outside themselves.
    pub fn from_scene(mut records: Records, allows_several: bool) -> Result<Self> {
        let is_root = |record: &Record| record.own && record.parent.is_none();
        let mut tops: Vec<Uuid> =
            records.iter().filter(|(_, record)| is_root(record)).map(|(id, _)| id.owner).collect();
        if tops.len() != 1 && !allows_several {
            fail!(Refused, "it has {} roots, and a copied subtree has one", tops.len());
        }
        tops.order_by_key(|top| records[&Id::own(*top)].position);
        if let Some(top) = tops.iter().find(|top| records[&Id::own(**top)].removed) {
            fail!(Refused, "its root, {top}, is removed");
        }
        for record in records.values_mut() {
            record.drop_declarations();
        }
        let is_inside = |id: Id| records.get(&Id::own(id.owner)).is_some_and(|owner| owner.own);
        let mut outside: HashMap<Id, Uuid> = HashMap::new();
        for (id, record) in &records {
            if !is_inside(*id) {
                fail!(Refused, "it overrides {id}, which is not part of it");
            }
            record.visit_targets(&mut |id| {
                let uuid = if id.is_member() { derive(id.owner, id.member) } else { id.owner };
                outside.extend((!is_inside(id)).then_some((id, uuid)));
            });
        }
        Ok(Self { tops, records, hierarchy: HierarchySnapshot::default(), outside })
    }
}
