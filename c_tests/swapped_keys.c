// Two prefabs swap their keys. Each key finds its new holder, and every file loads in any order.
#include "guards.h"

static void swap_keys(Guards cast) {
    OK(pf_prefab_set_key(cast.gun, "Spare:Key"));
    OK(pf_prefab_set_key(cast.guard, "Item:Gun"));
    OK(pf_prefab_set_key(cast.gun, "Actor:Guard"));
}

static void check_finds(const pf_cache *cache, const char *key, const char *shape) {
    pf_prefab *found = find_prefab(cache, key);
    SAME_TEXT(tree(inside(found), 0), shape);
    pf_prefab_free(found);
}

static void each_key_finds_its_new_holder_after_unloading(void) {
    Guards cast = open_guards();
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    swap_keys(cast);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_prefab_free(cast.gun);
    pf_prefab_free(cast.guard);
    for (size_t round = 0, unloaded; round < 2; round++) {
        OK(pf_cache_unload_unused(cast.world.cache, 0, &unloaded));
        CHECK(unloaded == 2);
        check_finds(cast.world.cache, "Actor:Guard", "Gun(Scope)");
        check_finds(cast.world.cache, "Item:Gun", "Guard(Arm(Gun(Scope)),Hat)");
    }
    cast.gun = cast.guard = NULL;
    close_guards(cast);
}

// The guard's file names the gun by the key that is now that of a variant of the guard.
static void a_key_that_leads_back_leaves_a_placeholder_until_its_prefab_loads(void) {
    Guards cast = open_guards();
    pf_prefab *captain = make_variant(cast.guard, cast.scene, "Actor:Captain");
    pf_buffer *files[3] = {saved(inside(cast.guard))};
    OK(pf_prefab_set_key(cast.gun, "Spare:Key"));
    OK(pf_prefab_set_key(captain, "Item:Gun"));
    files[1] = saved(inside(captain));
    files[2] = saved(inside(cast.gun));
    for (size_t start = 0; start < 2; start++) {
        World world = open_world(NULL);
        pf_prefab *first_loaded = load_prefab(world.cache, files[start]), *second;
        pf_report *report;
        const pf_buffer *file = files[1 - start];
        OK(pf_prefab_load_memory(world.cache, pf_buffer_data(file), pf_buffer_size(file), &second, &report));
        CHECK(strstr(entry_at(report, 0).message, "cannot stand in"));
        check_finds(world.cache, "Item:Gun", "Guard(Arm(Gun),Hat)");
        pf_prefab_free(load_prefab(world.cache, files[2]));
        check_finds(world.cache, "Item:Gun", "Guard(Arm(Gun(Scope)),Hat)");
        pf_report_free(report), pf_prefab_free(first_loaded), pf_prefab_free(second);
        close_world(world);
    }
    for (size_t i = 0; i < COUNT(files); i++) pf_buffer_free(files[i]);
    pf_prefab_free(captain);
    close_guards(cast);
}

// The guard's file names the gun by the key that is now that of an armory, and five such guards would not fit.
static void a_stand_in_gives_way_to_a_scene_that_it_would_make_too_large(void) {
    Guards cast = open_guards();
    pf_collection *squad, *loaded;
    pf_object armory = create(cast.scene, 0, "Armory");
    for (int i = 0; i < 10; i++) create(cast.scene, armory, "Rack");
    pf_prefab *large = make_prefab(cast.scene, armory, "Room:Armory");
    OK(pf_collection_create(cast.world.cache, &squad));
    for (int i = 0; i < 5; i++) spawn(cast.guard, squad, 0);
    OK(pf_prefab_set_key(cast.gun, "Spare:Key"));
    OK(pf_prefab_set_key(large, "Item:Gun"));
    pf_buffer *files[] = {saved(inside(large)), saved(inside(cast.guard)), saved(squad), saved(inside(cast.gun))};

    pf_limits limits = PF_INIT(pf_limits);
    pf_cache_options options = PF_INIT(pf_cache_options);
    limits.objects = 25;
    options.limits = &limits;
    World world = world_with(options);
    pf_prefab_free(load_prefab(world.cache, files[0]));
    pf_prefab_free(load_prefab(world.cache, files[1]));
    loaded = load_scene(world.cache, files[2]);
    SAME_TEXT(tree(loaded, at(loaded, 0, "Guard")), "Guard(Arm(Gun),Hat)");
    pf_prefab_free(load_prefab(world.cache, files[3]));
    SAME_TEXT(tree(loaded, at(loaded, 0, "Guard")), "Guard(Arm(Gun(Scope)),Hat)");

    for (size_t i = 0; i < COUNT(files); i++) pf_buffer_free(files[i]);
    pf_collection_free(loaded), pf_collection_free(squad), pf_prefab_free(large);
    close_world(world);
    close_guards(cast);
}

int main(void) {
    a_stand_in_gives_way_to_a_scene_that_it_would_make_too_large();
    each_key_finds_its_new_holder_after_unloading();
    a_key_that_leads_back_leaves_a_placeholder_until_its_prefab_loads();
    return 0;
}
