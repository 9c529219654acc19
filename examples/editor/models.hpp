// The GPU's copies of the project's meshes and materials, made when they are first drawn.
#pragma once

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>

#include "geometry.hpp"

struct Material {
    glm::vec4 color{0.7f, 0.7f, 0.7f, 1};
    glm::vec3 emissive{0};
    GLuint texture = 0;
    float alpha_cutoff = 0;
};

struct Primitive {
    GLuint vertex_array = 0;
    GLenum topology = GL_TRIANGLES;
    GLsizei index_count = 0;
    // Its material's asset has the mesh's source and this item.
    pf::Uuid material;
};

struct Mesh {
    std::vector<Primitive> primitives;
    Box bounds;
};

class Models {
public:
    explicit Models(pf::imgui::Workspace &workspace) : work_(workspace) {}
    Models(const Models &) = delete;
    ~Models() { clear(); }

    // What cannot be read is a message, once, and is then empty.
    const Mesh &mesh(const pf_asset &asset);
    const Material &material(const pf_asset &asset);
    const pf::Document &document(pf::Uuid model) { return load(model).document; }

    // Forgets everything, as after a model has been exported again.
    void clear();

private:
    struct Model {
        pf::Document document;
        std::vector<pf_asset> material_assets;
        std::map<pf::Uuid, Material> materials;
        std::map<pf::Uuid, Mesh> meshes;
    };

    Model &load(pf::Uuid id);
    Primitive upload(const Model &model, const pf::Mesh &mesh, uint32_t index, const pf_primitive &primitive);
    GLuint upload(const pf::Document &document, uint32_t image);

    pf::imgui::Workspace &work_;
    std::map<pf::Uuid, Model> models_;
    std::vector<GLuint> vertex_arrays_, buffers_, textures_;
};
