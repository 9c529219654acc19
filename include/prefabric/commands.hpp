// Changes of structure that wait until no query or view is open.
#pragma once

#include "scene.hpp"

PF_NAMESPACE_BEGIN

// What a command will make can be named at once, by later commands and in Ref fields, and is alive after apply.
class Commands : public detail::Owner<pf_commands, pf_commands_free> {
public:
    explicit Commands(const Scene &scene)
        : Owner(detail::result<pf_commands *>(pf_commands_create, scene.raw())), in_(scene.raw()) {}

    Object spawn(const Prefab &prefab, Span<const pf_initial> values = {}, Object parent = {}) const {
        return {in_, detail::result<pf_object>(pf_commands_spawn, raw(), prefab.raw(), parent.raw(), values.data(),
                                               values.size())};
    }
    // An object with all that is under it, or a component.
    void destroy(Handle thing) const { detail::call(pf_commands_destroy, raw(), thing.raw()); }

    template <class T> Component add(Object to, Data<T> type) const { return add_bytes(to, type.raw(), nullptr, 0); }
    template <class T> Component add(Object to, Data<T> type, const T &value) const {
        return add_bytes(to, type.raw(), &value, sizeof value);
    }
    template <class T> void remove(Object from, Data<T> type) const {
        detail::call(pf_commands_remove, raw(), from.raw(), type.raw());
    }
    void set_enabled(Object object, bool on) const { detail::call(pf_commands_set_enabled, raw(), object.raw(), on); }

    void apply() const { detail::call(pf_commands_apply, raw()); }
    void clear() const { detail::call(pf_commands_clear, raw()); }

private:
    Component add_bytes(Object to, pf_data_id type, const void *value, size_t size) const {
        return {in_, detail::result<pf_component>(pf_commands_add, raw(), to.raw(), type, value, size)};
    }

    const pf_collection *in_;
};

PF_NAMESPACE_END
