// What objects and components share; components; and their fields.
#pragma once

#include "values.hpp"

PF_NAMESPACE_BEGIN

class Collection;
class Object;
class Prefab;

// An object or a component of one collection, or null.
class Handle {
public:
    Handle() = default;
    // A null handle has no collection, so that calls on it fail: to C, zero often means the whole collection.
    Handle(const pf_collection *in, pf_handle handle) : in_(handle ? in : nullptr), handle_(handle) {}

    pf_handle raw() const { return handle_; }
    inline Collection collection() const;
    explicit operator bool() const { return handle_ != 0; }
    operator Ref() const { return {handle_}; }
    friend bool operator==(const Handle &a, const Handle &b) { return a.handle_ == b.handle_; }
    friend bool operator!=(const Handle &a, const Handle &b) { return a.handle_ != b.handle_; }

    // A PF_HANDLE_ value.
    uint32_t kind() const { return in_ ? detail::result<uint32_t>(pf_handle_kind, in_, handle_) : PF_HANDLE_DEAD; }
    bool alive() const { return kind() != PF_HANDLE_DEAD; }
    Uuid id() const { return detail::result<Uuid>(pf_handle_id, in(), handle_); }
    pf_link link() const { return detail::result<pf_link>(pf_handle_link, in(), handle_); }

    // The prefabs that it comes through, outermost first.
    Report prefabs() const { return detail::report(pf_handle_prefabs, in(), handle_); }
    pf_provenance provenance(pf_attribute attribute, Text path = {}) const {
        return detail::info<pf_provenance>(pf_handle_provenance, in(), handle_, attribute, path);
    }
    std::string inherited_json(pf_attribute attribute, Text path = {}) const {
        return detail::text(pf_handle_inherited_json, in(), handle_, attribute, path);
    }

protected:
    const pf_collection *in() const {
        if (!in_) detail::fail(PF_ERROR_BAD_HANDLE, "the object or component is null");
        return in_;
    }

private:
    const pf_collection *in_ = nullptr;
    pf_handle handle_ = 0;
};

// A path into a component, such as "hp", "items[2].weight" or "" for all of it. Every edit through it is recorded.
class Field {
public:
    // T is the field's own type, or std::string for the text of a String or the name of an enum's member.
    template <class T> T get() const {
        if constexpr (std::is_same_v<T, std::string>) {
            return detail::text(pf_field_get_text, in_, component_, path_);
        } else {
            detail::check_layout<T>(in_);
            T value{};
            detail::call(pf_field_get, in_, component_, path_, Text(kind_of<T>()), &value, sizeof value);
            return value;
        }
    }
    // Takes the field's own type, an Object or Component for a Ref, or text for a String or an enum.
    template <class T> void set(const T &value) const {
        if constexpr (std::is_convertible_v<const T &, Text>) {
            detail::call(pf_field_set_text, in_, component_, path_, Text(value));
        } else if constexpr (std::is_base_of_v<Handle, T>) {
            set(Ref{value.raw()});
        } else {
            detail::check_layout<T>(in_);
            detail::call(pf_field_set, in_, component_, path_, Text(kind_of<T>()), &value, sizeof value);
        }
    }
    template <class V> void set(const Owned<V> &value) const { set(*value); }

    std::string json() const { return detail::text(pf_field_get_json, in_, component_, path_); }
    void set_json(Text value) const { detail::call(pf_field_set_json, in_, component_, path_, value); }
    std::string kind() const { return detail::text(pf_field_kind, in_, component_, path_); }
    inline Prefab find_prefab(Report *report = nullptr) const;
    // The UUID that a Ref names, also if that is in another scene or gone, so that the Ref reads as null.
    Uuid reference() const { return detail::result<Uuid>(pf_field_reference, in_, component_, path_); }
    void set_reference(Uuid target) const { set_json(target ? "{\"$ref\": \"" + target.str() + "\"}" : "null"); }

    // ---- Arrays, lists and bags

    size_t size() const { return detail::result<size_t>(pf_field_count, in_, component_, path_); }
    template <class T> std::vector<T> elements() const {
        detail::check_layout<T>(in_);
        const std::string element = kind_of<T>();
        return detail::elements<T>([&](void *items, size_t capacity, size_t *count) {
            return pf_field_get_array(in_, component_, path_.c_str(), element.c_str(), items, sizeof(T), capacity,
                                      count);
        });
    }
    std::vector<std::string> entry_names() const {
        std::vector<std::string> names(size());
        for (size_t index = 0; index < names.size(); index++)
            names[index] = detail::text(pf_field_entry_name, in_, component_, path_, index);
        return names;
    }
    // Inserts a default element before the one at `index`.
    void insert(size_t index) const { detail::call(pf_field_insert, in_, component_, path_, index); }
    void move(size_t from, size_t to) const { detail::call(pf_field_move, in_, component_, path_, from, to); }
    // Removes the element or entry that this path ends at.
    void remove() const { detail::call(pf_field_remove, in_, component_, path_); }

private:
    friend class Component;
    friend class Object;
    Field(const pf_collection *in, pf_component component, const char *path)
        : in_(in), component_(component), path_(std::string_view(path ? path : "")) {}

    const pf_collection *in_;
    pf_component component_;
    Text path_;
};

class Component : public Handle {
public:
    using Handle::Handle;

    inline Object object() const;
    std::string type() const { return detail::text(pf_component_type, in(), raw()); }
    template <class T> bool is() const { return type() == detail::name_of<T>(); }
    void destroy() const { detail::call(pf_component_destroy, in(), raw()); }

    // A copy of the struct. The Values in it last until their fields next change.
    template <class T> T get() const {
        detail::check_layout<T>(in());
        T value{};
        detail::call(pf_component_get, in(), raw(), detail::name_of<T>(), &value, sizeof value);
        return value;
    }
    // Records the fields that differ.
    template <class T> void set(const T &value) const {
        detail::check_layout<T>(in());
        detail::call(pf_component_set, in(), raw(), detail::name_of<T>(), &value, sizeof value);
    }
    // Records nothing.
    template <class T> void set_runtime(const T &value) const {
        detail::check_layout<T>(in());
        detail::call(pf_component_set_runtime, in(), raw(), detail::name_of<T>(), &value, sizeof value);
    }
    Field field(Text path = {}) const { return Field(in(), raw(), path.c_str()); }

    // Of a "pf.Pose" or a "pf.Skin".
    std::vector<pf_matrix> joint_matrices() const {
        return detail::list<pf_matrix>(pf_component_joint_matrices, in(), raw());
    }
};

// Any text as a JSON string, with its quotes.
inline std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (char letter : text) {
        char escaped[8] = {letter};
        if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ')
            std::snprintf(escaped, sizeof escaped, "\\u%04x", static_cast<unsigned>(letter));
        quoted += escaped;
    }
    return quoted + '"';
}

// The path of an entry of the bag at `path`, whatever its name holds.
inline std::string entry_path(const std::string &path, std::string_view name) {
    return path + '[' + json_string(name) + ']';
}

namespace detail {

// Lists handles as the class T.
template <class T, class Function, class... Args>
std::vector<T> handles(const pf_collection *in, Function function, const Args &...args) {
    std::vector<T> items;
    for (pf_handle handle : list<pf_handle>(function, args...)) items.emplace_back(in, handle);
    return items;
}

} // namespace detail

PF_NAMESPACE_END
