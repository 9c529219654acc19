//! What a prefab offers its users: parameters, public names, and nested instances that can be swapped.

use hashbrown::HashMap;

use super::MemberIndex;
use crate::base::{OrderBy, Str};
use crate::identity::PrefabRef;
use crate::layer::{FieldKey, ObjectField};
use crate::schema::{Drive, LeafIndex};

/// A field that a parameter drives, in a template or in a collection.
#[derive(Clone, Debug, PartialEq)]
pub struct Driven<At> {
    pub component: At,
    pub leaf: LeafIndex,
    pub drive: Drive,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter<At> {
    /// The root of the instance that has it.
    pub owner: At,
    pub key: Str,
    pub name: Str,
    /// Higher than that of each parameter that it drives.
    pub level: usize,
    /// All of them, also those that it drives through a nested prefab's parameter. Never empty.
    pub fields: Vec<Driven<At>>,
}

#[derive(Default, PartialEq)]
pub struct Interface {
    /// Sorted by owner, and then by name.
    parameters: Vec<Parameter<MemberIndex>>,
    /// By the root of the instance that has the name.
    pub public_names: HashMap<(MemberIndex, Str), MemberIndex>,
    /// The prefab of each nested instance, by its root.
    pub nested: HashMap<MemberIndex, PrefabRef>,
    /// For each driven field, where its arguments would be, the most direct first.
    drivers: HashMap<(MemberIndex, LeafIndex), Vec<Driver>>,
}

#[derive(PartialEq)]
pub struct Driver {
    pub owner: MemberIndex,
    pub argument: FieldKey,
    pub drive: Drive,
}

impl Interface {
    pub fn set_parameters(&mut self, mut parameters: Vec<Parameter<MemberIndex>>) {
        parameters.order_by_key(|parameter| parameter.level);
        for Parameter { owner, key, fields, .. } in &parameters {
            for Driven { component, leaf, drive } in fields {
                let argument = ObjectField::Argument(key.clone()).key();
                let driver = Driver { owner: *owner, argument, drive: drive.clone() };
                self.drivers.entry((*component, *leaf)).or_default().push(driver);
            }
        }
        parameters.order_by(|a, b| (a.owner, &a.name).cmp(&(b.owner, &b.name)));
        self.parameters = parameters;
    }

    pub fn parameters(&self) -> &[Parameter<MemberIndex>] {
        &self.parameters
    }

    pub fn parameters_of(&self, owner: MemberIndex) -> &[Parameter<MemberIndex>] {
        let rest = &self.parameters[self.parameters.partition_point(|it| it.owner < owner)..];
        &rest[..rest.partition_point(|it| it.owner == owner)]
    }

    pub fn drivers(&self, component: MemberIndex, leaf: LeafIndex) -> &[Driver] {
        if self.parameters.is_empty() { &[] } else { self.drivers.get(&(component, leaf)).map_or(&[], Vec::as_slice) }
    }
}

impl<At: Copy> Parameter<At> {
    /// The same parameter in other terms, without the fields that those lack. `None` if nothing is left.
    pub fn mapped<To>(&self, map: &dyn Fn(At) -> Option<To>) -> Option<Parameter<To>> {
        let field =
            |it: &Driven<At>| Some(Driven { component: map(it.component)?, leaf: it.leaf, drive: it.drive.clone() });
        let fields = Some(Vec::from_iter(self.fields.iter().filter_map(field))).filter(|fields| !fields.is_empty())?;
        Some(Parameter {
            owner: map(self.owner)?,
            key: self.key.clone(),
            name: self.name.clone(),
            level: self.level,
            fields,
        })
    }
}
