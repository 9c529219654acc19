//! `prefabric merge`: a merge driver for git.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use prefabric::base::{Error, ErrorKind, Result, files, quoted};
use prefabric::cache::Types;
use prefabric::merge::{Conflict, ConflictKind};
use serde_json::json;

use crate::diff::subject;
use crate::file::{self, Stored};
use crate::git;
use crate::output::{self, BOLD, PLAIN, RED, counted, paint};
use crate::project::{Project, ProjectOptions};
use crate::versions::{Sources, Versions, is_ours, registry_of};

/// Git takes this for a driver that has failed, and stops. It takes any lower status for a conflict.
const COULD_NOT_RUN: u8 = 129;

/// Merges two branches of a prefab, scene or types file into OURS, as a git merge driver; exits 1 on a conflict
///
/// It needs neither types nor prefabs, and the result always loads. Where two values conflict, ours stands; what one
/// side deleted and the other worked on is kept. `prefabric git-setup` makes git use it.
#[derive(clap::Args)]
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
    /// Run under git: use both branches' types, merge other programs' files by lines, list conflicts on standard
    /// error, and exit 129 if nothing could be merged
    #[arg(long, conflicts_with = "json")]
    git: bool,
    /// Merge two common ancestors into the base for the real merge
    #[arg(long, requires = "git")]
    ancestors: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    match merge(arguments).map_err(|error| error.within("nothing was merged")) {
        Err(error) if arguments.git => {
            output::error(&error);
            Ok(ExitCode::from(COULD_NOT_RUN))
        }
        outcome => outcome,
    }
}

fn merge(arguments: &Arguments) -> Result<ExitCode> {
    let path = arguments.path.as_ref().unwrap_or(&arguments.ours);
    let (sources, project) = (read(arguments)?, arguments.project.around(path));
    if arguments.git && !sources.bytes.iter().any(|bytes| is_ours(bytes)) {
        return merge_lines(arguments);
    }
    if arguments.ancestors {
        return file::write(&arguments.ours, &sources.merge_ancestors(&project)?).map(|()| ExitCode::SUCCESS);
    }
    let versions = sources.parse(&project, |sides| {
        let both = arguments.git.then(|| types_of_both_branches(&project, sides, &arguments.theirs, path)).flatten();
        both.map_or_else(|| project.types_if_sound(), Ok)
    })?;
    let (merged, conflicts) = versions.merge(&|_| None)?;
    file::write(&arguments.ours, &merged)?;

    if arguments.json {
        output::print_json(&json!({"conflicts": conflicts}))?;
    } else if arguments.git && !conflicts.is_empty() {
        output::print_aside(listing(path, &conflicts, true));
    } else if !conflicts.is_empty() {
        output::print_lines(listing(path, &conflicts, false))?;
    }
    Ok(output::status(conflicts.is_empty()))
}

fn read(arguments: &Arguments) -> Result<Sources> {
    let sides = [("the base", &arguments.base), ("our version", &arguments.ours), ("their version", &arguments.theirs)];
    // Git's temporary files have names that tell nothing.
    let places = sides.map(|(side, file)| match &arguments.path {
        Some(path) => format!("{side} of {}", quoted(&path)),
        None => format!("{side}, {}", quoted(&file)),
    });
    let [base, ours, theirs] = [0, 1, 2].map(|at| match sides[at].1 {
        file if file::is_no_version(file) => Ok(Vec::new()),
        file => file::bytes_of(file).map_err(|error| error.within(&places[at])),
    });
    Ok(Sources { bytes: [base?, ours?, theirs?], places })
}

fn merge_lines(arguments: &Arguments) -> Result<ExitCode> {
    let options = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"].map(OsStr::new);
    let files = [&arguments.ours, &arguments.base, &arguments.theirs].map(|file| file.as_os_str());
    let done = git::run(options.into_iter().chain(files))?;
    // It counts the conflicts, and refuses a binary file, for which git's own answer is a conflict too.
    match done.status.code() {
        Some(status) => Ok(output::status(status == 0)),
        None => Err(Error::new(ErrorKind::Io, "git merge-file was stopped")),
    }
}

/// The working tree still has our types file, while their version may be written in types that only they have.
fn types_of_both_branches(
    project: &Project,
    [base, _, theirs]: &[Vec<Stored>; 3],
    file: &Path,
    path: &Path,
) -> Option<Types> {
    let tags = |side: &[Stored]| -> std::collections::BTreeSet<_> {
        side.iter().flat_map(|it| it.content.records.values()).filter_map(|record| record.ty.clone()).collect()
    };
    let (own_file, before) = (project.types_file.as_deref()?, tags(base));
    if tags(theirs).iter().all(|tag| before.contains(tag) || (tag.version <= 1 && tag.uses.values().all(|it| *it <= 1)))
    {
        return None;
    }
    let top = files::resolved(Path::new(&git::text(["rev-parse", "--show-toplevel"]).ok()?));
    let (inside, commit) = (own_file.strip_prefix(top).ok()?, git::their_commit(file, path)?);
    let ancestor = git::text(["merge-base", "HEAD", &commit]).ok().and_then(|it| git::file_at(&it, inside));
    let bytes = [ancestor.unwrap_or_default(), file::bytes_of(own_file).ok()?, git::file_at(&commit, inside)?];
    let defs = Sources { bytes, places: Default::default() }.definitions().ok()?;
    registry_of(&Versions::Types(defs).merge(&|_| None).ok()?.0, own_file).ok()
}

/// With `is_numbered`, as `prefabric resolve` counts them.
pub fn listing(path: &Path, conflicts: &[Conflict], is_numbered: bool) -> Vec<String> {
    let mut all = vec![paint(BOLD, format_args!("{}: {}", path.display(), counted(conflicts.len(), "conflict")))];
    for (conflict, number) in conflicts.iter().zip(1..) {
        all.extend(lines(conflict, &if is_numbered { format!("{number}. ") } else { String::new() }));
    }
    all
}

fn lines(conflict: &Conflict, number: &str) -> Vec<String> {
    let cause = match conflict.kind {
        ConflictKind::Value => "changed on both sides; ours is kept",
        ConflictKind::Deleted => "deleted on one side and used on the other; it is kept",
        ConflictKind::Restructured => "restructured on one side and edited on the other; the edit is not carried over",
        ConflictKind::MovedIntoPrefab => "moved into a prefab on one side; the other's change is kept as an override",
        ConflictKind::Loop => "the moves form a loop; ours is kept",
        ConflictKind::TypeVersion => "written with different versions of its type; ours is kept; --types can merge it",
        ConflictKind::History => "files cannot follow both sides' changes; check their values",
        ConflictKind::File => "the files cannot be merged; ours is kept, and nothing of theirs",
    };
    let mut lines =
        vec![format!("  {number}{}: {cause}", paint(RED, subject(&conflict.path, conflict.field.as_ref())))];
    let base = Some(("base:  ", &conflict.base)).filter(|_| conflict.kind == ConflictKind::Value);
    for (side, value) in base.into_iter().chain([("ours:  ", &conflict.ours), ("theirs:", &conflict.theirs)]) {
        lines.push(paint(PLAIN, format_args!("    {side} {value}")));
    }
    lines
}
