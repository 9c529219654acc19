//! The locks of a cache. Outermost first: `Context::saving`; the registry's list of caches; the cache; a collection;
//! the prefabs that it uses; then any one of the history, a file's state and the value heap.
//!
//! A getter takes its collection's lock and no other. So that it never sees half of an edit that spans collections,
//! such an edit *claims* each collection that it locks, and a getter that finds a claim waits for the edit to end.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering;

use parking_lot::{MappedMutexGuard, MutexGuard, RwLockReadGuard, RwLockWriteGuard};

use super::{Cache, CacheRef, CollectionRef, Context, Live};
use crate::collection::{Collection, CollectionIndex};
use crate::schema::Schema;

/// Marks the cache as unsound if a panic unwinds through it.
struct PanicWatch<'a>(&'a Context);

impl Drop for PanicWatch<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.has_panicked.store(true, Ordering::Relaxed);
        }
    }
}

/// The cache, shared with other threads.
pub struct Shared<'a> {
    _watch: PanicWatch<'a>,
    cache: RwLockReadGuard<'a, Cache>,
}

impl Deref for Shared<'_> {
    type Target = Cache;

    fn deref(&self) -> &Cache {
        &self.cache
    }
}

/// The cache, held alone. Dropping it ends the claims that were made through it.
pub struct Exclusive<'a> {
    _watch: PanicWatch<'a>,
    cache: RwLockWriteGuard<'a, Cache>,
}

impl Deref for Exclusive<'_> {
    type Target = Cache;

    fn deref(&self) -> &Cache {
        &self.cache
    }
}

impl DerefMut for Exclusive<'_> {
    fn deref_mut(&mut self) -> &mut Cache {
        &mut self.cache
    }
}

impl Drop for Exclusive<'_> {
    fn drop(&mut self) {
        let claim = std::mem::take(&mut self.cache.claim);
        self.cache.context.last_ended_claim.store(claim, Ordering::Release);
    }
}

impl CacheRef {
    pub fn read<T>(&self, read: impl FnOnce(&Cache) -> T) -> T {
        read(&self.shared())
    }

    pub(super) fn shared(&self) -> Shared<'_> {
        Shared { cache: self.0.cache.read(), _watch: PanicWatch(self.context()) }
    }

    /// No handle on a scene may be dropped inside, since that takes the same lock.
    pub fn write<T>(&self, write: impl FnOnce(&mut Cache) -> T) -> T {
        write(&mut self.exclusive())
    }

    pub fn exclusive(&self) -> Exclusive<'_> {
        let mut cache = self.0.cache.write();
        cache.claim = self.context().last_ended_claim.load(Ordering::Relaxed) + 1;
        Exclusive { _watch: PanicWatch(self.context()), cache }
    }
}

impl Cache {
    /// While the cache is held alone, this claims the collection.
    pub fn lock_live(&self, index: CollectionIndex) -> MutexGuard<'_, Live> {
        let mut live = self[index].live.lock();
        live.claim = live.claim.max(self.claim);
        live
    }

    /// Everything in the collection has its record.
    pub fn lock(&self, index: CollectionIndex) -> MappedMutexGuard<'_, Collection> {
        let mut collection = self.peek(index);
        collection.record_spawns();
        collection
    }

    /// As `lock`, for a caller that needs no record or UUID lookup of a spawn, and so leaves spawns unrecorded.
    pub fn peek(&self, index: CollectionIndex) -> MappedMutexGuard<'_, Collection> {
        MutexGuard::map(self.lock_live(index), |live| &mut live.collection)
    }
}

impl CollectionRef {
    /// The collection is `&mut` for its lazy indexes and for runtime writes; its layer changes only in `edit`.
    pub fn read<T>(&self, read: impl FnOnce(&Schema, &mut Collection) -> T) -> T {
        self.peek(|schema, collection| {
            collection.record_spawns();
            read(schema, collection)
        })
    }

    /// As `read`, for a caller that needs no record or UUID lookup of a spawn, and so leaves spawns unrecorded.
    #[inline]
    pub fn peek<T>(&self, read: impl FnOnce(&Schema, &mut Collection) -> T) -> T {
        self.read_live(|live| read(&live.schema, &mut live.collection))
    }

    /// Spawns may be unrecorded.
    #[inline]
    pub fn read_live<T>(&self, read: impl FnOnce(&mut Live) -> T) -> T {
        let context = self.cache().context();
        let mut live = self.open().live.lock();
        if live.claim > context.last_ended_claim.load(Ordering::Acquire) {
            drop(live);
            let _no_exclusive_edit = self.cache().0.cache.read();
            live = self.open().live.lock();
        }
        let _watch = PanicWatch(context);
        read(&mut live)
    }
}
