//! Lists merge element by element, whether the file owns them or inherits them.

use prefabric::schema::Update;
use uuid::Uuid;

use crate::support::{Open, Project};

/// Steps such as `+1=7` (insert 7 at 1), `-1`, `1=7` and `0>2`.
fn edit(scene: &Open, object: &str, steps: &str) {
    for step in steps.split(' ') {
        if let Some(index) = step.strip_prefix('-') {
            scene.update(object, &format!("path[{index}]"), Update::Remove);
        } else if let Some((from, to)) = step.split_once('>') {
            scene.update(object, "path", Update::Move { from: from.parse().unwrap(), to: to.parse().unwrap() });
        } else {
            let (index, value) = step.split_once('=').unwrap();
            let at = index.parse().unwrap();
            if index.starts_with('+') {
                scene.update(
                    object,
                    "path",
                    Update::Insert(at, Uuid::from_u128(1000 + value.parse::<u128>().unwrap())),
                );
            }
            scene.set(object, &format!("path[{at}]"), value);
        }
    }
}

#[test]
fn edits_of_one_two_three() {
    let cases = [
        ("0=7", "2=8", 0, "[7, 2, 8]"),
        ("+3=7", "+3=8", 0, "[1, 2, 3, 7, 8]"),
        ("+1=6 +2=7", "+1=8 +2=9", 0, "[1, 6, 7, 8, 9, 2, 3]"),
        ("+0=7", "+0=8", 0, "[7, 8, 1, 2, 3]"),
        ("-1", "+2=8", 0, "[1, 8, 3]"),
        ("+2=8", "-1", 0, "[1, 8, 3]"),
        ("-0", "-1", 0, "[3]"),
        ("-1", "-1", 0, "[1, 3]"),
        ("2>0", "2=8", 0, "[8, 1, 2]"),
        ("+1=7", "2>0", 0, "[3, 1, 7, 2]"),
        ("2>0", "2>0", 0, "[3, 1, 2]"),
        ("1=7", "1=8", 1, "[1, 7, 3]"),
        ("-1", "1=8", 1, "[1, 8, 3]"),
        ("1=8", "-1", 1, "[1, 8, 3]"),
    ];
    let project = Project::new();
    for object in ["Door", "Guard/Gun"] {
        for (ours, theirs, status, expected) in cases {
            let (outcome, merged) = project.merge(|it| edit(it, object, ours), |it| edit(it, object, theirs));
            let got = (outcome.status, &*merged.get(object, "path"), merged.orphan_count());
            assert_eq!(got, (status, expected, 0), "{object}: {ours} and {theirs}\n{}", outcome.out);
        }
    }
}

#[test]
fn one_element_moved_to_two_places_conflicts() {
    let project = Project::new();
    project.edit("level.scene", |scene| scene.set("Door", "path", "[1, 2, 3, 4, 5, 6]"));
    let (outcome, merged) = project.merge(|it| edit(it, "Door", "0>2"), |it| edit(it, "Door", "0>5"));
    outcome.says(1, &["1 conflict", "Door Stats.path#"]);
    assert_eq!(merged.get("Door", "path"), "[2, 3, 1, 4, 5, 6]");
}
