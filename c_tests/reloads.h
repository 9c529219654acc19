// Short ways to change files behind a cache's back and reload them, for the C tests.
#ifndef RELOADS_H
#define RELOADS_H

#include "guards.h"

// A file's text, valid until the next call.
static inline char *text_of(const char *path) {
    static char text[1 << 15];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    CHECK(feof(file) && fclose(file) == 0);
    return text;
}

// Replaces the first `from` in a file.
static inline void rewrite(const char *path, const char *from, const char *to) {
    static char changed[1 << 15];
    const char *text = text_of(path), *found = strstr(text, from);
    check_(found != NULL, from, __FILE__, __LINE__);
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
    write_text(path, changed);
}

// The report is valid until the next call.
static inline const pf_report *reload(const pf_cache *cache, uint32_t flags) {
    static pf_report *report;
    pf_report_free(report);
    OK(pf_cache_reload(cache, flags, &report));
    return report;
}

// What a report says of files, such as "reloaded Gun.prefab,failed Guard.prefab". It is valid until the next call.
static inline const char *news(const pf_report *report) {
    static const char *const words[] = {"reloaded", "added", "moved", "missing", "failed", "held"};
    static char text[1024];
    text[0] = 0;
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        if (entry.kind < PF_ENTRY_FILE_RELOADED || entry.kind > PF_ENTRY_FILE_HELD_BACK) continue;
        const char *name = entry.path + strlen(entry.path);
        while (name > entry.path && name[-1] != '/' && name[-1] != '\\') name--;
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s %s", used ? "," : "",
                 words[entry.kind - PF_ENTRY_FILE_RELOADED], name);
    }
    return text;
}

#define RELOADS(cache, expected) SAME_TEXT(news(reload(cache, 0)), expected)

// Takes the waiting events, and gives their number and the first.
static inline size_t take_events(const pf_collection *in, pf_event *first_one) {
    pf_event events[64];
    size_t count;
    OK(pf_events_poll(in, events, sizeof events[0], COUNT(events), &count));
    CHECK(count <= COUNT(events));
    if (count && first_one) *first_one = events[0];
    return count;
}

#endif
