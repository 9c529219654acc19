#include "handles.hpp"

namespace {

constexpr ImU32 colors[] = {IM_COL32(240, 85, 85, 255), IM_COL32(130, 220, 80, 255), IM_COL32(85, 150, 255, 255),
                            IM_COL32(235, 235, 235, 255)};
constexpr ImU32 hot_color = IM_COL32(255, 220, 70, 255);

float distance_to(glm::vec2 point, const std::vector<glm::vec2> &line) {
    float nearest = FLT_MAX;
    for (size_t at = 1; at < line.size(); at++) {
        const glm::vec2 from = line[at - 1], along = line[at] - from;
        const float share = glm::clamp(glm::dot(point - from, along) / (glm::dot(along, along) + 1e-6f), 0.0f, 1.0f);
        nearest = std::min(nearest, glm::distance(point, from + along * share));
    }
    return nearest;
}

void paint(Tool tool, const std::vector<glm::vec2> &line, ImU32 color) {
    if (line.size() < 2) return;
    ImDrawList &list = *ImGui::GetWindowDrawList();
    for (const glm::vec2 point : line) list.PathLineTo(to_imgui(point));
    list.PathStroke(color, 0, 2.5f);
    const glm::vec2 tip = line.back();
    if (tool == Tool::rotate) return;
    if (tool == Tool::scale || glm::distance(line[0], tip) < 1)
        return list.AddRectFilled(to_imgui(tip - 5.0f), to_imgui(tip + 5.0f), color, 2);
    const glm::vec2 along = glm::normalize(tip - line[0]) * 6.0f, across = {along.y, -along.x};
    list.AddTriangleFilled(to_imgui(tip + along * 2.0f), to_imgui(tip - across), to_imgui(tip + across), color);
}

// Rounds to a multiple of `step` while Ctrl is held.
float snapped(float value, float step) { return ImGui::GetIO().KeyCtrl ? std::round(value / step) * step : value; }

} // namespace

bool Handles::update(Tool tool, const Camera &camera) {
    if (!ImGui::IsItemActive() || work_.selection().empty()) held_.reset();
    if (work_.selection().empty()) return false;
    const glm::mat4 world = to_glm(work_.selection().back().world());
    pivot_ = world[3];
    length_ = glm::distance(camera.eye(), pivot_) * 70 / camera.size.y;
    for (int axis = 0; axis < 3 && !held_; axis++) {
        const bool is_local = tool == Tool::scale && glm::length(glm::vec3(world[axis])) > 0;
        axes_[axis] = is_local ? glm::normalize(glm::vec3(world[axis])) : glm::mat3(1)[axis];
    }

    std::optional<int> hot = held_;
    const int count = tool == Tool::rotate ? 3 : 4;
    for (int handle = 0; handle < count && !held_ && ImGui::IsItemHovered(); handle++) {
        if (distance_to(to_glm(ImGui::GetMousePos()), outline(tool, camera, handle)) < 9) hot = handle;
    }
    for (int handle = 0; handle < count; handle++)
        paint(tool, outline(tool, camera, handle), hot == handle ? hot_color : colors[handle]);

    if (held_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) follow(tool, camera);
    if (hot && ImGui::IsItemClicked(ImGuiMouseButton_Left)) {
        held_ = hot;
        first_pivot_ = pivot_;
        first_grip_ = grip(tool, camera).value_or(pivot_);
        starts_.clear();
        for (pf::Object object : work_.topmost())
            starts_.push_back({object, to_glm(object.world()), glm::make_vec3(object.transform().scale)});
    }
    return hot.has_value();
}

// A handle's line, in the window.
std::vector<glm::vec2> Handles::outline(Tool tool, const Camera &camera, int handle) const {
    std::vector<glm::vec3> offsets = {glm::vec3(0), handle == center ? glm::vec3(0) : axes_[handle]};
    if (tool == Tool::rotate) {
        offsets.clear();
        for (int step = 0; step <= 48; step++) {
            const float angle = glm::two_pi<float>() * static_cast<float>(step) / 48;
            offsets.push_back(axes_[(handle + 1) % 3] * std::cos(angle) + axes_[(handle + 2) % 3] * std::sin(angle));
        }
    }
    std::vector<glm::vec2> line;
    for (const glm::vec3 offset : offsets) {
        if (const auto point = camera.project(pivot_ + offset * length_)) line.push_back(*point);
    }
    return line;
}

// Where the pointer is on the plane that the held handle slides in.
std::optional<glm::vec3> Handles::grip(Tool tool, const Camera &camera) const {
    glm::vec3 normal = camera.eye() - first_pivot_;
    if (*held_ == center && tool == Tool::move) normal = {0, 1, 0};
    else if (tool == Tool::rotate) normal = axes_[*held_];
    else if (*held_ != center) normal -= axes_[*held_] * glm::dot(normal, axes_[*held_]);
    return camera.hit(to_glm(ImGui::GetMousePos()), first_pivot_, normal);
}

void Handles::follow(Tool tool, const Camera &camera) {
    const std::optional<glm::vec3> now = grip(tool, camera);
    if (!now) return;
    const glm::vec3 moved = *now - first_grip_, axis = *held_ == center ? glm::vec3(0, 1, 0) : axes_[*held_];
    if (tool == Tool::scale) {
        const float growth = snapped(glm::dot(moved, axis) / length_, 0.1f);
        const glm::vec3 factor =
            glm::pow(glm::vec3(2), growth * (*held_ == center ? glm::vec3(1) : glm::mat3(1)[*held_]));
        return work_.drag("Scale", [starts = starts_, factor] {
            for (const Start &start : starts) {
                const glm::vec3 scale = start.scale * factor;
                start.object.set_scale({scale.x, scale.y, scale.z});
            }
        });
    }
    const glm::vec3 on_ground = {snapped(moved.x, 0.5f), 0, snapped(moved.z, 0.5f)};
    glm::mat4 change =
        glm::translate(glm::mat4(1), *held_ == center ? on_ground : axis * snapped(glm::dot(moved, axis), 0.5f));
    if (tool == Tool::rotate) {
        const glm::vec3 from = first_grip_ - first_pivot_, to = *now - first_pivot_;
        const float angle =
            snapped(std::atan2(glm::dot(glm::cross(from, to), axis), glm::dot(from, to)), glm::radians(15.0f));
        change = glm::translate(glm::rotate(glm::translate(glm::mat4(1), first_pivot_), angle, axis), -first_pivot_);
    }
    work_.drag(tool == Tool::move ? "Move" : "Rotate", [starts = starts_, change] {
        for (const Start &start : starts) start.object.set_world(to_matrix(change * start.world));
    });
}
