//! The UUIDs of parts that are new in a model, and of those that were gone for a while.

use prefabric::base::{EntryKind, Report};
use prefabric::cache::CollectionRef;
use prefabric::files::{SaveOptions, Wanted};
use prefabric::model::ReimportOptions;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::prefabs::{cache, import};
use crate::support::{all_models, load, read};

/// A model prefab that goes through a file before each re-import.
struct Model(CollectionRef);

impl Model {
    fn new(nodes: Value) -> Self {
        Self(import(&cache(None), &read(json!({"nodes": nodes}))))
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.save_bytes(SaveOptions { copy: true, ..SaveOptions::default() }).unwrap().0
    }

    fn branch(&self) -> Self {
        Self(cache(None).load_bytes(&self.bytes(), Wanted::Prefab).unwrap().0)
    }

    /// Also requires that doing so twice changes nothing more.
    fn export(&mut self, nodes: Value) -> Report {
        *self = self.branch();
        let document = read(json!({"nodes": nodes}));
        let report = self.0.reimport(&document, ReimportOptions::default()).unwrap();
        let once = self.bytes();
        self.0.reimport(&document, ReimportOptions::default()).unwrap();
        assert!(self.bytes() == once);
        report
    }

    fn ids(&self) -> Vec<Uuid> {
        self.0.model_origin().unwrap().ids.nodes
    }
}

fn at(name: &str, x: u32) -> Value {
    json!({"name": name, "translation": [x, 0, 0]})
}

fn under(parent: &str, child: Value) -> Value {
    json!([{"name": parent, "translation": [0, 1, 0], "children": [1]}, child])
}

#[test]
fn a_part_returns_by_its_uid_under_any_name_and_before_a_lookalike() {
    let socket = |name| json!({"name": name, "translation": [1, 0, 0], "extras": {"uid": "u"}});
    let mut model = Model::new(json!([socket("Socket"), at("Lamp", 2)]));
    let before = model.ids();
    model.export(json!([at("Lamp", 1)]));
    let report = model.export(json!([socket("Grip")]));
    assert_eq!(model.ids(), before[..1]);
    let told = Vec::from_iter(report.iter().map(|entry| (entry.kind, &*entry.message)));
    let back = (EntryKind::PartAdded, "node \"Grip\" is back, with its old UUID");
    assert_eq!(told, [back, (EntryKind::PartGone, "node \"Lamp\" is gone")]);
}

#[test]
fn a_part_returns_by_its_last_name_also_under_a_renamed_parent() {
    let mut model = Model::new(under("Arm", at("Socket", 1)));
    let before = model.ids();
    model.export(under("Arm", at("Grip", 1)));
    model.export(json!([{"name": "Limb", "translation": [0, 1, 0]}]));
    model.export(under("Limb", at("Grip", 5)));
    assert_eq!(model.ids(), before);
    assert!(!String::from_utf8(model.bytes()).unwrap().contains("\"gone\""));
}

#[test]
fn a_doubtful_return_is_a_new_part() {
    let with_uid = |name: &str, uid: u32| json!({"name": name, "uid": uid});
    let cases = [
        (json!([at("Door", 1), at("Door", 2)]), json!([]), json!([at("Door", 3)])),
        (json!([at("Door", 1)]), json!([]), json!([at("Door", 2), at("Door", 3)])),
        (json!([at("", 1)]), json!([]), json!([at("", 2)])),
        (json!([at("Door", 1)]), json!([]), under("Wall", at("Door", 1))),
        (
            json!([with_uid("A", 1), with_uid("B", 2)]),
            json!([with_uid("A", 1)]),
            json!([with_uid("A", 1), with_uid("B", 3)]),
        ),
    ];
    for (first, second, third) in cases {
        let mut model = Model::new(first);
        let mut gone = model.ids();
        model.export(second);
        gone.retain(|id| !model.ids().contains(id));
        model.export(third.clone());
        assert!(!gone.is_empty() && model.ids().iter().all(|id| !gone.contains(id)), "{third}");
    }
}

#[test]
fn a_uuid_that_a_nested_prefab_has_taken_over_is_not_given_out_again() {
    let model = Model::new(under("Arm", at("Socket", 1)));
    let before = model.ids();
    let arm = model.0.read(|_, inside| inside.find_uuid(before[0]).map(|arm| inside.handle(arm))).unwrap();
    let _nested = model.0.create_prefab(arm, "Part:Arm".parse().unwrap()).unwrap();
    for nodes in [json!([{"name": "Arm"}]), under("Arm", at("Socket", 1))] {
        model.0.reimport(&read(json!({"nodes": nodes})), ReimportOptions::default()).unwrap();
    }
    assert_ne!(model.ids()[1], before[1]);
}

#[test]
fn nor_is_it_while_that_prefab_is_missing() {
    let mut model = Model::new(under("Arm", at("Socket", 1)));
    let before = model.ids();
    let arm = model.0.read(|_, inside| inside.find_uuid(before[0]).map(|arm| inside.handle(arm))).unwrap();
    let (nested, _) = model.0.create_prefab(arm, "Part:Arm".parse().unwrap()).unwrap();
    model.export(json!([{"name": "Arm"}]));
    model.export(under("Arm", at("Socket", 1)));
    assert_ne!(model.ids()[1], before[1]);

    let _returned = model.0.cache().load_bytes(&Model(nested).bytes(), Wanted::Prefab).unwrap();
    let is_member = model.0.read(|_, inside| inside.find_uuid(before[1]).map(|socket| !socket.is_root()));
    assert_eq!(is_member, Some(true));
}

#[test]
fn two_branches_give_new_parts_the_same_uuids() {
    let mut ours = Model::new(json!([{"name": "Arm"}]));
    let mut theirs = ours.branch();
    let nodes = json!([{"name": "Arm", "children": [1, 2]}, at("Pin", 1), at("Pin", 2), {"name": "Leg", "uid": 7}]);
    ours.export(nodes.clone());
    theirs.export(nodes);
    assert!(ours.bytes() == theirs.bytes());
    let (prefab, ids) = (ours.0.id(), ours.ids());
    let pin = |count: u32| Uuid::new_v5(&prefab, format!("nodes/name/{}/Pin/{count}", ids[0]).as_bytes());
    assert_eq!(ids[1..3], [pin(0), pin(1)]);
}

#[test]
fn every_real_model_recovers_from_an_empty_export() {
    for path in all_models() {
        let document = load(&path);
        let model = Model(import(&cache(None), &document));
        let before = model.bytes();
        for document in [&read(json!({})), &document] {
            model.0.reimport(document, ReimportOptions::default()).unwrap();
        }
        assert!(model.bytes() == before, "{path:?}");
    }
}
