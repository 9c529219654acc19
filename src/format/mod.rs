//! Layers and types as text and binary.

use uuid::Uuid;

use crate::identity::PrefabKey;
use crate::layer::Records;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Text,
    Binary,
}

/// The content of a scene, prefab or save game file.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerFile {
    /// The UUID of the scene or prefab; for a save game, that of its scene.
    pub id: Uuid,
    /// The host's version when it was saved, or zero.
    pub game_version: u32,
    pub head: Head,
    pub records: Records,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Scene,
    Prefab(PrefabHead),
    SaveGame(SavedUids),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrefabHead {
    pub key: PrefabKey,
    pub former_keys: Vec<PrefabKey>,
    pub root: Uuid,
    /// What re-import needs to know about the model that the prefab came from. This module only carries it.
    pub model: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedUids {
    pub max: u32,
    /// Sorted by UID.
    pub pairs: Vec<(u32, Uuid)>,
}
