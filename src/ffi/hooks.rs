//! The host's allocator and file system. Both hold for the whole process.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::{OsString, c_void};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::args::{In, Text};
use super::cache::pf_sink;
use super::status::{PF_ERROR_NOT_FOUND, PF_OK, c_string, call, forget_last_error, pf_status, status_name};
use crate::base::platform::file_system::{self, FileInfo, FileKind, FileSystem};
use crate::base::platform::version::Stamp;
use crate::base::platform::{allocator, paths};
use crate::base::{Limits, Result, fail};

/// Returns `size` bytes at a multiple of `alignment`, or NULL. `size` is not zero; `alignment` is a power of two.
pub type pf_allocate = Option<extern "C" fn(user: *mut c_void, size: usize, alignment: usize) -> *mut c_void>;

/// Takes back what pf_allocate returned for this size and alignment.
pub type pf_deallocate = Option<extern "C" fn(user: *mut c_void, memory: *mut c_void, size: usize, alignment: usize)>;

/// Its functions run on any thread that calls the library, also as that thread ends, and must not call the library.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_allocator {
    pub struct_size: u32,
    pub reserved: u32,
    pub user: *mut c_void,
    pub allocate: pf_allocate,
    pub deallocate: pf_deallocate,
}

struct HostAllocator(pf_allocator);

// SAFETY: the header asks that the host's functions can run on any thread.
unsafe impl Send for HostAllocator {}
// SAFETY: as for `Send`.
unsafe impl Sync for HostAllocator {}

// SAFETY: the header asks the same of the host's functions as the trait does.
unsafe impl GlobalAlloc for HostAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(allocate) = self.0.allocate else { return std::ptr::null_mut() };
        allocate(self.0.user, layout.size(), layout.align()).cast()
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        if let Some(deallocate) = self.0.deallocate {
            deallocate(self.0.user, start.cast(), layout.size(), layout.align());
        }
    }
}

/// Makes the library take all its memory from the host, for good. Call it once, before any other call and while no
/// other thread uses the library; later it fails with PF_ERROR_BUSY. Spawning, loading, saving and setting a value ask
/// for their memory ahead, and fail with PF_ERROR_LIMIT if that gives NULL. A NULL at any other time ends the process.
#[unsafe(no_mangle)]
pub extern "C" fn pf_allocator_set(allocator: In<pf_allocator>) -> pf_status {
    static HOSTS: OnceLock<HostAllocator> = OnceLock::new();
    call(|| {
        let hooks = allocator.get("allocator")?;
        if hooks.allocate.is_none() || hooks.deallocate.is_none() {
            fail!(InvalidArgument, "an allocator needs both `allocate` and `deallocate`");
        }
        forget_last_error();
        // SAFETY: nothing is allocated now.
        if allocator::bytes_in_use() > 0 || !unsafe { allocator::set(HOSTS.get_or_init(|| HostAllocator(hooks))) } {
            fail!(Busy, "the library has an allocator in use already; set yours once, before any other call");
        }
        Ok(())
    })
}

/// The bytes that the library has allocated and not freed, in the whole process. The allocator's overhead is not in it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_memory_in_use() -> u64 {
    allocator::bytes_in_use() as u64
}

pub const PF_FILE_FOLDER: u32 = 1;
/// A save, move or delete of such a file is refused.
pub const PF_FILE_READ_ONLY: u32 = 2;

/// What the host tells of a file or folder. The library has set `struct_size`, and the rest to zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct pf_file_info {
    pub struct_size: u32,
    /// PF_FILE_ bits.
    pub flags: u32,
    pub size: u64,
    /// A number that changes whenever the content does, which saves reading it to find out. Zero if there is none.
    pub version: u64,
}

pub type pf_file_describe = Option<extern "C" fn(user: *mut c_void, path: Text, info: &mut pf_file_info) -> pf_status>;

/// Gives its answer by calling pf_sink_write, and stops if that fails, as it does once the library has enough.
pub type pf_file_read = Option<extern "C" fn(user: *mut c_void, path: Text, sink: &mut pf_sink) -> pf_status>;

pub type pf_file_write =
    Option<extern "C" fn(user: *mut c_void, path: Text, bytes: In<c_void>, size: usize) -> pf_status>;

pub type pf_file_remove = Option<extern "C" fn(user: *mut c_void, path: Text) -> pf_status>;

/// Each function returns PF_OK, PF_ERROR_NOT_FOUND, or any other status to fail the call with PF_ERROR_IO. A `list`
/// that fails is only an entry in the call's report. A function runs on the thread that called the library, perhaps on
/// several at once, and may call nothing but pf_sink_write. A path has `/` between its parts, and `..` only at its
/// start. It is relative if yours was, and "." is the current folder.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_file_system {
    pub struct_size: u32,
    pub reserved: u32,
    pub user: *mut c_void,
    /// Tells of a file or a folder.
    pub describe: pf_file_describe,
    /// Supplies the bytes of a file.
    pub read: pf_file_read,
    /// Supplies the names of the files and folders in a folder, each followed by a zero byte. If it is NULL, a cache
    /// finds no prefabs in its folder, and warns of that.
    pub list: pf_file_read,
    /// Makes or replaces a file, and the folders on the way. On failure it leaves the old content. NULL if it cannot.
    pub write: pf_file_write,
    /// Deletes a file. NULL if it cannot.
    pub remove: pf_file_remove,
}

/// Makes the library use the host's file system for every file that it reads or writes, or with NULL the system's
/// again. The struct is copied. Call it while no other thread uses the library.
#[unsafe(no_mangle)]
pub extern "C" fn pf_file_system_set(file_system: In<pf_file_system>) -> pf_status {
    call(|| {
        let hooks = (!file_system.is_null()).then(|| file_system.get("file_system")).transpose()?;
        if hooks.is_some_and(|hooks| hooks.describe.is_none() || hooks.read.is_none()) {
            fail!(InvalidArgument, "a file system needs both `describe` and `read`");
        }
        file_system::set(hooks.map(|hooks| Arc::new(HostFiles(hooks)) as Arc<dyn FileSystem>));
        Ok(())
    })
}

struct HostFiles(pf_file_system);

// SAFETY: the header asks that the host's functions can run on any thread.
unsafe impl Send for HostFiles {}
// SAFETY: as for `Send`.
unsafe impl Sync for HostFiles {}

impl HostFiles {
    fn ask<Hook>(
        &self,
        name: &str,
        hook: Option<Hook>,
        path: &Path,
        run: impl FnOnce(Hook, Text) -> pf_status,
    ) -> io::Result<()> {
        let hook = hook.ok_or_else(|| {
            io::Error::new(io::ErrorKind::Unsupported, format!("the host's file system has no `{name}`"))
        })?;
        let path = paths::with_slashes(&paths::normalized(path));
        match run(hook, Text::lend(&c_string(if path.is_empty() { "." } else { &path }))) {
            PF_OK => Ok(()),
            PF_ERROR_NOT_FOUND => {
                Err(io::Error::new(io::ErrorKind::NotFound, "the host's file system does not have it"))
            }
            status => {
                Err(io::Error::other(format!("the host's `{name}` gave {}", status_name(status).to_string_lossy())))
            }
        }
    }
}

impl FileSystem for HostFiles {
    fn info(&self, path: &Path) -> io::Result<FileInfo> {
        let mut info = pf_file_info { struct_size: size_of::<pf_file_info>() as u32, ..pf_file_info::default() };
        self.ask("describe", self.0.describe, path, |describe, path| describe(self.0.user, path, &mut info))?;
        Ok(FileInfo {
            kind: if info.flags & PF_FILE_FOLDER == 0 { FileKind::File } else { FileKind::Folder },
            size: info.size,
            is_read_only: info.flags & PF_FILE_READ_ONLY != 0,
            stamp: (info.version != 0).then_some(Stamp::Host { length: info.size, version: info.version }),
        })
    }

    fn is_vacant(&self, path: &Path) -> bool {
        self.info(path).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.info(path).map(|_| self.resolved(path))
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        paths::normalized(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let mut sink = pf_sink::new(Limits::default());
        self.ask("list", self.0.list, folder, |list, path| list(self.0.user, path, &mut sink))?;
        let names = std::str::from_utf8(sink.bytes()).map_err(io::Error::other)?.split_terminator('\0');
        if let Some(path) = names.clone().find(|name| name.trim_end_matches('/').contains('/')) {
            return Err(io::Error::other(format!("the host's `list` gave {path:?}, which is a path and not a name")));
        }
        // A name that cannot be described counts as a file, so that reading it tells why.
        let kind = |name: &str| self.info(&folder.join(name)).map_or(FileKind::File, |info| info.kind);
        Ok(names.filter(|name| !name.is_empty()).map(|name| (name.into(), kind(name))).collect())
    }

    fn read(&self, path: &Path, most: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
        let mut sink = pf_sink::keeping_at_most(most, std::mem::take(bytes));
        let result = self.ask("read", self.0.read, path, |read, path| read(self.0.user, path, &mut sink));
        *bytes = sink.into_bytes();
        if bytes.len() as u64 == most { Ok(()) } else { result }
    }

    fn write(&self, path: &Path, bytes: &[u8], check: &mut dyn FnMut() -> Result<()>) -> io::Result<Result<()>> {
        if let Err(refusal) = check() {
            return Ok(Err(refusal));
        }
        let start = In(bytes.as_ptr().cast());
        self.ask("write", self.0.write, path, |write, path| write(self.0.user, path, start, bytes.len())).map(Ok)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.ask("remove", self.0.remove, path, |remove, path| remove(self.0.user, path))
    }

    /// The host's `write` makes folders.
    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
