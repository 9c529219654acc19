//! The rows and their targets, as a table and as JSON.

use std::collections::HashMap;

use serde_json::{Value, json};

enum Target {
    None,
    TimesFaster(f64),
    AtMost(f64),
    /// Under this many times the cold spawn of the whole crowd.
    Spawns(f64),
}

const ROWS: &[(&str, &str, Target)] = &[
    ("spawn_cold", "ns", Target::TimesFaster(5.0)),
    ("spawn_warm", "ns", Target::TimesFaster(15.0)),
    ("memory", "B", Target::AtMost(128.0)),
    ("destroy", "ms", Target::TimesFaster(10.0)),
    ("gltf", "ms", Target::TimesFaster(1.0)),
    ("spawn_small", "ns", Target::None),
    ("spawn_two_threads", "ns", Target::None),
    ("edit_field", "ms", Target::None),
    ("add_child", "ms", Target::None),
    ("load", "ms", Target::None),
    ("load_text", "ms", Target::None),
    ("save_text", "ms", Target::None),
    ("lookup_first", "ms", Target::None),
    ("lookup_later", "ns", Target::None),
    ("write_transforms", "ns", Target::None),
    ("world_matrices", "ns", Target::None),
    ("reinstance", "ms", Target::Spawns(20.0)),
    ("reinstance_written", "ms", Target::Spawns(20.0)),
];

/// One side's figures for each row.
#[derive(Default)]
pub struct Samples(HashMap<String, Vec<f64>>);

impl Samples {
    pub fn add(&mut self, row: &str, figure: f64) {
        self.0.entry(row.into()).or_default().push(figure);
    }

    fn median(&self, row: &str) -> Option<f64> {
        let mut figures = self.0.get(row)?.clone();
        figures.sort_by(f64::total_cmp);
        Some(figures[figures.len() / 2])
    }
}

#[derive(Default)]
pub struct Results {
    pub ours: Samples,
    pub peer: Samples,
}

/// At least three significant digits, down to a tenth.
fn rounded(figure: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|bound| figure < **bound).count();
    format!("{figure:.decimals$}")
}

impl Results {
    fn ours(&self, row: &str) -> f64 {
        self.ours.median(row).unwrap_or_else(|| panic!("no workload measured {row}"))
    }

    pub fn print(&self, objects: usize) {
        let spawn_ms = self.ours("spawn_cold") * objects as f64 / 1e6;
        let line = |[row, ours, peer, ratio, target]: [&str; 5]| {
            println!("{}", format!("{row:<20}{ours:>11}{peer:>11}   {ratio:<15}{target}").trim_end());
        };
        line(["", "ours", "peer", "ratio", "target"]);
        for (row, unit, target) in ROWS {
            let (ours, peer) = (self.ours(row), self.peer.median(row));
            let ratio = match target {
                Target::Spawns(_) => Some((ours / spawn_ms, "spawns")),
                _ => peer.map(|peer| (peer / ours, "times")),
            };
            let verdict = |met: bool| if met { "met" } else { "MISSED" };
            let target = match (target, ratio) {
                (Target::TimesFaster(least), Some((ratio, _))) => {
                    format!("{least} times: {}", verdict(ratio >= *least))
                }
                (Target::Spawns(bound), Some((ratio, _))) => format!("under {bound}: {}", verdict(ratio < *bound)),
                (Target::AtMost(most), _) => format!("at most {most} {unit}: {}", verdict(ours <= *most)),
                _ => String::new(),
            };
            let with_unit = |figure| format!("{} {unit:<2}", rounded(figure));
            let ratio = ratio.map(|(ratio, of)| format!("{} {of}", rounded(ratio))).unwrap_or_default();
            line([row, &with_unit(ours), &peer.map(with_unit).unwrap_or_default(), &ratio, &target]);
        }
    }

    pub fn json(&self) -> Value {
        let entry = |row, unit| json!({"ours": self.ours(row), "peer": self.peer.median(row), "unit": unit});
        ROWS.iter().map(|(row, unit, _)| (*row, entry(row, unit))).collect()
    }
}
