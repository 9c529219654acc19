// What the fuzz targets and the seeded sweeps share. Any status is fine, except for a fault in the library.
#ifndef ABUSE_H
#define ABUSE_H

#include "golden.h"

// Whether the call succeeded.
#define TRY(call) try_((call), #call, __FILE__, __LINE__)

static inline int try_(pf_status status, const char *call, const char *file, int line) {
    if (status == PF_OK) return 1;
    if (status != PF_ERROR_INTERNAL && *pf_last_error()) return 0;
    fprintf(stderr, "%s:%d: %s\n  gave status %u \"%s\"\n", file, line, call, (unsigned)status, pf_last_error());
    abort();
}

// A golden file, which is read once and never freed.
static inline Bytes sample(const char *name) {
    static struct {
        const char *name;
        Bytes bytes;
    } known[64];
    size_t i = 0;
    while (known[i].name && strcmp(known[i].name, name) != 0) i++;
    if (!known[i].name) known[i].name = name, known[i].bytes = read_file(golden(name));
    return known[i].bytes;
}

// A cache with no folder, and limits that keep each input quick.
static inline pf_cache *small_cache(const pf_types *types) {
    pf_limits limits = PF_INIT(pf_limits);
    limits.file_bytes = 1 << 20, limits.objects = 400;
    return golden_cache(types, NULL, &limits);
}

static inline int same_bytes(const pf_buffer *a, const pf_buffer *b) {
    size_t size = pf_buffer_size(a);
    return size == pf_buffer_size(b) && memcmp(pf_buffer_data(a), pf_buffer_data(b), size) == 0;
}

// Reads all of a collection. Then what it saves must load, in a cache of its own, and save as the same bytes.
static inline void exercise(const pf_types *types, const pf_collection *in, int is_prefab) {
    static pf_placed placed[512];
    char text[256];
    size_t objects, count;
    pf_report *report;
    OK(pf_collection_world(in, 0, placed, sizeof *placed, COUNT(placed), &objects));
    for (size_t i = 0; i < objects && i < COUNT(placed); i++) {
        pf_component components[4];
        pf_uuid id;
        pf_handle found;
        OK(pf_handle_id(in, placed[i].object, &id));
        OK(pf_collection_find_id(in, id, &found));
        OK(pf_object_components(in, placed[i].object, NULL, components, COUNT(components), &count));
        for (size_t c = 0; c < count && c < COUNT(components); c++)
            TRY(pf_field_get_json(in, components[c], "", text, sizeof text, NULL));
    }
    OK(pf_override_list(in, 0, &report));
    pf_report_free(report);
    OK(pf_orphan_list(in, &report));
    pf_report_free(report);

    pf_buffer *binary, *before, *after = NULL;
    pf_prefab *prefab = NULL;
    pf_collection *scene = NULL;
    pf_cache *cache = golden_cache(types, NULL, NULL);
    OK(pf_collection_save_memory(in, PF_SAVE_BINARY | PF_SAVE_COPY, &binary, NULL));
    OK(pf_collection_save_memory(in, PF_SAVE_TEXT | PF_SAVE_COPY, &before, NULL));
    const void *bytes = pf_buffer_data(binary);
    pf_status status = is_prefab ? pf_prefab_load_memory(cache, bytes, pf_buffer_size(binary), &prefab, NULL)
                                 : pf_collection_load_memory(cache, bytes, pf_buffer_size(binary), &scene, NULL);
    // A prefab may have taken over the key of one that it nests. With that one missing, the key leads back to itself.
    if (status != PF_ERROR_CYCLE || !is_prefab) {
        OK(status);
        OK(pf_collection_save_memory(is_prefab ? pf_prefab_collection(prefab) : scene, PF_SAVE_TEXT, &after, NULL));
        CHECK(same_bytes(before, after));
    }
    pf_buffer_free(binary), pf_buffer_free(before), pf_buffer_free(after);
    pf_prefab_free(prefab), pf_collection_free(scene), pf_cache_free(cache);
}

#endif
