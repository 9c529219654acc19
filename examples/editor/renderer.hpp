// Draws a collection with OpenGL 3.3, and finds the object under the pointer.
#pragma once

#include "models.hpp"

// What there is to see of a collection in one frame.
struct Sight {
    struct Item {
        pf::Object object;
        glm::mat4 world;
        pf_asset asset;
        const Mesh *mesh;
        std::vector<pf_matrix> joints;
        std::vector<pf_material_component> materials;
    };
    struct Marker {
        pf::Object object;
        glm::vec3 position;
    };

    std::vector<Item> items;
    // The objects that have no mesh, and are no part of a model.
    std::vector<Marker> markers;

    // Of a whole collection or, unless `top` is null, of that subtree.
    Sight(Models &models, pf::Collection in, pf::Object top = {});
    Box bounds() const;
};

class Renderer {
public:
    explicit Renderer(Models &models);

    void draw(const Sight &sight, const Camera &camera);
    pf::Object pick(const Sight &sight, const Camera &camera, glm::vec2 pointer);

private:
    void draw_grid(const Camera &camera);
    void draw_item(const Sight::Item &item);
    void set_view(const glm::mat4 &view, glm::vec4 flat_color);
    GLint uniform(const char *name) const { return glGetUniformLocation(program_, name); }

    Models &models_;
    GLuint program_, grid_ = 0, joints_ = 0, picking_ = 0;
};
