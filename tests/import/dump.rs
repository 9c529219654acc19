//! `prefabric dump`, run as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

use prefabric::files::SaveOptions;
use serde_json::{Value, json};

use crate::prefabs::{cache, import, scene_with};
use crate::support::{buffer, floats, gltf, load, models};

const TOOL: &str = env!("CARGO_BIN_EXE_prefabric");

#[test]
fn every_real_model_agrees_with_its_expected_values() {
    let Some(folder) = models() else { return };
    let output = Command::new("python3").arg(folder.join("compare.py")).arg(TOOL).output().expect("python3 should run");
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains(" passed, 0 failed"), "{out}{errors}");
}

/// The objects, or the exit status and standard error.
fn dump(folder: &Path, arguments: &str) -> Result<Value, (i32, String)> {
    let output =
        Command::new(TOOL).current_dir(folder).arg("dump").args(arguments.split_whitespace()).output().unwrap();
    match output.status.code().unwrap() {
        0 => Ok(serde_json::from_slice::<Value>(&output.stdout).unwrap()["objects"].take()),
        status => Err((status, String::from_utf8(output.stderr).unwrap())),
    }
}

#[track_caller]
fn assert_exits(outcome: Result<Value, (i32, String)>, status: i32, text: &str) {
    assert!(outcome.as_ref().is_err_and(|(got, said)| *got == status && said.contains(text)), "{outcome:?}");
}

#[test]
fn models_prefabs_and_scenes_are_dumped_and_animated() {
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    let door = json!({
        "nodes": [{"name": "Door"}],
        "buffers": [buffer(&floats(&[0., 1., 0., 0., 0., 8., 0., 0.]))],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2},
        ],
        "animations": [{
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }],
    });
    fs::write(folder.join("door.gltf"), gltf(door)).unwrap();
    let prefab = import(&cache(Some(folder)), &load(&folder.join("door.gltf")));
    prefab.save(None, SaveOptions::default()).unwrap();
    scene_with(&prefab).save(Some(&folder.join("level.scene")), SaveOptions::default()).unwrap();

    for file in ["door.gltf", "Model/Test.prefab --project .", "level.scene"] {
        let objects = dump(folder, &format!("{file} --animation 0 --time 0.5")).unwrap();
        assert_eq!((&objects[0]["parent"], &objects[0]["node"]), (&Value::Null, &Value::Null), "{file}");
        let door = ["name", "parent", "node", "translation", "mesh"].map(|key| &objects[1][key]);
        assert_eq!(json!(door), json!(["Door", 0, 0, [4.0, 0.0, 0.0], null]), "{file}");
        assert_eq!(dump(folder, file), dump(folder, file));
    }
    assert_exits(dump(folder, "Model/Test.prefab --animation 0 --time 0"), 1, "set --project");
    assert_exits(dump(folder, "door.gltf --animation 1 --time 0"), 1, "no animation 1");
    assert_exits(dump(folder, "door.gltf --scene 2"), 1, "no scene 2");
    assert_exits(dump(folder, "level.scene --scene 0"), 1, "for glTF files");
    assert_exits(dump(folder, "level.scene --types absent.types"), 1, "absent.types");
    assert_exits(dump(folder, "absent.glb"), 1, "absent.glb");
    assert_exits(dump(folder, "door.gltf --time 1"), 2, "--animation");
    assert_exits(dump(folder, ""), 2, "<FILE>");
}
