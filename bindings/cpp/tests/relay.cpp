// The last leg of the test that passes a scene between languages: relay PREFAB_FOLDER SCENE_FILE
// It prints each object, depth first: UUID, name, and if it has Stats, hp, speed, title and the target's UUID or "-".
#include <iomanip>
#include <iostream>

#include "check.hpp"

static void print_scene(const char *folder, const char *file) {
    pf::Types types;
    types.define<Stats>();
    pf::Report warnings;
    pf::Scene scene = pf::Scene::load(pf::Cache(types, {folder}), file, &warnings);
    if (!warnings.empty()) throw pf::Error(PF_ERROR_NOT_FOUND, warnings.front().message);

    std::cout << std::setprecision(17);
    for (pf::Object object : scene.objects()) {
        std::cout << object.id().str() << '\t' << object.name();
        if (pf::Component component = object.component<Stats>()) {
            Stats stats = component.get<Stats>();
            std::string target = stats.target ? pf::Handle(scene.raw(), stats.target.handle).id().str() : "-";
            std::cout << '\t' << stats.hp << '\t' << stats.speed << '\t' << stats.title.str() << '\t' << target;
        }
        std::cout << '\n';
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        std::cerr << "usage: relay PREFAB_FOLDER SCENE_FILE\n";
        return 2;
    }
    std::optional<pf::Error> error = pf::attempt([&] { print_scene(argv[1], argv[2]); });
    if (error) std::cerr << "relay: " << error->what() << '\n';
    return error ? 1 : 0;
}
