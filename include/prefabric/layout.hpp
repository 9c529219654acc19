// Checking that a C++ type is laid out as the registered type of its name is. The C API sees only the name and size.
#pragma once

#include <algorithm>
#include <atomic>
#include <map>

#include "reflect.hpp"

PF_NAMESPACE_BEGIN

namespace detail {

// The fields of a struct or the members of an enum, as text that is equal where the bytes mean the same.
inline std::string layout_text(const char *enum_kind, Span<const pf_field_def> fields,
                               Span<const pf_member_def> members) {
    std::vector<std::string> parts;
    for (const pf_field_def &field : fields) {
        // Each language has its own kind for the bytes of a transient field.
        const bool is_transient = (field.flags & PF_FIELD_TRANSIENT) != 0;
        const std::string kind = is_transient ? std::to_string(field.size) + " transient bytes" : field.kind;
        parts.push_back(field.name + (": " + kind) + " at " + std::to_string(field.offset));
    }
    for (const pf_member_def &member : members) parts.push_back(member.name + (" = " + std::to_string(member.value)));
    std::sort(parts.begin(), parts.end());
    std::string joined;
    for (const std::string &part : parts) joined += (joined.empty() ? "" : ", ") + part;
    return (enum_kind ? enum_kind : "struct") + (" {" + joined + "}");
}

// The layout number of a type, or zero if it is not registered.
inline uint64_t layout_number(const pf_types *types, const char *name) {
    pf_type_info found = PF_INIT(pf_type_info);
    return pf_types_find(types, name, &found) == PF_OK ? found.layout : 0;
}

// A copy of how a registered type, and those that it holds by value, are laid out.
class Layout {
public:
    Layout(const pf_types *types, const char *name) : number_(layout_number(types, name)) {
        std::vector<std::string> waiting = {name};
        while (!waiting.empty()) {
            const std::string type = std::move(waiting.back());
            waiting.pop_back();
            pf_type_info found = PF_INIT(pf_type_info);
            if (texts_.count(type) || pf_types_find(types, type.c_str(), &found) != PF_OK) continue;
            auto fields = infos<pf_field_def>(found.field_count, pf_types_field_at, types, type.c_str());
            auto members = infos<pf_member_def>(found.member_count, pf_types_member_at, types, type.c_str());
            if (has_failed()) break;
            texts_[type] = layout_text(found.enum_kind, fields, members);
            for (const pf_field_def &field : fields) {
                const std::string_view kind = field.kind;
                waiting.emplace_back(kind.substr(0, kind.find('[')));
            }
        }
        // Another thread changed the type meanwhile, so no verdict on this copy may be kept.
        if (layout_number(types, name) != number_) number_ = 0;
    }

    uint64_t number() const { return number_; }

    // Fails unless the definitions agree with it.
    bool require(const Definitions &reflected) const {
        for (const pf_type_def &def : reflected.defs) {
            auto registered = texts_.find(def.name);
            auto own = layout_text(def.enum_kind, {def.fields, def.field_count}, {def.members, def.member_count});
            if (registered == texts_.end() || registered->second == own) continue;
            fail(PF_ERROR_WRONG_TYPE,
                 registered->first + " is registered as " + registered->second + ", but the C++ type is " + own);
            return false;
        }
        return true;
    }

private:
    uint64_t number_;
    std::map<std::string, std::string> texts_;
};

// The last few layout numbers that one C++ type was found to match: one for each registry in use.
class Matches {
public:
    bool has(uint64_t number) const {
        for (const auto &known : numbers_) {
            if (known.load(std::memory_order_relaxed) == number) return number != 0;
        }
        return false;
    }
    void add(uint64_t number) { numbers_[next_++ % numbers_.size()] = number; }

private:
    std::array<std::atomic<uint64_t>, 8> numbers_{};
    std::atomic<size_t> next_{0};
};

// It is `static` so that the loader cannot share it between two builds of a reloaded module, whose T may differ.
template <class T> static Matches matches_of;

template <class T> using LeafOf = typename Kind<std::remove_cv_t<T>>::Leaf;
// Whether the bytes of a T hold a struct or an enum that PF_REFLECT describes.
template <class T> constexpr bool has_layout = IsDescribed<LeafOf<T>>::value && !std::is_base_of_v<Value, T>;

// Each of these fails with PF_ERROR_WRONG_TYPE if T differs. A type that is not registered is left to the C call.

template <class T> void check_layout([[maybe_unused]] const Layout &layout) {
    if constexpr (has_layout<T>) {
        Matches &matches = matches_of<LeafOf<T>>;
        if (!matches.has(layout.number()) && layout.require(Definitions::of<LeafOf<T>>())) matches.add(layout.number());
    }
}

template <class T> void check_layout([[maybe_unused]] const pf_types *types) {
    if constexpr (has_layout<T>) {
        const char *name = name_of<LeafOf<T>>();
        if (has_failed() || matches_of<LeafOf<T>>.has(layout_number(types, name))) return;
        check_layout<T>(Layout(types, name));
    }
}

inline Owner<pf_types, pf_types_free> types_of(const pf_collection *in) {
    return Owner<pf_types, pf_types_free>(result<pf_types *>(pf_collection_types, in));
}

template <class T> void check_layout([[maybe_unused]] const pf_collection *in) {
    if constexpr (has_layout<T>) check_layout<T>(types_of(in).raw());
}

} // namespace detail

PF_NAMESPACE_END
