//! Real files, against the values that other glTF libraries read from them.

use std::collections::HashMap;
use std::path::Path;

use glam::Mat4;
use prefabric::base::{ErrorKind, Limits};
use prefabric::model::{Document, Property, Stream, Subject, Target};
use serde_json::{Value, json};

use crate::support::{all_models, assert_fails, close, load, models, positions};

fn expected(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path.with_extension("expected.json")).unwrap()).unwrap()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

fn numbers(array: &Value) -> Vec<f32> {
    items(array).iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

fn word_for(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn check_scene(path: &Path, document: &Document, scene: u32, want: &Value) {
    let occurrences = document.occurrences(Some(scene), &Limits::default()).unwrap();
    assert_eq!(occurrences.name, want["name"], "{path:?}");
    assert_eq!(occurrences.items.len(), items(&want["nodes"]).len(), "{path:?}");
    let mut resolved: Vec<(Mat4, bool)> = Vec::new();
    for (item, want) in occurrences.items.iter().zip(items(&want["nodes"])) {
        let node = &document.nodes[item.node as usize];
        let (above, shown) = item.parent.map_or((Mat4::IDENTITY, true), |parent| resolved[parent as usize]);
        let (world, visible) = (above * node.transform.matrix(), shown && node.visible);
        resolved.push((world, visible));
        let got = json!({
            "index": item.node, "name": node.name, "parent": item.parent, "mesh": node.mesh, "skin": node.skin,
            "camera": node.details().camera.map(|it| word_for(document.cameras[it as usize].projection)),
            "light": node.details().light.map(|it| word_for(document.lights[it as usize].kind)),
            "visible": visible, "world": want["world"], "weights": want["weights"],
        });
        assert_eq!(&got, want, "{path:?}");
        assert!(close(&node.morph_weights(document), &numbers(&want["weights"]), 1e-6), "{path:?}: {want}");
        // Libraries disagree on what a rotation far from unit length means.
        if !path.ends_with("CamerasEmbedded.gltf") {
            assert!(close(&world.to_cols_array(), &numbers(&want["world"]), 2e-4), "{path:?}: {world} in {want}");
        }
    }
}

#[test]
fn scenes_are_as_expected() {
    for path in all_models() {
        let (document, expected) = (load(&path), expected(&path));
        assert_eq!(json!(document.default_scene), expected["default_scene"], "{path:?}");
        assert_eq!(document.scenes.len(), items(&expected["scenes"]).len(), "{path:?}");
        for (index, scene) in (0..).zip(items(&expected["scenes"])) {
            check_scene(&path, &document, index, scene);
        }
    }
}

/// The glTF pointer of a target, without a camera's projection.
fn pointer(target: &Target) -> String {
    let list = match target.property.subject() {
        Subject::Node => "nodes",
        Subject::Mesh => "meshes",
        Subject::Light => "extensions/KHR_lights_punctual/lights",
        Subject::Camera => "cameras",
        Subject::Other => return target.pointer.as_ref().unwrap().to_str().unwrap().to_owned(),
    };
    let name = word_for(target.property);
    let property = match target.property {
        Property::Visible => "extensions/KHR_node_visibility/visible",
        Property::LightInnerConeAngle => "spot/innerConeAngle",
        Property::LightOuterConeAngle => "spot/outerConeAngle",
        _ => name.trim_start_matches("light").trim_start_matches("camera").trim_start_matches("mesh"),
    };
    format!("/{list}/{}/{property}", target.index)
}

fn wanted_values(sample: &Value) -> HashMap<String, Vec<f32>> {
    let entries = |object: &Value| object.as_object().cloned().unwrap_or_default();
    let mut wanted = HashMap::new();
    for (node, values) in entries(&sample["nodes"]) {
        wanted.extend(entries(&values).iter().map(|(path, value)| (format!("/nodes/{node}/{path}"), numbers(value))));
    }
    for (pointer, value) in entries(&sample["pointers"]) {
        wanted.insert(pointer.replace("/perspective", "").replace("/orthographic", ""), numbers(&value));
    }
    wanted
}

#[test]
fn animations_are_as_expected() {
    for path in all_models() {
        let (document, expected) = (load(&path), expected(&path));
        assert_eq!(document.animations.len(), items(&expected["animations"]).len(), "{path:?}");
        for (clip, want) in document.animations.iter().zip(items(&expected["animations"])) {
            assert_eq!(clip.name, want["name"], "{path:?}");
            assert!(close(&[clip.duration()], &[want["duration"].as_f64().unwrap() as f32], 1e-5), "{path:?}");
            for sample in items(&want["samples"]).iter().filter(|sample| sample["on_step_key"] != true) {
                let mut got = HashMap::new();
                clip.sample(sample["time"].as_f64().unwrap() as f32, |target, value| {
                    got.insert(pointer(target), value.to_vec());
                });
                let wanted = wanted_values(sample);
                assert_eq!(got.len(), wanted.len(), "{path:?}");
                for (pointer, want) in wanted {
                    let got = &got[&pointer];
                    let negated: Vec<_> = got.iter().map(|number| -number).collect();
                    let same =
                        close(got, &want, 1e-3) || pointer.ends_with("/rotation") && close(&negated, &want, 1e-3);
                    assert!(same, "{path:?} {pointer} at {}: {got:?}, expected {want:?}", sample["time"]);
                }
            }
        }
    }
}

#[test]
fn geometry_decodes_or_says_why_not() {
    for path in all_models() {
        let document = load(&path);
        let unreadable = match path.file_stem().unwrap().to_str().unwrap() {
            "KenneyAmbulance" => Some((ErrorKind::Unsupported, "KHR_draco_mesh_compression")),
            "NodeLevelWeights" => Some((ErrorKind::NotFound, ".bin")),
            _ => None,
        };
        if let Some((kind, cause)) = unreadable {
            assert!(document.warnings[0].message.contains(cause), "{:?}", document.warnings);
            assert_fails(positions(&document), kind, cause);
            continue;
        }
        let about_geometry = |message: &str| !message.contains("KHR_materials_unlit");
        assert!(!document.warnings.iter().any(|it| about_geometry(&it.message)), "{path:?}: {:?}", document.warnings);
        for primitive in document.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            let count = primitive.indices.as_ref().map_or(0, |indices| indices.count());
            assert_eq!(primitive.read_indices().unwrap().len(), count, "{path:?}");
            for Stream { data, .. } in &primitive.streams {
                assert_eq!(data.read_floats().unwrap().len(), data.count() * data.components(), "{path:?}");
            }
        }
    }
}

#[test]
fn a_compressed_box_is_a_box() {
    let Some(folder) = models() else { return };
    let document = load(&folder.join("models/BoxMeshopt/BoxMeshopt.glb"));
    let primitive = &document.meshes[0].primitives[0];
    let vectors = |name| {
        let floats = Stream::find(&primitive.streams, name, None).unwrap().read_floats().unwrap();
        floats.chunks(3).map(glam::Vec3::from_slice).collect::<Vec<_>>()
    };
    let (positions, normals, indices) = (vectors("POSITION"), vectors("NORMAL"), primitive.read_indices().unwrap());
    assert_eq!(indices.len(), 36);
    for triangle in indices.chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
        assert!((b - a).cross(c - a).normalize().abs_diff_eq(normals[triangle[0] as usize], 0.01));
    }
}
