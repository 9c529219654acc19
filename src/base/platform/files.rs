//! Reading and writing whole files.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
    write_checked(path, bytes, || Ok(())).map(drop)
}

/// As `write_atomically`, if `check` allows it. No other writer comes between the two, in this process or another.
/// Returns false for a file that has these bytes already, which is left alone.
pub fn write_checked(path: &Path, bytes: &[u8], check: impl FnOnce() -> Result<()>) -> Result<bool> {
    let (real, failed) = (resolved(path), |cause| Error::io("write", path, &cause));
    let old = fs::metadata(&real).ok().filter(Metadata::is_file);
    if old.as_ref().is_some_and(|old| old.len() == bytes.len() as u64) && fs::read(&real).is_ok_and(|old| old == bytes)
    {
        return Ok(false);
    }
    check_writable(path)?;
    let scratch = write_scratch(folder_of(&real), bytes, old).map_err(failed)?;
    let folder = lock_folder(folder_of(&real));
    check()?;
    scratch.persist(&real).map_err(|error| failed(error.error))?;
    // The file is in place by now, whatever the folder says.
    _ = folder.map(|folder| folder.sync_all());
    Ok(true)
}

fn write_scratch(folder: &Path, bytes: &[u8], old: Option<Metadata>) -> io::Result<NamedTempFile> {
    let mut scratch =
        tempfile::Builder::new().prefix(".prefabric-").suffix(".tmp").make_in(folder, |name| File::create_new(name))?;
    // Shared and mounted folders often refuse both of these.
    _ = old.map(|old| scratch.as_file().set_permissions(old.permissions()));
    scratch.write_all(bytes)?;
    match scratch.as_file().sync_all().map_err(|cause| (cause.kind(), cause)) {
        Ok(()) | Err((ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied, _)) => {
            Ok(scratch)
        }
        Err((_, cause)) => Err(cause),
    }
}

/// The lock lasts until the result is dropped. A file system without locks goes without.
fn lock_folder(folder: &Path) -> Option<File> {
    let opened = match cfg!(unix) {
        true => File::open(folder),
        false => File::options().append(true).create(true).read(true).open(folder.join(".prefabric-lock")),
    };
    opened.inspect(|file| _ = file.lock()).ok()
}

/// Version control systems that lock files mark them read-only, which renaming and removing would ignore.
pub fn check_writable(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        fail!(Io, "cannot write {path:?}: the file is read-only");
    }
    Ok(())
}

pub fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::io("delete", path, &cause))
}

pub fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// One spelling for each file, with links followed, also when the file does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let below = |above: &Path| Some(above.canonicalize().ok()?.join(absolute.strip_prefix(above).ok()?));
    let rest_is_plain = |real: &PathBuf| real.components().all(|part| part != std::path::Component::ParentDir);
    let in_real_folder = || absolute.ancestors().skip(1).find_map(below).filter(rest_is_plain);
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
