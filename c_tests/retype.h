// Short ways to describe types that have no C struct, and to read the report of a type change.
#ifndef RETYPE_H
#define RETYPE_H

#include "scene.h"

#define FIELD(name, kind, default_json) {sizeof(pf_field_def), 0, name, kind, 0, 0, default_json}

static inline pf_type_def laid_out(const char *name, const pf_field_def *fields, size_t count) {
    pf_type_def def = PF_INIT(pf_type_def);
    def.name = name;
    def.fields = fields;
    def.field_count = count;
    return def;
}

static inline pf_type_def with_renames(pf_type_def def, const pf_rename_def *renames, size_t count) {
    def.renames = renames;
    def.rename_count = count;
    return def;
}

#define TYPE(name, fields) laid_out(name, fields, COUNT(fields))
#define RENAMED(def, renames) with_renames(def, renames, COUNT(renames))

static inline void redefine(const pf_types *types, pf_type_def def) { OK(pf_types_redefine(types, &def, 1, NULL)); }

static inline void set_json(const pf_collection *in, pf_component component, const char *path, const char *json) {
    OK(pf_field_set_json(in, component, path, json));
}

// A component on a new root object.
static inline pf_component holder(const pf_collection *in, const char *name, const char *type) {
    return add(in, create(in, 0, name), type);
}

static inline pf_handle ref_at(const pf_collection *in, pf_component component, const char *path) {
    pf_handle target;
    OK(pf_field_get(in, component, path, "ref", &target, sizeof target));
    return target;
}

// How many values of "Type/field" met this outcome.
static inline uint32_t tallied(const pf_report *report, pf_entry_kind kind, const char *path) {
    uint32_t count = 0;
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        if (entry.kind == kind && strcmp(entry.path, path) == 0) count += entry.count;
    }
    return count;
}

#endif
