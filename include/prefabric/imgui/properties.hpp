// The inspector's rows: a label with its mark and menu, a widget, and the rows of any parts.
#pragma once

#include "values.hpp"

PF_NAMESPACE_BEGIN
namespace imgui::internal {

class PropertyRows {
public:
    explicit PropertyRows(Workspace &workspace) : work_(workspace), values_(workspace) {}

    // Calls `rows` inside the table that rows need.
    template <class Rows> void table(Rows rows) {
        types_ = work_.collection().types();
        if (!ImGui::BeginTable("properties", 3)) return;
        ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthStretch, 1);
        ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 2.1f);
        ImGui::TableSetupColumn("revert", ImGuiTableColumnFlags_WidthFixed, ImGui::GetFrameHeight());
        rows();
        ImGui::EndTable();
    }

    // The fields of a struct, or of the one that an instanced struct holds.
    void draw_fields(const Property &of, const std::string &type) {
        for (const pf_field_def &field : types_.fields(type)) {
            Property part = of.part(of.path.empty() ? field.name : of.path + '.' + field.name, field.kind, field.name);
            part.hints = types_.attributes(type, field.name);
            if (!(field.flags & PF_FIELD_TRANSIENT) && !(part.hints.flags & PF_HINT_HIDDEN)) draw(part);
        }
    }

    // `more_menu` adds items to the row's menu.
    void draw(const Property &it, const std::function<void()> &more_menu = {}) {
        const std::string element = element_kind(it.kind);
        const bool is_sequence = !element.empty() && !ValueWidgets::is_color(it);
        const bool has_parts = is_sequence || it.kind == "any" || it.kind == "bag" || is_struct(it.kind);
        ImGui::PushID(it.path.c_str());
        const bool is_open = row(it, has_parts, more_menu, [&] {
            if (is_sequence) sequence_head(it);
            else if (it.kind == "any") instanced_head(it);
            else if (it.kind == "bag") bag_head(it);
            else if (has_parts) text(it.kind, dim_color());
            else values_.draw(it, types_);
        });
        depth_++;
        if (is_open && is_sequence) elements(it, element);
        else if (is_open && it.kind == "bag") entries(it);
        else if (is_open && it.field().kind() != "any") draw_fields(it, it.field().kind());
        depth_--;
        ImGui::PopID();
    }

    // One row around a widget of the caller's. Returns whether its parts are open.
    bool row(const Property &it, bool has_parts, const std::function<void()> &more_menu,
             const std::function<void()> &widget) {
        const pf_provenance origin = origin_of(it, it.things->front());
        bool is_override = false;
        for (size_t at = 0; at < (std::min)(it.things->size(), Property::most_compared); at++)
            is_override = is_override || (origin_of(it, (*it.things)[at]).flags & PF_PROVENANCE_OVERRIDE);
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGuiStorage &state = *ImGui::GetStateStorage();
        const ImGuiID open = ImGui::GetID("open");
        const ImVec2 start = ImGui::GetCursorScreenPos();
        const float height = ImGui::GetFrameHeight(), size = ImGui::GetFontSize();
        const bool is_clicked = ImGui::InvisibleButton("label", {-FLT_MIN, height});
        if (is_clicked && has_parts) state.SetBool(open, !state.GetBool(open));
        if ((is_clicked && !has_parts) || ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
        const bool is_cut_off =
            ImGui::CalcTextSize(it.label.c_str()).x + size * (1 + depth_) > ImGui::GetItemRectSize().x;
        tooltip(it.hints.tooltip && *it.hints.tooltip ? it.hints.tooltip : is_cut_off ? it.label : "");
        ImVec2 at = {start.x + size * (0.4f + 0.7f * depth_), start.y + ImGui::GetStyle().FramePadding.y};
        if (has_parts) paint_arrow({at.x - size / 4, at.y}, state.GetBool(open));
        paint({at.x + (has_parts ? size * 0.75f : 0), at.y}, it.label, is_override ? override_color : plain_color());
        if (is_override)
            ImGui::GetWindowDrawList()->AddRectFilled(start, {start.x + 2, start.y + height}, override_color);
        if (ImGui::BeginPopup("menu")) {
            menu(it, origin);
            if (more_menu) more_menu();
            ImGui::EndPopup();
        }

        ImGui::TableNextColumn();
        ImGui::AlignTextToFramePadding();
        ImGui::PushItemWidth(-FLT_MIN);
        // A runtime write can leave a value that cannot be read. Each widget reads before it opens anything.
        if (const auto error = attempt(widget)) text(error->what(), error_color);
        ImGui::PopItemWidth();
        ImGui::TableNextColumn();
        if (is_override && ImGui::ArrowButton("revert", ImGuiDir_Left)) revert(it);
        if (is_override) tooltip("Revert");
        return has_parts && state.GetBool(open);
    }

private:
    static Entry entry_of(const Property &it, Handle thing) {
        return {thing.id(), it.attribute, it.attribute == PF_ATTRIBUTE_FIELD ? it.path : ""};
    }

    static pf_provenance origin_of(const Property &it, Handle thing) {
        pf_provenance origin{};
        const Text path = it.attribute == PF_ATTRIBUTE_FIELD ? Text(it.path) : Text();
        (void)attempt([&] { origin = thing.provenance(it.attribute, path); });
        return origin;
    }

    void revert(const Property &it) {
        work_.edit("Revert " + it.label, [it] {
            for (Handle thing : *it.things) {
                if (origin_of(it, thing).layer == PF_LAYER_COLLECTION) thing.collection().revert(entry_of(it, thing));
            }
        });
    }

    void menu(const Property &it, const pf_provenance &origin) {
        const Handle first = it.things->front();
        if (origin.layer == PF_LAYER_COLLECTION) {
            std::string inherited;
            (void)attempt([&] { inherited = " to " + first.inherited_json(it.attribute, entry_of(it, first).path); });
            if (choice("Revert" + (inherited.size() < 40 ? inherited : ""))) revert(it);
            if (const Uuid level = it.things->size() == 1 ? apply_levels(first) : Uuid()) {
                work_.edit("Apply " + it.label, [this, entry = entry_of(it, first), level] {
                    work_.say(work_.collection().apply(entry, work_.load(level)));
                });
            }
        } else {
            const Report levels = first.prefabs();
            const auto sets_it = [&](const Entry &level) { return level.other == Uuid(origin.prefab.resource_id); };
            const auto level = std::find_if(levels.begin(), levels.end(), sets_it);
            text(level == levels.end() ? "It has its default." : "Set by " + level->path, dim_color());
        }
        const bool can_be_driven = work_.prefab() && first.kind() == PF_HANDLE_COMPONENT;
        if (!can_be_driven || !choice("Expose as a parameter...")) return;
        work_.ask("The parameter's name", it.label, [this, it](const std::string &name) {
            work_.edit("Expose " + name, [this, it, name] {
                for (Handle thing : *it.things) work_.prefab().expose(name, thing, it.path);
            });
        });
    }

    bool is_struct(const std::string &kind) const {
        pf_type_info info = PF_INIT(pf_type_info);
        return pf_types_find(types_.raw(), kind.c_str(), &info) == PF_OK && !info.enum_kind;
    }

    // The T of "T[N]", "array<T>" or "list<T>"; or "".
    static std::string element_kind(const std::string &kind) {
        if (kind.back() == ']') return kind.substr(0, kind.rfind('['));
        return kind.back() == '>' ? kind.substr(kind.find('<') + 1, kind.size() - kind.find('<') - 2) : "";
    }

    void change(const Property &it, const std::string &verb, std::function<void(const Field &)> how) {
        work_.edit(verb + it.label, it.for_each(std::move(how)));
    }

    // The button also opens the row, to show what it adds.
    static bool count_and_add_button(const Property &it, bool can_grow) {
        const size_t count = it.field().size();
        text(it.is_mixed() ? "(mixed)" : std::to_string(count) + (count == 1 ? " item" : " items"), dim_color());
        if (!can_grow) return false;
        ImGui::SameLine();
        if (!ImGui::Button("+", {ImGui::GetFrameHeight(), 0})) return false;
        ImGui::GetStateStorage()->SetBool(ImGui::GetID("open"), true);
        return true;
    }

    void sequence_head(const Property &it) {
        if (count_and_add_button(it,  it.kind.back() == '>'))
            change(it, "Add to ", [](const Field &field) { field.insert(field.size()); });
    }

    // The range of a long sequence or bag that is shown, with a row to choose it.
    static std::pair<size_t, size_t> page(size_t count) {
        const size_t size = 50;
        if (count <= size) return {0, count};
        const ImGuiID id = ImGui::GetID("page");
        const int pages = static_cast<int>((count - 1) / size) + 1;
        int number = ImGui::GetStateStorage()->GetInt(id, 1);
        ImGui::TableNextRow();
        ImGui::TableSetColumnIndex(1);
        ImGui::SetNextItemWidth(-FLT_MIN);
        ImGui::SliderInt("##page", &number, 1, pages, "page %d");
        ImGui::GetStateStorage()->SetInt(id, number = std::clamp(number, 1, pages));
        const size_t first = static_cast<size_t>(number - 1) * size;
        return {first, (std::min)(count, first + size)};
    }

    void elements(const Property &it, const std::string &kind) {
        const size_t count = it.field().size();
        const auto [first, end] = page(count);
        for (size_t at = first; at < end; at++) {
            const std::string index = '[' + std::to_string(at) + ']';
            const Property element = it.part(it.path + index, kind, index);
            draw(element, [&] {
                if (it.kind.back() != '>') return;
                ImGui::Separator();
                if (choice("Insert before")) change(it, "Add to ", [at](const Field &field) { field.insert(at); });
                if (at > 0 && choice("Move up"))
                    change(it, "Reorder ", [at](const Field &field) { field.move(at, at - 1); });
                if (at + 1 < count && choice("Move down"))
                    change(it, "Reorder ", [at](const Field &field) { field.move(at, at + 1); });
                if (choice("Remove")) change(element, "Remove ", [](const Field &field) { field.remove(); });
            });
        }
    }

    // Each struct of the host's, with the JSON of one that has its defaults.
    Picker::Options struct_options() const {
        Picker::Options options;
        for (const pf_type_info &type : types_.all()) {
            const std::string name = type.name;
            if (!type.enum_kind && name.rfind("pf.", 0) != 0) options.push_back({name, typed(name, "{}")});
        }
        return options;
    }

    static std::string typed(const std::string &kind, const std::string &json) {
        return "{\"$kind\": " + json_string(kind) + ", \"value\": " + json + "}";
    }

    void instanced_head(const Property &it) {
        const std::string held = it.field().kind();
        values_.pick(it, held == "any" ? "none" : held, [&] {
            Picker::Options options = struct_options();
            options.insert(options.begin(), {"none", "null"});
            return options;
        });
    }

    void bag_head(const Property &it) {
        if (count_and_add_button(it,  true)) ImGui::OpenPopup("kinds");
        if (!ImGui::BeginPopup("kinds")) return;
        const auto json = picker_.draw([&] {
            const Picker::Options zeros = {{"bool", "false"},  {"i32", "0"},          {"f32", "0"},
                                           {"string", "\"\""}, {"vec3", "[0, 0, 0]"}, {"ref", "null"},
                                           {"prefab", "null"}, {"asset", "null"},     {"bag", "{}"}};
            Picker::Options options;
            for (const auto &[kind, zero] : zeros) options.push_back({kind, typed(kind, zero)});
            for (const Picker::Option &option : struct_options()) options.push_back(option);
            return options;
        }, "The kind of the new entry");
        ImGui::EndPopup();
        if (!json) return;
        work_.ask("The new entry's name", "", [this, it, json](const std::string &name) {
            const std::vector<std::string> names = it.field().entry_names();
            if (std::count(names.begin(), names.end(), name))
                return work_.say(it.label + " has that entry already", true);
            change(it.part(entry_path(it.path, name), "", name), "Add ", [json](const Field &field) {
                field.set_json(*json);
            });
        });
    }

    void entries(const Property &it) {
        const std::vector<std::string> names = it.field().entry_names();
        const auto [first, end] = page(names.size());
        for (size_t at = first; at < end; at++) {
            Property entry = it.part(entry_path(it.path, names[at]), "", names[at]);
            entry.kind = entry.field().kind();
            draw(entry, [&] {
                ImGui::Separator();
                if (choice("Remove")) change(entry, "Remove ", [](const Field &field) { field.remove(); });
            });
        }
    }

    Workspace &work_;
    ValueWidgets values_;
    Picker picker_;
    Types types_{nullptr};
    float depth_ = 0;
};

} // namespace imgui::internal
PF_NAMESPACE_END
