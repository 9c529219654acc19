#include <thread>

#include "../check.hpp"

namespace {

struct Velocity {
    pf::Vec3 by;
};
PF_REFLECT(Velocity, type) { type.field("by", &Velocity::by); }

struct Body {
    uint32_t id;
};
PF_REFLECT(Body, type) { type.transient("id", &Body::id); }

struct Range : Project {
    Range() {
        types.define<Velocity, Body>();
        pf::Scene workshop(cache);
        pf::Object shot = workshop.create("Bullet");
        shot.add(Velocity{{1, 0, 0}});
        bullet = shot.create_prefab("Shot:Bullet");
        velocity = pf::Data<Velocity>(types);
    }

    pf::Prefab bullet;
    pf::Data<Velocity> velocity;
    pf::Data<pf::Vec3> translation{types, "pf.Transform", "translation"};
};

} // namespace

TEST(a_query_gives_typed_terms) {
    Range r;
    const Velocity speeds[] = {{{1, 0, 0}}, {{2, 0, 0}}, {{3, 0, 0}}};
    std::vector<pf::Object> shots = r.scene.spawn(r.bullet, 3, {r.velocity.each(speeds), r.translation.all({0, 5, 0})});
    shots[0].add<Body>();
    shots[1].add(Stats{7});
    pf::Query<pf::Transform, const Velocity, pf::Optional<Stats>, pf::Without<Body>> movers(r.scene);
    movers.each([&](pf::Object shot, pf::Transform &transform, const Velocity &velocity, Stats *stats) {
        transform.translation[0] += velocity.by.x;
        CHECK((stats != nullptr) == (shot == shots[1]));
        if (stats) stats->hp++;
        CHECK_FAILS(PF_ERROR_BUSY, shot.destroy());
    });
    CHECK(shots[0].read(r.translation).x == 0 && shots[2].read(r.translation).x == 3 && shots[1].get<Stats>().hp == 8);

    shots[2].set_enabled(false);
    CHECK(!shots[2].enabled() && shots[1].enabled());
    float sum = 0;
    pf::Query<const pf::WorldMatrix, const Velocity>(r.scene).each(
        [&](pf::Object, const pf::WorldMatrix &world, const Velocity &) { sum += world.m[12] + world.m[13]; });
    CHECK(sum == 12);
}

TEST(threads_share_out_the_runs) {
    Range r;
    std::vector<pf::Object> shots = r.scene.spawn(r.bullet, 10000);
    pf::Query<Velocity> all(r.scene);
    {
        const auto runs = all.open();
        auto work = [&](size_t first) {
            for (size_t run = first; run < runs.size(); run += 2)
                runs.each(run, [](pf::Object, Velocity &v) { v.by.y++; });
        };
        std::thread other(work, 1);
        work(0);
        other.join();
        CHECK(runs.size() == 3);
        CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, runs.each(3, [](pf::Object, Velocity &) {}));
    }
    for (pf::Object shot : shots) CHECK(shot.read(r.velocity).by.y == 1);
}

TEST(objects_are_read_written_and_destroyed_by_id) {
    Range r;
    std::vector<pf::Object> shots = r.scene.spawn(r.bullet, 2);
    const pf_object handles[] = {shots[0].raw(), shots[1].raw(), r.first.raw()};
    Velocity values[] = {{{4, 0, 0}}, {{5, 0, 0}}, {{6, 0, 0}}};
    uint8_t found[3];
    r.scene.write(handles, r.velocity, values, PF_WRITE_SKIP_MISSING);
    shots[0].write(r.velocity, {{9, 0, 0}});
    r.scene.read(handles, r.velocity, values, found);
    CHECK(values[0].by.x == 9 && values[1].by.x == 5 && values[2].by.x == 0 && found[1] && !found[2]);
    CHECK_FAILS(PF_ERROR_INVALID_ARGUMENT, r.scene.read(handles, r.velocity, {values, 2}));
    CHECK(r.scene.components(handles, r.velocity) ==
          std::vector{shots[0].component(r.velocity), shots[1].component<Velocity>(), {}});

    shots[0].discard();
    CHECK(shots[0].read(r.velocity).by.x == 1 && shots[1].read(r.velocity).by.x == 5);
    r.scene.discard();
    CHECK(shots[1].read(r.velocity).by.x == 1);
    r.scene.destroy({handles, 2});
    CHECK(!shots[0].alive() && !shots[1].alive() && r.first.alive());
}

TEST(commands_wait_for_apply) {
    Range r;
    const pf::Data<Body> body(r.types);
    r.scene.track_destroyed(body);
    pf::Commands commands(r.scene);
    pf::Object shot = commands.spawn(r.bullet, {r.translation.all({1, 2, 3})}), dropped = commands.spawn(r.bullet);
    pf::Component added = commands.add(shot, body, Body{42});
    commands.add(dropped, body);
    commands.remove(shot, r.velocity);
    commands.set_enabled(shot, false);
    CHECK(!shot.alive());
    commands.apply();
    CHECK(shot.component(body) == added && !shot.component(r.velocity));
    CHECK(shot.read(r.translation).z == 3 && !shot.enabled());

    commands.destroy(dropped);
    commands.clear();
    commands.destroy(shot);
    commands.apply();
    auto gone = r.scene.take_destroyed(body);
    CHECK(dropped.alive() && gone.size() == 1 && gone[0].object == shot.raw() && gone[0].value.id == 42);
}

TEST(a_snapshot_is_saved_after_the_game_has_moved_on) {
    Range r;
    r.scene.start_game();
    r.first.write(r.translation, {1, 0, 0});
    const pf::Snapshot snapshot = r.scene.snapshot_game();
    r.first.write(r.translation, {2, 0, 0});
    snapshot.save("slot.save");
    r.scene.load_game("slot.save");
    CHECK(r.first.read(r.translation).x == 1);
    r.first.write(r.translation, {3, 0, 0});
    r.scene.load_game_memory(snapshot.save_memory(PF_SAVE_BINARY));
    CHECK(r.first.read(r.translation).x == 1);
}
