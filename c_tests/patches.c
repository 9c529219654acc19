// Patches: layers that mods lay over a prefab.
#include "prefab_features.h"

static void they_stack_and_reach_every_instance(Guards cast, const pf_collection *scene) {
    pf_object gun = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun"), own = spawn(cast.gun, scene, 0);
    uint64_t before = looks(scene, 0), file = file_hash(inside(cast.gun));
    pf_prefab *heavy = patch_of(cast.gun, "Mod:Heavy"), *light = patch_of(cast.gun, "Mod:Light");
    pf_report *report;
    set_hp(scene, own, 5);
    listen_to(scene);
    UNDOABLE(cast.world.cache, scene, pf_object_create(inside(heavy), root_of(heavy), "Bipod", NULL));
    CHECK(was_told(scene, at(scene, gun, "Bipod"), PF_EVENT_CREATED));
    set_hp(inside(heavy), root_of(heavy), 200), set_hp(inside(light), root_of(light), 50);
    set_speed(inside(cast.gun), root_of(cast.gun), 3);
    CHECK(stats_of(scene, gun).hp == 50 && stats_of(scene, gun).speed == 3 && stats_of(scene, own).hp == 5);
    undo(cast.world.cache);
    CHECK(file_hash(inside(cast.gun)) == file);

    OK(pf_prefab_patches(cast.gun, &report));
    pf_entry conflict = entry_at(report, 2);
    CHECK(pf_report_count(report) == 3 && same_id(entry_at(report, 0).other, resource_of(heavy)));
    CHECK(conflict.kind == PF_ENTRY_PATCH_CONFLICT && same_id(conflict.other, resource_of(light)));
    SAME_TEXT(conflict.path, "hp");
    REFUSES(cast, pf_prefab_instantiate(heavy, scene, 0, NULL, 1, NULL), PF_ERROR_WRONG_TYPE, "is a patch");
    REFUSES(cast, pf_prefab_remove_patch(cast.gun), PF_ERROR_WRONG_TYPE, "not a patch");
    REFUSES(cast, pf_prefab_instantiate(cast.guard, inside(heavy), root_of(heavy), NULL, 1, NULL), PF_ERROR_CYCLE, "");

    OK(pf_prefab_remove_patch(light));
    CHECK(stats_of(scene, gun).hp == 200);
    OK(pf_prefab_remove_patch(heavy));
    OK(pf_override_revert_all(scene, own));
    CHECK(looks(scene, 0) == before);
    pf_report_free(report), pf_prefab_free(heavy), pf_prefab_free(light);
}

static void a_save_outlives_a_mod(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0);
    pf_prefab *mod = patch_of(cast.gun, "Mod:Bipod");
    create(inside(mod), root_of(mod), "Bipod");
    pf_buffer *level = saved(scene), *mod_file = saved(inside(mod));
    OK(pf_game_start(scene, NULL));
    set_x(scene, at(scene, gun, "Bipod"), 4);
    uint64_t played = looks(scene, 0);

    OK(pf_prefab_remove_patch(mod));
    pf_prefab_free(mod);
    pf_collection *plain = resumed(cast.world.cache, level, scene);
    SAME_TEXT(tree(plain, 0), "Gun(Scope)");
    CHECK(orphan_count(plain, PF_ENTRY_ORPHAN_LOST_TARGET) == 1);

    pf_prefab_free(load_prefab(cast.world.cache, mod_file));
    OK(pf_cache_unload_unused(cast.world.cache, 0, NULL));
    pf_collection *modded = resumed(cast.world.cache, level, plain);
    CHECK(looks(modded, 0) == played && looks(scene, 0) == played && orphan_count(modded, 0) == 0);
    pf_collection_free(plain), pf_collection_free(modded), pf_buffer_free(level), pf_buffer_free(mod_file);
}

static void a_pack_brings_its_patches_in_order(Guards cast, const pf_collection *scene) {
    pf_prefab *mods[] = {patch_of(cast.gun, "Mod:Z"), patch_of(cast.gun, "Mod:A")};
    pf_buffer *pack;
    pf_prefab_info listed[4];
    for (int i = 0; i < 2; i++) {
        set_hp(inside(mods[i]), root_of(mods[i]), i);
        create(inside(mods[i]), root_of(mods[i]), i ? "Second" : "First");
        pf_prefab_free(mods[i]);
    }
    spawn(cast.guard, scene, 0);
    SAME_TEXT(tree(scene, at(scene, 0, "Guard/Arm/Gun")), "Gun(Scope,First,Second)");
    OK(pf_pack_save_memory(cast.world.cache, &pack, NULL));
    World game = open_world(NULL);
    pf_buffer *level = saved(scene);
    OK(pf_pack_load_memory(game.cache, pf_buffer_data(pack), pf_buffer_size(pack), NULL));
    pf_collection *loaded = load_scene(game.cache, level);
    CHECK(looks(loaded, 0) == looks(scene, 0) && hp_of(loaded, 0, "Guard/Arm/Gun") == 1);
    OK(pf_cache_prefabs(game.cache, listed, sizeof listed[0], COUNT(listed), NULL));
    CHECK(!(listed[1].flags & PF_PREFAB_PATCH) && (listed[2].flags & PF_PREFAB_PATCH));
    pf_collection_free(loaded), pf_buffer_free(level), pf_buffer_free(pack), close_world(game);
}

// Each of these needs the patched prefab while it edits the patch. With no instance, that has yet to be compiled.
static void a_patch_can_be_copied_from_and_takes_no_instance_of_its_prefab(Guards cast, const pf_collection *scene) {
    pf_prefab *mod = patch_of(cast.guard, "Mod:Cape");
    const pf_collection *patch = inside(mod);
    pf_make_options guard = PF_INIT(pf_make_options);
    pf_buffer *text;
    pf_object copy;
    guard.prefab = cast.guard, guard.parent = root_of(mod);
    OK(pf_object_set_name(patch, part(mod, "Hat"), "Helmet"));
    OK(pf_object_destroy(patch, part(mod, "Arm/Gun/Scope")));
    OK(pf_object_copy(patch, root_of(mod), &text));

    create(patch, root_of(mod), "Cape");
    const void *bytes = pf_buffer_data(text);
    REFUSES(cast, pf_object_paste(patch, root_of(mod), bytes, pf_buffer_size(text), NULL, NULL), PF_ERROR_CYCLE, "");
    REFUSES(cast, pf_collection_make(patch, &guard, NULL), PF_ERROR_CYCLE, "");
    REFUSES(cast, pf_prefab_instantiate(cast.guard, patch, root_of(mod), NULL, 1, NULL), PF_ERROR_CYCLE, "");
    REFUSES(cast, pf_object_duplicate(patch, root_of(mod), patch, root_of(mod), NULL), PF_ERROR_CYCLE, "");
    REFUSES(cast, pf_object_replace_prefab(patch, part(mod, "Arm/Gun"), cast.guard, NULL), PF_ERROR_CYCLE, "");

    OK(pf_prefab_remove_patch(mod));
    OK(pf_object_paste(scene, 0, bytes, pf_buffer_size(text), &copy, NULL));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun),Helmet)");
    pf_buffer_free(text), pf_prefab_free(mod);
}

static size_t conflicts_of(const pf_prefab *prefab, const char *name) {
    pf_report *report;
    size_t count = 0;
    OK(pf_prefab_patches(prefab, &report));
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        count += entry.kind == PF_ENTRY_PATCH_CONFLICT && strcmp(entry.path, name) == 0;
    }
    pf_report_free(report);
    return count;
}

static void one_name_for_two_things_is_a_conflict(Guards cast, const pf_collection *scene) {
    pf_prefab *a = patch_of(cast.guard, "Mod:A"), *b = patch_of(cast.guard, "Mod:B");
    expose(a, "health", root_of(a), "hp"), expose(b, "health", part(b, "Arm/Gun"), "hp");
    OK(pf_prefab_expose(a, "hat", part(a, "Hat"), NULL));
    OK(pf_prefab_expose(b, "hat", part(b, "Hat"), NULL));
    CHECK(conflicts_of(cast.guard, "health") == 0 && conflicts_of(cast.guard, "hat") == 0);

    expose(a, "power", part(a, "Arm/Gun"), "target"), expose(b, "power", root_of(b), "speed");
    OK(pf_prefab_expose(a, "hand", part(a, "Arm"), NULL));
    OK(pf_prefab_expose(b, "hand", part(b, "Arm/Gun"), NULL));
    CHECK(conflicts_of(cast.guard, "power") == 1 && conflicts_of(cast.guard, "hand") == 1);
    CHECK(hp_of(scene, spawn(cast.guard, scene, 0), "Arm/Gun") == 100);
    pf_prefab_free(a), pf_prefab_free(b);
}

int main(void) {
    const GuardTest tests[] = {they_stack_and_reach_every_instance, a_save_outlives_a_mod,
                               one_name_for_two_things_is_a_conflict,
                               a_pack_brings_its_patches_in_order,
                               a_patch_can_be_copied_from_and_takes_no_instance_of_its_prefab};
    return run_each(tests, COUNT(tests));
}
