//! A save game brings back what was played, also after a patch has restructured its level.

use std::collections::{HashMap, HashSet};

use prefabric::base::{Attribute, Report};
use prefabric::format::Form;
use uuid::Uuid;

use crate::checks::{attempt, draw};
use crate::dice::Dice;
use crate::edits::named;
use crate::history::Log;
use crate::snapshot::{Thing, assert_same, snapshot, subtree, without_links};
use crate::world::{SCENES, World};

/// What a new run of the game shows once it has loaded the save, what the load reported, and what the run would save.
fn resume(shipped: &World, level: usize, save: &[u8], dice: &mut Dice) -> (Vec<Thing>, Report, Vec<u8>) {
    let game = shipped.reopened(dice);
    let scene = &game.collections[level];
    scene.start_game().unwrap();
    let report = scene.load_game_bytes(save).unwrap();
    game.validate();
    (without_links(snapshot(scene, true)), report, scene.save_game_bytes(Form::Text).unwrap().0)
}

pub fn play_and_patch(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let (level, mut game) = (dice.below(SCENES), world.reopened(dice));
    log.push(format!("in a game on {level}:"));
    game.collections[level].start_game().unwrap();
    let edits: Vec<_> = (0..6).map(|_| attempt(&mut game, draw(dice, true), level, false, dice, log)).collect();
    let (save, _) = game.collections[level].save_game_bytes(Form::Text).unwrap();
    let played = without_links(snapshot(&game.collections[level], true));
    let (resumed, report, _) = resume(world, level, &save, dice);
    // What lay under a member that the game's swap has lost goes back to its place in the level, with a warning.
    let is_put_back = edits.contains(&"swap") && report.iter().any(|it| it.message.contains("that parent is gone"));
    // What a game marks "do not save" is as the level has it.
    let is_marked = game.collections[level].read(|_, at| at.layer().iter().any(|(_, record)| record.do_not_save));
    if !is_marked && !is_put_back {
        assert_same(&resumed, &played, "loading a save game");
    }

    // A patch may move what the game re-attached in among the members of a missing prefab, which has one warning only.
    // What the game's own swap brings takes its UUIDs from the instance around it, which a patch may change.
    let reverts_a_swap = String::from_utf8_lossy(&save).contains("fields/prefab");
    if edits.contains(&"swap") || reverts_a_swap || (edits.contains(&"re-attach") && !world.withheld.is_empty()) {
        return log.push("back in the original".into());
    }
    if let Some(patched) = restructured(world, level, dice, log) {
        let (after_patch, report, saved_again) = resume(&patched, level, &save, dice);
        log.extend(report.iter().map(|entry| format!("  {}", entry.message)));
        // An unpack brings a prefab's overrides into the layer of the game's arguments, where they win.
        assert_kept(&after_patch, &resumed, &report, String::from_utf8_lossy(&save).contains("parameters:"));
        assert_same(&resume(&patched, level, &saved_again, dice).0, &after_patch, "saving again after a patch");
    }
    log.push("back in the original".into());
}

/// A copy whose level looks the same and is divided into other prefabs.
fn restructured(world: &World, level: usize, dice: &mut Dice, log: &mut Log) -> Option<World> {
    let look = |world: &World| without_links(snapshot(&world.collections[level], true));
    let before = Some(look(world)).filter(|things| !things.is_empty())?;
    log.push("in a patch:".into());
    let mut patched = world.reopened(dice);
    for _ in 0..2 {
        let name = if dice.one_in(2) { "create prefab" } else { "unpack" };
        attempt(&mut patched, named(name), level, false, dice, log);
    }
    // An apply also reaches the prefab's other instances, the game's among them, unless the patch made that prefab.
    if patched.prefabs().len() > world.prefabs().len() {
        let older = |world: &World, count: usize| world.files(Form::Binary)[SCENES..count].to_vec();
        let mut applied = patched.reopened(dice);
        attempt(&mut applied, named("apply all"), level, false, dice, log);
        if older(&applied, world.collections.len()) == older(&patched, world.collections.len()) {
            patched = applied;
        }
    }
    (look(&patched) == before).then_some(patched)
}

/// Every thing has the parent, the place among its siblings and the values that it had, unless the load said otherwise.
fn assert_kept(got: &[Thing], expected: &[Thing], report: &Report, has_arguments: bool) {
    let reported = |is_about: fn(Attribute) -> bool| -> HashSet<Uuid> {
        report.iter().filter(|entry| entry.attribute.is_none_or(is_about)).map(|entry| entry.id).collect()
    };
    let moved = reported(|it| matches!(it, Attribute::Parent | Attribute::Removed | Attribute::Added));
    let reordered = reported(|it| it == Attribute::Position);
    let mut changed = reported(|it| !matches!(it, Attribute::Parent | Attribute::Position));
    if has_arguments {
        changed.extend(got.iter().filter(|thing| thing.is_component).map(|thing| thing.uuid));
    }

    // What could not be moved or brought back may take its subtree out of sight, or bring it into sight.
    let below_moved = |things: &[Thing]| moved.iter().flat_map(|top| subtree(things, *top)).collect::<Vec<_>>();
    let [in_got, in_expected] = [got, expected].map(|all| HashSet::<Uuid>::from_iter(all.iter().map(|it| it.uuid)));
    let mut unmatched: HashSet<Uuid> = [got, expected].into_iter().flat_map(below_moved).map(|it| it.uuid).collect();
    unmatched.retain(|uuid| !in_got.contains(uuid) || !in_expected.contains(uuid));

    let comparable = |things: &[Thing]| {
        let (mut kept, mut counts) = (Vec::new(), HashMap::new());
        for mut thing in things.iter().filter(|thing| !unmatched.contains(&thing.uuid)).cloned() {
            for gone in &unmatched {
                thing.content = thing.content.replace(&format!("{{\"$ref\": \"{gone}\"}}"), "null");
            }
            if changed.contains(&thing.uuid) {
                thing.content.clear();
            }
            if moved.contains(&thing.uuid) {
                thing.parent = None;
            } else if !reordered.contains(&thing.uuid) {
                let count = counts.entry(thing.parent).or_insert(0);
                thing.content += &format!(" at {count}");
                *count += 1;
            }
            kept.push(thing);
        }
        kept.sort_by_key(|thing| thing.uuid);
        kept
    };
    assert_same(&comparable(got), &comparable(expected), "a save game after a patch");
}
