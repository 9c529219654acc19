//! Declaring a prefab's parameters and public names.

use super::Editor;
use crate::base::{Result, Str, fail};
use crate::collection::{Changes, Loc};
use crate::identity::Id;
use crate::layer::{FieldKey, ObjectField, Unit};
use crate::schema::{Drive, Kind, Value};

fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.contains(char::is_control) {
        fail!(InvalidArgument, "{name:?} cannot be exposed as a name: it is empty or holds a control character");
    }
    Ok(())
}

impl Editor<'_> {
    pub(super) fn prefab_root(&self) -> Result<Loc> {
        match self.collection.inside.and_then(|inside| self.collection.locate(Id::own(inside.root))) {
            Some(root) => Ok(root),
            None => fail!(WrongType, "the collection is a scene, not a prefab"),
        }
    }

    /// The entry that says what drives a component's field or a nested root's parameter, and the kind of that.
    fn wire_key(&self, thing: Loc, path: &str) -> Result<(FieldKey, Kind)> {
        let collection = &*self.collection;
        if !collection.is_component(thing) {
            let inner = collection.inherited_parameters(thing).find(|it| *it.name == *path);
            let Some(inner) = inner else {
                fail!(NotFound, "{} has no parameter {path:?} from a prefab", collection.describe(thing))
            };
            return Ok((ObjectField::Passed(inner.key.clone()).key(), collection.parameter_kind(self.schema, &inner)));
        }
        let ty = collection.known_type(self.schema, thing)?;
        let target = self.schema.target(ty, path)?;
        match target.leaf.filter(|leaf| target.rest.is_empty() && !ty.leaves[*leaf].transient) {
            Some(leaf) => Ok((FieldKey::new(&ty.leaves[leaf].path, Unit::Driven), target.kind)),
            None => fail!(
                WrongType,
                "{path:?} is a struct, transient or part of a field, and a parameter drives whole fields"
            ),
        }
    }

    /// Adds a target to the parameter with this name, which is made if there is none.
    pub fn expose(&mut self, name: &str, thing: Loc, path: &str) -> Result<()> {
        check_name(name)?;
        let (collection, root, mut changes) = (&*self.collection, self.prefab_root()?, Changes::default());
        let ((wire, kind), parameters) = (self.wire_key(thing, path)?, collection.parameters(self.schema, root));
        let key = match parameters.iter().find(|it| *it.name == *name) {
            Some(known) => {
                let own = collection.parameter_kind(self.schema, known);
                if own != kind {
                    fail!(WrongType, "parameter {name:?} is {own}, and {path:?} is {kind}");
                }
                known.key.clone()
            }
            None => self.key_for_new(root, name, &|key| parameters.iter().any(|it| *it.key == *key), &mut changes),
        };
        if thing == root && wire == ObjectField::Passed(key.clone()).key() {
            fail!(Cycle, "parameter {name:?} cannot drive itself");
        }
        let record = changes.edit_at(collection, thing);
        match record.fields.get(&wire).and_then(Drive::of) {
            Some(drive) if drive.parameter == key => {}
            Some(drive) => {
                let other =
                    parameters.iter().find(|it| it.key == drive.parameter).map_or(&drive.parameter, |it| &it.name);
                fail!(Conflict, "parameter {other:?} drives {path:?} already")
            }
            None => record.fields.put(wire, Some(Value::Text(key))),
        }
        self.commit(changes)
    }

    /// A parameter that had this name last gets its key back, and so its instances' values.
    fn key_for_new(&self, root: Loc, name: &str, is_live: &dyn Fn(&str) -> bool, changes: &mut Changes) -> Str {
        let fields = self.collection.record(root).into_iter().flat_map(|record| record.object_fields());
        let renamed = Vec::from_iter(fields.filter_map(|(field, value)| match field {
            ObjectField::ParameterName(key) => Some((key, value.as_text()?)),
            _ => None,
        }));
        if let Some((key, _)) = renamed.iter().find(|(key, last)| ***last == *name && !is_live(key)) {
            return key.clone();
        }
        let mut free = super::rekeying::candidate_keys(name)
            .filter(|key| !is_live(key) && renamed.iter().all(|(other, _)| other != key));
        let key = free.next().unwrap_or_default();
        if *key != *name {
            let renamed = ObjectField::ParameterName(key.clone()).key();
            changes.edit_at(self.collection, root).fields.put(renamed, Some(Value::text(name)));
        }
        key
    }

    /// Takes one target from a parameter, or with `None` all that this prefab gives it.
    pub fn unexpose(&mut self, name: &str, target: Option<(Loc, &str)>) -> Result<()> {
        let (collection, mut changes) = (&*self.collection, Changes::default());
        let parameter = collection.parameter(self.schema, self.prefab_root()?, name)?;
        let only = target.map(|(thing, path)| Ok((collection.id(thing), self.wire_key(thing, path)?.0))).transpose()?;
        for (id, record) in collection.layer().iter() {
            for (key, value) in record.fields.iter() {
                let is_wire =
                    record.declares(key) && !matches!(ObjectField::of(key), Some(ObjectField::ParameterName(_)));
                let is_its = is_wire && Drive::of(value).is_some_and(|drive| drive.parameter == parameter.key);
                if is_its && only.as_ref().is_none_or(|only| (only.0, &only.1) == (id, key)) {
                    changes.edit(collection, id).fields.put(key.clone(), None);
                }
            }
        }
        if changes.is_empty() {
            fail!(NotFound, "this prefab does not make parameter {name:?} drive that");
        }
        self.commit(changes)
    }

    pub fn rename_parameter(&mut self, from: &str, to: &str) -> Result<()> {
        check_name(to)?;
        let (collection, root, mut changes) = (&*self.collection, self.prefab_root()?, Changes::default());
        let key = collection.parameter(self.schema, root, from)?.key;
        if from != to && collection.parameter(self.schema, root, to).is_ok() {
            fail!(Conflict, "the prefab has a parameter {to:?} already");
        }
        let usual = collection.inherited_parameters(root).find(|it| it.key == key).map_or(key.clone(), |it| it.name);
        let name = (*usual != *to).then(|| Value::text(to));
        changes.edit_at(collection, root).fields.put(ObjectField::ParameterName(key).key(), name);
        self.commit(changes)
    }

    /// With `None` the name is taken away, also if it comes from the prefab's base.
    pub fn set_public_name(&mut self, name: &str, thing: Option<Loc>) -> Result<()> {
        check_name(name)?;
        let (collection, root, mut changes) = (&*self.collection, self.prefab_root()?, Changes::default());
        let key = ObjectField::PublicName(name.into()).key();
        let is_inherited =
            collection.template(root).shape.interface.public_names.contains_key(&(root.index, name.into()));
        let fields = &mut changes.edit_at(collection, root).fields;
        if thing.is_none() && !is_inherited && fields.get(&key).is_none() {
            fail!(NotFound, "the prefab has no public name {name:?}");
        }
        let value = thing.map(|thing| Value::reference(collection.reference(thing)));
        fields.put(key, value.or(is_inherited.then_some(Value::Null)));
        self.commit(changes)
    }
}
