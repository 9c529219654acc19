// Applying overrides, one or all, to each level of nesting, and what is refused.
#include "guards.h"

// The call succeeds, and nothing that shows in the scene's subtree changes.
#define UNSEEN(scene, top, call)             \
    do {                                     \
        uint64_t before_ = looks(scene, top); \
        OK(call);                            \
        CHECK(looks(scene, top) == before_); \
    } while (0)

static void one_field_to_each_level(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_object other = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun"), loose = spawn(cast.gun, scene, 0);
    pf_uuid stats = stats_id(scene, gun);
    set_hp(scene, gun, 1);
    set_speed(scene, gun, 2);
    UNSEEN(scene, guard, pf_override_apply(scene, stats, PF_ATTRIBUTE_FIELD, "hp", NULL, NULL));
    CHECK(stats_of(scene, other).hp == 1 && stats_of(scene, loose).hp == 100 && stats_of(scene, other).speed == 1.5f);
    CHECK(override_count(scene, 0) == 1 && override_count(inside(cast.guard), 0) == 1);

    // On its way down it replaces the override of the level between.
    set_hp(scene, gun, 3);
    UNSEEN(scene, guard, pf_override_apply(scene, stats, PF_ATTRIBUTE_FIELD, "hp", cast.gun, NULL));
    CHECK(stats_of(scene, other).hp == 3 && stats_of(scene, loose).hp == 3);
    CHECK(override_count(scene, 0) == 1 && override_count(inside(cast.guard), 0) == 0);
    REFUSES(cast, pf_override_apply(scene, stats, PF_ATTRIBUTE_FIELD, "hp", NULL, NULL), PF_ERROR_NOT_FOUND, "hp");
    CHECK(equals_fresh_load(cast.world));
}

static void each_attribute_alone(Guards cast, const pf_collection *scene) {
    const pf_collection *base = inside(cast.guard);
    pf_object guard = spawn(cast.guard, scene, 0), hat = at(scene, guard, "Hat"), gun = at(scene, guard, "Arm/Gun");
    pf_object scope = at(scene, gun, "Scope");
    pf_uuid scope_id = id_of(scene, scope);
    OK(pf_object_set_name(scene, guard, "Bob"));
    set_x(scene, guard, 4);
    OK(pf_object_set_visible(scene, hat, 0));
    OK(pf_object_move(scene, hat, guard, at(scene, guard, "Arm")));
    OK(pf_object_move(scene, gun, hat, 0));
    OK(pf_object_destroy(scene, scope));

    UNSEEN(scene, guard, pf_override_apply(scene, id_of(scene, hat), PF_ATTRIBUTE_ORDER, NULL, NULL, NULL));
    SAME_TEXT(tree(base, 0), "Guard(Hat,Arm(Gun(Scope)))");
    UNSEEN(scene, guard, pf_override_apply(scene, id_of(scene, gun), PF_ATTRIBUTE_PARENT, NULL, NULL, NULL));
    UNSEEN(scene, guard, pf_override_apply(scene, scope_id, PF_ATTRIBUTE_REMOVED, NULL, NULL, NULL));
    UNSEEN(scene, guard, pf_override_apply(scene, id_of(scene, guard), PF_ATTRIBUTE_NAME, NULL, NULL, NULL));
    UNSEEN(scene, guard, pf_override_apply(scene, id_of(scene, guard), PF_ATTRIBUTE_TRANSLATION, NULL, NULL, NULL));
    UNSEEN(scene, guard, pf_override_apply(scene, id_of(scene, hat), PF_ATTRIBUTE_VISIBLE, NULL, NULL, NULL));
    SAME_TEXT(tree(base, 0), "Bob(Hat(Gun),Arm)");
    SAME_TEXT(tree(inside(cast.gun), 0), "Gun(Scope)");
    CHECK(x_of(base, root_of(cast.guard)) == 4 && !(flags_of(base, part(cast.guard, "Hat")) & PF_OBJECT_VISIBLE));
    CHECK(override_count(scene, 0) == 0 && orphan_count(scene, 0) == 0 && equals_fresh_load(cast.world));
}

static void additions_keep_their_uuids_everywhere(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_object laser = create(scene, gun, "Laser");
    OK(pf_object_move(scene, laser, gun, at(scene, gun, "Scope")));
    set_x(scene, laser, 2);
    add(scene, laser, "Stats");
    set_target(scene, laser, gun);
    UNSEEN(scene, guard, pf_override_apply(scene, id_of(scene, laser), PF_ATTRIBUTE_ADDED, NULL, NULL, NULL));
    SAME_TEXT(tree(inside(cast.gun), 0), "Gun(Scope)");

    // A closed scene overrides the laser, which then sinks one more level.
    pf_collection *closed;
    OK(pf_collection_create(cast.world.cache, &closed));
    set_hp(closed, at(closed, spawn(cast.guard, closed, 0), "Arm/Gun/Laser"), 6);
    pf_buffer *file = saved(closed);
    uint64_t looked = looks(closed, 0);
    pf_collection_free(closed);
    pf_uuid in_guard = id_of(inside(cast.guard), part(cast.guard, "Arm/Gun/Laser"));
    UNSEEN(scene, guard, pf_override_apply(inside(cast.guard), in_guard, PF_ATTRIBUTE_ADDED, NULL, NULL, NULL));
    SAME_TEXT(tree(inside(cast.gun), 0), "Gun(Laser,Scope)");
    CHECK(x_of(inside(cast.gun), part(cast.gun, "Laser")) == 2 && at(scene, gun, "Laser") == laser);
    CHECK(stats_of(inside(cast.gun), part(cast.gun, "Laser")).target == root_of(cast.gun));
    closed = load_scene(cast.world.cache, file);
    CHECK(looks(closed, 0) == looked && equals_fresh_load(cast.world));
    pf_buffer_free(file);
    pf_collection_free(closed);
}

static void all_under_one_member(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), gun = at(scene, arm, "Gun");
    set_hp(scene, guard, 1);
    set_hp(scene, gun, 2);
    set_x(scene, arm, 3);
    add(scene, arm, "Stats");
    spawn(cast.gun, scene, arm);
    OK(pf_object_move(scene, arm, guard, 0));
    UNSEEN(scene, guard, pf_override_apply_all(scene, arm, NULL, NULL));
    SAME_TEXT(tree(inside(cast.guard), 0), "Guard(Arm(Gun(Scope),Gun(Scope)),Hat)");
    CHECK(x_of(inside(cast.guard), part(cast.guard, "Arm")) == 3 && override_count(scene, 0) == 2);
    CHECK(overrides(scene, id_of(scene, arm), PF_ATTRIBUTE_ORDER, "") && equals_fresh_load(cast.world));

    // A nested instance's own name and transform are its placement, which its prefab does not take.
    set_x(scene, gun, 9);
    set_speed(scene, gun, 9);
    UNSEEN(scene, gun, pf_override_apply_all(scene, gun, cast.gun, NULL));
    CHECK(x_of(inside(cast.gun), root_of(cast.gun)) == 0 && stats_of(inside(cast.gun), root_of(cast.gun)).speed == 9);
}

static void through_a_variant(Guards cast, const pf_collection *scene) {
    pf_prefab *knight = make_variant(cast.guard, scene, "Actor:Knight");
    set_speed(inside(knight), part(knight, "Arm/Gun"), 4);
    pf_object root = spawn(knight, scene, 0), gun = at(scene, root, "Arm/Gun");
    create(scene, gun, "Laser");
    UNSEEN(scene, root, pf_override_apply_all(scene, gun, cast.gun, NULL));
    SAME_TEXT(tree(inside(cast.gun), 0), "Gun(Scope,Laser)");
    CHECK(stats_of(inside(cast.gun), root_of(cast.gun)).speed == 1.5f && override_count(inside(knight), 0) == 1);
    set_hp(scene, root, 2);
    UNSEEN(scene, root, pf_override_apply_all(scene, root, cast.guard, NULL));
    CHECK(stats_of(inside(cast.guard), root_of(cast.guard)).hp == 2 && equals_fresh_load(cast.world));
    pf_prefab_free(knight);
    remove("Actor/Knight.prefab");
}

static void references_stop_at_the_deepest_layer_that_can_say_them(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_object laser = create(scene, gun, "Laser");
    add(scene, laser, "Stats");
    set_target(scene, gun, at(scene, guard, "Hat"));
    set_target(scene, laser, create(scene, 0, "Flag"));
    pf_report *report;
    UNSEEN(scene, guard, pf_override_apply_all(scene, gun, cast.gun, &report));
    CHECK(count_entries(report, PF_ENTRY_REFERENCE_KEPT) == 2);
    pf_report_free(report);
    CHECK(override_count(scene, 0) == 1 && overrides(scene, stats_id(scene, laser), PF_ATTRIBUTE_FIELD, "target"));
    CHECK(stats_of(inside(cast.guard), part(cast.guard, "Arm/Gun")).target == part(cast.guard, "Hat"));
    CHECK(!stats_of(inside(cast.gun), root_of(cast.gun)).target && equals_fresh_load(cast.world));
}

static void refusals(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun"), hat = at(scene, guard, "Hat");
    pf_object own = create(scene, 0, "Own");
    REFUSES(cast, pf_override_apply_all(scene, own, NULL, NULL), PF_ERROR_REFUSED, "Own");
    set_x(scene, hat, 1);
    REFUSES(cast, pf_override_apply_all(scene, hat, cast.gun, NULL), PF_ERROR_REFUSED, "Item:Gun");

    // A prefab inside itself, at the first step or only at the last.
    pf_object inner = spawn(cast.guard, scene, hat);
    REFUSES(cast, pf_override_apply_all(scene, guard, NULL, NULL), PF_ERROR_CYCLE, "Actor:Guard");
    OK(pf_object_destroy(scene, inner));
    inner = spawn(cast.gun, scene, gun);
    REFUSES(cast, pf_override_apply_all(scene, gun, cast.gun, NULL), PF_ERROR_CYCLE, "Item:Gun");
    OK(pf_object_destroy(scene, inner));

    // An instance cannot take a member of the instance that it was added to.
    inner = spawn(cast.gun, scene, guard);
    OK(pf_object_move(scene, hat, inner, 0));
    REFUSES(cast, pf_override_apply_all(scene, inner, cast.gun, NULL), PF_ERROR_REFUSED, "Hat");
    OK(pf_override_revert_all(scene, guard));

    // The gun was taken off the arm, which is removed; in the prefab that removal would take the gun along.
    pf_uuid arm = id_of(scene, at(scene, guard, "Arm"));
    OK(pf_object_move(scene, gun, hat, 0));
    OK(pf_object_move(scene, by_id(scene, arm), gun, 0));
    OK(pf_object_destroy(scene, by_id(scene, arm)));
    REFUSES(cast, pf_override_apply_all(scene, gun, NULL, NULL), PF_ERROR_REFUSED, "Arm");
    REFUSES(cast, pf_override_apply(scene, arm, PF_ATTRIBUTE_REMOVED, NULL, NULL, NULL), PF_ERROR_REFUSED, "Arm");
    UNSEEN(scene, guard, pf_override_apply_all(scene, guard, NULL, NULL));
    SAME_TEXT(tree(inside(cast.guard), 0), "Guard(Hat(Gun(Scope)))");
}

int main(void) {
    const GuardTest tests[] = {one_field_to_each_level,
                               each_attribute_alone,
                               additions_keep_their_uuids_everywhere,
                               all_under_one_member,
                               through_a_variant,
                               references_stop_at_the_deepest_layer_that_can_say_them,
                               refusals};
    return run_each(tests, COUNT(tests));
}
