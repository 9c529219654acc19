//! What a model prefab remembers of its source, so that it can be matched without the old file.

use serde::{Deserialize, Serialize};

use super::digest::{Digest, NONE, rounded};
use crate::base::Transform;
use crate::model::validate::brief;
use crate::model::{Animation, Document, Mesh, Node, Occurrences, Skin, Stream};

/// One scene of a document, in names and digests.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    /// One for each occurrence, in their order.
    pub nodes: Vec<NodePrint>,
    pub meshes: Vec<AssetPrint>,
    pub skins: Vec<AssetPrint>,
    pub animations: Vec<AssetPrint>,
}

/// The bits of `NodePrint::kind`.
const MESH: u8 = 1;
pub(super) const JOINT: u8 = 2;
const CAMERA: u8 = 4;
const LIGHT: u8 = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "NodeRow", into = "NodeRow")]
pub struct NodePrint {
    pub name: String,
    /// Zero for a root. Unlike a parent's position, it stays the same when nodes are added elsewhere.
    pub(super) depth: u32,
    pub(super) kind: u8,
    pub(super) uid: u64,
    /// Its geometry, camera and light.
    pub(super) content: u64,
    /// What tells namesakes apart, but changes too readily to be required of a renamed node.
    pub(super) detail: u64,
    /// Its local transform; `NONE` for the identity, which too many nodes have to mean anything.
    pub(super) place: u64,
    pub(super) mesh: Option<u32>,
    pub(super) skin: Option<u32>,
}

/// Stored without field names, which would be most of the file.
type NodeRow = (String, u32, u8, u64, u64, u64, u64, Option<u32>, Option<u32>);

impl From<NodeRow> for NodePrint {
    fn from((name, depth, kind, uid, content, detail, place, mesh, skin): NodeRow) -> Self {
        Self { name, depth, kind, uid, content, detail, place, mesh, skin }
    }
}

impl From<NodePrint> for NodeRow {
    fn from(NodePrint { name, depth, kind, uid, content, detail, place, mesh, skin }: NodePrint) -> Self {
        (name, depth, kind, uid, content, detail, place, mesh, skin)
    }
}

/// A mesh, skin or clip.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssetPrint {
    pub name: String,
    pub(super) uid: u64,
    pub(super) content: u64,
}

impl Fingerprint {
    /// `occurrences` come from the same document.
    pub fn new(document: &Document, occurrences: &Occurrences) -> Self {
        let meshes: Vec<_> = document.meshes.iter().map(|mesh| mesh_print(mesh)).collect();
        let mesh_names: Vec<_> = meshes.iter().map(|mesh| Digest::of_text(&mesh.name)).collect();
        let mut prints: Vec<_> =
            document.nodes.iter().map(|node| node_print(document, node, &meshes, &mesh_names)).collect();
        for &joint in document.skins.iter().flat_map(|skin| &skin.joints) {
            prints[joint as usize].kind |= JOINT;
        }
        let mut nodes: Vec<NodePrint> = Vec::with_capacity(occurrences.items.len());
        for item in &occurrences.items {
            let depth = item.parent.map_or(0, |parent| nodes[parent as usize].depth + 1);
            nodes.push(NodePrint { depth, ..prints[item.node as usize].clone() });
        }
        let names: Vec<_> = document.nodes.iter().map(|node| Digest::of_text(&node.name)).collect();
        Self {
            nodes,
            meshes,
            skins: document.skins.iter().map(|skin| skin_print(skin, &names)).collect(),
            animations: document.animations.iter().map(animation_print).collect(),
        }
    }
}

/// Every occurrence repeats its node's name, so the tail of a huge one is kept as a digest.
fn bounded(name: &str) -> String {
    let head = brief(name);
    if head.len() == name.len() { name.to_owned() } else { format!("{head}...{:x}", Digest::of_text(name)) }
}

fn uid_in(extras: &str) -> u64 {
    if !extras.contains("\"uid\"") {
        return NONE;
    }
    match serde_json::from_str::<serde_json::Value>(extras).unwrap_or_default().get("uid") {
        Some(serde_json::Value::String(uid)) => Digest::of_text(uid),
        Some(serde_json::Value::Number(uid)) => Digest::of_text(&uid.to_string()),
        _ => NONE,
    }
}

fn node_print(document: &Document, node: &Node, meshes: &[AssetPrint], mesh_names: &[u64]) -> NodePrint {
    let details = node.details();
    let camera = details.camera.map(|camera| &document.cameras[camera as usize]);
    let light = details.light.map(|light| &document.lights[light as usize]);
    let (mesh_name, geometry) =
        node.mesh.map_or((NONE, NONE), |mesh| (mesh_names[mesh as usize], meshes[mesh as usize].content));
    let content = [
        // A mesh that a host made shows us no geometry, so its name stands in.
        if geometry == NONE { mesh_name } else { geometry },
        camera.map_or(NONE, |it| Digest::default().word(it.projection as u64).numbers(&it.numbers()).finish()),
        light.map_or(NONE, |it| Digest::default().word(it.kind as u64).numbers(&it.numbers()).finish()),
    ];
    // Layout is left out, so that a tool that indents the file changes nothing.
    let extras: Vec<_> = details.extras.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let is_plain = mesh_name == NONE && extras.is_empty() && node.visible && details.weights.is_empty();
    let detail = || Digest::default().word(mesh_name).text(&extras).word(node.visible.into()).numbers(&details.weights);
    let bit = |has: Option<u32>, bit: u8| has.map_or(0, |_| bit);
    NodePrint {
        name: bounded(&node.name),
        depth: 0,
        kind: bit(node.mesh, MESH) | bit(details.camera, CAMERA) | bit(details.light, LIGHT),
        uid: if details.uid.is_empty() { uid_in(&details.extras) } else { Digest::of_text(&details.uid) },
        content: if content == [NONE; 3] { NONE } else { Digest::default().words(content).finish() },
        detail: if is_plain { NONE } else { detail().finish() },
        place: place(&node.transform),
        mesh: node.mesh,
        skin: node.skin,
    }
}

fn place(transform: &Transform) -> u64 {
    let digest = |transform: &Transform| {
        // A quaternion and its negative are the same rotation.
        let leading = transform.rotation.iter().rev().find(|&&part| rounded(part) != 0);
        let rotation = transform.rotation.map(|part| part * leading.map_or(1.0, |leading| leading.signum()));
        Digest::default().numbers(&transform.translation).numbers(&rotation).numbers(&transform.scale).finish()
    };
    Some(digest(transform)).filter(|&place| place != digest(&Transform::IDENTITY)).unwrap_or(NONE)
}

/// Goes by counts and bounds, which are known without decoding, and also when the geometry is unreadable.
fn mesh_print(mesh: &Mesh) -> AssetPrint {
    let stream = |stream: &Stream| {
        Digest::default()
            .text(stream.name.as_bytes())
            .word(stream.data.count() as u64)
            .numbers(&stream.data.bounds)
            .finish()
    };
    let primitives = mesh.primitives.iter().map(|primitive| {
        let indices = primitive.indices.as_ref().map_or(0, |indices| indices.count() as u64);
        Digest::default().word(indices).set(primitive.streams.iter().map(stream)).finish()
    });
    let content = if mesh.primitives.is_empty() { NONE } else { Digest::default().set(primitives).finish() };
    AssetPrint { name: mesh.name.clone(), uid: uid_in(&mesh.extras), content }
}

fn skin_print(skin: &Skin, node_names: &[u64]) -> AssetPrint {
    let content = Digest::default().set(skin.joints.iter().map(|&joint| node_names[joint as usize])).finish();
    AssetPrint { name: skin.name.clone(), uid: uid_in(&skin.extras), content }
}

/// Leaves out which nodes it drives, since their indices and names may both have changed.
fn animation_print(animation: &Animation) -> AssetPrint {
    /// A spread of each channel's numbers tells clips apart, at a cost that does not grow with their length.
    const SAMPLES: usize = 31;
    let channels = animation.channels.iter().map(|channel| {
        let spread = channel.values().iter().step_by(channel.values().len().div_ceil(SAMPLES));
        let shape = [channel.target().property as u64, channel.times().len() as u64];
        Digest::default().words(shape).numbers(channel.times().last()).numbers(spread).finish()
    });
    let content = if animation.channels.is_empty() { NONE } else { Digest::default().set(channels).finish() };
    AssetPrint { name: animation.name.clone(), uid: uid_in(&animation.extras), content }
}
