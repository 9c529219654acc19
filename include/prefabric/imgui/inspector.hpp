// The inspector panel: the parameters, the object itself, and the components that all selected objects have.
#pragma once

#include "properties.hpp"

PF_NAMESPACE_BEGIN
namespace imgui::internal {

class Inspector {
public:
    explicit Inspector(Workspace &workspace) : work_(workspace), rows_(workspace) {}

    void draw() {
        if (work_.selection().empty()) return text("Select an object.", dim_color());
        if (revision_.changed(work_.revision() + work_.selection_revision())) gather();
        const Object first = work_.selection().front();
        types_ = work_.collection().types();
        // A half-typed text must not carry over to another selection.
        ImGui::PushID(objects_->size() == 1 ? first.id().str().c_str() : "several");
        draw_heading(first);
        if (!parameters_.empty() && section("Parameters")) rows_.table([&] { draw_parameters(first); });
        if (section("Object")) rows_.table([&] { draw_object(first); });
        for (size_t at = 0; at < components_.size(); at++) {
            ImGui::PushID(static_cast<int>(at));
            draw_component(components_[at]);
            ImGui::PopID();
        }
        draw_add_button();
        ImGui::PopID();
    }

private:
    struct Group {
        std::string type;
        Things components;
    };

    // The nth component of a type is edited together with the nth of each other object.
    void gather() {
        const std::vector<Object> &selection = work_.selection();
        objects_ = std::make_shared<std::vector<Handle>>(selection.begin(), selection.end());
        components_.clear();
        std::map<std::string, size_t> seen;
        for (Component component : selection.front().components()) {
            const std::string type = component.type();
            const size_t nth = seen[type]++;
            std::vector<Handle> all;
            for (Object object : selection) {
                const std::vector<Component> own = object.components(type);
                if (nth >= own.size()) break;
                all.push_back(own[nth]);
            }
            if (all.size() == selection.size())
                components_.push_back({type, std::make_shared<std::vector<Handle>>(std::move(all))});
        }
        parameters_.clear();
        for (const pf_exposed &exposed : selection.front().exposed()) {
            const auto has_it = [&](Object object) { return !attempt([&] { object.parameter(exposed.name).kind(); }); };
            const bool is_new = parameters_.empty() || std::strcmp(parameters_.back().name, exposed.name) != 0;
            if (exposed.path && is_new && std::all_of(selection.begin(), selection.end(), has_it))
                parameters_.push_back(exposed);
        }
    }

    static bool section(const std::string &title, bool starts_open = true, ImU32 color = plain_color()) {
        const ImVec2 start = ImGui::GetCursorScreenPos();
        ImGui::PushID(title.c_str());
        const bool is_open = ImGui::CollapsingHeader("##section", starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        ImGui::PopID();
        const ImVec2 padding = ImGui::GetStyle().FramePadding;
        paint({start.x + ImGui::GetFontSize() + 2 * padding.x, start.y + padding.y}, title, color);
        return is_open;
    }

    void draw_heading(Object first) {
        if (objects_->size() > 1) return text(std::to_string(objects_->size()) + " objects");
        text(first.name());
        tooltip(first.id().str());
        for (const Entry &level : first.prefabs()) {
            const float room =
                ImGui::GetContentRegionAvail().x + ImGui::GetCursorScreenPos().x - ImGui::GetItemRectMax().x;
            if (room > ImGui::CalcTextSize(level.path.c_str()).x + ImGui::GetFontSize()) ImGui::SameLine();
            text(level.path, level.id ? instance_color : error_color);
            tooltip(level.id ? "Click to open this prefab." : "This prefab is missing.");
            if (level.id && ImGui::IsItemClicked()) work_.open_prefab(level.other);
        }
    }

    void draw_parameters(Object first) {
        for (const pf_exposed &exposed : parameters_) {
            const std::string name = exposed.name;
            Property parameter = {objects_, entry_path("parameters", name), first.parameter(name).kind(), name};
            // It has the attributes of the first field that it drives.
            const Component driven = first.collection().component(Ref{exposed.thing});
            (void)attempt([&] { parameter.hints = types_.attributes(driven.type(), exposed.path); });
            const bool is_of_open_prefab = work_.prefab() && first == work_.prefab().root();
            rows_.draw(parameter, [&] { is_of_open_prefab ? parameter_menu(name) : void(); });
            if (!driven || !(driven.provenance(PF_ATTRIBUTE_FIELD, exposed.path).flags & PF_PROVENANCE_OVERRIDE))
                continue;
            ImGui::TableNextRow();
            ImGui::TableSetColumnIndex(1);
            wrapped_text("The override of " + driven.type() + "." + exposed.path + " wins over this.", dim_color());
        }
    }

    void parameter_menu(const std::string &name) {
        if (choice("Remove the parameter"))
            work_.edit("Remove " + name, [this, name] { work_.prefab().unexpose(name); });
        if (!choice("Rename...")) return;
        work_.ask("The parameter's new name", name, [this, name](const std::string &to) {
            work_.edit("Rename " + name, [this, name, to] { work_.prefab().rename_parameter(name, to); });
        });
    }

    Workspace::Action for_each_object(std::function<void(Object)> change) const {
        return [all = objects_, change = std::move(change)] {
            for (Handle thing : *all) change(thing.collection().object(thing));
        };
    }

    void draw_object(Object first) {
        ImGui::PushID("name");
        rows_.row({objects_, "", "string", "name", {}, PF_ATTRIBUTE_NAME}, false, {}, [&] {
            std::string name = objects_->size() == 1 ? first.name() : "";
            if (input_text("##name", name, objects_->size() == 1 ? "" : "(several)"))
                work_.drag("Rename", for_each_object([name](Object object) { object.set_name(name); }));
        });
        ImGui::PopID();
        ImGui::PushID("visible");
        rows_.row({objects_, "", "bool", "visible", {}, PF_ATTRIBUTE_VISIBLE}, false, {}, [&] {
            bool visible = first.visible();
            if (ImGui::Checkbox("##visible", &visible))
                work_.edit("Set visible", for_each_object([visible](Object object) { object.set_visible(visible); }));
        });
        ImGui::PopID();
        rows_.draw({objects_, "translation", "vec3", "translation", {}, PF_ATTRIBUTE_TRANSLATION});
        rows_.draw({objects_, "rotation", "quat", "rotation", {}, PF_ATTRIBUTE_ROTATION});
        rows_.draw({objects_, "scale", "vec3", "scale", {}, PF_ATTRIBUTE_SCALE});
    }

    void draw_component(const Group &group) {
        pf_attributes hints{};
        const bool is_known = !attempt([&] { hints = types_.attributes(group.type); });
        if (hints.flags & PF_HINT_HIDDEN) return;
        const Component first = work_.collection().component(group.components->front());
        const bool is_added = first.provenance(PF_ATTRIBUTE_ADDED).flags & PF_PROVENANCE_OVERRIDE;
        // What an import makes is seldom edited.
        const bool starts_open = group.type.rfind("pf.", 0) != 0 || group.type == "pf.Material";
        const ImU32 color = !is_known ? error_color : is_added ? added_color : plain_color();
        const bool is_open = section((is_added ? "+ " : "") + group.type, starts_open, color);
        tooltip(is_known ? hints.tooltip : "");
        if (ImGui::BeginPopupContextItem("menu")) {
            component_menu(group, is_added ? first : Component());
            ImGui::EndPopup();
        }
        if (is_open && !is_known) wrapped_text("This type is not registered. Its values are kept.", dim_color());
        if (is_open && is_known) rows_.table([&] { rows_.draw_fields({group.components, "", "", ""}, group.type); });
    }

    void component_menu(const Group &group, Component added) {
        if (choice("Remove")) {
            work_.edit("Remove " + group.type, [group] {
                for (Handle thing : *group.components) thing.collection().component(thing).destroy();
            });
        }
        if (const Uuid level = added && objects_->size() == 1 ? apply_levels(added.object()) : Uuid()) {
            work_.edit("Apply " + group.type, [this, added, level] {
                work_.say(work_.collection().apply({added.id(), PF_ATTRIBUTE_ADDED}, work_.load(level)));
            });
        }
    }

    void draw_add_button() {
        ImGui::Spacing();
        if (ImGui::Button("Add a component", {-FLT_MIN, 0})) ImGui::OpenPopup("types");
        if (!ImGui::BeginPopup("types")) return;
        const auto type = picker_.draw([&] {
            Picker::Options options;
            for (const pf_type_info &info : types_.all()) {
                const std::string name = info.name;
                const bool is_innate = name == "pf.Transform" || name == "pf.Visible" || name == "pf.World";
                if (!info.enum_kind && !is_innate && !(types_.attributes(name).flags & PF_HINT_HIDDEN))
                    options.push_back({name, name});
            }
            const auto key = [](const Picker::Option &it) {
                return std::pair(it.label.rfind("pf.", 0) == 0, it.label);
            };
            std::sort(options.begin(), options.end(), [&](const auto &a, const auto &b) { return key(a) < key(b); });
            return options;
        });
        ImGui::EndPopup();
        if (type) work_.edit("Add " + *type, for_each_object([type](Object object) { object.add_default(*type); }));
    }

    Workspace &work_;
    PropertyRows rows_;
    Picker picker_;
    Watch revision_;
    // The text of attributes lasts as long as this does.
    Types types_{nullptr};
    Things objects_;
    std::vector<Group> components_;
    std::vector<pf_exposed> parameters_;
};

} // namespace imgui::internal
PF_NAMESPACE_END
