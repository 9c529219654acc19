//! Each rule of re-import matching, and the cases where it must hold back.

use prefabric::base::ErrorKind;
use prefabric::model::MatchedBy::{self, Content, NamePath, Neighbours, Uid, UniqueName};
use prefabric::model::{Ambiguity, Fingerprint, Mapping, Matches, Outcome};
use serde_json::{Value, json};

use crate::support::{assert_fails, fingerprint, read};

/// Nodes are written depth-first, so that their indices are also their positions.
fn print(nodes: Value) -> Fingerprint {
    fingerprint(&read(json!({"nodes": nodes})))
}

fn nodes(old: Value, new: Value) -> Outcome {
    print(old).match_with(&print(new), &Mapping::default()).unwrap().nodes
}

fn files(old: Value, new: Value) -> Matches {
    fingerprint(&read(old)).match_with(&fingerprint(&read(new)), &Mapping::default()).unwrap()
}

fn pairs(outcome: &Outcome) -> Vec<(u32, u32, MatchedBy)> {
    outcome.matched.iter().map(|pair| (pair.old, pair.new, pair.by)).collect()
}

fn at(name: &str, x: u32) -> Value {
    json!({"name": name, "translation": [x, 0, 0]})
}

#[test]
fn a_mapping_beats_a_uid_which_beats_a_name() {
    let old = print(json!([{"name": "A", "uid": "1"}, {"name": "B", "extras": {"uid": 2}}]));
    let new = print(json!([{"name": "A", "uid": 2}, {"name": "B", "extras": {"uid": "1"}}]));
    let with = |nodes: &[(u32, u32)]| old.match_with(&new, &Mapping { nodes: nodes.into(), ..Mapping::default() });
    assert_eq!(pairs(&with(&[]).unwrap().nodes), [(1, 0, Uid), (0, 1, Uid)]);
    assert_eq!(pairs(&with(&[(0, 0)]).unwrap().nodes)[0], (0, 0, MatchedBy::Mapping));
    assert_fails(with(&[(0, 2)]), ErrorKind::InvalidArgument, "out of range");
    assert_fails(with(&[(0, 0), (1, 0)]), ErrorKind::InvalidArgument, "twice");
}

#[test]
fn different_uids_keep_namesakes_apart_unless_the_exporter_changes_them_all() {
    let file = |a: u32, b: u32| json!([{"name": "A", "uid": a}, {"name": "B", "uid": b}]);
    assert_eq!(pairs(&nodes(file(1, 2), file(1, 3))), [(0, 0, Uid)]);
    assert_eq!(pairs(&nodes(file(1, 2), file(3, 4))), [(0, 0, NamePath), (1, 1, NamePath)]);
}

#[test]
fn a_door_is_followed_when_renamed_moved_or_reordered_beside_a_namesake() {
    assert_eq!(pairs(&nodes(json!([at("Door", 1)]), json!([at("Gate", 1)]))), [(0, 0, Content)]);
    let moved = json!([{"name": "Wall", "children": [1]}, at("Door", 5)]);
    assert_eq!(pairs(&nodes(json!([at("Door", 1)]), moved)), [(0, 1, UniqueName)]);
    let twins = json!([at("Door", 1), at("Door", 2)]);
    assert_eq!(pairs(&nodes(twins.clone(), json!([at("Door", 2), at("Door", 1)]))), [(1, 0, Content), (0, 1, Content)]);
    assert_eq!(pairs(&nodes(twins, json!([at("Door", 2), at("Gate", 1)]))), [(1, 0, Content), (0, 1, Content)]);
}

#[test]
fn doubt_is_reported_and_not_guessed_at() {
    let both = Outcome { ambiguous: vec![Ambiguity { old: vec![0, 1], new: vec![0, 1] }], ..Outcome::default() };
    assert_eq!(nodes(json!([at("Door", 1), at("Door", 2)]), json!([at("Door", 3), at("Door", 4)])), both);
    assert_eq!(nodes(json!([at("A", 1), at("B", 1)]), json!([at("C", 1), at("D", 1)])), both);
    let one_of_two = nodes(json!([at("Door", 1), at("Door", 1)]), json!([at("Door", 1)]));
    assert_eq!(one_of_two.ambiguous, [Ambiguity { old: vec![0, 1], new: vec![0] }]);
    assert_eq!(pairs(&nodes(json!([{"name": "Spawn"}]), json!([{"name": "Exit"}]))), []);
}

#[test]
fn a_removal_and_an_addition_are_not_a_rename() {
    let outcome = nodes(json!([at("Barrel", 1)]), json!([at("Lamp", 2)]));
    assert_eq!(outcome, Outcome { gone: vec![0], added: vec![0], ..Outcome::default() });
}

#[test]
fn renamed_groups_are_known_by_their_children() {
    let file =
        |outer, inner| json!([{"name": outer, "children": [1]}, {"name": inner, "children": [2]}, at("Leaf", 1)]);
    assert_eq!(
        pairs(&nodes(file("A", "B"), file("C", "D"))),
        [(0, 0, Neighbours), (1, 1, Neighbours), (2, 2, UniqueName)]
    );
}

#[test]
fn an_unnamed_node_survives_an_edit() {
    let outcome = nodes(json!([at("", 1), at("", 2)]), json!([at("", 2), at("", 3)]));
    assert_eq!(pairs(&outcome), [(1, 0, Content), (0, 1, Neighbours)]);
}

#[test]
fn an_unchanged_file_matches_completely_with_namesakes_twins_and_shared_nodes() {
    let nodes = json!([{"children": [1, 1, 2, 3]}, {"uid": 1, "children": [4]}, at("A", 0), at("A", 0), {"mesh": 1}]);
    let file = json!({"nodes": nodes, "meshes": [{}, {}, {}], "skins": [{}, {}], "animations": [{}, {}]});
    let Matches { nodes, meshes, skins, animations } = files(file.clone(), file);
    for (outcome, count) in [(nodes, 7), (meshes, 3), (skins, 2), (animations, 2)] {
        assert_eq!(outcome.matched.iter().filter(|pair| pair.old == pair.new).count(), count, "{outcome:?}");
    }
}

#[test]
fn meshes_follow_their_nodes_but_a_replacement_is_not_a_match() {
    let file = |a: u32, b: u32, third| {
        let nodes = json!([{"name": "A", "mesh": a}, {"name": "B", "mesh": b}, {"name": "C", "mesh": 2}]);
        json!({"nodes": nodes, "meshes": [{}, {}, {"name": third}]})
    };
    let meshes = files(file(0, 1, "Sword"), file(1, 0, "Axe")).meshes;
    assert_eq!(pairs(&meshes), [(1, 0, Neighbours), (0, 1, Neighbours)]);
    assert_eq!((meshes.gone, meshes.added), (vec![2], vec![2]));
}

#[test]
fn many_siblings_can_all_be_renamed_at_once() {
    let row = |name: &str| (1..=100_000).map(|x| at(name, x)).collect::<Value>();
    let outcome = nodes(row("Old"), row("New"));
    assert_eq!(outcome.matched.iter().filter(|pair| pair.old == pair.new).count(), 100_000);
}

#[test]
fn the_stored_form_does_not_drift_and_damage_to_it_is_an_error() {
    let nodes = json!([{"name": "A", "mesh": 0, "children": [1]}, at("B", 1)]);
    let print = fingerprint(&read(json!({"nodes": nodes, "meshes": [{"name": "M"}]})));
    let text = serde_json::to_string(&print).unwrap();
    let stored = concat!(
        r#"{"nodes":[["A",0,1,0,2859456661762910,3949454419071303,0,0,null],"#,
        r#"["B",1,0,0,0,0,844186126560011,null,null]],"#,
        r#""meshes":[{"name":"M","uid":0,"content":0}],"skins":[],"animations":[]}"#,
    );
    assert_eq!(text, stored);
    assert_eq!(rmp_serde::from_slice::<Fingerprint>(&rmp_serde::to_vec(&print).unwrap()).unwrap(), print);
    for (from, to) in [("\"B\",1", "\"B\",2"), ("0,null]", "7,null]")] {
        let damaged: Fingerprint = serde_json::from_str(&text.replace(from, to)).unwrap();
        assert_fails(damaged.match_with(&print, &Mapping::default()), ErrorKind::Damaged, "fingerprint is damaged");
    }
}
