// The crowd: how to build it, and how to check every value in it. src/bevy.rs builds the same one.
#ifndef CROWD_H
#define CROWD_H

#include "measure.h"

enum { OBJECTS = 100, BRANCHING = 4, INSTANCES = 1000 };

typedef struct Stats {
    int32_t hp;
    float speed;
    pf_handle target;
    float velocity[3];
    uint32_t team;
} Stats;

typedef struct Crowd {
    pf_types *types;
    pf_cache *cache;
    pf_prefab *prefab;
    pf_collection *scene;
    // The objects in one instance.
    size_t objects;
    size_t instances;
    pf_object *roots;
} Crowd;

// Objects are numbered breadth first. In a prefab of 100, none is its own target.
static size_t parent_of(size_t index) { return (index - 1) / BRANCHING; }
static size_t target_of(const Crowd *crowd, size_t index) { return (index * 37 + 11) % crowd->objects; }

static pf_transform transform_of(size_t index) {
    return (pf_transform){{(float)index, 1, 2}, {0, 0, 0, 1}, {1, 1, 1}};
}

static Stats stats_of(const Crowd *crowd, const pf_object *objects, size_t index) {
    return (Stats){(int32_t)index + 1, (float)index / 2, objects[target_of(crowd, index)], {1, 2, (float)index}, 3};
}

// Valid until the next call.
static const char *name_of(size_t index) {
    static char name[32];
    snprintf(name, sizeof name, "Part%zu", index);
    return name;
}

static void check_name(const pf_collection *in, pf_object object, const char *expected) {
    char name[32];
    OK(pf_object_name(in, object, name, sizeof name, NULL));
    CHECK(strcmp(name, expected) == 0);
}

static pf_component component_of(const pf_collection *in, pf_object object) {
    pf_component component;
    size_t count;
    OK(pf_object_components(in, object, "Stats", &component, 1, &count));
    CHECK(count == 1);
    return component;
}

// Lists the objects of an instance, or of the prefab, by their numbers.
static void list_objects(const Crowd *crowd, const pf_collection *in, pf_object root, pf_object *objects) {
    size_t listed = 1, count;
    objects[0] = root;
    for (size_t parent = 0; listed < crowd->objects; parent++) {
        size_t expected = crowd->objects - listed < BRANCHING ? crowd->objects - listed : BRANCHING;
        OK(pf_object_children(in, objects[parent], objects + listed, expected, &count));
        CHECK(count == expected);
        listed += count;
    }
}

static inline size_t count_objects(const Crowd *crowd) {
    size_t count;
    OK(pf_collection_objects(crowd->scene, 0, NULL, 0, &count));
    return count;
}

// A crowd with its types and an empty cache.
static Crowd open_project(size_t objects, size_t instances) {
    Crowd crowd = {.objects = objects, .instances = instances, .roots = touched(instances, sizeof(pf_object))};
    const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD(Stats, speed, "f32"),
                                   PF_FIELD(Stats, target, "ref"), PF_FIELD(Stats, velocity, "f32[3]"),
                                   PF_FIELD(Stats, team, "u32")};
    const pf_type_def stats = PF_STRUCT(Stats, fields, NULL);
    OK(pf_types_create(&crowd.types));
    OK(pf_types_define(crowd.types, &stats, 1));
    OK(pf_cache_create(crowd.types, NULL, &crowd.cache, NULL));
    return crowd;
}

// A crowd with its prefab and an empty scene.
static Crowd prepare_crowd(size_t object_count, size_t instances) {
    Crowd crowd = open_project(object_count, instances);
    pf_collection *workshop;
    pf_object objects[OBJECTS];
    OK(pf_collection_create(crowd.cache, &workshop));
    for (size_t i = 0; i < crowd.objects; i++) {
        pf_transform transform = transform_of(i);
        OK(pf_object_create(workshop, i ? objects[parent_of(i)] : 0, name_of(i), &objects[i]));
        OK(pf_object_set_transform(workshop, objects[i], &transform));
    }
    for (size_t i = 0; i < crowd.objects; i++) {
        Stats stats = stats_of(&crowd, objects, i);
        OK(pf_component_add(workshop, objects[i], "Stats", &stats, sizeof stats, NULL));
    }
    OK(pf_prefab_create(workshop, objects[0], "Actor:Guard", &crowd.prefab, NULL));
    pf_collection_free(workshop);
    OK(pf_collection_create(crowd.cache, &crowd.scene));
    return crowd;
}

// One call for each instance. Returns the nanoseconds for each object.
static double spawn(const Crowd *crowd) {
    double start = now_ns();
    for (size_t i = 0; i < crowd->instances; i++)
        OK(pf_prefab_instantiate(crowd->prefab, crowd->scene, 0, NULL, 1, &crowd->roots[i]));
    return (now_ns() - start) / (double)(crowd->instances * crowd->objects);
}

// Checks one object's component, given what the prefab first held for it.
typedef void (*CheckStats)(const Crowd *crowd, pf_component component, size_t instance, size_t index, Stats original);

static void check_same(const Crowd *crowd, pf_component component, Stats expected) {
    Stats stats;
    OK(pf_component_get(crowd->scene, component, "Stats", &stats, sizeof stats));
    CHECK(memcmp(&stats, &expected, sizeof stats) == 0);
}

static void untouched(const Crowd *crowd, pf_component component, size_t instance, size_t index, Stats original) {
    (void)instance, (void)index;
    check_same(crowd, component, original);
}

// Checks every name, parent, transform, value and reference.
static void check_crowd(const Crowd *crowd, CheckStats check_stats) {
    for (size_t instance = 0; instance < crowd->instances; instance++) {
        pf_object objects[OBJECTS], parent;
        list_objects(crowd, crowd->scene, crowd->roots[instance], objects);
        for (size_t i = 0; i < crowd->objects; i++) {
            pf_transform transform, expected = transform_of(i);
            check_name(crowd->scene, objects[i], name_of(i));
            OK(pf_object_parent(crowd->scene, objects[i], &parent));
            CHECK(parent == (i ? objects[parent_of(i)] : 0));
            OK(pf_object_transform(crowd->scene, objects[i], &transform));
            CHECK(memcmp(&transform, &expected, sizeof transform) == 0);
            check_stats(crowd, component_of(crowd->scene, objects[i]), instance, i, stats_of(crowd, objects, i));
        }
    }
}

// Opens a view and lists its runs, which the caller frees.
static inline pf_run *open_runs(const Crowd *crowd, const char *type, size_t size, pf_view **view, size_t *count) {
    OK(pf_view_open(crowd->scene, type, size, PF_VIEW_WRITE, view));
    OK(pf_view_runs(*view, NULL, 0, count));
    pf_run *runs = touched(*count, sizeof *runs);
    OK(pf_view_runs(*view, runs, *count, NULL));
    return runs;
}

// Moves every object along x, as a runtime write.
static inline void shift_crowd(const Crowd *crowd, float by) {
    pf_view *view;
    size_t count;
    pf_run *runs = open_runs(crowd, "pf.Transform", sizeof(pf_transform), &view, &count);
    for (const pf_run *run = runs; run < runs + count; run++)
        for (size_t i = 0; i < run->count; i++) ((pf_transform *)run->data)[i].translation[0] += by;
    pf_view_free(view);
    free(runs);
}

#endif
