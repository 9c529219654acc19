//! What a cache was made with, and the little of its state that is read with no lock.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use parking_lot::Mutex;
use uuid::Uuid;

use super::Attachments;
use crate::base::{Limits, Result, fail};
use crate::identity::{KeyRules, PrefabKey, UuidSource};

/// Asks the host for a prefab's file, by a UUID (nil if unknown) and a key (absent if unknown).
pub type Reader = Box<dyn Fn(Uuid, Option<&PrefabKey>) -> Result<Option<Vec<u8>>> + Send + Sync>;

#[derive(Default)]
pub struct CacheOptions {
    pub folder: Option<PathBuf>,
    pub allow_outside_folder: bool,
    pub has_fine_overrides: bool,
    pub reader: Option<Reader>,
    pub limits: Limits,
    pub uuid_seed: Option<u64>,
    pub key_rules: KeyRules,
}

#[derive(Default)]
pub struct Context {
    /// The real path of the project's folder.
    pub folder: Option<PathBuf>,
    pub allow_outside_folder: bool,
    pub has_fine_overrides: bool,
    pub reader: Option<Reader>,
    pub limits: Limits,
    pub uuids: UuidSource,
    pub key_rules: KeyRules,
    pub attachments: Attachments,
    /// Held from the moment that a save looks at a collection until its file is written, so that an older state never
    /// lands after a newer one. It is the outermost lock.
    pub saving: Mutex<()>,
    pub(super) open_views: AtomicUsize,
    /// The number of the last exclusive edit to end. A claim with a higher number still holds.
    pub(super) last_ended_claim: AtomicU64,
    pub(super) has_panicked: AtomicBool,
}

impl Context {
    pub fn new(options: CacheOptions) -> Self {
        let CacheOptions { folder, allow_outside_folder, has_fine_overrides, reader, limits, uuid_seed, key_rules } =
            options;
        let uuids = uuid_seed.map(UuidSource::seeded).unwrap_or_default();
        Self { folder, allow_outside_folder, has_fine_overrides, reader, limits, uuids, key_rules, ..Self::default() }
    }

    /// Fails after a panic, which may have left an edit half made.
    pub fn check_sound(&self) -> Result<()> {
        if self.has_panicked.load(Ordering::Relaxed) {
            fail!(Internal, "the cache refuses changes since an internal error; save copies, and open it again");
        }
        Ok(())
    }
}
