//! What can be wrong in a project: between its files, and inside one that is loaded.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use prefabric::base::EntryKind;
use prefabric::collection::Collection;
use prefabric::edit::orphans;
use prefabric::format::Head;
use prefabric::identity::{Id, PrefabRef};
use prefabric::merge::Names;
use prefabric::schema::{Schema, Value};
use serde::Serialize;

use crate::inventory::Inventory;
use crate::project::Project;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub file: String,
    pub kind: &'static str,
    pub message: String,
}

impl Problem {
    pub fn new(project: &Project, file: &Path, kind: &'static str, message: impl Into<String>) -> Self {
        Self { file: project.show(file), kind, message: message.into() }
    }
}

/// Unreadable files, two files with one UUID or key, and prefabs inside themselves, where one of `among` is involved.
pub fn between_files(project: &Project, inventory: &Inventory, among: &[usize]) -> Vec<Problem> {
    let (items, among) = (&inventory.items, HashSet::<usize>::from_iter(among.iter().copied()));
    let damaged = inventory.damaged.iter().map(|(path, error)| Problem::new(project, path, "damaged", &*error.message));
    let (mut problems, mut claims): (Vec<Problem>, _) = (damaged.collect(), HashMap::new());
    // A save game has the UUID of its scene.
    for (at, item) in
        items.iter().enumerate().filter(|(_, item)| !matches!(item.stored.content.head, Head::SaveGame(_)))
    {
        let id = ("duplicate_id", format!("the UUID {}", item.stored.content.id));
        let key = item.stored.prefab().map(|head| ("duplicate_key", format!("the key {:?}", head.key)));
        for (kind, claim) in std::iter::once(id).chain(key) {
            let first = *claims.entry(claim.clone()).or_insert(at);
            if first != at && (among.contains(&first) || among.contains(&at)) {
                let message = format!("{:?} also has {claim}", project.show(&items[first].path));
                problems.push(Problem::new(project, &item.path, kind, message));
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
    let mut add = |place: String, prefab: String| {
        problems.push(Problem::new(
            project,
            &item.path,
            "missing_prefab",
            format!("{place}: prefab {prefab} is missing"),
        ));
    };
    for (id, record) in &item.stored.content.records {
        if let Some(instance) = record.instance.as_ref().filter(|it| inventory.prefabs.find(&it.prefab).is_none()) {
            add(names.path(*id), format!("{:?}", instance.prefab.key));
        }
        for (field, value) in record.fields.iter() {
            visit_prefab_values(value, &mut |prefab, key| {
                let by_key =
                    key.and_then(|key| inventory.prefabs.find(&PrefabRef { id: prefab, key: key.parse().ok()? }));
                if inventory.prefabs.by_id(prefab).or(by_key).is_none() {
                    add(
                        format!("{}.{field}", names.path(*id)),
                        key.map_or(prefab.to_string(), |key| format!("{key:?}")),
                    );
                }
            });
        }
    }
    problems
}

/// Knows them by their shape, so that it works without types.
fn visit_prefab_values(value: &Value, visit: &mut impl FnMut(uuid::Uuid, Option<&str>)) {
    let key = value.get("key").and_then(Value::as_text).map(|key| &**key);
    match (value, value.get("prefab").and_then(Value::as_uuid)) {
        (Value::Map(entries), Some(prefab)) if entries.len() == 2 && key.is_some() => visit(prefab, key),
        (Value::Map(entries), _) => {
            for inner in entries.values() {
                visit_prefab_values(inner, visit);
            }
        }
        (Value::Typed(typed), _) => visit_prefab_values(&typed.value, visit),
        _ => {
            for inner in value.elements().into_iter().flatten() {
                visit_prefab_values(inner, visit);
            }
        }
    }
}

/// Orphans, dangling references and repeated UUIDs. What follows from a missing prefab is not repeated here.
pub fn inside(project: &Project, file: &Path, schema: &Schema, collection: &Collection) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut add = |kind, message| problems.push(Problem::new(project, file, kind, message));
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
    for orphan in orphans(schema, collection) {
        match orphan.kind {
            EntryKind::OrphanMissingPrefab => {}
            EntryKind::OrphanUnknownType if project.types_file.is_none() => {}
            EntryKind::OrphanLostTarget | EntryKind::OrphanBadParent if waiting.contains(&orphan.id) => {}
            _ => add("orphan", orphan.message),
        }
    }
    let is_present = |loc: &_| collection.is_present(*loc);
    for (loc, record) in records.iter().filter_map(|(id, it)| Some((collection.locate(*id).filter(is_present)?, it))) {
        for (key, value) in record.fields.iter() {
            value.visit_references(&mut |target| {
                if collection.locate(target.id).filter(is_present).is_none() && !may_be_waiting(target.id) {
                    let name = target.label.as_ref().map_or(target.id.to_string(), |label| format!("{label:?}"));
                    add(
                        "dangling_reference",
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
            add("duplicate_id", format!("{one} and {other} both have the UUID {}", collection.uuid(loc)));
        }
    }
    problems
}
