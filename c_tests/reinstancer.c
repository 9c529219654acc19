// The re-instancer's four steps, with a host's own buffers, the dry run, abandoning, and what it refuses.
#include "retype.h"

typedef struct Tuned {
    pf_value title;
    double speed;
    int32_t health, armor;
} Tuned;

static pf_type_def new_stats(void) {
    static const Tuned defaults = {0, 4, 250, 5};
    static const pf_field_def fields[] = {PF_FIELD(Tuned, title, "string"), PF_FIELD(Tuned, speed, "f64"),
                                          PF_FIELD(Tuned, health, "i32"), PF_FIELD(Tuned, armor, "i32")};
    static const pf_rename_def renames[] = {PF_RENAME("Stats", NULL, 0), PF_RENAME("hp", "health", 0)};
    const pf_type_def def = PF_STRUCT(Tuned, fields, &defaults);
    return RENAMED(def, renames);
}

static pf_reinstancer *collected(const pf_types *types) {
    pf_reinstancer *change;
    OK(pf_reinstancer_create(types, &change));
    OK(pf_reinstancer_add_type(change, "Stats"));
    OK(pf_reinstancer_collect(change, NULL));
    return change;
}

static pf_host_values stats_values(const Stats *stats, size_t count) {
    pf_host_values values = PF_INIT(pf_host_values);
    values.type_name = "Stats";
    values.size = sizeof(Stats);
    values.values = stats;
    values.count = count;
    return values;
}

static uint32_t changing(const pf_reinstancer *change, const char *name) {
    uint32_t answer;
    OK(pf_reinstancer_is_changing(change, name, &answer));
    return answer;
}

static void four_steps(void) {
    World world = open_world(NULL);
    pf_collection *scene = world.scene, *far;
    pf_cache *other;
    OK(pf_cache_create(world.types, NULL, &other, NULL));
    OK(pf_collection_create(other, &far));
    const pf_field_def squad[] = {FIELD("members", "array<Stats>", NULL)}, door[] = {FIELD("width", "f32", "1")};
    redefine(world.types, TYPE("Squad", squad));
    redefine(world.types, TYPE("Door", door));
    pf_component hero = holder(scene, "Hero", "Stats"), team = holder(far, "Team", "Squad");
    pf_component gate = holder(scene, "Gate", "Door");
    set_json(far, team, "members", "[{\"hp\": 7}]");

    pf_reinstancer *change;
    size_t count;
    OK(pf_reinstancer_create(world.types, &change));
    CHECK(pf_reinstancer_stage(change) == PF_STAGE_ADDING && !changing(change, "Stats"));
    FAILS(pf_reinstancer_add_type(change, "Nope"), PF_ERROR_NOT_FOUND, "Nope");
    FAILS(pf_reinstancer_add_type(change, "pf.Transform"), PF_ERROR_INVALID_ARGUMENT, "library's");
    OK(pf_reinstancer_add_type(change, "Stats"));
    OK(pf_reinstancer_add_type(change, "Door"));
    FAILS(pf_reinstancer_run(change, 0, NULL), PF_ERROR_REFUSED, "has not collected");
    OK(pf_reinstancer_collect(change, &count));
    CHECK(count == 3 && pf_reinstancer_stage(change) == PF_STAGE_SAVING);
    FAILS(pf_reinstancer_add_type(change, "Squad"), PF_ERROR_REFUSED, "has collected");

    const pf_field_def wide[] = {FIELD("width", "f32", "2")};
    const pf_type_def stats = new_stats(), wide_door = TYPE("Door", wide), stray = TYPE("Squad", wide);
    FAILS(pf_reinstancer_define(change, &stray, 1), PF_ERROR_REFUSED, "\"Squad\", which was not added");
    OK(pf_reinstancer_define(change, &stats, 1));
    OK(pf_reinstancer_define(change, &wide_door, 1));
    CHECK(pf_reinstancer_stage(change) == PF_STAGE_DEFINING);
    CHECK(changing(change, "Stats") && changing(change, "Tuned") && !changing(change, "Squad"));

    pf_types *before, *after;
    pf_type_info info = PF_INIT(pf_type_info);
    OK(pf_reinstancer_definitions(change, &before, &after));
    OK(pf_types_find(after, "Tuned", &info));
    CHECK(info.size == sizeof(Tuned) && info.version == 2);

    set_json(scene, hero, "hp", "30");
    pf_report *dry, *real;
    OK(pf_reinstancer_run(change, PF_REINSTANCER_DRY_RUN, &dry));
    SAME_TEXT(json_of(scene, hero, "hp"), "30");
    FAILS(pf_types_find(world.types, "Tuned", &info), PF_ERROR_NOT_FOUND, "Tuned");

    // A view in the second cache stops the change in the first one too.
    pf_view *view;
    OK(pf_view_open(far, "Squad", sizeof(pf_value), 0, &view));
    FAILS(pf_reinstancer_run(change, 0, NULL), PF_ERROR_BUSY, "Squad");
    SAME_TEXT(json_of(scene, hero, "hp"), "30");
    pf_view_free(view);

    OK(pf_reinstancer_run(change, 0, &real));
    CHECK(pf_report_count(dry) == 3 && pf_report_count(real) == 3);
    for (size_t i = 0; i < 3; i++) SAME_TEXT(entry_at(dry, i).message, entry_at(real, i).message);
    SAME_TEXT(json_of(scene, hero, "health"), "30");
    SAME_TEXT(json_of(far, team, "members[0].health"), "7");
    SAME_TEXT(json_of(far, team, "members[0].armor"), "5");
    SAME_TEXT(json_of(scene, gate, "width"), "2.0");
    CHECK(pf_reinstancer_stage(change) == PF_STAGE_DONE && !changing(change, "Tuned"));
    FAILS(pf_reinstancer_run(change, 0, NULL), PF_ERROR_REFUSED, "has run already");
    pf_reinstancer_free(change);
    OK(pf_types_find(before, "Stats", &info));
    CHECK(info.size == sizeof(Stats) && info.version == 1);

    pf_report_free(dry);
    pf_report_free(real);
    pf_types_free(before);
    pf_types_free(after);
    pf_collection_free(far);
    pf_cache_free(other);
    close_world(world);
}

static void host_buffers(void) {
    World world = open_world(NULL);
    pf_reinstancer *change = collected(world.types);
    Stats loose[] = {{100, 1.5f, 0, 0}, {10, 1.5f, 77, 0}, {100, 1.5f, 0, 0}};
    const Stats elite = {500, 1.5f, 0, 0}, elites[] = {{500, 1.5f, 0, 0}, {100, 2.5f, 0, 0}};
    const uint8_t marks[] = {0, 0, 1};
    OK(pf_value_from_text("Scout", &loose[1].title));
    pf_host_values first_values = stats_values(loose, 3), second_values = stats_values(elites, 2), bad = first_values;
    first_values.always_modified = marks;
    second_values.archetype = &elite;
    size_t index;
    OK(pf_reinstancer_add_values(change, &first_values, NULL));
    OK(pf_reinstancer_add_values(change, &second_values, &index));
    CHECK(index == 1);
    OK(pf_value_release(loose[1].title));
    loose[1].title = 12345;
    FAILS(pf_reinstancer_add_values(change, &bad, NULL), PF_ERROR_BAD_HANDLE, "value 1");
    bad.count = (size_t)-1;
    FAILS(pf_reinstancer_add_values(change, &bad, NULL), PF_ERROR_LIMIT, "Stats");
    bad.size = 4;
    FAILS(pf_reinstancer_add_values(change, &bad, NULL), PF_ERROR_WRONG_TYPE, "not 4");

    const pf_type_def stats = new_stats();
    Tuned got[3];
    pf_report *report;
    OK(pf_reinstancer_define(change, &stats, 1));
    FAILS(pf_reinstancer_values(change, 0, got, sizeof(Tuned), 3, NULL), PF_ERROR_REFUSED, "has not run");
    OK(pf_reinstancer_run(change, 0, &report));
    CHECK(tallied(report, PF_ENTRY_VALUE_LOST, "Tuned/target") == 2);
    pf_report_free(report);

    char title[16];
    size_t count;
    OK(pf_reinstancer_values(change, 0, got, sizeof(Tuned), 3, &count));
    CHECK(count == 3 && got[0].health == 250 && got[0].speed == 4 && got[0].armor == 5);
    CHECK(got[1].health == 10 && got[1].speed == 4);
    CHECK(got[2].health == 100 && got[2].speed == 1.5 && got[2].armor == 5);
    OK(pf_value_text(got[1].title, title, sizeof title, NULL));
    SAME_TEXT(title, "Scout");
    OK(pf_reinstancer_values(change, 1, got, sizeof(Tuned), 3, &count));
    CHECK(count == 2 && got[0].health == 500 && got[0].speed == 4 && got[1].health == 100 && got[1].speed == 2.5);
    FAILS(pf_reinstancer_values(change, 2, got, sizeof(Tuned), 3, NULL), PF_ERROR_NOT_FOUND, "index 2");
    FAILS(pf_reinstancer_values(change, 0, got, 4, 3, NULL), PF_ERROR_WRONG_TYPE, "not 4");
    close_world(world);
    pf_reinstancer_free(change);
}

static void abandoned_and_overtaken(void) {
    World world = open_world(NULL);
    const pf_type_def stats = new_stats();
    pf_component hero = holder(world.scene, "Hero", "Stats");
    pf_reinstancer *change = collected(world.types);
    OK(pf_reinstancer_define(change, &stats, 1));
    pf_reinstancer_free(change);
    SAME_TEXT(json_of(world.scene, hero, "hp"), "100");

    // An unrelated type may arrive in between, and stays. A change to the same type may not.
    pf_reinstancer *winner = collected(world.types), *loser = collected(world.types);
    const pf_field_def door[] = {FIELD("width", "f32", "1")};
    OK(pf_reinstancer_define(winner, &stats, 1));
    OK(pf_reinstancer_define(loser, &stats, 1));
    redefine(world.types, TYPE("Door", door));
    OK(pf_reinstancer_run(winner, 0, NULL));
    holder(world.scene, "Gate", "Door");
    SAME_TEXT(json_of(world.scene, hero, "health"), "250");
    FAILS(pf_reinstancer_run(loser, 0, NULL), PF_ERROR_CONFLICT, "\"Stats\" has been changed");
    pf_reinstancer_free(winner);
    pf_reinstancer_free(loser);
    close_world(world);
}

int main(void) {
    four_steps();
    host_buffers();
    abandoned_and_overtaken();
    return 0;
}
