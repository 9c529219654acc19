// Objects that move between scenes, and references from one scene into another.
#include "prefab_features.h"

static pf_uuid named_by(const pf_collection *in, pf_object object) {
    pf_uuid id;
    OK(pf_field_reference(in, first(in, object, "Stats"), "target", &id));
    return id;
}

static void an_object_takes_all_it_has_along(Guards cast, const pf_collection *town) {
    const pf_transform running = {{5, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const pf_uuid none = {{0}};
    pf_collection *cave, *holder_scene;
    pf_object guard = spawn(cast.guard, town, 0), sign = create(town, 0, "Sign"), moved, found;
    OK(pf_collection_create(cast.world.cache, &cave));
    add(town, sign, "Stats");
    CHECK(same_id(named_by(town, sign), none));
    pf_uuid gun = id_of(town, at(town, guard, "Arm/Gun"));
    set_target(town, sign, by_id(town, gun));
    set_hp(town, by_id(town, gun), 7);
    OK(pf_object_set_transform_runtime(town, guard, &running));
    uint64_t before = looks(town, guard), everything = looks(town, 0);

    OK(pf_object_transfer(town, guard, cave, 0, &moved));
    CHECK(looks(cave, moved) == before && override_count(cave, 0) == 1 && !alive(town, guard));
    CHECK(stats_of(town, sign).target == 0 && same_id(named_by(town, sign), gun));
    OK(pf_cache_find_id(cast.world.cache, gun, &holder_scene, &found));
    CHECK(found == at(cave, moved, "Arm/Gun") && stats_of(holder_scene, found).hp == 7);
    pf_collection_free(holder_scene);

    OK(pf_object_transfer(cave, moved, town, 0, &moved));
    OK(pf_object_move(town, moved, 0, sign));
    CHECK(looks(town, 0) == everything);
    OK(pf_cache_find_id(cast.world.cache, resource_of(cast.gun), &holder_scene, &found));
    CHECK(!holder_scene && !found);
    pf_collection_free(cave);
}

static void one_undo_takes_back_both_scenes(Guards cast, const pf_collection *town) {
    pf_collection *cave;
    pf_object guard = spawn(cast.guard, town, 0);
    OK(pf_collection_create(cast.world.cache, &cave));
    REFUSES(cast, pf_object_transfer(town, at(town, guard, "Hat"), cave, 0, NULL), PF_ERROR_REFUSED, "member");
    REFUSES(cast, pf_object_transfer(town, guard, inside(cast.gun), root_of(cast.gun), NULL), PF_ERROR_WRONG_TYPE,
            "scene");
    pf_buffer *file = saved(town);
    pf_collection *twin = load_scene(cast.world.cache, file);
    REFUSES(cast, pf_object_transfer(town, guard, twin, 0, NULL), PF_ERROR_CONFLICT, "already");
    UNDOABLE(cast.world.cache, town, pf_object_transfer(town, guard, cave, 0, NULL));
    undo(cast.world.cache);
    CHECK(alive(town, guard) && !*tree(cave, 0));
    pf_collection_free(cave), pf_collection_free(twin), pf_buffer_free(file);
}

static void both_save_games_know_of_the_move(Guards cast, const pf_collection *town) {
    pf_collection *cave;
    pf_object guard = spawn(cast.guard, town, 0);
    OK(pf_collection_create(cast.world.cache, &cave));
    const pf_collection *scenes[] = {town, cave};
    pf_buffer *levels[] = {saved(town), saved(cave)};
    OK(pf_game_start(town, NULL));
    OK(pf_game_start(cave, NULL));
    OK(pf_object_transfer(town, guard, cave, 0, NULL));
    for (int i = 0; i < 2; i++) {
        pf_collection *game = resumed(cast.world.cache, levels[i], scenes[i]);
        CHECK(looks(game, 0) == looks(scenes[i], 0));
        pf_collection_free(game), pf_buffer_free(levels[i]);
    }
    pf_collection_free(cave);
}

int main(void) {
    const GuardTest tests[] = {an_object_takes_all_it_has_along, one_undo_takes_back_both_scenes,
                               both_save_games_know_of_the_move};
    return run_each(tests, COUNT(tests));
}
