//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::memory;
use crate::base::{Error, Limits, Result, fail};

pub fn read(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let failed = |cause| Error::io("read", path, &cause);
    // Opening a pipe would block, and a device never ends.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        fail!(Io, "cannot read {path:?}: it is not a regular file");
    }
    limits.check_file_size(metadata.len()).map_err(|error| error.within(format_args!("{path:?}")))?;
    memory::check(metadata.len()).map_err(|error| error.within(format_args!("{path:?}")))?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(limits.file_bytes).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Replaces the file in one step, so that a crash or a full disk leaves the old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(&resolved(path), bytes).map_err(|cause| Error::io("write", path, &cause))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = folder_of(path);
    let mut scratch =
        tempfile::Builder::new().prefix(".prefabric-").suffix(".tmp").make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        if old.permissions().readonly() {
            // Version control systems that lock files mark them this way, and a rename would ignore it.
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        scratch.as_file().set_permissions(old.permissions())?;
    }
    scratch.write_all(bytes)?;
    scratch.as_file().sync_all()?;
    scratch.persist(path)?;
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One spelling for each file, with links followed, also when the file does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// Whether there is a file or folder at the path, once links are followed.
pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Whether nothing has the name, not even a broken link.
pub fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// The path of something that exists, with links followed. `action` says what the caller is trying to do with it.
pub fn real_path(action: &str, path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|cause| Error::io(action, path, &cause))
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create", path, &cause))
}

/// Up to `most` bytes from the start of a regular file, or none if it cannot be read.
pub fn read_start(path: &Path, most: usize) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(most as u64).read_to_end(&mut start));
    }
    start
}
