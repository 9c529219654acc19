//! A patch makes its prefab's instances look as the patch does, and taking it off leaves no trace.

use prefabric::files::Wanted;
use prefabric::format::Form;

use crate::checks::{
    assert_all_same, assert_identities_hold, attempt, draw, edit_without_runtime_writes, equals_a_fresh_load,
};
use crate::dice::Dice;
use crate::edits::assert_copy;
use crate::history::Log;
use crate::snapshot::snapshot;
use crate::world::{World, save};

pub fn patch_and_unpatch(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let mut modded = world.reopened(dice);
    let Some(prefab) = dice.pick(modded.prefabs()) else { return };
    let (count, before) = (modded.collections.len(), modded.snapshots(true));
    log.push(format!("in a copy with patches on {:?}:", prefab.head().unwrap().key));
    for nth in 0..2 {
        let patch = prefab.create_derived(format!("Mod:{nth}").parse().unwrap(), true).unwrap();
        modded.collections.push(patch.clone());
        for _ in 0..3 {
            attempt(&mut modded, draw(dice, true), count + nth, false, dice, log);
        }
        if nth == 0 {
            let scene = modded.cache.new_scene();
            scene.instantiate(&prefab, 0, 1, &[]).unwrap();
            assert_copy(&snapshot(&scene, true), &snapshot(&patch, true), None);
        }
    }
    equals_a_fresh_load(&modded, dice);
    if dice.one_in(2) {
        for _ in 0..4 {
            edit_without_runtime_writes(&mut modded, dice, log);
        }
        equals_a_fresh_load(&modded, dice);
        return log.push("back in the original".into());
    }

    log.push("take them off, and load them again".into());
    let (patched, live) = (modded.snapshots(true), modded.snapshots(false));
    let patches = modded.collections.split_off(count);
    let files = Vec::from_iter(patches.iter().map(|patch| save(patch, Form::Text)));
    // Without a patch that removes things, a collection may be past its limit.
    if patches.iter().rev().all(|patch| patch.remove_patch().is_ok()) {
        modded.validate();
        assert_all_same(&modded.snapshots(true), &before, "taking patches off");
        drop(patches);
        modded.collections.extend(files.iter().map(|file| modded.cache.load_bytes(file, Wanted::Prefab).unwrap().0));
        assert_all_same(&modded.snapshots(true), &patched, "loading patches again");
        assert_identities_hold(&live[..count], &modded.snapshots(false));
    }
    log.push("back in the original".into());
}
