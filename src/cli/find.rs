//! `prefabric find`: where a prefab, an object or a type is used.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use hashbrown::HashSet;
use prefabric::base::{Error, ErrorKind, Result, quoted};
use prefabric::cache::CacheRef;
use prefabric::collection::Collection;
use prefabric::files::Wanted;
use prefabric::format::lines_of_records;
use prefabric::identity::{Id, PrefabKey};
use prefabric::layer::Record;
use prefabric::merge::Names;
use prefabric::schema::{Schema, TypeTag, Value};
use serde::Serialize;
use serde_json::json;
use uuid::Uuid;

use crate::inventory::{Inventory, Item};
use crate::output::{self, BOLD, CYAN, PLAIN, counted, paint};
use crate::project::ProjectOptions;
use crate::{check, file};

/// Lists the uses of a prefab, an object or a type in a project's files; exits 1 if there are none
#[derive(clap::Args)]
pub struct Arguments {
    /// A prefab's key, UUID or file; the UUID of an object or component; or the name of a type
    what: String,
    /// Files, or folders of .prefab and .scene files [default: the project]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

enum Sought {
    /// Either may be all that is known of one that is missing.
    Prefab(Uuid, Option<PrefabKey>),
    /// An object or component, or else a missing prefab.
    Thing(Uuid),
    Type(String),
}

#[derive(Serialize)]
struct Use {
    file: String,
    line: Option<usize>,
    kind: &'static str,
    id: String,
    path: String,
    field: Option<String>,
}

/// The kind of a use, and the field that it is in.
type Found = Vec<(&'static str, Option<String>)>;

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (project, paths) = arguments.project.around_all(&arguments.paths);
    let (types, inventory) = (project.types()?, Arc::new(Inventory::read(&project.folder, &paths)?));
    for (path, error) in &inventory.damaged {
        output::warning(&format!("{} is not searched: {error}", quoted(&path)));
    }
    let (schema, sought) = (types.schema(), Sought::named(&arguments.what, &inventory, &types.schema())?);
    let cache = check::open(&types, &inventory, &Arc::new(inventory.cycles().into_iter().flatten().collect()))?;
    let (mut uses, chosen) = (Vec::new(), inventory.chosen().collect::<Vec<_>>());
    for item in output::progress("Searching", chosen.len()).wrap_iter(chosen.into_iter().map(|at| &inventory.items[at]))
    {
        let (records, start) = (&item.stored.content.records, uses.len());
        let (names, ids) = (Names::new(&[records]), sought.ids_in(item, &cache));
        for (id, record) in records {
            for (kind, field) in sought.uses_by(*id, record, &ids, &inventory, &schema) {
                uses.push((
                    *id,
                    Use {
                        file: project.show(&item.path),
                        line: None,
                        kind,
                        id: id.to_string(),
                        path: names.path(*id),
                        field,
                    },
                ));
            }
        }
        if uses.len() > start {
            let lines = lines_of_records(&file::bytes_of(&item.path)?);
            for (id, found) in &mut uses[start..] {
                found.line = lines.get(id).copied();
            }
        }
    }
    let mut uses: Vec<Use> = uses.into_iter().map(|(_, found)| found).collect();
    uses.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    if uses.is_empty() && matches!(&sought, Sought::Type(name) if schema.find(name).is_none()) {
        output::warning(&format!(
            "no type is named {:?}; name a prefab as TYPE:NAME, and an object by its UUID",
            arguments.what
        ));
    }
    if arguments.json {
        output::print_json(&json!({"uses": uses}))?;
    } else {
        output::print_lines(uses.iter().map(Use::line).chain([counted(uses.len(), "use")]))?;
    }
    Ok(output::status(!uses.is_empty()))
}

impl Use {
    fn line(&self) -> String {
        let place = self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file));
        let subject = crate::diff::subject(&self.path, self.field.as_ref());
        format!("{}: {}: {}", paint(BOLD, place), paint(CYAN, self.kind), paint(PLAIN, subject))
    }
}

impl Sought {
    fn named(what: &str, inventory: &Inventory, schema: &Schema) -> Result<Self> {
        let prefab = |at: &usize| Self::Prefab(inventory.items[*at].stored.content.id, None);
        if let Ok(uuid) = Uuid::try_parse(what) {
            return Ok(inventory.prefabs.by_id(uuid).map_or(Self::Thing(uuid), prefab));
        }
        if file::ends_in(what.as_ref(), &["prefab"]) {
            return Ok(Self::Prefab(file::Stored::read(what.as_ref())?.content.id, None));
        }
        // A type's name may hold colons too.
        match what.parse::<PrefabKey>() {
            Ok(key)
                if inventory.prefabs.by_key(&key).is_some()
                    || (schema.find(what).is_none() && !what.contains("::")) =>
            {
                Ok(inventory.prefabs.by_key(&key).map_or_else(|| Self::Prefab(Uuid::nil(), Some(key.clone())), prefab))
            }
            _ if what.is_empty() => Err(Error::new(ErrorKind::InvalidArgument, "give a key, a UUID or a type to find")),
            _ => Ok(Self::Type(what.into())),
        }
    }

    /// The IDs that a thing has in a file: its own, and that of each member that comes from it.
    fn ids_in(&self, item: &Item, cache: &CacheRef) -> HashSet<Id> {
        let Self::Thing(uuid) = *self else { return HashSet::new() };
        let mut named: HashSet<Id> = item.stored.content.records.keys().copied().collect();
        for record in item.stored.content.records.values() {
            named.extend(record.parent_id());
            record.visit_targets(&mut |target| _ = named.insert(target));
        }
        let is_plainly = |id: &Id| if id.is_member() { id.member == uuid } else { id.owner == uuid };
        let Ok((loaded, _)) = cache.load_bytes(&item.stored.to_bytes(), Wanted::Either) else {
            return named.into_iter().filter(is_plainly).collect();
        };
        loaded.inspect(|editor| {
            let collection: &Collection = editor.collection;
            let comes_from_it = |id: &Id| {
                let first = collection
                    .locate(*id)
                    .filter(|loc| collection.instance(*loc).is_some())
                    .and_then(|loc| collection.link(loc));
                let mut links =
                    std::iter::successors(first, |link| editor.prefabs.follow(*link).filter(|next| next != link));
                collection.uuid_of(*id) == uuid || links.any(|link| link.object == uuid)
            };
            named.into_iter().filter(|id| is_plainly(id) || comes_from_it(id)).collect()
        })
    }

    fn uses_by(&self, id: Id, record: &Record, ids: &HashSet<Id>, inventory: &Inventory, schema: &Schema) -> Found {
        match self {
            Self::Prefab(uuid, key) => prefab_uses(*uuid, key.as_ref(), record, inventory),
            Self::Thing(uuid) => [thing_uses(id, record, ids), prefab_uses(*uuid, None, record, inventory)].concat(),
            Self::Type(name) => type_uses(name, record, schema),
        }
    }
}

fn prefab_uses(uuid: Uuid, key: Option<&PrefabKey>, record: &Record, inventory: &Inventory) -> Found {
    let is_it = |id: Uuid, named: Option<&PrefabKey>| match inventory.prefabs.find_named(id, named) {
        Some(at) => inventory.items[*at].stored.content.id == uuid,
        None => id == uuid || (key.is_some() && named == key),
    };
    let instance =
        record.used_prefab().into_iter().filter(|it| is_it(it.id, Some(&it.key))).map(|_| ("instance", None));
    let fields = record.named_prefabs().into_iter().filter(|(_, id, key)| is_it(*id, key.as_ref()));
    instance.chain(fields.map(|(field, ..)| ("field", Some(field.to_string())))).collect()
}

fn thing_uses(id: Id, record: &Record, ids: &HashSet<Id>) -> Found {
    let mut found = Found::new();
    if ids.contains(&id) {
        let own = if record.instance.is_some() { "instance" } else { "definition" };
        found.push((if record.own { own } else { "override" }, None));
    }
    if record.parent_id().is_some_and(|parent| ids.contains(&parent)) {
        found.push((if record.ty.is_some() { "component" } else { "child" }, None));
    }
    let refers = |value: &Value| matches!(value, Value::Ref(target) if ids.contains(&target.id));
    let fields = record.fields.iter().filter(|(_, value)| value.any(&refers));
    found.extend(fields.map(|(field, _)| ("reference", Some(field.to_string()))));
    found
}

fn type_uses(wanted: &str, record: &Record, schema: &Schema) -> Found {
    let is_it = |name: &str, version: u32| schema.find_stored(name, version).map_or(name, |ty| ty.name()) == wanted;
    let holds_it = |tag: &TypeTag| {
        let today = schema.find_stored(&tag.name, tag.version).map_or(&tag.uses, |ty| &ty.tag.uses);
        today.iter().any(|(name, version)| is_it(name, *version))
    };
    let mut found = Found::new();
    match &record.ty {
        Some(tag) if is_it(&tag.name, tag.version) => {
            found.push((if record.own { "component" } else { "override" }, None))
        }
        Some(tag) if holds_it(tag) => found.push(("inside", None)),
        _ => {}
    }
    let has_it = |value: &Value| matches!(value, Value::Typed(typed) if typed.tag.as_ref().is_some_and(|tag| is_it(&tag.name, tag.version) || holds_it(tag)));
    let fields = record.fields.iter().filter(|(_, value)| value.any(&has_it));
    found.extend(fields.map(|(field, _)| ("field", Some(field.to_string()))));
    found
}
