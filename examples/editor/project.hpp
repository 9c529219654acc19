// The project's files, the open level, and the copy of it that a game plays in.
#pragma once

#include <filesystem>

#include "models.hpp"

class Project {
public:
    // Fails if the folder or its types file cannot be read.
    explicit Project(const std::filesystem::path &path);

    const std::filesystem::path folder;
    pf::Types types;
    pf::Report opening_warnings;
    pf::Cache cache;

    // The game while one is playing, or else the level.
    pf::Collection scene() const { return game_ ? game_ : level_; }
    // The level's path within the folder.
    std::string level_name() const;
    // The files with one of these endings, by their paths within the folder.
    std::vector<std::string> files(std::initializer_list<std::string_view> endings) const;

    pf::Report open_level(const std::string &name);
    // Fails if a file has that name.
    std::filesystem::path free_level_path(const std::string &name) const;
    void new_level(const std::filesystem::path &path);
    pf::Report save();
    // A GLB file from outside the project is copied into it first.
    pf::Prefab import_model(const std::filesystem::path &path, pf::Report &warnings);

    bool is_playing() const { return static_cast<bool>(game_); }
    void play();
    void stop() { game_ = pf::Scene(); }
    // Stands for a game's systems: models play their first clips, and what has a Spin component turns.
    void step(float seconds, Models &models);

private:
    pf::Scene level_, game_;
    float clock_ = 0;
};
