#include "../check.hpp"

// Two builds of the same types, with the same names and sizes.
namespace before {

struct Gun { int32_t damage = 10; float range = 5; };
PF_REFLECT(Gun, type) { type.field("damage", &Gun::damage); type.field("range", &Gun::range); }

enum class Side : uint8_t { left, right };
PF_REFLECT(Side, type) { type.member("left", Side::left); type.member("right", Side::right); }

struct Turret { Gun guns[2]; Side side = Side::left; };
PF_REFLECT(Turret, type) { type.field("guns", &Turret::guns); type.field("side", &Turret::side); }

struct Store { pf::List<Gun> guns; };
PF_REFLECT(Store, type) { type.field("guns", &Store::guns); }

} // namespace before

namespace after {

struct Gun { float range = 5; int32_t damage = 10; };
PF_REFLECT(Gun, type) { type.field("damage", &Gun::damage); type.field("range", &Gun::range); }

enum class Side : uint8_t { right, left };
PF_REFLECT(Side, type) { type.member("left", Side::left); type.member("right", Side::right); }

} // namespace after

TEST(a_struct_with_another_layout_is_refused) {
    using before::Gun;
    Project p;
    p.types.define<before::Turret, before::Store>();
    pf::Object root = p.guard.root();
    pf::Component gun = root.add(Gun{3}), turret = root.add<before::Turret>(), store = root.add<before::Store>();
    CHECK(gun.get<Gun>().damage == 3 && turret.get<before::Turret>().guns[1].damage == 10);
    const pf::Template old_template = p.guard.flatten();

    p.types.redefine<after::Gun>();
    auto refusal = pf::attempt([&] { gun.get<Gun>(); });
    CHECK(refusal && refusal->status() == PF_ERROR_WRONG_TYPE);
    CHECK(std::string(refusal->what()) == "Gun is registered as struct {damage: i32 at 4, range: f32 at 0}, but the "
                                          "C++ type is struct {damage: i32 at 0, range: f32 at 4}");
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, gun.set(Gun{}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, gun.set_runtime(Gun{}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, root.add(Gun{}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, p.scene.view<const Gun>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, p.scene.types().defaults<Gun>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, turret.get<before::Turret>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, turret.field("guns").get<std::array<Gun, 2>>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, turret.field("guns[0]").set(Gun{}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, store.field("guns").elements<Gun>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, pf::to_vector(p.types, pf::List<Gun>{}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, pf::make_list<Gun>(p.types, {Gun{}}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, pf::make_any(p.types, Gun{}));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, pf::to_struct<Gun>(p.types, pf::make_any(p.types, after::Gun{})));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, p.guard.flatten().column<Gun>());
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, old_template.column<after::Gun>());
    CHECK(old_template.column<Gun>()[0].damage == 3 && gun.get<after::Gun>().damage == 3);
    CHECK(store.get<before::Store>().guns.empty());

    p.types.redefine<Gun>();
    CHECK(turret.get<before::Turret>().guns[0].damage == 10);
    p.types.redefine<after::Side>();
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, turret.get<before::Turret>());
}

TEST(the_reinstancer_refuses_a_struct_with_another_layout) {
    pf::Types types;
    types.define<before::Gun>();
    pf::Reinstancer change(types);
    change.add_type("Gun");
    change.collect();
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, change.add_values<after::Gun>({after::Gun{}}));
    size_t index = change.add_values<before::Gun>({before::Gun{3}});
    change.define<after::Gun>();
    change.run();
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, change.values<before::Gun>(index));
    CHECK_FAILS(PF_ERROR_WRONG_TYPE, change.values<before::Store>(index));
    CHECK(change.values<after::Gun>(index).at(0).damage == 3);
}
