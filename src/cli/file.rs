//! Single files, read and written without their prefabs.

use std::io::Read;
use std::path::Path;

use prefabric::base::{Error, Limits, Result, files, quoted};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::edit::{saved_records, waits_to_move};
use prefabric::files::Wanted;
use prefabric::format::{self, Form, Head, LayerFile, PrefabHead};
use prefabric::model::{Document, LoadOptions};

use crate::output;
use crate::project::Project;

pub struct Stored {
    pub content: LayerFile,
    pub form: Form,
}

impl Stored {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Ok(Self { content: format::read(bytes, &Limits::default())?, form: format::form_of(bytes) })
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&bytes_of(path)?).map_err(|error| error.within(quoted(&path)))
    }

    pub fn read_version(path: &Path) -> Result<Option<Self>> {
        if is_no_version(path) { Ok(None) } else { Self::read(path).map(Some) }
    }

    pub fn prefab(&self) -> Option<&PrefabHead> {
        if let Head::Prefab(head) = &self.content.head { Some(head) } else { None }
    }

    /// A value that moves to another component needs the file's prefabs to find that. Without them it waits in the
    /// file, for its next load.
    pub fn migrate_in(&mut self, project: &Project, types: &Types) {
        let schema = types.schema();
        for record in self.content.records.values_mut() {
            record.migrate(&schema);
        }
        if self.content.records.values().any(waits_to_move)
            && let Some(loaded) = self.load(project, types)
        {
            self.content.records = loaded.read(|_, live| saved_records(live));
        }
    }

    /// In a cache of its own, with whichever of the project's prefabs are sound.
    pub fn load(&self, project: &Project, types: &Types) -> Option<CollectionRef> {
        let has_instances = self.content.records.values().any(|record| record.instance.is_some());
        let options = CacheOptions { folder: has_instances.then(|| project.folder.clone()), ..Default::default() };
        let (cache, _) = CacheRef::open(&types.schema().into(), options).ok()?;
        // The folder may hold another version of this very prefab.
        cache.write(|cache| cache.catalog.forget(self.content.id));
        Some(cache.load_bytes(&self.to_bytes(), Wanted::Either).ok()?.0)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format::write(&self.content, self.form)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let bytes = format::write_loadable(self.content.clone(), self.form, &Limits::default());
        write(path, &bytes.map_err(|error| error.within(quoted(&path)))?)
    }
}

/// Whether it is what git passes in place of a version that does not exist: an empty file, or `/dev/null`.
pub fn is_no_version(path: &Path) -> bool {
    path == Path::new("/dev/null") || path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}

pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)))
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    files::read(path, &Limits::default())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let checked = Limits::default().check_file_size(bytes.len() as u64);
    checked.map_err(|error| error.within(quoted(&path)))?;
    files::write_atomically(path, bytes)
}

/// Whether writing there would replace something other than an earlier output.
pub fn holds_other(path: &Path, is_earlier: impl FnOnce(&[u8]) -> bool) -> Result<bool> {
    Ok(path.exists() && Some(bytes_of(path)?).is_some_and(|bytes| !bytes.is_empty() && !is_earlier(&bytes)))
}

pub fn make_folder_for(path: &Path) -> Result<()> {
    let folder = files::folder_of(path);
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))
}

/// Goes by the file's ending, or by the first bytes of a binary model.
pub fn is_model(path: &Path) -> Result<bool> {
    let metadata = path.metadata().map_err(|cause| Error::io("read", path, &cause))?;
    let mut magic = [0; 4];
    if metadata.is_file() {
        _ = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    }
    Ok(ends_in(path, &["gltf", "glb"]) || magic == *b"glTF")
}

pub fn load_model(path: &Path, project: &Path) -> Result<Document> {
    let options = LoadOptions { project: Some(project.into()), ..LoadOptions::default() };
    let document = output::busy("Reading the model", || Document::load(path, &options))?;
    output::warn(&document.warnings);
    Ok(document)
}
