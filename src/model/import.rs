//! Bringing a document into a collection, or into the cache as a prefab.

use std::sync::Arc;

use crate::base::{Report, Result};
use crate::cache::{CacheRef, CollectionRef, OpenCollection};
use crate::collection::Handle;
use crate::format::PrefabHead;
use crate::identity::{Id, PrefabKey};
use crate::layer::Record;
use crate::model::{Baseline, ChosenScene, Document, Fingerprint, Identities, Instantiation, ModelOrigin, Tombstones};

impl CollectionRef {
    /// Makes own objects of a scene, under a new root, which it returns.
    pub fn instantiate_document(&self, document: &Arc<Document>, scene: Option<u32>, parent: Handle) -> Result<Handle> {
        let occurrences = &document.occurrences(scene, &self.cache().read(|cache| cache.limits))?;
        let file_name = document.path.as_ref().and_then(|path| path.file_stem()?.to_str());
        let name = Some(&*occurrences.name).filter(|name| !name.is_empty()).or(file_name).unwrap_or("Model");
        let (root, meshes) = self.edit_in(|cache, editor| {
            let mut record = Record::own_object(name);
            editor.append(&mut record, editor.collection.optional_object(parent)?)?;
            editor.collection.check_room(editor.env(), occurrences.items.len() as u64 + 1)?;
            let (schema, source, root) = (&*cache.schema, cache.source_for(document), cache.uuids.next());
            let identities = &Identities::new(document, occurrences, source, || cache.uuids.next());
            let (mut records, meshes) =
                Instantiation { schema, document, occurrences, source, root, identities }.records()?;
            records.insert(Id::own(root), record);
            editor.commit(records.into())?;
            Ok((editor.handle_of(root), meshes))
        })?;
        self.cache().read(|cache| cache.keep_meshes(meshes));
        Ok(root)
    }
}

impl CacheRef {
    /// Makes a prefab of a scene. The report repeats the document's warnings.
    pub fn import(&self, document: &Document, scene: Option<u32>, key: PrefabKey) -> Result<(CollectionRef, Report)> {
        let occurrences = &document.occurrences(scene, &self.read(|cache| cache.limits))?;
        let fingerprint = Fingerprint::new(document, occurrences);
        let (prefab, meshes) = self.edit_to_handle(|edit| {
            let cache = &*edit.cache;
            let (schema, source, root) = (&*cache.schema, cache.uuids.next(), cache.uuids.next());
            cache.check_key_is_free(source, &key, "the new prefab")?;
            let ids = Identities::new(document, occurrences, source, || cache.uuids.next());
            let (mut records, meshes) =
                Instantiation { schema, document, occurrences, source, root, identities: &ids }.records()?;
            let origin = ModelOrigin {
                source: document.path.as_ref().map(|path| path.to_string_lossy().into_owned()),
                scene: scene.map(|index| ChosenScene { index, name: occurrences.name.clone() }),
                fingerprint,
                ids,
                imported: Baseline::of(&records),
                gone: Tombstones::default(),
            };
            records.insert(Id::own(root), Record::own_object(key.parts().1));
            let head = PrefabHead { key, former_keys: Vec::new(), root, model: Some(origin.to_json()) };
            let slot = edit.add(OpenCollection::new(source, Some(head)), |inside| inside.commit(records.into()))?;
            edit.cache.entries[slot].note_edit();
            edit.cache.entries[slot].synced.lock().model = document.files.clone();
            Ok((slot, meshes))
        })?;
        self.read(|cache| cache.keep_meshes(meshes));
        Ok((prefab, document.warnings.clone()))
    }
}
