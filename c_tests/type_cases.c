// Faults that users of other systems report, about types that change. Each holds for live data and for old files.
#include "guards.h"
#include "retype.h"

static const uint32_t FORMS[] = {PF_SAVE_TEXT, PF_SAVE_BINARY};

static pf_buffer *saved_as(const pf_collection *in, uint32_t form) {
    pf_buffer *file;
    OK(pf_collection_save_memory(in, form, &file, NULL));
    return file;
}

// The field of the object "Thing" reads so in the scene, and in a new load of an older file.
static void check_both(World world, const pf_buffer *old, const char *path, const char *json, size_t orphans) {
    pf_collection *loaded = load_scene(world.cache, old);
    const pf_collection *both[] = {world.scene, loaded};
    for (size_t i = 0; i < COUNT(both); i++) {
        SAME_TEXT(json_of(both[i], first(both[i], at(both[i], 0, "Thing"), NULL), path), json);
        CHECK(orphan_count(both[i], 0) == orphans);
    }
    pf_collection_free(loaded);
}

static void values_follow_the_field_and_not_the_spelling(uint32_t form) {
    World world = open_world(NULL);
    const pf_field_def two[] = {FIELD("a", "i32", NULL), FIELD("b", "i32", NULL)};
    redefine(world.types, TYPE("Pair", two));
    set_json(world.scene, holder(world.scene, "Thing", "Pair"), "", "{\"a\": 1, \"b\": 2}");
    pf_buffer *old = saved_as(world.scene, form);

    const pf_rename_def swap[] = {PF_RENAME("a", "b", 2), PF_RENAME("b", "a", 2)};
    redefine(world.types, RENAMED(TYPE("Pair", two), swap));
    check_both(world, old, "a", "2", 0);
    check_both(world, old, "b", "1", 0);

    const pf_field_def three[] = {FIELD("a", "i32", "9"), FIELD("b", "i32", NULL), FIELD("c", "i32", NULL)};
    const pf_rename_def reuse[] = {PF_RENAME("a", "c", 3)};
    redefine(world.types, RENAMED(TYPE("Pair", three), reuse));
    check_both(world, old, "a", "9", 0);
    check_both(world, old, "b", "1", 0);
    check_both(world, old, "c", "2", 0);
    pf_buffer_free(old);
    close_world(world);
}

// Members are numbered in the order given.
static pf_type_def stuff(const char *first_name, const char *second, const char *third, const char *fourth) {
    static pf_member_def members[4];
    const char *const names[] = {first_name, second, third, fourth};
    pf_type_def def = PF_ENUM(Stuff, "u8", members);
    for (def.member_count = 0; def.member_count < COUNT(names) && names[def.member_count]; def.member_count++) {
        const pf_member_def member = PF_MEMBER(names[def.member_count], def.member_count);
        members[def.member_count] = member;
    }
    return def;
}

static void an_enum_value_never_becomes_its_neighbour(uint32_t form) {
    World world = open_world(NULL);
    const pf_field_def wall[] = {FIELD("stuff", "Stuff", "\"Wood\"")};
    redefine(world.types, stuff("Wood", "Stone", NULL, NULL));
    redefine(world.types, TYPE("Wall", wall));
    pf_component thing = holder(world.scene, "Thing", "Wall");
    OK(pf_field_set_text(world.scene, thing, "stuff", "Stone"));
    pf_buffer *old = saved_as(world.scene, form);

    uint8_t number;
    redefine(world.types, stuff("Glass", "Wood", "Stone", NULL));
    check_both(world, old, "stuff", "\"Stone\"", 0);
    OK(pf_component_get(world.scene, thing, "Wall", &number, sizeof number));
    CHECK(number == 2);

    const pf_rename_def rename[] = {PF_RENAME("Stone", "Rock", 2)};
    redefine(world.types, RENAMED(stuff("Glass", "Wood", "Rock", "Iron"), rename));
    check_both(world, old, "stuff", "\"Rock\"", 0);
    redefine(world.types, stuff("Glass", "Wood", "Iron", NULL));
    check_both(world, old, "stuff", "\"Wood\"", 1);
    CHECK(orphan_count(world.scene, PF_ENTRY_ORPHAN_BAD_VALUE) == 1);
    redefine(world.types, stuff("Rock", "Glass", "Wood", "Iron"));
    check_both(world, old, "stuff", "\"Rock\"", 0);
    pf_buffer_free(old);
    close_world(world);
}

static void define_plug_in(const pf_types *types) {
    const pf_field_def fields[] = {FIELD("seed", "u64", NULL), FIELD("gain", "f32", NULL), FIELD("source", "ref", NULL),
                                   FIELD("taps", "list<f64>", NULL), FIELD("extra", "any", NULL)};
    redefine(types, TYPE("Reverb", fields));
}

static void a_plug_ins_component_survives_its_absence(uint32_t form) {
    World with = open_world(NULL), without = open_world(NULL);
    define_plug_in(with.types);
    pf_component reverb = holder(with.scene, "Thing", "Reverb");
    pf_object speaker = create(with.scene, 0, "Speaker");
    set_json(with.scene, reverb, "",
             "{\"seed\": 18446744073709551615, \"gain\": 0.1, \"taps\": [0.1, {\"$float\": \"inf\"}],"
             " \"extra\": {\"$kind\": \"Reverb\", \"value\": {\"seed\": 3}}}");
    OK(pf_field_set(with.scene, reverb, "source", "ref", &speaker, sizeof speaker));

    pf_buffer *before = saved_as(with.scene, form);
    pf_collection *bare = load_scene(without.cache, before);
    CHECK(orphan_count(bare, PF_ENTRY_ORPHAN_UNKNOWN_TYPE) == 1);
    for (size_t i = 0; i < COUNT(FORMS); i++) {
        pf_buffer *after = saved_as(bare, FORMS[i]);
        pf_collection *back = load_scene(with.cache, after);
        CHECK(looks(back, 0) == looks(with.scene, 0) && file_hash(back) == file_hash(with.scene));
        pf_collection_free(back);
        pf_buffer_free(after);
    }
    define_plug_in(without.types);
    CHECK(orphan_count(bare, 0) == 0 && looks(bare, 0) == looks(with.scene, 0));
    pf_collection_free(bare);
    pf_buffer_free(before);
    close_world(with);
    close_world(without);
}

int main(void) {
    for (size_t i = 0; i < COUNT(FORMS); i++) {
        values_follow_the_field_and_not_the_spelling(FORMS[i]);
        an_enum_value_never_becomes_its_neighbour(FORMS[i]);
        a_plug_ins_component_survives_its_absence(FORMS[i]);
    }
    return 0;
}
