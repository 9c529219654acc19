use std::ops::{AddAssign, SubAssign};

use super::{Result, fail};

/// Caps on what input may make the library do. Each is checked before the memory is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub file_bytes: u64,
    pub json_depth: u32,
    pub prefab_nesting: u32,
    /// Objects in one collection, once instances and shared nodes are expanded.
    pub objects: u64,
    /// The bytes of one collection, as `Size` counts them.
    pub bytes: u64,
}

/// How much a collection, or an instance in it, holds. It follows from the layers alone and is the same on every
/// platform, so what fits the limits when it is saved fits them when it is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// With those that are removed or dormant.
    pub objects: u64,
    /// Rows and stored values, and a fixed amount for each block and record.
    pub bytes: u64,
}

impl Size {
    pub fn of_bytes(bytes: u64) -> Self {
        Self { objects: 0, bytes }
    }

    pub fn times(self, count: usize) -> Self {
        Self { objects: self.objects.saturating_mul(count as u64), bytes: self.bytes.saturating_mul(count as u64) }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        (self.objects, self.bytes) =
            (self.objects.saturating_add(other.objects), self.bytes.saturating_add(other.bytes));
    }
}

impl SubAssign for Size {
    fn sub_assign(&mut self, other: Self) {
        (self.objects, self.bytes) = (self.objects - other.objects, self.bytes - other.bytes);
    }
}

impl Limits {
    pub const DEFAULT: Self =
        Self { file_bytes: 1 << 30, json_depth: 100, prefab_nesting: 64, objects: 4_000_000, bytes: u64::MAX };

    /// The parsers recurse on JSON depth, so a host cannot raise it past this.
    pub const DEEPEST_JSON: u32 = 120;

    pub fn check_size(&self, Size { objects, bytes }: Size) -> Result<()> {
        if objects > self.objects {
            fail!(Limit, "the collection would hold {objects} objects, and the limit is {}", self.objects);
        }
        if bytes > self.bytes {
            fail!(Limit, "the collection would hold {bytes} bytes, and the limit is {}", self.bytes);
        }
        Ok(())
    }

    pub fn check_nesting(&self, depth: u32) -> Result<()> {
        if depth > self.prefab_nesting {
            fail!(Limit, "it would nest {depth} prefabs deep, and the limit is {}", self.prefab_nesting);
        }
        Ok(())
    }

    pub fn check_file_size(&self, bytes: u64) -> Result<()> {
        if bytes > self.file_bytes {
            fail!(Limit, "it holds {bytes} bytes, and the file size limit is {}", self.file_bytes);
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
