// The kind of a field, deduced from the type of its member.
#pragma once

#include <array>

#include "fields.hpp"

// It is global so that lookup finds a PF_REFLECT both in the type's own namespace and in the global one.
template <class T> struct pf_tag {};

// Says that a type of yours has the bytes of one of the library's kinds: PF_REFLECT_KIND(glm::vec3, "vec3")
#define PF_REFLECT_KIND(Type, kind) \
    [[maybe_unused]] constexpr const char *pf_kind_name(pf_tag<Type>) { return kind; }

PF_REFLECT_KIND(pf_uuid, "uuid")
PF_REFLECT_KIND(pf_asset, "asset")
PF_REFLECT_KIND(pf_matrix, "f32[16]")
PF_REFLECT_KIND(pf_transform, "pf.Transform")
PF_REFLECT_KIND(pf_model_component, "pf.Model")
PF_REFLECT_KIND(pf_node_component, "pf.Node")
PF_REFLECT_KIND(pf_mesh_component, "pf.Mesh")
PF_REFLECT_KIND(pf_material_component, "pf.Material")
PF_REFLECT_KIND(pf_morph_component, "pf.Morph")
PF_REFLECT_KIND(pf_skin_component, "pf.Skin")
PF_REFLECT_KIND(pf_pose_component, "pf.Pose")
PF_REFLECT_KIND(pf_camera_component, "pf.Camera")
PF_REFLECT_KIND(pf_light_component, "pf.Light")

PF_NAMESPACE_BEGIN

PF_REFLECT_KIND(Vec2, "vec2")
PF_REFLECT_KIND(Vec3, "vec3")
PF_REFLECT_KIND(Vec4, "vec4")
PF_REFLECT_KIND(Quat, "quat")
PF_REFLECT_KIND(Uuid, "uuid")
PF_REFLECT_KIND(PrefabRef, "prefab")
PF_REFLECT_KIND(Ref, "ref")
PF_REFLECT_KIND(String, "string")
PF_REFLECT_KIND(Any, "any")
PF_REFLECT_KIND(Bag, "bag")
PF_REFLECT_KIND(Transform, "pf.Transform")
PF_REFLECT_KIND(Visible, "pf.Visible")

namespace detail {

template <class T, class = void> struct IsNamed : std::false_type {};
template <class T> struct IsNamed<T, std::void_t<decltype(pf_kind_name(pf_tag<T>{}))>> : std::true_type {};

template <class T> constexpr const char *name_of() {
    static_assert(std::is_trivially_copyable_v<T>, "prefabric copies bytes: use prefabric::String for a std::string, "
                                                   "and prefabric::Array or List for a std::vector");
    static_assert(IsNamed<T>::value, "prefabric does not know this type: describe it with PF_REFLECT");
    return pf_kind_name(pf_tag<T>{});
}

template <class T> std::string number_kind() {
    if (std::is_same_v<T, bool>) return "bool";
    // Whether char is signed depends on the platform, and files must not.
    bool is_signed = std::is_signed_v<T> && !std::is_same_v<T, char>;
    return (std::is_floating_point_v<T> ? "f" : is_signed ? "i" : "u") + std::to_string(8 * sizeof(T));
}

// `Leaf` is what is left of T without its arrays and lists.
template <class T> struct Kind {
    using Leaf = T;
    static std::string text() {
        if constexpr (std::is_arithmetic_v<T>) return number_kind<T>();
        else return name_of<T>();
    }
};
template <class T, size_t N> struct Kind<T[N]> : Kind<T> {
    static std::string text() { return Kind<T>::text() + "[" + std::to_string(N) + "]"; }
};
template <class T, size_t N> struct Kind<std::array<T, N>> : Kind<T[N]> {};
template <class T> struct Kind<Array<T>> : Kind<T> {
    static std::string text() { return "array<" + Kind<T>::text() + ">"; }
};
template <class T> struct Kind<List<T>> : Kind<T> {
    static std::string text() { return "list<" + Kind<T>::text() + ">"; }
};

} // namespace detail

// What the library calls a C++ type, such as "i32", "Stats" or "array<ref>".
template <class T> std::string kind_of() { return detail::Kind<std::remove_cv_t<T>>::text(); }

PF_NAMESPACE_END
