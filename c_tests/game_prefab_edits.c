// A game that moves its level's overrides into prefabs, or out of them, saves what it shows.
#include "games.h"
#include "retype.h"

static World pack_world(void) {
    const pf_field_def fields[] = {FIELD("items", "list<i32>", NULL), FIELD("props", "bag", NULL)};
    World world = open_world(".");
    redefine(world.types, TYPE("Pack", fields));
    return world;
}

static pf_object guard(World world) { return at(world.scene, 0, "Camp/Guard"); }
static pf_component pack_of(World world) { return first(world.scene, at(world.scene, guard(world), "Bag"), "Pack"); }

static void make_level(void) {
    World world = pack_world();
    pf_object root = create(world.scene, create(world.scene, 0, "Camp"), "Guard");
    set_json(world.scene, add(world.scene, create(world.scene, root, "Bag"), "Pack"), "items", "[1, 2]");
    pf_prefab_free(make_prefab(world.scene, root, "Actor:Guard"));
    OK(pf_field_insert(world.scene, pack_of(world), "items", 0));
    set_json(world.scene, pack_of(world), "items[0]", "7");
    set_json(world.scene, pack_of(world), "props.a", "{\"$kind\": \"i32\", \"value\": 3}");
    create(world.scene, 0, "Chest");
    ship_and_quit(world);
}

static void expect_after_loading(World game, const char *items) {
    SAME_TEXT(json_of(game.scene, pack_of(game), "items"), items);
    OK(pf_cache_save_all(game.cache, 0, NULL));
    save_and_quit(game, "a.save");
    game = play_in(pack_world(), "a.save");
    SAME_TEXT(json_of(game.scene, pack_of(game), "items"), items);
    SAME_TEXT(json_of(game.scene, pack_of(game), "props.a"), "3");
    CHECK(orphan_count(game.scene, 0) == 0 && would_save(game.scene, "a.save"));
    close_world(game);
}

static void create_a_prefab(void) {
    World game = play_in(pack_world(), NULL);
    pf_prefab_free(make_prefab(game.scene, at(game.scene, 0, "Camp"), "Place:Camp"));
    expect_after_loading(game, "[7, 1, 2]");
}

static void unpack(void) {
    World game = play_in(pack_world(), NULL);
    OK(pf_object_unpack(game.scene, guard(game), 0));
    expect_after_loading(game, "[7, 1, 2]");
}

static void replace(void) {
    World game = play_in(pack_world(), NULL);
    pf_object other = create(game.scene, 0, "Guard");
    add(game.scene, create(game.scene, other, "Bag"), "Pack");
    pf_prefab *prefab = make_prefab(game.scene, other, "Actor:Other");
    OK(pf_object_replace_prefab(game.scene, guard(game), prefab, NULL));
    pf_prefab_free(prefab);
    expect_after_loading(game, "[7]");
}

static void edit_the_prefab(void) {
    World game = play_in(pack_world(), NULL);
    pf_prefab *prefab;
    OK(pf_prefab_find(game.cache, NULL, "Actor:Guard", &prefab, NULL));
    set_json(inside(prefab), first(inside(prefab), at(inside(prefab), root_of(prefab), "Bag"), "Pack"), "items[1]", "4");
    pf_prefab_free(prefab);
    expect_after_loading(game, "[7, 1, 4]");
}

static void apply(void) {
    World game = play_in(pack_world(), NULL);
    OK(pf_override_apply(game.scene, id_of(game.scene, pack_of(game)), PF_ATTRIBUTE_FIELD, NULL, NULL, NULL));
    expect_after_loading(game, "[7, 1, 4]");

    game = play_in(pack_world(), "a.save");
    OK(pf_field_remove(game.scene, pack_of(game), "items[0]"));
    expect_after_loading(game, "[1, 4]");
}

static void prune_what_the_level_lost(void) {
    World game = play_in(pack_world(), NULL);
    create(game.scene, at(game.scene, 0, "Chest"), "Gold");
    save_and_quit(game, "gold.save");
    World editor = with_level(pack_world());
    OK(pf_object_destroy(editor.scene, at(editor.scene, 0, "Chest")));
    ship_and_quit(editor);

    game = play_in(pack_world(), "gold.save");
    CHECK(orphan_count(game.scene, 0) == 1);
    OK(pf_orphan_prune_all(game.scene, 0, NULL));
    save_and_quit(game, "gold.save");
    CHECK(!strstr(content_of("gold.save", NULL), "Gold"));
}

int main(void) {
    make_level();
    create_a_prefab();
    unpack();
    replace();
    edit_the_prefab();
    apply();
    prune_what_the_level_lost();
    return 0;
}
