//! Layers and types as text and binary.
//!
//! | Term | Meaning |
//! |---|---|
//! | `LayerFile` | The content of a scene, prefab or save game file: a head and records |
//! | Head | What kind of file it is, and what only that kind has, such as a prefab's key |
//! | Form | Text or binary. Both are one `Document` struct, as JSON or as MessagePack |
//! | Pack | A types file and many prefabs in one binary file |

mod binary;
mod check;
mod document;
mod fault;
mod file;
mod json;
mod lines;
mod load;
mod model_source;
mod object_count;
mod pack;
mod scalars;
mod store;
mod strict;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use file::{write_file, write_file_checked};
pub use lines::lines_of_records;
pub use model_source::relative_path;
pub use pack::{check_pack, is_pack, read_pack, write_pack};
use serde::de::DeserializeOwned;
pub use types::{read_types, write_definitions, write_types};
use uuid::Uuid;

use self::binary::Content;
use self::document::{Document, Heading, Role};
use self::fault::Fault;
use crate::base::{CollectTree, Limits, Result, memory};
use crate::identity::{Id, KeyRules, PrefabKey, PrefabRef};
use crate::layer::{Attr, Record, RecordList, Records};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Text,
    Binary,
}

/// The content of a scene, prefab or save game file.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerFile<R = Records> {
    /// The UUID of the scene or prefab; for a save game, that of its scene.
    pub id: Uuid,
    /// The host's version when it was saved, or zero.
    pub game_version: u32,
    pub head: Head,
    pub records: R,
}

impl LayerFile<RecordList> {
    pub fn sorted(self) -> LayerFile {
        let LayerFile { id, game_version, head, records } = self;
        LayerFile { id, game_version, head, records: records.into_iter().collect_large_tree() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Scene,
    Prefab(PrefabHead),
    SaveGame(SaveHead),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrefabHead {
    pub key: PrefabKey,
    pub former_keys: Vec<PrefabKey>,
    pub root: Uuid,
    /// For a patch, the prefab that it lies over.
    pub patches: Option<PrefabRef>,
    /// What re-import needs to know about the model that the prefab came from. This module only carries it.
    pub model: Option<serde_json::Value>,
}

impl PrefabHead {
    pub fn new(key: PrefabKey, root: Uuid) -> Self {
        Self { key, former_keys: Vec::new(), root, patches: None, model: None }
    }

    /// Every key that finds the prefab.
    pub fn keys(&self) -> impl Iterator<Item = &PrefabKey> {
        self.former_keys.iter().chain([&self.key])
    }

    pub fn without_model(&self) -> Self {
        Self {
            former_keys: self.former_keys.clone(),
            patches: self.patches.clone(),
            ..Self::new(self.key.clone(), self.root)
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SaveHead {
    pub uids: SavedUids,
    pub reverts: Reverts,
}

/// For each thing, what its scene sets and the game has reverted.
pub type Reverts = BTreeMap<Uuid, BTreeSet<Attr>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedUids {
    pub max: u32,
    /// Sorted by UID.
    pub pairs: Vec<(u32, Uuid)>,
}

/// Reads either form. An error gives the cause and, for text, the line.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<LayerFile> {
    let file = read_in_order(bytes, limits)?;
    // Sorting takes room for half of the records, and then they go into a tree.
    memory::check_each(file.records.len(), 3 * size_of::<(Id, Record)>())?;
    Ok(file.sorted())
}

/// As `read`, with the records left as the file lists them.
pub fn read_in_order(bytes: &[u8], limits: &Limits) -> Result<LayerFile<RecordList>> {
    object_count::check(bytes, limits)?;
    memory::keeping_refusals(|| parse::<Document<load::Loader>, _>(bytes, limits, load::layer))
}

/// The same content always gives the same bytes.
pub fn write(file: &LayerFile, form: Form) -> Vec<u8> {
    let document = store::document(file);
    match form {
        Form::Text => json::write(&document),
        Form::Binary => binary::write(&document),
    }
}

/// As `write`, but it fails unless `read` takes the bytes back under these limits. Every save goes through here.
pub fn write_loadable(file: LayerFile, form: Form, limits: &Limits) -> Result<Vec<u8>> {
    let weight: usize = file.records.values().map(Record::weight).sum();
    memory::check_each(4, weight)?;
    let bytes = write(&file, form);
    drop(file);
    read_in_order(&bytes, limits).map_err(|error| error.within("it is not saved, since it would not load"))?;
    Ok(bytes)
}

/// A prefab's identity, without its model, or `None` for a scene or save game. The records are not checked.
pub fn peek(bytes: &[u8], limits: &Limits, rules: &KeyRules) -> Result<Option<(Uuid, PrefabHead)>> {
    let (saved, identity) =
        parse(bytes, limits, |heading: Heading| Ok((heading.game_version, load::identity(heading)?)))?;
    Ok(identity.map(|(id, head)| (id, PrefabHead { key: rules.migrate(&head.key, saved.unwrap_or(0)), ..head })))
}

/// The UUID of a scene or prefab, or `None` for a save game.
pub fn peek_id(bytes: &[u8], limits: &Limits) -> Result<Option<Uuid>> {
    parse(bytes, limits, |heading: Heading| Ok((heading.prefabric != Role::Save).then_some(heading.id)))
}

fn parse<D: DeserializeOwned, T>(bytes: &[u8], limits: &Limits, build: fn(D) -> Result<T, Fault>) -> Result<T> {
    limits.check_file_size(bytes.len() as u64)?;
    if Content::of(bytes).is_some() {
        return build(binary::read(bytes, limits)?).map_err(Fault::without_line);
    }
    let text = json::decode(bytes)?;
    build(json::read(&text, limits)?).map_err(|fault| fault.with_line(&text))
}

pub fn form_of(bytes: &[u8]) -> Form {
    if Content::of(bytes).is_some() { Form::Binary } else { Form::Text }
}
