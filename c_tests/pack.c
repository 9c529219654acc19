// Shipping a project's types and prefabs as one file.
#include "games.h"

// No types and no folder.
static World bare_world(void) {
    World world;
    OK(pf_types_create(&world.types));
    OK(pf_cache_create(world.types, NULL, &world.cache, NULL));
    OK(pf_collection_create(world.cache, &world.scene));
    return world;
}

static size_t listed(World world) {
    pf_report *report;
    OK(pf_cache_list(world.cache, &report));
    size_t count = pf_report_count(report);
    pf_report_free(report);
    return count;
}

static size_t unload(World world) {
    size_t count;
    OK(pf_cache_unload_unused(world.cache, 0, &count));
    return count;
}

// Returns the UUID of the guard.
static pf_uuid build_pack(void) {
    World editor = open_world(".");
    pf_object root = create(editor.scene, 0, "Guard"), gun = with_stats(editor.scene, root, "Gun");
    set_hp(editor.scene, gun, 12);
    pf_prefab_free(make_prefab(editor.scene, gun, "Item:Gun"));
    pf_prefab *guard = make_prefab(editor.scene, root, "Actor:Sentry");
    OK(pf_prefab_set_key(guard, "Actor:Guard"));
    pf_uuid id;
    OK(pf_collection_id(inside(guard), &id));
    pf_prefab_free(guard);
    pf_buffer *from_loaded;
    OK(pf_pack_save_memory(editor.cache, &from_loaded, NULL));
    ship_and_quit(editor);

    editor = open_world(".");
    OK(pf_pack_save(editor.cache, "game.pack", NULL));
    CHECK(file_holds("game.pack", from_loaded) && unload(editor) == 0);
    FAILS(pf_pack_save(editor.cache, "Item/Gun.prefab", NULL), PF_ERROR_CONFLICT, "Item:Gun");
    write_text("Item/Gun.prefab", "{");
    FAILS(pf_pack_save(editor.cache, "game.pack", NULL), PF_ERROR_DAMAGED, "Gun.prefab");
    CHECK(file_holds("game.pack", from_loaded));

    pf_report *report;
    CHECK(remove("Item/Gun.prefab") == 0);
    OK(pf_pack_save(editor.cache, "partial.pack", &report));
    CHECK(pf_report_count(report) == 2);
    SAME_TEXT(entry_at(report, 1).path, "Item:Gun");
    pf_report_free(report);
    pf_buffer_free(from_loaded);
    close_world(editor);
    return id;
}

static void loads_on_demand(pf_uuid id) {
    World game = bare_world();
    OK(pf_pack_load(game.cache, "game.pack", NULL));
    OK(pf_pack_load(game.cache, "partial.pack", NULL));
    CHECK(listed(game) == 2 && unload(game) == 0);

    const char *const keys[] = {NULL, "Actor:Guard", "Actor:Sentry"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        pf_prefab *guard;
        OK(pf_prefab_find(game.cache, keys[i] ? NULL : &id, keys[i], &guard, NULL));
        pf_object root = spawn(guard, game.scene, 0);
        CHECK(hp_at(game, "Guard/Gun") == 12);
        OK(pf_object_destroy(game.scene, root));
        pf_prefab_free(guard);
        CHECK(unload(game) == 2);
    }

    pf_buffer *again;
    OK(pf_pack_save_memory(game.cache, &again, NULL));
    CHECK(file_holds("game.pack", again));
    pf_buffer_free(again);
    close_world(game);
}

static void fills_placeholders(void) {
    World game = with_level(bare_world());
    SAME_TEXT(tree(game.scene, 0), "Guard");
    OK(pf_pack_load(game.cache, "game.pack", NULL));
    CHECK(hp_at(game, "Guard/Gun") == 12 && orphan_count(game.scene, 0) == 0);
    close_world(game);
}

static void is_all_or_nothing(void) {
    World game = bare_world();
    size_t size, types = pf_types_count(game.types);
    char *bytes = content_of("game.pack", &size);
    FAILS(pf_pack_load_memory(game.cache, bytes, size - 1, NULL), PF_ERROR_DAMAGED, "truncated");
    bytes[size - 9] ^= 1;
    FAILS(pf_pack_load_memory(game.cache, bytes, size, NULL), PF_ERROR_DAMAGED, "checksum");
    bytes[8] = 99;
    FAILS(pf_pack_load_memory(game.cache, bytes, size, NULL), PF_ERROR_TOO_NEW, "version 99");
    FAILS(pf_pack_load(game.cache, "level.scene", NULL), PF_ERROR_DAMAGED, "level.scene");
    CHECK(listed(game) == 0 && pf_types_count(game.types) == types);
    close_world(game);

    const char *const keys[] = {"Actor:Guard", "Item:Gun"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        game = bare_world();
        pf_prefab_free(make_prefab(game.scene, create(game.scene, 0, "Mine"), keys[i]));
        FAILS(pf_pack_load(game.cache, "game.pack", NULL), PF_ERROR_CONFLICT, keys[i]);
        CHECK(listed(game) == 1 && pf_types_count(game.types) == types);
        close_world(game);
    }

    game = open_world(".");
    FAILS(pf_pack_load(game.cache, "game.pack", NULL), PF_ERROR_CONFLICT, "Guard.prefab");
    close_world(game);

    pf_prefab *loose;
    game = bare_world();
    OK(pf_pack_load(game.cache, "game.pack", NULL));
    FAILS(pf_prefab_load(game.cache, "Actor/Guard.prefab", &loose, NULL), PF_ERROR_CONFLICT, "game.pack");
    close_world(game);
}

int main(void) {
    loads_on_demand(build_pack());
    fills_placeholders();
    is_all_or_nothing();
    return 0;
}
