//! The prefabs and scenes of one project, and how they depend on each other.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use hashbrown::{HashMap, HashSet};
use parking_lot::{Mutex, MutexGuard};
use slab::Slab;
use uuid::Uuid;

use crate::base::{Limits, Result, fail};
use crate::cache::handles::Owner;
use crate::cache::history::History;
use crate::collection::{Collection, Env, Inside, Library, Numbering, Template, TouchedTypes, Usage, Use};
use crate::edit::{Prefabs, compile};
use crate::files::folder::Folder;
use crate::files::watch::Synced;
use crate::format::{Form, PrefabHead};
use crate::game::play::Play;
use crate::identity::{KeyRules, PrefabKey, PrefabRef, UuidSource};
use crate::model::meshes::Meshes;
use crate::schema::Schema;

pub struct Cache {
    pub schema: Arc<Schema>,
    pub entries: Slab<OpenCollection>,
    pub limits: Limits,
    pub uuids: UuidSource,
    pub key_rules: KeyRules,
    pub folder: Folder,
    pub open_views: AtomicUsize,
    pub history: Mutex<History>,
    /// A copy of `History::is_recording`, so that edits of different scenes share no lock while it is false.
    pub is_recording: bool,
    /// Prefabs whose changes wait for the end of the transaction to propagate.
    pub deferred: Vec<usize>,
    pub loaded: Directory<usize>,
    pub usage: Usage,
    pub meshes: Meshes,
}

/// A scene, or a prefab.
pub struct OpenCollection {
    pub id: Uuid,
    pub collection: Mutex<Collection>,
    pub prefab: Option<Prefab>,
    pub play: Mutex<Play>,
    pub file: Mutex<Option<(PathBuf, Form)>>,
    /// Tells the bytes that it was loaded from or saved as, for when they are loaded again without a path.
    pub digest: Mutex<Option<Uuid>>,
    pub synced: Mutex<Synced>,
    /// Names the state of the layer. Each edit gives it a new value, and undo an earlier one.
    pub edits: AtomicU64,
    edits_made: AtomicU64,
    pub saved_edits: AtomicU64,
    /// The host's handle on it, if the host has one.
    pub owner: Mutex<Weak<Owner>>,
}

pub struct Prefab {
    pub head: PrefabHead,
    pub compiled: Mutex<Compiled>,
}

pub struct Compiled {
    pub numbering: Numbering,
    /// Made when something first needs it, so editing a prefab that has no instances compiles nothing.
    pub template: Option<Arc<Template>>,
}

/// Finds prefabs by UUID, then key, then former key.
#[derive(Clone)]
pub struct Directory<T> {
    by_id: HashMap<Uuid, T>,
    by_key: HashMap<PrefabKey, Uuid>,
    by_former_key: HashMap<PrefabKey, Vec<Uuid>>,
}

impl<T> Default for Directory<T> {
    fn default() -> Self {
        Self { by_id: HashMap::new(), by_key: HashMap::new(), by_former_key: HashMap::new() }
    }
}

impl<T> Directory<T> {
    pub fn by_id(&self, id: Uuid) -> Option<&T> {
        self.by_id.get(&id)
    }

    pub fn by_current_key(&self, key: &PrefabKey) -> Option<&T> {
        self.by_id(*self.by_key.get(key)?)
    }

    pub fn by_key(&self, key: &PrefabKey) -> Option<&T> {
        self.by_current_key(key).or_else(|| self.by_id(*self.by_former_key.get(key)?.iter().min()?))
    }

    pub fn find(&self, prefab: &PrefabRef) -> Option<&T> {
        self.by_id(prefab.id).or_else(|| self.by_key(&prefab.key))
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.by_id.values()
    }

    pub fn insert(&mut self, id: Uuid, head: &PrefabHead, value: T) {
        self.by_id.insert(id, value);
        self.by_key.insert(head.key.clone(), id);
        for key in &head.former_keys {
            self.by_former_key.entry(key.clone()).or_default().push(id);
        }
    }

    pub fn remove(&mut self, id: Uuid, head: &PrefabHead) {
        self.by_id.remove(&id);
        self.by_key.remove(&head.key);
        for key in &head.former_keys {
            if let Some(holders) = self.by_former_key.get_mut(key) {
                holders.retain(|holder| *holder != id);
            }
        }
    }
}

impl OpenCollection {
    pub fn new(id: Uuid, head: Option<PrefabHead>) -> Self {
        let collection = Mutex::new(Collection::new(head.as_ref().map(|head| Inside { prefab: id, root: head.root })));
        let compiled = |root| Mutex::new(Compiled { numbering: Numbering::new(root), template: None });
        let prefab = head.map(|head| Prefab { compiled: compiled(head.root), head });
        let (file, digest, synced, edits, edits_made, saved_edits, owner) = Default::default();
        Self {
            id,
            collection,
            prefab,
            play: Mutex::default(),
            file,
            digest,
            synced,
            edits,
            edits_made,
            saved_edits,
            owner,
        }
    }

    pub fn reference(&self) -> Option<PrefabRef> {
        self.prefab.as_ref().map(|prefab| PrefabRef { id: self.id, key: prefab.head.key.clone() })
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.file.lock().as_ref().map(|(path, _)| path.clone())
    }

    pub fn is_game(&self) -> bool {
        self.play.lock().game.is_some()
    }

    /// Returns the state before. The caller has the collection, or the cache, to itself.
    pub fn note_edit(&self) -> u64 {
        let (before, now) = (self.edits.load(Ordering::Relaxed), self.edits_made.load(Ordering::Relaxed) + 1);
        self.edits_made.store(now, Ordering::Relaxed);
        self.edits.store(now, Ordering::Relaxed);
        before
    }

    pub fn is_unsaved(&self) -> bool {
        self.edits.load(Ordering::Relaxed) != self.saved_edits.load(Ordering::Relaxed)
    }

    /// How a message names it.
    pub fn describe(&self) -> String {
        match (&self.prefab, self.path()) {
            (Some(prefab), Some(path)) => format!("prefab {:?} ({path:?})", prefab.head.key),
            (Some(prefab), None) => format!("prefab {:?}", prefab.head.key),
            (None, Some(path)) => format!("scene {path:?}"),
            (None, None) => "a scene that has no file".into(),
        }
    }
}

impl Cache {
    pub fn env(&self) -> Env<'_> {
        Env { schema: &self.schema, library: self, limits: &self.limits }
    }

    pub fn prefab(&self, id: Uuid) -> Option<&OpenCollection> {
        self.loaded.by_id(id).map(|slot| &self.entries[*slot])
    }

    /// Fails if a loaded prefab or a file of the project, other than this prefab itself, has the key.
    pub fn check_key_is_free(&self, id: Uuid, key: &PrefabKey, claimant: &str) -> Result<()> {
        let loaded = self.loaded.by_current_key(key).map(|slot| &self.entries[*slot]).filter(|holder| holder.id != id);
        let on_disk = self
            .folder
            .prefabs
            .by_current_key(key)
            .filter(|listed| listed.id != id && self.prefab(listed.id).is_none());
        match loaded.map(OpenCollection::describe).or_else(|| on_disk.map(|listed| self.folder.describe(listed))) {
            Some(holder) => fail!(Conflict, "{claimant} and {holder} both claim the key {key:?}"),
            None => Ok(()),
        }
    }

    /// False for a scene, and for a prefab whose making has been undone.
    pub fn is_listed(&self, slot: usize) -> bool {
        self.loaded.by_id(self.entries[slot].id) == Some(&slot)
    }

    pub fn insert(&mut self, mut entry: OpenCollection) -> usize {
        entry.collection.get_mut().join(&self.usage, self.entries.vacant_key().into());
        if let Some(prefab) = &entry.prefab {
            self.loaded.insert(entry.id, &prefab.head, self.entries.vacant_key());
        }
        self.entries.insert(entry)
    }

    pub fn remove(&mut self, slot: usize) -> OpenCollection {
        let (is_listed, entry) = (self.is_listed(slot), self.entries.remove(slot));
        self.history.get_mut().forget(slot);
        self.deferred.retain(|other| *other != slot);
        for prefab in entry.prefab.iter().filter(|_| is_listed) {
            self.loaded.remove(entry.id, &prefab.head);
        }
        entry
    }

    /// The loaded prefabs that it has instances of.
    pub fn dependencies(&self, slot: usize) -> Vec<usize> {
        self.entries[slot]
            .collection
            .lock()
            .prefabs()
            .filter_map(|(prefab, ..)| self.loaded.find(prefab).copied())
            .collect()
    }

    /// The entries that have instances of a prefab, each with how it names that.
    pub(crate) fn uses_of(&self, slot: usize) -> Vec<Use> {
        let entry = &self.entries[slot];
        let Some(Prefab { head, .. }) = &entry.prefab else { return Vec::new() };
        let mut uses = self.usage.naming(entry.id, head.former_keys.iter().chain([&head.key]));
        uses.retain(|(_, prefab)| self.loaded.find(prefab) == Some(&slot));
        uses
    }

    pub(crate) fn users(&self, slot: usize) -> Vec<usize> {
        self.uses_of(slot).into_iter().map(|(user, _)| user.index()).collect()
    }

    /// These entries and all that depend on them, each after the ones that it uses.
    pub fn with_dependents(&self, slots: &[usize]) -> Vec<usize> {
        let mut order = post_order(slots.iter().copied(), |slot| self.users(slot));
        order.reverse();
        order
    }
}

/// Everything reachable from `starts`, each after what it leads to.
pub fn post_order(starts: impl IntoIterator<Item = usize>, mut next: impl FnMut(usize) -> Vec<usize>) -> Vec<usize> {
    let mut stack: Vec<(usize, bool)> = starts.into_iter().map(|start| (start, false)).collect();
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    while let Some((node, expanded)) = stack.pop() {
        if expanded {
            order.push(node);
        } else if seen.insert(node) {
            stack.push((node, true));
            stack.extend(next(node).into_iter().map(|node| (node, false)));
        }
    }
    order
}

impl Library for Cache {
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        let entry = &self.entries[*self.loaded.find(prefab)?];
        let compiled = &entry.prefab.as_ref()?.compiled;
        if let Some(template) = &compiled.lock().template {
            return Some(template.clone());
        }
        let inside = entry.collection.lock();
        let Compiled { numbering, template } = &mut *compiled.lock();
        Some(template.get_or_insert_with(|| Arc::new(compile(&self.schema, &inside, numbering))).clone())
    }
}

impl Prefabs for Cache {
    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn uuids(&self) -> &UuidSource {
        &self.uuids
    }

    fn inside(&self, prefab: Uuid) -> Option<MutexGuard<'_, Collection>> {
        Some(self.prefab(prefab)?.collection.lock())
    }

    fn key_of(&self, prefab: Uuid) -> Option<PrefabKey> {
        let loaded = self.prefab(prefab).and_then(OpenCollection::reference).map(|prefab| prefab.key);
        loaded.or_else(|| Some(self.folder.prefabs.by_id(prefab)?.head.key.clone()))
    }

    fn past_members(&self, prefab: Uuid) -> Vec<Uuid> {
        let prefab = self.prefab(prefab).and_then(|entry| entry.prefab.as_ref());
        prefab.map(|prefab| prefab.compiled.lock().numbering.known().collect()).unwrap_or_default()
    }

    fn check_nesting(&self, outer: Uuid, inner: &PrefabRef) -> Result<()> {
        let (Some(&outer), Some(&inner)) = (self.loaded.by_id(outer), self.loaded.find(inner)) else { return Ok(()) };
        let mut held_by = HashMap::new();
        let reached = post_order([inner], |slot| {
            let used = if slot == outer { Vec::new() } else { self.dependencies(slot) };
            for used in &used {
                _ = held_by.try_insert(*used, slot);
            }
            used
        });
        if reached.contains(&outer) {
            let chain =
                std::iter::successors(Some(outer), |slot| held_by.get(slot).copied().filter(|_| *slot != inner));
            let mut keys: Vec<_> = chain
                .chain([outer])
                .filter_map(|slot| Some(format!("{:?}", self.entries[slot].reference()?.key)))
                .collect();
            keys.reverse();
            fail!(Cycle, "a prefab would be inside itself: {}", keys.join(" holds "));
        }
        Ok(())
    }

    fn check_dependents(&self, schema: &Schema, prefab: Uuid, touched_types: &TouchedTypes) -> Result<()> {
        let Some(&slot) = self.loaded.by_id(prefab).filter(|_| self.open_views.load(Ordering::Relaxed) > 0) else {
            return Ok(());
        };
        let reached = post_order([slot], |slot| self.users(slot));
        for entry in reached.into_iter().filter(|user| *user != slot).map(|user| &self.entries[user]) {
            entry
                .collection
                .lock()
                .check_not_busy(schema, touched_types)
                .map_err(|error| error.within(entry.describe()))?;
        }
        Ok(())
    }
}
