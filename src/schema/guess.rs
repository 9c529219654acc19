//! Renames whose date says too little, so that a file can have today's version and yet an old name. A new process dates
//! all of a type's undated renames alike, and two branches give their different renames the same version.

use std::sync::Arc;

use super::{Rename, Schema, Type, TypeDef};
use crate::base::Str;

/// The old names in the undated renames of a type's first definition, and in renames that share their version.
#[derive(Clone, Debug, Default)]
pub(super) struct Guesses {
    /// Of fields or enum members. A name that is used again leaves for good, since its values may be the new holder's.
    names: Vec<Str>,
    used_again: Vec<Str>,
    type_names: Vec<Str>,
}

impl Guesses {
    /// For a definition whose renames have not been dated yet.
    pub fn of(def: &TypeDef) -> Self {
        let undated = |renames: &[Rename]| {
            renames.iter().filter(|rename| rename.version == 0).map(|rename| rename.from.clone()).collect()
        };
        Self { names: undated(&def.renames), used_again: Vec::new(), type_names: undated(&def.former_names) }
    }

    /// For a definition whose renames are dated.
    pub fn brought_up_to(mut self, def: &TypeDef) -> Self {
        for (renames, guessed) in [(&def.renames, &mut self.names), (&def.former_names, &mut self.type_names)] {
            for rename in renames.iter().filter(|rename| def.shares_version(rename.version)) {
                if !guessed.contains(&rename.from) && !self.used_again.contains(&rename.from) {
                    guessed.push(rename.from.clone());
                }
            }
        }
        self.used_again.extend(self.names.extract_if(.., |guessed| def.names().any(|name| name == guessed)));
        self
    }
}

impl Type {
    pub fn has_guessed_renames(&self) -> bool {
        !self.guesses.names.is_empty()
    }

    /// The rename of this name that a file may have missed, whatever its version.
    pub(super) fn missed_rename(&self, name: &Str) -> Option<&Rename> {
        self.def.renames.iter().find(|rename| rename.from == *name).filter(|_| self.guesses.names.contains(name))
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
            let Some(rename) = self.missed_rename(&current) else { break };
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
