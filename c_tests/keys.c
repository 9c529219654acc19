// Prefab keys, their bytes, and the rules for old saves.
#include "check.h"

static char text[64];

static void parts(void) {
    uint32_t equal;
    uint64_t hash, other;
    OK(pf_key_make("Prop", "crates:big", text, sizeof text, NULL));
    SAME_TEXT(text, "Prop:crates:big");
    OK(pf_key_type("Prop:crates:big", text, sizeof text, NULL));
    SAME_TEXT(text, "Prop");
    OK(pf_key_name("Prop:crates:big", text, sizeof text, NULL));
    SAME_TEXT(text, "crates:big");
    OK(pf_key_equal("Prop:a", "Prop:a", &equal));
    CHECK(equal == 1);
    OK(pf_key_equal("Prop:a", "Unit:a", &equal));
    CHECK(equal == 0);
    OK(pf_key_hash("Prop:foobar", &hash));
    OK(pf_key_hash("Unit:foobar", &other));
    CHECK(hash == UINT64_C(0x85944171f73967e8) && other == hash);

    FAILS(pf_key_make("a:b", "c", text, sizeof text, NULL), PF_ERROR_INVALID_ARGUMENT, "colon");
    FAILS(pf_key_hash("Prop", &hash), PF_ERROR_INVALID_ARGUMENT, "write it as Type:Name");
    FAILS(pf_key_hash("Prop:", &hash), PF_ERROR_INVALID_ARGUMENT, "cannot be empty");
    FAILS(pf_key_hash(NULL, &hash), PF_ERROR_INVALID_ARGUMENT, "`key` is NULL");
}

static void old_saves(void) {
    pf_key_rules *rules;
    char bytes[64] = {0};
    size_t size, used;
    OK(pf_key_to_bytes("A:bc", bytes, 5, &size));
    CHECK(size == 11 && memcmp(bytes, "\1\0\0\0A\0", 6) == 0);
    OK(pf_key_to_bytes("A:bc", bytes, sizeof bytes, &size));
    CHECK(memcmp(bytes, "\1\0\0\0A\2\0\0\0bc", 11) == 0);

    OK(pf_key_rules_create(10, 3, &rules));
    OK(pf_key_rules_rename_type(rules, 5, "ObjectGeometryPrefab", "StaticObjectPrefab"));
    OK(pf_key_to_bytes("ObjectGeometryPrefab:Rock", bytes, sizeof bytes, &size));
    OK(pf_key_rules_read(rules, 3, bytes, sizeof bytes, text, sizeof text, NULL, &used));
    SAME_TEXT(text, "StaticObjectPrefab:Rock");
    CHECK(used == size);
    OK(pf_key_rules_read(rules, 5, bytes, size, text, sizeof text, NULL, NULL));
    SAME_TEXT(text, "ObjectGeometryPrefab:Rock");
    for (size_t cut = 0; cut < size; cut++)
        FAILS(pf_key_rules_read(rules, 5, bytes, cut, text, sizeof text, NULL, NULL), PF_ERROR_DAMAGED, "truncated");
    FAILS(pf_key_rules_read(rules, 11, bytes, size, text, sizeof text, NULL, NULL), PF_ERROR_TOO_NEW, "version 11");

    const char legacy[] = "\30\0\0\0ObjectGeometryPrefab:a:b";
    OK(pf_key_rules_read(rules, 2, legacy, sizeof legacy, text, sizeof text, NULL, &used));
    SAME_TEXT(text, "StaticObjectPrefab:a:b");
    CHECK(used == 28);
    FAILS(pf_key_rules_read(rules, 2, bytes, size, text, sizeof text, NULL, NULL), PF_ERROR_DAMAGED,
          "not a prefab key");
    pf_key_rules_free(rules);
}

static const char *migrated(const pf_key_rules *rules, uint32_t saved, const char *key) {
    OK(pf_key_rules_migrate(rules, saved, key, text, sizeof text, NULL));
    return text;
}

static void version_order(void) {
    pf_key_rules *rules;
    FAILS(pf_key_rules_create(1, 2, &rules), PF_ERROR_INVALID_ARGUMENT, "after the current");
    OK(pf_key_rules_create(9, 0, &rules));
    OK(pf_key_rules_rename_type(rules, 6, "B", "C"));
    OK(pf_key_rules_rename_type(rules, 6, "C", "B"));
    OK(pf_key_rules_rename_key(rules, 6, "B:odd", "D:even"));
    OK(pf_key_rules_rename_type(rules, 4, "A", "B"));
    SAME_TEXT(migrated(rules, 3, "A:x"), "C:x");
    SAME_TEXT(migrated(rules, 4, "A:x"), "A:x");
    SAME_TEXT(migrated(rules, 5, "C:x"), "B:x");
    SAME_TEXT(migrated(rules, 3, "A:odd"), "D:even");
    FAILS(pf_key_rules_rename_type(rules, 10, "A", "B"), PF_ERROR_INVALID_ARGUMENT, "after the current");
    FAILS(pf_key_rules_migrate(rules, 10, "A:x", text, sizeof text, NULL), PF_ERROR_TOO_NEW, "version 10");
    pf_key_rules_free(rules);
}

int main(void) {
    parts();
    old_saves();
    version_order();
    return 0;
}
