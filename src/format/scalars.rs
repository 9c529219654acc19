//! How versions, ranks, vectors, IDs and keys are spelled.

use std::fmt;

use serde::de::{self, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

use super::strict::with_str;
use crate::base::{Result, fail};
use crate::identity::Id;
use crate::layer::{Anchor, Attr, FieldKey, Floats};
use crate::schema::Value;

/// The format version. It reads only as the current one.
pub struct Version(pub u32);

impl Version {
    pub const CURRENT: u32 = 2;

    pub fn check(found: u64) -> Result<()> {
        if found > Self::CURRENT.into() {
            fail!(TooNew, "it has format version {found}, and this library reads up to version {}", Self::CURRENT);
        }
        if found == 0 {
            fail!(Damaged, "there is no format version 0");
        }
        Ok(())
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u32(self.0)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let found = u64::deserialize(input)?;
        Self::check(found).map(|()| Version(found as u32)).map_err(de::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Rank(pub f64);

impl Serialize for Rank {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        // Comparing bits keeps the negative zero, which sorts before the positive one.
        if whole.unsigned_abs() <= 1 << 53 && (whole as f64).to_bits() == self.0.to_bits() {
            return out.serialize_i64(whole);
        }
        out.serialize_f64(self.0)
    }
}

pub struct Vector<const N: usize>(pub Floats<N>);

impl<const N: usize> Serialize for Vector<N> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.0.map(Value::from_f32))
    }
}

impl<'de, const N: usize> Deserialize<'de> for Vector<N> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_seq(VectorVisitor)
    }
}

struct VectorVisitor<const N: usize>;

impl<'de, const N: usize> de::Visitor<'de> for VectorVisitor<N> {
    type Value = Vector<N>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{N} numbers that fit a 32-bit float")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Vector<N>, A::Error> {
        let wrong = || de::Error::custom(format_args!("expected {}", &self as &dyn de::Expected));
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = match input.next_element()? {
                Some(Value::Int(whole)) => whole as f32,
                Some(Value::Float(wide)) if (wide as f32).is_finite() == wide.is_finite() => wide as f32,
                _ => return Err(wrong()),
            };
        }
        match input.next_element::<de::IgnoredAny>()? {
            Some(_) => Err(wrong()),
            None => Ok(Vector(Floats(numbers))),
        }
    }
}

/// Something that both forms hold as a string.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelled<T>(pub T);

pub trait Spelling: Sized {
    fn spell(&self) -> String;
    fn parse(text: &str) -> Result<Self>;
}

/// The key of an entry that sets it.
impl Spelling for Attr {
    fn spell(&self) -> String {
        match self {
            Attr::Name => "name".into(),
            Attr::Visible => "visible".into(),
            Attr::Translation => "translation".into(),
            Attr::Rotation => "rotation".into(),
            Attr::Scale => "scale".into(),
            Attr::Parent => "parent".into(),
            Attr::Position => "order".into(),
            Attr::Removed => "removed".into(),
            Attr::Field(key) => format!("fields/{key}"),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        match (text.strip_prefix("fields/"), Attr::PLAIN.into_iter().find(|attr| attr.spell() == text)) {
            (Some(key), _) => key.parse().map(Attr::Field),
            (None, Some(attr)) => Ok(attr),
            (None, None) => fail!(InvalidArgument, "{text:?} is nothing that an entry can set"),
        }
    }
}

impl Spelling for Id {
    fn spell(&self) -> String {
        self.to_string()
    }

    fn parse(text: &str) -> Result<Self> {
        text.parse()
    }
}

impl Spelling for FieldKey {
    fn spell(&self) -> String {
        self.to_string()
    }

    fn parse(text: &str) -> Result<Self> {
        text.parse()
    }
}

impl Spelling for Anchor {
    fn spell(&self) -> String {
        match self {
            Anchor::Start => "start".into(),
            Anchor::After(sibling) => sibling.to_string(),
            Anchor::End => unreachable!("the end is written by leaving `after` out"),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        match Uuid::try_parse(text) {
            Ok(sibling) => Ok(Anchor::After(sibling)),
            Err(_) if text == "start" => Ok(Anchor::Start),
            Err(_) => fail!(Damaged, "`after` must be \"start\" or a UUID, not {text:?}"),
        }
    }
}

impl<T: Spelling> fmt::Debug for Spelled<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.spell().fmt(out)
    }
}

impl<T: Spelling> Serialize for Spelled<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.0.spell())
    }
}

impl<'de, T: Spelling> Deserialize<'de> for Spelled<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        with_str(input, T::parse).map(Spelled)
    }
}
