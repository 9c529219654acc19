//! Making one thing with more than the usual choices: its UUID, and an instance's parameters.

use uuid::Uuid;

use super::Editor;
use crate::base::{Result, Transform, fail};
use crate::collection::{Changes, Handle, Loc, ROOT};
use crate::identity::{Id, PrefabRef, derive};
use crate::layer::{Attr, Record};
use crate::schema::Value;

#[derive(Clone, Copy)]
pub enum NewThing<'a> {
    Object,
    Instance(&'a PrefabRef),
    Component(&'a str),
}

#[derive(Default)]
pub struct Making<'a> {
    pub parent: Handle,
    pub id: Option<Uuid>,
    pub name: Option<&'a str>,
    pub transform: Option<Transform>,
    /// As JSON gives them, by name.
    pub parameters: Option<Value>,
}

impl Editor<'_> {
    pub fn make(&mut self, thing: NewThing, making: &Making) -> Result<Handle> {
        if making.parameters.is_some() && !matches!(thing, NewThing::Instance(_)) {
            fail!(InvalidArgument, "only an instance has parameters, and no prefab is given");
        }
        let uuid = making.id.unwrap_or_else(|| self.fresh_uuid());
        let mut record = Record { own: true, name: making.name.map(Into::into), ..Record::default() };
        let mut uuids = vec![uuid];
        match thing {
            NewThing::Object => _ = record.name.get_or_insert_default(),
            NewThing::Component(_) if making.name.is_some() || making.transform.is_some() || making.parent == 0 => {
                fail!(InvalidArgument, "a component needs an object as its parent, and has no name or transform")
            }
            NewThing::Component(name) => record.ty = Some(self.schema.component(name)?.tag.clone()),
            NewThing::Instance(prefab) => {
                self.collection.inside.map_or(Ok(()), |inside| self.prefabs.check_nesting(inside.prefab, prefab))?;
                let Some(template) = self.prefabs.template(prefab) else {
                    fail!(NotFound, "prefab {:?} is not in the cache", prefab.key)
                };
                (record.instance, record.label) =
                    (Some(self.collection.plain_instance(prefab)), Some(template.names[ROOT].clone()));
                uuids.extend(
                    template
                        .shape
                        .members
                        .iter()
                        .skip(1)
                        .take_while(|_| making.id.is_some())
                        .map(|it| derive(uuid, it.uuid)),
                );
            }
        }
        if making.id.is_some() {
            uuids.into_iter().try_for_each(|uuid| self.check_uuid_is_free(uuid))?;
        }
        if let Some(transform) = &making.transform {
            record.set_transform(transform);
        }
        self.append(&mut record, self.collection.optional_object(making.parent)?)?;
        // Records may name the UUID already, so this takes a whole commit.
        let mut changes = Changes::default();
        changes.put(Id::own(uuid), record);
        self.take_in_loose(&mut changes, uuid)?;
        self.commit(changes)?;
        if making.id.is_some() && self.collection.layer().unowned().next().is_some() {
            self.adopt_members()?;
        }
        let handle = self.handle_of(uuid);
        if let Some(parameters) = &making.parameters {
            let (parameters, root): (_, Loc) = (self.admit(parameters), self.collection.object(handle)?);
            let Some(values) = parameters.entries() else {
                fail!(InvalidArgument, "the parameters must be a JSON object")
            };
            self.set_parameters(root, &mut values.iter())?;
        }
        Ok(handle)
    }

    pub(super) fn check_uuid_is_free(&mut self, uuid: Uuid) -> Result<()> {
        if uuid.is_nil() || uuid.is_max() {
            fail!(InvalidArgument, "{uuid} cannot name anything");
        }
        match self.collection.locate_uuid(uuid) {
            Some(holder) => fail!(Conflict, "{} has the UUID {uuid} already", self.collection.describe(holder)),
            None => Ok(()),
        }
    }

    /// An orphan may be waiting for the UUID of a new own thing, as one from a save game does. It now takes effect.
    pub(super) fn take_in_loose(&self, changes: &mut Changes, uuid: Uuid) -> Result<()> {
        let Some(loose) = self.collection.layer().get(Id::own(uuid)) else { return Ok(()) };
        let record = changes.edit(self.collection, Id::own(uuid));
        if loose.ty.as_ref().map(|tag| &tag.name) != record.ty.as_ref().map(|tag| &tag.name) {
            fail!(Conflict, "an orphan of another type has the UUID {uuid}; prune it first");
        }
        for attr in loose.attrs().filter(|attr| !matches!(attr, Attr::Parent | Attr::Position | Attr::Removed)) {
            record.copy(loose, &attr);
        }
        Ok(())
    }
}
