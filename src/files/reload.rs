//! Noticing changed files. They are read and parsed with no lock held, and `replace_content` brings them in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use super::load::Parsed;
use super::replace_content::Incoming;
use super::watch::Watch;
use crate::base::{Entry, EntryKind, Error, ErrorKind, Limits, Report, Result, fail, files};
use crate::cache::{Cache, CacheRef, CollectionRef, FileState, KnownPrefab};
use crate::identity::PrefabRef;

/// An entry about the file of the scene or prefab `id`.
pub(crate) fn about_file(kind: EntryKind, id: Uuid, path: &Path, message: impl Into<String>) -> Entry {
    Entry { other: id, path: path.display().to_string(), ..Entry::new(kind, message) }
}

/// An entry about a file that could not be brought in.
pub(crate) fn trouble(id: Uuid, path: &Path, error: Error) -> Entry {
    let kind = match error.kind {
        ErrorKind::NotFound if files::is_vacant(path) => EntryKind::FileMissing,
        _ => EntryKind::FileFailed,
    };
    about_file(kind, id, path, error.message.clone())
}

/// A scene or prefab that has a file.
struct Open {
    collection: CollectionRef,
    id: Uuid,
    path: PathBuf,
    synced: Option<Uuid>,
}

impl Cache {
    pub(crate) fn check_can_reload(&self) -> Result<()> {
        self.context.check_sound()?;
        self.check_no_transaction("reload")
    }

    /// The prefabs that placeholders wait for, and that have a file or are in a pack.
    pub(crate) fn awaited(&self) -> Vec<(PrefabRef, KnownPrefab)> {
        let mut awaited = BTreeSet::new();
        for (index, _) in self.iter() {
            let collection = self.peek(index);
            let missing = collection.prefabs().filter(|(prefab, ..)| self.resolve(prefab).is_none());
            awaited.extend(missing.map(|(prefab, ..)| prefab.clone()));
        }
        let with_file = |prefab| self.catalog.prefabs.find(&prefab).map(|known| (prefab, known.clone()));
        awaited.into_iter().filter_map(with_file).collect()
    }
}

impl CacheRef {
    /// Brings in every changed file but the models. One that cannot be is an entry of the report, and the rest go on.
    pub(crate) fn reload_files(&self, discard: bool) -> Result<Report> {
        self.read(Cache::check_can_reload)?;
        let (watch, limits) = (self.context().watch(), self.context().limits);
        let mut report = self.types().reload_files(&watch);
        report.extend(self.relist_folder(&watch, &limits));
        report.extend(self.reload_layers(&watch, &limits, discard));
        for (prefab, known) in self.read(Cache::awaited).into_iter().filter(|(_, known)| !known.is_packed()) {
            match self.find(prefab.id, Some(&prefab.key)) {
                Ok(found) => report.extend(found.into_iter().flat_map(|(_, warnings)| warnings)),
                Err(error) => report.push(trouble(prefab.id, &known.path, error)),
            }
        }
        Ok(report)
    }

    /// A handle on each scene and listed prefab. Drop them with no lock held.
    pub fn handles(&self) -> Vec<CollectionRef> {
        self.read(|cache| cache.iter().filter_map(|(index, _)| self.handle_if_open(cache, index)).collect())
    }

    /// Reads a loaded prefab that has no file of its own, through the host or else from the project's files.
    fn fetch_again(&self, prefab: &PrefabRef) -> Result<Option<Parsed>> {
        if let Some(parsed) = self.ask_host(prefab.id, Some(&prefab.key))? {
            return Ok(Some(parsed));
        }
        let known = self.read(|cache| cache.catalog.prefabs.by_id(prefab.id).cloned());
        known.map_or(Ok(None), |known| self.read_known(&known))
    }

    fn reload_layers(&self, watch: &Arc<Watch>, limits: &Limits, discard: bool) -> Report {
        let (mut incoming, mut report) = (Vec::new(), Report::new());
        for collection in self.handles() {
            let (id, FileState { path, file_digest: synced, .. }) =
                (collection.id(), collection.open().file.lock().clone());
            let Some(path) = path else { continue };
            let open = Open { collection, id, path, synced };
            match self.read_if_changed(&open, watch, limits, discard, &mut report) {
                Ok(changed) => incoming.extend(changed),
                Err(error) => report.push(trouble(id, &open.path, error)),
            }
        }
        if incoming.is_empty() {
            return report;
        }
        let outcomes = self.write(|cache| cache.replace_contents(&incoming, discard));
        for (one, outcome) in incoming.iter().zip(outcomes) {
            match outcome {
                Ok(entries) => report.extend(entries),
                Err(error) => report.push(trouble(one.parsed().file.id, one.path(), error)),
            }
        }
        report
    }

    fn read_if_changed(
        &self,
        open: &Open,
        watch: &Watch,
        limits: &Limits,
        discard: bool,
        report: &mut Report,
    ) -> Result<Option<Incoming>> {
        let Open { collection, id, path, synced } = open;
        if Some(watch.digest(path, limits)?) == *synced {
            return Ok(None);
        }
        // The watch remembers this failure, so a file that stays broken is not parsed on every call.
        watch.heading(path, limits)?;
        if let Err(error) = collection.open().check_replaceable(discard) {
            report.push(about_file(EntryKind::FileHeldBack, *id, path, error.message.clone()));
            return Ok(None);
        }
        let parsed = self.parse(&watch.read(path, limits)?, Some(path.clone()))?;
        Incoming::new(collection, parsed, *synced).map(Some)
    }
}

/// The folder's listing and a loaded prefab can stumble over the same file. The prefab's entry says more.
pub fn with_one_trouble_a_file(mut report: Report) -> Report {
    let is_trouble = |entry: &Entry| matches!(entry.kind, EntryKind::FileMissing | EntryKind::FileFailed);
    let mut seen = HashSet::new();
    report.reverse();
    report.retain(|entry| !is_trouble(entry) || seen.insert(entry.path.clone()));
    report.reverse();
    report
}

impl CollectionRef {
    /// Reads it again from its own file, changed or not, or else from the host's reader.
    pub fn reload(&self, discard: bool) -> Result<Report> {
        let (path, prefab, name) = (self.path(), self.open().reference(), self.open().describe());
        let (watch, limits) = (self.cache().context().watch(), self.cache().context().limits);
        self.reload_from(discard, || {
            if let Some(path) = path {
                return self.cache().parse(&watch.read(&path, &limits)?, Some(path));
            }
            match prefab.map(|prefab| self.cache().fetch_again(&prefab)).transpose()?.flatten() {
                Some(parsed) => Ok(parsed),
                None => fail!(NotFound, "{name} has no file to reload, and no reader supplies it"),
            }
        })
    }

    pub fn reload_bytes(&self, bytes: &[u8], discard: bool) -> Result<Report> {
        self.reload_from(discard, || self.cache().parse(bytes, None))
    }

    fn reload_from(&self, discard: bool, parse: impl FnOnce() -> Result<Parsed>) -> Result<Report> {
        self.cache().read(Cache::check_can_reload)?;
        self.open().check_replaceable(discard)?;
        let synced = self.open().file.lock().file_digest;
        let incoming = [Incoming::new(self, parse()?, synced)?];
        self.cache().write(|cache| cache.replace_contents(&incoming, discard)).remove(0)
    }
}
