// Versions and renames, and the types file that carries them.
#include "check.h"

#define FIELD(name, kind, json) {sizeof(pf_field_def), 0, name, kind, 0, 0, json}
#define INT(name) FIELD(name, "i32", NULL)
#define LIST(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define FIELDS(...) LIST(pf_field_def, __VA_ARGS__)
#define RENAMES(...) LIST(pf_rename_def, __VA_ARGS__)
#define NO_RENAMES NULL, 0
#define TYPE(name, version, fields, renames) \
    {sizeof(pf_type_def), version, name, 0, 0, fields, NULL, NULL, NULL, 0, renames, NULL, 0, NULL, 0}
#define REDEFINE(types, ...) OK(pf_types_redefine(types, LIST(pf_type_def, __VA_ARGS__), NULL))
#define DEFINE(types, ...) OK(pf_types_define(types, LIST(pf_type_def, __VA_ARGS__)))
#define HEAD "{\"prefabric\": \"types\", \"format\": 1, \"types\": [\n"

static pf_types *fresh(void) {
    pf_types *types;
    OK(pf_types_create(&types));
    return types;
}

// Valid until the next call.
static const char *saved(const pf_types *types) {
    static char text[4096];
    pf_buffer *buffer;
    OK(pf_types_save_memory(types, &buffer));
    snprintf(text, sizeof text, "%.*s", (int)pf_buffer_size(buffer), (const char *)pf_buffer_data(buffer));
    pf_buffer_free(buffer);
    return text;
}

static pf_status load(pf_types *types, const char *text) {
    return pf_types_load_memory(types, text, strlen(text), NULL, NULL);
}

// Leaves the registry in game.types, and goes on with one that knows only that file.
static pf_types *through_a_file(pf_types *types) {
    char before[4096];
    strcpy(before, saved(types));
    OK(pf_types_save(types, "game.types"));
    OK(pf_types_load(types, "game.types", NULL, NULL));
    SAME_TEXT(saved(types), before);
    pf_types_free(types);
    types = fresh();
    OK(pf_types_load(types, "game.types", NULL, NULL));
    SAME_TEXT(saved(types), before);
    return types;
}

// What an old value is today, as its type and fields.
static const char *today(const pf_types *types, const char *type, int version, const char *fields) {
    static char result[600];
    char json[256], kind[64];
    pf_value value;
    snprintf(json, sizeof json, "{\"$kind\": \"%s\", \"$version\": %d, \"value\": %s}", type, version, fields);
    OK(pf_value_from_json(types, "any", json, &value));
    OK(pf_value_kind(value, kind, sizeof kind, NULL));
    OK(pf_value_json(types, value, "any", json, sizeof json, NULL));
    OK(pf_value_release(value));
    json[strlen(json) - 1] = 0;
    snprintf(result, sizeof result, "%s %s", kind, strstr(json, "\"value\": ") + 9);
    return result;
}

static void chains(void) {
    const pf_type_def last =
        TYPE("S", 0, FIELDS(INT("a"), INT("c")), RENAMES(PF_RENAME("a", "b", 0), PF_RENAME("b", "c", 0)));
    pf_types *types = fresh();
    DEFINE(types, TYPE("S", 0, FIELDS(INT("a")), NO_RENAMES));
    REDEFINE(types, TYPE("S", 0, FIELDS(INT("b")), RENAMES(PF_RENAME("a", "b", 0))));
    REDEFINE(types, last);
    DEFINE(types, last);
    types = through_a_file(types);
    DEFINE(types, last);
    SAME_TEXT(today(types, "S", 1, "{\"a\": 5}"), "S {\"a\": 0, \"c\": 5}");
    SAME_TEXT(today(types, "S", 2, "{\"b\": 5}"), "S {\"a\": 0, \"c\": 5}");
    SAME_TEXT(today(types, "S", 3, "{\"a\": 5}"), "S {\"a\": 5, \"c\": 0}");
    pf_rename_def rename = PF_INIT(pf_rename_def);
    OK(pf_types_rename_at(types, "S", 1, &rename));
    CHECK(rename.version == 3 && strcmp(rename.from, "b") == 0 && strcmp(rename.to, "c") == 0);
    pf_type_def again = last;
    again.version = 2;
    FAILS(pf_types_redefine(types, &again, 1, NULL), PF_ERROR_CONFLICT, "needs at least 3");
    pf_types_free(types);

    // Defined before the file is loaded, the renames get their real dates from it.
    const uint32_t versions[] = {0, 3, 4};
    for (size_t i = 0; i < COUNT(versions); i++) {
        again.version = versions[i];
        types = fresh();
        DEFINE(types, again);
        OK(pf_types_load(types, "game.types", NULL, NULL));
        DEFINE(types, again);
        SAME_TEXT(today(types, "S", 1, "{\"a\": 5}"), "S {\"a\": 0, \"c\": 5}");
        SAME_TEXT(today(types, "S", 3, "{\"a\": 5, \"c\": 6}"), "S {\"a\": 5, \"c\": 6}");
        pf_types_free(types);
    }
}

static void swaps(void) {
    const pf_type_def swapped[] = {
        TYPE("S", 0, FIELDS(INT("x"), INT("y")), RENAMES(PF_RENAME("x", "y", 0), PF_RENAME("y", "x", 0))),
        TYPE("A", 0, FIELDS(INT("b")), RENAMES(PF_RENAME("B", NULL, 0))),
        TYPE("B", 0, FIELDS(INT("a")), RENAMES(PF_RENAME("A", NULL, 0)))};
    pf_types *types = fresh();
    DEFINE(types, TYPE("S", 0, FIELDS(INT("x"), INT("y")), NO_RENAMES), TYPE("A", 0, FIELDS(INT("a")), NO_RENAMES),
           TYPE("B", 0, FIELDS(INT("b")), NO_RENAMES));
    OK(pf_types_redefine(types, swapped, COUNT(swapped), NULL));
    types = through_a_file(types);
    OK(pf_types_define(types, swapped, COUNT(swapped)));
    SAME_TEXT(today(types, "S", 1, "{\"x\": 1, \"y\": 2}"), "S {\"x\": 2, \"y\": 1}");
    SAME_TEXT(today(types, "A", 1, "{\"a\": 1}"), "B {\"a\": 1}");
    SAME_TEXT(today(types, "A", 2, "{\"b\": 1}"), "A {\"b\": 1}");
    pf_types_free(types);
}

static void reused_type_names(void) {
    for (uint32_t date = 0; date <= 2; date += 2) {
        const pf_type_def both[] = {TYPE("B", 0, FIELDS(INT("old")), RENAMES(PF_RENAME("A", NULL, date))),
                                    TYPE("A", 0, FIELDS(INT("new")), NO_RENAMES)};
        pf_types *types = fresh();
        OK(pf_types_define(types, both, COUNT(both)));
        OK(pf_types_define(types, both, COUNT(both)));
        REDEFINE(types, TYPE("C", 0, FIELDS(INT("new")), RENAMES(PF_RENAME("A", NULL, 0))));
        pf_types_free(through_a_file(types));

        types = fresh();
        DEFINE(types, TYPE("A", 0, FIELDS(INT("old")), NO_RENAMES),
               TYPE("H", 0, FIELDS(FIELD("h", "A", NULL)), NO_RENAMES));
        OK(pf_types_load(types, "game.types", NULL, NULL));
        SAME_TEXT(today(types, "A", 1, "{\"old\": 1}"), "B {\"old\": 1}");
        SAME_TEXT(today(types, "A", 2, "{\"new\": 1}"), "C {\"new\": 1}");
        SAME_TEXT(today(types, "H", 1, "{}"), "H {\"h\": {\"old\": 0}}");
        pf_types_free(types);
    }
}

static void defaults_follow_their_types(void) {
    const pf_type_def renamed =
        TYPE("B", 0, FIELDS(INT("y")), RENAMES(PF_RENAME("A", NULL, 0), PF_RENAME("x", "y", 0)));
    const pf_type_def holder = TYPE("H", 0,
                                    FIELDS(FIELD("in", "B", "{\"y\": 1}"),
                                           FIELD("open", "any", "{\"$kind\": \"B\", \"value\": {\"y\": 3}}")),
                                    NO_RENAMES);
    pf_types *types = fresh();
    DEFINE(types, TYPE("A", 0, FIELDS(INT("x"), INT("gone")), NO_RENAMES),
           TYPE("H", 0,
                FIELDS(FIELD("in", "A", "{\"x\": 1, \"gone\": 2}"),
                       FIELD("open", "any", "{\"$kind\": \"A\", \"value\": {\"x\": 3}}")),
                NO_RENAMES));
    OK(pf_types_save(types, "old.types"));
    REDEFINE(types, renamed);
    types = through_a_file(types);
    DEFINE(types, holder);
    pf_types_free(types);

    types = fresh();
    DEFINE(types, renamed);
    OK(pf_types_load(types, "old.types", NULL, NULL));
    DEFINE(types, holder);
    pf_types_free(types);
}

static void running_code_keeps_its_layout(void) {
    pf_types *types = fresh();
    DEFINE(types, TYPE("S", 0, FIELDS(INT("a"), INT("b")), NO_RENAMES));
    OK(load(types, HEAD "{\"name\": \"H\", \"version\": 1, \"size\": 4, "
                        "\"fields\": [{\"name\": \"s\", \"kind\": \"S\", \"offset\": 0}]}, "
                        "{\"name\": \"S\", \"version\": 1, \"fields\": [{\"name\": \"a\", \"kind\": \"i32\"}]}]}"));
    SAME_TEXT(today(types, "H", 1, "{}"), "H {\"s\": {\"a\": 0, \"b\": 0}}");
    OK(load(types, HEAD "{\"name\": \"S\", \"version\": 2, \"fields\": [{\"name\": \"z\", \"kind\": \"i32\"}]}]}"));
    SAME_TEXT(today(types, "S", 2, "{}"), "S {\"z\": 0}");
    pf_types_free(types);
}

static void text_form(void) {
    typedef struct { uint64_t mask; } Flags;
    const pf_member_def members[] = {PF_MEMBER("all", UINT64_MAX)};
    const pf_field_def fields[] = {PF_FIELD_WITH(Flags, mask, "Mask", 0, "\"all\"")};
    pf_types *types = fresh();
    DEFINE(types, PF_ENUM(Mask, "u64", members), PF_STRUCT(Flags, fields, NULL));
    const char *text = "{\n  \"prefabric\": \"types\",\n  \"format\": 1,\n  \"types\": [\n    {\n"
                       "      \"name\": \"Flags\",\n      \"version\": 1,\n      \"size\": 8,\n      \"align\": 8,\n"
                       "      \"fields\": [\n"
                       "        {\"name\": \"mask\", \"kind\": \"Mask\", \"offset\": 0, \"default\": \"all\"}\n"
                       "      ]\n    },\n    {\n      \"name\": \"Mask\",\n      \"version\": 1,\n"
                       "      \"enum\": \"u64\",\n      \"members\": [\n"
                       "        {\"name\": \"all\", \"value\": 18446744073709551615}\n      ]\n    }\n  ]\n}\n";
    SAME_TEXT(saved(types), text);
    pf_types_free(types);

    char narrow[1024] = "\xEF\xBB\xBF", wide[2048] = "\xFF\xFE";
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '\n') narrow[3 + length++] = '\r';
        narrow[3 + length++] = *at;
    }
    for (size_t i = 0; i < length; i++) wide[2 + 2 * i] = narrow[3 + i];
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        types = fresh();
        OK(pf_types_load_memory(types, is_wide ? wide : narrow, is_wide ? 2 + 2 * length : 3 + length, NULL, NULL));
        SAME_TEXT(saved(types), text);
        pf_types_free(types);
    }

    types = fresh();
    size_t before = pf_types_count(types);
    for (size_t cut = 0; cut < strlen(text) - 1; cut++)
        FAILS(pf_types_load_memory(types, text, cut, NULL, NULL), PF_ERROR_DAMAGED, "line ");
    FAILS(load(types, "{\"prefabric\": \"types\", \"format\": 99, \"new\": 1}"), PF_ERROR_TOO_NEW, "format 99");
    FAILS(load(types, "{\"prefabric\": \"scene\", \"format\": 1}"), PF_ERROR_DAMAGED, "not a types file");
    FAILS(load(types, HEAD "{\"nmae\": 1}]}"), PF_ERROR_DAMAGED, "line 2: unknown field `nmae`");
    FAILS(load(types, HEAD "{\"name\": \"pf.Visible\", \"version\": 9}]}"), PF_ERROR_DAMAGED, "the library's");
    FAILS(load(types, HEAD "{\"name\": \"A\", \"version\": 1},\n{\"name\": \"A\", \"version\": 1}]}"), PF_ERROR_DAMAGED,
          "line 3: type \"A\" appears twice");
    write_text("merged.types", HEAD "<<<<<<< ours\n");
    FAILS(pf_types_load(types, "merged.types", NULL, NULL), PF_ERROR_DAMAGED,
          "merged.types\": line 2: it holds a merge");
    FAILS(pf_types_load(types, "absent.types", NULL, NULL), PF_ERROR_NOT_FOUND, "absent.types");
    FAILS(pf_types_save(types, "absent/game.types"), PF_ERROR_NOT_FOUND, "cannot write");
    pf_limits limits = PF_INIT(pf_limits);
    limits.file_bytes = 10;
    FAILS(pf_types_load_memory(types, text, strlen(text), &limits, NULL), PF_ERROR_LIMIT, "file size limit");
    CHECK(pf_types_count(types) == before);
    pf_types_free(types);
}

int main(void) {
    chains();
    swaps();
    reused_type_names();
    defaults_follow_their_types();
    running_code_keeps_its_layout();
    text_form();
    return 0;
}
