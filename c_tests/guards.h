// A small cast of nested prefabs for the C tests, and ways to tell whether anything changed.
#ifndef GUARDS_H
#define GUARDS_H

#include "scene.h"

// Gun(Scope) and Guard(Arm(Gun(Scope)),Hat), with Stats on Gun and on Guard, whose target is its gun.
// The scene starts empty.
typedef struct Guards {
    World world;
    const pf_collection *scene;
    pf_prefab *gun, *guard;
} Guards;

static inline Guards open_guards(void) {
    Guards cast;
    cast.world = open_world(".");
    const pf_collection *scene = cast.scene = cast.world.scene;
    pf_object guard = create(scene, 0, "Guard"), gun = create(scene, create(scene, guard, "Arm"), "Gun");
    create(scene, gun, "Scope");
    create(scene, guard, "Hat");
    add(scene, guard, "Stats");
    add(scene, gun, "Stats");
    set_target(scene, guard, gun);
    cast.gun = make_prefab(scene, gun, "Item:Gun");
    cast.guard = make_prefab(scene, guard, "Actor:Guard");
    OK(pf_object_destroy(scene, guard));
    return cast;
}

// Also deletes the cast's files, so that the next cast can use the same keys.
static inline void close_guards(Guards cast) {
    pf_prefab_free(cast.gun);
    pf_prefab_free(cast.guard);
    close_world(cast.world);
    remove("Item/Gun.prefab");
    remove("Actor/Guard.prefab");
}

typedef void (*GuardTest)(Guards cast, const pf_collection *scene);

// Gives each test a cast of its own.
static inline int run_each(const GuardTest *tests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Guards cast = open_guards();
        tests[i](cast, cast.scene);
        close_guards(cast);
    }
    return 0;
}

static inline pf_object part(const pf_prefab *prefab, const char *path) {
    return at(inside(prefab), root_of(prefab), path);
}

static inline pf_prefab *find_prefab(const pf_cache *cache, const char *key) {
    pf_prefab *prefab;
    OK(pf_prefab_find(cache, NULL, key, &prefab, NULL));
    return prefab;
}

static inline pf_prefab *make_variant(const pf_prefab *base, const pf_collection *workshop, const char *key) {
    pf_object root = spawn(base, workshop, 0);
    pf_prefab *variant = make_prefab(workshop, root, key);
    OK(pf_object_destroy(workshop, root));
    return variant;
}

static inline pf_uuid resource_of(const pf_prefab *prefab) {
    pf_uuid id;
    OK(pf_collection_id(inside(prefab), &id));
    return id;
}

static inline pf_link link_of(const pf_collection *in, pf_handle handle) {
    pf_link link;
    OK(pf_handle_link(in, handle, &link));
    return link;
}

static inline uint32_t flags_of(const pf_collection *in, pf_object object) {
    uint32_t flags;
    OK(pf_object_flags(in, object, &flags));
    return flags;
}

static inline pf_transform transform_of(const pf_collection *in, pf_object object) {
    pf_transform transform;
    OK(pf_object_transform(in, object, &transform));
    return transform;
}

static inline float x_of(const pf_collection *in, pf_object object) { return transform_of(in, object).translation[0]; }

static inline void set_x(const pf_collection *in, pf_object object, float x) {
    const float translation[3] = {x, 0, 0};
    OK(pf_object_set_translation(in, object, translation));
}

static inline void set_speed(const pf_collection *in, pf_object object, float speed) {
    OK(pf_field_set(in, first(in, object, "Stats"), "speed", "f32", &speed, sizeof speed));
}

static inline pf_uuid stats_id(const pf_collection *in, pf_object object) {
    return id_of(in, first(in, object, "Stats"));
}

static inline int is_unsaved(const pf_collection *in) {
    uint32_t unsaved;
    OK(pf_collection_is_unsaved(in, &unsaved));
    return unsaved != 0;
}

static inline int overrides(const pf_collection *in, pf_uuid id, pf_attribute attribute, const char *path) {
    pf_report *report;
    int found = 0;
    OK(pf_override_list(in, 0, &report));
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        found += same_id(entry.id, id) && entry.attribute == attribute && strcmp(entry.path, path) == 0;
    }
    pf_report_free(report);
    return found == 1;
}

static inline uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

// A hash of all that shows in a subtree, or everywhere: shape, names, UUIDs, matrices, visibility and fields.
static inline uint64_t looks(const pf_collection *in, pf_object top) {
    pf_placed placed[64];
    size_t count;
    OK(pf_collection_world(in, top, placed, sizeof(pf_placed), COUNT(placed), &count));
    CHECK(count <= COUNT(placed));
    const char *shape = tree(in, top);
    uint64_t hash = mix(1, shape, strlen(shape));
    for (size_t i = 0; i < count; i++) {
        pf_uuid id = id_of(in, placed[i].object);
        hash = mix(mix(mix(hash, &id, sizeof id), &placed[i].world, sizeof(pf_matrix)), &placed[i].shown, 4);
        pf_component components[8];
        size_t held;
        OK(pf_object_components(in, placed[i].object, NULL, components, COUNT(components), &held));
        CHECK(held <= COUNT(components));
        for (size_t j = 0; j < held; j++) {
            const char *fields = json_of(in, components[j], "");
            id = id_of(in, components[j]);
            hash = mix(mix(hash, &id, sizeof id), fields, strlen(fields));
        }
    }
    return hash;
}

static inline pf_buffer *saved(const pf_collection *in) {
    pf_buffer *file;
    OK(pf_collection_save_memory(in, PF_SAVE_COPY, &file, NULL));
    return file;
}

// A hash of the file that it would save.
static inline uint64_t file_hash(const pf_collection *in) {
    pf_buffer *file = saved(in);
    uint64_t hash = mix(1, pf_buffer_data(file), pf_buffer_size(file));
    pf_buffer_free(file);
    return hash;
}

static inline uint64_t state_of(Guards cast) {
    const pf_collection *all[] = {cast.scene, inside(cast.gun), inside(cast.guard)};
    uint64_t hash = 1;
    for (size_t i = 0; i < COUNT(all); i++) {
        const uint64_t parts[] = {looks(all[i], 0), file_hash(all[i]), (uint64_t)is_unsaved(all[i])};
        hash = mix(hash, parts, sizeof parts);
    }
    return hash;
}

// As FAILS, and neither the scene nor a prefab of the cast changes.
#define REFUSES(cast, call, status, text)   \
    do {                                    \
        uint64_t before_ = state_of(cast);  \
        FAILS(call, status, text);          \
        CHECK(state_of(cast) == before_);   \
    } while (0)

static inline pf_collection *load_scene(const pf_cache *cache, const pf_buffer *file) {
    pf_collection *scene;
    OK(pf_collection_load_memory(cache, pf_buffer_data(file), pf_buffer_size(file), &scene, NULL));
    return scene;
}

static inline pf_prefab *load_prefab(const pf_cache *cache, const pf_buffer *file) {
    pf_prefab *prefab;
    OK(pf_prefab_load_memory(cache, pf_buffer_data(file), pf_buffer_size(file), &prefab, NULL));
    return prefab;
}

// Saves the prefabs, and tells whether a new cache then shows the world's scene as it is now.
static inline int equals_fresh_load(World world) {
    OK(pf_cache_save_all(world.cache, 0, NULL));
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = ".";
    pf_cache *cache;
    OK(pf_cache_create(world.types, &options, &cache, NULL));
    pf_buffer *file = saved(world.scene);
    pf_collection *loaded = load_scene(cache, file);
    int equal = looks(loaded, 0) == looks(world.scene, 0) && file_hash(loaded) == file_hash(world.scene);
    pf_buffer_free(file);
    pf_collection_free(loaded);
    pf_cache_free(cache);
    return equal;
}

#endif
