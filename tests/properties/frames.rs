//! A game's frames. One scene gets commands and unrecorded spawns; its twin gets the same changes as ordinary edits.

use std::collections::BTreeSet;

use prefabric::base::{ErrorKind, Result, Transform};
use prefabric::cache::{CollectionRef, Commands};
use prefabric::collection::{Batch, Handle, InitialValues, Loc};
use prefabric::edit::Editor;
use prefabric::files::Wanted;
use prefabric::format::Form;
use prefabric::schema::{DataId, Schema, Type};

use crate::checks;
use crate::dice::Dice;
use crate::history::Log;
use crate::kinds;
use crate::queries::DrawnQuery;
use crate::snapshot::{assert_same, snapshot};
use crate::world::{World, save};

/// An object in the played scene, and in its twin.
type Pair = [Handle; 2];

#[derive(Debug)]
enum Change {
    Spawn { prefab: usize, parent: Option<Pair>, x: f32 },
    Add { object: Pair, ty: DataId },
    Remove { object: Pair, ty: DataId },
    SetEnabled { object: Pair, is_enabled: bool },
    Destroy(Pair),
}

struct Twins {
    played: CollectionRef,
    twin: CollectionRef,
    translation: DataId,
    /// The bodies that have been given to components of the played scene, and not yet been reported gone.
    bodies: BTreeSet<u32>,
}

/// The handle of each thing, and how it looks. It leaves spawns unrecorded.
fn look(scene: &CollectionRef) -> (Vec<Handle>, Vec<String>) {
    scene.peek(|_, scene| {
        let describe = |loc: Loc| {
            let transform = (!scene.is_component(loc)).then(|| scene.transform(loc));
            (scene.handle(loc), format!("{} {} {transform:?}", scene.lineage(loc).count(), scene.name(loc)))
        };
        scene.subtree(None, true).into_iter().map(describe).unzip()
    })
}

fn body_type(schema: &Schema) -> &Type {
    schema.get(kinds::BODY).unwrap()
}

impl Twins {
    fn objects(&self) -> Vec<Pair> {
        let [played, twin] = [&self.played, &self.twin].map(|scene| look(scene).0);
        let is_object = |pair: &Pair| self.played.peek(|_, scene| scene.object(pair[0]).is_ok());
        played.into_iter().zip(twin).map(Pair::from).filter(is_object).collect()
    }

    fn draw(&self, world: &World, dice: &mut Dice) -> Change {
        let (schema, object) = (world.cache.types().schema(), dice.pick(&self.objects()));
        let name = &kinds::own_types(&schema)[2 + dice.below(3)].name;
        let (ty, prefab) = (schema.data_id(name, "").unwrap(), dice.below(world.prefabs().len()));
        match (dice.below(12), object) {
            (0..3, Some(object)) => Change::Add { object, ty },
            (3, Some(object)) => Change::Remove { object, ty },
            (4, Some(object)) => Change::SetEnabled { object, is_enabled: dice.one_in(2) },
            (5..8, Some(object)) => Change::Destroy(object),
            (nth, object) => Change::Spawn { prefab, parent: object.filter(|_| nth == 8), x: dice.below(9) as f32 },
        }
    }

    fn placed_at<'a>(&self, translation: &'a [f32; 3]) -> [InitialValues<'a>; 1] {
        [InitialValues { data: self.translation, size: 12, stride: 0, bytes: bytemuck::bytes_of(translation) }]
    }

    /// Returns the handles that the commands promise.
    fn give(&self, world: &World, commands: &mut Commands, change: &Change) -> Result<Option<Handle>> {
        match *change {
            Change::Spawn { prefab, parent, x } => {
                let parent = parent.map_or(0, |parent| parent[0]);
                commands.spawn(&world.prefabs()[prefab], parent, &self.placed_at(&[x, 0.0, 1.0])).map(Some)
            }
            Change::Add { object, ty } => commands.add(object[0], ty, None).map(Some),
            Change::Remove { object, ty } => commands.remove(object[0], ty).map(|()| None),
            Change::SetEnabled { object, is_enabled } => commands.set_enabled(object[0], is_enabled).map(|()| None),
            Change::Destroy(object) => commands.destroy(object[0]).map(|()| None),
        }
    }

    fn edit_twin(&self, world: &World, editor: &mut Editor, change: &Change) -> Result<()> {
        let find = |editor: &Editor, object: Pair| editor.collection.object(object[1]);
        match *change {
            Change::Spawn { prefab, parent, x } => {
                let (prefab, one) =
                    (world.prefabs()[prefab].open().reference().unwrap(), Batch { count: 1, ..Batch::default() });
                let parent = parent.map(|parent| find(editor, parent)).transpose()?;
                editor.spawn(&prefab, parent, one, &self.placed_at(&[x, 0.0, 1.0])).map(drop)
            }
            Change::Add { object, ty } => {
                editor.add_component(find(editor, object)?, editor.schema.component_type(ty)?).map(drop)
            }
            Change::Remove { object, ty } => {
                let first =
                    editor.collection.component_of(find(editor, object)?, editor.schema.component_type(ty)?.index);
                first.map_or(Ok(()), |component| editor.destroy(component))
            }
            Change::SetEnabled { object, is_enabled } => editor.set_enabled(find(editor, object)?, is_enabled),
            Change::Destroy(object) => find(editor, object).map_or(Ok(()), |object| editor.destroy(object)),
        }
    }

    fn run_commands(&self, world: &World, query: &mut DrawnQuery, dice: &mut Dice, log: &mut Log) {
        let mut changes: Vec<Change> = (0..1 + dice.below(5)).map(|_| self.draw(world, dice)).collect();
        log.push(format!("  commands {changes:x?}"));
        let (mut commands, before) = (Commands::new(&self.played).unwrap(), look(&self.played));
        query.open_and_check();
        let promised: Vec<Handle> =
            changes.iter().filter_map(|it| self.give(world, &mut commands, it).unwrap()).collect();
        if !promised.is_empty() {
            assert_eq!(commands.apply().unwrap_err().kind, ErrorKind::Busy);
        }
        query.query.close();
        if let Err(error) = commands.apply() {
            assert_eq!((error.kind, look(&self.played)), (ErrorKind::Limit, before), "{error}");
            return;
        }
        changes.sort_by_key(|change| matches!(change, Change::Destroy(_)));
        self.twin.edit(|editor| changes.iter().try_for_each(|change| self.edit_twin(world, editor, change))).unwrap();
        let is_switch = |handle| self.played.peek(|_, it| **it.name(it.thing(handle).unwrap()) == *"pf.Disabled");
        let owner = |handle: &Handle| {
            promised.iter().any(|root| {
                self.played.peek(|_, it| it.find(*root).map(|it| it.slot) == it.find(*handle).map(|it| it.slot))
            })
        };
        for new in look(&self.played).0.into_iter().filter(|handle| !before.0.contains(handle)) {
            assert!(owner(&new) || is_switch(new), "{new:#x} was not promised");
        }
    }

    /// Spawns or destroys with no commands.
    fn call_directly(&self, world: &World, dice: &mut Dice, log: &mut Log) {
        if dice.one_in(2) {
            let (prefab, count) = (dice.pick(world.prefabs()).unwrap(), 1 + dice.below(3));
            let placed = vec![Transform { scale: [2.0; 3], ..Transform::IDENTITY }; count * dice.below(2)];
            log.push(format!("  spawn {count} of {}", prefab.open().describe()));
            let [played, twin] =
                [&self.played, &self.twin].map(|it| it.instantiate(&prefab, 0, count, &placed).is_ok());
            assert_eq!(played, twin);
        } else {
            let doomed: Vec<Pair> = (0..1 + dice.below(3)).filter_map(|_| dice.pick(&self.objects())).collect();
            log.push(format!("  destroy {doomed:x?}"));
            self.played.destroy_objects(&Vec::from_iter(doomed.iter().map(|pair| pair[0]))).unwrap();
            for object in doomed {
                self.twin.edit(|editor| self.edit_twin(world, editor, &Change::Destroy(object))).unwrap();
            }
        }
    }

    /// Each body is in a component, or is reported once.
    fn follow_bodies(&mut self, next: &mut u32) {
        self.played.peek(|schema, scene| {
            let (ty, number) = (body_type(schema), |bytes: &[u8]| bytemuck::pod_read_unaligned::<u32>(bytes));
            for gone in scene.take_destroyed(ty, usize::MAX).unwrap() {
                assert!(self.bodies.remove(&number(&gone.value(ty))), "a body is reported that was not alive");
            }
            let components: Vec<Loc> = scene.viewed(ty.index).collect();
            let alive = components.iter().map(|loc| number(scene.raw_bytes(*loc, ty))).filter(|body| *body != 0);
            assert_eq!(BTreeSet::from_iter(alive), self.bodies, "a body has gone unreported");
            let data = schema.data(schema.data_id(ty.name(), "").unwrap()).unwrap();
            for loc in components {
                if number(scene.raw_bytes(loc, ty)) == 0 {
                    *next += 1;
                    scene.write_cell(scene.cell_of(loc, ty.index).unwrap(), data, &next.to_ne_bytes());
                    self.bodies.insert(*next);
                }
            }
        });
    }
}

pub fn play_frames(world: &mut World, dice: &mut Dice, log: &mut Log) {
    if world.prefabs().is_empty() {
        return;
    }
    log.push("frames:".into());
    let (played, twin) = (world.cache.new_scene(), world.cache.new_scene());
    let translation = world.cache.types().schema().data_id("pf.Transform", "translation").unwrap();
    played.peek(|schema, scene| scene.track_destroyed(body_type(schema), true)).unwrap();
    let (mut query, mut last_body) = (DrawnQuery::new(&played, dice), 0);
    let mut twins = Twins { played, twin, translation, bodies: BTreeSet::new() };
    for _ in 0..12 {
        match dice.below(8) {
            0 => checks::edit_without_runtime_writes(world, dice, log),
            1..4 => twins.call_directly(world, dice, log),
            _ => twins.run_commands(world, &mut query, dice, log),
        }
        world.validate();
        assert_eq!(look(&twins.played).1, look(&twins.twin).1, "the played scene is like its twin");
        twins.follow_bodies(&mut last_body);
    }

    let (before, played) = (look(&twins.played), twins.played);
    let uuids = played.peek(|_, scene| Vec::from_iter(before.0.iter().map(|it| scene.uuid(scene.thing(*it).unwrap()))));
    let file = save(&played, Form::Binary);
    assert_eq!(look(&played), before, "recording spawns changes nothing");
    assert!(snapshot(&played, false).iter().map(|thing| thing.uuid).eq(uuids), "spawns keep their UUIDs");
    played.read(|schema, scene| scene.discard_runtime_writes(schema, None)).unwrap();
    let discarded = snapshot(&played, true);
    drop((played, query));
    let (loaded, _) = world.cache.load_bytes(&file, Wanted::Scene).unwrap();
    assert_same(&snapshot(&loaded, true), &discarded, "with its runtime writes discarded, a scene is as it was saved");
}
