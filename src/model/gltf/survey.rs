//! Holds JSON against the limits before it is parsed.
//!
//! Going through it a byte at a time costs half as much as parsing it, so a first look takes a block at a time,
//! and only a file that comes near a limit is examined exactly.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::base::{Limits, Result, fail, memory, text};

/// About what one JSON object takes once it is parsed, and again as part of a document.
const BYTES_FOR_AN_OBJECT: u64 = 768;

pub fn check_limits(json: &str, limits: &Limits) -> Result<()> {
    let Survey { depth_bound, objects } = Survey::of(json.as_bytes());
    if depth_bound > limits.json_depth.into() {
        text::check_json_depth(json, limits)?;
    }
    // Three bytes of JSON can make a part of a few hundred, so parts are counted before any is made.
    if objects > limits.objects {
        let nodes = serde_json::from_str::<Counted>(json).map_or(0, |counted| counted.nodes.len() as u64);
        if nodes > limits.objects {
            fail!(Limit, "it has {nodes} nodes, and the limit is {} objects", limits.objects);
        }
        let (others, most) = (objects.saturating_sub(nodes), limits.objects.max(Limits::default().objects));
        if others > most {
            fail!(Limit, "it has {others} JSON objects besides its nodes, and the limit is {most}");
        }
    }
    memory::check(2 * json.len() as u64 + objects * BYTES_FOR_AN_OBJECT)
}

#[derive(Deserialize)]
struct Counted {
    nodes: Vec<IgnoredAny>,
}

struct Survey {
    /// No less than the deepest nesting, and at most one block more.
    depth_bound: u64,
    objects: u64,
}

const BLOCK: usize = 64;

/// A word holds eight lanes of one byte. Multiplying by this makes each the sum of itself and those before it.
const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Setting this bit turns a square bracket into a brace.
const BRACE_BIT: u64 = ONES * (b'{' ^ b'[') as u64;

impl Survey {
    fn of(json: &[u8]) -> Self {
        let (blocks, rest) = json.as_chunks::<BLOCK>();
        let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b' '));
        let mut survey = Self { depth_bound: 0, objects: 0 };
        let (mut depth, mut in_string, mut escaped) = (0, 0, false);
        for block in blocks.iter().chain([&last]) {
            let (mut objects, mut opened, mut closed) = (0, 0, 0);
            for bytes in block.as_chunks().0 {
                let mut word = u64::from_le_bytes(*bytes);
                if escaped || lanes_with(word, b'\\') != 0 {
                    (word, escaped) = without_escapes(*bytes, escaped);
                }
                // A lane is inside a string when an odd number of quotes lead up to it.
                let inside = (lanes_with(word, b'"').wrapping_mul(ONES) ^ in_string) & ONES;
                in_string = (inside >> 56) * ONES;
                let opening = lanes_with(word | BRACE_BIT, b'{') & !inside;
                objects += opening & (word >> BRACE_BIT.trailing_zeros());
                opened += opening;
                closed += lanes_with(word | BRACE_BIT, b'}') & !inside;
            }
            survey.objects += sum_of_lanes(objects);
            depth += sum_of_lanes(opened);
            survey.depth_bound = survey.depth_bound.max(depth);
            depth = depth.saturating_sub(sum_of_lanes(closed));
        }
        survey
    }
}

/// One in each lane that holds this byte, and zero in the others. A build for size would not vectorize a loop.
#[inline(always)]
fn lanes_with(word: u64, byte: u8) -> u64 {
    const LOW_BITS: u64 = ONES * 0x7F;
    let difference = word ^ (ONES * u64::from(byte));
    (!(((difference & LOW_BITS) + LOW_BITS) | difference) >> 7) & ONES
}

fn sum_of_lanes(lanes: u64) -> u64 {
    lanes.wrapping_mul(ONES) >> 56
}

/// The word with each escaped byte blank, and whether the next word starts with one.
fn without_escapes(mut bytes: [u8; 8], mut escaped: bool) -> (u64, bool) {
    for byte in &mut bytes {
        if escaped {
            *byte = b' ';
        }
        escaped = *byte == b'\\';
    }
    (u64::from_le_bytes(bytes), escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_do_not_count_wherever_the_words_end() {
        for padding in 0..=BLOCK {
            let json = format!(r#"{}{{"a{{[\"{{\\":[{{"é]}}":[]}},{{}}],"\\\"[":{{}}}}"#, " ".repeat(padding));
            let far_apart = json.replace([':', ','], &" ".repeat(BLOCK));
            assert_eq!(Survey::of(json.as_bytes()).objects, 4, "{json}");
            assert_eq!(Survey::of(far_apart.as_bytes()).depth_bound, 4, "{far_apart}");
        }
    }
}
