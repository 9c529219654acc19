// Nothing is dropped: dormant overrides, bad parents, missing prefabs in any load order, and unknown types.
#include "editing.h"

static void overrides_sleep_while_their_member_is_gone(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), scope = at(scene, guard, "Arm/Gun/Scope");
    pf_object lens = create(scene, scope, "Lens");
    set_x(scene, scope, 2);
    set_target(scene, guard, lens);
    const uint64_t looked = looks(scene, 0);
    pf_uuid in_guard = id_of(inside(cast.guard), part(cast.guard, "Arm/Gun/Scope"));
    OK(pf_object_destroy(inside(cast.guard), part(cast.guard, "Arm/Gun/Scope")));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun),Hat)");
    CHECK(!alive(scene, lens) && !stats_of(scene, guard).target);
    CHECK(orphan_count(scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 2 && equals_fresh_load(cast.world));

    // They outlast a save, and an apply-all and a revert-all around them.
    pf_buffer *file = saved(scene);
    pf_collection *loaded = load_scene(cast.world.cache, file);
    OK(pf_override_revert_all(scene, at(scene, guard, "Arm")));
    set_x(scene, at(scene, guard, "Arm"), 0);
    OK(pf_override_apply_all(scene, at(scene, guard, "Arm"), NULL, NULL));
    OK(pf_override_revert(inside(cast.guard), in_guard, PF_ATTRIBUTE_REMOVED, NULL));
    CHECK(looks(scene, 0) == looked && looks(loaded, 0) == looked && orphan_count(scene, 0) == 0);
    CHECK(stats_of(scene, guard).target == lens);
    pf_buffer_free(file);
    pf_collection_free(loaded);
}

static void a_bad_parent_gives_way_to_the_inherited_one(Guards cast, const pf_collection *scene) {
    const pf_collection *base = inside(cast.guard);
    pf_object guard = spawn(cast.guard, scene, 0);
    OK(pf_object_move(scene, at(scene, guard, "Arm"), at(scene, guard, "Hat"), 0));
    OK(pf_object_move(base, part(cast.guard, "Hat"), part(cast.guard, "Arm"), 0));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope),Hat))");
    CHECK(orphan_count(scene, PF_ENTRY_ORPHAN_BAD_PARENT) == 1 && equals_fresh_load(cast.world));
    OK(pf_object_move(base, part(cast.guard, "Arm/Hat"), root_of(cast.guard), 0));
    SAME_TEXT(tree(scene, 0), "Guard(Hat(Arm(Gun(Scope))))");
    OK(pf_object_destroy(base, part(cast.guard, "Hat")));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope)))");
    CHECK(orphan_count(scene, PF_ENTRY_ORPHAN_BAD_PARENT) == 1 && equals_fresh_load(cast.world));
}

static void load_order_never_matters(Guards cast, const pf_collection *scene) {
    pf_prefab *knight = make_variant(cast.guard, scene, "Actor:Knight");
    create(inside(knight), part(knight, "Arm/Gun/Scope"), "Lens");
    pf_object root = spawn(knight, scene, 0), gun = at(scene, root, "Arm/Gun");
    set_hp(scene, gun, 5);
    set_target(scene, root, at(scene, gun, "Scope/Lens"));
    OK(pf_object_destroy(scene, at(scene, root, "Hat")));
    spawn(cast.gun, scene, gun);
    pf_buffer *files[] = {saved(inside(cast.gun)), saved(inside(cast.guard)), saved(inside(knight)), saved(scene)};

    // Each base-4 number whose digits differ is an order of the four files.
    int orders = 0;
    for (unsigned order = 0; order < 256; order++) {
        if ((1 << (order & 3) | 1 << (order >> 2 & 3) | 1 << (order >> 4 & 3) | 1 << (order >> 6)) != 15) continue;
        World world = open_world(NULL);
        pf_collection *loaded = NULL;
        for (unsigned step = 0; step < 4; step++) {
            unsigned next = order >> 2 * step & 3;
            if (next == 3) loaded = load_scene(world.cache, files[next]);
            else pf_prefab_free(load_prefab(world.cache, files[next]));
            CHECK(!loaded || (file_hash(loaded) == file_hash(scene) && !is_unsaved(loaded)));
        }
        CHECK(looks(loaded, 0) == looks(scene, 0) && orphan_count(loaded, 0) == 0);
        pf_collection_free(loaded);
        close_world(world);
        orders++;
    }
    CHECK(orders == 24);
    for (size_t i = 0; i < COUNT(files); i++) pf_buffer_free(files[i]);
    pf_prefab_free(knight);
}

static void a_placeholder_can_be_worked_with(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0), copy;
    set_x(scene, gun, 5);
    set_hp(scene, gun, 1);
    pf_buffer *file = saved(scene), *gun_file = saved(inside(cast.gun));
    World world = open_world(NULL);
    pf_collection *loaded;
    pf_report *report;
    OK(pf_collection_load_memory(world.cache, pf_buffer_data(file), pf_buffer_size(file), &loaded, &report));
    CHECK(pf_report_count(report) == 1 && strstr(entry_at(report, 0).message, "Item:Gun"));
    pf_report_free(report);
    SAME_TEXT(tree(loaded, 0), "Gun");
    pf_object holder = by_id(loaded, id_of(scene, gun));
    CHECK(flags_of(loaded, holder) & PF_OBJECT_PLACEHOLDER && x_of(loaded, holder) == 5);
    OK(pf_orphan_list(loaded, &report));
    pf_entry entry = entry_at(report, 0);
    CHECK(entry.kind == PF_ENTRY_ORPHAN_MISSING_PREFAB && entry.handle == holder);
    CHECK(same_id(entry.other, resource_of(cast.gun)) && strcmp(entry.path, "Item:Gun") == 0);
    pf_report_free(report);
    FAILS(pf_object_unpack(loaded, holder, 0), PF_ERROR_REFUSED, "Gun");
    FAILS(pf_override_apply_all(loaded, holder, NULL, NULL), PF_ERROR_REFUSED, "Gun");

    // Its overrides travel with a copy, and into a new prefab.
    pf_object rack = create(loaded, 0, "Rack");
    OK(pf_object_duplicate(loaded, holder, loaded, rack, &copy));
    pf_prefab *prefab = make_prefab(loaded, rack, "Prop:Rack");
    pf_object second = spawn(prefab, loaded, 0);
    pf_prefab_free(load_prefab(world.cache, gun_file));
    SAME_TEXT(tree(loaded, 0), "Gun(Scope),Rack(Gun(Scope)),Rack(Gun(Scope))");
    CHECK(!(flags_of(loaded, holder) & PF_OBJECT_PLACEHOLDER) && stats_of(loaded, holder).hp == 1);
    CHECK(stats_of(loaded, copy).hp == 1 && stats_of(loaded, at(loaded, second, "Gun")).hp == 1);
    pf_prefab_free(prefab);
    pf_buffer_free(file);
    pf_buffer_free(gun_file);
    pf_collection_free(loaded);
    close_world(world);
}

static void an_unknown_type_is_carried(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), own = create(scene, 0, "Own");
    add(scene, own, "Stats");
    set_target(scene, own, guard);
    set_hp(scene, guard, 1);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_types *types;
    pf_cache *cache;
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = ".";
    OK(pf_types_create(&types));
    OK(pf_cache_create(types, &options, &cache, NULL));
    pf_buffer *file = saved(scene);
    pf_collection *loaded = load_scene(cache, file);
    CHECK(orphan_count(loaded, PF_ENTRY_ORPHAN_UNKNOWN_TYPE) == 2 && file_hash(loaded) == file_hash(scene));
    Stats stats;
    pf_component unknown = by_id(loaded, stats_id(scene, own));
    FAILS(pf_component_get(loaded, unknown, "Stats", &stats, sizeof stats), PF_ERROR_NOT_FOUND, "Stats");
    define_stats(types);
    CHECK(looks(loaded, 0) == looks(scene, 0) && orphan_count(loaded, 0) == 0);
    pf_buffer_free(file);
    pf_collection_free(loaded);
    pf_cache_free(cache);
    pf_types_free(types);
}

static void overrides_of_two_layers_outlast_unpacking_around_a_missing_prefab(Guards cast, const pf_collection *scene) {
    pf_prefab *squad = make_variant(cast.guard, scene, "Actor:Squad"), *army = make_variant(squad, scene, "Actor:Army");
    set_speed(inside(squad), part(squad, "Arm/Gun"), 9);
    set_hp(scene, at(scene, spawn(army, scene, 0), "Arm/Gun"), 3);
    pf_buffer *files[] = {saved(inside(cast.guard)), saved(inside(squad)), saved(inside(army)), saved(inside(cast.gun))};
    pf_buffer *level = saved(scene);
    pf_prefab *loaded[4];
    World other = open_world(NULL);
    for (size_t i = 0; i < 3; i++)
        OK(pf_prefab_load_memory(other.cache, pf_buffer_data(files[i]), pf_buffer_size(files[i]), &loaded[i], NULL));
    pf_collection *copy = load_scene(other.cache, level);
    OK(pf_object_unpack(inside(loaded[1]), root_of(loaded[1]), 0));
    OK(pf_object_unpack(copy, at(copy, 0, "Guard"), PF_UNPACK_COMPLETELY));
    OK(pf_prefab_load_memory(other.cache, pf_buffer_data(files[3]), pf_buffer_size(files[3]), &loaded[3], NULL));
    Stats gun = stats_of(copy, at(copy, 0, "Guard/Arm/Gun"));
    CHECK(gun.hp == 3 && gun.speed == 9);
    for (size_t i = 0; i < 4; i++) pf_buffer_free(files[i]), pf_prefab_free(loaded[i]);
    pf_buffer_free(level), pf_collection_free(copy), pf_prefab_free(squad), pf_prefab_free(army);
    close_world(other);
}

static void a_placeholder_cannot_go_into_the_prefab_that_it_waits_for(Guards cast, const pf_collection *scene) {
    pf_buffer *file = saved(inside(cast.guard));
    World other = open_world(NULL);
    pf_prefab *guard = load_prefab(other.cache, file), *made;
    create(inside(guard), part(guard, "Arm/Gun"), "Strap");
    FAILS(pf_prefab_create(inside(guard), part(guard, "Arm"), "Item:Gun", &made, NULL), PF_ERROR_CYCLE, "Item:Gun");
    SAME_TEXT(tree(inside(guard), 0), "Guard(Arm(Gun(Strap)),Hat)");
    CHECK(orphan_count(inside(guard), PF_ENTRY_ORPHAN_MISSING_PREFAB) == 1 && orphan_count(scene, 0) == 0);
    pf_buffer_free(file), pf_prefab_free(guard);
    close_world(other);
}

static int holds(const pf_collection *in, const char *text) {
    pf_buffer *file = saved(in);
    int found = strstr(edited(file, "{", "{"), text) != NULL;
    pf_buffer_free(file);
    return found;
}

// A hand-edited file may give a component an object's attributes, or an object a component's fields.
static void an_override_of_the_wrong_kind_is_kept(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), hat = at(scene, guard, "Hat");
    pf_component stats = first(scene, guard, "Stats");
    set_hp(scene, at(scene, guard, "Arm/Gun"), 5);
    const struct {
        pf_handle target;
        const char *rest;
    } cases[] = {{stats, "\"name\": \"Odd\""}, {hat, "\"type\": \"Stats\", \"fields\": {\"Odd\": 1}"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char id[40], entry[200];
        OK(pf_uuid_format(id_of(scene, cases[i].target), id, sizeof id, NULL));
        snprintf(entry, sizeof entry, "\"objects\": [{\"target\": \"%s\", %s},", id, cases[i].rest);
        pf_collection *loaded = load_edited(cast.world.cache, scene, "\"objects\": [", entry);
        CHECK(looks(loaded, 0) == looks(scene, 0) && holds(loaded, "Odd") && orphan_count(loaded, 0) == 1);
        set_hp(loaded, at(loaded, 0, "Guard"), 7);
        set_x(loaded, at(loaded, 0, "Guard/Hat"), 3);
        pf_buffer *file = saved(loaded);
        pf_collection *again = load_scene(cast.world.cache, file);
        CHECK(stats_of(again, at(again, 0, "Guard")).hp == 7 && looks(again, 0) == looks(loaded, 0));
        CHECK(holds(again, "Odd"));
        pf_buffer_free(file), pf_collection_free(again), pf_collection_free(loaded);
    }
}

int main(void) {
    const GuardTest tests[] = {overrides_sleep_while_their_member_is_gone, a_bad_parent_gives_way_to_the_inherited_one,
                               an_override_of_the_wrong_kind_is_kept,
                               load_order_never_matters, a_placeholder_can_be_worked_with, an_unknown_type_is_carried,
                               overrides_of_two_layers_outlast_unpacking_around_a_missing_prefab,
                               a_placeholder_cannot_go_into_the_prefab_that_it_waits_for};
    return run_each(tests, COUNT(tests));
}
