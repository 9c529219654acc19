// Short ways to read a document, for the C tests.
#ifndef DOCUMENTS_H
#define DOCUMENTS_H

#include "check.h"

// Valid until the next call.
static inline const char *part_text(const pf_document *document, pf_part part, uint32_t index, pf_text_kind kind) {
    static char text[1024];
    OK(pf_document_text(document, part, index, kind, text, sizeof text, NULL));
    return text;
}

static inline pf_node node_at(const pf_document *document, uint32_t index) {
    pf_node node = PF_INIT(pf_node);
    OK(pf_document_node(document, index, &node));
    return node;
}

static inline pf_node plain_node(void) {
    pf_node node = PF_INIT(pf_node);
    OK(pf_node_defaults(&node));
    return node;
}

static inline pf_mesh_info mesh_info(const pf_mesh *mesh) {
    pf_mesh_info info = PF_INIT(pf_mesh_info);
    OK(pf_mesh_describe(mesh, &info));
    return info;
}

#endif
