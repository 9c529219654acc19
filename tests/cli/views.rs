//! `tree` and `graph`.

use crate::support::Project;

#[test]
fn the_tree_marks_instances_overrides_and_orphans() {
    let project = Project::new();
    project.edit("level.scene", |scene| {
        scene.set("Guard/Gun", "hp", "50");
        scene.create("Guard/Gun/Scope");
        scene.rename("Guard/Hat", "Cap");
    });
    project.edit("Actor/Guard.prefab", |guard| guard.destroy("Guard/Hat"));
    project.write("level.scene", project.text("level.scene").replacen("\"hp\": 80", "\"hp\": 80, \"old\": 1", 2));
    let expected = "\
Guard <Actor:Guard>
  Gun <Item:Gun> [Stats]
    * Stats.hp = 50
    Scope
      * added
Door [Stats]
  ! orphan: Stats.old = 1 (type \"Stats\" stores no such field)
Crate
  Lid [Stats]
    ! orphan: Stats.old = 1 (type \"Stats\" stores no such field)
! orphan: Guard/Hat: name = \"Cap\" (what it overrides is gone)
";
    assert_eq!(project.run("tree level.scene").says(0, &[]).out, expected);
    let gun = &project.run("tree level.scene --json").json()["objects"][1];
    let expected = serde_json::json!([0, "Item:Gun", true, ["Stats.hp = 50"]]);
    assert_eq!(serde_json::json!(["parent", "prefab", "member", "overrides"].map(|key| &gun[key])), expected);
    project.delete("prefabric.types");
    project.run("tree level.scene").says(0, &["* Stats.hp = 50"]);
}

#[test]
fn the_project_is_found_from_the_file_or_given() {
    let project = Project::new();
    project.run("tree Actor/Guard.prefab").says(0, &["Guard\n  Gun <Item:Gun> [Stats]\n"]);
    project.run("tree Actor/Guard.prefab --project Actor").says(0, &["\"Item:Gun\" is missing"]);
    project.write("other.types", project.read("prefabric.types"));
    project.delete("prefabric.types");
    project.run("tree Actor/Guard.prefab").says(0, &["\"Item:Gun\" is missing"]);
    let outcome = project.run("tree Actor/Guard.prefab --project . --types other.types").says(0, &["[Stats]"]);
    assert_eq!(outcome.errors, "");
    project.run("tree absent.scene").fails(1, "absent.scene");
    project.run("tree Actor").fails(1, "not a regular file");
    project.run("tree level.scene --types level.scene").fails(1, "level.scene");
}

#[test]
fn the_graph_in_each_language() {
    let project = Project::new();
    project.edit("level.scene", |scene| scene.make_prefab("Guard", "Actor:Knight"));
    project.delete("Item/Gun.prefab");
    let dot = r#"digraph prefabs {
  rankdir=LR;
  n0 [label="Actor:Guard", shape=box];
  n1 [label="Actor:Knight", shape=box];
  n2 [label="level.scene", shape=ellipse];
  n3 [label="Item:Gun (missing)", shape=box, style=dashed];
  n0 -> n3;
  n1 -> n0 [label="variant of"];
  n2 -> n1;
}
"#;
    assert_eq!(project.run("graph").says(0, &[]).out, dot);
    let mermaid = "flowchart LR\n  n0[\"Actor:Guard\"]\n  n1[\"Item:Gun (missing)\"]\n  n0 --> n1\n";
    assert_eq!(project.run("graph Actor/Guard.prefab --format mermaid").says(0, &[]).out, mermaid);
    assert_eq!(project.run("graph --json").json()["nodes"][3]["kind"], "missing");
    project.run("graph --format png").fails(2, "mermaid");
    project.write("bad.scene", "");
    assert!(project.run("graph").says(1, &[dot]).errors.contains("bad.scene"));
}
