//! The operating system's files.

use std::ffi::OsString;
use std::fs::{self, File, FileType, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempPath;

use super::file_system::{FileInfo, FileKind, FileSystem};
use super::paths::{folder_of, without_verbatim_prefix};
use super::version::Stamp;
use crate::base::Result;

/// Longer than the tick of any file system's clock. FAT has the longest, at two seconds.
const SETTLING_TIME: Duration = Duration::from_millis(2100);

pub struct Native;

impl FileSystem for Native {
    fn info(&self, path: &Path) -> io::Result<FileInfo> {
        let (now, metadata) = (SystemTime::now(), fs::metadata(path)?);
        Ok(FileInfo {
            kind: kind_of(metadata.file_type()),
            size: metadata.len(),
            is_read_only: metadata.permissions().readonly(),
            stamp: settled_stamp(&metadata, now),
        })
    }

    fn is_vacant(&self, path: &Path) -> bool {
        path.symlink_metadata().is_err()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize().map(without_verbatim_prefix)
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let below = |above: &Path| Some(self.real_path(above).ok()?.join(absolute.strip_prefix(above).ok()?));
        let rest_is_plain = |real: &PathBuf| real.components().all(|part| part != Component::ParentDir);
        let in_real_folder = || absolute.ancestors().skip(1).find_map(below).filter(rest_is_plain);
        self.real_path(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let described = |entry: fs::DirEntry| Ok((entry.file_name(), kind_of(entry.file_type()?)));
        fs::read_dir(folder)?.map(|entry| described(entry?)).collect()
    }

    fn read(&self, path: &Path, most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        patiently(|| File::open(path))?.take(most).read_to_end(bytes).map(drop)
    }

    fn write(&self, path: &Path, bytes: &[u8], check: &mut dyn FnMut() -> Result<()>) -> io::Result<Result<()>> {
        let mut scratch = write_scratch(path, bytes)?;
        let folder = lock_folder(folder_of(path));
        if let Err(refusal) = check() {
            return Ok(Err(refusal));
        }
        patiently(|| fs::rename(&scratch, path))?;
        scratch.disable_cleanup(true);
        // The file is in place by now, whatever the folder says.
        _ = folder.map(|folder| folder.sync_all());
        Ok(Ok(()))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        patiently(|| fs::remove_file(path))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }
}

fn kind_of(ty: FileType) -> FileKind {
    let kinds = [(ty.is_symlink(), FileKind::Link), (ty.is_file(), FileKind::File), (ty.is_dir(), FileKind::Folder)];
    kinds.into_iter().find(|(is, _)| *is).map_or(FileKind::Other, |(_, kind)| kind)
}

/// On Windows, virus scanners and indexers hold each changed file open for a moment, and nothing can replace it
/// meanwhile. This tries for about two seconds.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    /// ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    const IN_USE: [i32; 3] = [5, 32, 33];
    for milliseconds in (0..11).map(|doublings| 1 << doublings) {
        match attempt() {
            Err(cause) if cfg!(windows) && cause.raw_os_error().is_some_and(|code| IN_USE.contains(&code)) => {
                std::thread::sleep(Duration::from_millis(milliseconds));
            }
            result => return result,
        }
    }
    attempt()
}

/// A file beside `path` that holds the bytes, and is deleted when it is dropped.
fn write_scratch(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    let mut scratch =
        builder.prefix(".prefabric-").suffix(".tmp").make_in(folder_of(path), |name| File::create_new(name))?;
    // Shared and mounted folders often refuse both of these.
    if let Some(old) = fs::metadata(path).ok().filter(Metadata::is_file) {
        _ = scratch.as_file().set_permissions(old.permissions());
    }
    scratch.write_all(bytes)?;
    match scratch.as_file().sync_all().map_err(|cause| (cause.kind(), cause)) {
        Ok(()) | Err((ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied, _)) => {
            Ok(scratch.into_temp_path())
        }
        Err((_, cause)) => Err(cause),
    }
}

/// The lock lasts until the result is dropped. A file system without locks goes without.
#[cfg(not(windows))]
fn lock_folder(folder: &Path) -> Option<File> {
    File::open(folder).inspect(|file| _ = file.lock()).ok()
}

/// Windows cannot lock a folder. This is a file that nobody else can open, and that goes when it is closed.
#[cfg(windows)]
fn lock_folder(folder: &Path) -> Option<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    options.append(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    patiently(|| options.open(folder.join(".prefabric-lock"))).ok()
}

/// `None` for a file so recent that another write could leave the same stamp.
fn settled_stamp(metadata: &Metadata, now: SystemTime) -> Option<Stamp> {
    let modified = metadata.modified().ok()?;
    let (changed, inode) = status_of(metadata).unwrap_or((modified, 0));
    let age = now.duration_since(changed.max(modified)).ok()?;
    (age > SETTLING_TIME).then_some(Stamp::Native { length: metadata.len(), modified, changed, inode })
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
