#include <fstream>

#include "../check.hpp"

// One point at (1, 2, 3), which also serves as the place of a GPU instance, then the index zero.
static const char point_model[] = R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Dot", "mesh": 0,
               "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
    "meshes": [{"name": "Point", "primitives": [{"mode": 0, "attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 12, "componentType": 5121, "count": 1, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 15}],
    "buffers": [{"byteLength": 15, "uri": "data:application/octet-stream;base64,AACAPwAAAEAAAEBAAAAA"}],
    "images": [{"uri": "data:image/png;base64,AQID"}]
})";

TEST(a_model_is_read_imported_and_reimported) {
    std::ofstream("point.gltf") << point_model;
    const pf::Document document = pf::Document::load("point.gltf");
    const std::vector<float> point = {1, 2, 3};
    CHECK(document.text(PF_PART_NODE, 0) == "Dot" && document.read_image(0) == std::vector<uint8_t>{1, 2, 3});
    CHECK(document.instance_streams(0).at(0).components == 3);
    CHECK(document.read_instance_stream(0, "TRANSLATION") == point);

    Project p;
    pf::Prefab model = p.cache.import_document(document, "Model:Point");
    pf::Mesh mesh = p.cache.mesh(model.root().find("Dot").get<pf_mesh_component>().asset);
    CHECK(mesh.text() == "Point" && mesh.primitives().at(0).vertex_count == 1 && mesh.streams(0).size() == 1);
    CHECK(mesh.read_stream(0, "POSITION") == point && mesh.read_indices(0) == std::vector<uint32_t>{0});
    CHECK(std::filesystem::equivalent(model.source(), "point.gltf") && model.assets(PF_PART_MESH).size() == 1);

    const pf::Uuid dot = model.root().find("Dot").id();
    std::string renamed = point_model;
    renamed.replace(renamed.find("Dot"), 3, "Spot");
    auto report = model.reimport(pf::Document::load_memory(renamed), PF_NO_INDEX, 0, {{sizeof(pf_known_part), dot, 0}});
    CHECK(count_of(report, PF_ENTRY_MATCHED_BY_MAPPING) == 1 && model.root().find("Spot").id() == dot);
}

TEST(a_built_document_is_instantiated_and_posed) {
    pf::DocumentBuilder builder;
    const uint32_t first = 0;
    const float times[] = {0, 2}, places[] = {0, 0, 0, 8, 0, 0};
    pf::Mesh mesh = pf::Mesh::create("Shape", {0.5f});
    mesh.set_handle(77);

    pf_node node = builder.default_node();
    node.mesh = builder.add(mesh);
    node.skin = builder.add("Skin", pf_skin{sizeof(pf_skin), PF_NO_INDEX, &first, nullptr, 1});
    node.camera = builder.add("Eye", pf_camera{sizeof(pf_camera), PF_PROJECTION_PERSPECTIVE, 1, 0, 0, 0, 1, 9});
    node.light = builder.add("Lamp", pf_light{sizeof(pf_light), PF_LIGHT_POINT, {1, 1, 1}, 40, 0, 0, 0.5f});
    builder.set_text(PF_PART_NODE, builder.add("Bone", node), PF_TEXT_UID, "bone-1");
    builder.add("Main", pf_scene{sizeof(pf_scene), 1, &first, 1});
    const pf_channel slide = {sizeof slide, PF_PROPERTY_TRANSLATION, 0, 0, 0, 0, times, 2, places, 6, nullptr};
    builder.add_animation("Slide", {slide});

    const pf::Document document = builder.build();
    CHECK(document.nodes().at(0).mesh == 0 && document.text(PF_PART_NODE, 0, PF_TEXT_UID) == "bone-1");
    CHECK(document.scenes().at(0).root_count == 1 && document.skins().at(0).joint_count == 1);
    CHECK(document.cameras().at(0).z_far == 9 && document.lights().at(0).intensity == 40);
    CHECK(document.mesh(0).info().handle == 77 && document.animations().at(0).duration == 2);
    CHECK(document.channels(0).at(0).key_count == 2 && document.sample(0, 0, 1).at(0) == 4);

    Project p;
    pf::Object root = document.instantiate(p.scene);
    document.animate(0, 0.5f, root);
    CHECK(root.component<pf_pose_component>().joint_matrices().at(0).m[12] == 2);
}
