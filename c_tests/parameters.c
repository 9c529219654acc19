// Parameters and public names.
#include "prefab_features.h"

// The gun exposes its hp as "damage", and the guard's "power" drives that and its own hp.
static void wire(Guards cast) {
    expose(cast.gun, "damage", root_of(cast.gun), "hp");
    expose(cast.guard, "power", root_of(cast.guard), "hp");
    OK(pf_prefab_expose(cast.guard, "power", part(cast.guard, "Arm/Gun"), "damage"));
}

static void one_value_drives_fields_at_any_depth(Guards cast, const pf_collection *scene) {
    wire(cast);
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    SAME_TEXT(json_of(scene, guard, "parameters.power"), "100");
    listen_to(scene);
    UNDOABLE(cast.world.cache, scene, pf_field_set_json(scene, guard, "parameters.power", "7"));
    CHECK(was_told(scene, first(scene, gun, "Stats"), PF_EVENT_VALUE));
    CHECK(stats_of(scene, guard).hp == 7 && stats_of(scene, gun).hp == 7 && override_count(scene, 0) == 1);
    CHECK(overrides(scene, id_of(scene, guard), PF_ATTRIBUTE_FIELD, "parameters:power") &&
          equals_fresh_load(cast.world));

    set_hp(scene, gun, 9);
    set_json(scene, guard, "parameters.power", "8");
    CHECK(stats_of(scene, guard).hp == 8 && stats_of(scene, gun).hp == 9);
    OK(pf_override_revert(scene, stats_id(scene, gun), PF_ATTRIBUTE_FIELD, "hp"));
    CHECK(stats_of(scene, gun).hp == 8);
    OK(pf_override_revert(scene, id_of(scene, guard), PF_ATTRIBUTE_FIELD, "parameters.power"));
    CHECK(stats_of(scene, gun).hp == 100 && override_count(scene, 0) == 0);
}

static void a_closed_level_follows_rewiring_and_renaming(Guards cast, const pf_collection *scene) {
    expose(cast.guard, "power", root_of(cast.guard), "hp");
    set_json(scene, spawn(cast.guard, scene, 0), "parameters.power", "7");
    pf_buffer *file = saved(scene);
    OK(pf_prefab_unexpose(cast.guard, "power", 0, NULL));
    CHECK(hp_of(scene, 0, "Guard") == 100 && orphan_count(scene, PF_ENTRY_ORPHAN_UNKNOWN_FIELD) == 1);

    expose(cast.guard, "power", part(cast.guard, "Arm/Gun"), "hp");
    OK(pf_prefab_rename_parameter(cast.guard, "power", "might"));
    expose(cast.guard, "power", root_of(cast.guard), "hp");
    pf_collection *level = load_scene(cast.world.cache, file);
    CHECK(hp_of(level, 0, "Guard") == 100 && hp_of(level, 0, "Guard/Arm/Gun") == 7 && orphan_count(level, 0) == 0);
    SAME_TEXT(json_of(level, at(level, 0, "Guard"), "parameters.might"), "7");
    pf_collection_free(level), pf_buffer_free(file);
}

static void they_are_given_at_spawn_and_saved_in_a_game(Guards cast, const pf_collection *scene) {
    pf_make_options options = PF_INIT(pf_make_options);
    pf_object guard;
    wire(cast);
    pf_buffer *level = saved(scene);
    OK(pf_game_start(scene, NULL));
    options.prefab = cast.guard, options.parameters_json = "{\"power\": 3}";
    OK(pf_collection_make(scene, &options, &guard));
    options.parameters_json = "{\"powre\": 3}";
    REFUSES(cast, pf_collection_make(scene, &options, NULL), PF_ERROR_NOT_FOUND, "powre");
    options.parameters_json = "{\"power\": \"high\"}";
    REFUSES(cast, pf_collection_make(scene, &options, NULL), PF_ERROR_WRONG_TYPE, "power");
    pf_collection *game = resumed(cast.world.cache, level, scene);
    CHECK(hp_of(game, 0, "Guard/Arm/Gun") == 3 && looks(game, 0) == looks(scene, 0));
    pf_collection_free(game), pf_buffer_free(level);
}

static void applying_and_unpacking_keep_the_values(Guards cast, const pf_collection *scene) {
    wire(cast);
    pf_object applied = spawn(cast.guard, scene, 0), unpacked = spawn(cast.guard, scene, 0);
    set_json(scene, applied, "parameters.power", "7");
    set_json(scene, unpacked, "parameters.power", "8");
    uint64_t before = looks(scene, 0);
    OK(pf_object_unpack(scene, unpacked, 0));
    OK(pf_override_apply_all(scene, applied, NULL, NULL));
    CHECK(looks(scene, 0) == before && override_count(scene, applied) == 0 && orphan_count(scene, 0) == 0);
    CHECK(hp_of(inside(cast.guard), 0, "Guard/Arm/Gun") == 7 && hp_of(inside(cast.gun), 0, "Gun") == 100);
}

static void they_are_listed_with_the_public_names(Guards cast, const pf_collection *scene) {
    pf_exposed all[4];
    pf_handle found;
    size_t count;
    wire(cast);
    OK(pf_prefab_expose(cast.guard, "muzzle", part(cast.guard, "Arm/Gun/Scope"), NULL));
    pf_object guard = spawn(cast.guard, scene, 0), scope = at(scene, guard, "Arm/Gun/Scope");
    OK(pf_object_exposed(scene, guard, all, sizeof all[0], COUNT(all), &count));
    CHECK(count == 3 && all[0].thing == first(scene, guard, "Stats") && all[2].thing == scope && !all[2].path);
    SAME_TEXT(all[1].name, "power"), SAME_TEXT(all[1].path, "hp"), SAME_TEXT(all[2].name, "muzzle");

    OK(pf_object_set_name(inside(cast.gun), part(cast.gun, "Scope"), "Sight"));
    OK(pf_object_find_public(scene, guard, "muzzle", &found));
    CHECK(found == scope);
    OK(pf_object_destroy(scene, scope));
    OK(pf_object_find_public(scene, guard, "muzzle", &found));
    CHECK(found == 0);
}

static void a_tool_without_the_types_prunes_none(Guards cast, const pf_collection *scene) {
    pf_cache_options options = PF_INIT(pf_cache_options);
    World tool;
    wire(cast);
    set_json(scene, spawn(cast.guard, scene, 0), "parameters.power", "7");
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_buffer *level = saved(scene);
    options.folder = ".";
    OK(pf_types_create(&tool.types));
    OK(pf_cache_create(tool.types, &options, &tool.cache, NULL));
    tool.scene = load_scene(tool.cache, level);
    pf_prefab *guard = find_prefab(tool.cache, "Actor:Guard");
    OK(pf_orphan_prune_all(tool.scene, 0, NULL));
    OK(pf_orphan_prune_all(inside(guard), 0, NULL));
    FAILS(pf_object_unpack(tool.scene, at(tool.scene, 0, "Guard"), 0), PF_ERROR_REFUSED, "a parameter may drive");
    define_stats(tool.types);
    CHECK(hp_of(tool.scene, 0, "Guard/Arm/Gun") == 7);
    pf_prefab_free(guard), pf_buffer_free(level), close_world(tool);
}

static void mistakes_are_refused(Guards cast, const pf_collection *scene) {
    pf_component stats = first(inside(cast.guard), root_of(cast.guard), "Stats");
    wire(cast);
    REFUSES(cast, pf_prefab_expose(cast.guard, "power", stats, "speed"), PF_ERROR_WRONG_TYPE, "is i32");
    REFUSES(cast, pf_prefab_expose(cast.guard, "other", stats, "hp"), PF_ERROR_CONFLICT, "\"power\" drives");
    REFUSES(cast, pf_prefab_expose(cast.guard, "", stats, "speed"), PF_ERROR_INVALID_ARGUMENT, "empty");
    REFUSES(cast, pf_prefab_rename_parameter(cast.guard, "none", "some"), PF_ERROR_NOT_FOUND, "none");
    pf_object guard = spawn(cast.guard, scene, 0);
    REFUSES(cast, pf_field_set_json(scene, guard, "parameters.none", "1"), PF_ERROR_NOT_FOUND, "no parameter");
}

static void a_value_outlasts_a_prefab_whose_parameter_once_had_its_name(Guards cast, const pf_collection *scene) {
    expose(cast.gun, "power", root_of(cast.gun), "hp");
    expose(cast.guard, "power", root_of(cast.guard), "hp");
    OK(pf_prefab_rename_parameter(cast.guard, "power", "health"));
    pf_object thing = spawn(cast.gun, scene, 0);
    set_json(scene, thing, "parameters.power", "7");
    OK(pf_object_replace_prefab(scene, thing, cast.guard, NULL));
    SAME_TEXT(json_of(scene, thing, "parameters.health"), "100");
    OK(pf_object_replace_prefab(scene, thing, cast.gun, NULL));
    SAME_TEXT(json_of(scene, thing, "parameters.power"), "7");
}

int main(void) {
    const GuardTest tests[] = {one_value_drives_fields_at_any_depth,   a_closed_level_follows_rewiring_and_renaming,
                               they_are_given_at_spawn_and_saved_in_a_game, applying_and_unpacking_keep_the_values,
                               they_are_listed_with_the_public_names,  a_tool_without_the_types_prunes_none,
                               mistakes_are_refused, a_value_outlasts_a_prefab_whose_parameter_once_had_its_name};
    return run_each(tests, COUNT(tests));
}
