// Typed IDs, so that a call made every frame takes no text.
#pragma once

#include "types.hpp"

PF_NAMESPACE_BEGIN

// The world matrix that every object has for queries and for Object::read.
struct WorldMatrix : pf_matrix {};
PF_REFLECT_KIND(WorldMatrix, "pf.World")

// The ID of the struct T, or of a field that is a T. Look it up once.
template <class T> class Data {
public:
    Data() = default;
    explicit Data(const Types &types) : Data(types, detail::name_of<T>(), {}) { detail::check_layout<T>(types.raw()); }
    // Only the size of T is checked against the field.
    Data(const Types &types, Text type, Text field)
        : id_(detail::result<pf_data_id>(pf_types_data_id, types.raw(), type, field)) {}

    pf_data_id raw() const { return id_; }

    // A first value for each instance of a spawn. It borrows the value.
    pf_initial all(const T &value) const { return {sizeof(pf_initial), 0, id_, &value, sizeof(T), 0}; }
    // As all, with a value for each. There must be as many as there are instances.
    pf_initial each(const T *values) const { return {sizeof(pf_initial), 0, id_, values, sizeof(T), sizeof(T)}; }

private:
    static_assert(std::is_trivially_copyable_v<T>, "prefabric copies bytes");
    pf_data_id id_ = 0;
};

namespace detail {
// T, in an argument from which T is not deduced.
template <class T> using Same = std::enable_if_t<true, T>;
} // namespace detail

// The transient fields of a component that is gone, and the handle that its object had.
template <class T> struct Destroyed {
    pf_object object;
    T value;
};

PF_NAMESPACE_END
