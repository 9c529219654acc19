//! Copying and replacing prefabs, and dealing with the orphans that this leaves.

use prefabric::base::{EntryKind, ErrorKind, Result};
use prefabric::cache::CollectionRef;
use prefabric::format::Form;
use uuid::Uuid;

use super::{Turn, create};
use crate::snapshot::{Thing, assert_same, snapshot, without_links};
use crate::world::World;

pub fn copy_prefab(turn: &mut Turn) -> Result<()> {
    let Some(prefab) = turn.prefab() else { return create(turn) };
    let copy = prefab.copy_prefab(format!("Copy:{}", turn.dice.below(1 << 30)).parse()?)?;
    assert_same(&without_links(snapshot(&copy, true)), &without_links(snapshot(&prefab, true)), "copying a prefab");
    turn.world.collections.push(copy);
    Ok(())
}

/// The instance roots, each with its prefab unless that is missing.
pub fn instances(world: &World, at: &CollectionRef) -> Vec<(Thing, Option<CollectionRef>)> {
    let is_root = |thing: &&Thing| {
        at.read(|_, at| at.find(thing.handle).is_some_and(|loc| loc.is_root() && at.instance(loc).is_some()))
    };
    let prefab_of = |thing: &Thing| Some(world.cache.find(thing.link?.prefab, None).unwrap()?.0);
    snapshot(at, false).iter().filter(is_root).map(|thing| (thing.clone(), prefab_of(thing))).collect()
}

pub fn replace(turn: &mut Turn) -> Result<()> {
    let (Some((root, old)), Some(new)) = (turn.dice.pick(&instances(turn.world, &turn.at)), turn.prefab()) else {
        return create(turn);
    };
    let files = turn.world.files(Form::Binary);
    let is_complete = turn.at.read(|_, at| !at.is_incomplete(at.find(root.handle).unwrap()));
    let report = turn.at.replace_prefab(root.handle, &new)?;
    let after = turn.after();
    let was = |uuid: Uuid| turn.before.iter().any(|thing| thing.uuid == uuid);
    for entry in &report {
        let now = after.iter().find(|thing| thing.uuid == entry.id);
        match entry.kind {
            EntryKind::IdMapped => assert_eq!(now.map(|thing| thing.link.unwrap().object), Some(entry.other)),
            _ => assert!(was(entry.id) && now.is_none(), "{} is gone", entry.message),
        }
    }
    let is_complete = is_complete && turn.at.read(|_, at| !at.is_incomplete(at.find(root.handle).unwrap()));
    // There and back again, in a copy of the world as it was.
    if let Some(old) = old.filter(|_| is_complete) {
        let copy = World::open(&turn.world.copy_of_types(), &files, turn.dice);
        let twin = |of: &CollectionRef| {
            &copy.collections[turn.world.collections.iter().position(|known| known.is_same(of)).unwrap()]
        };
        let Some(root) = twin(&turn.at).read(|_, at| at.find_uuid(root.uuid).map(|loc| at.handle(loc))) else {
            return Ok(());
        };
        let before = copy.snapshots(true);
        twin(&turn.at).replace_prefab(root, twin(&new)).unwrap();
        twin(&turn.at).replace_prefab(root, twin(&old)).unwrap();
        for (got, expected) in copy.snapshots(true).iter().zip(&before) {
            assert_same(got, expected, "replacing a prefab and replacing it back");
        }
    }
    Ok(())
}

pub fn prune(turn: &mut Turn) -> Result<()> {
    if let Some(orphan) = turn.dice.pick(&turn.at.orphans()).filter(|_| turn.dice.one_in(2)) {
        turn.at.edit(|editor| editor.prune_orphan(orphan.id, orphan.attribute, &orphan.path))?;
        assert!(!turn.at.orphans().contains(&orphan), "{} is pruned", orphan.message);
        return Ok(());
    }
    turn.at.edit(|editor| editor.prune_orphans(false))?;
    assert_same(&turn.after(), turn.before, "pruning");
    assert_eq!(turn.at.edit(|editor| editor.prune_orphans(false))?, [], "one pruning takes all");
    Ok(())
}

pub fn reattach(turn: &mut Turn) -> Result<()> {
    let Some(orphan) = turn.dice.pick(&turn.at.orphans()) else { return create(turn) };
    let target = turn.any(!orphan.path.is_empty()).unwrap_or(turn.object.clone());
    match turn.at.edit(|editor| editor.reattach_orphan(orphan.id, orphan.attribute, &orphan.path, target.handle, None))
    {
        Err(error) if error.kind == ErrorKind::WrongType => {
            assert_same(&turn.after(), turn.before, "an orphan that does not fit");
        }
        result => {
            result?;
            assert!(!turn.at.orphans().contains(&orphan), "{} is re-attached", orphan.message);
        }
    }
    Ok(())
}
