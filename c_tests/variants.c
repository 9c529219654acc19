// What a variant takes from the instance that it is made of, and the UUIDs that the instance keeps.
#include "guards.h"

static const float DOUBLE[3] = {2, 2, 2};

static void an_untouched_instance_gives_a_variant_that_sets_nothing(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    pf_prefab *captain = make_prefab(scene, root, "Actor:Captain");

    OK(pf_object_set_scale(inside(cast.guard), root_of(cast.guard), DOUBLE));
    OK(pf_object_set_name(inside(cast.guard), root_of(cast.guard), "Sentry"));
    CHECK(transform_of(inside(captain), root_of(captain)).scale[0] == 2 && transform_of(scene, root).scale[0] == 2);
    SAME_TEXT(tree(scene, 0), "Sentry(Arm(Gun(Scope)),Hat)");
    pf_prefab_free(captain);
}

static void a_variant_sets_only_what_its_instance_did(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    OK(pf_object_set_scale(scene, root, DOUBLE));
    pf_prefab *giant = make_prefab(scene, root, "Actor:Giant");
    set_x(inside(cast.guard), root_of(cast.guard), 3);
    pf_transform transform = transform_of(inside(giant), root_of(giant));
    CHECK(transform.scale[0] == 2 && transform.translation[0] == 3);
    pf_prefab_free(giant);
}

// Each round leaves the instance with a pin for the hat, which its prefab has lost.
static void variants_made_and_replaced_keep_a_scene_that_loads(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    pf_uuid arm = id_of(scene, at(scene, root, "Arm"));
    OK(pf_object_destroy(inside(cast.guard), part(cast.guard, "Hat")));
    const char *keys[] = {"Variant:First", "Variant:Second", "Variant:Third"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        pf_prefab_free(make_prefab(scene, root, keys[i]));
        CHECK(equals_fresh_load(cast.world));
        OK(pf_object_replace_prefab(scene, root, cast.guard, NULL));
        CHECK(equals_fresh_load(cast.world) && by_id(scene, arm) == at(scene, root, "Arm"));
    }
}

int main(void) {
    const GuardTest tests[] = {an_untouched_instance_gives_a_variant_that_sets_nothing,
                               a_variant_sets_only_what_its_instance_did,
                               variants_made_and_replaced_keep_a_scene_that_loads};
    return run_each(tests, COUNT(tests));
}
