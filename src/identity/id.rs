use std::fmt;
use std::str::FromStr;

use uuid::Uuid;

use crate::base::{Error, Result, fail};

/// How a layer names an object or component, without needing any prefab.
///
/// An own thing is its UUID alone, and so is the root of an instance. Any other member is its instance's UUID and its
/// own UUID in the prefab. IDs of one owner sort together, the owner first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub owner: Uuid,
    /// Nil for the owner itself.
    pub member: Uuid,
}

impl Id {
    pub const fn own(uuid: Uuid) -> Self {
        Self { owner: uuid, member: Uuid::nil() }
    }

    pub const fn member(instance: Uuid, in_prefab: Uuid) -> Self {
        Self { owner: instance, member: in_prefab }
    }

    pub fn is_member(&self) -> bool {
        !self.member.is_nil()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_member() { write!(out, "{}/{}", self.owner, self.member) } else { self.owner.fmt(out) }
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |part| match Uuid::try_parse(part) {
            Ok(uuid) if !uuid.is_nil() => Ok(uuid),
            _ => fail!(InvalidArgument, "{text:?} is not the ID of an object or component"),
        };
        match text.split_once('/') {
            Some((instance, member)) => Ok(Self::member(parse(instance)?, parse(member)?)),
            None => parse(text).map(Self::own),
        }
    }
}

/// Where a thing comes from: its UUID in a prefab, and that prefab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub object: Uuid,
    pub prefab: Uuid,
}
