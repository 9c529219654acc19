// Pruning and re-attaching each kind of orphan.
#include "editing.h"

static void a_removal_of_what_is_gone_can_be_pruned(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0);
    const uint64_t untouched = file_hash(scene);
    OK(pf_component_destroy(scene, first(scene, gun, "Stats")));
    OK(pf_component_destroy(inside(cast.gun), first(inside(cast.gun), root_of(cast.gun), "Stats")));
    pf_report *report;
    OK(pf_orphan_list(scene, &report));
    pf_entry entry = entry_at(report, 0);
    REFUSES(cast, pf_orphan_prune(scene, entry.id, PF_ATTRIBUTE_NAME, NULL), PF_ERROR_NOT_FOUND, "for name");
    REFUSES(cast, pf_orphan_prune(scene, entry.id, 99, NULL), PF_ERROR_INVALID_ARGUMENT, "99");
    REFUSES(cast, pf_orphan_prune(scene, id_of(scene, gun), 0, NULL), PF_ERROR_NOT_FOUND, "no orphan");
    REFUSES(cast, pf_orphan_prune_all(scene, 2, NULL), PF_ERROR_INVALID_ARGUMENT, "flag");
    FAILS(pf_orphan_prune_all(NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "collection");
    UNDOABLE(cast.world.cache, scene, pf_orphan_prune(scene, entry.id, entry.attribute, entry.path));
    CHECK(file_hash(scene) == untouched);
    pf_report_free(report);
}

static void pruning_all_changes_nothing_that_shows(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), hat = at(scene, guard, "Hat");
    pf_uuid hat_in_guard = id_of(inside(cast.guard), part(cast.guard, "Hat"));
    create(scene, create(scene, hat, "Feather"), "Tip");
    set_x(scene, hat, 2);
    set_hp(scene, guard, 7);
    OK(pf_object_move(scene, at(scene, guard, "Arm"), hat, 0));
    OK(pf_object_destroy(inside(cast.guard), part(cast.guard, "Hat")));
    const uint64_t looked = looks(scene, 0);
    pf_report *report;
    UNDOABLE(cast.world.cache, scene, pf_orphan_prune_all(scene, 0, &report));
    CHECK(count_entries(report, PF_ENTRY_ORPHAN_LOST_TARGET) == 2 && pf_report_count(report) == 3);
    CHECK(looks(scene, 0) == looked && orphan_count(scene, 0) == 0 && override_count(scene, 0) == 1);
    CHECK(!by_id(inside(cast.guard), hat_in_guard) && equals_fresh_load(cast.world));
    pf_report_free(report);
}

static void what_waits_for_a_file_is_pruned_only_on_request(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), own = create(scene, 0, "Own");
    add(scene, own, "Stats");
    set_hp(scene, guard, 1);
    create(scene, at(scene, guard, "Hat"), "Feather");
    pf_buffer *file = saved(scene);
    pf_types *types;
    pf_cache *cache;
    OK(pf_types_create(&types));
    OK(pf_cache_create(types, NULL, &cache, NULL));
    pf_collection *loaded = load_scene(cache, file);
    CHECK(orphan_count(loaded, 0) == 4);
    OK(pf_orphan_prune_all(loaded, 0, NULL));
    CHECK(file_hash(loaded) == file_hash(scene));
    FAILS(pf_orphan_reattach(loaded, id_of(scene, guard), 0, NULL, at(loaded, 0, "Own"), NULL), PF_ERROR_REFUSED,
          "replace");
    OK(pf_orphan_prune_all(loaded, PF_PRUNE_MISSING, NULL));
    SAME_TEXT(tree(loaded, 0), "Own");
    CHECK(orphan_count(loaded, 0) == 0 && !by_id(loaded, stats_id(scene, own)));

    // A variant cannot do without its root.
    pf_prefab *knight = make_variant(cast.guard, scene, "Actor:Knight");
    pf_buffer *knight_file = saved(inside(knight));
    pf_prefab *baseless = load_prefab(cache, knight_file);
    FAILS(pf_orphan_prune(inside(baseless), id_of(inside(knight), root_of(knight)), 0, NULL), PF_ERROR_REFUSED, "root");
    OK(pf_orphan_prune_all(inside(baseless), PF_PRUNE_MISSING, NULL));
    CHECK(file_hash(inside(baseless)) == file_hash(inside(knight)));
    pf_prefab_free(knight);
    pf_prefab_free(baseless);
    pf_buffer_free(knight_file);
    pf_buffer_free(file);
    pf_collection_free(loaded);
    pf_cache_free(cache);
    pf_types_free(types);
}

static void a_value_that_fits_in_part_loses_only_the_rest(Guards cast, const pf_collection *scene) {
    typedef struct Squad {
        pf_value ranks;
    } Squad;
    const pf_field_def fields[] = {PF_FIELD(Squad, ranks, "array<Stats>")};
    const pf_type_def def = PF_STRUCT(Squad, fields, NULL);
    OK(pf_types_define(cast.world.types, &def, 1));
    pf_component squad = add(scene, create(scene, 0, "Squad"), "Squad");
    OK(pf_field_set_json(scene, squad, "ranks", "[{\"hp\": 3}]"));
    pf_collection *loaded = load_edited(cast.world.cache, scene, "\"hp\": 3", "\"hp\": 3, \"mana\": 4");
    CHECK(orphan_count(loaded, PF_ENTRY_ORPHAN_UNKNOWN_FIELD) == 1);
    UNDOABLE(cast.world.cache, loaded, pf_orphan_prune(loaded, id_of(scene, squad), PF_ATTRIBUTE_FIELD, "ranks"));
    CHECK(content_of(loaded) == content_of(scene));
    pf_collection_free(loaded);
}

static void what_a_lost_member_had_goes_to_another(Guards cast, const pf_collection *scene) {
    const pf_cache *cache = cast.world.cache;
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun"), hat = at(scene, guard, "Hat");
    pf_object strap = create(scene, gun, "Strap");
    pf_uuid gun_id = id_of(scene, gun), stats = stats_id(scene, gun), strap_id = id_of(scene, strap);
    pf_uuid scope_id = id_of(scene, at(scene, gun, "Scope"));
    set_x(scene, gun, 2);
    set_hp(scene, gun, 5);
    OK(pf_object_set_name(scene, gun, "Colt"));
    OK(pf_object_destroy(scene, at(scene, gun, "Scope")));
    OK(pf_object_destroy(inside(cast.guard), part(cast.guard, "Arm/Gun")));

    pf_component target = first(scene, guard, "Stats");
    REFUSES(cast, pf_orphan_reattach(scene, gun_id, 0, NULL, target, NULL), PF_ERROR_WRONG_TYPE, "not an object");
    REFUSES(cast, pf_orphan_reattach(scene, stats, 0, NULL, hat, NULL), PF_ERROR_WRONG_TYPE, "not a component");
    REFUSES(cast, pf_orphan_reattach(scene, stats, 0, NULL, target, "title"), PF_ERROR_WRONG_TYPE, "title");
    REFUSES(cast, pf_orphan_reattach(scene, stats, 0, NULL, target, "mana"), PF_ERROR_NOT_FOUND, "mana");
    REFUSES(cast, pf_orphan_reattach(scene, gun_id, 0, NULL, hat, "hp"), PF_ERROR_INVALID_ARGUMENT, "one field");
    REFUSES(cast, pf_orphan_reattach(scene, gun_id, 0, NULL, gun, NULL), PF_ERROR_BAD_HANDLE, "stale");
    UNDOABLE(cache, scene, pf_orphan_reattach(scene, gun_id, 0, NULL, hat, NULL));
    UNDOABLE(cache, scene, pf_orphan_reattach(scene, stats, PF_ATTRIBUTE_FIELD, "hp", target, NULL));
    UNDOABLE(cache, scene, pf_orphan_reattach(scene, strap_id, PF_ATTRIBUTE_ADDED, NULL, hat, NULL));
    UNDOABLE(cache, scene, pf_orphan_reattach(scene, scope_id, 0, NULL, at(scene, guard, "Arm"), NULL));
    SAME_TEXT(tree(scene, 0), "Guard(Colt(Strap))");
    CHECK(x_of(scene, hat) == 2 && stats_of(scene, guard).hp == 5 && at(scene, hat, "Strap") == strap);
    CHECK(orphan_count(scene, 0) == 0 && equals_fresh_load(cast.world));
}

static void a_bad_parent_is_replaced(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), belt = create(scene, guard, "Belt");
    OK(pf_object_move(scene, arm, at(scene, guard, "Hat"), 0));
    OK(pf_object_destroy(inside(cast.guard), part(cast.guard, "Hat")));
    pf_uuid id = id_of(scene, arm);
    pf_object outside = create(scene, 0, "Outside");
    REFUSES(cast, pf_orphan_reattach(scene, id, PF_ATTRIBUTE_PARENT, NULL, outside, NULL), PF_ERROR_REFUSED, "leave");
    UNDOABLE(cast.world.cache, scene, pf_orphan_reattach(scene, id, PF_ATTRIBUTE_PARENT, NULL, belt, NULL));
    SAME_TEXT(tree(scene, guard), "Guard(Belt(Arm(Gun(Scope))))");
    CHECK(orphan_count(scene, 0) == 0);
}

static void values_go_to_another_field_or_type(Guards cast, const pf_collection *scene) {
    pf_object own = create(scene, 0, "Own");
    pf_uuid id = id_of(scene, add(scene, own, "Stats"));
    set_hp(scene, own, 9);
    pf_collection *loaded = load_edited(cast.world.cache, scene, "\"hp\"", "\"health\"");
    OK(pf_orphan_reattach(loaded, id, PF_ATTRIBUTE_FIELD, "health", by_id(loaded, id), "hp"));
    CHECK(content_of(loaded) == content_of(scene));
    pf_collection_free(loaded);

    loaded = load_edited(cast.world.cache, scene, "\"type\": \"Stats\"", "\"type\": \"Vitals\"");
    own = at(loaded, 0, "Own");
    OK(pf_orphan_reattach(loaded, id, 0, NULL, add(loaded, own, "Stats"), NULL));
    CHECK(stats_of(loaded, own).hp == 9 && !by_id(loaded, id) && orphan_count(loaded, 0) == 0);
    pf_collection_free(loaded);
}

static void a_move_that_would_close_a_loop_with_an_orphan_is_refused(Guards cast, const pf_collection *scene) {
    const pf_collection *in = inside(cast.guard);
    create(in, root_of(cast.guard), "Belt");
    pf_object guard = spawn(cast.guard, scene, 0), arm = at(scene, guard, "Arm"), hat = at(scene, guard, "Hat");
    OK(pf_object_move(scene, arm, hat, 0));
    OK(pf_object_move(in, part(cast.guard, "Belt"), part(cast.guard, "Arm"), 0));
    OK(pf_object_move(in, part(cast.guard, "Hat"), part(cast.guard, "Arm/Belt"), 0));
    CHECK(orphan_count(scene, PF_ENTRY_ORPHAN_BAD_PARENT) == 1);
    REFUSES(cast, pf_object_move(scene, hat, arm, 0), PF_ERROR_REFUSED, "loop with an orphaned move");
    OK(pf_object_move(scene, hat, guard, 0));
    SAME_TEXT(tree(scene, guard), "Guard(Hat(Arm(Gun(Scope),Belt)))");
}

int main(void) {
    const GuardTest tests[] = {a_move_that_would_close_a_loop_with_an_orphan_is_refused,
                               a_removal_of_what_is_gone_can_be_pruned,
                               pruning_all_changes_nothing_that_shows,
                               what_waits_for_a_file_is_pruned_only_on_request,
                               a_value_that_fits_in_part_loses_only_the_rest,
                               what_a_lost_member_had_goes_to_another,
                               a_bad_parent_is_replaced,
                               values_go_to_another_field_or_type};
    return run_each(tests, COUNT(tests));
}
