// Models in scenes: awkward files, poses, clips, and how long meshes live.
#include <math.h>

#include "models.h"

#define MESH "{'primitives':[]}"
#define BYTES(size, base64) "'buffers':[{'byteLength':" #size ",'uri':'data:application/octet-stream;base64," base64 "'}]"
// The times 0 and 1, which also serve as weights, then the vectors (0, 0, 0) and (8, 0, 0).
#define KEYS \
    BYTES(32, "AAAAAAAAgD8AAAAAAAAAAAAAAAAAAABBAAAAAAAAAAA=") ",'bufferViews':[{'buffer':0,'byteLength':32}]," \
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2}," \
    "{'bufferView':0,'byteOffset':8,'componentType':5126,'type':'VEC3','count':2}]"

static World world;
static const pf_collection *scene;

static void two_skins_share_joints(void) {
    pf_document *document = model("'nodes':[{'name':'Hip','children':[1]},{'name':'Knee','translation':[1,0,0]},"
                                  "{'name':'Body','mesh':0,'skin':0},{'name':'Cape','mesh':0,'skin':1}],"
                                  "'meshes':[" MESH "],'skins':[{'joints':[0,1]},{'joints':[1,0]}]");
    pf_object one = place(document, scene, 0), two = place(document, scene, 0), joints[2];
    pf_skin_component skin;
    READ(scene, at(scene, two, "Cape"), "pf.Skin", skin);
    OK(pf_field_get_array(scene, skin.pose, "joints", "ref", joints, sizeof *joints, 2, NULL));
    CHECK(joints[0] == at(scene, two, "Hip/Knee") && joints[1] == at(scene, two, "Hip"));
    move_to_x(scene, at(scene, one, "Hip/Knee"), 5);
    CHECK(joint_matrix(scene, at(scene, one, "Body"), 1).m[12] == 5);
    CHECK(joint_matrix(scene, at(scene, one, "Cape"), 0).m[12] == 5);
    CHECK(joint_matrix(scene, at(scene, two, "Cape"), 0).m[12] == 1);

    move_to_x(scene, two, 30);
    OK(pf_object_destroy(scene, joints[0]));
    CHECK(joint_matrix(scene, at(scene, two, "Cape"), 0).m[12] == 30);
    FAILS(pf_component_joint_matrices(scene, first(scene, two, "pf.Model"), NULL, 0, NULL), PF_ERROR_WRONG_TYPE,
          "neither");
    OK(pf_component_destroy(scene, skin.pose));
    FAILS(pf_component_joint_matrices(scene, first(scene, at(scene, two, "Cape"), "pf.Skin"), NULL, 0, NULL),
          PF_ERROR_NOT_FOUND, "is absent");
    pf_document_free(document);
}

static void odd_transforms_survive(void) {
    const float mirrored[16] = {0, -2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1};
    pf_prefab *prefab = import(world,
                               model("'nodes':[{'matrix':[0,-2,0,0,-2,0,0,0,0,0,2,0,1,2,3,1]},"
                                     "{'matrix':[0,0.0006,0,0,-0.0006,0,0,0,0,0,0.0006,0,0,0,0,1]},{'scale':[-1,0,2]}]"),
                               "Model:Odd");
    pf_object root = spawn(prefab, scene, 0);
    for (size_t i = 0; i < 16; i++) {
        NEAR(world_of(scene, child(scene, root, 0)).m[i], mirrored[i]);
        CHECK(!isnan(world_of(scene, child(scene, root, 2)).m[i]));
    }
    NEAR(world_of(scene, child(scene, root, 1)).m[1] * 1e4, 6);
    NEAR(world_of(scene, child(scene, root, 1)).m[4] * 1e4, -6);
    pf_transform flat = local(scene, child(scene, root, 2));
    CHECK(flat.scale[0] == -1 && flat.scale[1] == 0 && flat.scale[2] == 2);
    pf_prefab_free(prefab);
}

static const char *tree_of_scene(const char *properties, uint32_t index) {
    pf_document *document = model(properties);
    pf_object root;
    OK(pf_document_instantiate(document, index, scene, 0, &root));
    pf_document_free(document);
    return tree(scene, root);
}

static void scenes_are_chosen(void) {
#define NODES "'nodes':[{'name':'A','children':[1]},{'name':'B'},{'name':'C'}]"
    const char *sharing = NODES ",'scenes':[{'name':'One','nodes':[0]},{'name':'Two','nodes':[2,0]}]";
    SAME_TEXT(tree_of_scene(sharing, PF_NO_INDEX), "One(A(B))");
    SAME_TEXT(tree_of_scene(sharing, 1), "Two(C,A(B))");
    SAME_TEXT(tree_of_scene(NODES, PF_NO_INDEX), "Model(A(B),C)");
    SAME_TEXT(tree_of_scene(NODES ",'scenes':[{}]", PF_NO_INDEX), "Model");
}

static void mistakes_change_nothing(void) {
    pf_document *document = model(NODES);
    pf_prefab *prefab = import(world, model(NODES), "Model:Taken"), *other = NULL;
    FAILS(pf_document_instantiate(document, 3, scene, 0, NULL), PF_ERROR_NOT_FOUND, "no scene 3");
    FAILS(pf_document_instantiate(document, PF_NO_INDEX, scene, 12345, NULL), PF_ERROR_BAD_HANDLE, "stale");
    FAILS(pf_document_instantiate(NULL, 0, scene, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "`document` is NULL");
    FAILS(pf_document_instantiate(document, PF_NO_INDEX, inside(prefab), 0, NULL), PF_ERROR_REFUSED, "one root");
    FAILS(pf_prefab_import(world.cache, document, PF_NO_INDEX, "Model:Taken", &other, NULL), PF_ERROR_CONFLICT, "claim");
    FAILS(pf_prefab_import(world.cache, document, 3, "Model:Free", &other, NULL), PF_ERROR_NOT_FOUND, "no scene 3");
    SAME_TEXT(tree(scene, 0), "");
    CHECK(other == NULL);
    pf_prefab_free(prefab);
    pf_document_free(document);
}

static pf_document *walker(void) {
    return model("'nodes':[{'name':'Hand','mesh':0}],'meshes':[{'weights':[0],'primitives':[{'attributes':{},"
                 "'targets':[{}]}]}]," KEYS ",'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':0}],"
                 "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},"
                 "{'sampler':1,'target':{'node':0,'path':'weights'}}]}]");
}

static void a_clip_reaches_one_instantiation_and_records_nothing(void) {
    pf_document *document = walker(), *stranger = model(NODES "," KEYS ",'animations':[{'samplers':[],'channels':[]}]");
    pf_prefab *prefab = import(world, walker(), "Model:Walker");
    pf_object holder = create(scene, 0, "Holder"), root = spawn(prefab, scene, holder), hand = child(scene, root, 0);
    pf_object puppet = spawn(prefab, scene, hand), other = spawn(prefab, scene, 0);
    size_t overrides = override_count(scene, 0);
    OK(pf_collection_save(scene, "level.scene", 0, NULL));

    OK(pf_document_animate(document, 0, 0.25f, scene, holder));
    CHECK(local(scene, hand).translation[0] == 2 && has_weights(scene, hand, 1, 0.25f, 0, 0));
    CHECK(local(scene, child(scene, puppet, 0)).translation[0] == 0);
    CHECK(has_weights(scene, child(scene, other, 0), 1, 0, 0, 0));
    CHECK(override_count(scene, 0) == overrides && !unsaved(scene));

    pf_view *view;
    OK(pf_view_open(scene, "pf.Morph", sizeof(pf_morph_component), 0, &view));
    FAILS(pf_document_animate(document, 0, 1, scene, root), PF_ERROR_BUSY, "pf.Morph");
    pf_view_free(view);
    FAILS(pf_document_animate(document, 1, 0, scene, root), PF_ERROR_NOT_FOUND, "no animation 1");
    FAILS(pf_document_animate(document, 0, NAN, scene, root), PF_ERROR_INVALID_ARGUMENT, "not a number");
    FAILS(pf_document_animate(stranger, 0, 0, scene, root), PF_ERROR_NOT_FOUND, "no instantiation of this document");
    // The pose outlasts a change to the prefab's structure.
    create(inside(prefab), root_of(prefab), "Hat");
    CHECK(local(scene, hand).translation[0] == 2 && has_weights(scene, hand, 1, 0.25f, 0, 0));
    OK(pf_collection_capture(scene, hand));
    CHECK(override_count(scene, 0) == overrides + 2);
    pf_prefab_free(prefab);
    pf_document_free(document), pf_document_free(stranger);
}

static int is_loaded(pf_asset asset) {
    pf_mesh *mesh = NULL;
    pf_status status = pf_mesh_find(world.cache, &asset, &mesh);
    CHECK(status == PF_OK || status == PF_ERROR_NOT_FOUND);
    pf_mesh_free(mesh);
    return status == PF_OK;
}

static void a_mesh_lives_while_anything_names_it(void) {
    pf_document *document = walker();
    pf_object one = place(document, scene, 0), two = place(document, scene, 0);
    pf_document_free(document);
    pf_mesh_component mesh;
    READ(scene, child(scene, one, 0), "pf.Mesh", mesh);
    OK(pf_object_destroy(scene, one));
    CHECK(is_loaded(mesh.asset));

    pf_collection *elsewhere;
    OK(pf_collection_create(world.cache, &elsewhere));
    OK(pf_component_add(elsewhere, create(elsewhere, 0, "Copy"), "pf.Mesh", &mesh, sizeof mesh, NULL));
    pf_component at_runtime = add(scene, create(scene, 0, "Ghost"), "pf.Mesh");
    OK(pf_object_destroy(scene, two));
    CHECK(is_loaded(mesh.asset));
    OK(pf_component_set_runtime(scene, at_runtime, "pf.Mesh", &mesh, sizeof mesh));
    pf_collection_free(elsewhere);
    CHECK(is_loaded(mesh.asset));
    OK(pf_component_destroy(scene, at_runtime));
    CHECK(!is_loaded(mesh.asset));

    pf_prefab *prefab = import(world, walker(), "Model:Walker");
    one = spawn(prefab, scene, 0);
    pf_prefab_free(prefab);
    READ(scene, child(scene, one, 0), "pf.Mesh", mesh);
    OK(pf_cache_unload_unused(world.cache, PF_UNLOAD_DISCARD_CHANGES, NULL));
    CHECK(is_loaded(mesh.asset));
    OK(pf_object_destroy(scene, one));
    OK(pf_cache_unload_unused(world.cache, PF_UNLOAD_DISCARD_CHANGES, NULL));
    CHECK(!is_loaded(mesh.asset));
}

// Its mesh is modelled in the pose that its bones have, so every joint matrix starts as the root's.
static void a_real_rig_starts_in_its_bind_pose(void) {
    pf_document *document;
    OK(pf_document_load(real_model("models/Fox/Fox.glb"), NULL, &document, NULL));
    pf_prefab *prefab = import(world, document, "Model:Fox");
    pf_object root = spawn(prefab, scene, 0);
    pf_matrix matrices[24];
    size_t count;
    move_to_x(scene, root, 7);
    OK(pf_component_joint_matrices(scene, first(scene, root, "pf.Pose"), matrices, COUNT(matrices), &count));
    CHECK(count == COUNT(matrices));
    for (size_t i = 0; i < 16 * count; i++) {
        float error = matrices[i / 16].m[i % 16] - world_of(scene, root).m[i % 16];
        CHECK(-0.01f < error && error < 0.01f);
    }
    pf_prefab_free(prefab);
}

int main(void) {
    void (*const cases[])(void) = {
        two_skins_share_joints,
        odd_transforms_survive,
        scenes_are_chosen,
        mistakes_change_nothing,
        a_clip_reaches_one_instantiation_and_records_nothing,
        a_mesh_lives_while_anything_names_it,
        a_real_rig_starts_in_its_bind_pose,
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        world = open_world(NULL), scene = world.scene;
        cases[i]();
        close_world(world);
    }
    return 0;
}
