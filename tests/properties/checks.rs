//! The properties.

use std::collections::HashMap;

use prefabric::base::{ErrorKind, Transform};
use prefabric::cache::Types;
use prefabric::collection::Changes;
use prefabric::edit::set_struct_at_runtime;
use prefabric::files::Wanted;
use prefabric::format::Form;
use prefabric::schema::TRANSFORM;
use uuid::Uuid;

use crate::dice::Dice;
use crate::edits::{ALL, Edit, Turn, named};
use crate::history::Log;
use crate::kinds;
use crate::snapshot::{Thing, assert_same, snapshot, subtree, without_links};
use crate::world::{LIMITS, SCENES, World, new_cache, save};

pub const REFUSED: &str = "refused";

pub fn assert_all_same(got: &[Vec<Thing>], expected: &[Vec<Thing>], why: &str) {
    for (at, (got, expected)) in got.iter().zip(expected).enumerate() {
        assert_same(got, expected, &format!("{why}, collection {at}"));
    }
}

/// Whatever has the same UUID as before has the same handle, and the other way round.
pub fn assert_identities_hold(before: &[Vec<Thing>], after: &[Vec<Thing>]) {
    for (before, after) in before.iter().zip(after) {
        let handles: HashMap<_, _> = before.iter().map(|thing| (thing.uuid, thing.handle)).collect();
        let uuids: HashMap<_, _> = before.iter().map(|thing| (thing.handle, thing.uuid)).collect();
        for thing in after {
            assert!(
                handles.get(&thing.uuid).is_none_or(|handle| *handle == thing.handle),
                "the handle of {thing:?} changed"
            );
            assert!(
                uuids.get(&thing.handle).is_none_or(|uuid| *uuid == thing.uuid),
                "the UUID of {thing:?} changed from {:?}",
                uuids.get(&thing.handle)
            );
        }
    }
}

pub fn draw(dice: &mut Dice, local_only: bool) -> &'static Edit {
    let weighted =
        ALL.iter().filter(|edit| edit.is_local || !local_only).flat_map(|edit| std::iter::repeat_n(edit, edit.weight));
    dice.pick(&weighted.collect::<Vec<_>>()).unwrap()
}

/// One random edit. Returns its name, or `REFUSED`.
pub fn edit(world: &mut World, dice: &mut Dice, log: &mut Log) -> &'static str {
    let at = if dice.one_in(2) { dice.below(SCENES) } else { dice.below(world.collections.len()) };
    attempt(world, draw(dice, false), at, true, dice, log)
}

pub fn edit_without_runtime_writes(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let at = dice.below(world.collections.len());
    attempt(world, draw(dice, false), at, false, dice, log);
}

/// Tries an edit on a random object of one collection.
pub fn attempt(
    world: &mut World,
    edit: &Edit,
    at: usize,
    write_at_runtime: bool,
    dice: &mut Dice,
    log: &mut Log,
) -> &'static str {
    let collection = world.collections[at].clone();
    let mut objects = snapshot(&collection, false);
    let is_root = |thing: &Thing| collection.read(|_, collection| collection.find(thing.handle).unwrap().index == 0);
    let roots_only = edit.keeps_look && !dice.one_in(3);
    objects.retain(|thing| !thing.is_component && (!roots_only || is_root(thing)));
    let Some(object) = dice.pick(&objects) else {
        return collection.edit(|editor| editor.create_object(None, "fresh")).map_or(REFUSED, |_| "create");
    };
    // A runtime write is part of the look, so it has to follow its object from block to block.
    let written =
        dice.pick(&subtree(&objects, object.uuid)).filter(|_| write_at_runtime && edit.keeps_look && at < SCENES);
    // An apply reaches a field of which only some axes are overridden, and so replaces what was written there.
    let overrides_an_axis = |thing: &Thing| {
        collection.read(|_, at| at.record(at.find(thing.handle).unwrap()).is_some_and(|it| it.axes().next().is_some()))
    };
    let written = written.filter(|thing| edit.name != "apply all" || !overrides_an_axis(thing));
    if let Some(thing) = &written {
        let moved = Transform { scale: [1.0, 1.0, 2.0 + dice.below(9) as f32], ..Transform::IDENTITY };
        collection.read(|schema, collection| {
            let loc = collection.object(thing.handle).unwrap();
            set_struct_at_runtime(schema, collection, loc, &schema.types()[TRANSFORM], bytemuck::bytes_of(&moved))
                .unwrap();
        });
    }
    let outcome = attempt_on(world, edit, at, object.uuid, dice, log);
    if written.is_some() {
        let live = snapshot(&collection, false);
        collection.edit(|editor| editor.capture(None)).unwrap();
        assert_same(&snapshot(&collection, false), &live, "capture");
    }
    outcome
}

pub fn attempt_on(
    world: &mut World,
    edit: &Edit,
    at: usize,
    object: Uuid,
    dice: &mut Dice,
    log: &mut Log,
) -> &'static str {
    let (collection, before, files) =
        (world.collections[at].clone(), world.snapshots(false), world.files(Form::Binary));
    let object = before[at].iter().find(|thing| thing.uuid == object).unwrap().clone();
    log.push(format!("{} in {at} on {} {}", edit.name, object.uuid, object.content.split(' ').next().unwrap()));
    // A member that has left another instance follows its prefab too.
    let holds_a_visitor = collection.read(|_, at| {
        let top = at.find(object.handle).unwrap();
        at.subtree(Some(top), false).into_iter().any(|loc| loc.slot != top.slot && at.left_with(loc).is_some())
    });
    let swapped_roots: Vec<Uuid> = collection.read(|_, at| {
        let instance = at.id(at.find(object.handle).unwrap()).owner;
        let swaps = at.layer().overrides(instance).filter(|(_, record)| record.swap_value().is_some());
        swaps.map(|(id, _)| at.uuid_of(id)).collect()
    });
    let result =
        (edit.run)(&mut Turn { world, dice, at: collection.clone(), before: &before[at], object: object.clone() });
    let after = world.snapshots(false);
    match &result {
        // A swap may have brought the instance's own prefab in once more, and that gains what was applied.
        Ok(()) if edit.name == "apply all" && !holds_a_visitor => {
            let mut known = after[at].clone();
            let swapped_in: Vec<Thing> = swapped_roots.iter().flat_map(|root| subtree(&known, *root)).collect();
            known.retain(|thing| !swapped_in.contains(thing) || before[at].iter().any(|old| old.uuid == thing.uuid));
            assert_look_holds(&before[at], &known, &object, edit.name)
        }
        Ok(()) if edit.keeps_look && edit.name != "apply all" => {
            assert_look_holds(&before[at], &after[at], &object, edit.name)
        }
        Ok(()) => {}
        Err(error) => {
            log.push(format!("  {error}"));
            let is_refusal =
                matches!(error.kind, ErrorKind::Refused | ErrorKind::Cycle | ErrorKind::Limit | ErrorKind::NotFound);
            assert!(is_refusal || world.is_busy(error), "{error}");
            assert_all_same(&after, &before, "a failed call");
            assert!(world.files(Form::Binary) == files, "a failed call changed a layer");
        }
    }
    assert_identities_hold(&before, &after);
    world.validate();
    result.map_or(REFUSED, |()| edit.name)
}

fn assert_look_holds(before: &[Thing], after: &[Thing], top: &Thing, why: &str) {
    let (mut before, after) = (without_links(subtree(before, top.uuid)), without_links(after.to_vec()));
    // A reference into another instance of the prefab reads as null if the apply removed its target there.
    for thing in &mut before {
        let targets: Vec<String> =
            thing.content.split("{\"$ref\": \"").skip(1).map(|rest| rest[..36].to_owned()).collect();
        for gone in targets.iter().filter(|uuid| after.iter().all(|thing| thing.uuid.to_string() != **uuid)) {
            thing.content = thing.content.replace(&format!("{{\"$ref\": \"{gone}\"}}"), "null");
        }
    }
    assert_same(&subtree(&after, top.uuid), &before, why);
}

pub fn equals_a_fresh_load(world: &World, dice: &mut Dice) {
    assert_all_same(&world.reopened(dice).snapshots(true), &world.snapshots(true), "a fresh load");
}

pub fn saves_the_same_bytes(world: &World, dice: &mut Dice) {
    let files = world.files(Form::Text);
    for types in [world.copy_of_types(), Types::default()] {
        let whole = World::open(&types, &world.files(Form::Binary), dice);
        for (file, loaded) in files.iter().zip(&whole.collections) {
            let alone = new_cache(&types, 1, LIMITS).load_bytes(file, Wanted::Either).unwrap().0;
            for again in [save(loaded, Form::Text), save(&alone, Form::Text)] {
                assert!(
                    again == *file,
                    "saved as\n{}\nand then as\n{}",
                    String::from_utf8_lossy(file),
                    String::from_utf8_lossy(&again)
                );
            }
        }
    }
}

/// A prefab edit and its inverse restore every dependant, live and through the files saved in between.
pub fn edit_and_invert(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let Some(at) = dice.pick(&(SCENES..world.collections.len()).collect::<Vec<_>>()) else { return };
    let (prefab, before, saved) = (world.collections[at].clone(), world.snapshots(false), world.snapshots(true));
    let records = prefab.read(|_, inside| inside.layer().iter().map(|(id, record)| (id, record.clone())).collect());
    attempt(world, draw(dice, true), at, false, dice, log);
    let mut files = world.files(Form::Text);
    log.push("and its inverse".into());
    prefab.edit(|editor| editor.commit(Changes::between(editor.collection, records))).unwrap();

    let after = world.snapshots(false);
    for other in (0..before.len()).filter(|other| *other != at) {
        assert_same(&after[other], &before[other], "an edit and its inverse");
    }
    files[at] = save(&prefab, Form::Text);
    assert_all_same(
        &World::open(&world.copy_of_types(), &files, dice).snapshots(true),
        &saved,
        "an edit, a save and the inverse",
    );
}

/// Live data and the files saved before the change arrive at the same values.
pub fn change_types(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let (before, files) = (world.snapshots(false), world.files(Form::Text));
    let def = kinds::changed_type(&world.cache.types().schema(), dice);
    log.push(format!("redefine {} with {:?} {:?}", def.name, def.renames, def.former_names));
    world.cache.types().change(|_| Ok(vec![def])).unwrap();
    let after = world.snapshots(false);
    assert_eq!(after.iter().map(Vec::len).collect::<Vec<_>>(), before.iter().map(Vec::len).collect::<Vec<_>>());
    assert_identities_hold(&before, &after);
    assert_all_same(
        &World::open(&world.copy_of_types(), &files, dice).snapshots(true),
        &world.snapshots(true),
        "older files",
    );
}

pub fn reopen_without_a_prefab(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let Some(at) = world.pick_prefab_to_withhold(dice) else { return };
    log.push(format!("reopen without {at}"));
    let (mut files, mut withheld) = (world.files(Form::Text), std::mem::take(&mut world.withheld));
    withheld.push(files.remove(at));
    *world = World { withheld, ..World::open(&world.copy_of_types(), &files, dice) };
}

/// What a missing prefab would have brought keeps its UUIDs and overrides through create and unpack.
pub fn restructure_around_a_missing_prefab(world: &mut World, dice: &mut Dice, log: &mut Log) {
    let Some(missing) = world.pick_prefab_to_withhold(dice) else { return };
    log.push(format!("in a copy without {missing}:"));
    let (mut files, at) = (world.files(Form::Text), dice.below(SCENES));
    let withheld = vec![files.remove(missing)];
    let mut copy = World { withheld, ..World::open(&world.copy_of_types(), &files, dice) };
    for _ in 0..4 {
        let name = if dice.one_in(3) { "create prefab" } else { "unpack" };
        attempt(&mut copy, named(name), at, false, dice, log);
    }
    if dice.one_in(2) {
        let withheld = std::mem::take(&mut copy.withheld);
        copy = World { withheld, ..World::open(&copy.copy_of_types(), &copy.files(Form::Text), dice) };
    }
    let count = copy.collections.len();
    copy.return_a_prefab(log);
    let [got, expected] = [&copy, &*world].map(|world| without_links(snapshot(&world.collections[at], true)));
    // Creating a prefab of a placeholder writes its name and transform down, as it would those of any root.
    let placeless = |things: Vec<Thing>| -> Vec<Thing> {
        let blank = |thing: Thing| if thing.is_component { thing } else { Thing { content: String::new(), ..thing } };
        let mut things: Vec<Thing> = things.into_iter().map(blank).collect();
        things.sort_by_key(|thing| thing.uuid);
        things
    };
    if copy.collections.len() > count && !expected.is_empty() {
        assert_same(&placeless(got), &placeless(expected), "a prefab that returns");
    }
    log.push("back in the original".into());
}
