// Collections: scenes, and the insides of prefabs.
#pragma once

#include "view.hpp"

PF_NAMESPACE_BEGIN

// How one object or component has changed.
struct Event {
    // Null, with PF_EVENT_CHILDREN, for the collection's roots. It is dead after PF_EVENT_DESTROYED.
    Handle handle;
    // PF_EVENT_ bits.
    uint32_t what = 0;
};

// The choices of pf_make_options, for an object or an instance.
struct MakeOptions {
    Object parent{};
    // Zero for a new one.
    Uuid id{};
    const Prefab *prefab = nullptr;
    Text name{};
    std::optional<Transform> transform{};
    Text parameters_json{};
};

// A forest of objects, which a Scene or a Prefab owns. A null `parent` means among the roots.
class Collection {
public:
    explicit Collection(const pf_collection *borrowed = nullptr) : raw_(borrowed) {}
    const pf_collection *raw() const { return raw_; }
    explicit operator bool() const { return raw_ != nullptr; }

    Uuid id() const { return detail::result<Uuid>(pf_collection_id, raw_); }
    std::string path() const { return detail::text(pf_collection_path, raw_); }
    Types types() const { return Types(detail::types_of(raw_).release()); }
    bool is_unsaved() const { return detail::flag(pf_collection_is_unsaved, raw_); }
    // It grows whenever the collection may have changed, other than by a runtime write.
    uint64_t revision() const { return detail::result<uint64_t>(pf_collection_revision, raw_); }
    bool is_undoable() const { return detail::flag(pf_collection_is_undoable, raw_); }
    // False leaves a scene out of the history, as while a game plays in it. That drops its steps.
    void set_undoable(bool undoable) const { detail::call(pf_collection_set_undoable, raw_, undoable ? 1u : 0u); }

    // ---- Making objects

    Object create(Text name, Object parent = {}) const {
        return {raw_, detail::result<pf_object>(pf_object_create, raw_, parent.raw(), name)};
    }
    // Places one instance, `count` of them, or one at each transform, and returns their roots.
    inline Object instantiate(const Prefab &prefab, Object parent = {}) const;
    inline std::vector<Object> instantiate(const Prefab &prefab, size_t count, Object parent = {}) const;
    inline std::vector<Object> instantiate(const Prefab &prefab, Span<const pf_transform> at, Object parent = {}) const;
    inline Object make(const MakeOptions &options) const;
    // Copies a subtree of this or another collection into this one.
    Object duplicate(Object original, Object parent = {}) const {
        const pf_collection *from = original ? original.collection().raw() : raw_;
        return {raw_, detail::result<pf_object>(pf_object_duplicate, from, original.raw(), raw_, parent.raw())};
    }
    Object paste(std::string_view copied, Object parent = {}, Report *report = nullptr) const {
        pf_object pasted = 0;
        detail::call_reporting(report, pf_object_paste, raw_, parent.raw(), copied.data(), copied.size(), &pasted);
        return {raw_, pasted};
    }

    // These three take subtrees together, so that references among them follow. Each copy goes beside its original.
    std::vector<Object> duplicate_many(Span<const Object> originals) const {
        std::vector<pf_object> all = raw_handles(originals);
        if (!detail::call(pf_objects_duplicate, raw_, all.data(), all.size(), nullptr, everything, all.data()))
            return {};
        std::vector<Object> copies;
        for (pf_object made : all) copies.emplace_back(raw_, made);
        return copies;
    }
    Buffer copy_many(Span<const Object> originals) const {
        const std::vector<pf_object> all = raw_handles(originals);
        return Buffer(detail::result<pf_buffer *>(pf_objects_copy, raw_, all.data(), all.size()));
    }
    std::vector<Object> paste_many(std::string_view copied, Object parent = {}, Report *report = nullptr) const {
        size_t count = 0;
        detail::call_reporting(report, pf_objects_paste, raw_, parent.raw(), copied.data(), copied.size(), &count);
        const std::vector<Object> siblings = parent ? parent.children() : roots();
        return {siblings.end() - static_cast<std::ptrdiff_t>((std::min)(count, siblings.size())), siblings.end()};
    }

    // ---- Finding them. A search that finds nothing gives null.

    std::vector<Object> roots() const { return detail::handles<Object>(raw_, pf_object_children, raw_, everything); }
    // Depth first, in child order.
    std::vector<Object> objects() const {
        return detail::handles<Object>(raw_, pf_collection_objects, raw_, everything);
    }
    std::vector<pf_placed> placed() const {
        return detail::sized_list<pf_placed>(pf_collection_world, raw_, everything);
    }
    Object find(Text name_path) const {
        return {raw_, detail::result<pf_object>(pf_collection_find_path, raw_, everything, name_path)};
    }
    Object find_name(Text name) const {
        return {raw_, detail::result<pf_object>(pf_collection_find_name, raw_, everything, name)};
    }
    Handle find_id(Uuid uuid) const { return {raw_, detail::result<pf_handle>(pf_collection_find_id, raw_, uuid)}; }
    // What a Ref or a Handle names here, or null if that is dead or of the other sort.
    Object object(Ref ref) const { return {raw_, if_kind(ref, PF_HANDLE_OBJECT)}; }
    Component component(Ref ref) const { return {raw_, if_kind(ref, PF_HANDLE_COMPONENT)}; }

    template <class T> View<T> view() const { return View<T>(raw_); }
    // Turns every runtime write into an edit.
    void capture() const { detail::call(pf_collection_capture, raw_, everything); }
    // Takes every runtime write back. `flags` are PF_DISCARD_ bits.
    void discard(uint32_t flags = 0) const { detail::call(pf_collection_discard, raw_, everything, flags); }

    // ---- Many objects in one call

    // Each root gets the values, which Data::all and Data::each make, as runtime writes.
    inline std::vector<Object> spawn(const Prefab &prefab, size_t count, Span<const pf_initial> values = {},
                                     Object parent = {}) const;
    void destroy(Span<const pf_object> all) const { detail::call(pf_objects_destroy, raw_, all.data(), all.size()); }

    // With `found`, an object that is gone or lacks the type is no error.
    template <class T>
    void read(Span<const pf_object> from, Data<T> data, Span<detail::Same<T>> values, Span<uint8_t> found = {}) const {
        if (has_one_for_each(from, values.size()) && (found.empty() || has_one_for_each(from, found.size())))
            detail::call(pf_objects_read, raw_, from.data(), from.size(), data.raw(), values.data(), sizeof(T),
                         found.empty() ? nullptr : found.data());
    }
    // `flags` are PF_WRITE_ bits.
    template <class T>
    void write(Span<const pf_object> to, Data<T> data, Span<const detail::Same<T>> values, uint32_t flags = 0) const {
        if (has_one_for_each(to, values.size()))
            detail::call(pf_objects_write, raw_, to.data(), to.size(), data.raw(), values.data(), sizeof(T), flags);
    }
    // The first component of a type that each has, or a null Component.
    template <class T> std::vector<Component> components(Span<const pf_object> of, Data<T> type) const {
        std::vector<pf_component> found(of.size());
        detail::call(pf_objects_component, raw_, of.data(), of.size(), type.raw(), found.data());
        std::vector<Component> named;
        for (pf_component component : found) named.emplace_back(raw_, component);
        return named;
    }

    template <class T> void track_destroyed(Data<T> type, bool on = true) const {
        detail::call(pf_collection_track_destroyed, raw_, type.raw(), on);
    }
    // All the tracked components of a type that have gone since the last call.
    template <class T> std::vector<Destroyed<T>> take_destroyed(Data<T> type) const {
        std::vector<Destroyed<T>> gone;
        for (Destroyed<T> one{}; detail::result<size_t>(pf_collection_take_destroyed, raw_, type.raw(), &one.value,
                                                        sizeof(T), &one.object, size_t{1});)
            gone.push_back(one);
        return gone;
    }

    // ---- Overrides and orphans. Name one by its Entry, or as {id, attribute, path}.

    Report overrides() const { return detail::report(pf_override_list, raw_, everything); }
    Report apply(const Entry &one) const {
        return detail::report(pf_override_apply, raw_, one.id, one.attribute, path_of(one), nullptr);
    }
    inline Report apply(const Entry &one, const Prefab &target) const;
    void revert(const Entry &one) const { detail::call(pf_override_revert, raw_, one.id, one.attribute, path_of(one)); }

    Report orphans() const { return detail::report(pf_orphan_list, raw_); }
    void prune(const Entry &one) const { detail::call(pf_orphan_prune, raw_, one.id, one.attribute, path_of(one)); }
    Report prune_all(uint32_t flags = 0) const { return detail::report(pf_orphan_prune_all, raw_, flags); }
    void reattach(const Entry &one, Ref target, Text target_path = {}) const {
        detail::call(pf_orphan_reattach, raw_, one.id, one.attribute, path_of(one), target.handle, target_path);
    }

    // ---- Files. With no path, it saves to its own file.

    Report save(Text to = {}, uint32_t flags = 0) const { return detail::report(pf_collection_save, raw_, to, flags); }
    Buffer save_memory(uint32_t flags = 0, Report *report = nullptr) const {
        return detail::made<Buffer>(report, pf_collection_save_memory, raw_, flags);
    }
    Report reload(uint32_t flags = 0) const { return detail::report(pf_collection_reload, raw_, flags); }
    Report reload_memory(std::string_view bytes, uint32_t flags = 0) const {
        return detail::report(pf_collection_reload_memory, raw_, bytes.data(), bytes.size(), flags);
    }

    // ---- Events

    void enable_events(bool on = true) const { detail::call(pf_events_enable, raw_, on); }
    // Takes the events that are waiting.
    std::vector<Event> poll_events() const {
        // Polling takes what it lists, so any that arrive between the two calls are left for the next poll.
        std::vector<pf_event> waiting(detail::result<size_t>(pf_events_poll, raw_, nullptr, sizeof(pf_event), 0u));
        std::vector<Event> events;
        if (waiting.empty()) return events;
        size_t count = detail::result<size_t>(pf_events_poll, raw_, waiting.data(), sizeof(pf_event), waiting.size());
        if (count < waiting.size()) waiting.resize(count);
        for (pf_event event : waiting) events.push_back({{raw_, event.handle}, event.what});
        return events;
    }

protected:
    const pf_collection *raw_;

private:
    static constexpr pf_object everything = 0;

    static std::vector<pf_object> raw_handles(Span<const Object> all) {
        std::vector<pf_object> handles;
        for (const Object &one : all) handles.push_back(one.raw());
        return handles;
    }
    static Text path_of(const Entry &entry) { return entry.path.empty() ? Text() : Text(entry.path); }
    static bool has_one_for_each(Span<const pf_object> all, size_t count) {
        if (count != all.size()) detail::fail(PF_ERROR_INVALID_ARGUMENT, "there must be one value for each object");
        return count == all.size();
    }

    pf_handle if_kind(Ref ref, uint32_t kind) const { return Handle(raw_, ref.handle).kind() == kind ? ref.handle : 0; }
    inline std::vector<Object> place(const Prefab &prefab, const pf_transform *at, size_t count, Object parent) const;
    template <class Function, class... Args>
    std::vector<Object> make_roots(size_t count, Function function, const Args &...args) const;
};

inline Collection Handle::collection() const { return Collection(in_); }

inline Object Object::transfer(const Collection &scene, Object to) const {
    return {scene.raw(), detail::result<pf_object>(pf_object_transfer, in(), raw(), scene.raw(), to.raw())};
}

PF_NAMESPACE_END
