//! `convert`, `migrate` and `pack`.

use prefabric::cache::{CacheOptions, CacheRef, Types};
use prefabric::files::Wanted;

use crate::support::{Open, Project, types_file};

#[test]
fn converting_there_and_back_gives_the_same_bytes() {
    let project = Project::new();
    project.run("convert level.scene out/level.bin").says(0, &[]);
    assert!(project.read("out/level.bin").starts_with(b"\x89PFL"));
    project.run("convert out/level.bin back").says(0, &[]);
    project.run("convert back back --format text").says(0, &[]);
    assert_eq!(project.read("back"), project.read("level.scene"));
    project.run("convert Item/Gun.prefab back").fails(1, "delete it first");
    project.run("convert level.scene Item/Gun.prefab").fails(1, "holds a scene");
    project.run("convert prefabric.types out/types").fails(1, "it is a types file");
    project.run("convert level.scene back --format xml").fails(2, "binary");
}

#[test]
fn migrating_follows_renames_and_passes_a_bad_file() {
    let project = Project::new();
    project.run("convert Item/Gun.prefab Item/Gun.prefab").says(0, &[]);
    project.write("prefabric.types", types_file(2));
    project.write("level.scene", project.text("level.scene").replacen("\"hp\": 80", "\"hp\": 80, \"old\": 1", 1));
    let before = project.read("level.scene");
    project.run("migrate --dry-run").says(0, &["would migrate level.scene", "2 of 3 files"]);
    assert_eq!(project.read("level.scene"), before);
    project.write("bad.scene", "{");
    let outcome = project.run("migrate --json").says(1, &[]);
    assert_eq!(outcome.json()["migrated"], serde_json::json!(["Item/Gun.prefab", "level.scene"]));
    assert!(outcome.errors.contains("bad.scene"));
    let level = project.text("level.scene");
    assert!(level.contains("\"health\": 80") && level.contains("\"old\": 1") && !level.contains("\"hp\""));
    assert!(project.read("Item/Gun.prefab").starts_with(b"\x89PFL"));
    project.run("migrate level.scene Item").says(0, &["0 of 2 files"]);
    project.delete("prefabric.types");
    project.run("migrate").fails(1, "--types");
}

#[test]
fn a_pack_is_all_that_a_level_needs() {
    let project = Project::new();
    project.run("pack out/game.pack").says(0, &["packed 2 prefabs"]);
    let whole = project.read("out/game.pack");
    project.run("pack out/game.pack level.scene").says(0, &[]);
    assert_eq!(project.read("out/game.pack"), whole);
    let (cache, _) = CacheRef::open(&Types::default(), CacheOptions::default()).unwrap();
    cache.load_pack(&project.path("out/game.pack")).unwrap();
    let level = Open(cache.load_bytes(&project.read("level.scene"), Wanted::Scene).unwrap().0);
    assert_eq!(level.get("Guard/Gun", "hp"), "80");

    project.run("pack out/game.pack Item").says(0, &["packed 1 prefab "]);
    for output in ["level.scene", "Actor/New.prefab", "Actor", "prefabric.types"] {
        let outcome = project.run(&format!("pack {output}"));
        assert!(!outcome.errors.contains("delete"), "{outcome:?}");
        outcome.fails(1, "the first argument is the pack to write");
    }
    project.write("Item/Gun.prefab", "{");
    project.run("pack out/game.pack").fails(1, "Item/Gun.prefab: line 1");
    assert!(project.run("pack out/game.pack Actor").says(0, &[]).errors.contains("\"Item:Gun\" is missing"));
}
