// Objects.
#pragma once

#include "component.hpp"
#include "data.hpp"

PF_NAMESPACE_BEGIN

class Object : public Handle {
public:
    using Handle::Handle;

    std::string name() const { return detail::text(pf_object_name, in(), raw()); }
    void set_name(Text text) const { detail::call(pf_object_set_name, in(), raw(), text); }
    // PF_OBJECT_ bits.
    uint32_t flags() const { return detail::result<uint32_t>(pf_object_flags, in(), raw()); }
    bool visible() const { return (flags() & PF_OBJECT_VISIBLE) != 0; }
    void set_visible(bool on) const { detail::call(pf_object_set_visible, in(), raw(), on); }
    // Whether it and all its ancestors are visible.
    bool shown() const { return detail::flag(pf_object_is_shown, in(), raw()); }
    // Whether queries see it: neither it nor an ancestor is switched off.
    bool enabled() const { return detail::flag(pf_object_is_enabled, in(), raw()); }
    void set_enabled(bool on) const { detail::call(pf_object_set_enabled, in(), raw(), on); }
    void set_do_not_save(bool on) const { detail::call(pf_object_set_do_not_save, in(), raw(), on); }

    // ---- The tree. A search that finds nothing, and the parent of a root, give a null Object.

    Object parent() const { return {in(), detail::result<pf_object>(pf_object_parent, in(), raw())}; }
    std::vector<Object> children() const { return detail::handles<Object>(in(), pf_object_children, in(), raw()); }
    // Itself and its descendants, depth first.
    std::vector<Object> subtree() const { return detail::handles<Object>(in(), pf_collection_objects, in(), raw()); }
    Object find(Text path) const {
        return {in(), detail::result<pf_object>(pf_collection_find_path, in(), raw(), path)};
    }
    Object find_name(Text text) const {
        return {in(), detail::result<pf_object>(pf_collection_find_name, in(), raw(), text)};
    }
    // Puts it under `to`, or among the roots if that is null, just before the child `before`, or last.
    void move(Object to, Object before = {}) const {
        detail::call(pf_object_move, in(), raw(), to.raw(), before.raw());
    }
    // `move_flags` are PF_MOVE_ bits.
    void move(Object to, Object before, uint32_t move_flags) const {
        detail::call(pf_object_reparent, in(), raw(), to.raw(), before.raw(), move_flags);
    }
    // Moves the subtree to another scene, with its UUIDs, overrides and runtime writes. Returns it there.
    inline Object transfer(const Collection &scene, Object to = {}) const;
    void destroy() const { detail::call(pf_object_destroy, in(), raw()); }
    // The subtree as text for Collection::paste.
    Buffer copy() const { return Buffer(detail::result<pf_buffer *>(pf_object_copy, in(), raw())); }

    // ---- Transforms

    Transform transform() const { return detail::result<Transform>(pf_object_transform, in(), raw()); }
    void set_transform(const pf_transform &to) const { detail::call(pf_object_set_transform, in(), raw(), &to); }
    void set_transform_runtime(const pf_transform &to) const {
        detail::call(pf_object_set_transform_runtime, in(), raw(), &to);
    }
    void set_translation(Vec3 to) const {
        detail::call(pf_object_set_translation, in(), raw(), Transform(to).translation);
    }
    void set_rotation(Quat to) const { detail::call(pf_object_set_rotation, in(), raw(), Transform({}, to).rotation); }
    void set_scale(Vec3 to) const { detail::call(pf_object_set_scale, in(), raw(), Transform({}, {}, to).scale); }
    pf_matrix world() const { return detail::result<pf_matrix>(pf_object_world, in(), raw()); }
    void set_world(const pf_matrix &to) const { detail::call(pf_object_set_world, in(), raw(), &to); }
    // A part of its transform, such as "translation.y", which then overrides alone; or "parameters".
    Field field(Text path) const { return Field(in(), raw(), path.c_str()); }
    // The subtree, with world matrices.
    std::vector<pf_placed> placed() const { return detail::sized_list<pf_placed>(pf_collection_world, in(), raw()); }

    // ---- Components

    // Adds one with its type's defaults.
    Component add_default(Text type) const { return add_bytes(type, nullptr, 0); }
    template <class T> Component add() const { return add_bytes(detail::name_of<T>(), nullptr, sizeof(T)); }
    template <class T> Component add(const T &value) const {
        detail::check_layout<T>(in());
        return add_bytes(detail::name_of<T>(), &value, sizeof value);
    }

    // All of them, or those of one type.
    std::vector<Component> components(Text type = {}) const {
        return detail::handles<Component>(in(), pf_object_components, in(), raw(), type);
    }
    template <class T> std::vector<Component> components() const { return components(detail::name_of<T>()); }
    // The first of a type, or a null Component.
    Component component(Text type) const {
        pf_component first = 0;
        detail::call(pf_object_components, in(), raw(), type, &first, size_t{1}, nullptr);
        return {in(), first};
    }
    template <class T> Component component() const { return component(detail::name_of<T>()); }

    // These read and write the first component of a type, and fail with PF_ERROR_NOT_FOUND if there is none.
    template <class T> T get() const { return required(detail::name_of<T>()).template get<T>(); }
    template <class T> void set(const T &value) const { required(detail::name_of<T>()).set(value); }

    // ---- A game's access, by ID. It is allowed while a query is open, and its writes are runtime writes.

    template <class T> Component component(Data<T> type) const {
        return {in(), detail::result<pf_component>(pf_object_component, in(), raw(), type.raw())};
    }
    template <class T> T read(Data<T> data) const {
        T value{};
        detail::call(pf_object_read, in(), raw(), data.raw(), &value, sizeof value);
        return value;
    }
    template <class T> void write(Data<T> data, const T &value) const {
        detail::call(pf_object_write, in(), raw(), data.raw(), &value, sizeof value);
    }
    // Takes back the runtime writes to the subtree. `discard_flags` are PF_DISCARD_ bits.
    void discard(uint32_t discard_flags = 0) const { detail::call(pf_collection_discard, in(), raw(), discard_flags); }

    // ---- What the instance, nested instance or prefab with this root exposes

    // Its `remove` reverts it.
    Field parameter(std::string_view called) const { return field(entry_path("parameters", called)); }
    // Their text lasts as long as the collection.
    std::vector<pf_exposed> exposed() const { return detail::sized_list<pf_exposed>(pf_object_exposed, in(), raw()); }
    // The object with a public name, or a null Object. For a component, use find_public_handle.
    Object find_public(Text called) const {
        const Handle found = find_public_handle(called);
        return {in(), found.kind() == PF_HANDLE_OBJECT ? found.raw() : 0};
    }
    Handle find_public_handle(Text called) const {
        return {in(), detail::result<pf_handle>(pf_object_find_public, in(), raw(), called)};
    }

    // ---- Prefabs and overrides, on this object and below

    // Moves the subtree into a new prefab, and leaves an instance in its place.
    inline Prefab create_prefab(Text key, Report *report = nullptr) const;
    inline Report replace_prefab(const Prefab &prefab) const;
    void unpack(uint32_t unpack_flags = 0) const { detail::call(pf_object_unpack, in(), raw(), unpack_flags); }
    Report overrides() const { return detail::report(pf_override_list, in(), raw()); }
    Report apply() const { return detail::report(pf_override_apply_all, in(), raw(), nullptr); }
    inline Report apply(const Prefab &target) const;
    void revert() const { detail::call(pf_override_revert_all, in(), raw()); }
    // Turns the runtime writes to this object and its components, but not to its children, into edits.
    void capture() const { detail::call(pf_collection_capture, in(), raw()); }

private:
    Component add_bytes(const Text &type, const void *value, size_t size) const {
        return {in(), detail::result<pf_component>(pf_component_add, in(), raw(), type, value, size)};
    }
    Component required(const char *type) const {
        Component first = component(type);
        if (!first) detail::fail(PF_ERROR_NOT_FOUND, std::string("the object has no component of type ") + type);
        return first;
    }
};

inline Object Component::object() const { return {in(), detail::result<pf_object>(pf_component_object, in(), raw())}; }

PF_NAMESPACE_END

template <> struct std::hash<prefabric::Handle> {
    size_t operator()(const prefabric::Handle &handle) const noexcept { return std::hash<pf_handle>()(handle.raw()); }
};
template <> struct std::hash<prefabric::Object> : std::hash<prefabric::Handle> {};
template <> struct std::hash<prefabric::Component> : std::hash<prefabric::Handle> {};
