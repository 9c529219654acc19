//! Reading and setting the values of parameters.

use super::Editor;
use crate::base::{Result, Str, fail};
use crate::collection::{Aspect, Changes, Collection, Driven, Loc, Parameter, Wire};
use crate::layer::{FieldKey, ObjectField, Unit};
use crate::schema::{Kind, Leaf, Schema, Value};

/// An entry to set in the record of a thing, or with no value to clear.
pub(super) type EntryChange = (Loc, FieldKey, Option<Value>);

fn leaf_of<'a>(schema: &'a Schema, collection: &'a Collection, field: &Driven<Loc>) -> Option<&'a Leaf> {
    Some(&collection.resolver(schema).type_of(field.component)?.leaves[field.leaf])
}

impl Collection {
    pub fn parameter(&self, schema: &Schema, root: Loc, name: &str) -> Result<Parameter<Loc>> {
        match self.parameters(schema, root).into_iter().find(|parameter| *parameter.name == *name) {
            Some(parameter) => Ok(parameter),
            None => fail!(NotFound, "{} has no parameter {name:?}", self.describe(root)),
        }
    }

    /// That of its first field.
    pub fn parameter_kind(&self, schema: &Schema, parameter: &Parameter<Loc>) -> Kind {
        leaf_of(schema, self, &parameter.fields[0]).map_or(Kind::Any, |leaf| leaf.kind.clone())
    }

    /// This layer's argument, if it fits any of the parameter's fields.
    pub fn argument<'a>(&'a self, schema: &Schema, parameter: &Parameter<Loc>) -> Option<&'a Value> {
        let argument = self.record(parameter.owner)?.fields.get(&ObjectField::Argument(parameter.key.clone()).key())?;
        let fits = |field: &Driven<Loc>| field.drive.field_value(schema, &leaf_of(schema, self, field)?.kind, argument);
        parameter.fields.iter().find_map(fits).map(|_| argument)
    }

    /// The argument, or else what its first field inherits. In the prefab that declares it, that field's own value.
    pub fn parameter_value(&self, schema: &Schema, parameter: &Parameter<Loc>) -> Value {
        let (Driven { component, leaf, drive }, resolver) = (&parameter.fields[0], self.resolver(schema));
        let kind = self.parameter_kind(schema, parameter);
        let is_inherited = self.inherited_parameters(parameter.owner).any(|it| it.key == parameter.key);
        match self.argument(schema, parameter) {
            Some(Value::Typed(typed)) if kind != Kind::Any && schema.fits(&kind, &typed.value) => typed.value.clone(),
            Some(argument) if schema.fits(&kind, argument) => argument.clone(),
            _ if is_inherited => drive.parameter_value(schema, &kind, &resolver.inherited(*component, *leaf)),
            _ => drive.parameter_value(schema, &kind, &resolver.value(*component, *leaf)),
        }
    }
}

/// What makes a prefab's own layer give the fields what an argument for `root`, in a stronger layer, gives them.
pub(super) fn in_place_of_argument(
    schema: &Schema,
    inside: &Collection,
    root: Loc,
    key: &Str,
    argument: &Value,
) -> Vec<EntryChange> {
    let mut changes = Vec::new();
    let mut uncover = |field: &Driven<Loc>| {
        let leaf = leaf_of(schema, inside, field)?;
        let value = field.drive.field_value(schema, &leaf.kind, argument)?;
        let entries = inside.record(field.component).into_iter().flat_map(|record| record.fields.of_leaf(&leaf.path));
        let values = entries.filter(|(key, _)| key.unit != Unit::Driven);
        changes.extend(values.map(|(key, _)| (field.component, key.clone(), None)));
        Some((field.component, FieldKey::new(&leaf.path, Unit::Whole), Some(value)))
    };
    let inherited = inside.inherited_parameters(root).filter(|it| it.key == *key).map(Wire::Parameter);
    let declared = inside.is_prefab_root(root).then(|| inside.wires_of(schema, key)).flatten();
    let mut set = Vec::new();
    for wire in inherited.chain(declared.into_iter().flatten()) {
        match wire {
            Wire::Field(field) => set.extend(uncover(&field)),
            Wire::Parameter(outer) => {
                for field in &outer.fields {
                    uncover(field);
                }
                for inner in inside.template(outer.owner).shape.interface.parameters() {
                    let is_driven = |field: &Driven<_>| {
                        outer.fields.iter().any(|it| (it.component.index, it.leaf) == (field.component, field.leaf))
                    };
                    if inner.level < outer.level && inner.fields.iter().all(is_driven) {
                        set.push((outer.owner.at(inner.owner), ObjectField::Argument(inner.key.clone()).key(), None));
                    }
                }
                set.push((outer.owner, ObjectField::Argument(outer.key).key(), Some(argument.clone())));
            }
        }
    }
    changes.extend(set);
    changes
}

impl Editor<'_> {
    /// On the root of the prefab that declares the parameter, it sets the fields themselves.
    pub(super) fn set_parameter(&mut self, parameter: &Parameter<Loc>, value: Value) -> Result<()> {
        let (collection, mut changes) = (&*self.collection, Changes::default());
        let kind = collection.parameter_kind(self.schema, parameter);
        self.schema.check(&kind, &value)?;
        let key_of = |id| self.prefabs.key_of(id).map(|key| key.as_str().into());
        let value =
            self.schema.with_keys(&kind, value, &|| collection.parameter_value(self.schema, parameter), &key_of);
        let value = if let Value::List(items) = &value {
            Value::Array(items.iter().map(|it| it.1.clone()).collect())
        } else {
            value
        };
        let argument = if kind.type_name().is_some() { self.schema.typed(&kind, value) } else { value };

        let (root, key) = (parameter.owner, &parameter.key);
        let entries = match collection.is_prefab_root(root) && collection.wires_of(self.schema, key).is_some() {
            true => in_place_of_argument(self.schema, collection, root, key, &argument),
            false => vec![(root, ObjectField::Argument(key.clone()).key(), Some(argument))],
        };
        for (loc, key, value) in entries {
            changes.edit_at(collection, loc).fields.put(key, value);
        }
        for field in &parameter.fields {
            changes.touch(collection.id(field.component), Aspect::Leaf(field.leaf));
        }
        self.commit(changes)
    }
}
