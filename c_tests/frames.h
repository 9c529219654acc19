// A world with bullets, for the tests of a game's frame.
#ifndef FRAMES_H
#define FRAMES_H

#include "scene.h"

typedef struct Velocity {
    float x, y, z;
} Velocity;

typedef struct Body {
    float mass;
    uint32_t id;
} Body;

typedef struct Range {
    World world;
    const pf_collection *scene;
    pf_prefab *bullet;
    pf_data_id translation, matrix, velocity, body, stats;
} Range;

static inline pf_data_id data_id(World world, const char *type, const char *field) {
    pf_data_id id;
    OK(pf_types_data_id(world.types, type, field, &id));
    return id;
}

static inline pf_object mover(const pf_collection *in, pf_object parent, const char *name, float x) {
    const Velocity velocity = {x, 0, 0};
    pf_object object = create(in, parent, name);
    OK(pf_component_add(in, object, "Velocity", &velocity, sizeof velocity, NULL));
    return object;
}

// Its scene is empty, and a bullet moves by 1.
static inline Range range_in(World world) {
    const pf_field_def axes[] = {PF_FIELD(Velocity, x, "f32"), PF_FIELD(Velocity, y, "f32"),
                                 PF_FIELD(Velocity, z, "f32")};
    pf_field_def of_body[] = {PF_FIELD(Body, mass, "f32"), PF_FIELD(Body, id, "u32")};
    of_body[1].flags = PF_FIELD_TRANSIENT;
    const pf_type_def types[] = {PF_STRUCT(Velocity, axes, NULL), PF_STRUCT(Body, of_body, NULL)};
    OK(pf_types_define(world.types, types, COUNT(types)));
    pf_object first_bullet = mover(world.scene, 0, "Bullet", 1);
    Range range = {world,
                   world.scene,
                   make_prefab(world.scene, first_bullet, "Shot:Bullet"),
                   data_id(world, "pf.Transform", "translation"),
                   data_id(world, "pf.World", NULL),
                   data_id(world, "Velocity", NULL),
                   data_id(world, "Body", NULL),
                   data_id(world, "Stats", NULL)};
    OK(pf_object_destroy(world.scene, first_bullet));
    return range;
}

static inline Range open_range(void) { return range_in(open_world(".")); }

static inline void close_range(Range range) {
    pf_prefab_free(range.bullet);
    close_world(range.world);
}

static inline pf_term term(pf_data_id data, size_t size, uint32_t flags) {
    pf_term made = {sizeof(pf_term), flags, data, size};
    return made;
}

static inline pf_initial initial(pf_data_id data, const void *values, size_t size, size_t stride) {
    pf_initial made = {sizeof(pf_initial), 0, data, values, size, stride};
    return made;
}

static inline pf_query *query_of(Range range, const pf_term *terms, size_t count, uint32_t flags) {
    pf_query *query;
    OK(pf_query_create(range.scene, terms, count, flags, &query));
    return query;
}

static inline size_t match_count(const pf_query *query) {
    const pf_query_run *runs;
    size_t count, total = 0;
    OK(pf_query_open(query, &runs, &count));
    while (count > 0) total += runs[--count].count;
    OK(pf_query_close(query));
    return total;
}

static inline float x_of(Range range, pf_object object) {
    float translation[3];
    OK(pf_object_read(range.scene, object, range.translation, translation, sizeof translation));
    return translation[0];
}

static inline void write_x(Range range, pf_object object, float x) {
    const float translation[3] = {x, 0, 0};
    OK(pf_object_write(range.scene, object, range.translation, translation, sizeof translation));
}

#endif
