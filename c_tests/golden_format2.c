// The files of format 2 open whole, and save to the same bytes. Never change them to pass this.
#include "describe.h"
#include "golden.h"
#include "guards.h"

static const char *file(const char *folder, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "../format2/%s%s", folder, name);
    return golden(path);
}

static void is_as(const char *path, const char *folder, const char *name) {
    Bytes got = read_file(path), wanted = read_file(file(folder, name));
    SAME_TEXT((char *)got.data, (char *)wanted.data);
    CHECK(got.size == wanted.size && memcmp(got.data, wanted.data, got.size) == 0 && remove(path) == 0);
    free(got.data), free(wanted.data);
}

static void the_level_and_its_save_open(const char *folder, int is_packed) {
    pf_cache_options options = PF_INIT(pf_cache_options);
    World world;
    pf_handle muzzle;
    OK(pf_types_create(&world.types));
    if (!is_packed) OK(pf_types_load(world.types, file("", "project.types"), NULL, NULL));
    options.folder = is_packed ? NULL : file(folder, "");
    OK(pf_cache_create(world.types, &options, &world.cache, NULL));
    if (is_packed) OK(pf_pack_load(world.cache, file("", "project.pack"), NULL));
    if (!is_packed) pf_prefab_free(find_prefab(world.cache, "Mod:Medals"));
    OK(pf_collection_load(world.cache, file(folder, "level.scene"), &world.scene, NULL));
    describe("got", world.scene), is_as("got", "", "level.expected");
    OK(pf_object_find_public(world.scene, at(world.scene, 0, "Guard"), "muzzle", &muzzle));
    CHECK(muzzle == at(world.scene, 0, "Guard/Arm/Rifle/Scope"));
    OK(pf_collection_save(world.scene, "copy", PF_SAVE_TEXT | PF_SAVE_COPY, NULL)),
        is_as("copy", "text/", "level.scene");
    OK(pf_types_save(world.types, "copy")), is_as("copy", "", "project.types");

    OK(pf_game_start(world.scene, NULL));
    OK(pf_game_load(world.scene, file(folder, "game.save"), NULL));
    describe("got", world.scene), is_as("got", "", "game.expected");

    Bytes clipboard = read_file(file("", "both.clipboard"));
    pf_object holder = create(world.scene, 0, "Pasted");
    OK(pf_objects_paste(world.scene, holder, clipboard.data, clipboard.size, NULL, NULL));
    SAME_TEXT(tree(world.scene, holder), "Pasted(Guard(Arm(Rifle(Scope,Grip,Stock)),Badge,Hat,Medal),Boots)");
    free(clipboard.data), close_world(world);
}

int main(void) {
    the_level_and_its_save_open("text/", 0);
    the_level_and_its_save_open("binary/", 0);
    the_level_and_its_save_open("binary/", 1);
    return 0;
}
