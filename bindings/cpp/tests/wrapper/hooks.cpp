#include <map>

#include "../check.hpp"

// One folder, "pak", in memory.
struct Pak : pf::FileSystem {
    std::map<std::string, std::string> files;

    pf_status describe(const char *path, pf_file_info &info) override {
        if (std::string_view(path) == "pak") return info.flags = PF_FILE_FOLDER, PF_OK;
        if (!files.count(path)) return PF_ERROR_NOT_FOUND;
        info.size = files[path].size();
        return PF_OK;
    }
    pf_status read(const char *path, pf::Sink sink) override {
        if (files[path].empty()) pf::Uuid::parse("fails inside the callback");
        sink.write(files[path]);
        return PF_OK;
    }
    pf_status list(const char *, std::vector<std::string> &found) override {
        for (const auto &file : files) found.push_back(file.first.substr(4));
        return PF_OK;
    }
    pf_status write(const char *path, std::string_view bytes) override { return files[path] = bytes, PF_OK; }
    pf_status remove(const char *path) override { return files.erase(path), PF_OK; }
};

TEST(the_hosts_file_system_holds_a_project) {
    Pak pak;
    pf::set_file_system(&pak);
    {
        Project p({"pak"});
        p.guard.save("pak/guard.prefab");
        p.scene.save("pak/level.scene");
        CHECK(pf::Scene::load(pf::Cache(p.types, {"pak"}), "pak/level.scene").objects().size() == 2);
        p.guard.remove();
        CHECK(pak.files.size() == 1 && !std::filesystem::exists("pak"));
        pak.files["pak/broken.scene"];
        CHECK_FAILS(PF_ERROR_IO, pf::Scene::load(p.cache, "pak/broken.scene"));
    }
    pf::set_file_system(nullptr);
    Project().scene.save("level.scene");
    CHECK(std::filesystem::exists("level.scene"));
}

TEST(statuses_have_names) { CHECK(std::string_view(pf::status_name(PF_ERROR_BUSY)) == "PF_ERROR_BUSY"); }
