//! From a batch of parsed files to open collections. Building takes long and holds no lock. Installing is brief, and
//! leaves it to propagation to catch up with whatever changed in the cache meanwhile.

use std::path::PathBuf;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::batch::{Batch, placeholder_warning};
use super::load::Parsed;
use crate::base::platform::version::digest;
use crate::base::{Entry, Report, Result, fail, files, memory};
use crate::cache::{Cache, Context, Edit, FileState, KnownPrefab, OpenCollection};
use crate::collection::{CollectionIndex, Env, Library, Template};
use crate::edit::{adoption, check_pins, relocation, repinning};
use crate::identity::PrefabRef;
use crate::layer::{Record, RecordList};
use crate::schema::{DEEPEST_VALUE, Schema, Waiting};

/// What building needs from the cache, as it was at one moment.
pub struct Basis {
    schema: Arc<Schema>,
    /// The loaded prefabs that the batch names by UUID.
    templates: HashMap<Uuid, Arc<Template>>,
    /// The files of the batch that are loaded already.
    loaded: HashSet<Uuid>,
}

/// A batch as collections that no cache knows of yet, innermost first.
pub struct Built {
    /// Each file without its records, and its collection unless that was loaded already.
    files: Vec<(Parsed, Option<OpenCollection>)>,
    /// The position in `files` of the one that was asked for.
    first: Option<usize>,
    report: Report,
}

/// The prefabs that a file of a batch can name by UUID. Those that it finds only by key wait for the install.
struct Templates(HashMap<Uuid, Arc<Template>>);

impl Library for Templates {
    fn template(&self, prefab: &PrefabRef) -> Option<Arc<Template>> {
        self.0.get(&prefab.id).cloned()
    }
}

impl Batch {
    /// Fails if a file of the batch clashes with a prefab that the cache has.
    pub fn basis(&self, cache: &Cache) -> Result<Basis> {
        let mut basis = Basis { schema: cache.schema.clone(), templates: HashMap::new(), loaded: HashSet::new() };
        for parsed in self.files.iter().skip(usize::from(!self.with_first)) {
            if cache.loaded_from(parsed)?.is_some() {
                basis.loaded.insert(parsed.file.id);
            }
        }
        let named = || self.named.iter().filter_map(|id| cache.loaded().by_id(*id).copied());
        // A fallback may make a prefab too large for this batch. Only the install can refuse it.
        let doubtful: HashSet<_> = cache.resting_on_fallbacks(named()).into_iter().collect();
        for open in named().filter(|index| !doubtful.contains(index)).map(|index| &cache[index]) {
            basis.templates.extend(open.template().map(|template| (open.id, template)));
        }
        Ok(basis)
    }

    pub fn build(mut self, basis: &Basis, context: &Context) -> Result<Built> {
        self.check_sizes(&basis.templates, &context.limits)?;
        let (order, mut templates) = (self.innermost_first(), Templates(basis.templates.clone()));
        let mut built = Built { files: Vec::new(), first: order.iter().position(|at| *at == 0), report: self.report };
        for at in order {
            let mut records = std::mem::take(&mut self.files[at].file.records);
            let parsed = self.files[at].clone();
            migrate(&basis.schema, &mut records.values_mut(), &parsed, &mut built.report);
            if basis.loaded.contains(&parsed.file.id) {
                built.files.push((parsed, None));
                continue;
            }
            let env = Env { schema: &basis.schema, library: &templates, limits: Some(&context.limits) };
            let mut open = build_one(env, &basis.schema, &parsed, records).map_err(|error| parsed.blame(error))?;
            if self.named.contains(&open.id) {
                memory::check(open.live_mut().collection.size().bytes).map_err(|error| parsed.blame(error))?;
                templates.0.extend(open.template().map(|template| (open.id, template)));
            }
            built.files.push((parsed, Some(open)));
        }
        Ok(built)
    }

    /// Builds and installs in one go, for a caller that holds the cache already.
    pub fn install(self, edit: &mut Edit) -> Result<Report> {
        let basis = self.basis(edit.cache)?;
        let built = self.build(&basis, &edit.cache.context)?;
        built.install(edit).map(|(_, report)| report)
    }
}

fn build_one(env: Env, schema: &Arc<Schema>, parsed: &Parsed, records: RecordList) -> Result<OpenCollection> {
    // Each record is planned before anything can be checked.
    memory::check_each(records.len(), size_of::<Record>())?;
    let mut open = OpenCollection::new(parsed.file.id, parsed.head().cloned(), schema.clone());
    let collection = &mut open.live_mut().collection;
    collection.fill_from(env, records)?;
    check_pins(collection)?;
    collection.commit(env, repinning(collection), &|_| Ok(()))?;
    collection.commit(env, adoption(collection), &|_| Ok(()))?;
    for _ in 0..DEEPEST_VALUE {
        if collection.commit(env, relocation(schema, collection), &|_| Ok(()))?.inverse.is_empty() {
            break;
        }
    }
    *open.file.get_mut() = FileState {
        path: parsed.path.clone(),
        form: parsed.form,
        file_digest: Some(parsed.digest),
        bytes_digest: Some(parsed.digest),
        game_version: parsed.file.game_version,
        ..FileState::default()
    };
    Ok(open)
}

impl Built {
    /// Returns the index of the file that was asked for, if the batch had it.
    pub fn install(mut self, edit: &mut Edit) -> Result<(Option<CollectionIndex>, Report)> {
        let (mut first, mut known, is_empty) = (None, Vec::new(), self.files.is_empty());
        for (at, (parsed, open)) in self.files.into_iter().enumerate() {
            // Another thread may have loaded or unloaded it since it was built.
            let index = match (edit.cache.loaded_from(&parsed)?, open) {
                (Some(index), _) => index,
                (None, Some(open)) => edit.add(open).map_err(|error| parsed.blame(error))?,
                (None, None) => fail!(Busy, "another thread unloaded {} meanwhile", parsed.describe()),
            };
            if self.first == Some(at) {
                first = Some(index);
            }
            if let (Some(head), Some(path)) = (parsed.head(), &parsed.path) {
                known.push(KnownPrefab { id: parsed.file.id, head: head.without_model(), path: path.clone() });
            }
        }
        // With nothing new, what the edit has pending can go on waiting.
        for prefab in if is_empty { Vec::new() } else { edit.propagate_loaded()? } {
            self.report
                .push(placeholder_warning(&prefab, "is missing, and the prefab that has its key cannot stand in"));
        }
        for known in known {
            edit.cache.catalog.note(known);
        }
        Ok((first, self.report))
    }
}

impl Cache {
    /// The prefab that was loaded from this very file, if any. Fails if another has the file's UUID or key.
    fn loaded_from(&self, parsed: &Parsed) -> Result<Option<CollectionIndex>> {
        let (Some(head), id) = (parsed.head(), parsed.file.id) else { return Ok(None) };
        let is_elsewhere = |path: &PathBuf| parsed.path.as_ref().is_some_and(|own| own != path) && files::exists(path);
        let rival = match self.loaded().by_id(id) {
            Some(&index) => {
                let FileState { path, bytes_digest, .. } = self[index].file.lock().clone();
                let has_same_bytes = bytes_digest == Some(parsed.digest) && !path.as_ref().is_some_and(is_elsewhere);
                if has_same_bytes || (path.is_some() && path == parsed.path) {
                    return Ok(Some(index));
                }
                Some(self[index].describe())
            }
            None => {
                let is_rival = |known: &&KnownPrefab| match self.catalog.packed(known) {
                    Some(packed) => digest(&packed.bytes) != parsed.digest,
                    None => is_elsewhere(&known.path),
                };
                self.catalog.prefabs.by_id(id).filter(is_rival).map(|known| self.catalog.describe(known))
            }
        };
        if let Some(rival) = rival {
            fail!(Conflict, "{} and {rival} both claim the UUID {id}", parsed.describe());
        }
        self.check_key_is_free(id, &head.key, &parsed.describe()).map(|()| None)
    }
}

/// Puts the records into today's types, with a warning for each type and field that the registry lacks.
pub fn migrate(schema: &Schema, records: &mut dyn Iterator<Item = &mut Record>, parsed: &Parsed, report: &mut Report) {
    let (mut seen_types, mut unknown_fields) = (HashSet::new(), HashSet::new());
    let mut warn = |text: String| report.push(Entry::warning(format!("{}: {text}", parsed.describe())));
    for record in records {
        record.migrate(schema);
        let Some(tag) = &record.ty else { continue };
        if let Some(ty) = schema.find(&tag.name).filter(|ty| ty.is_struct()) {
            for (key, _) in record.fields.iter() {
                let is_stored = ty.leaf(&key.path).is_some_and(|leaf| !ty.leaves[leaf].transient);
                if !is_stored
                    && !Waiting::ForMove.is_in(&key.path)
                    && unknown_fields.insert((ty.index, key.path.clone()))
                {
                    let cause = match schema.why_waiting(&key.path) {
                        Some(cause) => format!("type {:?}: {cause}", ty.name()),
                        None => format!("type {:?} stores no field {:?}", ty.name(), key.path),
                    };
                    warn(format!("{cause}; its values are kept as orphans"));
                }
            }
        }
        if seen_types.insert((tag.name.clone(), tag.version, tag.converted.len())) {
            match schema.component(&tag.name).map(|ty| ty.def.version) {
                Ok(_) if schema.lacks_conversion_of(tag) => warn(format!(
                    "values of type {:?} have been through a conversion that it lacks here, and may be in other units",
                    tag.name
                )),
                Ok(version) if version >= tag.version => {}
                Ok(version) => warn(format!(
                    "type {:?} has version {} there and only {version} here; its fields are matched by name",
                    tag.name, tag.version
                )),
                Err(_) => warn(format!("type {:?} is not registered; its values are kept", tag.name)),
            }
        }
    }
}
