//! Properties that must hold after every step of a random history of nested prefabs.
//!
//! Histories are seeded, and `PREFABRIC_SEEDS=100..200` runs others. A failure is shrunk, and says how to replay it.

mod checks;
mod dice;
mod edits;
mod frames;
mod games;
mod history;
mod kinds;
mod merging;
mod mirror;
mod models;
mod patches;
mod project;
mod queries;
mod reload;
mod snapshot;
mod undo;
mod views;
mod world;

use std::collections::BTreeMap;

use dice::Dice;
use history::Log;
use world::World;

const STEPS: u64 = 70;

type Step = fn(&mut World, &mut Dice, &mut Log);

/// The steps other than a single edit, each with its weight.
const OTHER_STEPS: [(usize, Step); 19] = [
    (2, patches::patch_and_unpatch),
    (2, frames::play_frames),
    (2, checks::change_types),
    (1, project::delete_and_undo),
    (1, project::clone_a_scene),
    (1, checks::reopen_without_a_prefab),
    (1, |world, _, log| world.return_a_prefab(log)),
    (2, checks::edit_and_invert),
    (1, checks::restructure_around_a_missing_prefab),
    (2, undo::undo_and_redo),
    (1, undo::transaction),
    (1, undo::close_a_scene),
    (1, undo::leave_a_scene_out),
    (2, views::hold_a_view_open),
    (1, project::swap_keys),
    (1, project::make_and_replace_variants),
    (1, project::edit_at_the_limit_on_bytes),
    (2, models::export_and_import),
    (3, games::play_and_patch),
];
const WEIGHT_OF_EDITS: usize = 50;

fn run(seed: u64, steps: Vec<Dice>, log: &mut Log, succeeded: &mut BTreeMap<&'static str, usize>) {
    let others: Vec<Step> = OTHER_STEPS.iter().flat_map(|(weight, step)| [*step].repeat(*weight)).collect();
    let mut world = World::nested(seed);
    for mut dice in steps {
        match others.get(dice.below(others.len() + WEIGHT_OF_EDITS)) {
            Some(step) => step(&mut world, &mut dice, log),
            None => *succeeded.entry(checks::edit(&mut world, &mut dice, log)).or_default() += 1,
        }
        world.validate();
        queries::agree_with_the_getters(&world.collections, &mut dice);
        world.mirrors.follow(&world.collections, &mut dice);
        if dice.one_in(7) {
            checks::equals_a_fresh_load(&world, &mut dice);
        }
    }
    checks::saves_the_same_bytes(&world, &mut Dice::new(seed));
}

fn run_share(share: u64) {
    let seeds: Vec<u64> = history::seeds(0..60).filter(|seed| seed % 2 == share).collect();
    let mut succeeded = BTreeMap::new();
    for &seed in &seeds {
        history::check(seed, STEPS, |steps, log| run(seed, steps, log, &mut succeeded));
    }
    if seeds.len() >= 30 {
        for name in edits::ALL.iter().map(|edit| edit.name).chain([checks::REFUSED]) {
            assert!(succeeded.get(name).is_some_and(|count| *count >= 5), "too few of {name:?} in {succeeded:?}");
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
