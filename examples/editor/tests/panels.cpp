// The panels with no window. With an argument, it tries more random input, and times frames with 200,000 objects.
#include <chrono>
#include <random>
#include <set>

#include "prefabric_imgui.hpp"

namespace pf = prefabric;

#define CHECK(condition) ((condition) ? void() : (std::printf("line %d: %s\n", __LINE__, #condition), std::exit(1)))

namespace {

const char *const every_kind = R"({"prefabric": "types", "format": 2, "types": [
    {"name": "Team", "version": 1, "enum": "u8", "members": [{"name": "red", "value": 0}, {"name": "%s", "value": 1}]},
    {"name": "Slot", "version": 1, "fields": [{"name": "count", "kind": "u8"}, {"name": "at", "kind": "vec2"}]},
    {"name": "All", "version": 1, "fields": [
        {"name": "hp", "kind": "i32", "attributes": {"unit": "%s%n", "tooltip": "%s%n"}},
        {"name": "flag", "kind": "bool"}, {"name": "small", "kind": "i8", "attributes": {"range": [-1e9, 1e9]}},
        {"name": "large", "kind": "u64", "attributes": {"range": [-5, 1e30]}}, {"name": "exact", "kind": "f64"},
        {"name": "tint", "kind": "vec4", "attributes": {"color": true}}, {"name": "turn", "kind": "quat"},
        {"name": "text", "kind": "string"}, {"name": "id", "kind": "uuid"}, {"name": "team", "kind": "Team"},
        {"name": "foe", "kind": "ref"}, {"name": "spawn", "kind": "prefab"}, {"name": "look", "kind": "asset"},
        {"name": "slot", "kind": "Slot"}, {"name": "grid", "kind": "i16[2][3]"}, {"name": "many", "kind": "f32[70]"},
        {"name": "slots", "kind": "list<Slot>"}, {"name": "names", "kind": "array<string>"},
        {"name": "effect", "kind": "any"}, {"name": "notes", "kind": "bag"}]}]})";

struct Bench {
    pf::Types types;
    pf::Cache cache{types, {"", PF_CACHE_FINE_OVERRIDES, 1}};
    pf::Scene scene{cache};
    pf::Prefab guard;
    pf::imgui::Panels panels{cache};

    Bench() {
        types.load_memory(every_kind);
        const pf::Object first = scene.create("Guard %s%n##"), gun = scene.create("Gun", first);
        first.add_default("All").field("slots").set_json(R"([{"count": 1}, {"count": 2}])");
        gun.add_default("All").field("notes").set_json(R"({"\"%s": {"$kind": "Slot", "value": {}}})");
        gun.create_prefab("Item:Gun");
        guard = first.create_prefab("Actor:Guard");
        panels.show(scene);
        ImGui::CreateContext();
        ImGui::GetIO().DisplaySize = {900, 900};
        ImGui::GetIO().IniFilename = nullptr;
        ImGui::GetIO().Fonts->Build();
        ImGui::GetIO().KeyMap[ImGuiKey_Enter] = 13;
    }
    ~Bench() { ImGui::DestroyContext(); }

    void window(const char *name, ImVec2 corner, ImVec2 size, void (pf::imgui::Panels::*draw)()) {
        ImGui::SetNextWindowPos(corner);
        ImGui::SetNextWindowSize(size);
        ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize);
        (panels.*draw)();
        ImGui::End();
    }

    void frame(ImVec2 pointer = {-1, -1}, int button = -1) {
        using pf::imgui::Panels;
        ImGui::GetIO().MousePos = pointer;
        for (const int each : {0, 1}) ImGui::GetIO().MouseDown[each] = each == button;
        ImGui::NewFrame();
        window("hierarchy", {0, 0}, {300, 200}, &Panels::hierarchy);
        window("prefabs", {0, 200}, {300, 150}, &Panels::prefabs);
        window("overrides", {0, 350}, {300, 150}, &Panels::overrides);
        window("orphans", {0, 500}, {300, 150}, &Panels::orphans);
        window("history", {0, 650}, {300, 150}, &Panels::history);
        window("messages", {0, 800}, {300, 100}, &Panels::messages);
        window("inspector", {300, 0}, {600, 900}, &Panels::inspector);
        panels.end_frame();
        ImGui::Render();
    }

    void drag(ImVec2 from, ImVec2 to, int button = 0) {
        frame(from);
        for (const float share : {0.0f, 0.5f, 1.0f, 1.0f})
            frame({from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share}, button);
        frame(to);
        frame(to);
    }
};

// The middle of a row of the hierarchy, and of the first field of an unexposed instance's first component.
ImVec2 row(float index) { return {150, 38 + 17 * index}; }
const ImVec2 hp_field = {700, 196};

int hp_of(pf::Object object) { return object.component("All").field("hp").get<int32_t>(); }

void a_drag_of_several_objects_is_one_step() {
    Bench it;
    const pf::Object first = it.scene.roots()[0], second = it.scene.instantiate(it.guard);
    it.cache.set_history_limit(1 << 20);
    it.frame();
    it.drag(row(0), row(0));
    ImGui::GetIO().KeyShift = true;
    it.drag(row(1), row(1));
    ImGui::GetIO().KeyShift = false;
    CHECK((it.panels.selection() == std::vector{first, second}));
    it.drag(hp_field, {hp_field.x + 80, hp_field.y});
    CHECK(hp_of(first) == 20 && hp_of(second) == 20 && it.cache.history() == std::vector<std::string>{"Set hp"});
    it.drag({880, hp_field.y}, {880, hp_field.y});
    CHECK(hp_of(second) == 0 && it.scene.overrides().empty());
}

void a_refused_drop_is_a_message() {
    Bench it;
    const pf::Object first = it.scene.roots()[0], crate = it.scene.create("Crate"), gun = first.children()[0];
    it.panels.select({gun});
    it.frame();
    it.drag(row(1), row(2));
    CHECK(gun.parent() == first && it.panels.log().at(0).text.find("cannot leave its instance") != std::string::npos);
    ImGui::GetIO().KeyAlt = true;
    it.drag(row(1), row(2));
    CHECK(gun.parent() == crate && it.panels.log().size() == 1);
}

// Returns how many kinds of edit it made.
size_t random_input_can_all_be_undone(unsigned seed) {
    Bench it;
    it.guard.expose("health", it.guard.root().component("All"), "hp");
    it.scene.instantiate(it.guard.create_variant("Actor:Captain")).children()[0].destroy();
    const auto files = [&] {
        return std::string(it.scene.save_memory()) + std::string(it.guard.collection().save_memory());
    };
    const std::string before = files();
    it.cache.set_history_limit(1 << 30);
    std::mt19937 dice(seed);
    const auto below = [&](unsigned end) { return static_cast<float>(dice() % end); };
    ImVec2 at;
    std::set<std::string> edits;
    for (int step = 0; step < 700; step++) {
        // Half of the clicks go just beside the last, where a menu would have opened.
        const bool is_in_dialog = ImGui::GetIO().WantTextInput && dice() % 2;
        at =
            dice() % 2 ? ImVec2(at.x + below(40), at.y + below(90)) : ImVec2(below(900), below(dice() % 3 ? 750 : 110));
        if (is_in_dialog) ImGui::GetIO().AddInputCharactersUTF8(dice() % 2 ? "A:%s" : "7");
        ImGui::GetIO().KeysDown[13] = is_in_dialog;
        ImGui::GetIO().KeyCtrl = dice() % 8 == 0;
        it.drag(at, dice() % 4 ? at : ImVec2(below(900), below(300)), dice() % 5 == 0);
        const std::vector<pf::Object> objects = it.panels.collection().objects();
        if (it.panels.selection().empty() && !objects.empty()) it.panels.select({objects[dice() % objects.size()]});
        for (const std::string &name : it.cache.history()) edits.insert(name);
    }
    it.panels.show(it.scene);
    while (!it.cache.history().empty()) it.cache.undo();
    CHECK(files() == before);
    return edits.size();
}

void only_what_is_in_sight_is_drawn(bool is_timed) {
    Bench it;
    const std::vector<pf::Object> crowd = it.scene.instantiate(it.guard, 100000);
    const auto time = [&](const char *what, const std::function<void()> &change) {
        std::vector<double> times;
        for (int nth = 0; nth < (is_timed ? 21 : 1); nth++) {
            change();
            const auto start = std::chrono::steady_clock::now();
            it.frame();
            times.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        }
        std::sort(times.begin(), times.end());
        if (is_timed) std::printf("%s: %.2f ms\n", what, times[times.size() / 2]);
        CHECK(ImGui::GetDrawData()->TotalVtxCount < 20000);
    };
    it.panels.select({crowd.back()});
    time("a frame", [] {});
    time("the frame after an edit", [&] { crowd.back().set_name(crowd.back().name() + "x"); });
    it.panels.select(crowd);
    time("a frame with everything selected", [] {});
    it.frame();
    it.drag(row(3), row(3));
    CHECK(it.panels.selection().size() == 1 &&
          std::count(crowd.end() - 20, crowd.end(), it.panels.selection()[0]) == 1);
}

} // namespace

int main(int count, char **) {
    a_drag_of_several_objects_is_one_step();
    a_refused_drop_is_a_message();
    size_t edits = 0;
    for (unsigned seed = 0; seed < (count > 1 ? 100 : 3); seed++) edits += random_input_can_all_be_undone(seed);
    CHECK(edits > 15);
    only_what_is_in_sight_is_drawn(count > 1);
}
