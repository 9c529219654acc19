//! Real models as prefabs: saved, loaded and imported again.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use prefabric::base::{EntryKind, ErrorKind};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::files::{SaveOptions, Wanted};
use prefabric::format::Form;
use prefabric::model::Document;
use prefabric::model::ReimportOptions;
use prefabric::model::components::{Live, NODE};
use serde_json::json;
use uuid::Uuid;

use crate::matching_real::{PAIRS, RIGS, reworked};
use crate::support::{Dice, all_models, assert_fails, gltf, load, models};

pub fn cache(folder: Option<&Path>) -> CacheRef {
    CacheRef::open(&Types::default(), CacheOptions { folder: folder.map(Into::into), ..Default::default() }).unwrap().0
}

pub fn import(cache: &CacheRef, document: &Document) -> CollectionRef {
    cache.import(document, None, "Model:Test".parse().unwrap()).unwrap().0
}

/// A scene with one instance of the prefab.
pub fn scene_with(prefab: &CollectionRef) -> CollectionRef {
    let scene = prefab.cache().new_scene();
    scene.instantiate(prefab, 0, 1, &[]).unwrap();
    scene
}

/// The node behind each object's UUID.
fn nodes(scene: &CollectionRef) -> HashMap<Uuid, usize> {
    scene.read(|schema, scene| {
        let node = |loc| Some((scene.uuid(loc), Live::on(schema, scene, loc, NODE)?.index("index")? as usize));
        scene.subtree(None, false).into_iter().filter_map(node).collect()
    })
}

fn bytes(collection: &CollectionRef, form: Form) -> Vec<u8> {
    collection.save_bytes(SaveOptions { form: Some(form), copy: true, overwrite: false }).unwrap().0
}

/// Also requires that nothing counts as a designer's edit.
fn reimport(prefab: &CollectionRef, document: &Document) {
    let report = prefab.reimport(document, ReimportOptions::default()).unwrap();
    assert_eq!(report.iter().find(|entry| entry.kind == EntryKind::EditConflict), None);
}

#[test]
fn an_unchanged_model_changes_nothing_also_after_loading() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("model.prefab");
    for (path, form) in all_models().iter().zip([Form::Text, Form::Binary].into_iter().cycle()) {
        let document = load(path);
        let first = import(&cache(None), &document);
        first.save(Some(&file), SaveOptions { form: Some(form), copy: false, overwrite: false }).unwrap();
        for prefab in [cache(None).load(&file, Wanted::Prefab).unwrap().0, first] {
            reimport(&prefab, &document);
            assert!(!prefab.is_unsaved(), "{path:?}");
            assert!(bytes(&prefab, form) == fs::read(&file).unwrap(), "{path:?}");
            // Every value is still known to be the model's, so removing them all loses no edit.
            reimport(&prefab, &crate::support::read(json!({})));
        }
    }
}

#[test]
fn variants_are_untouched_when_a_moved_project_imports_again() {
    let (old, new) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (project, moved) = (old.path().join("game"), new.path().join("game"));
    fs::create_dir_all(project.join("art")).unwrap();
    fs::write(project.join("art/door.gltf"), gltf(json!({"nodes": [{"name": "Door"}]}))).unwrap();
    let prefab = import(&cache(Some(&project)), &load(&project.join("art/door.gltf")));
    let scene = prefab.cache().new_scene();
    for (root, name) in scene.instantiate(&prefab, 0, 2, &[]).unwrap().into_iter().zip(["Red", "Blue"]) {
        scene
            .edit(|editor| editor.set_name(editor.collection.children(editor.collection.find(root))[0], name))
            .unwrap();
        scene.create_prefab(root, format!("Model:{name}").parse().unwrap()).unwrap();
    }
    scene.save(Some(&project.join("level.scene")), SaveOptions::default()).unwrap();
    prefab.cache().save_all(false).unwrap();
    reimport(&prefab, &load(&project.join("art/door.gltf")));
    assert_eq!(prefab.cache().save_all(false).unwrap(), []);

    fs::rename(&project, &moved).unwrap();
    assert!(fs::read_to_string(moved.join("Model/Test.prefab")).unwrap().contains("\"../art/door.gltf\""));
    let later = cache(Some(&moved));
    let level = later.load(&moved.join("level.scene"), Wanted::Scene).unwrap().0;
    let prefab = later.load(&moved.join("Model/Test.prefab"), Wanted::Prefab).unwrap().0;
    let source = prefab.model_origin().unwrap().source.unwrap();
    reimport(&prefab, &load(Path::new(&source)));
    assert_eq!((nodes(&level), later.save_all(false).unwrap()), (nodes(&scene), Vec::new()));
}

#[test]
fn a_damaged_memory_of_the_model_is_refused() {
    let document = crate::support::read(json!({"nodes": [{"name": "A"}, {"name": "B"}]}));
    let saved: serde_json::Value =
        serde_json::from_slice(&bytes(&import(&cache(None), &document), Form::Text)).unwrap();
    let twice = json!([saved["model"]["ids"]["nodes"][0], saved["model"]["ids"]["nodes"][0]]);
    for damage in [json!([]), json!(7), twice] {
        let mut file = saved.clone();
        file["model"]["ids"]["nodes"] = damage;
        let prefab = cache(None).load_bytes(file.to_string().as_bytes(), Wanted::Prefab).unwrap().0;
        assert_fails(prefab.reimport(&document, ReimportOptions::default()), ErrorKind::Damaged, "\"Model:Test\"");
    }
}

#[test]
fn every_survivor_of_a_real_re_export_keeps_its_uuid() {
    let Some(folder) = models() else { return };
    for (name, extension, survivors, renamed) in PAIRS {
        let [old, new] =
            ["before", "after"].map(|side| load(&folder.join(format!("reimport/{name}/{side}.{extension}"))));
        let saved = bytes(&import(&cache(None), &old), Form::Text);
        let prefab = cache(None).load_bytes(&saved, Wanted::Prefab).unwrap().0;
        let scene = scene_with(&prefab);
        let before = nodes(&scene);
        reimport(&prefab, &new);
        let kept =
            nodes(&scene).into_iter().filter_map(|(id, is)| Some((&old.nodes[*before.get(&id)?], &new.nodes[is])));
        let renames: Vec<bool> = kept.map(|(was, is)| was.name != is.name).collect();
        assert_eq!((renames.len(), renames.iter().filter(|it| **it).count()), (survivors, renamed), "{name}");
        assert_eq!(outline(&prefab), outline(&import(&cache(None), &new)), "{name}");
    }
}

/// Each thing's path and world matrix, in order.
fn outline(collection: &CollectionRef) -> Vec<(String, [f32; 16])> {
    collection.read(|_, inside| {
        let object = |loc| inside.parent(loc).filter(|_| inside.is_component(loc)).unwrap_or(loc);
        // A path tells namesakes apart by UUID, which each import chooses anew.
        let path = |loc| inside.path_text(loc).split('/').flat_map(|name| name.split('#').next()).collect();
        let row = |loc| (path(loc), inside.world_matrix(object(loc)).to_cols_array());
        inside.subtree(None, true).into_iter().map(row).collect()
    })
}

#[test]
fn a_reworked_rig_keeps_98_percent_of_its_uuids_and_swaps_none() {
    for path in all_models().iter().filter(|path| RIGS.iter().any(|rig| path.file_stem().unwrap() == *rig)) {
        let (old, mut kept, mut total) = (load(path), 0, 0);
        for seed in 0..20 {
            let (new, places) = reworked(&old, &mut Dice::new(seed));
            let prefab = import(&cache(None), &old);
            let scene = scene_with(&prefab);
            let before = nodes(&scene);
            reimport(&prefab, &new);
            for (was, is) in nodes(&scene).into_iter().filter_map(|(id, is)| Some((*before.get(&id)?, is))) {
                assert_eq!(places[was] as usize, is, "{path:?}, seed {seed}");
                kept += 1;
            }
            total += before.len();
            assert_eq!(outline(&scene), outline(&import(&cache(None), &new)), "{path:?}, seed {seed}");
        }
        println!("{path:?}: {kept} of {total} kept");
        assert!(kept * 100 >= total * 98, "{path:?} kept only {kept} of {total}");
    }
}
