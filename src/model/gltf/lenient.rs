//! JSON values, in every spelling that exporters use for them.

use std::fmt;

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::value::RawValue;

/// A count, size or index. `3.0` is as good as `3`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Whole(pub u32);

impl Whole {
    pub fn size(self) -> usize {
        self.0 as usize
    }
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        whole(f64::deserialize(input)?).map(Self)
    }
}

fn whole<E: de::Error>(number: f64) -> Result<u32, E> {
    if f64::from(number as u32) != number {
        return Err(E::invalid_value(Unexpected::Other(&number.to_string()), &"a whole number from 0 to 4294967295"));
    }
    Ok(number as u32)
}

pub fn indices(list: Option<Vec<Whole>>) -> Vec<u32> {
    list.unwrap_or_default().into_iter().map(|index| index.0).collect()
}

/// An index that may be absent, null or -1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link(pub Option<u32>);

impl<'de> Deserialize<'de> for Link {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Option::<f64>::deserialize(input)?.filter(|&number| number != -1.0).map(whole).transpose().map(Self)
    }
}

/// Text, where a number stands for its digits and null for none.
#[derive(Clone, Debug, Default)]
pub struct Name(pub String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(NameVisitor).map(Self)
    }
}

struct NameVisitor;

impl<'de> Visitor<'de> for NameVisitor {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_u64<E>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_i64<E>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_f64<E>(self, number: f64) -> Result<String, E> {
        Ok(serde_json::Value::from(number).to_string())
    }

    fn visit_unit<E>(self) -> Result<String, E> {
        Ok(String::new())
    }

    fn visit_bool<E>(self, _: bool) -> Result<String, E> {
        Ok(String::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<String, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| String::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<String, A::Error> {
        IgnoredAny.visit_map(members).map(|_| String::new())
    }
}

/// Reads an array of a fixed length, or null, straight into its place.
pub struct Floats<'a> {
    pub into: &'a mut [f32],
    pub if_null: &'a [f32],
}

impl<'de> DeserializeSeed<'de> for Floats<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Floats<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "an array of length {}", self.into.len())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.into.copy_from_slice(self.if_null);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for index in 0..self.into.len() {
            match items.next_element()? {
                Some(number) => self.into[index] = number,
                None => return Err(de::Error::invalid_length(index, &self)),
            }
        }
        Ok(())
    }
}

/// Any value, kept as its JSON text.
#[derive(Clone, Debug, Default)]
pub struct Json(pub String);

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(<&RawValue>::deserialize(input)?.get().to_owned()))
    }
}

/// The keys, with their quotes, and the values of an object, in order and as they are written.
pub struct Members<'a>(pub Vec<(&'a str, &'a str)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((key.get(), value.get()));
        }
        Ok(self)
    }
}

/// Something that a file lists, with the word that messages use for it.
pub trait Listed {
    const WHAT: &str;
}

/// Reads an array, or null, and says in an error which item it was.
pub fn list<'de, D, T>(input: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Listed,
{
    collect::<_, Plain<T>>(input, T::WHAT, Plain(Vec::new())).map(|plain| plain.0)
}

struct Plain<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for &mut Plain<T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        T::deserialize(input).map(|item| self.0.push(item))
    }
}

/// As `list`, for a collector that reads each item itself.
pub fn collect<'de, D, C>(input: D, what: &'static str, collector: C) -> Result<C, D::Error>
where
    D: Deserializer<'de>,
    for<'a> &'a mut C: DeserializeSeed<'de>,
{
    input.deserialize_any(Items { what, collector })
}

struct Items<C> {
    what: &'static str,
    collector: C,
}

impl<'de, C> Visitor<'de> for Items<C>
where
    for<'a> &'a mut C: DeserializeSeed<'de>,
{
    type Value = C;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "an array with one entry for each {}", self.what)
    }

    fn visit_unit<E>(self) -> Result<C, E> {
        Ok(self.collector)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<C, A::Error> {
        for index in 0usize.. {
            match items.next_element_seed(&mut self.collector) {
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(cause) => return Err(de::Error::custom(format_args!("{} {index}: {cause}", self.what))),
            }
        }
        Ok(self.collector)
    }
}
