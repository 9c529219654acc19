//! A pack: a types file and any number of prefabs in one binary file, for shipping.

use super::binary::{self, Content};
use super::{Form, Head, LayerFile};
use crate::base::{Limits, Result, fail};

pub fn write_pack(types_file: &[u8], prefabs: &[LayerFile]) -> Vec<u8> {
    let mut payload = Vec::new();
    let mut add = |section: &[u8]| {
        payload.extend((section.len() as u64).to_le_bytes());
        payload.extend(section);
    };
    add(types_file);
    for prefab in prefabs {
        add(&super::write(prefab, Form::Binary));
    }
    // The files in it have versions of their own.
    binary::seal(Content::Pack, 1, &payload)
}

/// Fails unless a pack that is about to be saved would load under these limits.
pub fn check_pack(bytes: &[u8], limits: &Limits) -> Result<()> {
    let loaded = read_pack(bytes, limits).and_then(|(types, _)| super::read_types(&types, limits));
    loaded.map(drop).map_err(|error| error.within("the pack is not saved, since it would not load"))
}

/// Goes by the first bytes alone.
pub fn is_pack(bytes: &[u8]) -> bool {
    Content::of(bytes) == Some(Content::Pack)
}

/// The types file as it was given, and the prefabs in their order.
pub fn read_pack(bytes: &[u8], limits: &Limits) -> Result<(Vec<u8>, Vec<LayerFile>)> {
    limits.check_file_size(bytes.len() as u64)?;
    let mut rest = binary::unseal(Content::Pack, bytes)?;
    let types_file = section(&mut rest)?.to_vec();
    let mut prefabs = Vec::new();
    while !rest.is_empty() {
        let number = prefabs.len() + 1;
        prefabs.push(prefab(&mut rest, limits).map_err(|error| error.within(format_args!("prefab {number}")))?);
    }
    Ok((types_file, prefabs))
}

fn prefab(rest: &mut &[u8], limits: &Limits) -> Result<LayerFile> {
    let file = super::read(section(rest)?, limits)?;
    if !matches!(file.head, Head::Prefab(_)) {
        fail!(Damaged, "it is a scene or save game, and a pack holds only prefabs");
    }
    Ok(file)
}

fn section<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = u64::from_le_bytes(binary::take(rest)?);
    match usize::try_from(length).ok().and_then(|length| rest.split_off(..length)) {
        Some(section) => Ok(section),
        None => fail!(Damaged, "it is truncated"),
    }
}
