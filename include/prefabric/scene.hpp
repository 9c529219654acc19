// Scenes, their save games, and UID registries.
#pragma once

#include "cache.hpp"

PF_NAMESPACE_BEGIN

// Pairs of a 32-bit UID and an entity. In the registry of a scene, an entity is the raw() of an object or component.
class Uids : public detail::Owner<pf_uids, pf_uids_free> {
public:
    Uids() : Owner(detail::result<pf_uids *>(pf_uids_create)) {}
    explicit Uids(pf_uids *adopted) : Owner(adopted) {}

    // The entity's UID, which is new if it had none.
    uint32_t assign(uint64_t entity = 0) const { return detail::result<uint32_t>(pf_uids_assign, raw(), entity); }
    void add(uint64_t entity, uint32_t uid) const { detail::call(pf_uids_register, raw(), entity, uid); }
    void remove(uint32_t uid) const { detail::call(pf_uids_release, raw(), uid); }
    void clear() const { detail::call(pf_uids_reset, raw()); }

    // These two give zero for none.
    uint64_t find_entity(uint32_t uid) const { return detail::result<uint64_t>(pf_uids_find_entity, raw(), uid); }
    uint32_t find_uid(uint64_t entity) const { return detail::result<uint32_t>(pf_uids_find_uid, raw(), entity); }
    std::vector<uint32_t> list() const { return detail::list<uint32_t>(pf_uids_list, raw()); }
    uint32_t max_uid() const { return detail::result<uint32_t>(pf_uids_max, raw()); }
    void set_max_uid(uint32_t uid) const { detail::call(pf_uids_set_max, raw(), uid); }
};

// A game as it was at one moment. Saving it does not touch the scene, so another thread can do that.
class Snapshot : public detail::Owner<pf_snapshot, pf_snapshot_free> {
public:
    using Owner::Owner;
    Report save(Text file, uint32_t flags = 0) const { return detail::report(pf_snapshot_save, raw(), file, flags); }
    Buffer save_memory(uint32_t flags = 0, Report *report = nullptr) const {
        return detail::made<Buffer>(report, pf_snapshot_save_memory, raw(), flags);
    }
};

// A Collection that it owns. Moving it leaves its Objects valid.
class Scene : public Collection {
public:
    explicit Scene(pf_collection *adopted = nullptr) : Collection(adopted) {}
    explicit Scene(const Cache &cache) : Scene(detail::result<pf_collection *>(pf_collection_create, cache.raw())) {}
    static Scene load(const Cache &cache, Text file, Report *report = nullptr) {
        return detail::made<Scene>(report, pf_collection_load, cache.raw(), file);
    }
    static Scene load_memory(const Cache &cache, std::string_view bytes, Report *report = nullptr) {
        return detail::made<Scene>(report, pf_collection_load_memory, cache.raw(), bytes.data(), bytes.size());
    }

    // A new reference to the open scene that has this UUID, for its find_id; or a null Scene.
    static Scene holding(const Cache &cache, Uuid thing) {
        pf_collection *scene = nullptr;
        detail::result<pf_handle>(pf_cache_find_id, cache.raw(), thing, &scene);
        return Scene(scene);
    }
    // A new scene with no file, and new UUIDs.
    Scene clone() const { return Scene(detail::result<pf_collection *>(pf_collection_clone, raw_)); }

    Scene(Scene &&other) noexcept : Scene(other.release()) {}
    Scene &operator=(Scene other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Scene() { pf_collection_free(release()); }
    [[nodiscard]] pf_collection *release() { return const_cast<pf_collection *>(std::exchange(raw_, nullptr)); }

    // ---- Save games

    // What the scene says now is the level; save games hold what changes from here on.
    Report start_game() const { return detail::report(pf_game_start, raw_); }
    Report save_game(Text file, uint32_t flags = 0) const { return detail::report(pf_game_save, raw_, file, flags); }
    Buffer save_game_memory(uint32_t flags = 0, Report *report = nullptr) const {
        return detail::made<Buffer>(report, pf_game_save_memory, raw_, flags);
    }
    // `flags` is PF_SAVE_NO_POSES or zero.
    Snapshot snapshot_game(uint32_t flags = 0) const {
        return Snapshot(detail::result<pf_snapshot *>(pf_game_snapshot, raw_, flags));
    }
    Report load_game(Text file) const { return detail::report(pf_game_load, raw_, file); }
    Report load_game_memory(std::string_view bytes) const {
        return detail::report(pf_game_load_memory, raw_, bytes.data(), bytes.size());
    }
    Uids uids() const { return Uids(detail::result<pf_uids *>(pf_uids_attach, raw_)); }
};

PF_NAMESPACE_END
