// One call changes types under live data: set values, runtime writes and transient fields last, and are reported.
#include "retype.h"

typedef struct Before {
    int32_t hp, big, gone;
    float speed;
    double mass;
    pf_handle target;
    pf_value title;
    uint64_t body;
} Before;

typedef struct After {
    uint64_t body;
    pf_value title;
    pf_handle foe;
    int64_t health;
    float mass, speed;
    int8_t big;
    int32_t armor;
} After;

static void define_before(const pf_types *types) {
    const Before defaults = {100, 0, 0, 1.5f, 1, 0, 0, 0};
    const pf_field_def fields[] = {
        PF_FIELD(Before, hp, "i32"),       PF_FIELD(Before, big, "i32"),
        PF_FIELD(Before, gone, "i32"),     PF_FIELD(Before, speed, "f32"),
        PF_FIELD(Before, mass, "f64"),     PF_FIELD(Before, target, "ref"),
        PF_FIELD(Before, title, "string"), PF_FIELD_WITH(Before, body, "u64", PF_FIELD_TRANSIENT, NULL)};
    const pf_type_def def = PF_STRUCT(Before, fields, &defaults);
    redefine(types, def);
}

static pf_status define_after(const pf_types *types, pf_report **report) {
    const After defaults = {0, 0, 0, 200, 2, 3, 7, 5};
    const pf_field_def fields[] = {PF_FIELD_WITH(After, body, "u64", PF_FIELD_TRANSIENT, NULL),
                                   PF_FIELD(After, title, "string"), PF_FIELD(After, foe, "ref"),
                                   PF_FIELD(After, health, "i64"),   PF_FIELD(After, mass, "f32"),
                                   PF_FIELD(After, speed, "f32"),    PF_FIELD(After, big, "i8"),
                                   PF_FIELD(After, armor, "i32")};
    const pf_rename_def renames[] = {PF_RENAME("Before", NULL, 2), PF_RENAME("hp", "health", 2),
                                     PF_RENAME("target", "foe", 2)};
    pf_type_def def = PF_STRUCT(After, fields, &defaults);
    def = RENAMED(def, renames);
    return pf_types_redefine(types, &def, 1, report);
}

static void edits_and_runtime_writes(void) {
    World world = open_world(NULL);
    pf_collection *scene = world.scene;
    define_before(world.types);
    pf_object root = create(scene, 0, "Guard");
    pf_component plain = add(scene, root, "Before");
    pf_prefab *guard = make_prefab(scene, root, "Actor:Guard");
    pf_component edited = first(scene, spawn(guard, scene, 0), "Before");
    pf_component played = first(scene, spawn(guard, scene, 0), "Before");
    Before value = {40, 1000, 9, 1.5f, 0.1, root, 0, 0xB0D1};
    OK(pf_value_from_text("Captain", &value.title));
    OK(pf_component_set(scene, edited, "Before", &value, sizeof value));
    OK(pf_value_release(value.title));
    OK(pf_value_from_text("Deserter", &value.title));
    OK(pf_component_set_runtime(scene, played, "Before", &value, sizeof value));
    OK(pf_value_release(value.title));

    pf_view *view;
    OK(pf_view_open(scene, "Before", sizeof(Before), 0, &view));
    define_before(world.types);
    FAILS(define_after(world.types, NULL), PF_ERROR_BUSY, "Before");
    pf_view_free(view);

    pf_report *report;
    OK(define_after(world.types, &report));
    After after;
    OK(pf_component_get(scene, plain, "After", &after, sizeof after));
    CHECK(after.health == 200 && after.mass == 2 && after.speed == 3 && after.armor == 5 && after.body == 0);
    const pf_component both[] = {edited, played};
    for (size_t i = 0; i < COUNT(both); i++) {
        OK(pf_component_get(scene, both[i], "After", &after, sizeof after));
        CHECK(after.health == 40 && after.mass == 0.1f && after.foe == root && after.body == 0xB0D1);
        CHECK(after.speed == 3 && after.big == 7 && after.armor == 5);
    }
    SAME_TEXT(json_of(scene, edited, "title"), "\"Captain\"");
    SAME_TEXT(json_of(scene, played, "title"), "\"Deserter\"");

    CHECK(count_entries(report, PF_ENTRY_TYPE_RENAMED) == 1 && pf_report_count(report) == 10);
    CHECK(tallied(report, PF_ENTRY_VALUE_KEPT, "After/title") == 2);
    CHECK(tallied(report, PF_ENTRY_VALUE_KEPT, "After/body") == 2);
    CHECK(tallied(report, PF_ENTRY_VALUE_RENAMED, "After/foe") == 2);
    CHECK(tallied(report, PF_ENTRY_VALUE_CONVERTED, "After/health") == 2);
    CHECK(tallied(report, PF_ENTRY_VALUE_ROUNDED, "After/mass") == 2);
    CHECK(tallied(report, PF_ENTRY_VALUE_ORPHANED, "After/big") == 1);
    CHECK(tallied(report, PF_ENTRY_VALUE_LOST, "After/big") == 1);
    CHECK(tallied(report, PF_ENTRY_VALUE_ORPHANED, "After/gone") == 1);
    CHECK(tallied(report, PF_ENTRY_VALUE_LOST, "After/gone") == 1);
    pf_report_free(report);

    // The runtime writes are still not edits, and an edit still ends them.
    pf_object player;
    OK(pf_component_object(scene, played, &player));
    CHECK(orphan_count(scene, 0) == 2 && override_count(scene, player) == 0);
    set_json(inside(guard), first(inside(guard), root_of(guard), "After"), "health", "60");
    SAME_TEXT(json_of(scene, played, "health"), "60");
    SAME_TEXT(json_of(scene, edited, "health"), "40");

    OK(define_after(world.types, &report));
    CHECK(pf_report_count(report) == 0);
    pf_report_free(report);
    pf_prefab_free(guard);
    close_world(world);
}

static void runtime_writes_inside_other_values(void) {
    World world = open_world(NULL);
    pf_collection *scene = world.scene;
    const pf_field_def slot[] = {FIELD("n", "i32", "1"), FIELD("range", "i32", "10"), FIELD("to", "ref", NULL)};
    const pf_field_def pack[] = {FIELD("one", "Slot", NULL),          FIELD("pair", "Slot[2]", NULL),
                                 FIELD("array", "array<Slot>", NULL), FIELD("list", "list<Slot>", NULL),
                                 FIELD("any", "any", NULL),           FIELD("bag", "bag", NULL)};
    redefine(world.types, TYPE("Slot", slot));
    redefine(world.types, TYPE("Pack", pack));
    pf_object target = create(scene, 0, "Target");
    pf_component edited = holder(scene, "Edited", "Pack"), played = holder(scene, "Played", "Pack");
    const struct { int32_t n, range; pf_handle to; } value = {5, 10, target};
    const char *paths[] = {"one", "pair[1]", "array[0]", "list[0]", "any", "bag.x"};
    OK(pf_field_insert(scene, edited, "array", 0));
    OK(pf_field_insert(scene, edited, "list", 0));
    for (size_t i = 0; i < COUNT(paths); i++) OK(pf_field_set(scene, edited, paths[i], "Slot", &value, sizeof value));
    uint64_t bytes[10];
    OK(pf_component_get(scene, edited, "Pack", bytes, sizeof bytes));
    OK(pf_component_set_runtime(scene, played, "Pack", bytes, sizeof bytes));

    const pf_field_def socket[] = {FIELD("link", "ref", NULL), FIELD("added", "u8", "3"), FIELD("range", "i32", "20"),
                                   FIELD("count", "i64", "1")};
    const pf_rename_def renames[] = {PF_RENAME("Slot", NULL, 0), PF_RENAME("n", "count", 0), PF_RENAME("to", "link", 0)};
    const pf_type_def def = RENAMED(TYPE("Socket", socket), renames);
    pf_report *report;
    OK(pf_types_redefine(world.types, &def, 1, &report));
    CHECK(count_entries(report, PF_ENTRY_VALUE_LOST) == 0 && count_entries(report, PF_ENTRY_VALUE_ORPHANED) == 0);
    CHECK(tallied(report, PF_ENTRY_VALUE_RENAMED, "Pack/bag") == 2);
    pf_report_free(report);
    const pf_component both[] = {edited, played};
    for (size_t c = 0; c < COUNT(both); c++) {
        for (size_t i = 0; i < COUNT(paths); i++) {
            struct { pf_handle link; uint8_t added; int32_t range; int64_t count; } got;
            OK(pf_field_get(scene, both[c], paths[i], "Socket", &got, sizeof got));
            CHECK(got.link == target && got.added == 3 && got.count == 5);
        }
        SAME_TEXT(json_of(scene, both[c], "any.range"), "20");
    }

    const pf_type_def shorter = laid_out("Socket", socket, 3);
    OK(pf_types_redefine(world.types, &shorter, 1, &report));
    CHECK(tallied(report, PF_ENTRY_VALUE_ORPHANED, "Pack/list") == 1);
    CHECK(tallied(report, PF_ENTRY_VALUE_LOST, "Pack/list") == 1);
    CHECK(ref_at(scene, played, "list[0].link") == target && ref_at(scene, edited, "list[0].link") == target);
    pf_report_free(report);
    close_world(world);
}

static void a_transient_struct_changes(void) {
    World world = open_world(NULL);
    const pf_field_def body[] = {{sizeof(pf_field_def), PF_FIELD_TRANSIENT, "pointer", "u64", 0, 0, NULL}};
    const pf_field_def wider[] = {FIELD("steps", "u64", NULL), body[0]};
    const pf_field_def actor[] = {{sizeof(pf_field_def), PF_FIELD_TRANSIENT, "body", "Body", 0, 0, NULL}};
    redefine(world.types, TYPE("Body", body));
    redefine(world.types, TYPE("Actor", actor));
    pf_component component = holder(world.scene, "A", "Actor");
    uint64_t words[2] = {0xB0D1, 0};
    OK(pf_component_set_runtime(world.scene, component, "Actor", words, 8));
    redefine(world.types, TYPE("Body", wider));
    OK(pf_component_get(world.scene, component, "Actor", words, sizeof words));
    CHECK(words[0] == 0 && words[1] == 0xB0D1);
    close_world(world);
}

int main(void) {
    edits_and_runtime_writes();
    runtime_writes_inside_other_values();
    a_transient_struct_changes();
    return 0;
}
