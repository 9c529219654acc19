//! A type registry, and the caches that use it.

use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard, RwLock};

use super::handles::CacheOwner;
use super::{Attachments, CacheRef};
use crate::schema::Schema;

#[derive(Clone)]
pub struct Types(Arc<Registry>);

struct Registry {
    schema: RwLock<Arc<Schema>>,
    /// Locked for the whole of a type change, which must reach every cache at once.
    caches: Mutex<Vec<Weak<CacheOwner>>>,
    attachments: Attachments,
}

/// A registry in which no type changes and no cache is made, other than through this.
pub struct LockedTypes<'a> {
    registry: &'a Registry,
    caches: MutexGuard<'a, Vec<Weak<CacheOwner>>>,
}

/// A registry of its own, with no caches.
impl From<Arc<Schema>> for Types {
    fn from(schema: Arc<Schema>) -> Self {
        Self(Arc::new(Registry {
            schema: RwLock::new(schema),
            caches: Mutex::default(),
            attachments: Attachments::default(),
        }))
    }
}

impl Types {
    pub fn schema(&self) -> Arc<Schema> {
        self.0.schema.read().clone()
    }

    pub fn attachments(&self) -> &Attachments {
        &self.0.attachments
    }

    pub fn lock(&self) -> LockedTypes<'_> {
        LockedTypes { registry: &self.0, caches: self.0.caches.lock() }
    }
}

impl LockedTypes<'_> {
    pub fn schema(&self) -> Arc<Schema> {
        self.registry.schema.read().clone()
    }

    /// The caller holds every one of `caches` alone, and gives them the schema too.
    pub fn set_schema(&self, schema: Arc<Schema>) {
        *self.registry.schema.write() = schema;
    }

    /// A cache in which a call has panicked is left out. It keeps the types that it has, to be saved with.
    pub fn caches(&self) -> Vec<CacheRef> {
        let caches = self.caches.iter().filter_map(Weak::upgrade).map(CacheRef);
        caches.filter(|cache| cache.context().check_sound().is_ok()).collect()
    }

    pub(super) fn add(&mut self, cache: &CacheRef) {
        // Freed caches are dropped from the list only when it would have to grow.
        if self.caches.len() == self.caches.capacity() {
            self.caches.retain(|cache| cache.strong_count() > 0);
        }
        self.caches.push(Arc::downgrade(&cache.0));
    }
}
