//! The crowd of c/crowd.h in Bevy.

use std::time::Instant;

use bevy_ecs::entity::{EntityCloner, EntityHashMap};
use bevy_ecs::prelude::*;

use crate::{BRANCHING, INSTANCES, OBJECTS, report};

#[derive(Component, Clone, Debug, PartialEq)]
struct Transform {
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Stats {
    hp: i32,
    speed: f32,
    target: Entity,
    velocity: [f32; 3],
    team: u32,
}

fn transform_of(index: usize) -> Transform {
    Transform { translation: [index as f32, 1.0, 2.0], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
}

fn stats_of(objects: &[Entity], index: usize) -> Stats {
    let target = objects[(index * 37 + 11) % OBJECTS];
    Stats { hp: index as i32 + 1, speed: index as f32 / 2.0, target, velocity: [1.0, 2.0, index as f32], team: 3 }
}

struct Crowd {
    world: World,
    prefab: Entity,
    cloner: EntityCloner,
    clones: EntityHashMap<Entity>,
    roots: Vec<Entity>,
}

impl Crowd {
    fn new(instances: usize) -> Self {
        let mut world = World::new();
        let objects: Vec<Entity> = (0..OBJECTS).map(|_| world.spawn_empty().id()).collect();
        for (index, object) in objects.iter().enumerate() {
            // A static name clones without allocating.
            let name: &'static str = format!("Part{index}").leak();
            let mut object = world.entity_mut(*object);
            object.insert((Name::new(name), transform_of(index), stats_of(&objects, index)));
            if index > 0 {
                object.insert(ChildOf(objects[(index - 1) / BRANCHING]));
            }
        }
        let mut builder = EntityCloner::build_opt_out(&mut world);
        builder.linked_cloning(true);
        let cloner = builder.finish();
        let roots = vec![Entity::PLACEHOLDER; instances];
        Self { world, prefab: objects[0], cloner, clones: EntityHashMap::with_capacity(OBJECTS), roots }
    }

    /// Returns the nanoseconds for each object.
    fn spawn(&mut self) -> f64 {
        let Self { world, prefab, cloner, clones, roots } = self;
        let start = Instant::now();
        for root in roots.iter_mut() {
            clones.clear();
            clones.insert(*prefab, world.spawn_empty().id());
            *root = cloner.clone_entity_mapped(world, *prefab, clones);
            // With `#[entities]`, a reference to an object that the cloner has yet to reach would stay on the prefab.
            for clone in clones.values() {
                let mut stats = world.get_mut::<Stats>(*clone).expect("every object has stats");
                stats.target = clones[&stats.target];
            }
        }
        start.elapsed().as_nanos() as f64 / (roots.len() * OBJECTS) as f64
    }

    fn count_objects(&mut self) -> usize {
        self.world.query::<&Stats>().iter(&self.world).count() - OBJECTS
    }

    fn check(&mut self) {
        assert_eq!(self.count_objects(), self.roots.len() * OBJECTS);
        for root in &self.roots {
            let mut objects = vec![*root];
            for parent in 0..OBJECTS {
                objects.extend(self.world.get::<Children>(objects[parent]).into_iter().flatten());
            }
            assert_eq!(objects.len(), OBJECTS);
            for (index, object) in objects.iter().enumerate() {
                let object = self.world.entity(*object);
                let parent = index.checked_sub(1).map(|before| objects[before / BRANCHING]);
                assert_eq!(object.get::<ChildOf>().map(ChildOf::parent), parent);
                assert_eq!(object.get::<Name>().map(Name::as_str), Some(&*format!("Part{index}")));
                assert_eq!(object.get(), Some(&transform_of(index)));
                assert_eq!(object.get(), Some(&stats_of(&objects, index)));
            }
        }
    }
}

fn resident_bytes() -> f64 {
    let text = std::fs::read_to_string("/proc/self/smaps_rollup").expect("the benchmarks need Linux");
    let kibibytes = text.split_whitespace().skip_while(|word| *word != "Rss:").nth(1);
    kibibytes.and_then(|number| number.parse::<f64>().ok()).expect("smaps_rollup has an Rss line") * 1024.0
}

pub fn run(scale: usize) {
    let mut crowd = Crowd::new(INSTANCES * scale);
    let (before, cold, after) = (resident_bytes(), crowd.spawn(), resident_bytes());
    crowd.check();

    let start = Instant::now();
    for root in &crowd.roots {
        assert!(crowd.world.despawn(*root));
    }
    let destroy = start.elapsed();
    assert_eq!(crowd.count_objects(), 0);

    report("spawn_warm", crowd.spawn());
    crowd.check();
    report("spawn_cold", cold);
    report("memory", (after - before) / (crowd.roots.len() * OBJECTS) as f64);
    report("destroy", destroy.as_secs_f64() * 1e3);
}
