//! What the library asks of a file system, and which one it is using: the system's, or the host's.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;

use super::native::Native;
use super::version::Stamp;
use crate::base::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    File,
    Folder,
    /// Only in a listing. Elsewhere links are followed.
    Link,
    /// A pipe or a device.
    Other,
}

pub struct FileInfo {
    pub kind: FileKind,
    pub size: u64,
    pub is_read_only: bool,
    /// `None` if a write could go unnoticed.
    pub stamp: Option<Stamp>,
}

pub trait FileSystem: Send + Sync {
    fn info(&self, path: &Path) -> io::Result<FileInfo>;

    /// Whether nothing has the name, not even a broken link.
    fn is_vacant(&self, path: &Path) -> bool;

    /// The one spelling of something that exists.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// The one spelling that something has, or would have once it is made.
    fn resolved(&self, path: &Path) -> PathBuf;

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>>;

    /// Appends up to `most` bytes of a regular file.
    fn read(&self, path: &Path, most: u64, bytes: &mut Vec<u8>) -> io::Result<()>;

    /// Replaces or makes a file in one step, if `check` allows it just before. The inner result is that of `check`.
    fn write(&self, path: &Path, bytes: &[u8], check: &mut dyn FnMut() -> Result<()>) -> io::Result<Result<()>>;

    fn remove(&self, path: &Path) -> io::Result<()>;

    fn create_folder(&self, path: &Path) -> io::Result<()>;
}

static HOSTS: RwLock<Option<Arc<dyn FileSystem>>> = RwLock::new(None);

/// `None` goes back to the system's.
pub fn set(host: Option<Arc<dyn FileSystem>>) {
    *HOSTS.write() = host;
}

pub(super) fn current() -> Arc<dyn FileSystem> {
    HOSTS.read().clone().unwrap_or_else(|| Arc::new(Native))
}
