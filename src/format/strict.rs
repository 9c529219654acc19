//! Readers that are stricter than serde's own: no key is dropped, and an error is raised on its own line.

use std::collections::{BTreeMap, btree_map};
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;

use serde::de::value::{Error as PlainError, StrDeserializer};
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// Parses a string while the input still stands on it. Afterwards, an error could be blamed on the next line.
pub fn with_str<'de, D: Deserializer<'de>, T, E: Display>(
    input: D,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, D::Error> {
    struct Parser<T, E>(fn(&str) -> Result<T, E>);

    impl<T, E: Display> Visitor<'_> for Parser<T, E> {
        type Value = T;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a string")
        }

        fn visit_str<F: de::Error>(self, text: &str) -> Result<T, F> {
            self.0(text).map_err(F::custom)
        }
    }

    input.deserialize_str(Parser(parse))
}

/// A type that reads itself from a string, through `with_str`.
#[derive(Serialize)]
#[serde(transparent)]
pub struct InPlace<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for InPlace<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        with_str(input, |text| T::deserialize(StrDeserializer::<PlainError>::new(text))).map(InPlace)
    }
}

/// A map that refuses a key that comes twice, however it is spelled.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Unique<K, V>(pub BTreeMap<K, V>);

impl<K, V> Unique<K, V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<K, V> Default for Unique<K, V> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<'de, K: Deserialize<'de> + Ord + Debug, V: Deserialize<'de>> Deserialize<'de> for Unique<K, V> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(UniqueVisitor(PhantomData)).map(Unique)
    }
}

struct UniqueVisitor<K, V>(PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de> + Ord + Debug, V: Deserialize<'de>> Visitor<'de> for UniqueVisitor<K, V> {
    type Value = BTreeMap<K, V>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Self::Value, A::Error> {
        let mut map = BTreeMap::new();
        while let Some(key) = input.next_key()? {
            match map.entry(key) {
                btree_map::Entry::Vacant(slot) => _ = slot.insert(input.next_value()?),
                btree_map::Entry::Occupied(slot) => return Err(duplicate(slot.key())),
            }
        }
        Ok(map)
    }
}

fn duplicate<E: de::Error>(key: &dyn Debug) -> E {
    E::custom(format_args!("duplicate key {key:?}"))
}

/// Any JSON without a duplicate key.
pub struct Json(Value);

impl Json {
    /// Tells a null from a key that is left out.
    pub fn present<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Value>, D::Error> {
        input.deserialize_any(JsonVisitor).map(Some)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(JsonVisitor).map(Json)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        if number.is_finite() { Ok(number.into()) } else { Err(E::invalid_value(de::Unexpected::Float(number), &self)) }
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| input.next_element::<Json>().transpose()).map(|item| Ok(item?.0)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Value, A::Error> {
        let mut object = serde_json::Map::new();
        while let Some(key) = input.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(duplicate(&key));
            }
            object.insert(key, input.next_value::<Json>()?.0);
        }
        Ok(object.into())
    }
}
