//! The prefabs that a project has but that may not be loaded: those with a known file, and those in packs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use uuid::Uuid;

use super::Directory;
use crate::base::platform::paths::folded;
use crate::base::{Result, fail, quoted};
use crate::format::PrefabHead;
use crate::identity::PrefabKey;

#[derive(Default)]
pub struct Catalog {
    pub prefabs: Directory<KnownPrefab>,
    pub packed: HashMap<Uuid, Packed>,
    /// Each path that a prefab's file has had, by its spelling in one case.
    by_folded_path: HashMap<String, PathBuf>,
}

#[derive(Clone, PartialEq)]
pub struct KnownPrefab {
    pub id: Uuid,
    /// As its file has it, without the model.
    pub head: PrefabHead,
    /// Empty for a prefab that is only in a pack.
    pub path: PathBuf,
}

/// The binary file of a prefab that came in a pack.
pub struct Packed {
    /// How a message names the pack.
    pub pack: Arc<str>,
    pub bytes: Arc<[u8]>,
}

impl KnownPrefab {
    pub fn is_packed(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    pub fn describe(&self) -> String {
        quoted(&self.path).to_string()
    }
}

impl Catalog {
    /// As `note`, but it fails if another file has the UUID or key. A prefab that has only the key in common is listed
    /// all the same, by its UUID alone, so that its instances find it.
    pub fn add(&mut self, known: KnownPrefab) -> Result<()> {
        self.by_folded_path.insert(folded(&known.path), known.path.clone());
        let by_id = self.prefabs.by_id(known.id).map(|other| (other, format!("the UUID {}", known.id)));
        let key = &known.head.key;
        let by_key = self.prefabs.by_current_key(key).map(|other| (other, format!("the key {key:?}")));
        if let Some((other, claim)) = by_id.or(by_key).filter(|(other, _)| other.path != known.path) {
            let (is_copy, first) = (other.id == known.id, self.describe(other));
            let message = format!("{first} and {} both claim {claim}; the first has it", known.describe());
            if !is_copy {
                self.prefabs.insert_keyless(known.id, known);
            }
            fail!(Conflict, "{message}, until `prefabric check --fix` gives the other its own");
        }
        self.note(known);
        Ok(())
    }

    /// Remembers where a prefab's file is, so that it can be loaded again after it is unloaded.
    pub fn note(&mut self, known: KnownPrefab) {
        let has_lost_key = self.has_lost_key(known.id, &known.head.key);
        self.unlist(known.id);
        self.by_folded_path.insert(folded(&known.path), known.path.clone());
        match has_lost_key {
            true => self.prefabs.insert_keyless(known.id, known),
            false => self.prefabs.insert(known.id, &known.head.clone(), known),
        }
    }

    /// Whether this prefab's file has this key, and another file has won it.
    pub fn has_lost_key(&self, id: Uuid, key: &PrefabKey) -> bool {
        self.prefabs.is_keyless(id)
            && self.prefabs.by_id(id).is_some_and(|known| known.head.key == *key)
            && self.prefabs.by_current_key(key).is_some()
    }

    /// A path of a prefab's file, now or earlier, that differs from this one in case at most.
    pub fn namesake_of(&self, path: &Path) -> Option<PathBuf> {
        self.by_folded_path.get(&folded(path)).cloned()
    }

    pub fn forget(&mut self, id: Uuid) {
        self.unlist(id);
        self.packed.remove(&id);
    }

    fn unlist(&mut self, id: Uuid) {
        if let Some(head) = self.prefabs.by_id(id).map(|known| known.head.clone()) {
            self.prefabs.remove(id, &head);
        }
    }

    pub fn packed(&self, known: &KnownPrefab) -> Option<&Packed> {
        self.packed.get(&known.id).filter(|_| known.is_packed())
    }

    /// How a message names its file or its pack.
    pub fn describe(&self, known: &KnownPrefab) -> String {
        self.packed(known).map_or_else(|| known.describe(), |packed| packed.pack.to_string())
    }
}
