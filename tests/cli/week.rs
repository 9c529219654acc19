//! A team's week, in three clones of one repository.

use serde_json::{Value, json};

use crate::git::shell;
use crate::support::Project;

struct Team(Project);

impl Team {
    /// Each clone has the project of `Project::new`, and a model with its prefab.
    fn new() -> Self {
        let team = Self(Project::new());
        team.0.write("tower.gltf", tower(&["Base", "Flag"]));
        let script = "prefabric import tower.gltf Model/Tower.prefab; git init -qb main; prefabric git-setup; git add .
            git -c user.name=Tester -c user.email=tester@example.com commit -qm Start; git clone -q --bare . origin
            rm prefabric.types
            for clone in one two late; do
                git clone -q origin $clone; cd $clone; prefabric git-setup
                git config user.name Tester; git config user.email tester@example.com; cd ..
            done";
        shell(&team.0, script).says(0, &[]);
        team
    }

    #[track_caller]
    fn does(&self, clone: &str, script: &str) -> String {
        shell(&self.0, &format!("cd {clone}\n{script}")).says(0, &[]).out
    }

    fn commits(&self, clone: &str, script: &str) {
        self.does(clone, &format!("{script}\ngit add -A; git commit -qm Work"));
    }

    /// Gives `Stats` a new version in which a field has another name, and migrates the clone's files.
    fn changes_field(&self, clone: &str, [from, to]: [&str; 2], scale: Option<f64>) {
        let path = format!("{clone}/prefabric.types");
        let mut file: Value = serde_json::from_slice(&self.0.read(&path)).unwrap();
        let stats = &mut file["types"][0];
        let version = stats["version"].as_u64().unwrap() + 1;
        stats["version"] = version.into();
        stats["fields"].as_array_mut().unwrap().iter_mut().find(|it| it["name"] == from).unwrap()["name"] = to.into();
        let mut change = json!({"version": version, "from": from, "to": to});
        if let Some(scale) = scale {
            change["scale"] = scale.into();
        }
        let list = &mut stats[if scale.is_some() { "conversions" } else { "renames" }];
        *list = list.as_array().into_iter().flatten().cloned().chain([change]).collect();
        self.0.write(&path, file.to_string());
        self.does(clone, "prefabric migrate");
    }

    fn value(&self, clone: &str, place: &str) -> String {
        self.does(clone, &format!("prefabric get {place}")).trim().into()
    }
}

fn tower(names: &[&str]) -> String {
    json!({"asset": {"version": "2.0"}, "nodes": Vec::from_iter(names.iter().map(|name| json!({"name": name})))})
        .to_string()
}

#[test]
fn a_week_loses_nothing() {
    let team = Team::new();
    let share = "git pull -q --no-rebase --no-edit; git push -q";

    // Monday: one branch starts that will not be merged until Friday.
    team.commits(
        "late",
        "prefabric set level.scene Crate/Lid Stats.speed 75; prefabric set level.scene Door Stats.hp 3",
    );

    // Two others rename different fields, and each edits the field that the other renames.
    team.changes_field("one", ["hp", "health"], None);
    team.commits(
        "one",
        "prefabric set level.scene Door Stats.speed 2; prefabric set level.scene Guard/Gun Stats.health 9",
    );
    team.changes_field("two", ["speed", "pace"], None);
    team.commits(
        "two",
        "prefabric set level.scene Crate/Lid Stats.hp 41; prefabric set Item/Gun.prefab Gun Stats.pace 6",
    );
    team.does("one", share);
    team.does("two", "git pull -q --rebase; git push -q");

    // Tuesday: a conversion, beside a copied file, a moved one, and an edit inside a model's prefab.
    team.changes_field("two", ["pace", "pace"], Some(10.0));
    team.commits("two", "prefabric set Model/Tower.prefab Tower/Flag visible false");
    team.commits(
        "one",
        "cp Actor/Guard.prefab Actor/Archer.prefab; prefabric check --fix; mkdir Arms; git mv Item/Gun.prefab Arms",
    );
    team.does("two", share);
    team.does("one", share);

    // Wednesday: the model moves, and is exported again.
    team.does("one", "mkdir Art; git mv tower.gltf Art");
    team.0.write("one/Art/tower.gltf", tower(&["Roof", "Base", "Flag"]));
    team.commits(
        "one",
        "prefabric import Art/tower.gltf Model/Tower.prefab; prefabric set level.scene Door Stats.health 4",
    );
    team.does("one", share);

    // Friday: the late branch comes in, with one conflict.
    let listed = team.does("late", "! git pull -q --no-rebase --no-edit; prefabric resolve");
    assert!(listed.contains("level.scene: 1 conflict") && listed.contains("Door Stats.health"), "{listed}");
    team.commits("late", "prefabric resolve --ours");
    team.does("late", share);

    team.does("two", &format!("{share}; prefabric check"));
    let expected = [
        ("level.scene Door Stats.health", "3"),
        ("level.scene Door Stats.pace", "20"),
        ("level.scene Door Stats.path", "[1, 2, 3]"),
        ("level.scene Crate/Lid Stats.health", "41"),
        ("level.scene Crate/Lid Stats.pace", "750"),
        ("level.scene Guard/Gun Stats.health", "9"),
        ("level.scene Guard/Gun Stats.pace", "60"),
        ("Actor/Archer.prefab Guard/Gun Stats.health", "80"),
        ("Arms/Gun.prefab Gun Stats.pace", "60"),
        ("Model/Tower.prefab Tower/Flag visible", "false"),
        ("Model/Tower.prefab Tower/Roof visible", "true"),
    ];
    for (place, value) in expected {
        assert_eq!(team.value("two", place), value, "{place}");
    }
}

#[test]
fn two_names_for_one_field_conflict_and_both_branches_keep_their_values() {
    let team = Team::new();
    team.changes_field("one", ["hp", "health"], None);
    team.commits("one", "prefabric set level.scene Door Stats.health 1");
    team.changes_field("two", ["hp", "life"], None);
    team.commits("two", "prefabric set level.scene Crate/Lid Stats.life 2");
    team.does("one", "git push -q");
    let listed =
        team.does("two", "! git pull -q --no-rebase; prefabric resolve; prefabric resolve --theirs; prefabric check");
    assert!(listed.contains("Stats.hp (name)"), "{listed}");
    assert_eq!(
        ["Door", "Crate/Lid"].map(|path| team.value("two", &format!("level.scene {path} Stats.health"))),
        ["1", "2"]
    );
}
