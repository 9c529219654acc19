// A host builds a document from its own format, and reads all of it back.
#include <math.h>

#include "documents.h"

static pf_document_builder *new_builder(void) {
    pf_document_builder *builder;
    OK(pf_document_builder_create(&builder));
    return builder;
}

static pf_document *finish(pf_document_builder *builder) {
    pf_document *document;
    OK(pf_document_builder_build(builder, NULL, &document));
    pf_document_builder_free(builder);
    return document;
}

static void nodes_and_scenes_own_their_data(void) {
    pf_document_builder *builder = new_builder();
    uint32_t children[] = {1, 1}, index;
    float weights[] = {0.5f};
    pf_node node = plain_node();
    node.children = children, node.child_count = 2;
    node.weights = weights, node.weight_count = 1;
    node.transform.translation[1] = 3;
    node.visible = 0;
    OK(pf_document_builder_add_node(builder, "Body", &node, &index));
    children[0] = 99, weights[0] = 99;
    node = plain_node();
    OK(pf_document_builder_add_node(builder, NULL, &node, NULL));
    pf_scene scene = PF_INIT(pf_scene);
    OK(pf_document_builder_add_scene(builder, "Empty", &scene, NULL));
    scene.roots = &index, scene.root_count = 1, scene.is_default = 1;
    OK(pf_document_builder_add_scene(builder, "Main", &scene, NULL));
    OK(pf_document_builder_set_text(builder, PF_PART_NODE, 0, PF_TEXT_UID, "body-1"));
    OK(pf_document_builder_set_text(builder, PF_PART_SCENE, 1, PF_TEXT_EXTRAS, "{\"fog\": true}"));
    OK(pf_document_builder_set_text(builder, PF_PART_DOCUMENT, 0, PF_TEXT_EXTRAS, "7"));
    pf_document *document = finish(builder);

    CHECK(pf_document_count(document, PF_PART_NODE) == 2 && pf_document_count(document, PF_PART_MESH) == 0);
    node = node_at(document, 0);
    CHECK(!node.visible && node.transform.translation[1] == 3);
    CHECK(node.child_count == 2 && node.children[0] == 1 && node.weight_count == 1 && node.weights[0] == 0.5f);
    node = node_at(document, 1);
    pf_transform identity = PF_TRANSFORM_IDENTITY;
    CHECK(node.visible && memcmp(&node.transform, &identity, sizeof identity) == 0 && node.child_count == 0);
    CHECK(node.mesh == PF_NO_INDEX && node.skin == PF_NO_INDEX && node.camera == PF_NO_INDEX);
    CHECK(node.light == PF_NO_INDEX && node.light_id == PF_NO_INDEX);
    OK(pf_document_scene(document, 1, &scene));
    CHECK(scene.is_default && scene.root_count == 1 && scene.roots[0] == 0);
    SAME_TEXT(part_text(document, PF_PART_NODE, 0, PF_TEXT_NAME), "Body");
    SAME_TEXT(part_text(document, PF_PART_NODE, 1, PF_TEXT_NAME), "");
    SAME_TEXT(part_text(document, PF_PART_NODE, 0, PF_TEXT_UID), "body-1");
    SAME_TEXT(part_text(document, PF_PART_SCENE, 1, PF_TEXT_EXTRAS), "{\"fog\": true}");
    SAME_TEXT(part_text(document, PF_PART_DOCUMENT, 0, PF_TEXT_EXTRAS), "7");

    FAILS(pf_document_node(document, 2, &node), PF_ERROR_NOT_FOUND, "there is no node 2");
    FAILS(pf_document_node(NULL, 0, &node), PF_ERROR_INVALID_ARGUMENT, "`document` is NULL");
    FAILS(pf_document_text(document, 99, 0, PF_TEXT_NAME, NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "not a pf_part");
    FAILS(pf_document_text(document, PF_PART_NODE, 0, PF_TEXT_URI, NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT,
          "no text");
    CHECK(pf_document_count(NULL, PF_PART_NODE) == 0);
    pf_document_free(document);
}

static void a_mesh_is_shared_and_outlives_its_document(void) {
    pf_document_builder *builder = new_builder();
    const float weights[] = {0.25f, 0.75f};
    pf_mesh *made, *first, *second;
    OK(pf_mesh_create("Face", "[1]", weights, 2, &made));
    OK(pf_mesh_set_handle(made, 41));
    OK(pf_document_builder_add_mesh(builder, made, NULL));
    pf_mesh_free(made);
    pf_document *document = finish(builder);
    OK(pf_document_mesh(document, 0, &first));
    OK(pf_document_mesh(document, 0, &second));
    pf_document_free(document);

    CHECK(mesh_info(first).handle == 41);
    OK(pf_mesh_set_handle(first, UINT64_MAX));
    pf_mesh_free(first);
    pf_mesh_info info = mesh_info(second);
    CHECK(info.handle == UINT64_MAX && info.primitive_count == 0);
    CHECK(info.morph_target_count == 2 && info.weights[1] == 0.75f);
    char text[8];
    OK(pf_mesh_text(second, PF_TEXT_NAME, text, sizeof text, NULL));
    SAME_TEXT(text, "Face");
    OK(pf_mesh_text(second, PF_TEXT_EXTRAS, text, sizeof text, NULL));
    SAME_TEXT(text, "[1]");
    pf_mesh_free(second);
}

static void skins_cameras_lights_and_clips(void) {
    pf_document_builder *builder = new_builder();
    pf_node node = plain_node();
    const uint32_t joint = 0;
    pf_skin skin = PF_INIT(pf_skin);
    skin.skeleton = PF_NO_INDEX, skin.joints = &joint, skin.joint_count = 1;
    OK(pf_document_builder_add_skin(builder, "Rig", &skin, &node.skin));
    pf_camera camera = PF_INIT(pf_camera);
    camera.projection = PF_PROJECTION_ORTHOGRAPHIC, camera.x_mag = 4;
    OK(pf_document_builder_add_camera(builder, "Top", &camera, &node.camera));
    pf_light light = PF_INIT(pf_light);
    light.kind = PF_LIGHT_SPOT, light.outer_cone_angle = 0.5f;
    OK(pf_document_builder_add_light(builder, "Torch", &light, &node.light));
    node.light_id = 700;
    OK(pf_document_builder_add_node(builder, "Everything", &node, NULL));
    const float times[] = {0, 2}, values[] = {10, 20};
    pf_channel channel = PF_INIT(pf_channel);
    channel.property = PF_PROPERTY_LIGHT_INTENSITY, channel.target = 700;
    channel.times = times, channel.key_count = 2, channel.values = values, channel.float_count = 2;
    pf_channel channels[] = {channel, channel};
    channels[1].property = PF_PROPERTY_OTHER, channels[1].pointer = "/fog";
    channels[1].interpolation = PF_INTERPOLATION_STEP;
    OK(pf_document_builder_add_animation(builder, "Flicker", channels, 2, NULL));
    pf_document *document = finish(builder);

    node = node_at(document, 0);
    CHECK(node.skin == 0 && node.camera == 0 && node.light == 0 && node.light_id == 700);
    OK(pf_document_skin(document, 0, &skin));
    CHECK(skin.joint_count == 1 && skin.inverse_bind_matrices[0].m[5] == 1 && skin.inverse_bind_matrices[0].m[4] == 0);
    pf_camera read_camera = PF_INIT(pf_camera);
    OK(pf_document_camera(document, 0, &read_camera));
    CHECK(memcmp(&read_camera, &camera, sizeof camera) == 0);
    pf_light read_light = PF_INIT(pf_light);
    OK(pf_document_light(document, 0, &read_light));
    CHECK(memcmp(&read_light, &light, sizeof light) == 0);
    pf_animation clip = PF_INIT(pf_animation);
    OK(pf_document_animation(document, 0, &clip));
    CHECK(clip.channel_count == 2 && clip.duration == 2);
    OK(pf_document_channel(document, 0, 1, &channel));
    CHECK(channel.property == PF_PROPERTY_OTHER && channel.interpolation == PF_INTERPOLATION_STEP);
    CHECK(channel.key_count == 2 && channel.times[1] == 2 && channel.values[1] == 20);
    SAME_TEXT(channel.pointer, "/fog");
    float value;
    OK(pf_document_sample_channel(document, 0, 0, 0.5f, &value, 1, NULL));
    NEAR(value, 12.5);
    OK(pf_document_sample_channel(document, 0, 1, 0.5f, &value, 1, NULL));
    NEAR(value, 10);
    FAILS(pf_document_sample_channel(document, 0, 0, NAN, &value, 1, NULL), PF_ERROR_INVALID_ARGUMENT, "not a number");
    pf_document_free(document);
}

static void mistakes_are_named_and_add_nothing(void) {
    pf_document_builder *builder = new_builder();
    pf_document *document = NULL;
    pf_node node = plain_node();
    node.child_count = 1;
    FAILS(pf_document_builder_add_node(builder, "A", &node, NULL), PF_ERROR_INVALID_ARGUMENT, "`children` is NULL");
    const uint32_t first = 0, second = 1;
    node.children = &second, node.visible = 2;
    FAILS(pf_document_builder_add_node(builder, "A", &node, NULL), PF_ERROR_INVALID_ARGUMENT, "0 or 1");
    pf_light light = PF_INIT(pf_light);
    FAILS(pf_document_builder_add_light(builder, NULL, &light, NULL), PF_ERROR_INVALID_ARGUMENT, "pf_light_kind");
    pf_channel channel = PF_INIT(pf_channel);
    channel.property = PF_PROPERTY_SCALE;
    FAILS(pf_document_builder_add_animation(builder, NULL, &channel, 1, NULL), PF_ERROR_INVALID_ARGUMENT,
          "channel 0: it has no keys");
    FAILS(pf_document_builder_set_text(builder, PF_PART_DOCUMENT, 0, PF_TEXT_EXTRAS, "{"), PF_ERROR_INVALID_ARGUMENT,
          "not JSON");
    FAILS(pf_document_builder_set_text(builder, PF_PART_NODE, 0, PF_TEXT_UID, "a"), PF_ERROR_NOT_FOUND, "no node 0");

    node.visible = 1;
    OK(pf_document_builder_add_node(builder, "A", &node, NULL));
    FAILS(pf_document_builder_build(builder, NULL, &document), PF_ERROR_INVALID_ARGUMENT,
          "node 0 \"A\": there is no node 1");
    node.children = &first;
    OK(pf_document_builder_add_node(builder, "B", &node, NULL));
    FAILS(pf_document_builder_build(builder, NULL, &document), PF_ERROR_CYCLE, "node 0 \"A\" is its own ancestor");
    CHECK(document == NULL);
    pf_document_builder_free(builder);
}

int main(void) {
    nodes_and_scenes_own_their_data();
    a_mesh_is_shared_and_outlives_its_document();
    skins_cameras_lights_and_clips();
    mistakes_are_named_and_add_nothing();
    pf_document_builder_free(NULL);
    pf_document_free(NULL);
    pf_mesh_free(NULL);
    return 0;
}
