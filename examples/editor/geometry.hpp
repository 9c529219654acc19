// The camera, and what turns the library's plain structs into glm's.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "prefabric_imgui.hpp"

namespace pf = prefabric;

inline glm::mat4 to_glm(const pf_matrix &matrix) { return glm::make_mat4(matrix.m); }
inline glm::vec2 to_glm(ImVec2 point) { return {point.x, point.y}; }
inline ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }

inline pf_matrix to_matrix(const glm::mat4 &matrix) {
    pf_matrix plain;
    std::copy_n(glm::value_ptr(matrix), 16, plain.m);
    return plain;
}

struct Box {
    glm::vec3 least{FLT_MAX}, most{-FLT_MAX};

    bool is_empty() const { return least.x > most.x; }
    glm::vec3 corner(int bits) const { return glm::mix(least, most, glm::bvec3(bits & 1, bits & 2, bits & 4)); }
    void add(glm::vec3 point) {
        least = glm::min(least, point);
        most = glm::max(most, point);
    }
    void add(const Box &box, const glm::mat4 &world) {
        for (int bits = 0; bits < 8 && !box.is_empty(); bits++) add(world * glm::vec4(box.corner(bits), 1));
    }
};

// It orbits a target, and draws into a rectangle of the window.
struct Camera {
    glm::vec3 target{0};
    float yaw = 0.45f, pitch = 0.42f, distance = 10;
    glm::vec2 corner{0}, size{1};

    glm::vec3 back() const {
        return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
    }
    glm::vec3 eye() const { return target + back() * distance; }
    glm::mat4 matrix() const {
        return glm::perspective(0.7f, size.x / size.y, distance / 100, distance * 100) *
               glm::lookAt(eye(), target, {0, 1, 0});
    }

    // It goes into a large scene, and stands back from a small one.
    void frame(const Box &box, bool shows_all) {
        if (box.is_empty()) return;
        target = (box.least + box.most) / 2.0f;
        const float across = std::max(glm::distance(box.least, box.most), 0.5f);
        distance = shows_all ? across * 1.8f : std::max(across * 0.85f, std::min(across * 1.8f, 12.0f));
    }

    // Where a point is in the window, unless it is behind the camera.
    std::optional<glm::vec2> project(glm::vec3 point) const {
        const glm::vec4 clip = matrix() * glm::vec4(point, 1);
        if (!(clip.w > 0)) return {};
        return corner + size * (glm::vec2(clip.x, -clip.y) / clip.w + 1.0f) / 2.0f;
    }

    // Where the ray through a point of the window meets a plane.
    std::optional<glm::vec3> hit(glm::vec2 pointer, glm::vec3 on_plane, glm::vec3 normal) const {
        const glm::vec2 at = (pointer - corner) / size * 2.0f - 1.0f;
        const glm::vec4 ahead = glm::inverse(matrix()) * glm::vec4(at.x, -at.y, 0.98f, 1);
        const glm::vec3 ray = glm::normalize(glm::vec3(ahead) / ahead.w - eye());
        const float length = glm::dot(on_plane - eye(), normal) / glm::dot(ray, normal);
        if (!(length > 0 && length < distance * 100)) return {};
        return eye() + ray * length;
    }
};
