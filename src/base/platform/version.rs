//! Telling whether a file has changed, without reading it when its metadata is proof enough.

use std::path::Path;
use std::time::SystemTime;

use uuid::Uuid;

use super::{file_system, files};
use crate::base::{Limits, Result};

pub fn digest(bytes: &[u8]) -> Uuid {
    Uuid::from_u64_pair(bytes.len() as u64, crc32fast::hash(bytes).into())
}

/// The metadata that a write to a file changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stamp {
    Native {
        length: u64,
        modified: SystemTime,
        /// Unlike `modified`, a program cannot set this back.
        changed: SystemTime,
        inode: u64,
    },
    Host {
        length: u64,
        version: u64,
    },
}

impl Stamp {
    /// `None` if the file is absent, or so recent that another write could leave the same stamp.
    pub fn settled(path: &Path) -> Option<Self> {
        file_system::current().info(path).ok()?.stamp
    }
}

/// What a file was when it was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    Stamp(Stamp),
    /// Only for a file that had not settled, since a model can be large.
    Digest(Uuid),
}

impl Version {
    pub fn read(path: &Path, limits: &Limits) -> Result<(Vec<u8>, Self)> {
        // Taken first, so that a write during the reading shows as a change.
        let stamp = Stamp::settled(path);
        let bytes = files::read(path, limits)?;
        let version = stamp.map_or_else(|| Self::Digest(digest(&bytes)), Self::Stamp);
        Ok((bytes, version))
    }
}
