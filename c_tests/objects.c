// Objects: moving, destroying, duplicating, finding, transforms, visibility and do-not-save.
#include "guards.h"

#ifdef UNDER_VALGRIND
enum { DEPTH = 100 };
#else
enum { DEPTH = 10000 };
#endif

static void move_and_destroy(Guards cast, const pf_collection *scene) {
    pf_object a = create(scene, 0, "A"), b = create(scene, 0, "B"), c = create(scene, 0, "C"), parent;
    pf_uuid id = id_of(scene, c);
    set_x(scene, a, 10);
    set_x(scene, c, 1);
    OK(pf_object_move(scene, c, 0, a));
    SAME_TEXT(tree(scene, 0), "C,A,B");
    OK(pf_object_move(scene, c, a, 0));
    OK(pf_object_move(scene, b, a, c));
    SAME_TEXT(tree(scene, 0), "A(B,C)");
    OK(pf_object_parent(scene, c, &parent));
    CHECK(parent == a && x_of(scene, c) == 1 && by_id(scene, id) == c);

    // Squeezing into the same gap again and again never runs out of room.
    pf_object d = create(scene, a, "D");
    for (int i = 0; i < 200; i++) {
        OK(pf_object_move(scene, i % 2 ? c : d, a, i % 2 ? d : c));
        SAME_TEXT(tree(scene, 0), i % 2 ? "A(B,C,D)" : "A(B,D,C)");
    }
    CHECK(equals_fresh_load(cast.world));

    pf_component stats = add(scene, c, "Stats");
    OK(pf_object_destroy(scene, a));
    add(scene, create(scene, 0, "New"), "Stats");
    CHECK(!alive(scene, a) && !alive(scene, c) && !alive(scene, stats) && !by_id(scene, id));
}

static void several_components(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0), owner;
    pf_component inherited = first(scene, gun, "Stats"), added = add(scene, gun, "Stats"), listed[3];
    add(inside(cast.gun), root_of(cast.gun), "Stats");
    size_t count;
    OK(pf_object_components(scene, gun, NULL, listed, COUNT(listed), &count));
    CHECK(count == 3 && listed[0] == inherited && listed[2] == added);
    OK(pf_component_object(scene, listed[1], &owner));
    char type[8];
    OK(pf_component_type(scene, listed[1], type, sizeof type, NULL));
    SAME_TEXT(type, "Stats");
    CHECK(owner == gun && equals_fresh_load(cast.world));
}

static void duplicate_within(Guards cast, const pf_collection *scene) {
    pf_object camp = create(scene, 0, "Camp"), flag = create(scene, 0, "Flag"), copy;
    pf_object guard = spawn(cast.guard, scene, camp), gun = at(scene, guard, "Arm/Gun");
    add(scene, camp, "Stats");
    set_target(scene, camp, first(scene, gun, "Stats"));
    set_target(scene, gun, flag);
    set_hp(scene, gun, 5);
    create(scene, gun, "Laser");
    OK(pf_object_destroy(scene, at(scene, guard, "Hat")));

    OK(pf_object_duplicate(scene, camp, scene, 0, &copy));
    SAME_TEXT(tree(scene, copy), "Camp(Guard(Arm(Gun(Scope,Laser))))");
    pf_object new_guard = at(scene, copy, "Guard"), new_gun = at(scene, new_guard, "Arm/Gun");
    CHECK(stats_of(scene, copy).target == first(scene, new_gun, "Stats"));
    CHECK(stats_of(scene, new_guard).target == new_gun && stats_of(scene, new_gun).target == flag);
    CHECK(!same_id(id_of(scene, gun), id_of(scene, new_gun)) && override_count(scene, new_guard) == 4);

    // Arm is a plain member, so its copy is own. The gun nested in it stays an instance.
    set_speed(inside(cast.guard), part(cast.guard, "Arm/Gun"), 8);
    OK(pf_object_duplicate(scene, at(scene, guard, "Arm"), scene, 0, &copy));
    new_gun = at(scene, copy, "Gun");
    CHECK(!(flags_of(scene, copy) & PF_OBJECT_MEMBER) && flags_of(scene, new_gun) & PF_OBJECT_INSTANCE_ROOT);
    CHECK(stats_of(scene, new_gun).hp == 5 && stats_of(scene, new_gun).speed == 8);
    create(inside(cast.gun), root_of(cast.gun), "Grip");
    SAME_TEXT(tree(scene, copy), "Arm(Gun(Scope,Grip,Laser))");

    OK(pf_object_duplicate(scene, flag, scene, flag, NULL));
    SAME_TEXT(tree(scene, flag), "Flag(Flag)");
    CHECK(equals_fresh_load(cast.world));
}

static void duplicate_across(Guards cast, const pf_collection *scene) {
    pf_collection *other;
    OK(pf_collection_create(cast.world.cache, &other));
    pf_object guard = spawn(cast.guard, scene, 0), copy;
    set_target(scene, at(scene, guard, "Arm/Gun"), create(scene, 0, "Flag"));
    set_hp(scene, guard, 3);
    uint64_t before = state_of(cast);
    OK(pf_object_duplicate(scene, guard, other, 0, &copy));
    pf_object gun = at(other, copy, "Arm/Gun");
    CHECK(stats_of(other, copy).hp == 3 && stats_of(other, copy).target == gun && !stats_of(other, gun).target);
    CHECK(state_of(cast) == before && !by_id(other, id_of(scene, guard)));

    // Out of a prefab, and into one.
    OK(pf_object_duplicate(inside(cast.guard), root_of(cast.guard), other, 0, &copy));
    CHECK(!(flags_of(other, copy) & PF_OBJECT_MEMBER) && stats_of(other, copy).target == at(other, copy, "Arm/Gun"));
    OK(pf_object_duplicate(other, gun, inside(cast.guard), part(cast.guard, "Hat"), NULL));
    SAME_TEXT(tree(scene, guard), "Guard(Arm(Gun(Scope)),Hat(Gun(Scope)))");
    REFUSES(cast, pf_object_duplicate(scene, guard, inside(cast.gun), root_of(cast.gun), NULL), PF_ERROR_CYCLE, "Gun");
    pf_collection_free(other);
}

static void find(Guards cast, const pf_collection *scene) {
    pf_object one = spawn(cast.guard, scene, 0), two = spawn(cast.guard, scene, 0), found;
    OK(pf_collection_find_name(scene, 0, "Scope", &found));
    CHECK(found == at(scene, one, "Arm/Gun/Scope"));
    OK(pf_collection_find_name(scene, two, "Scope", &found));
    CHECK(found == at(scene, two, "Arm/Gun/Scope"));
    OK(pf_collection_find_name(scene, two, "Guard", &found));
    CHECK(!found);
    OK(pf_collection_find_path(scene, one, "Gun", &found));
    CHECK(!found);

    // The path leads through the second of two namesakes, and through a name with a slash.
    pf_object odd = create(scene, create(scene, two, "In/Out"), "D\xc3\xb6r");
    CHECK(at(scene, 0, "Guard/In/Out/D\xc3\xb6r") == odd);
    char cut[3];
    size_t length;
    OK(pf_object_name(scene, odd, cut, sizeof cut, &length));
    CHECK(length == 4 && strcmp(cut, "D") == 0);

    // Members that arrive after the first search are found too.
    CHECK(by_id(scene, stats_id(scene, two)) == first(scene, two, "Stats"));
    create(inside(cast.gun), root_of(cast.gun), "Grip");
    pf_object grip = at(scene, two, "Arm/Gun/Grip"), late = at(scene, spawn(cast.guard, scene, 0), "Hat");
    CHECK(by_id(scene, id_of(scene, grip)) == grip && by_id(scene, id_of(scene, late)) == late);
}

static void transforms_and_visibility(Guards cast, const pf_collection *scene) {
    const pf_transform places[] = {PF_TRANSFORM_IDENTITY, {{10, 0, 0}, {0, 0, 0.70710678f, 0.70710678f}, {2, 2, 2}}};
    pf_object guards[2];
    OK(pf_prefab_instantiate(cast.guard, scene, 0, places, 2, guards));
    set_x(inside(cast.guard), part(cast.guard, "Arm"), 1);
    set_x(inside(cast.gun), part(cast.gun, "Scope"), 2);
    pf_object scope = at(scene, guards[1], "Arm/Gun/Scope");
    pf_matrix world;
    OK(pf_object_world(scene, scope, &world));
    NEAR(world.m[12], 10);
    NEAR(world.m[13], 6);
    NEAR(world.m[1], 2);

    OK(pf_object_set_visible(scene, at(scene, guards[1], "Arm"), 0));
    uint32_t shown;
    OK(pf_object_is_shown(scene, scope, &shown));
    CHECK(!shown && flags_of(scene, scope) & PF_OBJECT_VISIBLE);
    pf_placed placed[10];
    size_t count;
    OK(pf_collection_world(scene, 0, placed, sizeof(pf_placed), COUNT(placed), &count));
    CHECK(count == 10 && placed[8].object == scope && placed[3].world.m[12] == 3);
    for (size_t i = 0; i < count; i++) CHECK(placed[i].shown == (i < 6 || i == 9));

    // A subtree still feels its ancestors.
    OK(pf_collection_world(scene, scope, placed, sizeof(pf_placed), COUNT(placed), &count));
    CHECK(count == 1 && !placed[0].shown);
    NEAR(placed[0].world.m[13], 6);

    // Setting the whole transform records only the part that changed.
    pf_transform grown = transform_of(scene, scope);
    grown.scale[1] = 4;
    OK(pf_object_set_transform(scene, scope, &grown));
    CHECK(override_count(scene, scope) == 1 && overrides(scene, id_of(scene, scope), PF_ATTRIBUTE_SCALE, ""));
    CHECK(equals_fresh_load(cast.world));
}

static void do_not_save(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), camp = create(scene, 0, "Camp");
    uint64_t before = file_hash(scene);
    pf_object gizmo = create(scene, guard, "Gizmo");
    OK(pf_object_set_do_not_save(scene, gizmo, 1));
    set_hp(scene, spawn(cast.gun, scene, gizmo), 1);
    CHECK(file_hash(scene) == before && flags_of(scene, gizmo) & PF_OBJECT_DO_NOT_SAVE);

    set_hp(scene, guard, 1);
    OK(pf_override_apply_all(scene, guard, NULL, NULL));
    SAME_TEXT(tree(inside(cast.guard), 0), "Guard(Arm(Gun(Scope)),Hat)");
    OK(pf_object_move(scene, gizmo, camp, 0));
    create(scene, camp, "Tent");
    pf_prefab *prefab = make_prefab(scene, camp, "Place:Camp");
    SAME_TEXT(tree(inside(prefab), 0), "Camp(Tent)");
    SAME_TEXT(tree(scene, camp), "Camp(Gizmo(Gun(Scope)),Tent)");

    OK(pf_object_set_do_not_save(inside(prefab), part(prefab, "Tent"), 1));
    SAME_TEXT(tree(scene, spawn(prefab, scene, 0)), "Camp");
    REFUSES(cast, pf_object_set_do_not_save(scene, at(scene, guard, "Arm"), 1), PF_ERROR_REFUSED, "Arm");
    OK(pf_object_set_do_not_save(scene, gizmo, 0));
    CHECK(equals_fresh_load(cast.world));
    remove("Place/Camp.prefab");
    pf_prefab_free(prefab);
}

static void deep_chain(Guards cast, const pf_collection *scene) {
    pf_object top = create(scene, 0, "Link"), end = top, copy;
    for (int i = 1; i < DEPTH; i++) end = create(scene, end, "Link");
    set_x(scene, top, 1);
    pf_matrix world;
    OK(pf_object_world(scene, end, &world));
    OK(pf_object_duplicate(scene, top, scene, 0, &copy));
    pf_prefab_free(make_prefab(scene, copy, "Rope:Long"));
    pf_buffer *file = saved(scene);
    pf_collection *loaded = load_scene(cast.world.cache, file);
    size_t count;
    OK(pf_collection_world(loaded, 0, NULL, sizeof(pf_placed), 0, &count));
    OK(pf_object_destroy(scene, top));
    CHECK(world.m[12] == 1 && count == 2 * DEPTH && !alive(scene, end));
    pf_buffer_free(file);
    pf_collection_free(loaded);
}

int main(void) {
    const GuardTest tests[] = {move_and_destroy, several_components, duplicate_within, duplicate_across, find,
                               transforms_and_visibility, do_not_save, deep_chain};
    return run_each(tests, COUNT(tests));
}
