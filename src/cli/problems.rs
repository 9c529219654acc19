//! What can be wrong in a project: between its files, and inside one that is loaded.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use prefabric::base::{EntryKind, Transform};
use prefabric::collection::Collection;
use prefabric::edit::{orphans, split_components};
use prefabric::format::lines_of_records;
use prefabric::identity::Id;
use prefabric::merge::Names;
use prefabric::schema::{Schema, Waiting};
use serde::Serialize;
use uuid::Uuid;

use crate::file;
use crate::inventory::{Inventory, Item, Twin};
use crate::project::Project;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub file: String,
    pub kind: &'static str,
    pub message: String,
    /// The UUID of the object, component or file that it is about.
    pub id: Option<Uuid>,
    /// Where that starts, in a text file.
    pub line: Option<usize>,
    #[serde(skip)]
    record: Option<Id>,
}

impl Problem {
    pub fn new(project: &Project, file: &Path, kind: &'static str, message: impl Into<String>) -> Self {
        let message: String = message.into();
        let line = message.strip_prefix("line ").and_then(|rest| rest.split_once(':')?.0.parse().ok());
        Self {
            file: project.show(file),
            kind,
            line: line.filter(|_| kind == "damaged"),
            message,
            id: None,
            record: None,
        }
    }

    pub fn at(self, record: Id, uuid: Uuid) -> Self {
        Self { id: Some(uuid), record: Some(record), ..self }
    }
}

/// Unreadable files, two files with one UUID or key, and prefabs inside themselves, where one of `among` is involved.
pub fn between_files(project: &Project, inventory: &Inventory, among: &[usize]) -> Vec<Problem> {
    let (items, among) = (&inventory.items, HashSet::<usize>::from_iter(among.iter().copied()));
    let damaged = inventory.damaged.iter().map(|(path, error)| Problem::new(project, path, "damaged", &*error.message));
    let mut problems: Vec<Problem> = damaged.collect();
    for Twin { loser, has_lost_id, has_lost_key } in inventory.twins() {
        let (item, id) = (&items[loser], items[loser].stored.content.id);
        let by_id = has_lost_id.map(|winner| (winner, "duplicate_id", format!("the UUID {id}")));
        let by_key = has_lost_key
            .zip(item.stored.prefab())
            .map(|(winner, head)| (winner, "duplicate_key", format!("the key {:?}", head.key)));
        for (winner, kind, claim) in by_id.into_iter().chain(by_key) {
            if among.contains(&winner) || among.contains(&loser) {
                let message = format!("{:?} also has {claim}", project.show(&items[winner].path));
                problems.push(Problem { id: Some(id), ..Problem::new(project, &item.path, kind, message) });
            }
        }
    }
    for cycle in inventory.cycles().into_iter().filter(|cycle| cycle.iter().any(|at| among.contains(at))) {
        let keys: Vec<String> =
            cycle.iter().filter_map(|at| Some(format!("{:?}", items[*at].stored.prefab()?.key))).collect();
        let message = format!("a prefab is inside itself, through {}", keys.join(", "));
        problems.push(Problem::new(project, &items[cycle[0]].path, "cycle", message));
    }
    problems
}

/// The prefabs that a file places, or names in a field, and that the project lacks.
pub fn missing_prefabs(project: &Project, inventory: &Inventory, at: usize) -> Vec<Problem> {
    let (item, mut problems) = (&inventory.items[at], Vec::new());
    let names = Names::new(&[&item.stored.content.records]);
    for (id, record) in &item.stored.content.records {
        let placed = record.used_prefab().into_iter().map(|it| (String::new(), it.id, Some(it.key)));
        // With no key, the shape alone is too weak a sign that a value names a prefab.
        let named = record.named_prefabs().into_iter().map(|(field, prefab, key)| (format!(".{field}"), prefab, key));
        for (field, prefab, key) in placed.chain(named) {
            if let Some(key) = key.filter(|key| inventory.prefabs.find_named(prefab, Some(key)).is_none()) {
                let message = format!("{}{field}: prefab {key:?} is missing", names.path(*id));
                problems.push(Problem::new(project, &item.path, "missing_prefab", message).at(*id, uuid_in(item, *id)));
            }
        }
    }
    problems
}

/// The transforms in a file that hold a NaN or an infinity.
pub fn not_finite(project: &Project, item: &Item) -> Vec<Problem> {
    let (names, mut problems) = (Names::new(&[&item.stored.content.records]), Vec::new());
    for (id, record) in &item.stored.content.records {
        let Transform { translation, rotation, scale } = record.transform_over(Transform::IDENTITY);
        for (part, numbers) in [("translation", &translation[..]), ("rotation", &rotation), ("scale", &scale)] {
            if numbers.iter().any(|number| !number.is_finite()) {
                let message = format!("{}.{part} is {numbers:?}", names.path(*id));
                problems.push(Problem::new(project, &item.path, "not_finite", message).at(*id, uuid_in(item, *id)));
            }
        }
    }
    problems
}

fn uuid_in(item: &Item, id: Id) -> Uuid {
    let instance = item.stored.content.records.get(&Id::own(id.owner)).and_then(|record| record.instance.as_ref());
    instance.filter(|_| id.is_member()).map_or(id.owner, |instance| instance.ids.map(id.owner, id.member))
}

/// Gives the problems of one file their lines.
pub fn find_lines(path: &Path, problems: &mut [Problem]) {
    if problems.iter().any(|problem| problem.record.is_some()) {
        let lines = lines_of_records(&file::bytes_of(path).unwrap_or_default());
        for problem in problems {
            let line_of = |id: Id| lines.get(&id).or_else(|| lines.get(&Id::own(id.owner))).copied();
            problem.line = problem.record.and_then(line_of).or(problem.line);
        }
    }
}

/// Orphans, dangling references and repeated UUIDs. What follows from a missing prefab is not repeated here.
/// `is_elsewhere` says whether another scene has a UUID.
pub fn inside(
    project: &Project,
    file: &Path,
    schema: &Schema,
    collection: &Collection,
    is_elsewhere: &dyn Fn(Uuid) -> bool,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut add = |kind, id: Id, message| {
        problems.push(Problem::new(project, file, kind, message).at(id, collection.uuid_of(id)))
    };
    let incomplete: Vec<_> = collection.owners().filter(|root| collection.is_incomplete(*root)).collect();
    let instances = incomplete.iter().filter_map(|root| collection.instance(*root));
    let pinned: HashSet<_> = instances.flat_map(|instance| instance.ids.pinned_results()).collect();
    let may_be_missing = |id: Id| match collection.locate(Id::own(id.owner)) {
        Some(owner) => collection.locate(id).is_none() && collection.is_incomplete(owner),
        // A member can also be known by its UUID alone, which is then pinned or derived.
        None => pinned.contains(&id.owner) || (!incomplete.is_empty() && id.owner.get_version_num() == 5),
    };
    // What was added below a missing member is dormant, not gone.
    let may_be_waiting = |id: Id| {
        let mut lineage = std::iter::successors(Some(id), |id| collection.layer().own(id.owner)?.parent_id());
        !incomplete.is_empty() && lineage.any(may_be_missing)
    };
    let records = collection.layer().sorted();
    let waiting =
        records.iter().filter(|(id, record)| may_be_missing(*id) || record.parent_id().is_some_and(may_be_missing));
    let waiting: HashSet<_> = waiting.map(|(id, _)| collection.uuid_of(*id)).collect();
    let ids: HashMap<Uuid, Id> = records.iter().map(|(id, _)| (collection.uuid_of(*id), *id)).collect();
    for orphan in orphans(schema, collection) {
        let id = ids.get(&orphan.id).copied().unwrap_or(Id::own(orphan.id));
        let key = orphan.path.parse().ok().zip(collection.layer().get(id));
        match orphan.kind {
            EntryKind::OrphanMissingPrefab => {}
            EntryKind::OrphanUnknownType if project.types_file.is_none() => {}
            EntryKind::OrphanLostTarget | EntryKind::OrphanBadParent if waiting.contains(&orphan.id) => {}
            _ if key.is_some_and(|(key, record)| record.waits(&key, Waiting::ForCallback)) => {
                add("needs_converter", id, orphan.message)
            }
            _ => add("orphan", id, orphan.message),
        }
    }
    for loc in split_components(schema, collection) {
        let message = "a conversion added it, and its object has since gained another; keep one of them";
        add("split_component", collection.id(loc), format!("{}: {message}", collection.path_text(loc)));
    }
    for (id, record) in &records {
        if let Some(loc) = collection.locate(*id)
            && record.ty.as_ref().is_some_and(|tag| schema.lacks_conversion_of(tag))
        {
            let message = "its values have been through a conversion that the types file lacks";
            add("unknown_conversion", *id, format!("{}: {message}", collection.path_text(loc)));
        }
    }
    let is_present = |loc: &_| collection.is_present(*loc);
    for (loc, record) in records.iter().filter_map(|(id, it)| Some((collection.locate(*id).filter(is_present)?, it))) {
        for (key, value) in record.fields.iter() {
            value.visit_references(&mut |target| {
                let is_far = || {
                    !collection.is_prefab()
                        && collection.locate(target.id).is_none()
                        && is_elsewhere(collection.uuid_of(target.id))
                };
                if collection.locate(target.id).filter(is_present).is_none() && !may_be_waiting(target.id) && !is_far()
                {
                    let name = target.label.as_ref().map_or(target.id.to_string(), |label| format!("{label:?}"));
                    add(
                        "dangling_reference",
                        collection.id(loc),
                        format!("{}.{key} refers to {name}, which is gone", collection.path_text(loc)),
                    );
                }
            });
        }
    }
    let mut holders = HashMap::new();
    for loc in collection.subtree(None, true) {
        if let Some(other) = holders.insert(collection.uuid(loc), loc) {
            let [one, other] = [other, loc].map(|loc| collection.describe(loc));
            add(
                "duplicate_id",
                collection.id(loc),
                format!("{one} and {other} both have the UUID {}", collection.uuid(loc)),
            );
        }
    }
    problems
}
