//! Loading: making the collection what a save says, whatever was played in it before.

use super::difference::inherits_entry;
use super::overlay::Overlay;
use super::{Game, Located, Save, list_order, losses, sibling_order};
use crate::base::{Report, Result};
use crate::collection::{Aspect, Changes, TouchedTypes};
use crate::edit::{Editor, repinning};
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

        let saved = &overlay.save.records;
        let locate = |editor: &Editor| -> Located {
            saved.keys().filter_map(|uuid| Some((*uuid, editor.collection.locate(overlay.id(*uuid))?))).collect()
        };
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

/// Transient fields stay, since they point at what the host must still free.
fn forget_runtime_writes(editor: &Editor, changes: &mut Changes) {
    let collection = &*editor.collection;
    for (loc, ty, leaf) in collection.written_leaves(editor.schema, collection.owners().map(|root| root.slot)) {
        changes.touch(collection.id(loc), Aspect::of_leaf(ty, leaf));
    }
}
