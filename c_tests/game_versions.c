// Old saves in a game whose types, keys and mods have changed.
#include "games.h"

// Version 1 of Body has `hp`, version 2 calls it `health`, and version 3 `life`.
static void define_body(const pf_types *types, uint32_t version) {
    const char *const names[] = {"hp", "health", "life"};
    const pf_rename_def renames[] = {PF_RENAME("hp", "health", 2), PF_RENAME("health", "life", 3)};
    pf_field_def field = PF_INIT(pf_field_def);
    field.name = names[version - 1];
    field.kind = "i32";
    pf_type_def body = PF_INIT(pf_type_def);
    body.name = "Body";
    body.version = version;
    body.fields = &field;
    body.field_count = 1;
    body.renames = renames;
    body.rename_count = version - 1;
    OK(pf_types_redefine(types, &body, 1, NULL));
}

static World body_world(uint32_t version) {
    World world = open_world(".");
    define_body(world.types, version);
    return world;
}

static pf_component body_at(World world, const char *path) { return first(world.scene, at(world.scene, 0, path), "Body"); }

static pf_object named(World world, pf_object object, const char *name) {
    OK(pf_object_set_name(world.scene, object, name));
    return object;
}

static void check_lives(World game) {
    const char *const lives[][2] = {{"Prefab", "1"}, {"Variant", "2"}, {"Scene", "3"}, {"Save", "4"}, {"Reverted", "2"}};
    for (size_t i = 0; i < COUNT(lives); i++) SAME_TEXT(json_of(game.scene, body_at(game, lives[i][0]), "life"), lives[i][1]);
    CHECK(orphan_count(game.scene, 0) == 0);
}

static void hp_becomes_life(void) {
    World editor = body_world(1);
    pf_object orc = create(editor.scene, 0, "Prefab");
    OK(pf_field_set_json(editor.scene, add(editor.scene, orc, "Body"), "hp", "1"));
    pf_prefab_free(make_prefab(editor.scene, orc, "Actor:Orc"));
    pf_object boss = named(editor, spawn_key(editor, "Actor:Orc", 0), "Variant");
    OK(pf_field_set_json(editor.scene, body_at(editor, "Variant"), "hp", "2"));
    pf_prefab_free(make_prefab(editor.scene, boss, "Actor:Boss"));
    const char *const placed[] = {"Scene", "Save", "Reverted"};
    for (size_t i = 0; i < COUNT(placed); i++) {
        named(editor, spawn_key(editor, "Actor:Boss", 0), placed[i]);
        OK(pf_field_set_json(editor.scene, body_at(editor, placed[i]), "hp", "3"));
    }
    ship_and_quit(editor);

    World running = play_in(body_world(1), NULL);
    OK(pf_field_set_json(running.scene, body_at(running, "Save"), "hp", "4"));
    OK(pf_override_revert(running.scene, id_of(running.scene, body_at(running, "Reverted")), PF_ATTRIBUTE_FIELD, "hp"));
    OK(pf_game_save(running.scene, "first.save", PF_SAVE_BINARY, NULL));

    // Only the scene is written at version 2.
    editor = with_level(body_world(2));
    OK(pf_collection_save(editor.scene, NULL, 0, NULL));
    close_world(editor);
    CHECK(strstr(content_of("level.scene", NULL), "health") && strstr(content_of("Actor/Boss.prefab", NULL), "\"hp\""));

    World game = play_in(body_world(3), "first.save");
    check_lives(game);
    save_and_quit(game, "third.save");
    const char *text = content_of("third.save", NULL);
    CHECK(strstr(text, "\"life\": 4") && !strstr(text, "\"life\": 3") && !strstr(text, "hp"));

    // A change of types during the game is no change to its level.
    define_body(running.types, 3);
    CHECK(would_save(running.scene, "third.save"));
    OK(pf_game_load(running.scene, "first.save", NULL));
    check_lives(running);
    close_world(running);
}

static World versioned_world(uint32_t version) {
    World world = open_world(NULL);
    pf_key_rules *rules;
    OK(pf_key_rules_create(version, 0, &rules));
    if (version >= 3) {
        OK(pf_key_rules_rename_key(rules, 3, "Static:Rock", "Static:Boulder"));
        OK(pf_key_rules_rename_type(rules, 2, "Geometry", "Static"));
    }
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.key_rules = rules;
    pf_cache_free(world.cache);
    pf_collection_free(world.scene);
    OK(pf_cache_create(world.types, &options, &world.cache, NULL));
    OK(pf_collection_create(world.cache, &world.scene));
    pf_key_rules_free(rules);
    return world;
}

// Makes a prefab with a new UUID, so that only its key can find it.
static void provide(World world, const char *key, const char *child) {
    pf_object root = create(world.scene, 0, "Thing");
    with_stats(world.scene, root, child);
    pf_prefab_free(make_prefab(world.scene, root, key));
    OK(pf_object_destroy(world.scene, root));
}

static void keys_migrate_in_order(void) {
    ship_and_quit(open_world(NULL));
    World game = play_in(versioned_world(1), NULL);
    provide(game, "Geometry:Rock", "Old");
    spawn_key(game, "Geometry:Rock", 0);
    save_and_quit(game, "1.save");
    save_and_quit(play_in(versioned_world(4), NULL), "4.save");

    game = versioned_world(3);
    provide(game, "Static:Boulder", "New");
    game = play_in(game, "1.save");
    FAILS(pf_game_load(game.scene, "4.save", NULL), PF_ERROR_TOO_NEW, "version 4 of the game, and this is version 3");
    SAME_TEXT(tree(game.scene, 0), "Thing(New)");
    close_world(game);
}

static void a_mod_comes_and_goes(void) {
    World game = play_in(open_world(NULL), NULL);
    define_body(game.types, 1);
    provide(game, "Road:Old", "Lane");
    pf_object road = named(game, spawn_key(game, "Road:Old", 0), "Main");
    spawn_key(game, "Road:Old", 0);
    set_hp(game.scene, at(game.scene, road, "Lane"), 6);
    OK(pf_field_set_json(game.scene, add(game.scene, road, "Body"), "hp", "7"));
    pf_uids *uids = uids_of(game.scene);
    uint32_t lane = assign(uids, at(game.scene, road, "Lane"));
    pf_uids_free(uids);
    pf_prefab *prefab;
    pf_buffer *mod;
    OK(pf_prefab_find(game.cache, NULL, "Road:Old", &prefab, NULL));
    OK(pf_prefab_set_key(prefab, "Road:New"));
    OK(pf_game_save(game.scene, "modded.save", 0, NULL));
    OK(pf_pack_save_memory(game.cache, &mod, NULL));
    pf_prefab_free(prefab);
    close_world(game);

    // Without the mod's prefab and type: text to binary to text.
    pf_report *report;
    game = play_in(open_world(NULL), NULL);
    OK(pf_game_load(game.scene, "modded.save", &report));
    CHECK(pf_report_count(report) == 2 && strstr(entry_at(report, 1).message, "Body"));
    SAME_TEXT(entry_at(report, 0).path, "Road:Old");
    pf_report_free(report);
    OK(pf_game_save(game.scene, "plain.save", PF_SAVE_BINARY, NULL));
    close_world(game);
    game = play_in(open_world(NULL), "plain.save");
    uids = uids_of(game.scene);
    CHECK(would_save(game.scene, "modded.save") && entity_of(uids, lane) == 0);

    OK(pf_pack_load_memory(game.cache, pf_buffer_data(mod), pf_buffer_size(mod), NULL));
    SAME_TEXT(tree(game.scene, 0), "Main(Lane),Thing(Lane)");
    SAME_TEXT(json_of(game.scene, body_at(game, "Main"), "hp"), "7");
    CHECK(stats_of(game.scene, entity_of(uids, lane)).hp == 6 && orphan_count(game.scene, 0) == 0);
    pf_uids_free(uids);
    pf_buffer_free(mod);
    close_world(game);
}

static void an_unknown_field_survives(void) {
    World game = play_in(body_world(3), NULL);
    OK(pf_field_set_json(game.scene, add(game.scene, create(game.scene, 0, "Orc"), "Body"), "life", "5"));
    save_and_quit(game, "life.save");
    game = play_in(body_world(1), "life.save");
    CHECK(orphan_count(game.scene, PF_ENTRY_ORPHAN_UNKNOWN_FIELD) == 1);
    pf_buffer *binary = saved(game.scene, PF_SAVE_BINARY);
    OK(load_saved(game.scene, binary));
    CHECK(would_save(game.scene, "life.save"));
    pf_buffer_free(binary);
    close_world(game);
}

// The level's own prefab is missing at first, so the save's values wait for its members.
static void the_levels_prefab_comes_late(void) {
    World editor = open_world(".");
    provide(editor, "Prop:Well", "Bucket");
    spawn_key(editor, "Prop:Well", 0);
    ship_and_quit(editor);
    World game = play(NULL);
    set_hp(game.scene, at(game.scene, 0, "Thing/Bucket"), 2);
    create(game.scene, at(game.scene, 0, "Thing/Bucket"), "Frog");
    save_and_quit(game, "well.save");

    pf_prefab *prefab;
    game = play_in(open_world(NULL), "well.save");
    CHECK(would_save(game.scene, "well.save"));
    OK(pf_prefab_load(game.cache, "Prop/Well.prefab", &prefab, NULL));
    SAME_TEXT(tree(game.scene, 0), "Thing(Bucket(Frog))");
    CHECK(hp_at(game, "Thing/Bucket") == 2 && would_save(game.scene, "well.save"));
    pf_prefab_free(prefab);
    close_world(game);
}

int main(void) {
    hp_becomes_life();
    keys_migrate_in_order();
    a_mod_comes_and_goes();
    an_unknown_field_survives();
    the_levels_prefab_comes_late();
    return 0;
}
