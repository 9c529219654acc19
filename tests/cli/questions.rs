//! `find`, `get`, `set`, and what `check`, `tree`, `graph`, `pack` and `convert` answer a team.

use serde_json::json;

use crate::support::Project;

fn prefab_id(project: &Project, file: &str) -> String {
    project.open(file).0.id().to_string()
}

/// Only a field of the door names `Prop:Crate`.
fn with_a_spawner() -> Project {
    let project = Project::new();
    project.edit("level.scene", |level| {
        level.make_prefab("Crate", "Prop:Crate");
        level.destroy("Crate");
    });
    let spawn = json!({"prefab": prefab_id(&project, "Prop/Crate.prefab")});
    project.run(&format!("set level.scene Door Stats.spawn {spawn}")).says(0, &[]);
    project
}

#[test]
fn a_field_that_names_a_prefab_is_a_use() {
    let project = with_a_spawner();
    project.run("find Prop:Crate").says(0, &["level.scene:", "field: Door Stats.spawn", "1 use"]);
    project.run("graph level.scene").says(0, &["Prop:Crate", "names"]);
    project.run("pack game.pack level.scene").says(0, &["3 prefabs"]);
}

#[test]
fn find_lists_instances_types_and_what_comes_from_an_object() {
    let project = Project::new();
    project.edit("level.scene", |level| level.aim("Door", "Guard/Gun"));
    project.run("find Item/Gun.prefab").says(0, &["Actor/Guard.prefab:", "instance: Guard/Gun", "1 use"]);
    project.run("find Stats").says(0, &["component: Door Stats", "component: Gun Stats", "3 uses"]);
    let gun = project.open("Item/Gun.prefab").0.head().unwrap().root;
    let uses = project.run(&format!("find {gun} --json")).json();
    let reference = uses["uses"].as_array().unwrap().iter().find(|it| it["kind"] == "reference").unwrap();
    let line =
        project.text("level.scene").lines().nth(reference["line"].as_u64().unwrap() as usize).unwrap().to_owned();
    assert!(reference["field"] == "target" && line.contains(reference["id"].as_str().unwrap()), "{uses}");
    project.run("find Prop:Nothing").says(1, &["0 uses"]);
}

#[test]
fn get_and_set_reach_members_and_tell_namesakes_apart() {
    let project = Project::new();
    project.run("set level.scene Guard/Gun Stats.hp -5").says(0, &[]);
    project.run("set level.scene Crate translation [1,2,3]").says(0, &[]);
    project.run("set level.scene Crate name Door").says(0, &[]);
    assert_eq!(project.run("get level.scene Guard/Gun Stats.hp").out, "-5\n");
    assert_eq!(project.run("get Item/Gun.prefab Gun Stats.path[1]").out, "2\n");
    project.run("set level.scene Guard/Gun Stats.hp lots").fails(1, "does not fit i32");

    let refusal = project.run("get level.scene Door translation").errors;
    let second = refusal.split('"').nth(5).unwrap();
    assert_eq!(project.run(&format!("get level.scene {second} translation")).out, "[1.0, 2.0, 3.0]\n", "{refusal}");
}

#[test]
fn diff_tells_namesakes_apart() {
    let project = Project::new();
    project.edit("level.scene", |level| level.rename("Crate", "Door"));
    project.branch("gone", |level| (level.destroy("Door"), level.destroy("Door")).0);
    let lines: Vec<String> = project.run("diff level.scene gone").out.lines().map(String::from).collect();
    let doors: Vec<_> = lines.iter().filter(|line| line.len() == "- Door#12345678".len()).collect();
    assert!(doors.len() == 2 && doors[0] != doors[1], "{lines:?}");
}

#[test]
fn tree_stops_at_a_depth() {
    let out = Project::new().run("tree level.scene --depth 1").says(0, &["Guard <Actor:Guard> (+2 below)", "Door"]).out;
    assert!(!out.contains("Lid"), "{out}");
}

#[test]
fn check_points_at_a_transform_that_is_not_finite() {
    let project = Project::new();
    project.run(r#"set level.scene Door scale [1,{"$float":"nan"},1]"#).says(0, &[]);
    let problem = project.run("check --json").says(1, &[]).json()["problems"][0].clone();
    let line = project.text("level.scene").lines().nth(problem["line"].as_u64().unwrap() as usize).unwrap().to_owned();
    assert!(problem["kind"] == "not_finite" && line.contains(problem["id"].as_str().unwrap()), "{problem}");
}

#[test]
fn check_says_which_values_need_the_host_and_keeps_them() {
    let project = Project::new();
    let mut types: serde_json::Value = serde_json::from_slice(&project.read("prefabric.types")).unwrap();
    types["types"][0]["version"] = 2.into();
    types["types"][0]["conversions"] = json!([{"version": 2, "from": "hp", "to": "hp", "callback": "rebalance"}]);
    project.write("prefabric.types", types.to_string());
    project.run("migrate").says(0, &["2 of 3 files"]);
    project.run("check --prune").says(1, &["needs converter", "\"rebalance\"", "3 problems"]);
    assert!(project.text("level.scene").contains(": 80"));
}

#[test]
fn fix_gives_copies_an_identity_of_their_own() {
    let project = Project::new();
    let original = project.read("Actor/Guard.prefab");
    project.write("Actor/Ace.prefab", &original);
    project.write("level copy.scene", project.read("level.scene"));
    project.run("check --fix --dry-run").says(1, &["Actor/Ace.prefab: would fix", "duplicate id"]);
    project.run("check --fix").says(0, &["the key \"Actor:Ace\"", "level copy.scene: fixed", "0 problems"]);
    assert!(project.read("Actor/Guard.prefab") == original);
    assert_ne!(prefab_id(&project, "Actor/Ace.prefab"), prefab_id(&project, "Actor/Guard.prefab"));
}

#[test]
fn convert_refuses_a_name_that_promises_something_else() {
    let project = Project::new();
    project.run("convert level.scene level.glb").fails(1, "cannot write");
    project.run("convert level.scene level.prefab").fails(1, "holds a scene");
    assert!(!project.path("level.glb").exists());
}
