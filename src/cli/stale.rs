//! Whether a model prefab has fallen behind its model.

use std::path::{Path, PathBuf};

use prefabric::base::{Result, files};
use prefabric::cache::CacheRef;
use prefabric::edit::saved_records;
use prefabric::files::Wanted;
use prefabric::model::ReimportOptions;
use prefabric::model::{Document, LoadOptions, ModelOrigin};

use crate::inventory::Item;
use crate::output;
use crate::problems::Problem;
use crate::project::Project;

/// It re-imports in memory, so `open` must give a cache that nothing else uses.
pub fn stale_model(project: &Project, item: &Item, open: impl FnOnce() -> Result<CacheRef>) -> Option<Problem> {
    let model = model_inside(project, item)?;
    let (name, file) = (project.show(&model), project.show(&item.path));
    match open().and_then(|cache| would_change(&cache, item, &model)) {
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

fn model_inside(project: &Project, item: &Item) -> Option<PathBuf> {
    let mut head = item.stored.prefab()?.clone();
    head.make_source_absolute(files::folder_of(&item.path));
    let source = head.model_source().filter(|source| source.starts_with(&project.folder))?;
    Some(source.to_owned()).filter(|source| source.is_file() && files::resolved(source).starts_with(&project.folder))
}

fn would_change(cache: &CacheRef, item: &Item, model: &Path) -> Result<bool> {
    let document = Document::load(model, &LoadOptions::default())?;
    let (prefab, _) = cache.load_bytes(&item.stored.to_bytes(), Wanted::Prefab)?;
    let state = || -> Result<_> {
        let origin = prefab.model_origin()?;
        Ok((ModelOrigin { source: None, ..origin }, prefab.read(|_, live| saved_records(live))))
    };
    let before = state()?;
    prefab.reimport(&document, ReimportOptions::default())?;
    Ok(state()? != before)
}
