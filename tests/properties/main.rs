//! Properties that must hold after every step of a random history of nested prefabs.
//!
//! Histories are seeded. `PREFABRIC_SEEDS=100..200` runs others, and a failure prints its seed and steps.

mod checks;
mod dice;
mod edits;
mod kinds;
mod merging;
mod mirror;
mod reload;
mod snapshot;
mod undo;
mod world;

use std::collections::BTreeMap;

use dice::Dice;
use mirror::Mirrors;
use world::World;

const STEPS: usize = 70;

/// Prints the history if a check panics.
struct History(u64, Vec<String>);

impl Drop for History {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}:\n  {}", self.0, self.1.join("\n  "));
        }
    }
}

fn run(seed: u64, succeeded: &mut BTreeMap<&'static str, usize>) {
    let (mut dice, mut history) = (Dice::new(seed), History(seed, Vec::new()));
    let mut world = World::nested(seed);
    let mut mirrors = Mirrors::default();
    for step in 0..STEPS {
        match dice.below(43) {
            0 => checks::change_types(&mut world, &mut dice, &mut history.1),
            1 => checks::reopen_without_a_prefab(&mut world, &mut dice, &mut history.1),
            2 | 3 => checks::edit_and_invert(&mut world, &mut dice, &mut history.1),
            5 => checks::restructure_around_a_missing_prefab(&world, &mut dice, &mut history.1),
            4 => world.return_a_prefab(&mut history.1),
            6 | 7 => undo::undo_and_redo(&mut world, &mut dice, &mut history.1),
            8 => undo::transaction(&mut world, &mut dice, &mut history.1),
            _ => *succeeded.entry(checks::edit(&mut world, &mut dice, &mut history.1)).or_default() += 1,
        }
        mirrors.follow(&world, &mut dice);
        if step % 7 == 6 {
            checks::equals_a_fresh_load(&world, &mut dice);
        }
    }
    checks::saves_the_same_bytes(&world, &mut dice);
}

fn run_share(share: u64) {
    let given = std::env::var("PREFABRIC_SEEDS").unwrap_or("0..60".into());
    let (from, to) = given.split_once("..").expect("PREFABRIC_SEEDS is a range");
    let seeds: Vec<u64> = (from.parse().unwrap()..to.parse().unwrap()).filter(|seed| seed % 2 == share).collect();
    let mut succeeded = BTreeMap::new();
    for seed in &seeds {
        run(*seed, &mut succeeded);
    }
    if seeds.len() >= 30 {
        for name in edits::ALL.iter().map(|edit| edit.name).chain([checks::REFUSED]) {
            assert!(succeeded.get(name).is_some_and(|count| *count >= 10), "too few of {name:?} in {succeeded:?}");
        }
    }
}

#[test]
fn even_seeds() {
    run_share(0);
}

#[test]
fn odd_seeds() {
    run_share(1);
}
