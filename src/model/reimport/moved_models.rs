//! Keeping a loaded prefab with its model when either file moves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{EntryKind, Report, Result, files, quoted};
use crate::cache::{CollectionRef, Context};
use crate::files::about_file;
use crate::format::relative_path;
use crate::model::ModelFinder;

/// Where the file of a model prefab is, and where its model.
#[derive(PartialEq)]
pub(super) struct Places {
    folder: Option<PathBuf>,
    pub source: PathBuf,
}

impl Context {
    /// Without a folder there is nowhere to search.
    pub(super) fn model_finder(&self) -> Option<ModelFinder> {
        Some(ModelFinder::new(self.folder.as_ref()?, self.limits, self.allow_outside_folder, self.attachments.get()))
    }
}

impl CollectionRef {
    /// The path of a prefab's model: where it has moved to, or else where it was.
    pub fn model_path(&self) -> Option<PathBuf> {
        let (head, Places { folder, source }) = (self.head()?, self.places()?);
        let found = self.cache().context().model_finder().and_then(|mut it| it.find(&head, folder.as_deref()));
        Some(found.unwrap_or(source))
    }

    pub(super) fn places(&self) -> Option<Places> {
        let source = self.head()?.model_source()?.into();
        Some(Places { folder: self.path().map(|path| files::folder_of(&path).into()), source })
    }

    fn search(&self, places: &Places, finder: &mut Option<ModelFinder>) -> Option<PathBuf> {
        let (finder, head, folder) = (finder.as_mut()?, self.head()?, places.folder.as_deref());
        // Once a model has been imported from the source, whatever is written there is a new export of it.
        let has_met_model = !self.open().file.lock().model_files.is_empty();
        if has_met_model { finder.find(&head, folder) } else { finder.find_past_strangers(&head, folder) }
    }

    /// Corrects `places` and the prefab's source. `before` is from before this reload brought in the prefab's file.
    pub(super) fn follow_model(
        &self,
        places: &mut Places,
        before: Option<&Places>,
        finder: &mut Option<ModelFinder>,
    ) -> Result<Report> {
        // A file that was only moved spells the same path from another folder, where an unrelated model may be.
        let spelling = |it: &Places| Some(relative_path(&it.source, it.folder.as_deref()?));
        let stayed = before.filter(|it| *it != places && spelling(it) == spelling(places) && files::exists(&it.source));
        let found = stayed.map(|it| it.source.clone()).or_else(|| self.search(places, finder));
        let Some(found) = found.filter(|found| *found != places.source) else { return Ok(Report::new()) };
        self.set_model_source(&found)?;
        let message =
            format!("the model of {} is {}, not {}", self.open().describe(), quoted(&found), quoted(&places.source));
        places.source = found;
        Ok(vec![about_file(EntryKind::ModelMoved, self.id(), &places.source, message)])
    }

    fn set_model_source(&self, source: &Path) -> Result<()> {
        self.cache().edit(|edit| {
            let Some(mut head) = self.open().head().as_deref().cloned() else { return Ok(()) };
            head.set_model_source(source);
            edit.set_head(self.index(), Arc::new(head))
        })
    }
}
