//! Loading: making the collection what a save says, whatever was played in it before.

use super::difference::inherits_entry;
use super::overlay::Overlay;
use super::{Flat, Game, Save};
use crate::base::Result;
use crate::collection::{Aspect, Changes, TouchedTypes};
use crate::edit::Editor;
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
    pub fn load(&mut self, editor: &mut Editor, save: &Save) -> Result<()> {
        self.migrate(editor.schema);
        // Asked first, since taking back the first commit would not bring back the runtime writes that it replaced.
        editor.collection.admit_rewrite(editor.schema, &TouchedTypes::All)?;
        let saved = Flat::new(&save.records, &self.level.records);
        let overlay = Overlay::new(&self.level, saved, &save.reverts, editor.prefabs)?;
        editor.commit(Changes::between(editor.collection, overlay.records()))?;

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
        (self.loaded, self.shelved) = (overlay.save.records, overlay.shelved);
        Ok(())
    }
}

/// Transient fields stay, since they point at what the host must still free.
fn forget_runtime_writes(editor: &Editor, changes: &mut Changes) {
    let (collection, mut writes) = (&*editor.collection, Vec::new());
    for root in collection.owners() {
        collection.find_runtime_writes(editor.schema, root.slot, &mut writes);
    }
    for write in &writes {
        let Some(loc) = collection.locate_handle(write.handle) else { continue };
        for (index, leaf) in editor.schema.types()[write.ty].stored_leaves() {
            if write.live[leaf.range.clone()] != write.resolved[leaf.range.clone()] {
                changes.touch(collection.id(loc), Aspect::of_leaf(write.ty, index));
            }
        }
    }
}
