//! The `prefabric` tool. Each subcommand is one file, with its arguments and a `run`.

mod dump;
mod project;

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use prefabric::base::{Error, Report, Result};

/// Inspects models, prefabs and scenes.
#[derive(Parser)]
#[command(name = "prefabric", version)]
enum Command {
    Dump(dump::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Dump(arguments) => dump::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        _ = writeln!(std::io::stderr(), "error: {error}");
        ExitCode::FAILURE
    })
}

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::io("write", Path::new("stdout"), &cause)),
        _ => Ok(()),
    }
}

fn warn(report: &Report) {
    report.iter().for_each(|entry| _ = writeln!(std::io::stderr(), "warning: {}", entry.message));
}
