//! Prefabs.

use std::ffi::{c_char, c_void};

use uuid::Uuid;

use super::args::{In, Out, Text, owned, required};
use super::cache::pf_cache;
use super::collection::{pf_collection, pf_object};
use super::common::{pf_transform, pf_uuid};
use super::report::pf_report;
use super::status::{call, free, pf_status};
use crate::base::{Report, Result, Transform, fail};
use crate::cache::CollectionRef;
use crate::files::Wanted;

/// A reference to a prefab, which keeps it loaded. Two may point at the same prefab; compare their collections' UUIDs.
pub struct pf_prefab {
    pub(super) inside: pf_collection,
}

/// The body of an export that returns a prefab.
pub(super) fn produce(
    mut prefab: Out<*mut pf_prefab>,
    mut report: Out<*mut pf_report>,
    produce: impl FnOnce() -> Result<(CollectionRef, Report)>,
) -> pf_status {
    call(|| {
        let (prefab, (collection, entries)) = (prefab.required("prefab")?, produce()?);
        prefab.write(owned(pf_prefab { inside: pf_collection { collection } }));
        report.report(entries);
        Ok(())
    })
}

/// Moves `object` and its subtree into a new prefab, and leaves an instance in its place, with the same UUIDs and
/// handles. If `object` is an instance root, the prefab is a variant. The report has the map from instance to prefab
/// (PF_ENTRY_ID_MAPPED) and the references that leave the subtree, which stay as overrides (PF_ENTRY_REFERENCE_KEPT).
/// Fails with PF_ERROR_CONFLICT if the key is taken, and PF_ERROR_REFUSED if the subtree holds only part of an instance.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_create(
    collection: Option<&pf_collection>,
    object: pf_object,
    key: Text,
    prefab: Out<*mut pf_prefab>,
    report: Out<*mut pf_report>,
) -> pf_status {
    produce(prefab, report, || {
        required(collection, "collection")?.collection.create_prefab(object, key.prefab_key("key")?)
    })
}

/// Makes an independent prefab with the same content, a new UUID, this key and no former keys. The copy of a variant is
/// a variant of the same base. The copy of an imported prefab names the original's meshes, and cannot be re-imported.
/// Fails with PF_ERROR_CONFLICT if the key is taken.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_duplicate(
    prefab: Option<&pf_prefab>,
    key: Text,
    mut copy: Out<*mut pf_prefab>,
) -> pf_status {
    call(|| {
        let copy = copy.required("copy")?;
        let collection = required(prefab, "prefab")?.inside.collection.copy_prefab(key.prefab_key("key")?)?;
        copy.write(owned(pf_prefab { inside: pf_collection { collection } }));
        Ok(())
    })
}

/// Loads a prefab and those that it needs. The same file again gives the cached prefab. The report and the errors are
/// those of pf_collection_load. Placeholders that were waiting for it fill in.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_load(
    cache: Option<&pf_cache>,
    path: Text,
    prefab: Out<*mut pf_prefab>,
    report: Out<*mut pf_report>,
) -> pf_status {
    produce(prefab, report, || required(cache, "cache")?.cache.load(path.path("path")?, Wanted::Prefab))
}

/// As pf_prefab_load, from memory.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_load_memory(
    cache: Option<&pf_cache>,
    bytes: In<c_void>,
    size: usize,
    prefab: Out<*mut pf_prefab>,
    report: Out<*mut pf_report>,
) -> pf_status {
    produce(prefab, report, || required(cache, "cache")?.cache.load_bytes(bytes.bytes(size, "bytes")?, Wanted::Prefab))
}

/// Finds a prefab by UUID, then key, then former key; either of `id` and `key` may be NULL. It is loaded from the
/// folder or through the reader if need be. Fails with PF_ERROR_NOT_FOUND if there is none, or as pf_prefab_load does.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_find(
    cache: Option<&pf_cache>,
    id: Option<&pf_uuid>,
    key: Text,
    prefab: Out<*mut pf_prefab>,
    report: Out<*mut pf_report>,
) -> pf_status {
    produce(prefab, report, || {
        let key = key.optional("key")?.map(|_| key.prefab_key("key")).transpose()?;
        let id = Uuid::from(required(id.copied().or(key.as_ref().map(|_| pf_uuid::default())), "id or key")?);
        match required(cache, "cache")?.cache.find(id, key.as_ref())? {
            Some(found) => Ok(found),
            None => fail!(NotFound, "there is no prefab {}", key.map_or(id.to_string(), |key| format!("{key:?}"))),
        }
    })
}

/// Gives up this reference. The prefab stays in the cache until pf_cache_unload_unused.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_free(prefab: Option<Box<pf_prefab>>) {
    free(prefab);
}

/// The inside of the prefab, to read, edit and save; NULL for NULL. It is borrowed until `prefab` is freed.
/// An edit shows in every dependent prefab and scene when its call returns.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_collection(prefab: Option<&pf_prefab>) -> Option<&pf_collection> {
    prefab.map(|prefab| &prefab.inside)
}

/// The root object of pf_prefab_collection.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_root(prefab: Option<&pf_prefab>, mut root: Out<pf_object>) -> pf_status {
    call(|| {
        required(prefab, "prefab")?
            .inside
            .collection
            .read(|_, inside| root.found("root", inside, inside.children(None).pop()))
    })
}

/// The key, as `Type:Name`.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_key(
    prefab: Option<&pf_prefab>,
    mut text: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> pf_status {
    call(|| {
        let reference = required(prefab, "prefab")?.inside.collection.head();
        text.text(capacity, length, reference.as_ref().map_or("", |prefab| prefab.key.as_str()))
    })
}

/// Changes the key. The old one becomes a former key, which still finds it. Fails with PF_ERROR_CONFLICT if taken.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_set_key(prefab: Option<&pf_prefab>, key: Text) -> pf_status {
    call(|| required(prefab, "prefab")?.inside.collection.set_key(key.prefab_key("key")?))
}

/// Places `count` instances as the last children of `parent`, or as roots if that is zero. `transforms` is NULL to
/// follow the prefab's own, or holds one for each; `roots` is NULL, or gets the root of each. Fails with
/// PF_ERROR_CYCLE if a prefab would be inside itself, PF_ERROR_LIMIT, and PF_ERROR_REFUSED for a second root in a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_prefab_instantiate(
    prefab: Option<&pf_prefab>,
    collection: Option<&pf_collection>,
    parent: pf_object,
    transforms: In<pf_transform>,
    count: usize,
    mut roots: Out<pf_object>,
) -> pf_status {
    call(|| {
        let (prefab, collection) =
            (&required(prefab, "prefab")?.inside.collection, &required(collection, "collection")?.collection);
        let transforms: &[Transform] =
            bytemuck::cast_slice(transforms.slice(if transforms.is_null() { 0 } else { count }, "transforms")?);
        let wanted = if roots.required("roots").is_ok() { count } else { 0 };
        let roots = roots.slice(wanted, "roots")?;
        for (place, root) in roots.iter_mut().zip(collection.instantiate(prefab, parent, count, transforms)?) {
            place.write(root);
        }
        Ok(())
    })
}
