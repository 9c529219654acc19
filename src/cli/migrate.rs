//! `prefabric migrate`: files rewritten in the terms of today's types.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use prefabric::base::Result;
use prefabric::cache::Types;
use serde_json::json;

use crate::file::Stored;
use crate::inventory::chosen_files;
use crate::output::{self, PLAIN, counted, paint};
use crate::project::{Project, ProjectOptions};

/// Rewrites files to the current types, following renames and conversions; values that no longer fit are kept
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders of .prefab and .scene files [default: the project]
    paths: Vec<PathBuf>,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (project, paths) = arguments.project.around_all(&arguments.paths);
    let (types, files) = (project.required_types("migrating")?, chosen_files(&paths)?);
    let (mut migrated, mut errors) = (Vec::new(), Vec::new());
    for path in output::progress("Migrating", files.len()).wrap_iter(files.iter()) {
        match migrate(path, &project, &types, arguments.dry_run) {
            Ok(is_changed) => migrated.extend(is_changed.then(|| project.show(path))),
            Err(error) => errors.push(error),
        }
    }
    for error in &errors {
        output::error(error);
    }
    if arguments.json {
        output::print_json(&json!({"files": files.len(), "migrated": migrated}))?;
    } else {
        let verb = if arguments.dry_run { "would migrate" } else { "migrated" };
        let total = format!("{} of {}", migrated.len(), counted(files.len(), "file"));
        output::print_lines(migrated.iter().chain([&total]).map(|what| paint(PLAIN, format_args!("{verb} {what}"))))?;
    }
    Ok(output::status(errors.is_empty()))
}

/// Returns whether the file was out of date. One that is current is not touched.
fn migrate(path: &Path, project: &Project, types: &Types, is_dry_run: bool) -> Result<bool> {
    let mut stored = Stored::read(path)?;
    let before = stored.content.records.clone();
    stored.migrate_in(project, types);
    let is_changed = stored.content.records != before;
    if is_changed && !is_dry_run {
        stored.write(path)?;
    }
    Ok(is_changed)
}
