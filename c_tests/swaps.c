// Giving a nested instance another prefab, as an override.
#include "prefab_features.h"

static pf_prefab *make_rifle(const pf_collection *scene) {
    return simple_prefab(scene, "Item:Rifle", 500, "Scope", "Stock");
}

static void close_rifle(pf_prefab *rifle) {
    pf_prefab_free(rifle);
    remove("Item/Rifle.prefab");
}

static void references_and_overrides_hold(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene), *king = variant_of(cast.guard, "Actor:King");
    pf_object placed = spawn(king, scene, 0), gun = at(scene, placed, "Arm/Gun"), scope = at(scene, gun, "Scope");
    pf_uuid scope_id = id_of(scene, scope);
    set_x(scene, scope, 4);
    uint64_t before = looks(scene, 0);
    listen_to(scene);
    UNDOABLE(cast.world.cache, inside(king),
             pf_object_replace_prefab(inside(king), part(king, "Arm/Gun"), rifle, NULL));
    SAME_TEXT(tree(scene, gun), "Gun(Scope,Stock)");
    CHECK(was_told(scene, at(scene, gun, "Stock"), PF_EVENT_CREATED) && (flags_of(scene, gun) & PF_OBJECT_NESTED_ROOT));
    CHECK(stats_of(scene, gun).hp == 500 && stats_of(scene, placed).target == gun);
    CHECK(by_id(scene, scope_id) == scope && x_of(scene, scope) == 4 && override_count(inside(king), 0) == 1);

    set_hp(inside(rifle), root_of(rifle), 600);
    CHECK(stats_of(scene, gun).hp == 600 && hp_of(inside(cast.guard), 0, "Guard/Arm/Gun") == 100);
    set_x(scene, at(scene, gun, "Stock"), 2);
    CHECK(equals_fresh_load(cast.world));

    OK(pf_override_revert(inside(king), id_of(inside(king), part(king, "Arm/Gun")), PF_ATTRIBUTE_FIELD, "prefab"));
    CHECK(looks(scene, 0) == before && orphan_count(scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 1);
    OK(pf_object_replace_prefab(inside(king), part(king, "Arm/Gun"), rifle, NULL));
    CHECK(x_of(scene, at(scene, gun, "Stock")) == 2 && orphan_count(scene, 0) == 0);
    pf_prefab_free(king), remove("Actor/King.prefab"), close_rifle(rifle);
}

static void it_is_applied_with_no_uuid_changing(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene);
    pf_object guard = spawn(cast.guard, scene, 0), other = spawn(cast.guard, scene, 0),
              gun = at(scene, guard, "Arm/Gun");
    pf_uuid others_scope = id_of(scene, at(scene, other, "Arm/Gun/Scope"));
    OK(pf_object_replace_prefab(scene, gun, rifle, NULL));
    uint64_t before = looks(scene, guard);
    OK(pf_override_apply(scene, id_of(scene, gun), PF_ATTRIBUTE_FIELD, "prefab", NULL, NULL));
    CHECK(looks(scene, guard) == before && override_count(scene, 0) == 0);
    CHECK(hp_of(scene, other, "Arm/Gun") == 500 && by_id(scene, others_scope) == at(scene, other, "Arm/Gun/Scope"));
    CHECK(equals_fresh_load(cast.world));
    close_rifle(rifle);
}

static void a_base_that_makes_the_same_swap_moves_no_uuid(Guards cast, const pf_collection *scene) {
    // A variant made from a prefab's first instance has the base's UUIDs, and so does a copy of it.
    pf_object placed = create(scene, 0, "Tower");
    spawn(cast.gun, scene, placed);
    pf_prefab *rifle = make_rifle(scene), *tower = make_prefab(scene, placed, "Place:Tower");
    pf_prefab *keep = make_prefab(scene, placed, "Place:Keep"), *copy;
    OK(pf_object_replace_prefab(inside(keep), part(keep, "Gun"), rifle, NULL));
    create(inside(cast.gun), root_of(cast.gun), "Stock");
    OK(pf_prefab_duplicate(keep, "Place:Copy", &copy));
    uint64_t before = looks(scene, 0);
    OK(pf_prefab_set_base(keep, copy, NULL));
    CHECK(looks(scene, 0) == before);
    OK(pf_prefab_set_base(keep, tower, NULL));
    CHECK(looks(scene, 0) == before);
    pf_prefab_free(tower), pf_prefab_free(keep), pf_prefab_free(copy), close_rifle(rifle);
}

static void a_match_outlasts_a_prefab_that_lacks_its_member(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene), *king = variant_of(cast.guard, "Actor:King");
    OK(pf_object_destroy(inside(king), part(king, "Arm/Gun/Scope")));
    pf_object guard = spawn(cast.guard, scene, 0);
    OK(pf_object_replace_prefab(scene, at(scene, guard, "Arm/Gun"), rifle, NULL));
    uint64_t before = looks(scene, 0);
    OK(pf_object_replace_prefab(scene, guard, king, NULL));
    CHECK(looks(scene, 0) == before);
    OK(pf_object_replace_prefab(scene, guard, cast.guard, NULL));
    CHECK(looks(scene, 0) == before);
    pf_prefab_free(king), close_rifle(rifle);
}

static void a_displaced_member_is_pinned_whatever_loads_first(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene);
    pf_object guard = spawn(cast.guard, scene, 0), spare = spawn(cast.gun, scene, guard);
    OK(pf_override_apply_all(scene, guard, NULL, NULL));
    OK(pf_object_replace_prefab(scene, spare, rifle, NULL));
    create(inside(cast.gun), root_of(cast.gun), "Trigger");
    uint64_t file = file_hash(scene);
    OK(pf_prefab_delete(rifle, NULL));
    CHECK(at(scene, spare, "Trigger") && file_hash(scene) == file);
    close_rifle(rifle);
}

static void it_waits_for_a_missing_prefab(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene);
    OK(pf_object_replace_prefab(scene, at(scene, spawn(cast.guard, scene, 0), "Arm/Gun"), rifle, NULL));
    uint64_t before = looks(scene, 0);
    OK(pf_history_set_limit(cast.world.cache, 1 << 20));
    OK(pf_prefab_delete(rifle, NULL));
    CHECK(hp_of(scene, 0, "Guard/Arm/Gun") == 100 && orphan_count(scene, PF_ENTRY_ORPHAN_MISSING_PREFAB) == 1);
    undo(cast.world.cache);
    CHECK(looks(scene, 0) == before);
    close_rifle(rifle);
}

// The guard's override on the gun reaches the rifle only by way of the gun's members.
static void it_is_not_unpacked_without_the_prefab_that_it_displaces(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene);
    set_x(inside(cast.guard), part(cast.guard, "Arm/Gun/Scope"), 3);
    pf_object guard = spawn(cast.guard, scene, 0);
    OK(pf_object_replace_prefab(scene, at(scene, guard, "Arm/Gun"), rifle, NULL));
    OK(pf_history_set_limit(cast.world.cache, 1 << 20));
    OK(pf_prefab_delete(cast.gun, NULL));
    FAILS(pf_object_unpack(scene, guard, 0), PF_ERROR_REFUSED, "a prefab in it is missing");
    undo(cast.world.cache);
    OK(pf_object_unpack(scene, guard, 0));
    CHECK(x_of(scene, at(scene, guard, "Arm/Gun/Scope")) == 3);
    close_rifle(rifle);
}

static void a_game_saves_it(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = make_rifle(scene);
    pf_object gun = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun");
    pf_buffer *level = saved(scene);
    OK(pf_game_start(scene, NULL));
    OK(pf_object_replace_prefab(scene, gun, rifle, NULL));
    set_x(scene, at(scene, gun, "Stock"), 2);
    pf_collection *game = resumed(cast.world.cache, level, scene);
    CHECK(looks(game, 0) == looks(scene, 0));
    pf_collection_free(game), pf_buffer_free(level), close_rifle(rifle);
}

static void mistakes_are_refused(Guards cast, const pf_collection *scene) {
    pf_prefab *king = variant_of(cast.guard, "Actor:King");
    pf_object guard = spawn(cast.guard, scene, 0);
    REFUSES(cast, pf_object_replace_prefab(scene, at(scene, guard, "Hat"), cast.gun, NULL), PF_ERROR_REFUSED,
            "not the root");
    REFUSES(cast, pf_object_replace_prefab(inside(king), part(king, "Arm/Gun"), king, NULL), PF_ERROR_CYCLE,
            "Actor:King");
    pf_prefab_free(king);
}

int main(void) {
    const GuardTest tests[] = {references_and_overrides_hold, it_is_applied_with_no_uuid_changing,
                               a_base_that_makes_the_same_swap_moves_no_uuid,
                               a_match_outlasts_a_prefab_that_lacks_its_member,
                               it_is_not_unpacked_without_the_prefab_that_it_displaces,
                               a_displaced_member_is_pinned_whatever_loads_first,
                               it_waits_for_a_missing_prefab, a_game_saves_it, mistakes_are_refused};
    return run_each(tests, COUNT(tests));
}
