//! `prefabric resolve`, and the merges that only real git makes: several ancestors, foreign files and failures.

use crate::git::{merge_branches, repository, shell};
use crate::support::{Open, Project};

/// What one branch does to the level.
type Work = fn(&Open);

/// The level after a conflicted merge in which everything goes to one side.
fn taking(side: &str, ours: Work, theirs: Work) -> Open {
    let project = repository();
    merge_branches(&project, ours, theirs).says(1, &[]);
    shell(&project, &format!("prefabric resolve --{side}; prefabric check")).says(0, &["git add it"]);
    project.open("level.scene")
}

#[test]
fn each_conflict_goes_to_its_side_and_later_edits_stay() {
    let project = repository();
    let set_both = |level: &Open, hp| (level.set("Door", "hp", hp), level.set("Crate/Lid", "hp", hp)).0;
    let merged =
        merge_branches(&project, |ours| set_both(ours, "1"), |theirs| (set_both(theirs, "2"), theirs.create("Lamp")).0);
    assert!(merged.errors.contains("2. Door Stats.hp") && !merged.out.contains("Stats"), "{merged:?}");
    shell(&project, "prefabric resolve").says(0, &["1. Crate/Lid Stats.hp", "theirs: 2"]);
    shell(&project, "prefabric resolve --theirs=3").fails(1, "none is number 3");
    project.edit("level.scene", |level| level.set("Door", "speed", "9"));
    let values = || ["Crate/Lid", "Door"].map(|path| project.open("level.scene").get(path, "hp")).concat();
    for (choice, expected) in
        [("--theirs=2", "12"), ("--theirs=1", "22"), ("--ours=2", "21"), ("--theirs=2 --ours", "12")]
    {
        shell(&project, &format!("prefabric resolve level.scene {choice}")).says(0, &[]);
        assert_eq!(values(), expected, "{choice}");
    }
    let level = project.open("level.scene");
    assert!(level.get("Door", "speed") == "9" && level.paths().ends_with("Lamp"));
}

#[test]
fn either_side_of_a_deletion_can_be_taken() {
    let (delete, work): (Work, Work) =
        (|it| it.destroy("Crate"), |it| (it.set("Crate/Lid", "hp", "5"), it.create("Crate/Key")).0);
    assert_eq!(taking("ours", delete, work).paths(), "Guard Guard/Gun Guard/Hat Door");
    assert_eq!(taking("theirs", work, delete).paths(), "Guard Guard/Gun Guard/Hat Door");
    assert_eq!(taking("theirs", delete, work).get("Crate/Lid", "hp"), "5");
}

#[test]
fn either_side_of_a_loop_can_be_taken() {
    let level = taking("theirs", |it| it.put_under("Door", "Crate"), |it| it.put_under("Crate", "Door"));
    assert!(level.paths().ends_with("Door Door/Crate Door/Crate/Lid"), "{}", level.paths());
}

#[test]
fn either_side_of_a_restructuring_can_be_taken() {
    let (wrap, edit): (Work, Work) = (|it| it.make_prefab("Crate", "Prop:Crate"), |it| it.set("Crate/Lid", "hp", "5"));
    for (side, hp, instances) in [("ours", "80", 2), ("theirs", "5", 1)] {
        let level = taking(side, wrap, edit);
        assert_eq!((&*level.get("Crate/Lid", "hp"), level.0.read(|_, live| live.prefabs().count())), (hp, instances));
    }
}

/// Two branches set `hp` to 1 and 2, merge each other, and settle on these values. One also edits something else.
fn criss_cross(settled: [&str; 2]) -> Project {
    let project = repository();
    let script = format!(
        "git branch two; set_hp() {{ prefabric set level.scene Door Stats.hp $1; git commit -qam $1; }}
         prefabric set level.scene Door Stats.speed 7; set_hp 1; git tag one; git switch -q two; set_hp 2; git tag second
         git merge one || true; set_hp {}; git switch -q main; git merge second || true
         prefabric set level.scene Door Stats.speed 0; set_hp {}",
        settled[1], settled[0]
    );
    shell(&project, &script).says(0, &[]);
    project
}

#[test]
fn branches_that_settled_a_conflict_differently_conflict_again() {
    for settled in [["1", "2"], ["2", "1"], ["80", "2"], ["1", "80"]] {
        let project = criss_cross(settled);
        shell(&project, "git merge --no-edit two").says(1, &["CONFLICT"]);
        assert_eq!(project.open("level.scene").get("Door", "hp"), settled[0]);
        shell(&project, "prefabric resolve; prefabric resolve --theirs").says(0, &["1 conflict", "Door Stats.hp"]);
        assert_eq!(project.open("level.scene").get("Door", "hp"), settled[1]);
    }
}

#[test]
fn branches_that_settled_a_conflict_alike_merge() {
    let project = criss_cross(["2", "2"]);
    shell(&project, "git merge --no-edit two").says(0, &[]);
    assert_eq!(["hp", "speed"].map(|field| project.open("level.scene").get("Door", field)), ["2", "0"]);
}

#[test]
fn another_programs_prefab_is_merged_and_compared_by_lines() {
    let project = repository();
    project.write("Unity.prefab", "%YAML 1.1\na: 1\nb: 2\nc: 3\n");
    let script =
        "git add .; git commit -qm Unity; git switch -qc side; sed -i s/1$/4/ Unity.prefab; git commit -qam Side
        git switch -q main; sed -i s/3/5/ Unity.prefab; git diff; git commit -qam Main; git merge --no-edit side";
    shell(&project, script).says(0, &["--- a/Unity.prefab", "-c: 3\n+c: 5"]);
    assert_eq!(project.text("Unity.prefab"), "%YAML 1.4\na: 4\nb: 2\nc: 5\n");
}

#[test]
fn a_merge_that_could_not_run_stops_git() {
    for damage in
        ["echo '}' >> level.scene", "git config merge.prefabric.driver \"no-$(git config merge.prefabric.driver)\""]
    {
        let project = repository();
        let script = format!(
            "git switch -qc side; prefabric set level.scene Door Stats.hp 1; {damage}; git commit -qam Side; git switch -q main
             prefabric set level.scene Door Stats.speed 2; git commit -qam Main; git merge side"
        );
        assert!(shell(&project, &script).status > 1);
        assert_eq!(shell(&project, "git status --porcelain").out, "");
    }
}

#[test]
fn setting_up_again_changes_nothing() {
    let project = repository();
    let crlf = project.text(".gitattributes").replace('\n', "\r\n");
    project.write(".gitattributes", &crlf);
    shell(&project, "cd Actor; prefabric git-setup").says(0, &[]);
    assert_eq!(project.text(".gitattributes"), crlf);
}
