// Clocks, memory and assertions for the workloads.
#ifndef MEASURE_H
#define MEASURE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "prefabric.h"

#define CHECK(condition) ((condition) ? (void)0 : stop(__FILE__, __LINE__, #condition, "not true"))
#define OK(call) ((call) == PF_OK ? (void)0 : stop(__FILE__, __LINE__, #call, pf_last_error()))

static void stop(const char *file, int line, const char *code, const char *cause) {
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, code, cause);
    exit(1);
}

static double now_ns(void) {
    struct timespec time;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &time) == 0);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static inline double ms_since(double start) { return (now_ns() - start) / 1e6; }

// Unlike statm, this file counts the pages when it is read, so it is exact.
static double resident_bytes(void) {
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    CHECK(file);
    char line[256];
    double kibibytes = 0;
    while (fgets(line, sizeof line, file) && sscanf(line, "Rss: %lf", &kibibytes) != 1) continue;
    fclose(file);
    CHECK(kibibytes > 0);
    return kibibytes * 1024;
}

// Memory whose pages are already resident, so that no timing pays for them.
static void *touched(size_t count, size_t size) {
    void *memory = malloc(count * size);
    CHECK(memory);
    return memset(memory, 0xff, count * size);
}

static void report(const char *row, double figure) { printf("%s %f\n", row, figure); }

typedef struct Workload {
    const char *name;
    void (*run)(size_t scale);
} Workload;

// The body of main, for the arguments NAME SCALE.
static int run_named(const Workload *workloads, size_t count, int argc, char **argv) {
    for (size_t i = 0; argc == 3 && atoi(argv[2]) > 0 && i < count; i++) {
        if (strcmp(argv[1], workloads[i].name) == 0) {
            workloads[i].run((size_t)atoi(argv[2]));
            return 0;
        }
    }
    fprintf(stderr, "usage: %s NAME SCALE\n", argv[0]);
    return 2;
}

#endif
