//! State that a module further down keeps with a cache, a collection or a registry, which need not know its type.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Cache;

pub trait Attachment: Any + Send + Sync {
    /// Lets go of what no collection of the cache needs any more. The caller holds no collection's lock.
    fn release_unused(&self, _cache: &Cache) {}
}

/// One value of each type. The lock is innermost.
#[derive(Default)]
pub struct Attachments(Mutex<Vec<Arc<dyn Attachment>>>);

impl Attachments {
    pub fn get<T: Attachment + Default>(&self) -> Arc<T> {
        self.get_or(T::default)
    }

    pub fn get_or<T: Attachment>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let mut all = self.0.lock();
        let known = all.iter().find_map(|one| (one.clone() as Arc<dyn Any + Send + Sync>).downcast().ok());
        known.unwrap_or_else(|| {
            let made = Arc::new(make());
            all.push(made.clone());
            made
        })
    }
}

impl Cache {
    /// Call when collections have gone, or have lost much.
    pub fn release_unused(&self) {
        let attachments = self.context.attachments.0.lock().clone();
        for attachment in attachments {
            attachment.release_unused(self);
        }
    }
}
