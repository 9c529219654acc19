// The editor's commands. layout.cpp draws its window.
#include "editor.hpp"

Editor::Editor(const std::filesystem::path &folder) : project_(folder) {
    panels_.show(project_.scene());
    panels_.say(project_.opening_warnings);
    const std::vector<std::string> scenes = project_.files({".scene"});
    if (!scenes.empty()) change_scene([this, first = scenes[0]] { panels_.say(project_.open_level(first)); });
}

void Editor::update() {
    if (project_.is_playing()) {
        const auto error = pf::attempt([&] { project_.step(ImGui::GetIO().DeltaTime, models_); });
        if (error) panels_.say(error->what(), true);
        if (error) toggle_play();
    }
    draw_menus();
    draw_panels();
    draw_unsaved_dialog();
    panels_.end_frame();
}

std::string Editor::title() const {
    return project_.level_name() + (project_.cache.list_unsaved().empty() ? "" : " *") + " - prefabric editor";
}

std::vector<Editor::Command> Editor::commands() {
    const int ctrl = GLFW_MOD_CONTROL;
    const auto new_scene = [this] {
        panels_.ask("The new scene's file", "new.scene", [this](const std::string &name) {
            guard_level([this, path = project_.free_level_path(name)] { project_.new_level(path); });
        });
    };
    const auto import = [this] {
        panels_.ask("The path of a glTF file", "", [this](const std::string &path) { import_model(path); });
    };
    const auto copy = [this] {
        panels_.run([this] {
            const pf::Buffer text = panels_.collection().copy_many(panels_.topmost());
            ImGui::SetClipboardText(std::string(text).c_str());
        });
    };
    const auto paste = [this] {
        panels_.edit("Paste", [this] {
            const char *text = ImGui::GetClipboardText();
            pf::Report warnings;
            const pf::Object beside = panels_.selection().empty() ? pf::Object() : panels_.selection().back().parent();
            panels_.select(panels_.collection().paste_many(text ? text : "", panels_.or_top(beside), &warnings));
            panels_.say(warnings);
        });
    };
    return {
        {"File", "New scene...", "Ctrl+N", GLFW_KEY_N, ctrl, new_scene},
        {"File", "Save all", "Ctrl+S", GLFW_KEY_S, ctrl, [this] { save(); }},
        {"File", "Import a model...", "Ctrl+I", GLFW_KEY_I, ctrl, import},
        {"File", "Reload changed files", "F5", GLFW_KEY_F5, 0, [this] { reload(); }},
        {"File", "Quit", "Ctrl+Q", GLFW_KEY_Q, ctrl, [this] { quit(); }},
        {"Edit", "Undo", "Ctrl+Z", GLFW_KEY_Z, ctrl, [this] { panels_.undo(); }},
        {"Edit", "Redo", "Ctrl+Y", GLFW_KEY_Y, ctrl, [this] { panels_.redo(); }},
        {"Edit", "Copy", "Ctrl+C", GLFW_KEY_C, ctrl, copy},
        {"Edit", "Paste", "Ctrl+V", GLFW_KEY_V, ctrl, paste},
        {"Edit", "Duplicate", "Ctrl+D", GLFW_KEY_D, ctrl, [this] { panels_.duplicate_selection(); }},
        {"Edit", "Delete", "Del", GLFW_KEY_DELETE, 0, [this] { panels_.delete_selection(); }},
        {"Edit", "Create an object", "Ins", GLFW_KEY_INSERT, 0, [this] { panels_.create_object(); }},
        {"View", "Move", "W", GLFW_KEY_W, 0, [this] { viewport_.tool = Tool::move; }},
        {"View", "Rotate", "E", GLFW_KEY_E, 0, [this] { viewport_.tool = Tool::rotate; }},
        {"View", "Scale", "R", GLFW_KEY_R, 0, [this] { viewport_.tool = Tool::scale; }},
        {"View", "Frame the selection", "F", GLFW_KEY_F, 0, [this] { viewport_.frame_selection(); }},
        {"View", "Back to the scene", "Ctrl+B", GLFW_KEY_B, ctrl, [this] { panels_.close_prefab(); }},
        {"View", "Play or stop", "Ctrl+P", GLFW_KEY_P, ctrl, [this] { toggle_play(); }},
    };
}

void Editor::press(int key, int modifiers) {
    // A text field keeps every key but that for saving.
    const bool is_typing = ImGui::GetIO().WantTextInput && !(key == GLFW_KEY_S && modifiers == GLFW_MOD_CONTROL);
    if (is_typing || after_saving_) return;
    for (const Command &command : commands()) {
        if (command.key == key && command.modifiers == modifiers) command.run();
    }
}

void Editor::save() {
    panels_.run([this] { panels_.say(project_.save()); });
}

void Editor::reload() {
    panels_.run([this] {
        const pf::Report news = project_.cache.reload();
        panels_.say(news);
        if (!news.empty()) models_.clear();
    });
}

void Editor::import_model(const std::string &path) {
    panels_.edit("Import", [this, path] {
        pf::Report warnings;
        const pf::Prefab model = project_.import_model(path, warnings);
        panels_.say(warnings);
        panels_.say("Imported " + model.key().str());
        panels_.open_prefab(model.id());
    });
}

void Editor::toggle_play() {
    change_scene([this] { project_.is_playing() ? project_.stop() : project_.play(); });
}

void Editor::change_scene(const std::function<void()> &change) {
    panels_.run([this, change] {
        panels_.show(pf::Collection());
        if (const auto error = pf::attempt(change)) panels_.say(error->what(), true);
        panels_.show(project_.scene());
    });
}

void Editor::quit() {
    panels_.run([this] { guard(project_.cache.list_unsaved(), [this] { has_quit_ = true; }); });
}

// Prefabs stay in the cache, with their changes, when the level is closed.
void Editor::guard_level(const std::function<void()> &change) {
    pf::Report unsaved;
    for (const pf::Entry &entry : project_.cache.list_unsaved()) {
        if (entry.kind == PF_ENTRY_SCENE) unsaved.push_back(entry);
    }
    guard(unsaved, [this, change] { change_scene(change); });
}

void Editor::guard(pf::Report unsaved, std::function<void()> action) {
    if (unsaved.empty()) return action();
    unsaved_ = std::move(unsaved);
    after_saving_ = std::move(action);
}
