// Saving and loading a game on a level that stays the same.
#include "games.h"

static const char *const LEVEL = "Room(Rat,Table),Chest(Lid,Coin)";

static void build_level(void) {
    World editor = open_world(".");
    pf_collection *scene = editor.scene;
    pf_object room = create(scene, 0, "Room"), rat = with_stats(scene, room, "Rat"), chest = create(scene, 0, "Chest");
    create(scene, room, "Table");
    pf_object lid = with_stats(scene, chest, "Lid");
    create(scene, chest, "Coin");
    pf_prefab_free(make_prefab(scene, chest, "Prop:Chest"));
    set_hp(scene, lid, 30);
    set_target(scene, rat, lid);
    ship_and_quit(editor);
}

static void set_hp_at_runtime(const pf_collection *in, pf_object object, int32_t hp) {
    Stats stats = stats_of(in, object);
    stats.hp = hp;
    OK(pf_component_set_runtime(in, first(in, object, "Stats"), "Stats", &stats, sizeof stats));
}

static void keeps_what_was_played(uint32_t form) {
    World game = play(NULL);
    pf_collection *scene = game.scene;
    pf_object rat = at(scene, 0, "Room/Rat"), chest = at(scene, 0, "Chest");
    pf_object loot = spawn_key(game, "Prop:Chest", at(scene, chest, "Lid"));
    OK(pf_object_set_name(scene, loot, "Loot"));
    set_target(scene, rat, at(scene, loot, "Lid"));
    set_hp_at_runtime(scene, at(scene, loot, "Lid"), 4);
    set_hp_at_runtime(scene, rat, 5);
    const pf_transform moved = {{1, 2, 3}, {0, 0, 0, 1}, {1, 1, 1}};
    OK(pf_object_set_transform_runtime(scene, rat, &moved));
    OK(pf_object_move(scene, rat, 0, 0));
    OK(pf_object_destroy(scene, at(scene, 0, "Room")));
    OK(pf_object_destroy(scene, at(scene, chest, "Coin")));
    OK(pf_object_set_do_not_save(scene, with_stats(scene, rat, "Sparks"), 1));
    set_hp_at_runtime(scene, at(scene, rat, "Sparks"), 1);
    size_t overrides = override_count(scene, 0);
    OK(pf_game_save(scene, "text.save", 0, NULL));
    OK(pf_game_save(scene, "played.save", form, NULL));
    CHECK(override_count(scene, 0) == overrides);
    close_world(game);

    game = play("played.save");
    scene = game.scene;
    SAME_TEXT(tree(scene, 0), "Chest(Lid(Loot(Lid,Coin))),Rat");
    pf_transform transform;
    OK(pf_object_transform(scene, at(scene, 0, "Rat"), &transform));
    CHECK(transform.translation[2] == 3 && hp_at(game, "Rat") == 5 && hp_at(game, "Chest/Lid") == 30);
    CHECK(stats_of(scene, stats_of(scene, at(scene, 0, "Rat")).target).hp == 4);
    CHECK(orphan_count(scene, 0) == 0 && would_save(scene, "text.save"));
    close_world(game);
}

static void a_second_load_starts_over(void) {
    World game = play(NULL);
    pf_collection *scene = game.scene;
    pf_uids *uids = uids_of(scene);
    pf_object chest = at(scene, 0, "Chest"), lid = at(scene, chest, "Lid");
    uint32_t table = assign(uids, at(scene, 0, "Room/Table"));
    pf_buffer *start = saved(scene, 0);

    set_hp_at_runtime(scene, lid, 1);
    uint32_t later = assign(uids, create(scene, 0, "Bat"));
    OK(pf_object_destroy(scene, at(scene, 0, "Room")));
    pf_buffer *end = saved(scene, PF_SAVE_BINARY);
    for (int round = 0; round < 2; round++) {
        OK(load_saved(scene, start));
        SAME_TEXT(tree(scene, 0), LEVEL);
        CHECK(at(scene, chest, "Lid") == lid && stats_of(scene, lid).hp == 30);
        CHECK(stats_of(scene, at(scene, 0, "Room/Rat")).target == lid);
        CHECK(entity_of(uids, table) == at(scene, 0, "Room/Table") && entity_of(uids, later) == 0);
        OK(load_saved(scene, end));
        SAME_TEXT(tree(scene, 0), "Chest(Lid,Coin),Bat");
        CHECK(stats_of(scene, lid).hp == 1 && !entity_of(uids, table) && entity_of(uids, later) == at(scene, 0, "Bat"));
    }

    // The level's prefabs come back too.
    size_t unloaded;
    OK(pf_object_destroy(scene, chest));
    OK(pf_cache_unload_unused(game.cache, 0, &unloaded));
    OK(load_saved(scene, start));
    CHECK(unloaded == 1 && hp_at(game, "Chest/Lid") == 30);
    pf_buffer_free(start);
    pf_buffer_free(end);
    pf_uids_free(uids);
    close_world(game);
}

static void a_revert_lasts(void) {
    World game = play(NULL);
    pf_component stats = first(game.scene, at(game.scene, 0, "Chest/Lid"), "Stats");
    OK(pf_override_revert(game.scene, id_of(game.scene, stats), PF_ATTRIBUTE_FIELD, "hp"));
    save_and_quit(game, "reverted.save");
    game = play("reverted.save");
    CHECK(hp_at(game, "Chest/Lid") == 100 && would_save(game.scene, "reverted.save"));
    close_world(game);
}

static void the_game_may_restructure(void) {
    World game = play(NULL);
    set_hp(game.scene, at(game.scene, 0, "Room/Rat"), 8);
    OK(pf_object_unpack(game.scene, at(game.scene, 0, "Chest"), 0));
    OK(pf_object_move(game.scene, at(game.scene, 0, "Chest/Coin"), 0, 0));
    pf_prefab_free(make_prefab(game.scene, at(game.scene, 0, "Room"), "Place:Room"));
    OK(pf_cache_save_all(game.cache, 0, NULL));
    save_and_quit(game, "built.save");
    game = play("built.save");
    SAME_TEXT(tree(game.scene, 0), "Room(Rat,Table),Chest(Lid),Coin");
    CHECK(hp_at(game, "Room/Rat") == 8 && hp_at(game, "Chest/Lid") == 30);
    CHECK(stats_of(game.scene, at(game.scene, 0, "Room/Rat")).target == at(game.scene, 0, "Chest/Lid"));
    CHECK(orphan_count(game.scene, 0) == 0 && would_save(game.scene, "built.save"));
    close_world(game);
}

static void the_level_is_safe(void) {
    World game = edit_level();
    pf_buffer *level;
    OK(pf_collection_save_memory(game.scene, PF_SAVE_COPY, &level, NULL));
    FAILS(pf_game_save(game.scene, "early.save", 0, NULL), PF_ERROR_REFUSED, "no game");
    FAILS(pf_game_load(game.scene, "played.save", NULL), PF_ERROR_REFUSED, "no game");
    OK(pf_game_start(game.scene, NULL));
    FAILS(pf_game_start(game.scene, NULL), PF_ERROR_REFUSED, "already");

    create(game.scene, 0, "Bat");
    OK(pf_collection_save(game.scene, "snapshot.scene", 0, NULL));
    FAILS(pf_collection_save(game.scene, NULL, 0, NULL), PF_ERROR_REFUSED, "holds a game");
    FAILS(pf_collection_save(game.scene, "./level.scene", PF_SAVE_COPY, NULL), PF_ERROR_REFUSED, "holds a game");
    FAILS(pf_game_save(game.scene, "level.scene", 0, NULL), PF_ERROR_CONFLICT, "would destroy");
    FAILS(pf_game_save(game.scene, "Prop/Chest.prefab", 0, NULL), PF_ERROR_CONFLICT, "Prop:Chest");
    OK(pf_cache_save_all(game.cache, 0, NULL));
    CHECK(file_holds("level.scene", level));
    pf_buffer_free(level);
    close_world(game);
}

static void bad_saves_change_nothing(void) {
    World game = play("played.save");
    pf_collection *scene = game.scene, *other;
    pf_object rat = at(scene, 0, "Rat");
    set_hp_at_runtime(scene, rat, 77);
    OK(pf_game_save(scene, "before.save", 0, NULL));

    size_t size;
    char *bytes = content_of("played.save", &size);
    for (size_t cut = 0; cut < size; cut += 7) FAILS(pf_game_load_memory(scene, bytes, cut, NULL), PF_ERROR_DAMAGED, "");
    FAILS(pf_game_load_memory(scene, bytes, size - 1, NULL), PF_ERROR_DAMAGED, "truncated");
    bytes[size / 2] ^= 1;
    FAILS(pf_game_load_memory(scene, bytes, size, NULL), PF_ERROR_DAMAGED, "checksum");
    bytes[8] = 99;
    FAILS(pf_game_load_memory(scene, bytes, size, NULL), PF_ERROR_TOO_NEW, "version 99");
    bytes = content_of("text.save", &size);
    FAILS(pf_game_load_memory(scene, bytes, size / 2, NULL), PF_ERROR_DAMAGED, "line");
    FAILS(pf_game_load(scene, "level.scene", NULL), PF_ERROR_WRONG_TYPE, "not a save game");
    FAILS(pf_game_load(scene, "absent.save", NULL), PF_ERROR_NOT_FOUND, "absent.save");
    FAILS(pf_collection_load(game.cache, "text.save", &other, NULL), PF_ERROR_WRONG_TYPE, "save game");

    OK(pf_collection_create(game.cache, &other));
    OK(pf_game_start(other, NULL));
    OK(pf_game_save(other, "other.save", 0, NULL));
    FAILS(pf_game_load(scene, "other.save", NULL), PF_ERROR_CONFLICT, "another scene");
    pf_collection_free(other);

    pf_view *view;
    OK(pf_view_open(scene, "Stats", sizeof(Stats), 0, &view));
    FAILS(pf_game_load(scene, "reverted.save", NULL), PF_ERROR_BUSY, "view");
    pf_view_free(view);
    CHECK(stats_of(scene, rat).hp == 77 && would_save(scene, "before.save"));
    close_world(game);
}

static void limits_change_nothing(void) {
    World game = play(NULL);
    spawn_key(game, "Prop:Chest", 0);
    save_and_quit(game, "crowded.save");

    game = open_world(NULL);
    pf_limits limits = PF_INIT(pf_limits);
    limits.file_bytes = 6000;
    limits.objects = 7;
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = ".";
    options.limits = &limits;
    pf_cache_free(game.cache);
    OK(pf_cache_create(game.types, &options, &game.cache, NULL));
    game = play_in(game, "reverted.save");
    FAILS(pf_game_load(game.scene, "crowded.save", NULL), PF_ERROR_LIMIT, "objects");
    CHECK(would_save(game.scene, "reverted.save"));

    pf_buffer *old = saved(game.scene, 0);
    static char name[7000];
    memset(name, 'x', sizeof name - 1);
    OK(pf_object_set_name(game.scene, at(game.scene, 0, "Room"), name));
    FAILS(pf_game_save(game.scene, "reverted.save", 0, NULL), PF_ERROR_LIMIT, "save game");
    CHECK(file_holds("reverted.save", old));
    pf_buffer_free(old);

    // What a game has destroyed makes room for what it spawns, also when its save is loaded.
    OK(pf_object_destroy(game.scene, at(game.scene, 0, name)));
    spawn_key(game, "Prop:Chest", 0);
    OK(pf_game_save(game.scene, "full.save", 0, NULL));
    game = play_in(game, "full.save");
    SAME_TEXT(tree(game.scene, 0), "Chest(Lid,Coin),Chest(Lid,Coin)");
    close_world(game);
}

int main(void) {
    build_level();
    keeps_what_was_played(PF_SAVE_TEXT);
    keeps_what_was_played(PF_SAVE_BINARY);
    a_second_load_starts_over();
    a_revert_lasts();
    the_game_may_restructure();
    the_level_is_safe();
    bad_saves_change_nothing();
    limits_change_nothing();
    return 0;
}
