// An autosave thread and the main thread save one scene at once. The newer state is the one that stays.
#define _POSIX_C_SOURCE 200809L
#include "guards.h"

#ifdef __EMSCRIPTEN__
int main(void) { skip("it needs threads"); }
#else
#include <pthread.h>

enum { ROUNDS = 40, ROCKS = 200 };

static void *save_all(void *cache) {
    OK(pf_cache_save_all(cache, 0, NULL));
    return NULL;
}

int main(void) {
    World world = open_world("."), later = open_world(NULL);
    pf_object counter = create(world.scene, 0, "Counter");
    for (int i = 0; i < ROCKS; i++) create(world.scene, 0, "Rock");
    OK(pf_collection_save(world.scene, "level.scene", 0, NULL));
    for (int round = 1; round <= ROUNDS; round++) {
        pthread_t autosave;
        pf_collection *loaded;
        set_x(world.scene, counter, -1);
        CHECK(pthread_create(&autosave, NULL, save_all, world.cache) == 0);
        // Each round lets the other thread get a little further first.
        for (int i = 0; i < 5 * round; i++) set_x(world.scene, counter, (float)-i);
        set_x(world.scene, counter, (float)round);
        OK(round % 2 ? pf_cache_save_all(world.cache, 0, NULL) : pf_collection_save(world.scene, NULL, 0, NULL));
        CHECK(pthread_join(autosave, NULL) == 0 && !is_unsaved(world.scene));

        OK(pf_collection_load(later.cache, "level.scene", &loaded, NULL));
        CHECK(x_of(loaded, at(loaded, 0, "Counter")) == (float)round);
        pf_collection_free(loaded);
    }
    close_world(later);
    close_world(world);
    return 0;
}
#endif
