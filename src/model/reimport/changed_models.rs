//! Re-importing the prefabs whose models have changed.

use std::path::{Component, Path, PathBuf};

use hashbrown::HashMap;

use crate::base::{EntryKind, Report, Result, fail, files, quoted};
use crate::cache::{CacheRef, CollectionRef};
use crate::files::{about_file, trouble, with_one_trouble_a_file};
use crate::model::{Document, LoadOptions, ReimportOptions};

impl CacheRef {
    /// Brings in every file that has changed. One that cannot be is an entry of the report, and the rest go on.
    pub fn reload(&self, discard: bool) -> Result<Report> {
        let before: HashMap<_, _> = self.handles().iter().filter_map(|it| Some((it.id(), it.places()?))).collect();
        let (mut report, mut finder) = (self.reload_files(discard)?, self.context().model_finder());
        for prefab in self.handles() {
            let Some(mut places) = prefab.places() else { continue };
            // Following a model is an edit, but none that a re-import could discard.
            let discard = discard || !prefab.is_unsaved();
            let reloaded = prefab.follow_model(&mut places, before.get(&prefab.id()), &mut finder).and_then(|moved| {
                report.extend(moved);
                prefab.reload_model(&places.source, discard)
            });
            match reloaded {
                Ok(entries) => report.extend(entries),
                Err(error) => report.push(trouble(prefab.id(), &places.source, error)),
            }
        }
        Ok(with_one_trouble_a_file(report))
    }
}

impl CollectionRef {
    fn reload_model(&self, source: &Path, discard: bool) -> Result<Report> {
        let context = self.cache().context();
        let (watch, limits) = (context.watch(), &context.limits);
        let (id, name, imported) = (self.id(), self.open().describe(), self.open().file.lock().model_files.clone());
        let is_known = imported.first().is_some_and(|(path, _)| path == source);
        if is_known && imported.iter().all(|(path, version)| watch.is_current(path, *version, limits)) {
            return Ok(Report::new());
        }
        let document = self.load_model(source)?;
        if let Some(absent) = &document.absent_buffer {
            return Err(absent.clone().within(quoted(&source)));
        }
        if !discard && self.is_unsaved() {
            let planned = self.reimport(&document, ReimportOptions { dry_run: true, ..ReimportOptions::default() })?;
            if let Some(conflict) = planned.iter().find(|entry| entry.kind == EntryKind::EditConflict) {
                let message = format!("{name} has unsaved changes, and its model disagrees: {}", conflict.message);
                return Ok(vec![about_file(EntryKind::FileHeldBack, id, source, message)]);
            }
        }
        let edits = || self.read_live(|live| live.revision);
        let before = edits();
        let mut report = self.reimport(&document, ReimportOptions::default())?;
        // A prefab from a file has now met its model for the first time, and that alone is no change.
        let has_changed_mesh = report.iter().any(|entry| entry.kind == EntryKind::MeshChanged);
        if imported.is_empty() && !has_changed_mesh && edits() == before {
            return Ok(Report::new());
        }
        report.insert(0, about_file(EntryKind::FileReloaded, id, source, format!("re-imported {name}")));
        Ok(report)
    }

    pub(super) fn load_model(&self, source: &Path) -> Result<Document> {
        let context = self.cache().context();
        if !context.allow_outside_folder {
            let is_known = self.open().file.lock().model_files.first().is_some_and(|(path, _)| path == source);
            self.check_source(source, is_known)?;
        }
        let (project, allow_outside_folder) = (context.folder.clone(), context.allow_outside_folder);
        Document::load(source, &LoadOptions { limits: context.limits, folder: None, project, allow_outside_folder })
    }

    /// The path comes from the prefab's file, unless the host has imported from it.
    fn check_source(&self, source: &Path, is_known: bool) -> Result<()> {
        let project = self.cache().context().folder.clone();
        let fence = project.or_else(|| Some(files::folder_of(&self.path()?).into()));
        // Judged by spelling first, so that the answer says nothing about what exists out there.
        let fence = fence.filter(|fence| source.starts_with(fence));
        let is_inside = |fence: &PathBuf| {
            let mut below = source.components().skip(fence.components().count());
            below.all(|part| part != Component::ParentDir) && files::resolved(source).starts_with(fence)
        };
        if !fence.as_ref().map_or(is_known, is_inside) {
            fail!(Refused, "the model {} is outside the project's folder, and is not read", quoted(&source));
        }
        Ok(())
    }
}
