//! Posing one instantiation: playing a clip onto it, and reading its joints.

use glam::Mat4;
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::base::{Result, fail};
use crate::collection::{Collection, Handle, LeafWrite, Loc};
use crate::model::components::{CAMERA, LIGHT, Live, MODEL, MORPH, NODE, POSE, SKIN, float_array};
use crate::model::{Document, Node, Property, Subject, Target, item_at};
use crate::schema::heap::Held;
use crate::schema::{LeafIndex, Schema, TRANSFORM, TypeIndex, VISIBLE};

/// The things that the channels with one subject and index drive.
type Driven<'a> = HashMap<(Subject, u32), SmallVec<[(Loc, &'a Node); 1]>>;

/// Runtime writes, gathered first so that a failure changes nothing.
#[derive(Default)]
struct Writes {
    /// The thing, its type, the leaf and the bytes.
    leaves: Vec<(Loc, TypeIndex, LeafIndex, SmallVec<[u8; 16]>)>,
    /// Several channels may each drive a part of one component's weights.
    weights: HashMap<Loc, Vec<f32>>,
}

/// Plays a clip onto the first instantiation of the document at or below `top`. It records nothing.
pub fn animate(
    schema: &Schema,
    collection: &mut Collection,
    top: Loc,
    document: &Document,
    animation: u32,
    time: f32,
) -> Result<()> {
    let clip = item_at(&document.animations, animation, "animation")?;
    if time.is_nan() {
        fail!(InvalidArgument, "the time is not a number");
    }
    let driven = driven(schema, collection, find_root(schema, collection, top, document)?, document);
    let (mut writes, mut outcome) = (Writes::default(), Ok(()));
    clip.sample(time, |target, value| {
        for (object, node) in driven.get(&(target.property.subject(), target.index)).into_iter().flatten() {
            if let Err(error) = writes.add(schema, collection, (*object, node), target, value) {
                outcome = Err(error);
            }
        }
    });
    outcome?;
    let arrays: Vec<(Loc, Held)> = writes.weights.iter().map(|(loc, new)| (*loc, float_array(schema, new))).collect();
    let morph = schema.get(MORPH)?.index;
    writes.leaves.extend(
        arrays.iter().map(|(loc, held)| (*loc, morph, LeafIndex::new(0), held.handle().to_ne_bytes()[..].into())),
    );
    let leaves = writes.leaves.iter();
    let leaves =
        leaves.map(|(loc, ty, leaf, bytes)| LeafWrite { loc: *loc, ty: &schema.types()[*ty], leaf: *leaf, bytes });
    let leaves: Vec<_> = leaves.collect();
    collection.write_runtime(schema, &leaves)?;
    for LeafWrite { loc, ty, leaf, .. } in leaves {
        collection.note_pose(loc, ty, leaf);
    }
    Ok(())
}

fn find_root(schema: &Schema, collection: &Collection, top: Loc, document: &Document) -> Result<Loc> {
    let (mut found, numbering) = (None, document.numbering().into_bytes());
    collection.walk(Some(top), false, (), |loc, ()| {
        let is_root =
            || Live::on(schema, collection, loc, MODEL).is_some_and(|it| numbering == it.get::<[u8; 16]>("numbering"));
        found = found.or_else(|| is_root().then_some(loc));
        found.is_none().then_some(())
    });
    let Some(root) = found else {
        let top = collection.describe(top);
        fail!(NotFound, "{top} holds no instantiation of this document; if the model has changed, re-import it");
    };
    Ok(root)
}

/// Other instantiations may hang below this one, so each node is asked for its root.
fn driven<'a>(schema: &Schema, collection: &Collection, root: Loc, document: &'a Document) -> Driven<'a> {
    let (mut driven, root_handle) = (Driven::new(), collection.handle(root));
    collection.walk(Some(root), true, root, |loc, object| {
        let source = Live::at(schema, collection, loc, NODE).filter(|it| it.get::<Handle>("root") == root_handle);
        let index = source.and_then(|source| source.index("index"));
        if let Some(node) = index.and_then(|index| document.nodes.get(index as usize)) {
            let light =
                node.details().light.and_then(|_| Live::on(schema, collection, object, LIGHT)?.index("light_id"));
            let subjects = [Subject::Node, Subject::Mesh, Subject::Camera, Subject::Light];
            for (subject, index) in subjects.into_iter().zip([index, node.mesh, node.details().camera, light]) {
                if let Some(index) = index {
                    driven.entry((subject, index)).or_default().push((object, node));
                }
            }
        }
        Some(loc)
    });
    driven
}

impl Writes {
    fn add(
        &mut self,
        schema: &Schema,
        collection: &Collection,
        (object, node): (Loc, &Node),
        target: &Target,
        value: &[f32],
    ) -> Result<()> {
        let bytes = || SmallVec::from_slice(bytemuck::cast_slice(value));
        let field = |type_name, field| {
            Live::on(schema, collection, object, type_name).map(|it| (it.loc, it.ty.index, it.leaf(field), bytes()))
        };
        self.leaves.extend(match target.property {
            Property::Translation => Some((object, TRANSFORM, LeafIndex::new(0), bytes())),
            Property::Rotation => Some((object, TRANSFORM, LeafIndex::new(1), bytes())),
            Property::Scale => Some((object, TRANSFORM, LeafIndex::new(2), bytes())),
            Property::Visible => {
                Some((object, VISIBLE, LeafIndex::new(0), SmallVec::from_slice(&[u8::from(value[0] != 0.0)])))
            }
            Property::LightColor => field(LIGHT, "color"),
            Property::LightIntensity => field(LIGHT, "intensity"),
            Property::LightRange => field(LIGHT, "range"),
            Property::LightInnerConeAngle => field(LIGHT, "inner_cone_angle"),
            Property::LightOuterConeAngle => field(LIGHT, "outer_cone_angle"),
            Property::CameraYFov => field(CAMERA, "y_fov"),
            Property::CameraAspectRatio => field(CAMERA, "aspect_ratio"),
            Property::CameraXMag => field(CAMERA, "x_mag"),
            Property::CameraYMag => field(CAMERA, "y_mag"),
            Property::CameraZNear => field(CAMERA, "z_near"),
            Property::CameraZFar => field(CAMERA, "z_far"),
            Property::Weights | Property::MeshWeights => {
                let Some(morph) = Live::on(schema, collection, object, MORPH) else { return Ok(()) };
                let weights = self.weights.entry(morph.loc).or_insert(morph.array(schema, "weights")?);
                let own = if target.property == Property::MeshWeights { node.details().weights.len() } else { 0 };
                let driven = weights.iter_mut().enumerate().skip(target.first_weight as usize).zip(value);
                for ((_, weight), new) in driven.filter(|((at, _), _)| *at >= own) {
                    *weight = *new;
                }
                None
            }
            Property::Other => None,
        });
        Ok(())
    }
}

/// For each joint of a `pf.Pose`, or of the pose of a `pf.Skin`, the matrix from the mesh's space to the world.
pub fn joint_matrices(schema: &Schema, collection: &Collection, component: Loc) -> Result<Vec<Mat4>> {
    let describe = || collection.describe(component);
    let loc = match Live::at(schema, collection, component, SKIN).map(|skin| collection.find(skin.get("pose"))) {
        Some(None) => fail!(NotFound, "the pose of {} is absent", describe()),
        pose => pose.flatten().unwrap_or(component),
    };
    let (Some(pose), Some(root)) = (Live::at(schema, collection, loc, POSE), collection.parent(loc)) else {
        fail!(WrongType, "{} is neither a {POSE} nor a {SKIN} that refers to one", describe());
    };
    // Joints share most of their ancestors, so each world matrix is worked out once.
    let mut known: HashMap<Loc, Mat4> = HashMap::new();
    let mut world = |object: Loc| {
        let unknown: SmallVec<[Loc; 16]> =
            collection.lineage(object).take_while(|it| !known.contains_key(it)).collect();
        for loc in unknown.into_iter().rev() {
            let above = collection.parent(loc).map_or(Mat4::IDENTITY, |parent| known[&parent]);
            known.insert(loc, above * collection.transform(loc).matrix());
        }
        known[&object]
    };
    let inverse_binds = pose.array::<[f32; 16]>(schema, "inverse_bind_matrices")?;
    let matrix = |(at, joint): (usize, Handle)| match collection.object(joint) {
        Ok(joint) => world(joint) * inverse_binds.get(at).map_or(Mat4::IDENTITY, Mat4::from_cols_array),
        Err(_) => world(root),
    };
    Ok(pose.array(schema, "joints")?.into_iter().enumerate().map(matrix).collect())
}
