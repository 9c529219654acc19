//! Noticing changed files. They are read and parsed with no lock held, and `refresh` brings them in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;
use uuid::Uuid;

use crate::base::{Entry, EntryKind, Error, ErrorKind, Limits, Report, Result, fail};
use crate::cache::{Cache, CacheRef, CollectionRef};
use crate::files::folder::Listed;
use crate::files::load::Parsed;
use crate::files::replace_content::Incoming;
use crate::files::watch::Watch;
use crate::identity::PrefabRef;

/// An entry about the file of the scene or prefab `id`.
pub(crate) fn about_file(kind: EntryKind, id: Uuid, path: &Path, message: impl Into<String>) -> Entry {
    Entry { other: id, path: path.display().to_string(), ..Entry::new(kind, message) }
}

/// An entry about a file that could not be brought in.
pub(crate) fn trouble(id: Uuid, path: &Path, error: Error) -> Entry {
    let kind = match error.kind {
        ErrorKind::NotFound if path.symlink_metadata().is_err() => EntryKind::FileMissing,
        _ => EntryKind::FileFailed,
    };
    about_file(kind, id, path, error.message)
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
        match self.history.lock().open.first() {
            Some(open) => fail!(Busy, "cannot reload while the transaction {:?} is open", open.name),
            None => Ok(()),
        }
    }

    /// The prefabs that placeholders wait for, and that have a file or are in a pack.
    pub(crate) fn awaited(&self) -> Vec<(PrefabRef, Listed)> {
        let mut awaited = BTreeSet::new();
        for (_, entry) in &self.entries {
            let collection = entry.collection.lock();
            let missing = collection.prefabs().filter(|(_, template, _)| template.shape.prefab.is_none());
            awaited.extend(missing.map(|(prefab, ..)| prefab.clone()));
        }
        let with_file = |prefab| self.folder.prefabs.find(&prefab).map(|listed| (prefab, listed.clone()));
        awaited.into_iter().filter_map(with_file).collect()
    }
}

impl CacheRef {
    /// Brings in every file that has changed. One that cannot be is an entry of the report, and the rest go on.
    pub fn reload(&self, discard: bool) -> Result<Report> {
        let (watch, limits) =
            self.read(|cache| cache.check_can_reload().map(|()| (cache.folder.watch.clone(), cache.limits)))?;
        let mut report = self.types().reload_files(&watch);
        report.extend(self.rescan(&watch, &limits));
        report.extend(self.reload_layers(&watch, &limits, discard));
        for (prefab, listed) in self.read(Cache::awaited).into_iter().filter(|(_, listed)| !listed.is_packed()) {
            match self.find(prefab.id, Some(&prefab.key)) {
                Ok(found) => report.extend(found.into_iter().flat_map(|(_, warnings)| warnings)),
                Err(error) => report.push(trouble(prefab.id, &listed.path, error)),
            }
        }
        report.extend(self.reload_models(&watch, &limits, discard));
        Ok(with_one_trouble_a_file(report))
    }

    /// A handle on each scene and listed prefab that `wanted` accepts. Drop them with no lock held.
    pub(crate) fn handles(&self, cache: &Cache, wanted: impl Fn(usize) -> bool) -> Vec<CollectionRef> {
        let mut handles = Vec::new();
        for (slot, entry) in cache.entries.iter().filter(|(slot, _)| wanted(*slot)) {
            match entry.prefab {
                Some(_) => handles.extend(cache.is_listed(slot).then(|| self.handle_on(cache, slot))),
                // A scene with no handle left is being freed.
                None => handles.extend(CollectionRef::if_held(entry)),
            }
        }
        handles
    }

    fn reload_layers(&self, watch: &Arc<Watch>, limits: &Limits, discard: bool) -> Report {
        let (mut incoming, mut report) = (Vec::new(), Report::new());
        for collection in self.read(|cache| self.handles(cache, |_| true)) {
            let (id, path, synced) = collection.entry(|entry| (entry.id, entry.path(), entry.synced.lock().digest));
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
        let outcomes = self.write(|cache| cache.refresh(&incoming, discard));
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
        if let Err(error) = collection.entry(|entry| entry.check_replaceable(discard)) {
            report.push(about_file(EntryKind::FileHeldBack, *id, path, error.message));
            return Ok(None);
        }
        let parsed = self.parse(&watch.read(path, limits)?, Some(path.clone()))?;
        Incoming::new(collection, parsed, *synced).map(Some)
    }
}

/// The folder's listing and a loaded prefab can stumble over the same file. The prefab's entry says more.
fn with_one_trouble_a_file(mut report: Report) -> Report {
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
        let (path, prefab, name) = self.entry(|entry| (entry.path(), entry.reference(), entry.describe()));
        let (watch, limits) = self.cache().read(|cache| (cache.folder.watch.clone(), cache.limits));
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
        let synced = self.entry(|entry| entry.check_replaceable(discard).map(|()| entry.synced.lock().digest))?;
        let incoming = [Incoming::new(self, parse()?, synced)?];
        self.cache().write(|cache| cache.refresh(&incoming, discard)).remove(0)
    }
}
