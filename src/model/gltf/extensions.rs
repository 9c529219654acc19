//! Decides whether a file can be read without the extensions that it requires.

use super::Warnings;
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
const SURFACE_WORDS: [&str; 15] = [
    "blend",
    "draco",
    "gaussian",
    "geometry",
    "image",
    "material",
    "materials",
    "mesh",
    "primitive",
    "shader",
    "technique",
    "techniques",
    "texture",
    "textures",
    "webgl",
];

pub fn is_implemented(name: &str) -> bool {
    IMPLEMENTED.contains(&name)
}

pub fn check_required(required: &[String], warnings: &mut Warnings) -> Result<()> {
    for name in required.iter().filter(|name| !is_implemented(name)) {
        if !name.split('_').any(|word| SURFACE_WORDS.contains(&word)) {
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
