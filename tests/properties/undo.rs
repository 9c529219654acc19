//! Undo restores the exact earlier state and redo the later one, and a transaction is all or nothing.

use prefabric::cache::Direction;
use prefabric::format::Form;

use crate::checks::{assert_all_same, attempt, draw, edit_without_runtime_writes, equals_a_fresh_load};
use crate::dice::Dice;
use crate::edits::Turn;
use crate::edits::named;
use crate::history::Log;
use crate::mirror::Mirrors;
use crate::snapshot::{Thing, assert_same, snapshot};
use crate::world::{SCENES, World, save};
use prefabric::base::ErrorKind;
use prefabric::files::Wanted;

struct State {
    things: Vec<Vec<Thing>>,
    files: Vec<Vec<u8>>,
    prefabs: Vec<String>,
    steps: usize,
}

impl State {
    fn of(world: &World) -> Self {
        let prefabs = world.cache.listing().into_iter().map(|entry| entry.path).collect();
        let steps = world.cache.step_count(Direction::Undo);
        Self { things: world.snapshots(false), files: world.files(Form::Text), prefabs, steps }
    }

    /// Prefabs that were made later are left out.
    fn assert_holds(&self, world: &World, why: &str) {
        let now = Self::of(world);
        assert_all_same(&now.things, &self.things, why);
        assert_eq!(now.prefabs, self.prefabs, "{why}");
        for (now, then) in now.files.iter().zip(&self.files) {
            assert_eq!(String::from_utf8_lossy(now), String::from_utf8_lossy(then), "{why}");
        }
    }

    fn go_to(&self, world: &World, direction: Direction) {
        while world.cache.step_count(Direction::Undo) != self.steps {
            world.cache.step(direction).unwrap();
            world.validate();
        }
        self.assert_holds(world, if direction == Direction::Undo { "undo" } else { "redo" });
    }
}

pub fn undo_and_redo(world: &mut World, dice: &mut Dice, log: &mut Log) {
    log.push("with undo:".into());
    world.cache.set_undo_cap(usize::MAX);
    let mut states = vec![State::of(world)];
    for _ in 0..3 {
        edit_without_runtime_writes(world, dice, log);
        states.push(State::of(world));
    }
    log.push("undo them, and redo them".into());
    for state in states.iter().rev().skip(1) {
        state.go_to(world, Direction::Undo);
    }
    for state in states.iter().skip(1) {
        state.go_to(world, Direction::Redo);
    }
    let last = &states[dice.below(states.len())];
    last.go_to(world, Direction::Undo);
    world.collections.truncate(last.things.len());
    world.cache.set_undo_cap(0);
}

/// Only the edited collection is looked at, since the others may be waiting for propagation.
fn edit_in_transaction(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let (index, edit) = (dice.below(world.collections.len()), draw(dice, false));
    let at = world.collections[index].clone();
    // An empty edit brings it up to date, unless that would pass a limit.
    if at.edit(|_| Ok(())).is_err() {
        return;
    }
    let before = snapshot(&at, false);
    let Some(object) = dice.pick(&before).filter(|thing| !thing.is_component) else { return };
    log.push(format!("{} in {index} on {}", edit.name, object.uuid));
    let result = (edit.run)(&mut Turn { world, dice, at, before: &before, object });
    log.extend(result.err().map(|error| format!("  {error}")));
}

pub fn transaction(world: &mut World, dice: &mut Dice, log: &mut Log) {
    log.push("in a transaction:".into());
    world.cache.set_undo_cap(usize::MAX);
    let before = State::of(world);
    world.cache.begin("all");
    for _ in 0..7 {
        edit_in_transaction(world, dice, log);
        if dice.one_in(4) {
            log.push("propagate".into());
            match world.cache.propagate() {
                Ok(()) => equals_a_fresh_load(world, dice),
                Err(error) => assert_eq!(error.kind, ErrorKind::Limit, "{error}"),
            }
        }
        world.validate();
    }
    if dice.one_in(2) && world.cache.commit().is_ok() {
        log.push("commit, undo and redo".into());
        equals_a_fresh_load(world, dice);
        let after = State::of(world);
        assert!(after.steps <= before.steps + 1, "a transaction is one step");
        before.go_to(world, Direction::Undo);
        after.go_to(world, Direction::Redo);
    } else {
        log.push("roll back".into());
        world.cache.roll_back().unwrap();
        before.assert_holds(world, "rolling back");
        world.collections.truncate(before.things.len());
    }
    world.cache.set_undo_cap(0);
}

/// Edits a scene and, by way of it, prefabs.
fn edit_through(world: &mut World, at: usize, dice: &mut Dice, log: &mut Log) {
    for _ in 0..3 {
        let name = dice.pick(&["create", "set field", "apply all", "apply one", "create prefab"]).unwrap();
        attempt(world, named(name), at, false, dice, log);
    }
}

fn undo_everything(world: &World) {
    while world.cache.step_count(Direction::Undo) > 0 {
        world.cache.step(Direction::Undo).unwrap();
        world.validate();
    }
}

/// A step that changed a scene and a prefab is not undone in the prefab alone.
pub fn close_a_scene(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let at = dice.below(SCENES);
    world.cache.set_undo_cap(usize::MAX);
    edit_through(world, at, dice, log);
    log.push(format!("save and close {at}, undo, and open it again"));
    let (file, saved) = (save(&world.collections[at], Form::Text), snapshot(&world.collections[at], true));
    (world.mirrors, world.collections[at]) = (Mirrors::default(), world.cache.new_scene());
    undo_everything(world);
    world.cache.unload_unused(false);
    world.collections[at] = world.cache.load_bytes(&file, Wanted::Scene).unwrap().0;
    assert_same(&snapshot(&world.collections[at], true), &saved, "a scene that was closed");
    world.cache.set_undo_cap(0);
}

/// Nothing that is done in a scene which is left out can be undone, and the other scene's steps still can.
pub fn leave_a_scene_out(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let (played, edited) = dice.pick(&[(0, 1), (1, 0)]).unwrap();
    log.push(format!("with {played} left out of the history:"));
    world.cache.set_undo_cap(usize::MAX);
    world.collections[played].set_undoable(false).unwrap();
    edit_through(world, played, dice, log);
    let before = snapshot(&world.collections[edited], false);
    for at in [edited, played, edited, played] {
        attempt(world, draw(dice, true), at, false, dice, log);
    }
    let after = snapshot(&world.collections[played], false);
    undo_everything(world);
    assert_same(&snapshot(&world.collections[edited], false), &before, "undo beside a scene that is left out");
    assert_same(&snapshot(&world.collections[played], false), &after, "undo in a scene that is left out");
    world.collections[played].set_undoable(true).unwrap();
    world.cache.set_undo_cap(0);
}
