// Editor panels for Dear ImGui 1.86 or later, on prefabric.hpp alone. License: MIT OR Apache-2.0.
//
//     prefabric::imgui::Panels panels(cache);
//     panels.show(scene);
//
//     ImGui::Begin("Hierarchy"); panels.hierarchy(); ImGui::End();    // in each frame
//     ImGui::Begin("Inspector"); panels.inspector(); ImGui::End();
//     panels.end_frame();                                             // before ImGui::Render
#ifndef PREFABRIC_IMGUI_HPP
#define PREFABRIC_IMGUI_HPP

#include "prefabric/imgui/hierarchy.hpp"
#include "prefabric/imgui/inspector.hpp"
#include "prefabric/imgui/lists.hpp"

PF_NAMESPACE_BEGIN
namespace imgui {

// Each panel fills the window that you have begun. Draw the ones that you want, in any order.
class Panels : public Workspace {
public:
    using Workspace::Workspace;

    void hierarchy() { hierarchy_.draw(); }
    void inspector() { inspector_.draw(); }
    // Those of the selection or, with none, of the whole collection.
    void overrides() { overrides_.draw(); }
    void orphans() { orphans_.draw(); }
    void prefabs() { prefabs_.draw(); }
    void history() { internal::draw_history(*this); }
    // Refusals and warnings.
    void messages() { internal::draw_messages(*this); }

private:
    internal::Hierarchy hierarchy_{*this};
    internal::Inspector inspector_{*this};
    internal::OverrideList overrides_{*this};
    internal::OrphanList orphans_{*this};
    internal::PrefabList prefabs_{*this};
};

} // namespace imgui
PF_NAMESPACE_END

#endif
