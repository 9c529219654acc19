// An editor that reloads its game module while a scene stays open. Tuned values survive the new struct layout, and
// untouched ones take the new defaults. Usage: host OLD_MODULE NEW_MODULE. `make hot-reload` runs it.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "module.h"

enum { UNTOUCHED, TUNED, PINNED, BOSS, ENEMIES };
static const char *const names[ENEMIES] = {"Untouched", "Tuned", "Pinned", "Boss"};

static void fail(const char *why) {
    fprintf(stderr, "host: %s\n", why);
    exit(1);
}

static void check(pf_status status) {
    if (status != PF_OK) fail(pf_last_error());
}

typedef struct Loaded {
    void *library;
    const GameModule *game;
} Loaded;

static Loaded load_module(const char *path, const pf_types *types) {
    Loaded module = {dlopen(path, RTLD_NOW | RTLD_LOCAL), NULL};
    if (module.library) module.game = dlsym(module.library, "game_module");
    if (!module.game) fail(dlerror());

    pf_report *report;
    check(module.game->define_types(types, &report));
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = PF_INIT(pf_entry);
        check(pf_report_entry(report, i, &entry));
        printf("re-instanced: %s\n", entry.message);
    }
    pf_report_free(report);
    return module;
}

// What a designer does in an inspector, which knows fields only by name.
static void build_scene(const pf_collection *scene, pf_component enemies[ENEMIES]) {
    pf_object player, objects[ENEMIES];
    pf_prefab *grunt, *boss;
    check(pf_object_create(scene, 0, "Player", &player));
    check(pf_object_create(scene, 0, "Grunt", &objects[0]));
    check(pf_component_add(scene, objects[0], "Enemy", NULL, 0, NULL));
    check(pf_prefab_create(scene, objects[0], "Enemy:Grunt", &grunt, NULL));
    check(pf_prefab_instantiate(grunt, scene, 0, NULL, ENEMIES - 1, objects + 1));
    for (int i = 0; i < ENEMIES; i++) check(pf_object_components(scene, objects[i], "Enemy", &enemies[i], 1, NULL));

    check(pf_field_set_json(scene, enemies[TUNED], "speed", "4"));
    check(pf_field_set(scene, enemies[TUNED], "target", "ref", &player, sizeof player));
    // A field that is set stays set, even to the value of its default.
    check(pf_field_set_json(scene, enemies[PINNED], "hp", "100"));
    // This value moves into a variant.
    check(pf_field_set_json(scene, enemies[BOSS], "hp", "900"));
    check(pf_prefab_create(scene, objects[BOSS], "Enemy:Boss", &boss, NULL));
    pf_prefab_free(boss);
    pf_prefab_free(grunt);
}

static void print_enemies(Loaded module, const pf_collection *scene, const pf_component enemies[ENEMIES]) {
    for (int i = 0; i < ENEMIES; i++) {
        printf("%s: ", names[i]);
        check(module.game->print_enemy(scene, enemies[i]));
    }
}

int main(int argc, char **argv) {
    if (argc != 3) fail("usage: host OLD_MODULE NEW_MODULE");
    pf_types *types;
    pf_cache *cache;
    pf_collection *scene;
    pf_component enemies[ENEMIES];
    check(pf_types_create(&types));
    check(pf_cache_create(types, NULL, &cache, NULL));
    check(pf_collection_create(cache, &scene));

    puts("== The old module");
    Loaded module = load_module(argv[1], types);
    build_scene(scene, enemies);
    print_enemies(module, scene, enemies);

    // The registry copied the definitions, so nothing points into the old module. The handles stay valid too.
    puts("\n== The new module");
    dlclose(module.library);
    module = load_module(argv[2], types);
    print_enemies(module, scene, enemies);

    dlclose(module.library);
    pf_collection_free(scene);
    pf_cache_free(cache);
    pf_types_free(types);
    return 0;
}
