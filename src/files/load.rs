//! Loading a scene or prefab: finding its file, parsing it, and the phases from there to an open collection.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use uuid::Uuid;

use crate::base::platform::version::digest;
use crate::base::{Error, Report, Result, fail, files, quoted};
use crate::cache::{Cache, CacheRef, CollectionRef, KnownPrefab};
use crate::collection::CollectionIndex;
use crate::format::{self, Form, Head, LayerFile, PrefabHead};
use crate::identity::{PrefabKey, PrefabRef};
use crate::layer::{Record, RecordList};

#[derive(Clone, Copy)]
pub enum Wanted {
    Scene,
    Prefab,
    Either,
}

/// A parsed file, and where it came from.
#[derive(Clone)]
pub struct Parsed {
    pub file: LayerFile<RecordList>,
    pub path: Option<PathBuf>,
    pub form: Form,
    pub digest: Uuid,
}

fn describe(path: Option<&PathBuf>) -> String {
    path.map_or_else(|| "the file in memory".into(), |path| format!("{}", quoted(&path)))
}

impl Parsed {
    pub fn describe(&self) -> String {
        describe(self.path.as_ref())
    }

    pub fn blame(&self, error: Error) -> Error {
        error.within(self.describe())
    }

    pub fn head(&self) -> Option<&PrefabHead> {
        if let Head::Prefab(head) = &self.file.head { Some(head) } else { None }
    }

    /// Those that it places or swaps in.
    pub fn prefabs(&self) -> impl Iterator<Item = PrefabRef> {
        self.file.records.values().filter_map(Record::used_prefab)
    }
}

impl CacheRef {
    /// Loads a prefab or a scene, whichever the file holds, with the prefabs that it uses.
    pub fn load(&self, path: &Path, wanted: Wanted) -> Result<(CollectionRef, Report)> {
        self.load_parsed(self.parse_path(path)?, wanted)
    }

    pub fn load_bytes(&self, bytes: &[u8], wanted: Wanted) -> Result<(CollectionRef, Report)> {
        self.load_parsed(self.parse(bytes, None)?, wanted)
    }

    /// Finds a prefab by UUID, then key, then former key, loading it if need be.
    pub fn find(&self, id: Uuid, key: Option<&PrefabKey>) -> Result<Option<(CollectionRef, Report)>> {
        match self.look_for(id, key)? {
            Found::Loaded(prefab) => {
                let warning = prefab.open().missing_file_warning();
                Ok(Some((prefab, warning.into_iter().collect())))
            }
            Found::File(parsed) => self.load_parsed(*parsed, Wanted::Prefab).map(Some),
            Found::Nothing => Ok(None),
        }
    }

    fn load_parsed(&self, first: Parsed, wanted: Wanted) -> Result<(CollectionRef, Report)> {
        match (&first.file.head, wanted) {
            (Head::Scene, Wanted::Scene | Wanted::Either) | (Head::Prefab(_), Wanted::Prefab | Wanted::Either) => {}
            (Head::Scene, _) => fail!(WrongType, "{} is a scene, not a prefab", first.describe()),
            (Head::Prefab(_), _) => fail!(WrongType, "{} is a prefab, not a scene", first.describe()),
            (Head::SaveGame(_), _) => {
                fail!(WrongType, "{} is a save game, which loads over its scene", first.describe())
            }
        }
        // These handles keep what is loaded already from being unloaded meanwhile.
        let _same = self.read(|cache| cache.loaded().by_id(first.file.id).map(|index| self.handle_on(cache, *index)));
        let (batch, _needed) = self.gather(first)?;
        let basis = self.read(|cache| batch.basis(cache))?;
        let built = batch.build(&basis, self.context())?;
        self.open_by(|edit| {
            let (first, mut report) = built.install(edit)?;
            let (first, cache) = (first.expect("the batch was built with its first file"), &*edit.cache);
            if let Some(target) = cache[first].head().and_then(|head| cache.loaded().by_id(head.patches.as_ref()?.id)) {
                report.extend(cache.patch_conflicts(*target).into_iter().filter(|it| it.other == cache[first].id));
            }
            Ok((first, report))
        })
    }

    pub(crate) fn parse(&self, bytes: &[u8], path: Option<PathBuf>) -> Result<Parsed> {
        let (context, blame) = (self.context(), |error: Error| error.within(describe(path.as_ref())));
        let (mut file, rules) = (format::read_in_order(bytes, &context.limits).map_err(blame)?, &context.key_rules);
        let saved = file.game_version;
        if rules.version != 0 {
            rules.check_version(saved).map_err(blame)?;
        }
        if saved < rules.version {
            for instance in file.records.values_mut().filter_map(|record| record.instance.as_mut()) {
                Arc::make_mut(instance).prefab.key = rules.migrate(&instance.prefab.key, saved);
            }
        }
        if let Head::Prefab(head) = &mut file.head {
            head.key = rules.migrate(&head.key, saved);
            if let Some(folder) = path.as_deref().map(files::folder_of).or(context.folder.as_deref()) {
                head.make_source_absolute(folder);
            }
        }
        context.uuids.mix_in(bytes);
        Ok(Parsed { file, path, form: format::form_of(bytes), digest: digest(bytes) })
    }

    pub(crate) fn parse_path(&self, path: &Path) -> Result<Parsed> {
        self.parse(&files::read(path, &self.context().limits)?, Some(files::resolved(path)))
    }

    /// A UUID beats any key. So a prefab that has only the key is taken once the host, too, has none with the UUID.
    pub(super) fn look_for(&self, id: Uuid, key: Option<&PrefabKey>) -> Result<Found> {
        let (loaded, known) = self.read(|cache| {
            let (loaded, known) = cache.whereabouts(id, key);
            (loaded.map(|index| self.handle_on(cache, index)), known.cloned())
        });
        let found_id = loaded.as_ref().map(CollectionRef::id).or(known.as_ref().map(|known| known.id));
        let is_fallback = !id.is_nil() && found_id.is_some_and(|found| found != id);
        if is_fallback && let Some(parsed) = self.ask_host(id, key)?.filter(|parsed| parsed.file.id == id) {
            return checked(parsed, id, key);
        }
        if let Some(prefab) = loaded {
            return Ok(Found::Loaded(prefab));
        }
        match known.map(|known| self.read_known(&known)).transpose()?.flatten() {
            Some(parsed) => checked(parsed, id, key),
            None => self.ask_host(id, key)?.map_or(Ok(Found::Nothing), |parsed| checked(parsed, id, key)),
        }
    }

    /// `None` if the file is gone.
    pub(super) fn read_known(&self, known: &KnownPrefab) -> Result<Option<Parsed>> {
        match self.read(|cache| Some(cache.catalog.packed(known)?.bytes.clone())) {
            Some(bytes) => self.parse(&bytes, None).map(Some),
            None if files::exists(&known.path) => self.parse_path(&known.path).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn ask_host(&self, id: Uuid, key: Option<&PrefabKey>) -> Result<Option<Parsed>> {
        let Some(reader) = &self.context().reader else { return Ok(None) };
        reader(id, key)?.map(|bytes| self.parse(&bytes, None)).transpose()
    }
}

pub(super) enum Found {
    Loaded(CollectionRef),
    File(Box<Parsed>),
    Nothing,
}

fn checked(parsed: Parsed, id: Uuid, key: Option<&PrefabKey>) -> Result<Found> {
    if !parsed.head().is_some_and(|head| parsed.file.id == id || head.keys().any(|own| Some(own) == key)) {
        let wanted = key.map_or(id.to_string(), |key| format!("{key:?}"));
        fail!(Conflict, "{} is not the prefab that was asked for, {wanted}", parsed.describe());
    }
    Ok(Found::File(Box::new(parsed)))
}

impl Cache {
    /// The index of a prefab if it is loaded, and its file if that is known.
    fn whereabouts(&self, id: Uuid, key: Option<&PrefabKey>) -> (Option<CollectionIndex>, Option<&KnownPrefab>) {
        let (loaded, files) = (self.loaded(), &self.catalog.prefabs);
        let candidates = [
            (loaded.by_id(id), files.by_id(id)),
            (key.and_then(|key| loaded.by_current_key(key)), key.and_then(|key| files.by_current_key(key))),
            (key.and_then(|key| loaded.by_key(key)), key.and_then(|key| files.by_key(key))),
        ];
        let (index, known) =
            candidates.into_iter().find(|(index, known)| index.is_some() || known.is_some()).unwrap_or_default();
        (index.or_else(|| loaded.by_id(known?.id)).copied(), known)
    }
}
