// Reloading types files and models, and what a reload will not read.
#define _POSIX_C_SOURCE 200809L
#include "reloads.h"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

static void write_model(const char *path, const char *nodes) {
    char text[1024];
    snprintf(text, sizeof text, "{'asset':{'version':'2.0'},%s}", nodes);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_text(path, text);
}

static pf_prefab *import_file(World world, const char *path, const char *key) {
    pf_document *document;
    pf_prefab *prefab;
    OK(pf_document_load(path, NULL, &document, NULL));
    OK(pf_prefab_import(world.cache, document, PF_NO_INDEX, key, &prefab, NULL));
    pf_document_free(document);
    return prefab;
}

static void types_follow_their_file(void) {
    World code = open_world(NULL), tool;
    OK(pf_types_save(code.types, "game.types"));
    OK(pf_types_load(code.types, "game.types", NULL, NULL));
    OK(pf_types_create(&tool.types));
    OK(pf_types_load(tool.types, "game.types", NULL, NULL));
    OK(pf_cache_create(tool.types, NULL, &tool.cache, NULL));
    OK(pf_collection_create(tool.cache, &tool.scene));
    pf_object plain = create(tool.scene, 0, "Plain"), set = create(tool.scene, 0, "Set");
    add(tool.scene, plain, "Stats");
    add(tool.scene, set, "Stats");
    set_hp(tool.scene, set, 7);
    RELOADS(tool.cache, "");

    rewrite("game.types", "100", "250");
    RELOADS(tool.cache, "reloaded game.types");
    CHECK(stats_of(tool.scene, plain).hp == 250 && stats_of(tool.scene, set).hp == 7);
    rewrite("game.types", "250", "<<<");
    RELOADS(tool.cache, "failed game.types");
    CHECK(stats_of(tool.scene, plain).hp == 250);
    rewrite("game.types", "<<<", "300");
    RELOADS(tool.cache, "reloaded game.types");
    CHECK(stats_of(tool.scene, plain).hp == 300);

    // A struct that the code defines stays as the code has it.
    CHECK(count_entries(reload(code.cache, 0), PF_ENTRY_WARNING) == 1);
    pf_object object = create(code.scene, 0, "Plain");
    add(code.scene, object, "Stats");
    CHECK(stats_of(code.scene, object).hp == 100);
    OK(pf_types_save(code.types, "game.types"));
    RELOADS(code.cache, "");
    RELOADS(tool.cache, "reloaded game.types");
    CHECK(stats_of(tool.scene, plain).hp == 100 && remove("game.types") == 0);
    RELOADS(tool.cache, "missing game.types");
    close_world(code);
    close_world(tool);
}

static void a_changed_model_is_imported_again(void) {
    World world = open_world(".");
    write_model("house.gltf", "'nodes':[{'name':'Door','translation':[1,0,0]}]");
    pf_prefab *house = import_file(world, "house.gltf", "Model:House");
    pf_object door = at(world.scene, spawn(house, world.scene, 0), "Door");
    create(world.scene, door, "Light");
    RELOADS(world.cache, "");
    rewrite("house.gltf", "[1,", "[2,");
    RELOADS(world.cache, "reloaded house.gltf");
    RELOADS(world.cache, "");
    CHECK(x_of(world.scene, door) == 2 && at(world.scene, door, "Light"));
    rewrite("house.gltf", "[2,", "[?,");
    RELOADS(world.cache, "failed house.gltf");

    // The model may not overrule an edit that is saved nowhere.
    set_x(inside(house), part(house, "Door"), 9);
    rewrite("house.gltf", "[?,", "[3,");
    RELOADS(world.cache, "held house.gltf");
    CHECK(x_of(world.scene, door) == 9);
    SAME_TEXT(news(reload(world.cache, PF_RELOAD_DISCARD_CHANGES)), "reloaded house.gltf");
    CHECK(x_of(world.scene, door) == 3);
    OK(pf_cache_save_all(world.cache, 0, NULL));

    // A later process finds an unchanged model to be no news, and notices a change from before it began.
    for (int changed = 0; changed < 2; changed++) {
        if (changed) rewrite("house.gltf", "[3,", "[4,");
        World later = open_world(".");
        pf_prefab *loaded = find_prefab(later.cache, "Model:House");
        RELOADS(later.cache, changed ? "reloaded house.gltf" : "");
        CHECK(x_of(inside(loaded), part(loaded, "Door")) == 3 + changed && is_unsaved(inside(loaded)) == changed);
        pf_prefab_free(loaded);
        close_world(later);
    }
    CHECK(remove("house.gltf") == 0);
    RELOADS(world.cache, "missing house.gltf");
    CHECK(x_of(world.scene, door) == 3);
    pf_prefab_free(house);
    close_world(world);
}

static void a_model_includes_its_buffers(void) {
    World world = open_world(NULL);
    float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    write_file("sail.bin", corners, sizeof corners);
    write_model("sail.gltf", "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
                             "'bufferViews':[{'buffer':0,'byteLength':36}],"
                             "'buffers':[{'uri':'sail.bin','byteLength':36}]");
    pf_prefab *sail = import_file(world, "sail.gltf", "Model:Sail");
    RELOADS(world.cache, "");
    CHECK(remove("sail.bin") == 0);
    RELOADS(world.cache, "failed sail.gltf");
    corners[3] = 2;
    write_file("sail.bin", corners, sizeof corners);
    RELOADS(world.cache, "reloaded sail.gltf");
    RELOADS(world.cache, "");
    pf_prefab_free(sail);
    close_world(world);
}

// The project is the folder "Model", and the model lies beside it.
static void a_file_cannot_lead_out_of_the_folder(void) {
    write_model("house.gltf", "'nodes':[{'name':'Door','translation':[5,0,0]}]");
    for (int with_folder = 0; with_folder < 2; with_folder++) {
        for (uint32_t allowed = 0; allowed < 2; allowed++) {
            pf_types *types;
            pf_cache *cache;
            pf_prefab *house;
            pf_cache_options options = PF_INIT(pf_cache_options);
            options.folder = with_folder ? "Model" : NULL;
            options.flags = allowed ? PF_CACHE_ALLOW_OUTSIDE_FOLDER : 0;
            OK(pf_types_create(&types));
            OK(pf_cache_create(types, &options, &cache, NULL));
            OK(pf_prefab_load(cache, "Model/House.prefab", &house, NULL));
            const pf_report *report = reload(cache, 0);
            SAME_TEXT(news(report), allowed ? "reloaded house.gltf" : "failed house.gltf");
            CHECK(allowed || strstr(entry_at(report, 0).message, "outside the project"));
            CHECK(x_of(inside(house), part(house, "Door")) == (allowed ? 5 : 3));
            pf_prefab_free(house);
            pf_cache_free(cache);
            pf_types_free(types);
        }
    }
    CHECK(remove("Model/House.prefab") == 0);
}

#ifndef _WIN32
static void links_and_forged_times(void) {
    Guards cast = open_guards();
    set_hp(inside(cast.gun), root_of(cast.gun), 11);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    World world = open_world("Item");
    pf_prefab *gun = find_prefab(world.cache, "Item:Gun");

    // Once a file is this old, its metadata stands for its content.
    sleep(3);
    RELOADS(world.cache, "");
    struct stat before;
    CHECK(stat("Item/Gun.prefab", &before) == 0);
    rewrite("Item/Gun.prefab", "\"hp\": 11", "\"hp\": 12");
    const struct timespec times[2] = {{before.st_atime, 0}, {before.st_mtime, 0}};
    CHECK(utimensat(AT_FDCWD, "Item/Gun.prefab", times, 0) == 0);
    RELOADS(world.cache, "reloaded Gun.prefab");

    CHECK(rename("Item/Gun.prefab", "outside") == 0 && symlink("../outside", "Item/Gun.prefab") == 0);
    rewrite("outside", "\"hp\": 12", "\"hp\": 13");
    RELOADS(world.cache, "failed Gun.prefab");
    FAILS(pf_collection_reload(inside(gun), 0, NULL), PF_ERROR_REFUSED, "outside the project");
    CHECK(stats_of(inside(gun), root_of(gun)).hp == 12);
    pf_prefab_free(gun);
    close_world(world);
    close_guards(cast);
}
#endif

int main(void) {
    types_follow_their_file();
    a_changed_model_is_imported_again();
    a_model_includes_its_buffers();
    a_file_cannot_lead_out_of_the_folder();
#ifndef _WIN32
    links_and_forged_times();
#endif
    return 0;
}
