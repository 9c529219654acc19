// The bullets in EnTT, which is reported beside the target's peer: `entt NAME SCALE`. It has no prefabs, so a spawn
// makes an entity and gives it each component.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <entt/entity/registry.hpp>
#include <string>
#include <vector>

#include "bullets.h"

namespace {

struct Transform {
    float translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
};

struct Stats {
    int32_t hp;
    float speed;
    entt::entity target;
    float velocity[3];
    uint32_t team;
};

template <class Work> double nanoseconds(Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

void report(const char *row, double total, size_t count) { std::printf("%s %f\n", row, total / double(count)); }

double median(std::array<double, FRAMES> figures) {
    std::sort(figures.begin(), figures.end());
    return figures[FRAMES / 2];
}

bool run_small(size_t scale) {
    entt::registry registry;
    std::vector<entt::entity> roots(BULLETS * scale);
    auto spawn_all = [&] {
        for (auto &root : roots) {
            root = registry.create();
            registry.emplace<Transform>(root);
            registry.emplace<Stats>(root, Stats{1, 0, root, {1, 2, 0}, 3});
        }
    };
    report("spawn_small", nanoseconds(spawn_all), roots.size());
    return std::all_of(roots.begin(), roots.end(), [&](auto root) { return registry.get<Stats>(root).target == root; });
}

bool run_bullets(size_t scale) {
    entt::registry registry;
    auto movers = registry.group<Transform, Velocity>();
    auto spawn = [&] {
        auto bullet = registry.create();
        registry.emplace<Transform>(bullet);
        registry.emplace<Velocity>(bullet, VELOCITY);
        return bullet;
    };
    std::vector<entt::entity> bullets(BULLETS * scale);
    std::generate(bullets.begin(), bullets.end(), spawn);
    uint64_t random = 1;
    std::array<double, FRAMES> churn, query;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        churn[frame] = nanoseconds([&] {
            for (size_t i = 0; i < REPLACED * scale; i++) {
                auto &bullet = bullets[random_below(&random, bullets.size())];
                registry.destroy(bullet);
                bullet = spawn();
            }
        });
        query[frame] = nanoseconds([&] {
            movers.each([](Transform &transform, const Velocity &by) { add_velocity(transform.translation, &by); });
        });
    }
    double sum = 0, get = nanoseconds([&] {
        for (size_t i = 0; i < LOOKUPS; i++)
            sum += registry.get<Velocity>(bullets[random_below(&random, bullets.size())]).xyz[1];
    });
    report("churn_small", median(churn), REPLACED * scale);
    report("query", median(query), bullets.size());
    report("get", get, LOOKUPS);
    auto has_moved = [&](auto bullet) { return registry.get<Transform>(bullet).translation[0] >= 1; };
    return sum == 2.0 * double(LOOKUPS) && std::all_of(bullets.begin(), bullets.end(), has_moved);
}

}  // namespace

int main(int argc, char **argv) {
    std::string name = argc == 3 ? argv[1] : "";
    if ((name != "small" && name != "bullets") || std::atoi(argv[2]) <= 0) {
        std::fprintf(stderr, "usage: %s small|bullets SCALE\n", argv[0]);
        return 2;
    }
    return (name == "small" ? run_small : run_bullets)(size_t(std::atoi(argv[2]))) ? 0 : 1;
}
