//! A save game brings back what was played, also after a patch has restructured its level.

use prefabric::format::Form;

use crate::checks::{attempt, draw};
use crate::dice::Dice;
use crate::edits::named;
use crate::history::Log;
use crate::snapshot::{Thing, assert_same, snapshot, without_links};
use crate::world::{SCENES, World};

/// What a new run of the game shows once it has loaded the save.
fn resume(shipped: &World, level: usize, save: &[u8], dice: &mut Dice) -> Vec<Thing> {
    let game = shipped.reopened(dice);
    game.collections[level].start_game().unwrap();
    game.collections[level].load_game_bytes(save).unwrap();
    game.validate();
    snapshot(&game.collections[level], true)
}

pub fn play_and_patch(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let (level, mut game) = (dice.below(SCENES), world.reopened(dice));
    log.push(format!("in a game on {level}:"));
    game.collections[level].start_game().unwrap();
    let edits: Vec<_> = (0..4).map(|_| attempt(&mut game, draw(dice, true), level, false, dice, log)).collect();
    // What a game reverts follows the prefab, and a patch may move the level's override into one.
    let has_reverted = edits.contains(&"revert");
    let (save, _) = game.collections[level].save_game_bytes(Form::Text).unwrap();
    let played = snapshot(&game.collections[level], true);
    let resumed = resume(world, level, &save, dice);
    // What a game marks "do not save" is as the level has it.
    let is_marked = game.collections[level].read(|_, at| at.layer().iter().any(|(_, record)| record.do_not_save));
    if !is_marked {
        assert_same(&resumed, &played, "loading a save game");
    }

    if has_reverted || snapshot(&world.collections[level], true).is_empty() {
        return log.push("back in the original".into());
    }
    log.push("in a patch:".into());
    let mut patched = world.reopened(dice);
    for _ in 0..2 {
        let name = if dice.one_in(2) { "create prefab" } else { "unpack" };
        attempt(&mut patched, named(name), level, false, dice, log);
    }
    let after_patch = without_links(resume(&patched, level, &save, dice));
    for thing in after_patch.iter().filter(|thing| !thing.is_component) {
        let before = resumed.iter().find(|before| before.uuid == thing.uuid);
        assert_eq!(Some(&thing.content), before.map(|it| &it.content), "{} after a patch", thing.uuid);
    }
    log.push("back in the original".into());
}
