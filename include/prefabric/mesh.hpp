// Meshes and their geometry.
#pragma once

#include "call.hpp"

PF_NAMESPACE_BEGIN

// A reference to a mesh. What its infos point at lasts as long as it does.
class Mesh : public detail::Owner<pf_mesh, pf_mesh_free> {
public:
    using Owner::Owner;
    // A mesh for a DocumentBuilder. Its geometry stays with you; name that with set_handle.
    static Mesh create(Text name = {}, Span<const float> weights = {}, Text extras = {}) {
        return Mesh(detail::result<pf_mesh *>(pf_mesh_create, name, extras, weights.data(), weights.size()));
    }

    pf_mesh_info info() const { return detail::info<pf_mesh_info>(pf_mesh_describe, raw()); }
    pf_bounds bounds() const { return detail::result<pf_bounds>(pf_mesh_bounds, raw()); }
    void set_handle(uint64_t handle) const { detail::call(pf_mesh_set_handle, raw(), handle); }
    std::string text(pf_text_kind kind = PF_TEXT_NAME) const { return detail::text(pf_mesh_text, raw(), kind); }

    std::vector<pf_primitive> primitives() const {
        return detail::infos<pf_primitive>(info().primitive_count, pf_mesh_primitive, raw());
    }
    std::vector<pf_stream> streams(uint32_t primitive) const {
        uint32_t count = detail::info<pf_primitive>(pf_mesh_primitive, raw(), primitive).stream_count;
        return detail::infos<pf_stream>(count, pf_mesh_stream, raw(), primitive);
    }
    std::vector<float> read_stream(uint32_t primitive, Text name, uint32_t morph_target = PF_NO_INDEX) const {
        return detail::list<float>(pf_mesh_read_stream, raw(), primitive, name, morph_target);
    }
    std::vector<uint32_t> read_indices(uint32_t primitive) const {
        return detail::list<uint32_t>(pf_mesh_read_indices, raw(), primitive);
    }
};

PF_NAMESPACE_END
