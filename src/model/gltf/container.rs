//! Finds the JSON and the binary chunk in a .gltf or .glb file.

use std::borrow::Cow;

use super::Warnings;
use crate::base::{Result, fail, text};

const FILE_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
const JSON: &[u8] = b"JSON";
const BINARY: &[u8] = b"BIN\0";

pub struct Container<'a> {
    pub json: &'a [u8],
    /// With its offset in the file.
    pub binary: Option<(usize, &'a [u8])>,
}

impl<'a> Container<'a> {
    pub fn split(file: &'a [u8]) -> Result<Self> {
        if file.starts_with(b"version https://git-lfs") {
            fail!(Damaged, "it is a Git LFS pointer, not the model; run `git lfs pull`");
        }
        if !file.starts_with(b"glTF") {
            return Ok(Self { json: file, binary: None });
        }
        match number_at(file, 4) {
            Some(version @ 0..=1) => fail!(Unsupported, "it is GLB version {version}; only version 2 is read"),
            Some(version @ 3..) => fail!(TooNew, "it is GLB version {version}; only version 2 is read"),
            _ => {}
        }
        if kind_at(file, FILE_HEADER) != Some(JSON) {
            fail!(Damaged, "the GLB is cut short, or its first chunk is not JSON");
        }
        // The header's total length is not used: exporters miscount it, and each chunk states its own.
        let json = chunk_at(file, FILE_HEADER)?;
        let end = FILE_HEADER + CHUNK_HEADER + json.len();
        // A length that is not a multiple of four may or may not be followed by padding.
        let binary = match [end, end.next_multiple_of(4)].into_iter().find(|&at| kind_at(file, at) == Some(BINARY)) {
            Some(start) => Some((start + CHUNK_HEADER, chunk_at(file, start)?)),
            None => None,
        };
        Ok(Self { json, binary })
    }
}

fn number_at(file: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*file.get(offset..)?.first_chunk()?) as usize)
}

fn kind_at(file: &[u8], chunk: usize) -> Option<&[u8]> {
    file.get(chunk + 4..chunk + CHUNK_HEADER)
}

/// The body of a chunk whose header is known to be there.
fn chunk_at(file: &[u8], chunk: usize) -> Result<&[u8]> {
    let (length, rest) = (number_at(file, chunk).unwrap_or(0), &file[chunk + CHUNK_HEADER..]);
    match rest.get(..length) {
        Some(body) => Ok(body),
        None => fail!(Damaged, "the GLB is cut short: a chunk of {length} bytes has only {}", rest.len()),
    }
}

pub fn json_text<'a>(json: &'a [u8], warnings: &mut Warnings) -> Result<Cow<'a, str>> {
    match text::decode(json) {
        // Some exporters write names in the code page of the artist's machine.
        Err(error) if json.trim_ascii_start().starts_with(b"{") && json.get(1) != Some(&0) => {
            warnings.add(format_args!("{error}; the bytes in question were replaced"));
            Ok(String::from_utf8_lossy(json))
        }
        decoded => decoded,
    }
}
