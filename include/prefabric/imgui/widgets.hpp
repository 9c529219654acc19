// Small widgets for users' text, in which "%" and "##" must mean nothing.
#pragma once

#include <cctype>
#include <cfloat>
#include <functional>

#include <imgui.h>

#include "../../prefabric.hpp"

PF_NAMESPACE_BEGIN
namespace imgui {

// The types of what the panels let you drag: an Object, and the Uuid of a prefab.
inline constexpr const char *object_payload = "prefabric.object";
inline constexpr const char *prefab_payload = "prefabric.prefab";

// Inside ImGui::BeginDragDropTarget, these two give what has been dropped in this frame, or zero.
inline Uuid dropped_prefab(ImGuiDragDropFlags flags = 0) {
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload(prefab_payload, flags);
    return payload ? *static_cast<const Uuid *>(payload->Data) : Uuid();
}

inline Object dropped_object(ImGuiDragDropFlags flags = 0) {
    Object dropped;
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload(object_payload, flags);
    if (payload) std::memcpy(&dropped, payload->Data, sizeof dropped); // ImGui does not align a payload.
    return dropped;
}

namespace internal {

inline constexpr ImU32 instance_color = IM_COL32(110, 175, 255, 255);
inline constexpr ImU32 member_color = IM_COL32(165, 195, 230, 255);
inline constexpr ImU32 override_color = IM_COL32(255, 190, 90, 255);
inline constexpr ImU32 added_color = IM_COL32(130, 215, 140, 255);
inline constexpr ImU32 error_color = IM_COL32(255, 120, 110, 255);

inline ImU32 plain_color() { return ImGui::GetColorU32(ImGuiCol_Text); }
inline ImU32 dim_color() { return ImGui::GetColorU32(ImGuiCol_Text, 0.55f); }

inline std::string one_line(std::string text) {
    std::replace_if(text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
}

inline bool matches(std::string_view text, std::string_view wanted) {
    const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return wanted.empty() || std::search(text.begin(), text.end(), wanted.begin(), wanted.end(), same) != text.end();
}

inline void text(const std::string &shown, ImU32 color = plain_color()) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(one_line(shown).c_str());
    ImGui::PopStyleColor();
}

inline void wrapped_text(const std::string &shown, ImU32 color = plain_color()) {
    ImGui::PushTextWrapPos(0);
    text(shown, color);
    ImGui::PopTextWrapPos();
}

inline void tooltip(const std::string &shown) {
    if (!shown.empty() && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", shown.c_str());
}

// Draws over other items, and returns where the text ends.
inline ImVec2 paint(ImVec2 at, const std::string &shown, ImU32 color) {
    const std::string line = one_line(shown);
    ImGui::GetWindowDrawList()->AddText(at, color, line.c_str());
    return {at.x + ImGui::CalcTextSize(line.c_str()).x, at.y};
}

// A Selectable. Push an ID around it if two may have the same text.
inline bool choice(const std::string &shown, bool is_selected = false, ImU32 color = plain_color()) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImGui::Dummy(ImGui::CalcTextSize(one_line(shown).c_str()));
    ImGui::SetCursorScreenPos(start);
    ImGui::PushID(shown.c_str());
    const bool is_chosen = ImGui::Selectable("##choice", is_selected);
    ImGui::PopID();
    paint(start, shown, color);
    return is_chosen;
}

inline void paint_arrow(ImVec2 at, bool is_open) {
    const float size = ImGui::GetFontSize(), r = size * 0.24f, x = at.x + size / 2, y = at.y + size / 2;
    ImDrawList &list = *ImGui::GetWindowDrawList();
    if (is_open) list.AddTriangleFilled({x - r, y - r / 2}, {x + r, y - r / 2}, {x, y + r}, dim_color());
    else list.AddTriangleFilled({x - r / 2, y - r}, {x + r, y}, {x - r / 2, y + r}, dim_color());
}

inline bool input_text(const char *id, std::string &value, const char *hint = "", ImGuiInputTextFlags flags = 0) {
    const auto resize = [](ImGuiInputTextCallbackData *data) {
        std::string &grown = *static_cast<std::string *>(data->UserData);
        grown.resize(static_cast<size_t>(data->BufTextLen));
        data->Buf = grown.data();
        return 0;
    };
    flags |= ImGuiInputTextFlags_CallbackResize;
    return ImGui::InputTextWithHint(id, hint, value.data(), value.capacity() + 1, flags, resize, &value);
}

inline bool search_box(std::string &wanted) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    return input_text("##search", wanted, "Search");
}

// Draws the rows that are in sight, which must all be of one height.
template <class Draw> void visible_rows(size_t count, Draw draw) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++) {
            ImGui::PushID(row);
            draw(static_cast<size_t>(row));
            ImGui::PopID();
        }
    }
}

// A searchable list inside a popup. One serves all popups, since only one is open.
class Picker {
public:
    struct Option {
        std::string label, value;
    };
    using Options = std::vector<Option>;

    // `list` is called when the popup opens. Enter picks the first match, and Escape closes the popup.
    std::optional<std::string> draw(const std::function<Options()> &list, const char *hint = "Search") {
        const bool is_new = ImGui::IsWindowAppearing();
        if (is_new) {
            wanted_.clear();
            options_.clear();
            (void)attempt([&] { options_ = list(); });
            ImGui::SetKeyboardFocusHere();
        }
        const std::string before = wanted_;
        ImGui::SetNextItemWidth(-FLT_MIN);
        const bool is_entered = input_text("##search", wanted_, hint, ImGuiInputTextFlags_EnterReturnsTrue);
        const bool is_left = ImGui::IsItemDeactivated() && !ImGui::IsAnyMouseDown();
        if (ImGui::IsItemEdited() || wanted_ != before || is_new) {
            found_.clear();
            for (const Option &option : options_) {
                if (matches(option.label, wanted_)) found_.push_back(&option);
            }
        }
        std::optional<std::string> picked;
        if (is_entered && !found_.empty()) picked = found_[0]->value;
        ImGui::BeginChild("options", {ImGui::GetFontSize() * 20, ImGui::GetFontSize() * 14});
        visible_rows(found_.size(), [&](size_t row) {
            if (choice(found_[row]->label)) picked = found_[row]->value;
        });
        ImGui::EndChild();
        if (picked || is_left) ImGui::CloseCurrentPopup();
        return picked;
    }

    // A combo box that shows `current`.
    std::optional<std::string> combo(const std::string &current, ImU32 color, const std::function<Options()> &list) {
        const ImVec2 start = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
        const float end = start.x + ImGui::CalcItemWidth() - ImGui::GetFrameHeight();
        std::optional<std::string> picked;
        if (ImGui::BeginCombo("##pick", "", ImGuiComboFlags_HeightLargest)) {
            picked = draw(list);
            ImGui::EndCombo();
        }
        ImGui::PushClipRect(start, {end, start.y + ImGui::GetFrameHeight()}, true);
        paint({start.x + padding.x, start.y + padding.y}, current, color);
        ImGui::PopClipRect();
        return picked;
    }

private:
    Options options_;
    std::vector<const Option *> found_;
    std::string wanted_;
};

} // namespace internal

using internal::choice;

} // namespace imgui
PF_NAMESPACE_END
