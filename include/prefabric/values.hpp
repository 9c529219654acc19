// Making, reading and keeping the values of String, Array, List, Any and Bag members.
#pragma once

#include "types.hpp"

PF_NAMESPACE_BEGIN

// Keeps a value alive, and converts to the member's type V. A component keeps its own values, so this need only last
// until the struct has been set.
template <class V> class Owned {
public:
    Owned() = default;
    explicit Owned(V value) : value_(detail::call(pf_value_retain, value.handle) ? value : V{}) {}
    // Takes over a reference that a C call returned.
    static Owned adopt(pf_value handle) {
        Owned owned;
        owned.value_.handle = handle;
        return owned;
    }

    Owned(const Owned &other) : Owned(other.value_) {}
    Owned(Owned &&other) noexcept : value_(std::exchange(other.value_, V{})) {}
    Owned &operator=(Owned other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~Owned() { pf_value_release(value_.handle); }

    operator V() const { return value_; }
    const V &operator*() const { return value_; }
    const V *operator->() const { return &value_; }

private:
    V value_{};
};

namespace detail {

template <class T> pf_value from_elements(const Types &types, Span<const T> items) {
    check_layout<T>(types.raw());
    return result<pf_value>(pf_value_from_array, types.raw(), Text(kind_of<T>()), items.data(), sizeof(T),
                            items.size());
}

// Reads elements through a function of (items, capacity, count), also when std::vector<T> has no array inside.
template <class T, class Read> std::vector<T> elements(Read read) {
    if constexpr (std::is_same_v<T, bool>) {
        auto bytes = list<uint8_t>(read);
        return {bytes.begin(), bytes.end()};
    } else {
        return list<T>(read);
    }
}

} // namespace detail

[[nodiscard]] inline Owned<String> make_string(Text text) {
    return Owned<String>::adopt(detail::result<pf_value>(pf_value_from_text, text));
}
template <class T> [[nodiscard]] Owned<Array<T>> make_array(const Types &types, Span<const T> items) {
    return Owned<Array<T>>::adopt(detail::from_elements(types, items));
}
template <class T> [[nodiscard]] Owned<List<T>> make_list(const Types &types, Span<const T> items) {
    return Owned<List<T>>::adopt(detail::from_elements(types, items));
}
template <class T> [[nodiscard]] Owned<Any> make_any(const Types &types, const T &value) {
    detail::check_layout<T>(types.raw());
    return Owned<Any>::adopt(
        detail::result<pf_value>(pf_value_from_struct, types.raw(), detail::name_of<T>(), &value, sizeof value));
}
template <class V> [[nodiscard]] Owned<V> from_json(const Types &types, Text json) {
    return Owned<V>::adopt(detail::result<pf_value>(pf_value_from_json, types.raw(), Text(kind_of<V>()), json));
}

// The elements of an Array or a List.
template <template <class> class Sequence, class T, class = std::enable_if_t<std::is_base_of_v<Value, Sequence<T>>>>
std::vector<T> to_vector(const Types &types, Sequence<T> value) {
    detail::check_layout<T>(types.raw());
    return detail::elements<T>([&](void *items, size_t capacity, size_t *count) {
        return pf_value_array(types.raw(), value.handle, kind_of<T>().c_str(), items, sizeof(T), capacity, count);
    });
}
template <class T> T to_struct(const Types &types, Any value) {
    detail::check_layout<T>(types.raw());
    T held{};
    detail::call(pf_value_struct, types.raw(), value.handle, detail::name_of<T>(), &held, sizeof held);
    return held;
}
template <class V> std::string to_json(const Types &types, V value) {
    return detail::text(pf_value_json, types.raw(), value.handle, Text(kind_of<V>()));
}

PF_NAMESPACE_END
