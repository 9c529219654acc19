//! A scene or prefab, as a cache holds it.

use crate::base::quoted;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use uuid::Uuid;

use super::handles::Owner;
use super::spawning::Shortcuts;
use super::{Attachments, FileState};
use crate::collection::{Collection, Inside, Numbering, Template};
use crate::edit::compile;
use crate::format::PrefabHead;
use crate::identity::PrefabRef;
use crate::schema::Schema;

pub struct OpenCollection {
    pub id: Uuid,
    /// Lock it through `Cache::lock` or `CollectionRef::read`, which know about claims.
    pub(super) live: Mutex<Live>,
    pub(super) prefab: Option<Mutex<PrefabState>>,
    pub file: Mutex<FileState>,
    pub attachments: Attachments,
    /// False for a scene that the host has left out of the history.
    pub(super) is_undoable: AtomicBool,
    /// The host's handle on it, if the host has one.
    pub(super) owner: Mutex<Weak<Owner>>,
}

/// The content of a collection, and what must be read together with it.
pub struct Live {
    pub collection: Collection,
    pub schema: Arc<Schema>,
    /// Each edit gives it a new, higher value, and undo an earlier one. It starts at zero.
    pub revision: u64,
    highest_revision: u64,
    /// The number of the last exclusive edit that locked it.
    pub(super) claim: u64,
    pub(super) shortcuts: Shortcuts,
}

/// What only a prefab has. Its lock comes after the collection's.
pub(super) struct PrefabState {
    pub head: Arc<PrefabHead>,
    pub numbering: Numbering,
    /// Made when something first needs it, so editing a prefab that has no instances compiles nothing.
    pub template: Option<Arc<Template>>,
    /// The template with its patches, as they were when something last needed that.
    pub patched: Option<Arc<Template>>,
}

impl Live {
    /// Grows with each edit of its own, and with each that had the cache to itself.
    pub(super) fn change_count(&self) -> u64 {
        self.highest_revision + self.claim
    }

    /// Gives the layer a new revision, and returns the one before.
    pub fn note_edit(&mut self) -> u64 {
        self.highest_revision += 1;
        std::mem::replace(&mut self.revision, self.highest_revision)
    }
}

impl OpenCollection {
    /// An empty scene, or with a head an empty prefab. It is filled before any cache or thread knows of it.
    pub fn new(id: Uuid, head: Option<PrefabHead>, schema: Arc<Schema>) -> Self {
        let inside =
            |head: &PrefabHead| Inside { prefab: id, root: head.root, patches: head.patches.as_ref().map(|it| it.id) };
        let collection = Collection::new(head.as_ref().map(inside));
        let state = |head: PrefabHead| PrefabState {
            numbering: Numbering::new(head.root),
            head: Arc::new(head),
            template: None,
            patched: None,
        };
        Self {
            id,
            live: Mutex::new(Live {
                collection,
                schema,
                revision: 0,
                highest_revision: 0,
                claim: 0,
                shortcuts: Shortcuts::default(),
            }),
            prefab: head.map(state).map(Mutex::new),
            file: Mutex::default(),
            attachments: Attachments::default(),
            is_undoable: AtomicBool::new(true),
            owner: Mutex::default(),
        }
    }

    pub fn live_mut(&mut self) -> &mut Live {
        self.live.get_mut()
    }

    pub fn is_prefab(&self) -> bool {
        self.prefab.is_some()
    }

    pub fn is_patch(&self) -> bool {
        self.head().is_some_and(|head| head.patches.is_some())
    }

    pub fn is_undoable(&self) -> bool {
        self.is_undoable.load(Ordering::Relaxed)
    }

    pub fn head(&self) -> Option<Arc<PrefabHead>> {
        Some(self.prefab.as_ref()?.lock().head.clone())
    }

    pub fn reference(&self) -> Option<PrefabRef> {
        Some(PrefabRef { id: self.id, key: self.prefab.as_ref()?.lock().head.key.clone() })
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.file.lock().path.clone()
    }

    pub fn is_in_play(&self) -> bool {
        self.file.lock().is_in_play
    }

    /// The caller does not hold the collection's lock.
    pub fn is_unsaved(&self) -> bool {
        let live = self.live.lock();
        live.revision != self.file.lock().saved_revision
    }

    /// Whether saving everything would write it. The caller does not hold the collection's lock.
    pub fn needs_saving(&self) -> bool {
        self.is_unsaved() || self.file.lock().is_owed_a_file
    }

    /// The template of a prefab, if it has been compiled since its shape last changed.
    pub(super) fn compiled(&self) -> Option<Arc<Template>> {
        self.prefab.as_ref()?.lock().template.clone()
    }

    /// The template of a prefab, which is compiled if need be. The caller does not hold the collection's lock.
    pub fn template(&self) -> Option<Arc<Template>> {
        let prefab = self.prefab.as_ref()?;
        self.compiled().or_else(|| {
            let live = self.live.lock();
            let PrefabState { numbering, template, .. } = &mut *prefab.lock();
            Some(template.get_or_insert_with(|| Arc::new(compile(&live.schema, &live.collection, numbering))).clone())
        })
    }

    /// Call when the template no longer is what compiling would give.
    pub fn drop_template(&self) -> Option<Arc<Template>> {
        let mut state = self.prefab.as_ref()?.lock();
        state.patched = None;
        state.template.take()
    }

    /// How a message names it.
    pub fn describe(&self) -> String {
        match (self.reference(), self.path()) {
            (Some(prefab), Some(path)) => format!("prefab {:?} ({})", prefab.key, quoted(&path)),
            (Some(prefab), None) => format!("prefab {:?}", prefab.key),
            (None, Some(path)) => format!("scene {}", quoted(&path)),
            (None, None) => "a scene that has no file".into(),
        }
    }
}
