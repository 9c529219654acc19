//! The path of a prefab's model. It is absolute in a cache, and relative to the prefab's own file once saved.

use std::path::{Component, Path};

use super::PrefabHead;
use crate::base::platform::paths::{normalized, with_slashes};

impl PrefabHead {
    pub fn model_source(&self) -> Option<&Path> {
        self.model.as_ref()?.get("source")?.as_str().map(Path::new)
    }

    /// For a head that was read from a file in `folder`.
    pub fn make_source_absolute(&mut self, folder: &Path) {
        replace_source(self, |source| normalized(&folder.join(source)).to_string_lossy().into_owned());
    }

    /// For a head that will be written to a file in `folder`. With no folder, the model is taken to be beside it.
    pub fn make_source_relative(&mut self, folder: Option<&Path>) {
        replace_source(self, |source| match folder.or(source.parent().filter(|_| source.has_root())) {
            Some(folder) => relative_path(source, folder),
            None => with_slashes(source),
        });
    }

    pub fn set_model_source(&mut self, source: &Path) {
        replace_source(self, |_| source.to_string_lossy().into_owned());
    }
}

/// How a file in `folder` spells the path of its model.
pub fn relative_path(source: &Path, folder: &Path) -> String {
    let folder = normalized(folder);
    let shared = folder.components().zip(source.components()).take_while(|(a, b)| a == b).count();
    // It is relative already, or on another drive. Only in the host's file system are both relative.
    if shared == 0 && (source.has_root() || folder.has_root()) {
        return with_slashes(source);
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(source.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

fn replace_source(head: &mut PrefabHead, replace: impl FnOnce(&Path) -> String) {
    if let Some(serde_json::Value::String(source)) = head.model.as_mut().and_then(|model| model.get_mut("source")) {
        *source = replace(Path::new(source));
    }
}
