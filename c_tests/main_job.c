// Make prefabs, nest them, spawn, override, edit the prefab, apply, save and load.
#include "scene.h"

int main(void) {
    World world = open_world(".");
    pf_collection *scene = world.scene;
    pf_object root = create(scene, 0, "Guard"), gun = create(scene, root, "Gun");
    create(scene, gun, "Scope");
    add(scene, root, "Stats");
    add(scene, gun, "Stats");
    set_target(scene, root, gun);
    pf_uuid gun_id = id_of(scene, gun);

    pf_prefab *gun_prefab = make_prefab(scene, gun, "Item:Gun"), *guard = make_prefab(scene, root, "Actor:Guard");
    CHECK(same_id(id_of(scene, gun), gun_id) && stats_of(scene, root).target == gun);

    pf_object other = spawn(guard, scene, 0), other_gun = at(scene, other, "Gun");
    CHECK(stats_of(scene, other).target == other_gun);
    set_hp(scene, other_gun, 50);
    set_hp(inside(gun_prefab), root_of(gun_prefab), 70);
    CHECK(stats_of(scene, gun).hp == 70 && stats_of(scene, other_gun).hp == 50);

    create(inside(guard), root_of(guard), "Hat");
    pf_object laser = create(scene, other_gun, "Laser");
    SAME_TEXT(tree(scene, 0), "Guard(Gun(Scope),Hat),Guard(Gun(Scope,Laser),Hat)");
    CHECK(override_count(scene, other) == 2);

    pf_uuid laser_id = id_of(scene, laser);
    OK(pf_override_apply_all(scene, other, gun_prefab, NULL));
    SAME_TEXT(tree(inside(gun_prefab), 0), "Gun(Scope,Laser)");
    CHECK(override_count(scene, 0) == 0 && stats_of(scene, gun).hp == 50 && by_id(scene, laser_id) == laser);

    OK(pf_cache_save_all(world.cache, 0, NULL));
    OK(pf_collection_save(scene, "level.scene", 0, NULL));
    World later = open_world(".");
    pf_collection *loaded;
    OK(pf_collection_load(later.cache, "level.scene", &loaded, NULL));
    SAME_TEXT(tree(loaded, 0), "Guard(Gun(Scope,Laser),Hat),Guard(Gun(Scope,Laser),Hat)");
    CHECK(stats_of(loaded, at(loaded, 0, "Guard")).target == by_id(loaded, gun_id) && by_id(loaded, laser_id));

    pf_collection_free(loaded);
    close_world(later);
    close_world(world);
    pf_prefab_free(guard);
    pf_prefab_free(gun_prefab);
    return 0;
}
