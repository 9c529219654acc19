//! `prefabric merge`: a merge driver for git.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use prefabric::base::{Error, Result};
use prefabric::merge::{Conflict, ConflictKind, merge};
use serde_json::json;

use crate::diff::subject;
use crate::file::{self, Stored};
use crate::output::{self, BOLD, PLAIN, RED, counted, paint};
use crate::project::ProjectOptions;

/// Merges two branches of a file into OURS, as a git merge driver; exits 1 on a conflict
///
/// It needs neither types nor prefabs, and the result always loads. Where two values conflict, ours stands; what one
/// side deleted and the other worked on is kept. To set up git:
///
///   git config merge.prefabric.driver "prefabric merge %O %A %B --path=%P"
///
/// and put these lines in .gitattributes:
///
///   *.prefab merge=prefabric
///   *.scene merge=prefabric
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
pub struct Arguments {
    /// The common ancestor; empty if both sides added the file
    base: PathBuf,
    /// Our version, which the result replaces in the same form
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// Where the file belongs, for messages and for finding the project [default: OURS]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let path = arguments.path.as_ref().unwrap_or(&arguments.ours);
    let conflicts = merge_files(arguments, path).map_err(|error| error.within("nothing was merged"))?;
    if arguments.json {
        output::print_json(&json!({"conflicts": conflicts}))?;
    } else if !conflicts.is_empty() {
        let heading = paint(BOLD, format_args!("{}: {}", path.display(), counted(conflicts.len(), "conflict")));
        output::print_lines(std::iter::once(heading).chain(conflicts.iter().flat_map(lines)))?;
    }
    Ok(output::status(conflicts.is_empty()))
}

fn merge_files(arguments: &Arguments, path: &Path) -> Result<Vec<Conflict>> {
    let read = |side: &str, file: &Path| {
        // Git's temporary files have names that tell nothing.
        let place = arguments.path.as_ref().map_or(format!("{side}, {file:?}"), |path| format!("{side} of {path:?}"));
        file::bytes_of(file).and_then(|bytes| Stored::parse(&bytes)).map_err(|error: Error| error.within(place))
    };
    let mut base = if file::is_no_version(&arguments.base) { None } else { Some(read("the base", &arguments.base)?) };
    let mut ours = read("our version", &arguments.ours)?;
    let mut theirs = read("their version", &arguments.theirs)?;
    let schema = arguments.project.around(path).types_if_sound()?.schema();
    for side in base.iter_mut().chain([&mut ours, &mut theirs]) {
        side.migrate(&schema);
    }

    let (content, conflicts) = merge(base.as_ref().map(|base| &base.content), &ours.content, &theirs.content);
    Stored { content, form: ours.form }.write(&arguments.ours)?;
    Ok(conflicts)
}

fn lines(conflict: &Conflict) -> Vec<String> {
    let cause = match conflict.kind {
        ConflictKind::Value => "changed on both sides; ours is kept",
        ConflictKind::Deleted => "deleted on one side and used on the other; it is kept",
        ConflictKind::Restructured => "restructured on one side and edited on the other; the edit is not carried over",
        ConflictKind::MovedIntoPrefab => "moved into a prefab on one side; the other's change is kept as an override",
        ConflictKind::Loop => "the moves form a loop; ours is kept",
        ConflictKind::TypeVersion => "written with different versions of its type; ours is kept; --types can merge it",
        ConflictKind::File => "the files cannot be merged; ours is kept, and nothing of theirs",
    };
    let mut lines = vec![format!("  {}: {cause}", paint(RED, subject(&conflict.path, conflict.field.as_ref())))];
    let base = Some(("base:  ", &conflict.base)).filter(|_| conflict.kind == ConflictKind::Value);
    for (side, value) in base.into_iter().chain([("ours:  ", &conflict.ours), ("theirs:", &conflict.theirs)]) {
        lines.push(paint(PLAIN, format_args!("    {side} {value}")));
    }
    lines
}
