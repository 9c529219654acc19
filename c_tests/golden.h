// The files of tests/golden, which use every feature of every format.
#ifndef GOLDEN_H
#define GOLDEN_H

#include "check.h"

typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

// A zero byte follows the content. Free `data`.
static inline Bytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    check_(file && fseek(file, 0, SEEK_END) == 0, path, __FILE__, __LINE__);
    Bytes bytes = {NULL, (size_t)ftell(file)};
    bytes.data = calloc(bytes.size + 1, 1);
    rewind(file);
    CHECK(bytes.data && fread(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
    return bytes;
}

// The path of a file that format version 1 wrote, valid until the next call.
static inline const char *golden(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/tests/golden/format1/%s", PREFABRIC_ROOT, name);
    return path;
}

// A cache for game version 3, which wrote the files. `folder` and `limits` may be NULL.
static inline pf_cache *golden_cache(const pf_types *types, const char *folder, const pf_limits *limits) {
    pf_cache *cache;
    pf_key_rules *rules;
    pf_cache_options options = PF_INIT(pf_cache_options);
    OK(pf_key_rules_create(3, 0, &rules));
    options.folder = folder, options.key_rules = rules, options.limits = limits, options.uuid_seed = 7;
    OK(pf_cache_create(types, &options, &cache, NULL));
    pf_key_rules_free(rules);
    return cache;
}

#endif
