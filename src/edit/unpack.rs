//! Moving a prefab's records up into the layer that has an instance of it.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::hierarchy_snapshot::HierarchySnapshot;
use super::{Editor, saved_records};
use crate::base::{CollectTree, Result, fail};
use crate::collection::{Changes, Collection, Loc};
use crate::identity::{Id, IdMap};
use crate::layer::{Attr, Instance, Record, Records};
use crate::schema::Schema;

/// The IDs that one instance's members, and its prefab's records, have once it is unpacked.
pub(super) struct Unpacking {
    instance: Uuid,
    ids: IdMap,
    root: Uuid,
    /// The prefab's own ID for each UUID that it knows.
    in_prefab: HashMap<Uuid, Id>,
}

impl Unpacking {
    pub fn new(instance: Uuid, ids: &IdMap, inside: &Collection) -> Self {
        let things = inside.owners().flat_map(|root| inside.things_of(root.slot)).map(|loc| inside.id(loc));
        let in_prefab =
            things.chain(inside.layer().iter().map(|(id, _)| id)).map(|id| (inside.uuid_of(id), id)).collect();
        Self {
            instance,
            ids: ids.clone(),
            root: inside.inside.map(|inside| inside.root).unwrap_or_default(),
            in_prefab,
        }
    }

    fn outer_id(&self, id: Id) -> Id {
        Id { owner: if id.owner == self.root { self.instance } else { self.ids.map(self.instance, id.owner) }, ..id }
    }

    /// A member that the prefab lacks is left known by its UUID alone, until something with that UUID turns up.
    pub fn rename(&self, id: Id) -> Id {
        match id.owner == self.instance && id.is_member() {
            true => self.outer_id(self.in_prefab.get(&id.member).copied().unwrap_or(Id::own(id.member))),
            false => id,
        }
    }

    /// A nested instance derives as before: first by its own steps, then by those of the instance around it.
    fn outliving(&self, inside: &Collection, nested: Uuid, instance: &Instance) -> Arc<Instance> {
        let (mut steps, mut outer) = (instance.ids.steps(nested), self.ids.steps(self.instance));
        outer[0].pins.retain(|uuid, _| self.in_prefab.get(uuid).is_none_or(|id| id.owner == nested && id.is_member()));
        outer[0].drop_claims();
        let owner = self.outer_id(Id::own(nested)).owner;

        // One that was applied through this instance goes back to its former UUIDs, unless pins for members that
        // nobody can list would be lost by that.
        let is_listed = outer.len() == 1 && outer[0].pins.keys().all(|uuid| self.in_prefab.contains_key(uuid));
        let is_applied = steps.len() > 1 && self.ids.claims(self.instance, nested);
        let root = inside.locate(Id::own(nested)).filter(|root| !inside.is_incomplete(*root));
        let ids = match root.filter(|_| is_applied && is_listed && steps.iter().all(|step| step.pins.is_empty())) {
            Some(root) => {
                steps.pop();
                let pin = |loc| (inside.member(loc).uuid, self.ids.map(self.instance, inside.uuid(loc)));
                IdMap::new(owner, steps).pinned(owner, inside.things_of(root.slot).skip(1).map(pin))
            }
            None => {
                steps.extend(outer.into_iter().filter(|step| step.seed.is_some() || !step.pins.is_empty()));
                IdMap::new(owner, steps)
            }
        };
        Arc::new(Instance { prefab: instance.prefab.clone(), ids })
    }

    /// Overlays `records`, which hold all that the layer says about the instance, on the prefab's.
    pub fn merge(&self, schema: &Schema, inside: &Collection, records: Records) -> Records {
        let mut merged = Records::new();
        for (id, record) in saved_records(inside) {
            let instance = record.instance.as_ref().map(|instance| self.outliving(inside, id.owner, instance));
            merged.insert(self.outer_id(id), Record { instance, ..record.renamed(|id| self.outer_id(id)) });
        }
        let resolver = inside.resolver(schema);
        for (id, stronger) in records {
            let stronger = stronger.renamed(|id| self.rename(id));
            let Some(record) = merged.get_mut(&self.rename(id)).filter(|_| id.owner == self.instance) else {
                merged.insert(self.rename(id), stronger);
                continue;
            };
            if stronger.parent.is_some() {
                record.position = None;
            }
            for attr in Attr::PLAIN.iter().filter(|attr| stronger.has(attr)) {
                record.copy(&stronger, attr);
            }
            record.do_not_save = stronger.do_not_save;
            let loc = self.in_prefab.get(&id.member).and_then(|id| inside.locate(*id));
            let ty = loc.and_then(|loc| resolver.type_of(loc)).map(|ty| &**ty);
            let inherited = |leaf| {
                let value = loc.map(|loc| resolver.inherited(loc, leaf)).unwrap_or_default();
                value.map_references(&mut |target| Some(self.outer_id(target.id).into()))
            };
            record.fields.absorb(schema, ty, &inherited, &stronger.fields);
        }
        merged
    }
}

impl Editor<'_> {
    /// Makes an instance's members own. With `completely`, nested instances and a variant's base go too.
    pub fn unpack(&mut self, root: Loc, completely: bool) -> Result<()> {
        if !root.is_root() || self.collection.instance(root).is_none() {
            fail!(Refused, "{} is not the root of one of this collection's instances", self.collection.describe(root));
        }
        if self.collection.is_placeholder(root) {
            fail!(Refused, "{} cannot be unpacked while its prefab is missing", self.collection.describe(root));
        }
        let mut waiting = vec![self.collection.uuid(root)];
        while let Some(uuid) = waiting.pop() {
            let root = self.collection.locate(Id::own(uuid)).filter(|root| self.collection.is_present(*root));
            let nested = root.map_or(Ok(Vec::new()), |root| self.unpack_one_level(root))?;
            waiting.extend(nested.into_iter().filter(|_| completely));
        }
        Ok(())
    }

    /// Returns the instances that come up.
    fn unpack_one_level(&mut self, root: Loc) -> Result<Vec<Uuid>> {
        let (collection, uuid) = (&*self.collection, self.collection.uuid(root));
        let inside = collection.template(root).shape.prefab.and_then(|prefab| self.prefabs.inside(prefab));
        let (Some(inside), Some(instance)) = (inside, collection.instance(root)) else { return Ok(Vec::new()) };
        for (loc, record) in
            collection.layer().overrides(uuid).filter_map(|(id, record)| Some((collection.locate(id)?, record)))
        {
            if !collection.suits(loc, record) || (record.parent.is_some() && !collection.is_placed(loc)) {
                fail!(
                    Refused,
                    "{} has an orphaned override that an own object could not keep; move it again first",
                    collection.describe(loc)
                );
            }
        }
        let unpacking = Unpacking::new(uuid, &instance.ids, &inside);
        let involved = collection.layer().group(uuid).map(|(id, _)| id).chain(collection.mentioning(uuid));
        let records: Records =
            involved.filter_map(|id| Some((id, collection.layer().get(id)?.clone()))).collect_large_tree();
        let mut changes = Changes::default();
        for id in records.keys() {
            changes.delete(*id);
        }
        let mut merged = unpacking.merge(self.schema, &inside, records);
        // Both layers may know a missing prefab's member by its UUID alone, and then this one is the stronger.
        for (id, record) in merged.iter_mut().filter(|(id, _)| !changes.is_deleted(**id)) {
            if let Some(stronger) = collection.layer().get(*id) {
                for attr in stronger.attrs() {
                    record.copy(stronger, &attr);
                }
            }
        }
        let nested = inside.layer().sorted().into_iter().filter(|(_, record)| record.instance.is_some());
        let nested = nested.map(|(id, _)| unpacking.outer_id(id).owner).collect();
        drop(inside);

        let removed = collection
            .things_of(root.slot)
            .filter(|loc| collection.is_removed(*loc))
            .map(|loc| unpacking.rename(collection.id(loc)));
        let gone: HashSet<Uuid> = removed.filter(|id| !id.is_member()).map(|id| id.owner).collect();
        merged.retain(|id, _| !gone.contains(&id.owner));
        for record in merged
            .values_mut()
            .filter(|record| !record.own && record.parent_id().is_some_and(|parent| gone.contains(&parent.owner)))
        {
            (record.parent, record.position, record.removed) = (None, None, true);
        }
        let hierarchy = HierarchySnapshot::of(collection, root, true).renamed(|id| unpacking.rename(id));
        changes.extend(merged);
        self.commit(changes)?;
        self.restore_hierarchy(&hierarchy, "unpacking")?;
        Ok(nested)
    }
}
