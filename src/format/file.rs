//! Writing a file without destroying one of another kind, as a mistyped path would.

use std::path::Path;

use super::is_pack;
use crate::base::{Result, fail, files, quoted};

/// Both forms name their kind within this many bytes, as we write them.
const START: usize = 64;

fn kind_of(bytes: &[u8]) -> Option<&'static str> {
    if is_pack(bytes) {
        return Some("a pack");
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(START)]);
    let role = start.split_once("prefabric")?.1.trim_start_matches(|c: char| !c.is_ascii_lowercase());
    let kinds = [("scene", "a scene"), ("prefab", "a prefab"), ("save", "a save game"), ("types", "a types file")];
    kinds.into_iter().find(|(word, _)| role.starts_with(word)).map(|(_, kind)| kind)
}

/// Writes atomically.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_file_checked(path, bytes, || Ok(())).map(drop)
}

/// As `files::write_checked`.
pub fn write_file_checked(path: &Path, bytes: &[u8], check: impl FnMut() -> Result<()>) -> Result<bool> {
    // A file that cannot be read is left for the write to complain about.
    match (kind_of(&files::read_start(path, START)), kind_of(bytes)) {
        (Some(old), Some(new)) if old != new => {
            fail!(Conflict, "{} is {old}, which saving {new} would destroy", quoted(&path))
        }
        _ => files::write_checked(path, bytes, check),
    }
}
