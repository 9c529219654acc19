//! Files that are broken, by accident or design.

use std::fs;

use prefabric::base::ErrorKind::{Cycle, Damaged, Internal, InvalidArgument, Limit, Refused};
use prefabric::base::Limits;
use prefabric::model::{Document, LoadOptions, Mapping};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn bad_indices_name_their_owner() {
    let light = json!({"KHR_lights_punctual": {"light": 0}});
    let clip = |sampler: u32| {
        let channel = json!({"sampler": sampler, "target": {"node": 4, "path": "weights"}});
        json!({
            "accessors": [{"componentType": 5126, "type": "SCALAR", "count": 1}],
            "animations": [{"channels": [channel], "samplers": [{"input": 0, "output": 0}]}],
        })
    };
    let cases = [
        (json!({"nodes": [{"name": "A\n", "children": [1]}]}), "node 0 \"A\\n\": there is no node 1"),
        (json!({"nodes": [{}, {"children": [-1]}]}), "node 1: invalid value: -1"),
        (json!({"nodes": [{"mesh": 4294967296u64}]}), "node 0: invalid value"),
        (json!({"nodes": [{"mesh": 0}]}), "node 0: there is no mesh 0"),
        (json!({"nodes": [{"skin": 0}]}), "node 0: there is no skin 0"),
        (json!({"nodes": [{"camera": 0}]}), "node 0: there is no camera 0"),
        (json!({"nodes": [{"extensions": light}]}), "node 0: there is no light 0"),
        (json!({"nodes": [{"scale": [1e39, 1, 1], "mesh": 1e39}]}), "node 0: invalid value"),
        (json!({"scenes": [{"nodes": [0]}]}), "scene 0: there is no node 0"),
        (json!({"scene": 1, "scenes": [{}]}), "the default scene: there is no scene 1"),
        (json!({"skins": [{"joints": [0]}]}), "skin 0: there is no node 0"),
        (json!({"meshes": [{"primitives": [{"indices": 2}]}]}), "mesh 0: primitive 0: there is no accessor 2"),
        (json!({"meshes": [{"primitives": [{"material": 0}]}]}), "mesh 0: primitive 0: there is no material 0"),
        (clip(0), "animation 0: channel 0: there is no node 4"),
        (clip(1), "animation 0: channel 0: there is no sampler 1"),
    ];
    for (file, text) in cases {
        assert_fails(try_read(file), Damaged, text);
    }
}

#[test]
fn cycles_are_refused_even_outside_every_scene() {
    assert_fails(try_read(json!({"nodes": [{"children": [0]}]})), Cycle, "node 0 is its own ancestor");
    let nodes = json!([{}, {"name": "Loop", "children": [2]}, {"children": [1]}]);
    assert_fails(try_read(json!({"nodes": nodes, "scenes": [{"nodes": [0]}]})), Cycle, "node 1 \"Loop\"");
}

#[test]
fn accessors_stay_inside_their_buffers() {
    let valid = with_accessor(&[0; 12], json!({"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 1}));
    let sparse = json!({"count": 2, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}});
    let cases = [
        ("accessors", "count", json!(2), "accessor 0: it ends at byte 24, past the 12 bytes"),
        ("accessors", "count", json!(u32::MAX), "accessor 0: it ends at byte"),
        ("accessors", "byteOffset", json!(u32::MAX), "accessor 0: it ends at byte"),
        ("accessors", "bufferView", json!(1), "accessor 0: there is no buffer view 1"),
        ("accessors", "sparse", sparse, "accessor 0: sparse values: it ends at byte 24"),
        ("bufferViews", "byteLength", json!(13), "accessor 0: buffer view 0: it ends at byte 13"),
        ("bufferViews", "byteStride", json!(4), "accessor 0: its elements take 12 bytes"),
        ("bufferViews", "buffer", json!(1), "accessor 0: buffer view 0: there is no buffer 1"),
        ("buffers", "uri", json!("data:;base64,AAAA"), "past the 3 bytes of buffer 0"),
        ("buffers", "uri", json!("data:;base64,!"), "buffer 0: its data URI is not valid base64"),
    ];
    for (list, key, value, text) in cases {
        let mut file = valid.clone();
        file[list][0][key] = value;
        assert_fails(try_read(file), Damaged, text);
    }
}

#[test]
fn uris_stay_inside_the_folder_unless_the_host_allows_more() {
    let outer = tempfile::tempdir().unwrap();
    let (folder, outside) = (outer.path().join("model"), outer.path().join("outside.bin"));
    fs::create_dir(&folder).unwrap();
    fs::write(&outside, [7]).unwrap();
    let mut escapes = vec!["../outside.bin", "%2E%2E%2Foutside.bin", "..\\outside.bin", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        std::os::unix::fs::symlink(outer.path(), folder.join("up")).unwrap();
        escapes.extend(["link.bin", "up/outside.bin"]);
    }
    let open = |list: &str, uri: &str, allow_outside_folder| {
        let mut file =
            with_accessor(&[0], json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 1}));
        file[list] = json!([{"uri": uri}]);
        fs::write(folder.join("model.gltf"), gltf(file)).unwrap();
        Document::load(&folder.join("model.gltf"), &LoadOptions { allow_outside_folder, ..LoadOptions::default() })
    };
    for uri in escapes {
        assert_fails(open("buffers", uri, false), Refused, "outside the model's folder");
        assert_eq!(positions(&open("buffers", uri, true).unwrap()).unwrap(), [7.0]);
        assert_fails(open("images", uri, false).unwrap().images[0].bytes(), Refused, "outside the model's folder");
        assert_eq!(*open("images", uri, true).unwrap().images[0].bytes().unwrap(), [7]);
    }
    assert_fails(open("buffers", "../absent.bin", false), Refused, "outside the model's folder");
    // These spell the test's own file, so that nothing else is reached if the check ever breaks.
    for prefix in ["file://", "//"] {
        assert_fails(open("buffers", &format!("{prefix}{}", outside.display()), true), Refused, "only files and data");
    }
}

fn chain(length: u32, fan_out: usize) -> Value {
    let children = |node: u32| if node + 1 < length { vec![node + 1; fan_out] } else { Vec::new() };
    json!({"nodes": (0..length).map(|node| json!({"children": children(node)})).collect::<Vec<_>>()})
}

#[test]
fn shared_nodes_cannot_expand_past_the_limit() {
    assert_fails(try_read(chain(10, 10)), Limit, "node 0 and the other roots expand to at least 1111111111 objects");
    assert_fails(try_read(chain(200, 2)), Limit, "the limit is 4000000");
    let (document, limits) = (read(chain(4, 2)), |objects| Limits { objects, ..Limits::default() });
    assert_eq!(document.occurrences(None, &limits(15)).unwrap().items.len(), 15);
    assert_fails(document.occurrences(None, &limits(14)), Limit, "the limit is 14");
}

#[test]
fn depth_costs_no_stack() {
    let print = fingerprint(&read(chain(100_000, 1)));
    assert_eq!(print.match_with(&print, &Mapping::default()).unwrap().nodes.matched.len(), 100_000);
}

#[test]
fn size_depth_and_count_are_limited() {
    let within = |limits, file| Document::from_bytes(&gltf(file), &LoadOptions { limits, ..LoadOptions::default() });
    let default = Limits::default();
    assert_fails(within(Limits { file_bytes: 10, ..default }, json!({})), Limit, "file size limit is 10");
    assert_fails(within(Limits { json_depth: 3, ..default }, json!({"extras": [[[0]]]})), Limit, "JSON depth limit");
    assert_fails(within(Limits { objects: 2, ..default }, json!({"nodes": [{}, {}, {}]})), Limit, "it has 3 nodes");
}

#[test]
fn brackets_and_escapes_in_strings_neither_add_depth_nor_hide_it() {
    let options = LoadOptions { limits: Limits { json_depth: 20, ..Limits::default() }, ..LoadOptions::default() };
    let mut dice = Dice::new(1);
    for round in 0..400 {
        let mut noise = || (0..dice.below(30)).map(|_| b"]}[{\"\\a"[dice.below(7)] as char).collect::<String>();
        let too_deep = round % 2;
        let extras = (0..19 + too_deep).fold(json!(0), |inner, _| json!([noise(), inner]));
        let loaded = Document::from_bytes(&gltf(json!({"extras": extras})), &options);
        assert_eq!(loaded.err().map(|error| error.kind), (too_deep == 1).then_some(Limit), "{extras}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let zeros = |count: u32| json!({"componentType": 5126, "type": "MAT4", "count": count});
    assert_fails(try_read(json!({"accessors": [zeros(u32::MAX)]})), Limit, "accessor 0: it decodes to");

    let mut file =
        with_accessor(&[0; 64], json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 1}));
    let compressed = json!({"buffer": 0, "byteLength": 64, "byteStride": 256, "count": u32::MAX, "mode": "ATTRIBUTES"});
    file["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": compressed});
    assert_fails(try_read(file), Limit, "accessor 0: buffer view 0: it decodes to");

    // Each of these fits by itself.
    let skins: Vec<_> = (0..20).map(|accessor| json!({"inverseBindMatrices": accessor})).collect();
    let options = LoadOptions { limits: Limits { file_bytes: 1 << 20, ..Limits::default() }, ..LoadOptions::default() };
    let file = gltf(json!({"accessors": vec![zeros(1000); 20], "skins": skins}));
    assert_fails(Document::from_bytes(&file, &options), Limit, "skin 2: accessor 2: it decodes to");
}

/// Uses everything in a file that may be damaged. Returns whether it loaded.
fn exercise(bytes: &[u8], options: &LoadOptions) -> bool {
    let document = match Document::from_bytes(bytes, options) {
        Ok(document) => document,
        Err(error) => {
            assert!(![Internal, InvalidArgument].contains(&error.kind), "{error:?}");
            assert!(!error.message.contains(char::is_control), "{error:?}");
            return false;
        }
    };
    for primitive in document.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let indices = primitive.read_indices().unwrap_or_default();
        for stream in &primitive.streams {
            let Ok(floats) = stream.data.read_floats() else { continue };
            assert!(indices.iter().all(|&index| (index as usize) < floats.len() / stream.data.components()));
        }
    }
    for clip in &document.animations {
        clip.sample(clip.duration() / 3.0, |_, value| assert!(value.iter().all(|number| number.is_finite())));
    }
    let print = fingerprint(&document);
    assert_eq!(print.match_with(&print, &Mapping::default()).unwrap().nodes.matched.len(), print.nodes.len());
    true
}

/// Small real files that between them use every part of the reader.
fn seeds() -> Vec<(Vec<u8>, LoadOptions)> {
    let names = [
        "AssimpQuadSkin",
        "BoxCollada",
        "BoxMeshopt",
        "CamerasEmbedded",
        "CubicMorph",
        "InterpolationTest",
        "LightVisibility",
        "SimpleInstancing",
        "SimpleSparseAccessor",
    ];
    let paths = all_models().into_iter().filter(|path| names.iter().any(|name| path.file_stem().unwrap() == *name));
    let limits = Limits { file_bytes: 1 << 22, ..Limits::default() };
    let options = |folder| LoadOptions { limits, folder, ..LoadOptions::default() };
    paths.map(|path| (fs::read(&path).unwrap(), options(path.parent().map(Into::into)))).collect()
}

#[test]
fn a_truncated_file_is_refused() {
    for (bytes, options) in seeds() {
        let (mut dice, end) = (Dice::new(1), bytes.trim_ascii_end().len());
        for length in (0..40).chain((0..200).map(|_| dice.below(end))) {
            let loaded = exercise(&bytes[..length], &options);
            // A GLB that ends just after its JSON is a whole file with a missing buffer.
            assert!(!loaded || bytes[length.saturating_sub(8)..].windows(4).take(13).any(|tag| tag == b"BIN\0"));
        }
    }
}

#[test]
fn a_mutated_file_is_refused_or_safe_to_use() {
    for (bytes, options) in seeds() {
        let digits: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        let mutant = |seed| {
            let (mut dice, mut bytes) = (Dice::new(seed), bytes.clone());
            for _ in 0..=dice.below(3) {
                // Changing a digit leaves valid JSON, and so reaches further than changing any byte.
                let (at, byte) = match dice.below(3) {
                    0 => (dice.below(bytes.len()), dice.below(256) as u8),
                    _ => (digits[dice.below(digits.len())], b"0123456789-e"[dice.below(12)]),
                };
                bytes[at] = byte;
            }
            bytes
        };
        let loaded = (0..400).filter(|&seed| exercise(&mutant(seed), &options)).count();
        assert!((1..400).contains(&loaded), "{loaded} of 400 mutants loaded, so the sweep misses one outcome");
    }
}
