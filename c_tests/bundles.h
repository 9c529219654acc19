// A component with a field of each kind that holds other values or names other files, for the C tests.
#ifndef BUNDLES_H
#define BUNDLES_H

#include "guards.h"
#include "retype.h"

// Gives the gun prefab a Bundle, and returns that.
static inline pf_component add_bundle(Guards cast) {
    const pf_field_def slot[] = {FIELD("count", "i32", "1"),  FIELD("link", "ref", NULL),
                                 FIELD("props", "bag", NULL), FIELD("effect", "any", NULL),
                                 FIELD("drop", "prefab", NULL), FIELD("links", "list<ref>", NULL)};
    const pf_field_def bundle[] = {FIELD("names", "list<string>", NULL), FIELD("slots", "list<Slot>", NULL),
                                   FIELD("props", "bag", NULL),          FIELD("effect", "any", NULL),
                                   FIELD("drop", "prefab", NULL),        FIELD("mesh", "asset", NULL)};
    const pf_type_def defs[] = {TYPE("Slot", slot), TYPE("Bundle", bundle)};
    OK(pf_types_define(cast.world.types, defs, COUNT(defs)));
    return add(inside(cast.gun), root_of(cast.gun), "Bundle");
}

static inline pf_component spawn_bundle(Guards cast) {
    return first(cast.scene, spawn(cast.gun, cast.scene, 0), "Bundle");
}

static inline const char *kind_at(const pf_collection *in, pf_component component, const char *path) {
    static char kind[64];
    OK(pf_field_kind(in, component, path, kind, sizeof kind, NULL));
    return kind;
}

// The strings of a list, joined without separators. It is valid until the next call.
static inline const char *joined(const pf_collection *in, pf_component component, const char *path) {
    static char text[64];
    pf_value items[16];
    size_t count;
    OK(pf_field_get_array(in, component, path, "string", items, sizeof *items, COUNT(items), &count));
    CHECK(count <= COUNT(items));
    text[0] = 0;
    for (size_t i = 0; i < count; i++) OK(pf_value_text(items[i], text + strlen(text), sizeof text - strlen(text), NULL));
    return text;
}

static inline void insert_name(const pf_collection *in, pf_component component, size_t index, const char *name) {
    char path[32];
    snprintf(path, sizeof path, "names[%u]", (unsigned)index);
    OK(pf_field_insert(in, component, "names", index));
    OK(pf_field_set_text(in, component, path, name));
}

#endif
