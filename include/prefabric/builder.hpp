// Building a document from a format that the host reads itself.
#pragma once

#include "document.hpp"

PF_NAMESPACE_BEGIN

// Each add returns the index of the new part. Start its struct with PF_INIT, or a node with default_node.
class DocumentBuilder : public detail::Owner<pf_document_builder, pf_document_builder_free> {
public:
    DocumentBuilder() : Owner(detail::result<pf_document_builder *>(pf_document_builder_create)) {}
    explicit DocumentBuilder(pf_document_builder *adopted) : Owner(adopted) {}

    static pf_node default_node() { return detail::info<pf_node>(pf_node_defaults); }

    uint32_t add(Text name, const pf_node &node) const { return added(pf_document_builder_add_node, name, &node); }
    uint32_t add(Text name, const pf_scene &scene) const { return added(pf_document_builder_add_scene, name, &scene); }
    uint32_t add(Text name, const pf_skin &skin) const { return added(pf_document_builder_add_skin, name, &skin); }
    uint32_t add(Text name, const pf_light &light) const { return added(pf_document_builder_add_light, name, &light); }
    uint32_t add(Text name, const pf_camera &camera) const {
        return added(pf_document_builder_add_camera, name, &camera);
    }
    uint32_t add(const Mesh &mesh) const { return added(pf_document_builder_add_mesh, mesh.raw()); }
    uint32_t add_animation(Text name, Span<const pf_channel> channels) const {
        return added(pf_document_builder_add_animation, name, channels.data(), channels.size());
    }
    void set_text(pf_part part, uint32_t index, pf_text_kind kind, Text text) const {
        detail::call(pf_document_builder_set_text, raw(), part, index, kind, text);
    }

    Document build(const pf_limits *limits = nullptr) const {
        return Document(detail::result<pf_document *>(pf_document_builder_build, raw(), limits));
    }

private:
    template <class Function, class... Args> uint32_t added(Function function, const Args &...args) const {
        return detail::result<uint32_t>(function, raw(), args...);
    }
};

PF_NAMESPACE_END
