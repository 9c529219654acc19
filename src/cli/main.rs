//! The `prefabric` tool. Each subcommand is one file, with its arguments and a `run`.

mod check;
mod convert;
mod diff;
mod dump;
mod file;
mod graph;
mod import;
mod inventory;
mod merge;
mod migrate;
mod output;
mod pack;
mod problems;
mod project;
mod stale;
mod tree;

use std::process::ExitCode;

use clap::Parser;

/// Inspects, imports, checks, compares and merges prefabs and scenes
#[derive(Parser)]
#[command(name = "prefabric", version, after_help = AFTER_HELP)]
enum Command {
    Tree(tree::Arguments),
    Dump(dump::Arguments),
    Graph(graph::Arguments),
    Check(check::Arguments),
    Import(import::Arguments),
    Convert(convert::Arguments),
    Migrate(migrate::Arguments),
    Pack(pack::Arguments),
    Diff(diff::Arguments),
    Merge(merge::Arguments),
}

const AFTER_HELP: &str = "\
The project is the nearest folder, from the given file upwards, that holds prefabric.types; without one, it is the
file's own folder. --project and --types name others.

Exit status: 0 on success; 1 for an error, a conflict or a failed check; 2 for a wrong call.";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Tree(arguments) => tree::run(&arguments),
        Command::Dump(arguments) => dump::run(&arguments),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Import(arguments) => import::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Pack(arguments) => pack::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::FAILURE
    })
}
