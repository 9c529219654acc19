//! Documents in collections: instantiating, importing and posing them.

use super::args::{Out, Text, owned, required};
use super::cache::pf_cache;
use super::collection::{pf_collection, pf_component, pf_object};
use super::common::pf_matrix;
use super::document::{optional_index, pf_document};
use super::mesh::pf_mesh;
use super::prefab::{pf_prefab, produce};
use super::report::pf_report;
use super::status::{call, pf_status};
use super::value::pf_asset;

use crate::model::{animate, joint_matrices};

/// Makes a root as the last child of `parent`, or as a root if that is zero, and below it one own object for each
/// occurrence of a node in the scene. `scene` is PF_NO_INDEX for the default one. The document may be freed afterwards.
/// Fails with PF_ERROR_NOT_FOUND if there is no such scene, PF_ERROR_LIMIT, and PF_ERROR_REFUSED for a second root in a
/// prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_instantiate(
    document: Option<&pf_document>,
    scene: u32,
    collection: Option<&pf_collection>,
    parent: pf_object,
    mut root: Out<pf_object>,
) -> pf_status {
    call(|| {
        let (document, collection) = (required(document, "document")?, required(collection, "collection")?);
        let made = collection.collection.instantiate_document(&document.document, optional_index(scene), parent)?;
        root.offer(|| made);
        Ok(())
    })
}

/// Makes a prefab of a scene, or of the default one for PF_NO_INDEX. Its root takes the key's name. The document may be
/// freed afterwards; the report repeats its warnings. Fails with PF_ERROR_NOT_FOUND if there is no such scene,
/// PF_ERROR_CONFLICT if the key is taken, and PF_ERROR_LIMIT.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_import(
    cache: Option<&pf_cache>,
    document: Option<&pf_document>,
    scene: u32,
    key: Text,
    prefab: Out<*mut pf_prefab>,
    report: Out<*mut pf_report>,
) -> pf_status {
    produce(prefab, report, || {
        let document = &required(document, "document")?.document;
        required(cache, "cache")?.cache.import(document, optional_index(scene), key.prefab_key("key")?)
    })
}

/// Finds the mesh that an asset reference names; you own the result. A cache keeps each mesh that was instantiated or
/// imported for as long as a component in it names it. It reads one that it lacks as pf_prefab_document does, and
/// fails with PF_ERROR_NOT_FOUND if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn pf_mesh_find(
    cache: Option<&pf_cache>,
    asset: Option<&pf_asset>,
    mut mesh: Out<*mut pf_mesh>,
) -> pf_status {
    call(|| {
        let (asset, place) = (required(asset, "asset")?, mesh.required("mesh")?);
        let mesh = required(cache, "cache")?.cache.find_mesh([asset.source.into(), asset.item.into()])?;
        place.write(owned(pf_mesh { mesh }));
        Ok(())
    })
}

/// Plays a clip at `time` seconds onto the first instantiation of the document at or below `object`, whether it was
/// made directly or through prefabs. These are runtime writes, so no override is recorded. Fails with
/// PF_ERROR_NOT_FOUND if there is no such clip or instantiation, as after a change to the model that was not
/// re-imported, and PF_ERROR_BUSY while a view is open on a type that the clip drives.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_animate(
    document: Option<&pf_document>,
    animation: u32,
    time: f32,
    collection: Option<&pf_collection>,
    object: pf_object,
) -> pf_status {
    call(|| {
        let document = &required(document, "document")?.document;
        required(collection, "collection")?.collection.peek(|schema, collection| {
            animate(schema, collection, collection.object(object)?, document, animation, time)
        })
    })
}

/// For a "pf.Pose" or "pf.Skin" component, each joint's world matrix times its inverse bind matrix. These take vertices
/// straight to the world, so do not apply the skinned object's own matrix. A joint that is absent gets the world matrix
/// of the instantiation's root. Fails with PF_ERROR_WRONG_TYPE for another component, and PF_ERROR_NOT_FOUND if a
/// skin's pose is absent.
#[unsafe(no_mangle)]
pub extern "C" fn pf_component_joint_matrices(
    collection: Option<&pf_collection>,
    component: pf_component,
    mut matrices: Out<pf_matrix>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        let found = required(collection, "collection")?
            .collection
            .peek(|schema, collection| joint_matrices(schema, collection, collection.component(component)?))?;
        matrices.list(capacity, count, found.into_iter().map(pf_matrix::from))
    })
}
