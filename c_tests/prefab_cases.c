// Faults that users of other prefab systems report, about prefabs and identity.
#include "guards.h"

static void closed_variant_survives_a_rename_in_its_base(void) {
    Guards cast = open_guards();
    pf_prefab *knight = make_variant(cast.guard, cast.scene, "Actor:Knight");
    set_x(inside(knight), part(knight, "Arm"), 3);
    create(inside(knight), part(knight, "Arm"), "Sword");
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_prefab_free(knight);
    size_t unloaded;
    OK(pf_cache_unload_unused(cast.world.cache, 0, &unloaded));
    CHECK(unloaded == 1);

    OK(pf_object_set_name(inside(cast.guard), part(cast.guard, "Arm"), "Limb"));
    knight = find_prefab(cast.world.cache, "Actor:Knight");
    SAME_TEXT(tree(inside(knight), 0), "Guard(Limb(Gun(Scope),Sword),Hat)");
    CHECK(x_of(inside(knight), part(knight, "Limb")) == 3 && !is_unsaved(inside(knight)));
    pf_prefab_free(knight);
    remove("Actor/Knight.prefab");
    close_guards(cast);
}

static void reference_follows_a_renamed_and_moved_member(void) {
    Guards cast = open_guards();
    pf_object guard = spawn(cast.guard, cast.scene, 0), gun = at(cast.scene, guard, "Arm/Gun");
    pf_object scope = at(cast.scene, gun, "Scope");
    set_target(cast.scene, guard, scope);
    OK(pf_object_set_name(inside(cast.gun), part(cast.gun, "Scope"), "Sight"));
    OK(pf_object_move(inside(cast.guard), part(cast.guard, "Arm/Gun"), part(cast.guard, "Hat"), 0));
    CHECK(stats_of(cast.scene, guard).target == scope && at(cast.scene, guard, "Hat/Gun/Sight") == scope);
    CHECK(equals_fresh_load(cast.world));
    close_guards(cast);
}

static void removing_what_the_prefab_then_deletes_is_harmless(void) {
    Guards cast = open_guards();
    pf_object gun = spawn(cast.gun, cast.scene, 0);
    OK(pf_component_destroy(cast.scene, first(cast.scene, gun, "Stats")));
    OK(pf_component_destroy(inside(cast.gun), first(inside(cast.gun), root_of(cast.gun), "Stats")));
    CHECK(!first(cast.scene, gun, NULL) && override_count(cast.scene, 0) == 0);
    CHECK(orphan_count(cast.scene, 0) == 1 && orphan_count(cast.scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 1);
    CHECK(equals_fresh_load(cast.world));
    close_guards(cast);
}

static void a_copy_and_its_original_keep_their_own_references(void) {
    World world = open_world(NULL);
    const pf_collection *scene = world.scene;
    pf_object room = create(scene, 0, "R"), p = create(scene, room, "P"), q, lever = create(scene, p, "Switch");
    add(scene, lever, "Stats");
    set_target(scene, lever, create(scene, p, "Lamp"));
    OK(pf_object_duplicate(scene, p, scene, room, &q));
    OK(pf_object_set_name(scene, q, "Q"));
    pf_prefab_free(make_prefab(scene, p, "Room:P"));
    pf_prefab_free(make_prefab(scene, q, "Room:Q"));
    pf_prefab *both = make_prefab(scene, room, "Room:R");
    pf_object rooms[] = {room, spawn(both, scene, 0)}, objects[14];
    for (size_t i = 0; i < 2; i++) {
        CHECK(stats_of(scene, at(scene, rooms[i], "P/Switch")).target == at(scene, rooms[i], "P/Lamp"));
        CHECK(stats_of(scene, at(scene, rooms[i], "Q/Switch")).target == at(scene, rooms[i], "Q/Lamp"));
    }
    size_t count;
    OK(pf_collection_objects(scene, 0, objects, COUNT(objects), &count));
    CHECK(count == 14);
    for (size_t i = 0; i < count; i++) CHECK(by_id(scene, id_of(scene, objects[i])) == objects[i]);
    pf_prefab_free(both);
    close_world(world);
}

static void a_file_copied_by_hand_names_both_files(void) {
    Guards cast = open_guards();
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_buffer *file = saved(inside(cast.gun));
    write_file("Copy.prefab", pf_buffer_data(file), pf_buffer_size(file));
    pf_buffer_free(file);
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = ".";
    pf_cache *cache;
    pf_prefab *copy;
    pf_report *report;
    OK(pf_cache_create(cast.world.types, &options, &cache, &report));
    pf_entry warning = PF_INIT(pf_entry);
    OK(pf_report_entry(report, 0, &warning));
    CHECK(strstr(warning.message, "Copy.prefab") && strstr(warning.message, "Gun.prefab"));
    pf_report_free(report);
    pf_cache_free(cache);
    REFUSES(cast, pf_prefab_load(cast.world.cache, "Copy.prefab", &copy, NULL), PF_ERROR_CONFLICT, "Copy.prefab");
    CHECK(strstr(pf_last_error(), "Gun.prefab"));
    remove("Copy.prefab");
    close_guards(cast);
}

static void an_untouched_instance_gains_no_overrides(void) {
    Guards cast = open_guards();
    pf_object guard = spawn(cast.guard, cast.scene, 0);
    uint64_t before = file_hash(cast.scene);
    set_hp(inside(cast.guard), root_of(cast.guard), 5);
    create(inside(cast.gun), root_of(cast.gun), "Grip");
    typedef struct Stats {
        int32_t hp, armour;
        pf_handle target;
        pf_value title;
        float speed;
    } Stats;
    const Stats defaults = {100, 7, 0, 0, 1.5f};
    const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD(Stats, armour, "i32"),
                                   PF_FIELD(Stats, target, "ref"), PF_FIELD(Stats, title, "string"),
                                   PF_FIELD(Stats, speed, "f32")};
    const pf_type_def grown = PF_STRUCT(Stats, fields, &defaults);
    OK(pf_types_redefine(cast.world.types, &grown, 1, NULL));
    SAME_TEXT(json_of(cast.scene, first(cast.scene, guard, "Stats"), "armour"), "7");
    SAME_TEXT(json_of(cast.scene, first(cast.scene, guard, "Stats"), "hp"), "5");
    CHECK(override_count(cast.scene, 0) == 0 && file_hash(cast.scene) == before && equals_fresh_load(cast.world));
    close_guards(cast);
}

static void an_edit_reaches_through_nesting_and_a_variant(void) {
    Guards cast = open_guards();
    pf_prefab *knight = make_variant(cast.guard, cast.scene, "Actor:Knight");
    pf_object gun = at(cast.scene, spawn(knight, cast.scene, 0), "Arm/Gun");
    create(inside(cast.gun), root_of(cast.gun), "Grip");
    set_hp(inside(cast.gun), root_of(cast.gun), 9);
    SAME_TEXT(tree(cast.scene, 0), "Guard(Arm(Gun(Scope,Grip)),Hat)");
    CHECK(stats_of(cast.scene, gun).hp == 9 && equals_fresh_load(cast.world));
    pf_prefab_free(knight);
    remove("Actor/Knight.prefab");
    close_guards(cast);
}

static void editing_between_two_spawns_doubles_nothing(void) {
    World world = open_world(NULL);
    const pf_collection *scene = world.scene;
    pf_object early = create(scene, 0, "Ship"), turret = create(scene, early, "Turret");
    pf_prefab *cannon = make_prefab(scene, create(scene, turret, "Cannon"), "Part:Cannon");
    spawn(cannon, scene, turret);
    pf_prefab_free(make_prefab(scene, turret, "Part:Turret"));
    pf_prefab *ship = make_prefab(scene, early, "Actor:Ship");
    pf_object ships[3] = {early, spawn(ship, scene, 0), 0};
    add(inside(ship), root_of(ship), "Stats");
    ships[2] = spawn(ship, scene, 0);
    for (size_t i = 0; i < COUNT(ships); i++) {
        size_t count;
        OK(pf_object_components(scene, ships[i], "Stats", NULL, 0, &count));
        CHECK(count == 1);
        SAME_TEXT(tree(scene, ships[i]), "Ship(Turret(Cannon,Cannon))");
    }
    pf_prefab_free(cannon);
    pf_prefab_free(ship);
    close_world(world);
}

static void revert_all_and_apply_all_leave_the_placement(void) {
    Guards cast = open_guards();
    pf_object gun = spawn(cast.gun, cast.scene, 0);
    set_x(cast.scene, gun, 5);
    set_hp(cast.scene, gun, 1);
    OK(pf_override_revert_all(cast.scene, gun));
    CHECK(x_of(cast.scene, gun) == 5 && stats_of(cast.scene, gun).hp == 100);
    set_hp(cast.scene, gun, 2);
    OK(pf_override_apply_all(cast.scene, gun, NULL, NULL));
    CHECK(x_of(cast.scene, gun) == 5 && x_of(inside(cast.gun), root_of(cast.gun)) == 0);
    CHECK(stats_of(inside(cast.gun), root_of(cast.gun)).hp == 2);
    close_guards(cast);
}

static void a_shared_array_is_edited_in_one_instance_only(void) {
    typedef struct Loot {
        pf_value items;
    } Loot;
    const pf_field_def fields[] = {PF_FIELD(Loot, items, "array<i32>")};
    const pf_type_def loot = PF_STRUCT(Loot, fields, NULL);
    Guards cast = open_guards();
    const pf_collection *scene = cast.scene;
    OK(pf_types_define(cast.world.types, &loot, 1));
    OK(pf_field_set_json(inside(cast.gun), add(inside(cast.gun), root_of(cast.gun), "Loot"), "items", "[1]"));
    pf_object edited = spawn(cast.gun, scene, 0), second = spawn(cast.gun, scene, 0);
    OK(pf_field_insert(scene, first(scene, edited, "Loot"), "items", 1));
    pf_object third = spawn(cast.gun, scene, 0);
    SAME_TEXT(json_of(scene, first(scene, edited, "Loot"), "items"), "[1, 0]");
    SAME_TEXT(json_of(scene, first(scene, second, "Loot"), "items"), "[1]");
    SAME_TEXT(json_of(scene, first(scene, third, "Loot"), "items"), "[1]");
    close_guards(cast);
}

static void references_to_an_unsaved_object_stay_null(void) {
    Guards cast = open_guards();
    const pf_collection *scene = cast.scene;
    pf_object helper = create(scene, 0, "Helper"), own = create(scene, 0, "Own"), gun = spawn(cast.gun, scene, 0);
    add(scene, own, "Stats");
    set_target(scene, own, helper);
    set_target(scene, gun, helper);
    OK(pf_object_set_do_not_save(scene, helper, 1));
    pf_buffer *file = saved(scene);
    pf_collection *loaded = load_scene(cast.world.cache, file);
    SAME_TEXT(tree(loaded, 0), "Own,Gun(Scope)");
    for (int i = 0; i < 50; i++) {
        CHECK(!stats_of(loaded, at(loaded, 0, "Own")).target && !stats_of(loaded, at(loaded, 0, "Gun")).target);
        add(loaded, create(loaded, 0, "Helper"), "Stats");
        spawn(cast.guard, loaded, 0);
    }
    pf_buffer_free(file);
    pf_collection_free(loaded);
    close_guards(cast);
}

int main(void) {
    closed_variant_survives_a_rename_in_its_base();
    reference_follows_a_renamed_and_moved_member();
    removing_what_the_prefab_then_deletes_is_harmless();
    a_copy_and_its_original_keep_their_own_references();
    a_file_copied_by_hand_names_both_files();
    an_untouched_instance_gains_no_overrides();
    an_edit_reaches_through_nesting_and_a_variant();
    editing_between_two_spawns_doubles_nothing();
    revert_all_and_apply_all_leave_the_placement();
    a_shared_array_is_edited_in_one_instance_only();
    references_to_an_unsaved_object_stay_null();
    return 0;
}
