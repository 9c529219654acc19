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

impl Survey {
    fn of(json: &[u8]) -> Self {
        let (blocks, rest) = json.as_chunks::<BLOCK>();
        let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b' '));
        let mut survey = Self { depth_bound: 0, objects: 0 };
        let (mut depth, mut in_string, mut escaped) = (0, 0, false);
        for &(mut block) in blocks.iter().chain([&last]) {
            if block.iter().fold(escaped, |found, &byte| found | (byte == b'\\')) {
                blank_escapes(&mut block, &mut escaped);
            }
            // A lane is outside strings when an even number of quotes lead up to it.
            let mut outside = lanes_where(&block, |byte| byte == b'"');
            for word in &mut outside {
                let inside = (word.wrapping_mul(ONES) ^ in_string) & ONES;
                (*word, in_string) = (!inside, (inside >> 56) * ONES);
            }
            let count = |lanes: [u64; BLOCK / 8]| {
                let sums: u64 = lanes.iter().zip(&outside).map(|(lanes, outside)| lanes & outside).sum();
                sums.wrapping_mul(ONES) >> 56
            };
            survey.objects += count(lanes_where(&block, |byte| byte == b'{'));
            depth += count(lanes_where(&block, |byte| matches!(byte, b'{' | b'[')));
            survey.depth_bound = survey.depth_bound.max(depth);
            depth = depth.saturating_sub(count(lanes_where(&block, |byte| matches!(byte, b'}' | b']'))));
        }
        survey
    }
}

/// One in the lane of each byte that passes the test, and zero in the others.
fn lanes_where(block: &[u8; BLOCK], test: impl Fn(u8) -> bool) -> [u64; BLOCK / 8] {
    let mut lanes = *block;
    for byte in &mut lanes {
        *byte = test(*byte).into();
    }
    bytemuck::cast::<_, [u64; BLOCK / 8]>(lanes).map(u64::from_le)
}

fn blank_escapes(block: &mut [u8], escaped: &mut bool) {
    for byte in block {
        if *escaped {
            *byte = b' ';
        }
        *escaped = *byte == b'\\';
    }
}
