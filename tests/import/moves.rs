//! A model prefab and its model, when either file moves.

use std::fs;
use std::path::PathBuf;

use prefabric::base::EntryKind::{self, FileMissing, FileReloaded, ModelMoved};
use prefabric::cache::CollectionRef;
use prefabric::files::{SaveOptions, Wanted};
use serde_json::json;
use tempfile::TempDir;

use crate::prefabs::cache;
use crate::support::*;

const CAR: &[&str] = &["Body", "Wheel"];

struct Project(TempDir);

impl Project {
    /// `Model/Car.prefab` is imported from `art/car.gltf`, and is still loaded.
    fn new() -> (Self, CollectionRef) {
        let project = Self(tempfile::tempdir().unwrap());
        project.export("art/car.gltf", CAR);
        let prefab = project.import("art/car.gltf", "Model:Car");
        (project, prefab)
    }

    /// Its folder is made.
    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().canonicalize().unwrap().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn export(&self, name: &str, nodes: &[&str]) {
        let nodes: Vec<_> = nodes.iter().map(|name| json!({"name": name})).collect();
        fs::write(self.path(name), gltf(json!({"nodes": nodes}))).unwrap();
    }

    fn import(&self, name: &str, key: &str) -> CollectionRef {
        let cache = cache(Some(self.0.path()));
        let (prefab, _) = cache.import(&load(&self.path(name)), None, key.parse().unwrap()).unwrap();
        cache.save_all(false).unwrap();
        prefab
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn next_run(&self, name: &str) -> CollectionRef {
        cache(Some(self.0.path())).load(&self.path(name), Wanted::Prefab).unwrap().0
    }

    #[track_caller]
    fn assert_model(&self, prefab: &CollectionRef, name: &str) {
        assert_eq!(prefab.model_path(), Some(self.path(name)));
    }
}

fn reload(prefab: &CollectionRef) -> Vec<EntryKind> {
    prefab.cache().reload(false).unwrap().iter().map(|entry| entry.kind).collect()
}

fn has_node(prefab: &CollectionRef, name: &str) -> bool {
    prefab.read(|_, live| live.find_path(None, &format!("Car/{name}")).is_some())
}

#[test]
fn either_file_can_move_in_a_run_or_between_two() {
    let cases = [
        ("Car.prefab", "art/car.gltf"),
        ("Model/Old/Car.prefab", "art/car.gltf"),
        ("Model/Car.prefab", "vehicles/small/car.gltf"),
        ("Model/Car.prefab", "art/taxi.gltf"),
        ("a/b/c/Car.prefab", "car.gltf"),
    ];
    for (file, model) in cases {
        for is_same_run in [true, false] {
            let (project, prefab) = Project::new();
            project.export("boats/car.gltf", &["Hull", "Mast"]);
            project.rename("Model/Car.prefab", file);
            project.rename("art/car.gltf", model);
            let prefab = if is_same_run { prefab } else { project.next_run(file) };
            project.assert_model(&prefab, model);
            assert!(!reload(&prefab).contains(&FileMissing), "{file}, {model}");
            project.assert_model(&prefab, model);
            assert_eq!(reload(&prefab), []);

            project.export(model, &["Body", "Wheel", "Roof"]);
            assert_eq!(reload(&prefab)[0], FileReloaded);
            assert!(has_node(&prefab, "Roof"));
            prefab.cache().save_all(false).unwrap();
            assert_eq!(project.next_run(file).head().unwrap().model_source(), Some(&*project.path(model)));
        }
    }
}

#[test]
fn only_a_reload_changes_the_prefab() {
    let (project, _) = Project::new();
    project.rename("Model/Car.prefab", "Model/Old/Car.prefab");
    let (path, prefab) = (project.path("Model/Old/Car.prefab"), project.next_run("Model/Old/Car.prefab"));
    let bytes = fs::read(&path).unwrap();
    project.assert_model(&prefab, "art/car.gltf");
    prefab.save(None, SaveOptions::default()).unwrap();
    assert_eq!(fs::read(&path).unwrap(), bytes);
    assert_eq!(reload(&prefab), [ModelMoved]);
    assert!(prefab.is_unsaved());
}

#[test]
fn a_model_that_moved_and_changed_is_told_from_its_namesakes() {
    let (project, prefab) = Project::new();
    fs::remove_file(project.path("art/car.gltf")).unwrap();
    project.export("boats/car.gltf", &["Hull", "Mast"]);
    assert_eq!(reload(&prefab), [FileMissing]);
    for name in ["one/car.gltf", "two/car.gltf"] {
        project.export(name, &["Body", "Wheel", "Roof"]);
    }
    assert_eq!(reload(&prefab), [FileMissing]);
    project.export("one/car.gltf", &["Body", "Sail"]);
    assert_eq!(reload(&prefab)[..2], [ModelMoved, FileReloaded]);
    assert!(has_node(&prefab, "Roof"));
}

#[test]
fn a_moved_prefab_prefers_its_path_to_an_old_copy() {
    let (project, _) = Project::new();
    project.export("backup/car.gltf", CAR);
    project.export("art/car.gltf", &["Body", "Wheel", "Roof"]);
    project.rename("Model/Car.prefab", "Model/Old/Car.prefab");
    project.assert_model(&project.next_run("Model/Old/Car.prefab"), "art/car.gltf");
}

#[test]
fn a_moved_prefab_ignores_a_namesake_at_its_new_place() {
    for is_same_run in [true, false] {
        let (project, prefab) = Project::new();
        project.export("boats/art/car.gltf", &["Hull"]);
        project.rename("Model/Car.prefab", "boats/Model/Car.prefab");
        let prefab = if is_same_run { prefab } else { project.next_run("boats/Model/Car.prefab") };
        reload(&prefab);
        project.assert_model(&prefab, "art/car.gltf");
        assert!(has_node(&prefab, "Wheel"));
    }
}

#[test]
fn the_model_of_another_prefab_is_not_taken_for_a_renamed_one() {
    let (project, prefab) = Project::new();
    project.export("art/blue.gltf", CAR);
    project.import("art/blue.gltf", "Model:Blue");
    fs::remove_file(project.path("art/car.gltf")).unwrap();
    assert!(reload(&prefab).contains(&FileMissing));
    project.assert_model(&prefab, "art/car.gltf");
}

#[test]
fn a_reload_reads_buffers_anywhere_in_the_project() {
    let (project, prefab) = Project::new();
    let mut file = with_accessor(&[0], json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 1}));
    fs::write(project.path("data/car.bin"), [7]).unwrap();
    for (uri, outcome) in [("../../car.bin", EntryKind::FileFailed), ("../data/car.bin", FileReloaded)] {
        (file["buffers"][0]["uri"], file["nodes"]) = (json!(uri), json!([{"name": "Roof", "mesh": 0}]));
        fs::write(project.path("art/car.gltf"), gltf(file.clone())).unwrap();
        assert_eq!(reload(&prefab)[0], outcome);
    }
    assert!(has_node(&prefab, "Roof"));
}
