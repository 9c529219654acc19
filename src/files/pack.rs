//! Packs. Loading one lists its prefabs as a folder's are listed, and keeps their bytes for when they are needed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use uuid::Uuid;

use super::folder::prefabs_in_folder;
use super::load::Found;
use crate::base::{CollectTree, Entry, OrderBy, Report, Result, fail, files, quoted};
use crate::cache::{Cache, CacheRef, Directory, KnownPrefab, Packed};
use crate::format::{self, Form, Head, LayerFile, PrefabHead};
use crate::identity::{PrefabKey, PrefabRef};

impl CacheRef {
    /// The types, the loaded prefabs as they are now, and the listed ones as their files have them.
    pub fn pack_bytes(&self) -> Result<(Vec<u8>, Report)> {
        let (loaded, unloaded, schema) = self.read(|cache| {
            let loaded: Vec<_> = cache.loaded().values().map(|index| self.handle_on(cache, *index)).collect();
            let unloaded = cache.catalog.prefabs.values().filter(|known| cache.prefab(known.id).is_none());
            let mut unloaded = Vec::from_iter(unloaded.cloned());
            unloaded.order_by_key(|known| known.id);
            (loaded, unloaded, cache.schema.clone())
        });
        let (context, mut prefabs) = (self.context(), BTreeMap::new());
        let (_, mut report) = prefabs_in_folder(context);
        for prefab in loaded {
            prefabs.insert(prefab.id(), prefab.layer_file(None)?.0);
        }
        for known in unloaded {
            let id = known.id;
            match self.look_for(id, None)? {
                Found::Loaded(prefab) => _ = prefabs.insert(id, prefab.layer_file(None)?.0),
                Found::File(parsed) => {
                    let mut file = parsed.file.sorted();
                    file.game_version = file.game_version.max(context.key_rules.version);
                    if let Head::Prefab(head) = &mut file.head {
                        head.make_source_relative(context.folder.as_deref());
                    }
                    prefabs.insert(id, file);
                }
                Found::Nothing => {
                    report.push(Entry::warning(format!("{} is gone, and is not packed", known.describe())))
                }
            }
        }
        // The loaded patches come last and in their order, which is the order that loading the pack gives them.
        let patches: Vec<Uuid> = self.read(|cache| {
            let in_order =
                prefabs.keys().filter_map(|id| cache.loaded().by_id(*id)).flat_map(|it| cache.patches_of(*it));
            in_order.map(|patch| cache[patch].id).collect()
        });
        let patches = Vec::from_iter(patches.iter().filter_map(|id| prefabs.remove(id)));
        let mut prefabs: Vec<LayerFile> = prefabs.into_values().chain(patches).collect();
        for record in prefabs.iter_mut().flat_map(|file| file.records.values_mut()) {
            record.migrate(&schema);
        }
        report.extend(lacking(&prefabs));
        let bytes = format::write_pack(&format::write_types(&schema), &prefabs);
        drop(prefabs);
        format::check_pack(&bytes, &context.limits)?;
        Ok((bytes, report))
    }

    pub fn save_pack(&self, path: &Path) -> Result<Report> {
        let _saving = self.context().saving.lock();
        self.read(|cache| cache.check_path_is_free(path))?;
        let (bytes, report) = self.pack_bytes()?;
        format::write_file(path, &bytes).map(|()| report)
    }

    pub fn load_pack(&self, path: &Path) -> Result<Report> {
        self.load_pack_bytes(&files::read(path, &self.context().limits)?, Some(path))
    }

    pub fn load_pack_bytes(&self, bytes: &[u8], path: Option<&Path>) -> Result<Report> {
        let pack: Arc<str> = path.map_or("the pack in memory".into(), |path| format!("pack {}", quoted(&path)).into());
        let mut patches = Vec::new();
        let mut report = self.list_pack(bytes, &pack, &mut patches).map_err(|error| error.within(&pack))?;
        for (other, key) in patches {
            match self.find(other, None) {
                Ok(found) => report.extend(found.into_iter().flat_map(|(_, warnings)| warnings)),
                Err(error) => {
                    report.push(Entry { other, ..Entry::warning(format!("patch {key:?} is not applied: {error}")) })
                }
            }
        }
        for (prefab, _) in self.read(Cache::awaited).into_iter().filter(|(_, known)| known.is_packed()) {
            match self.find(prefab.id, Some(&prefab.key)) {
                Ok(found) => report.extend(found.into_iter().flat_map(|(_, warnings)| warnings)),
                Err(error) => report.push(Entry {
                    other: prefab.id,
                    ..Entry::warning(format!("the instances of {:?} stay placeholders: {error}", prefab.key))
                }),
            }
        }
        Ok(report)
    }

    fn list_pack(&self, bytes: &[u8], pack: &Arc<str>, patches: &mut Vec<(Uuid, PrefabKey)>) -> Result<Report> {
        let (limits, rules) = (self.context().limits, &self.context().key_rules);
        let (types, files) = format::read_pack(bytes, &limits)?;
        let types = format::read_types(&types, &limits).map_err(|error| error.within("its types"))?;
        let mut prefabs = Vec::new();
        for file in &files {
            let Head::Prefab(head) = &file.head else { continue };
            if rules.version != 0 {
                rules.check_version(file.game_version)?;
            }
            let head = PrefabHead { key: rules.migrate(&head.key, file.game_version), model: None, ..head.clone() };
            patches.extend(head.patches.is_some().then(|| (file.id, head.key.clone())));
            let packed = Packed { pack: pack.clone(), bytes: format::write(file, Form::Binary).into() };
            prefabs.push((KnownPrefab { id: file.id, head, path: PathBuf::new() }, packed));
        }
        let mut added = Vec::new();
        let listed = self.write(|cache| {
            for (known, packed) in prefabs {
                added.extend(cache.list_packed(known, packed)?);
            }
            Ok(())
        });
        let result = listed.and_then(|()| self.types().change(|schema| schema.merge_loaded(types)));
        if result.is_err() {
            let mut cache = self.exclusive();
            for id in added {
                cache.catalog.forget(id);
            }
        }
        result
    }
}

/// Warns of the prefabs that these nest and that are not among them.
fn lacking(prefabs: &[LayerFile]) -> Report {
    let mut packed = Directory::default();
    for file in prefabs {
        if let Head::Prefab(head) = &file.head {
            packed.insert(file.id, head, ());
        }
    }
    let nested = prefabs.iter().flat_map(|file| file.records.values()).filter_map(|record| record.used_prefab());
    let lacking: BTreeSet<PrefabRef> = nested.filter(|it| packed.find(it).is_none()).collect_tree();
    let warning = |prefab: &PrefabRef| Entry {
        other: prefab.id,
        path: prefab.key.as_str().into(),
        ..Entry::warning(format!("prefab {:?} is used by the pack, and is not in it", prefab.key))
    };
    lacking.iter().map(warning).collect()
}

impl Cache {
    /// Returns the UUID if it is new. Packs may share a prefab, if they have the same bytes for it.
    fn list_packed(&mut self, known: KnownPrefab, packed: Packed) -> Result<Option<Uuid>> {
        let (id, key) = (known.id, &known.head.key);
        let rival = match self.catalog.packed.get(&id) {
            Some(known) if known.bytes == packed.bytes => return Ok(None),
            Some(known) => Some(known.pack.to_string()),
            None => self.catalog.prefabs.by_id(id).map(KnownPrefab::describe),
        };
        if let Some(rival) = rival.or_else(|| Some(self.prefab(id)?.describe())) {
            fail!(Conflict, "its prefab {key:?} and {rival} both claim the UUID {id}");
        }
        self.check_key_is_free(id, key, "its prefab")?;
        self.catalog.note(known);
        self.catalog.packed.insert(id, packed);
        Ok(Some(id))
    }
}
