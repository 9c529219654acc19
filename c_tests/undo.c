// Transactions, undo and redo.
#include "history.h"
#include "retype.h"

static void each_step_restores_the_exact_state(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    keep_history(cast);
    uint64_t plain = state_of(cast);
    pf_object badge = create(scene, at(scene, root, "Hat"), "Badge");
    uint64_t added = state_of(cast);
    OK(pf_object_unpack(scene, root, 0));
    uint64_t unpacked = state_of(cast);
    CHECK(plain != added && added != unpacked);
    for (int round = 0; round < 3; round++) {
        undo(cast);
        CHECK(state_of(cast) == added && (flags_of(scene, root) & PF_OBJECT_INSTANCE_ROOT));
        undo(cast);
        CHECK(state_of(cast) == plain && !alive(scene, badge));
        FAILS(pf_history_step(cast.world.cache, PF_HISTORY_UNDO), PF_ERROR_NOT_FOUND, "nothing to undo");
        redo(cast);
        CHECK(state_of(cast) == added && at(scene, root, "Hat/Badge") == badge);
        redo(cast);
        CHECK(state_of(cast) == unpacked);
    }
    undo(cast);
    set_hp(scene, root, 1);
    FAILS(pf_history_step(cast.world.cache, PF_HISTORY_REDO), PF_ERROR_NOT_FOUND, "nothing to redo");
}

static void a_step_spans_prefabs_and_scenes(Guards cast, const pf_collection *scene) {
    pf_object one = spawn(cast.guard, scene, 0), two = spawn(cast.guard, scene, 0), gun = at(scene, one, "Arm/Gun");
    create(scene, gun, "Strap");
    keep_history(cast);
    uint64_t before = state_of(cast);
    OK(pf_override_apply_all(scene, one, cast.gun, NULL));
    pf_object strap = at(scene, two, "Arm/Gun/Strap");
    CHECK(steps(cast, PF_HISTORY_UNDO) == 1);
    undo(cast);
    CHECK(state_of(cast) == before && !alive(scene, strap));
    redo(cast);
    CHECK(at(scene, two, "Arm/Gun/Strap") == strap);
}

static void making_a_prefab_is_undone(Guards cast, const pf_collection *scene) {
    pf_object crate = create(scene, 0, "Crate");
    pf_prefab *found;
    keep_history(cast);
    pf_prefab *prefab = make_prefab(scene, crate, "Prop:Crate");
    undo(cast);
    CHECK(!(flags_of(scene, crate) & PF_OBJECT_MEMBER));
    FAILS(pf_prefab_find(cast.world.cache, NULL, "Prop:Crate", &found, NULL), PF_ERROR_NOT_FOUND, "Prop:Crate");
    FAILS(pf_prefab_instantiate(prefab, scene, 0, NULL, 1, NULL), PF_ERROR_NOT_FOUND, "has been undone");
    pf_prefab_free(prefab);
    OK(pf_cache_unload_unused(cast.world.cache, PF_UNLOAD_DISCARD_CHANGES, NULL));
    redo(cast);
    CHECK(flags_of(scene, crate) == (PF_OBJECT_VISIBLE | PF_OBJECT_INSTANCE_ROOT | PF_OBJECT_MEMBER));
}

static void undoing_back_to_a_save_leaves_nothing_unsaved(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    keep_history(cast);
    set_hp(scene, root, 1);
    OK(pf_collection_save(scene, "level.scene", 0, NULL));
    set_hp(scene, root, 2);
    undo(cast);
    CHECK(!is_unsaved(scene));
    undo(cast);
    CHECK(is_unsaved(scene));
    redo(cast);
    CHECK(!is_unsaved(scene));
    undo(cast);
    set_hp(scene, root, 3);
    CHECK(is_unsaved(scene));
}

static void a_transaction_propagates_at_its_end_and_is_one_step(Guards cast, const pf_collection *scene) {
    const pf_cache *cache = cast.world.cache;
    pf_object root = spawn(cast.guard, scene, 0);
    char name[16];
    keep_history(cast);
    uint64_t before = state_of(cast);
    OK(pf_transaction_begin(cache, "Dress"));
    create(inside(cast.guard), root_of(cast.guard), "Cape");
    OK(pf_transaction_begin(cache, "inner"));
    create(inside(cast.guard), root_of(cast.guard), "Mask");
    OK(pf_transaction_roll_back(cache));
    set_hp(inside(cast.guard), root_of(cast.guard), 7);
    CHECK(stats_of(inside(cast.guard), root_of(cast.guard)).hp == 7 && stats_of(scene, root).hp != 7);
    FAILS(pf_history_step(cache, PF_HISTORY_UNDO), PF_ERROR_BUSY, "Dress");
    OK(pf_transaction_commit(cache));
    SAME_TEXT(tree(scene, root), "Guard(Arm(Gun(Scope)),Hat,Cape)");
    CHECK(stats_of(scene, root).hp == 7 && steps(cast, PF_HISTORY_UNDO) == 1);
    undo(cast);
    CHECK(state_of(cast) == before);
    OK(pf_history_name(cache, PF_HISTORY_REDO, 0, name, sizeof name, NULL));
    SAME_TEXT(name, "Dress");
    FAILS(pf_history_name(cache, PF_HISTORY_REDO, 1, name, sizeof name, NULL), PF_ERROR_NOT_FOUND, "index 1");
    FAILS(pf_history_step(cache, 2), PF_ERROR_INVALID_ARGUMENT, "PF_HISTORY_");
    FAILS(pf_transaction_commit(cache), PF_ERROR_NOT_FOUND, "no transaction");
}

static void an_instance_made_in_a_transaction_has_the_edits_so_far(Guards cast, const pf_collection *scene) {
    OK(pf_object_destroy(scene, spawn(cast.guard, scene, 0)));
    uint64_t before = state_of(cast);
    OK(pf_transaction_begin(cast.world.cache, ""));
    create(inside(cast.gun), root_of(cast.gun), "Strap");
    SAME_TEXT(tree(scene, spawn(cast.guard, scene, 0)), "Guard(Arm(Gun(Scope,Strap)),Hat)");
    OK(pf_transaction_roll_back(cast.world.cache));
    CHECK(state_of(cast) == before && steps(cast, PF_HISTORY_UNDO) == 0);
}

static void a_view_holds_a_commit_and_an_undo_up(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    pf_view *view;
    keep_history(cast);
    OK(pf_transaction_begin(cast.world.cache, ""));
    set_hp(inside(cast.guard), root_of(cast.guard), 7);
    OK(pf_view_open(scene, "Stats", sizeof(Stats), 0, &view));
    FAILS(pf_transaction_commit(cast.world.cache), PF_ERROR_BUSY, "view");
    pf_view_free(view);
    OK(pf_transaction_commit(cast.world.cache));
    OK(pf_view_open(scene, "Stats", sizeof(Stats), 0, &view));
    FAILS(pf_history_step(cast.world.cache, PF_HISTORY_UNDO), PF_ERROR_BUSY, "view");
    pf_view_free(view);
    CHECK(stats_of(scene, root).hp == 7 && steps(cast, PF_HISTORY_UNDO) == 1);
}

static void the_oldest_steps_make_room(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    OK(pf_history_set_limit(cast.world.cache, 20000));
    for (int hp = 1; hp <= 1000; hp++) set_hp(scene, root, hp);
    size_t kept = steps(cast, PF_HISTORY_UNDO);
    CHECK(kept > 10 && kept < 200);
    for (size_t i = 0; i < kept; i++) undo(cast);
    CHECK(stats_of(scene, root).hp == 1000 - (int)kept);
    OK(pf_history_set_limit(cast.world.cache, 0));
    CHECK(steps(cast, PF_HISTORY_REDO) == 0);
}

static void steps_follow_a_type_change(Guards cast, const pf_collection *scene) {
    const pf_field_def fields[] = {FIELD("health", "i64", "5"), FIELD("target", "ref", NULL)};
    const pf_rename_def renames[] = {PF_RENAME("hp", "health", 0)};
    pf_object root = spawn(cast.guard, scene, 0);
    keep_history(cast);
    set_hp(scene, root, 1);
    set_hp(scene, root, 2);
    redefine(cast.world.types, RENAMED(TYPE("Stats", fields), renames));
    undo(cast);
    SAME_TEXT(json_of(scene, first(scene, root, "Stats"), "health"), "1");
}

static void freeing_a_scene_drops_its_steps(Guards cast, const pf_collection *scene) {
    pf_collection *other;
    keep_history(cast);
    pf_object kept = create(scene, 0, "Kept");
    OK(pf_collection_create(cast.world.cache, &other));
    create(other, 0, "Gone");
    pf_collection_free(other);
    CHECK(steps(cast, PF_HISTORY_UNDO) == 1);
    undo(cast);
    CHECK(!alive(scene, kept));
}

static void loading_a_game_drops_its_steps(Guards cast, const pf_collection *scene) {
    OK(pf_game_start(scene, NULL));
    OK(pf_game_save(scene, "first.save", 0, NULL));
    keep_history(cast);
    spawn(cast.guard, scene, 0);
    OK(pf_game_load(scene, "first.save", NULL));
    CHECK(steps(cast, PF_HISTORY_UNDO) == 0);
}

int main(void) {
    const GuardTest tests[] = {
        each_step_restores_the_exact_state,
        a_step_spans_prefabs_and_scenes,
        making_a_prefab_is_undone,
        undoing_back_to_a_save_leaves_nothing_unsaved,
        a_transaction_propagates_at_its_end_and_is_one_step,
        an_instance_made_in_a_transaction_has_the_edits_so_far,
        a_view_holds_a_commit_and_an_undo_up,
        the_oldest_steps_make_room,
        steps_follow_a_type_change,
        freeing_a_scene_drops_its_steps,
        loading_a_game_drops_its_steps,
    };
    return run_each(tests, COUNT(tests));
}
