// After each of many random edits to nested prefabs and their scene, the example's EnTT registry equals the scene.
#include <random>

#include "../../../examples/entt/mirror.hpp"
#include "check.hpp"

static void compare(const pf::Scene &scene, const Mirror<Stats> &mirror, const entt::registry &registry) {
    const std::vector<pf::Object> objects = scene.objects();
    CHECK(registry.view<Node>().size() == objects.size());
    for (pf::Object object : objects) {
        const entt::entity entity = mirror.entity(object);
        CHECK(registry.valid(entity));
        const Node &node = registry.get<Node>(entity);
        CHECK(node.id == object.id() && node.name == object.name() && node.visible == object.visible());
        CHECK(node.parent == mirror.entity(object.parent()));
        std::vector<entt::entity> children;
        for (pf::Object child : object.children()) children.push_back(mirror.entity(child));
        CHECK(node.children == children);
        const pf::Transform transform = object.transform();
        CHECK(std::memcmp(&registry.get<pf::Transform>(entity), &transform, sizeof transform) == 0);

        const Stats *copy = registry.try_get<Stats>(entity);
        CHECK(bool(copy) == bool(object.component<Stats>()));
        if (!copy) continue;
        const Stats stats = object.get<Stats>();
        CHECK(copy->hp == stats.hp && copy->target == stats.target && copy->title.str() == stats.title.str());
    }
}

static void edit(const Project &p, pf::Collection in, std::mt19937 &dice) {
    const std::vector<pf::Object> objects = in.objects();
    auto pick = [&] { return objects.empty() ? pf::Object() : objects[dice() % objects.size()]; };
    const pf::Object object = pick(), other = pick();
    const auto number = static_cast<int32_t>(dice() % 1000);
    switch (dice() % 14) {
    case 0: in.create("New", object); break;
    case 1: in.instantiate(p.guard, object); break;
    case 2: object.destroy(); break;
    case 3: object.move(other); break;
    case 4: object.set_name(std::to_string(number)); break;
    case 5: object.set_translation({static_cast<float>(number), 0, 0}); break;
    case 6: object.set_visible(!object.visible()); break;
    case 7: object.add(Stats{number, 1, {}, other}); break;
    case 8: object.set(Stats{number, 1, pf::make_string(std::to_string(number)), other}); break;
    case 9: object.component<Stats>().destroy(); break;
    case 10: object.apply(); break;
    case 11: object.revert(); break;
    case 12: p.cache.undo(); break;
    default: p.cache.redo(); break;
    }
}

int main() {
    size_t events = 0;
    for (uint32_t seed = 1; seed <= 10; seed++) {
        std::mt19937 dice(seed);
        pf::CacheOptions options;
        options.uuid_seed = seed;
        Project p(options);
        pf::Object leader = p.scene.create("Squad");
        p.scene.instantiate(p.guard, 2, leader);
        pf::Prefab squad = leader.create_prefab("Group:Squad");
        p.scene.instantiate(squad, 2);
        p.cache.set_history_limit(1 << 24);

        entt::registry registry;
        Mirror<Stats> mirror(p.scene, registry);
        const pf::Collection edited[] = {p.scene, p.guard.collection(), squad.collection()};
        for (int step = 0; step < 100; step++) {
            // The library refuses some random edits, such as a cycle.
            auto refusal = pf::attempt([&] { edit(p, edited[dice() % 3], dice); });
            CHECK(!refusal || refusal->status() != PF_ERROR_INTERNAL);
            if (dice() % 3 == 0) continue; // Some frames see several edits.
            events += mirror.update();
            compare(p.scene, mirror, registry);
        }
    }
    CHECK(events > 1000);
    std::printf("EnTT followed %zu events\n", events);
}
