// Each mistake gets a status and a message that names the cause, and changes nothing.
#include "guards.h"

#define INVALID(call, text) REFUSES(cast, call, PF_ERROR_INVALID_ARGUMENT, text)
#define BAD_HANDLE(call, text) REFUSES(cast, call, PF_ERROR_BAD_HANDLE, text)
#define WRONG_TYPE(call, text) REFUSES(cast, call, PF_ERROR_WRONG_TYPE, text)

static void nulls(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0), own = create(scene, 0, "Own");
    pf_component stats = first(scene, gun, "Stats");
    pf_prefab *prefab;
    INVALID(pf_object_create(NULL, 0, "A", NULL), "collection");
    INVALID(pf_object_create(scene, 0, NULL, NULL), "name");
    INVALID(pf_object_duplicate(scene, gun, NULL, 0, NULL), "target");
    INVALID(pf_object_set_transform(scene, gun, NULL), "transform");
    INVALID(pf_object_set_translation(scene, gun, NULL), "xyz");
    INVALID(pf_object_children(scene, gun, NULL, 4, NULL), "output array");
    INVALID(pf_component_add(scene, gun, NULL, NULL, 0, NULL), "type_name");
    INVALID(pf_component_set(scene, stats, "Stats", NULL, sizeof(Stats)), "value");
    INVALID(pf_field_set_json(scene, stats, NULL, "1"), "path");
    INVALID(pf_prefab_instantiate(NULL, scene, 0, NULL, 1, NULL), "prefab");
    INVALID(pf_prefab_create(scene, own, NULL, &prefab, NULL), "key");
    INVALID(pf_prefab_create(scene, own, "Item:Own", NULL, NULL), "prefab");
    INVALID(pf_prefab_find(cast.world.cache, NULL, NULL, &prefab, NULL), "key");
    INVALID(pf_view_open(scene, "Stats", sizeof(Stats), 0, NULL), "view");
    INVALID(pf_override_list(scene, 0, NULL), "report");
    INVALID(pf_collection_save(scene, NULL, 0, NULL), "path");
    set_hp(scene, gun, 1);
    pf_cache_free(NULL);
    pf_collection_free(NULL);
    pf_prefab_free(NULL);
    pf_view_free(NULL);
}

static void handles(Guards cast, const pf_collection *scene) {
    pf_object stale = spawn(cast.gun, scene, 0), found = 42;
    pf_component stale_stats = first(scene, stale, "Stats");
    OK(pf_object_destroy(scene, stale));
    pf_object gun = spawn(cast.gun, scene, 0);
    pf_component stats = first(scene, gun, "Stats");
    World other = open_world(NULL);
    pf_object foreign = create(other.scene, 0, "Foreign");
    const pf_handle bad[] = {stale, stale_stats, root_of(cast.gun), foreign, UINT64_MAX, 1, gun + 1000};
    for (size_t i = 0; i < COUNT(bad); i++) {
        CHECK(!alive(scene, bad[i]));
        BAD_HANDLE(pf_object_parent(scene, bad[i], &found), "handle");
        BAD_HANDLE(pf_object_destroy(scene, bad[i]), "handle");
        BAD_HANDLE(pf_object_move(scene, gun, bad[i], 0), "handle");
        BAD_HANDLE(pf_object_move(scene, gun, 0, bad[i]), "handle");
        BAD_HANDLE(pf_object_duplicate(scene, gun, scene, bad[i], &found), "handle");
        BAD_HANDLE(pf_prefab_instantiate(cast.gun, scene, bad[i], NULL, 1, &found), "handle");
        BAD_HANDLE(pf_component_destroy(scene, bad[i]), "handle");
        BAD_HANDLE(pf_field_set(scene, stats, "target", "ref", &bad[i], sizeof *bad), "target");
        BAD_HANDLE(pf_override_apply_all(scene, bad[i], NULL, NULL), "handle");
        BAD_HANDLE(pf_collection_capture(scene, bad[i]), "handle");
    }
    CHECK(found == 42);
    BAD_HANDLE(pf_object_destroy(scene, 0), "null");
    WRONG_TYPE(pf_object_destroy(scene, stats), "not an object");
    WRONG_TYPE(pf_component_destroy(scene, gun), "not a component");
    BAD_HANDLE(pf_prefab_instantiate(cast.gun, other.scene, 0, NULL, 1, NULL), "cache");
    BAD_HANDLE(pf_object_duplicate(other.scene, foreign, scene, 0, NULL), "cache");
    pf_prefab *alien = make_prefab(other.scene, foreign, "Item:Gun");
    BAD_HANDLE(pf_override_apply_all(scene, gun, alien, NULL), "cache");
    pf_prefab_free(alien);
    close_world(other);
}

static void types_and_text(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0);
    pf_component stats = first(scene, gun, "Stats");
    Stats value = stats_of(scene, gun);
    pf_prefab *prefab;
    WRONG_TYPE(pf_component_set(scene, stats, "Stats", &value, sizeof value - 8), "Stats");
    WRONG_TYPE(pf_component_get(scene, stats, "pf.Transform", &value, sizeof value), "Stats");
    WRONG_TYPE(pf_component_add(scene, gun, "Stats", &value, 4, NULL), "Stats");
    WRONG_TYPE(pf_field_set(scene, stats, "hp", "f32", &value.speed, 4), "i32");
    WRONG_TYPE(pf_field_set(scene, stats, "hp", "i32", &value, 8), "hp");
    WRONG_TYPE(pf_field_set_text(scene, stats, "hp", "ten"), "hp");
    WRONG_TYPE(pf_field_set_json(scene, stats, "", "{\"speed\": 2, \"hp\": 3000000000}"), "hp");
    REFUSES(cast, pf_field_set_json(scene, stats, "mana", "1"), PF_ERROR_NOT_FOUND, "mana");
    REFUSES(cast, pf_component_add(scene, gun, "Stat", NULL, 0, NULL), PF_ERROR_NOT_FOUND, "\"Stat\"");
    INVALID(pf_field_set_json(scene, stats, "hp", "{"), "JSON");

    INVALID(pf_object_set_name(scene, gun, "\xff"), "UTF-8");
    INVALID(pf_field_set_text(scene, stats, "title", "cut \xe2\x82"), "UTF-8");
    INVALID(pf_prefab_create(scene, gun, "Item:\xc0\x80", &prefab, NULL), "UTF-8");
    INVALID(pf_prefab_create(scene, gun, "NoColon", &prefab, NULL), "NoColon");
    INVALID(pf_object_unpack(scene, gun, 0x80), "flags");
    INVALID(pf_override_revert(scene, id_of(scene, gun), 99, NULL), "99");
    INVALID(pf_object_move(scene, gun, 0, at(scene, gun, "Scope")), "Scope");
}

static void cycles(Guards cast, const pf_collection *scene) {
    pf_object top = create(scene, 0, "Top"), low = create(scene, spawn(cast.guard, scene, top), "Low");
    REFUSES(cast, pf_object_move(scene, top, top, 0), PF_ERROR_CYCLE, "Top");
    REFUSES(cast, pf_object_move(scene, top, low, 0), PF_ERROR_CYCLE, "Low");
    const pf_collection *gun = inside(cast.gun);
    REFUSES(cast, pf_prefab_instantiate(cast.gun, gun, root_of(cast.gun), NULL, 1, NULL), PF_ERROR_CYCLE, "Item:Gun");
    pf_prefab *knight = make_variant(cast.guard, scene, "Actor:Knight");
    REFUSES(cast, pf_prefab_instantiate(knight, gun, root_of(cast.gun), NULL, 1, NULL), PF_ERROR_CYCLE, "Actor:Knight");
    pf_prefab_free(knight);

    // Two branches each nested one prefab in the other.
    pf_buffer *guard_file = saved(inside(cast.guard));
    OK(pf_object_destroy(inside(cast.guard), part(cast.guard, "Arm")));
    spawn(cast.guard, gun, root_of(cast.gun));
    pf_buffer *file = saved(gun);
    World merged = open_world(NULL);
    pf_prefab *guard = load_prefab(merged.cache, guard_file), *refused;
    FAILS(pf_prefab_load_memory(merged.cache, pf_buffer_data(file), pf_buffer_size(file), &refused, NULL),
          PF_ERROR_CYCLE, "Actor:Guard");
    SAME_TEXT(tree(inside(guard), 0), "Guard(Arm(Gun),Hat)");
    pf_prefab_free(guard);
    pf_buffer_free(file);
    pf_buffer_free(guard_file);
    close_world(merged);
}

static void damaged_files(Guards cast, const pf_collection *scene) {
    const pf_cache *cache = cast.world.cache;
    set_hp(scene, spawn(cast.guard, scene, 0), 1);
    pf_collection *loaded = NULL;
    pf_prefab *prefab;
    for (uint32_t form = PF_SAVE_TEXT; form <= PF_SAVE_BINARY; form++) {
        pf_buffer *file;
        OK(pf_collection_save_memory(scene, form, &file, NULL));
        for (size_t size = 0; size + 1 < pf_buffer_size(file); size++)
            FAILS(pf_collection_load_memory(cache, pf_buffer_data(file), size, &loaded, NULL), PF_ERROR_DAMAGED, "");
        WRONG_TYPE(pf_prefab_load_memory(cache, pf_buffer_data(file), pf_buffer_size(file), &prefab, NULL), "scene");
        pf_buffer_free(file);
    }
    write_text("merge.scene", "{\n<<<<<<< HEAD\n}\n");
    REFUSES(cast, pf_collection_load(cache, "merge.scene", &loaded, NULL), PF_ERROR_DAMAGED, "merge.scene");
    CHECK(strstr(pf_last_error(), "conflict") && strstr(pf_last_error(), "2"));
    write_text("future.scene", "{\"prefabric\": \"scene\", \"format\": 999}");
    REFUSES(cast, pf_collection_load(cache, "future.scene", &loaded, NULL), PF_ERROR_TOO_NEW, "999");
    REFUSES(cast, pf_collection_load(cache, "absent.scene", &loaded, NULL), PF_ERROR_NOT_FOUND, "absent.scene");
    REFUSES(cast, pf_collection_save(scene, "no/folder.scene", 0, NULL), PF_ERROR_NOT_FOUND, "folder.scene");

    // A prefab that is damaged after the folder was listed fails the scene that needs it, by name.
    OK(pf_cache_save_all(cache, 0, NULL));
    OK(pf_collection_save(scene, "level.scene", 0, NULL));
    REFUSES(cast, pf_collection_save(scene, "Item/Gun.prefab", 0, NULL), PF_ERROR_CONFLICT, "Gun.prefab");
    World later = open_world(".");
    write_text("Item/Gun.prefab", "{\"prefabric\": ");
    FAILS(pf_collection_load(later.cache, "level.scene", &loaded, NULL), PF_ERROR_DAMAGED, "Gun.prefab");
    size_t unloaded;
    OK(pf_cache_unload_unused(later.cache, 0, &unloaded));
    CHECK(!loaded && unloaded == 0);
    close_world(later);
}

int main(void) {
    const GuardTest tests[] = {nulls, handles, types_and_text, cycles, damaged_files};
    return run_each(tests, COUNT(tests));
}
