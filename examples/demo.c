// The main job: load a model, make prefabs of it, nest them, spawn a crowd, override, edit a prefab, save and load.
// Usage: demo MODEL FOLDER, where FOLDER is an empty folder for the project's files. `make demo` runs it.
#include <stdio.h>
#include <stdlib.h>

#include "prefabric.h"

enum { CROWD = 100, PRINTED_DEPTH = 4, PRINTED_CHILDREN = 4, PATH_SIZE = 4096 };

typedef struct Stats {
    int32_t hp;
    float speed;
    pf_object weapon;
} Stats;

static void check(pf_status status) {
    if (status == PF_OK) return;
    fprintf(stderr, "demo: %s\n", pf_last_error());
    exit(1);
}

// ---- Printing

// Prints each entry's message, and frees the report.
static void print_report(const char *label, pf_report *report) {
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = PF_INIT(pf_entry);
        check(pf_report_entry(report, i, &entry));
        printf("%s: %s\n", label, entry.message);
    }
    pf_report_free(report);
}

// Names come from the model, so keep their control characters away from the terminal.
static void print_name(const pf_collection *in, pf_object object) {
    char name[64];
    check(pf_object_name(in, object, name, sizeof name, NULL));
    for (const char *c = name; *c; c++) putchar((unsigned char)*c < ' ' ? '?' : *c);
}

// The object's Stats component, or zero.
static pf_component stats_on(const pf_collection *in, pf_object object) {
    pf_component component = 0;
    check(pf_object_components(in, object, "Stats", &component, 1, NULL));
    return component;
}

static void print_object(const pf_collection *in, pf_object object, int depth) {
    pf_uuid id;
    char id_text[PF_UUID_TEXT_SIZE];
    check(pf_handle_id(in, object, &id));
    check(pf_uuid_format(id, id_text, sizeof id_text, NULL));
    printf("%s  %*s", id_text, 2 * depth, "");
    print_name(in, object);

    pf_component component = stats_on(in, object);
    if (component) {
        Stats stats;
        check(pf_component_get(in, component, "Stats", &stats, sizeof stats));
        printf("  hp %d, speed %g, weapon ", (int)stats.hp, stats.speed);
        if (stats.weapon) print_name(in, stats.weapon);
    }
    putchar('\n');
}

// A large model is cut short: deep levels are left out, as is the middle of a long list of children.
static void print_tree(const pf_collection *in, pf_object object, int depth) {
    print_object(in, object, depth);
    size_t count, left_out = 0;
    check(pf_object_children(in, object, NULL, 0, &count));
    pf_object *children = calloc(count + 1, sizeof *children);
    check(pf_object_children(in, object, children, count, NULL));
    for (size_t i = 0; i < count; i++) {
        if (depth < PRINTED_DEPTH && (i + 1 < PRINTED_CHILDREN || i + 1 == count))
            print_tree(in, children[i], depth + 1);
        else
            left_out++;
    }
    if (left_out) printf("%*s(and %zu more)\n", PF_UUID_TEXT_SIZE + 3 + 2 * depth, "", left_out);
    free(children);
}

static void print_with_overrides(const pf_collection *in, pf_object object) {
    pf_report *overrides;
    print_tree(in, object, 0);
    check(pf_override_list(in, object, &overrides));
    print_report("override", overrides);
}

// ---- Small helpers

static pf_object root_of(const pf_prefab *prefab) {
    pf_object root;
    check(pf_prefab_root(prefab, &root));
    return root;
}

static pf_object weapon_of(const pf_collection *in, pf_object guard) {
    pf_object weapon;
    check(pf_field_get(in, stats_on(in, guard), "weapon", "ref", &weapon, sizeof weapon));
    return weapon;
}

static void set_hp(const pf_collection *in, pf_object guard, int32_t hp) {
    check(pf_field_set(in, stats_on(in, guard), "hp", "i32", &hp, sizeof hp));
}

// ---- The job

static pf_cache *open_project(const char *folder) {
    const Stats defaults = {100, 1.5f, 0};
    const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD(Stats, speed, "f32"),
                                   PF_FIELD(Stats, weapon, "ref")};
    const pf_type_def def = PF_STRUCT(Stats, fields, &defaults);
    pf_types *types;
    check(pf_types_create(&types));
    check(pf_types_define(types, &def, 1));
    char path[PATH_SIZE]; // The tool and the editor read the types from this file.
    snprintf(path, sizeof path, "%s/prefabric.types", folder);
    check(pf_types_save(types, path));

    pf_cache *cache;
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = folder;
    options.flags = PF_CACHE_FINE_OVERRIDES;
    check(pf_cache_create(types, &options, &cache, NULL));
    pf_types_free(types); // The cache keeps the registry alive.
    return cache;
}

static pf_prefab *import_model(const pf_cache *cache, const char *path) {
    pf_document *document;
    pf_prefab *model;
    pf_report *warnings;
    check(pf_document_load(path, NULL, &document, NULL));
    check(pf_prefab_import(cache, document, PF_NO_INDEX, "Model:Body", &model, &warnings));
    print_report("warning", warnings);
    pf_document_free(document);
    return model;
}

// Builds a guard in the scene, with the model as its body and a sword on the model's first node.
static pf_object build_guard(const pf_collection *scene, const pf_prefab *model) {
    pf_object guard, body, sword;
    check(pf_object_create(scene, 0, "Guard", &guard));
    check(pf_prefab_instantiate(model, scene, guard, NULL, 1, &body));

    pf_object holder = body; // It stays so if the model is empty.
    check(pf_object_children(scene, body, &holder, 1, NULL));
    check(pf_object_create(scene, holder, "Sword", &sword));
    check(pf_object_create(scene, sword, "Gem", NULL));

    const Stats stats = {100, 1.5f, sword};
    check(pf_component_add(scene, guard, "Stats", &stats, sizeof stats, NULL));
    return guard;
}

static void spawn_crowd(const pf_prefab *guard, const pf_collection *scene, pf_object crowd[CROWD]) {
    pf_transform places[CROWD];
    for (int i = 0; i < CROWD; i++) {
        places[i] = (pf_transform)PF_TRANSFORM_IDENTITY;
        places[i].translation[0] = 2.0f * (float)i;
    }
    check(pf_prefab_instantiate(guard, scene, 0, places, CROWD, crowd));
}

// Overrides a field, a name and a removal, and adds an object.
static void make_veteran(const pf_collection *scene, pf_object guard) {
    pf_object sword = weapon_of(scene, guard), gem;
    set_hp(scene, guard, 250);
    check(pf_object_set_name(scene, sword, "Old sword"));
    check(pf_collection_find_path(scene, sword, "Gem", &gem));
    check(pf_object_destroy(scene, gem));
    check(pf_object_create(scene, guard, "Medal", NULL));
}

// Opens the project as another process would, and finds an object of the level by its UUID.
static void load_and_print(const char *folder, const char *level, pf_uuid id) {
    pf_cache *cache = open_project(folder);
    pf_collection *scene;
    pf_report *warnings;
    pf_object found;
    size_t count;
    check(pf_collection_load(cache, level, &scene, &warnings));
    // A level loads even without its prefabs, but this one should be whole.
    int is_whole = pf_report_count(warnings) == 0;
    print_report("warning", warnings);
    if (!is_whole) exit(1);
    check(pf_collection_objects(scene, 0, NULL, 0, &count));
    printf("%zu objects\n", count);
    check(pf_collection_find_id(scene, id, &found));
    print_with_overrides(scene, found);
    pf_collection_free(scene);
    pf_cache_free(cache);
}

int main(int argc, char **argv) {
    char level[PATH_SIZE];
    if (argc != 3 || snprintf(level, sizeof level, "%s/level.scene", argv[2]) >= PATH_SIZE) {
        fputs("usage: demo MODEL FOLDER\n", stderr);
        return 2;
    }
    const char *folder = argv[2];
    pf_cache *cache = open_project(folder);
    pf_collection *scene;
    check(pf_collection_create(cache, &scene));

    puts("== The model, as a prefab");
    pf_prefab *model = import_model(cache, argv[1]);
    print_tree(pf_prefab_collection(model), root_of(model), 0);

    puts("\n== The guard prefab, which nests the model and a sword prefab");
    pf_prefab *sword, *guard, *captain;
    pf_object first = build_guard(scene, model);
    check(pf_prefab_create(scene, weapon_of(scene, first), "Item:Sword", &sword, NULL));
    check(pf_prefab_create(scene, first, "Actor:Guard", &guard, NULL));
    const pf_collection *in_guard = pf_prefab_collection(guard);
    print_with_overrides(in_guard, root_of(guard));

    puts("\n== The captain, a variant of the guard"); // A prefab made of an instance is a variant.
    check(pf_object_set_name(scene, first, "Captain"));
    set_hp(scene, first, 150);
    check(pf_prefab_create(scene, first, "Actor:Captain", &captain, NULL));
    print_with_overrides(pf_prefab_collection(captain), root_of(captain));

    printf("\n== A veteran with overrides, in a crowd of %d guards\n", CROWD);
    pf_object crowd[CROWD];
    spawn_crowd(guard, scene, crowd);
    pf_object veteran = crowd[0], recruit = crowd[CROWD - 1];
    make_veteran(scene, veteran);
    print_with_overrides(scene, veteran);

    puts("\n== A recruit, after the guard prefab gets hp 80 and speed 2, and the veteran's new tassel is applied");
    check(pf_field_set_json(in_guard, stats_on(in_guard, root_of(guard)), "", "{\"hp\": 80, \"speed\": 2}"));
    pf_object tassel;
    check(pf_object_create(scene, weapon_of(scene, veteran), "Tassel", &tassel));
    check(pf_override_apply_all(scene, tassel, sword, NULL)); // Through the guard, down into the sword.
    print_with_overrides(scene, recruit);

    puts("\n== Saving");
    pf_report *saved;
    check(pf_collection_save(scene, level, 0, NULL));
    check(pf_cache_save_all(cache, 0, &saved));
    print_report("file", saved);

    puts("\n== The veteran, who keeps his overrides and follows the prefabs in the rest");
    size_t count;
    check(pf_collection_objects(scene, 0, NULL, 0, &count));
    printf("%zu objects\n", count);
    print_with_overrides(scene, veteran);

    puts("\n== The veteran, loaded from the files");
    pf_uuid veteran_id;
    check(pf_handle_id(scene, veteran, &veteran_id));
    load_and_print(folder, level, veteran_id);

    pf_prefab_free(captain);
    pf_prefab_free(guard);
    pf_prefab_free(sword);
    pf_prefab_free(model);
    pf_collection_free(scene);
    pf_cache_free(cache);
    return 0;
}
