//! Saving in two steps: a quick copy while the scene is held, and then the work, which needs no lock.

use std::path::Path;
use std::sync::Arc;

use parking_lot::{MappedMutexGuard, Mutex};
use uuid::Uuid;

use super::{Game, Save};
use crate::base::{Report, Result};
use crate::cache::CacheRef;
use crate::collection::{Collection, Env, Library, Snapshot, Template, TouchedTypes};
use crate::edit::{Editor, Prefabs};
use crate::format::{self, Form, Head, LayerFile, SaveHead, SavedUids};
use crate::identity::{PrefabKey, PrefabRef, UuidSource};
use crate::layer::Attr;
use crate::schema::Schema;

/// A game as it was at one moment.
pub struct GameSnapshot {
    pub(super) cache: CacheRef,
    pub(super) scene_id: Uuid,
    pub(super) scene: Mutex<Snapshot>,
    pub(super) schema: Arc<Schema>,
    pub(super) game: Arc<Game>,
    pub(super) uids: SavedUids,
    pub(super) has_poses: bool,
    /// What saving it warns of.
    pub(super) report: Report,
}

impl GameSnapshot {
    pub fn to_bytes(&self, form: Form) -> Result<(Vec<u8>, Report)> {
        let (context, Save { records, mut reverts, is_portable }) = (self.cache.context(), self.save()?);
        // The scene's UUID names no thing, so the file's mark for a portable save can stand under it.
        if is_portable {
            reverts.insert(self.scene_id, [Attr::Position].into());
        }
        let head = Head::SaveGame(SaveHead { uids: self.uids.clone(), reverts });
        let file = LayerFile { id: self.scene_id, game_version: context.key_rules.version, head, records };
        let bytes = format::write_loadable(file, form, &context.limits).map_err(|it| it.within("the save game"))?;
        Ok((bytes, self.report.clone()))
    }

    pub fn write(&self, path: &Path, form: Form) -> Result<Report> {
        self.cache.write_save_game(path, || self.to_bytes(form))
    }

    fn save(&self) -> Result<Save> {
        let (collection, prefabs) = (&mut self.scene.lock().collection, Unlocked(&self.cache, &self.schema));
        collection.try_record_spawns()?;
        if !self.has_poses {
            collection.discard_poses(&self.schema, None)?;
        }
        let env = Env { schema: &self.schema, library: &prefabs, limits: None };
        self.game.save(&Editor::new(env, &prefabs, collection))
    }
}

impl CacheRef {
    pub(super) fn write_save_game(
        &self,
        path: &Path,
        encode: impl FnOnce() -> Result<(Vec<u8>, Report)>,
    ) -> Result<Report> {
        let _saving = self.context().saving.lock();
        // A save game is no copy: it takes the place of the player's last one.
        self.context().check_sound()?;
        self.read(|cache| cache.check_path_is_free(path))?;
        let (bytes, report) = encode()?;
        format::write_file(path, &bytes).map(|()| report)
    }
}

/// The cache, locked for one question at a time. A snapshot is a scene and is never edited, so it asks no others.
struct Unlocked<'a>(&'a CacheRef, &'a Schema);

impl Library for Unlocked<'_> {
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.0.read(|cache| cache.template(prefab))
    }
}

impl Prefabs for Unlocked<'_> {
    fn schema(&self) -> &Schema {
        self.1
    }

    fn has_fine_overrides(&self) -> bool {
        self.0.context().has_fine_overrides
    }

    fn compile(&self, inside: &Collection) -> Template {
        self.0.read(|cache| cache.compile(inside))
    }
    fn uuids(&self) -> &UuidSource {
        &self.0.context().uuids
    }

    fn inside(&self, _: Uuid) -> Option<MappedMutexGuard<'_, Collection>> {
        None
    }

    fn key_of(&self, prefab: Uuid) -> Option<PrefabKey> {
        self.0.read(|cache| cache.key_of(prefab))
    }

    fn past_members(&self, prefab: Uuid) -> Vec<Uuid> {
        self.0.read(|cache| cache.past_members(prefab))
    }

    fn check_nesting(&self, outer: Uuid, inner: &PrefabRef) -> Result<()> {
        self.0.read(|cache| cache.check_nesting(outer, inner))
    }

    fn check_dependents(&self, schema: &Schema, prefab: Uuid, touched: &TouchedTypes) -> Result<()> {
        self.0.read(|cache| cache.check_dependents(schema, prefab, touched))
    }
}
