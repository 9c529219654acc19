// Commands, spawning with values, and the calls on many objects.
#include "frames.h"

static pf_commands *commands_for(Range range) {
    pf_commands *commands;
    OK(pf_commands_create(range.scene, &commands));
    return commands;
}

static void give_body(Range range, pf_object object, uint32_t id) {
    const Body body = {1, id};
    OK(pf_object_write(range.scene, object, range.body, &body, sizeof body));
}

// The sum of the bodies that have gone since the last call.
static uint32_t freed_bodies(Range range) {
    Body gone[2];
    uint32_t sum = 0;
    for (size_t count = 1; count > 0;) {
        OK(pf_collection_take_destroyed(range.scene, range.body, gone, sizeof(Body), NULL, COUNT(gone), &count));
        for (size_t i = 0; i < count; i++) sum += gone[i].id, CHECK(gone[i].mass == 0);
    }
    return sum;
}

static void commands_take_effect_together(void) {
    Range range = open_range();
    pf_commands *commands = commands_for(range);
    pf_object old = spawn(range.bullet, range.scene, 0), shot, trail, orphan;
    pf_component stats;
    pf_query *query = query_of(range, NULL, 0, 0);
    const pf_query_run *runs;
    size_t count;
    OK(pf_query_open(query, &runs, &count));

    const float at_muzzle[3] = {4, 0, 0};
    const pf_initial placed = initial(range.translation, at_muzzle, sizeof at_muzzle, 0);
    OK(pf_commands_destroy(commands, old));
    OK(pf_commands_destroy(commands, old));
    OK(pf_commands_spawn(commands, range.bullet, 0, &placed, 1, &shot));
    OK(pf_commands_spawn(commands, range.bullet, shot, NULL, 0, &trail));
    OK(pf_commands_spawn(commands, range.bullet, old, NULL, 0, &orphan));
    Stats value = {7, 0, trail, 0};
    OK(pf_value_from_text("Tracer", &value.title));
    OK(pf_commands_add(commands, shot, range.stats, &value, sizeof value, &stats));
    OK(pf_value_release(value.title));
    OK(pf_commands_remove(commands, trail, range.velocity));
    OK(pf_commands_remove(commands, trail, range.velocity));
    OK(pf_commands_set_enabled(commands, trail, 0));
    FAILS(pf_commands_apply(commands), PF_ERROR_BUSY, "query");
    CHECK(alive(range.scene, old) && !alive(range.scene, shot));

    OK(pf_query_close(query));
    OK(pf_commands_apply(commands));
    CHECK(!alive(range.scene, old) && !alive(range.scene, orphan) && x_of(range, shot) == 4 && match_count(query) == 1);
    CHECK(first(range.scene, shot, "Stats") == stats && stats_of(range.scene, shot).target == trail);
    SAME_TEXT(json_of(range.scene, stats, "title"), "\"Tracer\"");
    pf_component velocity;
    OK(pf_object_component(range.scene, trail, range.velocity, &velocity));
    CHECK(velocity == 0);

    FAILS(pf_commands_set_enabled(commands, stats, 0), PF_ERROR_WRONG_TYPE, "not an object");
    pf_component second;
    OK(pf_commands_add(commands, shot, range.stats, NULL, 0, &second));
    FAILS(pf_commands_remove(commands, second, range.stats), PF_ERROR_WRONG_TYPE, "not an object");
    OK(pf_commands_destroy(commands, stats));
    OK(pf_commands_remove(commands, shot, range.stats));
    OK(pf_commands_add(commands, old, range.body, NULL, 0, NULL));
    OK(pf_commands_set_enabled(commands, trail, 1));
    OK(pf_commands_apply(commands));
    CHECK(match_count(query) == 2 && !alive(range.scene, stats) && !alive(range.scene, second));
    pf_query_free(query);
    pf_commands_free(commands);
    close_range(range);
}

static void a_failed_apply_changes_nothing_and_keeps_its_commands(void) {
    pf_cache_options options = PF_INIT(pf_cache_options);
    pf_limits limits = PF_INIT(pf_limits);
    limits.objects = 3;
    options.limits = &limits;
    Range range = range_in(world_with(options));
    pf_commands *commands = commands_for(range);
    pf_object old = spawn(range.bullet, range.scene, 0), spare = spawn(range.bullet, range.scene, 0), made[2];
    write_x(range, old, 3);
    OK(pf_commands_destroy(commands, old));
    OK(pf_commands_spawn(commands, range.bullet, 0, NULL, 0, &made[0]));
    OK(pf_commands_add(commands, made[0], range.body, NULL, 0, NULL));
    OK(pf_commands_spawn(commands, range.bullet, 0, NULL, 0, &made[1]));
    FAILS(pf_commands_apply(commands), PF_ERROR_LIMIT, "4 objects");
    CHECK(x_of(range, old) == 3 && !alive(range.scene, made[0]));
    OK(pf_object_destroy(range.scene, spare));
    OK(pf_commands_apply(commands));
    CHECK(!alive(range.scene, old) && alive(range.scene, made[0]) && alive(range.scene, made[1]));

    const Body body = {0};
    const pf_initial misfit = initial(range.body, &body, sizeof body, 0);
    pf_commands *of_prefab;
    FAILS(pf_commands_spawn(commands, range.bullet, 0, &misfit, 1, NULL), PF_ERROR_NOT_FOUND, "has no \"Body\"");
    FAILS(pf_commands_add(commands, made[0], range.translation, NULL, 0, NULL), PF_ERROR_WRONG_TYPE, "component");
    FAILS(pf_commands_create(inside(range.bullet), &of_prefab), PF_ERROR_WRONG_TYPE, "is a prefab");
    OK(pf_commands_destroy(commands, made[0]));
    OK(pf_commands_clear(commands));
    OK(pf_commands_apply(commands));
    CHECK(alive(range.scene, made[0]));
    pf_commands_free(commands);
    close_range(range);
}

static void an_apply_is_one_undo_step(void) {
    Range range = open_range();
    pf_commands *commands = commands_for(range);
    pf_object old = spawn(range.bullet, range.scene, 0), shot;
    OK(pf_history_set_limit(range.world.cache, 1 << 20));
    OK(pf_commands_spawn(commands, range.bullet, 0, NULL, 0, &shot));
    OK(pf_commands_destroy(commands, old));
    OK(pf_commands_apply(commands));
    OK(pf_history_step(range.world.cache, PF_HISTORY_UNDO));
    CHECK(alive(range.scene, old) && !alive(range.scene, shot));
    OK(pf_history_step(range.world.cache, PF_HISTORY_REDO));
    CHECK(!alive(range.scene, old) && alive(range.scene, shot));
    pf_commands_free(commands);
    close_range(range);
}

static void many_objects_in_one_call(void) {
    Range range = open_range();
    const Velocity speeds[] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
    const float place[3] = {8, 0, 0};
    const pf_initial values[] = {initial(range.velocity, speeds, sizeof(Velocity), sizeof(Velocity)),
                                 initial(range.translation, place, sizeof place, 0), initial(range.body, place, 8, 0)};
    pf_object objects[4];
    FAILS(pf_prefab_spawn(range.bullet, range.scene, 0, values, 3, 3, objects), PF_ERROR_NOT_FOUND, "has no \"Body\"");
    const pf_initial overlapping = initial(range.velocity, speeds, sizeof(Velocity), 4);
    FAILS(pf_prefab_spawn(range.bullet, range.scene, 0, &overlapping, 1, 3, NULL), PF_ERROR_INVALID_ARGUMENT, "stride");
    SAME_TEXT(tree(range.scene, 0), "");
    OK(pf_prefab_spawn(range.bullet, range.scene, 0, values, 2, 3, objects));
    objects[3] = create(range.scene, objects[0], "Child");

    pf_data_id x = data_id(range.world, "Velocity", "x");
    float xs[4] = {10, 20, 30, 40};
    uint8_t found[4];
    FAILS(pf_objects_write(range.scene, objects, 4, x, xs, 4, 0), PF_ERROR_NOT_FOUND, "\"Child\"");
    OK(pf_objects_read(range.scene, objects, 4, x, xs, 4, found));
    CHECK(xs[0] == 1 && xs[2] == 3 && xs[3] == 0 && found[2] && !found[3] && x_of(range, objects[2]) == 8);
    xs[1] = 22;
    OK(pf_objects_write(range.scene, objects, 4, x, xs, 4, PF_WRITE_SKIP_MISSING));
    pf_component components[4];
    OK(pf_objects_component(range.scene, objects, 4, range.velocity, components));
    CHECK(components[1] == first(range.scene, objects[1], "Velocity") && components[3] == 0);
    OK(pf_object_read(range.scene, components[1], x, xs, 4));
    CHECK(xs[0] == 22);

    OK(pf_objects_destroy(range.scene, (pf_object[]){objects[3], objects[1], objects[0], objects[1]}, 4));
    FAILS(pf_objects_destroy(range.scene, (pf_object[]){objects[2], objects[1]}, 2), PF_ERROR_BAD_HANDLE, "stale");
    SAME_TEXT(tree(range.scene, 0), "Bullet");
    close_range(range);
}

static void spawns_keep_their_order_ids_and_placements(void) {
    Range range = open_range();
    const pf_transform placed = {{5, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    pf_object a, c;
    OK(pf_prefab_instantiate(range.bullet, range.scene, 0, &placed, 1, &a));
    create(range.scene, 0, "B");
    c = spawn(range.bullet, range.scene, 0);
    spawn(range.bullet, range.scene, 0);
    OK(pf_object_set_name(range.scene, c, "C"));
    write_x(range, a, 6);
    pf_uuid id = id_of(range.scene, a);
    SAME_TEXT(tree(range.scene, 0), "Bullet,B,C,Bullet");
    CHECK(by_id(range.scene, id) == a && x_of(range, a) == 6);
    SAME_TEXT(tree(range.scene, 0), "Bullet,B,C,Bullet");
    OK(pf_collection_discard(range.scene, 0, 0));
    CHECK(x_of(range, a) == 5);
    close_range(range);
}

static void bodies_are_reported_however_they_go(void) {
    Range range = open_range();
    pf_object crate = create(range.scene, 0, "Crate"), lid = create(range.scene, crate, "Lid"), crates[4];
    add(range.scene, crate, "Body");
    add(range.scene, lid, "Body");
    pf_prefab *prefab = make_prefab(range.scene, crate, "Prop:Crate");
    size_t count;
    FAILS(pf_collection_take_destroyed(range.scene, range.body, NULL, 8, NULL, 0, &count), PF_ERROR_NOT_FOUND, "track");
    FAILS(pf_collection_track_destroyed(range.scene, range.stats, 1), PF_ERROR_WRONG_TYPE, "no transient field");
    OK(pf_collection_track_destroyed(range.scene, range.body, 1));
    OK(pf_prefab_instantiate(prefab, range.scene, 0, NULL, COUNT(crates), crates));
    for (uint32_t i = 0; i < COUNT(crates); i++) {
        give_body(range, crates[i], 1u << 2 * i);
        give_body(range, at(range.scene, crates[i], "Lid"), 2u << 2 * i);
    }
    OK(pf_object_destroy(range.scene, crate));
    CHECK(freed_bodies(range) == 0);
    OK(pf_object_destroy(range.scene, crates[0]));
    CHECK(freed_bodies(range) == 1 + 2);

    OK(pf_history_set_limit(range.world.cache, 1 << 20));
    lid = at(range.scene, crates[1], "Lid");
    OK(pf_object_destroy(range.scene, lid));
    OK(pf_history_step(range.world.cache, PF_HISTORY_UNDO));
    Body back;
    OK(pf_object_read(range.scene, lid, range.body, &back, sizeof back));
    CHECK(freed_bodies(range) == 8 && back.id == 0);

    create(inside(prefab), root_of(prefab), "Handle");
    OK(pf_object_unpack(range.scene, crates[3], 0));
    CHECK(freed_bodies(range) == 0);
    OK(pf_object_destroy(inside(prefab), at(inside(prefab), root_of(prefab), "Lid")));
    CHECK(freed_bodies(range) == 32);
    pf_prefab_free(prefab);
    close_range(range);
}

int main(void) {
    commands_take_effect_together();
    a_failed_apply_changes_nothing_and_keeps_its_commands();
    an_apply_is_one_undo_step();
    many_objects_in_one_call();
    spawns_keep_their_order_ids_and_placements();
    bodies_are_reported_however_they_go();
    return 0;
}
