//! The `prefabric` tool. Each subcommand is one file, with its arguments and a `run`.
// Paths go through `quoted`.
#![warn(clippy::unnecessary_debug_formatting)]

mod check;
mod convert;
mod diff;
mod dump;
mod field;
mod file;
mod find;
mod git;
mod git_setup;
mod graph;
mod import;
mod inventory;
mod merge;
mod migrate;
mod output;
mod pack;
mod problems;
mod project;
mod resolve;
mod stale;
mod tree;
mod twins;
mod versions;

use std::process::ExitCode;

use clap::Parser;

/// Inspects, imports, checks, compares and merges prefabs and scenes
#[derive(Parser)]
#[command(name = "prefabric", version, after_help = AFTER_HELP)]
enum Command {
    Tree(tree::Arguments),
    Dump(dump::Arguments),
    Get(field::Get),
    Set(field::Set),
    Find(find::Arguments),
    Graph(graph::Arguments),
    Check(check::Arguments),
    Import(import::Arguments),
    Convert(convert::Arguments),
    Migrate(migrate::Arguments),
    Pack(pack::Arguments),
    Diff(diff::Arguments),
    Merge(merge::Arguments),
    Resolve(resolve::Arguments),
    GitSetup(git_setup::Arguments),
}

const AFTER_HELP: &str = "\
The project is the nearest folder, from the given file upwards, that holds prefabric.types; without one, it is the
file's own folder. --project and --types name others.

Exit status: 0 on success; 1 for an error, a conflict or a failed check; 2 for a wrong call.";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Tree(arguments) => tree::run(&arguments),
        Command::Dump(arguments) => dump::run(&arguments),
        Command::Get(arguments) => field::get(&arguments),
        Command::Set(arguments) => field::set(&arguments),
        Command::Find(arguments) => find::run(&arguments),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Import(arguments) => import::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Pack(arguments) => pack::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Resolve(arguments) => resolve::run(&arguments),
        Command::GitSetup(arguments) => git_setup::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::FAILURE
    })
}
