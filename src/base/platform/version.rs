//! Telling whether a file has changed, without reading it when its metadata is proof enough.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

use uuid::Uuid;

use super::files;
use crate::base::{Limits, Result};

/// Longer than the tick of any file system's clock. FAT has the longest, at two seconds.
const SETTLING_TIME: Duration = Duration::from_millis(2100);

pub fn digest(bytes: &[u8]) -> Uuid {
    Uuid::from_u64_pair(bytes.len() as u64, crc32fast::hash(bytes).into())
}

/// The metadata that a write to a file changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: SystemTime,
    /// Unlike `modified`, a program cannot set this back.
    changed: SystemTime,
    inode: u64,
}

impl Stamp {
    /// `None` if the file is absent, or so recent that another write could leave the same stamp.
    pub fn settled(path: &Path) -> Option<Self> {
        let (now, metadata) = (SystemTime::now(), fs::metadata(path).ok()?);
        let modified = metadata.modified().ok()?;
        let (changed, inode) = status_of(&metadata).unwrap_or((modified, 0));
        let age = now.duration_since(changed.max(modified)).ok()?;
        (age > SETTLING_TIME).then_some(Self { length: metadata.len(), modified, changed, inode })
    }
}

#[cfg(unix)]
fn status_of(metadata: &Metadata) -> Option<(SystemTime, u64)> {
    use std::os::unix::fs::MetadataExt;
    let changed = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some((SystemTime::UNIX_EPOCH.checked_add(changed)?, metadata.ino()))
}

#[cfg(not(unix))]
fn status_of(_: &Metadata) -> Option<(SystemTime, u64)> {
    None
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
