// What every side of the frame workloads shares: sizes, random numbers and the step.
// src/flecs.rs has the same.
#ifndef BULLETS_H
#define BULLETS_H

#include <stddef.h>
#include <stdint.h>

enum { BULLETS = 100000, REPLACED = 2000, FRAMES = 30, LOOKUPS = 1000000 };

typedef struct Velocity {
    float xyz[3];
} Velocity;

static const Velocity VELOCITY = {{1, 2, 0.5f}};

static inline size_t random_below(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(((*state >> 32) * bound) >> 32);
}

static inline void add_velocity(float *translation, const Velocity *velocity) {
    const Velocity by = *velocity;
    translation[0] += by.xyz[0], translation[1] += by.xyz[1], translation[2] += by.xyz[2];
}

#endif
