//! Overrides and orphans.

use super::args::{Out, Text, known_flags, required};
use super::collection::{edit, pf_collection, pf_handle, pf_object, read};
use super::common::pf_uuid;
use super::prefab::pf_prefab;
use super::report::{pf_attribute, pf_report};
use super::status::{call, pf_status};
use crate::base::{Attribute, Result, fail};
use crate::edit::overrides;

pub(super) fn attribute_of(tag: pf_attribute) -> Result<Attribute> {
    use Attribute::{Added, Field, Name, Parent, Position, Removed, Rotation, Scale, Translation, Visible};
    match [Name, Visible, Translation, Rotation, Scale, Parent, Position, Removed, Added, Field]
        .into_iter()
        .find(|known| *known as u32 == tag)
    {
        Some(attribute) => Ok(attribute),
        None => fail!(InvalidArgument, "{tag} is not a PF_ATTRIBUTE_ value"),
    }
}

/// Lists, as PF_ENTRY_OVERRIDE entries, what this collection changes in its instances: on `top` and below or, if that
/// is zero, everywhere. An addition is one entry, whatever it holds. The name, transform and place of an instance root
/// are its placement, and are not listed.
#[unsafe(no_mangle)]
pub extern "C" fn pf_override_list(
    collection: Option<&pf_collection>,
    top: pf_object,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    read(collection, |schema, collection| {
        report.required("report")?;
        let top = collection.optional_object(top)?;
        report
            .report(overrides(schema, collection, top).iter().filter_map(|item| item.entry(collection, top)).collect());
        Ok(())
    })
}

/// Moves one override, named as its entry names it, into the prefab of its instance, or level by level down to
/// `target` if that is not NULL. `path` is for PF_ATTRIBUTE_FIELD, where NULL or a struct's path takes all the fields in
/// it, and a path as for pf_field_get takes the element or entry that it leads into.
/// A parent and a position go together. The name and transform of an instance root can be applied this way too.
/// No UUID changes, nor how the subtree looks. The report is that of pf_prefab_create. Fails with PF_ERROR_NOT_FOUND if
/// there is no such override, PF_ERROR_CYCLE, and PF_ERROR_REFUSED if the prefab cannot take it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_override_apply(
    collection: Option<&pf_collection>,
    id: pf_uuid,
    attribute: pf_attribute,
    path: Text,
    target: Option<&pf_prefab>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let (path, target) =
            (path.optional("path")?.unwrap_or_default(), target.map(|target| &target.inside.collection));
        let collection = &required(collection, "collection")?.collection;
        let path = collection.override_path(id.into(), path);
        let applied = collection.apply_one(id.into(), attribute_of(attribute)?, &path, target);
        applied.map(|entries| report.report(entries))
    })
}

/// As pf_override_apply, for all of one instance's overrides on `top` and below, except where `top` itself stands.
/// If `top` is an addition, and not an instance of the target, it is that addition which is applied. If `target` is
/// nested below `top`, the overrides of its one changed instance are applied.
#[unsafe(no_mangle)]
pub extern "C" fn pf_override_apply_all(
    collection: Option<&pf_collection>,
    top: pf_object,
    target: Option<&pf_prefab>,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let applied = required(collection, "collection")?
            .collection
            .apply_all(top, target.map(|target| &target.inside.collection));
        applied.map(|entries| report.report(entries))
    })
}

/// Deletes one override, named as for pf_override_apply. An own thing's field returns to its default. A removed member
/// comes back with its UUID. Fails with PF_ERROR_NOT_FOUND if there is no such override.
#[unsafe(no_mangle)]
pub extern "C" fn pf_override_revert(
    collection: Option<&pf_collection>,
    id: pf_uuid,
    attribute: pf_attribute,
    path: Text,
) -> pf_status {
    call(|| {
        let collection = &required(collection, "collection")?.collection;
        let path = collection.override_path(id.into(), path.optional("path")?.unwrap_or_default());
        collection.edit(|editor| {
            let (_, items) = editor.select(id.into(), attribute_of(attribute)?, &path)?;
            editor.revert(&items)
        })
    })
}

/// Deletes the overrides on `top` and below, additions included, except where `top` itself stands. Orphans stay.
#[unsafe(no_mangle)]
pub extern "C" fn pf_override_revert_all(collection: Option<&pf_collection>, top: pf_object) -> pf_status {
    edit(collection, |editor| editor.revert(&editor.all_but_placement(editor.collection.object(top)?)))
}

/// Lists, as PF_ENTRY_ORPHAN_ entries, what the collection holds that cannot take effect. Each is kept, saved, and
/// comes back by itself when its cause goes.
#[unsafe(no_mangle)]
pub extern "C" fn pf_orphan_list(collection: Option<&pf_collection>, mut report: Out<*mut pf_report>) -> pf_status {
    call(|| {
        report.required("report")?;
        report.report(required(collection, "collection")?.collection.orphans());
        Ok(())
    })
}

/// Zero stands for every attribute.
fn optional_attribute(tag: pf_attribute) -> Result<Option<Attribute>> {
    (tag != 0).then(|| attribute_of(tag)).transpose()
}

/// Deletes one orphan, named by the `id`, `attribute` and `path` of its entry. An `attribute` of zero takes every orphan
/// with that `id`; `path` is as for pf_override_apply. A dormant addition or a placeholder goes with everything under it,
/// and a value that takes effect in part loses only the rest. Fails with PF_ERROR_NOT_FOUND if there is no such orphan,
/// and PF_ERROR_REFUSED for a placeholder that is the root of a prefab.
#[unsafe(no_mangle)]
pub extern "C" fn pf_orphan_prune(
    collection: Option<&pf_collection>,
    id: pf_uuid,
    attribute: pf_attribute,
    path: Text,
) -> pf_status {
    edit(collection, |editor| {
        editor.prune_orphan(id.into(), optional_attribute(attribute)?, path.optional("path")?.unwrap_or_default())
    })
}

/// Also prunes what waits for a missing prefab or an unknown type: placeholders, their overrides, and components.
pub const PF_PRUNE_MISSING: u32 = 1;

/// Deletes the collection's orphans, and reports their entries. `flags` are PF_PRUNE_ bits. Without them, whatever may
/// only be waiting for a prefab or a type to be loaded stays. A placeholder that is the root of a prefab always stays.
#[unsafe(no_mangle)]
pub extern "C" fn pf_orphan_prune_all(
    collection: Option<&pf_collection>,
    flags: u32,
    mut report: Out<*mut pf_report>,
) -> pf_status {
    call(|| {
        let missing_too = known_flags(flags, PF_PRUNE_MISSING)? != 0;
        let pruned = required(collection, "collection")?.collection.edit(|editor| editor.prune_orphans(missing_too));
        pruned.map(|entries| report.report(entries))
    })
}

/// Makes an orphan, named as for pf_orphan_prune, take effect on `target`. A dormant addition, or a member with a bad
/// parent, becomes the last child or component of `target`. Any other override is set on `target`, over what this
/// collection sets there; a component of an unknown type gives it all its values. `target_path` is NULL, or the field
/// that is to get the value. Fails with PF_ERROR_NOT_FOUND if there is no such orphan or field, PF_ERROR_WRONG_TYPE if
/// it does not fit `target`, PF_ERROR_REFUSED for a placeholder, and as moving or destroying `target` would.
#[unsafe(no_mangle)]
pub extern "C" fn pf_orphan_reattach(
    collection: Option<&pf_collection>,
    id: pf_uuid,
    attribute: pf_attribute,
    path: Text,
    target: pf_handle,
    target_path: Text,
) -> pf_status {
    edit(collection, |editor| {
        let (attribute, path) = (optional_attribute(attribute)?, path.optional("path")?.unwrap_or_default());
        editor.reattach_orphan(id.into(), attribute, path, target, target_path.optional("target_path")?)
    })
}
