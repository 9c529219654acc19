// Prefab keys, and the rules that bring old ones up to date.
#pragma once

#include "call.hpp"

PF_NAMESPACE_BEGIN

// The text "Type:Name", checked. It converts to the Text that calls take.
class Key {
public:
    Key(Text type, Text name) : text_(detail::text(pf_key_make, type, name)) {}
    static Key parse(Text key) { return Key(detail::text(pf_key_type, key), detail::text(pf_key_name, key)); }

    std::string type() const { return detail::text(pf_key_type, text_.c_str()); }
    std::string name() const { return detail::text(pf_key_name, text_.c_str()); }
    const std::string &str() const { return text_; }
    operator Text() const { return text_; }
    // Of the name alone, and the same in every run.
    uint64_t hash() const { return detail::result<uint64_t>(pf_key_hash, text_.c_str()); }
    // For a save of your own; KeyRules::read reads them.
    std::string to_bytes() const {
        auto bytes = detail::list<char>(pf_key_to_bytes, text_.c_str());
        return {bytes.begin(), bytes.end()};
    }

    friend bool operator==(const Key &a, const Key &b) {
        return detail::flag(pf_key_equal, a.text_.c_str(), b.text_.c_str());
    }
    friend bool operator!=(const Key &a, const Key &b) { return !(a == b); }

private:
    std::string text_;
};

class KeyRules : public detail::Owner<pf_key_rules, pf_key_rules_free> {
public:
    explicit KeyRules(uint32_t version, uint32_t split_version = 0)
        : Owner(detail::result<pf_key_rules *>(pf_key_rules_create, version, split_version)) {}
    explicit KeyRules(pf_key_rules *adopted) : Owner(adopted) {}

    void rename_type(uint32_t below, Text from, Text to) const {
        detail::call(pf_key_rules_rename_type, raw(), below, from, to);
    }
    void rename_key(uint32_t below, Text from, Text to) const {
        detail::call(pf_key_rules_rename_key, raw(), below, from, to);
    }
    Key migrate(uint32_t saved, Text key) const {
        return Key::parse(detail::text(pf_key_rules_migrate, raw(), saved, key));
    }
    // Reads the key at the start of `bytes`, and moves `bytes` past it.
    Key read(uint32_t saved, std::string_view &bytes) const {
        size_t used = 0;
        std::string key = detail::text([&](char *text, size_t capacity, size_t *length) {
            return pf_key_rules_read(raw(), saved, bytes.data(), bytes.size(), text, capacity, length, &used);
        });
        bytes.remove_prefix(used);
        return Key::parse(key);
    }
};

PF_NAMESPACE_END

template <> struct std::hash<prefabric::Key> {
    size_t operator()(const prefabric::Key &key) const { return static_cast<size_t>(key.hash()); }
};
