//! Scenes in play: their UIDs, and their save games. Their lock is taken after the collection's.

use std::path::Path;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use uuid::Uuid;

use crate::base::{CollectTree, Entry, Error, ErrorKind, Report, Result, fail};
use crate::cache::{Attachment, CollectionRef, Edit};
use crate::collection::Collection;
use crate::edit::orphans;
use crate::files::{Parsed, migrate};
use crate::format::{Form, Head, SaveHead, SavedUids};
use crate::game::{Game, GameSnapshot, Save};
use crate::identity::UidRegistry;
use crate::schema::Schema;

/// What a scene has beside its layer while it is played.
#[derive(Default)]
pub struct Play {
    pub uids: UidRegistry<Uuid>,
    /// Snapshots share it.
    pub game: Option<Arc<Game>>,
    /// The types that the game's records were last brought up to.
    migrated_to: Weak<Schema>,
}

impl Attachment for PlayState {}

/// A scene's `Play`, attached to it.
#[derive(Default)]
struct PlayState(Mutex<Play>);

fn not_a_game() -> Error {
    Error::new(ErrorKind::Refused, "the collection holds no game; start one on the scene first")
}

impl CollectionRef {
    pub fn check_is_scene(&self) -> Result<()> {
        if self.open().is_prefab() {
            fail!(WrongType, "{} is not a scene, and only a scene has games and UIDs", self.open().describe());
        }
        Ok(())
    }

    fn play(&self) -> Arc<PlayState> {
        self.open().attachments.get()
    }

    /// Spawns may be unrecorded.
    pub fn with_play<T>(&self, read: impl FnOnce(&mut Collection, &mut Play) -> T) -> T {
        self.peek(|_, collection| read(collection, &mut self.play().0.lock()))
    }

    pub fn start_game(&self) -> Result<Report> {
        self.check_is_scene()?;
        self.with_play(|collection, play| {
            if play.game.is_some() {
                fail!(Refused, "the collection holds a game already; load the scene again for a new one");
            }
            collection.try_record_spawns()?;
            play.game = Some(Arc::new(Game::start(collection)));
            self.open().file.lock().is_in_play = true;
            Ok(())
        })?;
        let warning = "the scene has unsaved changes; they count as part of the level, so no save game will hold them";
        Ok(if self.is_unsaved() { vec![Entry::warning(warning)] } else { Report::new() })
    }

    /// The layer's orphans, then those of the game.
    pub fn orphans(&self) -> Report {
        self.read(|schema, collection| {
            let mut report = orphans(schema, collection);
            report.extend(self.play().0.lock().game.iter().flat_map(|game| game.orphans(collection)));
            report
        })
    }

    /// Copies what a save game needs. Unless `has_poses`, that will leave out what animations have written.
    pub fn snapshot_game(&self, has_poses: bool) -> Result<GameSnapshot> {
        let play = self.play();
        self.cache().read(|cache| {
            let (report, schema, collection) =
                (cache.unsaved_dependencies(self.index()), cache.schema.clone(), cache.peek(self.index()));
            let Play { uids, game, migrated_to } = &mut *play.0.lock();
            let game = game.as_mut().ok_or_else(not_a_game)?;
            if !std::mem::replace(migrated_to, Arc::downgrade(&schema)).ptr_eq(migrated_to) {
                Arc::make_mut(game).migrate(&schema);
            }
            let (scene, game) = (Mutex::new(collection.snapshot(&schema)?), game.clone());
            let uids = SavedUids { max: uids.max(), pairs: uids.pairs().collect() };
            let (cache, scene_id) = (self.cache().clone(), self.id());
            Ok(GameSnapshot { cache, scene_id, scene, schema, game, uids, has_poses, report })
        })
    }

    pub fn save_game_bytes(&self, form: Form) -> Result<(Vec<u8>, Report)> {
        self.snapshot_game(true)?.to_bytes(form)
    }

    pub fn save_game(&self, path: &Path, form: Form, has_poses: bool) -> Result<Report> {
        self.cache().write_save_game(path, || self.snapshot_game(has_poses)?.to_bytes(form))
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
        let Head::SaveGame(SaveHead { uids, mut reverts }) = std::mem::replace(&mut parsed.file.head, Head::Scene)
        else {
            fail!(WrongType, "{} is a scene or a prefab, not a save game", parsed.describe());
        };
        let scene = self.id();
        if parsed.file.id != scene {
            fail!(Conflict, "{} is a save of another scene: {}, not {scene}", parsed.describe(), parsed.file.id);
        }
        let uids = registry(&uids).map_err(|error| error.within(parsed.describe()))?;

        // The batch sees a scene of all the instances, and so finds their prefabs.
        let records = std::mem::replace(&mut parsed.file.records, level_instances).into_iter().collect_large_tree();
        let mut save = Save { records, is_portable: reverts.remove(&scene).is_some(), reverts };
        let spawns = save.records.iter().filter(|(_, record)| record.used_prefab().is_some());
        parsed.file.records.extend(spawns.map(|(id, record)| (*id, record.clone())));
        let (mut needed, _loaded) = self.cache().gather(parsed)?;
        let (parsed, play) = (needed.take_first(), self.play());
        self.cache().write(|cache| {
            cache.propagate_pending()?;
            let (report, mut step) = Edit::attempt(cache, |edit| {
                let mut report = needed.install(edit)?;
                save.migrate_reverts(&edit.cache.schema);
                migrate(&edit.cache.schema, &mut save.records.values_mut(), &parsed, &mut report);
                let loaded = edit.on(self.index(), |editor| {
                    let mut play = play.0.lock();
                    report.extend(Arc::make_mut(play.game.as_mut().ok_or_else(not_a_game)?).load(editor, &save)?);
                    (play.uids, play.migrated_to) = (uids, Weak::new());
                    Ok(())
                });
                loaded.map(|()| report).map_err(|error| parsed.blame(error))
            })?;
            // The steps before the load belong to another game, and the load itself has no inverse for UIDs.
            cache.forget_history_of(self.index());
            step.leave_out(|index| index == self.index());
            cache.record(step);
            Ok(report)
        })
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
