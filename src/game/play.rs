//! Scenes in play: their UIDs, and their save games. Their lock is taken after the collection's.

use std::path::Path;

use uuid::Uuid;

use crate::base::{Error, ErrorKind, Report, Result, fail, files};
use crate::cache::{Cache, CollectionRef};
use crate::collection::Collection;
use crate::edit::orphans;
use crate::files::load::{Parsed, migrated};
use crate::format::{self, Form, Head, LayerFile, SaveHead, SavedUids};
use crate::game::{Game, Save};
use crate::identity::UidRegistry;

/// What a scene has beside its layer while it is played.
#[derive(Default)]
pub struct Play {
    pub uids: UidRegistry<Uuid>,
    pub game: Option<Game>,
}

fn not_a_game() -> Error {
    Error::new(ErrorKind::Refused, "the collection holds no game; start one on the scene first")
}

impl CollectionRef {
    pub fn check_is_scene(&self) -> Result<()> {
        self.entry(|entry| match entry.prefab {
            Some(_) => fail!(WrongType, "{} is not a scene, and only a scene has games and UIDs", entry.describe()),
            None => Ok(()),
        })
    }

    pub fn with_play<T>(&self, read: impl FnOnce(&mut Collection, &mut Play) -> T) -> T {
        self.entry(|entry| read(&mut entry.collection.lock(), &mut entry.play.lock()))
    }

    pub fn start_game(&self) -> Result<Report> {
        self.check_is_scene()?;
        self.with_play(|collection, play| {
            if play.game.is_some() {
                fail!(Refused, "the collection holds a game already; load the scene again for a new one");
            }
            play.game = Some(Game::start(collection));
            Ok(())
        })?;
        let warning = "the scene has unsaved changes; they count as part of the level, so no save game will hold them";
        Ok(self.entry(|entry| entry.is_unsaved()).then(|| crate::base::Entry::warning(warning)).into_iter().collect())
    }

    /// The layer's orphans, then those of the game.
    pub fn orphans(&self) -> Report {
        self.cache().read(|cache| {
            let entry = &cache.entries[self.slot()];
            let collection = entry.collection.lock();
            let mut report = orphans(&cache.schema, &collection);
            report.extend(entry.play.lock().game.iter().flat_map(|game| game.orphans(&collection)));
            report
        })
    }

    pub fn save_game_bytes(&self, form: Form) -> Result<(Vec<u8>, Report)> {
        let (file, report, limits) = self.cache().read(|cache| {
            let entry = &cache.entries[self.slot()];
            let (file, _) = cache.edit_one(self.slot(), |editor| {
                let Play { uids, game } = &mut *entry.play.lock();
                let Save { records, reverts } = game.as_mut().ok_or_else(not_a_game)?.save(editor)?;
                let uids = SavedUids { max: uids.max(), pairs: uids.pairs().collect() };
                let head = Head::SaveGame(SaveHead { uids, reverts });
                Ok(LayerFile { id: entry.id, game_version: cache.key_rules.version, head, records })
            })?;
            Ok::<_, Error>((file, cache.unsaved_dependencies(self.slot()), cache.limits))
        })?;
        let bytes = format::write(&file, form);
        limits.check_file_size(bytes.len() as u64).map_err(|error| error.within("the save game"))?;
        Ok((bytes, report))
    }

    pub fn save_game(&self, path: &Path, form: Form) -> Result<Report> {
        self.cache().read(|cache| cache.check_path_is_free(path))?;
        let (bytes, report) = self.save_game_bytes(form)?;
        format::write_file(path, &bytes).map(|()| report)
    }

    pub fn load_game(&self, path: &Path) -> Result<Report> {
        self.install_game(self.cache().parse_path(path)?)
    }

    pub fn load_game_bytes(&self, bytes: &[u8]) -> Result<Report> {
        self.install_game(self.cache().parse(bytes, None)?)
    }

    fn install_game(&self, mut parsed: Parsed) -> Result<Report> {
        let level_instances = self.with_play(|_, play| Some(play.game.as_ref()?.instances().collect()));
        let level_instances = level_instances.ok_or_else(not_a_game)?;
        let Head::SaveGame(SaveHead { uids, reverts }) = std::mem::replace(&mut parsed.file.head, Head::Scene) else {
            fail!(WrongType, "{} is a scene or a prefab, not a save game", parsed.describe());
        };
        let scene = self.entry(|entry| entry.id);
        if parsed.file.id != scene {
            fail!(Conflict, "{} is a save of another scene: {}, not {scene}", parsed.describe(), parsed.file.id);
        }
        let uids = registry(&uids).map_err(|error| error.within(parsed.describe()))?;

        // The batch sees a scene of all the instances, and so finds their prefabs and checks their size.
        let mut save = Save { records: std::mem::replace(&mut parsed.file.records, level_instances), reverts };
        let spawns = save.records.iter().filter(|(_, record)| record.instance.is_some());
        parsed.file.records.extend(spawns.map(|(id, record)| (*id, record.clone())));
        let mut batch = self.cache().gather(parsed)?;
        self.cache().edit(|edit| {
            batch.install(edit, 1)?;
            save.migrate_reverts(&edit.cache.schema);
            save.records = migrated(&edit.cache.schema, save.records, &batch.files[0], &mut batch.report);
            let loaded = edit.on_with_cache(self.slot(), |cache, editor| {
                let mut play = cache.entries[self.slot()].play.lock();
                play.game.as_mut().ok_or_else(not_a_game)?.load(editor, &save)?;
                play.uids = uids;
                Ok(())
            });
            loaded.map_err(|error| error.within(batch.files[0].describe()))
        })?;
        // The steps before the load belong to another game, and the load itself has no inverse for UIDs.
        self.cache().write(|cache| cache.history.get_mut().forget(self.slot()));
        Ok(batch.report)
    }
}

fn registry(saved: &SavedUids) -> Result<UidRegistry<Uuid>> {
    let mut uids = UidRegistry::default();
    for (uid, uuid) in &saved.pairs {
        if let Some(other) = uids.uid(*uuid) {
            fail!(Damaged, "{uuid} has two UIDs, {other} and {uid}");
        }
        uids.register(*uuid, *uid)?;
    }
    uids.set_max(saved.max).map(|()| uids)
}

impl Cache {
    /// Fails if writing there would destroy the file of a prefab or of an open scene.
    pub(crate) fn check_path_is_free(&self, path: &Path) -> Result<()> {
        let path = files::resolved(path);
        let open = self.entries.iter().find(|(_, entry)| entry.path().as_ref() == Some(&path));
        let listed = || self.folder.prefabs.values().find(|listed| listed.path == path);
        let holder =
            open.map(|(_, entry)| entry.describe()).or_else(|| Some(format!("prefab {:?}", listed()?.head.key)));
        match holder.filter(|_| path.exists()) {
            Some(holder) => fail!(Conflict, "{path:?} is the file of {holder}, which saving would destroy"),
            None => Ok(()),
        }
    }
}
