//! Merging across apply, unpack and the making of prefabs.

use prefabric::base::Attribute;
use prefabric::collection::Changes;
use prefabric::layer::Floats;

use crate::merge::either_way;
use crate::support::{Open, Project};

#[test]
fn the_pins_of_both_sides_merge() {
    let project = Project::new();
    project.edit("level.scene", |scene| {
        for path in ["Guard/A", "Guard/B"] {
            scene.create(path);
        }
    });
    let uuid = |scene: &Open, path| {
        let handle = scene.handle(path);
        scene.0.read(|_, live| live.uuid(live.find(handle).unwrap()))
    };
    let apply = |scene: &Open, path| drop(scene.0.apply_one(uuid(scene, path), Attribute::Added, "", None).unwrap());
    let before = ["Guard/A", "Guard/B"].map(|path| uuid(&project.open("level.scene"), path));
    let (outcome, merged) = project.merge(|ours| apply(ours, "Guard/A"), |theirs| apply(theirs, "Guard/B"));
    outcome.says(0, &[]);
    assert_eq!(["Guard/A", "Guard/B"].map(|path| uuid(&merged, path)), before);
    assert_eq!(merged.paths(), "Guard Guard/Gun Guard/Hat Guard/A Guard/B Door Crate Crate/Lid");
}

#[test]
fn what_became_a_member_is_still_found() {
    let theirs = |theirs: &Open| {
        theirs.create("Crate/Lid/Nail");
        theirs.aim("Door", "Crate/Lid");
    };
    let (outcome, merged) = Project::new().merge(|ours| ours.make_prefab("Crate", "Prop:Crate"), theirs);
    outcome.says(0, &[]);
    assert!(merged.paths().ends_with("Crate/Lid/Nail"));
    assert_eq!(merged.get("Door", "target"), "Crate/Lid");
}

#[test]
fn an_edit_of_what_became_a_member_is_kept_as_an_override() {
    let (outcome, merged) = Project::new()
        .merge(|ours| ours.set("Crate/Lid", "hp", "5"), |theirs| theirs.make_prefab("Crate", "Prop:Crate"));
    outcome.says(1, &["Crate/Lid Stats", "hp = 5", "moved it into a prefab"]);
    assert_eq!((&*merged.get("Crate/Lid", "hp"), merged.orphan_count()), ("5", 0));
}

#[test]
fn an_override_on_an_unpacked_instance_conflicts_and_is_kept_as_an_orphan() {
    let unpack = |scene: &Open| scene.on("Guard", |editor, guard| editor.unpack(guard, true));
    either_way(
        &Project::new(),
        unpack,
        |it| it.set("Guard/Gun", "hp", "5"),
        1,
        &["hp = 5", "no prefab"],
        |merged| {
            assert_eq!((&*merged.get("Guard/Gun", "hp"), merged.orphan_count()), ("80", 1));
        },
    );
}

#[test]
fn a_deletion_is_not_lost_to_a_restructuring() {
    let (project, unpack) =
        (Project::new(), |scene: &Open| scene.on("Guard", |editor, guard| editor.unpack(guard, true)));
    project.merge(unpack, |it| it.destroy("Guard/Hat")).0.says(1, &["Guard/Hat", "theirs: deleted"]);
}

/// Merges, both ways round, a branch that makes a prefab of Crate with one that makes `edit`.
fn beside_a_new_prefab(edit: fn(&Open), status: i32, texts: &[&str], check: fn(&Open)) {
    let create: fn(&Open) = |it| it.make_prefab("Crate", "Prop:Crate");
    for (ours, theirs) in [(create, edit), (edit, create)] {
        let (outcome, merged) = Project::new().merge(ours, theirs);
        outcome.says(status, texts);
        assert_eq!(merged.orphan_count(), 0);
        check(&merged);
    }
}

#[test]
fn the_deletion_of_what_became_a_member_is_kept_as_a_removal() {
    let texts = ["1 conflict", "Crate/Lid", "kept as an override", "deleted"];
    beside_a_new_prefab(|it| it.destroy("Crate/Lid"), 1, &texts, |it| assert!(it.paths().ends_with("Door Crate")));
    beside_a_new_prefab(
        |it| it.on("Crate/Lid", |editor, lid| editor.destroy(editor.collection.components(lid)[0])),
        1,
        &texts,
        |it| {
            it.on("Crate/Lid", |editor, lid| {
                assert!(editor.collection.components(lid).is_empty());
                Ok(())
            })
        },
    );
}

#[test]
fn a_new_prefab_outlives_the_deletion_of_its_root_whole() {
    let texts = ["1 conflict", "it is kept"];
    beside_a_new_prefab(|it| it.destroy("Crate"), 1, &texts, |it| assert_eq!(it.get("Crate/Lid", "hp"), "80"));
}

#[test]
fn making_a_prefab_of_an_object_does_not_conflict_with_moving_it() {
    const MOVED: [f32; 3] = [1.0, 0.0, 0.0];
    let shift = |it: &Open| {
        it.on("Crate", |editor, object| {
            let mut changes = Changes::default();
            changes.edit_at(editor.collection, object).translation = Some(Floats(MOVED));
            editor.commit(changes)
        });
    };
    beside_a_new_prefab(shift, 0, &[], |it| {
        let handle = it.handle("Crate");
        assert_eq!(it.0.read(|_, live| live.transform(live.find(handle).unwrap()).translation), MOVED);
    });
}

#[test]
fn two_prefabs_made_of_one_object_conflict() {
    let project = Project::new();
    let (outcome, merged) =
        project.merge(|it| it.make_prefab("Crate", "Prop:A"), |it| it.make_prefab("Crate", "Prop:B"));
    outcome.says(1, &["Crate.prefab", "Prop:A", "Prop:B"]);
    assert!(merged.paths().ends_with("Door Crate Crate/Lid"));
}

#[test]
fn a_prefab_merges_its_key_with_its_content() {
    let project = Project::new();
    let (path, base) = ("Item/Gun.prefab", project.read("Item/Gun.prefab"));
    project.write("base", &base);
    project.edit(path, |gun| gun.0.set_key("Item:Rifle".parse().unwrap()).unwrap());
    project.write("theirs", project.read(path));
    project.write(path, &base);
    project.edit(path, |gun| gun.set("Gun", "hp", "5"));
    project.run("merge base Item/Gun.prefab theirs").says(0, &[]);
    project.run("diff base Item/Gun.prefab").says(0, &["key: Item:Gun -> Item:Rifle", "former_keys", "hp: 80 -> 5"]);
    project.write("theirs", project.text("theirs").replace("Rifle", "Pistol"));
    project.run("merge base Item/Gun.prefab theirs").says(1, &["ours:   Item:Rifle", "theirs: Item:Pistol"]);
}
