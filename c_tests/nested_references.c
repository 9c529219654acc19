// References inside lists, bags and instanced structs, at any depth, follow their object wherever it goes.
#include "bundles.h"

#define EMPTY_SLOT "{\"$kind\": \"Slot\", \"value\": {}}"

static const char *const PATHS[] = {
    "props.link",          "effect.link",          "slots[0].link",        "props.slot.link",
    "effect.links[0]",     "slots[0].props.link",  "slots[0].effect.link", "slots[0].effect.props.slot.links[0]",
};

// Makes room for each of the paths, and points them all at the target.
static void point_all(const pf_collection *in, pf_component bundle, pf_handle target) {
    set_json(in, bundle, "effect", EMPTY_SLOT);
    set_json(in, bundle, "props.slot", EMPTY_SLOT);
    OK(pf_field_insert(in, bundle, "effect.links", 0));
    OK(pf_field_insert(in, bundle, "slots", 0));
    set_json(in, bundle, "slots[0].effect", EMPTY_SLOT);
    set_json(in, bundle, "slots[0].effect.props.slot", EMPTY_SLOT);
    OK(pf_field_insert(in, bundle, "slots[0].effect.props.slot.links", 0));
    for (size_t i = 0; i < COUNT(PATHS); i++) OK(pf_field_set(in, bundle, PATHS[i], "ref", &target, sizeof target));
}

static int all_point_at(const pf_collection *in, pf_object gun, pf_handle target) {
    size_t right = 0;
    for (size_t i = 0; i < COUNT(PATHS); i++) right += ref_at(in, first(in, gun, "Bundle"), PATHS[i]) == target;
    return right == COUNT(PATHS);
}

static int all_point_at_own(const pf_collection *in, pf_object gun, const char *path) {
    return all_point_at(in, gun, at(in, gun, path));
}

static void instantiation(Guards cast, const pf_collection *scene) {
    point_all(inside(cast.gun), add_bundle(cast), part(cast.gun, "Scope"));
    pf_object guards[2];
    OK(pf_prefab_instantiate(cast.guard, scene, 0, NULL, COUNT(guards), guards));
    pf_object gun = at(scene, guards[0], "Arm/Gun"), other = at(scene, guards[1], "Arm/Gun");
    CHECK(all_point_at_own(scene, gun, "Scope") && all_point_at_own(scene, other, "Scope"));

    pf_uuid scope = id_of(scene, at(scene, gun, "Scope"));
    OK(pf_object_destroy(scene, by_id(scene, scope)));
    CHECK(all_point_at(scene, gun, 0) && all_point_at_own(scene, other, "Scope") && equals_fresh_load(cast.world));
    OK(pf_override_revert(scene, scope, PF_ATTRIBUTE_REMOVED, NULL));
    OK(pf_object_unpack(scene, guards[1], PF_UNPACK_COMPLETELY));
    CHECK(all_point_at_own(scene, gun, "Scope") && all_point_at_own(scene, other, "Scope"));
    CHECK(equals_fresh_load(cast.world));
}

static void duplication(Guards cast, const pf_collection *scene) {
    add_bundle(cast);
    pf_collection *elsewhere;
    OK(pf_collection_create(cast.world.cache, &elsewhere));
    pf_object gun = spawn(cast.gun, scene, 0), own = create(scene, 0, "Own"), copy;
    point_all(scene, first(scene, gun, "Bundle"), at(scene, gun, "Scope"));
    point_all(scene, add(scene, own, "Bundle"), create(scene, own, "Scope"));
    const pf_object originals[] = {gun, own};
    for (size_t i = 0; i < COUNT(originals); i++) {
        OK(pf_object_duplicate(scene, originals[i], scene, 0, &copy));
        CHECK(all_point_at_own(scene, copy, "Scope") && all_point_at_own(scene, originals[i], "Scope"));
        OK(pf_object_duplicate(scene, originals[i], elsewhere, 0, &copy));
        CHECK(all_point_at_own(elsewhere, copy, "Scope"));
    }

    // What lies outside the subtree is shared by the copy.
    pf_object aimed = spawn(cast.gun, scene, 0);
    point_all(scene, first(scene, aimed, "Bundle"), own);
    OK(pf_object_duplicate(scene, aimed, scene, 0, &copy));
    CHECK(all_point_at(scene, copy, own) && equals_fresh_load(cast.world));
    pf_collection_free(elsewhere);
}

static void apply_through_two_levels(Guards cast, const pf_collection *scene) {
    add_bundle(cast);
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun"), laser = create(scene, gun, "Laser");
    point_all(scene, first(scene, gun, "Bundle"), laser);
    OK(pf_override_apply_all(scene, guard, cast.gun, NULL));
    CHECK(override_count(scene, 0) == 0 && all_point_at(scene, gun, laser));
    CHECK(all_point_at_own(inside(cast.gun), root_of(cast.gun), "Laser"));
    CHECK(all_point_at_own(scene, spawn(cast.gun, scene, 0), "Laser") && equals_fresh_load(cast.world));
}

static void what_leaves_the_prefab_stays_in_the_deepest_layer_that_can_name_it(Guards cast,
                                                                               const pf_collection *scene) {
    add_bundle(cast);
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun"), hat = at(scene, guard, "Hat");
    point_all(scene, first(scene, gun, "Bundle"), hat);
    pf_report *report;
    OK(pf_override_apply_all(scene, guard, cast.gun, &report));
    CHECK(count_entries(report, PF_ENTRY_REFERENCE_KEPT) > 0 && override_count(scene, 0) == 0);
    pf_report_free(report);
    pf_object other = spawn(cast.guard, scene, 0);
    CHECK(all_point_at(scene, gun, hat) && all_point_at(scene, at(scene, other, "Arm/Gun"), at(scene, other, "Hat")));
    CHECK(equals_fresh_load(cast.world));
}

static void creating_a_prefab(Guards cast, const pf_collection *scene) {
    add_bundle(cast);
    pf_object rack = create(scene, 0, "Rack"), stand = create(scene, rack, "Stand");
    pf_object peg = create(scene, rack, "Peg"), wall = create(scene, 0, "Wall");
    point_all(scene, add(scene, rack, "Bundle"), peg);
    point_all(scene, add(scene, stand, "Bundle"), wall);
    pf_prefab *prefab = make_prefab(scene, rack, "Prop:Rack");
    pf_object other = spawn(prefab, scene, 0);
    CHECK(all_point_at(scene, rack, peg) && all_point_at(scene, stand, wall) && all_point_at_own(scene, other, "Peg"));
    CHECK(equals_fresh_load(cast.world));
    pf_prefab_free(prefab);
}

int main(void) {
    const GuardTest tests[] = {instantiation, duplication, apply_through_two_levels,
                               what_leaves_the_prefab_stays_in_the_deepest_layer_that_can_name_it, creating_a_prefab};
    return run_each(tests, COUNT(tests));
}
