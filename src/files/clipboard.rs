//! Copying a subtree as text, and pasting it into any cache.

use super::migrate;
use crate::base::{CollectTree, Report, Result, fail};
use crate::cache::CollectionRef;
use crate::collection::Handle;
use crate::edit::{Editor, Fragment};
use crate::format::{self, Form, Head, LayerFile};

impl CollectionRef {
    pub fn copy_text(&self, objects: &[Handle]) -> Result<Vec<u8>> {
        // It changes nothing, but reads the prefabs that the subtree uses, which a transaction may have yet to
        // propagate.
        let fragment = self.edit(|editor| {
            let objects = objects.iter().map(|it| editor.collection.object(*it)).collect::<Result<Vec<_>>>()?;
            Ok(editor.copy(&editor.outermost(&objects)))
        })?;
        let records = self.cache().read(|cache| fragment.into_scene(cache.env(), cache))?;
        let context = self.cache().context();
        let file = LayerFile { id: self.id(), game_version: context.key_rules.version, head: Head::Scene, records };
        format::write_loadable(file, Form::Text, &context.limits)
    }

    /// Loads the prefabs that the text uses, and reports as loading a scene does.
    pub fn paste_text(&self, text: &[u8], parent: Handle, allows_several: bool) -> Result<(Vec<Handle>, Report)> {
        let parsed = self.cache().parse(text, None)?;
        if parsed.file.head != Head::Scene {
            fail!(WrongType, "the text is a prefab or a save game, not a copied subtree");
        }
        let (mut needed, _loaded) = self.cache().gather(parsed)?;
        let mut parsed = needed.take_first();
        self.cache().edit(|edit| {
            let mut report = needed.install(edit)?;
            let mut records = std::mem::take(&mut parsed.file.records);
            migrate(&edit.cache.schema, &mut records.values_mut(), &parsed, &mut report);
            let records = records.into_iter().collect_large_tree();
            let fragment = Fragment::from_scene(records, allows_several)
                .map_err(|error| error.within("the text cannot be pasted"))?;
            let paste = |editor: &mut Editor| {
                report.extend(editor.absent_targets(&fragment));
                editor.paste(&fragment, &vec![editor.collection.optional_object(parent)?; fragment.count()])
            };
            Ok((edit.on(self.index(), paste)?, report))
        })
    }
}
