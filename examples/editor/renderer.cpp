#include "renderer.hpp"

namespace {

const glm::vec3 sun = glm::normalize(glm::vec3(-0.45f, 0.8f, 0.5f));
constexpr int grid_lines = 41;

const char *const vertex_shader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 joints;
layout(location = 4) in vec4 weights;
uniform mat4 view, world;
uniform bool is_skinned;
uniform sampler2D joint_matrices;
out vec3 at, facing;
out vec2 texel;

mat4 joint(float index) {
    mat4 matrix;
    for (int column = 0; column < 4; column++) matrix[column] = texelFetch(joint_matrices, ivec2(column, index), 0);
    return matrix;
}

void main() {
    mat4 to_world = world;
    if (is_skinned) {
        to_world = weights.x * joint(joints.x) + weights.y * joint(joints.y) + weights.z * joint(joints.z) +
                   weights.w * joint(joints.w);
    }
    at = vec3(to_world * vec4(position, 1));
    facing = mat3(to_world) * normal;
    texel = uv;
    gl_Position = view * vec4(at, 1);
})";

const char *const fragment_shader = R"(#version 330 core
uniform vec4 color, flat_color;
uniform vec3 emissive, sun;
uniform float alpha_cutoff;
uniform bool is_textured;
uniform sampler2D image;
in vec3 at, facing;
in vec2 texel;
out vec4 result;

void main() {
    vec4 base = is_textured ? color * texture(image, texel) : color;
    if (base.a < alpha_cutoff) discard;
    // A mesh without normals is shaded flat.
    vec3 normal = normalize(facing == vec3(0) ? cross(dFdx(at), dFdy(at)) : facing);
    vec3 light = mix(vec3(0.2, 0.19, 0.18), vec3(0.36, 0.4, 0.48), normal.y / 2 + 0.5) +
                 vec3(0.85, 0.8, 0.68) * max(dot(normal, sun), 0);
    result = flat_color.a > 0 ? flat_color : vec4(pow(base.rgb * (light + emissive), vec3(1 / 2.2)), 1);
})";

GLuint link_program() {
    const GLuint program = glCreateProgram();
    for (const auto &[stage, source] :
         {std::pair(GL_VERTEX_SHADER, vertex_shader), {GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(static_cast<GLenum>(stage));
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint is_linked = 0;
    char log[1024] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    if (!is_linked) throw std::runtime_error(std::string("the shaders do not link: ") + log);
    return program;
}

} // namespace

Sight::Sight(Models &models, pf::Collection in, pf::Object top) {
    const std::vector<pf_placed> placed = top ? top.placed() : in.placed();
    std::vector<pf_object> objects;
    for (const pf_placed &one : placed) objects.push_back(one.object);
    const pf::Types types = in.types();
    const auto meshes = in.components(objects, pf::Data<pf_mesh_component>(types));
    const auto skins = in.components(objects, pf::Data<pf_skin_component>(types));
    const auto nodes = in.components(objects, pf::Data<pf_node_component>(types));
    const auto models_roots = in.components(objects, pf::Data<pf_model_component>(types));
    for (size_t at = 0; at < placed.size(); at++) {
        if (!placed[at].shown) continue;
        const pf::Object object(in.raw(), objects[at]);
        const glm::mat4 world = to_glm(placed[at].world);
        if (!meshes[at] && !nodes[at] && !models_roots[at]) markers.push_back({object, world[3]});
        if (!meshes[at]) continue;
        const pf_asset asset = meshes[at].get<pf_mesh_component>().asset;
        Item &item = items.emplace_back(Item{object, world, asset, &models.mesh(asset), {}, {}});
        // A skin whose pose has been removed is drawn as it was modelled.
        if (skins[at]) (void)pf::attempt([&] { item.joints = skins[at].joint_matrices(); });
        for (pf::Component material : object.components<pf_material_component>())
            item.materials.push_back(material.get<pf_material_component>());
    }
}

Box Sight::bounds() const {
    Box box;
    for (const Item &item : items)
        box.add(item.mesh->bounds, item.joints.empty() ? item.world : to_glm(item.joints[0]));
    for (const Marker &marker : markers) box.add(marker.position);
    return box;
}

Renderer::Renderer(Models &models) : models_(models), program_(link_program()) {
    glUseProgram(program_);
    glUniform1i(uniform("joint_matrices"), 1);
    glUniform3fv(uniform("sun"), 1, glm::value_ptr(sun));
    glGenTextures(1, &joints_);
    glBindTexture(GL_TEXTURE_2D, joints_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);

    std::vector<glm::vec3> ends;
    for (int line = -grid_lines / 2; line <= grid_lines / 2; line++)
        ends.insert(ends.end(), {{line, 0, -grid_lines / 2},
                                 {line, 0, grid_lines / 2},
                                 {-grid_lines / 2, 0, line},
                                 {grid_lines / 2, 0, line}});
    GLuint buffer = 0;
    glGenVertexArrays(1, &grid_);
    glBindVertexArray(grid_);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(ends.size() * sizeof ends[0]), ends.data(), GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);

    // Picking draws each item's number, as a colour, into one pixel.
    GLuint pixel[2] = {};
    glGenFramebuffers(1, &picking_);
    glBindFramebuffer(GL_FRAMEBUFFER, picking_);
    glGenRenderbuffers(2, pixel);
    for (const int at : {0, 1}) {
        glBindRenderbuffer(GL_RENDERBUFFER, pixel[at]);
        glRenderbufferStorage(GL_RENDERBUFFER, at ? GL_DEPTH_COMPONENT24 : GL_RGBA8, 1, 1);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, at ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  pixel[at]);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

// With an alpha above zero, `flat_color` is drawn in place of lit materials.
void Renderer::set_view(const glm::mat4 &view, glm::vec4 flat_color) {
    glUseProgram(program_);
    glUniformMatrix4fv(uniform("view"), 1, GL_FALSE, glm::value_ptr(view));
    glUniform4fv(uniform("flat_color"), 1, glm::value_ptr(flat_color));
}

void Renderer::draw_item(const Sight::Item &item) {
    glUniformMatrix4fv(uniform("world"), 1, GL_FALSE, glm::value_ptr(item.world));
    glUniform1i(uniform("is_skinned"), !item.joints.empty());
    if (!item.joints.empty()) {
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, joints_);
        const auto count = static_cast<GLsizei>(item.joints.size());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 4, count, 0, GL_RGBA, GL_FLOAT, item.joints.data());
        glActiveTexture(GL_TEXTURE0);
    }
    for (const Primitive &primitive : item.mesh->primitives) {
        pf_asset asset = {item.asset.source, primitive.material};
        for (const pf_material_component &other : item.materials) {
            const pf::Uuid replaced = other.replaces.item;
            if (pf::Uuid(other.asset.item) && (!replaced || replaced == primitive.material)) asset = other.asset;
        }
        const Material &material = models_.material(asset);
        glUniform4fv(uniform("color"), 1, glm::value_ptr(material.color));
        glUniform3fv(uniform("emissive"), 1, glm::value_ptr(material.emissive));
        glUniform1f(uniform("alpha_cutoff"), material.alpha_cutoff);
        glUniform1i(uniform("is_textured"), material.texture != 0);
        glBindTexture(GL_TEXTURE_2D, material.texture);
        glBindVertexArray(primitive.vertex_array);
        glDrawElements(primitive.topology, primitive.index_count, GL_UNSIGNED_INT, nullptr);
    }
}

void Renderer::draw_grid(const Camera &camera) {
    const float cell = std::pow(10.0f, std::floor(std::log10(camera.distance / 3)));
    const glm::vec3 center = glm::round(camera.target / cell) * cell;
    const glm::mat4 world =
        glm::scale(glm::translate(glm::mat4(1), {center.x, -0.02f * cell, center.z}), glm::vec3(cell));
    set_view(camera.matrix(), {1, 1, 1, 0.07f});
    glUniformMatrix4fv(uniform("world"), 1, GL_FALSE, glm::value_ptr(world));
    glUniform1i(uniform("is_skinned"), 0);
    glUniform1f(uniform("alpha_cutoff"), 0);
    glBindVertexArray(grid_);
    glDrawArrays(GL_LINES, 0, 4 * grid_lines);
}

void Renderer::draw(const Sight &sight, const Camera &camera) {
    const glm::vec2 scale = to_glm(ImGui::GetIO().DisplayFramebufferScale);
    const glm::ivec2 size = camera.size * scale;
    const glm::ivec2 corner =
        glm::vec2(camera.corner.x, ImGui::GetIO().DisplaySize.y - camera.corner.y - camera.size.y) * scale;
    glViewport(corner.x, corner.y, size.x, size.y);
    glScissor(corner.x, corner.y, size.x, size.y);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.2f, 0.225f, 0.27f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    set_view(camera.matrix(), glm::vec4(0));
    for (const Sight::Item &item : sight.items) draw_item(item);

    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_grid(camera);

    // A shadow is the mesh pressed flat onto the ground. The stencil keeps two from darkening one pixel twice.
    glm::mat4 flatten(1);
    flatten[1] = {-sun.x / sun.y, 0, -sun.z / sun.y, 0};
    flatten[3].y = 0.02f;
    set_view(camera.matrix() * flatten, {0, 0.02f, 0.06f, 0.3f});
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    for (const Sight::Item &item : sight.items) {
        Box box;
        box.add(item.mesh->bounds, item.world);
        if (box.most.y > 0.05f) draw_item(item);
    }
    for (const int test : {GL_STENCIL_TEST, GL_BLEND, GL_DEPTH_TEST, GL_SCISSOR_TEST})
        glDisable(static_cast<GLenum>(test));
}

pf::Object Renderer::pick(const Sight &sight, const Camera &camera, glm::vec2 pointer) {
    const glm::ivec2 at = pointer - camera.corner, size = camera.size;
    glBindFramebuffer(GL_FRAMEBUFFER, picking_);
    glViewport(-at.x, at.y - size.y, size.x, size.y);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    uint32_t number = 0;
    for (const Sight::Item &item : sight.items) {
        set_view(camera.matrix(), glm::unpackUnorm4x8(++number | 0xff000000));
        draw_item(item);
    }
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, &number);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    number &= 0xffffff;
    return number ? sight.items.at(number - 1).object : pf::Object();
}
