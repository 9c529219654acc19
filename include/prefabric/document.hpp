// Documents: imported models.
#pragma once

#include "collection.hpp"
#include "mesh.hpp"

PF_NAMESPACE_BEGIN

// What its infos point at lasts as long as it does. A `scene` of PF_NO_INDEX is the default one.
class Document : public detail::Owner<pf_document, pf_document_free> {
public:
    using Owner::Owner;
    static Document load(Text path, const pf_document_options *options = nullptr, Report *report = nullptr) {
        return detail::made<Document>(report, pf_document_load, path, options);
    }
    static Document load_memory(std::string_view bytes, const pf_document_options *options = nullptr,
                                Report *report = nullptr) {
        return detail::made<Document>(report, pf_document_load_memory, bytes.data(), bytes.size(), options);
    }

    // Makes own objects of a scene. For instances, use Cache::import_document.
    Object instantiate(const Collection &into, Object parent = {}, uint32_t scene = PF_NO_INDEX) const {
        return {into.raw(), detail::result<pf_object>(pf_document_instantiate, raw(), scene, into.raw(), parent.raw())};
    }
    // Poses the first instantiation of this document at or below `object`, with runtime writes.
    void animate(uint32_t animation, float time, Object object) const {
        detail::call(pf_document_animate, raw(), animation, time, object.collection().raw(), object.raw());
    }

    // ---- Its parts

    uint32_t count(pf_part part) const { return pf_document_count(raw(), part); }
    std::string text(pf_part part, uint32_t index, pf_text_kind kind = PF_TEXT_NAME) const {
        return detail::text(pf_document_text, raw(), part, index, kind);
    }
    std::vector<pf_node> nodes() const { return parts<pf_node>(PF_PART_NODE, pf_document_node); }
    std::vector<pf_scene> scenes() const { return parts<pf_scene>(PF_PART_SCENE, pf_document_scene); }
    std::vector<pf_skin> skins() const { return parts<pf_skin>(PF_PART_SKIN, pf_document_skin); }
    std::vector<pf_camera> cameras() const { return parts<pf_camera>(PF_PART_CAMERA, pf_document_camera); }
    std::vector<pf_light> lights() const { return parts<pf_light>(PF_PART_LIGHT, pf_document_light); }
    std::vector<pf_material> materials() const { return parts<pf_material>(PF_PART_MATERIAL, pf_document_material); }
    std::vector<pf_animation> animations() const {
        return parts<pf_animation>(PF_PART_ANIMATION, pf_document_animation);
    }
    Mesh mesh(uint32_t index) const { return Mesh(detail::result<pf_mesh *>(pf_document_mesh, raw(), index)); }
    std::vector<uint8_t> read_image(uint32_t index) const {
        return detail::list<uint8_t>(pf_document_read_image, raw(), index);
    }

    std::vector<pf_stream> instance_streams(uint32_t node) const {
        uint32_t streams = detail::info<pf_node>(pf_document_node, raw(), node).instance_stream_count;
        return detail::infos<pf_stream>(streams, pf_document_instance_stream, raw(), node);
    }
    std::vector<float> read_instance_stream(uint32_t node, Text name) const {
        return detail::list<float>(pf_document_read_instance_stream, raw(), node, name);
    }

    std::vector<pf_channel> channels(uint32_t animation) const {
        uint32_t channel_count = detail::info<pf_animation>(pf_document_animation, raw(), animation).channel_count;
        return detail::infos<pf_channel>(channel_count, pf_document_channel, raw(), animation);
    }
    std::vector<float> sample(uint32_t animation, uint32_t channel, float time) const {
        return detail::list<float>(pf_document_sample_channel, raw(), animation, channel, time);
    }

private:
    template <class T, class Function> std::vector<T> parts(pf_part part, Function function) const {
        return detail::infos<T>(count(part), function, raw());
    }
};

PF_NAMESPACE_END
