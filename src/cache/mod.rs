//! What spans prefabs and scenes: finding them, locking them, editing several at once, propagation and undo.
//!
//! | Term | Meaning |
//! |---|---|
//! | Open collection | A scene or prefab that the cache holds |
//! | Context | What a cache was made with. Reading it takes no lock |
//! | Catalog | The prefabs that have a known file or are in a pack, loaded or not |
//! | Listed | Of a loaded prefab: its UUID and keys find it. Deleting it, or undoing its making, takes that away |
//! | Revision | A number that names one state of a collection's layer |
//! | Propagation | Bringing a prefab's changes to every prefab and scene that uses it |
//! | Claim | An exclusive edit's mark on a collection, which makes its readers wait for the end of the edit |
//! | Inverse | What takes back one commit, or one change to the directory |
//! | Undo step | The inverses of one call or transaction |
//!
//! | To change | Call | It holds |
//! |---|---|---|
//! | One scene or prefab | `CollectionRef::edit` | The cache, shared for a scene; and that collection |
//! | Several, or the directory | `Cache::edit`, then `Edit::on` for each | The cache alone |

mod attachments;
mod catalog;
mod commands;
mod context;
mod dependencies;
mod directory;
mod edit;
mod file_changes;
mod file_state;
mod flat_template;
mod handles;
mod history;
mod library;
mod locks;
mod open_collection;
mod operations;
mod patches;
mod propagation;
mod provenance;
mod queries;
mod registry;
mod restructuring;
mod spawning;
mod transactions;
mod undo_step;
mod validate;

use std::sync::Arc;

pub use attachments::{Attachment, Attachments};
pub use catalog::{Catalog, KnownPrefab, Packed};
pub use commands::Commands;
pub use context::{CacheOptions, Context, Reader};
pub use dependencies::post_order;
pub use directory::Directory;
pub use edit::Edit;
pub use file_changes::Whereabouts;
pub use file_state::FileState;
pub use flat_template::FlatTemplate;
pub use handles::{CacheRef, CollectionRef, View};
use hashbrown::HashMap;
pub use history::Direction;
pub use open_collection::{Live, OpenCollection};
use parking_lot::Mutex;
pub use queries::QueryRef;
pub use registry::{LockedTypes, Types};
use slab::Slab;
pub use undo_step::UndoStep;
use uuid::Uuid;

use self::history::{History, Recording};
use self::propagation::Pending;
use crate::base::{Result, fail};
use crate::collection::{CollectionIndex, Usage};
use crate::format::PrefabHead;
use crate::identity::{PrefabKey, PrefabRef};
use crate::schema::Schema;

/// The scenes and prefabs of one project.
pub struct Cache {
    pub schema: Arc<Schema>,
    pub context: Arc<Context>,
    pub catalog: Catalog,
    collections: Slab<Arc<OpenCollection>>,
    /// The listed prefabs.
    loaded: Directory<CollectionIndex>,
    /// References that name a missing prefab, and must not fall back on this one although it has their key.
    refused_fallbacks: HashMap<PrefabRef, CollectionIndex>,
    /// The loaded patches of each prefab in the order of their loading, listed or not.
    patches: HashMap<Uuid, Vec<CollectionIndex>>,
    usage: Usage,
    pending: Pending,
    history: Mutex<History>,
    /// A copy of `History::recording`, so that edits which are not recorded share no lock.
    recording: Recording,
    /// The number of the exclusive edit that holds the cache, or zero while it is shared.
    claim: u64,
}

impl std::ops::Index<CollectionIndex> for Cache {
    type Output = Arc<OpenCollection>;

    fn index(&self, index: CollectionIndex) -> &Arc<OpenCollection> {
        &self.collections[index.index()]
    }
}

impl Cache {
    fn new(schema: Arc<Schema>, context: Arc<Context>, catalog: Catalog) -> Self {
        let (collections, loaded, refused_fallbacks, usage, pending, history, recording) = Default::default();
        Self {
            schema,
            context,
            catalog,
            collections,
            loaded,
            refused_fallbacks,
            usage,
            pending,
            history,
            recording,
            patches: HashMap::new(),
            claim: 0,
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (CollectionIndex, &Arc<OpenCollection>)> {
        self.collections.iter().map(|(index, open)| (CollectionIndex::new(index), open))
    }

    pub fn loaded(&self) -> &Directory<CollectionIndex> {
        &self.loaded
    }

    pub fn prefab(&self, id: Uuid) -> Option<&Arc<OpenCollection>> {
        self.loaded.by_id(id).map(|index| &self[*index])
    }

    /// The loaded prefab that an instance with this reference gets: by UUID, then key, then former key.
    pub fn resolve(&self, prefab: &PrefabRef) -> Option<CollectionIndex> {
        let by_key =
            || self.loaded.by_key(&prefab.key).filter(|found| self.refused_fallbacks.get(prefab) != Some(found));
        self.loaded.by_id(prefab.id).or_else(by_key).copied()
    }

    /// False for a scene, and for a prefab that has been deleted or whose making has been undone.
    pub fn is_listed(&self, index: CollectionIndex) -> bool {
        self.loaded.by_id(self[index].id) == Some(&index)
    }

    /// Fails if a loaded prefab or a file of the project, other than this prefab itself, has the key.
    pub fn check_key_is_free(&self, id: Uuid, key: &PrefabKey, claimant: &str) -> Result<()> {
        if self.catalog.has_lost_key(id, key) {
            return Ok(());
        }
        let loaded = self.loaded.holders(key).map(|index| &self[*index]).find(|holder| holder.id != id);
        let unloaded = || self.catalog.prefabs.holders(key).find(|it| it.id != id && self.prefab(it.id).is_none());
        match loaded.map(|holder| holder.describe()).or_else(|| Some(self.catalog.describe(unloaded()?))) {
            Some(holder) => fail!(Conflict, "{claimant} and {holder} both claim the key {key:?}"),
            None => Ok(()),
        }
    }

    /// Takes a collection in. Its instances may have been built from templates that have changed since.
    fn insert(&mut self, open: OpenCollection) -> CollectionIndex {
        let index = CollectionIndex::new(self.collections.insert(Arc::new(open)));
        self.lock(index).join(&self.usage, index);
        let used: Vec<PrefabRef> = self.lock(index).prefabs().map(|(prefab, ..)| prefab.clone()).collect();
        for prefab in used {
            self.pending.outdate(index, prefab);
        }
        if let Some(head) = self[index].head() {
            if let Some(target) = &head.patches {
                self.patches.entry(target.id).or_default().push(index);
            }
            self.relist(index, None, Some(&head));
        }
        index
    }

    /// The caller drops the collection, which may be large, once it has let go of the cache.
    fn remove(&mut self, index: CollectionIndex) -> Arc<OpenCollection> {
        if let Some(head) = self[index].head().filter(|_| self.is_listed(index)) {
            self.relist(index, Some(&head), None);
        }
        if let Some(target) = self[index].head().and_then(|head| head.patches.clone()) {
            self.patches.entry(target.id).or_default().retain(|patch| *patch != index);
        }
        self.forget_history_of(index);
        self.history.get_mut().excluded.remove(&index);
        self.peek(index).leave();
        self.pending.forget(index);
        self.refused_fallbacks.retain(|_, target| *target != index);
        self.collections.remove(index.index())
    }

    /// Changes how a prefab is listed. The instances that then find another prefab, or none, await propagation.
    fn relist(&mut self, index: CollectionIndex, old: Option<&PrefabHead>, new: Option<&PrefabHead>) {
        let id = self[index].id;
        let uses = self.usage.naming(id, old.into_iter().chain(new).flat_map(PrefabHead::keys));
        let before: Vec<_> = uses.iter().map(|(_, prefab)| self.resolve(prefab)).collect();
        if let Some(old) = old {
            self.loaded.remove(id, old);
        }
        match new {
            Some(new) if self.catalog.has_lost_key(id, &new.key) => self.loaded.insert_keyless(id, index),
            Some(new) => self.loaded.insert(id, new, index),
            None => {}
        }
        for (user, prefab) in self.uses_of_patch(index) {
            self.pending.outdate(user, prefab);
        }
        for ((user, prefab), before) in uses.into_iter().zip(before) {
            if self.resolve(&prefab) != before {
                self.pending.outdate(user, prefab);
            }
        }
    }
}
