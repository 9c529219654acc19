//! Packs.

use std::ffi::c_void;

use super::args::{In, Out, Text, owned, required};
use super::buffer::pf_buffer;
use super::cache::pf_cache;
use super::report::pf_report;
use super::status::{call, pf_status};

/// Writes, atomically, one binary file with the types and every prefab that pf_cache_list gives; a loaded one as it is
/// now. It loads none. The report warns of files that are not listed because they are unreadable, and of nested prefabs
/// that are not among them. Fails with PF_ERROR_CONFLICT over the file of a prefab or an open scene, or if a listed
/// file cannot be read or the pack written, leaving the old pack whole.
#[unsafe(no_mangle)]
pub extern "C" fn pf_pack_save(cache: Option<&pf_cache>, path: Text, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| required(cache, "cache")?.cache.save_pack(path.path("path")?).map(|warnings| report.report(warnings)))
}

/// As pf_pack_save, into a buffer that you free.
#[unsafe(no_mangle)]
pub extern "C" fn pf_pack_save_memory(
    cache: Option<&pf_cache>,
    mut buffer: Out<*mut pf_buffer>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (buffer, (bytes, warnings)) = (buffer.required("buffer")?, required(cache, "cache")?.cache.pack_bytes()?);
        buffer.write(owned(bytes.into()));
        report.report(warnings);
        Ok(())
    })
}

/// Adds a pack's types as pf_types_load does, and its prefabs to the cache, all or none. Like those of a folder, they
/// are loaded when needed and can be unloaded; placeholders that wait for one fill in now. Fails as pf_types_load does,
/// or with PF_ERROR_CONFLICT if another prefab has the UUID or key of one. The same prefab in two packs is no conflict.
#[unsafe(no_mangle)]
pub extern "C" fn pf_pack_load(cache: Option<&pf_cache>, path: Text, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| required(cache, "cache")?.cache.load_pack(path.path("path")?).map(|notes| report.report(notes)))
}

/// As pf_pack_load, from memory. The cache keeps a copy of what it needs.
#[unsafe(no_mangle)]
pub extern "C" fn pf_pack_load_memory(
    cache: Option<&pf_cache>,
    bytes: In<c_void>,
    size: usize,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let cache = &required(cache, "cache")?.cache;
        cache.load_pack_bytes(bytes.bytes(size, "bytes")?, None).map(|notes| report.report(notes))
    })
}
