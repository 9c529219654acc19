//! `prefabric dump`: the objects of a model, prefab or scene, as JSON.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use hashbrown::HashMap;
use prefabric::base::{Error, ErrorKind, Result, Transform, files, quoted};
use prefabric::cache::CollectionRef;
use prefabric::collection::{Collection, Loc};
use prefabric::model::animate;
use prefabric::model::components::{CAMERA, LIGHT, Live, MESH, MODEL, MORPH, NODE, POSE, SKIN};
use prefabric::schema::Schema;
use serde::Serialize;
use uuid::Uuid;

use crate::file::load_model;
use crate::output;
use crate::project::ProjectOptions;

/// Prints the objects of a glTF, prefab or scene file as JSON
#[derive(clap::Args)]
pub struct Arguments {
    /// A glTF, prefab or scene file
    file: PathBuf,
    /// Which scene of a glTF file [default: the file's own choice]
    #[arg(long, value_name = "N")]
    scene: Option<u32>,
    /// Play this clip first; in a prefab or scene, on its first model
    #[arg(long, value_name = "N", requires = "time")]
    animation: Option<u32>,
    /// The time in the clip
    #[arg(long, value_name = "SECONDS", requires = "animation", allow_negative_numbers = true)]
    time: Option<f32>,
    /// Print JSON, as it always does
    #[arg(long = "json")]
    _json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Serialize)]
struct Object<'a> {
    id: Uuid,
    name: &'a str,
    parent: Option<usize>,
    node: Option<u32>,
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    world: [f32; 16],
    visible: bool,
    mesh: Option<u32>,
    weights: Vec<f32>,
    skin: Option<u32>,
    camera: Option<&'a str>,
    light: Option<&'a str>,
    components: Vec<&'a str>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { file, scene, project, .. } = arguments;
    let project = project.around(file);
    let (collection, document) = project.view(file, *scene)?;
    if let Some((animation, time)) = arguments.animation.zip(arguments.time) {
        let (root, source) = collection.read(|schema, collection| first_model(schema, collection))?;
        let document = match document {
            Some(document) => document,
            None => Arc::new(load_model(&model_file(&collection, source, &project.folder)?, &project.folder)?),
        };
        collection.read(|schema, collection| animate(schema, collection, root, &document, animation, time))?;
    }
    collection.read(|schema, collection| print(schema, collection))?;
    Ok(ExitCode::SUCCESS)
}

/// Its root and its source.
fn first_model(schema: &Schema, collection: &Collection) -> Result<(Loc, Uuid)> {
    let model = |object| Some((object, Uuid::from_bytes(Live::on(schema, collection, object, MODEL)?.get("source"))));
    let found = collection.subtree(None, false).into_iter().find_map(model);
    found.ok_or_else(|| Error::new(ErrorKind::NotFound, "the file holds no model to animate"))
}

fn model_file(collection: &CollectionRef, source: Uuid, folder: &Path) -> Result<PathBuf> {
    let prefab = collection.cache().handles().into_iter().find(|prefab| prefab.id() == source);
    match prefab.and_then(|prefab| prefab.model_path()).as_deref().map(files::resolved) {
        Some(path) if path.starts_with(folder) => Ok(path),
        Some(path) => Err(Error::new(
            ErrorKind::Refused,
            format!("the model {} is outside {}; set --project", quoted(&path), quoted(&folder)),
        )),
        None => Err(Error::new(ErrorKind::NotFound, "the file does not say where its model came from")),
    }
}

/// One object on each line.
fn print(schema: &Schema, collection: &Collection) -> Result<()> {
    let (mut placed, mut positions) = (Vec::new(), HashMap::new());
    collection.visit_world(None, |loc, world, visible| {
        positions.insert(loc, placed.len());
        placed.push((loc, world.to_cols_array(), visible));
    });
    output::print(|out| {
        out.write_all(b"{\"objects\": [")?;
        for (position, &(loc, world, visible)) in placed.iter().enumerate() {
            let component = |type_name| Live::on(schema, collection, loc, type_name);
            let pose = component(SKIN).and_then(|skin| collection.find(skin.get("pose")));
            let Transform { translation, rotation, scale } = collection.transform(loc);
            let object = Object {
                id: collection.uuid(loc),
                name: collection.name(loc),
                parent: collection.parent(loc).map(|parent| positions[&parent]),
                node: component(NODE).and_then(|node| node.index("index")),
                translation,
                rotation,
                scale,
                world,
                visible,
                mesh: component(MESH).and_then(|mesh| mesh.index("index")),
                weights: component(MORPH).and_then(|morph| morph.array(schema, "weights").ok()).unwrap_or_default(),
                skin: pose.and_then(|pose| Live::at(schema, collection, pose, POSE)?.index("index")),
                camera: component(CAMERA).and_then(|camera| camera.member(schema, "projection")),
                light: component(LIGHT).and_then(|light| light.member(schema, "kind")),
                components: collection.components(loc).into_iter().map(|loc| &**collection.name(loc)).collect(),
            };
            out.write_all(if position == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut *out, &object)?;
        }
        out.write_all(b"\n]}\n")
    })
}
