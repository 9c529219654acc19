//! `prefabric git-setup`: the configuration that a clone needs to merge and compare by meaning.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use prefabric::base::{Error, Result, text};

use crate::output::{self, PLAIN, paint};
use crate::{file, git};

const ATTRIBUTES: [&str; 3] = [
    "*.prefab merge=prefabric diff=prefabric",
    "*.scene merge=prefabric diff=prefabric",
    "prefabric.types merge=prefabric",
];

/// Sets up this clone to merge and compare prefabs, scenes and the types file by meaning
///
/// It writes .git/config, and adds what is missing to .gitattributes. Run it once in each clone.
#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Result<ExitCode> {
    let (top, tool) = (PathBuf::from(git::text(["rev-parse", "--show-toplevel"])?), command()?);
    // Git takes any status up to 128 for a conflict, also the shell's 127 for a tool that is not installed.
    let driver = |mode| format!("{tool} merge {mode} %O %A %B --path=%P || exit $(($? == 1 ? 1 : 129))");
    let settings = [
        ("merge.prefabric.name", "prefabric".to_owned()),
        ("merge.prefabric.driver", driver("--git")),
        ("merge.prefabric.recursive", "prefabric-ancestors".to_owned()),
        ("merge.prefabric-ancestors.name", "prefabric, for several common ancestors".to_owned()),
        ("merge.prefabric-ancestors.driver", driver("--git --ancestors")),
        ("diff.prefabric.command", format!("{tool} diff --git")),
    ];
    for (name, value) in settings {
        git::text(["config", "--local", "--replace-all", name, &value])?;
    }
    let mut lines = vec!["git now merges and compares with prefabric in this clone".to_owned()];
    if add_attributes(&top.join(".gitattributes"))? {
        lines.push(".gitattributes has changed; commit it".into());
    }
    output::print_lines(lines.into_iter().map(|line| paint(PLAIN, line))).map(|()| ExitCode::SUCCESS)
}

/// The tool's name if the `PATH` has it, since that outlives an upgrade, and else where it is now.
fn command() -> Result<String> {
    if Command::new("prefabric").arg("--version").output().is_ok() {
        return Ok("prefabric".into());
    }
    let path = std::env::current_exe().map_err(|cause| Error::io("find", Path::new("prefabric"), &cause))?;
    Ok(format!("'{}'", path.display().to_string().replace('\'', "'\\''")))
}

/// Returns whether any was missing.
fn add_attributes(path: &Path) -> Result<bool> {
    let mut content = if path.exists() { file::bytes_of(path)? } else { Vec::new() };
    let old = text::decode(&content)?.into_owned();
    let is_there = |wanted: &&str| old.lines().any(|line| line.split_whitespace().eq(wanted.split_whitespace()));
    let missing: Vec<&str> = ATTRIBUTES.into_iter().filter(|line| !is_there(line)).collect();
    if missing.is_empty() {
        return Ok(false);
    }
    let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let start = if old.is_empty() || old.ends_with('\n') { "" } else { end };
    content.extend(format!("{start}{}{end}", missing.join(end)).bytes());
    file::write(path, &content).map(|()| true)
}
