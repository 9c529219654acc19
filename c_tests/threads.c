// Threads spawn, read, save and edit one shared prefab at once. None may deadlock, or see half of an edit.
#define _POSIX_C_SOURCE 200809L
#include "guards.h"
#include "retype.h"

#ifdef __EMSCRIPTEN__
int main(void) { skip("it needs threads"); }
#else
#include <pthread.h>

enum { ROUNDS = 40, PLAYERS = 2 };

static Guards cast;

// The editor always sets both fields in one call, so in any one reading they agree.
static void check_whole(const pf_collection *in, pf_object gun) {
    Stats stats = stats_of(in, gun);
    CHECK(stats.speed == (float)stats.hp);
}

static void set_both(int32_t number) {
    const Stats stats = {number, (float)number, 0, 0};
    pf_component component = first(inside(cast.gun), root_of(cast.gun), "Stats");
    OK(pf_component_set(inside(cast.gun), component, "Stats", &stats, sizeof stats));
}

static void *edit(void *unused) {
    for (int32_t round = 1; round <= ROUNDS; round++) {
        set_both(round);
        pf_object part = create(inside(cast.gun), root_of(cast.gun), "Part");
        if (round % 2) OK(pf_object_destroy(inside(cast.gun), part));
    }
    return unused;
}

static void *play(void *scene) {
    pf_event events[8];
    OK(pf_events_enable(scene, 1));
    for (int round = 0; round < ROUNDS; round++) {
        pf_object guard = spawn(cast.guard, scene, 0);
        check_whole(scene, at(scene, guard, "Arm/Gun"));
        set_hp(scene, guard, round);
        OK(pf_events_poll(scene, events, sizeof *events, COUNT(events), NULL));
        if (round % 2) OK(pf_object_destroy(scene, guard));
    }
    return NULL;
}

static void *save_and_load(void *scene) {
    for (int round = 0; round < ROUNDS; round++) {
        OK(pf_collection_save(inside(cast.gun), "copy.gun", PF_SAVE_COPY, NULL));
        pf_buffer *file = saved(scene);
        pf_collection_free(load_scene(cast.world.cache, file));
        pf_buffer_free(file);
        check_whole(inside(cast.guard), part(cast.guard, "Arm/Gun"));
    }
    return NULL;
}

static void *tend_the_cache(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        const pf_field_def fields[] = {FIELD("size", round % 2 ? "i32" : "f64", NULL)};
        pf_template *flat;
        redefine(cast.world.types, TYPE("Spare", fields));
        OK(pf_template_create(cast.guard, &flat, NULL));
        pf_template_free(flat);
        OK(pf_cache_unload_unused(cast.world.cache, 0, NULL));
        OK(pf_cache_reload(cast.world.cache, 0, NULL));
    }
    return unused;
}

int main(void) {
    pthread_t threads[PLAYERS + 3];
    pf_collection *scenes[PLAYERS];
    cast = open_guards();
    set_both(0);
    OK(pf_history_set_limit(cast.world.cache, 1 << 16));
    for (size_t i = 0; i < PLAYERS; i++) {
        OK(pf_collection_create(cast.world.cache, &scenes[i]));
        CHECK(pthread_create(&threads[i], NULL, play, scenes[i]) == 0);
    }
    CHECK(pthread_create(&threads[PLAYERS], NULL, edit, NULL) == 0);
    CHECK(pthread_create(&threads[PLAYERS + 1], NULL, save_and_load, scenes[0]) == 0);
    CHECK(pthread_create(&threads[PLAYERS + 2], NULL, tend_the_cache, NULL) == 0);
    for (size_t i = 0; i < COUNT(threads); i++) CHECK(pthread_join(threads[i], NULL) == 0);

    for (size_t i = 0; i < PLAYERS; i++) {
        pf_object guards[ROUNDS];
        size_t count, parts;
        OK(pf_object_children(scenes[i], 0, guards, COUNT(guards), &count));
        CHECK(count == ROUNDS / 2);
        for (size_t g = 0; g < count; g++) {
            pf_object gun = at(scenes[i], guards[g], "Arm/Gun");
            OK(pf_object_children(scenes[i], gun, NULL, 0, &parts));
            CHECK(parts == 1 + ROUNDS / 2 && stats_of(scenes[i], gun).hp == ROUNDS);
            CHECK(stats_of(scenes[i], guards[g]).hp == 2 * (int32_t)g);
        }
        pf_collection_free(scenes[i]);
    }
    close_guards(cast);
    return 0;
}
#endif
