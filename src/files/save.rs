//! Saving. The layer is copied under its lock, and encoded, read back and written with only `Context::saving` held.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;

use super::folder::free_path;
use crate::base::platform::version::digest;
use crate::base::{Entry, EntryKind, Error, ErrorKind, Report, Result, fail, files, memory, quoted};
use crate::cache::{Cache, CacheRef, CollectionRef, FileState, KnownPrefab, OpenCollection};
use crate::collection::CollectionIndex;
use crate::edit::{check_pins, saved_records};
use crate::format::{self, Form, Head, LayerFile, PrefabHead};
use crate::layer::Record;

#[derive(Clone, Copy, Default)]
pub struct SaveOptions {
    /// By default, the form of the file that it is saved over, or else text.
    pub form: Option<Form>,
    /// Leaves its own path and its unsaved changes as they are.
    pub copy: bool,
    /// Saves to its own file even if that has changed on disk. A path that is given is always written.
    pub overwrite: bool,
}

impl OpenCollection {
    /// For a loaded prefab whose file has been deleted, as by a change of branch. Its instances would load as
    /// placeholders.
    pub(super) fn missing_file_warning(&self) -> Option<Entry> {
        let FileState { path, file_digest, .. } = self.file.lock().clone();
        let is_gone = file_digest.is_some() && path.is_some_and(|path| files::is_vacant(&path));
        is_gone.then(|| Entry { other: self.id, ..Entry::warning(format!("the file of {} is gone", self.describe())) })
    }
}

impl Cache {
    pub(crate) fn unsaved_dependencies(&self, index: CollectionIndex) -> Report {
        let used = self.with_dependencies([index]).into_iter().filter(|used| *used != index).map(|used| &self[used]);
        let warn = |open: &Arc<OpenCollection>| Entry {
            other: open.id,
            ..Entry::warning(format!("it relies on {}, which has unsaved changes", open.describe()))
        };
        let warning =
            |open: &Arc<OpenCollection>| if open.is_unsaved() { Some(warn(open)) } else { open.missing_file_warning() };
        used.filter_map(warning).collect()
    }

    /// Whether it is left out of the history, and its file is also that of a scene which is not.
    fn is_play_copy(&self, index: CollectionIndex) -> bool {
        let path = self[index].path().filter(|_| !self[index].is_undoable());
        path.is_some() && self.iter().any(|(_, other)| other.is_undoable() && other.path() == path)
    }

    /// Fails if writing there would destroy the file of a prefab or of an open scene.
    pub(crate) fn check_path_is_free(&self, path: &Path) -> Result<()> {
        let path = files::resolved(path);
        let open = self.iter().find(|(_, open)| open.path().as_ref() == Some(&path)).map(|(_, open)| open.describe());
        let known = || self.catalog.prefabs.values().find(|known| known.path == path);
        match open.or_else(|| Some(format!("prefab {:?}", known()?.head.key))).filter(|_| files::exists(&path)) {
            Some(holder) => fail!(Conflict, "{} is the file of {holder}, which saving would destroy", quoted(&path)),
            None => Ok(()),
        }
    }
}

impl CollectionRef {
    /// The content of its file, and the revision that this is. With no `path`, a model is named from the project's folder.
    pub(super) fn layer_file(&self, path: Option<&Path>) -> Result<(LayerFile, u64)> {
        let context = self.cache().context();
        self.cache().check_pending_fits()?;
        let (head, records, revision) = self.read_live(|live| {
            // A change of types can leave a collection somewhat past its limit, and then it would not load.
            context.limits.check_size(live.collection.size())?;
            live.collection.try_record_spawns()?;
            check_pins(&live.collection)?;
            memory::check_each(2, live.collection.layer().iter().count() * size_of::<Record>())?;
            Ok::<_, Error>((self.open().head(), saved_records(&live.collection), live.revision))
        })?;
        let FileState { path: own, game_version, .. } = self.open().file.lock().clone();
        let head = head.map_or(Head::Scene, |head| {
            let (mut head, folder) =
                (PrefabHead::clone(&head), path.map(files::folder_of).or(context.folder.as_deref()));
            head.make_source_relative(folder.or(own.as_deref().map(files::folder_of)));
            Head::Prefab(head)
        });
        let game_version = context.key_rules.version.max(game_version);
        Ok((LayerFile { id: self.id(), game_version, head, records }, revision))
    }

    /// The host decides what becomes of the bytes, so the collection counts as saved unless `copy` is set.
    pub fn save_bytes(&self, options: SaveOptions) -> Result<(Vec<u8>, Report)> {
        let context = self.cache().context();
        if !options.copy {
            context.check_sound()?;
        }
        let report = self.cache().read(|cache| cache.unsaved_dependencies(self.index()));
        let (file, revision) = self.layer_file(None)?;
        let bytes = format::write_loadable(file, options.form.unwrap_or_default(), &context.limits)?;
        let (digest, mut state) = (digest(&bytes), self.open().file.lock());
        if options.copy {
            state.bytes_digest = Some(digest);
        } else {
            let is_new = state.path.is_none() && state.saved_revision != revision;
            state.is_owed_a_file |= is_new && self.open().is_prefab() && context.folder.is_some();
            state.note_bytes(digest, revision);
        }
        Ok((bytes, report))
    }

    /// With no path, saves to its own file; a new prefab gets one in the project's folder.
    pub fn save(&self, path: Option<&Path>, options: SaveOptions) -> Result<Report> {
        let _saving = self.cache().context().saving.lock();
        let mut report = Report::new();
        if path.is_none() {
            report = self.cache().follow_moved_files(std::slice::from_ref(self));
        }
        report.extend(self.write_file(path, options)?);
        Ok(report)
    }

    /// Warnings for the files of the project that, beside the one just saved, have its UUID or its key.
    fn twins_of(&self, saved: &Path, head: Option<&PrefabHead>) -> Report {
        let (context, id) = (self.cache().context(), self.id());
        let ending = if head.is_some() { "prefab" } else { "scene" };
        let is_listed = |path: &Path| context.lists(path) && files::ends_in(path, ending) && files::exists(path);
        let (known, rival) = self.cache().read(|cache| {
            let prefabs = &cache.catalog.prefabs;
            let rival = head.and_then(|head| prefabs.holders(&head.key).find(|known| known.id != id));
            (prefabs.by_id(id).map(|known| known.path.clone()), rival.map(|known| known.path.clone()))
        });
        let twins = [(self.open().path().or(known), "UUID"), (rival, "key")];
        let twins = twins.into_iter().filter_map(|(path, claim)| Some((path?, claim)));
        let warn = |(twin, claim): (PathBuf, &str)| {
            let message =
                format!("{} and {} now have the same {claim}, and only one can keep it", quoted(&saved), quoted(&twin));
            Entry { other: id, path: twin.display().to_string(), ..Entry::warning(message) }
        };
        twins.filter(|(twin, _)| twin != saved && is_listed(twin) && is_listed(saved)).map(warn).collect()
    }

    pub(super) fn check_file_is_unchanged(&self) -> Result<()> {
        let (context, FileState { path, file_digest, .. }) = (self.cache().context(), self.open().file.lock().clone());
        if let Some((path, known)) = path.zip(file_digest)
            && context.watch().digest(&path, &context.limits).is_ok_and(|now| now != known)
        {
            fail!(
                Conflict,
                "{} has changed on disk since it was loaded; reload it, or choose to overwrite it",
                quoted(&path)
            );
        }
        Ok(())
    }

    /// The caller holds `Context::saving`.
    fn write_file(&self, given: Option<&Path>, options: SaveOptions) -> Result<Report> {
        let context = self.cache().context();
        let (path, form) = self.destination(given)?;
        let is_own_file = self.open().path().as_ref() == Some(&path);
        if !options.copy || is_own_file {
            context.check_sound()?;
        }
        let (form, mut report) =
            (options.form.unwrap_or(form), self.cache().read(|it| it.unsaved_dependencies(self.index())));
        let blame = |error: Error| error.within(quoted(&path));
        let (file, revision) = self.layer_file(Some(&path)).map_err(blame)?;
        let head = if let Head::Prefab(head) = &file.head { Some(head.without_model()) } else { None };
        let bytes = format::write_loadable(file, form, &context.limits).map_err(blame)?;
        if given.is_none() {
            files::create_folder(files::folder_of(&path))?;
        }
        let is_first_save = !is_own_file || self.open().file.lock().bytes_digest.is_none();
        let is_written = format::write_file_checked(&path, &bytes, || match given {
            None if is_first_save && !files::is_vacant(&path) => {
                fail!(Conflict, "another file has taken {}", quoted(&path))
            }
            None if !options.overwrite => self.check_file_is_unchanged(),
            _ => Ok(()),
        })?;
        if !self.open().is_in_play() {
            report.extend(self.twins_of(&path, head.as_ref()));
        }

        let digest = digest(&bytes);
        if !options.copy && !self.open().is_in_play() {
            self.open().file.lock().note_file(path.clone(), form, digest, revision);
            if let Some(head) = head {
                self.cache().write(|cache| cache.catalog.note(KnownPrefab { id: self.id(), head, path: path.clone() }));
            }
        } else if is_own_file {
            // Even a copy over its own file is no change for a reload to bring in.
            self.open().file.lock().file_digest = Some(digest);
        }
        let message =
            if is_written { format!("saved {}", quoted(&path)) } else { format!("{} is up to date", quoted(&path)) };
        let saved = Entry::new(EntryKind::FileSaved, message);
        report.push(Entry { other: self.id(), path: path.display().to_string(), ..saved });
        Ok(report)
    }

    fn destination(&self, given: Option<&Path>) -> Result<(PathBuf, Form)> {
        let (open, given) = (self.open(), given.map(files::resolved));
        let FileState { path: own, form, is_in_play, is_deleted, .. } = open.file.lock().clone();
        if is_deleted && given.is_none() {
            fail!(NotFound, "{} has been deleted; undo that, or save it to a path", open.describe());
        }
        if is_in_play && (given.is_none() || given == own) {
            fail!(Refused, "{} holds a game, which must not replace its level; write a save game", open.describe());
        }
        if let Some(own) = own.filter(|own| given.as_ref().is_none_or(|given| given == own)) {
            return Ok((own, form));
        }
        if let Some(path) = given {
            let is_holder = |known: &&KnownPrefab| known.path == path && known.id != open.id;
            let holder =
                self.cache().read(|cache| Some(cache.catalog.prefabs.values().find(is_holder)?.head.key.clone()));
            if let Some(key) = holder.filter(|_| files::exists(&path)) {
                fail!(Conflict, "{} is the file of prefab {key:?}, which saving would destroy", quoted(&path));
            }
            return Ok((path, Form::Text));
        }
        let namesake_of = |path: &Path| self.cache().read(|cache| cache.catalog.namesake_of(path));
        let Some(path) = open.reference().and_then(|it| free_path(self.cache().context(), &it.key, namesake_of)) else {
            let name = if open.is_prefab() { open.describe() } else { "this scene".into() };
            fail!(InvalidArgument, "{name} has never been saved, so it needs a path");
        };
        Ok((path, Form::Text))
    }
}

impl CacheRef {
    /// A prefab that has grown in an open transaction may have taken a user past the limits, and that would not load.
    fn check_pending_fits(&self) -> Result<()> {
        if self.read(Cache::has_pending) {
            return self.propagate().or_else(|error| if error.kind == ErrorKind::Limit { Err(error) } else { Ok(()) });
        }
        Ok(())
    }

    /// Writes every changed file, innermost first, so an interruption can leave a duplicate but never a loss.
    pub fn save_all(&self, overwrite: bool) -> Result<Report> {
        self.context().check_sound()?;
        let _saving = self.context().saving.lock();
        let mut changed: Vec<CollectionRef> = self.read(|cache| {
            let order = cache.with_dependencies(cache.iter().map(|(index, _)| index).rev());
            let unsaved = order.into_iter().filter(|index| cache[*index].needs_saving() && !cache[*index].is_in_play());
            unsaved
                .filter(|index| !cache.is_play_copy(*index))
                .filter_map(|it| self.handle_if_open(cache, it))
                .collect()
        });
        let mut report = self.follow_moved_files(&changed);
        for scene in changed.extract_if(.., |one| !one.open().is_prefab() && one.open().path().is_none()) {
            report.push(Entry { other: scene.id(), ..Entry::warning("a scene has no file yet, and was not saved") });
        }
        for collection in &changed {
            if collection.open().path().is_none() && self.context().folder.is_none() {
                let name = collection.open().describe();
                fail!(InvalidArgument, "{name} has never been saved, and the cache has no folder to put it in");
            }
        }
        if !overwrite {
            changed.iter().try_for_each(CollectionRef::check_file_is_unchanged)?;
        }
        for collection in &changed {
            report.extend(collection.write_file(None, SaveOptions { overwrite, ..SaveOptions::default() })?);
        }
        // Prefabs that swap keys share one only until both are saved.
        let saved: HashSet<String> =
            changed.iter().filter_map(|one| Some(one.open().path()?.display().to_string())).collect();
        report.retain(|entry| entry.kind != EntryKind::Warning || !saved.contains(&entry.path));
        Ok(report)
    }
}
