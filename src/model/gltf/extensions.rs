//! Decides whether a file can be read without the extensions that it requires.

use std::cell::LazyCell;

use hashbrown::HashSet;

use super::Warnings;
use super::lenient::Members;
use crate::base::{Result, fail};

pub const DRACO: &str = "KHR_draco_mesh_compression";

const IMPLEMENTED: [&str; 7] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// Extensions are named for what they extend, and one of these words means that it leaves the hierarchy alone.
const SURFACE_WORDS: [&str; 21] = [
    "blend",
    "draco",
    "gaussian",
    "geometry",
    "image",
    "images",
    "lightmap",
    "material",
    "materials",
    "mesh",
    "packing",
    "pbr",
    "primitive",
    "sampler",
    "shader",
    "shaders",
    "technique",
    "techniques",
    "texture",
    "textures",
    "webgl",
];

/// The lists of a file that say how things look, and those that say what and where they are.
const SURFACE_LISTS: [&str; 5] = ["images", "materials", "meshes", "samplers", "textures"];
const STRUCTURE_LISTS: [&str; 8] =
    ["accessors", "animations", "buffers", "bufferViews", "cameras", "nodes", "scenes", "skins"];

pub fn is_implemented(name: &str) -> bool {
    IMPLEMENTED.contains(&name)
}

pub fn check_required(required: &[String], json: &str, warnings: &mut Warnings) -> Result<()> {
    let on_surfaces = LazyCell::new(|| used_only_on_surfaces(required, json));
    for name in required.iter().filter(|name| !is_implemented(name)) {
        let has_surface_name = name.split('_').any(|word| SURFACE_WORDS.contains(&&*word.to_ascii_lowercase()));
        if !has_surface_name && !on_surfaces.contains(name.as_str()) {
            fail!(Unsupported, "it requires the extension {name:?}, which is not implemented");
        }
        let effect = if name == DRACO {
            "the geometry that it compresses cannot be read"
        } else {
            "it affects only how meshes look"
        };
        warnings.add(format_args!("the required extension {name:?} is not interpreted; {effect}"));
    }
    Ok(())
}

/// For an extension whose name says nothing, where the file uses it tells what it extends.
fn used_only_on_surfaces<'a>(required: &[String], json: &'a str) -> HashSet<&'a str> {
    let required: HashSet<&str> = required.iter().map(String::as_str).collect();
    let members = serde_json::from_str(json).map_or(Vec::new(), |Members(members)| members);
    let named_in = |lists: &[&str]| -> HashSet<&'a str> {
        let texts = members.iter().filter(|(key, _)| lists.contains(&key.trim_matches('"')));
        texts.flat_map(|(_, text)| text.split('"')).filter(|word| required.contains(word)).collect()
    };
    &named_in(&SURFACE_LISTS) - &named_in(&STRUCTURE_LISTS)
}
