//! Listing what a layer holds that cannot take effect.

use super::overrides::describe;
use crate::base::{Attribute, Entry, EntryKind, Report, text};
use crate::collection::{Collection, Loc};
use crate::identity::Id;
use crate::layer::{Attr, Fault, Record};
use crate::schema::{Schema, Value};

pub fn orphans(schema: &Schema, collection: &Collection) -> Report {
    let mut report = Report::new();
    for (id, record) in collection.layer().sorted() {
        let loc = collection.locate(id).filter(|loc| collection.suits(*loc, record));
        let present = loc.filter(|loc| collection.is_present(*loc));
        let mut add = |attr: Option<&Attr>, (kind, cause): Fault| {
            let what = if attr.is_none() && kind != EntryKind::OrphanLostTarget {
                String::new()
            } else {
                describe(collection, record, attr)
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
            if let Some(instance) = record.instance.as_ref().filter(|_| kind == EntryKind::OrphanMissingPrefab) {
                (entry.other, entry.path) = (instance.prefab.id, instance.prefab.key.as_str().into());
            }
            report.push(entry);
        };
        let Some(loc) = loc else {
            record
                .attrs()
                .for_each(|attr| add(Some(&attr), (EntryKind::OrphanLostTarget, "what it overrides is gone".into())));
            continue;
        };
        if record.own && is_cut_off(collection, loc) {
            add(None, (EntryKind::OrphanLostTarget, "what it was added to is gone".into()));
        }
        if let Some(instance) = record.instance.as_ref().filter(|_| collection.is_placeholder(loc)) {
            add(None, (EntryKind::OrphanMissingPrefab, format!("prefab {:?} is missing", instance.prefab.key)));
        }
        if record.parent.is_some() && !collection.is_seated(loc) {
            add(Some(&Attr::Parent), (EntryKind::OrphanBadParent, "that parent is gone, or would form a loop".into()));
        }
        let resolver = collection.resolver(schema);
        match resolver.type_of(loc) {
            Some(ty) => {
                for (key, _) in record.fields.iter() {
                    let inherited = ty.leaf(&key.path).map_or(Value::Null, |leaf| resolver.inherited(loc, leaf));
                    let faults = record.fields.inspect(schema, ty, key, &inherited).unwrap_or_else(|fault| vec![fault]);
                    faults.into_iter().take(1).for_each(|fault| add(Some(&Attr::Field(key.clone())), fault));
                }
            }
            None if record.ty.is_some() && (record.own || !record.fields.is_empty()) => {
                add(None, (EntryKind::OrphanUnknownType, "its type is not registered".into()));
            }
            None => {}
        }
    }
    report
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
    let instance =
        collection.locate(Id::own(id.owner)).filter(|_| id.is_member()).map(|root| collection.path_text(root) + "/");
    let name = record.label.as_ref().or(record.name.as_ref()).map(ToString::to_string);
    let ty = record.ty.as_ref().map(|tag| format!(" {}", tag.name));
    [instance, name.or_else(|| Some(collection.uuid_of(id).to_string())), ty].into_iter().flatten().collect()
}
