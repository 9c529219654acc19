#include "models.hpp"

#include <numeric>

#include <stb_image.h>

Models::Model &Models::load(pf::Uuid id) {
    const auto [known, is_new] = models_.try_emplace(id);
    Model &model = known->second;
    if (!is_new || !id) return model;
    const auto error = pf::attempt([&] {
        const pf::Prefab prefab = work_.load(id);
        model.document = prefab.document();
        model.material_assets = prefab.assets(PF_PART_MATERIAL);
        std::map<uint32_t, GLuint> images = {{PF_NO_INDEX, 0}};
        size_t index = 0;
        for (const pf_material &source : model.document.materials()) {
            const uint32_t image = source.base_color_image;
            if (!images.count(image)) images[image] = upload(model.document, image);
            // Nothing is sorted, so what is blended is only cut out.
            const float cutoff = source.flags & PF_MATERIAL_BLENDED ? 0.1f : source.alpha_cutoff;
            const Material material = {glm::make_vec4(source.base_color), glm::make_vec3(source.emissive),
                                       images[image], cutoff};
            model.materials[model.material_assets.at(index++).item] = material;
        }
    });
    if (error) work_.say(error->what(), true);
    return model;
}

const Material &Models::material(const pf_asset &asset) { return load(asset.source).materials[asset.item]; }

const Mesh &Models::mesh(const pf_asset &asset) {
    Model &model = load(asset.source);
    const auto [known, is_new] = model.meshes.try_emplace(asset.item);
    Mesh &uploaded = known->second;
    if (!is_new || !model.document) return uploaded;
    const auto error = pf::attempt([&] {
        const pf::Mesh source = work_.cache().mesh(asset);
        const pf_bounds bounds = source.bounds();
        uploaded.bounds = {glm::make_vec3(bounds.least), glm::make_vec3(bounds.most)};
        uint32_t index = 0;
        for (const pf_primitive &primitive : source.primitives())
            uploaded.primitives.push_back(upload(model, source, index++, primitive));
    });
    if (error) work_.say(error->what(), true);
    return uploaded;
}

Primitive Models::upload(const Model &model, const pf::Mesh &mesh, uint32_t index, const pf_primitive &primitive) {
    Primitive uploaded;
    glGenVertexArrays(1, &uploaded.vertex_array);
    glBindVertexArray(vertex_arrays_.emplace_back(uploaded.vertex_array));
    const auto fill_buffer = [&](GLenum target, const auto &numbers) {
        glGenBuffers(1, &buffers_.emplace_back());
        glBindBuffer(target, buffers_.back());
        glBufferData(target, static_cast<GLsizeiptr>(numbers.size() * sizeof numbers[0]), numbers.data(),
                     GL_STATIC_DRAW);
    };
    // In the order of the vertex shader's inputs.
    const std::string inputs[] = {"POSITION", "NORMAL", "TEXCOORD_0", "JOINTS_0", "WEIGHTS_0"};
    for (const pf_stream &stream : mesh.streams(index)) {
        const auto input = static_cast<GLuint>(std::find(inputs, std::end(inputs), stream.name) - inputs);
        if (input == std::size(inputs) || stream.morph_target != PF_NO_INDEX) continue;
        fill_buffer(GL_ARRAY_BUFFER, mesh.read_stream(index, stream.name));
        glVertexAttribPointer(input, static_cast<GLint>(stream.components), GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(input);
    }
    std::vector<uint32_t> indices = mesh.read_indices(index);
    if (indices.empty()) {
        indices.resize(primitive.vertex_count);
        std::iota(indices.begin(), indices.end(), 0);
    }
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    uploaded.topology = primitive.topology;
    uploaded.index_count = static_cast<GLsizei>(indices.size());
    if (primitive.material < model.material_assets.size())
        uploaded.material = model.material_assets[primitive.material].item;
    return uploaded;
}

GLuint Models::upload(const pf::Document &document, uint32_t image) {
    std::vector<uint8_t> file;
    const auto error = pf::attempt([&] { file = document.read_image(image); });
    int width = 0, height = 0;
    stbi_uc *pixels = stbi_load_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr, 4);
    if (!pixels) {
        work_.say(error ? error->what() : "An image cannot be decoded: " + std::string(stbi_failure_reason()), true);
        return 0;
    }
    glGenTextures(1, &textures_.emplace_back());
    glBindTexture(GL_TEXTURE_2D, textures_.back());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
    stbi_image_free(pixels);
    return textures_.back();
}

void Models::clear() {
    glDeleteVertexArrays(static_cast<GLsizei>(vertex_arrays_.size()), vertex_arrays_.data());
    glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
    glDeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
    vertex_arrays_ = buffers_ = textures_ = {};
    models_.clear();
}
