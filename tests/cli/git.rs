//! Real branches, with the set-up that docs/version-control.md gives.

use std::path::Path;
use std::process::Command;

use crate::support::{Open, Outcome, Project, TOOL, types_file};

pub fn shell(project: &Project, script: &str) -> Outcome {
    let path = format!("{}:{}", Path::new(TOOL).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(project.folder()).env_clear().env("PATH", path);
    Outcome::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1"))
}

pub fn repository() -> Project {
    let project = Project::new();
    let set_up = include_str!("../../docs/version-control.md").split("```sh\n").nth(1).unwrap();
    let start = "git init -qb main; git config user.name Tester; git config user.email tester@example.com";
    let script = format!("{start}\n{}\ngit add .; git commit -qm Start", set_up.split("```").next().unwrap());
    shell(&project, &script).says(0, &[]);
    project
}

pub fn merge_branches(project: &Project, ours: impl FnOnce(&Open), theirs: impl FnOnce(&Open)) -> Outcome {
    shell(project, "git switch -qc side").says(0, &[]);
    project.edit("level.scene", theirs);
    shell(project, "git add .; git commit -qm Theirs; git switch -q main").says(0, &[]);
    project.edit("level.scene", ours);
    shell(project, "git add .; git commit -qm Ours; git merge --no-edit side")
}

#[test]
fn each_branch_adds_an_object() {
    let project = repository();
    merge_branches(&project, |ours| ours.create("Door/A"), |theirs| theirs.create("Door/B")).says(0, &[]);
    let paths = project.open("level.scene").paths();
    assert!(paths.contains("Door/A") && paths.contains("Door/B"), "{paths}");
    assert_eq!(shell(&project, "git status --porcelain").out, "");
}

#[test]
fn one_branch_deletes_what_the_other_edits() {
    let project = repository();
    let outcome = merge_branches(&project, |ours| ours.destroy("Door"), |theirs| theirs.set("Door", "hp", "5"));
    let listing = outcome.says(1, &["CONFLICT"]).errors;
    assert!(listing.contains("level.scene: 1 conflict") && listing.contains("Door Stats"), "{listing}");
    assert_eq!(project.open("level.scene").get("Door", "hp"), "5");
    shell(&project, "git diff --cached").says(0, &["level.scene"]);
    shell(&project, "git diff HEAD").says(0, &["+ Door"]);
    shell(&project, "git checkout --merge level.scene 2>&1").says(0, &["1 conflict", "Door Stats"]);
    shell(&project, "git add level.scene; git commit -qm Merged").says(0, &[]);
}

#[test]
fn each_branch_moves_one_object_under_the_other() {
    let project = repository();
    merge_branches(&project, |it| it.put_under("Door", "Crate"), |it| it.put_under("Crate", "Door")).says(1, &[]);
    shell(&project, "prefabric resolve || true").says(0, &["loop"]);
    assert!(project.open("level.scene").paths().ends_with("Crate Crate/Lid Crate/Door"));
}

#[test]
fn both_branches_add_the_file() {
    let project = repository();
    shell(&project, "git switch -qc side").says(0, &[]);
    project.branch("new map.scene", |theirs| theirs.create("Door/B"));
    shell(&project, "git add .; git commit -qm Theirs; git switch -q main").says(0, &[]);
    project.branch("new map.scene", |ours| ours.create("A"));
    shell(&project, "git add .; git commit -qm Ours; git merge --no-edit side").says(0, &[]);
    assert!(project.open("new map.scene").paths().ends_with("Door Door/B Crate Crate/Lid A"));
}

#[test]
fn git_diff_speaks_in_names() {
    let project = repository();
    project.edit("level.scene", |scene| scene.set("Guard/Gun", "hp", "50"));
    assert_eq!(shell(&project, "git diff").out, "level.scene\n  Guard/Gun Stats.hp: 80 -> 50\n");
    let renamed = shell(&project, "git mv level.scene ./-first.scene; git diff -M HEAD");
    renamed.says(0, &["level.scene -> -first.scene\n  Guard/Gun Stats.hp: 80 -> 50"]);
    shell(&project, "git diff --no-renames HEAD").says(0, &["+ Crate/Lid\n", "- Crate/Lid\n"]);
    project.write("Actor/Guard.prefab", "{");
    let outcome = shell(&project, "git diff -M HEAD").says(0, &["Stats.hp"]);
    assert!(outcome.errors.contains("truncated"), "{outcome:?}");
}

#[test]
fn git_diff_says_when_only_the_spelling_changed() {
    let project = repository();
    project.write("prefabric.types", types_file(2));
    project.run("migrate").says(0, &[]);
    assert_eq!(shell(&project, "git diff level.scene").out, "level.scene\n  nothing changed in meaning\n");
}
