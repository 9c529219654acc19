//! Renames whose date is a guess. A new process dates all of a type's undated renames alike, so a file that an earlier
//! release wrote can have today's version and yet an old name.

use std::sync::Arc;

use super::{Rename, Schema, Type, TypeDef};
use crate::base::Str;

/// The old names in the undated renames of a type's first definition.
#[derive(Clone, Debug, Default)]
pub(super) struct Guesses {
    /// Of fields or enum members. A name that is used again leaves for good, since its values may be the new holder's.
    names: Vec<Str>,
    type_names: Vec<Str>,
}

impl Guesses {
    /// For a definition whose renames have not been dated yet.
    pub fn of(def: &TypeDef) -> Self {
        let undated = |renames: &[Rename]| {
            renames.iter().filter(|rename| rename.version == 0).map(|rename| rename.from.clone()).collect()
        };
        Self { names: undated(&def.renames), type_names: undated(&def.former_names) }
    }

    pub fn without_names_of(mut self, def: &TypeDef) -> Self {
        self.names.retain(|guessed| def.names().all(|name| name != guessed));
        self
    }
}

impl Type {
    pub fn has_guessed_renames(&self) -> bool {
        !self.guesses.names.is_empty()
    }

    /// Today's name for one that the dated renames left unknown. It stays if a name on the way `is_set` too, or if a
    /// later version wrote it, which may have used the name again.
    pub(super) fn guess(&self, name: Str, version: u32, is_set: impl Fn(&Str) -> bool) -> Str {
        if version > self.def.version {
            return name;
        }
        let mut current = name.clone();
        // Bounded, since renames can form a loop.
        for _ in 0..self.guesses.names.len() {
            let rename = self.def.renames.iter().find(|rename| rename.from == current);
            let Some(rename) = rename.filter(|_| self.guesses.names.contains(&current)) else { break };
            current = self.def.follow(&rename.to, rename.version);
            if is_set(&current) {
                break;
            }
            if self.def.names().any(|known| *known == current) {
                return current;
            }
        }
        name
    }
}

impl Schema {
    /// The type of a value that was stored with this name and version.
    pub fn find_stored(&self, name: &str, version: u32) -> Option<&Arc<Type>> {
        let had_name =
            |ty: &&Arc<Type>| version <= ty.def.version && ty.guesses.type_names.iter().any(|former| **former == *name);
        self.find_as_of(name, version).or_else(|| self.types().iter().find(had_name))
    }

    /// Whether a type inside `ty` has such renames.
    pub fn holds_guessed_renames(&self, ty: &Type) -> bool {
        let is_guessed = |name: &Str| self.find(name).is_some_and(|inner| inner.has_guessed_renames());
        ty.tag.uses.iter().any(|(name, version)| *version > 1 && is_guessed(name))
    }
}
