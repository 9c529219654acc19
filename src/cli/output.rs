//! Everything that reaches the terminal: results, warnings, colour and progress.

use std::fmt::Display;
use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use prefabric::base::text::printable;
use prefabric::base::{Error, Report, Result};
use serde::Serialize;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let mut out = std::io::BufWriter::new(stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::io("write", Path::new("stdout"), &cause)),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Lines that have been through `paint`.
pub fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    print(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{line}")))
}

/// As `print_lines`, to standard error.
pub fn print_aside(lines: impl IntoIterator<Item = String>) {
    let mut out = AutoStream::auto(stderr().lock());
    _ = lines.into_iter().try_for_each(|line| writeln!(out, "{line}"));
}

/// Text for standard output, with its control characters escaped, and in colour if that is a terminal.
pub fn paint(style: Style, text: impl Display) -> String {
    static IS_COLOURED: LazyLock<bool> = LazyLock::new(|| AutoStream::choice(&stdout()) != ColorChoice::Never);
    let (style, text) = (if *IS_COLOURED { style } else { PLAIN }, printable(&text.to_string()));
    format!("{style}{text}{style:#}")
}

fn complain(style: Style, label: &str, message: &str) {
    _ = writeln!(AutoStream::auto(stderr()), "{style}{label}:{style:#} {}", printable(message));
}

pub fn error(error: &Error) {
    complain(RED, "error", &error.message);
}

pub fn warning(message: &str) {
    complain(YELLOW, "warning", message);
}

pub fn warn(report: &Report) {
    for entry in report {
        warning(&entry.message);
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn status(is_success: bool) -> ExitCode {
    if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Shows on standard error if that is a terminal, and clears itself when dropped.
pub fn progress(action: &'static str, files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template should be valid");
    ProgressBar::new(files as u64).with_style(style).with_message(action).with_finish(ProgressFinish::AndClear)
}

/// Shows a spinner during work of unknown length.
pub fn busy<T>(action: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(action).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    work()
}
