// The C conventions for text, arrays, results and ownership, in C++ terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "error.hpp"

PF_NAMESPACE_BEGIN

// A text argument in UTF-8: a C string, std::string, std::string_view or std::filesystem::path. {} is C's NULL.
class Text {
public:
    Text(const char *text = nullptr) : borrowed_(text) {}
    Text(const std::string &text) : Text(std::string_view(text)) {}
    Text(std::string_view text) : copy_(text) {
        if (text.find('\0') != text.npos) detail::fail(PF_ERROR_INVALID_ARGUMENT, "the text holds a zero byte");
    }
    template <class Path, class = decltype(std::declval<const Path &>().u8string())>
    Text(const Path &path) : Text(narrow(path.u8string())) {}

    const char *c_str() const { return copy_ ? copy_->c_str() : borrowed_; }

private:
    template <class Utf8> static std::string narrow(const Utf8 &text) { return {text.begin(), text.end()}; }

    const char *borrowed_ = nullptr;
    std::optional<std::string> copy_;
};

// Items that lie side by side and belong to something else. Any contiguous container converts to one.
template <class T> class Span {
public:
    Span() = default;
    Span(T *data, size_t size) : data_(data), size_(size) {}
    Span(const std::initializer_list<std::remove_const_t<T>> &items) : Span(items.begin(), items.size()) {}
    template <class Items, class Item = std::remove_pointer_t<decltype(std::data(std::declval<Items &>()))>,
              class = std::enable_if_t<std::is_convertible_v<Item *, T *> && sizeof(Item) == sizeof(T)>>
    Span(Items &&items) : Span(std::data(items), std::size(items)) {}

    T *data() const { return data_; }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T *begin() const { return data_; }
    T *end() const { return data_ + size_; }
    T &operator[](size_t index) const { return data_[index]; }

private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

namespace detail {

template <class T> const T &to_c(const T &argument) { return argument; }
inline const char *to_c(const Text &text) { return text.c_str(); }

// Every fallible call goes through here. The helpers below each append one kind of output to the arguments.
template <class Function, class... Args> bool call(Function function, const Args &...args) {
    return !has_failed() && (check)(function(to_c(args)...));
}

template <class T, class Function, class... Args> T result(Function function, const Args &...args) {
    T value{};
    call(function, args..., &value);
    return value;
}

template <class Function, class... Args> bool flag(Function function, const Args &...args) {
    return result<uint32_t>(function, args...) != 0;
}

// For a struct that begins with struct_size.
template <class T, class Function, class... Args> T info(Function function, const Args &...args) {
    T value = PF_INIT(T);
    call(function, args..., &value);
    return value;
}

// The infos numbered from zero up to `count`.
template <class T, class Index, class Function, class... Args>
std::vector<T> infos(Index count, Function function, const Args &...args) {
    std::vector<T> items;
    for (Index index = 0; index < count; index++) items.push_back(info<T>(function, args..., index));
    return items;
}

// It loops because another thread may make the answer longer between two calls.
template <class T, class Function, class... Args> std::vector<T> list(Function function, const Args &...args) {
    std::vector<T> items;
    size_t count = 0;
    do {
        items.resize(count);
        if (!call(function, args..., items.data(), items.size(), &count)) return {};
    } while (count > items.size());
    items.resize(count);
    return items;
}

// For a function that takes the size of an item after the items.
template <class T, class Function, class... Args> std::vector<T> sized_list(Function function, const Args &...args) {
    return list<T>([&](T *items, size_t capacity, size_t *count) {
        return function(to_c(args)..., items, sizeof(T), capacity, count);
    });
}

template <class Function, class... Args> std::string text(Function function, const Args &...args) {
    std::string buffer;
    size_t length = 63;
    do {
        buffer.resize(length + 1);
        if (!call(function, args..., buffer.data(), buffer.size(), &length)) return {};
    } while (length >= buffer.size());
    buffer.resize(length);
    return buffer;
}

// The base of each class that owns a C pointer. It is null after a move, and calls on it then fail.
template <class Raw, void (*free_raw)(Raw *)> class Owner {
public:
    explicit Owner(Raw *raw = nullptr) : raw_(raw) {}
    Raw *raw() const { return raw_.get(); }
    // Hands the pointer to the caller, who must free it.
    [[nodiscard]] Raw *release() { return raw_.release(); }
    explicit operator bool() const { return raw_ != nullptr; }

private:
    struct Free {
        void operator()(Raw *raw) const { free_raw(raw); }
    };
    std::unique_ptr<Raw, Free> raw_;
};

} // namespace detail

// Bytes that were saved to memory. It converts to the std::string_view that loading takes.
class Buffer : public detail::Owner<pf_buffer, pf_buffer_free> {
public:
    using Owner::Owner;
    const char *data() const { return static_cast<const char *>(pf_buffer_data(raw())); }
    size_t size() const { return pf_buffer_size(raw()); }
    operator std::string_view() const { return {data(), size()}; }
};

inline const char *version() { return pf_version(); }

PF_NAMESPACE_END
