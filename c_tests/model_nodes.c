// What each field of a node becomes. Every case runs on a direct instantiation, and again through a nested prefab.
#include "models.h"

static World world;
static const pf_collection *scene;
static pf_document_builder *builder;
static pf_document *document;
static int through_prefabs;

static void add_node(const char *name, pf_node node) { OK(pf_document_builder_add_node(builder, name, &node, NULL)); }

static pf_node parent_of(const uint32_t *children, size_t count) {
    pf_node node = plain_node();
    node.children = children, node.child_count = count;
    return node;
}

static pf_node with_mesh(uint32_t mesh) {
    pf_node node = plain_node();
    node.mesh = mesh;
    return node;
}

static void add_mesh(const float *weights, size_t count, uint64_t handle) {
    pf_mesh *mesh;
    OK(pf_mesh_create("Mesh", NULL, weights, count, &mesh));
    OK(pf_mesh_set_handle(mesh, handle));
    OK(pf_document_builder_add_mesh(builder, mesh, NULL));
    pf_mesh_free(mesh);
}

static void add_light(void) {
    pf_light light = PF_INIT(pf_light);
    light.kind = PF_LIGHT_SPOT, light.color[1] = 0.5f, light.intensity = 3, light.range = 9;
    light.inner_cone_angle = 0.25f, light.outer_cone_angle = 0.5f;
    OK(pf_document_builder_add_light(builder, NULL, &light, NULL));
}

static void add_lamp(const char *name, uint32_t light, uint32_t light_id) {
    pf_node node = plain_node();
    node.light = light, node.light_id = light_id;
    add_node(name, node);
}

// A clip that holds one value.
static void add_clip(pf_property property, uint32_t target, const float *value, size_t count) {
    const float time = 0;
    pf_channel channel = PF_INIT(pf_channel);
    channel.property = property, channel.target = target;
    channel.times = &time, channel.key_count = 1, channel.values = value, channel.float_count = count;
    OK(pf_document_builder_add_animation(builder, NULL, &channel, 1, NULL));
}

static pf_object instantiate(void) {
    pf_prefab *outer;
    int is_first = !document;
    if (is_first) OK(pf_document_builder_build(builder, NULL, &document));
    if (!through_prefabs) return place(document, scene, 0);
    if (is_first) {
        pf_prefab *inner;
        OK(pf_prefab_import(world.cache, document, PF_NO_INDEX, "Test:Model", &inner, NULL));
        pf_object holder = create(scene, 0, "Holder");
        spawn(inner, scene, holder);
        pf_prefab_free(make_prefab(scene, holder, "Test:Holder"));
        OK(pf_object_destroy(scene, holder));
        pf_prefab_free(inner);
    }
    OK(pf_prefab_find(world.cache, NULL, "Test:Holder", &outer, NULL));
    pf_object root = child(scene, spawn(outer, scene, 0), 0);
    pf_prefab_free(outer);
    return root;
}

static uint32_t node_index(pf_object object) {
    pf_node_component node;
    READ(scene, object, "pf.Node", node);
    return node.index;
}

static void a_nodes_position_is_its_index(void) {
    add_node("Leaf", plain_node());
    add_node("Top", parent_of((uint32_t[]){0}, 1));
    pf_object root = instantiate();
    pf_node_component node;
    READ(scene, at(scene, root, "Top"), "pf.Node", node);
    CHECK(node.index == 1 && node.root == root && node_index(at(scene, root, "Top/Leaf")) == 0);
}

static void each_occurrence_in_the_selected_scene_is_an_object(void) {
    add_node("A", parent_of((uint32_t[]){2, 2}, 2));
    add_node("B", parent_of((uint32_t[]){2}, 1));
    add_node("Shared", plain_node());
    add_node("Elsewhere", plain_node());
    pf_scene part = PF_INIT(pf_scene);
    part.roots = (uint32_t[]){0, 1}, part.root_count = 2;
    OK(pf_document_builder_add_scene(builder, NULL, &part, NULL));
    add_clip(PF_PROPERTY_TRANSLATION, 2, (float[]){4, 0, 0}, 3);
    pf_object root = instantiate(), one = at(scene, root, "A/Shared"), other = at(scene, root, "B/Shared");
    SAME_TEXT(tree(scene, root), "Model(A(Shared,Shared),B(Shared))");
    CHECK(!same_id(id_of(scene, one), id_of(scene, other)) && node_index(one) == 2 && node_index(other) == 2);
    OK(pf_document_animate(document, 0, 0, scene, root));
    CHECK(local(scene, one).translation[0] == 4 && local(scene, other).translation[0] == 4);
}

static void children_come_in_order_under_their_node_and_a_leaf_has_none(void) {
    uint32_t children[] = {3, 1, 2};
    add_node("Top", parent_of(children, 3));
    memset(children, 0, sizeof children);
    add_node("A", plain_node());
    add_node("B", plain_node());
    add_node("C", plain_node());
    SAME_TEXT(tree(scene, instantiate()), "Model(Top(C,A,B))");
}

static void a_cycle_is_refused(void) {
    add_node("A", parent_of((uint32_t[]){1}, 1));
    add_node("B", parent_of((uint32_t[]){0}, 1));
    FAILS(pf_document_builder_build(builder, NULL, &document), PF_ERROR_CYCLE, "its own ancestor");
}

static void a_camera_is_copied_and_optional(void) {
    pf_camera camera = PF_INIT(pf_camera);
    camera.projection = PF_PROJECTION_ORTHOGRAPHIC, camera.x_mag = 2, camera.y_mag = 3;
    camera.z_near = 0.5f, camera.z_far = 70;
    OK(pf_document_builder_add_camera(builder, NULL, &camera, NULL));
    pf_node node = plain_node();
    add_node("Plain", node);
    node.camera = 0;
    add_node("Eye", node);
    add_node("Twin", node);
    pf_object root = instantiate();
    OK(pf_field_set_json(scene, first(scene, at(scene, root, "Twin"), "pf.Camera"), "z_far", "5"));
    pf_camera_component got, wanted = {PF_PROJECTION_ORTHOGRAPHIC, 0, 0, 2, 3, 0.5f, 70};
    READ(scene, at(scene, root, "Eye"), "pf.Camera", got);
    CHECK(memcmp(&got, &wanted, sizeof got) == 0 && !first(scene, at(scene, root, "Plain"), "pf.Camera"));
}

static void a_light_is_copied_and_optional(void) {
    add_light();
    add_node("Plain", plain_node());
    add_lamp("Lamp", 0, 8);
    add_lamp("Twin", 0, 8);
    pf_object root = instantiate();
    OK(pf_field_set_json(scene, first(scene, at(scene, root, "Twin"), "pf.Light"), "range", "5"));
    pf_light_component got, wanted = {PF_LIGHT_SPOT, {0, 0.5f, 0}, 3, 9, 0.25f, 0.5f, 8};
    READ(scene, at(scene, root, "Lamp"), "pf.Light", got);
    CHECK(memcmp(&got, &wanted, sizeof got) == 0 && !first(scene, at(scene, root, "Plain"), "pf.Light"));
}

static float intensity(pf_object root, const char *name) {
    pf_light_component light;
    READ(scene, at(scene, root, name), "pf.Light", light);
    return light.intensity;
}

static void a_light_identifier_is_no_index_and_drives_every_light_that_has_it(void) {
    add_light();
    add_lamp("Unnamed", 0, PF_NO_INDEX);
    add_lamp("One", 0, 700);
    add_lamp("Two", 0, 700);
    add_lamp("Other", 0, 701);
    add_lamp("Dark", PF_NO_INDEX, 700);
    add_clip(PF_PROPERTY_LIGHT_INTENSITY, 700, (float[]){50}, 1);
    add_clip(PF_PROPERTY_LIGHT_INTENSITY, 0, (float[]){60}, 1);
    pf_object root = instantiate();
    OK(pf_document_animate(document, 0, 0, scene, root));
    OK(pf_document_animate(document, 1, 0, scene, root));
    CHECK(intensity(root, "One") == 50 && intensity(root, "Two") == 50);
    CHECK(intensity(root, "Unnamed") == 3 && intensity(root, "Other") == 3);
    CHECK(!first(scene, at(scene, root, "Dark"), "pf.Light"));
}

static void add_morph(const char *name, uint32_t mesh, size_t weight_count) {
    float weights[] = {7, 8, 9, 10};
    pf_node node = with_mesh(mesh);
    node.weights = weights, node.weight_count = weight_count;
    add_node(name, node);
}

static void weights_overlay_the_defaults_as_far_as_both_go(void) {
    add_mesh((float[]){1, 2, 3}, 3, 0);
    add_morph("Empty", 0, 0);
    add_morph("Short", 0, 2);
    add_morph("Exact", 0, 3);
    add_morph("Long", 0, 4);
    pf_object root = instantiate();
    CHECK(has_weights(scene, at(scene, root, "Empty"), 3, 1, 2, 3));
    CHECK(has_weights(scene, at(scene, root, "Short"), 3, 7, 8, 3));
    CHECK(has_weights(scene, at(scene, root, "Exact"), 3, 7, 8, 9));
    CHECK(has_weights(scene, at(scene, root, "Long"), 3, 7, 8, 9));
}

static void weights_need_a_mesh_with_targets(void) {
    add_mesh(NULL, 0, 0);
    add_morph("Rigid", 0, 2);
    add_morph("Bare", PF_NO_INDEX, 2);
    pf_object root = instantiate();
    CHECK(!first(scene, at(scene, root, "Rigid"), "pf.Morph") && !first(scene, at(scene, root, "Bare"), "pf.Morph"));
}

static void an_empty_name_is_generated(void) {
    char name[] = "Named";
    add_node(name, plain_node());
    name[0] = 0;
    add_node(name, plain_node());
    SAME_TEXT(tree(scene, instantiate()), "Model(Named,Node 1)");
}

static void names_repeat_and_are_no_animation_targets(void) {
    add_node("Same", plain_node());
    add_node("Same", plain_node());
    add_clip(PF_PROPERTY_TRANSLATION, 1, (float[]){4, 0, 0}, 3);
    pf_object root = instantiate();
    SAME_TEXT(tree(scene, root), "Model(Same,Same)");
    OK(pf_object_set_name(scene, child(scene, root, 1), "Renamed"));
    OK(pf_document_animate(document, 0, 0, scene, root));
    CHECK(local(scene, child(scene, root, 0)).translation[0] == 0);
    CHECK(local(scene, child(scene, root, 1)).translation[0] == 4);
}

static void a_mesh_is_optional_shared_and_retained(void) {
    add_mesh(NULL, 0, 41);
    add_node("Bare", plain_node());
    add_node("One", with_mesh(0));
    add_node("Two", with_mesh(0));
    pf_object root = instantiate();
    pf_document_free(document), pf_document_builder_free(builder);
    document = NULL, builder = NULL;
    OK(pf_cache_unload_unused(world.cache, 0, NULL));
    pf_mesh_component one, two;
    pf_mesh *mesh;
    READ(scene, at(scene, root, "One"), "pf.Mesh", one);
    READ(scene, at(scene, root, "Two"), "pf.Mesh", two);
    CHECK(memcmp(&one.asset, &two.asset, sizeof one.asset) == 0 && !first(scene, at(scene, root, "Bare"), "pf.Mesh"));
    OK(pf_mesh_find(world.cache, &one.asset, &mesh));
    CHECK(mesh_info(mesh).handle == 41);
    pf_mesh_free(mesh);
}

static pf_component pose_of(pf_object root, const char *name) {
    pf_skin_component skin;
    READ(scene, at(scene, root, name), "pf.Skin", skin);
    return skin.pose;
}

static void add_skinned(const char *name, uint32_t mesh, uint32_t skin) {
    pf_node node = with_mesh(mesh);
    node.skin = skin;
    add_node(name, node);
}

static void a_skin_has_one_pose_in_each_instantiation_and_needs_a_mesh(void) {
    pf_skin skin = PF_INIT(pf_skin);
    skin.skeleton = PF_NO_INDEX, skin.joints = (uint32_t[]){0}, skin.joint_count = 1;
    OK(pf_document_builder_add_skin(builder, NULL, &skin, NULL));
    OK(pf_document_builder_add_skin(builder, NULL, &skin, NULL));
    add_mesh(NULL, 0, 0);
    add_node("Bone", plain_node());
    add_skinned("Body", 0, 1);
    add_skinned("Head", 0, 1);
    add_skinned("Cape", 0, 0);
    add_skinned("Rigid", 0, PF_NO_INDEX);
    add_skinned("Bare", PF_NO_INDEX, 0);
    pf_object one = instantiate(), two = instantiate();
    SAME_TEXT(json_of(scene, pose_of(one, "Body"), "index"), "1");
    CHECK(pose_of(one, "Body") == pose_of(one, "Head") && pose_of(one, "Body") != pose_of(one, "Cape"));
    CHECK(pose_of(one, "Body") != pose_of(two, "Body"));
    CHECK(!first(scene, at(scene, one, "Rigid"), "pf.Skin") && !first(scene, at(scene, one, "Bare"), "pf.Skin"));
    move_to_x(scene, at(scene, one, "Bone"), 5);
    CHECK(joint_matrix(scene, at(scene, one, "Head"), 0).m[12] == 5);
    CHECK(joint_matrix(scene, at(scene, two, "Head"), 0).m[12] == 0);
}

static void a_transform_is_relative_to_the_parent_or_root_and_starts_as_identity(void) {
    pf_node node = parent_of((uint32_t[]){1}, 1);
    node.transform.translation[0] = 10, node.transform.scale[0] = 2;
    add_node("Top", node);
    node = parent_of((uint32_t[]){2}, 1);
    node.transform.translation[0] = 1;
    add_node("Middle", node);
    add_node("Leaf", plain_node());
    pf_object root = instantiate(), leaf = at(scene, root, "Top/Middle/Leaf");
    move_to_x(scene, root, 100);
    pf_transform got = local(scene, leaf), identity = PF_TRANSFORM_IDENTITY;
    CHECK(memcmp(&got, &identity, sizeof got) == 0 && world_of(scene, leaf).m[12] == 112);
}

static void visibility_is_local_and_needs_every_ancestor(void) {
    pf_node node = parent_of((uint32_t[]){1}, 1);
    node.visible = 0;
    add_node("Hidden", node);
    add_node("Middle", parent_of((uint32_t[]){2}, 1));
    add_node("Leaf", plain_node());
    pf_object root = instantiate(), leaf = at(scene, root, "Hidden/Middle/Leaf");
    CHECK(shown(scene, root) && !shown(scene, leaf));
    OK(pf_object_set_visible(scene, at(scene, root, "Hidden"), 1));
    CHECK(shown(scene, leaf));
    OK(pf_object_set_visible(scene, root, 0));
    CHECK(!shown(scene, leaf));
}

int main(void) {
    void (*const cases[])(void) = {
        a_nodes_position_is_its_index,
        each_occurrence_in_the_selected_scene_is_an_object,
        children_come_in_order_under_their_node_and_a_leaf_has_none,
        a_cycle_is_refused,
        a_camera_is_copied_and_optional,
        a_light_is_copied_and_optional,
        a_light_identifier_is_no_index_and_drives_every_light_that_has_it,
        weights_overlay_the_defaults_as_far_as_both_go,
        weights_need_a_mesh_with_targets,
        an_empty_name_is_generated,
        names_repeat_and_are_no_animation_targets,
        a_mesh_is_optional_shared_and_retained,
        a_skin_has_one_pose_in_each_instantiation_and_needs_a_mesh,
        a_transform_is_relative_to_the_parent_or_root_and_starts_as_identity,
        visibility_is_local_and_needs_every_ancestor,
    };
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        world = open_world(NULL), scene = world.scene, document = NULL, through_prefabs = i % 2;
        OK(pf_document_builder_create(&builder));
        cases[i / 2]();
        pf_document_free(document), pf_document_builder_free(builder);
        close_world(world);
    }
    return 0;
}
