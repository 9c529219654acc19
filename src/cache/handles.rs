//! What the host holds. Each handle keeps alive what it depends on, and takes the right locks.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use uuid::Uuid;

use super::{Cache, Edit, Inverse, OpenCollection, Types, post_order};
use crate::base::{self, EntryKind, Limits, Report, Result, fail};
use crate::collection::{Collection, Run};
use crate::edit::Editor;
use crate::files::folder::Folder;
use crate::identity::{KeyRules, PrefabKey, PrefabRef, UuidSource};
use crate::schema::{Schema, TypeIndex};

/// Asks the host for a prefab's file, by a UUID (nil if unknown) and a key (absent if unknown).
pub type Reader = Box<dyn Fn(Uuid, Option<&PrefabKey>) -> Result<Option<Vec<u8>>> + Send + Sync>;

#[derive(Default)]
pub struct CacheOptions {
    pub folder: Option<PathBuf>,
    pub allow_outside_folder: bool,
    pub reader: Option<Reader>,
    pub limits: Limits,
    pub uuid_seed: Option<u64>,
    pub key_rules: KeyRules,
}

#[derive(Clone)]
pub struct CacheRef(Arc<CacheOwner>);

struct CacheOwner {
    types: Types,
    slot: usize,
    reader: Option<Reader>,
}

impl Drop for CacheOwner {
    fn drop(&mut self) {
        let _cache = self.types.0.write().caches.remove(self.slot);
    }
}

impl CacheRef {
    pub fn open(types: &Types, options: CacheOptions) -> Result<(Self, Report)> {
        let CacheOptions { folder, allow_outside_folder, reader, limits, uuid_seed, key_rules } = options;
        let (folder, report) = Folder::scan(folder.as_deref(), allow_outside_folder, &limits, key_rules.clone())?;
        let (uuids, (entries, open_views, loaded, meshes)) =
            (uuid_seed.map(UuidSource::seeded).unwrap_or_default(), Default::default());
        let mut world = types.0.write();
        let cache = Cache {
            schema: world.schema.clone(),
            entries,
            limits,
            uuids,
            key_rules,
            folder,
            open_views,
            history: Default::default(),
            is_recording: false,
            deferred: Vec::new(),
            loaded,
            usage: Default::default(),
            meshes,
        };
        let slot = world.caches.insert(cache);
        drop(world);
        Ok((Self(Arc::new(CacheOwner { types: types.clone(), slot, reader })), report))
    }

    pub fn types(&self) -> &Types {
        &self.0.types
    }

    pub(crate) fn reader(&self) -> Option<&Reader> {
        self.0.reader.as_ref()
    }

    pub fn read<T>(&self, read: impl FnOnce(&Cache) -> T) -> T {
        read(&self.0.types.0.read().caches[self.0.slot])
    }

    /// No handle on a scene may be dropped inside, since that takes the same lock.
    pub(crate) fn write<T>(&self, write: impl FnOnce(&mut Cache) -> T) -> T {
        write(&mut self.0.types.0.write().caches[self.0.slot])
    }

    pub(crate) fn edit<T>(&self, edit: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.write(|cache| Edit::run(cache, edit))
    }

    /// Runs an edit that ends with a scene or prefab, and gives the host a handle on that before anyone can unload it.
    pub(crate) fn edit_to_handle<T>(
        &self,
        edit: impl FnOnce(&mut Edit) -> Result<(usize, T)>,
    ) -> Result<(CollectionRef, T)> {
        self.write(|cache| Edit::run(cache, edit).map(|(slot, value)| (self.handle_on(cache, slot), value)))
    }

    pub(crate) fn handle_on(&self, cache: &Cache, slot: usize) -> CollectionRef {
        let entry = &cache.entries[slot];
        let mut known = entry.owner.lock();
        let new = || Arc::new(Owner { cache: self.clone(), slot, is_prefab: entry.prefab.is_some() });
        let owner = known.upgrade().unwrap_or_else(new);
        *known = Arc::downgrade(&owner);
        CollectionRef(owner)
    }

    pub fn new_scene(&self) -> CollectionRef {
        self.write(|cache| {
            let slot = cache.insert(OpenCollection::new(cache.uuids.next(), None));
            self.handle_on(cache, slot)
        })
    }

    /// The prefabs that are loaded or have a known file, by key.
    pub fn listing(&self) -> Report {
        let mut prefabs: Vec<PrefabRef> = self.read(|cache| {
            let listed = cache.folder.prefabs.values().filter(|listed| cache.prefab(listed.id).is_none());
            let listed = listed.map(|listed| PrefabRef { id: listed.id, key: listed.head.key.clone() });
            cache.loaded.values().filter_map(|slot| cache.entries[*slot].reference()).chain(listed).collect()
        });
        prefabs.sort_by(|a, b| a.key.cmp(&b.key));
        let entry = |PrefabRef { id, key }| base::Entry {
            other: id,
            path: key.as_str().into(),
            ..base::Entry::new(EntryKind::Prefab, format!("{key:?}"))
        };
        prefabs.into_iter().map(entry).collect()
    }

    /// Unloads the prefabs that have no instance, no handle and, unless `discard`, no unsaved change.
    pub fn unload_unused(&self, discard: bool) -> usize {
        self.write(|cache| {
            let is_wanted = |(slot, entry): &(usize, &OpenCollection)| {
                let has_work = entry.is_unsaved() && !discard && cache.is_listed(*slot);
                entry.prefab.is_none() || entry.owner.lock().strong_count() > 0 || has_work
            };
            let wanted = cache.entries.iter().filter(is_wanted).map(|(slot, _)| slot);
            let history = cache.history.lock();
            let replayed = history
                .inverses()
                .map(Inverse::slot)
                .chain(history.prefabs().filter_map(|prefab| cache.loaded.find(prefab).copied()));
            let wanted: Vec<usize> = wanted.chain(replayed).collect();
            drop(history);
            let kept: hashbrown::HashSet<usize> =
                post_order(wanted, |slot| cache.dependencies(slot)).into_iter().collect();
            let unused: Vec<usize> =
                cache.entries.iter().map(|(slot, _)| slot).filter(|slot| !kept.contains(slot)).collect();
            for slot in &unused {
                drop(cache.remove(*slot));
            }
            cache.release_unused_meshes();
            unused.len()
        })
    }
}

/// A scene, which lives as long as its handles, or a prefab, which stays loaded at least that long.
#[derive(Clone)]
pub struct CollectionRef(Arc<Owner>);

pub struct Owner {
    cache: CacheRef,
    slot: usize,
    is_prefab: bool,
}

impl Drop for Owner {
    fn drop(&mut self) {
        if !self.is_prefab {
            // Dropped under the lock: until then it is listed as a user of its prefabs, and an edit would look for it.
            self.cache.write(|cache| drop(cache.remove(self.slot)));
            self.cache.read(Cache::release_unused_meshes);
        }
    }
}

impl CollectionRef {
    pub(crate) fn if_held(entry: &OpenCollection) -> Option<Self> {
        entry.owner.lock().upgrade().map(Self)
    }

    pub fn cache(&self) -> &CacheRef {
        &self.0.cache
    }

    pub(crate) fn slot(&self) -> usize {
        self.0.slot
    }

    pub fn is_same(&self, other: &CollectionRef) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn check_same_cache(&self, other: &CollectionRef) -> Result<()> {
        if !Arc::ptr_eq(&self.cache().0, &other.cache().0) {
            fail!(BadHandle, "{} belongs to another cache", other.entry(OpenCollection::describe));
        }
        Ok(())
    }

    pub fn entry<T>(&self, read: impl FnOnce(&OpenCollection) -> T) -> T {
        self.cache().read(|cache| read(&cache.entries[self.slot()]))
    }

    /// The collection is `&mut` for its lazy indexes and for runtime writes; its layer changes only in `edit`.
    pub fn read<T>(&self, read: impl FnOnce(&Schema, &mut Collection) -> T) -> T {
        self.cache().read(|cache| read(&cache.schema, &mut cache.entries[self.slot()].collection.lock()))
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.edit_in(|_, editor| edit(editor))
    }

    pub(crate) fn edit_in<T>(&self, edit: impl FnOnce(&Cache, &mut Editor) -> Result<T>) -> Result<T> {
        self.edit_placing(None, edit)
    }

    /// An edit that may place a prefab which the collection does not use yet.
    pub(crate) fn edit_placing<T>(
        &self,
        placed: Option<usize>,
        edit: impl FnOnce(&Cache, &mut Editor) -> Result<T>,
    ) -> Result<T> {
        let slot = self.slot();
        let needs_deferred = |cache: &Cache| {
            cache.uses_deferred(slot)
                || placed.is_some_and(|placed| cache.deferred.contains(&placed) || cache.uses_deferred(placed))
        };
        if !self.0.is_prefab {
            let world = self.cache().types().0.read();
            let cache = &world.caches[self.cache().0.slot];
            if !needs_deferred(cache) {
                return cache.edit_alone(slot, |editor| edit(cache, editor));
            }
        }
        self.cache().write(|cache| {
            if cache.history.get_mut().open.is_empty() || !self.0.is_prefab {
                return Edit::run(cache, |all| all.on_with_cache(slot, edit));
            }
            if needs_deferred(cache) {
                cache.propagate_deferred()?;
            }
            let waiting = &mut cache.deferred;
            waiting.extend((!waiting.contains(&slot)).then_some(slot));
            cache.edit_alone(slot, |editor| edit(cache, editor))
        })
    }

    /// Uses an editor for what records nothing: planning, and runtime writes.
    pub fn borrow_editor<T>(&self, borrow: impl FnOnce(&mut Editor) -> Result<T>) -> Result<T> {
        self.cache().read(|cache| cache.edit_one(self.slot(), borrow).map(|(value, _)| value))
    }

    pub fn open_view(&self, type_name: &str, writable: bool) -> Result<View> {
        self.cache().read(|cache| {
            let ty = cache.schema.get(type_name)?;
            if !ty.is_struct() {
                fail!(WrongType, "{type_name:?} is an enum, so there are no components of it");
            }
            let runs = cache.entries[self.slot()].collection.lock().open_view(ty, writable);
            cache.open_views.fetch_add(1, Ordering::Relaxed);
            Ok(View { collection: self.clone(), ty: ty.index, stride: ty.size, runs })
        })
    }
}

/// Direct access to the rows of one type, until it is dropped.
pub struct View {
    pub collection: CollectionRef,
    pub ty: TypeIndex,
    pub stride: usize,
    pub runs: Vec<Run>,
}

impl Drop for View {
    fn drop(&mut self) {
        self.collection.cache().read(|cache| {
            cache.entries[self.collection.slot()].collection.lock().close_view(self.ty);
            cache.open_views.fetch_sub(1, Ordering::Relaxed);
        });
    }
}
