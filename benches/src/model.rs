//! The glTF file that both sides load, and the `gltf` crate's side of that.

use std::ops::Range;
use std::time::Instant;

use serde_json::json;

use crate::{BRANCHING, INSTANCES, OBJECTS, report};

const FILE: &str = "nodes.gltf";

fn children_of(index: usize, total: usize) -> Range<usize> {
    index * BRANCHING + 1..total.min((index + 1) * BRANCHING + 1)
}

/// One tree of named nodes, each with a whole transform.
fn text(scale: usize) -> String {
    let total = OBJECTS * INSTANCES * scale;
    let node = |index| {
        let mut node = json!({
            "name": format!("Part{index}"),
            "translation": [index, 1.5, -2.25],
            "rotation": [0, 0.6, 0, 0.8],
            "scale": [2, 2, 2],
        });
        let children = children_of(index, total);
        if !children.is_empty() {
            node["children"] = children.collect();
        }
        node.to_string()
    };
    let nodes = (0..total).map(node).collect::<Vec<_>>().join(",");
    format!(r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{nodes}]}}"#)
}

pub fn write(scale: usize) {
    std::fs::write(FILE, text(scale)).expect("the scratch folder should be writable");
}

pub fn run(scale: usize) {
    let bytes = std::fs::read(FILE).expect("the model should have been written");
    let start = Instant::now();
    let model = gltf::Gltf::from_slice(&bytes).expect("the model should be valid");
    report("gltf", start.elapsed().as_secs_f64() * 1e3);

    let total = OBJECTS * INSTANCES * scale;
    assert_eq!(model.nodes().len(), total);
    for (index, node) in model.nodes().enumerate() {
        assert_eq!(node.name(), Some(&*format!("Part{index}")));
        assert_eq!(node.transform().decomposed(), ([index as f32, 1.5, -2.25], [0.0, 0.6, 0.0, 0.8], [2.0; 3]));
        assert!(node.children().map(|child| child.index()).eq(children_of(index, total)));
    }
}
