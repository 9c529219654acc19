//! Loading: making the collection what a save says, whatever was played in it before.

use super::difference::inherits_entry;
use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::ByUuid;
use super::overlay::Overlay;
use super::{Game, Located, Save, list_order, losses, sibling_order};
use crate::base::{Report, Result};
use crate::collection::{Aspect, Changes, TouchedTypes};
use crate::edit::{Editor, adoption, repinning};
use crate::identity::Id;
use crate::layer::{Attr, Record, Unit};
use crate::schema::{Schema, Value};

impl Save {
    /// Follows renames in the reverted fields. Call it before the records, which tell their versions, are migrated.
    pub fn migrate_reverts(&mut self, schema: &Schema) {
        for (uuid, attrs) in &mut self.reverts {
            let ty = self.records.get(&Id::own(*uuid)).and_then(|record| record.ty.clone());
            let mut stand_in = Record { ty, ..Record::default() };
            attrs.retain(|attr| {
                let Attr::Field(key) = attr else { return true };
                stand_in.fields.put(key.clone(), Some(Value::Null));
                false
            });
            stand_in.migrate(schema);
            attrs.extend(stand_in.attrs());
        }
    }
}

impl Game {
    /// The prefabs that the save and the level need are loaded, or missing. On failure the game is as it was.
    /// The report warns of what could not be kept.
    pub fn load(&mut self, editor: &mut Editor, save: &Save) -> Result<Report> {
        self.migrate(editor.schema);
        // Asked first, since taking back the first commit would not bring back the runtime writes that it replaced.
        editor.collection.admit_rewrite(editor.schema, &TouchedTypes::All)?;
        let overlay = Overlay::new(&self.level, save, editor.prefabs)?;
        editor.commit(Changes::between(editor.collection, overlay.records()))?;
        editor.commit(repinning(editor.collection))?;
        editor.replace_swapped_roots()?;
        // The overlay has looked for members only in the prefabs, not in what is swapped in.
        editor.commit(adoption(editor.collection))?;

        let saved = &overlay.save.records;
        let locate = |editor: &Editor| -> Located {
            let unknown = saved.keys().copied().filter(|uuid| editor.collection.locate(overlay.id(*uuid)).is_none());
            let unknown: HashSet<Uuid> = unknown.take_while(|_| editor.collection.recipes().next().is_some()).collect();
            let swapped_in =
                if unknown.is_empty() { HashMap::new() } else { editor.collection.members_among(&unknown, true) };
            let id = |uuid: &Uuid| swapped_in.get(uuid).copied().unwrap_or_else(|| overlay.id(*uuid));
            saved.keys().filter_map(|uuid| Some((*uuid, editor.collection.locate(id(uuid))?))).collect()
        };
        let_out_carried_members(editor, saved, &locate(editor))?;
        destroy_around_carried_members(editor)?;
        if save.is_portable {
            let (located, mut changes) = (locate(editor), Changes::default());
            sibling_order::restore(editor.collection, saved, &located, &mut changes);
            list_order::restore(editor, &self.level.records, saved, &overlay.reverted, &located, &mut changes);
            editor.commit(changes)?;
        }

        // Removing an entry that the level's own record added leaves nothing to say, and so no orphan.
        let mut changes = Changes::default();
        for (uuid, saved) in &overlay.save.records {
            for (key, _) in saved.fields.iter().filter(|(_, value)| *value == Value::Null) {
                if let Unit::Entry(name) = &key.unit
                    && self.level.records.get(uuid).is_some_and(|record| record.fields.get(key).is_some())
                    && inherits_entry(editor, overlay.id(*uuid), &key.path, name) == Some(false)
                {
                    changes.edit(editor.collection, overlay.id(*uuid)).fields.put(key.clone(), None);
                }
            }
        }
        forget_runtime_writes(editor, &mut changes);
        editor.commit(changes)?;
        let report = losses::warnings(editor, &overlay, &locate(editor));
        self.plain_reverts = (!save.is_portable).then(|| save.reverts.clone());
        (self.loaded, self.shelved, self.tombstones) = (overlay.save.records, overlay.shelved, overlay.tombstones);
        Ok(report)
    }
}

/// The game has moved what a patch has since made a member. It leaves its instance, to be where the game put it.
fn let_out_carried_members(editor: &mut Editor, saved: &ByUuid, located: &Located) -> Result<()> {
    let (collection, mut changes) = (&*editor.collection, Changes::default());
    for loc in located.iter().filter(|(uuid, _)| saved[*uuid].parent.is_some()).map(|(_, loc)| *loc) {
        let parent =
            collection.record(loc).filter(|it| it.ty.is_none()).and_then(|it| collection.locate(it.parent_id()?));
        if !collection.is_placed(loc)
            && parent.is_some_and(|it| collection.is_present(it) && !collection.is_within(it, loc))
        {
            changes.edit_at(collection, loc).leaves = true;
        }
    }
    editor.commit(changes)
}

/// The game has destroyed the instance that such a member has left. As in play, the member outlives it.
fn destroy_around_carried_members(editor: &mut Editor) -> Result<()> {
    let (collection, mut changes, mut destroyed) = (&*editor.collection, Changes::default(), Vec::new());
    for root in collection.dormant_owners().filter(|root| !collection.left_members(root.slot).is_empty()) {
        for loc in collection.lineage(root).filter(|loc| collection.record(*loc).is_some_and(|record| record.removed)) {
            changes.edit_at(collection, loc).removed = false;
            destroyed.push(collection.handle(loc));
        }
    }
    editor.commit(changes)?;
    editor.destroy_all(&Vec::from_iter(destroyed.into_iter().filter_map(|handle| editor.collection.find(handle))))
}

/// Transient fields stay, since they point at what the host must still free.
fn forget_runtime_writes(editor: &Editor, changes: &mut Changes) {
    let collection = &*editor.collection;
    for (loc, ty, leaf) in collection.written_leaves(editor.schema, &mut collection.owners().map(|root| root.slot)) {
        changes.touch(collection.id(loc), Aspect::of_leaf(ty, leaf));
    }
}
