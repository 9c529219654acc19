// The handles that move, rotate and scale the selection.
#pragma once

#include "geometry.hpp"

enum class Tool { move, rotate, scale };

class Handles {
public:
    explicit Handles(pf::imgui::Workspace &workspace) : work_(workspace) {}

    // Call it just after the viewport's ImGui item. Returns whether a handle has the pointer.
    bool update(Tool tool, const Camera &camera);

private:
    struct Start {
        pf::Object object;
        glm::mat4 world;
        glm::vec3 scale;
    };

    // A handle is one of three axes, or this: it moves along the ground, or scales on all axes.
    static constexpr int center = 3;

    std::vector<glm::vec2> outline(Tool tool, const Camera &camera, int handle) const;
    std::optional<glm::vec3> grip(Tool tool, const Camera &camera) const;
    void follow(Tool tool, const Camera &camera);

    pf::imgui::Workspace &work_;
    glm::vec3 pivot_{0}, axes_[3] = {};
    float length_ = 1;
    std::optional<int> held_;
    std::vector<Start> starts_;
    glm::vec3 first_grip_{0}, first_pivot_{0};
};
