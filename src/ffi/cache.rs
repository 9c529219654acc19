//! The prefab cache.

use std::ffi::c_void;

use uuid::Uuid;

use super::args::{In, Out, Text, known_flags, owned, required};
use super::collection::PF_SAVE_OVERWRITE;
use super::common::{pf_limits, pf_uuid};
use super::key::pf_key_rules;
use super::report::pf_report;
use super::status::{PF_ERROR_NOT_FOUND, PF_OK, c_string, call, free, pf_status};
use super::type_listing::Lender;
use super::types::pf_types;
use crate::base::{Limits, fail, memory};
use crate::cache::{CacheOptions, CacheRef, Reader};
use crate::identity::PrefabKey;

/// The prefabs of a project. Scenes are made from a cache, and an edit to a prefab reaches them all.
pub struct pf_cache {
    pub(super) cache: CacheRef,
    pub(super) lender: Lender,
}

/// Where a callback puts a file or a value. It is valid during that one callback.
pub struct pf_sink {
    bytes: Vec<u8>,
    limits: Limits,
    /// Whether a write past the limit leaves as much as fits.
    keeps_start: bool,
}

impl pf_sink {
    pub(super) fn new(limits: Limits) -> Self {
        Self { bytes: Vec::new(), limits, keeps_start: false }
    }

    /// One that goes on from `bytes`, for a caller that may want only the start of a file.
    pub(super) fn keeping_at_most(file_bytes: u64, bytes: Vec<u8>) -> Self {
        Self { bytes, limits: Limits { file_bytes, ..Limits::default() }, keeps_start: true }
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// Supplies the file of a prefab that the cache needs, by calling pf_sink_write. `id` is all zeros or `key` is NULL
/// when only the other is known. Return PF_OK, PF_ERROR_NOT_FOUND if there is no such prefab, or any other status to
/// fail the load. It runs on the loading thread with no lock held, so it may call the library.
pub type pf_reader = Option<extern "C" fn(user: *mut c_void, id: &pf_uuid, key: Text, sink: &mut pf_sink) -> pf_status>;

/// Lets links in the project's folder lead out of it.
pub const PF_CACHE_ALLOW_OUTSIDE_FOLDER: u32 = 1;
/// Records less with each edit, which new projects want. One field of a list's element or of a struct in a bag is
/// overridden alone. A list that is assigned whole is exactly that list, whatever its prefab gains. An insertion stays
/// between its neighbours when the prefab loses or moves what it followed. Any cache reads the files that result.
pub const PF_CACHE_FINE_OVERRIDES: u32 = 2;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_cache_options {
    pub struct_size: u32,
    /// PF_CACHE_ bits.
    pub flags: u32,
    /// If not zero, new UUIDs follow from this and the calls made, so that output repeats. For tests and builds.
    pub uuid_seed: u64,
    /// The project's folder, or NULL. Its `.prefab` files are listed now and loaded when something needs them.
    pub folder: Text,
    /// Asked for prefabs that the folder lacks, or NULL. It must stay callable while the cache or its scenes live.
    pub reader: pf_reader,
    pub reader_user: *mut c_void,
    /// NULL for the defaults.
    pub limits: In<pf_limits>,
    /// The game's version, which files record, and how older files' keys change. It is copied; NULL for none.
    pub key_rules: In<pf_key_rules>,
    /// It fills what would be padding on 32-bit targets, and is never read.
    pub reserved: *mut c_void,
}

fn host_reader(options: &pf_cache_options, limits: Limits) -> Option<Reader> {
    let (read, user) = (options.reader?, options.reader_user.expose_provenance());
    Some(Box::new(move |id: Uuid, key: Option<&PrefabKey>| {
        let (mut sink, text) = (pf_sink::new(limits), key.map(|key| c_string(key.as_str())));
        match read(
            std::ptr::with_exposed_provenance_mut(user),
            &id.into(),
            text.as_deref().map_or(Text::NULL, Text::lend),
            &mut sink,
        ) {
            PF_OK => Ok(Some(sink.bytes)),
            PF_ERROR_NOT_FOUND => Ok(None),
            status => fail!(
                Io,
                "the host's reader gave status {status} for prefab {}",
                key.map_or(id.to_string(), |key| format!("{key:?}"))
            ),
        }
    }))
}

/// Appends to what a callback supplies. Fails with PF_ERROR_LIMIT past the file size limit.
#[unsafe(no_mangle)]
pub extern "C" fn pf_sink_write(sink: Option<&mut pf_sink>, bytes: In<c_void>, size: usize) -> pf_status {
    call(|| {
        let sink = required(sink, "sink")?;
        let fits = sink.limits.check_file_size(sink.bytes.len().saturating_add(size) as u64);
        let kept = match fits {
            Ok(()) => size,
            Err(_) if sink.keeps_start => sink.limits.file_bytes as usize - sink.bytes.len(),
            Err(error) => return Err(error),
        };
        if sink.bytes.try_reserve(kept).is_err() {
            return Err(memory::refusal(kept as u64));
        }
        sink.bytes.extend_from_slice(bytes.bytes(kept, "bytes")?);
        fits
    })
}

/// Makes a cache. The report warns of files in the folder that cannot be read, and of two that claim one UUID or key.
/// Of those, the file that is named after the key has it, or else the one with the shorter name.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_create(
    types: Option<&pf_types>,
    options: In<pf_cache_options>,
    mut cache: Out<*mut pf_cache>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (types, given, cache) = (required(types, "types")?, options.options("options")?, cache.required("cache")?);
        let limits = given.limits.limits()?;
        let flags = known_flags(given.flags, PF_CACHE_ALLOW_OUTSIDE_FOLDER | PF_CACHE_FINE_OVERRIDES)?;
        let options = CacheOptions {
            folder: given.folder.optional("folder")?.map(Into::into),
            allow_outside_folder: flags & PF_CACHE_ALLOW_OUTSIDE_FOLDER != 0,
            has_fine_overrides: flags & PF_CACHE_FINE_OVERRIDES != 0,
            reader: host_reader(&given, limits),
            limits,
            uuid_seed: (given.uuid_seed != 0).then_some(given.uuid_seed),
            key_rules: given
                .key_rules
                .optional("key_rules")?
                .map(|rules| rules.rules.lock().clone())
                .unwrap_or_default(),
        };
        let (opened, warnings) = CacheRef::open(&types.types, options)?;
        cache.write(owned(pf_cache { cache: opened, lender: Lender::default() }));
        report.report(warnings);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_free(cache: Option<Box<pf_cache>>) {
    free(cache);
}

/// Lists the prefabs that are loaded or have a known file, by key, as PF_ENTRY_PREFAB entries. It loads none.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_list(cache: Option<&pf_cache>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| {
        report.required("report")?;
        report.report(required(cache, "cache")?.cache.listing());
        Ok(())
    })
}

/// Lets pf_cache_unload_unused drop changes that have not been saved.
pub const PF_UNLOAD_DISCARD_CHANGES: u32 = 1;

/// Unloads every prefab that has no instance, no pf_prefab or view pointing at it, and no unsaved change.
/// `flags` are PF_UNLOAD_ bits. `count`, which may be NULL, gets the number unloaded.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_unload_unused(cache: Option<&pf_cache>, flags: u32, mut count: Out<usize>) -> pf_status {
    call(|| {
        let unloaded =
            required(cache, "cache")?.cache.unload_unused(known_flags(flags, PF_UNLOAD_DISCARD_CHANGES)? != 0);
        count.offer(|| unloaded);
        Ok(())
    })
}

/// Saves every changed prefab and scene, innermost first, so an interruption can leave a duplicate but never a loss.
/// A new prefab goes to `Type/Name.prefab` in the cache's folder; with no folder that is PF_ERROR_INVALID_ARGUMENT,
/// and nothing is written. A scene that has no file yet is a warning. `flags` is zero or PF_SAVE_OVERWRITE, without
/// which a file that has changed on disk is PF_ERROR_CONFLICT. After a failure, earlier files may stay saved.
#[unsafe(no_mangle)]
pub extern "C" fn pf_cache_save_all(
    cache: Option<&pf_cache>,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let overwrite = known_flags(flags, PF_SAVE_OVERWRITE)? != 0;
        required(cache, "cache")?.cache.save_all(overwrite).map(|saved| report.report(saved))
    })
}
