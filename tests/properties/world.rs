//! A cache with its scenes and prefabs, which can be saved to memory and opened again.

use prefabric::base::{Error, ErrorKind, Limits};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::edit::Editor;
use prefabric::files::{SaveOptions, Wanted};
use prefabric::format::{self, Form, Head, read_types, write_types};

use crate::dice::Dice;
use crate::history::Log;
use crate::kinds;
use crate::mirror::Mirrors;
use crate::snapshot::{Thing, snapshot};

/// `collections` begins with this many scenes; the rest are prefabs.
pub const SCENES: usize = 2;

pub struct World {
    pub cache: CacheRef,
    pub collections: Vec<CollectionRef>,
    /// The files of prefabs that are missing for now.
    pub withheld: Vec<Vec<u8>>,
    pub mirrors: Mirrors,
}

/// Low enough that histories run into them, and stay quick.
pub const LIMITS: Limits = Limits { objects: 70, ..Limits::DEFAULT };

pub fn new_cache(types: &Types, seed: u64, limits: Limits) -> CacheRef {
    let options = CacheOptions {
        uuid_seed: Some(seed),
        limits,
        has_fine_overrides: !seed.is_multiple_of(3),
        ..CacheOptions::default()
    };
    CacheRef::open(types, options).unwrap().0
}

pub fn save(collection: &CollectionRef, form: Form) -> Vec<u8> {
    collection.save_bytes(SaveOptions { form: Some(form), copy: true, overwrite: false }).unwrap().0
}

impl World {
    /// Starts three levels deep, so that few steps are spent on getting there.
    pub fn nested(seed: u64) -> Self {
        let types = Types::default();
        types.change(|_| Ok(kinds::definitions())).unwrap();
        let cache = new_cache(&types, seed, LIMITS);
        let mut collections = vec![cache.new_scene(), cache.new_scene()];
        for level in 0..3 {
            let scene = collections[0].clone();
            let root = scene.edit(|editor| editor.create_object(None, &format!("root{level}"))).unwrap();
            for (name, ty) in [("a", "Stats"), ("b", "Misc")] {
                let child =
                    scene.edit(|editor| editor.create_object(Some(editor.collection.object(root)?), name)).unwrap();
                scene
                    .edit(|editor| editor.add_component(editor.collection.object(child)?, editor.schema.get(ty)?))
                    .unwrap();
            }
            if level > 0 {
                scene.instantiate(&collections[SCENES + level - 1], root, 1, &[]).unwrap();
            }
            let prefab = scene.create_prefab(root, format!("Start:{level}").parse().unwrap()).unwrap().0;
            // Each level has a parameter that drives a field of its own and, through those below, one of theirs.
            let expose = |editor: &mut Editor| {
                let children = editor.collection.children(Some(editor.collection.children(None)[0]));
                editor.expose("p0", editor.collection.components(children[0])[0], "hp")?;
                children.get(2).map_or(Ok(()), |nested| editor.expose("p0", *nested, "p0"))
            };
            prefab.edit(expose).unwrap();
            collections.push(prefab);
        }
        collections[1].instantiate(&collections[SCENES + 2], 0, 1, &[]).unwrap();
        Self { cache, collections, withheld: Vec::new(), mirrors: Mirrors::default() }
    }

    pub fn prefabs(&self) -> &[CollectionRef] {
        &self.collections[SCENES..]
    }

    #[track_caller]
    pub fn validate(&self) {
        self.cache.validate().unwrap();
    }

    /// What a new process would make of its files.
    pub fn reopened(&self, dice: &mut Dice) -> Self {
        let form = if dice.one_in(2) { Form::Text } else { Form::Binary };
        Self::open_under(self.cache.context().limits, &self.copy_of_types(), &self.files(form), dice)
    }

    pub fn files(&self, form: Form) -> Vec<Vec<u8>> {
        self.collections.iter().map(|collection| save(collection, form)).collect()
    }

    pub fn snapshots(&self, saved_only: bool) -> Vec<Vec<Thing>> {
        self.collections.iter().map(|collection| snapshot(collection, saved_only)).collect()
    }

    /// A registry of its own with this world's types, by way of a types file.
    pub fn copy_of_types(&self) -> Types {
        let (types, file) = (Types::default(), write_types(&self.cache.types().schema()));
        let mut defs = read_types(&file, &Limits::default()).unwrap();
        let order = kinds::own_types(&self.cache.types().schema());
        defs.sort_by_key(|def| order.iter().position(|known| known.name == def.name));
        types.change(|_| Ok(defs)).unwrap();
        types
    }

    pub fn open(types: &Types, files: &[Vec<u8>], dice: &mut Dice) -> Self {
        Self::open_under(LIMITS, types, files, dice)
    }

    /// Loads the files in a random order, but for the order among patches.
    pub fn open_under(limits: Limits, types: &Types, files: &[Vec<u8>], dice: &mut Dice) -> Self {
        // An instance may be larger, and past the limit, for as long as the prefab that it swaps in is missing.
        let opened = (0..50).find_map(|_| Self::open_in_some_order(limits, types, files, dice));
        opened.expect("the files fit the limits in some order")
    }

    fn open_in_some_order(limits: Limits, types: &Types, files: &[Vec<u8>], dice: &mut Dice) -> Option<Self> {
        let cache = new_cache(types, 1 + dice.below(1 << 30) as u64, limits);
        let mut order: Vec<usize> = (0..files.len()).collect();
        dice.shuffle(&mut order);
        let is_patch = |at: &usize| match format::read(&files[*at], &Limits::DEFAULT).unwrap().head {
            Head::Prefab(head) => head.patches.is_some(),
            _ => false,
        };
        let mut patches = (0..files.len()).filter(is_patch);
        for at in order.iter_mut().filter(|at| is_patch(at)) {
            *at = patches.next().unwrap();
        }
        let mut loaded = Vec::new();
        for at in order {
            match cache.load_bytes(&files[at], Wanted::Either) {
                Err(error) if error.kind == ErrorKind::Limit => return None,
                result => loaded.push((at, result.unwrap().0)),
            }
        }
        loaded.sort_by_key(|(at, _)| *at);
        cache.validate().unwrap();
        let collections = loaded.into_iter().map(|(_, collection)| collection).collect();
        Some(Self { cache, collections, withheld: Vec::new(), mirrors: Mirrors::default() })
    }

    /// Any prefab for which no other would stand in. Which stand-ins are refused depends on the order of loading.
    pub fn pick_prefab_to_withhold(&self, dice: &mut Dice) -> Option<usize> {
        let heads: Vec<_> = self.prefabs().iter().map(|prefab| prefab.head().unwrap()).collect();
        let holders = |key| heads.iter().filter(|head| head.keys().any(|own| own == key)).count();
        let unique = (0..heads.len()).filter(|at| heads[*at].keys().all(|key| holders(key) == 1));
        Some(SCENES + dice.pick(&unique.collect::<Vec<_>>())?)
    }

    /// Whether an open view explains the error.
    pub fn is_busy(&self, error: &Error) -> bool {
        let has_view = |collection: &CollectionRef| collection.read(|_, collection| collection.open_view_count() > 0);
        error.kind == ErrorKind::Busy && self.collections.iter().any(has_view)
    }

    pub fn return_a_prefab(&mut self, log: &mut Log) {
        let Some(file) = self.withheld.pop() else { return };
        log.push("a missing prefab returns".into());
        let before = self.snapshots(false);
        match self.cache.load_bytes(&file, Wanted::Prefab) {
            Ok((prefab, _)) => self.collections.push(prefab),
            Err(error) => {
                assert!(matches!(error.kind, ErrorKind::Cycle | ErrorKind::Limit) || self.is_busy(&error), "{error}");
                assert!(before == self.snapshots(false), "a refused load changed something");
                self.withheld.insert(0, file);
            }
        }
    }
}
