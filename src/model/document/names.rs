//! Names without zero bytes, which neither a prefab's file nor C text can hold.

use std::sync::Arc;

use super::validate::label;
use super::warnings::Warnings;
use crate::model::Contents;

/// Drops the zero bytes that pad a name, and replaces the others. Returns whether it had any.
pub(crate) fn clean(name: &mut String) -> bool {
    let has_zero = name.as_bytes().contains(&0);
    if has_zero {
        *name = name.trim_end_matches('\0').replace('\0', "\u{FFFD}");
    }
    has_zero
}

pub(super) fn clean_all(all: &mut Contents, warnings: &mut Warnings) {
    let mut each = |what: &str, names: &mut dyn Iterator<Item = &mut String>| {
        for (index, name) in names.enumerate() {
            if clean(name) {
                warnings.add(format_args!("{}: its name held a zero byte", label(what, index, name)));
            }
        }
    };
    each("node", &mut all.nodes.iter_mut().map(|it| &mut it.name));
    each("scene", &mut all.scenes.iter_mut().map(|it| &mut it.name));
    // A mesh that is shared came from C text or from another document, so it is clean.
    each("mesh", &mut all.meshes.iter_mut().filter_map(Arc::get_mut).map(|it| &mut it.name));
    each("skin", &mut all.skins.iter_mut().map(|it| &mut it.name));
    each("camera", &mut all.cameras.iter_mut().map(|it| &mut it.name));
    each("light", &mut all.lights.iter_mut().map(|it| &mut it.name));
    each("animation", &mut all.animations.iter_mut().map(|it| &mut it.name));
    each("material", &mut all.materials.iter_mut().map(|it| &mut it.name));
    each("texture", &mut all.textures.iter_mut().map(|it| &mut it.name));
    each("sampler", &mut all.samplers.iter_mut().map(|it| &mut it.name));
    each("image", &mut all.images.iter_mut().map(|it| &mut it.name));
}
