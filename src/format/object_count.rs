//! Counts the objects of a large file without building them, so that one past the limit costs little to refuse.

use std::fmt;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::binary::{self, Content};
use super::json;
use crate::base::{Limits, Result, fail};

/// An object takes at least its UUID and the key `id`, in binary or in text.
const SMALLEST_BINARY_OBJECT: u64 = 22;
const SMALLEST_TEXT_OBJECT: u64 = 40;

#[derive(Deserialize)]
struct Objects {
    objects: Count,
}

#[derive(Deserialize)]
struct Counted {
    id: Option<IgnoredAny>,
    #[serde(rename = "type")]
    ty: Option<IgnoredAny>,
}

struct Count(u64);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(Count(0))
    }
}

impl<'de> Visitor<'de> for Count {
    type Value = Count;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of entries")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Count, A::Error> {
        while let Some(Counted { id, ty }) = input.next_element()? {
            self.0 += u64::from(id.is_some() && ty.is_none());
        }
        Ok(self)
    }
}

/// Any other fault of the file is left for the full reader to name.
pub fn check(bytes: &[u8], limits: &Limits) -> Result<()> {
    let (size, is_binary) = (bytes.len() as u64, Content::of(bytes).is_some());
    limits.check_file_size(size)?;
    if size / if is_binary { SMALLEST_BINARY_OBJECT } else { SMALLEST_TEXT_OBJECT } <= limits.objects {
        return Ok(());
    }
    let counted = match is_binary {
        true => binary::read(bytes, limits).ok(),
        false => serde_json::from_str(&json::decode(bytes)?).ok(),
    };
    match counted {
        Some(Objects { objects: Count(objects) }) if objects > limits.objects => {
            fail!(Limit, "it holds {objects} objects, and the limit is {}", limits.objects)
        }
        _ => Ok(()),
    }
}
