//! The C examples, built and run by the Makefile's own rules, but on the library that `cargo test` has built.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

#[allow(dead_code)]
#[path = "import/support.rs"]
mod support;

/// Runs a target with its outputs in `folder`.
fn make(target: &str, folder: &Path, model: Option<&Path>) -> Output {
    let libraries = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    let mut make = Command::new("make");
    make.current_dir(env!("CARGO_MANIFEST_DIR")).args(["--silent", "--old-file=lib", target]);
    make.arg(format!("LIB_DIR={}", libraries.display())).arg(format!("EXAMPLES_DIR={}", folder.display()));
    make.args(model.map(|model| format!("MODEL={}", model.display())));
    make.output().expect("make should run")
}

/// The lines under each `== ` heading.
#[track_caller]
fn sections(output: Output) -> Vec<String> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = format!("\n{}", String::from_utf8(output.stdout).unwrap());
    text.split("\n== ").skip(1).map(|section| section.split_once('\n').unwrap().1.to_owned()).collect()
}

/// What the demo prints of any model.
#[track_caller]
fn check_demo(sections: &[String], model: &Path) {
    let [_, _, captain, _, recruit, _, veteran, loaded] = sections else { panic!("{model:?}: {sections:?}") };
    assert!(captain.contains("Captain  hp 150, speed 1.5, weapon Sword"), "{model:?}: {captain}");
    assert!(recruit.contains("Guard  hp 80, speed 2, weapon Sword"), "{model:?}: {recruit}");
    assert!(recruit.contains("Tassel") && !recruit.contains("override:"), "{model:?}: {recruit}");
    assert!(veteran.contains("Guard  hp 250, speed 2, weapon Old sword"), "{model:?}: {veteran}");
    assert_eq!(veteran.matches("override: ").count(), 4, "{model:?}: {veteran}");
    assert_eq!(veteran, loaded, "{model:?}");
}

#[test]
fn the_demo_does_the_main_job_on_its_own_model_and_can_run_again() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let sections = sections(make("demo", folder.path(), None));
        check_demo(&sections, Path::new("robot.gltf"));
        let model: Vec<_> = sections[0].lines().map(|line| line.split_once("  ").unwrap()).collect();
        assert!(model.iter().all(|(id, _)| uuid::Uuid::parse_str(id).is_ok()));
        let tree: Vec<_> = model.iter().map(|(_, name)| *name).collect();
        assert_eq!(tree, ["Body", "  Torso", "    Head", "    Arm", "      Hand"]);
        // 101 guards of 9 objects; the veteran has a medal and no gem.
        assert!(sections[7].starts_with("909 objects\n"), "{}", sections[7]);
    }
}

#[test]
fn the_game_breaks_its_crates_in_order_and_resumes_from_its_save() {
    let output = make("game", tempfile::tempdir().unwrap().path(), None);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let expected = [
        "frame 22: freed body 100",
        "frame 29: freed body 101",
        "saved: 2 crates, 24 bullets, the furthest at 28",
        "frame 40: freed body 102",
        "frame 51: freed body 103",
        "at the end: 0 crates, 40 bullets, the furthest at 39",
        "loaded: 2 crates, 24 bullets, the furthest at 28",
    ];
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_demo_takes_an_empty_model_and_names_a_missing_one() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("an empty one.gltf");
    let missing = make("demo", folder.path(), Some(&model));
    assert!(!missing.status.success() && String::from_utf8_lossy(&missing.stderr).contains("an empty one.gltf"));
    fs::write(&model, r#"{"asset": {"version": "2.0"}}"#).unwrap();
    check_demo(&sections(make("demo", folder.path(), Some(&model))), &model);
}

#[test]
fn the_demo_does_the_main_job_on_every_real_model() {
    let folder = tempfile::tempdir().unwrap();

    for model in &support::all_models() {
        check_demo(&sections(make("demo", folder.path(), Some(model))), model);
    }
}

#[test]
fn the_hosts_allocator_gets_every_allocation() {
    let folder = tempfile::tempdir().unwrap();
    let output = make("test-allocator", folder.path(), None);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_reloaded_module_keeps_tuned_values_and_brings_new_defaults() {
    let folder = tempfile::tempdir().unwrap();
    let sections = sections(make("hot-reload", folder.path(), None));
    let enemies = |section: usize| -> Vec<_> {
        sections[section].lines().filter(|line| !line.starts_with("re-instanced: ")).collect()
    };
    let before = [
        "Untouched: hp 100, speed 1.5, hunts nobody (16 bytes)",
        "Tuned: hp 100, speed 4, hunts Player (16 bytes)",
        "Pinned: hp 100, speed 1.5, hunts nobody (16 bytes)",
        "Boss: hp 900, speed 1.5, hunts nobody (16 bytes)",
    ];
    let after = [
        "Untouched: health 120, speed 2.5, armor 10, hunts nobody (24 bytes)",
        "Tuned: health 120, speed 4, armor 10, hunts Player (24 bytes)",
        "Pinned: health 100, speed 2.5, armor 10, hunts nobody (24 bytes)",
        "Boss: health 900, speed 2.5, armor 10, hunts nobody (24 bytes)",
    ];
    assert_eq!((enemies(0), enemies(1)), (before.to_vec(), after.to_vec()));
}
