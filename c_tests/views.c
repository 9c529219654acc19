// Views, runtime writes, what an open view blocks, and capture.
#include "guards.h"

static pf_view *open_stats(const pf_collection *in, uint32_t flags) {
    pf_view *view;
    OK(pf_view_open(in, "Stats", sizeof(Stats), flags, &view));
    return view;
}

// The bytes that a view holds for an object, or NULL.
static void *slot_of(const pf_view *view, pf_object object, size_t size) {
    pf_run runs[64];
    pf_object objects[64];
    size_t run_count, count, index = 0;
    OK(pf_view_runs(view, runs, COUNT(runs), &run_count));
    OK(pf_view_objects(view, objects, COUNT(objects), &count));
    CHECK(run_count <= COUNT(runs) && count <= COUNT(objects));
    for (size_t run = 0; run < run_count; run++)
        for (size_t i = 0; i < runs[run].count; i++)
            if (objects[index++] == object) return (char *)runs[run].data + i * size;
    CHECK(index == count);
    return NULL;
}

static void write_stats(const pf_collection *in, pf_object object, int32_t hp, float speed) {
    pf_view *view = open_stats(in, PF_VIEW_WRITE);
    Stats *stats = slot_of(view, object, sizeof *stats);
    stats->hp = hp;
    stats->speed = speed;
    pf_view_free(view);
}

static void a_view_holds_just_the_live_components(Guards cast, const pf_collection *scene) {
    pf_object guards[4], own = create(scene, 0, "Own");
    add(scene, own, "Stats");
    OK(pf_prefab_instantiate(cast.guard, scene, 0, NULL, COUNT(guards), guards));
    set_hp(scene, guards[3], 3);
    OK(pf_object_destroy(scene, guards[1]));
    OK(pf_object_destroy(scene, at(scene, guards[2], "Arm")));
    pf_view *view = open_stats(scene, 0);
    pf_component components[8];
    pf_object objects[8];
    size_t count;
    OK(pf_view_components(view, components, COUNT(components), &count));
    OK(pf_view_objects(view, objects, COUNT(objects), NULL));
    CHECK(count == 6);
    for (size_t i = 0; i < count; i++) {
        const Stats *seen = slot_of(view, objects[i], sizeof *seen), copied = stats_of(scene, objects[i]);
        CHECK(components[i] == first(scene, objects[i], "Stats") && seen->hp == copied.hp);
        CHECK(seen->target == copied.target);
    }
    pf_view_free(view);
}

static void runtime_writes_last_until_an_edit_reaches_them(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_object other = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun");
    OK(pf_collection_save(scene, "level.scene", 0, NULL));
    uint64_t before = file_hash(scene);
    write_stats(scene, gun, 1, 2);
    CHECK(stats_of(scene, gun).hp == 1 && stats_of(scene, other).hp == 100);
    CHECK(file_hash(scene) == before && !is_unsaved(scene) && override_count(scene, 0) == 0);

    create(inside(cast.gun), root_of(cast.gun), "Grip");
    add(inside(cast.guard), part(cast.guard, "Arm"), "Stats");
    OK(pf_object_move(scene, gun, guard, 0));
    set_target(scene, gun, guard);
    CHECK(stats_of(scene, gun).hp == 1 && stats_of(scene, gun).speed == 2);
    set_hp(inside(cast.gun), root_of(cast.gun), 50);
    CHECK(stats_of(scene, gun).hp == 50 && stats_of(scene, gun).speed == 2);
    set_speed(scene, gun, 1.5f);
    CHECK(stats_of(scene, gun).speed == 1.5f);

    // An edit that a stronger layer hides does not reach the field.
    write_stats(scene, gun, 50, 7);
    set_speed(inside(cast.gun), root_of(cast.gun), 9);
    CHECK(stats_of(scene, gun).speed == 7);

    write_stats(inside(cast.gun), root_of(cast.gun), 4, 4);
    CHECK(stats_of(scene, other).hp == 50 && stats_of(scene, spawn(cast.gun, scene, 0)).hp == 50);
}

static void an_open_view_blocks_what_would_move_its_bytes(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0);
    pf_component stats = first(scene, guard, "Stats"), base = first(inside(cast.gun), root_of(cast.gun), "Stats");
    pf_view *view = open_stats(scene, PF_VIEW_WRITE), *second = open_stats(scene, 0);
    REFUSES(cast, pf_field_set_json(scene, stats, "hp", "1"), PF_ERROR_BUSY, "Stats");
    REFUSES(cast, pf_field_set_json(inside(cast.gun), base, "hp", "1"), PF_ERROR_BUSY, "Stats");
    REFUSES(cast, pf_object_destroy(scene, guard), PF_ERROR_BUSY, "view");
    REFUSES(cast, pf_prefab_instantiate(cast.gun, scene, 0, NULL, 1, NULL), PF_ERROR_BUSY, "view");
    REFUSES(cast, pf_object_create(inside(cast.gun), root_of(cast.gun), "Grip", NULL), PF_ERROR_BUSY, "view");

    // Other values, and other scenes, are free.
    set_x(scene, guard, 1);
    pf_collection *other;
    OK(pf_collection_create(cast.world.cache, &other));
    set_hp(other, spawn(cast.guard, other, 0), 1);
    pf_collection_free(other);

    pf_view_free(view);
    REFUSES(cast, pf_component_destroy(scene, stats), PF_ERROR_BUSY, "view");
    pf_view_free(second);
    OK(pf_component_destroy(scene, stats));
    FAILS(pf_view_open(scene, "Stats", 4, 0, &view), PF_ERROR_WRONG_TYPE, "Stats");
    FAILS(pf_view_open(scene, "Nothing", 4, 0, &view), PF_ERROR_NOT_FOUND, "Nothing");
}

static void capture_turns_runtime_writes_into_edits(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun"), hat = at(scene, guard, "Hat");
    OK(pf_collection_capture(scene, 0));
    CHECK(override_count(scene, 0) == 0);
    write_stats(scene, guard, 1, 1.5f);
    Stats stats = stats_of(scene, gun);
    stats.target = hat;
    OK(pf_value_from_text("Old Bess", &stats.title));
    OK(pf_component_set_runtime(scene, first(scene, gun, "Stats"), "Stats", &stats, sizeof stats));
    OK(pf_value_release(stats.title));

    pf_view *transforms, *visible;
    OK(pf_view_open(scene, "pf.Transform", sizeof(pf_transform), PF_VIEW_WRITE, &transforms));
    OK(pf_view_open(scene, "pf.Visible", 1, PF_VIEW_WRITE, &visible));
    ((pf_transform *)slot_of(transforms, hat, sizeof(pf_transform)))->translation[0] = 2;
    *(uint8_t *)slot_of(visible, hat, 1) = 0;
    pf_view_free(transforms);
    pf_view_free(visible);
    pf_transform moved = PF_TRANSFORM_IDENTITY;
    moved.translation[0] = 3;
    OK(pf_object_set_transform_runtime(scene, guard, &moved));
    pf_placed placed;
    OK(pf_collection_world(scene, hat, &placed, sizeof(pf_placed), 1, NULL));
    CHECK(placed.world.m[12] == 5 && !placed.shown && override_count(scene, 0) == 0);

    uint64_t before = looks(scene, 0);
    OK(pf_collection_capture(scene, guard));
    CHECK(override_count(scene, 0) == 1 && overrides(scene, stats_id(scene, guard), PF_ATTRIBUTE_FIELD, "hp"));
    OK(pf_collection_capture(scene, 0));
    CHECK(override_count(scene, 0) == 5 && looks(scene, 0) == before && equals_fresh_load(cast.world));

    pf_view *view = open_stats(scene, PF_VIEW_WRITE);
    ((Stats *)slot_of(view, guard, sizeof(Stats)))->title = 0xBADBADBAD;
    pf_view_free(view);
    before = file_hash(scene);
    FAILS(pf_collection_capture(scene, 0), PF_ERROR_BAD_HANDLE, "title");
    CHECK(file_hash(scene) == before);
}

int main(void) {
    const GuardTest tests[] = {a_view_holds_just_the_live_components, runtime_writes_last_until_an_edit_reaches_them,
                               an_open_view_blocks_what_would_move_its_bytes, capture_turns_runtime_writes_into_edits};
    return run_each(tests, COUNT(tests));
}
