// A save game keeps its hierarchy, order and reverts when a patch restructures its level, or says why not.
#include "games.h"
#include "retype.h"

static World pack_world(void) {
    const pf_field_def fields[] = {FIELD("items", "list<i32>", NULL)};
    World world = open_world(".");
    redefine(world.types, TYPE("Pack", fields));
    return world;
}

static pf_object find(World world, const char *path) { return at(world.scene, 0, path); }
static pf_component pack_of(World world) { return first(world.scene, find(world, "Shelf"), "Pack"); }

static void wrap(World world, const char *path) {
    static int count;
    char key[32];
    snprintf(key, sizeof key, "Made:P%d", count++);
    pf_prefab_free(make_prefab(world.scene, find(world, path), key));
}

// Loads a save, whose report must be empty, or else one warning with this text.
static World resume(const char *save, const char *warning) {
    World game = play_in(pack_world(), NULL);
    pf_report *report;
    OK(pf_game_load(game.scene, save, &report));
    CHECK(pf_report_count(report) == (warning ? 1 : 0));
    if (warning) CHECK(entry_at(report, 0).kind == PF_ENTRY_WARNING && strstr(entry_at(report, 0).message, warning));
    pf_report_free(report);
    return game;
}

static void check_shelf(const char *save) {
    World game = resume(save, NULL);
    SAME_TEXT(tree(game.scene, 0), "Shelf(D,A,X,B,C,Y)");
    SAME_TEXT(json_of(game.scene, pack_of(game), "items"), "[3, 4, 0, 1, 2]");
    CHECK(would_save(game.scene, save));
    close_world(game);
}

static void play_with_shelf(const char *save) {
    World game = play_in(pack_world(), NULL);
    pf_object shelf = find(game, "Shelf");
    OK(pf_object_move(game.scene, create(game.scene, shelf, "X"), shelf, find(game, "Shelf/B")));
    OK(pf_object_move(game.scene, find(game, "Shelf/D"), shelf, find(game, "Shelf/A")));
    create(game.scene, shelf, "Y");
    set_json(game.scene, pack_of(game), "items", "[3, 4, 0, 1, 2]");
    save_and_quit(game, save);
}

static void order(void) {
    World editor = pack_world();
    pf_object shelf = create(editor.scene, 0, "Shelf");
    const char *const names[] = {"A", "B", "C", "D"};
    for (size_t i = 0; i < COUNT(names); i++) create(editor.scene, shelf, names[i]);
    set_json(editor.scene, add(editor.scene, shelf, "Pack"), "items", "[1, 2, 3, 4]");
    ship(editor);
    play_with_shelf("own.save");
    check_shelf("own.save");

    wrap(editor, "Shelf");
    ship(editor);
    play_with_shelf("instance.save");
    check_shelf("own.save");
    check_shelf("instance.save");

    wrap(editor, "Shelf");
    ship(editor);
    check_shelf("instance.save");

    OK(pf_object_unpack(editor.scene, shelf, PF_UNPACK_COMPLETELY));
    ship_and_quit(editor);
    check_shelf("instance.save");
}

static void move_out_of_a_new_prefab(int destroy_chest) {
    World editor = pack_world();
    create(editor.scene, create(editor.scene, 0, "Chest"), "Sword");
    create(editor.scene, 0, "Player");
    ship(editor);
    World game = play_in(pack_world(), NULL);
    OK(pf_object_move(game.scene, find(game, "Chest/Sword"), find(game, "Player"), 0));
    if (destroy_chest) OK(pf_object_destroy(game.scene, find(game, "Chest")));
    save_and_quit(game, "sword.save");

    wrap(editor, "Chest");
    ship(editor);
    game = resume("sword.save", NULL);
    SAME_TEXT(tree(game.scene, 0), destroy_chest ? "Player(Sword)" : "Chest,Player(Sword)");
    save_and_quit(game, "sword.save");

    OK(pf_object_unpack(editor.scene, find(editor, "Chest"), 0));
    ship_and_quit(editor);
    game = resume("sword.save", NULL);
    SAME_TEXT(tree(game.scene, 0), destroy_chest ? "Player(Sword)" : "Chest,Player(Sword)");
    close_world(game);
}

static void check_guard(void) {
    World game = resume("revert.save", NULL);
    SAME_TEXT(tree(game.scene, 0), "Guard(Gun,Hat)");
    CHECK(hp_at(game, "Guard/Gun") == 80);
    close_world(game);
}

static void reverts(void) {
    World editor = pack_world();
    pf_object guard = create(editor.scene, 0, "Guard"), gun = with_stats(editor.scene, guard, "Gun");
    pf_object hat = create(editor.scene, guard, "Hat");
    set_hp(editor.scene, gun, 80);
    wrap(editor, "Guard");
    set_hp(editor.scene, gun, 5);
    OK(pf_object_set_name(editor.scene, gun, "Rifle"));
    OK(pf_object_move(editor.scene, gun, hat, 0));
    ship(editor);
    World game = play_in(pack_world(), NULL);
    OK(pf_override_revert_all(game.scene, find(game, "Guard")));
    save_and_quit(game, "revert.save");
    check_guard();

    wrap(editor, "Guard");
    ship(editor);
    check_guard();

    OK(pf_object_unpack(editor.scene, guard, PF_UNPACK_COMPLETELY));
    ship_and_quit(editor);
    check_guard();
}

static void a_revert_of_what_was_applied(void) {
    World editor = pack_world();
    pf_object guard = with_stats(editor.scene, 0, "Guard");
    wrap(editor, "Guard");
    set_hp(editor.scene, guard, 5);
    ship(editor);
    World game = play_in(pack_world(), NULL);
    OK(pf_override_revert_all(game.scene, find(game, "Guard")));
    save_and_quit(game, "applied.save");

    OK(pf_override_apply_all(editor.scene, guard, NULL, NULL));
    ship_and_quit(editor);
    game = resume("applied.save", "the revert of the field \"hp\"");
    CHECK(hp_at(game, "Guard") == 5);
    close_world(game);
}

static void a_member_under_a_destroyed_member_that_becomes_own(void) {
    World editor = pack_world();
    pf_object guard = create(editor.scene, 0, "Guard"), gun = create(editor.scene, guard, "Gun");
    wrap(editor, "Guard");
    pf_object belt = create(editor.scene, guard, "Belt");
    wrap(editor, "Guard");
    OK(pf_object_move(editor.scene, gun, belt, 0));
    ship(editor);
    World game = play_in(pack_world(), NULL);
    OK(pf_object_destroy(game.scene, find(game, "Guard/Belt")));
    save_and_quit(game, "belt.save");

    OK(pf_object_unpack(editor.scene, guard, 0));
    ship_and_quit(editor);
    game = resume("belt.save", NULL);
    SAME_TEXT(tree(game.scene, 0), "Guard");
    close_world(game);
}

int main(void) {
    a_member_under_a_destroyed_member_that_becomes_own();
    order();
    move_out_of_a_new_prefab(0);
    move_out_of_a_new_prefab(1);
    reverts();
    a_revert_of_what_was_applied();
    return 0;
}
