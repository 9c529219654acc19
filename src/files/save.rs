//! Saving. The layer is copied under the lock, and written with no lock held.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use crate::base::platform::version::digest;
use crate::base::{Entry, EntryKind, Error, Report, Result, fail, files};
use crate::cache::{Cache, CacheRef, CollectionRef, post_order};
use crate::edit::saved_records;
use crate::files::folder::Listed;
use crate::format::{self, Form, Head, LayerFile, PrefabHead};
use crate::model::ModelOrigin;

#[derive(Clone, Copy, Default)]
pub struct SaveOptions {
    /// By default, the form of the file that it is saved over, or else text.
    pub form: Option<Form>,
    /// Leaves its own path and its unsaved changes as they are.
    pub copy: bool,
    /// Saves to its own file even if that has changed on disk. A path that is given is always written.
    pub overwrite: bool,
}

impl Cache {
    /// The file for an entry, and the `edits` of the state that it holds.
    pub(crate) fn layer_file(&self, slot: usize) -> (LayerFile, u64) {
        self.layer_file_at(slot, None)
    }

    /// Bytes with no path name their model from the project's folder.
    fn layer_file_at(&self, slot: usize, path: Option<&Path>) -> (LayerFile, u64) {
        let entry = &self.entries[slot];
        let edits = entry.edits.load(Ordering::Relaxed);
        let mut head = entry.prefab.as_ref().map_or(Head::Scene, |prefab| Head::Prefab(prefab.head.clone()));
        if let Head::Prefab(head) = &mut head {
            let own = entry.path();
            let folder = path.map(files::folder_of).or(self.folder.path.as_deref());
            ModelOrigin::make_source_relative(head, folder.or(own.as_deref().map(files::folder_of)));
        }
        let game_version = self.key_rules.version.max(entry.synced.lock().game_version);
        (LayerFile { id: entry.id, game_version, head, records: saved_records(&entry.collection.lock()) }, edits)
    }

    pub(crate) fn unsaved_dependencies(&self, slot: usize) -> Report {
        let used = post_order([slot], |slot| self.dependencies(slot)).into_iter().filter(|used| *used != slot);
        let unsaved = used.map(|used| &self.entries[used]).filter(|entry| entry.is_unsaved());
        unsaved
            .map(|entry| Entry {
                other: entry.id,
                ..Entry::warning(format!("it relies on {}, which has unsaved changes", entry.describe()))
            })
            .collect()
    }
}

impl CollectionRef {
    /// The host decides what becomes of the bytes, so the collection counts as saved unless `copy` is set.
    pub fn save_bytes(&self, options: SaveOptions) -> (Vec<u8>, Report) {
        let ((file, edits), report) =
            self.cache().read(|cache| (cache.layer_file(self.slot()), cache.unsaved_dependencies(self.slot())));
        let bytes = format::write(&file, options.form.unwrap_or_default());
        self.entry(|entry| {
            *entry.digest.lock() = Some(digest(&bytes));
            if !options.copy && entry.path().is_none() {
                entry.saved_edits.store(edits, Ordering::Relaxed);
            }
        });
        (bytes, report)
    }

    fn check_file_is_unchanged(&self) -> Result<()> {
        let (path, known) = self.entry(|entry| (entry.path(), entry.synced.lock().digest));
        let (watch, limits) = self.cache().read(|cache| (cache.folder.watch.clone(), cache.limits));
        match path.zip(known) {
            Some((path, known)) if watch.digest(&path, &limits).is_ok_and(|now| now != known) => {
                fail!(
                    Conflict,
                    "{path:?} has changed on disk since it was loaded; reload it, or choose to overwrite it"
                )
            }
            _ => Ok(()),
        }
    }

    /// With no path, saves to its own file; a new prefab gets one in the project's folder.
    pub fn save(&self, path: Option<&Path>, options: SaveOptions) -> Result<Report> {
        if path.is_none() && !options.overwrite {
            self.check_file_is_unchanged()?;
        }
        let (path, form, (file, edits), mut report) = self.cache().read(|cache| {
            let (path, form) = destination(cache, self.slot(), path)?;
            let file = cache.layer_file_at(self.slot(), Some(&path));
            Ok((path, options.form.unwrap_or(form), file, cache.unsaved_dependencies(self.slot())))
        })?;
        let bytes = format::write(&file, form);
        self.cache()
            .read(|cache| cache.limits)
            .check_file_size(bytes.len() as u64)
            .map_err(|error| error.within(format_args!("{path:?}")))?;
        format::write_file(&path, &bytes)?;
        let digest = digest(&bytes);
        if options.copy || self.entry(|entry| entry.is_game()) {
            // Even a copy over its own file is no change for a reload to bring in.
            self.entry(|entry| {
                if entry.path().as_ref() == Some(&path) {
                    entry.synced.lock().digest = Some(digest);
                }
            });
        } else {
            self.cache().write(|cache| {
                let entry = &cache.entries[self.slot()];
                (*entry.file.lock(), *entry.digest.lock()) = (Some((path.clone(), form)), Some(digest));
                entry.synced.lock().digest = Some(digest);
                entry.saved_edits.store(edits, Ordering::Relaxed);
                if let Head::Prefab(head) = file.head {
                    cache.folder.note(Listed {
                        id: file.id,
                        head: PrefabHead { model: None, ..head },
                        path: path.clone(),
                    });
                }
            });
        }
        report.push(Entry {
            other: file.id,
            path: path.display().to_string(),
            ..Entry::new(EntryKind::FileSaved, format!("saved {path:?}"))
        });
        Ok(report)
    }
}

fn destination(cache: &Cache, slot: usize, given: Option<&Path>) -> Result<(PathBuf, Form)> {
    let (entry, given) = (&cache.entries[slot], given.map(files::resolved));
    let own = entry.file.lock().clone();
    if entry.is_game() && (given.is_none() || given == entry.path()) {
        fail!(Refused, "{} holds a game, which must not replace its level; write a save game", entry.describe());
    }
    if let Some(own) = own.filter(|(path, _)| given.as_ref().is_none_or(|given| given == path)) {
        return Ok(own);
    }
    if let Some(path) = given {
        let holder =
            cache.folder.prefabs.values().find(|listed| listed.path == path && listed.id != entry.id && path.exists());
        if let Some(holder) = holder {
            fail!(Conflict, "{path:?} is the file of prefab {:?}, which saving would destroy", holder.head.key);
        }
        return Ok((path, Form::Text));
    }
    let Some(path) = entry.reference().and_then(|prefab| cache.folder.path_for(&prefab.key)) else {
        fail!(
            InvalidArgument,
            "{} has never been saved, so it needs a path",
            entry.reference().map_or("a scene".into(), |_| entry.describe())
        );
    };
    let folder = files::folder_of(&path);
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
    Ok((path, Form::Text))
}

impl CacheRef {
    /// Writes every changed file, innermost first, so an interruption can leave a duplicate but never a loss.
    pub fn save_all(&self, overwrite: bool) -> Result<Report> {
        let (mut changed, mut report) = (Vec::new(), Report::new());
        self.read(|cache| {
            let order = post_order(cache.entries.iter().map(|(slot, _)| slot).rev(), |slot| cache.dependencies(slot));
            for (slot, entry) in order
                .into_iter()
                .map(|slot| (slot, &cache.entries[slot]))
                .filter(|(_, entry)| entry.is_unsaved() && !entry.is_game())
            {
                match (&entry.prefab, entry.path()) {
                    (Some(_), _) if !cache.is_listed(slot) => {}
                    (None, None) => report.push(Entry {
                        other: entry.id,
                        ..Entry::warning("a scene has no file yet, and was not saved")
                    }),
                    (Some(_), None) if cache.folder.path.is_none() => {
                        fail!(
                            InvalidArgument,
                            "{} has never been saved, and the cache has no folder to put it in",
                            entry.describe()
                        );
                    }
                    (Some(_), _) => changed.push(self.handle_on(cache, slot)),
                    // A scene with no handle left is being freed.
                    (None, _) => changed.extend(CollectionRef::if_held(entry)),
                }
            }
            Ok(())
        })?;
        if !overwrite {
            changed.iter().try_for_each(CollectionRef::check_file_is_unchanged)?;
        }
        for collection in &changed {
            report.extend(collection.save(None, SaveOptions { overwrite, ..SaveOptions::default() })?);
        }
        Ok(report)
    }
}
