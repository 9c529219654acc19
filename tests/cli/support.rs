//! A project on disk, edits by name, and ways to run the tool in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use prefabric::base::{Limits, Result};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef, Types};
use prefabric::collection::Loc;
use prefabric::edit::{Editor, orphans, read_field};
use prefabric::files::{SaveOptions, Wanted};
use prefabric::format::read_types;
use prefabric::schema::{Decoder, Update, Value};
use serde_json::json;
use tempfile::TempDir;

pub const TOOL: &str = env!("CARGO_BIN_EXE_prefabric");

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.env_remove("CLICOLOR_FORCE").output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, errors }
    }

    /// Checks the status, and that standard output holds each of `texts`.
    #[track_caller]
    pub fn says(self, status: i32, texts: &[&str]) -> Self {
        let is_right = self.status == status && texts.iter().all(|text| self.out.contains(text));
        assert!(is_right, "expected {status} and {texts:?}, got {}:\n{}{}", self.status, self.out, self.errors);
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, text: &str) {
        assert!(self.status == status && self.errors.contains(text) && self.out.is_empty(), "{self:?}");
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// Version 2 renames `hp` to `health`.
pub fn types_file(version: u32) -> String {
    let fields = json!([
        {"name": if version == 1 { "hp" } else { "health" }, "kind": "i32", "default": 100},
        {"name": "speed", "kind": "i32"},
        {"name": "target", "kind": "ref"},
        {"name": "path", "kind": "list<i32>"},
        {"name": "props", "kind": "bag"},
        {"name": "spawn", "kind": "prefab"},
    ]);
    let renames = if version == 1 { json!([]) } else { json!([{"version": 2, "from": "hp", "to": "health"}]) };
    let stats = json!({"name": "Stats", "version": version, "fields": fields, "renames": renames});
    json!({"prefabric": "types", "format": 1, "types": [stats]}).to_string()
}

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// `level.scene` holds Guard (an `Actor:Guard`, with an `Item:Gun` in it), Door, Crate and Crate/Lid.
    pub fn new() -> Self {
        let project = Self::empty();
        project.write("prefabric.types", types_file(1));
        let scene = Open(project.cache().new_scene());
        for path in ["Guard", "Guard/Gun", "Guard/Hat", "Door", "Crate", "Crate/Lid"] {
            scene.create(path);
        }
        for path in ["Guard/Gun", "Door", "Crate/Lid"] {
            scene.on(path, |editor, object| editor.add_component(object, editor.schema.get("Stats")?));
            scene.set(path, "hp", "80");
            scene.set(path, "path", "[1, 2, 3]");
        }
        scene.make_prefab("Guard/Gun", "Item:Gun");
        scene.make_prefab("Guard", "Actor:Guard");
        scene.0.save(Some(&project.path("level.scene")), SaveOptions::default()).unwrap();
        scene.0.cache().save_all(false).unwrap();
        project
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn delete(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn cache(&self) -> CacheRef {
        let (types, file) = (Types::default(), fs::read(self.path("prefabric.types")).unwrap());
        types.change(|schema| schema.merge_loaded(read_types(&file, &Limits::default())?)).unwrap();
        CacheRef::open(&types, CacheOptions { folder: Some(self.folder().into()), ..Default::default() }).unwrap().0
    }

    pub fn open(&self, name: &str) -> Open {
        Open(self.cache().load(&self.path(name), Wanted::Either).unwrap().0)
    }

    pub fn edit(&self, name: &str, edit: impl FnOnce(&Open)) {
        let open = self.open(name);
        edit(&open);
        open.0.save(None, SaveOptions::default()).unwrap();
        open.0.cache().save_all(false).unwrap();
    }

    /// An edited copy of the level.
    pub fn branch(&self, name: &str, edit: impl FnOnce(&Open)) {
        self.write(name, self.read("level.scene"));
        self.edit(name, edit);
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(Command::new(TOOL).current_dir(self.folder()).args(arguments.split_whitespace()))
    }

    /// Merges two branches of the level in a folder that has neither types nor prefabs, and opens the result.
    pub fn merge(&self, ours: impl FnOnce(&Open), theirs: impl FnOnce(&Open)) -> (Outcome, Open) {
        self.branch("ours", ours);
        self.branch("theirs", theirs);
        let bare = Self::empty();
        for (from, to) in &[("level.scene", "O"), ("ours", "A"), ("theirs", "B")] {
            bare.write(to, self.read(from));
        }
        let outcome = bare.run("merge O A B");
        self.write("merged", bare.read("A"));
        (outcome, self.open("merged"))
    }
}

/// A scene or prefab. Paths name objects, and fields are those of an object's first component.
pub struct Open(pub CollectionRef);

impl Open {
    fn find(&self, path: &str) -> Loc {
        self.0.read(|_, live| live.find_path(None, path)).unwrap_or_else(|| panic!("there is no {path}"))
    }

    pub fn handle(&self, path: &str) -> u64 {
        let loc = self.find(path);
        self.0.read(|_, live| live.handle(loc))
    }

    pub fn on<T>(&self, path: &str, edit: impl FnOnce(&mut Editor, Loc) -> Result<T>) {
        let object = self.find(path);
        self.0.edit(|editor| edit(editor, object)).unwrap();
    }

    pub fn create(&self, path: &str) {
        let (parent, name) =
            path.rsplit_once('/').map_or((None, path), |(parent, name)| (Some(self.find(parent)), name));
        self.0.edit(|editor| editor.create_object(parent, name)).unwrap();
    }

    pub fn destroy(&self, path: &str) {
        self.on(path, |editor, object| editor.destroy(object));
    }

    pub fn rename(&self, path: &str, name: &str) {
        self.on(path, |editor, object| editor.set_name(object, name));
    }

    pub fn put_under(&self, path: &str, parent: &str) {
        let parent = self.find(parent);
        self.on(path, |editor, object| editor.place(object, Some(parent), None));
    }

    pub fn put_before(&self, path: &str, next: &str) {
        let next = self.find(next);
        self.on(path, |editor, object| editor.place(object, editor.collection.parent(next), Some(next)));
    }

    pub fn make_prefab(&self, path: &str, key: &str) {
        self.0.create_prefab(self.handle(path), key.parse().unwrap()).unwrap();
    }

    pub fn update(&self, path: &str, field: &str, update: Update) {
        self.on(path, |editor, object| editor.update(editor.collection.components(object)[0], field, &update));
    }

    pub fn set(&self, path: &str, field: &str, json: &str) {
        self.update(path, field, Update::Set(None, serde_json::from_str(json).unwrap()));
    }

    pub fn aim(&self, path: &str, target: &str) {
        let target = self.find(target);
        self.update(path, "target", Update::Set(None, Value::reference(self.0.read(|_, live| live.reference(target)))));
    }

    pub fn get(&self, path: &str, field: &str) -> String {
        let object = self.find(path);
        self.0.read(|schema, live| {
            let part = read_field(schema, live, live.components(object)[0], field).unwrap();
            let references = |handle| Ok(live.find(handle).map(|target| live.reference(target)));
            match (Decoder { schema, references: &references, sparse: false }).read(&part.kind, &part.bytes).unwrap() {
                Value::Ref(target) => live.path_text(live.locate(target.id).unwrap()),
                value => value.to_string(),
            }
        })
    }

    /// The paths of all objects, in order.
    pub fn paths(&self) -> String {
        self.0
            .read(|_, live| Vec::from_iter(live.subtree(None, false).iter().map(|loc| live.path_text(*loc))).join(" "))
    }

    pub fn orphan_count(&self) -> usize {
        self.0.read(|schema, live| orphans(schema, live).len())
    }
}
