#include <unordered_set>

#include "../check.hpp"

TEST(a_failure_has_its_status_and_message_and_stops_later_calls) {
    Project p;
    auto error = pf::attempt([&] {
        p.scene.create("Before");
        p.first.add_default("Nonsense");
        p.scene.create("After");
    });
    CHECK(error && error->status() == PF_ERROR_NOT_FOUND && std::strstr(error->what(), "Nonsense"));
    CHECK(names(p.scene.roots()) == "Guard Before");
    CHECK(!pf::attempt([&] { CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, pf::check(pf_uuid_parse("x", nullptr))); }));
}

TEST(a_null_object_never_stands_for_the_whole_collection) {
    Project p;
    pf::Object missing = p.first.find("Typo");
    CHECK(!missing && !missing.alive());
    CHECK_FAILS(PF_ERROR_BAD_HANDLE, missing.children());
    CHECK_FAILS(PF_ERROR_BAD_HANDLE, missing.capture());
    CHECK_FAILS(PF_ERROR_BAD_HANDLE, missing.component<Stats>().field("hp").get<int32_t>());
    CHECK_FAILS(PF_ERROR_BAD_HANDLE, p.scene.duplicate(missing));
    CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, p.first.apply(p.cache.find("Actor:Typo")));
    CHECK_FAILS(PF_ERROR_NOT_FOUND, p.first.find("Gun").get<Stats>());
    CHECK_FAILS(PF_ERROR_LIMIT, p.scene.instantiate(p.guard, SIZE_MAX));
}

TEST(text_of_any_length_and_sort_goes_in_and_comes_back) {
    Project p;
    for (size_t length : {0u, 62u, 63u, 64u, 65u, 5000u}) {
        const std::string name = std::string(length, 'a') + "\xC3\xA9";
        p.first.set_name(name);
        CHECK(p.first.name() == name);
    }
    p.first.set_name(std::string_view("Guardian").substr(0, 5));
    CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, p.first.set_name(std::string("a\0b", 3)));
    CHECK(p.first.name() == "Guard");
    const auto file = std::filesystem::current_path() / "level.scene";
    p.scene.save(file);
    CHECK(std::filesystem::equivalent(p.scene.path(), file));
}

TEST(owners_move_and_go_in_any_order) {
    Project p;
    pf::Scene scene = std::move(p.scene);
    CHECK(!p.scene && !p.scene.raw());
    p.types = pf::Types();
    p.cache = pf::Cache();
    p.guard = pf::Prefab();
    CHECK(p.first.get<Stats>().hp == 100);
    p.scene = pf::Scene(scene.release());
    CHECK(names(p.scene.objects()) == "Guard Gun");
    CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, p.cache.list());
}

TEST(ids_keys_and_objects_are_values) {
    Project p;
    CHECK(std::string(pf::version()) == EXPECTED_VERSION);
    CHECK(pf::Uuid::parse(p.first.id().str()) == p.first.id() && !pf::Uuid() && pf::Uuid() < p.first.id());
    CHECK(std::unordered_set<pf::Uuid>{p.first.id(), p.first.id(), p.guard.id()}.size() == 2);
    CHECK(std::unordered_set<pf::Object>{p.first, p.scene.find("Guard"), p.guard.root()}.size() == 2);

    const pf::Key key("Actor", "Guard:2");
    CHECK(key.type() == "Actor" && key.name() == "Guard:2" && key == pf::Key::parse("Actor:Guard:2"));
    CHECK(key != pf::Key("Item", "Guard:2") && std::hash<pf::Key>()(key) == pf::Key("Item", "Guard:2").hash());
    CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, pf::Key::parse("no colon"));

    pf::KeyRules rules(3);
    rules.rename_type(2, "Actor", "Unit");
    rules.rename_key(3, "Item:Axe", "Item:Hatchet");
    CHECK(rules.migrate(1, key).str() == "Unit:Guard:2");
    const std::string saved = key.to_bytes() + pf::Key("Item", "Axe").to_bytes();
    std::string_view rest = saved;
    CHECK(rules.read(2, rest) == key && rules.read(2, rest).name() == "Hatchet" && rest.empty());
}
