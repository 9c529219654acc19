//! Undo restores the exact earlier state and redo the later one, and a transaction is all or nothing.

use prefabric::cache::Direction;
use prefabric::format::Form;

use crate::checks::{assert_all_same, attempt, draw, equals_a_fresh_load};
use crate::dice::Dice;
use crate::edits::Turn;
use crate::snapshot::{Thing, snapshot};
use crate::world::World;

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
        }
        self.assert_holds(world, if direction == Direction::Undo { "undo" } else { "redo" });
    }
}

fn edit(world: &mut World, dice: &mut Dice, history: &mut Vec<String>) {
    let at = dice.below(world.collections.len());
    attempt(world, draw(dice, false), at, false, dice, history);
}

pub fn undo_and_redo(world: &mut World, dice: &mut Dice, history: &mut Vec<String>) {
    history.push("with undo:".into());
    world.cache.set_undo_cap(usize::MAX);
    let mut states = vec![State::of(world)];
    for _ in 0..3 {
        edit(world, dice, history);
        states.push(State::of(world));
    }
    history.push("undo them, and redo them".into());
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
fn edit_in_transaction(world: &mut World, dice: &mut Dice, history: &mut Vec<String>) {
    let (index, edit) = (dice.below(world.collections.len()), draw(dice, false));
    let at = world.collections[index].clone();
    // An empty edit brings it up to date, unless that would pass a limit.
    if at.edit(|_| Ok(())).is_err() {
        return;
    }
    let before = snapshot(&at, false);
    let Some(object) = dice.pick(&before).filter(|thing| !thing.is_component) else { return };
    history.push(format!("{} in {index} on {}", edit.name, object.uuid));
    let result = (edit.run)(&mut Turn { world, dice, at, before: &before, object });
    history.extend(result.err().map(|error| format!("  {error}")));
}

pub fn transaction(world: &mut World, dice: &mut Dice, history: &mut Vec<String>) {
    history.push("in a transaction:".into());
    world.cache.set_undo_cap(usize::MAX);
    let before = State::of(world);
    world.cache.begin("all");
    for _ in 0..7 {
        edit_in_transaction(world, dice, history);
    }
    if dice.one_in(2) && world.cache.commit().is_ok() {
        history.push("commit, undo and redo".into());
        equals_a_fresh_load(world, dice);
        let after = State::of(world);
        assert!(after.steps <= before.steps + 1, "a transaction is one step");
        before.go_to(world, Direction::Undo);
        after.go_to(world, Direction::Redo);
    } else {
        history.push("roll back".into());
        world.cache.roll_back().unwrap();
        before.assert_holds(world, "rolling back");
        world.collections.truncate(before.things.len());
    }
    world.cache.set_undo_cap(0);
}
