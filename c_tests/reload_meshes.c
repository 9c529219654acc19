// A host uploads again only the meshes that a new export has changed, and is told which those are.
#include "reloads.h"

static World world;
static pf_prefab *boat;
static pf_asset hull, sail;

// The accessors state no bounds, so only the vertices themselves tell two versions of the sail apart.
static void export_boat(const char *roughness, float sail_x, int is_swapped) {
    char text[2048];
    const float corners[18] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, sail_x, 1, 0};
    const char *meshes[] = {"{'name':'Hull','primitives':[{'attributes':{'POSITION':0},'material':0}]}",
                            "{'name':'Sail','primitives':[{'attributes':{'POSITION':1}}]}"};
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'nodes':[{'name':'Hull','mesh':%d},{'name':'Sail','mesh':%d}],"
             "'meshes':[%s,%s],'materials':[{'pbrMetallicRoughness':{'roughnessFactor':%s}}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC3'}],"
             "'bufferViews':[{'buffer':0,'byteLength':72}],'buffers':[{'uri':'boat.bin','byteLength':72}]}",
             is_swapped, !is_swapped, meshes[is_swapped], meshes[!is_swapped], roughness);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_text("boat.gltf", text);
    write_file("boat.bin", corners, sizeof corners);
}

static uint64_t handle_of(pf_asset asset) {
    pf_mesh *mesh;
    pf_mesh_info info = PF_INIT(pf_mesh_info);
    OK(pf_mesh_find(world.cache, &asset, &mesh));
    OK(pf_mesh_describe(mesh, &info));
    pf_mesh_free(mesh);
    return info.handle;
}

static void upload(pf_asset asset, uint64_t handle) {
    pf_mesh *mesh;
    OK(pf_mesh_find(world.cache, &asset, &mesh));
    OK(pf_mesh_set_handle(mesh, handle));
    pf_mesh_free(mesh);
}

// Gives the number of meshes that are reported as changed.
static size_t import_again(uint32_t flags) {
    pf_document *document;
    pf_report *report;
    pf_reimport_options options = PF_INIT(pf_reimport_options);
    options.flags = flags;
    OK(pf_document_load("boat.gltf", NULL, &document, NULL));
    OK(pf_prefab_reimport(boat, document, PF_NO_INDEX, &options, &report));
    size_t changed = count_entries(report, PF_ENTRY_MESH_CHANGED);
    pf_report_free(report);
    pf_document_free(document);
    return changed;
}

int main(void) {
    pf_document *document;
    pf_asset assets[2];
    pf_event event;
    pf_component drawn;
    world = open_world(".");
    export_boat("0.5", 0, 0);
    OK(pf_document_load("boat.gltf", NULL, &document, NULL));
    OK(pf_prefab_import(world.cache, document, PF_NO_INDEX, "Model:Boat", &boat, NULL));
    pf_document_free(document);
    OK(pf_prefab_assets(boat, PF_PART_MESH, assets, 2, NULL));
    hull = assets[0], sail = assets[1];
    upload(hull, 41);
    upload(sail, 42);
    pf_object root = spawn(boat, world.scene, 0);
    OK(pf_object_components(world.scene, at(world.scene, root, "Sail"), "pf.Mesh", &drawn, 1, NULL));
    OK(pf_events_enable(world.scene, 1));
    take_events(world.scene, NULL);

    // A material is no geometry.
    export_boat("0.25", 0, 0);
    const pf_report *report = reload(world.cache, 0);
    SAME_TEXT(news(report), "reloaded boat.gltf");
    CHECK(count_entries(report, PF_ENTRY_MESH_CHANGED) == 0 && take_events(world.scene, NULL) == 0);
    CHECK(handle_of(hull) == 41 && handle_of(sail) == 42);

    export_boat("0.25", 0.5f, 0);
    report = reload(world.cache, 0);
    pf_entry changed = entry_at(report, pf_report_count(report) - 1);
    CHECK(count_entries(report, PF_ENTRY_MESH_CHANGED) == 1 && changed.kind == PF_ENTRY_MESH_CHANGED);
    CHECK(same_id(changed.id, sail.item) && same_id(changed.other, sail.source));
    SAME_TEXT(changed.path, "meshes/1");
    CHECK(handle_of(hull) == 41 && handle_of(sail) == 0);
    CHECK(take_events(world.scene, &event) == 1 && event.handle == drawn && event.what == PF_EVENT_VALUE);

    upload(sail, 43);
    export_boat("0.25", 0.75f, 0);
    CHECK(import_again(PF_REIMPORT_DRY_RUN) == 1 && handle_of(sail) == 43 && take_events(world.scene, NULL) == 0);
    CHECK(import_again(0) == 1 && handle_of(hull) == 41 && handle_of(sail) == 0);
    CHECK(take_events(world.scene, &event) == 1 && event.handle == drawn);

    // Handles follow their meshes to other indices.
    upload(sail, 44);
    export_boat("0.25", 0.75f, 1);
    CHECK(import_again(0) == 0 && handle_of(hull) == 41 && handle_of(sail) == 44);

    char source[4096];
    CHECK(rename("boat.gltf", "ship.gltf") == 0);
    CHECK(entry_at(reload(world.cache, 0), 0).kind == PF_ENTRY_MODEL_MOVED && handle_of(sail) == 44);
    OK(pf_prefab_source(boat, source, sizeof source, NULL));
    CHECK(strstr(source, "ship.gltf"));
    pf_prefab_free(boat);
    close_world(world);
    return 0;
}
