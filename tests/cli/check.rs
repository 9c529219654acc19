use serde_json::json;

use crate::support::{Project, types_file};

fn problems(project: &Project, arguments: &str) -> Vec<String> {
    let outcome = project.run(&format!("check --json {arguments}"));
    let problems = outcome.json()["problems"].as_array().unwrap().clone();
    assert_eq!(outcome.status, i32::from(!problems.is_empty()));
    problems.iter().map(|it| format!("{} {}", it["file"].as_str().unwrap(), it["kind"].as_str().unwrap())).collect()
}

fn with_an_orphan() -> Project {
    let project = Project::new();
    project.edit("level.scene", |scene| scene.rename("Guard/Hat", "Cap"));
    project.edit("Actor/Guard.prefab", |guard| guard.destroy("Guard/Hat"));
    project
}

#[test]
fn a_sound_project_passes_with_or_without_types() {
    let project = Project::new();
    assert_eq!(project.run("check").says(0, &[]).out, "0 problems in 3 files\n");
    project.run("check Actor").says(0, &["in 1 file"]);
    project.delete("prefabric.types");
    assert!(project.run("check").says(0, &["in 3 files"]).errors.contains("no types file"));
}

#[test]
fn every_problem_is_reported_in_one_run() {
    let project = with_an_orphan();
    project.edit("level.scene", |scene| {
        scene.aim("Door", "Crate");
        scene.destroy("Crate");
        scene.set("Door", "spawn", r#"{"prefab": "11111111-1111-4111-8111-111111111111", "key": "Item:Lost"}"#);
    });
    project.write("Item/Gun2.prefab", project.read("Item/Gun.prefab"));
    project.write("bad.scene", "{\n<<<<<<< HEAD\n");
    project.write("bad.prefab", b"\x89PFL");
    let expected = [
        "Item/Gun2.prefab duplicate_id",
        "Item/Gun2.prefab duplicate_key",
        "bad.prefab damaged",
        "bad.scene damaged",
        "level.scene dangling_reference",
        "level.scene missing_prefab",
        "level.scene orphan",
    ];
    assert_eq!(problems(&project, ""), expected);
    let texts =
        ["line 2: it holds conflict markers", "Door Stats.target", "\"Item:Lost\" is missing", "7 problems in 6 files"];
    project.run("check").says(1, &texts);
}

#[test]
fn a_missing_prefab_is_one_problem_and_its_overrides_are_not_pruned() {
    let project = Project::new();
    project.edit("level.scene", |scene| {
        scene.set("Guard/Gun", "hp", "5");
        scene.aim("Door", "Guard/Gun");
        scene.create("Guard/Gun/Scope");
        scene.create("Guard/Gun/Scope/Lens");
        scene.aim("Crate/Lid", "Guard/Gun/Scope/Lens");
    });
    project.delete("Actor/Guard.prefab");
    let before = project.read("level.scene");
    assert_eq!(problems(&project, "--prune"), ["level.scene missing_prefab"]);
    assert_eq!(project.read("level.scene"), before);
}

#[test]
fn a_cycle_is_one_problem_and_hides_no_other() {
    let project = Project::new();
    project.edit("level.scene", |scene| {
        scene.aim("Door", "Crate");
        scene.destroy("Crate");
    });
    let [guard, mut gun] = ["Actor/Guard.prefab", "Item/Gun.prefab"]
        .map(|name| serde_json::from_slice::<serde_json::Value>(&project.read(name)).unwrap());
    let (id, prefab) = (uuid::Uuid::from_u128(7), serde_json::json!({"id": guard["id"], "key": guard["key"]}));
    let instance = serde_json::json!({"id": id, "parent": gun["root"], "prefab": prefab});
    gun["objects"].as_array_mut().unwrap().push(instance);
    project.write("Item/Gun.prefab", gun.to_string());
    assert_eq!(problems(&project, ""), ["Actor/Guard.prefab cycle", "level.scene dangling_reference"]);
    project.run("graph").says(0, &["n0 -> n1", "n1 -> n0"]);
    project.run("pack game.pack").fails(1, "\"Actor:Guard\", \"Item:Gun\"");
    project.run("tree level.scene").fails(1, "inside itself");
}

#[test]
fn orphans_are_pruned_only_when_asked() {
    let project = with_an_orphan();
    project.write(
        "level.scene",
        project.text("level.scene").replace("\"format\": 1,", "\"format\": 1, \"game_version\": 9,"),
    );
    let before = project.read("level.scene");
    project.run("check").says(1, &["level.scene: orphan: ", "\"Cap\""]);
    project.run("check --prune --dry-run").says(0, &["level.scene: would prune: "]);
    assert_eq!(project.read("level.scene"), before);
    project.run("check --prune").says(0, &["level.scene: pruned: ", "0 problems"]);
    assert_eq!(project.open("level.scene").orphan_count(), 0);
    assert!(project.text("level.scene").contains("\"game_version\": 9"));
}

#[test]
fn pruning_without_types_keeps_the_values() {
    let project = with_an_orphan();
    project.delete("prefabric.types");
    project.run("check --prune").says(0, &["pruned"]);
    assert_eq!(project.text("level.scene").matches("\"hp\": 80").count(), 2);
}

#[test]
fn checking_nothing_is_an_error() {
    let project = Project::empty();
    project.run("check").fails(1, "no .prefab or .scene file");
    project.run("check absent").fails(1, "absent");
    project.run("check --project absent").fails(1, "absent");
}

/// Gives the project version 2 of `Stats`, with this conversion, and a `Shield`.
fn convert(project: &Project, conversion: serde_json::Value) {
    let mut types: serde_json::Value = serde_json::from_str(&types_file(1)).unwrap();
    (types["format"], types["types"][0]["version"]) = (2.into(), 2.into());
    types["types"][0]["conversions"] = json!([conversion]);
    let shield = json!({"name": "Shield", "version": 1, "fields": [{"name": "points", "kind": "i32"}]});
    types["types"].as_array_mut().unwrap().push(shield);
    project.write("prefabric.types", types.to_string());
    project.run("migrate").says(0, &[]);
}

#[test]
fn a_value_whose_conversion_was_reverted_is_reported() {
    let project = Project::new();
    convert(&project, json!({"version": 2, "from": "hp", "to": "hp", "scale": 10}));
    assert_eq!(problems(&project, ""), [""; 0]);
    project.write("prefabric.types", types_file(1));
    assert_eq!(problems(&project, "Item"), ["Item/Gun.prefab unknown_conversion"]);
    assert!(project.run("tree level.scene").errors.contains("through a conversion that it lacks"));
}

#[test]
fn a_component_that_a_conversion_added_stays_first_when_its_prefab_gains_another() {
    let project = Project::new();
    project.edit("level.scene", |scene| scene.set("Guard/Gun", "speed", "8"));
    convert(&project, json!({"version": 2, "from": "speed", "to": "points", "component": "Shield"}));
    project.edit("Item/Gun.prefab", |gun| {
        gun.on("Gun", |editor, object| editor.add_component(object, editor.schema.get("Shield")?))
    });
    assert_eq!(project.open("level.scene").get("Guard/Gun", "points"), "8");
    assert_eq!(problems(&project, ""), ["level.scene split_component"]);
}

#[test]
fn unitys_prefabs_are_passed_over() {
    let project = Project::new();
    project.write("Old.prefab", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
    project.run("check").says(0, &["0 problems in 3 files"]);
    assert_eq!(problems(&project, "Old.prefab"), ["Old.prefab damaged"]);
}
