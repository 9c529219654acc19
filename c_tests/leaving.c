// Members that leave their instance, and moves that keep the world transform.
#include "prefab_features.h"

static void a_dropped_gun_follows_its_prefab(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun"), floor = create(scene, 0, "Floor");
    pf_uuid id = id_of(scene, gun);
    REFUSES(cast, pf_object_reparent(scene, gun, floor, 0, 0), PF_ERROR_REFUSED, "cannot leave its instance");
    listen_to(scene);
    UNDOABLE(cast.world.cache, scene, pf_object_reparent(scene, gun, floor, 0, PF_MOVE_LEAVE_INSTANCE));
    CHECK(was_told(scene, gun, PF_EVENT_PARENT) && (flags_of(scene, gun) & PF_OBJECT_LEFT_INSTANCE));
    create(inside(cast.gun), root_of(cast.gun), "Strap");
    SAME_TEXT(tree(scene, 0), "Guard(Arm,Hat),Floor(Gun(Scope,Strap))");
    CHECK(by_id(scene, id) == gun && stats_of(scene, guard).target == gun && equals_fresh_load(cast.world));
    OK(pf_override_revert(scene, id, PF_ATTRIBUTE_PARENT, NULL));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope,Strap)),Hat),Floor");
}

static void it_outlives_its_instance_also_in_a_save(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_buffer *level = saved(scene);
    OK(pf_game_start(scene, NULL));
    OK(pf_object_reparent(scene, gun, 0, 0, PF_MOVE_LEAVE_INSTANCE));
    uint64_t dropped = looks(scene, gun);
    for (int is_dead = 0; is_dead < 2; is_dead++) {
        if (is_dead) OK(pf_object_destroy(scene, guard));
        pf_collection *game = resumed(cast.world.cache, level, scene);
        SAME_TEXT(tree(game, 0), is_dead ? "Gun(Scope)" : "Guard(Arm,Hat),Gun(Scope)");
        CHECK(looks(scene, gun) == dropped && looks(game, 0) == looks(scene, 0));
        pf_collection_free(game);
    }
    pf_buffer_free(level);
}

static void a_carried_object_stays_carried_when_a_patch_puts_it_in_a_prefab(Guards cast, const pf_collection *scene) {
    pf_object table = create(scene, 0, "Table"), cup = create(scene, table, "Cup");
    create(scene, 0, "Player");
    pf_buffer *level = saved(scene);
    pf_collection *played = load_scene(cast.world.cache, level);
    OK(pf_game_start(played, NULL));
    OK(pf_object_move(played, by_id(played, id_of(scene, cup)), at(played, 0, "Player"), 0));
    pf_prefab_free(make_prefab(scene, table, "Prop:Table"));
    pf_buffer *patched = saved(scene);
    pf_collection *game = resumed(cast.world.cache, patched, played);
    SAME_TEXT(tree(game, 0), "Table,Player(Cup)");
    CHECK(looks(game, 0) == looks(played, 0) && orphan_count(game, 0) == 0);
    pf_collection_free(game), pf_collection_free(played), pf_buffer_free(level), pf_buffer_free(patched);
}

static void the_world_transform_is_kept_or_set(Guards cast, const pf_collection *scene) {
    const pf_transform turned = {{10, 0, 0}, {0, 0.70710678f, 0, 0.70710678f}, {2, 2, 2}};
    pf_object cart = create(scene, 0, "Cart"), box = create(scene, 0, "Box");
    pf_matrix before, after;
    OK(pf_object_set_transform(scene, cart, &turned));
    set_x(scene, box, 4);
    OK(pf_object_world(scene, box, &before));
    UNDOABLE(cast.world.cache, scene, pf_object_reparent(scene, box, cart, 0, PF_MOVE_KEEP_WORLD));
    OK(pf_object_world(scene, box, &after));
    for (int i = 0; i < 16; i++) NEAR(after.m[i], before.m[i]);
    before.m[13] = 6;
    OK(pf_object_set_world(scene, box, &before));
    NEAR(transform_of(scene, box).translation[1], 3);
    set_json(scene, cart, "scale.x", "0");
    REFUSES(cast, pf_object_set_world(scene, box, &before), PF_ERROR_REFUSED, "scale is zero");
    REFUSES(cast, pf_object_reparent(scene, box, 0, 0, 4), PF_ERROR_INVALID_ARGUMENT, "unknown bits");
}

int main(void) {
    const GuardTest tests[] = {a_dropped_gun_follows_its_prefab, it_outlives_its_instance_also_in_a_save,
                               a_carried_object_stays_carried_when_a_patch_puts_it_in_a_prefab,
                               the_world_transform_is_kept_or_set};
    return run_each(tests, COUNT(tests));
}
