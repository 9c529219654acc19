// A reference editor on the panels of prefabric_imgui.hpp. Usage: editor PROJECT_FOLDER. `make editor` runs it.
#include "editor.hpp"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

namespace {

void set_style() {
    const char *font = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
    static const ImWchar latin_greek_and_cyrillic[] = {0x20, 0x24f, 0x370, 0x52f, 0x2010, 0x205e, 0};
    ImFontConfig config;
    config.SizePixels = 15;
    ImFontAtlas &fonts = *ImGui::GetIO().Fonts;
    if (std::filesystem::exists(font)) fonts.AddFontFromFileTTF(font, 15, nullptr, latin_greek_and_cyrillic);
    else fonts.AddFontDefault(&config);

    ImGuiStyle &style = ImGui::GetStyle();
    style.FramePadding = {6, 4};
    style.WindowPadding = {8, 6};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 3;
    style.ScrollbarSize = 11;
    const auto paint = [&](ImU32 rgb, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts)
            style.Colors[part] = ImColor(IM_COL32(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255));
    };
    paint(0x16181c, {ImGuiCol_MenuBarBg, ImGuiCol_Border, ImGuiCol_ScrollbarBg, ImGuiCol_FrameBg});
    paint(0x23262c, {ImGuiCol_WindowBg, ImGuiCol_Tab});
    paint(0x2b2f37, {ImGuiCol_PopupBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    paint(0x383e49, {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TabActive, ImGuiCol_Separator, ImGuiCol_TitleBgActive});
    paint(0x47505f, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    paint(0x2f66b3, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab});
    paint(0xdfe2e8, {ImGuiCol_Text});
    paint(0x858c99, {ImGuiCol_TextDisabled});
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.5f};
}

Editor &editor_of(GLFWwindow *window) { return *static_cast<Editor *>(glfwGetWindowUserPointer(window)); }

// ImGui's backend passes events on to the callbacks that were set before it.
void listen(GLFWwindow *window, Editor &editor) {
    glfwSetWindowUserPointer(window, &editor);
    glfwSetKeyCallback(window, [](GLFWwindow *in, int key, int, int action, int modifiers) {
        if (action == GLFW_PRESS) editor_of(in).press(key, modifiers);
    });
    glfwSetWindowCloseCallback(window, [](GLFWwindow *in) { editor_of(in).quit(); });
    // Files change while the user is in another program.
    glfwSetWindowFocusCallback(window, [](GLFWwindow *in, int has_focus) {
        static bool was_away = false;
        if (std::exchange(was_away, !has_focus) && has_focus) editor_of(in).reload();
    });
}

void run(GLFWwindow *window, const char *folder) {
    Editor editor(folder);
    listen(window, editor);
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 330");
    for (std::string title; !editor.has_quit(); glfwSwapBuffers(window)) {
        glfwPollEvents();
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplGlfw_NewFrame();
        ImGui::NewFrame();
        editor.update();
        ImGui::Render();
        editor.render();
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        if (std::exchange(title, editor.title()) != title) glfwSetWindowTitle(window, title.c_str());
    }
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
}

} // namespace

int main(int count, char **arguments) try {
    if (count != 2) return std::fputs("usage: editor PROJECT_FOLDER\n", stderr), 2;
    glfwSetErrorCallback([](int, const char *message) { std::fprintf(stderr, "editor: %s\n", message); });
    if (!glfwInit()) return 1;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    GLFWwindow *window = glfwCreateWindow(1280, 800, "prefabric editor", nullptr, nullptr);
    if (!window) return 1;
    glfwSetWindowSizeLimits(window, 800, 500, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    set_style();
    run(window, arguments[1]);
    ImGui::DestroyContext();
    glfwTerminate();
} catch (const std::exception &error) {
    std::fprintf(stderr, "editor: %s\n", error.what());
    return 1;
}
