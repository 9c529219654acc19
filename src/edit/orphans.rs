//! Listing what a layer holds that cannot take effect.

use uuid::Uuid;

use super::Editor;
use super::object_fields::fault;
use super::overrides::describe;
use crate::base::{Attribute, Entry, EntryKind, Report, Result, fail, text};
use crate::collection::{Collection, Loc};
use crate::identity::Id;
use crate::layer::{Attr, Fault, Record};
use crate::schema::Schema;

/// One entry of the list, with the record behind it.
pub(super) struct Orphan {
    pub id: Id,
    /// `None` if it is the whole thing.
    pub attr: Option<Attr>,
    pub entry: Entry,
}

pub fn orphans(schema: &Schema, collection: &Collection) -> Report {
    find_orphans(schema, collection).into_iter().map(|orphan| orphan.entry).collect()
}

impl Editor<'_> {
    /// The orphans that an entry names. With no attribute, all that have this UUID. A parent and a position go
    /// together.
    pub(super) fn select_orphans(&self, uuid: Uuid, attribute: Option<Attribute>, path: &str) -> Result<Vec<Orphan>> {
        let is_named = |orphan: &Orphan| match (attribute, &orphan.attr) {
            (None, _) => true,
            (Some(Attribute::Field), Some(Attr::Field(key))) => key.is_within(path),
            (Some(Attribute::Parent | Attribute::Position), Some(Attr::Parent | Attr::Position)) => true,
            _ => orphan.entry.attribute == attribute,
        };
        let mut found = find_orphans(self.schema, self.collection);
        found.retain(|orphan| orphan.entry.id == uuid && is_named(orphan));
        if found.is_empty() {
            let what = match attribute {
                Some(Attribute::Field) => format!(" for field {path:?}"),
                Some(attribute) => format!(" for {attribute:?}").to_lowercase(),
                None => String::new(),
            };
            fail!(NotFound, "the collection has no orphan{what} with the UUID {uuid}");
        }
        Ok(found)
    }
}

pub(super) fn find_orphans(schema: &Schema, collection: &Collection) -> Vec<Orphan> {
    let mut found = Vec::new();
    for (id, record) in collection.layer().sorted() {
        let loc = collection.locate(id).filter(|loc| collection.suits(*loc, record));
        let present = loc.filter(|loc| collection.is_present(*loc));
        let mut add = |attr: Option<&Attr>, (kind, cause): Fault| {
            let what = if attr.is_none() && kind != EntryKind::OrphanLostTarget {
                String::new()
            } else {
                describe(collection, record, attr, None)
            };
            let message = format!("{}{what} ({cause})", place(collection, id, record, present));
            let attribute =
                attr.map(Attr::attribute).or((kind == EntryKind::OrphanLostTarget).then_some(Attribute::Added));
            let (handle, path) =
                (present.map_or(0, |loc| collection.handle(loc)), attr.map(Attr::path).unwrap_or_default());
            let mut entry = Entry {
                id: collection.uuid_of(id),
                attribute,
                handle,
                path,
                ..Entry::new(kind, text::printable(&message))
            };
            if let Some(prefab) = record.used_prefab().filter(|_| kind == EntryKind::OrphanMissingPrefab) {
                entry.other = prefab.id;
                if attr.is_none() {
                    entry.path = prefab.key.as_str().into();
                }
            }
            found.push(Orphan { id, attr: attr.cloned(), entry });
        };
        let Some(loc) = loc else {
            let cause = why_absent(collection, id, "what it overrides");
            for attr in record.attrs() {
                add(Some(&attr), (EntryKind::OrphanLostTarget, cause.clone()));
            }
            continue;
        };
        if record.own && is_cut_off(collection, loc) {
            let cause = why_absent(collection, record.parent_id().unwrap_or(id), "what it was added to");
            add(None, (EntryKind::OrphanLostTarget, cause));
        }
        if let Some(instance) = record.instance.as_ref().filter(|_| collection.is_placeholder(loc)) {
            add(None, (EntryKind::OrphanMissingPrefab, format!("prefab {:?} is missing", instance.prefab.key)));
        }
        if record.parent.is_some() && !collection.is_placed(loc) {
            add(Some(&Attr::Parent), (EntryKind::OrphanBadParent, why_not_moved(collection, loc, record)));
        }
        let resolver = collection.resolver(schema);
        match resolver.type_of(loc) {
            Some(ty) => {
                let mut bases = resolver.bases(loc);
                for (key, _) in record.fields.iter() {
                    let faults = record.fields.inspect(schema, ty, key, &mut bases).unwrap_or_else(|fault| vec![fault]);
                    for fault in faults.into_iter().take(1) {
                        add(Some(&Attr::Field(key.clone())), fault);
                    }
                }
            }
            None if record.ty.is_some() && (record.own || !record.fields.is_empty()) => {
                add(None, (EntryKind::OrphanUnknownType, "its type is not registered".into()));
            }
            None => {
                for (key, _) in record.fields.iter().filter(|_| record.ty.is_none()) {
                    if let Some(fault) = fault(schema, collection, loc, record, key) {
                        add(Some(&Attr::Field(key.clone())), fault);
                    }
                }
            }
        }
    }
    found
}

/// A member of a missing prefab is not gone, and may return with it.
fn why_absent(collection: &Collection, id: Id, what: &str) -> String {
    let root = collection.locate(Id::own(id.owner)).filter(|_| collection.locate(id).is_none());
    match root.and_then(|root| Some((root, collection.instance(root)?))) {
        Some((root, instance)) if collection.is_placeholder(root) => {
            format!("{what} is in prefab {:?}, which is missing", instance.prefab.key)
        }
        Some((root, _)) if collection.is_incomplete(root) => {
            format!("{what} is gone, or in a nested prefab that is missing")
        }
        _ => format!("{what} is gone"),
    }
}

fn why_not_moved(collection: &Collection, member: Loc, record: &Record) -> String {
    let root = Loc::root(member.slot);
    match record.parent_id().and_then(|parent| collection.locate(parent)) {
        Some(parent) if !record.leaves && !collection.is_within(parent, root) => {
            format!("a member cannot leave its instance, {}", collection.describe(root))
        }
        _ => "that parent is gone, or would form a loop".into(),
    }
}

/// Whether it is the topmost thing of a dormant subtree.
fn is_cut_off(collection: &Collection, loc: Loc) -> bool {
    let is_removed = collection.record(loc).is_some_and(|record| record.removed);
    !collection.is_present(loc)
        && !is_removed
        && collection.parent(loc).is_none_or(|parent| collection.is_removed(parent) || collection.is_present(parent))
}

fn place(collection: &Collection, id: Id, record: &Record, present: Option<Loc>) -> String {
    if let Some(loc) = present {
        return collection.path_text(loc);
    }
    let root = collection.locate(Id::own(id.owner)).filter(|_| id.is_member());
    // A component's label is the name of its object, which may be the root itself.
    if let (Some(root), Some(tag), Some(label)) = (root, &record.ty, &record.label)
        && (label == collection.name(root) || collection.record(root).is_some_and(|it| it.label == record.label))
    {
        return format!("{} {}", collection.path_text(root), tag.name);
    }
    let instance = root.map(|root| collection.path_text(root) + "/");
    let name = record.label.as_ref().or(record.name.as_ref()).map(ToString::to_string);
    let ty = record.ty.as_ref().map(|tag| format!(" {}", tag.name));
    [instance, name.or_else(|| Some(collection.uuid_of(id).to_string())), ty].into_iter().flatten().collect()
}
