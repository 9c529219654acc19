//! The prefab of one object in flecs, through its C API.

use std::time::Instant;

use flecs_ecs_sys::*;

use crate::{INSTANCES, OBJECTS, report};

pub type Transform = [f32; 10];

const TRANSFORM: Transform = [0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Stats {
    hp: i32,
    speed: f32,
    target: ecs_entity_t,
    velocity: [f32; 3],
    team: u32,
}

fn stats_of(object: ecs_entity_t) -> Stats {
    Stats { hp: 1, speed: 0.0, target: object, velocity: [1.0, 2.0, 0.0], team: 3 }
}

/// Registers `T` as a component, and gives the prefab this value of it. An instance gets a copy of its own.
pub unsafe fn add_component<T>(world: *mut ecs_world_t, prefab: ecs_entity_t, value: T) -> ecs_entity_t {
    // SAFETY: zeros are the defaults of a flecs descriptor, and the caller passes a live world.
    unsafe {
        let mut desc: ecs_component_desc_t = std::mem::zeroed();
        // flecs has faster paths for components with low IDs.
        desc.entity = ecs_new_low_id(world);
        (desc.type_.size, desc.type_.alignment) = (size_of::<T>() as i32, align_of::<T>() as i32);
        let component = ecs_component_init(world, &desc);
        ecs_set_id(world, prefab, component, size_of::<T>(), (&raw const value).cast());
        component
    }
}

pub fn run(scale: usize) {
    let mut roots = vec![ecs_entity_t::MAX; OBJECTS * INSTANCES * scale];
    // SAFETY: the world is never freed, and each component is read as the type that it was registered with.
    unsafe {
        let world = ecs_mini();
        let prefab = ecs_new_w_id(world, EcsPrefab);
        let transform = add_component(world, prefab, TRANSFORM);
        let stats = add_component(world, prefab, stats_of(prefab));
        let is_an_instance = ecs_make_pair(EcsIsA, prefab);

        let start = Instant::now();
        for root in &mut roots {
            *root = ecs_new_w_id(world, is_an_instance);
            // flecs does not remap a reference that is held in a component.
            (*ecs_get_mut_id(world, *root, stats).cast::<Stats>()).target = *root;
        }
        report("spawn_small", start.elapsed().as_nanos() as f64 / roots.len() as f64);

        assert_eq!(ecs_count_id(world, is_an_instance) as usize, roots.len());
        for root in roots {
            assert!(ecs_owns_id(world, root, transform) && ecs_owns_id(world, root, stats));
            assert_eq!(*ecs_get_id(world, root, transform).cast::<Transform>(), TRANSFORM);
            assert_eq!(*ecs_get_id(world, root, stats).cast::<Stats>(), stats_of(root));
        }
    }
}
