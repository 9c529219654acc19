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
