//! Errors in a file that parsed. Their line is looked up only once they happen, so loading keeps no positions.

use std::collections::HashMap;
use std::fmt::{self, Display};

use serde_json::value::RawValue;

use crate::base::{Error, ErrorKind, text};

pub struct Fault {
    error: Error,
    /// The keys and indices that lead to it, with slashes between them.
    path: String,
}

impl Fault {
    pub fn new(path: impl Display, error: Error) -> Self {
        Self { error, path: path.to_string() }
    }

    pub fn damaged(path: impl Display, message: impl Into<String>) -> Self {
        Self::new(path, Error::new(ErrorKind::Damaged, message))
    }

    pub fn without_line(self) -> Error {
        Error::new(self.error.kind, text::printable(&self.error.message))
    }

    /// Gives the line of the last part of the path that `source` has.
    pub fn with_line(self, source: &str) -> Error {
        let mut found = source.trim_start();
        for step in self.path.split('/') {
            let Some(inner) = child(found, step) else { break };
            found = inner;
        }
        let line = text::line_at(source.as_bytes(), found.as_ptr().addr() - source.as_ptr().addr());
        self.without_line().within(format_args!("line {line}"))
    }
}

fn child<'a>(json: &'a str, step: &str) -> Option<&'a str> {
    let raw = if json.starts_with('[') {
        *serde_json::from_str::<Vec<&RawValue>>(json).ok()?.get(step.parse::<usize>().ok()?)?
    } else {
        *serde_json::from_str::<HashMap<String, &RawValue>>(json).ok()?.get(step)?
    };
    Some(raw.get())
}

/// Where an entry stands: its index in `objects`, and then in `overrides` and `components`.
#[derive(Clone, Copy)]
pub struct Place {
    pub object: usize,
    pub member: Option<usize>,
    pub component: Option<usize>,
}

impl Place {
    pub fn fault(self, key: &str, message: impl Into<String>) -> Fault {
        Fault::damaged(format_args!("{self}/{key}"), message)
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "objects/{}", self.object)?;
        self.member.iter().try_for_each(|index| write!(out, "/overrides/{index}"))?;
        self.component.iter().try_for_each(|index| write!(out, "/components/{index}"))
    }
}
