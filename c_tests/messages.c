// Orphans and warnings say what is wrong, and where.
#include "scene.h"

// Frees the report, which has an entry whose message holds the text.
static void says(pf_report *report, const char *text) {
    int is_said = 0;
    for (size_t i = 0; i < pf_report_count(report); i++) is_said |= strstr(entry_at(report, i).message, text) != NULL;
    check_(is_said, text, __FILE__, __LINE__);
    pf_report_free(report);
}

static pf_report *orphans_of(const pf_collection *in) {
    pf_report *report;
    OK(pf_orphan_list(in, &report));
    return report;
}

static void orphans_tell_missing_from_gone(void) {
    World world = open_world(NULL), other = open_world(NULL);
    pf_object guard = create(world.scene, 0, "Guard");
    add(world.scene, guard, "Stats");
    add(world.scene, create(world.scene, guard, "Arm"), "Stats");
    pf_prefab *prefab = make_prefab(world.scene, guard, "Actor:Guard");
    set_hp(world.scene, guard, 4);
    set_hp(world.scene, at(world.scene, guard, "Arm"), 5);
    create(world.scene, at(world.scene, guard, "Arm"), "Ring");
    OK(pf_collection_save(world.scene, "a.scene", 0, NULL));

    pf_collection *scene;
    OK(pf_collection_load(other.cache, "a.scene", &scene, NULL));
    says(orphans_of(scene), "(what it overrides is in prefab \"Actor:Guard\", which is missing)");
    says(orphans_of(scene), "(what it was added to is in prefab \"Actor:Guard\", which is missing)");
    says(orphans_of(scene), "Guard/Arm Stats");
    pf_collection_free(scene);

    OK(pf_component_destroy(inside(prefab), first(inside(prefab), root_of(prefab), "Stats")));
    pf_report *report = orphans_of(world.scene);
    CHECK(pf_report_count(report) == 1 && !strncmp(entry_at(report, 0).message, "Guard Stats", 11));
    says(report, "(what it overrides is gone)");
    pf_prefab_free(prefab);
    close_world(world);
    close_world(other);
}

static void pasting_warns_of_null_references(void) {
    World world = open_world(NULL), other = open_world(NULL);
    pf_object hunter = create(world.scene, 0, "Hunter"), pasted;
    pf_buffer *text;
    pf_report *report;
    add(world.scene, hunter, "Stats");
    set_target(world.scene, hunter, create(world.scene, 0, "Prey"));
    OK(pf_object_copy(world.scene, hunter, &text));
    OK(pf_object_paste(world.scene, 0, pf_buffer_data(text), pf_buffer_size(text), &pasted, &report));
    CHECK(pf_report_count(report) == 0);
    pf_report_free(report);
    OK(pf_object_paste(other.scene, 0, pf_buffer_data(text), pf_buffer_size(text), &pasted, &report));
    CHECK(pf_report_count(report) == 1 && stats_of(other.scene, pasted).target == 0);
    says(report, "read as null");
    pf_buffer_free(text);
    close_world(world);
    close_world(other);
}

int main(void) {
    orphans_tell_missing_from_gone();
    pasting_warns_of_null_references();
    return 0;
}
