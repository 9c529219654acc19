//! A model prefab's document and meshes, read when they are first asked for.

use std::path::Path;
use std::sync::Arc;

use uuid::Uuid;

use super::materials::identify_materials;
use crate::base::{Result, fail, quoted};
use crate::cache::{CacheRef, CollectionRef};
use crate::model::meshes::{Asset, asset_value};
use crate::model::{Document, Fingerprint, Mesh, ModelOrigin};

impl CollectionRef {
    /// The model of an imported prefab. It changes nothing in the prefab, so the model must still have the same parts.
    pub fn document(&self) -> Result<Arc<Document>> {
        let (origin, context, name) = (self.model_origin()?, self.cache().context(), self.open().describe());
        let Some(source) = self.model_path() else { fail!(NotFound, "{name} was not imported from a file") };
        let is_current = |document: &Arc<Document>| {
            document.path.as_ref() == Some(&source)
                && document
                    .files
                    .iter()
                    .all(|(path, version)| context.watch().is_current(path, *version, &context.limits))
        };
        let document = match context.meshes().document_of(self.id()).filter(is_current) {
            Some(document) => document,
            None => Arc::new(self.load_model(&source)?),
        };
        self.check_same_parts(&origin, &document, &source)?;
        let meshes = origin.ids.meshes.iter().zip(&document.meshes);
        let missing = meshes.filter(|(item, _)| context.meshes().kept([self.id(), **item]).is_none());
        context.meshes().keep(missing.map(|(item, mesh)| (asset_value([self.id(), *item]), mesh.clone())).collect());
        context.meshes().note_document(self.id(), &document);
        Ok(document)
    }

    fn check_same_parts(&self, origin: &ModelOrigin, document: &Document, source: &Path) -> Result<()> {
        let occurrences = document.occurrences(origin.scene_in(document), &self.cache().context().limits)?;
        let fingerprint = Fingerprint::new(document, &occurrences);
        let materials = identify_materials(self.id(), document, &origin.materials);
        let has_same_materials = materials.iter().map(|it| it.id).eq(origin.materials.iter().map(|it| it.id));
        let has_same_parts = fingerprint == origin.fingerprint
            || origin.assign_ids(self.id(), &fingerprint, &occurrences, &[], &mut |_| false)?.0 == origin.ids;
        if !has_same_parts || !(has_same_materials || origin.materials.is_empty()) {
            let name = self.open().describe();
            fail!(Conflict, "{} has other parts than when {name} was imported; reload or re-import", quoted(&source));
        }
        Ok(())
    }

    /// A prefab that has stored no materials has those of its model's file.
    pub fn material_ids(&self) -> Result<Vec<Uuid>> {
        let mut materials = self.model_origin()?.materials;
        if materials.is_empty() && self.places().is_some() {
            materials = identify_materials(self.id(), &*self.document()?, &[]);
        }
        Ok(materials.into_iter().map(|material| material.id).collect())
    }
}

impl CacheRef {
    pub fn find_mesh(&self, asset @ [source, item]: Asset) -> Result<Arc<Mesh>> {
        let meshes = self.context().meshes();
        if let Some(mesh) = self.read(|cache| meshes.find(cache, asset)) {
            return Ok(mesh);
        }
        let from_model = || -> Result<_> {
            let Some((prefab, _)) = self.find(source, None)? else { return Ok(None) };
            let Some(index) = prefab.model_origin()?.ids.meshes.iter().position(|id| *id == item) else {
                return Ok(None);
            };
            let document = prefab.document()?;
            Ok(meshes.kept(asset).or_else(|| document.meshes.get(index).cloned()))
        };
        match from_model() {
            Ok(Some(mesh)) => Ok(mesh),
            Ok(None) => fail!(NotFound, "mesh {item} of model {source} is not loaded"),
            Err(cause) => fail!(NotFound, "mesh {item} of model {source} is not loaded: {cause}"),
        }
    }
}
