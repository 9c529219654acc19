//! Bringing a document into a collection, or into the cache as a prefab.

use std::sync::Arc;

use crate::base::{Report, Result};
use crate::cache::{Cache, CacheRef, CollectionRef, OpenCollection};
use crate::collection::{Env, Handle};
use crate::format::PrefabHead;
use crate::identity::{Id, PrefabKey};
use crate::layer::Record;
use crate::model::{
    Baseline, ChosenScene, Document, Fingerprint, Identities, Instantiation, ModelOrigin, Tombstones,
    identify_materials,
};

impl CollectionRef {
    /// Makes own objects of a scene, under a new root, which it returns.
    pub fn instantiate_document(&self, document: &Arc<Document>, scene: Option<u32>, parent: Handle) -> Result<Handle> {
        let context = self.cache().context();
        let occurrences = &document.occurrences(scene, &context.limits)?;
        let file_name = document.path.as_ref().and_then(|path| path.file_stem()?.to_str());
        let name = Some(&*occurrences.name).filter(|name| !name.is_empty()).or(file_name).unwrap_or("Model");
        let (root, meshes) = self.edit(|editor| {
            let mut record = Record::own_object(name);
            editor.append(&mut record, editor.collection.optional_object(parent)?)?;
            let (schema, source, root) =
                (editor.schema, context.meshes().source_for(document, &context.uuids), context.uuids.next());
            let identities = &Identities::new(document, occurrences, source, || context.uuids.next());
            let (mut records, meshes) =
                Instantiation { schema, document, occurrences, source, root, identities }.records()?;
            records.insert(Id::own(root), record);
            editor.commit(records.into())?;
            Ok((editor.handle_of(root), meshes))
        })?;
        context.meshes().keep(meshes);
        Ok(root)
    }
}

impl CacheRef {
    /// Makes a prefab of a scene. The report repeats the document's warnings.
    pub fn import(&self, document: &Document, scene: Option<u32>, key: PrefabKey) -> Result<(CollectionRef, Report)> {
        let (context, schema) = (self.context(), &self.types().schema());
        let occurrences = &document.occurrences(scene, &context.limits)?;
        let (source, root) = (context.uuids.next(), context.uuids.next());
        let check_key = |cache: &Cache| cache.check_key_is_free(source, &key, "the new prefab");
        self.read(check_key)?;

        // The prefab is built with no lock held.
        let ids = Identities::new(document, occurrences, source, || context.uuids.next());
        let (mut records, meshes) =
            Instantiation { schema, document, occurrences, source, root, identities: &ids }.records()?;
        let origin = ModelOrigin {
            source: document.path.as_ref().map(|path| path.to_string_lossy().into_owned()),
            scene: scene.map(|index| ChosenScene { index, name: occurrences.name.clone() }),
            fingerprint: Fingerprint::new(document, occurrences),
            ids,
            imported: Baseline::of(&records),
            gone: Tombstones::default(),
            materials: identify_materials(source, document, &[]),
        };
        records.insert(Id::own(root), Record::own_object(key.parts().1));
        let head = PrefabHead { model: Some(origin.to_json()), ..PrefabHead::new(key.clone(), root) };
        let mut open = OpenCollection::new(source, Some(head), schema.clone());
        let env = Env { schema, library: &(), limits: Some(&context.limits) };
        open.live_mut().collection.commit(env, records.into(), &|_| Ok(()))?;
        open.live_mut().note_edit();
        open.file.get_mut().model_files = document.files.clone();

        let (prefab, ()) = self.open_by(|edit| {
            check_key(edit.cache)?;
            Ok((edit.add(open)?, ()))
        })?;
        context.meshes().keep(meshes);
        Ok((prefab, document.warnings.clone()))
    }
}
