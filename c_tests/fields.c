// Component values, by field and as whole structs, and what each write records.
#include <math.h>

#include "guards.h"

typedef uint8_t Mood;
enum { CALM = 1, ANGRY = 4 };

typedef struct Range {
    float near, far;
} Range;

typedef struct Brain {
    Mood mood;
    int64_t seed;
    Range sight;
    float home[3];
    int16_t slots[3];
    pf_value motto, friends, zones;
    uint64_t body;
} Brain;

// Gives the gun prefab a Brain, and returns that of a new instance.
static pf_component spawn_brain(Guards cast) {
    const Range range = {1, 20};
    const pf_member_def moods[] = {PF_MEMBER("calm", CALM), PF_MEMBER("angry", ANGRY)};
    const pf_field_def ends[] = {PF_FIELD(Range, near, "f32"), PF_FIELD(Range, far, "f32")};
    const pf_field_def fields[] = {PF_FIELD(Brain, mood, "Mood"),
                                   PF_FIELD(Brain, seed, "i64"),
                                   PF_FIELD(Brain, sight, "Range"),
                                   PF_FIELD(Brain, home, "vec3"),
                                   PF_FIELD(Brain, slots, "i16[3]"),
                                   PF_FIELD_WITH(Brain, motto, "string", 0, "\"Halt\""),
                                   PF_FIELD(Brain, friends, "array<ref>"),
                                   PF_FIELD(Brain, zones, "array<Range>"),
                                   PF_FIELD_WITH(Brain, body, "u64", PF_FIELD_TRANSIENT, NULL)};
    const pf_type_def defs[] = {PF_ENUM(Mood, "u8", moods), PF_STRUCT(Range, ends, &range),
                                PF_STRUCT(Brain, fields, NULL)};
    OK(pf_types_define(cast.world.types, defs, COUNT(defs)));
    add(inside(cast.gun), root_of(cast.gun), "Brain");
    return first(cast.scene, spawn(cast.gun, cast.scene, 0), "Brain");
}

static pf_component base_brain(Guards cast) { return first(inside(cast.gun), root_of(cast.gun), "Brain"); }

static Brain read_brain(const pf_collection *in, pf_component component) {
    Brain brain;
    OK(pf_component_get(in, component, "Brain", &brain, sizeof brain));
    return brain;
}

static void strongest_layer_wins(Guards cast, const pf_collection *scene) {
    pf_object gun = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun"), nested = part(cast.guard, "Arm/Gun");
    set_hp(scene, gun, 100);
    set_hp(inside(cast.guard), nested, 2);
    set_hp(inside(cast.gun), root_of(cast.gun), 1);
    CHECK(stats_of(scene, gun).hp == 100);
    OK(pf_override_revert(scene, stats_id(scene, gun), PF_ATTRIBUTE_FIELD, "hp"));
    CHECK(stats_of(scene, gun).hp == 2);
    OK(pf_override_revert(inside(cast.guard), stats_id(inside(cast.guard), nested), PF_ATTRIBUTE_FIELD, "hp"));
    CHECK(stats_of(scene, gun).hp == 1);
    OK(pf_override_revert(inside(cast.gun), stats_id(inside(cast.gun), root_of(cast.gun)), PF_ATTRIBUTE_FIELD, "hp"));
    CHECK(stats_of(scene, gun).hp == 100);
}

static void whole_struct_records_changed_leaves(Guards cast, const pf_collection *scene) {
    pf_component component = spawn_brain(cast);
    const float not_a_number = NAN;
    OK(pf_field_set(inside(cast.gun), base_brain(cast), "sight.near", "f32", &not_a_number, sizeof(float)));
    Brain brain = read_brain(scene, component);
    CHECK(brain.mood == CALM && brain.sight.near != brain.sight.near && brain.sight.far == 20);
    ((uint8_t *)&brain)[1] = 0xAA;
    brain.body = 77;
    OK(pf_component_set(scene, component, "Brain", &brain, sizeof brain));
    CHECK(override_count(scene, 0) == 0);

    brain.sight.far = 30;
    brain.seed = INT64_MIN + 1;
    OK(pf_component_set(scene, component, "Brain", &brain, sizeof brain));
    CHECK(override_count(scene, 0) == 2 && overrides(scene, id_of(scene, component), PF_ATTRIBUTE_FIELD, "sight.far"));
    OK(pf_field_set_json(inside(cast.gun), base_brain(cast), "sight", "{\"near\": 2, \"far\": 3}"));
    brain = read_brain(scene, component);
    CHECK(brain.sight.near == 2 && brain.sight.far == 30 && brain.seed == INT64_MIN + 1);
    CHECK(equals_fresh_load(cast.world));
}

static void strings_and_enums(Guards cast, const pf_collection *scene) {
    pf_component component = spawn_brain(cast);
    char text[32];
    OK(pf_value_text(read_brain(scene, component).motto, text, sizeof text, NULL));
    SAME_TEXT(text, "Halt");
    OK(pf_field_set_text(scene, component, "mood", "angry"));
    Brain brain = read_brain(scene, component);
    CHECK(brain.mood == ANGRY);
    OK(pf_value_from_text("\"Wer \xe2\x82\xac\"\n", &brain.motto));
    OK(pf_component_set(scene, component, "Brain", &brain, sizeof brain));
    OK(pf_value_release(brain.motto));
    OK(pf_field_get_text(scene, component, "motto", text, sizeof text, NULL));
    SAME_TEXT(text, "\"Wer \xe2\x82\xac\"\n");
    CHECK(equals_fresh_load(cast.world));

    // An empty string overrides like any other, and the old one is gone with its last holder.
    OK(pf_field_set_text(scene, component, "motto", ""));
    CHECK(read_brain(scene, component).motto == 0 && equals_fresh_load(cast.world));
    REFUSES(cast, pf_component_set(scene, component, "Brain", &brain, sizeof brain), PF_ERROR_BAD_HANDLE, "motto");
    brain = read_brain(scene, component);
    brain.seed = 5;
    brain.mood = 2;
    REFUSES(cast, pf_component_set(scene, component, "Brain", &brain, sizeof brain), PF_ERROR_WRONG_TYPE, "mood");
    REFUSES(cast, pf_field_set_text(scene, component, "mood", "sleepy"), PF_ERROR_WRONG_TYPE, "sleepy");
}

static void references(Guards cast, const pf_collection *scene) {
    pf_component component = spawn_brain(cast);
    pf_handle friends[] = {part(cast.gun, "Scope"), base_brain(cast)};
    pf_value array;
    OK(pf_value_from_array(cast.world.types, "ref", friends, sizeof *friends, 2, &array));
    OK(pf_field_set(inside(cast.gun), base_brain(cast), "friends", "array<ref>", &array, sizeof array));
    OK(pf_value_release(array));

    // In each instance they point at that instance's members, however they are read.
    pf_object own_scope = at(scene, 0, "Gun/Scope"), gun = at(scene, spawn(cast.guard, scene, 0), "Arm/Gun");
    OK(pf_field_get_array(scene, component, "friends", "ref", friends, sizeof *friends, 2, NULL));
    FAILS(pf_field_get_array(scene, component, "friends", "f64", friends, 8, 2, NULL), PF_ERROR_WRONG_TYPE, "of f64");
    CHECK(friends[0] == own_scope && friends[1] == component);
    array = read_brain(scene, first(scene, gun, "Brain")).friends;
    OK(pf_value_array(cast.world.types, array, "ref", friends, sizeof *friends, 2, NULL));
    CHECK(friends[0] == at(scene, gun, "Scope") && friends[1] == first(scene, gun, "Brain"));

    // An absent target reads as null. Writing that struct back keeps the reference, which binds again.
    pf_uuid scope_id = id_of(scene, own_scope);
    set_target(scene, gun, own_scope);
    OK(pf_object_destroy(scene, own_scope));
    Stats stats = stats_of(scene, gun);
    OK(pf_field_get(scene, component, "friends[0]", "ref", friends, sizeof *friends));
    CHECK(!stats.target && !friends[0]);
    stats.hp = 1;
    OK(pf_component_set(scene, first(scene, gun, "Stats"), "Stats", &stats, sizeof stats));
    Brain brain = read_brain(scene, component);
    OK(pf_value_array(cast.world.types, brain.friends, "ref", friends, sizeof *friends, 2, NULL));
    CHECK(!alive(scene, friends[0])); // A value knows no collection, so it gives the handle as it is.
    OK(pf_component_set(scene, component, "Brain", &brain, sizeof brain));
    CHECK(equals_fresh_load(cast.world));
    OK(pf_override_revert(scene, scope_id, PF_ATTRIBUTE_REMOVED, NULL));
    OK(pf_field_get(scene, component, "friends[0]", "ref", friends, sizeof *friends));
    CHECK(stats_of(scene, gun).target == own_scope && friends[0] == own_scope);
}

static void transient_fields(Guards cast, const pf_collection *scene) {
    pf_component component = spawn_brain(cast);
    pf_object gun = at(scene, 0, "Gun"), copy;
    uint64_t before = file_hash(scene), body = 77;
    OK(pf_field_set(scene, component, "body", "u64", &body, sizeof body));
    body = 88;
    OK(pf_field_set(inside(cast.gun), base_brain(cast), "body", "u64", &body, sizeof body));
    OK(pf_collection_capture(scene, 0));
    CHECK(file_hash(scene) == before);

    create(inside(cast.gun), root_of(cast.gun), "Grip");
    OK(pf_field_set_json(scene, component, "seed", "3"));
    OK(pf_object_duplicate(scene, gun, scene, 0, &copy));
    OK(pf_override_apply_all(scene, gun, NULL, NULL));
    OK(pf_object_unpack(scene, gun, 0));
    pf_prefab *prefab = make_prefab(scene, gun, "Item:Other");
    CHECK(read_brain(scene, component).body == 77 && read_brain(scene, first(scene, copy, "Brain")).body == 0);
    CHECK(read_brain(scene, first(scene, spawn(cast.gun, scene, 0), "Brain")).body == 0);
    CHECK(read_brain(scene, first(scene, spawn(prefab, scene, 0), "Brain")).body == 0);
    pf_prefab_free(prefab);
}

static void arrays(Guards cast, const pf_collection *scene) {
    pf_component component = spawn_brain(cast);
    OK(pf_field_set_json(inside(cast.gun), base_brain(cast), "zones", "[{\"near\": 5}, {\"near\": 6}]"));
    OK(pf_field_insert(scene, component, "zones", 0));
    OK(pf_field_set_json(scene, component, "zones[2].far", "9"));
    OK(pf_field_move(scene, component, "zones", 2, 0));
    OK(pf_field_remove(scene, component, "zones[2]"));
    CHECK(override_count(scene, 0) == 1 && overrides(scene, id_of(scene, component), PF_ATTRIBUTE_FIELD, "zones"));

    // The array is one value, so the prefab's no longer shows.
    OK(pf_field_set_json(inside(cast.gun), base_brain(cast), "zones", "[]"));
    Range zones[3];
    size_t count;
    OK(pf_field_get_array(scene, component, "zones", "Range", zones, sizeof *zones, COUNT(zones), &count));
    CHECK(count == 2 && zones[0].near == 6 && zones[0].far == 9 && zones[1].near == 1 && zones[1].far == 20);
    REFUSES(cast, pf_field_remove(scene, component, "zones[2]"), PF_ERROR_NOT_FOUND, "zones");
    REFUSES(cast, pf_field_insert(scene, component, "zones", 3), PF_ERROR_NOT_FOUND, "zones");

    const int16_t slot = -4;
    const float home[3] = {1, 2, 3};
    OK(pf_field_set(scene, component, "slots[1]", "i16", &slot, sizeof slot));
    OK(pf_field_set(scene, component, "home", "vec3", home, sizeof home));
    Brain brain = read_brain(scene, component);
    CHECK(brain.slots[0] == 0 && brain.slots[1] == -4 && brain.home[2] == 3 && equals_fresh_load(cast.world));
    REFUSES(cast, pf_field_set(scene, component, "slots[3]", "i16", &slot, sizeof slot), PF_ERROR_NOT_FOUND, "slots");
}

int main(void) {
    const GuardTest tests[] = {strongest_layer_wins, whole_struct_records_changed_leaves, strings_and_enums, references,
                               transient_fields, arrays};
    return run_each(tests, COUNT(tests));
}
