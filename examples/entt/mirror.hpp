// Keeps an EnTT registry in step with a collection, by its change events. Each object is an entity.
#pragma once

#include <entt/entity/registry.hpp>
#include <unordered_map>

#include "prefabric.hpp"

namespace pf = prefabric;

// Every entity has a Node and a pf::Transform.
struct Node {
    pf::Uuid id;
    std::string name;
    bool visible = true;
    entt::entity parent = entt::null;
    std::vector<entt::entity> children;
};

// `Mirrored` are the component types to copy. An entity has one of each at most, so it gets its object's first.
template <class... Mirrored> class Mirror {
public:
    Mirror(pf::Collection source, entt::registry &registry) : source_(source), registry_(registry) {
        source_.enable_events(); // The first poll reports everything as created.
    }

    // Call it once a frame. It returns the number of events that it took.
    size_t update() {
        const std::vector<pf::Event> events = source_.poll_events();
        // Entities come first, since a new object's list of children names later ones.
        for (const pf::Event &event : events) {
            if (event.what & PF_EVENT_CREATED && source_.object(event.handle)) create(event.handle);
        }
        for (const pf::Event &event : events) {
            if (event.what & PF_EVENT_DESTROYED)
                destroy(event.handle);
            else if (pf::Object object = source_.object(event.handle))
                read_object(object, event.what & PF_EVENT_CREATED ? ~0u : event.what);
            else if (pf::Component component = source_.component(event.handle))
                read_components(component.object());
        }
        return events.size();
    }

    // The entity of an object, or of a reference to one; otherwise null.
    entt::entity entity(pf::Ref object) const {
        auto found = entities_.find(object.handle);
        return found == entities_.end() ? entt::null : found->second;
    }

private:
    void create(pf::Handle object) {
        entt::entity created = entities_[object.raw()] = registry_.create();
        registry_.emplace<Node>(created).id = object.id();
    }

    // A component that goes needs nothing here: its object gets PF_EVENT_CHILDREN.
    void destroy(pf::Handle gone) {
        if (auto pair = entities_.extract(gone.raw())) registry_.destroy(pair.mapped());
    }

    void read_object(pf::Object object, uint32_t what) {
        Node &node = registry_.get<Node>(entity(object));
        if (what & PF_EVENT_NAME) node.name = object.name();
        if (what & PF_EVENT_VISIBLE) node.visible = object.visible();
        if (what & PF_EVENT_PARENT) node.parent = entity(object.parent());
        if (what & PF_EVENT_TRANSFORM) registry_.emplace_or_replace<pf::Transform>(entity(object), object.transform());
        if (what & PF_EVENT_CHILDREN) {
            node.children.clear();
            for (pf::Object child : object.children()) node.children.push_back(entity(child));
            read_components(object);
        }
    }

    void read_components(pf::Object object) { (read_component<Mirrored>(object), ...); }

    template <class T> void read_component(pf::Object object) {
        if (pf::Component component = object.component<T>())
            registry_.emplace_or_replace<T>(entity(object), component.get<T>());
        else
            registry_.remove<T>(entity(object));
    }

    pf::Collection source_;
    entt::registry &registry_;
    std::unordered_map<pf_handle, entt::entity> entities_;
};
