// Property bags, instanced structs, and prefab and asset references.
#include "bundles.h"

static void set_int(const pf_collection *in, pf_component component, const char *path, int32_t value) {
    OK(pf_field_set(in, component, path, "i32", &value, sizeof value));
}

// The names of a bag's entries, each followed by a space. It is valid until the next call.
static const char *entry_names(const pf_collection *in, pf_component component, const char *path) {
    static char text[128];
    size_t count;
    OK(pf_field_count(in, component, path, &count));
    text[0] = 0;
    for (size_t i = 0; i < count; i++) {
        OK(pf_field_entry_name(in, component, path, i, text + strlen(text), 32, NULL));
        strcat(text, " ");
    }
    return text;
}

static void each_entry_overrides_alone(Guards cast, const pf_collection *scene) {
    const pf_collection *gun = inside(cast.gun);
    pf_component base = add_bundle(cast), mine = spawn_bundle(cast);
    set_int(gun, base, "props.ammo", 6);
    set_int(gun, base, "props.range", 20);
    set_int(gun, base, "props.weight", 3);
    OK(pf_field_set_text(scene, mine, "props[\"a.b c\"]", "odd"));
    set_int(scene, mine, "props.ammo", 12);
    OK(pf_field_remove(scene, mine, "props.weight"));
    set_int(gun, base, "props.ammo", 7);
    set_int(gun, base, "props.range", 30);
    set_int(gun, base, "props.noise", 1);
    SAME_TEXT(entry_names(scene, mine, "props"), "a.b c ammo noise range ");
    SAME_TEXT(json_of(scene, mine, "props.ammo"), "12");
    SAME_TEXT(json_of(scene, mine, "props.range"), "30");
    SAME_TEXT(kind_at(scene, mine, "props[\"a.b c\"]"), "string");
    CHECK(override_count(scene, 0) == 3 && equals_fresh_load(cast.world));

    char name[8];
    float wrong;
    FAILS(pf_field_entry_name(scene, mine, "props", 4, name, sizeof name, NULL), PF_ERROR_NOT_FOUND, "props");
    FAILS(pf_field_get(scene, mine, "props.ammo", "f32", &wrong, sizeof wrong), PF_ERROR_WRONG_TYPE, "i32");
    REFUSES(cast, pf_field_remove(scene, mine, "props.weight"), PF_ERROR_NOT_FOUND, "weight");

    OK(pf_override_revert(scene, id_of(scene, mine), PF_ATTRIBUTE_FIELD, "props.ammo"));
    SAME_TEXT(json_of(scene, mine, "props.ammo"), "7");
    OK(pf_override_apply(scene, id_of(scene, mine), PF_ATTRIBUTE_FIELD, "props[\"a.b c\"]", NULL, NULL));
    SAME_TEXT(entry_names(gun, base, "props"), "a.b c ammo noise range weight ");
    OK(pf_override_apply_all(scene, at(scene, 0, "Gun"), NULL, NULL));
    SAME_TEXT(entry_names(gun, base, "props"), "a.b c ammo noise range ");
    CHECK(override_count(scene, 0) == 0 && equals_fresh_load(cast.world));
}

static void an_instanced_struct_holds_any_type_or_nothing(Guards cast, const pf_collection *scene) {
    const pf_collection *gun = inside(cast.gun);
    pf_component base = add_bundle(cast), mine = spawn_bundle(cast), emptied = spawn_bundle(cast);
    SAME_TEXT(kind_at(scene, mine, "effect"), "any");
    Stats stats = {5, 2, 0, 0};
    OK(pf_field_set(gun, base, "effect", "Stats", &stats, sizeof stats));
    SAME_TEXT(kind_at(scene, mine, "effect"), "Stats");
    set_int(gun, base, "effect.hp", 6);
    OK(pf_field_get(scene, mine, "effect", "Stats", &stats, sizeof stats));
    CHECK(stats.hp == 6 && stats.speed == 2);

    // It overrides as one value.
    set_int(scene, mine, "effect.hp", 9);
    set_json(scene, emptied, "effect", "null");
    set_json(gun, base, "effect", "{\"$kind\": \"Slot\", \"value\": {\"count\": 4}}");
    SAME_TEXT(kind_at(scene, mine, "effect"), "Stats");
    SAME_TEXT(json_of(scene, mine, "effect.hp"), "9");
    SAME_TEXT(json_of(scene, emptied, "effect"), "null");
    SAME_TEXT(json_of(scene, spawn_bundle(cast), "effect.count"), "4");
    CHECK(override_count(scene, 0) == 2 && equals_fresh_load(cast.world));
    REFUSES(cast, pf_field_set_json(scene, emptied, "effect.hp", "1"), PF_ERROR_NOT_FOUND, "effect");
    REFUSES(cast, pf_field_set_json(scene, mine, "effect", "{\"$kind\": \"Nope\", \"value\": {}}"), PF_ERROR_NOT_FOUND,
            "Nope");
}

static void a_type_change_reaches_inside_them_all(Guards cast, const pf_collection *scene) {
    pf_component base = add_bundle(cast), mine = spawn_bundle(cast);
    const char *const paths[] = {"effect", "props.boost", "slots[0].effect", "slots[0].props.boost"};
    OK(pf_field_insert(inside(cast.gun), base, "slots", 0));
    for (size_t i = 0; i < COUNT(paths); i++)
        set_json(scene, mine, paths[i], "{\"$kind\": \"Stats\", \"value\": {\"hp\": 7}}");
    pf_buffer *old_file = saved(scene);

    const pf_field_def fields[] = {FIELD("speed", "f32", "9"), FIELD("health", "i64", NULL)};
    const pf_rename_def renames[] = {PF_RENAME("Stats", NULL, 2), PF_RENAME("hp", "health", 2)};
    redefine(cast.world.types, RENAMED(TYPE("Body", fields), renames));
    pf_collection *loaded = load_scene(cast.world.cache, old_file);
    for (size_t i = 0; i < COUNT(paths); i++) {
        char path[64];
        SAME_TEXT(kind_at(scene, mine, paths[i]), "Body");
        snprintf(path, sizeof path, "%s.health", paths[i]);
        SAME_TEXT(json_of(scene, mine, path), "7");
        snprintf(path, sizeof path, "%s.speed", paths[i]);
        SAME_TEXT(json_of(scene, mine, path), "9.0");
    }
    CHECK(looks(loaded, 0) == looks(scene, 0));
    pf_collection_free(loaded);
    pf_buffer_free(old_file);
}

static int names_prefab(const pf_collection *in, pf_component component, const char *path, const char *key) {
    pf_prefab *prefab;
    char found[64];
    OK(pf_field_find_prefab(in, component, path, &prefab, NULL));
    OK(pf_prefab_key(prefab, found, sizeof found, NULL));
    pf_prefab_free(prefab);
    return strcmp(found, key) == 0;
}

static void prefab_references(Guards cast, const pf_collection *scene) {
    pf_component base = add_bundle(cast), mine = spawn_bundle(cast);
    pf_prefab *none;
    FAILS(pf_field_find_prefab(scene, mine, "drop", &none, NULL), PF_ERROR_NOT_FOUND, "drop");
    FAILS(pf_field_find_prefab(scene, mine, "mesh", &none, NULL), PF_ERROR_WRONG_TYPE, "mesh");

    // Naming a prefab is not nesting it, so a gun may name itself and the guard that holds it.
    const pf_uuid gun = resource_of(cast.gun), guard = resource_of(cast.guard);
    OK(pf_field_set(inside(cast.gun), base, "drop", "prefab", &gun, sizeof gun));
    OK(pf_field_insert(inside(cast.gun), base, "slots", 0));
    OK(pf_field_set(inside(cast.gun), base, "slots[0].props.loot", "prefab", &guard, sizeof guard));
    CHECK(names_prefab(scene, mine, "drop", "Item:Gun"));
    OK(pf_field_set(scene, mine, "drop", "prefab", &guard, sizeof guard));
    CHECK(override_count(scene, 0) == 1 && equals_fresh_load(cast.world));

    // Another cache loads it on demand. Once its file is replaced by another prefab, the key still finds that.
    pf_buffer *file = saved(scene);
    for (int replaced = 0; replaced < 2; replaced++) {
        pf_cache_options options = PF_INIT(pf_cache_options);
        options.folder = ".";
        pf_cache *cache;
        if (replaced) CHECK(remove("Actor/Guard.prefab") == 0);
        OK(pf_cache_create(cast.world.types, &options, &cache, NULL));
        pf_collection *loaded = load_scene(cache, file);
        pf_component bundle = by_id(loaded, id_of(scene, mine));
        if (replaced) {
            FAILS(pf_field_find_prefab(loaded, bundle, "drop", &none, NULL), PF_ERROR_NOT_FOUND, "Actor:Guard");
            pf_prefab *successor = make_prefab(loaded, create(loaded, 0, "New"), "Actor:Guard");
            OK(pf_prefab_set_key(successor, "Actor:Warden"));
            pf_prefab_free(successor);
        }
        const char *key = replaced ? "Actor:Warden" : "Actor:Guard";
        CHECK(names_prefab(loaded, bundle, "drop", key) && names_prefab(loaded, bundle, "slots[0].props.loot", key));
        pf_collection_free(loaded);
        pf_cache_free(cache);
    }
    pf_buffer_free(file);
}

static void asset_references(Guards cast, const pf_collection *scene) {
    pf_component base = add_bundle(cast), mine = spawn_bundle(cast);
    const pf_asset barrel = {{{1}}, {{2}}}, stock = {{{1}}, {{3}}}, nothing = {{{0}}, {{0}}};
    pf_asset got;
    OK(pf_field_set(inside(cast.gun), base, "mesh", "asset", &barrel, sizeof barrel));
    OK(pf_field_get(scene, mine, "mesh", "asset", &got, sizeof got));
    CHECK(memcmp(&got, &barrel, sizeof got) == 0);
    OK(pf_field_set(scene, mine, "mesh", "asset", &nothing, sizeof nothing));
    OK(pf_field_set(scene, mine, "props.spare", "asset", &stock, sizeof stock));
    SAME_TEXT(json_of(scene, mine, "mesh"), "null");
    CHECK(override_count(scene, 0) == 2 && equals_fresh_load(cast.world));
    OK(pf_override_apply_all(scene, at(scene, 0, "Gun"), NULL, NULL));
    OK(pf_field_get(scene, spawn_bundle(cast), "props.spare", "asset", &got, sizeof got));
    CHECK(memcmp(&got, &stock, sizeof got) == 0);
}

static void a_value_that_does_not_fit_its_kind_leaves_the_old_one(Guards cast, const pf_collection *scene) {
    add_bundle(cast);
    pf_component mine = spawn_bundle(cast);
    const char *too_large = "{\"$kind\": \"u8\", \"value\": 300}", *paths[] = {"props.count", "slots[0].props.count"};
    OK(pf_field_insert(scene, mine, "slots", 0));
    for (size_t i = 0; i < COUNT(paths); i++) {
        set_int(scene, mine, paths[i], 7);
        REFUSES(cast, pf_field_set_json(scene, mine, paths[i], too_large), PF_ERROR_WRONG_TYPE, "300");
    }
    REFUSES(cast, pf_field_set_json(scene, mine, "props.fresh", too_large), PF_ERROR_WRONG_TYPE, "300");
    REFUSES(cast, pf_field_set_json(scene, mine, "props", "{\"count\": {\"$kind\": \"u8\", \"value\": 300}}"),
            PF_ERROR_WRONG_TYPE, "300");
    REFUSES(cast, pf_field_set_json(scene, mine, "effect", "{\"$kind\": \"Slot\", \"value\": {\"count\": \"many\"}}"),
            PF_ERROR_WRONG_TYPE, "many");
    SAME_TEXT(kind_at(scene, mine, "props.count"), "i32");
}

int main(void) {
    const GuardTest tests[] = {each_entry_overrides_alone, an_instanced_struct_holds_any_type_or_nothing,
                               a_value_that_does_not_fit_its_kind_leaves_the_old_one,
                               a_type_change_reaches_inside_them_all, prefab_references, asset_references};
    return run_each(tests, COUNT(tests));
}
