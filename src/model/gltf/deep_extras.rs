//! Empties the extras that nest deeper than the limit, so that a tool's private data does not cost the whole model.

use serde_json::value::RawValue;

use super::Warnings;
use crate::base::{Limits, text};

/// `None` if no extras are too deep, or if the host has lowered the limit and so asks for such a file to be refused.
pub fn without_deep_extras(json: &str, limits: &Limits, warnings: &mut Warnings) -> Option<String> {
    if limits.json_depth < Limits::DEFAULT.json_depth {
        return None;
    }
    let (mut shallow, mut copied, mut at, mut depth) = (String::new(), 0, 0, 0u32);
    while let Some(byte) = json.as_bytes().get(at) {
        let start = at;
        at += if *byte == b'"' { first_value(&json[at..])?.len() } else { 1 };
        match &json.as_bytes()[start..at] {
            b"[" | b"{" => depth += 1,
            b"]" | b"}" => depth = depth.checked_sub(1)?,
            b"\"extras\"" => {
                let Some(rest) = json[at..].trim_ascii_start().strip_prefix(':') else { continue };
                let (start, extras) = (json.len() - rest.trim_ascii_start().len(), first_value(rest)?);
                at = start + extras.len();
                let room = Limits { json_depth: limits.json_depth.checked_sub(depth)?, ..*limits };
                if text::check_json_depth(extras, &room).is_err() {
                    // The line breaks stay, for the line numbers of errors.
                    shallow.extend([&json[copied..start], "{}"].into_iter().chain(extras.matches('\n')));
                    copied = at;
                }
            }
            _ => {}
        }
    }
    if copied == 0 {
        return None;
    }
    warnings
        .add(format_args!("extras that nest deeper than the JSON depth limit of {} are emptied", limits.json_depth));
    Some(shallow + &json[copied..])
}

/// Skipping a value takes no stack, however deep it is.
fn first_value(text: &str) -> Option<&str> {
    Some(serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().next()?.ok()?.get())
}
