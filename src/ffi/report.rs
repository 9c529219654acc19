//! Reports: lists of warnings, overrides, orphans and the like.

use std::ffi::CString;

use super::args::{Out, Text, owned, required};
use super::common::pf_uuid;
use super::status::{c_string, call, free, pf_status};
use crate::base::{Entry, Report, fail};

/// A list of entries that a call returns. It never changes. Wherever a call takes `pf_report **report`, pass NULL to
/// ignore it; otherwise you own the result and free it with pf_report_free.
pub struct pf_report {
    entries: Vec<(Entry, CString, CString)>,
}

impl Out<*mut pf_report> {
    pub(super) fn report(&mut self, report: Report) {
        let with_text = |entry: Entry| {
            let (path, message) = (c_string(&entry.path), c_string(&entry.message));
            (entry, path, message)
        };
        self.offer(|| owned(pf_report { entries: report.into_iter().map(with_text).collect() }));
    }
}

/// What an entry of a report is about. Later versions may add kinds.
pub type pf_entry_kind = u32;

/// Something that the user should know; the call went on.
pub const PF_ENTRY_WARNING: pf_entry_kind = 1;
/// The thing with UUID `id` in the instance has UUID `other` in the prefab.
pub const PF_ENTRY_ID_MAPPED: pf_entry_kind = 2;
/// Field `path` of component `id` refers to something outside the prefab, so it stays an override.
pub const PF_ENTRY_REFERENCE_KEPT: pf_entry_kind = 3;
/// The collection overrides `attribute` of the thing with UUID `id`. For a removal, `other` is its parent in the
/// prefab.
pub const PF_ENTRY_OVERRIDE: pf_entry_kind = 4;
/// The file `path` was written.
pub const PF_ENTRY_FILE_SAVED: pf_entry_kind = 5;
/// A prefab with UUID `other` and key `path`.
pub const PF_ENTRY_PREFAB: pf_entry_kind = 6;
/// An orphan: the member that it overrides, or was added under, is gone.
pub const PF_ENTRY_ORPHAN_LOST_TARGET: pf_entry_kind = 10;
/// An orphan: a parent override points at nothing, or forms a loop.
pub const PF_ENTRY_ORPHAN_BAD_PARENT: pf_entry_kind = 11;
/// An orphan: the prefab with UUID `other` and key `path` is missing, so instance `id` is a placeholder.
pub const PF_ENTRY_ORPHAN_MISSING_PREFAB: pf_entry_kind = 12;
/// An orphan: the component's type is not registered.
pub const PF_ENTRY_ORPHAN_UNKNOWN_TYPE: pf_entry_kind = 13;
/// An orphan: the type has no field `path`.
pub const PF_ENTRY_ORPHAN_UNKNOWN_FIELD: pf_entry_kind = 14;
/// An orphan: the value does not fit field `path`, or names an enum member that is gone.
pub const PF_ENTRY_ORPHAN_BAD_VALUE: pf_entry_kind = 15;
/// A type change left `count` set values of the field `path`, which is written `Type/field`, as they were.
pub const PF_ENTRY_VALUE_KEPT: pf_entry_kind = 20;
/// As PF_ENTRY_VALUE_KEPT, but they followed a rename of the field or of something inside them.
pub const PF_ENTRY_VALUE_RENAMED: pf_entry_kind = 21;
/// As PF_ENTRY_VALUE_KEPT, but they were converted to another kind, with nothing lost.
pub const PF_ENTRY_VALUE_CONVERTED: pf_entry_kind = 22;
/// As PF_ENTRY_VALUE_KEPT, but they were rounded from f64 to f32.
pub const PF_ENTRY_VALUE_ROUNDED: pf_entry_kind = 23;
/// As PF_ENTRY_VALUE_KEPT, but they no longer fit, whole or in part. Their layers keep them as orphans.
pub const PF_ENTRY_VALUE_ORPHANED: pf_entry_kind = 24;
/// As PF_ENTRY_VALUE_ORPHANED, but no layer holds them: they were runtime writes, transient or in a host's buffer.
pub const PF_ENTRY_VALUE_LOST: pf_entry_kind = 25;
/// A type change gave a type the name `path`.
pub const PF_ENTRY_TYPE_RENAMED: pf_entry_kind = 26;
/// A reload brought the file `path` into the scene or prefab with UUID `other`, which is zero for a types file.
pub const PF_ENTRY_FILE_RELOADED: pf_entry_kind = 50;
/// The folder has a new file `path`, of the prefab with UUID `other`.
pub const PF_ENTRY_FILE_ADDED: pf_entry_kind = 51;
/// The file of the prefab with UUID `other` is now at `path`.
pub const PF_ENTRY_FILE_MOVED: pf_entry_kind = 52;
/// The file `path` is gone. What was loaded from it stays.
pub const PF_ENTRY_FILE_MISSING: pf_entry_kind = 53;
/// The file `path` is broken or cannot be brought in, as the message says. The last good state stays.
pub const PF_ENTRY_FILE_FAILED: pf_entry_kind = 54;
/// The file `path` has changed, but the scene or prefab with UUID `other` has unsaved changes or holds a game.
pub const PF_ENTRY_FILE_HELD_BACK: pf_entry_kind = 55;
/// A scene with UUID `other` and the file `path`, if it has one.
pub const PF_ENTRY_SCENE: pf_entry_kind = 56;
/// The member with UUID `id` has no match in the prefab that replaced its own.
pub const PF_ENTRY_MEMBER_LOST: pf_entry_kind = 40;
/// A re-import kept UUID `id` for the part at `path`, such as "nodes/3", "meshes/0", "skins/0" or "animations/2",
/// because your mapping said so. The next five say the same, on weaker and weaker evidence.
pub const PF_ENTRY_MATCHED_BY_MAPPING: pf_entry_kind = 60;
pub const PF_ENTRY_MATCHED_BY_UID: pf_entry_kind = 61;
/// The same name under a matched parent.
pub const PF_ENTRY_MATCHED_BY_PATH: pf_entry_kind = 62;
pub const PF_ENTRY_MATCHED_BY_NAME: pf_entry_kind = 63;
pub const PF_ENTRY_MATCHED_BY_CONTENT: pf_entry_kind = 64;
pub const PF_ENTRY_MATCHED_BY_NEIGHBOURS: pf_entry_kind = 65;
/// The part at `path` is new in the model, and gets UUID `id`.
pub const PF_ENTRY_PART_ADDED: pf_entry_kind = 66;
/// The model no longer has the part with UUID `id`. `path` is its list, such as "nodes".
pub const PF_ENTRY_PART_GONE: pf_entry_kind = 67;
/// As one of the last two, but it may be the same as another entry with this `other`. A mapping settles it.
pub const PF_ENTRY_PART_AMBIGUOUS: pf_entry_kind = 68;
/// A re-import could not keep both the model's change and an edit inside the prefab to `attribute` of `id`.
pub const PF_ENTRY_EDIT_CONFLICT: pf_entry_kind = 69;
/// A re-import changed the geometry of the mesh at `path`, whose asset has item `id` and source `other`. Your handle is
/// not passed on to the new mesh, and each component that names it gets PF_EVENT_VALUE.
pub const PF_ENTRY_MESH_CHANGED: pf_entry_kind = 70;
/// The model of the prefab with UUID `other` is not where the prefab said, but at `path`. Saving the prefab keeps that.
pub const PF_ENTRY_MODEL_MOVED: pf_entry_kind = 71;
/// Two patches set `attribute` of the thing with UUID `id`, or expose different things as the name `path`. The one with
/// UUID `other` came later, and wins.
pub const PF_ENTRY_PATCH_CONFLICT: pf_entry_kind = 80;

/// The part of an object or component that an override or orphan sets; zero for none.
pub type pf_attribute = u32;

pub const PF_ATTRIBUTE_NAME: pf_attribute = 1;
pub const PF_ATTRIBUTE_VISIBLE: pf_attribute = 2;
pub const PF_ATTRIBUTE_TRANSLATION: pf_attribute = 3;
pub const PF_ATTRIBUTE_ROTATION: pf_attribute = 4;
pub const PF_ATTRIBUTE_SCALE: pf_attribute = 5;
pub const PF_ATTRIBUTE_PARENT: pf_attribute = 6;
/// The place among its siblings.
pub const PF_ATTRIBUTE_ORDER: pf_attribute = 7;
/// The member is removed.
pub const PF_ATTRIBUTE_REMOVED: pf_attribute = 8;
/// The thing is the collection's own, added under or onto a member.
pub const PF_ATTRIBUTE_ADDED: pf_attribute = 9;
/// The component field that `path` names. On an object: one axis, a parameter, or with "prefab" a swap.
pub const PF_ATTRIBUTE_FIELD: pf_attribute = 10;

/// One entry of a report. Fields that its kind does not use are zero or "".
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_entry {
    pub struct_size: u32,
    pub kind: pf_entry_kind,
    pub attribute: pf_attribute,
    /// How many values or instances it stands for, where its kind or its call says so.
    pub count: u32,
    pub id: pf_uuid,
    pub other: pf_uuid,
    /// The live object or component with UUID `id`, or zero.
    pub handle: u64,
    pub path: Text,
    /// A line for people, in names.
    pub message: Text,
}

/// The number of entries; zero for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pf_report_count(report: Option<&pf_report>) -> usize {
    report.map_or(0, |report| report.entries.len())
}

/// Reads one entry, whose text is borrowed until the report is freed. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_report_entry(report: Option<&pf_report>, index: usize, mut entry: Out<pf_entry>) -> pf_status {
    call(|| {
        let entries = &required(report, "report")?.entries;
        let Some((found, path, message)) = entries.get(index) else {
            fail!(NotFound, "the report has {} entries, so none at index {index}", entries.len());
        };
        let value = pf_entry {
            struct_size: 0,
            kind: found.kind as u32,
            attribute: found.attribute.map_or(0, |attribute| attribute as u32),
            count: found.count,
            id: found.id.into(),
            other: found.other.into(),
            handle: found.handle,
            path: Text::lend(path),
            message: Text::lend(message),
        };
        entry.fill(value, "entry")
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pf_report_free(report: Option<Box<pf_report>>) {
    free(report);
}
