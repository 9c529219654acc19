// Checks that the tests of editing operations share.
#ifndef EDITING_H
#define EDITING_H

#include "guards.h"

static inline uint64_t content_of(const pf_collection *in) {
    const uint64_t parts[] = {looks(in, 0), file_hash(in)};
    return mix(1, parts, sizeof parts);
}

static inline void undo(const pf_cache *cache) { OK(pf_history_step(cache, PF_HISTORY_UNDO)); }

static inline void redo(const pf_cache *cache) { OK(pf_history_step(cache, PF_HISTORY_REDO)); }

// The call succeeds and changes `in`, and one undo and one redo each restore the exact state.
#define UNDOABLE(cache, in, call)                 \
    do {                                          \
        OK(pf_history_set_limit(cache, 1 << 20)); \
        uint64_t before_ = content_of(in);        \
        OK(call);                                 \
        uint64_t after_ = content_of(in);         \
        CHECK(after_ != before_);                 \
        undo(cache);                              \
        CHECK(content_of(in) == before_);         \
        redo(cache);                              \
        CHECK(content_of(in) == after_);          \
    } while (0)

// Replaces the first occurrence of `old` in a file, and returns the text, which is valid until the next call.
static inline const char *edited(const pf_buffer *file, const char *old, const char *replacement) {
    static char original[16384], text[16384];
    CHECK(pf_buffer_size(file) + strlen(replacement) < sizeof text);
    memcpy(original, pf_buffer_data(file), pf_buffer_size(file));
    original[pf_buffer_size(file)] = 0;
    const char *found = strstr(original, old);
    check_(found != NULL, old, __FILE__, __LINE__);
    size_t start = (size_t)(found - original);
    memcpy(text, original, start);
    strcpy(text + start, replacement);
    strcat(text, found + strlen(old));
    return text;
}

// Opens a second scene like `in`, whose file has one piece of text replaced.
static inline pf_collection *load_edited(const pf_cache *cache, const pf_collection *in, const char *old,
                                         const char *replacement) {
    pf_buffer *file = saved(in);
    const char *text = edited(file, old, replacement);
    pf_collection *loaded;
    OK(pf_collection_load_memory(cache, text, strlen(text), &loaded, NULL));
    pf_buffer_free(file);
    return loaded;
}

#endif
