// Our side of the workloads that make up a game's frame: `frames NAME SCALE`. A figure is the median over the frames.
#define _POSIX_C_SOURCE 200809L

#include "bullets.h"
#include "crowd.h"

typedef struct Game {
    Crowd crowd;
    pf_prefab *bullet;
    pf_data_id translation, velocity, world;
    size_t count;
    pf_object *bullets;
    // For each bullet, how many frames had run when it was spawned.
    int *born;
    int frames;
    uint64_t random;
    pf_query *movers, *matrices;
} Game;

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of_frames(double *figures) {
    qsort(figures, FRAMES, sizeof *figures, compare_doubles);
    return figures[FRAMES / 2];
}

static pf_term term(pf_data_id data, size_t size, uint32_t flags) {
    return (pf_term){sizeof(pf_term), flags, data, size};
}

static pf_query *query_of(const Game *game, const pf_term *terms, size_t count) {
    pf_query *query;
    OK(pf_query_create(game->crowd.scene, terms, count, 0, &query));
    return query;
}

static pf_object create_mover(const pf_collection *in, pf_object parent) {
    pf_object object;
    OK(pf_object_create(in, parent, "Mover", &object));
    OK(pf_component_add(in, object, "Velocity", &VELOCITY, sizeof VELOCITY, NULL));
    return object;
}

// A game with its prefabs and queries, and nothing in its scene.
static Game prepare_game(size_t scale, size_t bullets) {
    Game game = {.crowd = prepare_crowd(OBJECTS, INSTANCES * scale), .count = bullets, .random = 1};
    const pf_field_def fields[] = {PF_FIELD(Velocity, xyz, "vec3")};
    const pf_type_def velocity = PF_STRUCT(Velocity, fields, NULL);
    pf_collection *workshop;
    OK(pf_types_define(game.crowd.types, &velocity, 1));
    OK(pf_types_data_id(game.crowd.types, "pf.Transform", "translation", &game.translation));
    OK(pf_types_data_id(game.crowd.types, "Velocity", NULL, &game.velocity));
    OK(pf_types_data_id(game.crowd.types, "pf.World", NULL, &game.world));
    OK(pf_collection_create(game.crowd.cache, &workshop));
    OK(pf_prefab_create(workshop, create_mover(workshop, 0), "Shot:Bullet", &game.bullet, NULL));
    pf_collection_free(workshop);
    const pf_term movers[] = {term(game.translation, 12, PF_TERM_WRITE), term(game.velocity, sizeof(Velocity), 0)};
    const pf_term matrices[] = {term(game.world, sizeof(pf_matrix), 0)};
    game.movers = query_of(&game, movers, 2);
    game.matrices = query_of(&game, matrices, 1);
    game.bullets = touched(bullets + 1, sizeof *game.bullets);
    game.born = memset(touched(bullets + 1, sizeof *game.born), 0, bullets * sizeof *game.born);
    return game;
}

static void spawn_bullets(Game *game) {
    for (size_t i = 0; i < game->count; i++)
        OK(pf_prefab_instantiate(game->bullet, game->crowd.scene, 0, NULL, 1, &game->bullets[i]));
}

// Each of these four returns its nanoseconds.
static double replace_bullets(Game *game, size_t count) {
    uint64_t random = game->random;
    double start = now_ns();
    for (size_t i = 0; i < count; i++) {
        pf_object *bullet = &game->bullets[random_below(&game->random, game->count)];
        OK(pf_object_destroy(game->crowd.scene, *bullet));
        OK(pf_prefab_instantiate(game->bullet, game->crowd.scene, 0, NULL, 1, bullet));
    }
    double elapsed = now_ns() - start;
    for (size_t i = 0; i < count; i++) game->born[random_below(&random, game->count)] = game->frames;
    return elapsed;
}

// As replace_bullets, with one call to destroy and one to spawn. It replaces the same bullets.
static double replace_at_once(Game *game, size_t count) {
    size_t *places = touched(count, sizeof *places), distinct = 0;
    pf_object *objects = touched(count, sizeof *objects);
    double start = now_ns();
    for (size_t i = 0; i < count; i++) {
        places[distinct] = random_below(&game->random, game->count);
        objects[distinct] = game->bullets[places[distinct]];
        game->bullets[places[distinct]] = 0;
        distinct += objects[distinct] != 0;
    }
    OK(pf_objects_destroy(game->crowd.scene, objects, distinct));
    OK(pf_prefab_instantiate(game->bullet, game->crowd.scene, 0, NULL, distinct, objects));
    for (size_t i = 0; i < distinct; i++) game->bullets[places[i]] = objects[i];
    double elapsed = now_ns() - start;
    for (size_t i = 0; i < distinct; i++) game->born[places[i]] = game->frames;
    free(places), free(objects);
    return elapsed;
}

static double move(Game *game) {
    const pf_query_run *runs;
    size_t count;
    double start = now_ns();
    OK(pf_query_open(game->movers, &runs, &count));
    for (const pf_query_run *run = runs; run < runs + count; run++) {
        const pf_column translations = run->columns[0], velocities = run->columns[1];
        for (size_t i = 0, length = run->count; i < length; i++)
            add_velocity(&PF_AT(float, translations, i), &PF_AT(Velocity, velocities, i));
    }
    OK(pf_query_close(game->movers));
    game->frames++;
    return now_ns() - start;
}

static double update_matrices(const Game *game) {
    const pf_query_run *runs;
    size_t count;
    double start = now_ns();
    OK(pf_query_open(game->matrices, &runs, &count));
    OK(pf_query_close(game->matrices));
    return now_ns() - start;
}

static void check_moved(const Game *game, pf_object object, int frames) {
    pf_transform transform;
    OK(pf_object_transform(game->crowd.scene, object, &transform));
    for (int axis = 0; axis < 3; axis++) CHECK(transform.translation[axis] == (float)frames * VELOCITY.xyz[axis]);
}

static void check_bullets(const Game *game) {
    for (size_t i = 0; i < game->count; i++) check_moved(game, game->bullets[i], game->frames - game->born[i]);
}

// Compares each matrix of the query with the getter's.
static void check_matrices(const Game *game, size_t objects) {
    const pf_query_run *runs;
    size_t count;
    OK(pf_query_open(game->matrices, &runs, &count));
    for (const pf_query_run *run = runs; run < runs + count; objects -= run->count, run++) {
        for (size_t i = 0; i < run->count; i++) {
            pf_matrix expected;
            OK(pf_object_world(game->crowd.scene, PF_AT(pf_object, run->objects, i), &expected));
            for (int at = 0; at < 16; at++) CHECK(PF_AT(pf_matrix, run->columns[0], i).m[at] == expected.m[at]);
        }
    }
    OK(pf_query_close(game->matrices));
    CHECK(objects == 0);
}

static double read_velocities(Game *game) {
    double sum = 0, start = now_ns();
    for (size_t i = 0; i < LOOKUPS; i++) {
        Velocity velocity;
        pf_object bullet = game->bullets[random_below(&game->random, game->count)];
        OK(pf_object_read(game->crowd.scene, bullet, game->velocity, &velocity, sizeof velocity));
        sum += velocity.xyz[1];
    }
    double elapsed = now_ns() - start;
    CHECK(sum == 2.0 * LOOKUPS);
    return elapsed;
}

static void run_bullets(size_t scale) {
    Game game = prepare_game(scale, BULLETS * scale);
    double churn[FRAMES], query[FRAMES], before = resident_bytes();
    spawn_bullets(&game);
    for (int frame = 0; frame < FRAMES; frame++) {
        churn[frame] = replace_bullets(&game, REPLACED * scale);
        query[frame] = move(&game);
    }
    report("memory_small", (resident_bytes() - before) / (double)game.count);
    report("churn_small", median_of_frames(churn) / (double)(REPLACED * scale));
    report("query", median_of_frames(query) / (double)game.count);
    report("get", read_velocities(&game) / LOOKUPS);
    for (int frame = 0; frame < FRAMES; frame++) {
        churn[frame] = replace_at_once(&game, REPLACED * scale);
        move(&game);
    }
    report("churn_batch", median_of_frames(churn) / (double)(REPLACED * scale));
    check_bullets(&game);
}

static void run_flat(size_t scale) {
    Game game = prepare_game(scale, BULLETS * scale);
    double world[FRAMES];
    spawn_bullets(&game);
    for (int frame = 0; frame < FRAMES; frame++) {
        replace_bullets(&game, REPLACED * scale);
        move(&game);
        world[frame] = update_matrices(&game);
    }
    report("world_flat", median_of_frames(world) / (double)game.count);
    check_bullets(&game);
    check_matrices(&game, game.count);
}

// The peer of world_flat. It trusts each rotation to have unit length, which we do not.
static void run_loop(size_t scale) {
    size_t count = BULLETS * scale;
    pf_transform *transforms = touched(count, sizeof *transforms);
    pf_matrix *matrices = touched(count, sizeof *matrices);
    double world[FRAMES];
    for (size_t i = 0; i < count; i++) transforms[i] = transform_of(0);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < count; i++) add_velocity(transforms[i].translation, &VELOCITY);
        double start = now_ns();
        for (size_t i = 0; i < count; i++) {
            const float *t = transforms[i].translation, *s = transforms[i].scale, *q = transforms[i].rotation;
            float x = q[0], y = q[1], z = q[2], w = q[3];
            matrices[i] = (pf_matrix){{
                (1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y + w * z) * s[0], 2 * (x * z - w * y) * s[0], 0,
                2 * (x * y - w * z) * s[1], (1 - 2 * (x * x + z * z)) * s[1], 2 * (y * z + w * x) * s[1], 0,
                2 * (x * z + w * y) * s[2], 2 * (y * z - w * x) * s[2], (1 - 2 * (x * x + y * y)) * s[2], 0,
                t[0], t[1], t[2], 1,
            }};
        }
        world[frame] = now_ns() - start;
        for (size_t i = 0; i < count; i += 997) CHECK(matrices[i].m[12] == (float)(frame + 1) && matrices[i].m[0] == 1);
    }
    report("world_flat", median_of_frames(world) / (double)count);
}

// Prefab `kind` has from 10 to 29 objects, of which every third moves.
static pf_prefab *make_larger_prefab(const Game *game, size_t kind, size_t *movers) {
    pf_collection *workshop;
    pf_object objects[OBJECTS];
    pf_prefab *prefab;
    char key[32];
    OK(pf_collection_create(game->crowd.cache, &workshop));
    *movers = 0;
    for (size_t i = 0; i < 10 + kind; i++) {
        pf_object parent = i ? objects[parent_of(i)] : 0;
        if (i % 3 == 1) {
            objects[i] = create_mover(workshop, parent);
            ++*movers;
        } else {
            OK(pf_object_create(workshop, parent, name_of(i), &objects[i]));
        }
    }
    snprintf(key, sizeof key, "Vehicle:Kind%zu", kind);
    OK(pf_prefab_create(workshop, objects[0], key, &prefab, NULL));
    pf_collection_free(workshop);
    return prefab;
}

static void run_mixed(size_t scale) {
    enum { KINDS = 20 };
    size_t third = BULLETS * scale / 3, matches = 2 * third, movers, count;
    Game game = prepare_game(scale, third);
    spawn_bullets(&game);
    for (size_t i = 0; i < third; i++) create_mover(game.crowd.scene, 0);
    for (size_t kind = 0; kind < KINDS; kind++) {
        pf_prefab *prefab = make_larger_prefab(&game, kind, &movers);
        size_t instances = third / KINDS / movers;
        OK(pf_prefab_instantiate(prefab, game.crowd.scene, 0, NULL, instances, NULL));
        matches += instances * movers;
    }
    double query[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        replace_bullets(&game, REPLACED * scale / 3);
        query[frame] = move(&game);
    }
    report("query_mixed", median_of_frames(query) / (double)matches);

    check_bullets(&game);
    pf_object *objects = touched(count_objects(&game.crowd), sizeof *objects);
    OK(pf_collection_objects(game.crowd.scene, 0, objects, count_objects(&game.crowd), &count));
    for (size_t i = 0; i < count; i++) {
        pf_component velocity;
        uint32_t flags;
        OK(pf_object_component(game.crowd.scene, objects[i], game.velocity, &velocity));
        OK(pf_object_flags(game.crowd.scene, objects[i], &flags));
        if (!(flags & PF_OBJECT_INSTANCE_ROOT)) check_moved(&game, objects[i], velocity ? FRAMES : 0);
        matches -= velocity != 0;
    }
    CHECK(matches == 0);
}

static void run_tree(size_t scale) {
    Game game = prepare_game(scale, 0);
    spawn(&game.crowd);
    const pf_term all[] = {term(game.translation, 12, PF_TERM_WRITE)};
    pf_query *everything = query_of(&game, all, 1);
    double world[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        const pf_query_run *runs;
        size_t count;
        OK(pf_query_open(everything, &runs, &count));
        for (const pf_query_run *run = runs; run < runs + count; run++)
            for (size_t i = 0; i < run->count; i++) add_velocity(&PF_AT(float, run->columns[0], i), &VELOCITY);
        OK(pf_query_close(everything));
        world[frame] = update_matrices(&game);
    }
    report("world_tree", median_of_frames(world) / (double)(game.crowd.instances * OBJECTS));
    check_matrices(&game, game.crowd.instances * OBJECTS);
}

static void run_frame(size_t scale) {
    Game game = prepare_game(scale, BULLETS * scale);
    spawn(&game.crowd);
    spawn_bullets(&game);
    double whole[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        whole[frame] = replace_at_once(&game, REPLACED * scale);
        whole[frame] += move(&game);
        whole[frame] += update_matrices(&game);
    }
    report("frame", median_of_frames(whole) / 1e6);
    check_bullets(&game);
    check_matrices(&game, game.count + game.crowd.instances * OBJECTS);
    check_crowd(&game.crowd, untouched);
}

static void run_snapshot(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    pf_snapshot *snapshot;
    pf_buffer *save;
    spawn(&crowd);
    OK(pf_game_start(crowd.scene, NULL));
    shift_crowd(&crowd, 1);
    double start = now_ns();
    OK(pf_game_snapshot(crowd.scene, 0, &snapshot));
    report("save_game_held", ms_since(start));
    shift_crowd(&crowd, 1);
    OK(pf_snapshot_save_memory(snapshot, PF_SAVE_BINARY, &save, NULL));
    OK(pf_game_load_memory(crowd.scene, pf_buffer_data(save), pf_buffer_size(save), NULL));
    shift_crowd(&crowd, -1);
    check_crowd(&crowd, untouched);
}

static const Workload WORKLOADS[] = {
    {"bullets", run_bullets}, {"flat", run_flat},   {"loop", run_loop},         {"mixed", run_mixed},
    {"tree", run_tree},       {"frame", run_frame}, {"snapshot", run_snapshot},
};

int main(int argc, char **argv) {
    return run_named(WORKLOADS, sizeof WORKLOADS / sizeof WORKLOADS[0], argc, argv);
}
