//! A scene of a document as the records of a layer.

use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::components::{CAMERA, LIGHT, MESH, MODEL, MORPH, NO_INDEX, NODE, POSE, SKIN};
use super::{Camera, Document, Light, Mesh, Occurrences};
use crate::base::{CollectTree, Result, memory};
use crate::identity::{Id, derive};
use crate::layer::{Anchor, FieldKey, Position, Record, Records, Unit};
use crate::schema::{Schema, Value};

/// The UUIDs of a model's parts. Those of components follow from their objects'.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identities {
    /// One for each occurrence, in their order.
    pub nodes: Vec<Uuid>,
    pub meshes: Vec<Uuid>,
    pub skins: Vec<Uuid>,
    pub animations: Vec<Uuid>,
}

impl Identities {
    /// New objects, and assets that are the same every time for one `source`.
    pub fn new(document: &Document, occurrences: &Occurrences, source: Uuid, fresh: impl FnMut() -> Uuid) -> Self {
        let assets = |list: u64, count: usize| {
            (0..count as u64).map(|index| derive(source, Uuid::from_u64_pair(list, index))).collect()
        };
        Self {
            nodes: std::iter::repeat_with(fresh).take(occurrences.items.len()).collect(),
            meshes: assets(1, document.meshes.len()),
            skins: assets(2, document.skins.len()),
            animations: assets(3, document.animations.len()),
        }
    }
}

/// One instantiation that is about to be made.
pub struct Instantiation<'a> {
    pub schema: &'a Schema,
    pub document: &'a Document,
    pub occurrences: &'a Occurrences,
    pub source: Uuid,
    pub root: Uuid,
    pub identities: &'a Identities,
}

/// A mesh, and the asset reference that records name it by.
pub type UsedMesh = (Value, Arc<Mesh>);

type Values = Vec<(&'static str, Value)>;

/// A component's place here is its rank on its object and the seed of its UUID, so this is part of the file format.
const ORDER: [&str; 7] = [MODEL, NODE, MESH, MORPH, SKIN, CAMERA, LIGHT];

/// About what an import takes for each node: its records, its fingerprint and baseline, and those as JSON.
const BYTES_FOR_A_NODE: usize = 6 << 10;

impl Instantiation<'_> {
    /// Everything below the root and on it, but not the root itself. Every attribute is set, also to its default.
    pub fn records(&self) -> Result<(Records, Vec<UsedMesh>)> {
        let (document, items) = (self.document, &self.occurrences.items);
        memory::check_each(items.len(), BYTES_FOR_A_NODE)?;
        let (mut records, mut meshes, mut poses) = (Vec::new(), HashMap::new(), HashMap::new());
        let model = vec![("source", uuid(self.source)), ("numbering", uuid(document.numbering()))];
        records.push(self.attached(self.root, MODEL, model)?);
        let mut child_counts = vec![0; items.len() + 1];
        for (item, &object) in items.iter().zip(&self.identities.nodes) {
            let node = &document.nodes[item.node as usize];
            let rank = &mut child_counts[item.parent.map_or(0, |parent| parent as usize + 1)];
            *rank += 1;
            let parent = item.parent.map_or(self.root, |parent| self.identities.nodes[parent as usize]);
            let (name, visible) = (Some(node.name_or_generated(item.node).into()), Some(node.visible));
            let mut record = Record { name, visible, ..placed(parent, *rank) };
            record.set_transform(&node.transform);
            records.push((Id::own(object), record));

            let mut attach = |name, values| self.attached(object, name, values).map(|pair| records.push(pair));
            attach(NODE, vec![("root", reference(self.root)), ("index", int(item.node))])?;
            if let Some(mesh) = node.mesh {
                let asset = meshes.entry(mesh).or_insert_with(|| self.asset(self.identities.meshes[mesh as usize]));
                attach(MESH, vec![("asset", asset.clone()), ("index", int(mesh))])?;
                let weights = node.morph_weights(document);
                if !weights.is_empty() {
                    attach(MORPH, vec![("weights", Value::from_floats(&weights))])?;
                }
                if let Some(skin) = node.skin {
                    let pose = || derive(self.root, self.identities.skins[skin as usize]);
                    attach(SKIN, vec![("pose", reference(*poses.entry(skin).or_insert_with(pose)))])?;
                }
            }
            if let Some(camera) = node.details().camera {
                attach(CAMERA, camera_values(&document.cameras[camera as usize]))?;
            }
            if let Some(light) = node.details().light {
                attach(LIGHT, light_values(&document.lights[light as usize], node.animated_light_id()))?;
            }
        }
        records.extend(self.poses(poses)?);
        let used = meshes.into_iter().map(|(mesh, asset)| (asset, document.meshes[mesh as usize].clone()));
        Ok((records.into_iter().collect_large_tree(), used.collect()))
    }

    /// A joint that occurs several times is its first occurrence.
    fn poses(&self, poses: HashMap<u32, Uuid>) -> Result<Vec<(Id, Record)>> {
        let occurrences = self.occurrences.items.iter().zip(&self.identities.nodes).rev();
        let objects: HashMap<u32, Uuid> =
            occurrences.take_while(|_| !poses.is_empty()).map(|(item, object)| (item.node, *object)).collect();
        let pose = |(index, pose): (u32, Uuid)| {
            let skin = &self.document.skins[index as usize];
            let joints = skin.joints.iter().map(|joint| objects.get(joint).copied().map_or(Value::Null, reference));
            let matrices = skin.inverse_bind_matrices.iter().map(|matrix| Value::from_floats(matrix));
            let values = vec![
                ("asset", self.asset(self.identities.skins[index as usize])),
                ("joints", Value::Array(joints.collect())),
                ("inverse_bind_matrices", Value::Array(matrices.collect())),
                ("index", int(index)),
            ];
            Ok((Id::own(pose), self.component(placed(self.root, ORDER.len() + 1 + index as usize), POSE, values)?))
        };
        poses.into_iter().map(pose).collect()
    }

    fn attached(&self, object: Uuid, type_name: &str, values: Values) -> Result<(Id, Record)> {
        let rank = 1 + ORDER.iter().take_while(|name| **name != type_name).count();
        let id = Id::own(derive(object, Uuid::from_u128(rank as u128)));
        Ok((id, self.component(placed(object, rank), type_name, values)?))
    }

    fn component(&self, place: Record, type_name: &str, values: Values) -> Result<Record> {
        let fields = values.into_iter().map(|(path, value)| (FieldKey::new(&path.into(), Unit::Whole), value));
        Ok(Record { ty: Some(self.schema.get(type_name)?.tag.clone()), fields: fields.collect(), ..place })
    }

    fn asset(&self, item: Uuid) -> Value {
        super::meshes::asset_value([self.source, item])
    }
}

fn placed(parent: Uuid, rank: usize) -> Record {
    let position = Some(Position { anchor: Anchor::End, rank: rank as f64 });
    Record { own: true, parent: Some(Id::own(parent).into()), position, ..Record::default() }
}

fn camera_values(camera: &Camera) -> Values {
    let numbers = camera.numbers().map(Value::from_f32);
    let names = ["y_fov", "aspect_ratio", "x_mag", "y_mag", "z_near", "z_far"];
    names.into_iter().zip(numbers).chain([("projection", Value::text(camera.projection.name()))]).collect()
}

fn light_values(light: &Light, id: Option<u32>) -> Values {
    vec![
        ("kind", Value::text(light.kind.name())),
        ("color", Value::from_floats(&light.color)),
        ("intensity", Value::from_f32(light.intensity)),
        ("range", Value::from_f32(light.range)),
        ("inner_cone_angle", Value::from_f32(light.inner_cone_angle)),
        ("outer_cone_angle", Value::from_f32(light.outer_cone_angle)),
        ("light_id", int(id.unwrap_or(NO_INDEX))),
    ]
}

fn uuid(id: Uuid) -> Value {
    Value::text(id.to_string())
}

fn int(number: u32) -> Value {
    Value::Int(number.into())
}

fn reference(to: Uuid) -> Value {
    Value::reference(Id::own(to))
}
