// Undo as an editor uses it: drags, play mode, and scenes that close while their steps remain.
#include "history.h"

enum { ROCKS = 500, FRAMES = 20 };

static void a_drag_is_one_small_step(Guards cast, const pf_collection *scene) {
    static pf_object rocks[ROCKS];
    OK(pf_prefab_instantiate(cast.gun, scene, 0, NULL, ROCKS, rocks));
    // Room for the rocks' first places, but not for a second frame of them.
    OK(pf_history_set_limit(cast.world.cache, ROCKS * 500));
    pf_object earlier = create(scene, 0, "Earlier");
    OK(pf_transaction_begin(cast.world.cache, "Move"));
    for (int frame = 1; frame <= FRAMES; frame++)
        for (int i = 0; i < ROCKS; i++) set_x(scene, rocks[i], (float)frame);
    OK(pf_transaction_commit(cast.world.cache));
    CHECK(steps(cast, PF_HISTORY_UNDO) == 2);
    undo(cast);
    for (int i = 0; i < ROCKS; i++) CHECK(x_of(scene, rocks[i]) == 0);
    CHECK(alive(scene, earlier));
    redo(cast);
    for (int i = 0; i < ROCKS; i++) CHECK(x_of(scene, rocks[i]) == FRAMES);
}

static void the_newest_step_stays_whatever_its_size(Guards cast, const pf_collection *scene) {
    pf_object first_guard = spawn(cast.guard, scene, 0);
    OK(pf_history_set_limit(cast.world.cache, 1));
    set_hp(scene, first_guard, 1);
    OK(pf_object_destroy(scene, first_guard));
    CHECK(steps(cast, PF_HISTORY_UNDO) == 1);
    undo(cast);
    CHECK(stats_of(scene, first_guard).hp == 1 && steps(cast, PF_HISTORY_UNDO) == 0);
    redo(cast);
    CHECK(!alive(scene, first_guard));
}

static void a_drag_in_a_prefab_shows_in_its_instances(Guards cast, const pf_collection *scene) {
    pf_object gun = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun");
    keep_history(cast);
    uint64_t before = state_of(cast);
    for (int keeps = 0; keeps <= 1; keeps++) {
        OK(pf_transaction_begin(cast.world.cache, "Slide"));
        for (int frame = 1; frame <= FRAMES; frame++) {
            set_hp(inside(cast.gun), root_of(cast.gun), frame);
            CHECK(stats_of(scene, gun).hp != frame);
            OK(pf_transaction_propagate(cast.world.cache));
            CHECK(stats_of(scene, gun).hp == frame);
        }
        OK(keeps ? pf_transaction_commit(cast.world.cache) : pf_transaction_roll_back(cast.world.cache));
        if (keeps) undo(cast);
        CHECK(state_of(cast) == before && steps(cast, PF_HISTORY_UNDO) == 0);
    }
    OK(pf_transaction_propagate(cast.world.cache));
}

static void playing_pushes_out_no_step(Guards cast, const pf_collection *scene) {
    pf_collection *played;
    uint32_t undoable;
    OK(pf_history_set_limit(cast.world.cache, 20000));
    pf_object door = create(scene, 0, "Door");
    OK(pf_collection_create(cast.world.cache, &played));
    create(played, 0, "Player");
    OK(pf_collection_set_undoable(played, 0));
    OK(pf_collection_is_undoable(played, &undoable));
    CHECK(!undoable && steps(cast, PF_HISTORY_UNDO) == 1);
    for (int i = 0; i < 200; i++) OK(pf_object_destroy(played, spawn(cast.guard, played, 0)));

    OK(pf_transaction_begin(cast.world.cache, ""));
    create(played, 0, "Mistake");
    OK(pf_transaction_roll_back(cast.world.cache));
    undo(cast);
    CHECK(!alive(scene, door));
    create(played, 0, "Arrow");
    SAME_TEXT(tree(played, 0), "Player,Arrow");
    redo(cast);
    CHECK(alive(scene, door));

    OK(pf_collection_set_undoable(played, 1));
    create(played, 0, "Rock");
    undo(cast);
    SAME_TEXT(tree(played, 0), "Player,Arrow");
    FAILS(pf_collection_set_undoable(inside(cast.gun), 0), PF_ERROR_WRONG_TYPE, "not a scene");
    pf_collection_free(played);
}

// A saved scene whose guard has a badge of its own.
static pf_collection *level_with_a_badge(Guards cast) {
    pf_collection *level;
    OK(pf_collection_create(cast.world.cache, &level));
    create(level, spawn(cast.guard, level, 0), "Badge");
    OK(pf_collection_save(level, "level.scene", 0, NULL));
    return level;
}

static void apply_save_and_close(Guards cast, pf_collection *level) {
    OK(pf_override_apply_all(level, at(level, 0, "Guard"), NULL, NULL));
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_collection_free(level);
}

static void check_the_level_has_its_badge(Guards cast) {
    pf_collection *level;
    OK(pf_collection_load(cast.world.cache, "level.scene", &level, NULL));
    SAME_TEXT(tree(level, 0), "Guard(Arm(Gun(Scope)),Hat,Badge)");
    pf_collection_free(level);
}

static void a_step_goes_whole_when_its_scene_closes(Guards cast, const pf_collection *scene) {
    pf_collection *level = level_with_a_badge(cast);
    keep_history(cast);
    pf_object door = create(scene, 0, "Door");
    apply_save_and_close(cast, level);
    CHECK(steps(cast, PF_HISTORY_UNDO) == 1);
    undo(cast);
    CHECK(!alive(scene, door));
    check_the_level_has_its_badge(cast);
}

static void nor_is_half_of_a_transaction_rolled_back(Guards cast, const pf_collection *scene) {
    pf_collection *level = level_with_a_badge(cast);
    keep_history(cast);
    OK(pf_transaction_begin(cast.world.cache, "Apply"));
    apply_save_and_close(cast, level);
    REFUSES(cast, pf_transaction_roll_back(cast.world.cache), PF_ERROR_REFUSED, "level.scene");
    OK(pf_transaction_commit(cast.world.cache));
    CHECK(steps(cast, PF_HISTORY_UNDO) == 0);
    check_the_level_has_its_badge(cast);
    (void)scene;
}

// Redoing the making of a prefab fills in the placeholders that have its key, and undoing it empties them.
static void a_view_holds_up_a_step_that_fills_placeholders(Guards cast, const pf_collection *scene) {
    World other = open_world(NULL);
    pf_prefab_free(make_prefab(other.scene, create(other.scene, 0, "Crate"), "Prop:Crate"));
    pf_buffer *file = saved(other.scene);
    close_world(other);

    pf_object crate = create(scene, 0, "Crate");
    create(scene, crate, "Plank");
    keep_history(cast);
    pf_prefab_free(make_prefab(scene, crate, "Prop:Crate"));
    undo(cast);
    pf_collection *level = load_scene(cast.world.cache, file);
    const uint32_t directions[] = {PF_HISTORY_REDO, PF_HISTORY_UNDO};
    for (size_t i = 0; i < COUNT(directions); i++) {
        pf_view *view;
        SAME_TEXT(tree(level, 0), i ? "Crate(Plank)" : "Crate");
        OK(pf_view_open(level, "pf.Transform", sizeof(pf_transform), 0, &view));
        REFUSES(cast, pf_history_step(cast.world.cache, directions[i]), PF_ERROR_BUSY, "view");
        SAME_TEXT(tree(level, 0), i ? "Crate(Plank)" : "Crate");
        pf_view_free(view);
        OK(pf_history_step(cast.world.cache, directions[i]));
    }
    pf_collection_free(level);
    pf_buffer_free(file);
}

static void save_all_passes_over_the_copy_that_is_played(void) {
    World world = open_world(".");
    pf_collection *played;
    create(world.scene, 0, "Door");
    OK(pf_collection_save(world.scene, "level.scene", 0, NULL));
    OK(pf_collection_load(world.cache, "level.scene", &played, NULL));
    OK(pf_collection_set_undoable(played, 0));
    OK(pf_object_destroy(played, at(played, 0, "Door")));
    create(world.scene, 0, "Lamp");
    OK(pf_cache_save_all(world.cache, 0, NULL));
    OK(pf_collection_reload(played, PF_RELOAD_DISCARD_CHANGES, NULL));
    SAME_TEXT(tree(played, 0), "Door,Lamp");
    pf_collection_free(played);
    close_world(world);
}

int main(void) {
    save_all_passes_over_the_copy_that_is_played();
    const GuardTest tests[] = {
        a_drag_is_one_small_step,
        the_newest_step_stays_whatever_its_size,
        a_drag_in_a_prefab_shows_in_its_instances,
        playing_pushes_out_no_step,
        a_step_goes_whole_when_its_scene_closes,
        nor_is_half_of_a_transaction_rolled_back,
        a_view_holds_up_a_step_that_fills_placeholders,
    };
    return run_each(tests, COUNT(tests));
}
