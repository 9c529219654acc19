// Changing types in four steps, for a host that reloads code or keeps structs of its own.
#pragma once

#include "types.hpp"

PF_NAMESPACE_BEGIN

class Reinstancer : public detail::Owner<pf_reinstancer, pf_reinstancer_free> {
public:
    using Owner::Owner;
    explicit Reinstancer(const Types &types)
        : Owner(detail::result<pf_reinstancer *>(pf_reinstancer_create, types.raw())) {}

    void add_type(Text type) { detail::call(pf_reinstancer_add_type, raw(), type); }
    // Returns the number of components that the change reaches.
    size_t collect() { return detail::result<size_t>(pf_reinstancer_collect, raw()); }

    // Adds structs of your own, and returns the index that `values` takes.
    template <class T>
    size_t add_values(Span<const T> structs, const T *archetype = nullptr, Span<const uint8_t> always_modified = {}) {
        if (!always_modified.empty() && always_modified.size() != structs.size())
            detail::fail(PF_ERROR_INVALID_ARGUMENT, "always_modified needs one byte for each struct");
        if constexpr (detail::has_layout<T>) detail::check_layout<T>(old_types().raw());
        pf_host_values host = PF_INIT(pf_host_values);
        host.size = sizeof(T);
        host.type_name = detail::name_of<T>();
        host.values = structs.data();
        host.count = structs.size();
        host.archetype = archetype;
        host.always_modified = always_modified.empty() ? nullptr : always_modified.data();
        return detail::result<size_t>(pf_reinstancer_add_values, raw(), &host);
    }

    template <class... T> void define() { define(detail::Definitions::of<T...>().defs); }
    void define(Span<const pf_type_def> defs) { detail::call(pf_reinstancer_define, raw(), defs.data(), defs.size()); }
    Report run(uint32_t flags = 0) { return detail::report(pf_reinstancer_run, raw(), flags); }

    // Your structs, as their new type. The Values in them last as long as this Reinstancer.
    template <class T> std::vector<T> values(size_t index) const {
        static_assert(std::is_trivially_copyable_v<T>, "prefabric copies bytes");
        if constexpr (detail::has_layout<T>) {
            const Types now = new_types();
            if (!detail::layout_number(now.raw(), detail::name_of<detail::LeafOf<T>>()))
                detail::fail(PF_ERROR_WRONG_TYPE, "no type is called " + kind_of<T>() + " after the change");
            detail::check_layout<T>(now.raw());
        }
        return detail::sized_list<T>(pf_reinstancer_values, raw(), index);
    }

    pf_stage stage() const { return pf_reinstancer_stage(raw()); }
    bool is_changing(Text type) const { return detail::flag(pf_reinstancer_is_changing, raw(), type); }
    Types old_types() const {
        pf_types *types = nullptr;
        detail::call(pf_reinstancer_definitions, raw(), &types, nullptr);
        return Types(types);
    }
    Types new_types() const { return Types(detail::result<pf_types *>(pf_reinstancer_definitions, raw(), nullptr)); }
};

PF_NAMESPACE_END
