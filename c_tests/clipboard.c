// Copying a subtree as text and pasting it, and reverting a removal.
#include "editing.h"

static pf_buffer *copied(const pf_collection *in, pf_object object) {
    pf_buffer *text;
    OK(pf_object_copy(in, object, &text));
    return text;
}

static pf_status paste(const pf_collection *in, pf_object parent, const pf_buffer *text, pf_object *object) {
    return pf_object_paste(in, parent, pf_buffer_data(text), pf_buffer_size(text), object, NULL);
}

static pf_status paste_text(const pf_collection *in, const char *text) {
    return pf_object_paste(in, 0, text, strlen(text), NULL, NULL);
}

static void inner_references_follow_and_outer_ones_stay(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), gun = at(scene, arm, "Gun"), copy;
    pf_object hat = at(scene, guard, "Hat"), glove = create(scene, arm, "Glove");
    OK(pf_object_move(scene, glove, arm, gun));
    add(scene, glove, "Stats");
    set_target(scene, glove, at(scene, gun, "Scope"));
    set_target(scene, gun, hat);
    OK(pf_object_set_do_not_save(scene, create(scene, arm, "Gizmo"), 1));
    const uint64_t before = state_of(cast);
    pf_buffer *text = copied(scene, arm);
    CHECK(state_of(cast) == before);
    OK(pf_object_destroy(scene, arm));

    UNDOABLE(cast.world.cache, scene, paste(scene, hat, text, &copy));
    SAME_TEXT(tree(scene, 0), "Guard(Hat(Arm(Glove,Gun(Scope))))");
    CHECK(stats_of(scene, at(scene, copy, "Glove")).target == at(scene, copy, "Gun/Scope"));
    CHECK(stats_of(scene, at(scene, copy, "Gun")).target == hat);
    CHECK(same_id(link_of(scene, at(scene, copy, "Gun")).resource_id, resource_of(cast.gun)));
    pf_object again;
    OK(paste(scene, 0, text, &again));
    CHECK(!same_id(id_of(scene, again), id_of(scene, copy)) && equals_fresh_load(cast.world));
    pf_buffer_free(text);
}

static void another_cache_loads_the_prefabs_or_waits_for_them(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), copy;
    set_hp(scene, at(scene, guard, "Arm/Gun"), 5);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    pf_buffer *text = copied(scene, guard);

    World near = open_world(".");
    UNDOABLE(near.cache, near.scene, paste(near.scene, 0, text, &copy));
    CHECK(stats_of(near.scene, at(near.scene, copy, "Arm/Gun")).hp == 5);

    // It passes through a cache that has neither the prefabs nor the type.
    pf_types *types;
    pf_cache *cache;
    pf_collection *far;
    pf_report *report;
    OK(pf_types_create(&types));
    OK(pf_cache_create(types, NULL, &cache, NULL));
    OK(pf_collection_create(cache, &far));
    OK(pf_object_paste(far, 0, pf_buffer_data(text), pf_buffer_size(text), &copy, &report));
    CHECK(count_entries(report, PF_ENTRY_WARNING) == 2 && flags_of(far, copy) & PF_OBJECT_PLACEHOLDER);
    pf_buffer *passed_on = copied(far, copy);
    OK(paste(scene, 0, passed_on, &copy));
    CHECK(stats_of(scene, at(scene, copy, "Arm/Gun")).hp == 5 && orphan_count(scene, 0) == 0);
    pf_buffer_free(passed_on);
    pf_buffer_free(text);
    pf_report_free(report);
    pf_collection_free(far);
    pf_cache_free(cache);
    pf_types_free(types);
    close_world(near);
}

static void older_text_follows_renames(Guards cast, const pf_collection *scene) {
    pf_object own = create(scene, 0, "Own"), copy;
    add(scene, own, "Stats");
    set_hp(scene, own, 5);
    pf_buffer *text = copied(scene, own);
    typedef struct Renamed {
        int32_t health;
    } Renamed;
    const pf_field_def fields[] = {PF_FIELD(Renamed, health, "i32")};
    const pf_rename_def renames[] = {PF_RENAME("hp", "health", 2)};
    pf_type_def def = PF_STRUCT(Renamed, fields, NULL);
    def.name = "Stats", def.version = 2, def.renames = renames, def.rename_count = 1;
    OK(pf_types_redefine(cast.world.types, &def, 1, NULL));
    OK(paste(scene, 0, text, &copy));
    SAME_TEXT(json_of(scene, first(scene, copy, "Stats"), "health"), "5");
    pf_buffer_free(text);
}

static void bad_text_changes_nothing(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), own = create(scene, 0, "Own");
    pf_buffer *text = copied(scene, own), *of_guard = copied(scene, guard);
    pf_buffer *two_roots = saved(scene), *prefab = saved(inside(cast.gun));
    REFUSES(cast, paste_text(scene, "milk, eggs"), PF_ERROR_DAMAGED, "line 1");
    REFUSES(cast, paste_text(scene, edited(text, "\"name\"", "\"nmae\"")), PF_ERROR_DAMAGED, "line 8");
    REFUSES(cast, paste_text(scene, edited(text, "\"name\"", "\"removed\": true, \"name\"")), PF_ERROR_REFUSED, "removed");
    const char *foreign = "\"objects\": [{\"target\": \"11111111-1111-4111-8111-111111111111\", \"name\": \"X\"},";
    REFUSES(cast, paste_text(scene, edited(text, "\"objects\": [", foreign)), PF_ERROR_REFUSED, "not part of it");
    REFUSES(cast, paste(scene, 0, two_roots, NULL), PF_ERROR_REFUSED, "2 roots");
    REFUSES(cast, paste(scene, 0, prefab, NULL), PF_ERROR_WRONG_TYPE, "prefab");
    REFUSES(cast, paste(inside(cast.gun), root_of(cast.gun), of_guard, NULL), PF_ERROR_CYCLE, "Actor:Guard");
    REFUSES(cast, paste(inside(cast.gun), 0, text, NULL), PF_ERROR_REFUSED, "one root");
    REFUSES(cast, paste(scene, root_of(cast.gun), text, NULL), PF_ERROR_BAD_HANDLE, "another collection");
    REFUSES(cast, pf_object_paste(scene, 0, NULL, 1, NULL, NULL), PF_ERROR_INVALID_ARGUMENT, "bytes");
    REFUSES(cast, pf_object_copy(scene, own, NULL), PF_ERROR_INVALID_ARGUMENT, "buffer");
    REFUSES(cast, pf_object_copy(scene, first(scene, guard, "Stats"), &text), PF_ERROR_WRONG_TYPE, "not an object");
    pf_buffer_free(text);
    pf_buffer_free(of_guard);
    pf_buffer_free(two_roots);
    pf_buffer_free(prefab);
}

static void what_has_lost_its_parent_stays_dormant(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), own = create(scene, 0, "Own");
    pf_buffer *text = copied(scene, own);
    char host[PF_UUID_TEXT_SIZE], stray[256];
    OK(pf_uuid_format(id_of(scene, guard), host, sizeof host, NULL));
    snprintf(stray, sizeof stray,
             "\"objects\": [{\"id\": \"11111111-1111-4111-8111-111111111111\", \"name\": \"X\", \"parent\": \"%s\"},", host);
    OK(paste_text(scene, edited(text, "\"objects\": [", stray)));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope)),Hat),Own,Own");
    CHECK(orphan_count(scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 1);
    pf_buffer_free(text);
}

static void siblings_with_equal_positions_keep_their_order(Guards cast, const pf_collection *scene) {
    pf_object own = create(scene, 0, "Own");
    pf_buffer *text = copied(scene, own);
    char parent[PF_UUID_TEXT_SIZE], children[2048] = "\"objects\": [";
    OK(pf_uuid_format(id_of(scene, own), parent, sizeof parent, NULL));
    for (int i = 1; i <= 8; i++) {
        snprintf(children + strlen(children), sizeof children - strlen(children),
                 "{\"id\": \"11111111-1111-4111-8111-11111111111%d\", \"name\": \"%d\", \"parent\": \"%s\"},", i, i, parent);
    }
    UNDOABLE(cast.world.cache, scene, paste_text(scene, edited(text, "\"objects\": [", children)));
    SAME_TEXT(tree(scene, 0), "Own,Own(1,2,3,4,5,6,7,8)");
    pf_buffer_free(text);
}

static void reverting_one_removal_leaves_the_others(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_component stats = first(scene, gun, "Stats");
    pf_uuid id = id_of(scene, stats);
    OK(pf_component_destroy(scene, stats));
    OK(pf_object_destroy(scene, at(scene, guard, "Hat")));
    set_hp(scene, guard, 7);
    CHECK(override_count(scene, guard) == 3);
    UNDOABLE(cast.world.cache, scene, pf_override_revert(scene, id, PF_ATTRIBUTE_REMOVED, NULL));
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope)))");
    CHECK(by_id(scene, id) == stats && stats_of(scene, guard).hp == 7 && override_count(scene, guard) == 2);
}

int main(void) {
    const GuardTest tests[] = {inner_references_follow_and_outer_ones_stay,
                               another_cache_loads_the_prefabs_or_waits_for_them, older_text_follows_renames,
                               bad_text_changes_nothing, what_has_lost_its_parent_stays_dormant,
                               siblings_with_equal_positions_keep_their_order, reverting_one_removal_leaves_the_others};
    return run_each(tests, COUNT(tests));
}
