// The types of struct members that are not numbers, enums, arrays or other structs. Each is plain bytes.
#pragma once

#include "uuid.hpp"

PF_NAMESPACE_BEGIN

struct Vec2 { float x = 0, y = 0; };
struct Vec3 { float x = 0, y = 0, z = 0; };
struct Vec4 { float x = 0, y = 0, z = 0, w = 0; };
struct Quat { float x = 0, y = 0, z = 0, w = 1; };

// A pf_transform that starts as the identity.
struct Transform : pf_transform {
    // A template, so that Transform({1, 2, 3}) can only mean a translation.
    template <class C, class = std::enable_if_t<std::is_same_v<C, pf_transform>>>
    Transform(const C &transform) : pf_transform(transform) {}
    explicit Transform(Vec3 t, Quat r = {}, Vec3 s = {1, 1, 1})
        : pf_transform{{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}} {}
    Transform() : Transform(Vec3{}) {}
};

// An object's own visibility flag, for a view.
struct Visible {
    bool visible = true;
};

// A reference. An Object or Component converts to one; Collection::object and Collection::component convert back.
struct Ref {
    pf_handle handle = 0;
    explicit operator bool() const { return handle != 0; }
    friend bool operator==(Ref a, Ref b) { return a.handle == b.handle; }
    friend bool operator!=(Ref a, Ref b) { return a.handle != b.handle; }
};

// Names a prefab; Field::find_prefab follows it.
struct PrefabRef {
    Uuid id;
};

// The base of the members that hold a pf_value. It keeps nothing alive: Owned does. A dead one is an error to use.
struct Value {
    pf_value handle = 0;
    bool empty() const { return handle == 0; }
    std::string kind() const { return detail::text(pf_value_kind, handle); }
    friend bool operator==(Value a, Value b) { return a.handle == b.handle; }
    friend bool operator!=(Value a, Value b) { return a.handle != b.handle; }
};

struct String : Value {
    std::string str() const { return detail::text(pf_value_text, handle); }
};

// Overridden as a whole.
template <class T> struct Array : Value {};
// Overridden element by element.
template <class T> struct List : Value {};
// An instanced struct.
struct Any : Value {};
// Named entries of any kind.
struct Bag : Value {};

PF_NAMESPACE_END
