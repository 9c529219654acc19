use prefabric::schema::Update;
use uuid::Uuid;

use crate::support::{Project, types_file};

#[test]
fn changes_are_told_in_names() {
    let project = Project::new();
    project.branch("new", |scene| {
        scene.set("Guard/Gun", "hp", "50");
        scene.set("Door", "speed", "2");
        scene.aim("Door", "Guard/Gun");
        scene.update("Door", "path", Update::Insert(1, Uuid::from_u128(9)));
        scene.destroy("Guard/Hat");
        scene.destroy("Crate/Lid");
        scene.rename("Crate", "Box");
        scene.put_under("Box", "Door");
        scene.create("Lamp");
    });
    let expected = "\
- Crate/Lid
- Crate/Lid Stats
+ Door Stats.path#00000000-0000-0000-0000-000000000009: 0
Door Stats.speed: 0 -> 2
Door Stats.target: null -> Guard/Gun
Door/Box.name: \"Crate\" -> \"Box\"
Door/Box.parent: (top level) -> Door
Guard/Gun Stats.hp: 80 -> 50
- Guard/Hat
+ Lamp
";
    assert_eq!(project.run("diff level.scene new").says(0, &[]).out, expected);
    project.run("diff new level.scene").says(0, &["Guard/Gun Stats.hp: 50 -> 80 (reverted)\n", "+ Guard/Hat\n"]);
    let change = &project.run("diff level.scene new --json").json()["changes"][7];
    assert_eq!(
        ["kind", "path", "field", "old", "new"].map(|key| &change[key]),
        ["set", "Guard/Gun Stats", "hp", "80", "50"]
    );

    let bare = Project::empty();
    for name in &["level.scene", "new"] {
        bare.write(name, project.read(name));
    }
    bare.run("diff level.scene new").says(0, &["Guard/Gun Stats.hp: (not set) -> 50\n", "-> Guard/Gun\n"]);
}

#[test]
fn form_and_migration_are_no_change() {
    let project = Project::new();
    project.run("convert level.scene binary").says(0, &[]);
    project.write("prefabric.types", types_file(2));
    project.run("migrate level.scene").says(0, &["migrated level.scene"]);
    assert_eq!(project.run("diff binary level.scene").says(0, &[]).out, "");
    project.delete("prefabric.types");
    project.run("diff binary level.scene").says(0, &["Door Stats.(type): Stats version 1 -> Stats version 2"]);
}

#[test]
fn bad_input() {
    let project = Project::new();
    project.run("diff level.scene absent").fails(1, "absent");
    project.run("diff prefabric.types level.scene").fails(1, "it is a types file");
    project.run("diff level.scene").fails(2, "<NEW>");
    project.run("diff --git a b").fails(2, "1, 7 or 9");
}
