//! What the host holds. Each handle keeps alive what it depends on.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use hashbrown::HashSet;
use parking_lot::RwLock;
use uuid::Uuid;

use super::{Cache, Catalog, Context, OpenCollection, Types};
use crate::base::{Result, fail};
use crate::collection::{CollectionIndex, Run};
use crate::format::PrefabHead;

use crate::schema::{TypeIndex, WORLD};

#[derive(Clone)]
pub struct CacheRef(pub(super) Arc<CacheOwner>);

pub(super) struct CacheOwner {
    types: Types,
    context: Arc<Context>,
    pub cache: RwLock<Cache>,
}

impl CacheRef {
    pub fn new(types: &Types, context: Context, catalog: Catalog) -> Self {
        let (mut locked, context) = (types.lock(), Arc::new(context));
        let cache = RwLock::new(Cache::new(locked.schema(), context.clone(), catalog));
        let this = Self(Arc::new(CacheOwner { types: types.clone(), context, cache }));
        locked.add(&this);
        this
    }

    pub fn types(&self) -> &Types {
        &self.0.types
    }

    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Call it under the lock that found or made the collection, before anyone can unload that.
    pub fn handle_on(&self, cache: &Cache, index: CollectionIndex) -> CollectionRef {
        let mut known = cache[index].owner.lock();
        let new = || Arc::new(Owner { cache: self.clone(), index, open: cache[index].clone() });
        let owner = known.upgrade().unwrap_or_else(new);
        *known = Arc::downgrade(&owner);
        CollectionRef(owner)
    }

    /// `None` for a prefab that is not listed, and for a scene with no handle left, which is being freed.
    /// Drop the handle with no lock held.
    pub fn handle_if_open(&self, cache: &Cache, index: CollectionIndex) -> Option<CollectionRef> {
        match cache[index].is_prefab() {
            true if cache.is_listed(index) => Some(self.handle_on(cache, index)),
            true => None,
            false => cache[index].owner.lock().upgrade().map(CollectionRef),
        }
    }

    pub fn new_scene(&self) -> CollectionRef {
        self.write(|cache| {
            let index = cache.insert(OpenCollection::new(cache.context.uuids.next(), None, cache.schema.clone()));
            self.handle_on(cache, index)
        })
    }

    /// Unloads the prefabs that have no instance, no handle and, unless `discard`, no unsaved change.
    pub fn unload_unused(&self, discard: bool) -> usize {
        let unloaded: Vec<_> = self.write(|cache| {
            let is_wanted = |(index, open): &(CollectionIndex, &Arc<OpenCollection>)| {
                // A host with a reader can supply again what it has taken as bytes.
                let is_unsaved =
                    || if cache.context.reader.is_some() { open.is_unsaved() } else { open.needs_saving() };
                let has_work = || !discard && cache.is_listed(*index) && is_unsaved();
                !open.is_prefab()
                    || open.owner.lock().strong_count() > 0
                    || has_work()
                    || (open.is_patch() && cache.is_listed(*index))
            };
            let wanted = cache.iter().filter(is_wanted).map(|(index, _)| index).chain(cache.needed_by_history());
            let kept: HashSet<_> = cache.with_dependencies(wanted).into_iter().collect();
            let mut unused =
                cache.with_dependents(cache.iter().map(|(index, _)| index).filter(|it| !kept.contains(it)));
            // Users go before what they use, so that none is left waiting for a prefab.
            unused.reverse();
            unused.into_iter().map(|index| cache.remove(index)).collect()
        });
        let count = unloaded.len();
        drop(unloaded);
        self.read(Cache::release_unused);
        count
    }
}

/// A scene, which lives as long as its handles, or a prefab, which stays loaded at least that long.
#[derive(Clone)]
pub struct CollectionRef(Arc<Owner>);

pub(super) struct Owner {
    cache: CacheRef,
    index: CollectionIndex,
    open: Arc<OpenCollection>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        if !self.open.is_prefab() {
            self.cache.write(|cache| cache.remove(self.index));
            // Emptied before the search for what is unused, which goes by who still shares a value.
            let collection = std::mem::take(&mut self.open.live.lock().collection);
            drop(collection);
            self.cache.read(Cache::release_unused);
        }
    }
}

impl CollectionRef {
    pub fn cache(&self) -> &CacheRef {
        &self.0.cache
    }

    pub fn index(&self) -> CollectionIndex {
        self.0.index
    }

    /// What it says may be part of an edit that another thread has yet to finish. The getters here wait for that.
    pub fn open(&self) -> &OpenCollection {
        &self.0.open
    }

    pub fn id(&self) -> Uuid {
        self.open().id
    }

    pub fn head(&self) -> Option<Arc<PrefabHead>> {
        self.read_live(|_| self.open().head())
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.read_live(|_| self.open().path())
    }

    pub fn change_count(&self) -> u64 {
        self.cache().read(|cache| cache.lock_live(self.index()).change_count())
    }

    pub fn is_unsaved(&self) -> bool {
        self.read_live(|live| live.revision != self.open().file.lock().saved_revision)
    }

    pub fn is_same(&self, other: &CollectionRef) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn check_same_cache(&self, other: &CollectionRef) -> Result<()> {
        if !Arc::ptr_eq(&self.cache().0, &other.cache().0) {
            fail!(BadHandle, "{} belongs to another cache", other.open().describe());
        }
        Ok(())
    }

    pub fn open_view(&self, type_name: &str, writable: bool) -> Result<View> {
        self.peek(|schema, collection| {
            let ty = schema.get(type_name)?;
            if !ty.is_struct() {
                fail!(WrongType, "{type_name:?} is an enum, so there are no components of it");
            }
            if ty.index == WORLD {
                fail!(WrongType, "{type_name:?} is computed for queries, so there is no view of it");
            }
            let runs = collection.open_view(ty, writable)?;
            self.cache().context().open_views.fetch_add(1, Ordering::Relaxed);
            Ok(View { collection: self.clone(), ty: ty.index, stride: ty.size, runs, writable })
        })
    }
}

/// Direct access to the rows of one type, until it is dropped.
pub struct View {
    pub collection: CollectionRef,
    pub ty: TypeIndex,
    pub stride: usize,
    pub runs: Vec<Run>,
    writable: bool,
}

impl Drop for View {
    fn drop(&mut self) {
        self.collection.peek(|_, collection| {
            collection.close_view(self.ty, self.writable);
            self.collection.cache().context().open_views.fetch_sub(1, Ordering::Relaxed);
        });
    }
}
