use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, Str, fail};

/// What a field holds. Its text form, such as `array<vec3>`, is how hosts and files spell it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Kind {
    Bool,
    Int {
        signed: bool,
        bytes: u8,
    },
    F32,
    F64,
    /// Two to four `f32`.
    Vector(u8),
    Quat,
    Uuid,
    String,
    Ref,
    Prefab,
    Asset,
    /// An instanced struct: a value of any registered struct, or nothing.
    Any,
    Bag,
    /// A registered struct or enum.
    Named(Str),
    Fixed(Arc<Kind>, u32),
    Array(Arc<Kind>),
    List(Arc<Kind>),
}

const SIMPLE: [(&str, Kind); 22] = [
    ("bool", Kind::Bool),
    ("i8", Kind::Int { signed: true, bytes: 1 }),
    ("i16", Kind::Int { signed: true, bytes: 2 }),
    ("i32", Kind::Int { signed: true, bytes: 4 }),
    ("i64", Kind::Int { signed: true, bytes: 8 }),
    ("u8", Kind::Int { signed: false, bytes: 1 }),
    ("u16", Kind::Int { signed: false, bytes: 2 }),
    ("u32", Kind::Int { signed: false, bytes: 4 }),
    ("u64", Kind::Int { signed: false, bytes: 8 }),
    ("f32", Kind::F32),
    ("f64", Kind::F64),
    ("vec2", Kind::Vector(2)),
    ("vec3", Kind::Vector(3)),
    ("vec4", Kind::Vector(4)),
    ("quat", Kind::Quat),
    ("uuid", Kind::Uuid),
    ("string", Kind::String),
    ("ref", Kind::Ref),
    ("prefab", Kind::Prefab),
    ("asset", Kind::Asset),
    ("any", Kind::Any),
    ("bag", Kind::Bag),
];

const DEEPEST_KIND: usize = 8;

impl Kind {
    /// The kind inside all arrays and lists.
    pub fn innermost(&self) -> &Kind {
        match self {
            Kind::Fixed(element, _) | Kind::Array(element) | Kind::List(element) => element.innermost(),
            _ => self,
        }
    }

    /// The kind of what an index names in it.
    pub fn indexed(&self) -> Option<&Kind> {
        match self {
            Kind::Fixed(element, _) | Kind::Array(element) | Kind::List(element) => Some(element),
            Kind::Vector(_) | Kind::Quat => Some(&Kind::F32),
            _ => None,
        }
    }

    /// As `indexed`, unless it has no room for that index, or is a list, whose elements go by identity.
    pub fn element_at(&self, index: u16) -> Option<&Kind> {
        let length = match self {
            Kind::Fixed(_, length) => *length as usize,
            Kind::Array(_) => usize::MAX,
            _ => self.float_count()?,
        };
        self.indexed().filter(|_| usize::from(index) < length)
    }

    pub fn type_name(&self) -> Option<&Str> {
        match self.innermost() {
            Kind::Named(name) => Some(name),
            _ => None,
        }
    }

    pub fn with_type_name(&self, name: &Str) -> Kind {
        match self {
            Kind::Named(_) => Kind::Named(name.clone()),
            Kind::Fixed(element, length) => Kind::Fixed(element.with_type_name(name).into(), *length),
            Kind::Array(element) => Kind::Array(element.with_type_name(name).into()),
            Kind::List(element) => Kind::List(element.with_type_name(name).into()),
            _ => self.clone(),
        }
    }

    /// Whether a struct holds it as an 8-byte handle to a shared value.
    pub fn is_on_heap(&self) -> bool {
        matches!(self, Kind::String | Kind::Any | Kind::Bag | Kind::Array(_) | Kind::List(_))
    }

    pub fn float_count(&self) -> Option<usize> {
        match self {
            Kind::Vector(count) => Some(usize::from(*count)),
            Kind::Quat => Some(4),
            _ => None,
        }
    }

    fn parse(text: &str, depth: usize) -> Option<Kind> {
        let inner = |text| Self::parse(text, depth.checked_sub(1)?).map(Arc::new);
        if let Some((_, kind)) = SIMPLE.iter().find(|(name, _)| *name == text) {
            return Some(kind.clone());
        }
        if let Some((element, length)) = text.strip_suffix(']').and_then(|text| text.rsplit_once('[')) {
            return Some(Kind::Fixed(inner(element)?, length.parse().ok().filter(|length| *length > 0)?));
        }
        match text.strip_suffix('>').and_then(|text| text.split_once('<')) {
            Some(("array", element)) => Some(Kind::Array(inner(element)?)),
            Some(("list", element)) => Some(Kind::List(inner(element)?)),
            _ => is_type_name(text).then(|| Kind::Named(text.into())),
        }
    }
}

/// Dots and colons are allowed, for namespaces.
pub(super) fn is_type_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.:-+".contains(c))
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::parse(text, DEEPEST_KIND) {
            Some(kind) => Ok(kind),
            None => {
                fail!(InvalidArgument, "{text:?} is not a field kind, such as i32, vec3, Stats, f32[4] or array<ref>")
            }
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Named(name) => out.write_str(name),
            Kind::Fixed(element, length) => write!(out, "{element}[{length}]"),
            Kind::Array(element) => write!(out, "array<{element}>"),
            Kind::List(element) => write!(out, "list<{element}>"),
            _ => out.write_str(SIMPLE.iter().find(|(_, kind)| kind == self).map_or("", |(name, _)| name)),
        }
    }
}

impl TryFrom<String> for Kind {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.to_string()
    }
}
