// Patches to a level and its prefabs reach old saves.
#include "games.h"

static void chests(void) {
    World editor = open_world(".");
    pf_object chest = create(editor.scene, 0, "Chest");
    with_stats(editor.scene, chest, "Lid");
    pf_prefab_free(make_prefab(editor.scene, chest, "Prop:Chest"));
    spawn_key(editor, "Prop:Chest", 0);
    ship_and_quit(editor);

    World game = play(NULL);
    pf_uids *uids = uids_of(game.scene);
    pf_object chests[3];
    spawn_key(game, "Prop:Chest", 0);
    OK(pf_object_children(game.scene, 0, chests, 3, NULL));
    for (uint32_t i = 0; i < 3; i++) CHECK(assign(uids, chests[i]) == i + 1);
    set_hp(game.scene, at(game.scene, chests[1], "Lid"), 0);
    pf_uids_free(uids);
    save_and_quit(game, "chests.save");

    editor = edit_level();
    pf_prefab *prefab;
    OK(pf_prefab_find(editor.cache, NULL, "Prop:Chest", &prefab, NULL));
    OK(pf_prefab_set_key(prefab, "Prop:Coffer"));
    pf_object lid = at(inside(prefab), root_of(prefab), "Lid"), hinge = create(inside(prefab), root_of(prefab), "Hinge");
    OK(pf_object_move(inside(prefab), lid, hinge, 0));
    OK(pf_object_set_name(inside(prefab), lid, "Top"));
    pf_prefab_free(make_prefab(inside(prefab), hinge, "Part:Hinge"));
    pf_prefab_free(prefab);
    ship_and_quit(editor);

    game = play("chests.save");
    uids = uids_of(game.scene);
    for (uint32_t uid = 1; uid <= 3; uid++) {
        CHECK(stats_of(game.scene, at(game.scene, entity_of(uids, uid), "Hinge/Top")).hp == (uid == 2 ? 0 : 100));
    }
    CHECK(assign(uids, spawn_key(game, "Prop:Chest", 0)) == 4 && orphan_count(game.scene, 0) == 0);
    pf_uids_free(uids);
    close_world(game);
}

static void check_camp(const char *save) {
    World game = play(save);
    SAME_TEXT(tree(game.scene, 0), "Camp(Guard(Hat),Dog)");
    Stats guard = stats_of(game.scene, at(game.scene, 0, "Camp/Guard"));
    CHECK(guard.hp == 9 && guard.speed == 4 && guard.target == at(game.scene, 0, "Camp/Dog"));
    CHECK(orphan_count(game.scene, 0) == 0);
    save_and_quit(game, "later.save");
}

static void restructuring(void) {
    World editor = open_world(".");
    pf_object camp = create(editor.scene, 0, "Camp");
    with_stats(editor.scene, camp, "Guard");
    with_stats(editor.scene, camp, "Crate");
    create(editor.scene, camp, "Dog");
    ship_and_quit(editor);

    World game = play(NULL);
    pf_object guard = at(game.scene, 0, "Camp/Guard");
    set_hp(game.scene, guard, 9);
    set_target(game.scene, guard, at(game.scene, 0, "Camp/Dog"));
    create(game.scene, guard, "Hat");
    OK(pf_object_destroy(game.scene, at(game.scene, 0, "Camp/Crate")));
    save_and_quit(game, "camp.save");

    editor = edit_level();
    guard = at(editor.scene, 0, "Camp/Guard");
    set_hp(editor.scene, guard, 9);
    OK(pf_field_set_json(editor.scene, first(editor.scene, guard, "Stats"), "speed", "4"));
    ship(editor);
    check_camp("camp.save");

    // The later save was made while the level had the same hp, and still sets it.
    set_hp(editor.scene, guard, 200);
    pf_prefab_free(make_prefab(editor.scene, guard, "Actor:Guard"));
    pf_prefab_free(make_prefab(editor.scene, at(editor.scene, 0, "Camp"), "Place:Camp"));
    ship(editor);
    check_camp("later.save");
    check_camp("camp.save");

    OK(pf_object_unpack(editor.scene, at(editor.scene, 0, "Camp"), PF_UNPACK_COMPLETELY));
    ship_and_quit(editor);
    check_camp("later.save");
}

static void lost_targets(void) {
    World editor = open_world(".");
    const char *const names[] = {"A", "B", "C", "Gone"};
    for (size_t i = 0; i < COUNT(names); i++) with_stats(editor.scene, 0, names[i]);
    ship(editor);
    pf_buffer *original;
    OK(pf_collection_save_memory(editor.scene, 0, &original, NULL));

    World game = play(NULL);
    pf_object gone = at(game.scene, 0, "Gone");
    set_hp(game.scene, gone, 3);
    create(game.scene, gone, "Flag");
    OK(pf_object_move(game.scene, at(game.scene, 0, "C"), gone, 0));
    OK(pf_object_move(game.scene, at(game.scene, 0, "A"), at(game.scene, 0, "B"), 0));
    save_and_quit(game, "old.save");

    OK(pf_object_destroy(editor.scene, at(editor.scene, 0, "Gone")));
    OK(pf_object_move(editor.scene, at(editor.scene, 0, "B"), at(editor.scene, 0, "A"), 0));
    ship_and_quit(editor);
    game = play("old.save");
    SAME_TEXT(tree(game.scene, 0), "A(B),C");
    CHECK(orphan_count(game.scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 2);
    CHECK(orphan_count(game.scene, PF_ENTRY_ORPHAN_BAD_PARENT) == 2);
    OK(pf_game_save(game.scene, "new.save", 0, NULL));
    OK(pf_object_move(game.scene, at(game.scene, 0, "C"), at(game.scene, 0, "A"), 0));
    CHECK(orphan_count(game.scene, PF_ENTRY_ORPHAN_BAD_PARENT) == 1);
    close_world(game);

    write_file("level.scene", pf_buffer_data(original), pf_buffer_size(original));
    game = play("new.save");
    SAME_TEXT(tree(game.scene, 0), "B(A),Gone(Flag,C)");
    CHECK(hp_at(game, "Gone") == 3 && orphan_count(game.scene, 0) == 0);
    pf_buffer_free(original);
    close_world(game);
}

typedef struct Purse {
    pf_value coins, notes;
} Purse;

static World purse_world(void) {
    World world = open_world(".");
    const pf_field_def fields[] = {PF_FIELD(Purse, coins, "list<i32>"), PF_FIELD(Purse, notes, "bag")};
    const pf_type_def purse = PF_STRUCT(Purse, fields, NULL);
    OK(pf_types_define(world.types, &purse, 1));
    return world;
}

static pf_component purse_of(World world) { return first(world.scene, at(world.scene, 0, "Hero"), "Purse"); }

static void check_purse(const char *coins, size_t notes) {
    World game = play_in(purse_world(), "purse.save");
    size_t count;
    SAME_TEXT(json_of(game.scene, purse_of(game), "coins"), coins);
    OK(pf_field_count(game.scene, purse_of(game), "notes", &count));
    CHECK(count == notes && orphan_count(game.scene, 0) == 0);
    FAILS(pf_field_remove(game.scene, purse_of(game), "notes.read"), PF_ERROR_NOT_FOUND, "read");
    save_and_quit(game, "purse.save");
}

#define NOTE "{\"$kind\": \"i32\", \"value\": 1}"

static void lists_and_bags(void) {
    World editor = purse_world();
    pf_component purse = add(editor.scene, create(editor.scene, 0, "Hero"), "Purse");
    OK(pf_field_set_json(editor.scene, purse, "coins", "[1, 2, 3]"));
    OK(pf_field_set_json(editor.scene, purse, "notes", "{\"kept\": " NOTE ", \"read\": " NOTE "}"));
    ship(editor);

    World game = play_in(purse_world(), NULL);
    OK(pf_field_set_json(game.scene, purse_of(game), "coins[2]", "30"));
    OK(pf_field_remove(game.scene, purse_of(game), "coins[1]"));
    OK(pf_field_insert(game.scene, purse_of(game), "coins", 2));
    OK(pf_field_remove(game.scene, purse_of(game), "notes.read"));
    save_and_quit(game, "purse.save");
    check_purse("[1, 30, 0]", 1);

    OK(pf_field_set_json(editor.scene, purse, "coins[0]", "10"));
    OK(pf_field_set_json(editor.scene, purse, "notes.new", NOTE));
    ship(editor);
    check_purse("[10, 30, 0]", 2);

    pf_prefab_free(make_prefab(editor.scene, at(editor.scene, 0, "Hero"), "Actor:Hero"));
    ship_and_quit(editor);
    check_purse("[10, 30, 0]", 2);
    check_purse("[10, 30, 0]", 2);
}

int main(void) {
    chests();
    restructuring();
    lost_targets();
    lists_and_bags();
    return 0;
}
