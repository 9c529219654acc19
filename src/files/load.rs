//! Loading. Files are read and parsed with no lock held, and then installed together or not at all.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use crate::base::platform::version::digest;
use crate::base::{self, Error, Report, Result, fail, files};
use crate::cache::{Cache, CacheRef, CollectionRef, Directory, Edit, OpenCollection, post_order};
use crate::collection::Library;
use crate::files::folder::Listed;
use crate::format::{self, Form, Head, LayerFile};
use crate::identity::{PrefabKey, PrefabRef};
use crate::layer::Records;
use crate::model::ModelOrigin;
use crate::schema::Schema;

/// A parsed file, and where it came from.
#[derive(Clone)]
pub(crate) struct Parsed {
    pub file: LayerFile,
    pub path: Option<PathBuf>,
    pub form: Form,
    pub digest: Uuid,
}

impl Parsed {
    pub fn describe(&self) -> String {
        self.path.as_ref().map_or_else(|| "the file in memory".into(), |path| format!("{path:?}"))
    }

    pub fn blame(&self, error: Error) -> Error {
        error.within(self.describe())
    }

    pub fn prefabs(&self) -> impl Iterator<Item = &PrefabRef> {
        self.file.records.values().filter_map(|record| Some(&record.instance.as_ref()?.prefab))
    }
}

impl CacheRef {
    pub(crate) fn parse(&self, bytes: &[u8], path: Option<PathBuf>) -> Result<Parsed> {
        let (limits, rules) = self.read(|cache| (cache.limits, cache.key_rules.clone()));
        let place = path.as_ref().map_or_else(|| "the file in memory".into(), |path| format!("{path:?}"));
        let mut file = format::read(bytes, &limits).map_err(|error| error.within(&place))?;
        if rules.version != 0 {
            rules.check_version(file.game_version).map_err(|error| error.within(&place))?;
        }
        let saved = file.game_version;
        for instance in
            file.records.values_mut().filter_map(|record| record.instance.as_mut()).filter(|_| saved < rules.version)
        {
            Arc::make_mut(instance).prefab.key = rules.migrate(&instance.prefab.key, saved);
        }
        if let Head::Prefab(head) = &mut file.head {
            head.key = rules.migrate(&head.key, saved);
            let project = self.read(|cache| cache.folder.path.clone());
            if let Some(folder) = path.as_deref().map(files::folder_of).or(project.as_deref()) {
                ModelOrigin::make_source_absolute(head, folder);
            }
        }
        self.read(|cache| cache.uuids.mix_in(bytes));
        Ok(Parsed { file, path, form: format::form_of(bytes), digest: digest(bytes) })
    }

    pub(crate) fn parse_path(&self, path: &Path) -> Result<Parsed> {
        self.parse(&files::read(path, &self.read(|cache| cache.limits))?, Some(files::resolved(path)))
    }

    /// Loads a prefab or a scene, whichever the file holds, with the prefabs that it uses.
    pub fn load(&self, path: &Path, wanted: Wanted) -> Result<(CollectionRef, Report)> {
        self.install(self.parse_path(path)?, wanted)
    }

    pub fn load_bytes(&self, bytes: &[u8], wanted: Wanted) -> Result<(CollectionRef, Report)> {
        self.install(self.parse(bytes, None)?, wanted)
    }

    /// Finds a prefab by UUID, then key, then former key, loading it if need be.
    pub fn find(&self, id: Uuid, key: Option<&PrefabKey>) -> Result<Option<(CollectionRef, Report)>> {
        let loaded = self.read(|cache| cache.whereabouts(id, key).0.map(|slot| self.handle_on(cache, slot)));
        match loaded {
            Some(prefab) => Ok(Some((prefab, Report::new()))),
            None => self.fetch(id, key)?.map(|parsed| self.install(parsed, Wanted::Prefab)).transpose(),
        }
    }

    /// Reads a prefab that is not loaded, from the project's files or else through the host.
    pub(crate) fn fetch(&self, id: Uuid, key: Option<&PrefabKey>) -> Result<Option<Parsed>> {
        let packed = self.read(|cache| Some(cache.folder.packed(cache.whereabouts(id, key).1?)?.bytes.clone()));
        if let Some(bytes) = packed {
            return self.parse(&bytes, None).map(Some);
        }
        let parsed =
            match self.read(|cache| cache.whereabouts(id, key).1.cloned()).filter(|listed| listed.path.exists()) {
                Some(listed) => self.parse_path(&listed.path)?,
                None => match self.reader().map(|reader| reader(id, key)).transpose()?.flatten() {
                    Some(bytes) => self.parse(&bytes, None)?,
                    None => return Ok(None),
                },
            };
        match &parsed.file.head {
            Head::Prefab(head)
                if parsed.file.id == id
                    || key.is_some_and(|key| head.key == *key || head.former_keys.contains(key)) =>
            {
                Ok(Some(parsed))
            }
            _ => fail!(
                Conflict,
                "{} is not the prefab that was asked for, {}",
                parsed.describe(),
                key.map_or(id.to_string(), |key| format!("{key:?}"))
            ),
        }
    }

    /// Reads a loaded prefab that has no file of its own, through the host or else from the project's files.
    pub(crate) fn fetch_again(&self, prefab: &PrefabRef) -> Result<Option<Parsed>> {
        match self.reader().map(|reader| reader(prefab.id, Some(&prefab.key))).transpose()?.flatten() {
            Some(bytes) => self.parse(&bytes, None).map(Some),
            None if self.read(|cache| cache.folder.prefabs.by_id(prefab.id).is_some()) => self.fetch(prefab.id, None),
            None => Ok(None),
        }
    }

    /// `first` and the prefabs that it needs and the cache lacks, with handles that keep the others loaded.
    pub(crate) fn gather(&self, first: Parsed) -> Result<Batch> {
        let mut batch =
            Batch { files: Vec::new(), directory: Directory::default(), report: Report::new(), _held: Vec::new() };
        batch.push(first);
        let (mut asked, mut warned, mut next) = (HashSet::new(), HashSet::new(), 0);
        while let Some(parsed) = batch.files.get(next) {
            let needed: Vec<PrefabRef> =
                parsed.prefabs().filter(|prefab| asked.insert(PrefabRef::clone(prefab))).cloned().collect();
            for prefab in needed {
                let loaded = self.read(|cache| {
                    cache.whereabouts(prefab.id, Some(&prefab.key)).0.map(|slot| self.handle_on(cache, slot))
                });
                if loaded.is_some() || batch.directory.find(&prefab).is_some() {
                    batch._held.extend(loaded);
                } else if let Some(parsed) = self.fetch(prefab.id, Some(&prefab.key))? {
                    batch.push(parsed);
                } else if warned.insert(prefab.key.clone()) {
                    let warning = base::Entry::warning(format!(
                        "prefab {:?} is missing; its instances are placeholders",
                        prefab.key
                    ));
                    batch.report.push(base::Entry { other: prefab.id, path: prefab.key.as_str().into(), ..warning });
                }
            }
            next += 1;
        }
        Ok(batch)
    }

    fn install(&self, first: Parsed, wanted: Wanted) -> Result<(CollectionRef, Report)> {
        match (&first.file.head, wanted) {
            (Head::Scene, Wanted::Scene | Wanted::Either) | (Head::Prefab(_), Wanted::Prefab | Wanted::Either) => {}
            (Head::Scene, _) => fail!(WrongType, "{} is a scene, not a prefab", first.describe()),
            (Head::Prefab(_), _) => fail!(WrongType, "{} is a prefab, not a scene", first.describe()),
            (Head::SaveGame(_), _) => {
                fail!(WrongType, "{} is a save game, which loads over its scene", first.describe())
            }
        }
        let mut batch = self.gather(first)?;
        self.edit_to_handle(|edit| {
            let slots = batch.install(edit, 0)?;
            Ok((slots[&0], std::mem::take(&mut batch.report)))
        })
    }
}

#[derive(Clone, Copy)]
pub enum Wanted {
    Scene,
    Prefab,
    Either,
}

pub(crate) struct Batch {
    pub files: Vec<Parsed>,
    directory: Directory<usize>,
    pub report: Report,
    _held: Vec<CollectionRef>,
}

impl Batch {
    fn push(&mut self, parsed: Parsed) {
        if let Head::Prefab(head) = &parsed.file.head {
            self.directory.insert(parsed.file.id, head, self.files.len());
        }
        self.files.push(parsed);
    }

    /// A copy to install the others from. It holds no handles, so it can be dropped under the cache's lock.
    pub fn copy(&self) -> Self {
        let (files, directory, report) = (self.files.clone(), self.directory.clone(), self.report.clone());
        Self { files, directory, report, _held: Vec::new() }
    }

    /// Installs the files from index `first` on, innermost first, and returns the slot of each.
    pub fn install(&mut self, edit: &mut Edit, first: usize) -> Result<HashMap<usize, usize>> {
        let order = post_order(0..self.files.len(), |at| {
            self.files[at].prefabs().filter_map(|prefab| self.directory.find(prefab).copied()).collect()
        });
        self.check_sizes(edit.cache, &order)?;
        let (mut slots, mut listed) = (HashMap::new(), Vec::new());
        for at in order.into_iter().filter(|at| *at >= first) {
            let parsed = &mut self.files[at];
            let records =
                migrated(&edit.cache.schema, std::mem::take(&mut parsed.file.records), parsed, &mut self.report);
            slots.insert(at, install_one(edit, parsed, records)?);
            if let (Head::Prefab(head), Some(path)) = (&parsed.file.head, &parsed.path) {
                listed.push(Listed {
                    id: parsed.file.id,
                    head: format::PrefabHead { model: None, ..head.clone() },
                    path: path.clone(),
                });
            }
        }
        edit.propagate()?;
        for listed in listed {
            edit.cache.folder.note(listed);
        }
        Ok(slots)
    }

    fn check_sizes(&self, cache: &Cache, order: &[usize]) -> Result<()> {
        let (mut sizes, mut loaded) = (HashMap::<usize, (u64, u32)>::new(), HashMap::new());
        for &at in order {
            let (parsed, mut objects, mut nesting) = (&self.files[at], 0u64, 0);
            for record in parsed.file.records.values().filter(|record| record.own && record.ty.is_none()) {
                let prefab = record.instance.as_ref().map(|instance| &instance.prefab);
                let in_batch = prefab.and_then(|prefab| sizes.get(self.directory.find(prefab)?).copied());
                let in_cache = || {
                    *loaded.entry(prefab?).or_insert_with(|| Some((cache.template(prefab?)?.shape.objects as u64, 1)))
                };
                let (inner_objects, inner_nesting) = in_batch.or_else(in_cache).unwrap_or((1, 0));
                (objects, nesting) = (objects.saturating_add(inner_objects), nesting.max(inner_nesting));
            }
            nesting += u32::from(matches!(parsed.file.head, Head::Prefab(_)));
            cache.check_size(objects, nesting).map_err(|error| parsed.blame(error))?;
            sizes.insert(at, (objects, nesting));
        }
        Ok(())
    }
}

pub(crate) fn migrated(schema: &Schema, mut records: Records, parsed: &Parsed, report: &mut Report) -> Records {
    let (mut seen, mut unknown) = (HashSet::new(), HashSet::new());
    for record in records.values_mut() {
        record.migrate(schema);
        if let Some(ty) = record.ty.as_ref().and_then(|tag| schema.find(&tag.name)).filter(|ty| ty.is_struct()) {
            for (key, _) in record.fields.iter() {
                let is_stored = ty.leaf(&key.path).is_some_and(|leaf| !ty.leaves[leaf].transient);
                if !is_stored && unknown.insert((ty.index, key.path.clone())) {
                    let (file, name, field) = (parsed.describe(), ty.name(), &key.path);
                    report.push(base::Entry::warning(format!(
                        "{file}: type {name:?} stores no field {field:?}; its values are kept as orphans"
                    )));
                }
            }
        }
        let Some(tag) = record.ty.as_ref().filter(|tag| seen.insert(tag.name.clone())) else { continue };
        let trouble = match schema.component(&tag.name) {
            Ok(ty) if ty.def.version >= tag.version => continue,
            Ok(ty) => format!(
                "has version {} there and only {} here; its fields are matched by name",
                tag.version, ty.def.version
            ),
            Err(_) => "is not registered; its values are kept".into(),
        };
        report.push(base::Entry::warning(format!("{}: type {:?} {trouble}", parsed.describe(), tag.name)));
    }
    records
}

fn install_one(edit: &mut Edit, parsed: &Parsed, records: Records) -> Result<usize> {
    let (id, cache) = (parsed.file.id, &*edit.cache);
    let head = if let Head::Prefab(head) = &parsed.file.head { Some(head.clone()) } else { None };
    if let Some(head) = &head {
        let loaded = cache.loaded.by_id(id).map(|slot| (*slot, &cache.entries[*slot]));
        let is_elsewhere = |path: &PathBuf| parsed.path.as_ref().is_some_and(|own| own != path) && path.exists();
        let rival = match loaded {
            Some((slot, entry)) if entry.path().is_some() && entry.path() == parsed.path => return Ok(slot),
            Some((slot, entry))
                if *entry.digest.lock() == Some(parsed.digest)
                    && !entry.path().is_some_and(|path| is_elsewhere(&path)) =>
            {
                return Ok(slot);
            }
            Some((_, entry)) => Some(entry.describe()),
            None => {
                let is_rival = |listed: &&Listed| match cache.folder.packed(listed) {
                    Some(packed) => digest(&packed.bytes) != parsed.digest,
                    None => is_elsewhere(&listed.path),
                };
                cache.folder.prefabs.by_id(id).filter(is_rival).map(|listed| cache.folder.describe(listed))
            }
        };
        if let Some(rival) = rival {
            fail!(Conflict, "{} and {rival} both claim the UUID {id}", parsed.describe());
        }
        cache.check_key_is_free(id, &head.key, &parsed.describe())?;
    }
    let entry = OpenCollection::new(id, head);
    *entry.file.lock() = parsed.path.clone().map(|path| (path, parsed.form));
    *entry.digest.lock() = Some(parsed.digest);
    entry.synced.lock().digest = Some(parsed.digest);
    entry.synced.lock().game_version = parsed.file.game_version;
    let slot = edit.add(entry, |editor| editor.commit(records.into()).and_then(|()| editor.adopt_members()));
    slot.map_err(|error| parsed.blame(error))
}

impl Cache {
    /// The slot of a prefab if it is loaded, or else its file if that is known. A UUID beats any key.
    fn whereabouts(&self, id: Uuid, key: Option<&PrefabKey>) -> (Option<usize>, Option<&Listed>) {
        let files = &self.folder.prefabs;
        let candidates = [
            (self.loaded.by_id(id), files.by_id(id)),
            (key.and_then(|key| self.loaded.by_current_key(key)), key.and_then(|key| files.by_current_key(key))),
            (key.and_then(|key| self.loaded.by_key(key)), key.and_then(|key| files.by_key(key))),
        ];
        let (slot, listed) =
            candidates.into_iter().find(|(slot, listed)| slot.is_some() || listed.is_some()).unwrap_or_default();
        (slot.or_else(|| self.loaded.by_id(listed?.id)).copied(), listed)
    }
}
