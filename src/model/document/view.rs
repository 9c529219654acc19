//! Runs of bytes that accessors and images read, decompressed on first use.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use meshoptimizer_rs::{Workspace, codec};

use crate::base::{Error, ErrorKind, Result, fail};

/// Part of a shared buffer.
#[derive(Clone)]
pub(crate) struct Bytes {
    buffer: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Bytes {
    pub fn as_slice(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }

    pub fn part(&self, offset: usize, length: usize) -> Option<Self> {
        let end = offset.checked_add(length).filter(|&end| end <= self.range.len())?;
        Some(Self { buffer: self.buffer.clone(), range: self.range.start + offset..self.range.start + end })
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(buffer: Vec<u8>) -> Self {
        Self { range: 0..buffer.len(), buffer: Arc::new(buffer) }
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} bytes", self.range.len())
    }
}

#[derive(Debug)]
pub(crate) struct View {
    /// The length of `bytes()`, known even when they are not.
    pub length: usize,
    /// An error if the buffer is missing, which matters only to whoever reads it.
    stored: Result<Bytes>,
    compression: Option<Meshopt>,
    decompressed: OnceLock<Result<Bytes>>,
}

impl View {
    pub fn new(length: usize, stored: Result<Bytes>, compression: Option<Meshopt>) -> Self {
        Self { length, stored, compression, decompressed: OnceLock::new() }
    }

    pub fn bytes(&self) -> Result<&[u8]> {
        let stored = self.stored.as_ref().map_err(Error::clone)?.as_slice();
        let Some(compression) = &self.compression else { return Ok(stored) };
        let decompressed = self.decompressed.get_or_init(|| compression.decode(stored).map(Bytes::from));
        decompressed.as_ref().map(Bytes::as_slice).map_err(Error::clone)
    }
}

/// How a view is compressed, in the words of the meshopt extensions.
#[derive(Debug)]
pub(crate) struct Meshopt {
    pub mode: String,
    pub filter: String,
    pub count: usize,
    pub stride: usize,
}

impl Meshopt {
    fn decode(&self, source: &[u8]) -> Result<Vec<u8>> {
        let damaged = |cause| Error::new(ErrorKind::Damaged, format!("its meshopt data cannot be decoded: {cause}"));
        // The reader has already held the decoded size against our own limits.
        let workspace = &mut Workspace::new(meshoptimizer_rs::Limits { max_bytes: usize::MAX, max_work: u64::MAX });
        let (count, stride) = (self.count, self.stride);
        let decoded = match self.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
            "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
            "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
            mode => fail!(Unsupported, "its meshopt mode {mode:?} is unknown"),
        };
        let mut bytes = decoded.map_err(damaged)?;
        let filtered = match self.filter.as_str() {
            "" | "NONE" => Ok(()),
            "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
            "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
            "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
            "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace),
            filter => fail!(Unsupported, "its meshopt filter {filter:?} is unknown"),
        };
        filtered.map(|()| bytes).map_err(damaged)
    }
}
