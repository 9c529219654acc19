//! A merge of two random histories that touch different things equals doing both.

use std::collections::HashSet;

use prefabric::base::{Limits, Result};
use prefabric::cache::{CacheOptions, CacheRef, CollectionRef};
use prefabric::collection::{Changes, Loc};
use prefabric::edit::{Editor, MoveOptions};
use prefabric::files::Wanted;
use prefabric::format::{self, Form, LayerFile};
use prefabric::merge::merge;
use prefabric::schema::{Kind, Update, Value};
use uuid::Uuid;

use crate::dice::Dice;
use crate::kinds::random_value;
use crate::snapshot::{Thing, assert_same, snapshot, subtree};
use crate::world::{SCENES, World, save};

/// A scene or prefab in a cache of its own. Two with one seed give new things the same UUIDs.
struct Branch {
    collections: Vec<CollectionRef>,
    at: usize,
}

impl Branch {
    fn open(world: &World, at: usize, seed: u64) -> Self {
        let has_fine_overrides = world.cache.context().has_fine_overrides;
        let options = CacheOptions { uuid_seed: Some(seed), has_fine_overrides, ..CacheOptions::default() };
        let (cache, _) = CacheRef::open(world.cache.types(), options).unwrap();
        let load = |file: &Vec<u8>| cache.load_bytes(file, Wanted::Either).unwrap().0;
        Self { collections: world.files(Form::Binary).iter().map(load).collect(), at }
    }

    fn collection(&self) -> &CollectionRef {
        &self.collections[self.at]
    }

    fn file(&self) -> LayerFile {
        format::read(&save(self.collection(), Form::Text), &Limits::default()).unwrap()
    }

    fn become_like(&self, file: LayerFile) {
        self.collection().edit(|editor| editor.commit(Changes::between(editor.collection, file.records))).unwrap();
    }

    fn run(&self, step: &Step) -> Result<()> {
        let collection = self.collection();
        let find = |uuid| collection.read(|_, live| live.find_uuid(uuid)).unwrap();
        let (thing, other) = (find(step.thing), find(step.other));
        let edit = |edit: &dyn Fn(&mut Editor) -> Result<()>| collection.edit(|editor| edit(editor));
        match &step.action {
            Action::Rename(name) => edit(&|editor| editor.set_name(thing, name)),
            Action::Create => edit(&|editor| editor.create_object(Some(thing), "new").map(drop)),
            Action::AddComponent => edit(&|editor| editor.add_component(thing, editor.schema.get("Stats")?).map(drop)),
            Action::Instantiate => {
                let parent = collection.read(|_, live| live.handle(thing));
                collection.instantiate(&self.collections[SCENES], parent, 1, &[]).map(drop)
            }
            Action::MoveUnder => edit(&|editor| editor.place(thing, Some(other), None)),
            Action::MoveBefore => edit(&|editor| editor.place(thing, editor.collection.parent(other), Some(other))),
            Action::Leave => edit(&|editor| {
                editor.place_with(
                    thing,
                    Some(other),
                    None,
                    MoveOptions { may_leave_instance: true, keeps_world: false },
                )
            }),
            Action::Swap => {
                let root = collection.read(|_, live| live.handle(thing));
                collection.replace_prefab(root, &self.collections[SCENES + usize::from(self.at < SCENES)]).map(drop)
            }
            Action::Expose(path) => edit(&|editor| editor.expose(&format!("{} {path}", step.thing), thing, path)),
            Action::Destroy => edit(&|editor| editor.destroy(thing)),
            Action::Unpack => edit(&|editor| editor.unpack(thing, false)),
            Action::Set(path, value) => edit(&|editor| {
                let value = editor.admit(value);
                editor.update(thing, path, &Update::Set(None, value))
            }),
        }
    }
}

#[derive(Debug)]
enum Action {
    Rename(String),
    Create,
    AddComponent,
    Instantiate,
    MoveUnder,
    MoveBefore,
    Leave,
    Swap,
    Expose(String),
    Destroy,
    Unpack,
    Set(String, Value),
}

#[derive(Debug)]
struct Step {
    action: Action,
    thing: Uuid,
    /// Where it moves, or what it refers to; else the thing itself.
    other: Uuid,
}

/// The aspects of things that a history changes, and those that it relies on.
#[derive(Default)]
struct Touched {
    written: HashSet<(Uuid, String)>,
    read: HashSet<(Uuid, String)>,
}

impl Touched {
    fn by(step: &Step, things: &[Thing], has_crossings: bool) -> Self {
        let parent = |uuid: &Uuid| things.iter().find(|thing| thing.uuid == *uuid).unwrap().parent;
        let lineage = |uuid| std::iter::successors(Some(uuid), parent);
        let (Step { action, thing, other }, mut touched) = (step, Self::default());
        let (mut written, siblings) = (Vec::new(), |uuid| (parent(uuid).unwrap_or_default(), "children"));
        touched.read.extend(lineage(*thing).chain(lineage(*other)).map(|uuid| (uuid, "existence".into())));
        match action {
            Action::Rename(_) => written.push((*thing, "name")),
            Action::Set(path, _) => written.push((*thing, path)),
            Action::Expose(_) => written.push((*thing, "parameters")),
            Action::Create | Action::Instantiate => written.push((*thing, "children")),
            Action::AddComponent => written.push((*thing, "components")),
            Action::MoveUnder | Action::MoveBefore | Action::Leave => {
                let target = if matches!(action, Action::MoveBefore) { siblings(other) } else { (*other, "children") };
                written.extend([(*thing, "place"), siblings(thing), target]);
                touched.read.extend(lineage(*other).map(|uuid| (uuid, "place".into())));
            }
            Action::Destroy | Action::Unpack | Action::Swap => {
                written.extend(subtree(things, *thing).iter().map(|below| (below.uuid, "existence")));
                written.push(siblings(thing));
            }
        }
        // An instance that a member has left is unpacked when it is destroyed.
        if has_crossings && matches!(action, Action::Destroy | Action::Unpack) {
            written.extend(things.iter().map(|thing| (thing.uuid, "existence")));
        }
        if matches!(action, Action::Leave | Action::Swap) {
            touched.read.extend(things.iter().map(|thing| (thing.uuid, "existence".into())));
        }
        touched.written.extend(written.into_iter().map(|(uuid, aspect)| (uuid, aspect.into())));
        touched
    }

    fn meets(&self, other: &Self) -> bool {
        let mut mine = self.written.iter();
        mine.any(|it| other.written.contains(it) || other.read.contains(it)) || !self.read.is_disjoint(&other.written)
    }
}

fn draw(branch: &Branch, things: &[Thing], dice: &mut Dice) -> Option<Step> {
    let objects: Vec<&Thing> = things.iter().filter(|thing| !thing.is_component).collect();
    let (thing, other) = (dice.pick(&things.iter().collect::<Vec<_>>())?, dice.pick(&objects)?.uuid);
    let set = |loc: Loc, dice: &mut Dice| {
        branch.collection().read(|schema, live| {
            let leaf = dice.pick(&live.known_type(schema, loc).unwrap().leaves.raw).unwrap();
            match &leaf.kind {
                _ if live.is_prefab() && dice.one_in(4) => Action::Expose(leaf.path.to_string()),
                Kind::Vector(_) => Action::Set(format!("{}[{}]", leaf.path, dice.below(3)), Value::Float(2.5)),
                kind => Action::Set(leaf.path.to_string(), random_value(schema, kind, &[other], dice)),
            }
        })
    };
    let is_nested_root = branch
        .collection()
        .read(|_, live| live.find_uuid(thing.uuid).is_some_and(|loc| !loc.is_root() && live.prefab_at(loc).is_some()));
    let action = match dice.below(18) {
        0 => Action::Destroy,
        _ if thing.is_component => set(branch.collection().read(|_, live| live.find_uuid(thing.uuid))?, dice),
        1 => Action::Unpack,
        2 => Action::Instantiate,
        3 | 4 => Action::Create,
        5 => Action::AddComponent,
        6..=8 => Action::MoveUnder,
        9 | 10 => Action::MoveBefore,
        11 => Action::Leave,
        12 => Action::Set(format!("translation[{}]", dice.below(3)), Value::Float(dice.below(9) as f64)),
        13 | 14 if is_nested_root => Action::Set("parameters.p0".into(), Value::Int(dice.below(9) as i128)),
        15 if is_nested_root => Action::Swap,
        _ => Action::Rename(format!("name{}", dice.below(99))),
    };
    let has_other = matches!(action, Action::MoveUnder | Action::MoveBefore | Action::Leave | Action::Set(..));
    Some(Step { action, thing: thing.uuid, other: if has_other { other } else { thing.uuid } })
}

/// Makes the same random edits on each branch, avoiding what `avoided` holds.
fn history(branches: &[&Branch], tries: usize, avoided: &Touched, dice: &mut Dice) -> (Touched, Vec<Step>) {
    let (mut all, mut steps) = (Touched::default(), Vec::new());
    for _ in 0..tries {
        let things = snapshot(branches[0].collection(), true);
        let Some(step) = draw(branches[0], &things, dice) else { break };
        let touched = Touched::by(&step, &things, branches[0].collection().read(|_, live| live.has_crossings()));
        if touched.meets(avoided) {
            continue;
        }
        let outcomes: Vec<bool> = branches.iter().map(|branch| branch.run(&step).is_ok()).collect();
        assert!(outcomes.iter().all(|it| *it == outcomes[0]), "{step:?} depends on the other history");
        if outcomes[0] {
            all.written.extend(touched.written);
            all.read.extend(touched.read);
            steps.push(step);
        }
    }
    (all, steps)
}

/// Merges both ways round. Returns the length of the shorter history, and 1 if they conflict.
fn run(seed: u64, is_disjoint: bool) -> (usize, usize) {
    let (world, mut dice, nothing) = (World::nested(seed), Dice::new(seed), Touched::default());
    let at = if dice.one_in(3) { SCENES + 2 } else { dice.below(SCENES) };
    let [start, ours, theirs, both, merged] = [1, 2, 3, 3, 4].map(|stream| Branch::open(&world, at, stream));
    history(&[&start], 15, &nothing, &mut dice);
    let base = start.file();
    for branch in &[&ours, &theirs] {
        branch.become_like(base.clone());
    }
    let (touched, our_steps) = history(&[&ours], 10, &nothing, &mut dice);
    both.become_like(ours.file());
    let (_, their_steps) = match is_disjoint {
        true => history(&[&theirs, &both], 20, &touched, &mut dice),
        false => history(&[&theirs], 20, &nothing, &mut dice),
    };
    let (why, mut conflicted) = (format!("seed {seed}: {our_steps:?} and {their_steps:?}"), 0);
    for (one, other) in [(ours.file(), theirs.file()), (theirs.file(), ours.file())] {
        let (file, conflicts) = merge(Some(&base), &one, &other);
        merged.become_like(format::read(&format::write(&file, Form::Text), &Limits::default()).unwrap());
        let look = snapshot(merged.collection(), true);
        if is_disjoint {
            assert!(conflicts.is_empty(), "{why}: {conflicts:#?}");
            assert_same(&look, &snapshot(both.collection(), true), &why);
        }
        for (id, _) in other.records.iter().filter(|(id, record)| record.own && !base.records.contains_key(id)) {
            assert!(file.records.contains_key(id) || !conflicts.is_empty(), "{why}: {id} was dropped in silence");
        }
        conflicted += usize::from(!conflicts.is_empty());
    }
    assert_ne!(conflicted, 1, "{why}: only one direction conflicts");
    (our_steps.len().min(their_steps.len()), conflicted / 2)
}

fn seeds() -> Vec<u64> {
    crate::history::seeds(0..30).collect()
}

#[test]
fn merging_histories_that_touch_different_things_equals_doing_both() {
    let steps: usize = seeds().into_iter().map(|seed| run(seed, true).0).sum();
    assert!(steps >= 3 * seeds().len(), "the histories are too short to show anything: {steps} steps");
}

#[test]
fn any_merge_loads_and_conflicts_in_both_directions_or_neither() {
    let conflicted: usize = seeds().into_iter().map(|seed| run(seed, false).1).sum();
    assert!(conflicted * 4 >= seeds().len(), "too few merges conflict to show anything: {conflicted}");
}
