#include "../check.hpp"

namespace game {

enum class Color : uint8_t { red = 1, blue = 200 };

PF_REFLECT(Color, type) {
    type.member("red", Color::red);
    type.member("blue", Color::blue);
}

struct Point {
    float x, y, z;
};

struct Named {
    pf::String label;
};

struct Everything : Named {
    bool on = true;
    uint64_t big = UINT64_MAX;
    Color color = Color::blue;
    Stats stats{7};
    int16_t grid[2][3] = {{1, 2, 3}, {4, 5, -6}};
    std::array<pf::Ref, 2> friends;
    char code[3] = "ab";
    Point at{1, 2, 3};
    pf::Quat facing;
    pf::PrefabRef spawns;
    pf_asset mesh{};
    pf::Array<bool> bits;
    pf::List<Everything> parts;
    pf::Any effect;
    pf::Bag extras;
    void *body = nullptr;
};

} // namespace game

// As for a type of another library, whose namespace is not ours to add to.
PF_REFLECT_KIND(game::Point, "vec3")

PF_REFLECT_AS(game::Everything, "Everything", type) {
    using game::Everything;
    type.field("label", &Everything::label, "\"nameless\"");
    type.field("on", &Everything::on);
    type.field("big", &Everything::big);
    type.field("color", &Everything::color);
    type.field("stats", &Everything::stats);
    type.field("grid", &Everything::grid);
    type.field("friends", &Everything::friends);
    type.field("code", &Everything::code);
    type.field("at", &Everything::at);
    type.field("facing", &Everything::facing);
    type.field("spawns", &Everything::spawns);
    type.field("mesh", &Everything::mesh);
    type.field("bits", &Everything::bits);
    type.field("parts", &Everything::parts);
    type.field("effect", &Everything::effect);
    type.field("extras", &Everything::extras);
    type.transient("body", &Everything::body);
}

struct NewStats {
    float armor = 10;
    int64_t health = 120;
};

PF_REFLECT_AS(NewStats, "Stats", type) {
    type.field("armor", &NewStats::armor);
    type.field("health", &NewStats::health);
    type.renamed("hp", "health", 2);
    type.version(2);
}

struct Vitals : Stats {};

PF_REFLECT(Vitals, type) {
    type.field("hp", &Vitals::hp);
    type.was("Stats");
}

TEST(kinds_offsets_and_defaults_follow_from_the_struct) {
    pf::Types types;
    const size_t built_in = types.all().size();
    types.define<game::Everything>();
    CHECK(types.all().size() == built_in + 3);
    std::string kinds;
    for (const pf_field_def &field : types.fields("Everything")) kinds += field.kind + std::string(" ");
    CHECK(kinds == "string bool u64 Color Stats i16[3][2] ref[2] u8[3] vec3 quat prefab asset array<bool> "
                   "list<Everything> any bag u8[8] ");
    CHECK(types.members("Color").at(1).value == 200 && std::string(types.info("Color").enum_kind) == "u8");
    CHECK(types.size_of("Stats[2]") == 2 * sizeof(Stats) && types.align_of("Stats") == alignof(Stats));
    CHECK(types.defaults<game::Everything>().label.str() == "nameless");

    pf::Scene scene{pf::Cache(types)};
    pf::Component all = scene.create("All").add<game::Everything>();
    CHECK(all.field("grid[1][2]").get<int16_t>() == -6 && all.field("stats.hp").get<int32_t>() == 7);
    CHECK(all.field("color").get<std::string>() == "blue" && all.field("big").json() == "18446744073709551615");
    CHECK(all.field("at").get<pf::Vec3>().z == 3 && all.field("facing").get<pf::Quat>().w == 1);
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, all.field("stats.hp").get<float>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, all.get<Stats>());
    CHECK(pf::attempt([] { pf::Types().define<Stats, NewStats>(); }));
}

TEST(fields_are_set_from_their_own_types) {
    Project p;
    p.types.define<game::Everything>();
    pf::Component all = p.first.add<game::Everything>();
    all.field("color").set(game::Color::red);
    all.field("label").set("one");
    all.field("stats.title").set(pf::make_string("two"));
    all.field("friends[1]").set(p.first);
    all.field("spawns").set(pf::PrefabRef{p.guard.id()});
    auto value = all.get<game::Everything>();
    CHECK(value.color == game::Color::red && value.label.str() == "one" && value.stats.title.str() == "two");
    CHECK(p.scene.object(value.friends[1]) == p.first && !p.scene.component(value.friends[1]));
    CHECK(all.field("spawns").find_prefab().id() == p.guard.id());

    pf::Field bits = all.field("bits");
    bits.set_json("[true, true]");
    bits.insert(0);
    bits.move(0, 2);
    all.field("bits[0]").remove();
    CHECK(bits.size() == 2 && bits.elements<bool>() == std::vector<bool>{true, false});
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, bits.elements<uint8_t>());
    all.field("extras.b").set(2.5f);
    all.field("extras.a").set(std::string("text"));
    CHECK(all.field("extras").entry_names() == std::vector<std::string>{"a", "b"});
    CHECK(all.field("extras.b").kind() == "f32");
}

TEST(values_live_while_something_holds_them) {
    Project p;
    p.first.set(Stats{1, 1, pf::make_string("Sir")});
    const pf::String borrowed = p.first.get<Stats>().title;
    {
        pf::Owned<pf::String> copy;
        {
            pf::Owned<pf::String> kept(borrowed);
            copy = kept;
        }
        p.first.destroy();
        CHECK(copy->str() == "Sir");
    }
    CHECK_FAILS(PF_ERROR_BAD_HANDLE, borrowed.str());

    auto numbers = pf::make_array<int32_t>(p.types, {3, 4});
    CHECK(pf::to_vector(p.types, *numbers) == std::vector<int32_t>{3, 4} && numbers->kind() == "array<i32>");
    CHECK(*pf::from_json<pf::Array<int32_t>>(p.types, pf::to_json(p.types, *numbers)) == *numbers);
    CHECK(pf::to_vector(p.types, *pf::make_list<Stats>(p.types, {Stats{5}})).at(0).hp == 5);
    CHECK(pf::to_struct<Stats>(p.types, pf::make_any(p.types, Stats{6})).hp == 6);
}

TEST(a_changed_struct_keeps_what_was_set) {
    Project p;
    p.first.component<Stats>().field("hp").set(5);
    p.types.save("old.types");
    CHECK_FAILS(PF_ERROR_CONFLICT, p.types.define<NewStats>());
    CHECK(count_of(p.types.redefine<NewStats>(), PF_ENTRY_VALUE_ORPHANED) == 1);
    CHECK(p.first.get<NewStats>().health == 5 && p.guard.root().get<NewStats>().health == 120);

    pf::Types loaded;
    loaded.load("old.types");
    CHECK(loaded.info("Stats").size == sizeof(Stats));
    loaded.load_memory(p.types.save_memory());
    CHECK(std::string(loaded.renames("Stats").at(0).to) == "health");

    Project other;
    CHECK(count_of(other.types.redefine<Vitals>(), PF_ENTRY_TYPE_RENAMED) == 1 && other.first.component<Vitals>());
}

TEST(the_reinstancer_carries_a_hosts_structs) {
    Project p;
    pf::Reinstancer change(p.types);
    change.add_type("Stats");
    CHECK(change.collect() == 2 && change.is_changing("Stats"));
    const std::vector<Stats> mine = {Stats{}, Stats{9}, Stats{}};
    CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, change.add_values<Stats>(mine, nullptr, {1}));
    size_t index = change.add_values<Stats>(mine, nullptr, {0, 0, 1});
    change.define<NewStats>();
    CHECK(change.old_types().size_of("Stats") == sizeof(Stats));
    CHECK(change.new_types().size_of("Stats") == sizeof(NewStats));
    change.run();
    auto now = change.values<NewStats>(index);
    CHECK(change.stage() == PF_STAGE_DONE && now.size() == 3);
    CHECK(now[0].health == 120 && now[1].health == 9 && now[2].health == 100);
}

struct Hearts {
    int32_t count = 0;
};

PF_REFLECT_AS(Hearts, "Stats", type) {
    pf_conversion_def tenths = PF_CONVERSION("hp", "count", 0), by_host = PF_CONVERSION("count", "count", 0);
    tenths.scale = 0.1;
    by_host.callback = "twice";
    type.field("count", &Hearts::count);
    type.converted(tenths);
    type.converted(by_host);
}

TEST(conversions_scale_and_ask_the_host) {
    Project p;
    auto twice = [](std::string_view json, pf::Sink sink) {
        sink.write(std::to_string(2 * std::stoi(std::string(json))));
        return PF_OK;
    };
    p.first.set(Stats{80, 1.5, {}, {}});
    p.types.set_converter("twice", twice);
    p.types.redefine<Hearts>();
    p.types.remove_converter("twice");
    CHECK(p.first.get<Hearts>().count == 16);
    CHECK(p.types.conversions("Stats").size() == 2 && p.types.conversions("Stats")[0].scale == 0.1);
}
