//! The parameters and public names that a thing has: those of its prefab, and those that this layer declares.

use std::collections::BTreeMap;

use super::{Collection, Driven, Loc, Parameter};
use crate::base::{OrderBy, Str, grouped};
use crate::identity::{Id, PrefabRef};
use crate::layer::{ObjectField, Unit};
use crate::schema::{Drive, Schema, Value};

/// What a parameter that this layer declares leads to.
pub enum Wire {
    Field(Driven<Loc>),
    Parameter(Parameter<Loc>),
}

impl Collection {
    pub fn is_prefab_root(&self, loc: Loc) -> bool {
        self.inside.is_some_and(|inside| self.id(loc) == Id::own(inside.root))
    }

    /// The prefab of the instance that it is the root of, whether this collection or a prefab placed that.
    pub fn prefab_at(&self, loc: Loc) -> Option<&PrefabRef> {
        match loc.is_root() {
            true => self.instance(loc).map(|instance| &instance.prefab),
            false => self.template(loc).shape.interface.nested.get(&loc.index),
        }
    }

    /// Whether its instance has a component whose type is not registered. A parameter that drives that is not listed.
    pub fn has_unknown_types(&self, loc: Loc) -> bool {
        self.template(loc).shape.members.iter().any(|member| member.table.is_none())
    }

    /// The parameters that the root of an instance has from its prefab.
    pub fn inherited_parameters(&self, root: Loc) -> impl Iterator<Item = Parameter<Loc>> {
        let parameters = self.template(root).shape.interface.parameters_of(root.index);
        parameters.iter().filter_map(move |parameter| parameter.mapped(&|index| Some(root.at(index))))
    }

    /// What each parameter that this layer declares leads to, in the order of their keys. It looks at every record.
    pub fn wires(&self, schema: &Schema) -> Vec<(Str, Vec<Wire>)> {
        let mut found = Vec::new();
        for (id, record) in self.layer.iter().filter(|(_, record)| !record.fields.is_empty()) {
            for (key, value) in record.fields.iter().filter(|(key, _)| record.declares(key)) {
                let loc = self.locate(id).filter(|loc| self.is_present(*loc) && self.suits(*loc, record));
                let Some((loc, drive)) = loc.zip(Drive::of(value)) else { continue };
                let parameter = drive.parameter.clone();
                let wire = match ObjectField::of(key) {
                    Some(ObjectField::Passed(inner)) => {
                        self.inherited_parameters(loc).find(|it| it.key == inner).map(Wire::Parameter)
                    }
                    _ => self.resolver(schema).type_of(loc).and_then(|ty| {
                        let leaf =
                            ty.leaf(&key.path).filter(|it| key.unit == Unit::Driven && !ty.leaves[*it].transient)?;
                        Some(Wire::Field(Driven { component: loc, leaf, drive }))
                    }),
                };
                found.extend(wire.map(|wire| (loc, parameter, wire)));
            }
        }
        if found.len() > 1 {
            let places: hashbrown::HashMap<Loc, usize> = self.subtree(None, true).into_iter().zip(0..).collect();
            found.order_by_key(|(loc, ..)| places.get(loc));
        }
        grouped(found.into_iter().map(|(_, parameter, wire)| (parameter, wire)).collect())
    }

    /// What one parameter leads to, if this layer declares it.
    pub fn wires_of(&self, schema: &Schema, key: &Str) -> Option<Vec<Wire>> {
        self.wires(schema).into_iter().find(|(declared, _)| declared == key).map(|(_, wires)| wires)
    }

    /// The parameters of an instance's root or of this prefab's, by name.
    pub fn parameters(&self, schema: &Schema, root: Loc) -> Vec<Parameter<Loc>> {
        let mut parameters = Vec::from_iter(self.inherited_parameters(root));
        if !self.is_prefab_root(root) {
            return parameters;
        }
        for (key, wires) in self.wires(schema) {
            let at = parameters.iter().position(|it| it.key == key).unwrap_or_else(|| {
                parameters.push(Parameter { owner: root, name: key.clone(), key, level: 0, fields: Vec::new() });
                parameters.len() - 1
            });
            for wire in wires {
                match wire {
                    Wire::Field(field) => parameters[at].fields.push(field),
                    Wire::Parameter(inner) => {
                        parameters[at].level = parameters[at].level.max(inner.level + 1);
                        parameters[at].fields.extend(inner.fields);
                    }
                }
            }
        }
        for parameter in &mut parameters {
            let renamed = ObjectField::ParameterName(parameter.key.clone()).key();
            if let Some(name) = self.record(root).and_then(|record| record.fields.get(&renamed)?.as_text()) {
                parameter.name = name.clone();
            }
        }
        parameters.order_by(|a, b| a.name.cmp(&b.name));
        parameters
    }

    /// The public names of an instance's root or of this prefab's. A thing may be absent.
    pub fn public_names(&self, root: Loc) -> BTreeMap<Str, Loc> {
        let mut names = BTreeMap::new();
        for ((owner, name), member) in &self.template(root).shape.interface.public_names {
            names.extend((*owner == root.index).then(|| (name.clone(), root.at(*member))));
        }
        for (field, _) in self.record(root).into_iter().flat_map(|record| record.object_fields()) {
            let ObjectField::PublicName(name) = field else { continue };
            match self.find_public(root, &name) {
                Some(thing) => names.insert(name, thing),
                None => names.remove(&name),
            };
        }
        names
    }

    pub fn find_public(&self, root: Loc, name: &Str) -> Option<Loc> {
        let declared = || self.record(root)?.fields.get(&ObjectField::PublicName(name.clone()).key());
        match self.is_prefab_root(root).then(declared).flatten() {
            Some(Value::Ref(thing)) => self.locate(thing.id),
            Some(_) => None,
            None => Some(root.at(*self.template(root).shape.interface.public_names.get(&(root.index, name.clone()))?)),
        }
    }
}
