// Prefabs and their templates, and the calls of other classes that take or give a prefab.
#pragma once

#include "document.hpp"
#include "keys.hpp"

PF_NAMESPACE_BEGIN

// A prefab with its nesting resolved, for spawning into storage of your own. What it lists lasts as long as it does.
class Template : public detail::Owner<pf_template, pf_template_free> {
public:
    using Owner::Owner;
    std::vector<pf_template_member> members() const {
        return detail::sized_list<pf_template_member>(pf_template_members, raw());
    }
    std::vector<pf_template_column> columns() const {
        return detail::sized_list<pf_template_column>(pf_template_columns, raw());
    }
    // The structs of one type, or none.
    template <class T> Span<const T> column() const {
        for (const pf_template_column &found : columns()) {
            if (std::string_view(found.type_name) != detail::name_of<T>()) continue;
            if (found.size != sizeof(T))
                detail::fail(PF_ERROR_WRONG_TYPE, "the template's " + kind_of<T>() + " has another size");
            auto layout = layouts_.find(found.type_name);
            if (layout != layouts_.end()) detail::check_layout<T>(layout->second);
            if (!detail::has_failed()) return {static_cast<const T *>(found.data), found.count};
        }
        return {};
    }
    std::string json(uint32_t member, Text path = "") const {
        return detail::text(pf_template_get_json, raw(), member, path);
    }

private:
    friend class Prefab;
    // As they were when it was made, since a template does not follow a change of types. An adopted one has none.
    std::map<std::string, detail::Layout, std::less<>> layouts_;
};

// A reference to a prefab, which keeps it loaded.
class Prefab : public detail::Owner<pf_prefab, pf_prefab_free> {
public:
    using Owner::Owner;

    // Its inside, to read, edit and save. These last as long as this Prefab, so a temporary one has none to give.
    Collection collection() const & { return Collection(pf_prefab_collection(raw())); }
    Object root() const & { return {collection().raw(), detail::result<pf_object>(pf_prefab_root, raw())}; }
    void collection() const && = delete;
    void root() const && = delete;

    Uuid id() const { return collection().id(); }
    Key key() const { return Key::parse(detail::text(pf_prefab_key, raw())); }
    void set_key(Text to) const { detail::call(pf_prefab_set_key, raw(), to); }
    // Deletes the prefab and its file, as pf_prefab_delete does.
    Report remove() const { return detail::report(pf_prefab_delete, raw()); }
    void move_file(Text path) const { detail::call(pf_prefab_move_file, raw(), path); }
    Report former_keys() const { return detail::report(pf_prefab_former_keys, raw()); }
    Report dependents(uint32_t flags = 0) const { return detail::report(pf_prefab_dependents, raw(), flags); }
    Report save(Text path = {}, uint32_t flags = 0) const { return collection().save(path, flags); }

    // An independent prefab with the same content.
    Prefab duplicate(Text new_key) const {
        return Prefab(detail::result<pf_prefab *>(pf_prefab_duplicate, raw(), new_key));
    }
    Prefab create_variant(Text new_key) const {
        return Prefab(detail::result<pf_prefab *>(pf_prefab_create_variant, raw(), new_key));
    }
    Report set_base(const Prefab &base) const { return detail::report(pf_prefab_set_base, raw(), base.raw()); }
    Template flatten(Report *report = nullptr) const {
        Template flat = detail::made<Template>(report, pf_template_create, raw());
        const auto types = detail::types_of(collection().raw());
        for (const pf_template_column &column : flat.columns())
            flat.layouts_.try_emplace(column.type_name, types.raw(), column.type_name);
        return flat;
    }

    // ---- Parameters and public names

    // Makes a parameter drive a component's field, or a nested root's parameter. With no path, it is a public name.
    void expose(Text name, Handle target, Text path = {}) const {
        detail::call(pf_prefab_expose, raw(), name, target.raw(), path);
    }
    // Takes back one expose with the same arguments or, given only the name, a whole parameter.
    void unexpose(Text name, Handle target = {}, Text path = {}) const {
        detail::call(pf_prefab_unexpose, raw(), name, target.raw(), path);
    }
    void rename_parameter(Text from, Text to) const { detail::call(pf_prefab_rename_parameter, raw(), from, to); }

    // ---- Patches

    Prefab create_patch(Text new_key) const {
        return Prefab(detail::result<pf_prefab *>(pf_prefab_create_patch, raw(), new_key));
    }
    // In order, and then their conflicts.
    Report patches() const { return detail::report(pf_prefab_patches, raw()); }
    // Takes this patch off its prefab.
    void remove_patch() const { detail::call(pf_prefab_remove_patch, raw()); }

    // ---- For an imported prefab

    Report reimport(const Document &document, uint32_t scene = PF_NO_INDEX, uint32_t flags = 0,
                    Span<const pf_known_part> mapping = {}) const {
        const pf_reimport_options options = {sizeof options, flags, mapping.data(), mapping.size()};
        return detail::report(pf_prefab_reimport, raw(), document.raw(), scene, &options);
    }
    std::string source() const { return detail::text(pf_prefab_source, raw()); }
    Document document() const { return Document(detail::result<pf_document *>(pf_prefab_document, raw())); }
    std::vector<pf_asset> assets(pf_part part) const { return detail::list<pf_asset>(pf_prefab_assets, raw(), part); }
};

namespace detail {

// To C, a null target means the nearest prefab, which is not what a null Prefab should apply to.
inline const pf_prefab *target(const Prefab &prefab) {
    if (!prefab) fail(PF_ERROR_INVALID_ARGUMENT, "the target prefab is null");
    return prefab.raw();
}

} // namespace detail

inline Prefab Field::find_prefab(Report *report) const {
    return detail::made<Prefab>(report, pf_field_find_prefab, in_, component_, path_);
}

inline Prefab Object::create_prefab(Text key, Report *report) const {
    return detail::made<Prefab>(report, pf_prefab_create, in(), raw(), key);
}
inline Report Object::replace_prefab(const Prefab &prefab) const {
    return detail::report(pf_object_replace_prefab, in(), raw(), prefab.raw());
}
inline Report Object::apply(const Prefab &target) const {
    return detail::report(pf_override_apply_all, in(), raw(), detail::target(target));
}

inline Report Collection::apply(const Entry &one, const Prefab &target) const {
    return detail::report(pf_override_apply, raw_, one.id, one.attribute, path_of(one), detail::target(target));
}
inline Object Collection::make(const MakeOptions &options) const {
    pf_make_options given = PF_INIT(pf_make_options);
    given.parent = options.parent.raw();
    given.id = options.id;
    given.prefab = options.prefab ? detail::target(*options.prefab) : nullptr;
    given.name = options.name.c_str();
    given.transform = options.transform ? &*options.transform : nullptr;
    given.parameters_json = options.parameters_json.c_str();
    return {raw_, detail::result<pf_object>(pf_collection_make, raw_, &given)};
}

inline Object Collection::instantiate(const Prefab &prefab, Object parent) const {
    return {raw_, detail::result<pf_object>(pf_prefab_instantiate, prefab.raw(), raw_, parent.raw(), nullptr, 1u)};
}
inline std::vector<Object> Collection::instantiate(const Prefab &prefab, size_t count, Object parent) const {
    return place(prefab, nullptr, count, parent);
}
inline std::vector<Object> Collection::instantiate(const Prefab &prefab, Span<const pf_transform> at,
                                                   Object parent) const {
    return place(prefab, at.data(), at.size(), parent);
}
inline std::vector<Object> Collection::place(const Prefab &prefab, const pf_transform *at, size_t count,
                                             Object parent) const {
    return make_roots(count, pf_prefab_instantiate, prefab.raw(), raw_, parent.raw(), at);
}
inline std::vector<Object> Collection::spawn(const Prefab &prefab, size_t count, Span<const pf_initial> values,
                                             Object parent) const {
    return make_roots(count, pf_prefab_spawn, prefab.raw(), raw_, parent.raw(), values.data(), values.size());
}
template <class Function, class... Args>
std::vector<Object> Collection::make_roots(size_t count, Function function, const Args &...args) const {
    // Left uninitialized and untouched, so that a count past the library's limit costs no memory.
    std::unique_ptr<pf_object[]> placed_roots(count <= UINT32_MAX ? new (std::nothrow) pf_object[count] : nullptr);
    if (!placed_roots) detail::fail(PF_ERROR_LIMIT, "there is no room for " + std::to_string(count) + " instances");
    std::vector<Object> instances;
    if (detail::call(function, args..., count, placed_roots.get())) {
        instances.reserve(count);
        for (size_t index = 0; index < count; index++) instances.emplace_back(raw_, placed_roots[index]);
    }
    return instances;
}

PF_NAMESPACE_END
