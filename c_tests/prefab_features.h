// Short ways to use parameters, variants and patches in the C tests.
#ifndef PREFAB_FEATURES_H
#define PREFAB_FEATURES_H

#include "editing.h"
#include "retype.h"

static inline void expose(const pf_prefab *prefab, const char *name, pf_object object, const char *field) {
    OK(pf_prefab_expose(prefab, name, first(inside(prefab), object, "Stats"), field));
}

static inline pf_prefab *variant_of(const pf_prefab *base, const char *key) {
    pf_prefab *variant;
    OK(pf_prefab_create_variant(base, key, &variant));
    return variant;
}

static inline pf_prefab *patch_of(const pf_prefab *prefab, const char *key) {
    pf_prefab *patch;
    OK(pf_prefab_create_patch(prefab, key, &patch));
    return patch;
}

static inline int32_t hp_of(const pf_collection *in, pf_object under, const char *path) {
    return stats_of(in, at(in, under, path)).hp;
}

// A prefab of one object with Stats and a child of each name.
static inline pf_prefab *simple_prefab(const pf_collection *workshop, const char *key, int32_t hp, const char *child,
                                       const char *other_child) {
    pf_object root = create(workshop, 0, strchr(key, ':') + 1);
    add(workshop, root, "Stats");
    set_hp(workshop, root, hp);
    create(workshop, root, child), create(workshop, root, other_child);
    pf_prefab *prefab = make_prefab(workshop, root, key);
    OK(pf_object_destroy(workshop, root));
    return prefab;
}

// Saves the game in `played`, and loads that into a new game on the level in `file`.
static inline pf_collection *resumed(const pf_cache *cache, const pf_buffer *level, const pf_collection *played) {
    pf_buffer *save;
    pf_collection *game = load_scene(cache, level);
    OK(pf_game_save_memory(played, 0, &save, NULL));
    OK(pf_game_start(game, NULL));
    OK(pf_game_load_memory(game, pf_buffer_data(save), pf_buffer_size(save), NULL));
    pf_buffer_free(save);
    return game;
}

// Whether the events since the last poll have these bits for the thing.
static inline int was_told(const pf_collection *in, pf_handle thing, uint32_t what) {
    pf_event events[64];
    size_t count;
    int found = 0;
    OK(pf_events_poll(in, events, sizeof(pf_event), COUNT(events), &count));
    for (size_t i = 0; i < count; i++) found |= events[i].handle == thing && (events[i].what & what) == what;
    return found;
}

static inline void listen_to(const pf_collection *in) {
    OK(pf_events_enable(in, 1));
    was_told(in, 0, 0);
}

#endif
