//! `prefabric merge`: a merge driver for git.

use std::path::PathBuf;
use std::process::ExitCode;

use prefabric::base::Result;
use prefabric::compare::{Conflict, ConflictKind, merge};
use serde_json::json;

use crate::diff::subject;
use crate::file::Stored;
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
    // Git's temporary files have names that tell nothing.
    let blame =
        |side: &'static str| move |error: prefabric::base::Error| error.within(format_args!("{side} of {path:?}"));
    let mut base = Stored::read_version(&arguments.base).map_err(blame("the base"))?;
    let mut ours = Stored::read(&arguments.ours).map_err(blame("our version"))?;
    let mut theirs = Stored::read(&arguments.theirs).map_err(blame("their version"))?;
    let schema = arguments.project.around(path).types_if_sound()?.schema();
    base.iter_mut().chain([&mut ours, &mut theirs]).for_each(|side| side.migrate(&schema));

    let (content, conflicts) = merge(base.as_ref().map(|base| &base.content), &ours.content, &theirs.content);
    Stored { content, form: ours.form }.write(&arguments.ours)?;
    if arguments.json {
        output::print_json(&json!({"conflicts": conflicts}))?;
    } else if !conflicts.is_empty() {
        let heading = paint(BOLD, format_args!("{}: {}", path.display(), counted(conflicts.len(), "conflict")));
        output::print_lines(std::iter::once(heading).chain(conflicts.iter().flat_map(lines)))?;
    }
    Ok(output::status(conflicts.is_empty()))
}

fn lines(conflict: &Conflict) -> Vec<String> {
    let cause = match conflict.kind {
        ConflictKind::Value => "changed on both sides; ours is kept",
        ConflictKind::Deleted => "deleted on one side and used on the other; it is kept",
        ConflictKind::Restructured => "restructured on one side and edited on the other; look for orphans",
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
