// Short ways to bring models into scenes, for the C tests.
#ifndef MODELS_H
#define MODELS_H

#include "documents.h"
#include "scene.h"

// A document from the top-level properties of a glTF file, written with ' for ".
static inline pf_document *model(const char *properties) {
    char text[4096];
    pf_document *document;
    CHECK(snprintf(text, sizeof text, "{'asset':{'version':'2.0'},%s}", properties) < (int)sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    OK(pf_document_load_memory(text, strlen(text), NULL, &document, NULL));
    return document;
}

static inline pf_object place(const pf_document *document, const pf_collection *in, pf_object parent) {
    pf_object root;
    OK(pf_document_instantiate(document, PF_NO_INDEX, in, parent, &root));
    return root;
}

// Frees the document.
static inline pf_prefab *import(World world, pf_document *document, const char *key) {
    pf_prefab *prefab;
    OK(pf_prefab_import(world.cache, document, PF_NO_INDEX, key, &prefab, NULL));
    pf_document_free(document);
    return prefab;
}

// Frees the document. The report is valid until the next call.
static inline const pf_report *reimport(const pf_prefab *prefab, pf_document *document) {
    static pf_report *report;
    pf_report_free(report);
    OK(pf_prefab_reimport(prefab, document, PF_NO_INDEX, NULL, &report));
    pf_document_free(document);
    return report;
}

// Reads the object's first component of a type into a struct.
#define READ(in, object, type, into) OK(pf_component_get(in, first(in, object, type), type, &(into), sizeof(into)))

static inline const char *field_of(const pf_collection *in, pf_object object, const char *type, const char *path) {
    return json_of(in, first(in, object, type), path);
}

static inline pf_object child(const pf_collection *in, pf_object parent, size_t index) {
    pf_object children[16];
    size_t count;
    OK(pf_object_children(in, parent, children, COUNT(children), &count));
    CHECK(index < count && count <= COUNT(children));
    return children[index];
}

static inline pf_transform local(const pf_collection *in, pf_object object) {
    pf_transform transform;
    OK(pf_object_transform(in, object, &transform));
    return transform;
}

static inline pf_matrix world_of(const pf_collection *in, pf_object object) {
    pf_matrix matrix;
    OK(pf_object_world(in, object, &matrix));
    return matrix;
}

static inline void move_to_x(const pf_collection *in, pf_object object, float x) {
    const float translation[3] = {x, 0, 0};
    OK(pf_object_set_translation(in, object, translation));
}

static inline int shown(const pf_collection *in, pf_object object) {
    uint32_t is_shown;
    OK(pf_object_is_shown(in, object, &is_shown));
    return (int)is_shown;
}

static inline int unsaved(const pf_collection *in) {
    uint32_t is_unsaved;
    OK(pf_collection_is_unsaved(in, &is_unsaved));
    return (int)is_unsaved;
}

// The matrix of one joint of a skinned object.
static inline pf_matrix joint_matrix(const pf_collection *in, pf_object object, size_t joint) {
    pf_matrix matrices[8];
    size_t count;
    OK(pf_component_joint_matrices(in, first(in, object, "pf.Skin"), matrices, COUNT(matrices), &count));
    CHECK(joint < count && count <= COUNT(matrices));
    return matrices[joint];
}

// The first `count` weights of an object, which has exactly that many, are these.
static inline int has_weights(const pf_collection *in, pf_object object, size_t count, float a, float b, float c) {
    float weights[3] = {0}, wanted[3] = {a, b, c};
    size_t found;
    OK(pf_field_get_array(in, first(in, object, "pf.Morph"), "weights", "f32", weights, sizeof(float), 3, &found));
    return found == count && memcmp(weights, wanted, sizeof wanted) == 0;
}

#endif
