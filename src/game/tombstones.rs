//! Removals for the members that a game destroyed after it had unpacked their instance.
//!
//! The save holds that instance whole, so leaving a member out is enough to load it. But the member would come back
//! in a merge with a save that still has it, or once a patch has put the instance inside a prefab.

use hashbrown::HashSet;
use uuid::Uuid;

use super::{ByUuid, Game};
use crate::collection::Library;
use crate::edit::Editor;
use crate::layer::Record;

/// The members of the level's instances that the save has unpacked, each with its removal.
pub fn superseded_members(level: &ByUuid, saved: &ByUuid, library: &dyn Library) -> Vec<(Uuid, Record)> {
    let mut members = Vec::new();
    for (owner, record) in saved.iter().filter(|(_, record)| record.own) {
        let Some(instance) = level.get(owner).and_then(|before| before.instance.as_ref()) else { continue };
        let is_superseded = record.instance.as_ref().is_none_or(|now| now.prefab.id != instance.prefab.id);
        let Some(template) = is_superseded.then(|| library.template(&instance.prefab)).flatten() else { continue };
        for member in &template.shape.members.raw[1..] {
            let removal = Record { ty: member.tag.clone(), removed: true, ..Record::default() };
            members.push((instance.ids.map(*owner, member.uuid), removal));
        }
    }
    members
}

impl Game {
    pub(super) fn add_tombstones(&self, editor: &Editor, records: &mut ByUuid) {
        let collection = &*editor.collection;
        let mut absent = self.tombstones.clone();
        absent.extend(superseded_members(&self.level.records, records, editor.prefabs));
        absent.retain(|uuid, _| collection.layer().own(*uuid).is_none());
        // A member of a missing prefab is not destroyed.
        if collection.owners().any(|root| collection.is_incomplete(root)) {
            absent.retain(|uuid, _| self.tombstones.contains_key(uuid));
        }
        if absent.is_empty() {
            return;
        }
        let members = collection.members_among(&HashSet::from_iter(absent.keys().copied()), true);
        for (uuid, removal) in absent.into_iter().filter(|(uuid, _)| !members.contains_key(uuid)) {
            // What the game still says of it is an orphan, as after a replacement, and may take effect again.
            let record = records.entry(uuid).or_insert(removal);
            record.removed |= record.says_nothing();
        }
    }
}
