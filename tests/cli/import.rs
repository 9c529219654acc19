use std::fs;

use prefabric::files::Wanted;
use serde_json::json;

use crate::support::Project;

fn export(project: &Project, parts: &[&str]) {
    let mut nodes = vec![json!({"name": "Car", "children": Vec::from_iter(1..=parts.len())})];
    nodes.extend(parts.iter().map(|name| json!({"name": name})));
    project.write("car.gltf", json!({"asset": {"version": "2.0"}, "nodes": nodes}).to_string());
}

#[test]
fn importing_again_keeps_uuids_and_edits() {
    let (project, import) = (Project::new(), "import car.gltf Model/Taxi.prefab");
    export(&project, &["Wheel", "Door"]);
    project.run(&format!("{import} --dry-run")).says(0, &["nothing written"]);
    assert!(!project.path("Model").exists());
    project.run(import).says(0, &["as Model:Taxi"]);
    assert!(project.text("Model/Taxi.prefab").contains("\"../car.gltf\""));
    project.edit("Model/Taxi.prefab", |taxi| taxi.create("Taxi/Car/Wheel/Cap"));
    let versioned =
        project.text("Model/Taxi.prefab").replacen("\"format\": 1,", "\"format\": 1, \"game_version\": 9,", 1);
    project.write("Model/Taxi.prefab", &versioned);
    project.run(import).says(0, &["3 parts matched"]);
    assert_eq!(project.text("Model/Taxi.prefab"), versioned);

    let wheel = |index: usize| project.run("dump Model/Taxi.prefab").json()["objects"][index]["id"].take();
    let before = wheel(2);
    export(&project, &["Roof", "Wheel", "Door"]);
    assert_eq!(project.run(&format!("{import} --dry-run --json")).json()["parts"][3]["kind"], "added");
    project.run(import).says(0, &["node \"Roof\" is new"]);
    assert!(project.open("Model/Taxi.prefab").paths().contains("Roof Taxi/Car/Wheel Taxi/Car/Wheel/Cap"));
    assert_eq!(wheel(3), before);
    assert!(project.text("Model/Taxi.prefab").contains("\"game_version\": 9"));
    project.run("check").says(0, &[]);
    project.run("tree car.gltf").says(0, &["    Roof"]);
    project.run("convert Model/Taxi.prefab taxi.copy --format text").says(0, &[]);
    assert!(project.text("taxi.copy").contains("\"car.gltf\""));
}

#[test]
fn two_imports_are_two_prefabs() {
    let project = Project::empty();
    export(&project, &["Wheel"]);
    project.run("import car.gltf new/a.prefab").says(0, &[]);
    project.run("import car.gltf new/b.prefab --key Prop:Car").says(0, &["as Prop:Car"]);
    project.run("check").says(0, &["in 2 files"]);
    project.run("import car.gltf new/c.prefab --key Prop:Car").fails(1, "both claim the key");
    project.run("import car.gltf new/b.prefab --key Prop:Van").fails(1, "has the key \"Prop:Car\"");
}

#[test]
fn bad_input_overwrites_nothing() {
    let project = Project::new();
    export(&project, &["Wheel"]);
    let files = || ["Item/Gun.prefab", "level.scene", "car.gltf"].map(|name| project.read(name));
    let before = files();
    project.run("import car.gltf Item/Gun.prefab").fails(1, "was not imported");
    project.run("import car.gltf level.scene").fails(1, "is a scene");
    project.run("import car.gltf car.gltf").fails(1, "glTF model");
    project.run("import level.scene new.prefab").fails(1, "level.scene");
    project.run("import car.gltf new.prefab --scene 4").fails(1, "no scene 4");
    project.run("import car.gltf new.prefab --key Car").fails(2, "--key");
    assert!(files() == before && !project.path("new.prefab").exists());
}

#[test]
fn a_bad_export_can_be_taken_back() {
    let (project, import) = (Project::new(), "import car.gltf Model/Taxi.prefab");
    export(&project, &["Wheel", "Door"]);
    project.run(import).says(0, &[]);
    project.edit("Model/Taxi.prefab", |taxi| taxi.create("Taxi/Car/Door/Handle"));
    project.edit("level.scene", |scene| {
        let (taxi, _) = scene.0.cache().load(&project.path("Model/Taxi.prefab"), Wanted::Prefab).unwrap();
        scene.0.instantiate(&taxi, 0, 1, &[]).unwrap();
        scene.create("Taxi/Car/Door/Sign");
    });
    let good = project.text("Model/Taxi.prefab");
    export(&project, &["Wheel"]);
    project.run(import).says(0, &["\"Door\" is gone"]);
    project.run("check").says(1, &["level.scene: orphan"]);
    export(&project, &["Wheel", "Door"]);
    project.run(import).says(0, &["\"Door\" is back"]);
    project.run("check").says(0, &[]);
    assert_eq!(project.text("Model/Taxi.prefab"), good);
    assert!(project.open("level.scene").paths().ends_with("Taxi/Car/Door/Handle Taxi/Car/Door/Sign"));
}

#[test]
fn a_part_that_two_branches_import_is_there_once() {
    let project = Project::new();
    export(&project, &["Wheel"]);
    project.run("import car.gltf Taxi.prefab").says(0, &[]);
    project.write("base", project.read("Taxi.prefab"));
    let merge = |ours: &[&str], theirs: &[&str]| {
        for (name, parts) in [("theirs", theirs), ("ours", ours)] {
            project.write("Taxi.prefab", project.read("base"));
            export(&project, parts);
            project.run("import car.gltf Taxi.prefab").says(0, &[]);
            project.write(name, project.read("Taxi.prefab"));
        }
        project.run("merge base Taxi.prefab theirs")
    };
    merge(&["Wheel", "Roof"], &["Wheel", "Roof"]).says(0, &[]);
    assert_eq!(project.open("Taxi.prefab").paths(), "Taxi Taxi/Car Taxi/Car/Wheel Taxi/Car/Roof");
    merge(&["Wheel", "Roof"], &["Wheel", "Door"]).says(1, &["(file).model"]);
    export(&project, &["Wheel", "Roof", "Door"]);
    project.run("import car.gltf Taxi.prefab").says(0, &[]);
    assert_eq!(project.open("Taxi.prefab").paths(), "Taxi Taxi/Car Taxi/Car/Wheel Taxi/Car/Roof Taxi/Car/Door");
}

#[test]
fn import_and_check_say_whether_the_model_has_changed() {
    let (project, import) = (Project::new(), "import car.gltf Model/Taxi.prefab");
    let changed = || project.run(&format!("{import} --dry-run --json")).json()["changed"].take();
    export(&project, &["Wheel"]);
    assert_eq!(changed(), true);
    project.run(import).says(0, &[]);
    project.edit("Model/Taxi.prefab", |taxi| taxi.rename("Taxi/Car/Wheel", "Tyre"));
    assert_eq!(changed(), false);
    project.run(import).says(0, &["nothing changed"]);
    assert_eq!(project.run("check").says(0, &[]).errors, "");

    export(&project, &["Wheel", "Roof"]);
    let before = project.read("Model/Taxi.prefab");
    assert_eq!(changed(), true);
    project.run("check --json").says(1, &["\"stale_model\"", "car.gltf"]);
    project.run("check --project Model").says(0, &[]);
    assert_eq!(project.read("Model/Taxi.prefab"), before);
    project.run(import).says(0, &["the prefab changed"]);
    project.run("check").says(0, &[]);

    project.write("car.gltf", "a pointer to a large file");
    assert!(project.run("check").says(0, &[]).errors.contains("is not compared with its model"));
    project.delete("car.gltf");
    project.run("check --json").says(1, &["\"missing_model\"", "car.gltf", "Taxi.prefab"]);
}

#[test]
fn an_output_is_named_like_a_prefab() {
    let project = Project::new();
    export(&project, &["Wheel"]);
    project.run("import car.gltf out.GLB").fails(1, "the second argument is the prefab");
    assert!(!project.path("out.GLB").exists());
    assert!(project.run("import car.gltf taxi").says(0, &[]).errors.contains("does not end in .prefab"));
    assert_eq!(project.run("dump taxi --json").says(0, &["Wheel"]).out, project.run("dump taxi").out);
}

#[test]
fn draco_geometry_is_said_to_be_unreadable() {
    let project = Project::empty();
    let model = json!({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]});
    project.write("car.gltf", model.to_string());
    assert!(project.run("import car.gltf a.prefab").says(0, &[]).errors.contains("compresses cannot be read"));
}

#[test]
fn check_follows_a_prefab_or_a_model_that_has_moved() {
    let project = Project::new();
    let rename = |from, to| {
        fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
        fs::rename(project.path(from), project.path(to)).unwrap();
    };
    export(&project, &["Wheel"]);
    rename("car.gltf", "art/car.gltf");
    project.run("import art/car.gltf Model/Taxi.prefab").says(0, &[]);
    rename("Model/Taxi.prefab", "Model/Old/Taxi.prefab");
    assert!(project.run("check").says(0, &[]).errors.contains("is \"art/car.gltf\""));
    project.write("art/car.gltf", json!({"asset": {"version": "2.0"}, "nodes": [{"name": "Boat"}]}).to_string());
    project.run("check").says(1, &["stale model: \"art/car.gltf\""]);

    project.delete("art/car.gltf");
    export(&project, &["Wheel", "Roof"]);
    project.run("check").says(1, &["stale model: \"car.gltf\""]);
    project.run("import car.gltf Model/Old/Taxi.prefab").says(0, &[]);
    assert_eq!(project.run("check").says(0, &[]).errors, "");
}

#[test]
fn buffers_may_be_anywhere_in_the_project() {
    let project = Project::new();
    let export = |uri: &str, name: &str| {
        let model = json!({"asset": {"version": "2.0"}, "nodes": [{"name": name}], "buffers": [{"uri": uri}]});
        project.write("Item/car.gltf", model.to_string());
    };
    project.write("car.bin", [7]);
    export("../car.bin", "Car");
    project.run("import Item/car.gltf Model/Taxi.prefab").says(0, &[]);
    project.run("tree Item/car.gltf").says(0, &["Car"]);
    export("../car.bin", "Van");
    project.run("check").says(1, &["stale model"]);
    export("../../car.bin", "Van");
    project.run("import Item/car.gltf Model/Taxi.prefab").fails(1, "outside the model's folder and the project");
}

#[test]
fn a_mapping_names_parts_as_a_person_would() {
    let (project, import) = (Project::new(), "import car.gltf Taxi.prefab");
    export(&project, &["Wheel", "Door"]);
    project.run(&format!("{import} --map Door=Gate")).fails(1, "no prefab");
    project.run(import).says(0, &[]);
    let id = |index: usize| project.run("dump Taxi.prefab").json()["objects"][index]["id"].take();
    let (before, wheel, door) = (project.read("Taxi.prefab"), id(2), id(3));

    export(&project, &["a=b/c", "Tyre", "Tyre"]);
    for (pair, error) in [("Roof=#1", "has no node \"Roof\""), ("Door=Tyre", "#2, #3"), ("Door=#9", "node 9")] {
        project.run(&format!("{import} --map {pair}")).fails(1, error);
    }
    project.run(&format!("{import} --map Door")).fails(2, "OLD=NEW");
    assert_eq!(project.read("Taxi.prefab"), before);
    let by_id = format!("{}=#3 --map Door=1", wheel.as_str().unwrap());
    for pairs in ["Wheel=#3 --map Door=a=b/c", "node:Car/Wheel=3 --map Car/Door=Car/a=b/c", &by_id] {
        project.write("Taxi.prefab", &before);
        project.run(&format!("{import} --map {pairs}")).says(0, &["3 parts matched"]);
        assert_eq!([&id(4), &id(2)], [&wheel, &door]);
    }
}

#[test]
fn a_mapping_settles_what_is_ambiguous() {
    let (project, import) = (Project::new(), "import car.gltf Taxi.prefab");
    let export = |names: &[&str]| {
        let meshes: Vec<_> = names.iter().map(|name| json!({"name": name, "primitives": []})).collect();
        project.write("car.gltf", json!({"asset": {"version": "2.0"}, "meshes": meshes}).to_string());
    };
    export(&["Panel"]);
    project.run(import).says(0, &[]);
    export(&["Panel", "Panel"]);
    project.run(&format!("{import} --dry-run")).says(0, &["=NEW)", "(--map OLD=#1)"]);
    let part = project.run(&format!("{import} --map mesh:Panel=#1 --json")).json()["parts"][0].take();
    assert_eq!([&part["kind"], &part["path"]], ["matched", "meshes/1"]);
}
