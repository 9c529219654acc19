//! The one way that every command finds the project folder and the types file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use prefabric::base::platform::paths::with_slashes;
use prefabric::base::{Error, ErrorKind, Result, files, quoted};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::files::Wanted;

use prefabric::model::Document;

use crate::versions::registry_of;
use crate::{file, output};

const TYPES_FILE: &str = "prefabric.types";

#[derive(clap::Args)]
#[command(next_help_heading = "Project")]
pub struct ProjectOptions {
    /// The folder that holds the prefabs [default: the nearest with a prefabric.types, else the file's own]
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// The types file [default: prefabric.types in the project folder or above it]
    #[arg(long, value_name = "FILE")]
    types: Option<PathBuf>,
}

pub struct Project {
    pub folder: PathBuf,
    pub types_file: Option<PathBuf>,
    is_types_file_given: bool,
}

impl ProjectOptions {
    /// The project around a file or folder, which need not exist yet.
    pub fn around(&self, path: &Path) -> Project {
        let own = if path.is_dir() { path } else { files::folder_of(path) };
        let start = self.project.as_deref().unwrap_or(own);
        let start = files::resolved(&std::path::absolute(start).unwrap_or(start.into()));
        let marked = start.ancestors().find(|folder| folder.join(TYPES_FILE).is_file()).map(Path::to_owned);
        let types_file = self.types.clone().or(marked.as_ref().map(|folder| folder.join(TYPES_FILE)));
        let folder = marked.filter(|_| self.project.is_none()).unwrap_or(start);
        Project { folder, types_file, is_types_file_given: self.types.is_some() }
    }

    /// For a command that takes any number of files and folders: those, or else the whole project.
    pub fn around_all(&self, paths: &[PathBuf]) -> (Project, Vec<PathBuf>) {
        let project = self.around(paths.first().map_or(Path::new("."), PathBuf::as_path));
        let paths = if paths.is_empty() { vec![project.folder.clone()] } else { paths.to_vec() };
        (project, paths)
    }
}

impl Project {
    pub fn types(&self) -> Result<Types> {
        self.types_file.as_ref().map_or_else(|| Ok(Types::default()), |path| registry_of(&file::bytes_of(path)?, path))
    }

    /// For a command that can do without: during a merge, the project's types file may hold conflict markers.
    pub fn types_if_sound(&self) -> Result<Types> {
        match self.types() {
            Err(error) if !self.is_types_file_given => {
                output::warning(&format!("{error}; going on without types"));
                Ok(Types::default())
            }
            types => types,
        }
    }

    /// For a command that would do nothing useful without.
    pub fn required_types(&self, purpose: &str) -> Result<Types> {
        if self.types_file.is_none() {
            let message =
                format!("{purpose} needs the types: put {TYPES_FILE} in {}, or give --types", quoted(&self.folder));
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        self.types()
    }

    /// A cache with the types and the prefabs.
    pub fn open(&self) -> Result<CacheRef> {
        let (types, options) =
            (self.types()?, CacheOptions { folder: Some(self.folder.clone()), ..Default::default() });
        let (cache, report) = output::busy("Listing the prefabs", || CacheRef::open(&types, options))?;
        output::warn(&report);
        Ok(cache)
    }

    /// Loads a prefab or scene, or instantiates one scene of a model.
    pub fn view(&self, path: &Path, scene: Option<u32>) -> Result<(CollectionRef, Option<Arc<Document>>)> {
        if file::is_model(path)? {
            let document = Arc::new(file::load_model(path, &self.folder)?);
            // A seed makes the output the same from run to run.
            let (cache, _) = CacheRef::open(&self.types()?, CacheOptions { uuid_seed: Some(1), ..Default::default() })?;
            let collection = cache.new_scene();
            collection.instantiate_document(&document, scene, 0)?;
            return Ok((collection, Some(document)));
        }
        if scene.is_some() {
            let message = format!("--scene is for glTF files, and {} is not one", quoted(&path));
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let cache = self.open()?;
        let (collection, report) = output::busy("Loading", || cache.load(path, Wanted::Either))?;
        output::warn(&report);
        Ok((collection, None))
    }

    /// How output names a file: from the project folder if it is inside.
    pub fn show(&self, path: &Path) -> String {
        with_slashes(path.strip_prefix(&self.folder).unwrap_or(path))
    }
}
