// What the panels share with each other and with your own tools: what is open, the selection, and a queue of edits.
#pragma once

#include <unordered_set>

#include "widgets.hpp"

PF_NAMESPACE_BEGIN
namespace imgui {

struct Message {
    std::string text;
    bool is_error = false;
};

class Workspace {
public:
    using Action = std::function<void()>;

    // The cache must outlive this. For undo, give it a history limit.
    explicit Workspace(const Cache &project) : cache_(project) {}
    Workspace(const Workspace &) = delete;
    Workspace &operator=(const Workspace &) = delete;

    const Cache &cache() const { return cache_; }

    // ---- What is open. Call these between frames, or from `run`.

    // The scene must stay alive until you show another, or an empty Collection.
    void show(Collection scene) {
        scene_ = scene;
        open(Prefab());
    }
    // Shows the inside of a prefab in place of the scene. A null one goes back to the scene.
    void open(Prefab opened) {
        end_drag();
        select({});
        prefab_ = std::move(opened);
        changes_++;
    }
    const Prefab &prefab() const { return prefab_; }
    Collection collection() const { return prefab_ ? prefab_.collection() : scene_; }

    // A number that changes whenever a list made from the collection may be out of date. It stands still in a drag.
    uint64_t revision() {
        const uint64_t now = collection() && !drag_ ? collection().revision() : seen_;
        if (std::exchange(seen_, now) != now) {
            changes_++;
            const auto gone = [](Object object) { return !object.alive(); };
            std::vector<Object> alive = selection_;
            alive.erase(std::remove_if(alive.begin(), alive.end(), gone), alive.end());
            if (alive.size() != selection_.size()) select(std::move(alive));
        }
        return changes_;
    }

    // ---- The selection

    const std::vector<Object> &selection() { return revision(), selection_; }
    bool is_selected(Object object) const { return selected_.count(object) != 0; }
    // A number that changes with the selection.
    uint64_t selection_revision() const { return selections_; }
    void select(std::vector<Object> objects) {
        selection_ = std::move(objects);
        selected_ = {selection_.begin(), selection_.end()};
        selections_++;
    }
    void toggle(Object object) {
        std::vector<Object> next = selection_;
        if (is_selected(object)) next.erase(std::find(next.begin(), next.end(), object));
        else next.push_back(object);
        select(std::move(next));
    }
    // The selected objects that lie under no other selected one.
    std::vector<Object> topmost() {
        std::vector<Object> tops;
        for (Object object : selection()) {
            Object above = object.parent();
            while (above && !is_selected(above)) above = above.parent();
            if (!above) tops.push_back(object);
        }
        return tops;
    }

    // ---- Changes. They wait for end_frame, so that no panel draws half of one. A refusal becomes a message.

    // One undo step, which is made whole or not at all.
    void edit(std::string name, Action action) {
        run([this, name = std::move(name), action = std::move(action)] {
            Transaction step(cache_, name);
            action();
            step.commit();
        });
    }
    // As edit, but the calls made while one ImGui item stays active are one step.
    void drag(std::string name, Action action) {
        queue_.push_back([this, name = std::move(name), action = std::move(action)] {
            if (!drag_) drag_.emplace(cache_, name);
            Transaction frame(cache_);
            action();
            frame.commit();
            drag_->propagate();
        });
    }
    // For what must not be in a transaction: undo, saving, reloading and opening.
    void run(Action action) {
        queue_.push_back([this, action = std::move(action)] {
            end_drag();
            action();
            changes_++;
        });
    }
    // Asks for a line of text in a dialog, and runs `then` unless that is cancelled.
    void ask(std::string question, std::string suggestion, std::function<void(const std::string &)> then) {
        question_ = {std::move(question), std::move(suggestion), std::move(then), true};
    }

    // Asks in a dialog whether to go on.
    void confirm(std::string question, Action then) {
        ask(std::move(question), "", [then = std::move(then)](const std::string &) { then(); });
        question_.takes_text = false;
    }

    // Call it once a frame, after the panels and before ImGui::Render.
    void end_frame() {
        draw_question();
        while (!queue_.empty()) {
            for (const Action &action : std::exchange(queue_, {})) report_failure(attempt(action));
        }
        if (!ImGui::IsAnyItemActive()) end_drag();
    }

    // ---- Messages

    const std::vector<Message> &log() const { return log_; }
    void clear_log() { log_.clear(); }
    void say(std::string text, bool is_error = false) {
        const bool repeats_in_drag = drag_ && !log_.empty() && log_.back().text == text;
        if (!repeats_in_drag) log_.push_back({std::move(text), is_error});
    }
    // Says what a report has for people, without its maps of UUIDs.
    void say(const Report &report) {
        for (const Entry &entry : report) {
            const bool is_match = entry.kind >= PF_ENTRY_MATCHED_BY_MAPPING && entry.kind < PF_ENTRY_PART_ADDED;
            if (entry.kind != PF_ENTRY_ID_MAPPED && !is_match) say(entry.message, entry.kind == PF_ENTRY_FILE_FAILED);
        }
    }

    // ---- The commands of the panels' menus, for your own menus and shortcuts

    void undo(size_t steps = 1) { step(&Cache::undo, steps); }
    void redo(size_t steps = 1) { step(&Cache::redo, steps); }
    void delete_selection() {
        edit("Delete", [this] {
            std::vector<pf_object> all;
            for (Object object : selection()) all.push_back(object.raw());
            collection().destroy(all);
        });
    }
    void duplicate_selection() { edit("Duplicate", [this] { select(collection().duplicate_many(topmost())); }); }
    // A null `parent` means among a scene's roots, or under a prefab's root.
    void create_object(Object parent = {}) {
        edit("Create object", [this, parent] { select({collection().create("Object", or_top(parent))}); });
    }
    void place(Uuid placed, Object parent = {}, std::optional<Vec3> at = {}) {
        edit("Place prefab", [this, placed, parent, at] {
            const Object root = collection().instantiate(load(placed), or_top(parent));
            if (at) root.set_translation(*at);
            select({root});
        });
    }
    void open_prefab(Uuid id) { run([this, id] { open(load(id)); }); }
    void close_prefab() { run([this] { open(Prefab()); }); }
    Object or_top(Object parent) const { return parent || !prefab_ ? parent : prefab_.root(); }

    // Finds a prefab, and says its warnings. It is an error if there is none.
    Prefab load(Uuid id) {
        Report warnings;
        Prefab found = cache_.find_id(id, {}, &warnings);
        if (!found) detail::fail(PF_ERROR_NOT_FOUND, "the project has no prefab " + id.str());
        say(warnings);
        return found;
    }

private:
    struct Question {
        std::string text, answer;
        std::function<void(const std::string &)> then;
        bool is_new = false, takes_text = true;
    };

    // While a game is shown, the steps are those of a level that is out of sight.
    void step(void (Cache::*once)() const, size_t steps) {
        run([this, once, steps] {
            if (collection() && !collection().is_undoable()) return say("A game's changes cannot be undone.", true);
            for (size_t count = 0; count < steps; count++) (cache_.*once)();
        });
    }

    void report_failure(const std::optional<Error> &error) {
        if (error) say(error->what(), true);
    }

    void end_drag() {
        if (drag_) report_failure(attempt([&] { drag_->commit(); }));
        drag_.reset();
    }

    void draw_question() {
        if (std::exchange(question_.is_new, false)) ImGui::OpenPopup("##prefabric.question");
        ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5f, 0.5f});
        const ImGuiWindowFlags flags = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar;
        if (!ImGui::BeginPopupModal("##prefabric.question", nullptr, flags)) return;
        ImGui::PushTextWrapPos(ImGui::GetFontSize() * 27);
        internal::text(question_.text);
        ImGui::PopTextWrapPos();
        if (ImGui::IsWindowAppearing() && question_.takes_text) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 26);
        const ImGuiInputTextFlags input = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
        const bool is_entered = question_.takes_text && internal::input_text("##answer", question_.answer, "", input);
        const ImVec2 size = {ImGui::GetFontSize() * 6, 0};
        const bool is_accepted = ImGui::Button("OK", size) || is_entered;
        if (is_accepted) run([asked = question_] { asked.then(asked.answer); });
        ImGui::SameLine();
        if (ImGui::Button("Cancel", size) || is_accepted) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }

    const Cache &cache_;
    Collection scene_;
    Prefab prefab_;
    std::vector<Object> selection_;
    std::unordered_set<Object> selected_;
    uint64_t seen_ = 0, changes_ = 1, selections_ = 1;
    std::vector<Action> queue_;
    std::optional<Transaction> drag_;
    std::vector<Message> log_;
    Question question_;
};

namespace internal {

// Remembers a revision, to tell when it has changed.
struct Watch {
    uint64_t seen = 0;
    bool changed(uint64_t now) { return std::exchange(seen, now) != now; }
};

// The key of the prefab that an object is an instance of: the first that it comes through and is the root of.
inline std::string own_prefab(const Cache &cache, Object root) {
    for (const Entry &level : root.prefabs()) {
        const Prefab prefab = level.id ? cache.find_id(level.other) : Prefab();
        if (!prefab || prefab.root().id() == level.id) return level.path;
    }
    return "";
}

// Each option's value is the prefab's UUID.
inline Picker::Options prefab_options(const Cache &cache) {
    Picker::Options options;
    for (const pf_prefab_info &info : cache.prefabs()) {
        if (!(info.flags & PF_PREFAB_PATCH)) options.push_back({info.key, Uuid(info.id).str()});
    }
    return options;
}

// Menu items for each prefab that a change to `thing` can be applied to. Returns the one that was chosen, or zero.
inline Uuid apply_levels(Handle thing, const std::string &verb = "Apply to ") {
    Uuid chosen;
    for (const Entry &level : thing ? thing.prefabs() : Report()) {
        if (level.id && choice(verb + level.path)) chosen = level.other;
    }
    return chosen;
}

} // namespace internal
} // namespace imgui
PF_NAMESPACE_END
