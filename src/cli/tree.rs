//! `prefabric tree`: the resolved hierarchy, with what the file itself changes in it.

use std::path::PathBuf;
use std::process::ExitCode;

use hashbrown::HashMap;
use prefabric::base::{EntryKind, Result};
use prefabric::collection::Loc;
use prefabric::edit::{Editor, orphans, overrides};
use prefabric::layer::FieldKey;
use serde::Serialize;
use uuid::Uuid;

use crate::output::{self, CYAN, DIM, PLAIN, RED, YELLOW, paint};
use crate::project::ProjectOptions;

/// Below this, lines give their depth as a number, since indenting would make the output quadratic.
const DEEPEST_INDENT: usize = 40;

/// Shows the hierarchy of a prefab, scene or glTF file, with instances, overrides and orphans marked
#[derive(clap::Args)]
pub struct Arguments {
    /// A prefab, scene or glTF file
    file: PathBuf,
    /// Which scene of a glTF file [default: the file's own choice]
    #[arg(long, value_name = "N")]
    scene: Option<u32>,
    /// Show only this many levels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Default, Serialize)]
struct Tree {
    objects: Vec<Object>,
    /// Those that belong to no object that is there.
    orphans: Vec<String>,
}

#[derive(Serialize)]
struct Object {
    id: Uuid,
    name: String,
    parent: Option<usize>,
    /// The key, on the root of an instance.
    prefab: Option<String>,
    /// Whether a prefab brings it.
    member: bool,
    components: Vec<String>,
    overrides: Vec<String>,
    orphans: Vec<String>,
    /// How many objects below it --depth leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden: Option<usize>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let project = arguments.project.around(&arguments.file);
    let (collection, _) = project.view(&arguments.file, arguments.scene)?;
    let mut tree = collection.inspect(|editor| Tree::of(editor, project.types_file.is_some()));
    if let Some(levels) = arguments.depth {
        tree.cut(levels);
    }
    if arguments.json {
        output::print_json(&tree)?
    } else {
        output::print_lines(tree.lines())?
    }
    Ok(ExitCode::SUCCESS)
}

/// The prefab that it is the root of, at whatever depth that is nested.
fn prefab_of(editor: &Editor, loc: Loc) -> Option<String> {
    let prefab = editor.collection.prefab_at(loc)?;
    let found = editor.prefabs.template(prefab).and_then(|template| editor.prefabs.key_of(template.shape.prefab?));
    Some(found.as_ref().unwrap_or(&prefab.key).as_str().into())
}

impl Tree {
    fn of(editor: &Editor, has_types: bool) -> Self {
        let (schema, collection) = (editor.schema, &*editor.collection);
        let (mut tree, mut positions) = (Self::default(), HashMap::new());
        for loc in collection.subtree(None, false) {
            positions.insert(loc, tree.objects.len());
            tree.objects.push(Object {
                id: collection.uuid(loc),
                name: collection.name(loc).to_string(),
                parent: collection.parent(loc).map(|parent| positions[&parent]),
                prefab: prefab_of(editor, loc),
                member: !loc.is_root(),
                components: collection.components(loc).into_iter().map(|it| collection.name(it).to_string()).collect(),
                overrides: Vec::new(),
                orphans: Vec::new(),
                hidden: None,
            });
        }
        // A note goes to the nearest object that is shown, without that one's path.
        let place = |loc: Loc, message: &str| {
            let shown = collection.lineage(loc).find(|above| positions.contains_key(above))?;
            let rest = message.strip_prefix(&prefabric::base::text::printable(&collection.path_text(shown)));
            Some((positions[&shown], rest.map_or(message, |rest| rest.trim_start_matches([':', ' ', '/'])).to_owned()))
        };
        for item in overrides(schema, collection, None) {
            let entry = item.entry(collection, None).zip(collection.locate(item.id));
            if let Some((at, note)) = entry.and_then(|(entry, loc)| place(loc, &entry.message)) {
                tree.objects[at].overrides.push(note);
            }
        }
        for orphan in orphans(schema, collection) {
            // Without types, these are values that we cannot judge and not values that are lost.
            let is_unjudged = orphan.kind == EntryKind::OrphanUnknownType && !has_types;
            match collection.find(orphan.handle) {
                Some(loc) if is_unjudged => {
                    let record = collection.record(loc).filter(|record| !record.own || record.ty.is_none());
                    let is_meant = |(key, _): &&(FieldKey, _)| orphan.path.is_empty() || key.to_string() == orphan.path;
                    for (key, value) in record.into_iter().flat_map(|record| record.fields.iter()).filter(is_meant) {
                        let note = place(loc, &format!("{}.{key} = {value}", collection.name(loc)));
                        if let Some((at, note)) = note {
                            tree.objects[at].overrides.push(note);
                        }
                    }
                }
                _ if is_unjudged => {}
                loc => match loc.and_then(|loc| place(loc, &orphan.message)) {
                    Some((at, note)) => tree.objects[at].orphans.push(note),
                    None => tree.orphans.push(orphan.message),
                },
            }
        }
        tree
    }

    fn cut(&mut self, levels: u32) {
        // For each object: its level, and the new place of the nearest one that is shown.
        let mut places: Vec<(u32, usize)> = Vec::new();
        for object in std::mem::take(&mut self.objects) {
            let above = object.parent.map(|parent| places[parent]);
            match above {
                Some((level, shown)) if level >= levels => {
                    *self.objects[shown].hidden.get_or_insert(0) += 1;
                    places.push((level, shown));
                }
                _ => {
                    places.push((above.map_or(1, |(level, _)| level + 1), self.objects.len()));
                    self.objects.push(Object { parent: above.map(|(_, shown)| shown), ..object });
                }
            }
        }
    }

    fn lines(&self) -> Vec<String> {
        let (mut lines, mut depths) = (Vec::new(), Vec::new());
        for object in &self.objects {
            let depth = object.parent.map_or(0, |parent| depths[parent] + 1);
            depths.push(depth);
            let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
            let number = if depth > DEEPEST_INDENT { format!("({depth}) ") } else { String::new() };
            let mut line = format!("{indent}{number}{}", paint(PLAIN, &object.name));
            line.extend(object.prefab.iter().map(|key| paint(CYAN, format_args!(" <{key}>"))));
            if !object.components.is_empty() {
                line += &paint(DIM, format_args!(" [{}]", object.components.join(", ")));
            }
            line.extend(object.hidden.map(|count| paint(DIM, format_args!(" (+{count} below)"))));
            lines.push(line);
            lines.extend(object.overrides.iter().map(|note| paint(YELLOW, format_args!("{indent}  * {note}"))));
            lines.extend(object.orphans.iter().map(|note| paint(RED, format_args!("{indent}  ! orphan: {note}"))));
        }
        lines.extend(self.orphans.iter().map(|note| paint(RED, format_args!("! orphan: {note}"))));
        lines
    }
}
