// Defining types, listing them, and what is refused.
#include "check.h"

typedef uint8_t Team;
typedef struct { int32_t hp; float speed; pf_value title; } Stats;
typedef struct { Team team; Stats stats; float weights[2]; uint64_t target; uint64_t body; } Unit;

static const pf_member_def team_members[] = {PF_MEMBER("red", 0), PF_MEMBER("blue", 7)};
static const pf_field_def stats_fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD_WITH(Stats, speed, "f32", 0, "0.1"),
                                            PF_FIELD_WITH(Stats, title, "string", 0, "\"Recruit\"")};
static const pf_field_def unit_fields[] = {PF_FIELD(Unit, team, "Team"), PF_FIELD(Unit, stats, "Stats"),
                                           PF_FIELD(Unit, weights, "f32[2]"), PF_FIELD(Unit, target, "ref"),
                                           PF_FIELD_WITH(Unit, body, "u64", PF_FIELD_TRANSIENT, NULL)};
static const Stats stats_defaults = {100, 9, 0};
static const Unit unit_defaults = {7, {50, 2, 0}, {0.5f, 1}, 0, 99};
static const pf_type_def defs[] = {PF_STRUCT(Unit, unit_fields, &unit_defaults),
                                   PF_STRUCT(Stats, stats_fields, &stats_defaults), PF_ENUM(Team, "u8", team_members)};

static pf_field_def field_at(const pf_types *types, const char *type, size_t index) {
    pf_field_def field = PF_INIT(pf_field_def);
    OK(pf_types_field_at(types, type, index, &field));
    return field;
}

// The library lays the kind out between two bytes, and must agree with the compiler.
#define SAME_LAYOUT(kind, declaration)                                                                            \
    do {                                                                                                          \
        typedef struct { uint8_t before; declaration; uint8_t after; } Probe;                                     \
        const pf_field_def fields[] = {PF_FIELD(Probe, before, "u8"), PF_FIELD(Probe, x, kind),                   \
                                       PF_FIELD(Probe, after, "u8")};                                             \
        pf_type_def def = PF_STRUCT(Probe, fields, NULL);                                                         \
        size_t size, align;                                                                                       \
        def.size = def.align = 0;                                                                                 \
        OK(pf_types_redefine(types, &def, 1, NULL));                                                              \
        OK(pf_types_measure(types, "Probe", &size, &align));                                                      \
        CHECK(size == sizeof(Probe) && align == PF_ALIGNOF(Probe));                                               \
        CHECK(field_at(types, "Probe", 1).offset == offsetof(Probe, x));                                          \
        CHECK(field_at(types, "Probe", 2).offset == offsetof(Probe, after));                                      \
    } while (0)

static void layouts(pf_types *types) {
    SAME_LAYOUT("bool", _Bool x);
    SAME_LAYOUT("i8", int8_t x);
    SAME_LAYOUT("i16", int16_t x);
    SAME_LAYOUT("i32", int32_t x);
    SAME_LAYOUT("i64", int64_t x);
    SAME_LAYOUT("u8", uint8_t x);
    SAME_LAYOUT("u16", uint16_t x);
    SAME_LAYOUT("u32", uint32_t x);
    SAME_LAYOUT("u64", uint64_t x);
    SAME_LAYOUT("f32", float x);
    SAME_LAYOUT("f64", double x);
    SAME_LAYOUT("vec2", float x[2]);
    SAME_LAYOUT("vec3", float x[3]);
    SAME_LAYOUT("vec4", float x[4]);
    SAME_LAYOUT("quat", float x[4]);
    SAME_LAYOUT("uuid", pf_uuid x);
    SAME_LAYOUT("prefab", pf_uuid x);
    SAME_LAYOUT("asset", pf_asset x);
    SAME_LAYOUT("ref", uint64_t x);
    SAME_LAYOUT("string", pf_value x);
    SAME_LAYOUT("any", pf_value x);
    SAME_LAYOUT("bag", pf_value x);
    SAME_LAYOUT("array<ref>", pf_value x);
    SAME_LAYOUT("list<Probe>", pf_value x);
    SAME_LAYOUT("Team", Team x);
    SAME_LAYOUT("Unit", Unit x);
    SAME_LAYOUT("Stats[3]", Stats x[3]);
    SAME_LAYOUT("i16[3][2]", int16_t x[2][3]);
    SAME_LAYOUT("pf.Transform", pf_transform x);
}

static void listing(pf_types *types) {
    pf_type_info info = PF_INIT(pf_type_info);
    OK(pf_types_at(types, pf_types_count(types) - 1, &info));
    SAME_TEXT(info.name, "Team");
    SAME_TEXT(info.enum_kind, "u8");
    CHECK(info.member_count == 2 && info.size == 1);
    pf_member_def member = PF_INIT(pf_member_def);
    OK(pf_types_member_at(types, "Team", 1, &member));
    CHECK(strcmp(member.name, "blue") == 0 && member.value == 7);

    OK(pf_types_find(types, "Unit", &info));
    CHECK(info.version == 1 && info.size == sizeof(Unit) && info.field_count == 5 && !info.enum_kind);
    pf_field_def field = field_at(types, "Unit", 2);
    CHECK(field.offset == offsetof(Unit, weights) && field.size == 8 && field.flags == 0);
    SAME_TEXT(field.kind, "f32[2]");
    SAME_TEXT(field.default_json, "[0.5, 1.0]");
    SAME_TEXT(field_at(types, "Unit", 0).default_json, "\"blue\"");
    SAME_TEXT(field_at(types, "Stats", 1).default_json, "0.1");
    CHECK(field_at(types, "Unit", 4).flags == PF_FIELD_TRANSIENT && !field_at(types, "Unit", 4).default_json);

    Unit unit;
    char text[16];
    OK(pf_types_defaults(types, "Unit", &unit, sizeof unit));
    CHECK(unit.team == 7 && unit.stats.hp == 50 && unit.weights[1] == 1 && unit.body == 0);
    OK(pf_value_text(unit.stats.title, text, sizeof text, NULL));
    SAME_TEXT(text, "Recruit");

    FAILS(pf_types_defaults(types, "Unit", &unit, 4), PF_ERROR_WRONG_TYPE, "not 4");
    FAILS(pf_types_at(types, pf_types_count(types), &info), PF_ERROR_NOT_FOUND, "none at index");
    FAILS(pf_types_find(types, "Nope", &info), PF_ERROR_NOT_FOUND, "\"Nope\" is not registered");
    FAILS(pf_types_field_at(types, "Unit", 5, &field), PF_ERROR_NOT_FOUND, "no field at index 5");
}

static pf_status define_one(pf_types *types, const char *name, pf_field_def field, const Stats *defaults) {
    const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), field};
    pf_type_def def = PF_STRUCT(Stats, fields, defaults);
    def.name = name;
    return pf_types_define(types, &def, 1);
}

#define REFUSED(member, kind, flags, json, status, text) \
    FAILS(define_one(types, "Bad", (pf_field_def)PF_FIELD_WITH(Stats, member, kind, flags, json), NULL), status, text)

static void refusals(pf_types *types) {
    size_t before = pf_types_count(types);
    REFUSED(speed, "f64", 0, NULL, PF_ERROR_WRONG_TYPE, "type \"Bad\": field \"speed\" takes 4 bytes, but f64 takes 8");
    REFUSED(speed, "Team", 0, NULL, PF_ERROR_WRONG_TYPE, "but Team takes 1");
    REFUSED(speed, "float", 0, NULL, PF_ERROR_NOT_FOUND, "\"float\" is not registered");
    REFUSED(speed, "array<", 0, NULL, PF_ERROR_INVALID_ARGUMENT, "is not a field kind");
    REFUSED(speed, NULL, 0, NULL, PF_ERROR_INVALID_ARGUMENT, "field \"speed\": `kind` is NULL");
    REFUSED(speed, "\xff", 0, NULL, PF_ERROR_INVALID_ARGUMENT, "UTF-8");
    REFUSED(speed, "f32", 2, NULL, PF_ERROR_INVALID_ARGUMENT, "flags");
    REFUSED(speed, "f32", 0, "{", PF_ERROR_INVALID_ARGUMENT, "JSON is not valid");
    REFUSED(speed, "f32", 0, "\"fast\"", PF_ERROR_WRONG_TYPE, "does not fit f32");
    REFUSED(speed, "f32", PF_FIELD_TRANSIENT, "1", PF_ERROR_INVALID_ARGUMENT, "no default");
    REFUSED(speed, "Bad", 0, NULL, PF_ERROR_CYCLE, "holds itself");
    REFUSED(hp, "i32", 0, NULL, PF_ERROR_CONFLICT, "appears twice");

    pf_field_def title = PF_FIELD(Stats, title, "string");
    const Stats with_pointer = {0, 0, (uintptr_t) "text"};
    FAILS(define_one(types, "Bad", title, &with_pointer), PF_ERROR_INVALID_ARGUMENT, "given as JSON");
    FAILS(define_one(types, "pf.Mine", title, NULL), PF_ERROR_INVALID_ARGUMENT, "are the library's");
    FAILS(define_one(types, "vec3", title, NULL), PF_ERROR_INVALID_ARGUMENT, "cannot name a type");
    FAILS(define_one(types, "Stats", title, NULL), PF_ERROR_CONFLICT, "redefine it to change it");
    title.offset = 0;
    FAILS(define_one(types, "Bad", title, NULL), PF_ERROR_INVALID_ARGUMENT, "overlap");
    title.offset = 12;
    FAILS(define_one(types, "Bad", title, NULL), PF_ERROR_INVALID_ARGUMENT, "past the struct");

    const pf_member_def members[] = {PF_MEMBER("huge", 256)};
    const pf_type_def wide = PF_ENUM(Wide, "u8", members);
    FAILS(pf_types_define(types, &wide, 1), PF_ERROR_INVALID_ARGUMENT, "does not fit u8");
    FAILS(pf_types_define(types, NULL, 1), PF_ERROR_INVALID_ARGUMENT, "`defs` is NULL");
    FAILS(pf_types_define(NULL, defs, 1), PF_ERROR_INVALID_ARGUMENT, "`types` is NULL");
    CHECK(pf_types_count(types) == before);
}

static void lent_text_outlives_a_change(pf_types *types) {
    const char *lent = field_at(types, "Stats", 0).default_json;
    pf_type_def def = defs[1];
    def.defaults = NULL;
    pf_report *report = NULL;
    OK(pf_types_redefine(types, &def, 1, &report));
    CHECK(report);
    pf_report_free(report);
    SAME_TEXT(field_at(types, "Stats", 0).default_json, "0");
    SAME_TEXT(lent, "100");
}

int main(void) {
    pf_types *types;
    OK(pf_types_create(&types));
    OK(pf_types_define(types, defs, COUNT(defs)));
    OK(pf_types_define(types, defs, COUNT(defs)));
    listing(types);
    refusals(types);
    layouts(types);
    lent_text_outlives_a_change(types);
    pf_types_free(types);
    pf_types_free(NULL);
    return 0;
}
