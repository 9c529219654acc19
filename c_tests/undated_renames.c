// Each release is a new process with no types file, which has to guess when its undated renames were made.
#include "retype.h"

static const pf_field_def HP[] = {FIELD("hp", "i32", NULL)};
static const pf_field_def HEALTH[] = {FIELD("health", "i32", NULL)};
static const pf_field_def HEALTH_HP[] = {FIELD("health", "i32", NULL), FIELD("hp", "i32", NULL)};
static const pf_field_def HEALTH_MP[] = {FIELD("health", "i32", NULL), FIELD("mp", "i32", NULL)};
static const pf_field_def HEALTH_MP_MANA[] = {FIELD("health", "i32", NULL), FIELD("mp", "i32", NULL),
                                              FIELD("mana", "i32", NULL)};
static const pf_field_def LIFE_MANA[] = {FIELD("life", "i32", NULL), FIELD("mana", "i32", NULL)};
static const pf_rename_def FIRST[] = {PF_RENAME("hp", "health", 0)};
static const pf_rename_def DATED[] = {PF_RENAME("hp", "health", 2)};
static const pf_rename_def ALL[] = {PF_RENAME("hp", "health", 0), PF_RENAME("health", "life", 0),
                                    PF_RENAME("mp", "mana", 0)};

static void save(const pf_type_def *defs, size_t count, const char *json) {
    World world = open_world(NULL);
    OK(pf_types_define(world.types, defs, count));
    set_json(world.scene, holder(world.scene, "A", defs[0].name), "", json);
    set_json(world.scene, holder(world.scene, "B", defs[0].name), "", json);
    remove("a.scene");
    OK(pf_collection_save(world.scene, "a.scene", 0, NULL));
    close_world(world);
}

// Loads with the types defined before the file, and then after it. `orphans` are those of one component.
static void expect(const pf_type_def *defs, size_t count, const char *json, size_t orphans, size_t warnings) {
    for (int is_late = 0; is_late < 2; is_late++) {
        World world = open_world(NULL);
        pf_collection *scene;
        pf_report *report;
        if (!is_late) OK(pf_types_define(world.types, defs, count));
        OK(pf_collection_load(world.cache, "a.scene", &scene, &report));
        if (is_late) OK(pf_types_define(world.types, defs, count));
        SAME_TEXT(json_of(scene, first(scene, at(scene, 0, "A"), defs[0].name), ""), json);
        CHECK(orphan_count(scene, 0) == 2 * orphans);
        CHECK(is_late || count_entries(report, PF_ENTRY_WARNING) == warnings);
        pf_report_free(report);
        pf_collection_free(scene);
        close_world(world);
    }
}

static void fields_follow(void) {
    const pf_type_def one = TYPE("Body", HP), two = RENAMED(TYPE("Body", HEALTH_MP), FIRST);
    const pf_type_def both = RENAMED(TYPE("Body", HEALTH_MP_MANA), FIRST);
    const pf_type_def three = RENAMED(TYPE("Body", LIFE_MANA), ALL);
    save(&one, 1, "{\"hp\": 5}");
    expect(&three, 1, "{\"life\": 5, \"mana\": 0}", 0, 0);
    save(&two, 1, "{\"health\": 5, \"mp\": 6}");
    expect(&three, 1, "{\"life\": 5, \"mana\": 6}", 0, 0);
    save(&both, 1, "{\"mp\": 6, \"mana\": 7}");
    expect(&three, 1, "{\"life\": 0, \"mana\": 7}", 1, 1);
}

static void a_name_that_was_used_again_stays(void) {
    const pf_type_def reused = RENAMED(TYPE("Body", HEALTH_HP), DATED);
    const pf_type_def dated = RENAMED(TYPE("Body", HEALTH), DATED), undated = RENAMED(TYPE("Body", HEALTH), FIRST);
    save(&reused, 1, "{\"hp\": 5}");
    expect(&dated, 1, "{\"health\": 0}", 1, 1);

    pf_type_def newer = reused;
    newer.version = 3;
    save(&newer, 1, "{\"hp\": 5}");
    expect(&undated, 1, "{\"health\": 0}", 1, 2);
}

static pf_type_def team(const pf_member_def *members, const pf_rename_def *renames, size_t rename_count) {
    const pf_member_def two[] = {PF_MEMBER("a", 0), PF_MEMBER("b", 1)};
    pf_type_def def = PF_ENUM(Team, "u8", two);
    def.members = members;
    return with_renames(def, renames, rename_count);
}

static void inner_types_and_members_follow(void) {
    const pf_field_def fields[] = {FIELD("all", "array<Body>", NULL), FIELD("body", "Body", NULL),
                                   FIELD("team", "Team", NULL)};
    const pf_member_def before[] = {PF_MEMBER("red", 0), PF_MEMBER("blue", 1)};
    const pf_member_def after[] = {PF_MEMBER("red", 0), PF_MEMBER("navy", 1)};
    const pf_rename_def members[] = {PF_RENAME("pink", "red", 0), PF_RENAME("blue", "navy", 0)};
    const pf_type_def two[] = {TYPE("Unit", fields), RENAMED(TYPE("Body", HEALTH_MP), FIRST), team(before, members, 1)};
    const pf_type_def three[] = {TYPE("Unit", fields), RENAMED(TYPE("Body", LIFE_MANA), ALL), team(after, members, 2)};
    save(two, 3, "{\"all\": [{\"mp\": 2}], \"body\": {\"health\": 3}, \"team\": \"blue\"}");
    expect(three, 3, "{\"all\": [{\"life\": 0, \"mana\": 2}], \"body\": {\"life\": 3, \"mana\": 0}, \"team\": \"navy\"}", 0, 0);
}

static void types_follow(void) {
    const pf_rename_def once[] = {PF_RENAME("Torso", NULL, 0)};
    const pf_rename_def twice[] = {PF_RENAME("Torso", NULL, 0), PF_RENAME("Body", NULL, 0)};
    const pf_type_def two = RENAMED(TYPE("Body", HP), once), three = RENAMED(TYPE("Hull", HP), twice);
    save(&two, 1, "{\"hp\": 5}");
    expect(&three, 1, "{\"hp\": 5}", 0, 0);
}

int main(void) {
    fields_follow();
    a_name_that_was_used_again_stays();
    inner_types_and_members_follow();
    types_follow();
    return 0;
}
