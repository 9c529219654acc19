// The type registry.
#pragma once

#include "layout.hpp"
#include "report.hpp"

PF_NAMESPACE_BEGIN

// Where a Reader puts a file, or a converter a value, during that one call.
class Sink {
public:
    explicit Sink(pf_sink *sink) : raw_(sink) {}
    void write(std::string_view bytes) const { detail::call(pf_sink_write, raw_, bytes.data(), bytes.size()); }

private:
    pf_sink *raw_;
};

class Types : public detail::Owner<pf_types, pf_types_free> {
public:
    Types() : Owner(detail::result<pf_types *>(pf_types_create)) {}
    explicit Types(pf_types *adopted) : Owner(adopted) {}

    // Registers types that PF_REFLECT describes, with all that their fields use.
    template <class... T> void define() const { define(detail::Definitions::of<T...>().defs); }
    void define(Span<const pf_type_def> defs) const { detail::call(pf_types_define, raw(), defs.data(), defs.size()); }

    // As define, but they may differ from the registered types, whose values are then re-instanced.
    template <class... T> Report redefine() const { return redefine(detail::Definitions::of<T...>().defs); }
    Report redefine(Span<const pf_type_def> defs) const {
        return detail::report(pf_types_redefine, raw(), defs.data(), defs.size());
    }

    void save(Text path) const { detail::call(pf_types_save, raw(), path); }
    Buffer save_memory() const { return Buffer(detail::result<pf_buffer *>(pf_types_save_memory, raw())); }
    Report load(Text path, const pf_limits *limits = nullptr) const {
        return detail::report(pf_types_load, raw(), path, limits);
    }
    Report load_memory(std::string_view bytes, const pf_limits *limits = nullptr) const {
        return detail::report(pf_types_load_memory, raw(), bytes.data(), bytes.size(), limits);
    }

    // ---- Definitions, for an inspector. Their text, and the values in defaults, last as long as this Types.

    std::vector<pf_type_info> all() const {
        return detail::infos<pf_type_info>(pf_types_count(raw()), pf_types_at, raw());
    }
    pf_type_info info(Text type) const { return detail::info<pf_type_info>(pf_types_find, raw(), type); }
    std::vector<pf_field_def> fields(Text type) const {
        return detail::infos<pf_field_def>(info(type).field_count, pf_types_field_at, raw(), type);
    }
    // Those of a field, or of the type itself.
    pf_attributes attributes(Text type, Text field = {}) const {
        return detail::info<pf_attributes>(pf_types_attributes, raw(), type, field);
    }
    std::vector<pf_member_def> members(Text type) const {
        return detail::infos<pf_member_def>(info(type).member_count, pf_types_member_at, raw(), type);
    }
    std::vector<pf_conversion_def> conversions(Text type) const {
        size_t count = static_cast<size_t>(info(type).conversion_count);
        return detail::infos<pf_conversion_def>(count, pf_types_conversion_at, raw(), type);
    }
    // `convert` takes the old value's JSON and a Sink, and returns a status, as a pf_converter does. It must not throw,
    // and must outlive the registry and its caches, unless you call remove_converter.
    template <class Convert> void set_converter(Text name, Convert &convert) const {
        pf_converter call = [](void *user, const char *json, pf_sink *sink) noexcept -> pf_status {
            return (*static_cast<Convert *>(user))(std::string_view(json), Sink(sink));
        };
        detail::call(pf_types_set_converter, raw(), name, call, const_cast<std::remove_const_t<Convert> *>(&convert));
    }
    void remove_converter(Text name) const { detail::call(pf_types_set_converter, raw(), name, nullptr, nullptr); }
    std::vector<pf_rename_def> renames(Text type) const {
        return detail::infos<pf_rename_def>(info(type).rename_count, pf_types_rename_at, raw(), type);
    }
    // Unlike `T{}`, it has the defaults that were given as JSON.
    template <class T> T defaults() const {
        detail::check_layout<T>(raw());
        T value{};
        detail::call(pf_types_defaults, raw(), detail::name_of<T>(), &value, sizeof value);
        return value;
    }
    size_t size_of(Text kind) const {
        size_t size = 0;
        detail::call(pf_types_measure, raw(), kind, &size, nullptr);
        return size;
    }
    size_t align_of(Text kind) const { return detail::result<size_t>(pf_types_measure, raw(), kind, nullptr); }
};

PF_NAMESPACE_END
