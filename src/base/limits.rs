use super::{Result, fail};

/// Caps on what input may make the library do. Each is checked before the memory is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub file_bytes: u64,
    pub json_depth: u32,
    pub prefab_nesting: u32,
    /// Objects in one collection, once instances and shared nodes are expanded.
    pub objects: u64,
}

impl Limits {
    /// The parsers recurse on JSON depth, so a host cannot raise it past this.
    pub const DEEPEST_JSON: u32 = 120;

    pub fn check_file_size(&self, bytes: u64) -> Result<()> {
        if bytes > self.file_bytes {
            fail!(Limit, "it holds {bytes} bytes, and the file size limit is {}", self.file_bytes);
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_bytes: 1 << 30, json_depth: 100, prefab_nesting: 64, objects: 4_000_000 }
    }
}
