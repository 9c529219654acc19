// Listing and reverting overrides, the order of siblings, making prefabs, and unpacking.
#include "guards.h"

static void each_kind_is_listed_and_reverts_alone(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), hat = at(scene, guard, "Hat");
    pf_object gun = at(scene, arm, "Gun"), scope = at(scene, gun, "Scope");
    pf_component stats = first(scene, gun, "Stats");
    pf_uuid scope_id = id_of(scene, scope), stats_uuid = id_of(scene, stats);
    const uint64_t looked = looks(scene, 0), file = file_hash(scene);
    const float twice[3] = {2, 2, 2}, turned[4] = {0, 1, 0, 0};

    OK(pf_object_set_name(scene, arm, "Limb"));
    OK(pf_object_set_visible(scene, arm, 0));
    set_x(scene, arm, 1);
    OK(pf_object_set_rotation(scene, arm, turned));
    OK(pf_object_set_scale(scene, arm, twice));
    OK(pf_object_move(scene, hat, guard, arm));
    OK(pf_object_destroy(scene, scope));
    OK(pf_component_destroy(scene, stats));
    set_hp(scene, guard, 1);
    pf_object feather = create(scene, hat, "Feather");
    create(scene, feather, "Tip");
    const struct {
        pf_uuid id;
        pf_attribute attribute;
        const char *path;
    } wanted[] = {{id_of(scene, arm), PF_ATTRIBUTE_NAME, ""},
                  {id_of(scene, arm), PF_ATTRIBUTE_VISIBLE, ""},
                  {id_of(scene, arm), PF_ATTRIBUTE_TRANSLATION, ""},
                  {id_of(scene, arm), PF_ATTRIBUTE_ROTATION, ""},
                  {id_of(scene, arm), PF_ATTRIBUTE_SCALE, ""},
                  {id_of(scene, hat), PF_ATTRIBUTE_ORDER, ""},
                  {scope_id, PF_ATTRIBUTE_REMOVED, ""},
                  {stats_uuid, PF_ATTRIBUTE_REMOVED, ""},
                  {stats_id(scene, guard), PF_ATTRIBUTE_FIELD, "hp"},
                  {id_of(scene, feather), PF_ATTRIBUTE_ADDED, ""},
                  {id_of(scene, add(scene, hat, "Stats")), PF_ATTRIBUTE_ADDED, ""}};
    CHECK(override_count(scene, hat) == 3 && equals_fresh_load(cast.world));
    for (size_t i = 0; i < COUNT(wanted); i++) {
        pf_uuid id = wanted[i].id;
        CHECK(override_count(scene, 0) == COUNT(wanted) - i);
        CHECK(overrides(scene, id, wanted[i].attribute, wanted[i].path));
        OK(pf_override_revert(scene, id, wanted[i].attribute, wanted[i].path));
        REFUSES(cast, pf_override_revert(scene, id, wanted[i].attribute, wanted[i].path), PF_ERROR_NOT_FOUND, "");
    }
    CHECK(looks(scene, 0) == looked && file_hash(scene) == file);
    CHECK(by_id(scene, scope_id) == scope && by_id(scene, stats_uuid) == stats);
}

static void revert_all_reaches_one_subtree(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), gun = at(scene, arm, "Gun");
    OK(pf_object_set_name(scene, guard, "Bob"));
    set_hp(scene, guard, 1);
    set_hp(scene, gun, 2);
    OK(pf_object_destroy(scene, at(scene, gun, "Scope")));
    spawn(cast.gun, scene, arm);
    OK(pf_object_move(scene, arm, at(scene, guard, "Hat"), 0));
    CHECK(overrides(scene, id_of(scene, arm), PF_ATTRIBUTE_PARENT, ""));

    OK(pf_override_revert_all(scene, arm));
    SAME_TEXT(tree(scene, 0), "Bob(Hat(Arm(Gun(Scope))))");
    CHECK(stats_of(scene, guard).hp == 1 && stats_of(scene, gun).hp == 100);
    OK(pf_override_revert_all(scene, guard));
    SAME_TEXT(tree(scene, 0), "Bob(Arm(Gun(Scope)),Hat)");
    OK(pf_override_revert(scene, id_of(scene, guard), PF_ATTRIBUTE_NAME, NULL));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope)),Hat)");
}

static void siblings_keep_their_neighbours(Guards cast, const pf_collection *scene) {
    const pf_collection *base = inside(cast.guard);
    pf_object guard = spawn(cast.guard, scene, 0), root = root_of(cast.guard);
    OK(pf_object_destroy(base, part(cast.guard, "Arm/Gun")));
    OK(pf_object_move(scene, create(scene, guard, "X"), guard, at(scene, guard, "Hat")));
    OK(pf_object_move(base, create(base, root, "N"), root, part(cast.guard, "Arm")));
    SAME_TEXT(tree(scene, 0), "Guard(N,Arm,X,Hat)");
    OK(pf_object_move(base, part(cast.guard, "Arm"), root, 0));
    SAME_TEXT(tree(scene, 0), "Guard(N,Hat,Arm,X)");

    // Removing or moving the neighbour here leaves the others where they are.
    OK(pf_object_move(scene, at(scene, guard, "Arm"), guard, at(scene, guard, "N")));
    SAME_TEXT(tree(scene, 0), "Guard(Arm,N,Hat,X)");
    OK(pf_object_move(scene, create(scene, guard, "Y"), guard, at(scene, guard, "Hat")));
    OK(pf_object_destroy(scene, at(scene, guard, "N")));
    SAME_TEXT(tree(scene, 0), "Guard(Arm,Y,Hat,X)");
    CHECK(equals_fresh_load(cast.world));
}

static void a_member_stays_in_its_innermost_instance(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), other = spawn(cast.guard, scene, 0);
    pf_object hat = at(scene, guard, "Hat"), gun = at(scene, guard, "Arm/Gun"), scope = at(scene, gun, "Scope");
    REFUSES(cast, pf_object_move(scene, hat, 0, 0), PF_ERROR_REFUSED, "Hat");
    REFUSES(cast, pf_object_move(scene, hat, other, 0), PF_ERROR_REFUSED, "Hat");
    REFUSES(cast, pf_object_move(scene, scope, hat, 0), PF_ERROR_REFUSED, "Scope");
    OK(pf_object_move(scene, gun, hat, 0));

    // Nor can it leave on board an addition.
    pf_object box = create(scene, guard, "Box");
    OK(pf_object_move(scene, hat, box, 0));
    SAME_TEXT(tree(scene, guard), "Guard(Arm,Box(Hat(Gun(Scope))))");
    REFUSES(cast, pf_object_move(scene, box, 0, 0), PF_ERROR_REFUSED, "Hat");
    pf_prefab *prefab;
    REFUSES(cast, pf_prefab_create(scene, box, "Item:Box", &prefab, NULL), PF_ERROR_REFUSED, "Hat");
    REFUSES(cast, pf_prefab_create(scene, hat, "Item:Hat", &prefab, NULL), PF_ERROR_REFUSED, "Hat");
    CHECK(equals_fresh_load(cast.world));
    OK(pf_object_destroy(scene, box));
    SAME_TEXT(tree(scene, guard), "Guard(Arm)");
    OK(pf_override_revert_all(scene, guard));
    SAME_TEXT(tree(scene, guard), "Guard(Arm(Gun(Scope)),Hat)");
}

static void a_prefab_keeps_its_one_root(Guards cast, const pf_collection *scene) {
    const pf_collection *base = inside(cast.guard);
    REFUSES(cast, pf_object_destroy(base, root_of(cast.guard)), PF_ERROR_REFUSED, "root");
    REFUSES(cast, pf_object_move(base, root_of(cast.guard), part(cast.guard, "Hat"), 0), PF_ERROR_REFUSED, "root");
    REFUSES(cast, pf_object_move(base, part(cast.guard, "Hat"), 0, 0), PF_ERROR_REFUSED, "root");
    REFUSES(cast, pf_object_create(base, 0, "Second", NULL), PF_ERROR_REFUSED, "root");
    REFUSES(cast, pf_prefab_instantiate(cast.gun, base, 0, NULL, 1, NULL), PF_ERROR_REFUSED, "root");

    // Making a prefab of the root splits off a base, and the old prefab becomes its variant.
    pf_object guard = spawn(cast.guard, scene, 0);
    uint64_t before = looks(scene, 0);
    pf_prefab *person = make_prefab(base, root_of(cast.guard), "Actor:Person");
    CHECK(looks(scene, 0) == before);
    set_hp(inside(person), root_of(person), 4);
    CHECK(stats_of(scene, guard).hp == 4);
    pf_prefab_free(person);
}

static void create_keeps_looks_and_outside_references(Guards cast, const pf_collection *scene) {
    pf_object flag = create(scene, 0, "Flag"), camp = create(scene, 0, "Camp"), guard = spawn(cast.guard, scene, camp);
    create(scene, 0, "Last");
    set_x(scene, camp, 7);
    set_target(scene, guard, flag);
    set_hp(scene, guard, 3);
    uint64_t before = looks(scene, 0);
    pf_prefab *prefab;
    pf_report *report;
    REFUSES(cast, pf_prefab_create(scene, camp, "Item:Gun", &prefab, NULL), PF_ERROR_CONFLICT, "Item:Gun");
    OK(pf_prefab_create(scene, camp, "Place:Camp", &prefab, &report));
    CHECK(count_entries(report, PF_ENTRY_ID_MAPPED) == 8 && count_entries(report, PF_ENTRY_REFERENCE_KEPT) == 1);
    CHECK(looks(scene, 0) == before && override_count(scene, 0) == 1 && x_of(inside(prefab), root_of(prefab)) == 7);
    CHECK(flags_of(inside(prefab), part(prefab, "Guard")) & PF_OBJECT_INSTANCE_ROOT);
    CHECK(stats_of(inside(prefab), part(prefab, "Guard")).hp == 3 && equals_fresh_load(cast.world));

    // The instance has the name and place as its own, so it stays when the prefab moves.
    set_x(inside(prefab), root_of(prefab), 0);
    CHECK(x_of(scene, camp) == 7);
    pf_report_free(report);
    pf_prefab_free(prefab);
    remove("Place/Camp.prefab");
}

static void unpack_changes_nothing_visible(Guards cast, const pf_collection *scene) {
    set_speed(inside(cast.guard), part(cast.guard, "Arm/Gun"), 8);
    pf_object once = spawn(cast.guard, scene, 0), fully = spawn(cast.guard, scene, 0), gun = at(scene, once, "Arm/Gun");
    set_hp(scene, gun, 5);
    OK(pf_object_move(scene, create(scene, once, "X"), once, at(scene, once, "Hat")));
    OK(pf_object_destroy(scene, at(scene, fully, "Hat")));
    REFUSES(cast, pf_object_unpack(scene, gun, 0), PF_ERROR_REFUSED, "Gun");
    uint64_t before = looks(scene, 0);
    OK(pf_object_unpack(scene, once, 0));
    OK(pf_object_unpack(scene, fully, PF_UNPACK_COMPLETELY));
    CHECK(looks(scene, 0) == before && flags_of(scene, gun) & PF_OBJECT_INSTANCE_ROOT);
    CHECK(override_count(scene, once) == 2 && override_count(scene, fully) == 0 && equals_fresh_load(cast.world));
    REFUSES(cast, pf_object_unpack(scene, once, 0), PF_ERROR_REFUSED, "Guard");

    create(inside(cast.guard), root_of(cast.guard), "Boot");
    create(inside(cast.gun), root_of(cast.gun), "Grip");
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope,Grip)),X,Hat),Guard(Arm(Gun(Scope)))");
}

static void unpacking_a_variant_leaves_its_base(Guards cast, const pf_collection *scene) {
    pf_prefab *knight = make_variant(cast.guard, scene, "Actor:Knight");
    set_hp(inside(knight), root_of(knight), 300);
    create(inside(knight), part(knight, "Arm"), "Sword");
    pf_object root = spawn(knight, scene, 0);
    uint64_t before = looks(scene, 0);
    OK(pf_object_unpack(scene, root, 0));
    CHECK(looks(scene, 0) == before && same_id(link_of(scene, root).resource_id, resource_of(cast.guard)));
    CHECK(override_count(scene, 0) == 2);
    pf_prefab_free(knight);
}

int main(void) {
    const GuardTest tests[] = {each_kind_is_listed_and_reverts_alone,
                               revert_all_reaches_one_subtree,
                               siblings_keep_their_neighbours,
                               a_member_stays_in_its_innermost_instance,
                               a_prefab_keeps_its_one_root,
                               create_keeps_looks_and_outside_references,
                               unpack_changes_nothing_visible,
                               unpacking_a_variant_leaves_its_base};
    return run_each(tests, COUNT(tests));
}
