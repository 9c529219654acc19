#include "viewport.hpp"

namespace {

constexpr ImU32 selection_color = IM_COL32(255, 175, 60, 230);
constexpr size_t most_markers = 3000, most_boxes = 100;

} // namespace

void Viewport::update() {
    scene_camera_.corner = prefab_camera_.corner = to_glm(ImGui::GetCursorScreenPos());
    scene_camera_.size = prefab_camera_.size = glm::max(to_glm(ImGui::GetContentRegionAvail()), 10.0f);
    const ImGuiButtonFlags buttons =
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle;
    ImGui::InvisibleButton("viewport", to_imgui(camera().size), buttons);
    const pf::Uuid shown = work_.collection().id();
    if (std::exchange(work_.prefab() ? framed_prefab_ : framed_scene_, shown) != shown) frame_selection();
    navigate();

    const Sight sight(models_, work_.collection());
    paint_overlays(sight);
    const bool is_on_handle = handles_.update(tool, camera());
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) is_picking_ = !is_on_handle;
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) is_picking_ = false;
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(is_picking_, false)) pick(sight);
    accept_prefab();
}

void Viewport::render(pf::Collection scene) {
    renderer_.draw(Sight(models_, work_.collection()), camera());
    if (work_.prefab()) renderer_.draw(Sight(models_, scene), inset());
}

void Viewport::frame_selection() {
    Box box = work_.selection().empty() ? Sight(models_, work_.collection()).bounds() : Box();
    for (pf::Object top : work_.topmost()) {
        box.add(Sight(models_, work_.collection(), top).bounds(), glm::mat4(1));
        box.add(to_glm(top.world())[3]);
    }
    camera().frame(box, work_.prefab() || !work_.selection().empty());
}

Camera Viewport::inset() const {
    Camera small = scene_camera_;
    small.size = glm::ceil(prefab_camera_.size * 0.36f);
    small.corner = prefab_camera_.corner + prefab_camera_.size - small.size - 10.0f;
    return small;
}

void Viewport::navigate() {
    const ImGuiIO &io = ImGui::GetIO();
    Camera &view = camera();
    if (ImGui::IsItemHovered()) view.distance = glm::clamp(view.distance * std::pow(0.88f, io.MouseWheel), 0.01f, 1e5f);
    if (!ImGui::IsItemActive()) return;
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Middle) ||
        (ImGui::IsMouseDragging(ImGuiMouseButton_Right) && io.KeyShift)) {
        const glm::vec3 right = glm::normalize(glm::cross({0, 1, 0}, view.back())), up = glm::cross(view.back(), right);
        view.target += (up * io.MouseDelta.y - right * io.MouseDelta.x) * view.distance * 0.73f / view.size.y;
    } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Right)) {
        view.yaw -= io.MouseDelta.x * 0.008f;
        view.pitch = glm::clamp(view.pitch + io.MouseDelta.y * 0.008f, -1.5f, 1.5f);
    }
}

// A click takes the outermost instance. Each further one goes a level deeper, down to the mesh's own object.
void Viewport::pick(const Sight &sight) {
    const glm::vec2 pointer = to_glm(ImGui::GetMousePos());
    pf::Object hit = renderer_.pick(sight, camera(), pointer);
    float nearest = 6;
    for (const Sight::Marker &marker : sight.markers) {
        const float distance = glm::distance(camera().project(marker.position).value_or(glm::vec2(-100)), pointer);
        if (distance >= nearest) continue;
        nearest = distance;
        hit = marker.object;
    }
    std::vector<pf::Object> levels = {hit};
    for (pf::Object above = hit; above && (above.flags() & PF_OBJECT_MEMBER); above = above.parent()) {
        const bool is_root = above.flags() & (PF_OBJECT_INSTANCE_ROOT | PF_OBJECT_NESTED_ROOT);
        if (is_root && above != hit && above != work_.or_top({})) levels.push_back(above);
        if (above.flags() & PF_OBJECT_INSTANCE_ROOT) break;
    }
    if (hit && ImGui::GetIO().KeyCtrl) return work_.toggle(levels.back());
    const auto current =
        std::find_if(levels.begin(), levels.end(), [&](pf::Object it) { return work_.is_selected(it); });
    work_.select(hit ? std::vector{current == levels.begin() ? levels.back() : current[-1]}
                     : std::vector<pf::Object>());
}

void Viewport::accept_prefab() {
    if (!ImGui::BeginDragDropTarget()) return;
    if (const pf::Uuid prefab = pf::imgui::dropped_prefab()) {
        const glm::vec3 at = camera().hit(to_glm(ImGui::GetMousePos()), {0, 0, 0}, {0, 1, 0}).value_or(camera().target);
        work_.place(prefab, {}, pf::Vec3{std::round(at.x * 10) / 10, 0, std::round(at.z * 10) / 10});
    }
    ImGui::EndDragDropTarget();
}

void Viewport::paint_overlays(const Sight &sight) {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    for (size_t at = 0; at < std::min(sight.markers.size(), most_markers); at++) {
        const auto point = camera().project(sight.markers[at].position);
        if (point) list.AddNgonFilled(to_imgui(*point), 3, IM_COL32(255, 255, 255, 130), 4);
    }
    for (size_t at = 0; at < std::min(work_.selection().size(), most_boxes); at++) {
        const Box box = Sight(models_, work_.collection(), work_.selection()[at]).bounds();
        for (int edge = 0; edge < 24 && !box.is_empty(); edge++) {
            const int corner = edge / 3, axis = 1 << edge % 3;
            const auto from = camera().project(box.corner(corner)), to = camera().project(box.corner(corner | axis));
            if (from && to && !(corner & axis)) list.AddLine(to_imgui(*from), to_imgui(*to), selection_color);
        }
    }
    const char *hint = "Right drag: orbit    Middle drag: pan    F: frame";
    const glm::vec2 hint_end = camera().corner + to_glm(ImGui::CalcTextSize(hint)) + glm::vec2(16, 12);
    list.AddRectFilled(to_imgui(camera().corner), to_imgui(hint_end), IM_COL32(51, 57, 69, 200));
    list.AddText(to_imgui(camera().corner + glm::vec2(8, 6)), IM_COL32(255, 255, 255, 130), hint);
    if (!work_.prefab()) return;
    const Camera small = inset();
    list.AddRect(to_imgui(small.corner), to_imgui(small.corner + small.size), IM_COL32(0, 0, 0, 255), 0, 0, 2);
    list.AddText(to_imgui(small.corner + 6.0f), IM_COL32_WHITE, "The scene follows");
}
