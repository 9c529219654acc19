// The 3D view: its camera, picking, and the handles.
#pragma once

#include "handles.hpp"
#include "renderer.hpp"

class Viewport {
public:
    Viewport(pf::imgui::Workspace &workspace, Models &models)
        : work_(workspace), models_(models), renderer_(models), handles_(workspace) {}

    Tool tool = Tool::move;

    // Fills the current ImGui window, which must have no background.
    void update();
    // Draws what lies behind that window. While a prefab is open, a corner shows `scene`, where its instances follow.
    void render(pf::Collection scene);
    // Turns the camera to the selection or, with none, to everything.
    void frame_selection();

private:
    Camera &camera() { return work_.prefab() ? prefab_camera_ : scene_camera_; }
    Camera inset() const;
    void navigate();
    void pick(const Sight &sight);
    void accept_prefab();
    void paint_overlays(const Sight &sight);

    pf::imgui::Workspace &work_;
    Models &models_;
    Renderer renderer_;
    Handles handles_;
    Camera scene_camera_, prefab_camera_;
    pf::Uuid framed_scene_, framed_prefab_;
    bool is_picking_ = false;
};
