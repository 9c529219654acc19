//! Giving a base to a prefab that was built alone.

use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::Editor;
use super::compile::compile;
use super::counterparts::namesakes;
use super::hierarchy_snapshot::HierarchySnapshot;
use super::move_into_prefab::id_mapped;
use super::value_snapshot::ValueSnapshot;
use crate::base::{Report, Result, fail};
use crate::collection::{Changes, Collection, Loc, Numbering, Parameter, Template};
use crate::identity::{Id, IdMap, PrefabRef};
use crate::layer::{Attr, Instance, ObjectField, Record};

fn parameters_by_uuid(collection: &Collection, parameters: Vec<Parameter<Loc>>) -> Vec<Parameter<Uuid>> {
    parameters.iter().filter_map(|it| it.mapped(&|loc| Some(collection.uuid(loc)))).collect()
}

impl Editor<'_> {
    /// What has the same path of names as a member of the base becomes that member, and keeps its UUID and values.
    /// The rest become additions. A variant is rebased.
    pub fn set_base(&mut self, base: &PrefabRef) -> Result<Report> {
        let root = self.prefab_root()?;
        if self.collection.instance(root).is_some() {
            return self.replace_prefab(root, base);
        }
        let (collection, uuid) = (&*self.collection, self.collection.uuid(root));
        collection.inside.map_or(Ok(()), |inside| self.prefabs.check_nesting(inside.prefab, base))?;
        let Some(template) = self.prefabs.template(base) else {
            fail!(NotFound, "prefab {:?} is not in the cache", base.key)
        };
        let members = self.matching_members(root, &template);
        let rename = |id: Id| members.get(&id).map_or(id, |member| Id::member(uuid, *member));

        let mut changes = Changes::default();
        for (id, record) in collection.layer().iter() {
            let Some(loc) = collection.locate(id).filter(|_| members.contains_key(&id)) else {
                changes.put(id, record.renamed(rename));
                continue;
            };
            changes.delete(id);
            changes.put(rename(id), self.beside_values(loc, record).renamed(rename));
        }
        let pins = members.iter().map(|(id, member)| (*member, collection.uuid_of(*id)));
        let instance = Instance { prefab: base.clone(), ids: IdMap::default().pinned(uuid, pins) };
        changes.edit(collection, Id::own(uuid)).instance = Some(Arc::new(instance));

        let things = collection.subtree(Some(root), true);
        let kept =
            Vec::from_iter(things.into_iter().filter(|loc| *loc == root || members.contains_key(&collection.id(*loc))));
        let mut report = Report::new();
        for loc in &kept {
            let member = members.get(&collection.id(*loc)).unwrap_or(&template.shape.members.raw[0].uuid);
            report.push(id_mapped(collection, *loc, *member));
        }
        let values = ValueSnapshot::of(self.schema, collection, &kept);
        let hierarchy = HierarchySnapshot::of(collection, root, true).renamed(rename);
        let own = parameters_by_uuid(collection, collection.parameters(self.schema, root));
        self.commit(changes)?;
        self.adopt_members()?;
        self.check_parameters_agree(&own)?;
        self.restore_hierarchy(&hierarchy, "setting the base")?;
        self.restore_values(&values, &rename)?;
        Ok(report)
    }

    /// Closed files name a parameter by its key, so one of the base's cannot stand beside another with that key.
    fn check_parameters_agree(&self, own: &[Parameter<Uuid>]) -> Result<()> {
        let inherited = self.collection.inherited_parameters(self.prefab_root()?).collect();
        for base in parameters_by_uuid(self.collection, inherited) {
            for own in own.iter().filter(|own| own.key == base.key || own.name == base.name) {
                if (&own.key, &own.name) != (&base.key, &base.name)
                    || base.fields.iter().any(|it| !own.fields.contains(it))
                {
                    fail!(
                        Refused,
                        "the prefab's parameter {:?} would be confused with the base's {:?}, since they have or once \
                         had one name; remove one, and expose it under another name",
                        own.name,
                        base.name
                    );
                }
            }
        }
        Ok(())
    }

    /// The things that become members, each with its UUID in the base. A nested instance does so whole or not at all.
    fn matching_members(&self, root: Loc, base: &Template) -> HashMap<Id, Uuid> {
        let collection = &*self.collection;
        let own = compile(self.schema, collection, &mut Numbering::new(collection.uuid(root)));
        let pairs: HashMap<Uuid, Uuid> = namesakes(&own, base).into_iter().collect();
        let things = collection.subtree(Some(root), true);
        let mut members: HashMap<Id, Uuid> =
            things.iter().filter_map(|loc| Some((collection.id(*loc), *pairs.get(&collection.uuid(*loc))?))).collect();
        let is_matched =
            |members: &HashMap<Id, Uuid>, loc: Loc| loc == root || members.contains_key(&collection.id(loc));
        let can_join = |members: &HashMap<Id, Uuid>, owner: Loc| {
            let id = collection.id(owner);
            let nested = base.shape.index_of(members[&id]).and_then(|index| base.shape.interface.nested.get(&index));
            let is_listed = |(id, record): (Id, &Record)| members.contains_key(&id) && record.swap_value().is_none();
            let is_matched =
                |loc| is_matched(members, loc) && collection.parent(loc).is_some_and(|it| is_matched(members, it));
            collection.prefab_at(owner).is_none_or(|own| nested.is_some_and(|it| it.id == own.id))
                && !collection.is_incomplete(owner)
                && collection.things_of(owner.slot).all(is_matched)
                && collection.layer().group(id.owner).all(is_listed)
        };
        let mut before = usize::MAX;
        while members.len() < std::mem::replace(&mut before, members.len()) {
            for owner in things.iter().filter(|loc| loc.is_root() && **loc != root) {
                // A member that has left its instance may match where the instance does not.
                if !members.contains_key(&collection.id(*owner)) || !can_join(&members, *owner) {
                    for loc in collection.things_of(owner.slot) {
                        members.remove(&collection.id(loc));
                    }
                }
            }
        }
        members
    }

    /// An override with what a record holds besides its effective values: declarations, arguments and orphans.
    fn beside_values(&self, loc: Loc, record: &Record) -> Record {
        let mut kept = self.collection.blank_override(loc);
        let mut takes_effect = super::overrides::takes_effect(self.schema, self.collection, loc, record);
        for (key, value) in record.fields.iter() {
            let is_argument = record.ty.is_none() && matches!(ObjectField::of(key), Some(ObjectField::Argument(_)));
            if is_argument || record.declares(key) || !takes_effect(&Attr::Field(key.clone())) {
                kept.fields.put(key.clone(), Some(value.clone()));
            }
        }
        Record { ty: record.ty.clone(), ..kept }
    }
}
