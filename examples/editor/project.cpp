#include "project.hpp"

#include <glm/gtc/quaternion.hpp>

namespace fs = std::filesystem;

namespace {

pf::Cache open_cache(const fs::path &folder, const pf::Types &types, pf::Report &warnings) {
    if (fs::exists(folder / "prefabric.types")) types.load(folder / "prefabric.types");
    pf::Cache cache(types, {folder.string(), PF_CACHE_FINE_OVERRIDES}, &warnings);
    cache.set_history_limit(256 << 20);
    return cache;
}

} // namespace

Project::Project(const fs::path &path)
    : folder(fs::canonical(path)), cache(open_cache(folder, types, opening_warnings)), level_(cache) {}

std::string Project::level_name() const {
    return level_.path().empty() ? "untitled.scene" : fs::path(level_.path()).lexically_relative(folder).string();
}

std::vector<std::string> Project::files(std::initializer_list<std::string_view> endings) const {
    std::vector<std::string> names;
    std::error_code ignored;
    for (const auto &file :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, ignored)) {
        if (std::count(endings.begin(), endings.end(), file.path().extension().string()))
            names.push_back(file.path().lexically_relative(folder).string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

pf::Report Project::open_level(const std::string &name) {
    pf::Report warnings;
    level_ = pf::Scene::load(cache, folder / name, &warnings);
    stop();
    return warnings;
}

fs::path Project::free_level_path(const std::string &name) const {
    const fs::path path = (folder / name).replace_extension(".scene");
    if (fs::exists(path)) throw pf::Error(PF_ERROR_CONFLICT, path.string() + " exists already");
    return path;
}

void Project::new_level(const fs::path &path) {
    pf::Scene made(cache);
    made.save(path);
    level_ = std::move(made);
    stop();
}

pf::Report Project::save() {
    if (level_.path().empty() && level_.is_unsaved()) {
        fs::path path = folder / "untitled.scene";
        for (int nth = 2; fs::exists(path); nth++) path = folder / ("untitled-" + std::to_string(nth) + ".scene");
        level_.save(path);
    }
    return cache.save_all();
}

pf::Prefab Project::import_model(const fs::path &path, pf::Report &warnings) {
    fs::path model = (folder / path).lexically_normal();
    if (*model.lexically_relative(folder).begin() == "..") {
        if (model.extension() != ".glb")
            throw pf::Error(PF_ERROR_REFUSED, "Copy this model, with the files that it names, into the project first");
        pf::Document::load(model); // What does not load is not copied.
        const fs::path copy = folder / "Art" / model.filename();
        std::error_code error;
        fs::create_directories(copy.parent_path(), error);
        if (!fs::copy_file(model, copy, error)) throw pf::Error(PF_ERROR_IO, copy.string() + ": " + error.message());
        model = copy;
    }
    return cache.import_document(pf::Document::load(model), "Model:" + model.stem().string(), PF_NO_INDEX, &warnings);
}

void Project::play() {
    game_ = pf::Scene::load_memory(cache, level_.save_memory(PF_SAVE_COPY | PF_SAVE_BINARY));
    game_.set_undoable(false);
    game_.start_game();
    clock_ = 0;
}

void Project::step(float seconds, Models &models) {
    clock_ += seconds;
    std::vector<std::pair<pf::Object, pf::Uuid>> rigs;
    pf::Query<const pf_model_component>(game_).each([&](pf::Object root, const pf_model_component &model) {
        rigs.emplace_back(root, model.source);
    });
    for (const auto &[root, model] : rigs) {
        const pf::Document &document = models.document(model);
        if (!document || document.count(PF_PART_ANIMATION) == 0) continue;
        document.animate(0, std::fmod(clock_, std::max(document.animations()[0].duration, 1e-3f)), root);
    }

    pf::Data<float> speed;
    if (pf::attempt([&] { speed = pf::Data<float>(types, "Spin", "speed"); })) return;
    for (pf::Object object : game_.objects()) {
        if (!object.component("Spin")) continue;
        pf::Transform transform = object.transform();
        float *xyzw = transform.rotation;
        const glm::quat turned = glm::angleAxis(glm::radians(object.read(speed) * seconds), glm::vec3(0, 1, 0)) *
                                 glm::quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
        std::copy_n(std::begin({turned.x, turned.y, turned.z, turned.w}), 4, xyzw);
        object.set_transform_runtime(transform);
    }
}
