//! The binary form: MessagePack in an envelope that shows truncation and damage before anything is parsed.

use rmp_serde::decode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::Document;
use super::scalars::Version;
use crate::base::{Limits, Result, fail, text};

/// Follows the first four bytes, as in PNG, to show a transfer that converted line endings.
const LINE_ENDINGS: &[u8; 4] = b"\r\n\x1a\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Layer,
    Pack,
}

impl Content {
    /// The first byte starts no UTF-8 text.
    fn magic(self) -> &'static [u8; 4] {
        match self {
            Content::Layer => b"\x89PFL",
            Content::Pack => b"\x89PFP",
        }
    }

    /// Also recognises a file that ends inside its magic.
    pub fn of(bytes: &[u8]) -> Option<Content> {
        let start = &bytes[..bytes.len().min(4)];
        [Content::Layer, Content::Pack].into_iter().find(|kind| !start.is_empty() && kind.magic().starts_with(start))
    }
}

pub fn seal(content: Content, version: u32, payload: &[u8]) -> Vec<u8> {
    let (length, checksum) = ((payload.len() as u64).to_le_bytes(), crc32fast::hash(payload).to_le_bytes());
    [&content.magic()[..], LINE_ENDINGS, &version.to_le_bytes(), &length, &checksum, payload].concat()
}

pub fn unseal(wanted: Content, mut bytes: &[u8]) -> Result<&[u8]> {
    let found = Content::of(bytes);
    if found.is_none() {
        fail!(Damaged, "it is not a binary prefabric file");
    }
    take::<4>(&mut bytes)?;
    match found {
        Some(Content::Pack) if wanted != Content::Pack => {
            fail!(Damaged, "it is a pack, not a single scene, prefab or save game")
        }
        Some(Content::Layer) if wanted != Content::Layer => {
            fail!(Damaged, "it is a single scene, prefab or save game, not a pack")
        }
        _ => {}
    }
    if take(&mut bytes)? != *LINE_ENDINGS {
        fail!(Damaged, "its header is damaged, as when a binary file has its line endings converted");
    }
    Version::check(u32::from_le_bytes(take(&mut bytes)?).into())?;
    let (length, checksum) = (u64::from_le_bytes(take(&mut bytes)?), u32::from_le_bytes(take(&mut bytes)?));
    let held = bytes.len() as u64;
    if held < length {
        fail!(Damaged, "it is truncated: it holds {held} of {length} bytes of content");
    }
    if held > length {
        fail!(Damaged, "{} bytes follow its end", held - length);
    }
    if crc32fast::hash(bytes) != checksum {
        fail!(Damaged, "its checksum does not match its content");
    }
    Ok(bytes)
}

pub fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let Some((first, rest)) = bytes.split_first_chunk() else { fail!(Damaged, "it is truncated") };
    *bytes = rest;
    Ok(*first)
}

pub fn write(document: &Document<impl Serialize>) -> Vec<u8> {
    seal(Content::Layer, document.format.0, &rmp_serde::to_vec_named(document).expect("writing to memory cannot fail"))
}

pub fn read<T: DeserializeOwned>(bytes: &[u8], limits: &Limits) -> Result<T> {
    let mut input = rmp_serde::Deserializer::from_read_ref(unseal(Content::Layer, bytes)?);
    let depth = limits.json_depth.min(Limits::DEEPEST_JSON);
    // The parser refuses the depth that it is given, and the text form allows it.
    input.set_max_depth(depth as usize + 1);
    match T::deserialize(&mut input) {
        // Only the end of the input fails where a value's first byte should be.
        Ok(parsed) => match <()>::deserialize(&mut input) {
            Err(decode::Error::InvalidMarkerRead(_)) => Ok(parsed),
            _ => fail!(Damaged, "more bytes follow its content"),
        },
        Err(decode::Error::DepthLimitExceeded) => fail!(Limit, "it nests deeper than the JSON depth limit of {depth}"),
        Err(error) => fail!(Damaged, "{}", text::printable(&error.to_string())),
    }
}
