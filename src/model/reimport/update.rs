//! Updating a model prefab from a new version of its source.

use crate::base::{Report, Result, fail};
use crate::cache::{CollectionRef, OpenCollection};
use crate::collection::Changes;
use crate::format::PrefabHead;
use crate::model::{Baseline, ChosenScene, Document, Fingerprint, Instantiation, KnownPart, ModelOrigin, merge};

#[derive(Clone, Copy, Default)]
pub struct ReimportOptions<'a> {
    /// `None` for the one that was imported before.
    pub scene: Option<u32>,
    pub mapping: &'a [KnownPart],
    /// Reports, and changes nothing.
    pub dry_run: bool,
}

impl OpenCollection {
    pub fn origin(&self) -> Result<(&PrefabHead, ModelOrigin)> {
        let Some(prefab) = &self.prefab else { fail!(WrongType, "the collection is a scene, not a prefab") };
        Ok((&prefab.head, ModelOrigin::of(&prefab.head)?))
    }
}

impl CollectionRef {
    pub fn reimport(&self, document: &Document, options: ReimportOptions) -> Result<Report> {
        let (mut report, meshes) = self.cache().edit(|edit| {
            let (cache, entry) = (&*edit.cache, &edit.cache.entries[self.slot()]);
            let (head, old) = entry.origin()?;
            let scene = options.scene.or(old.scene.as_ref().map(|scene| scene.find_in(document)));
            let occurrences = &document.occurrences(scene, &cache.limits)?;
            let fingerprint = Fingerprint::new(document, occurrences);
            let is_member = |uuid| {
                let mut inside = entry.collection.lock();
                inside.locate_uuid(uuid).is_some_and(|loc| inside.id(loc).is_member())
            };
            let (ids, gone, matches) =
                old.assign_ids(entry.id, &fingerprint, occurrences, options.mapping, is_member)?;
            let (schema, source, root) = (&*cache.schema, entry.id, head.root);
            let (incoming, meshes) =
                Instantiation { schema, document, occurrences, source, root, identities: &ids }.records()?;
            let (records, conflicts) = merge(&entry.collection.lock(), root, &old.imported, &incoming);
            let report = [document.warnings.clone(), matches, conflicts].concat();
            if options.dry_run {
                return Ok((report, Vec::new()));
            }
            let origin = ModelOrigin {
                source: document.path.as_ref().map(|path| path.to_string_lossy().into_owned()).or(old.source),
                scene: scene.map(|index| ChosenScene { index, name: occurrences.name.clone() }),
                fingerprint,
                ids,
                imported: Baseline::of(&incoming),
                gone,
            };
            let (key, former_keys) = (head.key.clone(), head.former_keys.clone());
            edit.on(self.slot(), |inside| {
                inside.commit(Changes::between(inside.collection, records))?;
                inside.adopt_members()
            })?;
            edit.set_head(self.slot(), PrefabHead { key, former_keys, root, model: Some(origin.to_json()) });
            Ok((report, meshes))
        })?;
        self.cache().read(|cache| {
            if !options.dry_run && document.path.is_some() {
                cache.entries[self.slot()].synced.lock().model = document.files.clone();
            }
            cache.keep_meshes(meshes);
            cache.release_unused_meshes();
        });
        self.read(|_, inside| {
            for entry in &mut report {
                entry.handle = inside.find_uuid(entry.id).map_or(0, |loc| inside.handle(loc));
            }
        });
        Ok(report)
    }
}
