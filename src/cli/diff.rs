//! `prefabric diff`: what changed, in names.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ErrorKind::WrongNumberOfValues;
use prefabric::base::Result;
use prefabric::base::text::printable;
use prefabric::cache::CollectionRef;
use prefabric::layer::Records;
use prefabric::merge::{Change, ChangeKind, Names, diff};
use serde_json::json;

use crate::file::{Stored, bytes_of, is_no_version};
use crate::git;
use crate::output::{self, BOLD, DIM, GREEN, PLAIN, RED, paint};
use crate::project::{Project, ProjectOptions};
use crate::versions::is_ours;

/// Shows what differs between two versions of a file, by name: "Guard/Gun Stats.hp: 80 -> 50"
#[derive(clap::Args)]
#[command(
    override_usage = "prefabric diff [OPTIONS] <OLD> <NEW>\n       prefabric diff [OPTIONS] --git <ARGUMENTS>..."
)]
pub struct Arguments {
    /// The earlier version, in either form; an empty file stands for none
    #[arg(required_unless_present = "git")]
    old: Option<PathBuf>,
    /// The later version
    #[arg(required_unless_present = "git")]
    new: Option<PathBuf>,
    /// Take the arguments that git passes to a diff command; this must come last
    #[arg(long, value_name = "ARGUMENTS", num_args = 1.., allow_hyphen_values = true, conflicts_with = "old")]
    git: Vec<std::ffi::OsString>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some((old, new)) = arguments.old.as_ref().zip(arguments.new.as_ref()) {
        let place = if new.is_file() { new } else { old };
        print(arguments.json, None, &compare(&arguments.project.around(place), [old, new])?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let (path, files, heading) = match Vec::from_iter(arguments.git.iter().map(Path::new))[..] {
        [path] => (path, None, format!("{} (unmerged)", path.display())),
        [path, old, _, _, new, _, _] => (path, Some([old, new]), path.display().to_string()),
        [was, old, _, _, new, _, _, path, _] => {
            (path, Some([old, new]), format!("{} -> {}", was.display(), path.display()))
        }
        _ => clap::Error::raw(WrongNumberOfValues, "--git takes the 1, 7 or 9 arguments that git passes\n").exit(),
    };
    if let Some(files) = files.filter(|files| !arguments.json && is_foreign(*files)) {
        return print_line_diff(path, files).map(|()| ExitCode::SUCCESS);
    }
    // Git gives up on all the remaining files if a diff command fails.
    let changes = files.map(|files| compare(&arguments.project.around(path), files)).transpose();
    let changes = changes.inspect_err(|error| output::error(&error.clone().within(&heading))).unwrap_or_default();
    print(arguments.json, Some(&heading), changes.as_deref().unwrap_or_default())?;
    let has_both = files.is_some_and(|files| !files.into_iter().any(is_no_version));
    if !arguments.json && has_both && changes.is_some_and(|changes| changes.is_empty()) {
        output::print_lines([paint(DIM, "  nothing changed in meaning")])?;
    }
    Ok(ExitCode::SUCCESS)
}

fn compare(project: &Project, [old, new]: [&Path; 2]) -> Result<Vec<Change>> {
    let (mut sides, types) = ([Stored::read_version(old)?, Stored::read_version(new)?], project.types_if_sound()?);
    let none = Records::new();
    for side in sides.iter_mut().flatten() {
        side.migrate_in(project, &types);
    }
    let [old, new] = sides.each_ref().map(|side| side.as_ref().map(|side| &side.content));
    let [old_records, new_records] = [old, new].map(|file| file.map_or(&none, |file| &file.records));
    // The project's prefabs only improve the wording, so whatever is wrong with them is left to `check`.
    let [old_live, new_live] = sides.each_ref().map(|side| side.as_ref()?.load(project, &types));
    Ok(with_names(Names::new(&[old_records, new_records]), old_live, |old_names| {
        with_names(Names::new(&[new_records, old_records]), new_live, |new_names| {
            diff(old, new, [old_names, new_names])
        })
    }))
}

fn is_foreign(files: [&Path; 2]) -> bool {
    files.into_iter().filter(|file| !is_no_version(file)).all(|file| bytes_of(file).is_ok_and(|bytes| !is_ours(&bytes)))
}

/// Git's own diff, under the file's name and not those of the temporary files.
fn print_line_diff(path: &Path, [old, new]: [&Path; 2]) -> Result<()> {
    let options = ["diff", "--no-index", "--no-ext-diff", "--no-color", "--"].map(std::ffi::OsStr::new);
    let lines = git::run(options.into_iter().chain([old.as_os_str(), new.as_os_str()]))?.stdout;
    let name = printable(&path.display().to_string());
    output::print(|out| match lines.windows(3).position(|start| start == b"\n@@") {
        Some(end) => {
            write!(out, "diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}")?;
            out.write_all(&lines[end..])
        }
        None if lines.is_empty() => Ok(()),
        None => writeln!(out, "Binary files a/{name} and b/{name} differ"),
    })
}

fn with_names<T>(names: Names, live: Option<CollectionRef>, using: impl FnOnce(&Names) -> T) -> T {
    match live {
        Some(live) => live.read(|schema, collection| using(&names.with_live(schema, collection))),
        None => using(&names),
    }
}

fn print(as_json: bool, heading: Option<&str>, changes: &[Change]) -> Result<()> {
    if as_json {
        return output::print_json(&json!({"changes": changes}));
    }
    let indent = if heading.is_some() { "  " } else { "" };
    let lines = changes.iter().map(|change| format!("{indent}{}", line(change)));
    output::print_lines(heading.map(|heading| paint(BOLD, heading)).into_iter().chain(lines))
}

/// Such as `Guard/Gun Stats.hp`.
pub fn subject(path: &str, field: Option<&String>) -> String {
    field.map_or_else(|| path.to_owned(), |field| format!("{path}.{field}"))
}

fn line(change: &Change) -> String {
    let subject = subject(&change.path, change.field.as_ref());
    let with = |value: &Option<String>| match (value, &change.field) {
        (None, _) => subject.clone(),
        (Some(prefab), None) => format!("{subject} <{prefab}>"),
        (Some(value), Some(_)) => format!("{subject}: {value}"),
    };
    let note = match change.kind {
        ChangeKind::Added => return paint(GREEN, format_args!("+ {}", with(&change.new))),
        ChangeKind::Removed => return paint(RED, format_args!("- {}", with(&change.old))),
        ChangeKind::Set if change.old == change.new => " (now set here)",
        ChangeKind::Reverted => " (reverted)",
        ChangeKind::Set | ChangeKind::Changed => "",
    };
    let [old, new] = [&change.old, &change.new].map(|value| value.as_deref().unwrap_or("(not set)"));
    format!("{}: {} -> {}{}", paint(PLAIN, subject), paint(RED, old), paint(GREEN, new), paint(DIM, note))
}
