//! Which meshes a re-import leaves as they were, so that the host uploads only the others again.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use crate::base::{Entry, EntryKind, Report};
use crate::cache::Cache;
use crate::collection::Loc;
use crate::model::meshes::{Asset, Meshes, asset_of};
use crate::model::validate::brief;
use crate::model::{Accessor, Mesh, Primitive, Stream, UsedMesh};
use crate::schema::Kind;

#[derive(Default)]
pub struct MeshChanges {
    /// Each old mesh, with the new one that has its geometry.
    unchanged: Vec<[Arc<Mesh>; 2]>,
    changed: HashSet<Asset>,
    pub report: Report,
}

impl MeshChanges {
    /// `items` are the UUIDs of the new document's meshes. A mesh that the cache lacks had no handle, and is no news.
    pub fn find(kept: &Meshes, used: &[UsedMesh], items: &[Uuid]) -> Self {
        let used: HashMap<Uuid, _> =
            used.iter().filter_map(|(value, mesh)| asset_of(value).map(|asset| (asset[1], (asset, mesh)))).collect();
        let (mut changes, mut comparison) = (Self::default(), Comparison::default());
        for (index, item) in items.iter().enumerate() {
            let Some(&(asset, new)) = used.get(item) else { continue };
            let Some(old) = kept.kept(asset).filter(|old| !Arc::ptr_eq(old, new)) else { continue };
            if comparison.same_mesh(&old, new) {
                changes.unchanged.push([old, new.clone()]);
            } else {
                let entry = Entry::new(EntryKind::MeshChanged, format!("mesh {:?} has changed", brief(&new.name)));
                changes.report.push(Entry { id: *item, other: asset[0], path: format!("meshes/{index}"), ..entry });
                changes.changed.insert(asset);
            }
        }
        changes
    }

    /// A handle that the host has already given to a new mesh stays.
    pub fn pass_on_handles(&self) {
        for [old, new] in self.unchanged.iter().filter(|[_, new]| new.handle() == 0) {
            new.set_handle(old.handle());
        }
    }

    /// Sends an event for each component with an `asset` field that names a changed mesh.
    pub fn announce(&self, cache: &Cache) {
        if self.changed.is_empty() {
            return;
        }
        for ty in cache.schema.types() {
            for leaf in ty.leaves.iter().filter(|leaf| leaf.kind == Kind::Asset) {
                for (index, _) in cache.iter() {
                    let mut collection = cache.lock(index);
                    let names_changed = |loc: &Loc| {
                        let bytes = collection.raw_bytes(*loc, ty).get(leaf.range.clone());
                        let asset = bytes.map(bytemuck::pod_read_unaligned::<[[u8; 16]; 2]>);
                        asset.is_some_and(|asset| self.changed.contains(&asset.map(Uuid::from_bytes)))
                    };
                    for loc in collection.viewed(ty.index).filter(names_changed).collect::<Vec<_>>() {
                        collection.announce_value(loc);
                    }
                }
            }
        }
    }
}

/// Remembers its verdict on each pair of accessors, since many primitives may share one.
#[derive(Default)]
struct Comparison(HashMap<[*const Accessor; 2], bool>);

impl Comparison {
    /// Names, extras and default weights are not geometry.
    fn same_mesh(&mut self, old: &Mesh, new: &Mesh) -> bool {
        if old.is_from_host || new.is_from_host {
            return old.handle() != 0 && old.handle() == new.handle();
        }
        old.primitives.len() == new.primitives.len()
            && old.primitives.iter().zip(&new.primitives).all(|(old, new)| self.same_primitive(old, new))
    }

    fn same_primitive(&mut self, old: &Primitive, new: &Primitive) -> bool {
        let shape = |it: &Primitive| (it.topology, it.material, it.streams.len(), it.indices.is_some());
        let [old_compressed, new_compressed] = [old, new].map(|it| it.compressed.as_ref()?.bytes().ok());
        shape(old) == shape(new)
            && old_compressed == new_compressed
            && old.streams.iter().zip(&new.streams).all(|(old, new)| self.same_stream(old, new))
            && old.indices.iter().zip(&new.indices).all(|(old, new)| self.same_data(old, new))
    }

    fn same_stream(&mut self, old: &Stream, new: &Stream) -> bool {
        (&old.name, old.morph_target) == (&new.name, new.morph_target) && self.same_data(&old.data, &new.data)
    }

    fn same_data(&mut self, old: &Accessor, new: &Accessor) -> bool {
        *self.0.entry([old, new]).or_insert_with(|| old.has_same_data(new))
    }
}
