// Past what the system will give, a call fails with nothing changed, and the process goes on.
#define _XOPEN_SOURCE 700
#include "guards.h"
#include "retype.h"

#ifndef HAS_PROCESSES
int main(void) { skip("it needs setrlimit"); }
#else
#include <sys/resource.h>

enum { CAP = 1 << 30, TEXT = 300 << 20 };

#define RUNS_OUT(scene, call)                          \
    do {                                               \
        uint64_t before_ = file_hash(scene);           \
        FAILS(call, PF_ERROR_LIMIT, "out of memory");  \
        CHECK(file_hash(scene) == before_);            \
    } while (0)

int main(void) {
    const pf_field_def fields[] = {FIELD("cells", "u8[1048576]", NULL)};
    const pf_type_def grid = TYPE("Grid", fields);
    World world = open_world(NULL);
    const pf_collection *scene = world.scene;
    OK(pf_types_define(world.types, &grid, 1));
    pf_object root = create(scene, 0, "Board");
    pf_component stats = add(scene, root, "Stats");
    pf_prefab *board = make_prefab(scene, root, "Prop:Board");

    // A file that is small while its prefab is.
    pf_collection *crowd;
    OK(pf_collection_create(world.cache, &crowd));
    OK(pf_prefab_instantiate(board, crowd, 0, NULL, 2000, NULL));
    pf_buffer *file = saved(crowd);

    struct rlimit limit = {CAP, CAP};
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0 && getrlimit(RLIMIT_AS, &limit) == 0);
    if (limit.rlim_cur != CAP) skip("it needs a cap on memory, which an emulator ignores");
    RUNS_OUT(inside(board), pf_component_add(inside(board), root_of(board), "Grid", NULL, 0, NULL));
    pf_collection_free(crowd);
    add(inside(board), root_of(board), "Grid");
    RUNS_OUT(scene, pf_prefab_instantiate(board, scene, 0, NULL, 2000, NULL));
    RUNS_OUT(scene, pf_collection_load_memory(world.cache, pf_buffer_data(file), pf_buffer_size(file), &crowd, NULL));

    char *text = calloc(TEXT + 1, 1);
    CHECK(text);
    memset(text, 'x', TEXT);
    RUNS_OUT(scene, pf_field_set_text(scene, stats, "title", text));
    free(text);

    OK(pf_prefab_instantiate(board, scene, 0, NULL, 20, NULL));
    OK(pf_field_set_text(scene, stats, "title", "Chess"));
    pf_buffer_free(file);
    pf_prefab_free(board);
    close_world(world);
    return 0;
}
#endif
