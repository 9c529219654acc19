// The panels that are lists: overrides, orphans, the project's prefabs, the history and the messages.
#pragma once

#include "workspace.hpp"

PF_NAMESPACE_BEGIN
namespace imgui::internal {

// Draws entries as rows. A click on one opens `menu`.
template <class Menu> void draw_entries(const Report &entries, const char *if_none, Menu menu) {
    if (entries.empty()) return text(if_none, dim_color());
    ImGui::BeginChild("entries");
    visible_rows(entries.size(), [&](size_t row) {
        if (choice(entries[row].message) || ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
        if (!ImGui::BeginPopup("menu")) return;
        menu(entries[row]);
        ImGui::EndPopup();
    });
    ImGui::EndChild();
}

// The object that a thing is, or is on.
inline Object object_of(Handle thing) {
    const Component component = thing ? thing.collection().component(thing) : Component();
    return component ? component.object() : thing ? thing.collection().object(thing) : Object();
}

class OverrideList {
public:
    explicit OverrideList(Workspace &workspace) : work_(workspace) {}

    void draw() {
        if (!work_.collection()) return;
        if (revision_.changed(work_.revision() + work_.selection_revision())) {
            entries_ = work_.selection().empty() ? work_.collection().overrides() : Report();
            for (Object top : work_.topmost()) {
                for (Entry &entry : top.overrides()) entries_.push_back(std::move(entry));
            }
        }
        const char *if_none = work_.selection().empty() ? "Nothing is overridden." : "The selection overrides nothing.";
        draw_entries(entries_, if_none, [&](const Entry &entry) { menu(entry); });
    }

private:
    void menu(const Entry &entry) {
        const Collection in = work_.collection();
        const Handle thing = in.find_id(entry.attribute == PF_ATTRIBUTE_REMOVED ? entry.other : entry.id);
        if (thing && choice("Select")) work_.select({object_of(thing)});
        if (choice("Revert")) work_.edit("Revert", [in, entry] { in.revert(entry); });
        // An addition goes to the prefabs of what it was added to.
        Handle member = thing;
        if (entry.attribute == PF_ATTRIBUTE_ADDED)
            member = in.object(thing) ? in.object(thing).parent() : object_of(thing);
        if (const Uuid level = apply_levels(member))
            work_.edit("Apply", [this, in, entry, level] { work_.say(in.apply(entry, work_.load(level))); });
    }

    Workspace &work_;
    Watch revision_;
    Report entries_;
};

class OrphanList {
public:
    explicit OrphanList(Workspace &workspace) : work_(workspace) {}

    void draw() {
        if (!work_.collection()) return;
        if (revision_.changed(work_.revision())) entries_ = work_.collection().orphans();
        if (!entries_.empty()) {
            if (ImGui::Button("Prune all")) work_.edit("Prune", [this] { prune_all(); });
            tooltip("Deletes the orphans, except those that only need a missing prefab or type to return.");
            ImGui::SameLine();
            text("These are kept, but have no effect. Click one to prune or re-attach it.", dim_color());
        }
        draw_entries(entries_, "Everything takes effect.", [&](const Entry &entry) { menu(entry); });
    }

private:
    void prune_all() {
        for (const Entry &entry : work_.collection().prune_all()) work_.say("Pruned " + entry.message);
    }

    void menu(const Entry &entry) {
        const Collection in = work_.collection();
        if (choice("Prune")) work_.edit("Prune", [in, entry] { in.prune(entry); });
        if (work_.selection().size() != 1) return text("Select one object to re-attach it there.", dim_color());
        const Object object = work_.selection().front();
        const auto offer = [&](Handle target, const std::string &name) {
            ImGui::PushID(target.id().str().c_str());
            if (choice("Re-attach to " + name)) work_.edit("Re-attach", [=] { in.reattach(entry, target); });
            if (entry.attribute == PF_ATTRIBUTE_FIELD && in.component(target) && choice("    as another field...")) {
                work_.ask("The field that gets the value", entry.path, [this, in, entry, target](const auto &path) {
                    work_.edit("Re-attach", [=] { in.reattach(entry, target, path); });
                });
            }
            ImGui::PopID();
        };
        offer(object, object.name());
        for (Component component : object.components()) offer(component, object.name() + " " + component.type());
    }

    Workspace &work_;
    Watch revision_;
    Report entries_;
};

class PrefabList {
public:
    explicit PrefabList(Workspace &workspace) : work_(workspace) {}

    void draw() {
        const bool is_new_search = search_box(wanted_);
        // A save or a reload that the host makes changes no collection, so the list is also made again now and then.
        const uint64_t second = static_cast<uint64_t>(ImGui::GetTime());
        if (revision_.changed(work_.revision() + second) || is_new_search) {
            found_.clear();
            for (const pf_prefab_info &info : work_.cache().prefabs()) {
                if (matches(info.key, wanted_)) found_.push_back(info);
            }
        }
        ImGui::BeginChild("prefabs");
        visible_rows(found_.size(), [&](size_t row) { draw_row(found_[row]); });
        ImGui::EndChild();
    }

private:
    void draw_row(const pf_prefab_info &info) {
        const Uuid id = info.id;
        const bool is_open = work_.prefab() && work_.prefab().id() == id;
        ImVec2 at = ImGui::GetCursorScreenPos();
        ImGui::Selectable("##prefab", is_open);
        if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) work_.open_prefab(id);
        if (ImGui::BeginDragDropSource()) {
            ImGui::SetDragDropPayload(prefab_payload, &id, sizeof id);
            text(info.key);
            ImGui::EndDragDropSource();
        }
        if (ImGui::BeginPopupContextItem("menu")) {
            menu(id, info.key);
            ImGui::EndPopup();
        }
        at = paint(at, info.key, info.flags & PF_PREFAB_FILE_MISSING ? error_color : instance_color);
        if (info.flags & PF_PREFAB_PATCH) at = paint(at, "  patch", dim_color());
        if (info.flags & PF_PREFAB_UNSAVED) paint(at, "  unsaved", override_color);
    }

    void menu(Uuid id, const std::string &key) {
        if (choice("Open")) work_.open_prefab(id);
        if (work_.collection() && choice("Place")) work_.place(id);
        const auto with_key = [&](const std::string &name, const char *suffix, auto make) {
            if (!choice(name + "...")) return;
            work_.ask("The key, as Type:Name", key + suffix, [this, id, name, make](const std::string &answer) {
                work_.edit(name, [this, id, make, answer] { make(work_.load(id), answer); });
            });
        };
        with_key("Make a variant", "Variant", [this](const Prefab &base, const std::string &to) {
            const Prefab variant = base.create_variant(to);
            variant.root().set_name(variant.key().name());
            work_.open_prefab(variant.id());
        });
        with_key("Duplicate", "Copy", [](const Prefab &prefab, const std::string &to) { prefab.duplicate(to); });
        with_key("Change the key", "", [](const Prefab &prefab, const std::string &to) { prefab.set_key(to); });
        ImGui::Separator();
        if (choice("List what uses it")) {
            work_.run([this, id, key] {
                const Report users = work_.load(id).dependents(PF_DEPENDENTS_READ_FILES);
                work_.say(users.empty() ? "Nothing uses " + key : "These use " + key + ":");
                work_.say(users);
            });
        }
        if (choice("Delete...")) work_.run([this, id, key] { confirm_deletion(id, key); });
    }

    void confirm_deletion(Uuid id, const std::string &key) {
        const size_t users = work_.load(id).dependents(PF_DEPENDENTS_READ_FILES).size();
        const std::string question = "Delete " + key + "? Its file goes at once, and only undo brings that back. " +
                                     "The prefabs and scenes that use it: " + std::to_string(users) + ".";
        work_.confirm(question, [this, id, key] {
            work_.edit("Delete " + key, [this, id] { work_.say(work_.load(id).remove()); });
        });
    }

    Workspace &work_;
    Watch revision_;
    std::vector<pf_prefab_info> found_;
    std::string wanted_;
};

// The steps from the oldest to the last that can be redone. A click goes to the state after that step.
inline void draw_history(Workspace &work) {
    const pf_cache *cache = work.cache().raw();
    size_t done = 0, undone = 0;
    pf_history_count(cache, PF_HISTORY_UNDO, &done);
    pf_history_count(cache, PF_HISTORY_REDO, &undone);
    ImGui::BeginChild("steps");
    ImGuiStorage &state = *ImGui::GetStateStorage();
    const ImGuiID shown = ImGui::GetID("current");
    const float current = static_cast<float>(done) * ImGui::GetTextLineHeightWithSpacing();
    if (state.GetFloat(shown) != current) ImGui::SetScrollFromPosY(current - ImGui::GetScrollY());
    state.SetFloat(shown, current);
    visible_rows(done + undone + 1, [&](size_t row) {
        char name[256] = "Start";
        if (row > done) pf_history_name(cache, PF_HISTORY_REDO, row - done - 1, name, sizeof name, nullptr);
        else if (row > 0) pf_history_name(cache, PF_HISTORY_UNDO, done - row, name, sizeof name, nullptr);
        if (!choice(*name ? name : "Edit", row == done, row > done ? dim_color() : plain_color())) return;
        row < done ? work.undo(done - row) : work.redo(row - done);
    });
    ImGui::EndChild();
}

inline void draw_messages(Workspace &work) {
    if (work.log().empty()) return text("There are no messages.", dim_color());
    if (ImGui::SmallButton("Clear")) work.clear_log();
    ImGui::BeginChild("messages", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
    visible_rows(work.log().size(), [&](size_t row) {
        const Message &message = work.log()[work.log().size() - 1 - row];
        text(message.text, message.is_error ? error_color : plain_color());
    });
    ImGui::EndChild();
}

} // namespace imgui::internal
PF_NAMESPACE_END
