// What an editor's panels rely on to work only when something has changed.
#include "models.h"

static World world;

static int has_changed(void) {
    static uint64_t last;
    uint64_t before = last;
    OK(pf_collection_revision(world.scene, &last));
    CHECK(last >= before);
    return last > before;
}

int main(void) {
    pf_object guard, hat, root;
    pf_prefab *prefab;
    pf_report *overrides;
    pf_uuid id;
    const pf_transform aside = {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    world = open_world(".");
    OK(pf_history_set_limit(world.cache, 1 << 20));
    has_changed();
    OK(pf_object_create(world.scene, 0, "Guard", &guard));
    OK(pf_object_create(world.scene, guard, "Hat", &hat));
    CHECK(has_changed() && !has_changed());
    OK(pf_prefab_create(world.scene, guard, "Actor:Guard", &prefab, NULL));
    OK(pf_prefab_root(prefab, &root));
    CHECK(has_changed());
    OK(pf_object_set_transform_runtime(world.scene, hat, &aside));
    CHECK(!has_changed());
    OK(pf_object_set_name(inside(prefab), child(inside(prefab), root, 0), "Helmet"));
    CHECK(has_changed());
    OK(pf_history_step(world.cache, PF_HISTORY_UNDO));
    CHECK(has_changed());
    OK(pf_collection_set_undoable(world.scene, 0));
    for (int nth = 0; nth < 3; nth++) {
        has_changed();
        root = spawn(prefab, world.scene, 0);
        CHECK(has_changed());
        OK(pf_object_destroy(world.scene, root));
        CHECK(has_changed());
    }

    OK(pf_object_destroy(world.scene, hat));
    OK(pf_override_list(world.scene, 0, &overrides));
    OK(pf_handle_id(world.scene, guard, &id));
    CHECK(entry_at(overrides, 0).attribute == PF_ATTRIBUTE_REMOVED && same_id(entry_at(overrides, 0).other, id));
    pf_report_free(overrides);
    pf_prefab_free(prefab);
    close_world(world);
    return 0;
}
