// The files that the cache names can be cloned on any system, and each has one path however it is reached.
#define _POSIX_C_SOURCE 200809L
#include "folders.h"
#include "guards.h"

static World world;

// Saves a new prefab, and checks the end of the path that it gets, which has either kind of slash.
static pf_prefab *saved_as(const char *key, const char *expected) {
    pf_prefab *prefab = make_prefab(world.scene, create(world.scene, 0, "Root"), key);
    pf_report *report;
    char path[1024];
    OK(pf_collection_save(inside(prefab), NULL, 0, &report));
    CHECK(pf_report_count(report) == 1 && !strstr(entry_at(report, 0).path, "?"));
    snprintf(path, sizeof path, "%s", entry_at(report, 0).path);
    // The message shows the path as it is.
    CHECK(strstr(entry_at(report, 0).message, path));
    for (char *slash; (slash = strchr(path, '\\'));) *slash = '/';
    SAME_TEXT(path + strlen(path) - strlen(expected), expected);
    pf_report_free(report);
    return prefab;
}

static void has_nothing_to_reload(void) {
    pf_report *report;
    OK(pf_cache_reload(world.cache, 0, &report));
    SAME_TEXT(pf_report_count(report) ? entry_at(report, 0).message : "", "");
    pf_report_free(report);
}

static void a_folder_keeps_its_spelling(void) {
    CHECK(!make_folder("actor"));
    pf_prefab *guard = saved_as("Actor:Guard", "/actor/Guard.prefab"), *gun = saved_as("Item:Gun", "/Item/Gun.prefab");
    has_nothing_to_reload();
    FAILS(pf_collection_save(inside(gun), "actor/Guard.prefab", 0, NULL), PF_ERROR_CONFLICT, "would destroy");
#ifdef _WIN32
    FAILS(pf_collection_save(inside(gun), "ACTOR\\guard.prefab", 0, NULL), PF_ERROR_CONFLICT, "would destroy");
#endif
    pf_prefab_free(guard), pf_prefab_free(gun);
}

static void keys_that_differ_in_case_get_files_that_differ_in_more(void) {
    pf_prefab_free(saved_as("Actor:guard", "/actor/guard-2.prefab"));
    pf_prefab_free(saved_as("ITEM:GUN", "/Item/GUN-2.prefab"));
    // Also where the first is known only from the folder.
    close_world(world);
    world = open_world(".");
    pf_prefab_free(saved_as("item:gun", "/Item/gun-3.prefab"));
    has_nothing_to_reload();
}

static void no_file_has_the_name_of_a_device(void) {
    pf_prefab_free(saved_as("Actor:Con", "/actor/Con_.prefab"));
    pf_prefab_free(saved_as("Aux:com1", "/Aux_/com1_.prefab"));
    has_nothing_to_reload();
}

static void a_linked_folder_is_no_rival_of_itself(void) {
#ifndef _WIN32
    CHECK(!make_folder("props") && !symlink("props", "Prop"));
    pf_prefab *door = saved_as("Prop:Door", "/props/Door.prefab");
    has_nothing_to_reload();
    FAILS(pf_collection_save(world.scene, "Prop/Door.prefab", 0, NULL), PF_ERROR_CONFLICT, "is the file of prefab");
    pf_prefab_free(door);
#endif
}

static void no_new_file_goes_behind_a_link_that_leads_out(void) {
#ifndef _WIN32
    CHECK(!make_folder("inner") && !symlink("../props", "inner/Shared"));
    close_world(world);
    world = open_world("inner");
    pf_prefab_free(saved_as("Shared:Rock", "/inner/Rock.prefab"));
#endif
}

int main(void) {
    world = open_world(".");
    a_folder_keeps_its_spelling();
    keys_that_differ_in_case_get_files_that_differ_in_more();
    no_file_has_the_name_of_a_device();
    a_linked_folder_is_no_rival_of_itself();
    no_new_file_goes_behind_a_link_that_leads_out();
    close_world(world);
    return 0;
}
