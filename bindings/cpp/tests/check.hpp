// A test harness that needs no exceptions, and the types that the wrapper's tests share.
#pragma once

#include <algorithm>
#include <filesystem>

#include "prefabric.hpp"

namespace pf = prefabric;

[[noreturn]] inline void check_failed(const char *file, int line, const char *what, const char *detail = "") {
    std::fprintf(stderr, "%s:%d: %s %s\n", file, line, what, detail);
    std::exit(1);
}

#define CHECK(...) ((__VA_ARGS__) ? void() : check_failed(__FILE__, __LINE__, "not true:", #__VA_ARGS__))
#define CHECK_FAILS(expected, ...) \
    do { \
        auto failure = pf::attempt([&] { (void)(__VA_ARGS__); }); \
        if (!failure || failure->status() != expected) \
            check_failed(__FILE__, __LINE__, "expected " #expected ", got:", failure ? failure->what() : "success"); \
    } while (false)

inline std::vector<std::pair<const char *, void (*)()>> tests;

// Each runs in an empty folder of its own.
#define TEST(name) \
    static void name(); \
    [[maybe_unused]] static const auto name##_entry = tests.emplace_back(#name, name); \
    static void name()

inline size_t count_of(const pf::Report &report, pf_entry_kind kind) {
    size_t count = 0;
    for (const pf::Entry &entry : report) count += entry.kind == kind;
    return count;
}

inline std::string names(const std::vector<pf::Object> &objects) {
    std::string joined;
    for (pf::Object object : objects) joined += (joined.empty() ? "" : " ") + object.name();
    return joined;
}

struct Stats {
    int32_t hp = 100;
    double speed = 1.5;
    pf::String title{};
    pf::Ref target{};
};

PF_REFLECT(Stats, type) {
    type.field("hp", &Stats::hp);
    type.field("speed", &Stats::speed);
    type.field("title", &Stats::title);
    type.field("target", &Stats::target);
}

// A scene with one instance, `first`, of a guard whose Stats point at its child, a gun.
struct Project {
    pf::Types types;
    pf::Cache cache;
    pf::Scene scene;
    pf::Object first;
    pf::Prefab guard;

    explicit Project(const pf::CacheOptions &options = {}) : cache(types, options), scene(cache) {
        types.define<Stats>();
        first = scene.create("Guard");
        first.add(Stats{100, 1.5, {}, scene.create("Gun", first)});
        guard = first.create_prefab("Actor:Guard");
    }
};
