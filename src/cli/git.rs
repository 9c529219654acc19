//! Running git.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use prefabric::base::{Error, ErrorKind, Result};

/// Whatever its exit status.
pub fn run<Argument: AsRef<OsStr>>(arguments: impl IntoIterator<Item = Argument>) -> Result<Output> {
    let mut command = Command::new("git");
    command.arg("--literal-pathspecs").args(arguments).stdin(Stdio::null());
    command.output().map_err(|cause| Error::io("run", Path::new("git"), &cause))
}

/// What it prints, or else its complaint.
pub fn bytes<Argument: AsRef<OsStr>>(arguments: impl IntoIterator<Item = Argument>) -> Result<Vec<u8>> {
    let output = run(arguments)?;
    if !output.status.success() {
        return Err(Error::new(ErrorKind::Io, format!("git: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    Ok(output.stdout)
}

pub fn text<Argument: AsRef<OsStr>>(arguments: impl IntoIterator<Item = Argument>) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes(arguments)?).trim_end().to_owned())
}

/// A file as a commit has it. `path` is from the top of the repository.
pub fn file_at(commit: &str, path: &Path) -> Option<Vec<u8>> {
    bytes(["cat-file", "blob", &format!("{commit}:{}", path.to_string_lossy().replace('\\', "/"))]).ok()
}

/// The commit that a merge driver's `theirs` comes from. Only `git merge` names it, so others are searched for.
pub fn their_commit(theirs: &Path, path: &Path) -> Option<String> {
    if let Some(named) =
        std::env::vars_os().find_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()))
    {
        return Some(named);
    }
    let blob = text([OsStr::new("hash-object"), "--no-filters".as_ref(), "--".as_ref(), theirs.as_os_str()]).ok()?;
    // The list has the commits that replaced it too.
    let found = text(["log", "--all", "--reflog", "--format=%H", "-8", &format!("--find-object={blob}")]).ok()?;
    let content = std::fs::read(theirs).ok()?;
    let has_it = |commit: &&str| file_at(commit, path).is_some_and(|bytes| bytes == content);
    found.lines().find(has_it).or(found.lines().last()).map(String::from)
}
