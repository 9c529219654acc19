// The workloads whose peer is our own first release: `saves NAME SCALE`. It calls only what that release has, and is
// built against each.
#define _POSIX_C_SOURCE 200809L

#include "crowd.h"

static const char *const OWN_FILE = "own.scene";

static Stats own_stats(size_t index) { return (Stats){(int32_t)index + 1, 2, 0, {0, 0, 0}, 0}; }

static void write_own(size_t scale) {
    Crowd crowd = open_project(1, OBJECTS * INSTANCES * scale);
    OK(pf_collection_create(crowd.cache, &crowd.scene));
    for (size_t i = 0; i < crowd.instances; i++) {
        pf_transform transform = transform_of(i);
        Stats stats = own_stats(i);
        OK(pf_object_create(crowd.scene, 0, name_of(i), &crowd.roots[i]));
        OK(pf_object_set_translation(crowd.scene, crowd.roots[i], transform.translation));
        OK(pf_component_add(crowd.scene, crowd.roots[i], "Stats", &stats, sizeof stats, NULL));
    }
    remove(OWN_FILE);
    OK(pf_collection_save(crowd.scene, OWN_FILE, PF_SAVE_BINARY, NULL));
}

static void run_own(size_t scale) {
    Crowd crowd = open_project(1, OBJECTS * INSTANCES * scale);
    size_t count;
    double before = resident_bytes(), start = now_ns();
    OK(pf_collection_load(crowd.cache, OWN_FILE, &crowd.scene, NULL));
    report("load_own", ms_since(start));
    report("memory_own", (resident_bytes() - before) / (double)crowd.instances);

    OK(pf_object_children(crowd.scene, 0, crowd.roots, crowd.instances, &count));
    CHECK(count == crowd.instances);
    for (size_t i = 0; i < count; i++) {
        pf_transform transform, expected = transform_of(i);
        OK(pf_object_transform(crowd.scene, crowd.roots[i], &transform));
        CHECK(memcmp(&transform, &expected, sizeof transform) == 0);
        check_name(crowd.scene, crowd.roots[i], name_of(i));
        check_same(&crowd, component_of(crowd.scene, crowd.roots[i]), own_stats(i));
    }
}

static void run_save_game(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    pf_buffer *save;
    spawn(&crowd);
    OK(pf_game_start(crowd.scene, NULL));
    shift_crowd(&crowd, 1);
    double start = now_ns();
    OK(pf_game_save_memory(crowd.scene, PF_SAVE_BINARY, &save, NULL));
    report("save_game", ms_since(start));

    shift_crowd(&crowd, 1);
    OK(pf_game_load_memory(crowd.scene, pf_buffer_data(save), pf_buffer_size(save), NULL));
    shift_crowd(&crowd, -1);
    check_crowd(&crowd, untouched);
}

static const Workload WORKLOADS[] = {{"write_own", write_own}, {"own", run_own}, {"save_game", run_save_game}};

int main(int argc, char **argv) {
    return run_named(WORKLOADS, sizeof WORKLOADS / sizeof WORKLOADS[0], argc, argv);
}
