//! The text form, and saying what is wrong with text that does not parse.

use std::borrow::Cow;

use serde::Deserialize;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::document::Document;
use super::scalars::Version;
use crate::base::{Error, ErrorKind, Limits, Result, fail, text};

const GLTF: &str = "it is a glTF model, not a scene, prefab or save game; import it as a model";
const FOREIGN: &str = "it is not a prefabric file";

pub fn write(document: &Document<impl Serialize>) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(document).expect("every key of a document is a string or a number");
    bytes.push(b'\n');
    bytes
}

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.starts_with(b"glTF") {
        fail!(Damaged, "{GLTF}");
    }
    text::decode(bytes)
}

/// A sound file is parsed once. Only a failure pays for finding the most telling cause.
pub fn read<T: DeserializeOwned>(source: &str, limits: &Limits) -> Result<T> {
    let parsed = text::check_json_depth(source, limits).and_then(|()| {
        check_start(source)?;
        serde_json::from_str(source).map_err(|error| explain(&error))
    });
    parsed.or_else(|error| {
        check_conflicts(source)?;
        check_signature(source)?;
        Err(error)
    })
}

fn check_start(source: &str) -> Result<()> {
    match source.trim_start().chars().next() {
        Some('{') => Ok(()),
        Some(_) => fail!(Damaged, "line 1: {FOREIGN}"),
        None => fail!(Damaged, "line 1: it is empty"),
    }
}

fn check_conflicts(source: &str) -> Result<()> {
    let is_marker = |line: &str| ["<<<<<<<", "|||||||", ">>>>>>>"].iter().any(|mark| line.starts_with(mark));
    match source.lines().position(|line| is_marker(line) || line == "=======") {
        Some(index) => fail!(Damaged, "line {}: it holds conflict markers; resolve the merge first", index + 1),
        None => Ok(()),
    }
}

/// Refuses what another program or a later version wrote, whose keys are not worth complaining about.
fn check_signature(source: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Signature {
        prefabric: Option<serde_json::Value>,
        format: Option<serde_json::Value>,
        asset: Option<IgnoredAny>,
    }

    let Ok(signature) = serde_json::from_str::<Signature>(source) else { return Ok(()) };
    match (signature.prefabric, signature.format.and_then(|format| format.as_u64())) {
        (None, _) if signature.asset.is_some() => fail!(Damaged, "line 1: {GLTF}"),
        (None, _) => fail!(Damaged, "line 1: {FOREIGN}: it has no \"prefabric\" key"),
        (Some(role), _) if role == "types" => {
            fail!(Damaged, "line 1: it is a types file, not a scene, prefab or save game")
        }
        (_, Some(format)) if format > Version::CURRENT.into() => Version::check(format),
        _ => Ok(()),
    }
}

fn explain(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let cause = if error.is_eof() { "it is truncated" } else { cause };
    Error::new(ErrorKind::Damaged, format!("line {}: {}", error.line(), text::printable(cause)))
}
