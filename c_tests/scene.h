// Short ways to build and inspect scenes in the C tests. Each stops the program if the library refuses.
#ifndef SCENE_H
#define SCENE_H

#include "check.h"

typedef struct Stats {
    int32_t hp;
    float speed;
    pf_handle target;
    pf_value title;
} Stats;

static inline void define_stats(const pf_types *types) {
    const Stats defaults = {100, 1.5f, 0, 0};
    const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD(Stats, speed, "f32"),
                                   PF_FIELD(Stats, target, "ref"), PF_FIELD(Stats, title, "string")};
    const pf_type_def stats = PF_STRUCT(Stats, fields, &defaults);
    OK(pf_types_define(types, &stats, 1));
}

// A registry that knows Stats, a cache on the test's folder, and an empty scene.
typedef struct World {
    pf_types *types;
    pf_cache *cache;
    pf_collection *scene;
} World;

static inline World world_with(pf_cache_options options) {
    World world;
    OK(pf_types_create(&world.types));
    define_stats(world.types);
    OK(pf_cache_create(world.types, &options, &world.cache, NULL));
    OK(pf_collection_create(world.cache, &world.scene));
    return world;
}

static inline World open_world(const char *folder) {
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = folder;
    return world_with(options);
}

static inline void close_world(World world) {
    pf_types_free(world.types);
    pf_cache_free(world.cache);
    pf_collection_free(world.scene);
}

static inline pf_object create(const pf_collection *in, pf_object parent, const char *name) {
    pf_object object;
    OK(pf_object_create(in, parent, name, &object));
    return object;
}

static inline pf_component add(const pf_collection *in, pf_object object, const char *type) {
    pf_component component;
    OK(pf_component_add(in, object, type, NULL, 0, &component));
    return component;
}

static inline pf_prefab *make_prefab(const pf_collection *in, pf_object object, const char *key) {
    pf_prefab *prefab;
    OK(pf_prefab_create(in, object, key, &prefab, NULL));
    return prefab;
}

static inline const pf_collection *inside(const pf_prefab *prefab) { return pf_prefab_collection(prefab); }

static inline pf_object root_of(const pf_prefab *prefab) {
    pf_object root;
    OK(pf_prefab_root(prefab, &root));
    return root;
}

static inline pf_object spawn(const pf_prefab *prefab, const pf_collection *in, pf_object parent) {
    pf_object root;
    OK(pf_prefab_instantiate(prefab, in, parent, NULL, 1, &root));
    return root;
}

// The object at a path, which must exist.
static inline pf_object at(const pf_collection *in, pf_object under, const char *path) {
    pf_object found;
    OK(pf_collection_find_path(in, under, path, &found));
    check_(found != 0, path, __FILE__, __LINE__);
    return found;
}

// The object's first component of a type, or zero.
static inline pf_component first(const pf_collection *in, pf_object object, const char *type) {
    pf_component component = 0;
    OK(pf_object_components(in, object, type, &component, 1, NULL));
    return component;
}

static inline Stats stats_of(const pf_collection *in, pf_object object) {
    Stats stats;
    OK(pf_component_get(in, first(in, object, "Stats"), "Stats", &stats, sizeof stats));
    return stats;
}

static inline void set_hp(const pf_collection *in, pf_object object, int32_t hp) {
    OK(pf_field_set(in, first(in, object, "Stats"), "hp", "i32", &hp, sizeof hp));
}

static inline void set_target(const pf_collection *in, pf_object object, pf_handle target) {
    OK(pf_field_set(in, first(in, object, "Stats"), "target", "ref", &target, sizeof target));
}

// A field as JSON, valid until the next call.
static inline const char *json_of(const pf_collection *in, pf_component component, const char *path) {
    static char text[4096];
    OK(pf_field_get_json(in, component, path, text, sizeof text, NULL));
    return text;
}

static inline pf_uuid id_of(const pf_collection *in, pf_handle handle) {
    pf_uuid id;
    OK(pf_handle_id(in, handle, &id));
    return id;
}

static inline pf_handle by_id(const pf_collection *in, pf_uuid id) {
    pf_handle found;
    OK(pf_collection_find_id(in, id, &found));
    return found;
}

static inline int alive(const pf_collection *in, pf_handle handle) {
    uint32_t kind;
    OK(pf_handle_kind(in, handle, &kind));
    return kind != PF_HANDLE_DEAD;
}

static inline size_t override_count(const pf_collection *in, pf_object top) {
    pf_report *report;
    OK(pf_override_list(in, top, &report));
    size_t count = pf_report_count(report);
    pf_report_free(report);
    return count;
}

// The number of orphans of one kind, or of all if that is zero.
static inline size_t orphan_count(const pf_collection *in, pf_entry_kind kind) {
    pf_report *report;
    OK(pf_orphan_list(in, &report));
    size_t count = kind ? count_entries(report, kind) : pf_report_count(report);
    pf_report_free(report);
    return count;
}

static inline void append_tree(const pf_collection *in, pf_object object, char *text, size_t room) {
    pf_object children[64];
    size_t count;
    OK(pf_object_children(in, object, children, COUNT(children), &count));
    CHECK(count <= COUNT(children));
    if (object) OK(pf_object_name(in, object, text + strlen(text), room - strlen(text), NULL));
    for (size_t i = 0; i < count; i++) {
        CHECK(strlen(text) + 3 < room);
        strcat(text, i ? "," : object ? "(" : "");
        append_tree(in, children[i], text, room - 1);
    }
    if (object && count) strcat(text, ")");
}

// A subtree, or everything, as "Guard(Gun,Hat)". It is valid until the next call.
static inline const char *tree(const pf_collection *in, pf_object top) {
    static char text[4096];
    text[0] = 0;
    append_tree(in, top, text, sizeof text);
    return text;
}

#endif
