// A model prefab from a file gives its document, meshes and materials with no re-import.
#include "models.h"

#define WOOD "{'name':'Wood','pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,0,1],'baseColorTexture':{'index':0}}}"
#define CLOTH(name) "{'name':'" name "','alphaMode':'MASK','doubleSided':true}"

static void export_boat(const char *materials, const char *more_nodes) {
    char text[2048];
    const float corners[9] = {0, 0, -1, 2, 0, 0, 0, 3, 0};
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'nodes':[{'name':'Hull','mesh':0}%s],'materials':[%s],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
             "'textures':[{'source':1}],'images':[{'uri':'a.png'},{'uri':'b.png'}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
             "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'uri':'boat.bin','byteLength':36}]}",
             more_nodes, materials);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_text("boat.gltf", text);
    write_file("boat.bin", corners, sizeof corners);
}

static void save_boat(void) {
    pf_document *document;
    World world = open_world(".");
    export_boat(WOOD "," CLOTH("Cloth"), "");
    OK(pf_document_load("boat.gltf", NULL, &document, NULL));
    pf_prefab *boat = import(world, document, "Model:Boat");
    OK(pf_collection_save(inside(boat), "boat.prefab", 0, NULL));
    pf_prefab_free(boat);
    close_world(world);
}

static void a_mesh_is_read_when_it_is_asked_for(World world, pf_prefab *boat) {
    pf_mesh_component hull;
    pf_mesh *mesh;
    pf_mesh_info info = PF_INIT(pf_mesh_info);
    pf_bounds box;
    READ(world.scene, child(world.scene, spawn(boat, world.scene, 0), 0), "pf.Mesh", hull);
    OK(pf_mesh_find(world.cache, &hull.asset, &mesh));
    OK(pf_mesh_bounds(mesh, &box));
    CHECK(box.least[0] == 0 && box.least[2] == -1 && box.most[0] == 2 && box.most[1] == 3 && box.most[2] == 0);
    OK(pf_mesh_set_handle(mesh, 7));
    pf_mesh_free(mesh);
    OK(pf_cache_reload(world.cache, 0, NULL));
    OK(pf_mesh_find(world.cache, &hull.asset, &mesh));
    OK(pf_mesh_describe(mesh, &info));
    CHECK(info.handle == 7 && !unsaved(inside(boat)));
    pf_mesh_free(mesh);

    OK(pf_mesh_create("Empty", NULL, NULL, 0, &mesh));
    FAILS(pf_mesh_bounds(mesh, &box), PF_ERROR_NOT_FOUND, "no positions");
    pf_mesh_free(mesh);
}

static void the_document_describes_its_materials(pf_prefab *boat) {
    pf_document *document;
    pf_material material = PF_INIT(pf_material);
    OK(pf_prefab_document(boat, &document));
    OK(pf_document_material(document, 0, &material));
    CHECK(material.base_color[1] == 0.25f && material.base_color_image == 1 && material.flags == 0);
    OK(pf_document_material(document, 1, &material));
    CHECK(material.base_color[1] == 1 && material.base_color_image == PF_NO_INDEX && material.alpha_cutoff == 0.5f);
    CHECK(material.flags == PF_MATERIAL_DOUBLE_SIDED);
    FAILS(pf_document_material(document, 2, &material), PF_ERROR_NOT_FOUND, "material");
    pf_document_free(document);
}

static void a_variant_keeps_its_material_through_a_new_export(World world, pf_prefab *boat) {
    pf_asset before[2], after[3];
    pf_prefab *variant;
    pf_object root;
    pf_document *document;
    OK(pf_prefab_assets(boat, PF_PART_MATERIAL, before, 2, NULL));
    OK(pf_prefab_create_variant(boat, "Boat:Tent", &variant));
    OK(pf_prefab_root(variant, &root));
    pf_material_component cloth = {before[1], before[0]}, seen;
    OK(pf_component_add(inside(variant), child(inside(variant), root, 0), "pf.Material", &cloth, sizeof cloth, NULL));

    export_boat(CLOTH("Canvas") ",{'name':'Iron'}," WOOD, ",{'name':'Mast'}");
    FAILS(pf_prefab_document(boat, &document), PF_ERROR_CONFLICT, "reload");
    OK(pf_cache_reload(world.cache, 0, NULL));
    OK(pf_prefab_assets(boat, PF_PART_MATERIAL, after, 3, NULL));
    CHECK(same_id(after[0].item, before[1].item) && same_id(after[2].item, before[0].item));
    CHECK(!same_id(after[1].item, before[0].item) && !same_id(after[1].item, before[1].item));
    READ(world.scene, child(world.scene, spawn(variant, world.scene, 0), 0), "pf.Material", seen);
    CHECK(same_id(seen.asset.item, after[0].item) && same_id(seen.replaces.item, after[2].item));
    FAILS(pf_prefab_document(variant, &document), PF_ERROR_WRONG_TYPE, "not imported");
    pf_prefab_free(variant);

    export_boat(WOOD "," CLOTH("Canvas"), ",{'name':'Mast'}");
    OK(pf_document_load("boat.gltf", NULL, &document, NULL));
    CHECK(count_entries(reimport(boat, document), PF_ENTRY_PART_GONE) == 1);
}

int main(void) {
    pf_prefab *boat;
    save_boat();
    World world = open_world(".");
    OK(pf_prefab_find(world.cache, NULL, "Model:Boat", &boat, NULL));
    a_mesh_is_read_when_it_is_asked_for(world, boat);
    the_document_describes_its_materials(boat);
    a_variant_keeps_its_material_through_a_new_export(world, boat);
    pf_prefab_free(boat);
    close_world(world);
    return 0;
}
