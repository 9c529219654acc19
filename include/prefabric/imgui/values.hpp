// The widgets for values that have no parts to open: numbers, vectors, text, enums and references.
#pragma once

#include <cmath>
#include <limits>

#include "workspace.hpp"

PF_NAMESPACE_BEGIN
namespace imgui::internal {

// The objects or components that are edited together. The first is the one shown.
using Things = std::shared_ptr<const std::vector<Handle>>;

// One field of several things.
struct Property {
    Things things;
    std::string path, kind, label;
    pf_attributes hints{};
    // What provenance, revert and apply call it.
    pf_attribute attribute = PF_ATTRIBUTE_FIELD;

    static Field field_of(Handle thing, const std::string &at) {
        const Collection in = thing.collection();
        return thing.kind() == PF_HANDLE_OBJECT ? in.object(thing).field(at) : in.component(thing).field(at);
    }
    Field field() const { return field_of(things->front(), path); }
    Property part(const std::string &part_path, std::string part_kind, std::string part_label) const {
        return {things, part_path, std::move(part_kind), std::move(part_label), hints};
    }

    // Only the first few are looked at, so that a large selection costs no more than a small one.
    static constexpr size_t most_compared = 32;
    bool is_mixed() const {
        bool differs = false;
        const auto compare = [&] {
            for (size_t at = 1; at < (std::min)(things->size(), most_compared); at++)
                differs = differs || field_of((*things)[at], path).json() != field().json();
        };
        return attempt(compare) || differs;
    }

    Workspace::Action for_each(std::function<void(const Field &)> change) const {
        return [all = things, at = path, change = std::move(change)] {
            for (Handle thing : *all) change(field_of(thing, at));
        };
    }
};

class ValueWidgets {
public:
    explicit ValueWidgets(Workspace &workspace) : work_(workspace) {}

    void draw(const Property &it, const Types &types) {
        const std::string &kind = it.kind;
        if (kind == "bool") flag(it);
        else if (kind == "i8") number<int8_t>(it, ImGuiDataType_S8, "%d");
        else if (kind == "u8") number<uint8_t>(it, ImGuiDataType_U8, "%u");
        else if (kind == "i16") number<int16_t>(it, ImGuiDataType_S16, "%d");
        else if (kind == "u16") number<uint16_t>(it, ImGuiDataType_U16, "%u");
        else if (kind == "i32") number<int32_t>(it, ImGuiDataType_S32, "%d");
        else if (kind == "u32") number<uint32_t>(it, ImGuiDataType_U32, "%u");
        else if (kind == "i64") number<int64_t>(it, ImGuiDataType_S64, "%lld");
        else if (kind == "u64") number<uint64_t>(it, ImGuiDataType_U64, "%llu");
        else if (kind == "f32") number<float>(it, ImGuiDataType_Float, "%.4g");
        else if (kind == "f64") number<double>(it, ImGuiDataType_Double, "%.8g");
        else if (is_color(it)) color(it);
        else if (kind == "vec2" || kind == "vec3" || kind == "vec4") vector(it, kind.back() - '0');
        else if (kind == "quat") rotation(it);
        else if (kind == "string") line(it);
        else if (kind == "uuid") uuid(it);
        else if (kind == "ref") reference(it);
        else if (kind == "prefab") prefab(it);
        else if (kind == "asset") asset(it);
        else member(it, types);
    }

    static bool is_color(const Property &it) {
        const bool fits = it.kind == "vec3" || it.kind == "vec4" || it.kind == "f32[3]" || it.kind == "f32[4]";
        return fits && (it.hints.flags & PF_HINT_COLOR);
    }

    // A combo box whose options have JSON as their values.
    void pick(const Property &it, const std::string &current, const std::function<Picker::Options()> &list,
              ImU32 shade = plain_color()) {
        if (const auto json = picker_.combo(it.is_mixed() ? mixed : current, shade, list)) set_json(it, *json);
    }

private:
    static constexpr const char *mixed = "(mixed)";

    template <class T> void set(const Property &it, const T &value) {
        work_.drag("Set " + it.label, it.for_each([value](const Field &field) { field.set(value); }));
    }

    void set_json(const Property &it, const std::string &json) {
        work_.edit("Set " + it.label, it.for_each([json](const Field &field) { field.set_json(json); }));
    }

    void flag(const Property &it) {
        bool value = it.field().get<bool>();
        if (ImGui::Checkbox(it.is_mixed() ? "(mixed)###value" : "###value", &value)) set(it, value);
    }

    template <class T> void number(const Property &it, ImGuiDataType type, std::string format) {
        if (it.is_mixed()) format = "(" + format + ")";
        if (it.hints.unit && *it.hints.unit) format += ' ';
        for (const char *letter = it.hints.unit; letter && *letter; letter++)
            format.append(*letter == '%' ? 2 : 1, *letter);
        // ImGui's sliders take only half of a type's range.
        const auto bound = [](double end) {
            const double most = static_cast<double>((std::numeric_limits<T>::max)()) / (sizeof(T) < 4 ? 1 : 2.01);
            return static_cast<T>(std::clamp(end, std::is_signed_v<T> ? -most : 0.0, most));
        };
        const T least = bound(it.hints.least), most = bound(it.hints.most);
        const float speed = std::is_integral_v<T> ? 0.25f : 0.02f;
        T value = it.field().get<T>();
        const bool has_changed =
            it.hints.flags & PF_HINT_RANGE
                ? ImGui::SliderScalar("##value", type, &value, &least, &most, format.c_str())
                : ImGui::DragScalar("##value", type, &value, speed, nullptr, nullptr, format.c_str());
        if (has_changed) set(it, value);
    }

    // Calls `draw(axis)` for widgets that stand side by side.
    template <class Draw> static void axes(int count, Draw draw) {
        const float gap = ImGui::GetStyle().ItemInnerSpacing.x, parts = static_cast<float>(count);
        const float width = (ImGui::CalcItemWidth() - gap * (parts - 1)) / parts;
        for (int axis = 0; axis < count; axis++) {
            if (axis > 0) ImGui::SameLine(0, gap);
            ImGui::PushID(axis);
            ImGui::SetNextItemWidth(width);
            draw(axis);
            ImGui::PopID();
        }
    }

    // Each axis is set alone, so the others go on following the prefab, and keep their values in each selected object.
    void vector(const Property &it, int count) {
        axes(count, [&](int axis) {
            number<float>(it.part(it.path + '.' + "xyzw"[axis], "f32", it.label), ImGuiDataType_Float, "%.4g");
        });
    }

    void color(const Property &it) {
        const int count = it.kind.find('4') == it.kind.npos ? 3 : 4;
        const auto channel = [at = it.path](int index) { return at + '[' + std::to_string(index) + ']'; };
        std::array<float, 4> rgba{};
        for (int index = 0; index < count; index++)
            rgba[static_cast<size_t>(index)] = Property::field_of(it.things->front(), channel(index)).get<float>();
        const ImGuiColorEditFlags flags = ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR;
        if (!ImGui::ColorEdit4("##value", rgba.data(), flags | (count == 3 ? ImGuiColorEditFlags_NoAlpha : 0))) return;
        for (int index = 0; index < count; index++)
            set(it.part(channel(index), "f32", it.label), rgba[static_cast<size_t>(index)]);
    }

    // Degrees around Z, then X, then Y. Many angles give one rotation, so those that were last typed or dragged stay.
    void rotation(const Property &it) {
        const double radian = 180 / 3.14159265358979323846;
        const Quat q = it.field().get<Quat>();
        std::array<float, 3> angles = angles_;
        if (std::memcmp(&q, &rotation_, sizeof q) != 0) {
            const double x = q.x, y = q.y, z = q.z, w = q.w;
            const auto degrees = [&](double angle) {
                return static_cast<float>(std::round(angle * radian * 100) / 100 + 0.0);
            };
            const double sine = std::clamp(2 * (w * x - y * z), -1.0, 1.0);
            angles = {degrees(std::asin(sine)), degrees(std::atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))),
                      degrees(std::atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)))};
            if (std::abs(sine) > 0.999999) angles = {std::copysign(90.0f, angles[0]), degrees(2 * std::atan2(y, w)), 0};
        }
        bool has_changed = false;
        const char *format = it.is_mixed() ? "(%.4g\xc2\xb0)" : "%.4g\xc2\xb0";
        axes(3,
             [&](int axis) { has_changed |= ImGui::DragFloat("##angle", angles.data() + axis, 0.5f, 0, 0, format); });
        if (!has_changed) return;
        const auto half = [&](size_t axis) { return static_cast<float>(angles[axis] / radian / 2); };
        const float sx = std::sin(half(0)), cx = std::cos(half(0)), sy = std::sin(half(1)), cy = std::cos(half(1));
        const float sz = std::sin(half(2)), cz = std::cos(half(2));
        angles_ = angles;
        rotation_ = {cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz,
                     cy * cx * cz + sy * sx * sz};
        set(it, rotation_);
    }

    void line(const Property &it) {
        const bool is_mixed = it.is_mixed();
        std::string value = is_mixed ? "" : it.field().get<std::string>();
        if (input_text("##value", value, is_mixed ? mixed : "")) set(it, value);
    }

    void uuid(const Property &it) {
        const Uuid id = it.field().get<Uuid>();
        std::string value = id && !it.is_mixed() ? id.str() : "";
        if (!input_text("##value", value, it.is_mixed() ? mixed : "none", ImGuiInputTextFlags_EnterReturnsTrue)) return;
        const auto parse = [value](const Field &field) { field.set(value.empty() ? Uuid() : Uuid::parse(value)); };
        work_.edit("Set " + it.label, it.for_each(parse));
    }

    void member(const Property &it, const Types &types) {
        std::string current = "(no such member)";
        (void)attempt([&] { current = it.field().get<std::string>(); });
        const auto name = picker_.combo(it.is_mixed() ? mixed : current, plain_color(), [&] {
            Picker::Options options;
            for (const pf_member_def &one : types.members(it.kind)) options.push_back({one.name, one.name});
            return options;
        });
        if (name) set(it, *name);
    }

    static std::string name_of(Handle thing) {
        const Component component = thing.collection().component(thing);
        return component ? component.object().name() + " " + component.type() : thing.collection().object(thing).name();
    }

    static std::string json_of(Handle thing) { return "{\"$ref\": \"" + thing.id().str() + "\"}"; }

    void reference(const Property &it) {
        const Uuid id = it.field().reference();
        const Handle target(work_.collection().raw(), it.field().get<Ref>().handle);
        std::string current = target ? name_of(target) : id ? "absent: " + id.str() : "none";
        if (const Scene other = id && !target ? Scene::holding(work_.cache(), id) : Scene())
            current = name_of(other.find_id(id)) + " (in another scene)";
        pick(it, current, [&] {
            Picker::Options options = {{"none", "null"}};
            for (Object object : work_.collection().objects()) {
                options.push_back({object.name(), json_of(object)});
                for (Component component : object.components())
                    options.push_back({name_of(component), json_of(component)});
            }
            return options;
        }, target ? plain_color() : id ? error_color : dim_color());
        if (!ImGui::BeginDragDropTarget()) return;
        if (const Object dropped = dropped_object()) set_json(it, json_of(dropped));
        ImGui::EndDragDropTarget();
    }

    void prefab(const Property &it) {
        if (revision_.changed(work_.revision())) prefabs_ = prefab_options(work_.cache());
        const auto json = [](const std::string &id) { return "{\"prefab\": \"" + id + "\"}"; };
        const Uuid id = it.field().get<PrefabRef>().id;
        const auto is_its = [text = id.str()](const Picker::Option &option) { return option.value == text; };
        const auto known = std::find_if(prefabs_.begin(), prefabs_.end(), is_its);
        pick(it, known != prefabs_.end() ? known->label : id ? "missing: " + id.str() : "none", [&] {
            Picker::Options options = {{"none", "null"}};
            for (const Picker::Option &option : prefabs_) options.push_back({option.label, json(option.value)});
            return options;
        }, known != prefabs_.end() ? plain_color() : id ? error_color : dim_color());
        if (!ImGui::BeginDragDropTarget()) return;
        if (const Uuid dropped = dropped_prefab()) set_json(it, json(dropped.str()));
        ImGui::EndDragDropTarget();
    }

    static std::string json_of(const pf_asset &asset) {
        return "{\"source\": \"" + Uuid(asset.source).str() + "\", \"item\": \"" + Uuid(asset.item).str() + "\"}";
    }

    // The parts of one model, whose names take reading its file. There are none if that fails.
    const Picker::Options &assets_of(Uuid model) {
        const auto [known, is_new] = assets_.try_emplace(model);
        Picker::Options &options = known->second;
        if (!is_new) return options;
        (void)attempt([&] {
            const Prefab source = work_.cache().find_id(model);
            const Document document = source.document();
            const std::pair<pf_part, const char *> parts[] = {{PF_PART_MATERIAL, "material"},
                                                              {PF_PART_MESH, "mesh"},
                                                              {PF_PART_SKIN, "skin"},
                                                              {PF_PART_ANIMATION, "clip"}};
            for (const auto &[part, word] : parts) {
                uint32_t index = 0;
                for (const pf_asset &one : source.assets(part)) {
                    const std::string name = document.text(part, index++);
                    options.push_back({name + " (" + word + " of " + source.key().name() + ")", json_of(one)});
                }
            }
        });
        return options;
    }

    void asset(const Property &it) {
        const pf_asset value = it.field().get<pf_asset>();
        std::string current = Uuid(value.item) ? Uuid(value.item).str() : "none";
        for (const Picker::Option &option : assets_of(value.source)) {
            if (option.value == json_of(value)) current = option.label;
        }
        const Component holder = work_.collection().component(it.things->front());
        const std::string type = holder ? holder.type() : "";
        const char *sort = type == "pf.Material" ? "(material of " : type == "pf.Mesh" ? "(mesh of " : "";
        pick(it, current, [&] {
            Picker::Options options = {{"none", "null"}};
            assets_.clear();
            for (const pf_prefab_info &info : work_.cache().prefabs()) {
                if (!(info.flags & PF_PREFAB_LOADED)) continue;
                for (const Picker::Option &option : assets_of(info.id)) {
                    if (matches(option.label, sort)) options.push_back(option);
                }
            }
            return options;
        }, Uuid(value.item) ? plain_color() : dim_color());
    }

    Workspace &work_;
    Picker picker_;
    Watch revision_;
    Picker::Options prefabs_;
    std::map<Uuid, Picker::Options> assets_;
    Quat rotation_;
    std::array<float, 3> angles_{};
};

} // namespace imgui::internal
PF_NAMESPACE_END
