//! `prefabric pack`: the types and prefabs in one file, for shipping.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use prefabric::base::{Error, ErrorKind, Limits, Result, quoted};
use prefabric::format::{Head, check_pack, is_pack, write_pack, write_types};

use crate::inventory::Inventory;
use crate::output::{self, PLAIN, counted, paint};
use crate::project::ProjectOptions;
use crate::{file, problems};

/// Writes the types and prefabs to one binary file, for shipping
#[derive(clap::Args)]
pub struct Arguments {
    /// The pack to write
    output: PathBuf,
    /// Files or folders; their prefabs are packed, and all the prefabs that they place or name [default: the project]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    check_output(&arguments.output)?;
    let (project, paths) = arguments.project.around_all(&arguments.paths);
    let (schema, inventory) = (project.types()?.schema(), Inventory::read(&project.folder, &paths)?);
    let mut starts: Vec<usize> = inventory.chosen().collect();
    for default in schema.types().iter().flat_map(|ty| ty.defaults.iter()) {
        default.visit_prefabs(&mut |id, _| starts.extend(inventory.prefabs.by_id(id)));
    }
    let mut needed = inventory.with_all_uses(starts);
    needed.retain(|at| inventory.items[*at].stored.prefab().is_some());
    let faults = problems::between_files(&project, &inventory, &needed);
    if !faults.is_empty() {
        for it in &faults {
            output::error(&Error::new(ErrorKind::Refused, format!("{}: {}", it.file, it.message)));
        }
        return Ok(ExitCode::FAILURE);
    }
    let mut prefabs = Vec::new();
    for at in needed {
        // Another pack may bring it.
        for lack in problems::missing_prefabs(&project, &inventory, at) {
            output::warning(&format!("{}: {}", lack.file, lack.message));
        }
        let item = &inventory.items[at];
        let mut content = item.stored.content.clone();
        for record in content.records.values_mut() {
            record.migrate(&schema);
        }
        if let Head::Prefab(head) = &mut content.head {
            head.make_source_absolute(prefabric::base::files::folder_of(&item.path));
            head.make_source_relative(Some(&project.folder));
        }
        prefabs.push(content);
    }
    prefabs.sort_by_key(|prefab| prefab.id);
    if project.types_file.is_none() {
        output::warning("there is no types file, so the pack holds no types");
    }
    file::make_folder_for(&arguments.output)?;
    let bytes = output::busy("Packing", || write_pack(&write_types(&schema), &prefabs));
    check_pack(&bytes, &Limits::default())?;
    file::write(&arguments.output, &bytes)?;
    let summary = format!("packed {} into {}", counted(prefabs.len(), "prefab"), arguments.output.display());
    output::print_lines([paint(PLAIN, summary)]).map(|()| ExitCode::SUCCESS)
}

/// Whoever forgets OUTPUT has put one of their own files in its place.
fn check_output(path: &Path) -> Result<()> {
    let fault = if file::ends_in(path, &["prefab", "scene"]) {
        "names a prefab or scene"
    } else if path.is_dir() || file::holds_other(path, is_pack)? {
        "exists and is not a pack"
    } else {
        return Ok(());
    };
    let message = format!(
        "{} {fault}; the first argument is the pack to write, as in `pack game.pack level.scene`",
        quoted(&path)
    );
    Err(Error::new(ErrorKind::InvalidArgument, message))
}
