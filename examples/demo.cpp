// demo.c in C++: load a model, make prefabs of it, nest them, spawn a crowd, override, edit a prefab, save and load.
// Usage: demo MODEL FOLDER, where FOLDER is an empty folder for the project's files. `make demo-cpp` runs it.
#include <iostream>

#include "prefabric.hpp"

namespace pf = prefabric;

constexpr size_t crowd_size = 100, printed_depth = 4, printed_children = 4;

struct Stats {
    int32_t hp = 100;
    float speed = 1.5f;
    pf::Ref weapon;
};

PF_REFLECT(Stats, type) {
    type.field("hp", &Stats::hp);
    type.field("speed", &Stats::speed);
    type.field("weapon", &Stats::weapon);
}

static pf::Object weapon_of(pf::Object guard) { return guard.collection().object(guard.get<Stats>().weapon); }

// ---- Printing

static void print_report(const char *label, const pf::Report &report) {
    for (const pf::Entry &entry : report) std::cout << label << ": " << entry.message << '\n';
}

// Names come from the model, so keep their control characters away from the terminal.
static std::string printable_name(pf::Object object) {
    std::string name = object.name();
    for (char &c : name) {
        if (static_cast<unsigned char>(c) < ' ') c = '?';
    }
    return name;
}

// A large model is cut short: deep levels are left out, as is the middle of a long list of children.
static void print_tree(pf::Object object, size_t depth = 0) {
    std::cout << object.id().str() << std::string(2 + 2 * depth, ' ') << printable_name(object);
    if (pf::Component component = object.component<Stats>()) {
        Stats stats = component.get<Stats>();
        std::cout << "  hp " << stats.hp << ", speed " << stats.speed << ", weapon ";
        if (stats.weapon) std::cout << printable_name(weapon_of(object));
    }
    std::cout << '\n';

    std::vector<pf::Object> children = object.children();
    size_t left_out = 0;
    for (size_t i = 0; i < children.size(); i++) {
        if (depth < printed_depth && (i + 1 < printed_children || i + 1 == children.size()))
            print_tree(children[i], depth + 1);
        else
            left_out++;
    }
    if (left_out) std::cout << std::string(PF_UUID_TEXT_SIZE + 3 + 2 * depth, ' ') << "(and " << left_out << " more)\n";
}

static void print_with_overrides(pf::Object object) {
    print_tree(object);
    print_report("override", object.overrides());
}

// ---- The job

static pf::Cache open_project(const std::string &folder) {
    pf::Types types;
    types.define<Stats>();
    types.save(folder + "/prefabric.types"); // The tool and the editor read the types from this file.
    return pf::Cache(types, {folder, PF_CACHE_FINE_OVERRIDES}); // The cache keeps the registry alive.
}

// Builds a guard in the scene, with the model as its body and a sword on the model's first node.
static pf::Object build_guard(const pf::Scene &scene, const pf::Prefab &model) {
    pf::Object guard = scene.create("Guard");
    pf::Object body = scene.instantiate(model, guard);
    std::vector<pf::Object> nodes = body.children();
    pf::Object sword = scene.create("Sword", nodes.empty() ? body : nodes.front());
    scene.create("Gem", sword);
    guard.add(Stats{100, 1.5f, sword});
    return guard;
}

static std::vector<pf::Object> spawn_crowd(const pf::Scene &scene, const pf::Prefab &guard) {
    std::vector<pf::Transform> places(crowd_size);
    for (size_t i = 0; i < crowd_size; i++) places[i].translation[0] = 2.0f * static_cast<float>(i);
    return scene.instantiate(guard, places);
}

// Overrides a field, a name and a removal, and adds an object.
static void make_veteran(pf::Object guard) {
    guard.component<Stats>().field("hp").set(250);
    weapon_of(guard).set_name("Old sword");
    weapon_of(guard).find("Gem").destroy();
    guard.collection().create("Medal", guard);
}

static void run(const std::string &model_path, const std::string &folder) {
    pf::Cache cache = open_project(folder);
    pf::Scene scene(cache);
    pf::Report warnings;

    std::cout << "== The model, as a prefab\n";
    pf::Prefab model = cache.import_document(pf::Document::load(model_path), "Model:Body", PF_NO_INDEX, &warnings);
    print_report("warning", warnings);
    print_tree(model.root());

    std::cout << "\n== The guard prefab, which nests the model and a sword prefab\n";
    pf::Object first = build_guard(scene, model);
    pf::Prefab sword = weapon_of(first).create_prefab("Item:Sword");
    pf::Prefab guard = first.create_prefab("Actor:Guard");
    print_with_overrides(guard.root());

    std::cout << "\n== The captain, a variant of the guard\n"; // A prefab made of an instance is a variant.
    first.set_name("Captain");
    first.component<Stats>().field("hp").set(150);
    pf::Prefab captain = first.create_prefab("Actor:Captain");
    print_with_overrides(captain.root());

    std::cout << "\n== A veteran with overrides, in a crowd of " << crowd_size << " guards\n";
    std::vector<pf::Object> crowd = spawn_crowd(scene, guard);
    pf::Object veteran = crowd.front(), recruit = crowd.back();
    make_veteran(veteran);
    print_with_overrides(veteran);

    std::cout << "\n== A recruit, after the guard prefab gets hp 80 and speed 2, "
                 "and the veteran's new tassel is applied\n";
    Stats stats = guard.root().get<Stats>();
    stats.hp = 80;
    stats.speed = 2;
    guard.root().set(stats);
    scene.create("Tassel", weapon_of(veteran)).apply(sword); // Through the guard, down into the sword.
    print_with_overrides(recruit);

    std::cout << "\n== Saving\n";
    const std::string level = folder + "/level.scene";
    scene.save(level);
    print_report("file", cache.save_all());

    std::cout << "\n== The veteran, who keeps his overrides and follows the prefabs in the rest\n";
    std::cout << scene.objects().size() << " objects\n";
    print_with_overrides(veteran);

    std::cout << "\n== The veteran, loaded from the files\n"; // As another process would open the project.
    pf::Scene loaded = pf::Scene::load(open_project(folder), level, &warnings);
    print_report("warning", warnings);
    std::cout << loaded.objects().size() << " objects\n";
    print_with_overrides(loaded.object(loaded.find_id(veteran.id())));
}

int main(int argc, char **argv) {
    if (argc != 3) {
        std::cerr << "usage: demo MODEL FOLDER\n";
        return 2;
    }
    std::optional<pf::Error> error = pf::attempt([&] { run(argv[1], argv[2]); });
    if (error) std::cerr << "demo: " << error->what() << '\n';
    return error ? 1 : 0;
}
