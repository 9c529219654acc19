//! The glTF 2.0 reader. It forgives what exporters commonly get wrong, and nothing that is unsafe.

mod animations;
mod container;
mod data;
mod deep_extras;
mod extensions;
mod json;
mod lenient;
mod matrix;
mod mend;
mod meshes;
mod nodes;
mod parts;
mod survey;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::container::Container;
use self::data::Data;
use super::document::uri::Folder;
use super::document::validate::label;
use super::document::view::Bytes;
use super::document::warnings::Warnings;
use super::{Contents, Document, Scene};
use crate::base::platform::version::Version;
use crate::base::{Error, ErrorKind, Limits, Result, files, memory, quoted};

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub limits: Limits,
    /// Where the other files of a model in memory are. A model loaded from a path uses its own folder.
    pub folder: Option<PathBuf>,
    /// The real path of a project's folder. The URIs of a model inside it may name any file there.
    pub project: Option<PathBuf>,
    /// Lets URIs name any file on this machine.
    pub allow_outside_folder: bool,
}

impl Document {
    /// Reads a .gltf or .glb file, told apart by content.
    pub fn load(path: &Path, options: &LoadOptions) -> Result<Self> {
        let (file, version) = Version::read(path, &options.limits)?;
        let file = Bytes::from(file);
        let folder =
            Folder::new(Some(files::folder_of(path)), options.project.as_deref(), options.allow_outside_folder)?;
        let absolute = folder.path().zip(path.file_name()).map(|(folder, name)| folder.join(name));
        let document = Container::split(file.as_slice()).and_then(|container| {
            let binary = container.binary.and_then(|(offset, bytes)| file.part(offset, bytes.len()));
            let mut contents = read(container.json, binary, folder, options)?;
            contents.files.splice(..0, absolute.clone().map(|path| (path, version)));
            Self::new(Contents { path: absolute, ..contents }, &options.limits)
        });
        document.map_err(|error| blame_file(error).within(quoted(&path)))
    }

    pub fn from_bytes(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
        options.limits.check_file_size(bytes.len() as u64).map_err(|error| error.within("the model"))?;
        let folder = Folder::new(options.folder.as_deref(), options.project.as_deref(), options.allow_outside_folder)?;
        let container = Container::split(bytes)?;
        memory::check_each(1, bytes.len())?;
        let binary = container.binary.map(|(_, bytes)| bytes.to_vec().into());
        let contents = read(container.json, binary, folder, options);
        contents.and_then(|contents| Self::new(contents, &options.limits)).map_err(blame_file)
    }
}

/// What would be a wrong argument from a host that builds a document is damage in a file.
fn blame_file(error: Error) -> Error {
    if error.kind == ErrorKind::InvalidArgument { Error::new(ErrorKind::Damaged, &error.message) } else { error }
}

fn read(json: &[u8], binary: Option<Bytes>, folder: Folder, options: &LoadOptions) -> Result<Contents> {
    let (limits, folder, mut warnings) = (&options.limits, Arc::new(folder), Warnings::default());
    let text = container::json_text(json, &mut warnings)?;
    // The JSON chunk of a GLB should be padded with spaces, but zeros are common.
    let text = text.trim_end_matches('\0');
    let root = json::parse(text, limits, &mut warnings)?;
    extensions::check_required(&root.extensions_required, text, &mut warnings)?;
    let mut data = Data::read(&root, json.len(), binary, &folder, limits, &mut warnings)?;

    let default_scene = root.scene.0.filter(|_| !root.scenes.is_empty());
    let scene =
        |scene: json::Scene| Scene { name: scene.name.0, roots: lenient::indices(scene.nodes), extras: scene.extras.0 };
    let lights = root.extensions.and_then(|all| all.lights).map(|lights| lights.lights).unwrap_or_default();
    let (materials, required) = (&root.materials, &root.extensions_required.iter().map(String::as_str).collect());
    Ok(Contents {
        nodes: root.nodes.finish(&data, &mut warnings)?,
        scenes: root.scenes.into_iter().map(scene).collect(),
        default_scene,
        meshes: convert(root.meshes, "mesh", |mesh| {
            meshes::read(mesh, &data, materials, required, &mut warnings).map(Arc::new)
        })?,
        skins: convert(root.skins, "skin", |skin| parts::skin(skin, &mut data))?,
        cameras: convert(root.cameras, "camera", parts::camera)?,
        animations: animations::read(root.animations, &lights, &mut data, &mut warnings)?,
        lights: convert(lights, "light", parts::light)?,
        materials: root.materials.into_iter().map(parts::verbatim).collect(),
        textures: root.textures.into_iter().map(parts::verbatim).collect(),
        samplers: root.samplers.into_iter().map(parts::verbatim).collect(),
        images: root.images.into_iter().map(|image| parts::image(image, &data, &folder, limits)).collect(),
        extras: root.extras.0,
        warnings: warnings.finish(),
        path: None,
        files: data.files,
        absent_buffer: data.absent_buffer,
    })
}

/// Converts a list, and says in an error which item it was.
fn convert<T, U>(
    items: impl IntoIterator<Item = T>,
    what: &str,
    mut conversion: impl FnMut(T) -> Result<U>,
) -> Result<Vec<U>> {
    let named = |(index, item)| conversion(item).map_err(|error| error.within(label(what, index, "")));
    items.into_iter().enumerate().map(named).collect()
}
