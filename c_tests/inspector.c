// What an inspector asks: where values come from, what they would revert to, and what depends on what.
#include "guards.h"

typedef struct Range {
    float low, high;
} Range;

typedef struct Kit {
    Range reach;
    pf_value items, props;
} Kit;

static pf_provenance ask(const pf_collection *in, pf_handle handle, pf_attribute attribute, const char *path) {
    pf_provenance found = PF_INIT(pf_provenance);
    OK(pf_handle_provenance(in, handle, attribute, path, &found));
    return found;
}

static int is(pf_provenance found, uint32_t layer, uint32_t flags, const pf_prefab *prefab) {
    const pf_uuid none = {{0}};
    return found.layer == layer && found.flags == flags &&
           same_id(found.prefab.resource_id, prefab ? resource_of(prefab) : none);
}

static const char *inherited(const pf_collection *in, pf_handle handle, pf_attribute attribute, const char *path) {
    static char text[512];
    OK(pf_handle_inherited_json(in, handle, attribute, path, text, sizeof text, NULL));
    return text;
}

// The entries' paths, without folders, and their counts, as "Item:Gun=1,level.scene=0". It frees the report.
static const char *listed(pf_report *report) {
    static char text[512];
    text[0] = 0;
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        const char *name = entry.path + strlen(entry.path);
        while (name > entry.path && name[-1] != '/' && name[-1] != '\\') name--;
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s=%u", i ? "," : "", name, (unsigned)entry.count);
    }
    pf_report_free(report);
    return text;
}

static const char *chain(const pf_collection *in, pf_handle handle) {
    pf_report *report;
    OK(pf_handle_prefabs(in, handle, &report));
    return listed(report);
}

static const char *dependents(const pf_prefab *prefab, uint32_t flags) {
    pf_report *report;
    OK(pf_prefab_dependents(prefab, flags, &report));
    return listed(report);
}

static const char *unsaved(const pf_cache *cache) {
    pf_report *report;
    OK(pf_cache_list_unsaved(cache, &report));
    return listed(report);
}

static void a_field_through_every_layer(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    pf_component stats = first(scene, gun, "Stats");
    CHECK(is(ask(scene, stats, PF_ATTRIBUTE_FIELD, "hp"), PF_LAYER_DEFAULT, 0, NULL));
    set_hp(inside(cast.gun), root_of(cast.gun), 1);
    pf_provenance found = ask(scene, stats, PF_ATTRIBUTE_FIELD, "hp");
    CHECK(is(found, PF_LAYER_PREFAB, 0, cast.gun));
    CHECK(same_id(found.prefab.object_id, stats_id(inside(cast.gun), root_of(cast.gun))));
    set_hp(inside(cast.guard), part(cast.guard, "Arm/Gun"), 2);
    CHECK(is(ask(scene, stats, PF_ATTRIBUTE_FIELD, "hp"), PF_LAYER_PREFAB, 0, cast.guard));
    set_hp(scene, gun, 3);
    CHECK(is(ask(scene, stats, PF_ATTRIBUTE_FIELD, "hp"), PF_LAYER_COLLECTION, PF_PROVENANCE_OVERRIDE, cast.guard));
    CHECK(is(ask(scene, stats, PF_ATTRIBUTE_FIELD, NULL), PF_LAYER_COLLECTION, PF_PROVENANCE_OVERRIDE, cast.guard));
    SAME_TEXT(inherited(scene, stats, PF_ATTRIBUTE_FIELD, "hp"), "2");

    pf_component own = first(inside(cast.gun), root_of(cast.gun), "Stats");
    CHECK(is(ask(inside(cast.gun), own, PF_ATTRIBUTE_FIELD, "hp"), PF_LAYER_COLLECTION, 0, NULL));
    SAME_TEXT(inherited(inside(cast.gun), own, PF_ATTRIBUTE_FIELD, "hp"), "100");

    Stats running = stats_of(scene, gun);
    running.speed = 9;
    OK(pf_component_set_runtime(scene, stats, "Stats", &running, sizeof running));
    CHECK(is(ask(scene, stats, PF_ATTRIBUTE_FIELD, "speed"), PF_LAYER_DEFAULT, 0, NULL));

    char before[512];
    pf_component guards = first(scene, guard, "Stats");
    snprintf(before, sizeof before, "%.500s", json_of(scene, guards, ""));
    set_target(scene, guard, 0);
    SAME_TEXT(inherited(scene, guards, PF_ATTRIBUTE_FIELD, ""), before);
}

static void elements_and_entries_stand_alone(Guards cast, const pf_collection *scene) {
    const pf_field_def ends[] = {PF_FIELD(Range, low, "f32"), PF_FIELD(Range, high, "f32")};
    const pf_field_def fields[] = {PF_FIELD(Kit, reach, "Range"), PF_FIELD(Kit, items, "list<i32>"),
                                   PF_FIELD(Kit, props, "bag")};
    const pf_type_def defs[] = {PF_STRUCT(Range, ends, NULL), PF_STRUCT(Kit, fields, NULL)};
    OK(pf_types_define(cast.world.types, defs, COUNT(defs)));
    pf_component base = add(inside(cast.gun), root_of(cast.gun), "Kit");
    OK(pf_field_set_json(inside(cast.gun), base, "items", "[10, 20]"));
    OK(pf_field_set_text(inside(cast.gun), base, "props.a", "old"));
    OK(pf_field_set_text(inside(cast.gun), base, "props.b", "same"));
    pf_component kit = first(scene, spawn(cast.gun, scene, 0), "Kit");
    OK(pf_field_insert(scene, kit, "items", 0));
    OK(pf_field_set_json(scene, kit, "items[2]", "21"));
    OK(pf_field_set_text(scene, kit, "props.a", "new"));
    OK(pf_field_set_json(scene, kit, "reach.high", "5"));

    const char *set[] = {"items", "items[0]", "items[2]", "props", "props.a", "reach", "reach.high"};
    const char *unset[] = {"items[1]", "props[\"b\"]", "reach.low"};
    for (size_t i = 0; i < COUNT(set); i++) CHECK(ask(scene, kit, PF_ATTRIBUTE_FIELD, set[i]).flags);
    for (size_t i = 0; i < COUNT(unset); i++) CHECK(!ask(scene, kit, PF_ATTRIBUTE_FIELD, unset[i]).flags);
    CHECK(is(ask(scene, kit, PF_ATTRIBUTE_FIELD, "items[1]"), PF_LAYER_PREFAB, 0, cast.gun));
    SAME_TEXT(inherited(scene, kit, PF_ATTRIBUTE_FIELD, "items[2]"), "20");
    SAME_TEXT(inherited(scene, kit, PF_ATTRIBUTE_FIELD, "props.a"), "\"old\"");
    FAILS(pf_handle_inherited_json(scene, kit, PF_ATTRIBUTE_FIELD, "items[0]", NULL, 0, NULL), PF_ERROR_NOT_FOUND,
          "not inherited");

    // The same paths revert and apply.
    OK(pf_override_revert(scene, id_of(scene, kit), PF_ATTRIBUTE_FIELD, "items[0]"));
    SAME_TEXT(json_of(scene, kit, "items"), "[10, 21]");
    OK(pf_override_apply(scene, id_of(scene, kit), PF_ATTRIBUTE_FIELD, "items[1]", NULL, NULL));
    SAME_TEXT(json_of(inside(cast.gun), base, "items"), "[10, 21]");
    OK(pf_override_revert(scene, id_of(scene, kit), PF_ATTRIBUTE_FIELD, "props.a"));
    CHECK(override_count(scene, 0) == 1);
}

static void attributes_of_objects(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0), hat = at(scene, guard, "Hat"), arm = at(scene, guard, "Arm");
    pf_object scope = at(scene, arm, "Gun/Scope"), lamp = create(scene, arm, "Lamp");
    OK(pf_object_set_name(scene, scope, "Sight"));
    CHECK(is(ask(scene, scope, PF_ATTRIBUTE_NAME, NULL), PF_LAYER_COLLECTION, PF_PROVENANCE_OVERRIDE, cast.gun));
    SAME_TEXT(inherited(scene, scope, PF_ATTRIBUTE_NAME, NULL), "\"Scope\"");
    SAME_TEXT(inherited(scene, scope, PF_ATTRIBUTE_VISIBLE, NULL), "true");
    set_x(inside(cast.guard), root_of(cast.guard), 2.5f);
    set_x(scene, guard, 4);
    CHECK(is(ask(scene, guard, PF_ATTRIBUTE_TRANSLATION, NULL), PF_LAYER_COLLECTION, 0, cast.guard));
    CHECK(strncmp(inherited(scene, guard, PF_ATTRIBUTE_TRANSLATION, NULL), "[2.5, 0", 7) == 0);

    CHECK(is(ask(scene, hat, PF_ATTRIBUTE_PARENT, NULL), PF_LAYER_PREFAB, 0, cast.guard));
    OK(pf_object_move(scene, hat, arm, 0));
    CHECK(is(ask(scene, hat, PF_ATTRIBUTE_PARENT, NULL), PF_LAYER_COLLECTION, PF_PROVENANCE_OVERRIDE, cast.guard));
    char uuid[PF_UUID_TEXT_SIZE];
    OK(pf_uuid_format(id_of(scene, guard), uuid, sizeof uuid, NULL));
    CHECK(strstr(inherited(scene, hat, PF_ATTRIBUTE_PARENT, NULL), uuid));
    CHECK(is(ask(scene, lamp, PF_ATTRIBUTE_ADDED, NULL), PF_LAYER_COLLECTION, PF_PROVENANCE_OVERRIDE, NULL));
    CHECK(is(ask(scene, scope, PF_ATTRIBUTE_ADDED, NULL), PF_LAYER_PREFAB, 0, cast.gun));
}

static void chains_keys_and_paths(Guards cast, const pf_collection *scene) {
    pf_prefab *captain = make_variant(cast.guard, scene, "Actor:Captain");
    pf_object root = spawn(captain, scene, 0);
    SAME_TEXT(chain(scene, at(scene, root, "Arm/Gun/Scope")), "Actor:Captain=0,Actor:Guard=0,Item:Gun=0");
    SAME_TEXT(chain(inside(captain), root_of(captain)), "Actor:Guard=0");
    SAME_TEXT(chain(inside(cast.guard), root_of(cast.guard)), "");
    OK(pf_prefab_set_key(captain, "Actor:Major"));
    OK(pf_prefab_set_key(captain, "Actor:General"));
    SAME_TEXT(chain(scene, root), "Actor:General=0,Actor:Guard=0");
    pf_report *report;
    OK(pf_prefab_former_keys(captain, &report));
    SAME_TEXT(listed(report), "Actor:Captain=0,Actor:Major=0");

    World bare = open_world(NULL);
    pf_buffer *file = saved(inside(cast.guard));
    pf_prefab *unarmed = load_prefab(bare.cache, file);
    pf_object placeholder = at(bare.scene, spawn(unarmed, bare.scene, 0), "Arm/Gun");
    SAME_TEXT(chain(bare.scene, placeholder), "Actor:Guard=0,Item:Gun=0");
    size_t length;
    OK(pf_collection_path(inside(unarmed), NULL, 0, &length));
    CHECK(length == 0);
    pf_buffer_free(file);
    pf_prefab_free(unarmed);
    pf_prefab_free(captain);
    close_world(bare);
}

static void dependents_and_unsaved_changes(Guards cast, const pf_collection *scene) {
    spawn(cast.guard, scene, 0);
    spawn(cast.guard, scene, 0);
    SAME_TEXT(unsaved(cast.world.cache), "Actor:Guard=0,Item:Gun=0,=0");
    OK(pf_collection_save(scene, "level.scene", 0, NULL));
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    SAME_TEXT(unsaved(cast.world.cache), "");
    set_hp(inside(cast.gun), root_of(cast.gun), 1);
    SAME_TEXT(unsaved(cast.world.cache), "Item:Gun=0");
    SAME_TEXT(dependents(cast.gun, PF_DEPENDENTS_READ_FILES), "Actor:Guard=1,level.scene=0");
    SAME_TEXT(dependents(cast.guard, 0), "level.scene=2");

    World later = open_world(".");
    pf_prefab *gun = find_prefab(later.cache, "Item:Gun");
    write_text("torn.scene", "{");
    SAME_TEXT(dependents(gun, PF_DEPENDENTS_READ_FILES), "torn.scene=0,Actor:Guard=1,level.scene=0");
    SAME_TEXT(dependents(gun, 0), "");
    pf_prefab_free(gun);
    close_world(later);
}

static void misuse(Guards cast, const pf_collection *scene) {
    pf_object gun = spawn(cast.gun, scene, 0);
    pf_component stats = first(scene, gun, "Stats");
    pf_provenance found = PF_INIT(pf_provenance), unsized = {0};
    pf_report *report;
    FAILS(pf_handle_provenance(NULL, gun, PF_ATTRIBUTE_NAME, NULL, &found), PF_ERROR_INVALID_ARGUMENT, "collection");
    FAILS(pf_handle_provenance(scene, 0, PF_ATTRIBUTE_NAME, NULL, &found), PF_ERROR_BAD_HANDLE, "null");
    FAILS(pf_handle_provenance(scene, gun, 99, NULL, &found), PF_ERROR_INVALID_ARGUMENT, "99");
    FAILS(pf_handle_provenance(scene, gun, PF_ATTRIBUTE_NAME, NULL, &unsized), PF_ERROR_INVALID_ARGUMENT, "struct_size");
    FAILS(pf_handle_provenance(scene, gun, PF_ATTRIBUTE_FIELD, "hp", &found), PF_ERROR_WRONG_TYPE, "not a component");
    FAILS(pf_handle_provenance(scene, stats, PF_ATTRIBUTE_FIELD, "mana", &found), PF_ERROR_NOT_FOUND, "mana");
    FAILS(pf_handle_inherited_json(scene, stats, PF_ATTRIBUTE_SCALE, NULL, NULL, 0, NULL), PF_ERROR_WRONG_TYPE, "object");
    FAILS(pf_handle_inherited_json(scene, gun, PF_ATTRIBUTE_ADDED, NULL, NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT,
          "no value");
    FAILS(pf_handle_prefabs(inside(cast.guard), gun, &report), PF_ERROR_BAD_HANDLE, "another collection");
    FAILS(pf_prefab_dependents(cast.gun, 2, &report), PF_ERROR_INVALID_ARGUMENT, "flags");
    FAILS(pf_prefab_former_keys(NULL, &report), PF_ERROR_INVALID_ARGUMENT, "prefab");
    FAILS(pf_cache_list_unsaved(cast.world.cache, NULL), PF_ERROR_INVALID_ARGUMENT, "report");
}

int main(void) {
    const GuardTest tests[] = {a_field_through_every_layer, elements_and_entries_stand_alone, attributes_of_objects,
                               chains_keys_and_paths,       dependents_and_unsaved_changes,   misuse};
    return run_each(tests, COUNT(tests));
}
