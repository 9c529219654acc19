//! The three versions of a file that a merge has, and what they give together.

use std::path::Path;

use prefabric::base::{Error, ErrorKind, Limits, Result, quoted, text};
use prefabric::cache::Types;
use prefabric::format::{self, Form, LayerFile, read_types, write_definitions};
use prefabric::merge::{Conflict, Side, merge_choosing, merge_over_several, merge_types};
use prefabric::schema::TypeDef;

use crate::file::Stored;
use crate::project::Project;

/// Starts the file that stands for several common ancestors which disagree. The ways to settle that follow, as a JSON
/// array of text files. Only git's index ever holds one.
const SEVERAL: &str = "prefabric: several ancestors\n";
/// Each further ancestor can double the ways.
const MOST_WAYS: usize = 8;

pub enum Versions {
    /// There are no bases if both sides added the file.
    Layers {
        bases: Vec<LayerFile>,
        ours: Box<Stored>,
        theirs: LayerFile,
    },
    Types([Vec<TypeDef>; 3]),
}

/// Whether it is one of ours, if perhaps a damaged one, and not another program's file with the same ending.
pub fn is_ours(bytes: &[u8]) -> bool {
    let has_our_key = |text: &str| text.contains("\"prefabric\"") && text.contains("\"format\"");
    bytes.starts_with(b"\x89PF")
        || bytes.starts_with(SEVERAL.as_bytes())
        || text::decode(bytes).is_ok_and(|it| has_our_key(&it))
}

pub fn is_types_file(bytes: &[u8]) -> bool {
    let parsed = text::decode(bytes).ok().and_then(|text| serde_json::from_str::<Role>(&text).ok());
    parsed.is_some_and(|role| role.prefabric == "types")
}

#[derive(serde::Deserialize)]
struct Role {
    prefabric: String,
}

/// One file, or each way to settle several ancestors; none for an empty file.
fn ways(bytes: &[u8]) -> Result<Vec<Stored>> {
    match bytes.strip_prefix(SEVERAL.as_bytes()) {
        Some(list) => {
            let files: Vec<String> =
                serde_json::from_slice(list).map_err(|it| Error::new(ErrorKind::Damaged, it.to_string()))?;
            files.iter().map(|file| Stored::parse(file.as_bytes())).collect()
        }
        None if bytes.is_empty() => Ok(Vec::new()),
        None => Ok(vec![Stored::parse(bytes)?]),
    }
}

/// The bytes of the base, ours and theirs, and how a message names each.
pub struct Sources {
    pub bytes: [Vec<u8>; 3],
    pub places: [String; 3],
}

impl Sources {
    fn each<T>(&self, read: impl Fn(usize, &[u8]) -> Result<T>) -> Result<[T; 3]> {
        let [base, ours, theirs] =
            [0, 1, 2].map(|at| read(at, &self.bytes[at]).map_err(|it| it.within(&self.places[at])));
        Ok([base?, ours?, theirs?])
    }

    pub fn definitions(&self) -> Result<[Vec<TypeDef>; 3]> {
        self.each(
            |at, bytes| {
                if at == 0 && bytes.is_empty() { Ok(Vec::new()) } else { read_types(bytes, &Limits::default()) }
            },
        )
    }

    /// Each is in the terms of the types that `types` gives once it has seen them.
    fn layers(
        &self,
        project: &Project,
        types: impl FnOnce(&[Vec<Stored>; 3]) -> Result<Types>,
    ) -> Result<[Vec<Stored>; 3]> {
        let mut sides =
            self.each(
                |at, bytes| {
                    if at > 0 && bytes.is_empty() { Stored::parse(bytes).map(|it| vec![it]) } else { ways(bytes) }
                },
            )?;
        let types = types(&sides)?;
        for side in sides.iter_mut().flatten() {
            side.migrate_in(project, &types);
        }
        Ok(sides)
    }

    pub fn parse(&self, project: &Project, types: impl FnOnce(&[Vec<Stored>; 3]) -> Result<Types>) -> Result<Versions> {
        if is_types_file(&self.bytes[1]) {
            return self.definitions().map(Versions::Types);
        }
        let [bases, mut ours, mut theirs] = self.layers(project, types)?;
        let bases = bases.into_iter().map(|base| base.content).collect();
        Ok(Versions::Layers { bases, ours: Box::new(ours.swap_remove(0)), theirs: theirs.swap_remove(0).content })
    }

    /// What stands for two common ancestors as the base of the real merge. It never settles a conflict between them.
    pub fn merge_ancestors(&self, project: &Project) -> Result<Vec<u8>> {
        if is_types_file(&self.bytes[1]) {
            let (merged, conflicts) = Versions::Types(self.definitions()?).merge(&|_| None)?;
            return Ok(if conflicts.is_empty() { merged } else { self.bytes[0].clone() });
        }
        let [bases, ours, theirs] = self
            .layers(project, |_| project.types_if_sound())?
            .map(|side| Vec::from_iter(side.into_iter().map(|it| it.content)));
        let mut settled: Vec<String> = Vec::new();
        for (ours, theirs) in ours.iter().flat_map(|ours| theirs.iter().map(move |theirs| (ours, theirs))) {
            let (_, conflicts) = merge_over_several(&bases, ours, theirs);
            for side in [Side::Ours, Side::Theirs] {
                let way =
                    merge_choosing(bases.first(), ours, theirs, conflicts.iter().map(|conflict| (conflict, side)));
                let way = String::from_utf8_lossy(&format::write(&way, Form::Text)).into_owned();
                if !settled.contains(&way) && settled.len() < MOST_WAYS {
                    settled.push(way);
                }
            }
        }
        Ok(match &settled[..] {
            [only] => only.clone().into_bytes(),
            _ => format!("{SEVERAL}{}\n", serde_json::json!(settled)).into_bytes(),
        })
    }
}

impl Versions {
    /// The merged file, which loads, and all the conflicts. `choose` may give a side for the one at each index.
    pub fn merge(&self, choose: &dyn Fn(usize) -> Option<Side>) -> Result<(Vec<u8>, Vec<Conflict>)> {
        match self {
            Self::Layers { bases, ours, theirs } => {
                let (mut merged, conflicts) = merge_over_several(bases, &ours.content, theirs);
                let choices: Vec<_> =
                    conflicts.iter().enumerate().filter_map(|(at, it)| Some((it, choose(at)?))).collect();
                if !choices.is_empty() {
                    // Disputes between the ancestors that are left open keep our side.
                    let open = conflicts.iter().enumerate().filter(|(at, _)| bases.len() > 1 && choose(*at).is_none());
                    let choices = open.map(|(_, conflict)| (conflict, Side::Ours)).chain(choices);
                    merged = merge_choosing(bases.first(), &ours.content, theirs, choices);
                }
                Ok((format::write_loadable(merged, ours.form, &Limits::default())?, conflicts))
            }
            Self::Types([base, ours, theirs]) => {
                let (defs, mut conflicts) = merge_types([base, ours, theirs], &|at| choose(at).unwrap_or(Side::Ours));
                let merged = write_definitions(&defs);
                let Err(error) = registry_of(&merged, Path::new("the result")) else { return Ok((merged, conflicts)) };
                let theirs_text = format!("cannot be combined with it: {error}");
                conflicts
                    .push(Conflict::about_file(prefabric::merge::ConflictKind::File, ["", "kept whole", &theirs_text]));
                let whole = if choose(conflicts.len() - 1) == Some(Side::Theirs) { theirs } else { ours };
                Ok((write_definitions(whole), conflicts))
            }
        }
    }
}

/// A registry with the types of a types file.
pub fn registry_of(bytes: &[u8], path: &Path) -> Result<Types> {
    let (types, defs) = (Types::default(), read_types(bytes, &Limits::default()));
    let loaded = defs.and_then(|defs| types.change(|schema| schema.merge_loaded(defs)));
    loaded.map(|_| types).map_err(|error| error.within(quoted(&path)))
}
