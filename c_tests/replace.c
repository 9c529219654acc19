// Replacing an instance's prefab, rebasing a variant, and copying a prefab.
#include "editing.h"

// A prefab made from scratch, so that only names can match it: Robot(Arm(Gun),Antenna), with Stats on the root.
static pf_prefab *make_robot(const pf_collection *workshop) {
    pf_object robot = create(workshop, 0, "Robot");
    create(workshop, create(workshop, robot, "Arm"), "Gun");
    create(workshop, robot, "Antenna");
    add(workshop, robot, "Stats");
    pf_prefab *prefab = make_prefab(workshop, robot, "Actor:Robot");
    OK(pf_object_destroy(workshop, robot));
    return prefab;
}

static void police_is_rebased_on_car(Guards cast, const pf_collection *scene) {
    pf_object made = create(scene, 0, "Vehicle");
    create(scene, made, "Radio");
    create(scene, made, "Seat");
    add(scene, made, "Stats");
    pf_prefab *vehicle = make_prefab(scene, made, "Car:Vehicle"), *police = make_variant(vehicle, scene, "Car:Police");
    const pf_collection *in = inside(police);
    OK(pf_object_destroy(in, part(police, "Radio")));
    set_speed(in, root_of(police), 9);
    pf_object patrol = spawn(police, scene, 0), seat = at(scene, patrol, "Seat");
    set_x(scene, seat, 1);
    pf_prefab *car = make_variant(vehicle, scene, "Car:Car");
    const uint64_t looked = looks(in, 0), in_scene = content_of(scene), base = content_of(inside(vehicle));

    UNDOABLE(cast.world.cache, in, pf_object_replace_prefab(in, root_of(police), car, NULL));
    CHECK(same_id(link_of(in, root_of(police)).resource_id, resource_of(car)));
    OK(pf_override_apply(in, stats_id(in, root_of(police)), PF_ATTRIBUTE_FIELD, "speed", car, NULL));
    CHECK(looks(in, 0) == looked && content_of(scene) == in_scene && content_of(inside(vehicle)) == base);
    CHECK(stats_of(inside(car), root_of(car)).speed == 9 && override_count(in, 0) == 1);
    CHECK(at(scene, patrol, "Seat") == seat && orphan_count(in, 0) == 0 && equals_fresh_load(cast.world));

    const uint64_t car_before = content_of(inside(car));
    FAILS(pf_object_replace_prefab(inside(car), root_of(car), police, NULL), PF_ERROR_CYCLE, "Car:Police");
    FAILS(pf_object_replace_prefab(inside(car), root_of(car), car, NULL), PF_ERROR_CYCLE, "Car:Car");
    CHECK(content_of(inside(car)) == car_before);
    pf_prefab_free(vehicle);
    pf_prefab_free(police);
    pf_prefab_free(car);
}

static void names_match_and_the_rest_comes_back(Guards cast, const pf_collection *scene) {
    pf_prefab *robot = make_robot(scene);
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), gun = at(scene, arm, "Gun");
    pf_object hat = at(scene, guard, "Hat"), watcher = create(scene, 0, "Watcher");
    add(scene, watcher, "Stats");
    set_target(scene, watcher, gun);
    set_hp(scene, guard, 7);
    set_x(scene, hat, 3);
    create(scene, hat, "Feather");
    OK(pf_object_move(scene, create(scene, guard, "Belt"), guard, hat));
    const uint64_t before = content_of(scene);
    const pf_uuid gun_id = id_of(scene, gun);

    pf_report *report;
    UNDOABLE(cast.world.cache, scene, pf_object_replace_prefab(scene, guard, robot, &report));
    SAME_TEXT(tree(scene, guard), "Robot(Arm(Gun),Belt,Antenna)");
    CHECK(count_entries(report, PF_ENTRY_ID_MAPPED) == 4 && count_entries(report, PF_ENTRY_MEMBER_LOST) == 3);
    CHECK(by_id(scene, gun_id) == gun && stats_of(scene, watcher).target == gun && stats_of(scene, guard).hp == 7);
    CHECK(!alive(scene, hat) && orphan_count(scene, 0) == 2 && equals_fresh_load(cast.world));
    OK(pf_object_replace_prefab(scene, guard, cast.guard, NULL));
    CHECK(content_of(scene) == before && at(scene, guard, "Arm/Gun") == gun);
    pf_report_free(report);
    pf_prefab_free(robot);
    remove("Actor/Robot.prefab");
}

static void open_and_closed_dependents_keep_their_overrides(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle;
    OK(pf_prefab_duplicate(cast.gun, "Item:Rifle", &rifle));
    OK(pf_object_set_name(inside(rifle), part(rifle, "Scope"), "Sight"));
    pf_prefab *sniper = make_variant(rifle, scene, "Item:Sniper");
    pf_object guard = spawn(cast.guard, scene, 0), scope = at(scene, guard, "Arm/Gun/Scope");
    set_x(scene, scope, 4);
    set_target(scene, guard, create(scene, scope, "Lens"));
    pf_buffer *closed = saved(scene);

    const pf_collection *base = inside(cast.guard);
    UNDOABLE(cast.world.cache, scene, pf_object_replace_prefab(base, part(cast.guard, "Arm/Gun"), sniper, NULL));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Sight(Lens))),Hat)");
    CHECK(at(scene, guard, "Arm/Gun/Sight") == scope && x_of(scene, scope) == 4 && orphan_count(scene, 0) == 0);
    pf_collection *opened = load_scene(cast.world.cache, closed);
    CHECK(content_of(opened) == content_of(scene) && equals_fresh_load(cast.world));
    pf_collection_free(opened);
    pf_buffer_free(closed);
    pf_prefab_free(sniper);
    pf_prefab_free(rifle);
}

static void namesakes_match_by_their_nearest_origin(Guards cast, const pf_collection *scene) {
    pf_object rack = create(scene, 0, "Rack"), second;
    spawn(cast.gun, scene, rack);
    second = spawn(cast.gun, scene, rack);
    pf_prefab *base = make_prefab(scene, rack, "Prop:Rack"), *single = make_variant(base, scene, "Prop:Single");
    OK(pf_object_destroy(inside(single), part(single, "Gun")));
    OK(pf_object_replace_prefab(scene, rack, single, NULL));
    CHECK(at(scene, rack, "Gun") == second && equals_fresh_load(cast.world));
    pf_prefab_free(base);
    pf_prefab_free(single);
}

static void a_placeholder_is_matched_by_its_labels(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm");
    set_hp(scene, guard, 7);
    set_x(scene, arm, 2);
    create(scene, at(scene, arm, "Gun"), "Strap");
    set_x(scene, at(scene, guard, "Hat"), 3);
    pf_buffer *file = saved(scene);
    World world = open_world(NULL);
    pf_prefab *robot = make_robot(world.scene);
    pf_collection *loaded = load_scene(world.cache, file);
    pf_object holder = at(loaded, 0, "Guard");
    REFUSES(cast, pf_object_replace_prefab(scene, guard, robot, NULL), PF_ERROR_BAD_HANDLE, "another cache");
    UNDOABLE(world.cache, loaded, pf_object_replace_prefab(loaded, holder, robot, NULL));
    SAME_TEXT(tree(loaded, 0), "Robot(Arm(Gun(Strap)),Antenna)");
    CHECK(stats_of(loaded, holder).hp == 7 && x_of(loaded, by_id(loaded, id_of(scene, arm))) == 2);
    CHECK(orphan_count(loaded, 0) == 1);
    pf_buffer_free(file);
    pf_prefab_free(robot);
    pf_collection_free(loaded);
    close_world(world);
}

static void only_an_instance_root_has_a_prefab_to_replace(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), own = create(scene, 0, "Own");
    REFUSES(cast, pf_object_replace_prefab(scene, own, cast.gun, NULL), PF_ERROR_REFUSED, "Own");
    REFUSES(cast, pf_object_replace_prefab(scene, at(scene, guard, "Arm"), cast.gun, NULL), PF_ERROR_REFUSED, "Arm");
    REFUSES(cast, pf_object_replace_prefab(scene, 0, cast.gun, NULL), PF_ERROR_BAD_HANDLE, "null");
    REFUSES(cast, pf_object_replace_prefab(scene, guard, NULL, NULL), PF_ERROR_INVALID_ARGUMENT, "prefab");
    const uint64_t before = state_of(cast);
    OK(pf_object_replace_prefab(scene, guard, cast.guard, NULL));
    CHECK(state_of(cast) == before);
}

static void a_copy_is_independent(Guards cast, const pf_collection *scene) {
    const pf_cache *cache = cast.world.cache;
    pf_prefab *copy, *found;
    OK(pf_prefab_set_key(cast.guard, "Actor:Sentry"));
    REFUSES(cast, pf_prefab_duplicate(cast.guard, "Item:Gun", &copy), PF_ERROR_CONFLICT, "Item:Gun");
    REFUSES(cast, pf_prefab_duplicate(cast.guard, "Actor:Twin", NULL), PF_ERROR_INVALID_ARGUMENT, "copy");
    OK(pf_history_set_limit(cache, 1 << 20));
    OK(pf_prefab_duplicate(cast.guard, "Actor:Twin", &copy));
    undo(cache);
    FAILS(pf_prefab_find(cache, NULL, "Actor:Twin", &found, NULL), PF_ERROR_NOT_FOUND, "Twin");
    redo(cache);
    CHECK(!same_id(resource_of(copy), resource_of(cast.guard)) && is_unsaved(inside(copy)));
    pf_buffer *file = saved(inside(copy));
    CHECK(!strstr(edited(file, "Twin", ""), "former_keys"));

    pf_object pair = create(scene, 0, "Pair");
    pf_prefab *both = make_prefab(scene, pair, "Actor:Pair");
    OK(pf_object_set_name(inside(copy), root_of(copy), "Twin"));
    spawn(cast.guard, inside(both), root_of(both));
    spawn(copy, inside(both), root_of(both));
    SAME_TEXT(tree(scene, 0), "Pair(Guard(Arm(Gun(Scope)),Hat),Twin(Arm(Gun(Scope)),Hat))");
    pf_object guns[] = {at(scene, pair, "Guard/Arm/Gun"), at(scene, pair, "Twin/Arm/Gun")};
    CHECK(stats_of(scene, at(scene, pair, "Guard")).target == guns[0]);
    CHECK(stats_of(scene, at(scene, pair, "Twin")).target == guns[1]);
    CHECK(!same_id(id_of(scene, guns[0]), id_of(scene, guns[1])) && equals_fresh_load(cast.world));
    pf_buffer_free(file);
    pf_prefab_free(both);
    pf_prefab_free(copy);
}

// The file is as a replacement and a new variant can leave it, while the prefab that brings the hat is missing.
static void a_member_that_derives_a_pinned_uuid_gets_another(Guards cast, const pf_collection *scene) {
    char file[1024], text[4][40];
    pf_object guard = spawn(cast.guard, scene, 0);
    const pf_uuid taken = id_of(scene, at(scene, guard, "Hat"));
    const pf_uuid ids[] = {id_of(scene, guard), resource_of(cast.guard),
                           id_of(inside(cast.guard), part(cast.guard, "Arm")), taken};
    for (size_t i = 0; i < COUNT(ids); i++) OK(pf_uuid_format(ids[i], text[i], sizeof text[i], NULL));
    snprintf(file, sizeof file,
             "{\"prefabric\": \"scene\", \"format\": 1, \"id\": \"11111111-1111-4111-8111-111111111111\", \"objects\": "
             "[{\"id\": \"%s\", \"prefab\": {\"id\": \"%s\", \"key\": \"Actor:Guard\"}, \"pins\": {\"%s\": \"%s\"}}]}",
             text[0], text[1], text[2], text[3]);
    pf_uuid hats[2];
    for (size_t i = 0; i < COUNT(hats); i++) {
        pf_collection *loaded;
        OK(pf_collection_load_memory(cast.world.cache, file, strlen(file), &loaded, NULL));
        CHECK(same_id(id_of(loaded, at(loaded, 0, "Guard/Arm")), taken));
        hats[i] = id_of(loaded, at(loaded, 0, "Guard/Hat"));
        pf_collection_free(loaded);
    }
    CHECK(!same_id(hats[0], taken) && same_id(hats[0], hats[1]));
}

int main(void) {
    const GuardTest tests[] = {a_member_that_derives_a_pinned_uuid_gets_another,
                               police_is_rebased_on_car,
                               names_match_and_the_rest_comes_back,
                               open_and_closed_dependents_keep_their_overrides,
                               namesakes_match_by_their_nearest_origin,
                               a_placeholder_is_matched_by_its_labels,
                               only_an_instance_root_has_a_prefab_to_replace,
                               a_copy_is_independent};
    return run_each(tests, COUNT(tests));
}
