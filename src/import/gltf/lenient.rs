//! JSON values, in every spelling that exporters use for them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Unexpected, Visitor};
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
        Ok(Self(match serde_json::Value::deserialize(input)? {
            serde_json::Value::String(text) => text,
            serde_json::Value::Number(number) => number.to_string(),
            _ => String::new(),
        }))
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
    let mut items = Vec::new();
    for_each(input, |item| items.push(item))?;
    Ok(items)
}

pub fn for_each<'de, D, T>(input: D, take: impl FnMut(T)) -> Result<(), D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Listed,
{
    input.deserialize_any(Items { take, item: PhantomData })
}

struct Items<T, F> {
    take: F,
    item: PhantomData<T>,
}

impl<'de, T: Deserialize<'de> + Listed, F: FnMut(T)> Visitor<'de> for Items<T, F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "an array with one object for each {}", T::WHAT)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        for index in 0usize.. {
            match items.next_element() {
                Ok(Some(item)) => (self.take)(item),
                Ok(None) => break,
                Err(cause) => return Err(de::Error::custom(format_args!("{} {index}: {cause}", T::WHAT))),
            }
        }
        Ok(())
    }
}
