// The fuzz targets on seeded input: golden files cut short or mutated, and random calls. PREFABRIC_ROUNDS sets how
// many.
#include "abuse_calls.h"

static uint64_t state = 1;

static size_t below(size_t end) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % end;
}

typedef int (*Reader)(const uint8_t *bytes, size_t size);

// Returns how many mutations were accepted.
static int sweep(const char *name, Reader whole, Reader mutated, int rounds) {
    Bytes file = sample(name);
    uint8_t *copy = malloc(file.size);
    int accepted = 0;
    check_(whole(file.data, file.size), name, __FILE__, __LINE__);
    for (int round = 0; round < rounds; round++) {
        // The last byte of a text file is a line ending, which it can do without.
        check_(!whole(file.data, below(file.size - 1)) || whole == abuse_key, name, __FILE__, __LINE__);
        memcpy(copy, file.data, file.size);
        size_t from = below(file.size), to = below(file.size), room = file.size - (from > to ? from : to);
        if (round % 3 == 0) copy[to] = (uint8_t)below(256);
        if (round % 3 == 1) copy[to] ^= 1;
        if (round % 3 == 2) memcpy(copy + to, file.data + from, 1 + below(room < 40 ? room : 40));
        accepted += mutated(copy, file.size);
    }
    free(copy);
    return accepted;
}

int main(void) {
    const char *given = getenv("PREFABRIC_ROUNDS");
    const char *text[] = {"project.types", "text/gun.prefab", "text/robot.prefab", "text/level.scene", "text/game.save",
                          FORMAT2 "text/king.prefab", FORMAT2 "text/medals.prefab", FORMAT2 "text/level.scene"};
    const char *binary[] = {"project.pack", "binary/gun.prefab", "binary/level.scene", "binary/game.save",
                            FORMAT2 "binary/guard.prefab", FORMAT2 "binary/game.save"};
    int rounds = given ? atoi(given) : 100, accepted = 0;
    for (size_t i = 0; i < COUNT(text); i++) accepted += sweep(text[i], abuse_layers, abuse_layers, rounds);
    for (size_t i = 0; i < COUNT(binary); i++) accepted += sweep(binary[i], abuse_layers, abuse_binary, rounds);
    accepted += sweep("robot.gltf", abuse_gltf, abuse_gltf, rounds) + sweep("gun.key", abuse_key, abuse_key, rounds);
    CHECK(accepted >= rounds / 2);

    for (int round = 0; round < rounds; round++) {
        uint8_t calls[700];
        for (size_t i = 0; i < sizeof calls; i++) calls[i] = (uint8_t)below(256);
        abuse_calls(calls, sizeof calls);
    }
    return 0;
}
