// The UID registry, alone and attached to a scene.
#include "games.h"

static uint32_t max_of(const pf_uids *uids) {
    uint32_t max;
    OK(pf_uids_max(uids, &max));
    return max;
}

static uint32_t uid_of(const pf_uids *uids, uint64_t entity) {
    uint32_t uid;
    OK(pf_uids_find_uid(uids, entity, &uid));
    return uid;
}

static void follows_the_rules(const pf_uids *uids, uint64_t a, uint64_t b) {
    CHECK(max_of(uids) == 0 && uid_of(uids, a) == 0);
    CHECK(assign(uids, a) == 1 && assign(uids, a) == 1 && entity_of(uids, 1) == a);
    CHECK(assign(uids, 0) == 2 && entity_of(uids, 2) == 0 && assign(uids, b) == 3);

    OK(pf_uids_register(uids, a, 1));
    FAILS(pf_uids_register(uids, a, 3), PF_ERROR_CONFLICT, "UID 3 belongs to");
    FAILS(pf_uids_register(uids, a, 0), PF_ERROR_INVALID_ARGUMENT, "zero");
    FAILS(pf_uids_register(uids, 0, 9), PF_ERROR_INVALID_ARGUMENT, "zero");
    FAILS(pf_uids_assign(uids, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "uid");
    CHECK(uid_of(uids, a) == 1 && uid_of(uids, b) == 3 && max_of(uids) == 3);
    OK(pf_uids_register(uids, a, 40));
    CHECK(entity_of(uids, 1) == 0 && entity_of(uids, 40) == a && max_of(uids) == 40);

    uint32_t listed[4];
    size_t count;
    OK(pf_uids_list(uids, listed, COUNT(listed), &count));
    CHECK(count == 2 && listed[0] == 3 && listed[1] == 40);

    FAILS(pf_uids_set_max(uids, 39), PF_ERROR_CONFLICT, "UID 40");
    OK(pf_uids_release(uids, 77));
    OK(pf_uids_release(uids, 40));
    CHECK(uid_of(uids, a) == 0 && assign(uids, a) == 41);
    OK(pf_uids_reset(uids));
    CHECK(entity_of(uids, 3) == 0 && uid_of(uids, a) == 0 && max_of(uids) == 41);

    OK(pf_uids_set_max(uids, UINT32_MAX - 1));
    CHECK(assign(uids, a) == UINT32_MAX && assign(uids, a) == UINT32_MAX);
    uint32_t uid = 5;
    FAILS(pf_uids_assign(uids, b, &uid), PF_ERROR_LIMIT, "issued");
    CHECK(uid == 5 && uid_of(uids, b) == 0);
    OK(pf_uids_reset(uids));
    OK(pf_uids_set_max(uids, 0));
}

int main(void) {
    pf_uids *uids;
    OK(pf_uids_create(&uids));
    follows_the_rules(uids, 7, UINT64_MAX);
    pf_uids_free(uids);

    World world = open_world(".");
    pf_collection *scene = world.scene;
    pf_object chest = with_stats(scene, 0, "Chest"), lid = create(scene, chest, "Lid");
    uids = uids_of(scene);
    follows_the_rules(uids, lid, first(scene, chest, "Stats"));

    // A pair outlasts restructuring, the handle on the registry, and the absence of its object.
    uint32_t uid = assign(uids, lid), unused;
    pf_uuid lid_id = id_of(scene, lid);
    pf_prefab *prefab = make_prefab(scene, chest, "Prop:Chest");
    pf_uids_free(uids);
    uids = uids_of(scene);
    CHECK(entity_of(uids, uid) == lid);
    OK(pf_object_destroy(scene, lid));
    CHECK(entity_of(uids, uid) == 0);
    FAILS(pf_uids_assign(uids, lid, &unused), PF_ERROR_BAD_HANDLE, "stale");
    FAILS(pf_uids_register(uids, chest, uid), PF_ERROR_CONFLICT, "belongs to");
    OK(pf_override_revert(scene, lid_id, PF_ATTRIBUTE_REMOVED, ""));
    CHECK(entity_of(uids, uid) == at(scene, chest, "Lid"));

    pf_uids *none;
    FAILS(pf_uids_attach(inside(prefab), &none), PF_ERROR_WRONG_TYPE, "Prop:Chest");
    ship(world);
    CHECK(!strstr(content_of("level.scene", NULL), "uids"));

    pf_prefab_free(prefab);
    close_world(world);
    CHECK(entity_of(uids, uid) != 0);
    pf_uids_free(uids);
    return 0;
}
