//! Runs each workload in fresh processes, ours and the peer's in turn, and reports the medians.
//! Our side is the C program in c/; the peers' side is this program, started again.

mod bevy;
mod model;
mod table;

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use table::{Results, Samples};

const OBJECTS: usize = 100;
const BRANCHING: usize = 4;
const INSTANCES: usize = 1000;
const RUNS: usize = 11;

const WITH_PEER: &[&str] = &["crowd", "gltf"];
/// `edit` writes the files that the loads read.
const ALONE: &[&str] =
    &["small", "threads", "edit", "load", "load_text", "lookup", "frame", "reinstance", "reinstance_written"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn report(row: &str, figure: f64) {
    println!("{row} {figure}");
}

fn measure(program: &Path, workload: &str, scale: usize, folder: &Path, samples: &mut Samples) -> Result<()> {
    let mut command = Command::new(program);
    let output = command.args([workload, &scale.to_string()]).current_dir(folder).stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{} {workload}: {}", program.display(), output.status).into());
    }
    for line in String::from_utf8(output.stdout)?.lines() {
        let (row, figure) = line.split_once(' ').ok_or_else(|| format!("{line:?} is not a row and a figure"))?;
        samples.add(row, figure.parse()?);
    }
    Ok(())
}

fn compare(ours: &str, scale: usize, json: &str) -> Result<()> {
    let ours = std::fs::canonicalize(ours).map_err(|error| format!("{ours:?}: {error}"))?;
    let (peer, folder) = (std::env::current_exe()?, ours.with_file_name("scratch"));
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join(model::FILE), model::text(scale))?;

    let objects = OBJECTS * INSTANCES * scale;
    println!("{objects} objects, medians of {RUNS} runs; ns and B are for one object, ms for them all");
    let mut results = Results::default();
    for workload in WITH_PEER.iter().chain(ALONE) {
        for _ in 0..RUNS {
            measure(&ours, workload, scale, &folder, &mut results.ours)?;
            if WITH_PEER.contains(workload) {
                measure(&peer, workload, scale, &folder, &mut results.peer)?;
            }
        }
    }
    results.print(objects);
    Ok(std::fs::write(json, format!("{:#}\n", results.json()))?)
}

fn run(arguments: &[&str]) -> Result<()> {
    let parse = |scale: &str| {
        let number = scale.parse().ok().filter(|scale: &usize| *scale > 0);
        number.ok_or_else(|| format!("the scale must be a whole number from 1, not {scale:?}"))
    };
    match arguments {
        ["compare", ours, scale, json] => compare(ours, parse(scale)?, json)?,
        ["crowd", scale] => bevy::run(parse(scale)?),
        ["gltf", scale] => model::run(parse(scale)?),
        _ => return Err("usage: prefabric-bench compare WORKLOADS_PROGRAM SCALE JSON_FILE".into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
