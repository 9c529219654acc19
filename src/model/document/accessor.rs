//! Typed arrays over views, decoded each time that they are read.

use std::sync::Arc;

use super::view::View;
use crate::base::{Error, Result, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }

    /// The bits of the little-endian number at the start of `bytes`.
    fn bits(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn float(self, bits: u32, normalized: bool) -> f32 {
        let (value, largest) = match self {
            Self::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            Self::U8 => (bits as f32, f32::from(u8::MAX)),
            Self::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            Self::U16 => (bits as f32, f32::from(u16::MAX)),
            Self::I32 => (bits as i32 as f32, i32::MAX as f32),
            Self::U32 => (bits as f32, u32::MAX as f32),
            Self::F32 => return f32::from_bits(bits),
        };
        if normalized { (value / largest).max(-1.0) } else { value }
    }
}

/// The shape of one element. A vector is a single column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

impl Element {
    /// The columns of a matrix start on multiples of four bytes.
    fn column_size(self) -> usize {
        (self.rows * self.scalar.size()).next_multiple_of(if self.columns > 1 { 4 } else { 1 })
    }

    pub fn size(self) -> usize {
        self.columns * self.column_size()
    }

    /// Its size without the padding of its last column, which the last element of a view may lack.
    pub fn unpadded_size(self) -> usize {
        self.size() - self.column_size() + self.rows * self.scalar.size()
    }

    fn decode<T>(self, bytes: &[u8], into: &mut [T], convert: impl Fn(u32) -> T) {
        for (column, numbers) in into.chunks_exact_mut(self.rows).enumerate() {
            let bytes = &bytes[column * self.column_size()..];
            for (row, number) in numbers.iter_mut().enumerate() {
                *number = convert(self.scalar.bits(&bytes[row * self.scalar.size()..]));
            }
        }
    }
}

/// Evenly spaced elements that are known to lie inside their view.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    view: Arc<View>,
    offset: usize,
    stride: usize,
    count: usize,
    /// The bytes of an element that count.
    size: usize,
}

impl Span {
    pub fn new(view: Arc<View>, offset: usize, stride: Option<usize>, count: usize, element: Element) -> Result<Self> {
        let size = element.size();
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            fail!(Damaged, "its elements take {size} bytes, but the stride is {stride}");
        }
        let size = element.unpadded_size();
        let end = offset as u128 + count.checked_sub(1).map_or(0, |last| last as u128 * stride as u128 + size as u128);
        if end > view.length as u128 {
            fail!(Damaged, "it ends at byte {end}, past the {} bytes of its buffer view", view.length);
        }
        Ok(Self { view, offset, stride, count, size })
    }

    fn elements(&self) -> Result<impl Iterator<Item = &[u8]>> {
        Ok(self.view.bytes()?[self.offset..].chunks(self.stride).take(self.count).map(|bytes| &bytes[..self.size]))
    }

    /// Two that cannot be read count as the same.
    fn has_same_bytes(&self, other: &Self) -> bool {
        match (self.elements(), other.elements()) {
            (Ok(own), Ok(others)) => own.eq(others),
            (own, others) => own.is_err() && others.is_err(),
        }
    }
}

/// Elements that replace some of an accessor's.
#[derive(Clone, Debug)]
pub(crate) struct Sparse {
    pub index_type: Scalar,
    pub indices: Span,
    pub values: Span,
}

#[derive(Clone, Debug)]
pub struct Accessor {
    /// Its place in the source, for messages.
    pub(crate) index: usize,
    pub(crate) count: usize,
    pub(crate) element: Element,
    pub(crate) normalized: bool,
    /// `None` stands for zeros; an error, for data in a form that we cannot decode.
    pub(crate) dense: Result<Option<Span>>,
    pub(crate) sparse: Option<Sparse>,
    /// The smallest and then the largest components, as far as the source states them.
    pub(crate) bounds: Vec<f32>,
}

impl Accessor {
    /// The number of elements.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The numbers in each element.
    pub fn components(&self) -> usize {
        self.element.rows * self.element.columns
    }

    /// All components, tightly packed, with normalized integers scaled to their range.
    pub fn read_floats(&self) -> Result<Vec<f32>> {
        self.read(|bits| self.element.scalar.float(bits, self.normalized))
    }

    /// Whether both hold the same numbers in the same encoding, wherever in their buffers those lie.
    pub(crate) fn has_same_data(&self, other: &Self) -> bool {
        let same_dense = || match (&self.dense, &other.dense) {
            (Ok(Some(own)), Ok(Some(others))) => own.has_same_bytes(others),
            (Ok(None), Ok(None)) | (Err(_), Err(_)) => true,
            _ => false,
        };
        let same_sparse = || match (&self.sparse, &other.sparse) {
            (Some(own), Some(others)) => {
                own.indices.has_same_bytes(&others.indices) && own.values.has_same_bytes(&others.values)
            }
            (own, others) => own.is_none() && others.is_none(),
        };
        let shape = |it: &Self| (it.count, it.element, it.normalized);
        shape(self) == shape(other) && same_dense() && same_sparse()
    }

    pub(crate) fn read_integers(&self) -> Result<Vec<u32>> {
        if self.element.scalar == Scalar::F32 || self.components() != 1 {
            fail!(Damaged, "accessor {}: it does not hold single integers", self.index);
        }
        self.read(|bits| bits)
    }

    fn read<T: Clone + Default>(&self, convert: impl Fn(u32) -> T + Copy) -> Result<Vec<T>> {
        self.decode(convert).map_err(|error| error.within(format_args!("accessor {}", self.index)))
    }

    fn decode<T: Clone + Default>(&self, convert: impl Fn(u32) -> T + Copy) -> Result<Vec<T>> {
        // Before allocating, since the count of an accessor with a missing buffer is bounded by nothing.
        let dense = self.dense.as_ref().map_err(Error::clone)?.as_ref().map(Span::elements).transpose()?;
        let width = self.components();
        let mut numbers = vec![T::default(); self.count * width];
        for (bytes, into) in dense.into_iter().flatten().zip(numbers.chunks_exact_mut(width)) {
            self.element.decode(bytes, into, convert);
        }
        if let Some(sparse) = &self.sparse {
            for (index, bytes) in sparse.indices.elements()?.zip(sparse.values.elements()?) {
                let index = sparse.index_type.bits(index) as usize;
                if index >= self.count {
                    fail!(Damaged, "sparse index {index} is past its {} elements", self.count);
                }
                self.element.decode(bytes, &mut numbers[index * width..][..width], convert);
            }
        }
        Ok(numbers)
    }
}
