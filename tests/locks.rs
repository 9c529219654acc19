//! What goes on while a cache is held, and what is left of one after a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Duration;

use prefabric::base::{ErrorKind, Result};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Direction, Types};
use prefabric::files::{SaveOptions, Wanted};

/// A thread that is still waiting after this long has deadlocked.
const HANG: Duration = Duration::from_secs(60);

fn new_cache(types: &Types) -> CacheRef {
    CacheRef::open(types, CacheOptions::default()).unwrap().0
}

fn create(scene: &CollectionRef, name: &str) -> Result<u64> {
    scene.edit(|editor| editor.create_object(None, name))
}

fn names(scene: &CollectionRef) -> Vec<String> {
    scene.read(|_, scene| scene.children(None).into_iter().map(|loc| scene.name(loc).to_string()).collect())
}

/// A load or a re-import holds its cache like this while it takes its result in.
#[test]
fn an_edit_that_holds_the_cache_stops_no_getter_elsewhere_and_no_other_cache() {
    let types = Types::default();
    let (cache, other_cache) = (new_cache(&types), new_cache(&types));
    let (edited, read) = (cache.new_scene(), cache.new_scene());
    create(&read, "Player").unwrap();
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|threads| {
        let seen = cache.edit(|edit| {
            edit.on(edited.index(), |editor| editor.create_object(None, "Rock"))?;
            threads.spawn(|| {
                let scene = other_cache.new_scene();
                scene.create_prefab(create(&scene, "Tree").unwrap(), "Prop:Tree".parse().unwrap()).unwrap();
                sender.send([names(&read), names(&scene)]).unwrap();
                // This getter does wait, or it would see half of the edit.
                sender.send([names(&edited), Vec::new()]).unwrap();
            });
            let seen = receiver.recv_timeout(HANG);
            edit.on(edited.index(), |editor| editor.create_object(None, "Stone"))?;
            Ok(seen)
        });
        assert_eq!(seen.unwrap().unwrap(), [["Player"], ["Tree"]]);
        assert_eq!(receiver.recv().unwrap()[0], ["Rock", "Stone"]);
    });
}

#[test]
fn after_a_panic_a_cache_refuses_changes_and_still_saves_copies() {
    let (types, folder) = (Types::default(), tempfile::tempdir().unwrap());
    let (cache, own, copy) = (new_cache(&types), folder.path().join("own.scene"), folder.path().join("copy.scene"));
    let (scene, neighbour) = (cache.new_scene(), cache.new_scene());
    scene.save(Some(&own), SaveOptions::default()).unwrap();
    cache.set_undo_cap(1 << 20);
    create(&scene, "Unsaved").unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| scene.edit::<()>(|_| panic!("a fault in an edit")))).is_err());

    let as_copy = SaveOptions { copy: true, ..SaveOptions::default() };
    for refused in [
        create(&scene, "Later").map(drop),
        create(&neighbour, "Later").map(drop),
        cache.step(Direction::Undo),
        cache.load(&own, Wanted::Scene).map(drop),
        cache.save_all(true).map(drop),
        scene.save(None, SaveOptions::default()).map(drop),
        scene.save(Some(&own), as_copy).map(drop),
    ] {
        assert_eq!(refused.unwrap_err().kind, ErrorKind::Internal);
    }
    scene.save(Some(&copy), as_copy).unwrap();
    let later = new_cache(&types);
    assert_eq!(names(&later.load(&copy, Wanted::Scene).unwrap().0), ["Unsaved"]);
    assert!(names(&later.load(&own, Wanted::Scene).unwrap().0).is_empty());
}
