// A game that runs on EnTT sees each edit to a prefab on its next frame. `make demo-entt` runs it.
#include <iostream>

#include "mirror.hpp"

struct Health {
    int32_t hp = 100;
};

PF_REFLECT(Health, type) { type.field("hp", &Health::hp); }

int main() {
    pf::Types types;
    types.define<Health>();
    pf::Cache cache(types);
    cache.set_history_limit(1 << 20);
    pf::Scene scene(cache);

    entt::registry registry;
    Mirror<Health> mirror(scene, registry);
    // The game's side reads only the registry.
    auto frame = [&](const char *after) {
        mirror.update();
        int total = 0;
        registry.view<Health>().each([&](const Health &health) { total += health.hp; });
        std::cout << after << ": " << registry.view<Node>().size() << " entities, " << total << " hp\n";
    };

    pf::Object first = scene.create("Guard");
    first.add<Health>();
    pf::Prefab guard = first.create_prefab("Actor:Guard");
    scene.instantiate(guard, 9);
    frame("Ten guards");

    first.set(Health{500});
    frame("One is overridden");

    guard.root().set(Health{80});
    frame("The prefab's hp changes");

    guard.collection().create("Hat", guard.root());
    frame("The prefab gains a hat");

    cache.undo();
    frame("The hat is undone");
}
