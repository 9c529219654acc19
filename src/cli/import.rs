//! `prefabric import`: a model as a prefab, or a new version of it.

mod mapping;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use prefabric::base::{Entry, EntryKind, Error, ErrorKind, Report, Result, files, quoted};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef};
use prefabric::edit::saved_records;
use prefabric::files::Wanted;
use prefabric::format::{Form, Head, LayerFile};
use prefabric::identity::PrefabKey;
use prefabric::model::Document;
use prefabric::model::ReimportOptions;
use serde_json::json;

use crate::file::{self, Stored};
use crate::output::{self, PLAIN, YELLOW, paint};
use crate::project::{Project, ProjectOptions};

/// Imports a glTF file as a prefab; if the output exists, re-imports and keeps its UUIDs and edits
#[derive(clap::Args)]
pub struct Arguments {
    /// The .gltf or .glb file
    input: PathBuf,
    /// The prefab to write or update
    output: PathBuf,
    /// The key of a new prefab [default: "Model:" and the output's name]
    #[arg(long, value_name = "TYPE:NAME")]
    key: Option<PrefabKey>,
    /// Which scene of the glTF file [default: the one imported before, else the file's own choice]
    #[arg(long, value_name = "N")]
    scene: Option<u32>,
    /// Say that a part of the prefab is this part of the new model, as in Door=Gate or mesh:Panel=#2; may be repeated
    ///
    /// OLD is a name, a path such as House/Door, or a UUID. NEW is a name, a path, or an index in the file such as #2.
    /// Names are of nodes, unless OLD starts with mesh:, skin: or animation:.
    #[arg(long, value_name = "OLD=NEW", value_parser = mapping::check_form)]
    map: Vec<String>,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { input, output: path, .. } = arguments;
    if file::ends_in(path, &["gltf", "glb"]) {
        let message = format!("{} names a glTF model; the second argument is the prefab to write", quoted(&path));
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let project = arguments.project.around(path);
    let is_inside = files::resolved(input).starts_with(&project.folder);
    let models_project = if is_inside { project.folder.clone() } else { arguments.project.around(input).folder };
    let document = file::load_model(input, &models_project)?;
    let old = if path.exists() { Stored::read_version(path)? } else { None };
    let (prefab, report) = match &old {
        Some(old) => reimport(arguments, &project, &document, old)?,
        None => import(arguments, &project, &document)?,
    };
    if !file::ends_in(path, &["prefab"]) {
        output::warning(&format!("{} does not end in .prefab, so a project will not find it", quoted(&path)));
    }
    // The model's path is worked out from the folder, so that comes first.
    if !arguments.dry_run {
        file::make_folder_for(path)?;
    }
    let stored = to_stored(&prefab, path, old.as_ref());
    let is_changed = old.as_ref().is_none_or(|old| old.content != stored.content);
    if is_changed && !arguments.dry_run {
        stored.write(path)?;
    }
    let key = prefab.open().reference().map(|prefab| prefab.key);
    let parts = report.iter().filter_map(|entry| Some((outcome(entry.kind)?, entry)));
    if arguments.json {
        let parts: Vec<_> = parts
            .map(|(kind, it)| json!({"kind": kind, "id": it.id, "path": it.path, "message": it.message}))
            .collect();
        output::print_json(&json!({"key": key, "reimported": old.is_some(), "changed": is_changed, "parts": parts}))?;
        return Ok(ExitCode::SUCCESS);
    }
    let (matched, notable): (Vec<_>, Vec<_>) = parts.partition(|(kind, _)| *kind == "matched");
    let summary = match (old.is_some(), key) {
        (false, Some(key)) => format!("imported {} as {}", path.display(), key.as_str()),
        _ => {
            let effect = if is_changed { "the prefab changed" } else { "nothing changed" };
            format!("re-imported {}: {} matched, {effect}", path.display(), output::counted(matched.len(), "part"))
        }
    };
    let summary = summary + if arguments.dry_run { " (nothing written)" } else { "" };
    let lines = notable.into_iter().map(|(_, entry)| paint(YELLOW, line_for(entry)));
    output::print_lines(lines.chain([paint(PLAIN, summary)])).map(|()| ExitCode::SUCCESS)
}

fn import(arguments: &Arguments, project: &Project, document: &Document) -> Result<(CollectionRef, Report)> {
    if !arguments.map.is_empty() {
        let message =
            format!("--map is for importing again, and there is no prefab at {} yet", quoted(&arguments.output));
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let name = arguments.output.file_stem().unwrap_or_default().to_string_lossy();
    let key = arguments.key.clone().map_or_else(|| PrefabKey::new("Model", &name), Ok)?;
    let cache = match project.folder.exists() {
        true => project.open()?,
        false => CacheRef::open(&project.types()?, CacheOptions::default())?.0,
    };
    output::busy("Importing", || cache.import(document, arguments.scene, key))
}

fn reimport(
    arguments: &Arguments,
    project: &Project,
    document: &Document,
    old: &Stored,
) -> Result<(CollectionRef, Report)> {
    if let Some((head, key)) = old.prefab().zip(arguments.key.as_ref()).filter(|(head, key)| head.key != **key) {
        let message = format!("{} has the key {:?}, not {key:?}", quoted(&arguments.output), head.key);
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    let (prefab, warnings) = project.open()?.load(&arguments.output, Wanted::Prefab)?;
    output::warn(&warnings);
    let mapping = mapping::resolve(&arguments.map, &prefab, document, arguments.scene)?;
    let options = ReimportOptions { scene: arguments.scene, mapping: &mapping, dry_run: false };
    let report = output::busy("Re-importing", || prefab.reimport(document, options))?;
    Ok((prefab, report))
}

/// An ordinary save would reset the game's version, which only the game knows.
fn to_stored(prefab: &CollectionRef, path: &Path, old: Option<&Stored>) -> Stored {
    let (id, mut head) = (prefab.id(), prefab.head().map(Arc::unwrap_or_clone));
    if let Some(head) = &mut head {
        head.make_source_relative(Some(files::folder_of(&files::resolved(path))));
    }
    let (game_version, form) = old.map_or((0, Form::Text), |old| (old.content.game_version, old.form));
    let (head, records) = (head.map_or(Head::Scene, Head::Prefab), prefab.read(|_, live| saved_records(live)));
    Stored { content: LayerFile { id, game_version, head, records }, form }
}

/// Ambiguous parts often have one name, so each comes with what `--map` can call it.
fn line_for(entry: &Entry) -> String {
    match (entry.kind, entry.path.split_once('/')) {
        (EntryKind::PartAmbiguous, Some((_, index))) => format!("{} (--map OLD=#{index})", entry.message),
        (EntryKind::PartAmbiguous, None) => format!("{} (--map {}=NEW)", entry.message, entry.id),
        _ => entry.message.clone(),
    }
}

/// `None` for the model's warnings, which have been shown.
fn outcome(kind: EntryKind) -> Option<&'static str> {
    match kind {
        EntryKind::Warning => None,
        EntryKind::PartAdded => Some("added"),
        EntryKind::PartGone => Some("gone"),
        EntryKind::PartAmbiguous => Some("ambiguous"),
        EntryKind::EditConflict => Some("conflict"),
        _ => Some("matched"),
    }
}
