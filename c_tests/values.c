// Value handles: making them, reading them, and how long they live.
#include "check.h"

typedef struct { uint8_t count; pf_value name; uint64_t owner; uint64_t cache; } Item;

static const pf_field_def fields[] = {PF_FIELD(Item, count, "u8"), PF_FIELD(Item, name, "string"),
                                      PF_FIELD(Item, owner, "ref"),
                                      PF_FIELD_WITH(Item, cache, "u64", PF_FIELD_TRANSIENT, NULL)};
static char text[256];

static void strings(void) {
    pf_value first, second;
    size_t length;
    OK(pf_value_from_text("h\xC3\xA9", &first));
    OK(pf_value_from_text("h\xC3\xA9", &second));
    CHECK(first != 0 && first == second);
    OK(pf_value_retain(first));
    OK(pf_value_release(first));
    OK(pf_value_release(first));
    OK(pf_value_text(first, text, 3, &length));
    CHECK(strcmp(text, "h") == 0 && length == 3);
    OK(pf_value_release(first));
    FAILS(pf_value_text(first, text, sizeof text, NULL), PF_ERROR_BAD_HANDLE, "not a live value handle");
    FAILS(pf_value_retain(first), PF_ERROR_BAD_HANDLE, "not a live value handle");
    OK(pf_value_from_text("", &first));
    CHECK(first == 0);
    OK(pf_value_text(0, text, sizeof text, NULL));
    SAME_TEXT(text, "");
    OK(pf_value_release(0));
    FAILS(pf_value_from_text("\xFF", &first), PF_ERROR_INVALID_ARGUMENT, "UTF-8");
    FAILS(pf_value_from_text("a", NULL), PF_ERROR_INVALID_ARGUMENT, "`value` is NULL");
}

static void arrays(pf_types *types) {
    Item items[2], read[2] = {{0}, {0}};
    pf_value name, array, twin;
    size_t count;
    OK(pf_value_from_text("sword", &name));
    memset(items, 0xAB, sizeof items);
    for (int i = 0; i < 2; i++) items[i].count = 3, items[i].name = name, items[i].owner = UINT64_MAX - i;
    OK(pf_value_from_array(types, "Item", items, sizeof(Item), 2, &array));
    OK(pf_value_release(name));
    FAILS(pf_value_release(name), PF_ERROR_BAD_HANDLE, "more often");

    OK(pf_value_array(types, array, "Item", read, sizeof(Item), 1, &count));
    CHECK(count == 2 && read[0].count == 3 && read[0].cache == 0 && read[1].count == 0);
    OK(pf_value_array(types, array, "Item", read, sizeof(Item), 2, NULL));
    CHECK(read[1].owner == UINT64_MAX - 1);
    OK(pf_value_text(read[1].name, text, sizeof text, NULL));
    SAME_TEXT(text, "sword");
    OK(pf_value_from_array(types, "Item", read, sizeof(Item), 2, &twin));
    CHECK(twin == array);
    OK(pf_value_release(twin));
    OK(pf_value_kind(array, text, sizeof text, NULL));
    SAME_TEXT(text, "array<Item>");
    OK(pf_value_array(types, 0, "Item", NULL, sizeof(Item), 0, &count));
    CHECK(count == 0);

    FAILS(pf_value_json(types, array, "list<Item>", text, sizeof text, NULL), PF_ERROR_REFUSED, "reference");
    FAILS(pf_value_text(array, text, sizeof text, NULL), PF_ERROR_WRONG_TYPE, "does not hold string");
    FAILS(pf_value_array(types, array, "i32", read, 4, 2, NULL), PF_ERROR_WRONG_TYPE, "does not hold array<i32>");
    FAILS(pf_value_array(types, array, "Item", read, 4, 2, NULL), PF_ERROR_WRONG_TYPE, "not 4");
    FAILS(pf_value_from_array(types, "string", &array, 8, 1, &twin), PF_ERROR_WRONG_TYPE, "does not hold string");
    FAILS(pf_value_from_array(types, "i32", items, 4, SIZE_MAX, &twin), PF_ERROR_LIMIT, "elements of i32");
    FAILS(pf_value_from_array(types, "i32", NULL, 4, 1, &twin), PF_ERROR_INVALID_ARGUMENT, "`elements` is NULL");
    OK(pf_value_release(array));
    FAILS(pf_value_from_array(types, "Item", items, sizeof(Item), 2, &twin), PF_ERROR_BAD_HANDLE, "field \"name\"");
}

static void json(pf_types *types) {
    const char *bag = "{\"big\": {\"$kind\": \"u64\", \"value\": 18446744073709551615}, "
                      "\"path\": {\"$kind\": \"array<vec2>\", \"value\": [[0.1, {\"$float\": \"inf\"}]]}}";
    pf_value value;
    OK(pf_value_from_json(types, "bag", bag, &value));
    OK(pf_value_json(types, value, "bag", text, sizeof text, NULL));
    SAME_TEXT(text, bag);
    FAILS(pf_value_json(types, value, "any", text, sizeof text, NULL), PF_ERROR_WRONG_TYPE, "does not hold any");
    OK(pf_value_release(value));

    FAILS(pf_value_from_json(types, "i32", "1", &value), PF_ERROR_WRONG_TYPE, "not i32");
    FAILS(pf_value_from_json(types, "array<u8>", "[256]", &value), PF_ERROR_WRONG_TYPE, "256 does not fit u8");
    FAILS(pf_value_from_json(types, "array<Item>", "[{\"cuont\": 1}]", &value), PF_ERROR_NOT_FOUND, "cuont");
    FAILS(pf_value_from_json(types, "array<u8>", "[1,", &value), PF_ERROR_INVALID_ARGUMENT, "not valid");
    FAILS(pf_value_from_json(types, "array<ref>", "[{\"$ref\": \"00000000-0000-4000-8000-000000000001\"}]", &value),
          PF_ERROR_REFUSED, "reference");
}

static void instanced_structs(pf_types *types) {
    Item item = {4, 0, 0, 0}, read;
    pf_transform transform;
    pf_value value, twin;
    OK(pf_value_from_struct(types, "Item", &item, sizeof item, &value));
    OK(pf_value_from_json(types, "any", "{\"$kind\": \"Item\", \"value\": {\"count\": 4}}", &twin));
    CHECK(value == twin);
    OK(pf_value_release(twin));
    OK(pf_value_struct(types, value, "Item", &read, sizeof read));
    CHECK(read.count == 4);
    FAILS(pf_value_struct(types, value, "pf.Transform", &transform, sizeof transform), PF_ERROR_WRONG_TYPE, "not hold");
    FAILS(pf_value_struct(types, 0, "Item", &read, sizeof read), PF_ERROR_WRONG_TYPE, "does not hold Item");
    FAILS(pf_value_struct(types, (uintptr_t)&item, "Item", &read, sizeof read), PF_ERROR_BAD_HANDLE, "not a live");

    const pf_type_def changed = PF_STRUCT(Item, fields, &item);
    OK(pf_types_redefine(types, &changed, 1, NULL));
    FAILS(pf_value_struct(types, value, "Item", &read, sizeof read), PF_ERROR_WRONG_TYPE, "before Item changed");
    FAILS(pf_value_json(types, value, "any", text, sizeof text, NULL), PF_ERROR_WRONG_TYPE, "before Item changed");
    OK(pf_value_release(value));
}

int main(void) {
    const pf_type_def def = PF_STRUCT(Item, fields, NULL);
    pf_types *types;
    OK(pf_types_create(&types));
    OK(pf_types_define(types, &def, 1));
    strings();
    arrays(types);
    json(types);
    instanced_structs(types);
    pf_types_free(types);
    return 0;
}
