//! What a type or a field tells an inspector. Attributes change no value.

use std::collections::BTreeMap;

use super::Value;
use crate::base::{Result, Str, fail};

/// By name. A few have a fixed meaning, and any other is the host's own.
pub type Attributes = BTreeMap<Str, Value>;

pub fn parse_attributes(json: &str) -> Result<Attributes> {
    match Value::from_json(json)?.entries() {
        Some(entries) => Ok(entries.clone()),
        None => fail!(InvalidArgument, "the attributes must be a JSON object"),
    }
}

/// The ends of a "range".
pub fn range_in(value: &Value) -> Option<(f64, f64)> {
    let number = |value: &Value| match *value {
        Value::Int(whole) => Some(whole as f64),
        Value::Float(number) => Some(number),
        _ => None,
    };
    let [least, most] = value.elements()?[..] else { return None };
    number(least).zip(number(most)).filter(|(least, most)| least <= most)
}

pub(super) fn check_attributes(attributes: &Attributes) -> Result<()> {
    for (name, value) in attributes {
        let wanted = match (&**name, value) {
            ("tooltip" | "unit", Value::Text(_)) | ("color" | "hidden", Value::Bool(_)) => continue,
            ("range", _) if range_in(value).is_none() => "[least, most]",
            ("tooltip" | "unit", _) => "a string",
            ("color" | "hidden", _) => "true or false",
            _ => continue,
        };
        fail!(InvalidArgument, "the attribute {name:?} is {value}; it must be {wanted}");
    }
    Ok(())
}
