//! Rewrites JSON that the parser refuses, but whose meaning is clear. Only a file that has failed to parse pays for it.
//! Every line keeps its number, for the errors that remain.

use std::fmt::Write;

use hashbrown::HashMap;
use serde_json::value::RawValue;

use super::lenient::Members;
use crate::model::document::validate::brief;
use crate::model::document::warnings::Warnings;

/// The reader interprets nothing that is nested deeper, and each level costs another pass over its text.
const DEEPEST: usize = 10;

/// The keys whose values reach the host as they were written.
const VERBATIM: [&str; 4] = ["extras", "materials", "samplers", "textures"];

/// `None` if there is nothing to mend, or if it is not JSON even then.
pub fn mend(json: &str, warnings: &mut Warnings) -> Option<String> {
    let (text, has_bad_strings) = mend_strings(json);
    let root = serde_json::from_str::<&RawValue>(&text).ok()?;
    let mut mender = Mender { source: &text, mended: String::new(), copied: 0, repeated_key: None, has_clamped: false };
    mender.value(root.get(), 0)?;
    if has_bad_strings {
        warnings.add("a string holds a bare control character or half of a surrogate pair, which was mended");
    }
    if let Some(key) = &mender.repeated_key {
        warnings.add(format_args!("an object repeats a key, such as {key:?}; the last value counts"));
    }
    if mender.has_clamped {
        warnings.add("a number is too large for a 32-bit float; the largest float stands in");
    }
    (has_bad_strings || mender.copied > 0).then(|| mender.mended + &text[mender.copied..])
}

/// Escapes control characters, and replaces lone surrogates. Also says whether there were any.
fn mend_strings(json: &str) -> (String, bool) {
    let (mut mended, mut rest, mut in_string, mut has_changed) =
        (String::with_capacity(json.len()), json, false, false);
    while let Some(first) = rest.chars().next() {
        let (length, is_sound) = match (first, escaped_unit(rest)) {
            (_, Some(0xD800..0xDC00)) if matches!(escaped_unit(&rest[6..]), Some(0xDC00..0xE000)) => (12, true),
            (_, Some(unit)) => (6, !(0xD800..0xE000).contains(&unit)),
            ('\\', None) => (rest.ceil_char_boundary(2), true),
            // A line break in a string more likely means a missing quote.
            _ => (first.len_utf8(), !in_string || first >= ' ' || first == '\n'),
        };
        if is_sound {
            mended.push_str(&rest[..length]);
        } else {
            _ = write!(mended, "\\u{:04x}", if first == '\\' { 0xFFFD } else { first as u32 });
            has_changed = true;
        }
        in_string ^= first == '"';
        rest = &rest[length..];
    }
    (mended, has_changed)
}

/// The UTF-16 unit of the `\u` escape that the text starts with.
fn escaped_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

/// Drops the members that a later one overrides, as the glTF specification asks, and clamps numbers to `f32`.
struct Mender<'a> {
    source: &'a str,
    mended: String,
    /// How much of `source` has been dealt with.
    copied: usize,
    repeated_key: Option<String>,
    has_clamped: bool,
}

impl Mender<'_> {
    /// `text` is a part of `source`.
    fn value(&mut self, text: &str, depth: usize) -> Option<()> {
        match text.bytes().next()? {
            b'{' if depth < DEEPEST => self.object(text, depth)?,
            b'[' if depth < DEEPEST => {
                for item in serde_json::from_str::<Vec<&RawValue>>(text).ok()? {
                    self.value(item.get(), depth + 1)?;
                }
            }
            b'-' | b'0'..=b'9' => {
                let (number, start) = (text.parse::<f32>().ok()?, self.offset_of(text));
                if number.is_infinite() {
                    self.replace(start, start + text.len(), &format!("{:e}", f32::MAX.copysign(number)));
                    self.has_clamped = true;
                }
            }
            _ => {}
        }
        Some(())
    }

    fn object(&mut self, text: &str, depth: usize) -> Option<()> {
        let Members(members) = serde_json::from_str(text).ok()?;
        let keys: Vec<String> = members.iter().map(|(key, _)| serde_json::from_str(key).ok()).collect::<Option<_>>()?;
        let last: HashMap<&String, usize> = keys.iter().zip(0..).collect();
        for (at, (key, (spelling, value))) in keys.iter().zip(&members).enumerate() {
            if last[key] != at {
                let (start, end) = (self.offset_of(spelling), self.offset_of(members[at + 1].0));
                self.replace(start, end, &"\n".repeat(self.source[start..end].matches('\n').count()));
                self.repeated_key.get_or_insert_with(|| brief(key).to_owned());
            } else if !VERBATIM.contains(&key.as_str()) {
                self.value(value, depth + 1)?;
            }
        }
        Some(())
    }

    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.as_ptr().addr()
    }

    fn replace(&mut self, start: usize, end: usize, text: &str) {
        self.mended.extend([&self.source[self.copied..start], text]);
        self.copied = end;
    }
}
