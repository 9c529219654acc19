//! Steps that change what the project is made of: its keys, its variants and its limits.

use prefabric::base::{ErrorKind, Limits};
use prefabric::cache::{CollectionRef, Direction};
use prefabric::format::Form;
use prefabric::identity::PrefabKey;
use uuid::Uuid;

use crate::checks::{self, assert_all_same, attempt, attempt_on, equals_a_fresh_load};
use crate::dice::Dice;
use crate::edits::{assert_copy, instances, named};
use crate::history::Log;
use crate::snapshot::snapshot;
use crate::world::{LIMITS, SCENES, World};

pub fn key_of(prefab: &CollectionRef) -> PrefabKey {
    prefab.head().unwrap().key.clone()
}

pub fn swap_keys(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let (Some(a), Some(b)) = (dice.pick(world.prefabs()), dice.pick(world.prefabs())) else { return };
    let (keys, before) = ([key_of(&a), key_of(&b)], world.snapshots(false));
    log.push(format!("swap the keys {keys:?}"));
    let spare = format!("Spare:{}", dice.below(1 << 30)).parse().unwrap();
    for (prefab, key) in [(&a, spare), (&b, keys[0].clone()), (&a, keys[1].clone())] {
        prefab.set_key(key).unwrap();
    }
    assert_all_same(&world.snapshots(false), &before, "swapping keys");
    for prefab in world.prefabs() {
        let (found, _) = world.cache.find(Uuid::nil(), Some(&key_of(prefab))).unwrap().unwrap();
        assert!(found.is_same(prefab), "{:?} finds another prefab", key_of(prefab));
    }
}

pub fn delete_and_undo(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let Some(at) = world.pick_prefab_to_withhold(dice) else { return };
    log.push(format!("delete {at}, and undo that"));
    let (before, files) = (world.snapshots(true), world.files(Form::Text));
    world.cache.set_undo_cap(usize::MAX);
    // Without a prefab that is swapped in, a larger one may come back.
    if let Err(error) = world.collections[at].delete() {
        assert_eq!(error.kind, ErrorKind::Limit, "{error}");
        return world.cache.set_undo_cap(0);
    }
    world.validate();
    let refusal = world.collections[0].instantiate(&world.collections[at], 0, 1, &[]).unwrap_err();
    assert_eq!(refusal.kind, ErrorKind::NotFound);
    world.cache.step(Direction::Undo).unwrap();
    world.cache.set_undo_cap(0);
    assert_all_same(&world.snapshots(true), &before, "deleting a prefab, undone");
    assert!(world.files(Form::Text) == files, "deleting a prefab and undoing that changed a file");
}

pub fn clone_a_scene(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let at = dice.below(SCENES);
    log.push(format!("clone {at}"));
    let clone = world.collections[at].clone_scene().unwrap();
    world.validate();
    assert_copy(&snapshot(&clone, true), &snapshot(&world.collections[at], true), None);
}

/// Each round leaves the instance with pins for members that it no longer has.
pub fn make_and_replace_variants(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let at = dice.below(SCENES);
    let scene = world.collections[at].clone();
    let Some((root, Some(base))) = dice.pick(&instances(world, &scene)) else { return };
    let base_at = world.collections.iter().position(|known| known.is_same(&base)).unwrap();
    for _ in 0..2 {
        if dice.one_in(2) {
            attempt(world, named("destroy"), base_at, false, dice, log);
        }
        if scene.read(|_, scene| scene.find(root.handle).is_none()) {
            return;
        }
        attempt_on(world, named("create prefab"), at, root.uuid, dice, log);
        log.push(format!("replace it with {base_at}"));
        if let Err(error) = scene.replace_prefab(root.handle, &base) {
            assert_eq!(error.kind, ErrorKind::Limit, "{error}");
        }
        world.validate();
    }
    equals_a_fresh_load(world, dice);
}

/// An edit past the limit is refused, so whatever is left loads under it.
pub fn edit_at_the_limit_on_bytes(world: &mut World, dice: &mut Dice, log: &mut Log) {
    // A prefab that stands in by an outdated key adds pins until the right one is loaded, and those count.
    let names_outdated_key = |user: &CollectionRef| {
        let named: Vec<_> = user.read(|_, user| user.prefabs().map(|(prefab, ..)| prefab.clone()).collect());
        named.iter().any(|named| world.prefabs().iter().any(|it| it.id() != named.id && key_of(it) == named.key))
    };
    // So do the members of a nested prefab, until the one that is swapped in is loaded.
    let has_swaps = |user: &CollectionRef| user.read(|_, user| user.recipes().next().is_some());
    if world.collections.iter().any(|user| names_outdated_key(user) || has_swaps(user)) {
        return;
    }
    let sizes = world.collections.iter().map(|collection| collection.read(|_, collection| collection.size().bytes));
    let limits = Limits { bytes: sizes.max().unwrap() + dice.below(1000) as u64, ..LIMITS };
    log.push(format!("in a copy with a limit of {} bytes:", limits.bytes));
    let mut copy = World::open_under(limits, &world.copy_of_types(), &world.files(Form::Binary), dice);
    for _ in 0..5 {
        checks::edit_without_runtime_writes(&mut copy, dice, log);
    }
    equals_a_fresh_load(&copy, dice);
    log.push("back in the original".into());
}
