//! Files that are unusual, or slightly wrong, and load all the same.

use std::fs;

use prefabric::base::{ErrorKind, Limits, Result};
use prefabric::cache::CollectionRef;
use prefabric::files::{SaveOptions, Wanted};
use prefabric::format::Form;
use prefabric::model::{Contents, Document, LoadOptions, Node, ReimportOptions, Scene};
use serde_json::json;

use crate::prefabs::{cache, import};
use crate::support::*;

/// For what `json!` cannot spell.
fn try_text(properties: &str) -> Result<Document> {
    Document::from_bytes(
        format!(r#"{{"asset": {{"version": "2.0"}}, {properties}}}"#).as_bytes(),
        &LoadOptions::default(),
    )
}

fn text(properties: &str) -> Document {
    try_text(properties).unwrap()
}

#[track_caller]
fn assert_warns(document: &Document, words: &str) {
    assert!(document.warnings.iter().any(|entry| entry.message.contains(words)), "{:?}", document.warnings);
}

fn paths(collection: &CollectionRef) -> Vec<String> {
    collection.read(|_, live| live.subtree(None, false).iter().map(|loc| live.path_text(*loc)).collect())
}

/// Its prefab loads from both forms as it was, and is up to date with the document.
#[track_caller]
fn assert_survives_saving(document: &Document) {
    let prefab = import(&cache(None), document);
    for form in [Form::Text, Form::Binary] {
        let options = SaveOptions { form: Some(form), ..SaveOptions::default() };
        let (bytes, _) = prefab.save_bytes(options).unwrap();
        let (loaded, _) = cache(None).load_bytes(&bytes, Wanted::Prefab).unwrap();
        assert_eq!(paths(&loaded), paths(&prefab));
        assert_eq!(loaded.read(|schema, live| prefabric::edit::orphans(schema, live).len()), 0);
        loaded.reimport(document, ReimportOptions::default()).unwrap();
        assert!(!loaded.is_unsaved());
    }
}

#[test]
fn the_last_of_a_repeated_key_counts() {
    let document = text(
        r#""scene": 7, "nodes": "junk", "sc\u0065ne": 1, "scenes": [{}, {"nodes": [5], "name": "A", "nodes": [0]}],
        "nodes": [{"mesh": "junk", "mesh": null, "extras": {"a": 1, "a": 2}}], "asset": {"version": "1", "version": "2.0"},
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "yfov": 2, "yfov": 3}}]"#,
    );
    assert_eq!((document.default_scene, &document.scenes[1].roots[..]), (Some(1), &[0][..]));
    assert_eq!(document.cameras[0].y_fov, 3.0);
    assert_eq!(document.nodes[0].details().extras, r#"{"a": 1, "a": 2}"#);
    assert_warns(&document, "repeats a key");

    let document = text(
        r#""nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}, "extensions": {}}],
        "materials": [{"name": "Old", "name": "New"}]"#,
    );
    assert_eq!((document.nodes[0].details().light, &*document.materials[0].name), (None, "New"));
    assert_fails(try_text("\"scene\": 0,\n\"scene\": 0,\n\"nodes\": [{\"mesh\": true}]"), ErrorKind::Damaged, "line 3");
}

#[test]
fn a_number_beyond_f32_becomes_the_largest() {
    let document = text(
        r#""cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1e-60, "zfar": 1e39}}],
        "nodes": [{"translation": [-1e999, 2, 1000000000000000000000000000000000000000], "camera": 0, "extras": 1e39},
            {"matrix": [1e39, 1e39, 0, 0, 0, 0, 1, 0, 1, -1, 0, 0, 0, 0, 0, 1]}],
        "accessors": [{"componentType": 5126, "type": "SCALAR", "count": 1, "min": [-1.8e308], "max": [1.7e308]}]"#,
    );
    assert_eq!((document.cameras[0].z_near, document.cameras[0].z_far), (0.0, f32::MAX));
    assert_eq!(document.nodes[0].transform.translation, [f32::MIN, 2.0, f32::MAX]);
    assert_eq!(document.nodes[0].details().extras, "1e39");
    assert_eq!(document.nodes[1].transform.scale[0].abs(), f32::MAX);
    assert_warns(&document, "too large for a 32-bit float");
    assert_survives_saving(&document);
}

#[test]
fn the_last_matrix_needs_no_padding() {
    let cases: [(_, _, usize, &[u8]); 3] = [
        ("MAT2", 5121, 2, &[1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0, 7, 8]),
        ("MAT3", 5121, 1, &[1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9]),
        ("MAT3", 5123, 1, &[1, 0, 2, 0, 3, 0, 0, 0, 4, 0, 5, 0, 6, 0, 0, 0, 7, 0, 8, 0, 9, 0]),
    ];
    for (shape, scalar, count, bytes) in cases {
        let accessor = json!({"bufferView": 0, "componentType": scalar, "type": shape, "count": count});
        let wanted: Vec<f32> = bytes.iter().filter(|byte| **byte != 0).map(|byte| f32::from(*byte)).collect();
        assert_eq!(positions(&read(with_accessor(bytes, accessor.clone()))).unwrap(), wanted);
        assert_fails(try_read(with_accessor(&bytes[1..], accessor)), ErrorKind::Damaged, "past the");
    }
}

#[test]
fn a_required_extension_of_materials_is_known_by_its_name_or_its_use() {
    let name = "MSFT_packing_normalRoughnessMetallic";
    assert_warns(&read(json!({"extensionsRequired": [name]})), name);
    let user = json!([{"extensions": {"ACME_glitter": {}}}]);
    for list in ["materials", "textures", "samplers", "images"] {
        let mut file = json!({"extensionsRequired": ["ACME_glitter"], list: user});
        assert_warns(&read(file.clone()), "ACME_glitter");
        file["nodes"] = user.clone();
        assert_fails(try_read(file), ErrorKind::Unsupported, "ACME_glitter");
    }
}

#[test]
fn joints_outside_the_scene_come_along_with_their_ancestors() {
    let mut file = json!({
        "scenes": [{"nodes": [0]}, {"nodes": [4]}, {"nodes": [0, 3]}],
        "nodes": [{"name": "Body", "mesh": 0, "skin": 0}, {"name": "Knee"}, {"name": "Hip", "children": [1]},
            {"name": "Rig", "children": [5, 2]}, {"name": "Rock"}, {"name": "Lamp"}],
        "meshes": [{"primitives": []}], "skins": [{"joints": [1, 2]}],
    });
    let document = read(file.clone());
    let prefab = import(&cache(None), &document);
    assert_eq!(paths(&prefab), ["Test", "Test/Body", "Test/Rig", "Test/Rig/Hip", "Test/Rig/Hip/Knee"]);
    assert_eq!(document.warnings.len(), 1);
    assert_warns(&document, "scene 0 does not list all its skins' joints");
    let count = |scene, objects| {
        document.occurrences(Some(scene), &Limits { objects, ..Limits::default() }).map(|all| all.items.len())
    };
    assert_eq!((count(1, 9), count(2, 9)), (Ok(1), Ok(5)));
    assert_fails(count(0, 3), ErrorKind::Limit, "the limit is 3");

    // The ancestor that comes along has a skin of its own.
    file["nodes"][3] = json!({"name": "Rig", "children": [5, 2], "mesh": 0, "skin": 1});
    file["skins"] = json!([{"joints": [1, 2]}, {"joints": [4]}]);
    assert_eq!(paths(&import(&cache(None), &read(file))).last().unwrap(), "Test/Rock");
}

#[cfg(unix)]
#[test]
fn an_escaped_colon_is_part_of_a_file_name() {
    for (uri, name) in [("rig%3Abody.bin", "rig:body.bin"), ("a%3ab.bin", "a:b.bin")] {
        let folder = tempfile::tempdir().unwrap();
        let mut file =
            with_accessor(&[0], json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 1}));
        (file["buffers"][0]["uri"], file["images"]) = (json!(uri), json!([{"uri": uri}, {"uri": name}]));
        fs::write(folder.path().join(name), [7]).unwrap();
        fs::write(folder.path().join("model.gltf"), gltf(file)).unwrap();
        let document = load(&folder.path().join("model.gltf"));
        assert_eq!(positions(&document).unwrap(), [7.0]);
        assert_eq!(*document.images[0].bytes().unwrap(), [7]);
        assert_fails(document.images[1].bytes(), ErrorKind::Refused, name);
    }
}

#[test]
fn unequal_instance_counts_are_a_warning() {
    let with_scales = |count: u32| {
        let accessor = |count| json!({"componentType": 5126, "type": "VEC3", "count": count});
        let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 1}}});
        read(json!({"accessors": [accessor(3), accessor(count)], "nodes": [{"extensions": instancing}]}))
    };
    assert_eq!(with_scales(3).warnings, []);
    assert_warns(&with_scales(2), "node 0: its EXT_mesh_gpu_instancing attributes have unequal counts, from 2 to 3");
}

#[test]
fn any_text_makes_a_prefab_that_saves_and_loads() {
    let cases = [
        (r"Body\u0000\u0000", "Body", true),
        (r"A\u0000B", "A\u{FFFD}B", true),
        (r"\u0000", "", true),
        ("Bare\0", "Bare", true),
        (r"\ud83d\ude00\ud83d \ude00\\ud83d", "\u{1F600}\u{FFFD} \u{FFFD}\\ud83d", true),
        (r"a/b#2 \u0001\n\uffff\u202e", "a/b#2 \u{1}\n\u{FFFF}\u{202E}", false),
        ("00000000-0000-0000-0000-000000000000", "00000000-0000-0000-0000-000000000000", false),
    ];
    for (spelled, name, is_cleaned) in cases {
        let properties = r#""scenes": [{@, "nodes": [0]}], "nodes": [{@, "children": [1], "mesh": 0, "skin": 0}, {@}],
            "meshes": [{@, "primitives": [{"attributes": {"?": 0}}]}], "skins": [{@, "joints": [1]}], "materials": [{@}],
            "animations": [{@}], "accessors": [{"componentType": 5126, "type": "SCALAR", "count": 1}]"#;
        let texts = r#""name": "?", "uid": "?", "extras": {"uid": "?", "?": 1}"#;
        let document = text(&properties.replace('@', texts).replace('?', spelled));
        let (node, scene, mesh) = (&document.nodes[1], &document.scenes[0], &document.meshes[0]);
        let (skin, clip, material) = (&document.skins[0], &document.animations[0], &document.materials[0]);
        assert_eq!([&node.name, &scene.name, &mesh.name, &skin.name, &clip.name, &material.name], [name; 6]);
        assert_eq!(mesh.primitives[0].streams[0].name.to_str(), Ok(name));
        assert_eq!(!document.warnings.is_empty(), is_cleaned, "{spelled}");
        assert_survives_saving(&document);
    }
}

#[test]
fn a_built_document_is_cleaned_too() {
    let mut node = Node { name: "Arm\0".into(), ..Node::default() };
    node.details_mut().extras = format!("{{\"uid\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let scenes = vec![Scene { name: "\0Main".into(), roots: vec![0], ..Scene::default() }];
    let document = Document::new(Contents { nodes: vec![node], scenes, ..Contents::default() }, &Limits::default());
    let document = document.unwrap();
    assert_eq!((&*document.nodes[0].name, &*document.scenes[0].name), ("Arm", "\u{FFFD}Main"));
    assert_warns(&document, "node 0 \"Arm\": its name held a zero byte");
    assert_survives_saving(&document);
}

#[test]
fn extras_that_are_too_deep_are_emptied() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let (fits, too_deep) = (nested(97), nested(100_000));
    let nodes = format!(r#""nodes": [{{"name": "extras", "extras": {fits}}}, {{"extras" : {too_deep}, "name": "B"}}]"#);
    let document = text(&nodes);
    assert_eq!([&*document.nodes[0].details().extras, &document.nodes[1].details().extras], [&fits, "{}"]);
    assert_eq!(document.nodes[1].name, "B");
    assert_warns(&document, "are emptied");
    assert_survives_saving(&document);
    assert_fails(try_text(&format!("{nodes}, \"other\": {too_deep}")), ErrorKind::Limit, "JSON depth limit of 100");
}

#[test]
fn a_name_of_any_type_and_a_null_transform_are_read() {
    let document = text(
        r#""nodes": [{"name": 7}, {"name": -1.5}, {"name": null}, {"name": [{"a": 1}]}, {"name": {"a": [1]}},
            {"name": true, "scale": [2, 2, 2], "scale": null, "rotation": null, "translation": null, "matrix": null}]"#,
    );
    assert_eq!(Vec::from_iter(document.nodes.iter().map(|node| &*node.name)), ["7", "-1.5", "", "", "", ""]);
    assert_eq!(document.nodes[5].transform, Node::default().transform);
    for (node, cause) in
        [(r#""scale": [1, 2]"#, "length 3"), (r#""rotation": 5"#, "length 4"), (r#""scale": [1, 2, 3, 4]"#, "line 1")]
    {
        let read = || try_text(&format!(r#""nodes": [{{}}, {{{node}}}]"#));
        assert_fails(read(), ErrorKind::Damaged, "node 1");
        assert_fails(read(), ErrorKind::Damaged, cause);
    }
}
