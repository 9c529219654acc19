// The host's allocator and file system. Both hold for the whole process.
#pragma once

#include "types.hpp"

PF_NAMESPACE_BEGIN

// Call it before any other function. `allocator` has the two members of a std::pmr::memory_resource,
// `void *allocate(size, alignment)` and `deallocate(memory, size, alignment)`, and is never destroyed.
template <class Allocator> void set_allocator(Allocator &allocator) {
    pf_allocator hooks = PF_INIT(pf_allocator);
    hooks.user = &allocator;
    hooks.allocate = [](void *user, size_t size, size_t alignment) noexcept {
        return detail::or_else<void *>(nullptr, [&] { return static_cast<Allocator *>(user)->allocate(size, alignment); });
    };
    hooks.deallocate = [](void *user, void *memory, size_t size, size_t alignment) noexcept {
        static_cast<Allocator *>(user)->deallocate(memory, size, alignment);
    };
    detail::call(pf_allocator_set, &hooks);
}

inline uint64_t memory_in_use() { return pf_memory_in_use(); }

// As pf_file_system. Each function returns PF_OK, PF_ERROR_NOT_FOUND or another status. An exception fails the call.
class FileSystem {
public:
    virtual ~FileSystem() = default;
    virtual pf_status describe(const char *path, pf_file_info &info) = 0;
    virtual pf_status read(const char *path, Sink sink) = 0;
    virtual pf_status list(const char * /*folder*/, std::vector<std::string> & /*names*/) { return PF_ERROR_UNSUPPORTED; }
    virtual pf_status write(const char * /*path*/, std::string_view /*bytes*/) { return PF_ERROR_UNSUPPORTED; }
    virtual pf_status remove(const char * /*path*/) { return PF_ERROR_UNSUPPORTED; }
};

namespace detail {

template <class Ask> pf_status ask_files(void *files, Ask ask) noexcept {
    return or_else<pf_status>(PF_ERROR_IO, [&] { return ask(*static_cast<FileSystem *>(files)); });
}

} // namespace detail

// `files` must last until it is replaced. Null goes back to the system's.
inline void set_file_system(FileSystem *files) {
    pf_file_system hooks = PF_INIT(pf_file_system);
    hooks.user = files;
    hooks.describe = [](void *user, const char *path, pf_file_info *info) {
        return detail::ask_files(user, [&](FileSystem &host) { return host.describe(path, *info); });
    };
    hooks.read = [](void *user, const char *path, pf_sink *sink) {
        return detail::ask_files(user, [&](FileSystem &host) { return host.read(path, Sink(sink)); });
    };
    hooks.list = [](void *user, const char *path, pf_sink *sink) {
        return detail::ask_files(user, [&](FileSystem &host) {
            std::vector<std::string> names;
            const pf_status status = host.list(path, names);
            for (const std::string &name : names) Sink(sink).write({name.c_str(), name.size() + 1});
            return status;
        });
    };
    hooks.write = [](void *user, const char *path, const void *bytes, size_t size) {
        const std::string_view content(static_cast<const char *>(bytes), size);
        return detail::ask_files(user, [&](FileSystem &host) { return host.write(path, content); });
    };
    hooks.remove = [](void *user, const char *path) {
        return detail::ask_files(user, [&](FileSystem &host) { return host.remove(path); });
    };
    detail::call(pf_file_system_set, files ? &hooks : nullptr);
}

PF_NAMESPACE_END
