// The editor's window: menus, a toolbar, the panels around the viewport, and a status line.
#include "editor.hpp"

namespace {

using Tabs = std::initializer_list<std::pair<const char *, std::function<void()>>>;

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoBringToFrontOnFocus;

void pane(const char *name, ImVec2 corner, ImVec2 size, const std::function<void()> &draw, ImGuiWindowFlags flags = 0) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    if (ImGui::Begin(name, nullptr, fixed | flags)) draw();
    ImGui::End();
}

void tabbed_pane(ImVec2 corner, ImVec2 size, Tabs tabs) {
    pane(tabs.begin()->first, corner, size, [&] {
        if (!ImGui::BeginTabBar("tabs")) return;
        for (const auto &[name, draw] : tabs) {
            if (!ImGui::BeginTabItem(name)) continue;
            ImGui::BeginChild("content");
            draw();
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
        ImGui::EndTabBar();
    });
}

bool toggle_button(const char *label, bool is_on) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(is_on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    const bool is_clicked = ImGui::Button(label, {ImGui::GetFontSize() * 4.4f, 0});
    ImGui::PopStyleColor();
    ImGui::SameLine();
    return is_clicked;
}

} // namespace

void Editor::draw_menus() {
    if (!ImGui::BeginMainMenuBar()) return;
    for (const std::string_view menu : {"File", "Edit", "View"}) {
        if (!ImGui::BeginMenu(menu.data())) continue;
        if (menu == "File") draw_file_lists();
        for (const Command &command : commands()) {
            if (command.menu == menu && ImGui::MenuItem(command.label, command.shortcut)) command.run();
        }
        ImGui::EndMenu();
    }
    ImGui::EndMainMenuBar();
}

void Editor::draw_file_lists() {
    const auto choose = [&](const char *label, std::initializer_list<std::string_view> endings) {
        std::string chosen;
        if (!ImGui::BeginMenu(label)) return chosen;
        if (ImGui::IsWindowAppearing()) listed_files_ = project_.files(endings);
        if (listed_files_.empty()) ImGui::TextDisabled("The project has none.");
        for (const std::string &name : listed_files_) {
            if (pf::imgui::choice(name)) chosen = name;
        }
        ImGui::EndMenu();
        return chosen;
    };
    if (const std::string scene = choose("Open a scene", {".scene"}); !scene.empty())
        guard_level([this, scene] { panels_.say(project_.open_level(scene)); });
    if (const std::string model = choose("Import from the project", {".gltf", ".glb"}); !model.empty())
        import_model(model);
}

void Editor::draw_panels() {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float em = ImGui::GetFontSize(), top = ImGui::GetFrameHeight(),
                bar = top + 2 * ImGui::GetStyle().WindowPadding.y;
    const float left = std::floor(std::min(em * 20, window.x / 4)), right = std::floor(std::min(em * 24, window.x / 3));
    const float middle = window.x - left - right, bottom = window.y - bar, shelf = std::floor(bottom * 0.76f);
    const float split = std::floor(bottom * 0.6f);
    tabbed_pane({0, top}, {left, split - top}, {{"Hierarchy", [&] { panels_.hierarchy(); }}});
    tabbed_pane({0, split}, {left, bottom - split}, {{"Prefabs", [&] { panels_.prefabs(); }}});
    tabbed_pane({left + middle, top}, {right, bottom - top}, {{"Inspector", [&] { panels_.inspector(); }}});
    tabbed_pane({left, shelf}, {middle, bottom - shelf},
                {{"Overrides", [&] { panels_.overrides(); }},
                 {"Orphans", [&] { panels_.orphans(); }},
                 {"History", [&] { panels_.history(); }},
                 {"Messages", [&] { panels_.messages(); }}});
    pane("Toolbar", {left, top}, {middle, bar}, [&] { draw_toolbar(); });
    pane("Status", {0, bottom}, {window.x, bar}, [&] { draw_status(); });
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    pane(
        "Viewport", {left, top + bar}, {middle, shelf - top - bar}, [&] { viewport_.update(); },
        ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
}

void Editor::draw_toolbar() {
    if (toggle_button("Move", viewport_.tool == Tool::move)) viewport_.tool = Tool::move;
    if (toggle_button("Rotate", viewport_.tool == Tool::rotate)) viewport_.tool = Tool::rotate;
    if (toggle_button("Scale", viewport_.tool == Tool::scale)) viewport_.tool = Tool::scale;
    ImGui::Dummy({ImGui::GetFontSize(), 0});
    ImGui::SameLine();
    if (toggle_button(project_.is_playing() ? "Stop" : "Play", project_.is_playing())) toggle_play();
    if (panels_.prefab()) {
        if (toggle_button("Back", false)) panels_.close_prefab();
        ImGui::Text("Editing %s", panels_.prefab().key().str().c_str());
    } else {
        ImGui::TextDisabled("%s",
                            project_.is_playing() ? "Playing a copy of the level" : project_.level_name().c_str());
    }
}

// A new message shows here for a while, and stays in the Messages panel.
void Editor::draw_status() {
    const std::vector<pf::imgui::Message> &log = panels_.log();
    if (std::exchange(messages_seen_, log.size()) != log.size()) last_message_time_ = ImGui::GetTime();
    ImGui::AlignTextToFramePadding();
    if (!log.empty() && ImGui::GetTime() < last_message_time_ + 12) {
        const ImVec4 color = log.back().is_error ? ImVec4(1, 0.47f, 0.43f, 1) : ImGui::GetStyleColorVec4(ImGuiCol_Text);
        return ImGui::TextColored(color, "%s", log.back().text.c_str());
    }
    const size_t unsaved = project_.cache.list_unsaved().size();
    if (unsaved == 0) ImGui::TextDisabled("Everything is saved.");
    else ImGui::TextDisabled("Unsaved files: %zu", unsaved);
}

void Editor::draw_unsaved_dialog() {
    if (after_saving_ && !ImGui::IsPopupOpen("Unsaved changes")) ImGui::OpenPopup("Unsaved changes");
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({ImGui::GetFontSize() * 28, ImGui::GetFontSize() * 12});
    if (!ImGui::BeginPopupModal("Unsaved changes", nullptr, ImGuiWindowFlags_NoResize)) return;
    ImGui::BeginChild("files", {0, -ImGui::GetFrameHeightWithSpacing()});
    ImGui::TextUnformatted("These have changes that are not saved:");
    for (const pf::Entry &entry : unsaved_)
        ImGui::BulletText("%s", (entry.kind == PF_ENTRY_SCENE ? project_.level_name() : entry.path).c_str());
    ImGui::EndChild();
    const bool saves = toggle_button("Save", true), discards = toggle_button("Discard", false);
    // A save that fails ends the action with a message, and nothing is closed.
    if (saves || discards) {
        panels_.run([this, saves, then = after_saving_] {
            if (saves) panels_.say(project_.save());
            then();
        });
    }
    if (toggle_button("Cancel", false) || saves || discards) {
        after_saving_ = {};
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}
