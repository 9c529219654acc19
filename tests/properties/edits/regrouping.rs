//! Swaps, members that leave, transfers, variants and bases, and things with chosen UUIDs.

use prefabric::base::{EntryKind, Result};
use prefabric::edit::{Making, MoveOptions};
use uuid::Uuid;

use super::exposing::refusal;
use super::{Turn, assert_copy, create};
use crate::snapshot::{Thing, assert_same, snapshot, subtree, without_links};
use crate::world::SCENES;

pub fn swap(turn: &mut Turn) -> Result<()> {
    let is_nested_root = |thing: &&Thing| {
        turn.at.read(|_, at| at.find(thing.handle).is_some_and(|loc| !loc.is_root() && at.prefab_at(loc).is_some()))
    };
    let roots = Vec::from_iter(turn.before.iter().filter(is_nested_root));
    let (Some(root), Some(prefab)) = (turn.dice.pick(&roots), turn.prefab()) else { return create(turn) };
    let report = turn.at.replace_prefab(root.handle, &prefab)?;
    let (after, now) = (turn.after(), turn.at.read(|_, at| at.prefab_at(at.find(root.handle)?).map(|it| it.id)));
    assert_eq!(now, Some(prefab.id()), "the nested instance has the new prefab");
    for entry in report {
        assert_eq!(after.iter().any(|it| it.uuid == entry.id), entry.kind == EntryKind::IdMapped, "{}", entry.message);
    }
    Ok(())
}

pub fn leave(turn: &mut Turn) -> Result<()> {
    let parent = turn.any(false).filter(|_| !turn.dice.one_in(3));
    let options = MoveOptions { may_leave_instance: true, keeps_world: turn.dice.one_in(2) };
    turn.on_object(|editor, object| {
        let parent = editor.collection.optional_object(parent.as_ref().map_or(0, |parent| parent.handle))?;
        let world = editor.collection.world_matrix(object);
        editor.place_with(object, parent, None, options)?;
        assert_eq!(editor.collection.parent(object), parent);
        assert!(
            !options.keeps_world || editor.collection.world_matrix(object).abs_diff_eq(world, 0.5),
            "it stays where it was"
        );
        Ok(())
    })
}

/// The things with null for each reference to anything but one of them.
fn on_their_own(things: Vec<Thing>) -> Vec<Thing> {
    let inside = Vec::from_iter(things.iter().map(|thing| thing.uuid.to_string()));
    let cut = |(at, mut thing): (usize, Thing)| {
        let targets = Vec::from_iter(thing.content.split("{\"$ref\": \"").skip(1).map(|rest| rest[..36].to_owned()));
        for target in targets.iter().filter(|target| !inside.contains(target)) {
            thing.content = thing.content.replace(&format!("{{\"$ref\": \"{target}\"}}"), "null");
        }
        Thing { handle: 0, link: None, parent: thing.parent.filter(|_| at > 0), ..thing }
    };
    things.into_iter().enumerate().map(cut).collect()
}

pub fn transfer(turn: &mut Turn) -> Result<()> {
    let Some(at) = turn.world.collections[..SCENES].iter().position(|scene| scene.is_same(&turn.at)) else {
        return create(turn);
    };
    let (target, top) = (turn.world.collections[1 - at].clone(), turn.object.uuid);
    let parent =
        turn.dice.pick(&snapshot(&target, false)).filter(|thing| !thing.is_component).map_or(0, |it| it.handle);
    turn.at.transfer(turn.object.handle, &target, parent).map_err(refusal)?;
    let (sent, arrived) = (subtree(turn.before, top), subtree(&snapshot(&target, false), top));
    assert!(turn.after().iter().all(|left| sent.iter().all(|gone| gone.uuid != left.uuid)), "it has left its scene");
    assert_eq!(turn.after().len() + sent.len(), turn.before.len(), "nothing else has");
    assert_same(&on_their_own(arrived), &on_their_own(sent), "a transfer");
    Ok(())
}

pub fn duplicate_several(turn: &mut Turn) -> Result<()> {
    let other = turn.any(false).unwrap();
    let copies = turn.at.duplicate_all(&[turn.object.handle, other.handle], None)?;
    let (after, mut made, mut originals) = (turn.after(), Vec::new(), Vec::<Thing>::new());
    let mut pairs = [(&turn.object, copies[0]), (&other, copies[1])];
    pairs.sort_by_key(|(original, _)| turn.before.iter().position(|thing| thing == *original));
    for (original, copy) in pairs {
        let copy = after.iter().find(|thing| thing.handle == copy).unwrap();
        if originals.iter().all(|known| known.uuid != original.uuid) {
            assert_eq!(copy.parent, original.parent, "a copy stands beside its original");
            let top = |(at, thing): (usize, Thing)| Thing { parent: thing.parent.filter(|_| at > 0), ..thing };
            made.extend(subtree(&after, copy.uuid).into_iter().enumerate().map(top));
            originals.extend(subtree(turn.before, original.uuid).into_iter().enumerate().map(top));
        }
    }
    // A member that has left a copied instance is removed in the copy, so references to it are null there.
    let has_left =
        |thing: &Thing| turn.at.read(|_, at| at.find(thing.handle).is_some_and(|it| at.left_with(it).is_some()));
    if !turn.before.iter().any(has_left) {
        assert_copy(&made, &originals, Some(turn.before));
    }
    Ok(())
}

pub fn make_with_id(turn: &mut Turn) -> Result<()> {
    let is_taken = turn.dice.one_in(5);
    let id = if is_taken { turn.object.uuid } else { Uuid::from_u128(1000 + turn.dice.below(1 << 30) as u128) };
    let prefab = turn.prefab().filter(|_| turn.dice.one_in(2));
    let making = Making { parent: turn.object.handle, id: Some(id), ..Making::default() };
    let made = turn.at.make(prefab.as_ref(), None, &making).map_err(refusal)?;
    assert!(!is_taken && turn.after().iter().any(|thing| (thing.handle, thing.uuid) == (made, id)));
    Ok(())
}

pub fn create_variant(turn: &mut Turn) -> Result<()> {
    let Some(base) = turn.prefab() else { return create(turn) };
    let variant = base.create_derived(format!("Variant:{}", turn.dice.below(1 << 30)).parse()?, false)?;
    if base.patches().is_empty() {
        assert_copy(&snapshot(&variant, true), &snapshot(&base, true), None);
    }
    turn.world.collections.push(variant);
    Ok(())
}

/// Everything that the prefab had keeps its UUID, its parent and its values.
pub fn set_base(turn: &mut Turn) -> Result<()> {
    let is_alone = turn.at.read(|_, at| at.is_prefab() && at.instance(at.children(None)[0]).is_none());
    let Some(base) = turn.prefab().filter(|_| is_alone) else { return create(turn) };
    turn.at.set_base(&base)?;
    let mut after = turn.after();
    after.retain(|thing| turn.before.iter().any(|old| old.uuid == thing.uuid));
    assert_same(&without_links(after), &without_links(turn.before.to_vec()), "setting a base");
    Ok(())
}
