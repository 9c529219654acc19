//! The meshes that a cache's components name, kept for as long as anything does.

use std::sync::{Arc, Weak};

use hashbrown::{HashMap, HashSet};
use parking_lot::Mutex;
use uuid::Uuid;

use crate::cache::{Attachment, Cache, Context};
use crate::identity::UuidSource;
use crate::model::components::{Live, MESH};
use crate::model::{Document, Mesh, UsedMesh};
use crate::schema::Value;

/// The source and the item of an asset reference.
pub type Asset = [Uuid; 2];

/// Its locks are innermost: no collection is locked under them.
#[derive(Default)]
pub struct Meshes {
    by_asset: Mutex<HashMap<Asset, Kept>>,
    /// The source UUID of each live document that was instantiated directly.
    sources: Mutex<Vec<(Weak<Document>, Uuid)>>,
    /// The document that each model prefab has last given out, which it gives again while anyone holds that.
    documents: Mutex<HashMap<Uuid, Weak<Document>>>,
}

struct Kept {
    mesh: Arc<Mesh>,
    /// References to it from records. Copies of a value share its memory, also in templates and in steps that can be
    /// undone, so one that is still shared proves that the mesh is in use, with no search.
    witnesses: Vec<Value>,
}

impl Kept {
    fn is_witnessed(&mut self) -> bool {
        self.witnesses.retain(|value| matches!(value, Value::Map(entries) if Arc::strong_count(entries) > 1));
        !self.witnesses.is_empty()
    }

    fn add_witness(&mut self, value: &Value) {
        let is_same =
            |known: &Value| known.entries().map(std::ptr::from_ref) == value.entries().map(std::ptr::from_ref);
        // Each is checked now and then, so their number is bounded. The oldest make way.
        const MOST: usize = 16;
        self.is_witnessed();
        if !self.witnesses.iter().any(is_same) {
            self.witnesses.truncate(MOST - 1);
            self.witnesses.insert(0, value.clone());
        }
    }
}

pub(super) fn asset_of(value: &Value) -> Option<Asset> {
    Some([value.get("source")?.as_uuid()?, value.get("item")?.as_uuid()?])
}

pub(super) fn asset_value([source, item]: Asset) -> Value {
    Value::map([("source", Value::text(source.to_string())), ("item", Value::text(item.to_string()))])
}

fn visit_assets(value: &Value, visit: &mut impl FnMut(Asset, &Value)) {
    match (asset_of(value), value) {
        (Some(asset), _) => visit(asset, value),
        (_, Value::Array(items)) => {
            for item in items.iter() {
                visit_assets(item, visit);
            }
        }
        (_, Value::Map(entries)) => {
            for item in entries.values() {
                visit_assets(item, visit);
            }
        }
        (_, Value::Typed(typed)) => visit_assets(&typed.value, visit),
        _ => {}
    }
}

impl Context {
    pub fn meshes(&self) -> Arc<Meshes> {
        self.attachments.get()
    }
}

impl Meshes {
    pub(super) fn source_for(&self, document: &Arc<Document>, uuids: &UuidSource) -> Uuid {
        let mut sources = self.sources.lock();
        sources.retain(|(known, _)| known.strong_count() > 0);
        let known = sources.iter().find(|(known, _)| known.as_ptr() == Arc::as_ptr(document));
        known.map(|(_, source)| *source).unwrap_or_else(|| {
            let source = uuids.next();
            sources.push((Arc::downgrade(document), source));
            source
        })
    }

    pub(super) fn document_of(&self, prefab: Uuid) -> Option<Arc<Document>> {
        self.documents.lock().get(&prefab)?.upgrade()
    }

    pub(super) fn note_document(&self, prefab: Uuid, document: &Arc<Document>) {
        self.documents.lock().insert(prefab, Arc::downgrade(document));
    }

    pub(crate) fn keep(&self, used: Vec<UsedMesh>) {
        let mut by_asset = self.by_asset.lock();
        for (asset, value, mesh) in used.iter().filter_map(|(value, mesh)| Some((asset_of(value)?, value, mesh))) {
            let kept = by_asset.entry(asset).or_insert_with(|| Kept { mesh: mesh.clone(), witnesses: Vec::new() });
            kept.mesh = mesh.clone();
            kept.add_witness(value);
        }
    }

    /// As `find`, but also if it is no longer in use.
    pub(crate) fn kept(&self, asset: Asset) -> Option<Arc<Mesh>> {
        self.by_asset.lock().get(&asset).map(|kept| kept.mesh.clone())
    }

    pub fn find(&self, cache: &Cache, asset: Asset) -> Option<Arc<Mesh>> {
        if !self.by_asset.lock().get_mut(&asset)?.is_witnessed() {
            self.release_unused(cache);
        }
        self.kept(asset)
    }
}

impl Attachment for Meshes {
    fn release_unused(&self, cache: &Cache) {
        self.documents.lock().retain(|_, document| document.strong_count() > 0);
        let mut in_doubt: HashSet<Asset> = HashSet::new();
        let mut by_asset = self.by_asset.lock();
        in_doubt.extend(by_asset.iter_mut().filter_map(|(asset, kept)| (!kept.is_witnessed()).then_some(*asset)));
        drop(by_asset);
        let mut found = Vec::new();
        for (index, _) in cache.iter() {
            if in_doubt.is_empty() {
                break;
            }
            let collection = cache.peek(index);
            for (_, value) in collection.layer().iter().flat_map(|(_, record)| record.fields.iter()) {
                visit_assets(value, &mut |asset, value| {
                    if in_doubt.remove(&asset) {
                        found.push((asset, value.clone()));
                    }
                });
            }
            // Runtime writes are in no record.
            let live = cache.schema.find(MESH).into_iter().flat_map(|ty| collection.viewed(ty.index));
            for mesh in live.filter_map(|loc| Live::at(&cache.schema, &collection, loc, MESH)) {
                in_doubt.remove(&mesh.get::<[[u8; 16]; 2]>("asset").map(Uuid::from_bytes));
            }
        }
        let mut by_asset = self.by_asset.lock();
        for (asset, value) in found {
            by_asset.entry(asset).and_modify(|kept| kept.add_witness(&value));
        }
        by_asset.retain(|asset, kept| !in_doubt.contains(asset) || kept.is_witnessed());
    }
}
