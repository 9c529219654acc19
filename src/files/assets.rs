//! What an asset browser does: listing, deleting and moving prefabs, and cloning a scene.

use std::path::{Path, PathBuf};

use uuid::Uuid;

use crate::base::{Entry, EntryKind, OrderBy, Report, Result, fail, files, quoted};
use crate::cache::{CacheRef, CollectionRef, KnownPrefab, OpenCollection, Whereabouts};
use crate::edit::with_new_uuids;
use crate::format::PrefabHead;
use crate::identity::PrefabKey;

pub struct Listed {
    pub id: Uuid,
    pub key: PrefabKey,
    /// `None` for one that has never been saved, or comes from a pack or the host.
    pub path: Option<PathBuf>,
    pub is_loaded: bool,
    pub is_patch: bool,
    pub is_unsaved: bool,
    pub is_file_missing: bool,
    /// Whether another file has its key, so that only its UUID finds it.
    pub is_key_taken: bool,
}

impl CacheRef {
    /// The prefabs that are loaded or have a known file, by key. It loads none.
    pub fn prefabs(&self) -> Vec<Listed> {
        let mut prefabs: Vec<Listed> = self.read(|cache| {
            let listed = |id, head: &PrefabHead, path: Option<PathBuf>| Listed {
                id,
                key: head.key.clone(),
                path,
                is_patch: head.patches.is_some(),
                is_loaded: cache.prefab(id).is_some(),
                is_unsaved: cache.prefab(id).is_some_and(|open| open.needs_saving()),
                is_file_missing: false,
                is_key_taken: cache.catalog.prefabs.is_keyless(id),
            };
            let loaded = cache.loaded().values().map(|index| &cache[*index]);
            let loaded = loaded.filter_map(|open| Some(listed(open.id, &*open.head()?, open.path())));
            let unloaded = cache.catalog.prefabs.values().filter(|known| cache.prefab(known.id).is_none());
            let path_of = |known: &KnownPrefab| (!known.is_packed()).then(|| known.path.clone());
            loaded.chain(unloaded.map(|known| listed(known.id, &known.head, path_of(known)))).collect()
        });
        for prefab in &mut prefabs {
            prefab.is_file_missing = prefab.path.as_deref().is_some_and(files::is_vacant) && !prefab.is_unsaved;
        }
        prefabs.order_by(|a, b| (&a.key, a.id).cmp(&(&b.key, b.id)));
        prefabs
    }

    pub fn listing(&self) -> Report {
        let entry = |Listed { id, key, .. }| Entry {
            other: id,
            path: key.as_str().into(),
            ..Entry::new(EntryKind::Prefab, format!("{key:?}"))
        };
        self.prefabs().into_iter().map(entry).collect()
    }
}

impl CollectionRef {
    /// Deletes a prefab and its file. The report warns of each prefab and scene that uses it, loaded or not.
    pub fn delete(&self) -> Result<Report> {
        let _saving = self.cache().context().saving.lock();
        self.cache().follow_moved_files(std::slice::from_ref(self));
        self.check_file_is_unchanged()?;
        let users = self.dependents(true);
        self.cache().edit(|edit| {
            let prefab = edit.cache.placeable(self.index())?;
            if edit.cache.catalog.packed.contains_key(&prefab.id) {
                fail!(Refused, "prefab {:?} is in a pack, and cannot be deleted from that", prefab.key);
            }
            edit.delete_prefab(self.index())
        })?;
        let warn = |user: Entry| match user.other.is_nil() {
            true => user,
            false => Entry {
                count: user.count,
                other: user.other,
                path: user.path,
                ..Entry::warning(format!("{} used it", user.message))
            },
        };
        Ok(users.into_iter().map(warn).collect())
    }

    /// Moves a prefab's file, and saves nothing. One that has no file yet will be saved there.
    pub fn move_file(&self, path: &Path) -> Result<()> {
        let (context, path) = (self.cache().context(), files::resolved(path));
        if context.folder.is_some() && !(context.lists(&path) && files::ends_in(&path, "prefab")) {
            fail!(
                InvalidArgument,
                "the project would not find {}: it must be a .prefab file in the project's folder",
                quoted(&path)
            );
        }
        let _saving = context.saving.lock();
        self.cache().follow_moved_files(std::slice::from_ref(self));
        self.cache().edit(|edit| {
            edit.cache.placeable(self.index())?;
            match self.open().path() {
                Some(own) if own == path => Ok(()),
                _ => edit.set_file(self.index(), Whereabouts { path: Some(path), ..Whereabouts::default() }),
            }
        })
    }

    /// A new scene with no file, in which every object and component has a new UUID.
    pub fn clone_scene(&self) -> Result<CollectionRef> {
        if self.open().is_prefab() {
            fail!(WrongType, "{} is not a scene; a prefab is copied under a new key", self.open().describe());
        }
        let cloned = self.cache().open_by(|edit| {
            let cache = &*edit.cache;
            let records = with_new_uuids(&cache.lock(self.index()), || cache.context.uuids.next());
            let index = edit.add(OpenCollection::new(cache.context.uuids.next(), None, cache.schema.clone()))?;
            edit.fill_scene(index, records).map(|()| (index, ()))
        });
        cloned.map(|(scene, ())| scene)
    }
}
