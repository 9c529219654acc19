//! `prefabric check`: everything that is wrong in a project.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use prefabric::base::platform::walk::files_below;
use prefabric::base::{EntryKind, ErrorKind, Result, quoted};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::edit::saved_records;
use prefabric::files::Wanted;
use prefabric::format::{Head, LayerFile};
use prefabric::identity::PrefabKey;
use serde_json::json;
use uuid::Uuid;

use crate::file::Stored;
use crate::inventory::{Inventory, Item};
use crate::output::{self, BOLD, GREEN, PLAIN, RED, counted, paint};
use crate::problems::{self, Problem};
use crate::project::{Project, ProjectOptions};
use crate::stale::ModelCheck;
use crate::twins;

/// Finds missing prefabs, duplicate IDs and keys, orphans, dangling references, cycles and stale models; exits 1 if
/// there are any
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("repairs").multiple(true)))]
pub struct Arguments {
    /// Files, or folders of .prefab and .scene files [default: the project]
    paths: Vec<PathBuf>,
    /// Delete the orphans for good, except those that may be waiting for a prefab or a type
    #[arg(long, group = "repairs")]
    prune: bool,
    /// Give each file that has another's UUID or key its own
    #[arg(long, group = "repairs")]
    fix: bool,
    /// Report what --prune or --fix would do, and write nothing
    #[arg(long, requires = "repairs")]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (project, paths) = arguments.project.around_all(&arguments.paths);
    let (types, mut inventory) = (project.types()?, Inventory::read(&project.folder, &paths)?);
    let fixed = if arguments.fix { twins::fix(&project, &inventory, arguments.dry_run)? } else { Vec::new() };
    if !fixed.is_empty() && !arguments.dry_run {
        inventory = Inventory::read(&project.folder, &paths)?;
    }
    warn_of_case_collisions(&inventory);
    let inventory = Arc::new(inventory);
    let chosen: Vec<usize> = inventory.chosen().collect();
    let needed = inventory.with_dependencies(chosen.iter().copied());
    let (mut problems, mut pruned) = (problems::between_files(&project, &inventory, &needed), Vec::new());
    // With rival prefabs it is unknown which one an override was meant for.
    let has_rivals = problems.iter().any(|problem| problem.kind.starts_with("duplicate"));
    if arguments.prune && has_rivals {
        output::warning("nothing is pruned while two files have one UUID or key");
    }
    let cyclic: Arc<HashSet<usize>> = Arc::new(inventory.cycles().into_iter().flatten().collect());
    let shared = open(&types, &inventory, &cyclic)?;
    let mut models = ModelCheck::new(&project);
    problems.extend(load_patches(&project, &inventory, &shared));
    let in_scenes = LazyCell::new(|| {
        open(&types, &inventory, &cyclic).map(|cache| uuids_in_scenes(&project, &cache)).unwrap_or_default()
    });
    for at in output::progress("Checking", needed.len()).wrap_iter(needed.into_iter()) {
        let item = &inventory.items[at];
        let mut found = problems::missing_prefabs(&project, &inventory, at);
        if item.is_chosen {
            found.extend(problems::not_finite(&project, item));
        }
        problems::find_lines(&item.path, &mut found);
        problems.append(&mut found);
        if !item.is_chosen || matches!(item.stored.content.head, Head::SaveGame(_)) {
            continue;
        }
        // A prefab that others must not see, or that clashes with one of them, gets a cache of its own.
        let is_apart = item.stored.prefab().is_some() && (has_rivals || cyclic.contains(&at));
        let cache = if is_apart { open(&types, &inventory, &cyclic)? } else { shared.clone() };
        let collection = match cache.load_bytes(&item.stored.to_bytes(), Wanted::Either) {
            Ok((collection, _)) => collection,
            Err(error) if error.kind == ErrorKind::Cycle && cyclic.contains(&at) => continue,
            Err(error) => {
                let message = error.message.trim_start_matches("the file in memory: ");
                problems.push(Problem::new(&project, &item.path, "damaged", message));
                continue;
            }
        };
        if arguments.prune && !has_rivals {
            match prune(&project, item, &collection, arguments.dry_run) {
                Ok(deleted) => pruned.extend(deleted),
                Err(error) => {
                    problems.push(Problem::new(&project, &item.path, "orphan", format!("not pruned: {error}")))
                }
            }
        }
        let mut found = collection.read(|schema, live| {
            problems::inside(&project, &item.path, schema, live, &|uuid| in_scenes.contains(&uuid))
        });
        problems::find_lines(&item.path, &mut found);
        problems.append(&mut found);
        problems.extend(models.problem(item, || open(&types, &inventory, &cyclic)));
    }
    if project.types_file.is_none() {
        output::warning("there is no types file, so the values of your components are not checked");
    }
    problems.sort();
    print(arguments, chosen.len() + inventory.damaged.len(), &problems, &pruned, &fixed)?;
    Ok(output::status(problems.is_empty()))
}

/// A clone on Windows or macOS has room for only one of two such files.
fn warn_of_case_collisions(inventory: &Inventory) {
    let mut seen = HashMap::new();
    for item in inventory.items.iter().filter(|item| item.is_chosen) {
        if let Some(other) = seen.insert(item.path.to_string_lossy().to_lowercase(), &item.path) {
            let [one, other] = [other, &item.path].map(quoted);
            output::warning(&format!("{one} and {other} differ only in case, so they collide on Windows and macOS"));
        }
    }
}

/// The project is checked with all its patches on, as a pack of it would have them. Returns their conflicts.
fn load_patches(project: &Project, inventory: &Inventory, cache: &CacheRef) -> Vec<Problem> {
    let mut conflicts = Vec::new();
    for item in inventory.items.iter().filter(|item| item.stored.prefab().is_some_and(|head| head.patches.is_some())) {
        // One that does not load is reported with the other files.
        let report =
            cache.load_bytes(&item.stored.to_bytes(), Wanted::Prefab).map(|(_, report)| report).unwrap_or_default();
        let found = report.into_iter().filter(|entry| item.is_chosen && entry.kind == EntryKind::PatchConflict);
        conflicts.extend(found.map(|entry| Problem::new(project, &item.path, "patch_conflict", entry.message)));
    }
    conflicts
}

/// What a reference from one scene into another may name.
fn uuids_in_scenes(project: &Project, cache: &CacheRef) -> HashSet<Uuid> {
    let mut uuids = HashSet::new();
    for (scene, _) in
        files_below(&project.folder, &["scene"], false).0.iter().filter_map(|path| cache.load(path, Wanted::Scene).ok())
    {
        scene.read(|_, scene| uuids.extend(scene.subtree(None, true).into_iter().map(|loc| scene.uuid(loc))));
    }
    uuids
}

/// A cache that takes its prefabs from the inventory. Those in a cycle count as missing, so that the rest loads.
pub fn open(types: &Types, inventory: &Arc<Inventory>, cyclic: &Arc<HashSet<usize>>) -> Result<CacheRef> {
    let (inventory, cyclic) = (inventory.clone(), cyclic.clone());
    let reader = move |id: Uuid, key: Option<&PrefabKey>| {
        let found = inventory.prefabs.find_named(id, key);
        Ok(found.filter(|at| !cyclic.contains(*at)).map(|at| inventory.items[*at].stored.to_bytes()))
    };
    Ok(CacheRef::open(types, CacheOptions { reader: Some(Box::new(reader)), ..Default::default() })?.0)
}

/// Rewrites the file without its orphans, and returns those.
fn prune(project: &Project, item: &Item, collection: &CollectionRef, is_dry_run: bool) -> Result<Vec<Problem>> {
    let deleted = collection.edit(|editor| editor.prune_orphans(false))?;
    if !deleted.is_empty() && !is_dry_run {
        let content =
            LayerFile { records: collection.read(|_, live| saved_records(live)), ..item.stored.content.clone() };
        Stored { content, form: item.stored.form }.write(&item.path)?;
    }
    Ok(deleted.into_iter().map(|orphan| Problem::new(project, &item.path, "orphan", orphan.message)).collect())
}

fn print(
    arguments: &Arguments,
    files: usize,
    problems: &[Problem],
    pruned: &[Problem],
    fixed: &[Problem],
) -> Result<()> {
    if arguments.json {
        return output::print_json(&json!({"files": files, "problems": problems, "pruned": pruned, "fixed": fixed}));
    }
    let line = |style, kind: &str, problem: &Problem| {
        format!("{}: {}: {}", paint(BOLD, &problem.file), paint(style, kind), paint(PLAIN, &problem.message))
    };
    let verb = if arguments.dry_run { "would prune" } else { "pruned" };
    let mut lines: Vec<String> = pruned.iter().map(|orphan| line(GREEN, verb, orphan)).collect();
    lines.extend(fixed.iter().map(|twin| line(GREEN, if arguments.dry_run { "would fix" } else { "fixed" }, twin)));
    lines.extend(problems.iter().map(|problem| line(RED, &problem.kind.replace('_', " "), problem)));
    lines.push(format!("{} in {}", counted(problems.len(), "problem"), counted(files, "file")));
    output::print_lines(lines)
}
