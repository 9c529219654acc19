// Lists: each element has an identity, and its insertion, removal, place and value override separately.
#include "bundles.h"

static pf_component base_of(Guards cast, const char *names) {
    pf_component base = add_bundle(cast);
    set_json(inside(cast.gun), base, "names", names);
    return base;
}

static void an_edit_stays_on_its_element(Guards cast, const pf_collection *scene) {
    pf_component base = base_of(cast, "[\"A\", \"B\"]"), mine = spawn_bundle(cast), other = spawn_bundle(cast);
    insert_name(scene, mine, 1, "X");
    OK(pf_field_set_text(scene, mine, "names[2]", "b"));
    insert_name(inside(cast.gun), base, 0, "N");
    SAME_TEXT(joined(scene, mine, "names"), "NAXb");
    SAME_TEXT(joined(scene, other, "names"), "NAB");
    CHECK(equals_fresh_load(cast.world));

    OK(pf_field_set_text(inside(cast.gun), base, "names[1]", "a"));
    OK(pf_field_set_text(inside(cast.gun), base, "names[2]", "?"));
    OK(pf_field_move(inside(cast.gun), base, "names", 2, 0));
    SAME_TEXT(joined(scene, mine, "names"), "bNaX");
    OK(pf_override_revert(scene, id_of(scene, mine), PF_ATTRIBUTE_FIELD, "names"));
    SAME_TEXT(joined(scene, mine, "names"), "?Na");
}

static void removals_and_moves_follow_the_base(Guards cast, const pf_collection *scene) {
    pf_component base = base_of(cast, "[\"A\", \"B\", \"C\"]"), mine = spawn_bundle(cast);
    OK(pf_field_remove(scene, mine, "names[1]"));
    OK(pf_field_move(scene, mine, "names", 1, 0));
    SAME_TEXT(joined(scene, mine, "names"), "CA");
    OK(pf_field_set_text(inside(cast.gun), base, "names[2]", "c"));
    insert_name(inside(cast.gun), base, 1, "N");
    SAME_TEXT(joined(scene, mine, "names"), "cAN");
    CHECK(equals_fresh_load(cast.world));
    REFUSES(cast, pf_field_move(scene, mine, "names", 0, 3), PF_ERROR_NOT_FOUND, "names");
    REFUSES(cast, pf_field_set_json(scene, mine, "names[0]", "3"), PF_ERROR_WRONG_TYPE, "names");
}

static void an_edit_outlasts_the_loss_of_its_element(Guards cast, const pf_collection *scene) {
    pf_component base = base_of(cast, "[\"A\", \"B\"]"), mine = spawn_bundle(cast);
    OK(pf_field_set_text(scene, mine, "names[0]", "a"));
    insert_name(scene, mine, 1, "X");
    OK(pf_field_remove(inside(cast.gun), base, "names[0]"));
    CHECK(strlen(joined(scene, mine, "names")) == 2 && strchr(joined(scene, mine, "names"), 'X'));
    CHECK(orphan_count(scene, 0) >= 1 && equals_fresh_load(cast.world));
}

static void each_listed_override_applies_and_reverts_alone(Guards cast, const pf_collection *scene) {
    pf_component base = base_of(cast, "[\"A\", \"B\"]"), mine = spawn_bundle(cast);
    OK(pf_field_set_text(scene, mine, "names[0]", "a"));
    OK(pf_field_remove(scene, mine, "names[1]"));
    insert_name(scene, mine, 0, "X");
    pf_report *report;
    OK(pf_override_list(scene, 0, &report));
    CHECK(pf_report_count(report) == 3);
    for (size_t i = 0; i < 3; i++) {
        pf_entry entry = entry_at(report, i);
        OK(pf_override_apply(scene, entry.id, entry.attribute, entry.path, NULL, NULL));
        SAME_TEXT(joined(scene, mine, "names"), "Xa");
        CHECK(override_count(scene, 0) == 2 - i);
    }
    pf_report_free(report);
    SAME_TEXT(joined(inside(cast.gun), base, "names"), "Xa");

    OK(pf_field_remove(scene, mine, "names[0]"));
    OK(pf_override_list(scene, 0, &report));
    insert_name(scene, mine, 1, "Y");
    OK(pf_override_revert(scene, id_of(scene, mine), PF_ATTRIBUTE_FIELD, entry_at(report, 0).path));
    SAME_TEXT(joined(scene, mine, "names"), "XaY");
    pf_report_free(report);
}

static void three_layers_each_add_their_part(Guards cast, const pf_collection *scene) {
    pf_component base = base_of(cast, "[\"A\"]");
    pf_component nested = first(inside(cast.guard), part(cast.guard, "Arm/Gun"), "Bundle");
    pf_object guard = spawn(cast.guard, scene, 0);
    pf_component mine = first(scene, at(scene, guard, "Arm/Gun"), "Bundle");
    insert_name(inside(cast.guard), nested, 1, "G");
    insert_name(scene, mine, 2, "S");
    OK(pf_field_set_text(scene, mine, "names[1]", "g"));
    insert_name(inside(cast.gun), base, 0, "N");
    SAME_TEXT(joined(scene, mine, "names"), "NAgS");
    OK(pf_override_apply_all(scene, guard, cast.guard, NULL));
    SAME_TEXT(joined(inside(cast.guard), nested, "names"), "NAgS");
    SAME_TEXT(joined(inside(cast.gun), base, "names"), "NA");
    CHECK(override_count(scene, 0) == 0 && equals_fresh_load(cast.world));
}

static void an_appended_element_survives_registering_again(Guards cast, const pf_collection *scene) {
    add_bundle(cast);
    pf_component mine = spawn_bundle(cast);
    insert_name(scene, mine, 0, "X");
    uint64_t before = file_hash(scene);
    add_bundle(cast);
    CHECK(file_hash(scene) == before);
    const pf_field_def fewer[] = {FIELD("weight", "f32", "2"), FIELD("names", "list<string>", NULL)};
    redefine(cast.world.types, TYPE("Bundle", fewer));
    SAME_TEXT(joined(scene, mine, "names"), "X");
    CHECK(override_count(scene, 0) == 1 && equals_fresh_load(cast.world));
}

// A host that writes back its struct with one element changed has not overridden the others.
static void a_whole_list_records_only_what_differs(Guards cast, const pf_collection *scene) {
    pf_component base = base_of(cast, "[\"A\", \"B\", \"C\"]"), mine = spawn_bundle(cast);
    pf_value bundle[10];
    OK(pf_component_get(scene, mine, "Bundle", bundle, sizeof bundle));
    OK(pf_value_from_json(cast.world.types, "list<string>", "[\"A\", \"b\", \"C\"]", &bundle[0]));
    OK(pf_component_set(scene, mine, "Bundle", bundle, sizeof bundle));
    OK(pf_value_release(bundle[0]));
    OK(pf_field_set_text(inside(cast.gun), base, "names[2]", "c"));
    SAME_TEXT(joined(scene, mine, "names"), "Abc");
    CHECK(override_count(scene, 0) == 1);
}

int main(void) {
    const GuardTest tests[] = {an_edit_stays_on_its_element,
                               removals_and_moves_follow_the_base,
                               an_edit_outlasts_the_loss_of_its_element,
                               each_listed_override_applies_and_reverts_alone,
                               three_layers_each_add_their_part,
                               an_appended_element_survives_registering_again,
                               a_whole_list_records_only_what_differs};
    return run_each(tests, COUNT(tests));
}
