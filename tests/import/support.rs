//! Small glTF files made on the spot, and the way to the real ones.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use base64::Engine;
use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use prefabric::base::{ErrorKind, Limits, Result};
use prefabric::model::{Document, Fingerprint, LoadOptions};
use serde_json::{Value, json};

/// The text of a glTF file with these top-level properties.
pub fn gltf(mut json: Value) -> Vec<u8> {
    json["asset"] = json!({"version": "2.0"});
    json.to_string().into_bytes()
}

pub fn try_read(json: Value) -> Result<Document> {
    Document::from_bytes(&gltf(json), &LoadOptions::default())
}

pub fn read(json: Value) -> Document {
    try_read(json).unwrap()
}

pub fn load(path: &Path) -> Document {
    Document::load(path, &LoadOptions::default()).unwrap()
}

pub fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let [total, json_length, binary_length] =
        [28 + json.len() + binary.len(), json.len(), binary.len()].map(|length| (length as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &total[..], &json_length, b"JSON", json, &binary_length, b"BIN\0", binary].concat()
}

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn buffer(bytes: &[u8]) -> Value {
    let payload = base64::engine::general_purpose::STANDARD.encode(bytes);
    json!({"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{payload}")})
}

/// A file with one view over all the bytes, and one mesh whose positions are this accessor.
pub fn with_accessor(bytes: &[u8], accessor: Value) -> Value {
    json!({
        "buffers": [buffer(bytes)],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": [accessor],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    })
}

pub fn positions(document: &Document) -> Result<Vec<f32>> {
    document.meshes[0].primitives[0].streams[0].data.read_floats()
}

pub fn fingerprint(document: &Document) -> Fingerprint {
    Fingerprint::new(document, &document.occurrences(None, &Limits::default()).unwrap())
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, text: &str) {
    let Err(error) = result else { panic!("expected {kind:?} with {text:?}, but it succeeded") };
    assert!(error.kind == kind && error.message.contains(text), "expected {kind:?} with {text:?}, got {error:?}");
}

pub fn close(got: &[f32], want: &[f32], tolerance: f32) -> bool {
    let size = want.iter().fold(1.0, |size: f32, number| size.max(number.abs()));
    got.len() == want.len() && got.iter().zip(want).all(|(got, want)| (got - want).abs() <= tolerance * size)
}

/// The folder of real models. Without it a test says that it is skipped.
pub fn models() -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/gltf");
    let folder = env::var_os("PREFABRIC_MODELS").map_or_else(beside, PathBuf::from);
    if folder.join("models").is_dir() {
        return Some(folder);
    }
    let why = "the real models are absent; set PREFABRIC_MODELS to their folder";
    assert!(env::var_os("PREFABRIC_MODELS").is_none(), "PREFABRIC_MODELS names no folder of models");
    // Written past the harness, which hides the output of a test that passes.
    let _ = writeln!(std::io::stderr(), "{} skipped: {why}", std::thread::current().name().unwrap_or("test"));
    None
}

/// Every real model, or none if they are absent.
pub fn all_models() -> Vec<PathBuf> {
    let Some(folder) = models() else { return Vec::new() };
    let inside = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = inside(folder).flat_map(inside).flat_map(inside).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "gltf" || extension == "glb"));
    paths.sort();
    assert!(paths.len() >= 49, "only {} real models were found", paths.len());
    paths
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
