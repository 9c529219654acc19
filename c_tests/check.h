// Assertions for the C tests. Each program runs in an empty folder of its own.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "prefabric.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition) check_((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) check_status_((call), PF_OK, "", #call, __FILE__, __LINE__)
// The call fails with this status, and its message holds this text.
#define FAILS(call, status, text) check_status_((call), (status), (text), #call, __FILE__, __LINE__)
#define SAME_TEXT(got, want) check_text_((got), (want), __FILE__, __LINE__)
#define NEAR(got, want) CHECK((got) - (want) < 1e-4 && (want) - (got) < 1e-4)

static inline void check_(int holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    exit(1);
}

static inline void check_status_(pf_status got, pf_status want, const char *text, const char *call, const char *file,
                                 int line) {
    if (got == want && strstr(pf_last_error(), text)) return;
    fprintf(stderr, "%s:%d: %s\n  gave status %u \"%s\"\n  expected %u \"%s\"\n", file, line, call, (unsigned)got,
            got == PF_OK ? "" : pf_last_error(), (unsigned)want, text);
    exit(1);
}

static inline void check_text_(const char *got, const char *want, const char *file, int line) {
    if (strcmp(got, want) == 0) return;
    fprintf(stderr, "%s:%d:\n  got      \"%s\"\n  expected \"%s\"\n", file, line, got, want);
    exit(1);
}

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
// fork, signals and setrlimit.
#define HAS_PROCESSES
#endif

// Ends the program as skipped.
__attribute__((noreturn)) static inline void skip(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(77);
}

// The path of a real model, such as "models/Fox/Fox.glb", valid until the next call. Skips when they are absent.
static inline const char *real_model(const char *name) {
    static char path[4096];
    const char *folder = getenv("PREFABRIC_MODELS");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : ".", name);
    FILE *file = fopen(path, "rb");
    if (!file && !folder) skip("the real models are absent; set PREFABRIC_MODELS to their folder");
    check_(file != NULL, path, __FILE__, __LINE__);
    fclose(file);
    return path;
}

static inline void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static inline void write_text(const char *path, const char *text) { write_file(path, text, strlen(text)); }

static inline int same_id(pf_uuid a, pf_uuid b) { return memcmp(&a, &b, sizeof a) == 0; }

static inline pf_entry entry_at(const pf_report *report, size_t index) {
    pf_entry entry = PF_INIT(pf_entry);
    OK(pf_report_entry(report, index, &entry));
    return entry;
}

static inline size_t count_entries(const pf_report *report, pf_entry_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < pf_report_count(report); i++) count += entry_at(report, i).kind == kind;
    return count;
}

#endif
