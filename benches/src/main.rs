//! The side of the peers that are Rust crates: `prefabric-peers WORKLOAD SCALE`, in a scratch folder.
//! Like c/workloads.c, it prints a "row figure" line for each measurement.

mod bevy;
mod flecs;
mod flecs_frames;
mod model;

use std::num::NonZeroUsize;
use std::process::ExitCode;

const OBJECTS: usize = 100;
const BRANCHING: usize = 4;
const INSTANCES: usize = 1000;

fn report(row: &str, figure: f64) {
    println!("{row} {figure}");
}

fn main() -> ExitCode {
    let scale = std::env::args().nth(2).and_then(|scale| scale.parse().ok()).map(NonZeroUsize::get);
    match (std::env::args().nth(1).as_deref(), scale) {
        (Some("crowd"), Some(scale)) => bevy::run(scale),
        (Some("small"), Some(scale)) => flecs::run(scale),
        (Some("bullets"), Some(scale)) => flecs_frames::bullets(scale),
        (Some("mixed"), Some(scale)) => flecs_frames::mixed(scale),
        (Some("tree"), Some(scale)) => flecs_frames::tree(scale),
        (Some("frame"), Some(scale)) => flecs_frames::frame(scale),
        (Some("gltf"), Some(scale)) => model::run(scale),
        (Some("write_gltf"), Some(scale)) => model::write(scale),
        _ => {
            eprintln!("usage: prefabric-peers crowd|small|bullets|mixed|tree|frame|gltf|write_gltf SCALE");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
