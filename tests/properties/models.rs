//! A model that is exported again and again, as a prefab that the rest of the history edits and places.

use prefabric::base::ErrorKind;
use prefabric::format::Form;
use prefabric::model::{Document, LoadOptions, ReimportOptions};
use serde_json::json;

use crate::checks::{assert_all_same, assert_identities_hold, attempt};
use crate::dice::Dice;
use crate::edits::named;
use crate::history::Log;
use crate::world::World;

/// Some of a few named nodes, in a random tree.
fn export(dice: &mut Dice) -> Document {
    let mut names = vec!["Hips", "Spine", "Head", "Hand", "Foot"];
    dice.shuffle(&mut names);
    names.truncate(2 + dice.below(4));
    let parents: Vec<Option<usize>> = (0..names.len()).map(|at| dice.below(at + 1).checked_sub(1)).collect();
    let under = |parent| (0..names.len()).filter(|at| parents[*at] == parent).collect::<Vec<_>>();
    let node = |(at, name)| json!({"name": name, "translation": [dice.below(3), 0, 0], "children": under(Some(at))});
    let nodes: Vec<_> = names.iter().enumerate().map(node).collect();
    let file = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": under(None)}], "nodes": nodes});
    Document::from_bytes(file.to_string().as_bytes(), &LoadOptions::default()).unwrap()
}

pub fn export_and_import(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let document = export(dice);
    let Some(at) = world.collections.iter().position(|it| it.head().is_some_and(|head| head.model.is_some())) else {
        log.push("import a model, and place it".into());
        let key = format!("Model:{}", dice.below(1 << 30)).parse().unwrap();
        let (prefab, _) = world.cache.import(&document, None, key).unwrap();
        if let Err(error) = dice.pick(&world.collections).unwrap().instantiate(&prefab, 0, 1, &[]) {
            assert!(matches!(error.kind, ErrorKind::Limit | ErrorKind::Refused), "{error}");
        }
        return world.collections.push(prefab);
    };
    let edit = dice.pick(&["set attribute", "move", "create", "destroy"]).unwrap();
    attempt(world, named(edit), at, false, dice, log);

    log.push(format!("re-import {at} with {:?}", document.nodes.iter().map(|node| &node.name).collect::<Vec<_>>()));
    let (prefab, before) = (world.collections[at].clone(), world.snapshots(false));
    if let Err(error) = prefab.reimport(&document, ReimportOptions::default()) {
        assert_eq!(error.kind, ErrorKind::Limit, "{error}");
        return assert_all_same(&world.snapshots(false), &before, "a refused re-import");
    }
    assert_identities_hold(&before, &world.snapshots(false));
    let files = world.files(Form::Text);
    prefab.reimport(&document, ReimportOptions::default()).unwrap();
    assert!(world.files(Form::Text) == files, "importing the same model again changed a file");
}
