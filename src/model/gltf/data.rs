//! Reads buffers, buffer views and accessors, and checks that each lies inside the one before.

use std::path::PathBuf;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::lenient::{Link, Whole};
use super::{Warnings, convert, json};
use crate::base::platform::version::Version;
use crate::base::{Error, ErrorKind, Limits, Result, fail, memory};
use crate::model::document::accessor::{Element, Scalar, Span, Sparse};
use crate::model::document::uri::{self, Folder};
use crate::model::document::validate::{label, referred};
use crate::model::document::view::{Bytes, Meshopt, View};
use crate::model::{Accessor, Series};

pub(super) struct Data {
    /// With their strides. A faulty view is reported by the accessor that uses it, which says more.
    views: Vec<Result<(Arc<View>, Option<usize>)>>,
    accessors: Vec<Arc<Accessor>>,
    decoded: HashMap<u32, Series>,
    budget: Budget,
    pub files: Vec<(PathBuf, Version)>,
    pub absent_buffer: Option<Error>,
}

impl Data {
    pub fn read(
        root: &json::Root,
        json_size: usize,
        binary: Option<Bytes>,
        folder: &Folder,
        limits: &Limits,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mut source = Source {
            binary,
            folder,
            limits,
            files: HashMap::new(),
            versions: Vec::new(),
            absent: None,
            bytes_read: json_size,
        };
        let buffers = source.buffers(root, warnings)?;
        let mut budget = Budget::new(source.bytes_read, limits);
        let mut view = |(index, view)| {
            read_view(view, &buffers, &mut budget).map_err(|error| error.within(label("buffer view", index, "")))
        };
        let views = root.buffer_views.iter().enumerate().map(&mut view).collect();
        let mut data = Self {
            views,
            accessors: Vec::new(),
            decoded: HashMap::new(),
            budget,
            files: source.versions,
            absent_buffer: source.absent,
        };
        let numbered = root.accessors.iter().enumerate();
        data.accessors = convert(numbered, "accessor", |(index, json)| data.read_accessor(index, json).map(Arc::new))?;
        Ok(data)
    }

    pub fn view(&self, index: u32) -> Result<(Arc<View>, Option<usize>)> {
        referred(&self.views, index, "buffer view")?.clone()
    }

    pub fn accessor(&self, index: u32) -> Result<&Arc<Accessor>> {
        referred(&self.accessors, index, "accessor")
    }

    /// Decodes an accessor now, once however many ask for it.
    pub fn series(&mut self, index: u32) -> Result<Series> {
        if let Some(series) = self.decoded.get(&index) {
            return Ok(series.clone());
        }
        let accessor = self.accessor(index)?.clone();
        self.budget.spend(float_bytes(&accessor)).map_err(|error| error.within(format_args!("accessor {index}")))?;
        let series = Series::from(accessor.read_floats()?);
        self.decoded.insert(index, series.clone());
        Ok(series)
    }

    fn read_accessor(&self, index: usize, json: &json::Accessor) -> Result<Accessor> {
        let (rows, columns) = match json.r#type.as_str() {
            "SCALAR" => (1, 1),
            "VEC2" => (2, 1),
            "VEC3" => (3, 1),
            "VEC4" => (4, 1),
            "MAT2" => (2, 2),
            "MAT3" => (3, 3),
            "MAT4" => (4, 4),
            other => fail!(Damaged, "its type {other:?} is unknown"),
        };
        let (element, count) = (Element { scalar: scalar(json.component_type)?, rows, columns }, json.count.size());
        let dense = |index| {
            let (view, stride) = self.view(index)?;
            Span::new(view, offset(json.byte_offset), stride, count, element)
        };
        // Some exporters write an empty `sparse` on every accessor.
        let sparse = json.sparse.as_ref().filter(|sparse| sparse.count.0 > 0);
        let bounds = [&json.min, &json.max].into_iter().flatten().flat_map(|bound| bound.iter().flatten().take(16));
        let accessor = Accessor {
            index,
            count,
            element,
            normalized: json.normalized.unwrap_or(false),
            dense: Ok(json.buffer_view.0.map(dense).transpose()?),
            sparse: sparse.map(|sparse| self.read_sparse(sparse, element)).transpose()?,
            bounds: bounds.copied().collect(),
        };
        if json.buffer_view.0.is_none() {
            self.budget.check(float_bytes(&accessor))?;
        }
        Ok(accessor)
    }

    fn read_sparse(&self, json: &json::Sparse, element: Element) -> Result<Sparse> {
        let span = |part: &json::SparsePart, element| {
            let Some(view) = part.buffer_view.0 else { fail!(Damaged, "it has no buffer view") };
            Span::new(self.view(view)?.0, offset(part.byte_offset), None, json.count.size(), element)
        };
        let index_type = scalar(json.indices.component_type)?;
        Ok(Sparse {
            index_type,
            indices: span(&json.indices, Element { scalar: index_type, rows: 1, columns: 1 })
                .map_err(|error| error.within("sparse indices"))?,
            values: span(&json.values, element).map_err(|error| error.within("sparse values"))?,
        })
    }
}

fn offset(link: Link) -> usize {
    link.0.unwrap_or(0) as usize
}

fn float_bytes(accessor: &Accessor) -> u64 {
    accessor.count() as u64 * accessor.components() as u64 * 4
}

fn scalar(component_type: Whole) -> Result<Scalar> {
    Ok(match component_type.0 {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5124 => Scalar::I32,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        other => fail!(Damaged, "its component type {other} is unknown"),
    })
}

/// The bytes that decoding may still produce. Without it, a few lines of JSON could ask for any amount of memory.
struct Budget {
    left: u64,
}

impl Budget {
    fn new(bytes_read: usize, limits: &Limits) -> Self {
        Self { left: (limits.file_bytes / 8 + 8 * bytes_read as u64).min(limits.file_bytes) }
    }

    fn check(&self, bytes: u64) -> Result<()> {
        if bytes > self.left {
            fail!(Limit, "it decodes to {bytes} bytes, and the file size limit leaves room for {}", self.left);
        }
        Ok(())
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.check(bytes).and_then(|()| memory::check(bytes))?;
        self.left -= bytes;
        Ok(())
    }
}

struct Buffer {
    /// Its real length, or the stated one if it is missing.
    length: usize,
    bytes: Result<Bytes>,
}

fn compression_of(view: &json::BufferView) -> Option<&json::BufferView> {
    view.extensions.as_ref()?.meshopt.as_deref()
}

fn read_view(json: &json::BufferView, buffers: &[Buffer], budget: &mut Budget) -> Result<(Arc<View>, Option<usize>)> {
    let stored = compression_of(json).unwrap_or(json);
    let buffer = referred(buffers, stored.buffer.0, "buffer")?;
    let (start, mut length) = (offset(stored.byte_offset), stored.byte_length.size());
    let past_end = || {
        let (end, index) = (start as u64 + length as u64, stored.buffer.0);
        Error::new(
            ErrorKind::Damaged,
            format!("it ends at byte {end}, past the {} bytes of buffer {index}", buffer.length),
        )
    };
    let bytes = match &buffer.bytes {
        Ok(bytes) => Ok(bytes.part(start, length).ok_or_else(past_end)?),
        Err(_) if start.saturating_add(length) > buffer.length => return Err(past_end()),
        Err(missing) => Err(missing.clone()),
    };
    let compression = compression_of(json).map(|json| Meshopt {
        mode: json.mode.0.clone(),
        filter: json.filter.0.clone(),
        count: json.count.size(),
        stride: offset(json.byte_stride),
    });
    if let Some(Meshopt { count, stride, .. }) = compression {
        length = count.saturating_mul(stride);
        budget.spend(length as u64)?;
    }
    Ok((Arc::new(View::new(length, bytes, compression)), json.byte_stride.0.map(|stride| stride as usize)))
}

/// Where the bytes of buffers come from.
struct Source<'a> {
    binary: Option<Bytes>,
    folder: &'a Folder,
    limits: &'a Limits,
    /// So that naming one file many times does not read it many times.
    files: HashMap<PathBuf, Bytes>,
    versions: Vec<(PathBuf, Version)>,
    absent: Option<Error>,
    bytes_read: usize,
}

impl Source<'_> {
    fn buffers(&mut self, root: &json::Root, warnings: &mut Warnings) -> Result<Vec<Buffer>> {
        // The fallback buffer of compressed views is absent by design, and goes unmentioned.
        let used: HashSet<_> =
            root.buffer_views.iter().map(|view| compression_of(view).unwrap_or(view).buffer.size()).collect();
        let read = |(index, json): (usize, &json::Buffer)| {
            let bytes = self.bytes(index, &json.uri.0).map_err(|error| error.within(label("buffer", index, "")));
            match &bytes {
                Err(error) if error.kind != ErrorKind::NotFound => return Err(error.clone()),
                Err(error) if used.contains(&index) => {
                    warnings.add(format_args!("{error}; its geometry is unreadable"));
                    self.absent = Some(error.clone());
                }
                _ => {}
            }
            Ok(Buffer { length: bytes.as_ref().map_or(json.byte_length.size(), |bytes| bytes.as_slice().len()), bytes })
        };
        root.buffers.iter().enumerate().map(read).collect()
    }

    fn bytes(&mut self, index: usize, uri: &str) -> Result<Bytes> {
        if uri.is_empty() {
            let Some(binary) = self.binary.take_if(|_| index == 0) else {
                fail!(NotFound, "it has no URI, and there is no binary chunk for it");
            };
            self.bytes_read += binary.as_slice().len();
            return Ok(binary);
        }
        if let Some((media_type, payload)) = uri::split_data_uri(uri) {
            return uri::decode_data(media_type, payload).map(Bytes::from);
        }
        let path = self.folder.locate(uri)?;
        if let Some(bytes) = self.files.get(&path) {
            return Ok(bytes.clone());
        }
        let (bytes, version) = Version::read(&path, self.limits)?;
        let bytes = Bytes::from(bytes);
        self.versions.push((path.clone(), version));
        self.bytes_read += bytes.as_slice().len();
        self.files.insert(path, bytes.clone());
        Ok(bytes)
    }
}
