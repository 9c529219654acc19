// Input past each default limit is refused by name, in a process that has only 1 GiB.
#define _POSIX_C_SOURCE 200809L
#include <unistd.h>

#include "models.h"
#include "retype.h"

#ifdef HAS_PROCESSES
#include <sys/resource.h>
#endif

static World world;
static char text[1 << 14];

#define APPEND(...) snprintf(text + strlen(text), sizeof text - strlen(text), __VA_ARGS__)
#define UUID "\"%08x-0000-4000-8000-%012x\""

// Writes prefabs 1 to `levels` of a family, each with `copies` of the one before, and finds the last.
static pf_status find_tower(unsigned family, unsigned levels, unsigned copies) {
    for (unsigned level = 1; level <= levels; level++) {
        char path[32];
        text[0] = 0;
        APPEND("{\"prefabric\": \"prefab\", \"format\": 1, \"key\": \"F%u:%u\", \"id\": " UUID, family, level, family, level);
        APPEND(", \"root\": " UUID ", \"objects\": [{\"id\": " UUID "}", 9, 1, 9, 1);
        for (unsigned copy = 0; level > 1 && copy < copies; copy++) {
            APPEND(", {\"id\": " UUID ", \"parent\": " UUID, 8, 1 + copy, 9, 1);
            APPEND(", \"prefab\": {\"id\": " UUID ", \"key\": \"F%u:%u\"}}", family, level - 1, family, level - 1);
        }
        APPEND("]}");
        snprintf(path, sizeof path, "%u-%u.prefab", family, level);
        write_text(path, text);
    }
    char key[32];
    pf_prefab *prefab = NULL;
    snprintf(key, sizeof key, "F%u:%u", family, levels);
    World fresh = open_world(".");
    pf_status status = pf_prefab_find(fresh.cache, NULL, key, &prefab, NULL);
    pf_prefab_free(prefab);
    close_world(fresh);
    return status;
}

static void nesting_and_expansion(void) {
    pf_prefab *prefab = make_prefab(world.scene, create(world.scene, 0, "One"), "Small:One");
    OK(find_tower(1, 64, 1));
    FAILS(find_tower(1, 65, 1), PF_ERROR_LIMIT, "the limit is 64");
    FAILS(find_tower(2, 10, 10), PF_ERROR_LIMIT, "the limit is 4000000");
    FAILS(pf_prefab_instantiate(prefab, world.scene, 0, NULL, 4000000, NULL), PF_ERROR_LIMIT, "the limit is 4000000");
    FAILS(pf_prefab_instantiate(prefab, world.scene, 0, NULL, SIZE_MAX, NULL), PF_ERROR_LIMIT, "the limit is 4000000");
    pf_prefab_free(prefab);
}

static void every_reader_refuses(const char *path, const char *cause) {
    pf_collection *scene;
    pf_document *document;
    FAILS(pf_collection_load(world.cache, path, &scene, NULL), PF_ERROR_LIMIT, cause);
    FAILS(pf_types_load(world.types, path, NULL, NULL), PF_ERROR_LIMIT, cause);
    FAILS(pf_document_load(path, NULL, &document, NULL), PF_ERROR_LIMIT, cause);
}

static void file_size_and_json_depth(void) {
    write_text("huge", "{");
    CHECK(truncate("huge", (1 << 30) + 1) == 0);
    every_reader_refuses("huge", "the file size limit is 1073741824");
    FAILS(pf_pack_load(world.cache, "huge", NULL), PF_ERROR_LIMIT, "file size limit");
    memset(text, '[', sizeof text);
    memcpy(text, "{\"a\":", 5);
    write_file("deep", text, sizeof text);
    every_reader_refuses("deep", "JSON depth limit of 100");
}

#if defined(HAS_PROCESSES) && !defined(UNDER_VALGRIND)
// Too slow for valgrind, which has no memory cap to keep to either.
static void objects_that_are_written_out(void) {
    FILE *file = fopen("crowded.scene", "wb");
    pf_collection *scene;
    CHECK(file);
    fprintf(file, "{\"prefabric\": \"scene\", \"format\": 1, \"id\": " UUID ", \"objects\": [", 1, 1);
    for (unsigned i = 0; i <= 4000000; i++) fprintf(file, "%s{\"id\":" UUID "}", i ? "," : "", 2, i);
    CHECK(fputs("]}", file) >= 0 && fclose(file) == 0);
    FAILS(pf_collection_load(world.cache, "crowded.scene", &scene, NULL), PF_ERROR_LIMIT, "the limit is 4000000");
}
#endif

static void shared_nodes(void) {
    pf_document *document;
    strcpy(text, "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [");
    for (int i = 1; i < 90; i += 3)
        APPEND("{\"children\": [%d, %d]}, {\"children\": [%d]}, {\"children\": [%d]}, ", i, i + 1, i + 2, i + 2);
    APPEND("{}]}");
    FAILS(pf_document_load_memory(text, strlen(text), NULL, &document, NULL), PF_ERROR_LIMIT, "4000000");
}

static void structs_and_values(void) {
    const pf_field_def wide[] = {FIELD("cells", "u8[1048577]", NULL)}, row[] = {FIELD("cells", "u8[1048576]", NULL)};
    const pf_type_def too_wide = TYPE("Wide", wide), widest = TYPE("Row", row);
    pf_value value;
    FAILS(pf_types_define(world.types, &too_wide, 1), PF_ERROR_LIMIT, "1048576");
    OK(pf_types_define(world.types, &widest, 1));
    strcpy(text, "[{}");
    for (int i = 0; i < 1024; i++) APPEND(",{}");
    APPEND("]");
    FAILS(pf_value_from_json(world.types, "array<Row>", text, &value), PF_ERROR_LIMIT, "1073741824");
    text[0] = 0;
    for (int i = 0; i < 41; i++) APPEND("{\"a\": {\"$kind\": \"bag\", \"value\": ");
    APPEND("{}");
    for (int i = 0; i < 41; i++) APPEND("}}");
    FAILS(pf_value_from_json(world.types, "bag", text, &value), PF_ERROR_LIMIT, "40");
}

int main(void) {
    world = open_world(NULL);
#if defined(HAS_PROCESSES) && !defined(UNDER_VALGRIND)
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}) == 0);
    objects_that_are_written_out();
#endif
    nesting_and_expansion();
    file_size_and_json_depth();
    shared_nodes();
    structs_and_values();
    close_world(world);
    return 0;
}
