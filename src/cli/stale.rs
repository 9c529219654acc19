//! Whether a model prefab has lost its model, or fallen behind it.

use std::path::Path;
use std::sync::Arc;

use prefabric::base::{Limits, Result, files};
use prefabric::cache::CacheRef;
use prefabric::edit::saved_records;
use prefabric::files::Wanted;
use prefabric::model::{Document, LoadOptions, ModelFinder, ModelOrigin, ReimportOptions};

use crate::inventory::Item;
use crate::output;
use crate::problems::Problem;
use crate::project::Project;

/// One for all the files of a check, so that the project's models are listed once.
pub struct ModelCheck<'a> {
    project: &'a Project,
    finder: ModelFinder,
}

impl<'a> ModelCheck<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, finder: ModelFinder::new(&project.folder, Limits::default(), false, Arc::default()) }
    }

    /// It re-imports in memory, so `open` must give a cache that nothing else uses.
    pub fn problem(&mut self, item: &Item, open: impl FnOnce() -> Result<CacheRef>) -> Option<Problem> {
        let (project, folder, mut head) = (self.project, files::folder_of(&item.path), item.stored.prefab()?.clone());
        head.make_source_absolute(folder);
        let source = head.model_source()?;
        let Some(model) = self.finder.find_past_strangers(&head, Some(folder)).filter(|model| model.exists()) else {
            let message = format!("its model {:?} is missing; restore it, or import it again", project.show(source));
            return Some(Problem::new(project, &item.path, "missing_model", message));
        };
        if !model.starts_with(&project.folder) || !files::resolved(&model).starts_with(&project.folder) {
            return None;
        }
        let (name, file) = (project.show(&model), project.show(&item.path));
        if model != source {
            let source = project.show(source);
            output::warning(&format!(
                "the model of {file} is {name:?}, not {source:?}; import it again to record that"
            ));
        }
        match open().and_then(|cache| would_change(project, &cache, item, &model)) {
            Ok(is_stale) => is_stale.then(|| {
                Problem::new(project, &item.path, "stale_model", format!("{name:?} has changed; import it again"))
            }),
            // The prefab loads without it, and it may be no more than a pointer to a large file.
            Err(error) => {
                output::warning(&format!("{file} is not compared with its model: {error}"));
                None
            }
        }
    }
}

fn would_change(project: &Project, cache: &CacheRef, item: &Item, model: &Path) -> Result<bool> {
    let document =
        Document::load(model, &LoadOptions { project: Some(project.folder.clone()), ..LoadOptions::default() })?;
    let (prefab, _) = cache.load_bytes(&item.stored.to_bytes(), Wanted::Prefab)?;
    let state = || -> Result<_> {
        let origin = prefab.model_origin()?;
        Ok((ModelOrigin { source: None, ..origin }, prefab.read(|_, live| saved_records(live))))
    };
    let before = state()?;
    prefab.reimport(&document, ReimportOptions::default())?;
    Ok(state()? != before)
}
