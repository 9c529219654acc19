//! Moving a prefab's records up into the layer that has an instance of it.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::arguments::in_place_of_argument;
use super::hierarchy_snapshot::HierarchySnapshot;
use super::moves::members_outside;
use super::swap::is_swapped;
use super::{Editor, inside_of, saved_records};
use crate::base::{CollectTree, OrderBy, Result, fail};
use crate::collection::{Changes, Collection, Loc, Wire};
use crate::identity::{Id, IdMap};
use crate::layer::{FieldKey, Instance, ObjectField, Record, Records, Unit};
use crate::schema::{Drive, Schema, Value};

/// The IDs that one instance's members, and its prefab's records, have once it is unpacked.
pub(super) struct Unpacking {
    instance: Uuid,
    ids: IdMap,
    root: Uuid,
    /// The prefab's own ID for each UUID that it knows.
    in_prefab: HashMap<Uuid, Id>,
    /// Set for a patch, whose result is the prefab still.
    keeps_declarations: bool,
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
            keeps_declarations: false,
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

    /// The thing in the prefab that one of the instance's IDs stands for.
    fn locate(&self, inside: &Collection, id: Id) -> Option<Loc> {
        let own = if id.is_member() { *self.in_prefab.get(&id.member)? } else { Id::own(self.root) };
        inside.locate(own).filter(|_| id.owner == self.instance)
    }

    fn put(&self, inside: &Collection, merged: &mut Records, (loc, key, value): (Loc, FieldKey, Option<Value>)) {
        merged
            .entry(self.outer_id(inside.id(loc)))
            .or_insert_with(|| inside.blank_override(loc))
            .fields
            .put(key, value);
    }

    /// Moves out of `records` what is said to the prefab's interface, which does not come up: arguments, the
    /// parameters that drive its own, and the swaps that `inside` has made.
    fn resolve_interface(&self, schema: &Schema, inside: &Collection, records: &mut Records, merged: &mut Records) {
        let mut arguments = Vec::new();
        for (loc, record) in records.iter_mut().filter_map(|(id, record)| Some((self.locate(inside, *id)?, record))) {
            for (field, value) in Vec::from_iter(record.object_fields().map(|(field, value)| (field, value.clone()))) {
                let value = value.map_references(&mut |target| Some(self.rename(target.id).into()));
                match &field {
                    ObjectField::Swap if record.swapped_prefab().as_ref() == inside.prefab_at(loc) => {}
                    ObjectField::Argument(key) => {
                        let Some(parameter) = inside.parameters(schema, loc).into_iter().find(|it| it.key == *key)
                        else {
                            continue;
                        };
                        let entries = in_place_of_argument(schema, inside, loc, key, &value);
                        if entries.is_empty() {
                            continue;
                        }
                        arguments.push((parameter.level, entries));
                    }
                    ObjectField::Passed(key) if inside.is_prefab_root(loc) => {
                        let (Some(wires), Some(outer)) = (inside.wires_of(schema, key), Drive::of(&value)) else {
                            continue;
                        };
                        for wire in wires {
                            self.put(inside, merged, rewired(schema, inside, wire, &outer));
                        }
                        if inside.inherited_parameters(loc).any(|it| it.key == *key) {
                            continue;
                        }
                    }
                    _ => continue,
                }
                record.fields.put(field.key(), None);
            }
        }
        // The most direct argument wins, so it comes last.
        arguments.order_by_key(|(level, _)| std::cmp::Reverse(*level));
        for entry in arguments.into_iter().flat_map(|(_, entries)| entries) {
            self.put(inside, merged, entry);
        }
    }

    /// Overlays `records`, which hold all that the layer says about the instance, on the prefab's.
    pub fn merge(&self, schema: &Schema, inside: &Collection, mut records: Records) -> Records {
        let mut merged = Records::new();
        for (id, mut record) in saved_records(inside) {
            if !self.keeps_declarations {
                record.drop_declarations();
            }
            let instance = record.instance.as_ref().map(|instance| self.outliving(inside, id.owner, instance));
            merged.insert(self.outer_id(id), Record { instance, ..record.renamed(|id| self.outer_id(id)) });
        }
        self.resolve_interface(schema, inside, &mut records, &mut merged);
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
            record.absorb_attributes(&stronger);
            record.do_not_save = stronger.do_not_save;
            let loc = self.in_prefab.get(&id.member).and_then(|id| inside.locate(*id));
            let ty = loc.and_then(|loc| resolver.type_of(loc)).map(|ty| &**ty);
            let inherited = |leaf| {
                let value = loc.map(|loc| resolver.inherited(loc, leaf)).unwrap_or_default();
                value.map_references(&mut |target| Some(self.outer_id(target.id).into()))
            };
            if record.ty.is_some() {
                record.fields.absorb(schema, ty, &inherited, &stronger.fields);
            }
        }
        merged
    }
}

/// The entry that makes an outer parameter drive what a wire leads to.
fn rewired(schema: &Schema, inside: &Collection, wire: Wire, outer: &Drive) -> (Loc, FieldKey, Option<Value>) {
    match wire {
        Wire::Parameter(inner) => (inner.owner, ObjectField::Passed(inner.key).key(), Some(outer.to_value())),
        Wire::Field(field) => {
            let ty = inside.resolver(schema).type_of(field.component);
            let path = ty.map(|ty| ty.leaves[field.leaf].path.clone()).unwrap_or_default();
            let drive = Drive { parameter: outer.parameter.clone(), ..field.drive };
            (field.component, FieldKey { path, unit: Unit::Driven }, Some(drive.to_value()))
        }
    }
}

impl Editor<'_> {
    /// Makes an instance's members own. With `completely`, nested instances and a variant's base go too.
    pub fn unpack(&mut self, root: Loc, completely: bool) -> Result<()> {
        if !root.is_root() || self.collection.instance(root).is_none() {
            fail!(Refused, "{} is not the root of one of this collection's instances", self.collection.describe(root));
        }
        if self.collection.is_prefab_root(root) && self.collection.inside.is_some_and(|it| it.patches.is_some()) {
            fail!(Refused, "a patch lies over one prefab for good");
        }
        if self.collection.is_placeholder(root) {
            fail!(Refused, "{} cannot be unpacked while its prefab is missing", self.collection.describe(root));
        }
        let mut waiting = vec![self.collection.uuid(root)];
        while let Some(uuid) = waiting.pop() {
            let root = self.collection.locate(Id::own(uuid)).filter(|root| self.collection.is_present(*root));
            let nested = root.map_or(Ok(Vec::new()), |root| self.unpack_one_level(root, false))?;
            waiting.extend(nested.into_iter().filter(|_| completely));
        }
        Ok(())
    }

    /// Turns a scratch copy of a patch into the prefab as the patch makes it.
    pub(super) fn flatten_patch(&mut self) -> Result<()> {
        self.adopt_members()?;
        self.prune_what_blocks_unpacking()?;
        self.unpack_one_level(self.prefab_root()?, true).map(drop)
    }

    fn prune_what_blocks_unpacking(&mut self) -> Result<()> {
        let (collection, mut changes) = (&*self.collection, Changes::default());
        let overrides = collection.layer().overrides(collection.uuid(self.prefab_root()?));
        for (id, loc, record) in overrides.filter_map(|(id, record)| Some((id, collection.locate(id)?, record))) {
            let mut kept = if collection.suits(loc, record) { record.clone() } else { Record::default() };
            if !collection.is_placed(loc) {
                (kept.parent, kept.position) = (None, None);
            }
            if kept.ty.is_none() && !is_swapped(collection, loc) {
                kept.fields.put(ObjectField::Swap.key(), None);
            }
            changes.put(id, kept);
        }
        self.commit(changes)
    }

    /// Returns the instances that come up.
    fn unpack_one_level(&mut self, root: Loc, keeps_declarations: bool) -> Result<Vec<Uuid>> {
        let (collection, uuid) = (&*self.collection, self.collection.uuid(root));
        let inside = inside_of(self.prefabs, collection.template(root));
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
            if record.swap_value().is_some() && !is_swapped(collection, loc) {
                fail!(Refused, "{} has an orphaned swap that an own object could not keep", collection.describe(loc));
            }
        }
        let is_for_parameter = |(field, _)| matches!(field, ObjectField::Argument(_) | ObjectField::Passed(_));
        let has_arguments =
            || collection.layer().group(uuid).any(|(_, record)| record.object_fields().any(is_for_parameter));
        if !keeps_declarations
            && (collection.is_incomplete(root) || collection.has_unknown_types(root))
            && has_arguments()
        {
            fail!(
                Refused,
                "{} cannot be unpacked while a prefab or a type in it is missing: a parameter may drive that",
                collection.describe(root)
            );
        }
        let unswapped = collection.template(root).uncomposed();
        let is_incomplete = collection.is_incomplete(root) || unswapped.is_some_and(|it| it.shape.incomplete);
        if !keeps_declarations && is_incomplete && self.has_swaps(uuid) {
            let name = collection.describe(root);
            fail!(Refused, "{name} cannot be unpacked while a prefab in it is missing: a swap may concern that");
        }
        let unpacking = Unpacking { keeps_declarations, ..Unpacking::new(uuid, &instance.ids, &inside) };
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
        let left = Vec::from_iter(members_outside(collection, root).into_iter().map(|loc| {
            let top = collection.id(loc);
            (unpacking.rename(top), HierarchySnapshot::of(collection, loc, true).renamed(|id| unpacking.rename(id)))
        }));
        changes.extend(merged);
        self.commit(changes)?;
        for (top, hierarchy) in left {
            if !self
                .collection
                .locate(top)
                .is_some_and(|loc| self.collection.is_present(loc) && self.collection.is_placed(loc))
            {
                fail!(Refused, "unpacking would put a member that has left under itself; move it to the top first");
            }
            self.restore_hierarchy(&hierarchy, "unpacking")?;
        }
        self.restore_hierarchy(&hierarchy, "unpacking")?;
        Ok(nested)
    }
}
