//! `prefabric resolve`: the conflicts that git's index holds for a file, and taking a side in them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use prefabric::base::{Error, ErrorKind, Result, files, quoted};
use prefabric::merge::{Conflict, ConflictKind, Side};
use serde_json::json;

use crate::merge::listing;
use crate::output::{self, PLAIN, counted, paint};
use crate::project::ProjectOptions;
use crate::versions::{Sources, is_ours};
use crate::{file, git};

/// Lists the conflicts of files that git could not merge, or takes our side or theirs in them
///
/// What merged cleanly stays, and so do your own edits since. When all is settled, `git add` the file.
#[derive(clap::Args)]
pub struct Arguments {
    /// Conflicted files or their folders [default: all below this folder]
    paths: Vec<PathBuf>,
    /// Take our side in the conflicts with these numbers, or with none in all the others
    #[arg(long, value_name = "N", num_args = 0.., require_equals = true, value_delimiter = ',')]
    ours: Option<Vec<usize>>,
    /// Take their side in the conflicts with these numbers, or with none in all the others
    #[arg(long, value_name = "N", num_args = 0.., require_equals = true, value_delimiter = ',')]
    theirs: Option<Vec<usize>>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

fn wrong(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

impl Arguments {
    fn sides(&self) -> impl Iterator<Item = (Side, &Vec<usize>)> {
        [(Side::Ours, &self.ours), (Side::Theirs, &self.theirs)]
            .into_iter()
            .filter_map(|(side, it)| Some((side, it.as_ref()?)))
    }

    fn choice(&self, index: usize) -> Option<Side> {
        let named = self.sides().find(|(_, numbers)| numbers.contains(&(index + 1)));
        named.or_else(|| self.sides().find(|(_, numbers)| numbers.is_empty())).map(|(side, _)| side)
    }

    fn check_numbers(&self, path: &Path, count: usize) -> Result<()> {
        match self.sides().flat_map(|(_, numbers)| numbers).find(|number| !(1..=count).contains(*number)) {
            Some(number) => {
                Err(wrong(format!("{} has {}, so none is number {number}", quoted(&path), counted(count, "conflict"))))
            }
            None => Ok(()),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some((ours, theirs)) = arguments.ours.as_ref().zip(arguments.theirs.as_ref())
        && (ours == theirs || ours.iter().any(|number| theirs.contains(number)))
    {
        return Err(wrong("--ours and --theirs name the same conflicts".into()));
    }
    let unmerged = unmerged(&arguments.paths)?;
    if unmerged.is_empty() && !arguments.paths.is_empty() {
        let message =
            format!("git has no conflict in a prefab, scene or types file at {}", quoted(&arguments.paths[0]));
        return Err(Error::new(ErrorKind::NotFound, message));
    }
    if unmerged.len() > 1 && arguments.sides().any(|(_, numbers)| !numbers.is_empty()) {
        return Err(wrong("each file numbers its own conflicts, so name one file".into()));
    }
    let (mut lines, mut entries) = (Vec::new(), Vec::new());
    for (path, sources) in unmerged {
        let conflicts = settle(arguments, &path, &sources)?;
        let taken: Vec<_> = (0..conflicts.len()).map(|at| arguments.choice(at)).collect();
        let count = |side| taken.iter().filter(|it| **it == Some(side)).count();
        match (count(Side::Ours), count(Side::Theirs)) {
            (0, 0) => lines.extend(listing(&path, &conflicts, true)),
            (ours, theirs) => {
                let rest = if ours + theirs == conflicts.len() { "; git add it" } else { "" };
                let total = counted(conflicts.len(), "conflict");
                lines.push(paint(
                    PLAIN,
                    format_args!("{}: took ours in {ours} and theirs in {theirs} of {total}{rest}", path.display()),
                ));
            }
        }
        let taken = taken.iter().map(|side| side.map(|side| if side == Side::Ours { "ours" } else { "theirs" }));
        entries.push(json!({"file": path, "conflicts": conflicts, "taken": taken.collect::<Vec<_>>()}));
    }
    if arguments.json {
        output::print_json(&json!({"files": entries}))?;
    } else {
        output::print_lines(if lines.is_empty() {
            vec!["no prefab, scene or types file has a conflict".into()]
        } else {
            lines
        })?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Our conflicted files with their three versions, the types file first, since the others are read in its terms.
fn unmerged(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Sources)>> {
    let command = ["ls-files", "--unmerged", "-z", "--"].map(OsStr::new);
    let listed = git::text(command.into_iter().chain(paths.iter().map(|path| path.as_os_str())))?;
    let mut stages = BTreeMap::<PathBuf, [Vec<u8>; 3]>::new();
    for (about, path) in listed.split('\0').filter_map(|line| line.split_once('\t')) {
        // A submodule has no content here.
        let [mode, blob, stage @ ("1" | "2" | "3")] = about.split(' ').collect::<Vec<_>>()[..] else { continue };
        if mode.starts_with("100") {
            stages.entry(path.into()).or_default()[usize::from(stage.as_bytes()[0] - b'1')] =
                git::bytes(["cat-file", "blob", blob])?;
        }
    }
    let is_layer_or_types =
        |path: &Path| file::ends_in(path, &["prefab", "scene", "types"]) || paths.iter().any(|it| it == path);
    stages.retain(|path, bytes| is_layer_or_types(path) && bytes.iter().any(|bytes| is_ours(bytes)));
    let sources = |(path, bytes): (PathBuf, _)| {
        let places = ["the base", "our version", "their version"].map(|side| format!("{side} of {}", quoted(&path)));
        (path, Sources { bytes, places })
    };
    let mut unmerged: Vec<_> = stages.into_iter().map(sources).collect();
    unmerged.sort_by_key(|(path, _)| !file::ends_in(path, &["types"]));
    Ok(unmerged)
}

/// Makes the chosen changes to the file, and returns all its conflicts.
fn settle(arguments: &Arguments, path: &Path, sources: &Sources) -> Result<Vec<Conflict>> {
    if sources.bytes[1..].iter().any(Vec::is_empty) {
        return settle_deletion(arguments, path, &sources.bytes);
    }
    let project = arguments.project.around(path);
    let versions = sources.parse(&project, |_| project.types_if_sound())?;
    let (chosen, conflicts) = versions.merge(&|at| arguments.choice(at))?;
    arguments.check_numbers(path, conflicts.len())?;
    if arguments.sides().next().is_none() {
        return Ok(conflicts);
    }
    // The file may have been edited since the merge. Only what depends on these choices is carried into it.
    let opposite = |side| if side == Side::Ours { Side::Theirs } else { Side::Ours };
    let (rejected, _) = versions.merge(&|at| arguments.choice(at).map(opposite))?;
    let places = [String::new(), String::new(), format!("{}", quoted(&path))];
    let edited = Sources { bytes: [rejected, chosen.clone(), file::bytes_of(path)?], places };
    let (automatic, _) = versions.merge(&|_| None)?;
    if edited.bytes[2] == automatic || edited.bytes[2] == sources.bytes[1] {
        return file::write(path, &chosen).map(|()| conflicts);
    }
    let (merged, _) = edited.parse(&project, |_| project.types_if_sound())?.merge(&|_| Some(Side::Ours))?;
    file::write(path, &merged).map(|()| conflicts)
}

/// One side deleted the file, and the other changed it.
fn settle_deletion(arguments: &Arguments, path: &Path, bytes: &[Vec<u8>; 3]) -> Result<Vec<Conflict>> {
    arguments.check_numbers(path, 1)?;
    match arguments.choice(0).map(|side| &bytes[if side == Side::Ours { 1 } else { 2 }]) {
        Some(chosen) if !chosen.is_empty() => file::write(path, chosen)?,
        Some(_) if path.exists() => files::remove(path)?,
        _ => {}
    }
    let state = |bytes: &Vec<u8>| if bytes.is_empty() { "deleted the file" } else { "changed the file" };
    Ok(vec![Conflict::about_file(ConflictKind::Deleted, ["present", state(&bytes[1]), state(&bytes[2])])])
}
