// Short ways to play, save and load in the C tests.
#ifndef GAMES_H
#define GAMES_H

#include "scene.h"

// Writes the world's prefabs, and its scene as the level.
static inline void ship(World world) {
    OK(pf_collection_save(world.scene, "level.scene", 0, NULL));
    OK(pf_cache_save_all(world.cache, 0, NULL));
}

// Replaces the world's scene with the level.
static inline World with_level(World world) {
    pf_collection_free(world.scene);
    OK(pf_collection_load(world.cache, "level.scene", &world.scene, NULL));
    return world;
}

// Starts a game on the level, and loads a save unless that is NULL.
static inline World play_in(World world, const char *save) {
    world = with_level(world);
    OK(pf_game_start(world.scene, NULL));
    if (save) OK(pf_game_load(world.scene, save, NULL));
    return world;
}

// A new run of the editor, and one of the game.
static inline World edit_level(void) { return with_level(open_world(".")); }
static inline World play(const char *save) { return play_in(open_world("."), save); }

static inline void save_and_quit(World game, const char *save) {
    OK(pf_game_save(game.scene, save, 0, NULL));
    close_world(game);
}

static inline void ship_and_quit(World editor) {
    ship(editor);
    close_world(editor);
}

static inline pf_object spawn_key(World world, const char *key, pf_object parent) {
    pf_prefab *prefab;
    OK(pf_prefab_find(world.cache, NULL, key, &prefab, NULL));
    pf_object root = spawn(prefab, world.scene, parent);
    pf_prefab_free(prefab);
    return root;
}

static inline pf_object with_stats(const pf_collection *in, pf_object parent, const char *name) {
    pf_object object = create(in, parent, name);
    add(in, object, "Stats");
    return object;
}

static inline int32_t hp_at(World world, const char *path) { return stats_of(world.scene, at(world.scene, 0, path)).hp; }

static inline uint32_t assign(const pf_uids *uids, uint64_t entity) {
    uint32_t uid;
    OK(pf_uids_assign(uids, entity, &uid));
    return uid;
}

static inline uint64_t entity_of(const pf_uids *uids, uint32_t uid) {
    uint64_t entity;
    OK(pf_uids_find_entity(uids, uid, &entity));
    return entity;
}

static inline pf_uids *uids_of(const pf_collection *scene) {
    pf_uids *uids;
    OK(pf_uids_attach(scene, &uids));
    return uids;
}

static inline int same_bytes(const pf_buffer *a, const pf_buffer *b) {
    return pf_buffer_size(a) == pf_buffer_size(b) && !memcmp(pf_buffer_data(a), pf_buffer_data(b), pf_buffer_size(a));
}

static inline pf_buffer *saved(const pf_collection *game, uint32_t flags) {
    pf_buffer *buffer;
    OK(pf_game_save_memory(game, flags, &buffer, NULL));
    return buffer;
}

static inline pf_status load_saved(const pf_collection *game, const pf_buffer *save) {
    return pf_game_load_memory(game, pf_buffer_data(save), pf_buffer_size(save), NULL);
}

// A small file's content, with a zero byte after it. It is valid until the next call.
static inline char *content_of(const char *path, size_t *size) {
    static char bytes[65536];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    CHECK(length < sizeof bytes && fclose(file) == 0);
    bytes[length] = 0;
    if (size) *size = length;
    return bytes;
}

static inline int file_holds(const char *path, const pf_buffer *buffer) {
    size_t size;
    const char *bytes = content_of(path, &size);
    return size == pf_buffer_size(buffer) && !memcmp(bytes, pf_buffer_data(buffer), size);
}

// Whether saving the game now would write what this text file has.
static inline int would_save(const pf_collection *game, const char *path) {
    pf_buffer *buffer = saved(game, 0);
    int same = file_holds(path, buffer);
    pf_buffer_free(buffer);
    return same;
}

#endif
