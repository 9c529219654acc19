//! What the types of a file mean for a registry that has some of them already.

use std::sync::Arc;

use hashbrown::HashMap;

use super::defaults::retagged;
use super::{Body, Conversion, Kind, Rename, Schema, Type, TypeDef, TypeTag};
use crate::base::{CollectTree, OrderBy, Result, Str};

impl Schema {
    /// The definitions that bring in a file's types.
    ///
    /// A registered type of the same or a later version keeps its definition, since the running code is right about
    /// its layout, and gains the file's history. A file's later version replaces it.
    pub fn merge_loaded(&self, loaded: Vec<TypeDef>) -> Result<Vec<TypeDef>> {
        // The terms of the whole file, with no type's name yet.
        let terms = TypeTag {
            uses: loaded.iter().map(|def| (def.name.clone(), def.version)).collect_tree(),
            converted: loaded.iter().flat_map(TypeDef::stamps).collect_tree(),
            ..TypeTag::new(Str::default(), 1)
        };
        let (mut kept, mut taken, mut is_stale) = (Vec::new(), Vec::new(), false);
        // What the file's names, and the registry's, are once both have been merged.
        let (mut file_names, mut own_names) = (HashMap::new(), HashMap::new());
        for (registered, def) in self.counterparts(&loaded).into_iter().zip(loaded) {
            match registered {
                Some(ty) if ty.def.version >= def.version => {
                    is_stale |= ty.def.body != def.body || ty.def.name != def.name;
                    file_names.insert(def.name.clone(), ty.name().clone());
                    kept.extend(with_history(&ty.def, &def));
                }
                _ => {
                    own_names.extend(registered.map(|ty| (ty.name().clone(), def.name.clone())));
                    taken.push(TypeDef { has_whole_history: true, ..def });
                }
            }
        }
        for (defs, names) in [(&mut kept, &own_names), (&mut taken, &file_names)] {
            for field in defs.iter_mut().flat_map(TypeDef::fields_mut) {
                if let Some(name) = field.kind.type_name().and_then(|name| names.get(name)) {
                    field.kind = field.kind.with_type_name(name);
                }
            }
        }
        if is_stale {
            self.adapt(&mut taken, &kept, &terms)?;
        }
        kept.append(&mut taken);
        Ok(kept)
    }

    /// For each loaded definition, the registered type that is the same one, under whatever name.
    fn counterparts(&self, loaded: &[TypeDef]) -> Vec<Option<&Arc<Type>>> {
        let mut found = vec![None; loaded.len()];
        let mut is_claimed = oxc_index::index_vec![false; self.types().len()];
        let mut former: Vec<(&Rename, usize)> =
            loaded.iter().enumerate().flat_map(|(at, def)| def.former_names.iter().map(move |old| (old, at))).collect();
        former.order();
        let by_former_name = former.into_iter().map(|(Rename { version, from, .. }, at)| {
            let holder = self.find_as_of(from, version.saturating_sub(1));
            (at, holder.filter(|ty| ty.name() != from || ty.def.version < *version))
        });
        let by_past = loaded.iter().map(|def| self.find_as_of(&def.name, def.version)).enumerate();
        let by_name = loaded.iter().map(|def| self.find(&def.name)).enumerate();
        for (at, ty) in by_former_name.chain(by_past).chain(by_name) {
            if let Some(ty) = ty.filter(|ty| found[at].is_none() && !is_claimed[ty.index]) {
                (found[at], is_claimed[ty.index]) = (Some(ty), true);
            }
        }
        found
    }

    /// Fits a file's types around registered ones that have changed since it was written.
    fn adapt(&self, taken: &mut [TypeDef], kept: &[TypeDef], terms: &TypeTag) -> Result<()> {
        let lay_out = |taken: &[TypeDef]| {
            let mut bare = taken.to_vec();
            for field in bare.iter_mut().flat_map(TypeDef::fields_mut) {
                field.default = None;
            }
            self.with([kept, &bare].concat())
        };
        let merged = lay_out(taken).or_else(|_| {
            // A struct has outgrown the room that its holders gave it. No running code has those offsets.
            for def in taken.iter_mut() {
                if let Body::Struct { size, fields, .. } = &mut def.body
                    && fields.iter().any(|field| field.kind.type_name().is_some())
                {
                    *size = 0;
                    for field in fields.iter_mut() {
                        field.offset = 0;
                    }
                }
            }
            lay_out(taken)
        })?;
        let tag_of = |name: &str| {
            Some(Arc::new(TypeTag { name: name.into(), version: *terms.uses.get(name)?, ..terms.clone() }))
        };
        for def in taken {
            let tag = TypeTag { name: def.name.clone(), version: def.version, ..terms.clone() };
            for field in def.fields_mut() {
                if matches!(field.kind.innermost(), Kind::Named(_) | Kind::Any | Kind::Bag) {
                    let written = field.default.as_ref().map(|value| retagged(value, &tag_of));
                    field.default = written.and_then(|value| merged.carried_default(&tag, &field.kind, &value));
                }
            }
        }
        Ok(())
    }
}

/// The registered definition with the file's history added, if that adds anything.
fn with_history(own: &TypeDef, file: &TypeDef) -> Option<TypeDef> {
    let has_part = |def: &TypeDef, name: &Str| def.names().any(|known| known == name);
    let same_part = |a: &Rename, b: &Rename| (&a.from, &a.to) == (&b.from, &b.to);
    let renames = joined(&own.renames, &file.renames, same_part, |new| {
        new.version > file.version && has_part(file, &new.from) && has_part(own, &new.to)
    });
    let former_names = joined(
        &own.former_names,
        &file.former_names,
        |a, b| a.from == b.from,
        |new| new.version > file.version && new.from == file.name,
    );
    // The file knows when each conversion was made, and in which order.
    let is_in_file = |own: &&Conversion| file.conversions.iter().any(|it| it.rule == own.rule);
    let conversions = file.conversions.iter().chain(own.conversions.iter().filter(|own| !is_in_file(own)));
    let conversions: Vec<Conversion> = conversions.cloned().collect();
    (renames != own.renames || former_names != own.former_names || conversions != own.conversions).then(|| TypeDef {
        conversions,
        renames,
        former_names,
        has_whole_history: true,
        ..own.clone()
    })
}

/// Both histories. An undated rename was given the version of the day, and the file knows its real one; so where only
/// the dates differ, the file's wins, unless the registry's `follows` from the file's definition as a further step.
fn joined(
    own: &[Rename],
    file: &[Rename],
    same: impl Fn(&Rename, &Rename) -> bool,
    follows: impl Fn(&Rename) -> bool,
) -> Vec<Rename> {
    let holds = |all: &[Rename], one: &Rename| all.iter().any(|other| other.version == one.version && same(other, one));
    let gained: Vec<&Rename> = file.iter().filter(|rename| !holds(own, rename)).collect();
    let stays =
        |rename: &&Rename| holds(file, rename) || follows(rename) || !gained.iter().any(|new| same(new, rename));
    let mut all: Vec<Rename> = own.iter().filter(stays).chain(gained.iter().copied()).cloned().collect();
    all.order();
    all
}
