//! The frame workloads of c/frames.c in flecs. Every unsafe block rests on the same facts: the world is never freed,
//! zeros are the defaults of a descriptor, and a component is read as the type that it was registered with.

use std::time::Instant;

use flecs_ecs_sys::*;
use glam::{Mat4, Quat, Vec3};

use crate::flecs::{Transform, add_component};
use crate::{BRANCHING, INSTANCES, OBJECTS, report};

const BULLETS: usize = 100_000;
const REPLACED: usize = 2000;
const FRAMES: usize = 30;
const LOOKUPS: usize = 1_000_000;
const AT_REST: Transform = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
const VELOCITY: [f32; 3] = [1.0, 2.0, 0.5];

struct Game {
    world: *mut ecs_world_t,
    transform: ecs_entity_t,
    velocity: ecs_entity_t,
    matrix: ecs_entity_t,
    is_a_bullet: ecs_id_t,
    bullets: Vec<ecs_entity_t>,
    random: u64,
    movers: *mut ecs_query_t,
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// It trusts the rotation to have unit length.
fn local_matrix(transform: &Transform) -> Mat4 {
    let (translation, scale) = (Vec3::from_slice(transform), Vec3::from_slice(&transform[7..]));
    Mat4::from_scale_rotation_translation(scale, Quat::from_slice(&transform[3..]), translation)
}

fn term(id: ecs_id_t) -> ecs_term_t {
    // SAFETY: see the top of the file.
    ecs_term_t { id, ..unsafe { std::mem::zeroed() } }
}

/// The values of a term in the table that an iterator is at.
unsafe fn field<'a, T>(iter: &ecs_iter_t, index: i8) -> &'a mut [T] {
    // SAFETY: the caller names a term that each entity owns, and its type.
    unsafe { std::slice::from_raw_parts_mut(ecs_field_w_size(iter, size_of::<T>(), index).cast(), iter.count as usize) }
}

impl Game {
    /// A bullet has a matrix only if the workload needs one.
    fn new(bullets: usize, has_matrices: bool) -> Self {
        // SAFETY: see the top of the file.
        unsafe {
            let world = ecs_mini();
            let [prefab, other] = [(); 2].map(|()| ecs_new_w_id(world, EcsPrefab));
            let (transform, velocity) = (add_component(world, prefab, AT_REST), add_component(world, prefab, VELOCITY));
            let matrix = add_component(world, if has_matrices { prefab } else { other }, [0.0_f32; 16]);
            let is_a_bullet = ecs_make_pair(EcsIsA, prefab);
            let bullets = (0..bullets).map(|_| ecs_new_w_id(world, is_a_bullet)).collect();
            let movers = std::ptr::null_mut();
            let game = Self { world, transform, velocity, matrix, is_a_bullet, bullets, random: 1, movers };
            Self { movers: game.query(&[term(transform), term(velocity)]), ..game }
        }
    }

    fn query(&self, terms: &[ecs_term_t]) -> *mut ecs_query_t {
        // SAFETY: see the top of the file.
        unsafe {
            let mut desc =
                ecs_query_desc_t { cache_kind: ecs_query_cache_kind_t_EcsQueryCacheAuto, ..std::mem::zeroed() };
            desc.terms[..terms.len()].copy_from_slice(terms);
            ecs_query_init(self.world, &desc)
        }
    }

    fn each_table(&self, query: *mut ecs_query_t, mut visit: impl FnMut(&ecs_iter_t)) {
        // SAFETY: see the top of the file.
        unsafe {
            let mut iter = ecs_query_iter(self.world, query);
            while ecs_query_next(&mut iter) {
                visit(&iter);
            }
        }
    }

    fn set<T>(&self, entity: ecs_entity_t, component: ecs_entity_t, value: T) {
        // SAFETY: see the top of the file.
        unsafe { ecs_set_id(self.world, entity, component, size_of::<T>(), (&raw const value).cast()) };
    }

    fn get<T: Copy>(&self, entity: ecs_entity_t, component: ecs_entity_t) -> T {
        // SAFETY: see the top of the file.
        unsafe { *ecs_get_id(self.world, entity, component).cast::<T>() }
    }

    fn random_bullet(&mut self) -> usize {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (((self.random >> 32) * self.bullets.len() as u64) >> 32) as usize
    }

    fn replace_bullets(&mut self, count: usize) {
        for _ in 0..count {
            let at = self.random_bullet();
            // SAFETY: see the top of the file.
            unsafe {
                ecs_delete(self.world, self.bullets[at]);
                self.bullets[at] = ecs_new_w_id(self.world, self.is_a_bullet);
            }
        }
    }

    /// Returns how many it moved.
    fn step(&self) -> usize {
        let mut moved = 0;
        self.each_table(self.movers, |iter| {
            // SAFETY: see the top of the file.
            let (transforms, velocities) = unsafe { (field::<Transform>(iter, 0), field::<[f32; 3]>(iter, 1)) };
            moved += transforms.len();
            for (transform, velocity) in transforms.iter_mut().zip(velocities) {
                for axis in (0..3) {
                    transform[axis] += velocity[axis];
                }
            }
        });
        moved
    }

    /// Returns the last object, which is a leaf.
    fn add_crowd(&self, instances: usize) -> ecs_entity_t {
        let mut objects = [0; OBJECTS];
        for index in (0..instances).flat_map(|_| 0..OBJECTS) {
            // SAFETY: see the top of the file.
            objects[index] = unsafe {
                match index {
                    0 => ecs_new(self.world),
                    _ => ecs_new_w_id(self.world, ecs_make_pair(EcsChildOf, objects[(index - 1) / BRANCHING])),
                }
            };
            self.set(objects[index], self.transform, AT_REST);
            self.set(objects[index], self.matrix, [0.0_f32; 16]);
        }
        objects[OBJECTS - 1]
    }

    fn check_bullets(&self) {
        for bullet in &self.bullets {
            let [x, y, z, ..] = self.get::<Transform>(*bullet, self.transform);
            assert!((1.0..=FRAMES as f32).contains(&x) && [y, z] == [2.0 * x, x / 2.0]);
        }
    }
}

pub fn bullets(scale: usize) {
    let (mut game, mut churn, mut query) = (Game::new(BULLETS * scale, false), Vec::new(), Vec::new());
    for _ in 0..FRAMES {
        churn.push(nanoseconds(|| game.replace_bullets(REPLACED * scale)));
        query.push(nanoseconds(|| assert_eq!(game.step(), game.bullets.len())));
    }
    let mut sum = 0.0;
    let get = nanoseconds(|| {
        for _ in 0..LOOKUPS {
            let at = game.random_bullet();
            sum += f64::from(game.get::<[f32; 3]>(game.bullets[at], game.velocity)[1]);
        }
    });
    report("churn_small", median(churn) / (REPLACED * scale) as f64);
    report("query", median(query) / game.bullets.len() as f64);
    report("get", get / LOOKUPS as f64);
    assert_eq!(sum, 2.0 * LOOKUPS as f64);
    game.check_bullets();
}

/// The members of the larger prefabs have no parents here, since each parent would split their table.
pub fn mixed(scale: usize) {
    let third = BULLETS * scale / 3;
    let mut game = Game::new(third, false);
    // SAFETY: see the top of the file.
    let kinds: Vec<_> = (0..=20).map(|_| unsafe { ecs_new(game.world) }).collect();
    for nth in 0..2 * third {
        // SAFETY: see the top of the file.
        let entity = unsafe { ecs_new_w_id(game.world, kinds[if nth < third { nth % 20 } else { 20 }]) };
        game.set(entity, game.transform, AT_REST);
        game.set(entity, game.velocity, VELOCITY);
    }
    let frame = |_| {
        game.replace_bullets(REPLACED * scale / 3);
        nanoseconds(|| assert_eq!(game.step(), 3 * third))
    };
    report("query_mixed", median((0..FRAMES).map(frame).collect()) / (3 * third) as f64);
    game.check_bullets();
}

pub fn tree(scale: usize) {
    let game = Game::new(0, false);
    let leaf = game.add_crowd(INSTANCES * scale);
    let mut of_parent = ecs_term_t { oper: ecs_oper_kind_t_EcsOptional as i16, ..term(game.matrix) };
    of_parent.src.id = EcsCascade | EcsUp;
    let (everything, in_order) =
        (game.query(&[term(game.transform)]), game.query(&[term(game.transform), term(game.matrix), of_parent]));
    let frame = |_| {
        // SAFETY: see the top of the file.
        game.each_table(everything, |iter| {
            for transform in unsafe { field::<Transform>(iter, 0) } {
                transform[0] += 1.0;
            }
        });
        nanoseconds(|| {
            // SAFETY: see the top of the file.
            game.each_table(in_order, |iter| unsafe {
                let above = ecs_field_w_size(iter, 64, 2).cast::<[f32; 16]>().as_ref().map(Mat4::from_cols_array);
                for (transform, matrix) in field::<Transform>(iter, 0).iter().zip(field::<[f32; 16]>(iter, 1)) {
                    let local = local_matrix(transform);
                    *matrix = above.map_or(local, |above| above * local).to_cols_array();
                }
            });
        })
    };
    report("world_tree", median((0..FRAMES).map(frame).collect()) / (INSTANCES * scale * OBJECTS) as f64);
    let depth = std::iter::successors(Some(OBJECTS - 1), |index| Some(index.checked_sub(1)? / BRANCHING)).count();
    assert_eq!(game.get::<[f32; 16]>(leaf, game.matrix)[12], (depth * FRAMES) as f32);
}

pub fn frame(scale: usize) {
    let mut game = Game::new(BULLETS * scale, true);
    game.add_crowd(INSTANCES * scale);
    let moving = game.query(&[term(game.transform), term(game.matrix), term(game.velocity)]);
    let frame = |_| {
        nanoseconds(|| {
            game.replace_bullets(REPLACED * scale);
            game.step();
            // SAFETY: see the top of the file.
            game.each_table(moving, |iter| unsafe {
                for (transform, matrix) in field::<Transform>(iter, 0).iter().zip(field::<[f32; 16]>(iter, 1)) {
                    *matrix = local_matrix(transform).to_cols_array();
                }
            });
        })
    };
    report("frame", median((0..FRAMES).map(frame).collect()) / 1e6);
    game.check_bullets();
    for bullet in &game.bullets {
        let (matrix, transform) =
            (game.get::<[f32; 16]>(*bullet, game.matrix), game.get::<Transform>(*bullet, game.transform));
        assert_eq!(matrix[12..15], transform[..3]);
    }
}
