//! The paths into an object: the parts of its transform, and its parameters as a bag.

use super::Editor;
use super::swap::is_swapped;
use crate::base::{EntryKind, Result, fail};
use crate::collection::{Aspect, Changes, Collection, Loc};
use crate::layer::{Attr, Fault, FieldKey, ObjectField, Record};
use crate::schema::{FieldBytes, Kind, LeafIndex, Schema, Segment, TRANSFORM, Update, Value};

/// Where a path into an object starts, and what is left of it there.
pub enum ObjectPath {
    Transform(LeafIndex, Vec<Segment>),
    Parameters(Vec<Segment>),
}

impl ObjectPath {
    /// It takes the keys that lists of overrides give, too. `None` for a path that only a component could have.
    pub fn parse(schema: &Schema, collection: &Collection, object: Loc, path: &str) -> Option<Self> {
        let leaf_of = |name: &str| schema.types()[TRANSFORM].leaf(name);
        match path.parse().ok().and_then(|key: FieldKey| Some((ObjectField::of(&key)?, key))) {
            Some((ObjectField::Axis(_, axis), key)) => {
                Some(Self::Transform(leaf_of(&key.path)?, vec![Segment::Index(axis.into())]))
            }
            Some((ObjectField::Argument(key), _)) => {
                let parameter = collection.parameters(schema, object).into_iter().find(|it| it.key == key);
                Some(Self::Parameters(vec![Segment::Name(parameter.map_or(key, |it| it.name))]))
            }
            _ => match Segment::parse_all(path).ok()?.split_first()? {
                (Segment::Name(name), rest) if **name == *"parameters" => Some(Self::Parameters(rest.to_vec())),
                (Segment::Name(name), rest) => Some(Self::Transform(leaf_of(name)?, rest.to_vec())),
                _ => None,
            },
        }
    }

    /// The live bytes at its start, and the rest of it.
    pub(super) fn start(
        self,
        schema: &Schema,
        collection: &Collection,
        object: Loc,
    ) -> Result<(FieldBytes, Vec<Segment>)> {
        match self {
            Self::Transform(leaf, rest) => {
                let ty = &schema.types()[TRANSFORM];
                let bytes = collection.raw_bytes(object, ty)[ty.leaves[leaf].range.clone()].to_vec();
                Ok((FieldBytes { kind: ty.leaves[leaf].kind.clone(), bytes }, rest))
            }
            Self::Parameters(rest) => {
                let (bytes, held) =
                    collection.resolver(schema).encode_as(&Kind::Bag, &as_bag(schema, collection, object, &rest)?)?;
                collection.lend(held);
                Ok((FieldBytes { kind: Kind::Bag, bytes }, rest))
            }
        }
    }
}

/// An object's parameters, or the one that a path leads into.
pub(super) fn as_bag(schema: &Schema, collection: &Collection, object: Loc, path: &[Segment]) -> Result<Value> {
    let parameters = match path.first() {
        Some(Segment::Name(name)) => vec![collection.parameter(schema, object, name)?],
        _ => collection.parameters(schema, object),
    };
    Ok(Value::map(parameters.iter().map(|it| {
        (it.name.clone(), schema.typed(&collection.parameter_kind(schema, it), collection.parameter_value(schema, it)))
    })))
}

/// The key of the entry that a path into an object names or leads into.
pub fn object_key(schema: &Schema, collection: &Collection, object: Loc, path: &str) -> Option<FieldKey> {
    let field = match ObjectPath::parse(schema, collection, object, path) {
        Some(ObjectPath::Transform(leaf, rest)) => {
            let axis = rest.first()?.axis_of(&schema.types()[TRANSFORM].leaves[leaf].kind)?;
            ObjectField::Axis(whole_of(leaf), axis as u16)
        }
        Some(ObjectPath::Parameters(rest)) if !path.starts_with("parameters:") => {
            let Segment::Name(name) = rest.first()? else { return None };
            ObjectField::Argument(collection.parameter(schema, object, name).ok()?.key)
        }
        _ => ObjectField::of(&path.parse().ok()?)?,
    };
    Some(field.key())
}

fn whole_of(leaf: LeafIndex) -> Attr {
    match Aspect::Transform(leaf) {
        Aspect::TRANSLATION => Attr::Translation,
        Aspect::ROTATION => Attr::Rotation,
        _ => Attr::Scale,
    }
}

/// Why an entry of an object's record takes no effect.
pub(super) fn fault(
    schema: &Schema,
    collection: &Collection,
    loc: Loc,
    record: &Record,
    key: &FieldKey,
) -> Option<Fault> {
    let lost = |cause: &str| Some((EntryKind::OrphanLostTarget, cause.into()));
    let inherited = |key| collection.inherited_parameters(loc).find(|it| it.key == key);
    let is_root = collection.is_prefab_root(loc);
    match ObjectField::of(key) {
        Some(ObjectField::Argument(key) | ObjectField::Passed(key))
            if inherited(key.clone()).is_none() && collection.has_unknown_types(loc) =>
        {
            Some((EntryKind::OrphanUnknownType, "its parameter may drive a type that is not registered".into()))
        }
        None => Some((EntryKind::OrphanUnknownField, "an object has no such field".into())),
        Some(ObjectField::Axis(attr, axis)) if record.axes().any(|it| (&it.0, it.1) == (&attr, axis.into())) => None,
        Some(ObjectField::Axis(..)) => Some((EntryKind::OrphanBadValue, "it is not a number".into())),
        Some(ObjectField::Argument(key)) => match inherited(key) {
            None => Some((EntryKind::OrphanUnknownField, "its prefab has no such parameter".into())),
            Some(parameter) if collection.argument(schema, &parameter).is_some() => None,
            Some(it) => {
                Some((EntryKind::OrphanBadValue, format!("it does not fit {}", collection.parameter_kind(schema, &it))))
            }
        },
        Some(ObjectField::Passed(key)) if inherited(key.clone()).is_none() => {
            lost("the parameter that it drives is gone")
        }
        Some(ObjectField::ParameterName(_) | ObjectField::PublicName(_)) if !is_root => {
            lost("it is not on a prefab's root")
        }
        Some(ObjectField::PublicName(name)) if record.fields.get(key) != Some(&Value::Null) => {
            let is_there = collection.find_public(loc, &name).is_some_and(|thing| collection.is_present(thing));
            if is_there { None } else { lost("what it names is gone") }
        }
        Some(ObjectField::Swap) if !is_swapped(collection, loc) => match record.swapped_prefab() {
            _ if loc.is_root() || collection.prefab_at(loc).is_none() => {
                lost("it is not the root of a nested instance")
            }
            Some(prefab) => Some((EntryKind::OrphanMissingPrefab, format!("prefab {:?} is missing", prefab.key))),
            None => Some((EntryKind::OrphanBadValue, "it names no prefab".into())),
        },
        Some(_) => None,
    }
}

impl Editor<'_> {
    pub(super) fn update_object(&mut self, object: Loc, path: ObjectPath, update: &Update) -> Result<()> {
        let (schema, collection) = (self.schema, &*self.collection);
        let rest = match path {
            ObjectPath::Transform(leaf, rest) => return self.update_transform(object, leaf, &rest, update),
            ObjectPath::Parameters(rest) => rest,
        };
        let (Some((Segment::Name(name), rest)), _) = (rest.split_first(), update) else {
            let Update::Set(None, Value::Map(values)) = update else {
                fail!(WrongType, "parameters are set one by one, or from a JSON object")
            };
            return self.set_parameters(object, &mut values.iter());
        };
        let parameter = collection.parameter(schema, object, name)?;
        if rest.is_empty() && matches!(update, Update::Remove) {
            let attr = Some(Attr::Field(ObjectField::Argument(parameter.key).key()));
            return self.revert(&[super::Item { id: collection.id(object), attr }]);
        }
        let kind = collection.parameter_kind(schema, &parameter);
        let value = match update {
            // What is read as JSON can be written back.
            Update::Set(None, Value::Typed(typed)) if rest.is_empty() && typed.kind == kind => typed.value.clone(),
            _ => schema.updated(&kind, &collection.parameter_value(schema, &parameter), rest, update)?,
        };
        self.set_parameter(&parameter, value)
    }

    pub(super) fn set_parameters(
        &mut self,
        object: Loc,
        values: &mut dyn Iterator<Item = (&crate::base::Str, &Value)>,
    ) -> Result<()> {
        for (name, value) in values {
            let path = ObjectPath::Parameters(vec![Segment::Name(name.clone())]);
            let set = self.update_object(object, path, &Update::Set(None, value.clone()));
            set.map_err(|error| error.within(format_args!("parameter {name:?}")))?;
        }
        Ok(())
    }

    fn update_transform(&mut self, object: Loc, leaf: LeafIndex, rest: &[Segment], update: &Update) -> Result<()> {
        let kind = &self.schema.types()[TRANSFORM].leaves[leaf].kind;
        let value = self.schema.updated(kind, &self.schema.zero(kind), rest, update)?;
        let (bytes, _) = self.collection.resolver(self.schema).encode_as(kind, &value)?;
        let Some(axis) = rest.first().and_then(|segment| segment.axis_of(kind)) else {
            return self.set_object_aspect(object, Aspect::Transform(leaf), &bytes);
        };
        let (mut changes, number) = (Changes::default(), bytemuck::pod_read_unaligned(&bytes[4 * axis..][..4]));
        changes.edit_at(self.collection, object).set_axis(&whole_of(leaf), axis as u16, number);
        changes.touch(self.collection.id(object), Aspect::Transform(leaf));
        self.commit(changes)
    }
}
