//! Copying a subtree as text, and pasting it into any cache.

use crate::base::{Report, Result, fail};
use crate::cache::CollectionRef;
use crate::collection::Handle;
use crate::edit::{Editor, Fragment};
use crate::files::load::migrated;
use crate::format::{self, Form, Head, LayerFile};

impl CollectionRef {
    pub fn copy_text(&self, object: Handle) -> Result<Vec<u8>> {
        // It changes nothing, but reads the prefabs that the subtree uses, which a transaction may have yet to propagate.
        let file = self.edit_in(|cache, editor| {
            let records = editor.copy_as_scene(editor.collection.object(object)?)?;
            let (id, game_version) = (cache.entries[self.slot()].id, cache.key_rules.version);
            Ok(LayerFile { id, game_version, head: Head::Scene, records })
        })?;
        Ok(format::write(&file, Form::Text))
    }

    /// Loads the prefabs that the text uses, and reports as loading a scene does.
    pub fn paste_text(&self, text: &[u8], parent: Handle) -> Result<(Handle, Report)> {
        let parsed = self.cache().parse(text, None)?;
        if parsed.file.head != Head::Scene {
            fail!(WrongType, "the text is a prefab or a save game, not a copied subtree");
        }
        let mut batch = self.cache().gather(parsed)?;
        self.cache().edit(|edit| {
            batch.install(edit, 1)?;
            let (records, mut report) = (std::mem::take(&mut batch.files[0].file.records), batch.report.clone());
            let records = migrated(&edit.cache.schema, records, &batch.files[0], &mut report);
            let fragment = Fragment::from_scene(records).map_err(|error| error.within("the text cannot be pasted"))?;
            let paste = |editor: &mut Editor| {
                report.extend(editor.absent_targets(&fragment));
                editor.paste(&fragment, editor.collection.optional_object(parent)?)
            };
            Ok((edit.on(self.slot(), paste)?, report))
        })
    }
}
