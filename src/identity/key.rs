use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::base::{Error, Result, Str, fail};

/// A prefab's name for people and for saves: `Type:Name`.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PrefabKey(Str);

impl PrefabKey {
    pub fn new(type_name: &str, name: &str) -> Result<Self> {
        check_type(type_name)?;
        if name.is_empty() || name.contains('\0') {
            fail!(InvalidArgument, "the name of a prefab key cannot be empty or hold a zero byte: {name:?}");
        }
        Ok(Self(format!("{type_name}:{name}").into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn parts(&self) -> (&str, &str) {
        self.0.split_once(':').unwrap_or_default()
    }

    /// 64-bit FNV-1a of the name alone, so it is the same in every run and survives a change of type.
    pub fn stable_hash(&self) -> u64 {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        self.parts().1.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
    }

    /// The type, then the name: each a little-endian 32-bit length and UTF-8.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (type_name, name) = self.parts();
        [type_name, name]
            .iter()
            .flat_map(|part| (part.len() as u32).to_le_bytes().into_iter().chain(part.bytes()))
            .collect()
    }
}

fn check_type(type_name: &str) -> Result<()> {
    if type_name.is_empty() || type_name.contains([':', '\0']) {
        fail!(InvalidArgument, "the type of a prefab key cannot be empty or hold a colon or zero byte: {type_name:?}");
    }
    Ok(())
}

impl FromStr for PrefabKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((type_name, name)) = text.split_once(':') else {
            fail!(InvalidArgument, "{text:?} is not a prefab key: write it as Type:Name");
        };
        Self::new(type_name, name)
    }
}

impl TryFrom<String> for PrefabKey {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<PrefabKey> for String {
    fn from(key: PrefabKey) -> Self {
        key.0.to_string()
    }
}

impl fmt::Debug for PrefabKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// How a file names a prefab: by UUID, with the key to fall back on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrefabRef {
    pub id: Uuid,
    pub key: PrefabKey,
}

#[derive(Clone, Debug)]
enum Rename {
    Type { from: String, to: String },
    Key { from: PrefabKey, to: PrefabKey },
}

/// How the keys in a host's older saves become today's.
#[derive(Clone, Debug, Default)]
pub struct KeyRules {
    /// The host's current version. Later saves are refused.
    pub version: u32,
    /// Below this version a key is one `Type:Name` string.
    pub split_version: u32,
    /// Each applies to saves below its version. Sorted by that version.
    renames: Vec<(u32, Rename)>,
}

impl KeyRules {
    pub fn new(version: u32, split_version: u32) -> Result<Self> {
        if split_version > version {
            fail!(InvalidArgument, "keys split in version {split_version}, which is after the current {version}");
        }
        Ok(Self { version, split_version, renames: Vec::new() })
    }

    pub fn rename_type(&mut self, below: u32, from: &str, to: &str) -> Result<()> {
        check_type(from).and(check_type(to))?;
        self.add(below, Rename::Type { from: from.into(), to: to.into() })
    }

    pub fn rename_key(&mut self, below: u32, from: PrefabKey, to: PrefabKey) -> Result<()> {
        self.add(below, Rename::Key { from, to })
    }

    fn add(&mut self, below: u32, rename: Rename) -> Result<()> {
        if below > self.version {
            fail!(InvalidArgument, "a rule for version {below} is after the current version, {}", self.version);
        }
        let is_contrary = |(version, known): &(u32, Rename)| match (known, &rename) {
            _ if *version != below => false,
            (Rename::Type { from: a, to: b }, Rename::Type { from, to }) => a == from && b != to,
            (Rename::Key { from: a, to: b }, Rename::Key { from, to }) => a == from && b != to,
            _ => false,
        };
        if self.renames.iter().any(is_contrary) {
            fail!(Conflict, "another rule for version {below} renames the same thing differently");
        }
        let place = self.renames.partition_point(|(version, _)| *version <= below);
        self.renames.insert(place, (below, rename));
        Ok(())
    }

    pub fn check_version(&self, saved: u32) -> Result<()> {
        if saved > self.version {
            fail!(TooNew, "it was saved by version {saved} of the game, and this is version {}", self.version);
        }
        Ok(())
    }

    /// Each version renames a key at most once, a rule for the key before one for its type, so names can swap.
    pub fn migrate(&self, key: &PrefabKey, saved: u32) -> PrefabKey {
        let versions = self.renames.chunk_by(|a, b| a.0 == b.0).filter(|rules| saved < rules[0].0);
        versions.fold(key.clone(), |key, rules| {
            let by_key = rules.iter().find_map(|(_, rule)| match rule {
                Rename::Key { from, to } if *from == key => Some(to.clone()),
                _ => None,
            });
            let by_type = rules.iter().find_map(|(_, rule)| match rule {
                Rename::Type { from, to } if from == key.parts().0 => PrefabKey::new(to, key.parts().1).ok(),
                _ => None,
            });
            by_key.or(by_type).unwrap_or(key)
        })
    }

    /// Reads a key that version `saved` wrote, and says how many bytes it took.
    pub fn read(&self, bytes: &[u8], saved: u32) -> Result<(PrefabKey, usize)> {
        self.check_version(saved)?;
        let mut rest = bytes;
        let first = take_string(&mut rest)?;
        let key =
            if saved < self.split_version { first.parse() } else { PrefabKey::new(first, take_string(&mut rest)?) };
        match key {
            Ok(key) => Ok((self.migrate(&key, saved), bytes.len() - rest.len())),
            Err(error) => fail!(Damaged, "{error}"),
        }
    }
}

fn take_string<'a>(bytes: &mut &'a [u8]) -> Result<&'a str> {
    let split =
        bytes.split_first_chunk().and_then(|(size, rest)| rest.split_at_checked(u32::from_le_bytes(*size) as usize));
    let Some((text, rest)) = split else { fail!(Damaged, "the prefab key is truncated") };
    let Ok(text) = std::str::from_utf8(text) else { fail!(Damaged, "the prefab key is not valid UTF-8") };
    *bytes = rest;
    Ok(text)
}
