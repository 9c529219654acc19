//! Whatever is tried while a view is open, its rows stay where they are and as they are.

use prefabric::base::{ErrorKind, Result};
use prefabric::cache::{Direction, View};

use crate::checks::{self, assert_all_same};
use crate::dice::Dice;
use crate::history::Log;
use crate::kinds;
use crate::world::World;

/// The address and bytes of each run.
#[allow(unsafe_code)]
fn rows(view: &View) -> Vec<(usize, Vec<u8>)> {
    // SAFETY: the view is open, and no other thread uses its collection.
    let bytes = |start: *mut u8, count| unsafe { std::slice::from_raw_parts(start, count * view.stride) }.to_vec();
    view.runs.iter().map(|run| (run.start.addr(), bytes(run.start, run.count))).collect()
}

fn succeeds_or_is_busy(world: &World, call: impl FnOnce() -> Result<()>) {
    let before = world.snapshots(false);
    if let Err(error) = call() {
        assert!(matches!(error.kind, ErrorKind::Busy | ErrorKind::NotFound), "{error}");
        assert_all_same(&world.snapshots(false), &before, "a call that a view was in the way of");
    }
}

pub fn hold_a_view_open(world: &mut World, dice: &mut Dice, log: &mut Log) {
    // First some steps to undo and redo.
    world.cache.set_undo_cap(usize::MAX);
    for _ in 0..2 {
        checks::edit_without_runtime_writes(world, dice, log);
    }
    let with_history = dice.one_in(2);
    if with_history {
        succeeds_or_is_busy(world, || world.cache.step(Direction::Undo));
    }

    let (at, own) = (dice.below(world.collections.len()), kinds::own_types(&world.cache.types().schema()));
    let ty = dice.pick(&["pf.Transform", &own[2].name, &own[3].name]).unwrap();
    log.push(format!("with a view of {ty} in {at}:"));
    let view = world.collections[at].open_view(ty, false).unwrap();
    let before = rows(&view);
    for _ in 0..3 {
        match dice.below(6) {
            _ if with_history => {
                let direction = dice.pick(&[Direction::Undo, Direction::Redo]).unwrap();
                log.push(format!("{direction:?}"));
                succeeds_or_is_busy(world, || world.cache.step(direction));
            }
            0 => {
                let def = kinds::changed_type(&world.cache.types().schema(), dice);
                log.push(format!("redefine {}", def.name));
                succeeds_or_is_busy(world, || world.cache.types().change(|_| Ok(vec![def])).map(drop));
            }
            1 => world.return_a_prefab(log),
            _ => checks::edit_without_runtime_writes(world, dice, log),
        }
        world.validate();
        // A second view tells where the rows are now, without reading memory that may have been freed.
        let schema = world.cache.types().schema();
        assert!(
            rows(&world.collections[at].open_view(schema.types()[view.ty].name(), false).unwrap()) == before,
            "the rows of an open view changed"
        );
    }
    log.push("close the view".into());
    drop(view);
    while world.cache.step_count(Direction::Redo) > 0 {
        world.cache.step(Direction::Redo).unwrap();
    }
    world.cache.set_undo_cap(0);
}
