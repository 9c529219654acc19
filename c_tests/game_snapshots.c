// A save game is taken in a moment and encoded later, with or without poses.
#include <pthread.h>

#include "frames.h"
#include "games.h"

static void *encode(void *snapshot) {
    OK(pf_snapshot_save(snapshot, "slot.save", PF_SAVE_BINARY, NULL));
    return NULL;
}

static void the_game_goes_on_while_its_snapshot_is_saved(void) {
    Range range = open_range();
    pf_object hero = with_stats(range.scene, 0, "Hero"), bullets[200];
    pf_snapshot *snapshot;
    FAILS(pf_game_snapshot(range.scene, 0, &snapshot), PF_ERROR_REFUSED, "no game");
    OK(pf_game_start(range.scene, NULL));
    OK(pf_prefab_instantiate(range.bullet, range.scene, 0, NULL, COUNT(bullets), bullets));
    write_x(range, bullets[7], 7);
    pf_uuid seventh = id_of(range.scene, bullets[7]);

    // A value that is written through a query is kept alive by nobody but the host, and then by the snapshot.
    const pf_term titles[] = {term(data_id(range.world, "Stats", "title"), sizeof(pf_value), PF_TERM_WRITE)};
    pf_query *query = query_of(range, titles, 1, 0);
    const pf_query_run *runs;
    size_t count;
    pf_value title;
    OK(pf_value_from_text("Sir", &title));
    OK(pf_query_open(query, &runs, &count));
    PF_AT(pf_value, runs[0].columns[0], 0) = title;
    OK(pf_game_snapshot(range.scene, 0, &snapshot));
    PF_AT(pf_value, runs[0].columns[0], 0) = 0;
    pf_query_free(query);
    OK(pf_value_release(title));

#ifndef __EMSCRIPTEN__
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, encode, snapshot) == 0);
#endif
    for (size_t i = 0; i < COUNT(bullets); i++) OK(pf_object_destroy(range.scene, bullets[i]));
    set_hp(range.scene, hero, 1);
#ifdef __EMSCRIPTEN__
    encode(snapshot);
#else
    CHECK(pthread_join(thread, NULL) == 0);
#endif

    pf_buffer *again;
    OK(pf_game_load(range.scene, "slot.save", NULL));
    OK(pf_snapshot_save_memory(snapshot, PF_SAVE_BINARY, &again, NULL));
    CHECK(file_holds("slot.save", again) && x_of(range, by_id(range.scene, seventh)) == 7);
    OK(pf_object_children(range.scene, 0, NULL, 0, &count));
    CHECK(count == 1 + COUNT(bullets) && stats_of(range.scene, hero).hp == 100);
    SAME_TEXT(json_of(range.scene, first(range.scene, hero, "Stats"), "title"), "\"Sir\"");
    pf_buffer_free(again);
    close_range(range);
    pf_snapshot_free(snapshot);
}

static void poses_stay_out_of_a_save(void) {
    Range range = open_range();
    // The buffer has the times 0 and 1, and then the translations (0, 0, 0) and (1, 1, 1).
    const char gltf[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"name\": \"Hip\"}],"
        "\"buffers\": [{\"byteLength\": 32,"
        "  \"uri\": \"data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AACAPwAAgD8=\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 32}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 2, \"type\": \"SCALAR\"},"
        "  {\"bufferView\": 0, \"byteOffset\": 8, \"componentType\": 5126, \"count\": 2, \"type\": \"VEC3\"}],"
        "\"animations\": [{\"samplers\": [{\"input\": 0, \"output\": 1}],"
        "  \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"translation\"}}]}]}";
    pf_document *robot;
    pf_prefab *prefab;
    OK(pf_document_load_memory(gltf, strlen(gltf), NULL, &robot, NULL));
    OK(pf_prefab_import(range.world.cache, robot, PF_NO_INDEX, "Model:Robot", &prefab, NULL));
    pf_object root = spawn(prefab, range.scene, 0);
    pf_object arm = create(range.scene, 0, "Arm"), leg = create(range.scene, 0, "Leg");
    OK(pf_game_start(range.scene, NULL));
    pf_buffer *at_rest = saved(range.scene, 0);

    const float pose[6] = {1, 0, 0, 2, 0, 0};
    OK(pf_document_animate(robot, 0, 0.3f, range.scene, root));
    pf_buffer *posed = saved(range.scene, 0);
    OK(pf_objects_write(range.scene, (pf_object[]){arm, leg}, 2, range.translation, pose, 12, PF_WRITE_POSE));
    pf_buffer *without = saved(range.scene, PF_SAVE_NO_POSES);
    CHECK(!same_bytes(posed, at_rest) && same_bytes(without, at_rest) && x_of(range, arm) == 1);

    // What the game has written over a pose is no pose.
    write_x(range, leg, 9);
    pf_buffer *moved = saved(range.scene, PF_SAVE_NO_POSES);
    OK(pf_collection_discard(range.scene, 0, PF_DISCARD_POSES));
    CHECK(x_of(range, arm) == 0 && x_of(range, leg) == 9);
    pf_buffer *discarded = saved(range.scene, 0);
    CHECK(same_bytes(moved, discarded) && !same_bytes(moved, at_rest));
    pf_buffer *buffers[] = {at_rest, posed, without, moved, discarded};
    for (size_t i = 0; i < COUNT(buffers); i++) pf_buffer_free(buffers[i]);
    pf_document_free(robot);
    pf_prefab_free(prefab);
    close_range(range);
}

int main(void) {
    the_game_goes_on_while_its_snapshot_is_saved();
    poses_stay_out_of_a_save();
    return 0;
}
