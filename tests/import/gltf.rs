//! Files that must load, and what they hold.

use std::fs;

use glam::{Mat4, Quat, Vec3};
use prefabric::base::{ErrorKind, Limits, Transform};
use prefabric::model::{Document, LoadOptions, Occurrence};
use serde_json::{Value, json};

use crate::support::*;

fn transform_of(node: Value) -> Transform {
    read(json!({"nodes": [node]})).nodes[0].transform
}

fn expanded(file: Value, scene: Option<u32>) -> Vec<(u32, Option<u32>)> {
    let items = read(file).occurrences(scene, &Limits::default()).unwrap().items;
    items.into_iter().map(|Occurrence { node, parent }| (node, parent)).collect()
}

#[test]
fn every_matrix_recomposes() {
    let sizes = [1.0, -2.0, 0.0, 0.0006, -1e-30];
    for rotation in [Quat::IDENTITY, Quat::from_rotation_x(3.1), Quat::from_scaled_axis(Vec3::new(1.0, -2.0, 0.5))] {
        for scale in (0..125).map(|n| Vec3::new(sizes[n % 5], sizes[n / 5 % 5], sizes[n / 25])) {
            let matrix = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::new(1.0, 2.0, 3.0));
            let again = transform_of(json!({"matrix": matrix.to_cols_array()})).matrix();
            for (column, size) in scale.abs().extend(1.0).to_array().into_iter().enumerate() {
                assert!(again.col(column).abs_diff_eq(matrix.col(column), size * 1e-5), "{matrix} became {again}");
            }
        }
    }
}

#[test]
fn authored_scales_are_kept() {
    for scale in [[1.0, -1.0, 1.0], [2.0, 3.0, -4.0], [-1.0; 3], [0.0006; 3], [0.0, 1.0, 1.0], [0.0; 3]] {
        let want = Transform { scale, ..Transform::IDENTITY };
        assert_eq!(transform_of(json!({"scale": scale})), want);
        assert_eq!(transform_of(json!({"matrix": Mat4::from_scale(scale.into()).to_cols_array()})), want);
    }
}

#[test]
fn shear_is_a_warning_and_warnings_are_capped() {
    let node = json!({"matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]});
    let document = read(json!({"nodes": vec![node; 150]}));
    assert!(document.warnings[0].message.starts_with("node 0: its matrix has shear"));
    assert_eq!(document.warnings.last().unwrap().message, "50 more warnings are not listed");
}

#[test]
fn the_default_scene_else_the_first_else_all_parentless_nodes() {
    let mut file = json!({"nodes": [{}, {"children": [0]}, {}]});
    assert_eq!(expanded(file.clone(), None), [(1, None), (0, Some(0)), (2, None)]);
    file["scenes"] = json!([{"nodes": [2]}, {"nodes": [1, 2]}, {}]);
    assert_eq!(expanded(file.clone(), None), [(2, None)]);
    assert_eq!(expanded(file.clone(), Some(1)), [(1, None), (0, Some(0)), (2, None)]);
    file["scene"] = json!(2);
    assert_eq!(expanded(file.clone(), None), []);
    assert_fails(read(file).occurrences(Some(3), &Limits::default()), ErrorKind::NotFound, "no scene 3");
}

#[test]
fn a_shared_node_occurs_under_each_parent() {
    let file = json!({"nodes": [{"children": [2, 1]}, {"children": [2]}, {"children": [3]}, {}]});
    assert_eq!(expanded(file, None), [(0, None), (2, Some(0)), (3, Some(1)), (1, Some(0)), (2, Some(3)), (3, Some(4))]);
}

#[test]
fn morph_weights_overlay_the_common_prefix() {
    let document = read(json!({
        "meshes": [{"primitives": [{"targets": [{}, {}]}], "weights": [0.25, 0.5]}, {"weights": [1]}],
        "nodes": [
            {"mesh": 0}, {"mesh": 0, "weights": [1]}, {"mesh": 0, "weights": [1, 2, 3]},
            {"mesh": 1, "weights": [1]}, {"weights": [1]},
        ],
    }));
    let weights: Vec<_> = document.nodes.iter().map(|node| node.morph_weights(&document)).collect();
    assert_eq!(weights, [&[0.25, 0.5][..], &[1.0, 0.5], &[1.0, 2.0], &[], &[]]);
}

#[test]
fn only_an_empty_name_is_generated() {
    let document = read(json!({"nodes": [{"name": "Arm"}, {}]}));
    assert_eq!(document.nodes[0].name_or_generated(0), "Arm");
    assert_eq!(document.nodes[1].name_or_generated(1), "Node 1");
}

#[test]
fn buffers_load_however_their_names_are_escaped() {
    let cases = [
        ("a%20b.bin", "a b.bin"),
        ("a%20b.bin", "a%20b.bin"),
        ("c d.bin", "c d.bin"),
        ("e 5%.bin", "e 5%.bin"),
        ("data\\f.bin", "data/f.bin"),
        ("./data/../g.bin", "g.bin"),
    ];
    for (uri, name) in cases {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("data")).unwrap();
        fs::write(folder.path().join(name), [7]).unwrap();
        let mut file =
            with_accessor(&[0], json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 1}));
        file["buffers"][0]["uri"] = json!(uri);
        let (path, text) = (folder.path().join("model.gltf"), [&b"\xEF\xBB\xBF"[..], &gltf(file)].concat());
        fs::write(&path, &text).unwrap();
        assert_eq!(positions(&load(&path)).unwrap(), [7.0], "{uri}");
        assert_eq!(load(&path).path, Some(path.canonicalize().unwrap()));

        let options = LoadOptions { folder: Some(folder.path().into()), ..LoadOptions::default() };
        assert_eq!(positions(&Document::from_bytes(&text, &options).unwrap()).unwrap(), [7.0], "{uri}");
    }
}

#[test]
fn a_missing_buffer_is_an_error_only_if_an_animation_or_skin_needs_it() {
    let mut file =
        with_accessor(&[0; 4], json!({"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 1}));
    file["buffers"][0]["uri"] = json!("absent.bin");
    file["nodes"] = json!([{"mesh": 0}]);
    assert!(read(file.clone()).warnings[0].message.contains("\"absent.bin\""));
    assert_fails(positions(&read(file.clone())), ErrorKind::NotFound, "accessor 0: buffer 0: \"absent.bin\"");

    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "weights"}});
    file["animations"] = json!([{"channels": [channel], "samplers": [{"input": 0, "output": 0}]}]);
    assert_fails(try_read(file), ErrorKind::NotFound, "animation 0: channel 0: accessor 0: buffer 0");
}

#[test]
fn exporters_are_forgiven_their_small_sins() {
    let text = b"{\"asset\": {\"version\": 2.0}, \"scene\": 0, \"skins\": null, \"extensions\": [],
        \"meshes\": [{\"primitives\": [{\"material\": -1, \"targets\": [{\"NORMAL\": -1, \"extras\": {}}]}]}],
        \"nodes\": [{\"name\": 12, \"children\": [1.0], \"mesh\": null, \"skin\": -1, \"scale\": [2, 2, 2],
                     \"matrix\": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}, {\"name\": \"T\xFCr\"}]}\0\0";
    let document = Document::from_bytes(&glb(text, &[1]), &LoadOptions::default()).unwrap();
    let node = &document.nodes[0];
    assert_eq!((&*node.name, &node.children[..], node.mesh, node.skin), ("12", &[1][..], None, None));
    assert_eq!(node.transform.scale, [2.0; 3]);
    assert_eq!(document.nodes[1].name, "T\u{FFFD}r");
    assert!(document.warnings[0].message.contains("not valid UTF-8"));
    assert_eq!((document.default_scene, &document.meshes[0].weights[..]), (None, &[0.0][..]));
}

#[test]
fn a_required_extension_stops_the_load_only_if_it_could_change_the_hierarchy() {
    for name in ["KHR_materials_unlit", "KHR_texture_basisu", "KHR_draco_mesh_compression", "EXT_texture_webp"] {
        assert!(read(json!({"extensionsRequired": [name]})).warnings[0].message.contains(name));
    }
    assert_fails(try_read(json!({"extensionsRequired": ["ACME_portals"]})), ErrorKind::Unsupported, "\"ACME_portals\"");
}

#[test]
fn other_versions_and_other_files_are_named_for_what_they_are() {
    let cases: [(&[u8], _, _); 7] = [
        (br#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}}"#, ErrorKind::Unsupported, "glTF \"1.0\""),
        (br#"{"asset": {"version": "3.0"}}"#, ErrorKind::TooNew, "glTF \"3.0\""),
        (br#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#, ErrorKind::TooNew, "glTF \"2.1\""),
        (b"glTF\x01\0\0\0", ErrorKind::Unsupported, "GLB version 1"),
        (b"version https://git-lfs.github.com/spec/v1\n", ErrorKind::Damaged, "Git LFS pointer"),
        (b"{}", ErrorKind::Damaged, "not glTF"),
        (b"", ErrorKind::Damaged, "not glTF"),
    ];
    for (bytes, kind, text) in cases {
        assert_fails(Document::from_bytes(bytes, &LoadOptions::default()), kind, text);
    }
}
