//! Reading and writing whole files, in whichever file system is in use.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::file_system::{FileInfo, FileKind, current};
use super::memory;
pub use super::paths::{ends_in, folder_of};
use crate::base::{Error, Limits, OrderBy, Result, fail, quoted};

fn regular_file(path: &Path) -> Option<FileInfo> {
    current().info(path).ok().filter(|info| info.kind == FileKind::File)
}

pub fn read(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let (files, failed) = (current(), |cause| Error::io("read", path, &cause));
    // Opening a pipe would block, and a device never ends.
    let FileInfo { kind, size, .. } = files.info(path).map_err(failed)?;
    if kind != FileKind::File {
        fail!(Io, "cannot read {}: it is not a regular file", quoted(path));
    }
    limits.check_file_size(size).and_then(|()| memory::check(size)).map_err(|error| error.within(quoted(path)))?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A byte more than the limit shows a file that has grown meanwhile.
    files.read(path, limits.file_bytes.saturating_add(1), &mut bytes).map_err(failed)?;
    limits.check_file_size(bytes.len() as u64).map_err(|error| error.within(quoted(path)))?;
    Ok(bytes)
}

/// Up to `most` bytes from the start of a regular file, or none if it cannot be read.
pub fn read_start(path: &Path, most: usize) -> Vec<u8> {
    let mut start = Vec::new();
    if regular_file(path).is_some() {
        _ = current().read(path, most as u64, &mut start);
    }
    start
}

/// Replaces the file in one step, so that a crash or a full disk leaves the old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_checked(path, bytes, || Ok(())).map(drop)
}

/// As `write_atomically`, if `check` allows it. No other writer comes between the two, in this process or another.
/// Returns false for a file that has these bytes already, which is left alone.
pub fn write_checked(path: &Path, bytes: &[u8], mut check: impl FnMut() -> Result<()>) -> Result<bool> {
    let real = resolved(path);
    if regular_file(&real).is_some_and(|old| old.size == bytes.len() as u64)
        && read_start(&real, bytes.len() + 1) == bytes
    {
        return Ok(false);
    }
    check_writable(path)?;
    current().write(&real, bytes, &mut check).map_err(|cause| Error::io("write", path, &cause))?.map(|()| true)
}

/// Version control systems that lock files mark them read-only, which renaming and removing would ignore.
pub fn check_writable(path: &Path) -> Result<()> {
    if current().info(path).is_ok_and(|file| file.is_read_only) {
        fail!(Io, "cannot write {}: the file is read-only", quoted(path));
    }
    Ok(())
}

pub fn remove(path: &Path) -> Result<()> {
    current().remove(path).map_err(|cause| Error::io("delete", path, &cause))
}

/// One spelling for each file, with links followed, also when the file does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    current().resolved(path)
}

/// Whether there is a file or folder at the path, once links are followed. One that cannot be looked at counts, so that
/// reading it tells why.
pub fn exists(path: &Path) -> bool {
    !current().info(path).is_err_and(|cause| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

/// Whether nothing has the name, not even a broken link.
pub fn is_vacant(path: &Path) -> bool {
    current().is_vacant(path)
}

/// The path of something that exists, with links followed. `action` says what the caller is trying to do with it.
pub fn real_path(action: &str, path: &Path) -> Result<PathBuf> {
    current().real_path(path).map_err(|cause| Error::io(action, path, &cause))
}

pub fn is_folder(path: &Path) -> bool {
    current().info(path).is_ok_and(|info| info.kind == FileKind::Folder)
}

/// The paths of what a folder holds, in order. None if it cannot be read.
pub fn contents(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(current().list(folder).into_iter().flatten().map(|(name, _)| folder.join(name)));
    paths.order();
    paths
}

pub fn create_folder(path: &Path) -> Result<()> {
    current().create_folder(path).map_err(|cause| Error::io("create", path, &cause))
}
