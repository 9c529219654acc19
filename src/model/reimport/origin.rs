//! What a model prefab remembers of its source. It is stored in `PrefabHead::model`.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::base::{Result, fail};
use crate::format::PrefabHead;
use crate::model::{Baseline, Document, Fingerprint, Identities, KnownMaterial, Tombstones};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelOrigin {
    /// The model's file. It is absolute in a cache, and relative to the prefab's own file once saved.
    pub source: Option<String>,
    /// `None` follows the model's default scene.
    pub scene: Option<ChosenScene>,
    pub fingerprint: Fingerprint,
    pub ids: Identities,
    pub imported: Baseline,
    #[serde(default, skip_serializing_if = "Tombstones::is_empty")]
    pub gone: Tombstones,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<KnownMaterial>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChosenScene {
    pub index: u32,
    pub name: String,
}

impl ChosenScene {
    /// The same scene in a later version: by its name, or else by its index.
    pub fn find_in(&self, document: &Document) -> u32 {
        let mut namesakes = (0..).zip(&document.scenes).filter(|(_, scene)| scene.name == self.name);
        match (namesakes.next(), namesakes.next()) {
            (Some((index, _)), None) => index,
            _ => self.index,
        }
    }
}

impl ModelOrigin {
    pub fn of(head: &PrefabHead) -> Result<Self> {
        let key = &head.key;
        let origin = match head.model.as_ref().map(Self::deserialize) {
            Some(Ok(origin)) => origin,
            Some(Err(cause)) => fail!(Damaged, "the `model` of prefab {key:?} is damaged: {:?}", cause.to_string()),
            None => fail!(WrongType, "prefab {key:?} was not imported from a model"),
        };
        let (ids, prints) = (&origin.ids, &origin.fingerprint);
        let lists = [&ids.nodes, &ids.meshes, &ids.skins, &ids.animations];
        let counts = [prints.nodes.len(), prints.meshes.len(), prints.skins.len(), prints.animations.len()];
        let mut seen = hashbrown::HashSet::<Uuid>::from([Uuid::nil(), head.root]);
        if lists.map(Vec::len) != counts || !origin.all_ids().all(|id| seen.insert(id)) {
            fail!(Damaged, "the `model` of prefab {key:?} is damaged: it needs one UUID for each part");
        }
        Ok(origin)
    }

    /// The scene that was imported, in a later version. `None` for the default one.
    pub fn scene_in(&self, document: &Document) -> Option<u32> {
        self.scene.as_ref().map(|scene| scene.find_in(document))
    }

    /// The UUIDs of all the parts that the model has or once had.
    pub(super) fn all_ids(&self) -> impl Iterator<Item = Uuid> {
        let Identities { nodes, meshes, skins, animations } = &self.ids;
        let gone = self.gone.lists().into_iter().flatten().map(|part| part.id);
        [nodes, meshes, skins, animations].into_iter().flatten().copied().chain(gone)
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("an origin should be plain data")
    }
}
