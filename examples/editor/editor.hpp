// The editor's window: its menus, its layout and its commands.
#pragma once

#include "project.hpp"
#include "viewport.hpp"

class Editor {
public:
    explicit Editor(const std::filesystem::path &folder);

    // Call these in each frame: before ImGui::Render, and before its result is drawn.
    void update();
    void render() { viewport_.render(project_.scene()); }

    // A GLFW key, with its modifiers.
    void press(int key, int modifiers);
    void reload();
    void quit();
    bool has_quit() const { return has_quit_; }
    std::string title() const;

private:
    struct Command {
        const char *menu, *label, *shortcut;
        int key, modifiers;
        std::function<void()> run;
    };

    std::vector<Command> commands();
    void draw_menus();
    void draw_file_lists();
    void draw_toolbar();
    void draw_panels();
    void draw_status();
    void draw_unsaved_dialog();

    void save();
    void import_model(const std::string &path);
    void toggle_play();
    // Runs what replaces the scene, with the panels off it meanwhile.
    void change_scene(const std::function<void()> &change);
    // Asks first if `unsaved` has anything.
    void guard(pf::Report unsaved, std::function<void()> action);
    void guard_level(const std::function<void()> &change);

    Project project_;
    pf::imgui::Panels panels_{project_.cache};
    Models models_{panels_};
    Viewport viewport_{panels_, models_};
    pf::Report unsaved_;
    std::function<void()> after_saving_;
    std::vector<std::string> listed_files_;
    size_t messages_seen_ = 0;
    double last_message_time_ = 0;
    bool has_quit_ = false;
};
