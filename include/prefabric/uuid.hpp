// UUIDs as values.
#pragma once

#include <cstring>

#include "call.hpp"

PF_NAMESPACE_BEGIN

// All zeros means none. It converts to and from pf_uuid.
struct Uuid : pf_uuid {
    Uuid() : pf_uuid{} {}
    Uuid(const pf_uuid &id) : pf_uuid(id) {}

    static Uuid parse(Text text) { return detail::result<Uuid>(pf_uuid_parse, text); }
    // The UUID that a member of a prefab has in an instance.
    static Uuid derive(Uuid instance, Uuid in_prefab) {
        return detail::result<Uuid>(pf_uuid_derive, instance, in_prefab);
    }

    std::string str() const { return detail::text(pf_uuid_format, *this); }
    explicit operator bool() const { return *this != Uuid(); }
    friend bool operator==(const Uuid &a, const Uuid &b) { return std::memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0; }
    friend bool operator!=(const Uuid &a, const Uuid &b) { return !(a == b); }
    friend bool operator<(const Uuid &a, const Uuid &b) { return std::memcmp(a.bytes, b.bytes, sizeof a.bytes) < 0; }
};

PF_NAMESPACE_END

template <> struct std::hash<prefabric::Uuid> {
    size_t operator()(const prefabric::Uuid &id) const noexcept {
        return std::hash<std::string_view>()({reinterpret_cast<const char *>(id.bytes), sizeof id.bytes});
    }
};
