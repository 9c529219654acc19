// Copied, moved and deleted files, and what an asset browser does.
#define _POSIX_C_SOURCE 200809L
#include "folders.h"

#include "guards.h"

static int exists(const char *path) { return access(path, F_OK) == 0; }

static int mentions(const pf_report *report, const char *one, const char *other) {
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        if (entry.kind == PF_ENTRY_WARNING && strstr(entry.message, one) && strstr(entry.message, other)) return 1;
    }
    return 0;
}

static pf_cache *reopen(Guards cast, pf_report **report) {
    pf_cache *cache;
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = ".";
    OK(pf_cache_create(cast.world.types, &options, &cache, report));
    return cache;
}

static pf_prefab_info listed(const pf_cache *cache, pf_uuid id) {
    pf_prefab_info infos[4];
    size_t count, at = 0;
    OK(pf_cache_prefabs(cache, infos, sizeof *infos, COUNT(infos), &count));
    while (at < count && !same_id(infos[at].id, id)) at++;
    CHECK(at < count && count <= COUNT(infos));
    return infos[at];
}

static void the_file_that_is_named_after_the_key_wins(Guards cast) {
    pf_report *report;
    OK(pf_collection_save(inside(cast.guard), "Actor/A.prefab", PF_SAVE_COPY, &report));
    CHECK(mentions(report, "A.prefab", "Guard.prefab"));
    pf_report_free(report);
    pf_cache *cache = reopen(cast, &report);
    pf_prefab_info info = listed(cache, resource_of(cast.guard));
    CHECK(mentions(report, "A.prefab", "Guard.prefab") && strstr(info.path, "Guard.prefab") && info.flags == 0);
    pf_report_free(report), pf_cache_free(cache);
}

static void a_prefab_that_has_lost_its_key_is_found_by_its_uuid(Guards cast) {
    pf_report *report;
    OK(pf_prefab_set_key(cast.guard, "Actor:Sentry"));
    OK(pf_prefab_set_key(cast.gun, "Actor:Guard"));
    OK(pf_collection_save(inside(cast.gun), NULL, 0, &report));
    CHECK(mentions(report, "Gun.prefab", "same key"));
    pf_report_free(report);
    pf_cache *cache = reopen(cast, NULL);
    CHECK(listed(cache, resource_of(cast.gun)).flags == PF_PREFAB_KEY_TAKEN);
    pf_prefab *guard = find_prefab(cache, "Actor:Guard");
    SAME_TEXT(tree(inside(guard), 0), "Guard(Arm(Gun(Scope)),Hat)");
    pf_prefab_free(guard), pf_cache_free(cache);
}

static void a_save_follows_a_moved_file_and_makes_a_deleted_folder(Guards cast) {
    OK(pf_collection_save(cast.scene, "level.scene", 0, NULL));
    create(cast.scene, 0, "Door"), set_x(inside(cast.guard), root_of(cast.guard), 1);
    set_x(inside(cast.gun), root_of(cast.gun), 2);
    CHECK(!rename("Actor/Guard.prefab", "Moved.prefab") && !rename("level.scene", "Actor/first.scene"));
    CHECK(!remove("Item/Gun.prefab") && !rmdir("Item"));
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    CHECK(!exists("Actor/Guard.prefab") && !exists("level.scene") && exists("Item/Gun.prefab"));
    pf_cache *cache = reopen(cast, NULL);
    pf_prefab *guard = find_prefab(cache, "Actor:Guard");
    CHECK(x_of(inside(guard), root_of(guard)) == 1);
    pf_prefab_free(guard), pf_cache_free(cache);
}

static void deleting_and_moving_are_undone(Guards cast) {
    const pf_cache *cache = cast.world.cache;
    pf_object guard = spawn(cast.guard, cast.scene, 0), hat = at(cast.scene, guard, "Hat");
    pf_report *report;
    set_x(cast.scene, hat, 3);
    OK(pf_history_set_limit(cache, 1 << 20));
    FAILS(pf_prefab_move_file(cast.guard, "Item/Gun.prefab"), PF_ERROR_CONFLICT, "exists");
    FAILS(pf_prefab_move_file(cast.guard, "Guard.txt"), PF_ERROR_INVALID_ARGUMENT, "would not find");
    OK(pf_prefab_move_file(cast.guard, "New/Sentry.prefab"));
    CHECK(exists("New/Sentry.prefab") && !exists("Actor/Guard.prefab") && !is_unsaved(inside(cast.guard)));
    OK(pf_prefab_delete(cast.guard, &report));
    CHECK(mentions(report, "scene", "used it") && !exists("New/Sentry.prefab"));
    pf_report_free(report);
    SAME_TEXT(tree(cast.scene, 0), "Guard");
    FAILS(pf_prefab_instantiate(cast.guard, cast.scene, 0, NULL, 1, NULL), PF_ERROR_NOT_FOUND, "has been deleted");
    FAILS(pf_collection_save(inside(cast.guard), NULL, 0, NULL), PF_ERROR_NOT_FOUND, "has been deleted");

    OK(pf_history_step(cache, PF_HISTORY_UNDO));
    CHECK(exists("New/Sentry.prefab") && x_of(cast.scene, at(cast.scene, guard, "Hat")) == 3);
    OK(pf_history_step(cache, PF_HISTORY_UNDO));
    CHECK(strstr(listed(cache, resource_of(cast.guard)).path, "Actor" SLASH "Guard.prefab"));
    CHECK(!exists("New/Sentry.prefab"));
    set_x(inside(cast.guard), root_of(cast.guard), 1);
    OK(pf_cache_save_all(cache, 0, NULL));
}

static void a_prefab_whose_file_is_gone_is_not_placed_unawares(Guards cast) {
    pf_report *report;
    CHECK(!remove("Item/Gun.prefab"));
    CHECK(listed(cast.world.cache, resource_of(cast.gun)).flags == (PF_PREFAB_LOADED | PF_PREFAB_FILE_MISSING));
    spawn(cast.gun, cast.scene, 0);
    OK(pf_collection_save(cast.scene, "level.scene", 0, &report));
    CHECK(mentions(report, "Item:Gun", "is gone"));
    pf_report_free(report);
}

static void a_clone_has_new_uuids_and_its_own_references(Guards cast) {
    pf_collection *clone;
    pf_object door = create(cast.scene, 0, "Door"), guard = spawn(cast.guard, cast.scene, 0);
    add(cast.scene, door, "Stats");
    set_target(cast.scene, door, at(cast.scene, guard, "Hat"));
    set_hp(cast.scene, guard, 7);
    OK(pf_collection_clone(cast.scene, &clone));
    CHECK(stats_of(clone, at(clone, 0, "Door")).target == at(clone, 0, "Guard/Hat") && is_unsaved(clone));
    CHECK(stats_of(clone, at(clone, 0, "Guard")).hp == 7);
    CHECK(!by_id(cast.scene, id_of(clone, at(clone, 0, "Door"))));
    CHECK(!by_id(cast.scene, id_of(clone, at(clone, 0, "Guard/Hat"))));
    FAILS(pf_collection_clone(inside(cast.gun), &clone), PF_ERROR_WRONG_TYPE, "not a scene");
    pf_collection_free(clone);
}

static void taking_the_bytes_of_a_new_prefab_leaves_it_to_be_saved(Guards cast) {
    pf_prefab *door = make_prefab(cast.scene, create(cast.scene, 0, "Door"), "Prop:Door");
    pf_buffer *bytes;
    OK(pf_collection_save_memory(inside(door), 0, &bytes, NULL));
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    CHECK(exists("Prop/Door.prefab"));
    pf_buffer_free(bytes), pf_prefab_free(door);
}

static void files_that_stay_the_same_may_be_read_only(Guards cast) {
    pf_object gun = at(cast.scene, spawn(cast.guard, cast.scene, 0), "Arm/Gun");
    CHECK(!chmod("Actor/Guard.prefab", 0444));
    set_hp(cast.scene, gun, 5);
    OK(pf_override_apply(cast.scene, stats_id(cast.scene, gun), PF_ATTRIBUTE_FIELD, "hp", cast.gun, NULL));
    CHECK(is_unsaved(inside(cast.gun)) && !is_unsaved(inside(cast.guard)));
    OK(pf_collection_save(inside(cast.guard), NULL, 0, NULL));
}

static void a_field_that_names_a_prefab_uses_it(Guards cast) {
    const pf_field_def fields[] = {{sizeof(pf_field_def), 0, "what", "prefab", 0, 0, NULL}};
    pf_type_def spawner = PF_INIT(pf_type_def);
    pf_uuid id = resource_of(cast.guard);
    pf_report *report;
    spawner.name = "Spawner", spawner.fields = fields, spawner.field_count = 1;
    OK(pf_types_define(cast.world.types, &spawner, 1));
    OK(pf_field_set(cast.scene, add(cast.scene, create(cast.scene, 0, "Gate"), "Spawner"), "what", "prefab", &id, 16));
    OK(pf_prefab_dependents(cast.gun, 0, &report));
    CHECK(count_entries(report, PF_ENTRY_SCENE) == 1);
    pf_report_free(report);
}

int main(void) {
    void (*const cases[])(Guards) = {
        the_file_that_is_named_after_the_key_wins,
        a_prefab_that_has_lost_its_key_is_found_by_its_uuid,
        a_save_follows_a_moved_file_and_makes_a_deleted_folder,
        deleting_and_moving_are_undone,
        a_prefab_whose_file_is_gone_is_not_placed_unawares,
        a_clone_has_new_uuids_and_its_own_references,
        taking_the_bytes_of_a_new_prefab_leaves_it_to_be_saved,
        files_that_stay_the_same_may_be_read_only,
        a_field_that_names_a_prefab_uses_it,
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char folder[] = {(char)('a' + i), 0};
        CHECK(!make_folder(folder) && !chdir(folder));
        Guards cast = open_guards();
        OK(pf_cache_save_all(cast.world.cache, 0, NULL));
        cases[i](cast);
        close_guards(cast);
        CHECK(!chdir(".."));
    }
    return 0;
}
