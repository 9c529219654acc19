// Describing your structs and enums to the library.
#pragma once

#include "kinds.hpp"

// Starts the description of a struct or an enum, in its namespace or the global one. The block gets a Description:
//     PF_REFLECT(Stats, type) {
//         type.field("hp", &Stats::hp);
//     }
#define PF_REFLECT(Type, description) PF_REFLECT_AS(Type, #Type, description)
// The same, where files are to call the type something else.
#define PF_REFLECT_AS(Type, name, description) \
    PF_REFLECT_KIND(Type, name) \
    [[maybe_unused]] inline void pf_describe(pf_tag<Type>, [[maybe_unused]] ::prefabric::Description<Type> &description)

PF_NAMESPACE_BEGIN

template <class T> class Description;

namespace detail {

template <class T, class = void> struct IsDescribed : std::false_type {};
template <class T>
struct IsDescribed<T, std::void_t<decltype(pf_describe(pf_tag<T>{}, std::declval<Description<T> &>()))>>
    : std::true_type {};

// The C definitions of some types and of all that their fields use, with the memory that they point at. They are made
// afresh for each call: the loader would share a static cache between two builds of a reloaded module.
class Definitions {
public:
    template <class... T> static Definitions of() {
        static_assert((IsDescribed<T>::value && ...), "prefabric does not know this type: describe it with PF_REFLECT");
        Definitions definitions;
        (definitions.add<T>(), ...);
        return definitions;
    }

    template <class T> void add() {
        if constexpr (IsDescribed<T>::value) {
            // The function tells types apart even if they claim one name, which the registry then refuses.
            auto identity = &Definitions::add<T>;
            for (auto added : added_) {
                if (added == identity) return;
            }
            added_.push_back(identity);
            Description<T> description(*this);
            pf_describe(pf_tag<T>{}, description);
            defs.push_back(description.finish());
        }
    }

    template <class T> const T &keep(std::shared_ptr<T> value) {
        kept_.push_back(value);
        return *value;
    }
    const char *keep(const Text &text) {
        return text.c_str() ? keep(std::make_shared<std::string>(text.c_str())).c_str() : nullptr;
    }

    std::vector<pf_type_def> defs;

private:
    std::vector<void (Definitions::*)()> added_;
    std::vector<std::shared_ptr<const void>> kept_;
};

} // namespace detail

// What a PF_REFLECT block fills in. A struct's defaults are those of `T{}`.
template <class T> class Description {
public:
    // Adds a field, whose kind follows from the member's type. A String, Array, List, Any or Bag takes its default as
    // JSON.
    template <class Member, class Base> void field(Text name, Member Base::*member, Text default_json = {}) {
        add_field(name, member, kind_of<Member>(), 0, default_json);
        definitions_.add<typename detail::Kind<Member>::Leaf>();
    }

    // Adds a member of any type, such as a pointer, that is zero on spawn, never saved, and kept through re-instancing.
    template <class Member, class Base> void transient(Text name, Member Base::*member) {
        add_field(name, member, kind_of<uint8_t[sizeof(Member)]>(), PF_FIELD_TRANSIENT, {});
    }

    // Adds a member of an enum.
    void member(Text name, T value) {
        static_assert(std::is_enum_v<T>, "only an enum has members; a struct has fields");
        members_.push_back({sizeof(pf_member_def), 0, definitions_.keep(name), static_cast<int64_t>(value)});
    }

    // Gives a field attributes for inspectors, as a JSON object such as {"range": [0, 100], "unit": "m"}.
    void attributes(Text field_name, Text json) {
        attributes_.push_back(PF_ATTRIBUTES(definitions_.keep(field_name), definitions_.keep(json)));
    }
    // The same, for the type itself.
    void attributes(Text json) { attributes({}, json); }

    // Records a conversion, which PF_CONVERSION starts.
    void converted(pf_conversion_def conversion) {
        for (const char **text : {&conversion.from, &conversion.to, &conversion.component, &conversion.map_json,
                                  &conversion.callback})
            *text = definitions_.keep(Text(*text));
        conversions_.push_back(conversion);
    }
    // Says that a version renamed a field or member. Zero means the version being defined, as in pf_rename_def.
    void renamed(Text from, Text to, uint32_t in_version = 0) {
        renames_.push_back({sizeof(pf_rename_def), in_version, definitions_.keep(from), definitions_.keep(to)});
    }
    // The same, for a former name of the type itself.
    void was(Text name, uint32_t before_version = 0) { renamed(name, {}, before_version); }
    void version(uint32_t number) { version_ = number; }

private:
    friend class detail::Definitions;

    explicit Description(detail::Definitions &definitions)
        : definitions_(definitions), defaults_(definitions.keep(std::make_shared<T>())) {}

    template <class Member, class Base>
    void add_field(const Text &name, Member Base::*member, const Text &kind, uint32_t flags, const Text &json) {
        auto offset = reinterpret_cast<const char *>(std::addressof(defaults_.*member)) -
                      reinterpret_cast<const char *>(std::addressof(defaults_));
        fields_.push_back({sizeof(pf_field_def), flags, definitions_.keep(name), definitions_.keep(kind),
                           static_cast<uint32_t>(offset), sizeof(Member), definitions_.keep(json)});
    }

    template <class Item> const Item *keep(const std::vector<Item> &items) {
        return definitions_.keep(std::make_shared<std::vector<Item>>(items)).data();
    }

    pf_type_def finish() {
        pf_type_def def = PF_INIT(pf_type_def);
        def.name = detail::name_of<T>();
        def.version = version_;
        def.renames = keep(renames_);
        def.rename_count = renames_.size();
        def.conversions = keep(conversions_);
        def.conversion_count = conversions_.size();
        def.attributes = keep(attributes_);
        def.attribute_count = attributes_.size();
        if constexpr (std::is_enum_v<T>) {
            def.enum_kind = definitions_.keep(kind_of<std::underlying_type_t<T>>());
            def.members = keep(members_);
            def.member_count = members_.size();
        } else {
            def.size = sizeof(T);
            def.align = alignof(T);
            def.fields = keep(fields_);
            def.field_count = fields_.size();
            def.defaults = std::addressof(defaults_);
        }
        return def;
    }

    detail::Definitions &definitions_;
    const T &defaults_;
    uint32_t version_ = 0;
    std::vector<pf_field_def> fields_;
    std::vector<pf_member_def> members_;
    std::vector<pf_rename_def> renames_;
    std::vector<pf_conversion_def> conversions_;
    std::vector<pf_attributes_def> attributes_;
};

PF_NAMESPACE_END
