//! The options that say where a file's prefabs and types are.

use std::path::{Path, PathBuf};

use prefabric::base::{Limits, Result, files};
use prefabric::format::read_types;
use prefabric::project::{CacheOptions, CacheRef, Types};

#[derive(clap::Args)]
pub struct Project {
    /// The folder to find prefabs and models in [default: the file's own]
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// A types file that describes your components
    #[arg(long, value_name = "FILE")]
    types: Option<PathBuf>,
}

impl Project {
    pub fn folder_for(&self, file: &Path) -> PathBuf {
        files::resolved(self.project.as_deref().unwrap_or(files::folder_of(file)))
    }

    /// A cache with the types, and with the prefabs of `folder`.
    pub fn open(&self, folder: Option<PathBuf>) -> Result<CacheRef> {
        let (types, limits) = (Types::default(), Limits::default());
        if let Some(path) = &self.types {
            let bytes = files::read(path, &limits)?;
            let loaded = read_types(&bytes, &limits).and_then(|defs| types.change(|schema| schema.merge_loaded(defs)));
            loaded.map_err(|error| error.within(format_args!("{path:?}")))?;
        }
        // A seed makes the output the same from run to run.
        let (cache, report) =
            CacheRef::open(&types, CacheOptions { folder, uuid_seed: Some(1), ..Default::default() })?;
        crate::warn(&report);
        Ok(cache)
    }
}
