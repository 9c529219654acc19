// The hierarchy panel. It keeps a flat list of the open rows, and asks the library only about those in sight.
#pragma once

#include "workspace.hpp"

PF_NAMESPACE_BEGIN
namespace imgui::internal {

class Hierarchy {
public:
    explicit Hierarchy(Workspace &workspace) : work_(workspace) {}

    void draw() {
        if (!work_.collection()) return text("Nothing is open.", dim_color());
        if (work_.prefab()) draw_back_button();
        is_stale_ |= search_box(wanted_);
        refresh();
        ImGui::BeginChild("rows");
        visible_rows(rows_.size(), [&](size_t row) { rows_[row].object ? draw_object(row) : draw_removal(row); });
        draw_background();
        ImGui::EndChild();
        if (std::exchange(wants_menu_, false)) ImGui::OpenPopup("menu");
        if (!ImGui::BeginPopup("menu")) return;
        draw_menu();
        ImGui::EndPopup();
    }

private:
    // An object, or with a null one the removal at an index in `removals_`.
    struct Row {
        Object object;
        uint32_t depth = 0, removal = 0;
    };

    void draw_back_button() {
        if (ImGui::ArrowButton("back", ImGuiDir_Left)) work_.close_prefab();
        tooltip("Close " + work_.prefab().key().str() + ", and go back to the scene");
        ImGui::SameLine();
    }

    void refresh() {
        if (revision_.changed(work_.revision())) {
            names_.clear();
            is_stale_ = true;
        }
        if (work_.prefab() && !open_.count(work_.prefab().root())) set_open(work_.prefab().root(), true);
        // What was selected elsewhere, as in a viewport, is brought into sight.
        const bool reveals = selection_.changed(work_.selection_revision()) && work_.selection().size() == 1;
        for (Object above = reveals ? work_.selection()[0].parent() : Object(); above; above = above.parent())
            set_open(above, true);
        if (std::exchange(is_stale_, false)) wanted_.empty() ? list_tree() : list_matches();
        if (!reveals) return;
        const float row = static_cast<float>(row_of(work_.selection()[0]));
        if (row < first_in_sight_ || row > last_in_sight_) scroll_to_ = row;
    }

    void set_open(Object object, bool is_open) {
        is_stale_ |= is_open ? open_.insert(object).second : open_.erase(object) != 0;
    }

    void list_tree() {
        rows_.clear();
        removals_.clear();
        std::multimap<Uuid, uint32_t> removed_under;
        std::vector<Row> waiting;
        const auto push = [&](const std::vector<Object> &objects, uint32_t depth) {
            for (auto object = objects.rbegin(); object != objects.rend(); ++object)
                waiting.push_back({*object, depth});
        };
        push(work_.collection().roots(), 0);
        while (!waiting.empty()) {
            const Row row = rows_.emplace_back(waiting.back());
            waiting.pop_back();
            if (!row.object || !open_.count(row.object)) continue;
            const Object parent = row.object.parent();
            const bool is_outermost = !parent || !(parent.flags() & PF_OBJECT_MEMBER);
            for (Entry &entry : is_outermost && is_member(row.object) ? row.object.overrides() : Report()) {
                if (entry.attribute != PF_ATTRIBUTE_REMOVED) continue;
                removed_under.emplace(entry.other, static_cast<uint32_t>(removals_.size()));
                removals_.push_back(std::move(entry));
            }
            const auto [first, last] = removed_under.equal_range(row.object.id());
            for (auto removal = first; removal != last; ++removal)
                waiting.push_back({{}, row.depth + 1, removal->second});
            removed_under.erase(first, last);
            push(row.object.children(), row.depth + 1);
        }
    }

    void list_matches() {
        if (names_.empty()) {
            for (Object object : work_.collection().objects()) names_.emplace_back(object, object.name());
        }
        rows_.clear();
        for (const auto &[object, name] : names_) {
            if (matches(name, wanted_)) rows_.push_back({object});
        }
    }

    size_t row_of(Object object) const {
        const auto is_its = [&](const Row &row) { return row.object == object; };
        return static_cast<size_t>(std::find_if(rows_.begin(), rows_.end(), is_its) - rows_.begin());
    }

    static bool is_member(Object object) { return object && (object.flags() & PF_OBJECT_MEMBER); }

    static bool is_overridden(Object object) {
        const auto sets = [](Handle thing, pf_attribute attribute, const char *path = nullptr) {
            uint32_t flags = 0;
            (void)attempt([&] { flags = thing.provenance(attribute, path).flags; });
            return (flags & PF_PROVENANCE_OVERRIDE) != 0;
        };
        bool is_set = sets(object, PF_ATTRIBUTE_FIELD, "prefab");
        for (const pf_exposed &exposed : object.exposed())
            is_set = is_set || sets(object, PF_ATTRIBUTE_FIELD, entry_path("parameters", exposed.name).c_str());
        for (pf_attribute attribute = PF_ATTRIBUTE_NAME; attribute <= PF_ATTRIBUTE_ORDER; attribute++)
            is_set = is_set || sets(object, attribute);
        for (Component component : object.components())
            is_set = is_set || sets(component, PF_ATTRIBUTE_FIELD, "") || sets(component, PF_ATTRIBUTE_ADDED);
        return is_set;
    }

    ImVec2 start_of(const Row &row) const {
        const ImVec2 cursor = ImGui::GetCursorScreenPos();
        return {cursor.x + static_cast<float>(row.depth) * ImGui::GetFontSize(), cursor.y};
    }

    void draw_object(size_t row) {
        const Object object = rows_[row].object;
        const ImVec2 start = start_of(rows_[row]);
        const float size = ImGui::GetFontSize(), pointer = ImGui::GetMousePos().x - start.x;
        const bool is_open = open_.count(object) != 0, can_open = wanted_.empty() && (is_open || has_rows(object));
        if (ImGui::Selectable("##row", work_.is_selected(object))) {
            if (can_open && pointer >= 0 && pointer < size) set_open(object, !is_open);
            else select(row);
        }
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
            if (!work_.is_selected(object)) work_.select({object});
            wants_menu_ = true;
        }
        if (ImGui::BeginDragDropSource()) {
            // The selection stays, so that an object can be dropped on a field of the one in the inspector.
            ImGui::SetDragDropPayload(object_payload, &object, sizeof object);
            const size_t count = work_.is_selected(object) ? work_.selection().size() : 1;
            text(count > 1 ? std::to_string(count) + " objects" : object.name());
            if (is_member(object)) text("Hold Alt to let a member leave its instance.", dim_color());
            ImGui::EndDragDropSource();
        }
        accept_drop(object);
        if (can_open) paint_arrow(start, is_open);
        paint_label(object, {start.x + size, start.y});
    }

    static bool has_rows(Object object) {
        size_t children = 0;
        pf_object_children(object.collection().raw(), object.raw(), nullptr, 0, &children);
        if (children > 0 || !is_member(object)) return children > 0;
        const Report overrides = object.overrides();
        const auto is_removal = [](const Entry &entry) { return entry.attribute == PF_ATTRIBUTE_REMOVED; };
        return std::any_of(overrides.begin(), overrides.end(), is_removal);
    }

    void paint_label(Object object, ImVec2 at) const {
        const uint32_t flags = object.flags();
        const bool is_root = flags & (PF_OBJECT_INSTANCE_ROOT | PF_OBJECT_NESTED_ROOT);
        const bool is_own = !(flags & PF_OBJECT_MEMBER) || (flags & PF_OBJECT_INSTANCE_ROOT);
        if (is_own && is_member(object.parent())) at = paint(at, "+ ", added_color);
        ImU32 color = is_root ? instance_color : is_own ? plain_color() : member_color;
        if (flags & PF_OBJECT_PLACEHOLDER) color = error_color;
        const std::string name = object.name();
        at = paint(at, name.empty() ? "(no name)" : name, flags & PF_OBJECT_VISIBLE ? color : dim_color());
        if ((flags & PF_OBJECT_MEMBER) && is_overridden(object)) at = paint(at, " *", override_color);
        if (flags & PF_OBJECT_PLACEHOLDER) at = paint(at, "  missing", error_color);
        if (flags & PF_OBJECT_LEFT_INSTANCE) at = paint(at, "  detached", override_color);
        if (is_root) paint(at, "  " + own_prefab(work_.cache(), object), dim_color());
    }

    void draw_removal(size_t row) {
        const Entry &removal = removals_[rows_[row].removal];
        const ImVec2 start = start_of(rows_[row]);
        if (ImGui::Selectable("##row") || ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("removal");
        tooltip(removal.message);
        const std::string without_path = removal.message.substr(removal.message.rfind('/') + 1);
        paint(paint({start.x + ImGui::GetFontSize(), start.y}, "- ", error_color), without_path, dim_color());
        if (!ImGui::BeginPopup("removal")) return;
        if (choice("Restore")) work_.edit("Restore", [this, removal] { work_.collection().revert(removal); });
        ImGui::EndPopup();
    }

    void draw_background() {
        const float height = ImGui::GetTextLineHeightWithSpacing();
        first_in_sight_ = ImGui::GetScrollY() / height;
        last_in_sight_ = first_in_sight_ + ImGui::GetWindowHeight() / height - 1;
        if (scroll_to_) ImGui::SetScrollY(*std::exchange(scroll_to_, {}) * height - ImGui::GetWindowHeight() / 2);
        if (ImGui::InvisibleButton("rest", {-FLT_MIN, (std::max)(ImGui::GetContentRegionAvail().y, height)}))
            work_.select({});
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
            work_.select({});
            wants_menu_ = true;
        }
        accept_drop({});
    }

    void select(size_t row) {
        const size_t anchor = row_of(anchor_);
        if (ImGui::GetIO().KeyShift && anchor_ && anchor < rows_.size()) {
            std::vector<Object> range;
            for (size_t at = (std::min)(row, anchor); at <= (std::max)(row, anchor); at++) {
                if (rows_[at].object) range.push_back(rows_[at].object);
            }
            return work_.select(std::move(range));
        }
        anchor_ = rows_[row].object;
        ImGui::GetIO().KeyCtrl ? work_.toggle(anchor_) : work_.select({anchor_});
    }

    // The top edge of a row means before its object, and the rest under it.
    void accept_drop(Object target) {
        if (!ImGui::BeginDragDropTarget()) return;
        const ImVec2 top = ImGui::GetItemRectMin();
        const bool is_before = target && ImGui::GetMousePos().y < top.y + ImGui::GetItemRectSize().y / 4;
        const Object parent = is_before ? target.parent() : work_.or_top(target);
        const ImGuiDragDropFlags flags = is_before ? ImGuiDragDropFlags_AcceptNoDrawDefaultRect : 0;
        if (is_before) ImGui::GetWindowDrawList()->AddLine(top, {ImGui::GetItemRectMax().x, top.y}, override_color, 2);
        if (const Uuid prefab = dropped_prefab(flags)) work_.place(prefab, parent);
        if (const Object dragged = dropped_object(flags)) {
            const uint32_t how = PF_MOVE_KEEP_WORLD | (ImGui::GetIO().KeyAlt ? PF_MOVE_LEAVE_INSTANCE : 0u);
            work_.edit("Move", [this, dragged, parent, how, before = is_before ? target : Object()] {
                if (!work_.is_selected(dragged)) work_.select({dragged});
                for (Object moved : work_.topmost()) {
                    const auto error = attempt([&] { moved.move(parent, before, how); });
                    if (!error) continue;
                    const bool alt_helps = error->status() == PF_ERROR_REFUSED && is_member(moved) && !work_.prefab();
                    detail::fail(error->status(), error->what() + std::string(alt_helps ? " (hold Alt to ask)" : ""));
                }
                if (parent) set_open(parent, true);
            });
        }
        ImGui::EndDragDropTarget();
    }

    void draw_menu() {
        const Object object = work_.selection().empty() ? Object() : work_.selection().back();
        if (choice(object ? "Create child" : "Create object")) work_.create_object(object);
        if (!object) return;
        if (choice("Duplicate")) work_.duplicate_selection();
        if (choice("Delete")) work_.delete_selection();
        ImGui::Separator();
        const uint32_t flags = object.flags();
        if (choice(flags & PF_OBJECT_INSTANCE_ROOT ? "Make a variant..." : "Make a prefab...")) ask_for_key(object);
        if (flags & PF_OBJECT_INSTANCE_ROOT) {
            if (choice("Unpack")) work_.edit("Unpack", [object] { object.unpack(); });
        }
        if ((flags & (PF_OBJECT_INSTANCE_ROOT | PF_OBJECT_NESTED_ROOT)) && ImGui::BeginMenu("Replace the prefab")) {
            if (const auto id = picker_.draw([&] { return prefab_options(work_.cache()); })) {
                work_.edit("Replace prefab", [this, object, id] {
                    work_.say(object.replace_prefab(work_.load(Uuid::parse(*id))));
                });
            }
            ImGui::EndMenu();
        }
        if (!(flags & PF_OBJECT_MEMBER)) return;
        ImGui::Separator();
        if (const Uuid level = apply_levels(object, "Open ")) work_.open_prefab(level);
        if (const Uuid level = apply_levels(object, "Apply all to "))
            work_.edit("Apply all", [this, object, level] { work_.say(object.apply(work_.load(level))); });
        if (!choice("Revert all")) return;
        work_.edit("Revert all", [this] {
            for (Object top : work_.topmost()) top.revert();
        });
    }

    void ask_for_key(Object object) {
        work_.ask("The new prefab's key, as Type:Name", "Prefab:" + object.name(), [this, object](const auto &key) {
            work_.edit("Make prefab", [this, object, key] {
                Report report;
                object.create_prefab(key, &report);
                work_.say(report);
            });
        });
    }

    Workspace &work_;
    Watch revision_, selection_;
    std::vector<Row> rows_;
    Report removals_;
    std::unordered_set<Object> open_;
    std::vector<std::pair<Object, std::string>> names_;
    std::string wanted_;
    Object anchor_;
    Picker picker_;
    float first_in_sight_ = 0, last_in_sight_ = 0;
    std::optional<float> scroll_to_;
    bool is_stale_ = true, wants_menu_ = false;
};

} // namespace imgui::internal
PF_NAMESPACE_END
