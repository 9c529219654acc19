//! Packs. Loading one lists its prefabs as a folder's are listed, and keeps their bytes for when they are needed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use uuid::Uuid;

use crate::base::{Entry, Error, Report, Result, fail, files};
use crate::cache::{Cache, CacheRef, Directory};
use crate::files::folder::{Listed, Packed};
use crate::files::load::Parsed;
use crate::format::{self, Form, Head, LayerFile, PrefabHead};
use crate::identity::PrefabRef;
use crate::model::ModelOrigin;

impl CacheRef {
    /// The types, the loaded prefabs as they are now, and the listed ones as their files have them.
    pub fn pack_bytes(&self) -> Result<(Vec<u8>, Report)> {
        let (mut prefabs, listed, schema, version, limits) = self.read(|cache| {
            let loaded = cache.loaded.values().map(|slot| cache.layer_file(*slot).0);
            let loaded: BTreeMap<Uuid, LayerFile> = loaded.map(|file| (file.id, file)).collect();
            let listed = cache.folder.prefabs.values().filter(|listed| !loaded.contains_key(&listed.id));
            let listed: BTreeMap<Uuid, Listed> = listed.map(|listed| (listed.id, listed.clone())).collect();
            (loaded, listed, cache.schema.clone(), cache.key_rules.version, cache.limits)
        });
        let (mut report, folder) = (Report::new(), self.read(|cache| cache.folder.path.clone()));
        for (id, listed) in listed {
            match self.fetch(id, None)? {
                Some(Parsed { mut file, .. }) => {
                    file.game_version = file.game_version.max(version);
                    if let Head::Prefab(head) = &mut file.head {
                        ModelOrigin::make_source_relative(head, folder.as_deref());
                    }
                    prefabs.insert(id, file);
                }
                None => report.push(Entry::warning(format!("{} is gone, and is not packed", listed.describe()))),
            }
        }
        let mut prefabs: Vec<LayerFile> = prefabs.into_values().collect();
        for record in prefabs.iter_mut().flat_map(|file| file.records.values_mut()) {
            record.migrate(&schema);
        }
        report.extend(lacking(&prefabs));
        let bytes = format::write_pack(&format::write_types(&schema), &prefabs);
        limits.check_file_size(bytes.len() as u64).map_err(|error| error.within("the pack"))?;
        Ok((bytes, report))
    }

    pub fn save_pack(&self, path: &Path) -> Result<Report> {
        self.read(|cache| cache.check_path_is_free(path))?;
        let (bytes, report) = self.pack_bytes()?;
        format::write_file(path, &bytes).map(|()| report)
    }

    pub fn load_pack(&self, path: &Path) -> Result<Report> {
        self.load_pack_bytes(&files::read(path, &self.read(|cache| cache.limits))?, Some(path))
    }

    pub fn load_pack_bytes(&self, bytes: &[u8], path: Option<&Path>) -> Result<Report> {
        let pack: Arc<str> = path.map_or("the pack in memory".into(), |path| format!("pack {path:?}").into());
        let mut report = self.list_pack(bytes, &pack).map_err(|error| error.within(&pack))?;
        for (prefab, _) in self.read(Cache::awaited).into_iter().filter(|(_, listed)| listed.is_packed()) {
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

    fn list_pack(&self, bytes: &[u8], pack: &Arc<str>) -> Result<Report> {
        let (limits, rules) = self.read(|cache| (cache.limits, cache.key_rules.clone()));
        let (types, files) = format::read_pack(bytes, &limits)?;
        let types = format::read_types(&types, &limits).map_err(|error| error.within("its types"))?;
        let mut prefabs = Vec::new();
        for file in &files {
            let Head::Prefab(head) = &file.head else { continue };
            if rules.version != 0 {
                rules.check_version(file.game_version)?;
            }
            let head = PrefabHead { key: rules.migrate(&head.key, file.game_version), model: None, ..head.clone() };
            let packed = Packed { pack: pack.clone(), bytes: format::write(file, Form::Binary).into() };
            prefabs.push((Listed { id: file.id, head, path: PathBuf::new() }, packed));
        }
        let mut added = Vec::new();
        let listed = self.write(|cache| {
            let listed = prefabs.into_iter().try_for_each(|(listed, packed)| {
                added.extend(cache.list_packed(listed, packed)?);
                Ok::<_, Error>(())
            });
            listed.inspect_err(|_| {
                for id in &added {
                    cache.folder.forget(*id);
                }
            })
        });
        listed?;
        let changed = self.types().change(|schema| schema.merge_loaded(types));
        changed.inspect_err(|_| {
            self.write(|cache| {
                for id in &added {
                    cache.folder.forget(*id);
                }
            })
        })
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
    let nested = prefabs.iter().flat_map(|file| file.records.values()).filter_map(|record| record.instance.as_ref());
    let lacking: BTreeSet<&PrefabRef> = nested.map(|it| &it.prefab).filter(|it| packed.find(it).is_none()).collect();
    let warning = |prefab: &PrefabRef| Entry {
        other: prefab.id,
        path: prefab.key.as_str().into(),
        ..Entry::warning(format!("prefab {:?} is used by the pack, and is not in it", prefab.key))
    };
    lacking.into_iter().map(warning).collect()
}

impl Cache {
    /// Returns the UUID if it is new. Packs may share a prefab, if they have the same bytes for it.
    fn list_packed(&mut self, listed: Listed, packed: Packed) -> Result<Option<Uuid>> {
        let (id, key) = (listed.id, &listed.head.key);
        let rival = match self.folder.packed.get(&id) {
            Some(known) if known.bytes == packed.bytes => return Ok(None),
            Some(known) => Some(known.pack.to_string()),
            None => self.folder.prefabs.by_id(id).map(Listed::describe),
        };
        if let Some(rival) = rival.or_else(|| Some(self.prefab(id)?.describe())) {
            fail!(Conflict, "its prefab {key:?} and {rival} both claim the UUID {id}");
        }
        self.check_key_is_free(id, key, "its prefab")?;
        self.folder.note(listed);
        self.folder.packed.insert(id, packed);
        Ok(Some(id))
    }
}
