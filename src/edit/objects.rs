//! Creating objects and components.
use uuid::Uuid;

use super::Editor;
use crate::base::{Result, fail};
use crate::collection::{Batch, Changes, Copies, Handle, Handles, InitialValues, Loc, ROOT};
use crate::identity::{Id, PrefabRef};
use crate::layer::{Position, Record};
use crate::schema::{DISABLED, Type};

const ONE: Batch = Batch { count: 1, transforms: &[], promised: None };

impl Editor<'_> {
    /// Makes `record` the last child of `parent`.
    pub fn append(&self, record: &mut Record, parent: Option<Loc>) -> Result<()> {
        if parent.is_none() && self.collection.inside.is_some() {
            fail!(Refused, "a prefab has one root, so everything else in it needs a parent");
        }
        record.parent = parent.map(|parent| self.collection.reference(parent));
        record.position = Some(self.collection.last_position(record.parent_id(), record.ty.is_some()));
        Ok(())
    }

    /// The handle of an own thing that a commit has just made.
    pub fn handle_of(&self, uuid: Uuid) -> Handle {
        self.collection.locate(Id::own(uuid)).map_or(0, |loc| self.collection.handle(loc))
    }

    /// Makes things from one record, as the last children of `parent`.
    fn add(&mut self, mut record: Record, parent: Option<Loc>, batch: Batch) -> Result<Handles> {
        let Batch { count, transforms, promised } = batch;
        if let Some(parent) = parent {
            self.collection.record_spawn(parent);
        }
        self.append(&mut record, parent)?;
        if count == 0 {
            return Ok(Handles::new());
        }
        let (prefabs, first) = (self.prefabs, record.position.unwrap_or_default());
        let individual = |nth: usize, record: &mut Record| {
            record.position = Some(Position { rank: first.rank + nth as f64, ..first });
            if let Some(transform) = transforms.get(nth) {
                record.set_transform(transform);
            }
            prefabs.uuids().next()
        };
        let copies = Copies { record, parent, count, promised };
        let (handles, committed) = self.collection.append(self.env(), copies, individual, &self.approval())?;
        self.note(committed);
        Ok(handles)
    }

    pub fn create_object(&mut self, parent: Option<Loc>, name: &str) -> Result<Handle> {
        Ok(self.add(Record::own_object(name), parent, ONE)?[0])
    }

    pub fn add_component(&mut self, object: Loc, ty: &Type) -> Result<Handle> {
        self.add_promised_component(object, ty, None)
    }

    pub fn add_promised_component(&mut self, object: Loc, ty: &Type, promised: Option<Handle>) -> Result<Handle> {
        let record = Record { own: true, ty: Some(ty.tag.clone()), ..Record::default() };
        Ok(self.add(record, Some(object), Batch { promised, ..ONE })?[0])
    }

    /// Switches an object and its subtree on or off for queries.
    pub fn set_enabled(&mut self, object: Loc, is_enabled: bool) -> Result<()> {
        let switches = self.collection.components_of(object, DISABLED);
        match is_enabled {
            true => self.destroy_all(&switches),
            false if switches.is_empty() => self.add_component(object, &self.schema.types()[DISABLED]).map(drop),
            false => Ok(()),
        }
    }

    /// Places a prefab, and makes runtime writes to the root of each instance.
    pub fn spawn(
        &mut self,
        prefab: &PrefabRef,
        parent: Option<Loc>,
        batch: Batch,
        values: &[InitialValues],
    ) -> Result<Handles> {
        if let Some(inside) = self.collection.inside {
            self.prefabs.check_nesting(inside.prefab, prefab)?;
        }
        let Some(template) = self.prefabs.template(prefab) else {
            fail!(NotFound, "prefab {:?} is not in the cache", prefab.key)
        };
        let _held =
            values.iter().map(|it| it.check(self.schema, &template, batch.count)).collect::<Result<Vec<_>>>()?;

        let roots = if self.skips_records && parent.is_none() && batch.count > 0 && template.unshared_leaves.is_empty()
        {
            let roots = self.collection.spawn_prefab(self.env(), (prefab, template), batch, self.prefabs.uuids())?;
            self.spawned.extend_from_slice(&roots);
            self.has_skipped_records = true;
            roots
        } else {
            let (instance, label) = (Some(self.collection.plain_instance(prefab)), Some(template.names[ROOT].clone()));
            self.add(Record { own: true, instance, label, ..Record::default() }, parent, batch)?
        };
        values.iter().try_for_each(|values| self.collection.write_initial(self.schema, &roots, values))?;
        Ok(roots)
    }

    fn set(&mut self, object: Loc, set: impl FnOnce(&mut Record)) -> Result<()> {
        let mut changes = Changes::default();
        set(changes.edit_at(self.collection, object));
        self.commit(changes)
    }

    pub fn set_name(&mut self, object: Loc, name: &str) -> Result<()> {
        self.set(object, |record| record.name = Some(name.into()))
    }

    pub fn set_do_not_save(&mut self, object: Loc, flag: bool) -> Result<()> {
        if flag {
            self.check_not_root(object, "left out of its file")?;
            self.check_whole_instances(object, "leave out of the file")?;
        }
        self.set(object, |record| record.do_not_save = flag)
    }

    pub(super) fn check_not_root(&self, loc: Loc, action: &str) -> Result<()> {
        if self.collection.inside.is_some_and(|inside| self.collection.id(loc) == Id::own(inside.root)) {
            fail!(Refused, "{} is the root of its prefab, and cannot be {action}", self.collection.describe(loc));
        }
        Ok(())
    }
}
