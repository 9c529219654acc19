// Variants from nothing, bases, several objects copied together, and chosen UUIDs.
#include "prefab_features.h"

static void a_variant_follows_its_base(Guards cast, const pf_collection *scene) {
    pf_prefab *king = variant_of(cast.guard, "Actor:King"), *again;
    set_hp(inside(cast.guard), root_of(cast.guard), 7);
    CHECK(stats_of(scene, spawn(king, scene, 0)).hp == 7 && override_count(inside(king), 0) == 0);
    REFUSES(cast, pf_prefab_create_variant(cast.gun, "Actor:King", &again), PF_ERROR_CONFLICT, "Actor:King");
    pf_prefab_free(king);
}

static void a_base_keeps_what_instances_set(Guards cast, const pf_collection *scene) {
    pf_prefab *rifle = simple_prefab(scene, "Item:Rifle", 500, "Stock", "Scope");
    pf_object placed = spawn(rifle, scene, 0);
    set_x(scene, at(scene, placed, "Scope"), 4);
    set_speed(scene, placed, 9);
    pf_buffer *closed = saved(scene);
    uint64_t before = looks(scene, 0);
    UNDOABLE(cast.world.cache, inside(rifle), pf_prefab_set_base(rifle, cast.gun, NULL));
    pf_collection *opened = load_scene(cast.world.cache, closed);
    CHECK(looks(scene, 0) == before && looks(opened, 0) == before && orphan_count(opened, 0) == 0);
    create(inside(cast.gun), part(cast.gun, "Scope"), "Lens");
    SAME_TEXT(tree(opened, 0), "Rifle(Stock,Scope(Lens))");
    REFUSES(cast, pf_prefab_set_base(cast.gun, rifle, NULL), PF_ERROR_CYCLE, "Item:Gun");
    pf_collection_free(opened), pf_buffer_free(closed), pf_prefab_free(rifle);
}

static void a_member_that_has_left_its_instance_does_not_join_a_base(Guards cast, const pf_collection *scene) {
    pf_prefab *rack;
    pf_object top = create(scene, 0, "Rack");
    spawn(cast.gun, scene, top);
    OK(pf_prefab_create(scene, top, "Prop:Rack", &rack, NULL));
    OK(pf_object_reparent(inside(rack), part(rack, "Gun/Scope"), root_of(rack), 0, PF_MOVE_LEAVE_INSTANCE));
    pf_uuid scope = id_of(inside(rack), part(rack, "Scope"));
    OK(pf_prefab_set_base(rack, cast.gun, NULL));
    SAME_TEXT(tree(inside(rack), 0), "Rack(Scope,Gun,Scope)");
    pf_object found[3];
    OK(pf_object_children(inside(rack), root_of(rack), found, 3, NULL));
    CHECK(!same_id(id_of(inside(rack), found[0]), scope) && same_id(id_of(inside(rack), found[2]), scope));
    pf_prefab_free(rack);
}

static void references_among_copies_follow(Guards cast, const pf_collection *scene) {
    pf_object room = create(scene, 0, "Room"), lever = create(scene, 0, "Lever"), door = create(scene, room, "Door");
    pf_object both[] = {lever, door}, copies[2];
    pf_buffer *text;
    size_t count;
    add(scene, lever, "Stats");
    set_target(scene, lever, door);
    UNDOABLE(cast.world.cache, scene, pf_objects_duplicate(scene, both, 2, NULL, 0, copies));
    SAME_TEXT(tree(scene, 0), "Room(Door,Door),Lever,Lever");
    CHECK(stats_of(scene, copies[0]).target == copies[1] && copies[1] != door);

    const pf_collection *gun = inside(cast.gun);
    OK(pf_objects_copy(scene, both, 2, &text));
    OK(pf_objects_paste(gun, root_of(cast.gun), pf_buffer_data(text), pf_buffer_size(text), &count, NULL));
    SAME_TEXT(tree(gun, 0), "Gun(Scope,Lever,Door)");
    CHECK(count == 2 && stats_of(gun, part(cast.gun, "Lever")).target == part(cast.gun, "Door"));
    pf_buffer_free(text);
}

static void peers_agree_on_chosen_uuids(Guards cast, const pf_collection *scene) {
    pf_make_options guard = PF_INIT(pf_make_options), stats = PF_INIT(pf_make_options);
    pf_collection *peer;
    pf_object made;
    OK(pf_collection_create(cast.world.cache, &peer));
    guard.prefab = cast.guard, guard.name = "Bob", guard.id.bytes[0] = 1;
    stats.type_name = "Stats", stats.id.bytes[0] = 2;
    for (int i = 0; i < 2; i++) {
        const pf_collection *in = i ? peer : scene;
        OK(pf_collection_make(in, &guard, &made));
        stats.parent = at(in, made, "Hat");
        OK(pf_collection_make(in, &stats, NULL));
    }
    CHECK(looks(peer, 0) == looks(scene, 0) && by_id(scene, guard.id) == at(scene, 0, "Bob"));
    REFUSES(cast, pf_collection_make(scene, &guard, NULL), PF_ERROR_CONFLICT, "Bob");
    guard.id = id_of(scene, at(scene, 0, "Bob/Hat"));
    REFUSES(cast, pf_collection_make(scene, &guard, NULL), PF_ERROR_CONFLICT, "Hat");
    pf_collection_free(peer);
}

static void a_chosen_uuid_may_be_that_of_a_lost_member(Guards cast, const pf_collection *scene) {
    pf_make_options lid = PF_INIT(pf_make_options);
    pf_object box, first_lid, root;
    pf_prefab *prefab;
    pf_buffer *file;
    pf_collection *loaded;
    OK(pf_object_create(scene, 0, "Box", &box));
    OK(pf_object_create(scene, box, "Lid", &first_lid));
    lid.id = id_of(scene, first_lid), lid.name = "Spare";
    OK(pf_prefab_create(scene, box, "Prop:Box", &prefab, NULL));
    const pf_collection *inside = pf_prefab_collection(prefab);
    OK(pf_prefab_root(prefab, &root));
    OK(pf_object_destroy(inside, at(inside, root, "Lid")));

    OK(pf_collection_make(scene, &lid, NULL));
    OK(pf_collection_save_memory(scene, PF_SAVE_COPY, &file, NULL));
    OK(pf_collection_load_memory(cast.world.cache, pf_buffer_data(file), pf_buffer_size(file), &loaded, NULL));
    CHECK(by_id(loaded, lid.id) == at(loaded, 0, "Spare") && looks(loaded, 0) == looks(scene, 0));
    pf_collection_free(loaded);
    pf_buffer_free(file);
    pf_prefab_free(prefab);
}

int main(void) {
    const GuardTest tests[] = {a_variant_follows_its_base, a_base_keeps_what_instances_set,
                               references_among_copies_follow, peers_agree_on_chosen_uuids,
                               a_chosen_uuid_may_be_that_of_a_lost_member,
                               a_member_that_has_left_its_instance_does_not_join_a_base};
    return run_each(tests, COUNT(tests));
}
