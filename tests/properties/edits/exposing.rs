//! Parameters and public names.

use prefabric::base::{Error, ErrorKind, Result};
use prefabric::collection::Loc;
use prefabric::edit::{Editor, read_field};
use prefabric::schema::{Decoder, Kind, Update, Value};
use uuid::Uuid;

use super::{Turn, set_field};
use crate::kinds::random_value;
use crate::snapshot::assert_same;

/// A history takes these for refusals, which must change nothing.
pub fn refusal(error: Error) -> Error {
    let is_expected = matches!(error.kind, ErrorKind::Conflict | ErrorKind::WrongType);
    if is_expected { Error::new(ErrorKind::Refused, error.message.clone()) } else { error }
}

fn value_at(editor: &Editor, thing: Loc, path: &str) -> Result<Value> {
    let part = editor.schema.opened(read_field(editor.schema, editor.collection, thing, path)?)?;
    editor.decode(|decoder| Decoder { sparse: false, ..*decoder }.read(&part.kind, &part.bytes))
}

/// The name of every parameter, with the root that has it.
fn parameters(editor: &Editor) -> Vec<(Loc, String)> {
    let of =
        |root| editor.collection.parameters(editor.schema, root).into_iter().map(move |it| (root, it.name.to_string()));
    editor.collection.subtree(None, false).into_iter().flat_map(of).collect()
}

/// Changes what one of the prefabs exposes, which changes nothing in that prefab itself.
pub fn expose(turn: &mut Turn) -> Result<()> {
    let Some(component) = turn.any(true).filter(|_| turn.at.open().is_prefab()) else { return set_parameter(turn) };
    let (dice, object) = (&mut *turn.dice, turn.object.handle);
    let exposed = turn.at.edit(|editor| {
        let (component, root) = (editor.collection.component(component.handle)?, editor.collection.children(None)[0]);
        let (name, known) = (format!("p{}", dice.below(6)), dice.pick(&parameters(editor)));
        match (dice.below(10), known) {
            (0, _) => {
                let object = editor.collection.object(object)?;
                editor.set_public_name(&name, Some(object))?;
                assert_eq!(editor.collection.find_public(root, &name.into()), Some(object));
                Ok(())
            }
            (1, Some((owner, old))) if owner == root => editor.rename_parameter(&old, &name),
            (2, Some((owner, old))) if owner == root => editor.unexpose(&old, None),
            (3..=5, Some((owner, inner))) => editor.expose(&name, owner, &inner),
            _ => {
                let leaves = &editor.collection.known_type(editor.schema, component)?.leaves.raw;
                let Some(leaf) = dice.pick(leaves) else { return Ok(()) };
                editor.expose(&name, component, &leaf.path)?;
                assert!(parameters(editor).contains(&(root, name)));
                Ok(())
            }
        }
    });
    exposed.map_err(refusal)?;
    assert_same(&turn.after(), turn.before, "exposing");
    Ok(())
}

pub fn set_parameter(turn: &mut Turn) -> Result<()> {
    let Some((root, name)) = turn.dice.pick(&turn.at.inspect(parameters)) else { return set_field(turn) };
    let targets: Vec<Uuid> = turn.before.iter().map(|thing| thing.uuid).collect();
    turn.at.edit(|editor| {
        let (schema, path) = (editor.schema, format!("parameters.{name}"));
        let parameter = editor.collection.parameter(schema, root, &name)?;
        let kind = editor.collection.parameter_kind(schema, &parameter);
        let value = editor.admit(&random_value(schema, &kind, &targets, turn.dice));
        editor.update(root, &path, &Update::Set(None, value.clone()))?;
        if kind == Kind::Any || parameter.fields.iter().any(|field| field.drive.scale != 1.0) {
            return Ok(());
        }
        assert_eq!(value_at(editor, root, &path)?, value, "{path} reads back as it was set");
        // What nothing else in this layer sets has that value.
        let (collection, resolver) = (&*editor.collection, editor.collection.resolver(schema));
        for field in parameter.fields.iter().filter(|field| collection.is_present(field.component)) {
            let leaf = &resolver.type_of(field.component).unwrap().leaves[field.leaf];
            let is_set = collection.record(field.component).is_some_and(|it| !it.fields.of_leaf(&leaf.path).is_empty());
            let drivers = collection.template(root).shape.interface.drivers(field.component.index, field.leaf);
            if !is_set && drivers.len() == 1 && leaf.kind == kind {
                assert_eq!(value_at(editor, field.component, &leaf.path)?, value, "{path} drives {}", leaf.path);
            }
        }
        Ok(())
    })
}

/// Sets one axis, or one field of an element or entry. Nothing beside it changes.
pub fn set_part(turn: &mut Turn) -> Result<()> {
    let thing = turn.any(true).filter(|_| !turn.dice.one_in(4)).unwrap_or(turn.object.clone());
    let (dice, number) = (&mut *turn.dice, Value::Float(7.5));
    turn.at.edit(|editor| {
        let (schema, loc) = (editor.schema, editor.collection.thing(thing.handle)?);
        let mut paths = Vec::new();
        if !thing.is_component {
            paths.extend(["translation.x", "translation.z", "scale.y"].map(String::from));
        }
        let inner = &crate::kinds::own_types(schema)[1];
        let floats = inner.fields().iter().filter(|field| matches!(field.kind, Kind::F32 | Kind::F64));
        for leaf in editor.collection.resolver(schema).type_of(loc).iter().flat_map(|ty| &ty.leaves) {
            let holders = match leaf.kind {
                Kind::Vector(_) => vec![format!("{}.y", leaf.path)],
                Kind::List(_) => (0..3).map(|at| format!("{}[{at}]", leaf.path)).collect(),
                Kind::Bag => (0..3).map(|at| format!("{}.e{at}", leaf.path)).collect(),
                _ => Vec::new(),
            };
            paths.extend(
                holders.iter().flat_map(|holder| floats.clone().map(move |it| format!("{holder}.{}", it.name))),
            );
            paths.extend(holders);
        }
        paths.retain(|path| matches!(value_at(editor, loc, path), Ok(Value::Float(_))));
        let Some(path) = dice.pick(&paths) else { return Ok(()) };
        let others = |editor: &Editor| {
            Vec::from_iter(paths.iter().filter(|it| **it != path).map(|it| value_at(editor, loc, it).unwrap()))
        };
        let before = others(editor);
        editor.update(loc, &path, &Update::Set(None, number.clone()))?;
        assert_eq!((value_at(editor, loc, &path)?, others(editor)), (number, before), "setting {path}");
        Ok(())
    })
}
