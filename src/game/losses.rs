//! The warnings of a load: what the save says, and the game does not show.

use hashbrown::HashSet;
use uuid::Uuid;

use super::overlay::Overlay;
use super::reverts::{Doubt, shown};
use super::{Located, pinned};
use crate::base::{Attribute, Entry, EntryKind, Report, text};
use crate::collection::{Collection, Loc};
use crate::edit::{Editor, orphans};
use crate::identity::Id;
use crate::layer::{Anchor, Attr, Record};

pub fn warnings(editor: &Editor, overlay: &Overlay, located: &Located) -> Report {
    let collection = &*editor.collection;
    let mut lost: Report = overlay.shelved.iter().map(|shelved| shelved.orphan.clone()).collect();
    lost.extend(orphans_of_save(editor, overlay));
    lost.extend(overlay.doubts.iter().filter_map(|doubt| lost_revert(editor, overlay, located, doubt)));
    for (uuid, saved) in &overlay.save.records {
        lost.extend(located.get(uuid).and_then(|loc| lost_place(collection, *loc, saved)));
    }
    let warning = |entry: Entry| {
        let message = text::printable(&format!("the save game could not keep {}", entry.message)).to_string();
        Entry { kind: EntryKind::Warning, message, ..entry }
    };
    lost.into_iter().map(warning).collect()
}

/// Leaves out what waits for a missing prefab or type, since each of those has one warning already.
fn orphans_of_save(editor: &Editor, overlay: &Overlay) -> Report {
    let collection = &*editor.collection;
    let incomplete = collection.owners().filter(|root| collection.is_incomplete(*root));
    let incomplete: Vec<&Record> = incomplete.filter_map(|root| collection.record(root)).collect();
    let pins: HashSet<Uuid> = pinned(incomplete.iter().copied()).collect();
    let is_waiting = |uuid: Uuid| {
        let id = overlay.id(uuid);
        match collection.locate(Id::own(id.owner)) {
            Some(owner) => collection.locate(id).is_none() && collection.is_incomplete(owner),
            None => pins.contains(&uuid) || (!incomplete.is_empty() && uuid.get_version_num() == 5),
        }
    };
    let is_lost = |entry: &Entry| {
        let Some(saved) = overlay.save.records.get(&entry.id) else { return false };
        let is_saved = match entry.attribute {
            // What the game destroyed is no loss when the level has lost it too.
            _ if saved.removed => false,
            Some(Attribute::Added) => saved.parent.is_some(),
            Some(Attribute::Field) => entry.path.parse().is_ok_and(|key| saved.fields.get(&key).is_some()),
            attribute => Attr::PLAIN.iter().any(|attr| Some(attr.attribute()) == attribute && saved.has(attr)),
        };
        is_saved && !is_waiting(entry.id) && !saved.parent_id().is_some_and(|parent| is_waiting(parent.owner))
    };
    let mut found = orphans(editor.schema, collection);
    // An argument is lost when its instance is unpacked, or its parameter is taken away.
    let is_argument = |entry: &Entry| {
        entry.path.starts_with("parameters:")
            && collection.object(entry.handle).is_ok_and(|it| !collection.is_placeholder(it))
    };
    found.retain(|entry| {
        matches!(entry.kind, EntryKind::OrphanLostTarget | EntryKind::OrphanBadParent) || is_argument(entry)
    });
    found.retain(is_lost);
    found
}

fn lost_revert(editor: &Editor, overlay: &Overlay, located: &Located, doubt: &Doubt) -> Option<Entry> {
    let (collection, Doubt { uuid, attr, .. }) = (&*editor.collection, doubt);
    let loc = located.get(uuid).copied();
    let is_kept = match (loc, &doubt.shown) {
        (Some(_), _) if *attr == Attr::Removed => true,
        (Some(loc), Some(then)) => shown(editor, loc, attr).is_some_and(|now| now.agrees(then, attr)),
        // An orphan that the game pruned is no loss when the level has pruned it too.
        (None, None) => *attr != Attr::Removed,
        _ => false,
    };
    if is_kept {
        return None;
    }
    let label = || overlay.save.records.get(uuid)?.label.as_ref().map(|label| format!("{label:?}"));
    let thing = loc.map(|loc| collection.describe(loc)).or_else(label).unwrap_or_else(|| uuid.to_string());
    let what = match attr {
        Attr::Field(key) => format!("field {:?}", key.to_string()),
        Attr::Removed => "removal".into(),
        _ => format!("{:?}", attr.attribute()).to_lowercase(),
    };
    let message = format!("the revert of the {what} of {thing} (the level no longer has that as an override there)");
    Some(Entry { path: attr.path(), ..entry(collection, *uuid, loc, attr, message) })
}

/// A position whose anchor the layer does not know. Only a save that is not portable leaves one.
fn lost_place(collection: &Collection, loc: Loc, saved: &Record) -> Option<Entry> {
    let position = saved.position.and(collection.record(loc)?.position)?;
    let Anchor::After(sibling) = position.anchor else { return None };
    let parent = collection.parent(loc).filter(|_| collection.is_present(loc) && collection.is_placed(loc))?;
    if collection.is_incomplete(parent) || collection.template(parent).shape.index_of(sibling).is_some() {
        return None;
    }
    let message = format!("the place of {} (the sibling that it followed is not inherited)", collection.describe(loc));
    Some(entry(collection, collection.uuid(loc), Some(loc), &Attr::Position, message))
}

fn entry(collection: &Collection, id: Uuid, loc: Option<Loc>, attr: &Attr, message: String) -> Entry {
    let handle = loc.filter(|loc| collection.is_present(*loc)).map_or(0, |loc| collection.handle(loc));
    Entry { id, handle, attribute: Some(attr.attribute()), ..Entry::warning(message) }
}
