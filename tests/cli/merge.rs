use crate::support::{Open, Project, types_file};

const ALL: &str = "Guard Guard/Gun Guard/Hat Door Crate Crate/Lid";

/// Runs a merge both ways round.
pub fn either_way(project: &Project, one: fn(&Open), other: fn(&Open), status: i32, texts: &[&str], check: fn(&Open)) {
    for (ours, theirs) in [(one, other), (other, one)] {
        let (outcome, merged) = project.merge(ours, theirs);
        outcome.says(status, texts);
        check(&merged);
    }
}

#[test]
fn different_fields_and_attributes_merge() {
    let (outcome, merged) = Project::new().merge(
        |ours| {
            ours.set("Door", "hp", "1");
            ours.set("Guard/Gun", "hp", "2");
            ours.set("Door", "props.a", r#"{"$kind": "i32", "value": 5}"#);
            ours.rename("Crate", "Box");
        },
        |theirs| {
            theirs.set("Door", "speed", "3");
            theirs.set("Guard/Gun", "speed", "4");
            theirs.set("Door", "props.b", r#"{"$kind": "i32", "value": 6}"#);
            theirs.put_under("Crate", "Door");
        },
    );
    assert_eq!((outcome.status, &*outcome.out, &*outcome.errors), (0, "", ""));
    let fields = [("Door", "hp"), ("Guard/Gun", "hp"), ("Door", "speed"), ("Guard/Gun", "speed")];
    assert_eq!(fields.map(|(path, field)| merged.get(path, field)), ["1", "2", "3", "4"]);
    assert_eq!(["props.a", "props.b"].map(|field| merged.get("Door", field)), ["5", "6"]);
    assert_eq!(merged.paths(), "Guard Guard/Gun Guard/Hat Door Door/Box Door/Box/Lid");
}

#[test]
fn additions_at_one_place_both_stay() {
    let add = |scene: &Open, name| {
        scene.create(name);
        scene.put_before(name, "Door");
    };
    let (outcome, merged) = Project::new().merge(|ours| add(ours, "A"), |theirs| add(theirs, "B"));
    outcome.says(0, &[]);
    assert!(["Hat A B Door", "Hat B A Door"].iter().any(|order| merged.paths().contains(order)), "{}", merged.paths());
}

#[test]
fn the_same_field_conflicts_and_the_rest_still_merges() {
    let project = Project::new();
    let theirs = |theirs: &Open| {
        theirs.set("Guard/Gun", "hp", "60");
        theirs.create("Lamp");
    };
    let (outcome, merged) = project.merge(|ours| ours.set("Guard/Gun", "hp", "50"), theirs);
    outcome.says(1, &["A: 1 conflict", "Guard/Gun Stats.hp", "ours:   50", "theirs: 60"]);
    assert_eq!((merged.get("Guard/Gun", "hp"), merged.paths()), ("50".into(), format!("{ALL} Lamp")));
    let conflict = &project.run("merge level.scene ours theirs --json").says(1, &[]).json()["conflicts"][0];
    assert_eq!(["kind", "field", "ours", "theirs"].map(|key| &conflict[key]), ["value", "hp", "50", "60"]);
    project.merge(|ours| ours.set("Door", "hp", "7"), |theirs| theirs.set("Door", "hp", "7")).0.says(0, &[]);
    let (outcome, _) =
        project.merge(|ours| ours.put_under("Door", "Crate"), |theirs| theirs.put_under("Door", "Guard"));
    outcome.says(1, &["Door.parent", "ours:   Crate", "theirs: Guard"]);
}

#[test]
fn a_deletion_yields_to_work_on_what_it_took() {
    let (project, delete) = (Project::new(), |scene: &Open| scene.destroy("Crate"));
    let texts = ["1 conflict", "Crate/Lid Stats", "deleted", "hp = 5"];
    either_way(
        &project,
        delete,
        |scene| scene.set("Crate/Lid", "hp", "5"),
        1,
        &texts,
        |merged| {
            assert_eq!((merged.paths(), merged.get("Crate/Lid", "hp")), (ALL.into(), "5".into()));
        },
    );
    either_way(
        &project,
        delete,
        |scene| scene.create("Crate/Lid/Nail"),
        1,
        &["put Crate/Lid/Nail there"],
        |merged| {
            assert_eq!(merged.paths(), format!("{ALL} Crate/Lid/Nail"));
        },
    );
    either_way(
        &project,
        delete,
        |scene| scene.aim("Door", "Crate/Lid"),
        1,
        &["from Door Stats"],
        |merged| {
            assert_eq!(merged.get("Door", "target"), "Crate/Lid");
        },
    );
    for delete in [(|scene| scene.destroy("Guard")) as fn(&Open), |scene| scene.destroy("Guard/Hat")] {
        either_way(
            &project,
            delete,
            |scene| scene.rename("Guard/Hat", "Cap"),
            1,
            &["name = \"Cap\""],
            |merged| {
                assert_eq!(merged.paths(), ALL.replace("Hat", "Cap"));
            },
        );
    }
}

#[test]
fn deletions_that_nothing_contradicts_merge() {
    let project = Project::new();
    either_way(
        &project,
        |scene| scene.destroy("Crate"),
        |scene| scene.destroy("Crate/Lid"),
        0,
        &[],
        |merged| {
            assert_eq!(merged.paths(), "Guard Guard/Gun Guard/Hat Door");
        },
    );
    either_way(
        &project,
        |scene| scene.destroy("Guard"),
        |scene| scene.destroy("Guard/Hat"),
        0,
        &[],
        |merged| {
            assert_eq!((&*merged.paths(), merged.orphan_count()), ("Door Crate Crate/Lid", 0));
        },
    );
}

#[test]
fn moves_that_form_a_loop_conflict() {
    let project = Project::new();
    let (outcome, merged) = project.merge(|it| it.put_under("Door", "Crate/Lid"), |it| it.put_under("Crate", "Door"));
    outcome.says(1, &["1 conflict", "loop", "Door under Crate/Lid", "moved Crate under"]);
    assert_eq!(merged.paths(), "Guard Guard/Gun Guard/Hat Crate Crate/Lid Crate/Lid/Door");

    let (outcome, merged) =
        project.merge(|it| it.put_under("Guard/Gun", "Guard/Hat"), |it| it.put_under("Guard/Hat", "Guard/Gun"));
    outcome.says(1, &["loop"]);
    assert_eq!((&*merged.paths(), merged.orphan_count()), ("Guard Guard/Hat Guard/Hat/Gun Door Crate Crate/Lid", 0));

    // Their move is taken back, so the parent that they deleted has to return.
    let theirs = |theirs: &Open| {
        theirs.put_under("Crate/Lid", "Door");
        theirs.destroy("Crate");
    };
    let (outcome, merged) = project.merge(|ours| ours.put_under("Door", "Crate/Lid"), theirs);
    outcome.says(1, &["loop"]);
    assert_eq!(merged.paths(), "Guard Guard/Gun Guard/Hat Crate Crate/Lid Crate/Lid/Door");
}

#[test]
fn type_versions_are_migrated_or_conflict() {
    let project = Project::new();
    project.branch("theirs", |theirs| theirs.set("Door", "hp", "5"));
    project.write("prefabric.types", types_file(2));
    project.branch("ours", |ours| ours.set("Door", "speed", "6"));
    let ours = project.read("ours");
    project.run("merge level.scene ours theirs").says(0, &[]);
    assert_eq!(["health", "speed"].map(|field| project.open("ours").get("Door", field)), ["5", "6"]);

    project.write("ours", &ours);
    project.write("prefabric.types", "<<<<<<< HEAD\n");
    let texts = ["1 conflict", "Door Stats", "version 2", "\"health\": 80", "version 1", "\"hp\": 5"];
    assert!(project.run("merge level.scene ours theirs").says(1, &texts).errors.contains("without types"));
    assert_eq!(project.read("ours"), ours);
}

#[test]
fn our_form_is_kept() {
    let project = Project::new();
    project.branch("ours", |ours| ours.set("Door", "hp", "1"));
    project.branch("theirs", |theirs| theirs.set("Door", "speed", "2"));
    project.run("convert ours ours").says(0, &[]);
    project.run("merge level.scene ours theirs").says(0, &[]);
    assert!(project.read("ours").starts_with(b"\x89PFL"));
    project.run("merge level.scene theirs ours").says(0, &[]);
    assert!(project.text("theirs").contains("\"hp\": 1,") && project.text("theirs").contains("\"speed\": 2"));
}

#[test]
fn with_an_empty_base_both_sides_are_additions() {
    let project = Project::new();
    project.write("none", "");
    project.branch("ours", |ours| ours.create("A"));
    project.branch("theirs", |theirs| theirs.create("Door/B"));
    project.run("merge none ours theirs").says(0, &[]);
    assert_eq!(project.open("ours").paths(), "Guard Guard/Gun Guard/Hat Door Door/B Crate Crate/Lid A");
    project.branch("theirs", |theirs| theirs.set("Door", "hp", "1"));
    project.run("merge none ours theirs").says(1, &["ours:   80", "theirs: 1"]);

    let gun = project.read("Item/Gun.prefab");
    project.run("merge none Item/Gun.prefab Actor/Guard.prefab").says(1, &["nothing of theirs"]);
    project.run("merge none Item/Gun.prefab level.scene").says(1, &["ours:   prefab", "theirs: scene"]);
    assert_eq!(project.read("Item/Gun.prefab"), gun);
}

#[test]
fn bad_input_leaves_ours_alone() {
    let project = Project::new();
    project.branch("ours", |ours| ours.create("A"));
    let ours = project.read("ours");
    project.write("bad", &ours[..ours.len() / 2]);
    project.write("none", "");
    project
        .run("merge level.scene ours bad --path maps/a.scene")
        .fails(1, "nothing was merged: their version of \"maps/a.scene\": line ");
    project.run("merge level.scene ours bad").fails(1, "nothing was merged: their version, \"bad\": line ");
    project.run("merge bad ours level.scene").fails(1, "truncated");
    project.run("merge level.scene ours none").fails(1, "it is empty");
    project.run("merge absent ours level.scene").fails(1, "absent");
    project.run("merge level.scene ours level.scene --types absent").fails(1, "absent");
    project.run("merge level.scene ours").fails(2, "<THEIRS>");
    assert_eq!(project.read("ours"), ours);
}
