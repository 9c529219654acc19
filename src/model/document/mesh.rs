//! Meshes, which are shared and may outlive their document.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;

use super::view::View;
use crate::base::{Result, fail};
use crate::model::Accessor;

#[derive(Debug, Default)]
pub struct Mesh {
    pub name: String,
    /// The default weight of each morph target, so also their number.
    pub weights: Vec<f32>,
    /// Empty in a mesh that a host made, since the host keeps that geometry.
    pub primitives: Vec<Primitive>,
    pub extras: String,
    /// Whether a host made it, so that nothing is known of its geometry.
    pub is_from_host: bool,
    /// Set after loading, once the host has uploaded the geometry.
    pub host_handle: AtomicU64,
}

impl Mesh {
    pub fn handle(&self) -> u64 {
        self.host_handle.load(Ordering::Acquire)
    }

    pub fn set_handle(&self, handle: u64) {
        self.host_handle.store(handle, Ordering::Release);
    }

    /// The least and the greatest corner of a box around its vertices, before morphing and skinning.
    pub fn bounds(&self) -> Result<[[f32; 3]; 2]> {
        let (mut least, mut most) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let positions = self.primitives.iter().filter_map(|it| Stream::find(&it.streams, "POSITION", None).ok());
        for accessor in positions.filter(|it| it.components() == 3) {
            // The stated bounds of quantized positions are not scaled as their values are.
            let is_stated = accessor.bounds.len() == 6 && !accessor.normalized;
            let points = if is_stated { accessor.bounds.clone() } else { accessor.read_floats()? };
            for point in points.chunks_exact(3).map(Vec3::from_slice) {
                (least, most) = (least.min(point), most.max(point));
            }
        }
        if !least.cmple(most).all() {
            fail!(NotFound, "mesh {:?} has no positions", self.name);
        }
        Ok([least.into(), most.into()])
    }
}

#[derive(Clone, Debug)]
pub struct Primitive {
    /// As glTF numbers them: 4 is a list of triangles.
    pub topology: u32,
    pub material: Option<u32>,
    /// The vertex attributes in order of name, then those of each morph target.
    pub streams: Vec<Stream>,
    pub indices: Option<Arc<Accessor>>,
    /// The input of a codec that we lack. It is kept only to tell whether the geometry has changed.
    pub(crate) compressed: Option<Arc<View>>,
}

impl Primitive {
    /// The number of vertices for which every stream has a value.
    pub fn vertex_count(&self) -> usize {
        self.streams.iter().map(|stream| stream.data.count()).min().unwrap_or(0)
    }

    /// Decodes the indices, each of which is safe to use on every stream. Empty if it is not indexed.
    pub fn read_indices(&self) -> Result<Vec<u32>> {
        let Some(accessor) = &self.indices else { return Ok(Vec::new()) };
        let (indices, vertices) = (accessor.read_integers()?, self.vertex_count());
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices) {
            fail!(Damaged, "accessor {}: it holds index {index}, but there are {vertices} vertices", accessor.index);
        }
        Ok(indices)
    }
}

/// One attribute of a primitive's vertices or of a node's GPU instances.
#[derive(Clone, Debug)]
pub struct Stream {
    /// Such as `POSITION`. It ends with a zero byte so that hosts can borrow it.
    pub name: CString,
    pub morph_target: Option<u32>,
    pub data: Arc<Accessor>,
}

impl Stream {
    pub fn find<'a>(streams: &'a [Self], name: &str, morph_target: Option<u32>) -> Result<&'a Accessor> {
        let wanted = |stream: &&Self| stream.name.as_bytes() == name.as_bytes() && stream.morph_target == morph_target;
        match (streams.iter().find(wanted), morph_target) {
            (Some(stream), _) => Ok(&stream.data),
            (None, None) => fail!(NotFound, "there is no stream {name:?}"),
            (None, Some(target)) => fail!(NotFound, "there is no stream {name:?} in morph target {target}"),
        }
    }
}
