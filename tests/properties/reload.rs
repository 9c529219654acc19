//! One world makes random edits and writes its files. Another, which only reloads, must stay equal to it.

use std::path::{Path, PathBuf};

use prefabric::base::EntryKind;
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Direction};
use prefabric::files::Wanted;
use prefabric::format::Form;
use uuid::Uuid;

use crate::dice::Dice;
use crate::history::{self, Log};
use crate::project::key_of;
use crate::snapshot::{assert_same, snapshot};
use crate::world::{SCENES, World, save};
use crate::{checks, project};

fn write_files(author: &World, folder: &Path, dice: &mut Dice) -> Vec<PathBuf> {
    let form = if dice.one_in(4) { Form::Binary } else { Form::Text };
    let write = |(at, collection)| {
        let path = folder.join(format!("{at}.{}", if at < SCENES { "scene" } else { "prefab" }));
        std::fs::write(&path, save(collection, form)).unwrap();
        path
    };
    author.collections.iter().enumerate().map(write).collect()
}

fn assert_follows(open: &[CollectionRef], author: &World) {
    for (at, (follower, original)) in open.iter().zip(&author.collections).enumerate() {
        assert_same(&snapshot(follower, true), &snapshot(original, true), &format!("a reload, collection {at}"));
        assert!(!follower.is_unsaved(), "a reload left collection {at} unsaved");
    }
}

fn run(seed: u64, rounds: Vec<Dice>, log: &mut Log) {
    let (mut author, folder) = (World::nested(seed), tempfile::tempdir().unwrap());
    let options = CacheOptions { folder: Some(folder.path().into()), ..CacheOptions::default() };
    let cache = CacheRef::open(&author.copy_of_types(), options).unwrap().0;
    cache.set_undo_cap(1 << 26);
    let mut open: Vec<CollectionRef> = Vec::new();
    for mut dice in rounds {
        let paths = write_files(&author, folder.path(), &mut dice);
        let look = |open: &[CollectionRef]| open.iter().map(|one| snapshot(one, false)).collect::<Vec<_>>();
        let (before, steps) = (look(&open), cache.step_count(Direction::Undo));
        log.push("reload".into());
        for entry in cache.reload(false).unwrap() {
            assert!(matches!(entry.kind, EntryKind::FileReloaded | EntryKind::FileAdded), "{entry:?}");
        }
        assert_follows(&open, &author);
        cache.validate().unwrap();
        for prefab in author.prefabs() {
            let found = cache.find(Uuid::nil(), Some(&key_of(prefab))).unwrap();
            assert_eq!(found.map(|(found, _)| found.id()), Some(prefab.id()), "finding {:?}", key_of(prefab));
        }
        assert_eq!(cache.reload(false).unwrap(), []);

        if cache.step_count(Direction::Undo) > steps && dice.one_in(2) {
            let after = look(&open);
            match cache.step(Direction::Undo) {
                // A prefab that the reload loaded stays loaded, and may have taken a key that the undo would give back.
                Err(error) => assert!(error.message.contains("both claim the key"), "{error:?}"),
                Ok(()) => {
                    assert!(look(&open) == before, "undoing a reload");
                    cache.step(Direction::Redo).unwrap();
                }
            }
            assert!(look(&open) == after, "redoing a reload");
            for one in &open {
                one.reload(true).unwrap();
            }
        }
        let known = open.len();
        open.extend(paths[known..].iter().map(|path| cache.load(path, Wanted::Either).unwrap().0));
        for _ in 0..1 + dice.below(8) {
            checks::edit(&mut author, &mut dice, log);
        }
        if dice.one_in(3) {
            project::swap_keys(&mut author, &mut dice, log);
        }
    }
}

#[test]
fn reloading_equals_the_world_that_wrote_the_files() {
    for seed in history::seeds(0..8) {
        history::check(seed, 12, |rounds, log| run(seed, rounds, log));
    }
}
