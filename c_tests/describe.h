// Writes down all that a host can read of a collection, apart from handles and the wording of messages.
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "check.h"

static inline void describe_id(FILE *out, pf_uuid id) {
    char text[PF_UUID_TEXT_SIZE];
    OK(pf_uuid_format(id, text, sizeof text, NULL));
    fprintf(out, " %s", text);
}

static inline void describe_identity(FILE *out, const pf_collection *in, pf_handle handle) {
    pf_uuid id;
    pf_link link;
    OK(pf_handle_id(in, handle, &id));
    OK(pf_handle_link(in, handle, &link));
    describe_id(out, id);
    fputs(" from", out);
    describe_id(out, link.object_id);
    describe_id(out, link.resource_id);
}

static inline void describe_components(FILE *out, const pf_collection *in, pf_object object, int depth) {
    static char text[1 << 14];
    pf_component components[16];
    size_t count;
    OK(pf_object_components(in, object, NULL, components, COUNT(components), &count));
    for (size_t i = 0; i < count; i++) {
        OK(pf_component_type(in, components[i], text, sizeof text, NULL));
        fprintf(out, "%*s+ %s", depth, "", text);
        describe_identity(out, in, components[i]);
        pf_status status = pf_field_get_json(in, components[i], "", text, sizeof text, NULL);
        fprintf(out, " %s\n", status == PF_OK ? text : "of an unknown type");
    }
}

static inline void describe_children(FILE *out, const pf_collection *in, pf_object parent, int depth) {
    pf_object children[16];
    size_t count;
    OK(pf_object_children(in, parent, children, COUNT(children), &count));
    for (size_t i = 0; i < count; i++) {
        char name[256];
        float place[10];
        uint32_t flags, known = PF_OBJECT_VISIBLE | PF_OBJECT_INSTANCE_ROOT | PF_OBJECT_MEMBER | PF_OBJECT_PLACEHOLDER;
        pf_transform transform;
        OK(pf_object_name(in, children[i], name, sizeof name, NULL));
        OK(pf_object_flags(in, children[i], &flags));
        OK(pf_object_transform(in, children[i], &transform));
        memcpy(place, &transform, sizeof place);
        fprintf(out, "%*s%s", depth, "", name);
        describe_identity(out, in, children[i]);
        fprintf(out, " flags %u at", (unsigned)(flags & known));
        for (size_t axis = 0; axis < COUNT(place); axis++) fprintf(out, " %.9g", place[axis]);
        fputc('\n', out);
        describe_components(out, in, children[i], depth + 2);
        describe_children(out, in, children[i], depth + 2);
    }
}

// Frees the report.
static inline void describe_report(FILE *out, pf_report *report) {
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        fprintf(out, "entry %u", (unsigned)entry.kind);
        describe_id(out, entry.id);
        fprintf(out, " %u '%s'\n", (unsigned)entry.attribute, entry.path);
    }
    pf_report_free(report);
}

static inline void describe_uids(FILE *out, const pf_collection *scene) {
    pf_uids *uids;
    uint32_t all[16], max;
    size_t count;
    OK(pf_uids_attach(scene, &uids));
    OK(pf_uids_list(uids, all, COUNT(all), &count));
    OK(pf_uids_max(uids, &max));
    for (size_t i = 0; i < count; i++) {
        pf_handle entity;
        pf_uuid id = {{0}};
        OK(pf_uids_find_entity(uids, all[i], &entity));
        if (entity) OK(pf_handle_id(scene, entity, &id));
        fprintf(out, "uid %u of %u", (unsigned)all[i], (unsigned)max);
        describe_id(out, id);
        fputc('\n', out);
    }
    pf_uids_free(uids);
}

static inline void describe(const char *path, const pf_collection *scene) {
    FILE *out = fopen(path, "wb");
    pf_report *report;
    CHECK(out);
    describe_children(out, scene, 0, 0);
    OK(pf_override_list(scene, 0, &report));
    describe_report(out, report);
    OK(pf_orphan_list(scene, &report));
    describe_report(out, report);
    describe_uids(out, scene);
    CHECK(fclose(out) == 0);
}

#endif
