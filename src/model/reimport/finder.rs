//! Finds a prefab's model once either file has moved, from the path and the fingerprint that the prefab holds.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use parking_lot::Mutex;

use super::matching::Likeness;
use crate::base::platform::version::Stamp;
use crate::base::platform::walk::files_below;
use crate::base::{Limits, OrderBy, files};
use crate::cache::Attachment;
use crate::format::{self, Head, PrefabHead};
use crate::model::{ChosenScene, Document, Fingerprint, LoadOptions, ModelOrigin};

const MODEL_ENDINGS: [&str; 3] = ["gltf", "glb", "vrm"];

/// What earlier searches saw, so that a model which stays missing does not have every other read on each reload.
#[derive(Default)]
pub struct SeenModels(Mutex<HashMap<(PathBuf, Option<ChosenScene>), Seen>>);

impl Attachment for SeenModels {}

struct Seen {
    stamp: Option<Stamp>,
    /// `None` if the file does not load.
    likeness: Option<Arc<Likeness>>,
}

/// For one round of searches: it lists the project when it first needs to, and never again.
pub struct ModelFinder {
    project: PathBuf,
    options: LoadOptions,
    seen: Arc<SeenModels>,
    by_name: OnceCell<HashMap<OsString, Vec<PathBuf>>>,
    /// For each choice of scene, the project's models by the digest of their fingerprint.
    by_print: HashMap<Option<ChosenScene>, HashMap<u64, Vec<PathBuf>>>,
    /// The paths that the project's prefabs give for their models.
    claimed: OnceCell<HashSet<PathBuf>>,
}

/// The evidence that a file with the right name is the model, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    /// The prefab's own path for it would be right from another folder, as when the prefab has moved.
    fits_path: bool,
    is_identical: bool,
    shared_parts: Option<usize>,
    /// How many folders it has in common with the path that the prefab gives, from the end and then from the start.
    nearness: [usize; 2],
}

impl ModelFinder {
    /// `project` is a real path.
    pub fn new(project: &Path, limits: Limits, allow_outside_folder: bool, seen: Arc<SeenModels>) -> Self {
        let options = LoadOptions { limits, folder: None, project: Some(project.into()), allow_outside_folder };
        let (by_name, by_print, claimed) = Default::default();
        Self { project: project.into(), options, seen, by_name, by_print, claimed }
    }

    /// The model of a head with an absolute source, whose file is in `folder`. A file that is at the source is the
    /// model, whatever it holds. `None` if no other fits, or if several fit equally.
    pub fn find(&mut self, head: &PrefabHead, folder: Option<&Path>) -> Option<PathBuf> {
        let source = head.model_source()?;
        if !files::is_vacant(source) {
            return Some(source.into());
        }
        let origin = ModelOrigin::of(head).ok()?;
        let wanted = Likeness::of(&origin.fingerprint);
        let namesakes = self.namesakes(source, folder, &origin.scene, &wanted);
        match &namesakes[..] {
            [] => self.renamed(&origin.scene, &wanted),
            [.., (second, _), (best, _)] if second == best => None,
            [.., (_, best)] => Some(best.clone()),
        }
    }

    /// As `find`, but an unrelated file at the source gives way to the only namesake with the model's fingerprint.
    /// That takes a listing of the project even if nothing has moved.
    pub fn find_past_strangers(&mut self, head: &PrefabHead, folder: Option<&Path>) -> Option<PathBuf> {
        self.displaced(head).or_else(|| self.find(head, folder))
    }

    fn displaced(&self, head: &PrefabHead) -> Option<PathBuf> {
        let source = head.model_source()?;
        let namesakes = self.by_name().get(source.file_name()?).filter(|all| all.len() > 1)?;
        let source = namesakes.iter().find(|path| *path == source)?;
        let ModelOrigin { scene, fingerprint, .. } = ModelOrigin::of(head).ok()?;
        let wanted = Likeness::of(&fingerprint);
        if wanted.shared_with(&*self.likeness(source, &scene)?).is_some() {
            return None;
        }
        only(namesakes.iter().filter(|path| self.likeness(path, &scene).is_some_and(|it| it.whole == wanted.whole)))
    }

    /// The files of the source's name that may be the model, with the likeliest last.
    fn namesakes(
        &self,
        source: &Path,
        folder: Option<&Path>,
        scene: &Option<ChosenScene>,
        wanted: &Likeness,
    ) -> Vec<(Evidence, PathBuf)> {
        let common_start = |path: &Path| source.iter().zip(path).take_while(|(a, b)| a == b).count();
        let common_end = |path: &Path| source.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
        // The names that the prefab's file spells out, after its leading "..".
        let spelled = source.iter().count() - common_start(folder.unwrap_or(&self.project));
        // While the folder that it names is there, it is rather the model that has left.
        let may_fit_path = spelled > 1 && files::is_vacant(files::folder_of(source));
        let mut found = Vec::new();
        for path in source.file_name().and_then(|name| self.by_name().get(name)).into_iter().flatten() {
            let likeness = self.likeness(path, scene);
            let evidence = Evidence {
                fits_path: may_fit_path && common_end(path) >= spelled,
                is_identical: likeness.as_ref().is_some_and(|it| it.whole == wanted.whole),
                shared_parts: likeness.and_then(|it| wanted.shared_with(&it)),
                nearness: [common_end(path), common_start(path)],
            };
            if evidence.fits_path || evidence.shared_parts.is_some() {
                found.push((evidence, path.clone()));
            }
        }
        found.order_by_key(|(evidence, _)| (evidence.shared_parts.is_some(), *evidence));
        found
    }

    /// The only file with the same fingerprint. Recoloured copies have that too, so another prefab's model is not it.
    fn renamed(&mut self, scene: &Option<ChosenScene>, wanted: &Likeness) -> Option<PathBuf> {
        if !self.by_print.contains_key(scene) {
            let mut by_print = HashMap::<_, Vec<_>>::new();
            for path in self.by_name().values().flatten() {
                if let Some(likeness) = self.likeness(path, scene) {
                    by_print.entry(likeness.whole).or_default().push(path.clone());
                }
            }
            self.by_print.insert(scene.clone(), by_print);
        }
        only(self.by_print[scene].get(&wanted.whole)?.iter().filter(|path| !self.claimed().contains(*path)))
    }

    fn list(&self, endings: &[&str]) -> Vec<PathBuf> {
        files_below(&self.project, endings, self.options.allow_outside_folder).0
    }

    fn by_name(&self) -> &HashMap<OsString, Vec<PathBuf>> {
        self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::new();
            for path in self.list(&MODEL_ENDINGS) {
                by_name.entry(path.file_name().unwrap_or_default().to_owned()).or_default().push(path);
            }
            by_name
        })
    }

    fn claimed(&self) -> &HashSet<PathBuf> {
        let limits = &self.options.limits;
        let source_in = |path: &PathBuf| {
            let file = format::read(&files::read(path, limits).ok()?, limits).ok()?;
            let Head::Prefab(mut head) = file.head else { return None };
            head.make_source_absolute(files::folder_of(path));
            head.model_source().map(Path::to_owned)
        };
        self.claimed.get_or_init(|| self.list(&["prefab"]).iter().filter_map(source_in).collect())
    }

    fn likeness(&self, path: &Path, scene: &Option<ChosenScene>) -> Option<Arc<Likeness>> {
        let (key, stamp) = ((path.to_owned(), scene.clone()), Stamp::settled(path));
        if let Some(seen) = self.seen.0.lock().get(&key).filter(|seen| stamp.is_some() && seen.stamp == stamp) {
            return seen.likeness.clone();
        }
        let likeness = Document::load(path, &self.options).ok().and_then(|document| {
            let scene = scene.as_ref().map(|scene| scene.find_in(&document));
            let occurrences = document.occurrences(scene, &self.options.limits).ok()?;
            Some(Arc::new(Likeness::of(&Fingerprint::new(&document, &occurrences))))
        });
        self.seen.0.lock().insert(key, Seen { stamp, likeness: likeness.clone() });
        likeness
    }
}

fn only<'a>(mut paths: impl Iterator<Item = &'a PathBuf>) -> Option<PathBuf> {
    let first = paths.next()?;
    paths.next().is_none().then(|| first.clone())
}
