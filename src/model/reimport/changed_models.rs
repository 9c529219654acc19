//! Re-importing the prefabs whose models have changed.

use std::path::{Component, Path, PathBuf};
use std::sync::atomic::Ordering;

use crate::base::{EntryKind, Limits, Report, Result, fail, files};
use crate::cache::{CacheRef, CollectionRef, OpenCollection};
use crate::files::reload::{about_file, trouble};
use crate::files::watch::Watch;
use crate::model::{Document, LoadOptions, ModelOrigin, ReimportOptions};

impl CacheRef {
    pub(crate) fn reload_models(&self, watch: &Watch, limits: &Limits, discard: bool) -> Report {
        let mut report = Report::new();
        for prefab in self.read(|cache| self.handles(cache, |slot| cache.entries[slot].model_source().is_some())) {
            let (id, source) = prefab.entry(|entry| (entry.id, entry.model_source()));
            let Some(source) = source else { continue };
            match prefab.reload_model(&source, watch, limits, discard) {
                Ok(entries) => report.extend(entries),
                Err(error) => report.push(trouble(id, &source, error)),
            }
        }
        report
    }
}

impl OpenCollection {
    fn model_source(&self) -> Option<PathBuf> {
        ModelOrigin::source_of(&self.prefab.as_ref()?.head).map(Into::into)
    }
}

impl CollectionRef {
    fn reload_model(&self, source: &Path, watch: &Watch, limits: &Limits, discard: bool) -> Result<Report> {
        let (id, name, imported) = self.entry(|entry| (entry.id, entry.describe(), entry.synced.lock().model.clone()));
        let is_known = imported.first().is_some_and(|(path, _)| path == source);
        if is_known && imported.iter().all(|(path, version)| watch.is_current(path, *version, limits)) {
            return Ok(Report::new());
        }
        if !watch.allow_outside {
            self.check_source(source, is_known)?;
        }
        let options = LoadOptions { limits: *limits, folder: None, allow_outside_folder: watch.allow_outside };
        let document = Document::load(source, &options)?;
        if let Some(absent) = &document.absent_buffer {
            return Err(absent.clone().within(format_args!("{source:?}")));
        }
        if !discard && self.entry(|entry| entry.is_unsaved()) {
            let planned = self.reimport(&document, ReimportOptions { dry_run: true, ..ReimportOptions::default() })?;
            if let Some(conflict) = planned.iter().find(|entry| entry.kind == EntryKind::EditConflict) {
                let message = format!("{name} has unsaved changes, and its model disagrees: {}", conflict.message);
                return Ok(vec![about_file(EntryKind::FileHeldBack, id, source, message)]);
            }
        }
        let edits = || self.entry(|entry| entry.edits.load(Ordering::Relaxed));
        let before = edits();
        let mut report = self.reimport(&document, ReimportOptions::default())?;
        // A prefab from a file has now met its model for the first time, and that alone is no change.
        if !is_known && edits() == before {
            return Ok(Report::new());
        }
        report.insert(0, about_file(EntryKind::FileReloaded, id, source, format!("re-imported {name}")));
        Ok(report)
    }

    /// The path comes from the prefab's file, unless the host has imported from it.
    fn check_source(&self, source: &Path, is_known: bool) -> Result<()> {
        let project = self.cache().read(|cache| cache.folder.path.clone());
        let fence = project.or_else(|| self.entry(|entry| Some(files::folder_of(&entry.path()?).into())));
        // Judged by spelling first, so that the answer says nothing about what exists out there.
        let fence = fence.filter(|fence| source.starts_with(fence));
        let is_inside = |fence: &PathBuf| {
            source.components().all(|part| part != Component::ParentDir) && files::resolved(source).starts_with(fence)
        };
        if !fence.as_ref().map_or(is_known, is_inside) {
            fail!(Refused, "the model {source:?} is outside the project's folder, and is not read");
        }
        Ok(())
    }
}
