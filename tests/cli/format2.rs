//! The tool on swaps, patches, parameters, single fields of elements, and references between scenes.

use std::path::Path;

use crate::support::{Open, Project};

fn golden() -> Project {
    let (project, folder) = (Project::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/format2"));
    project.write("prefabric.types", std::fs::read(folder.join("project.types")).unwrap());
    for name in ["gun.prefab", "rifle.prefab", "guard.prefab", "king.prefab", "medals.prefab", "level.scene"] {
        project.write(name, std::fs::read(folder.join("text").join(name)).unwrap());
    }
    project
}

#[test]
fn swaps_and_patches_are_shown_and_followed() {
    let project = golden();
    project.run("tree level.scene").says(0, &["Rifle <Item:Rifle>", "parameters.might = 7"]);
    project.run("set level.scene Guard parameters.might 8").says(0, &[]);
    project.run("get level.scene Guard parameters.might").says(0, &["8"]);
    project.run("graph").says(0, &["[label=\"patches\"]"]);
    project.run("find Item:Rifle").says(0, &["king.prefab"]);
    project.delete("rifle.prefab");
    project.run("check").says(1, &["king.prefab: missing prefab"]);
}

#[test]
fn two_patches_that_set_one_value_are_a_problem() {
    let project = golden();
    let guard = project.open("guard.prefab");
    let rival = Open(guard.0.create_derived("Mod:Rival".parse().unwrap(), true).unwrap());
    rival.set("Guard", "speed", "1");
    rival.0.save(Some(&project.path("rival.prefab")), Default::default()).unwrap();
    project.run("check").says(1, &["rival.prefab: patch conflict", "wins over patch \"Mod:Medals\""]);
}

#[test]
fn a_reference_into_another_scene_does_not_dangle() {
    let project = Project::new();
    project.edit("level.scene", |level| {
        level.aim("Door", "Crate");
        let cave = level.0.cache().new_scene();
        level.0.transfer(level.handle("Crate"), &cave, 0).unwrap();
        cave.save(Some(&project.path("cave.scene")), Default::default()).unwrap();
    });
    project.run("check level.scene").says(0, &["0 problems"]);
    project.delete("cave.scene");
    project.run("check").says(1, &["dangling reference"]);
}

#[test]
fn two_fields_of_one_element_merge() {
    let project = golden();
    let base = project.text("level.scene");
    let count = base.lines().find(|line| line.contains("items#")).unwrap();
    project.write("ours", base.replace(r#"{"count": 5}"#, r#"{"count": 6}"#));
    project.write("theirs", base.replace(count, &format!("{count}\n{}", count.replace("count", "price"))));
    project.run("merge level.scene ours theirs").says(0, &[]);
    project.write("level.scene", project.read("ours"));
    project.run("get level.scene Guard Kit.items[0]").says(0, &[r#"{"count": 6, "price": 5}"#]);
}

#[test]
fn an_unpack_conflicts_with_a_new_value_for_a_parameter() {
    let project = golden();
    let base = std::fs::read(project.path("level.scene")).unwrap();
    project.write("base.scene", &base);
    project.write("theirs.scene", &base);
    project.run("set theirs.scene Guard parameters.might 8").says(0, &[]);
    project.edit("level.scene", |level| {
        level.0.edit(|editor| editor.unpack(editor.collection.children(None)[0], true)).unwrap();
    });
    project.run("merge base.scene level.scene theirs.scene").says(1, &["changed its instance"]);
}

#[cfg(target_os = "linux")]
#[test]
fn paths_that_differ_only_in_case_are_a_warning() {
    let project = golden();
    std::fs::rename(project.path("rifle.prefab"), project.path("Gun.prefab")).unwrap();
    assert!(project.run("check").errors.contains("differ only in case"));
}

#[test]
fn an_instance_is_not_brought_back_beside_a_member_that_outlived_it() {
    let project = golden();
    let base = std::fs::read(project.path("level.scene")).unwrap();
    project.write("base.scene", &base);
    project.write("theirs.scene", &base);
    project.run("set theirs.scene Guard parameters.might 8").says(0, &[]);
    project.edit("level.scene", |level| level.destroy("Guard"));
    project.run("merge base.scene level.scene theirs.scene").says(1, &["kept a member of it"]);
    assert_eq!(project.open("level.scene").paths(), "Boots");
}
