// The prefab cache: finding and saving prefabs, packs, transactions and undo.
#pragma once

#include "prefab.hpp"

PF_NAMESPACE_BEGIN

// Supplies the files of prefabs that the cache's folder lacks, as a pf_reader does. An exception fails the load.
class Reader {
public:
    virtual ~Reader() = default;
    // `id` is zero or `key` is empty when only the other is known. Return PF_OK, PF_ERROR_NOT_FOUND or another status.
    virtual pf_status read(Uuid id, std::string_view key, Sink sink) = 0;
};

// The fields of pf_cache_options.
struct CacheOptions {
    std::string folder{};
    uint32_t flags = 0;
    uint64_t uuid_seed = 0;
    // It must outlive the cache and all its scenes and prefabs.
    Reader *reader = nullptr;
    const pf_limits *limits = nullptr;
    const KeyRules *key_rules = nullptr;
};

class Cache : public detail::Owner<pf_cache, pf_cache_free> {
public:
    using Owner::Owner;
    explicit Cache(const Types &types, const CacheOptions &options = {}, Report *report = nullptr)
        : Owner(create(types, options, report)) {}

    // ---- Prefabs

    // These two give a null Prefab if there is none. One that exists but cannot be loaded is an error.
    Prefab find(Text key, Report *report = nullptr) const { return find_either(nullptr, key, report); }
    Prefab find_id(Uuid id, Text or_key = {}, Report *report = nullptr) const {
        return find_either(&id, or_key, report);
    }
    Prefab load(Text path, Report *report = nullptr) const {
        return detail::made<Prefab>(report, pf_prefab_load, raw(), path);
    }
    Prefab load_memory(std::string_view bytes, Report *report = nullptr) const {
        return detail::made<Prefab>(report, pf_prefab_load_memory, raw(), bytes.data(), bytes.size());
    }
    Prefab import_document(const Document &document, Text key, uint32_t scene = PF_NO_INDEX,
                           Report *report = nullptr) const {
        return detail::made<Prefab>(report, pf_prefab_import, raw(), document.raw(), scene, key);
    }
    Mesh mesh(const pf_asset &asset) const { return Mesh(detail::result<pf_mesh *>(pf_mesh_find, raw(), &asset)); }

    Report list() const { return detail::report(pf_cache_list, raw()); }
    // Their text lasts as long as this Cache.
    std::vector<pf_prefab_info> prefabs() const { return detail::sized_list<pf_prefab_info>(pf_cache_prefabs, raw()); }
    Report list_unsaved() const { return detail::report(pf_cache_list_unsaved, raw()); }
    Report save_all(uint32_t flags = 0) const { return detail::report(pf_cache_save_all, raw(), flags); }
    Report reload(uint32_t flags = 0) const { return detail::report(pf_cache_reload, raw(), flags); }
    size_t unload_unused(uint32_t flags = 0) const {
        return detail::result<size_t>(pf_cache_unload_unused, raw(), flags);
    }
    // The ID remapper. It sets each row's struct_size.
    std::vector<pf_remap_row> remap(Uuid target, std::vector<pf_remap_row> rows) const {
        for (pf_remap_row &row : rows) row.struct_size = sizeof row;
        if (!detail::call(pf_cache_remap, raw(), target, rows.data(), rows.size(), rows.data())) return {};
        return rows;
    }

    // ---- Packs

    Report save_pack(Text path) const { return detail::report(pf_pack_save, raw(), path); }
    Buffer save_pack_memory(Report *report = nullptr) const {
        return detail::made<Buffer>(report, pf_pack_save_memory, raw());
    }
    Report load_pack(Text path) const { return detail::report(pf_pack_load, raw(), path); }
    Report load_pack_memory(std::string_view bytes) const {
        return detail::report(pf_pack_load_memory, raw(), bytes.data(), bytes.size());
    }

    // ---- Undo, which is off until it has a limit

    void set_history_limit(size_t bytes) const { detail::call(pf_history_set_limit, raw(), bytes); }
    void undo() const { detail::call(pf_history_step, raw(), uint32_t{PF_HISTORY_UNDO}); }
    void redo() const { detail::call(pf_history_step, raw(), uint32_t{PF_HISTORY_REDO}); }
    // The names of the steps in one direction, the next first.
    std::vector<std::string> history(uint32_t direction = PF_HISTORY_UNDO) const {
        std::vector<std::string> names(detail::result<size_t>(pf_history_count, raw(), direction));
        for (size_t index = 0; index < names.size(); index++)
            names[index] = detail::text(pf_history_name, raw(), direction, index);
        return names;
    }

private:
    static pf_cache *create(const Types &types, const CacheOptions &options, Report *report) {
        const Text folder = options.folder.empty() ? Text() : Text(options.folder);
        pf_cache_options c_options = PF_INIT(pf_cache_options);
        c_options.flags = options.flags;
        c_options.uuid_seed = options.uuid_seed;
        c_options.folder = folder.c_str();
        c_options.reader = options.reader ? ask_reader : nullptr;
        c_options.reader_user = options.reader;
        c_options.limits = options.limits;
        c_options.key_rules = options.key_rules ? options.key_rules->raw() : nullptr;
        return detail::made<Cache>(report, pf_cache_create, types.raw(), &c_options).release();
    }

    static pf_status ask_reader(void *reader, const pf_uuid *id, const char *key, pf_sink *sink) noexcept {
        auto read = [&] { return static_cast<Reader *>(reader)->read(*id, key ? key : "", Sink(sink)); };
        return detail::or_else<pf_status>(PF_ERROR_IO, read);
    }

    Prefab find_either(const pf_uuid *id, const Text &key, Report *report) const {
        return detail::made<Prefab>(report, [&](pf_prefab **found, pf_report **entries) -> pf_status {
            pf_status status = pf_prefab_find(raw(), id, key.c_str(), found, entries);
            return status == PF_ERROR_NOT_FOUND ? PF_OK : status;
        });
    }
};

// Takes in every edit to a cache's prefabs and scenes, as one undo step. Unless it is committed, it rolls back at the
// end of its scope, by when its views must be closed. It must not outlive the Cache.
class [[nodiscard]] Transaction {
public:
    explicit Transaction(const Cache &cache, Text name = "")
        : open_in_(detail::call(pf_transaction_begin, cache.raw(), name) ? cache.raw() : nullptr) {}
    Transaction(const Transaction &) = delete;
    Transaction &operator=(const Transaction &) = delete;
    ~Transaction() {
        // Once part of it is in the file of a freed scene, a commit is the only way to close it.
        if (open_in_ && pf_transaction_roll_back(open_in_) == PF_ERROR_REFUSED) pf_transaction_commit(open_in_);
    }

    // Shows the edits of prefabs in their instances now, as on each frame of a drag.
    void propagate() {
        if (!open_in_) detail::fail(PF_ERROR_NOT_FOUND, "the transaction is closed already");
        detail::call(pf_transaction_propagate, open_in_);
    }
    void commit() { close(pf_transaction_commit); }
    void roll_back() { close(pf_transaction_roll_back); }

private:
    void close(pf_status (*how)(const pf_cache *)) {
        if (!open_in_) detail::fail(PF_ERROR_NOT_FOUND, "the transaction is closed already");
        if (detail::call(how, open_in_)) open_in_ = nullptr;
    }

    const pf_cache *open_in_;
};

PF_NAMESPACE_END
