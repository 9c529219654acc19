// An artist exports a model again, and the designer's work stays where it was.
#include "models.h"

#define DOOR "'name':'Door','translation':[1,0,0],'mesh':0"
#define MESHES ",'meshes':[{'name':'Panel','primitives':[]}]"
#define HOUSE "'nodes':[{'name':'Wall','children':[1]},{" DOOR "},{'name':'Roof'}]" MESHES

static World world;
static const pf_collection *scene, *in;
static pf_prefab *house;

static pf_object part(const char *path) { return at(in, root_of(house), path); }

static size_t conflicts(const pf_report *report) { return count_entries(report, PF_ENTRY_EDIT_CONFLICT); }

static pf_entry first_entry(const pf_report *report, pf_entry_kind kind) {
    size_t index = 0;
    while (entry_at(report, index).kind != kind) index++;
    return entry_at(report, index);
}

static void overrides_and_additions_follow_the_door(void) {
    const char *versions[][2] = {
        {"'nodes':[{'name':'Wall','children':[1]},{'name':'Gate','translation':[1,0,0],'mesh':0},{'name':'Roof'}]" MESHES,
         "House(Wall(Gate(Lamp)),Roof)"},
        {"'nodes':[{'name':'Roof','children':[2]},{'name':'Wall'},{" DOOR "}]" MESHES, "House(Roof(Door(Lamp)),Wall)"},
        {"'nodes':[{'name':'Wall','children':[1,3]},{'name':'Door','translation':[9,0,0],'mesh':0},{'name':'Roof'},"
         "{" DOOR "}]" MESHES,
         "House(Wall(Door,Door(Lamp)),Roof)"},
    };
    pf_object root = spawn(house, scene, 0), door = at(scene, root, "Wall/Door");
    pf_uuid id = id_of(scene, door);
    add(scene, create(scene, door, "Lamp"), "pf.Light");
    OK(pf_object_set_visible(scene, door, 0));
    for (size_t i = 0; i < COUNT(versions); i++) {
        reimport(house, model(versions[i][0]));
        SAME_TEXT(tree(scene, root), versions[i][1]);
        CHECK(by_id(scene, id) == door && !shown(scene, door) && orphan_count(scene, 0) == 0);
        reimport(house, model(HOUSE));
    }
}

static void doubt_is_reported_and_a_mapping_settles_it(void) {
    pf_document *twins =
        model("'nodes':[{'name':'Wall','children':[1,3]},{" DOOR "},{'name':'Roof'},{" DOOR "}]" MESHES);
    pf_object root = spawn(house, scene, 0);
    create(scene, at(scene, root, "Wall/Door"), "Lamp");
    pf_known_part known = {sizeof known, id_of(in, part("Wall/Door")), 9};
    pf_reimport_options options = PF_INIT(pf_reimport_options);
    pf_report *report;
    options.flags = PF_REIMPORT_DRY_RUN;
    OK(pf_prefab_reimport(house, twins, PF_NO_INDEX, &options, &report));
    pf_entry doubt = first_entry(report, PF_ENTRY_PART_AMBIGUOUS);
    CHECK(count_entries(report, PF_ENTRY_PART_AMBIGUOUS) == 3 && same_id(doubt.id, known.id));
    CHECK(doubt.handle == part("Wall/Door"));
    pf_report_free(report);

    options.flags = 0, options.mapping = &known, options.mapping_count = 1;
    FAILS(pf_prefab_reimport(house, twins, PF_NO_INDEX, &options, NULL), PF_ERROR_INVALID_ARGUMENT, "node 9");
    SAME_TEXT(tree(scene, root), "House(Wall(Door(Lamp)),Roof)");
    known.index = 3;
    OK(pf_prefab_reimport(house, twins, PF_NO_INDEX, &options, &report));
    SAME_TEXT(tree(scene, root), "House(Wall(Door,Door(Lamp)),Roof)");
    SAME_TEXT(first_entry(report, PF_ENTRY_MATCHED_BY_MAPPING).path, "nodes/3");
    SAME_TEXT(first_entry(report, PF_ENTRY_PART_ADDED).path, "nodes/1");
    pf_report_free(report);
    pf_document_free(twins);
}

static void a_dropped_value_returns_to_its_default(void) {
#define LAMP(node, light) \
    "'nodes':[{'name':'Lamp'," node "'extensions':{'KHR_lights_punctual':{'light':0}}}]," \
    "'extensions':{'KHR_lights_punctual':{'lights':[{" light "'type':'point'}]}}"
    reimport(house, model(LAMP("'scale':[2,2,2],", "'range':5,'intensity':4,")));
    pf_object lamp = child(scene, spawn(house, scene, 0), 0);
    OK(pf_field_set_json(scene, first(scene, lamp, "pf.Light"), "intensity", "7"));
    reimport(house, model(LAMP("", "")));
    pf_light_component light;
    READ(scene, lamp, "pf.Light", light);
    CHECK(light.range == 0 && light.intensity == 7 && local(scene, lamp).scale[0] == 1);
}

static void edits_inside_the_prefab_stay_unless_the_model_changed_the_same(void) {
    pf_object door = part("Wall/Door"), wall = part("Wall");
    OK(pf_object_set_name(in, door, "Front"));
    move_to_x(in, door, 5);
    move_to_x(in, wall, 6);
    add(in, door, "Stats");
    create(in, door, "Knob");
    OK(pf_object_destroy(in, part("Roof")));
    CHECK(conflicts(reimport(house, model(HOUSE))) == 0 && local(in, door).translation[0] == 5);
    SAME_TEXT(tree(in, 0), "House(Wall(Front(Knob)))");

    const pf_report *report =
        reimport(house, model("'nodes':[{'name':'Wall','children':[1],'scale':[2,2,2]},{'name':'Door','mesh':0,"
                              "'translation':[3,0,0]},{'name':'Roof','children':[3]},{'name':'Chimney'}]" MESHES));
    SAME_TEXT(tree(in, 0), "House(Wall(Front(Knob)))");
    CHECK(local(in, wall).translation[0] == 6 && local(in, wall).scale[0] == 2 && first(in, door, "Stats"));
    CHECK(local(in, door).translation[0] == 3 && conflicts(report) == 2);
    CHECK(strstr(first_entry(report, PF_ENTRY_EDIT_CONFLICT).message, "\"Chimney\": it is left out"));
    pf_entry lost = entry_at(report, pf_report_count(report) - 1);
    CHECK(lost.handle == door && lost.attribute == PF_ATTRIBUTE_TRANSLATION);
}

static void work_on_a_node_that_is_gone_becomes_an_orphan(void) {
    pf_object root = spawn(house, scene, 0);
    create(in, part("Wall/Door"), "Knob");
    move_to_x(scene, at(scene, root, "Wall/Door"), 4);
    const pf_report *report = reimport(house, model("'nodes':[{'name':'Wall'},{'name':'Roof'}]"));
    CHECK(count_entries(report, PF_ENTRY_PART_GONE) == 2 && conflicts(report) == 1);
    SAME_TEXT(tree(scene, root), "House(Wall,Roof)");
    CHECK(orphan_count(scene, PF_ENTRY_ORPHAN_LOST_TARGET) == 1 && orphan_count(in, PF_ENTRY_ORPHAN_LOST_TARGET) == 1);

    World later = open_world(NULL);
    pf_prefab *loaded;
    OK(pf_collection_save(in, "orphans.saved", 0, NULL));
    OK(pf_prefab_load(later.cache, "orphans.saved", &loaded, NULL));
    CHECK(orphan_count(inside(loaded), PF_ENTRY_ORPHAN_LOST_TARGET) == 1);
    pf_prefab_free(loaded);
    close_world(later);
}

static void moves_that_would_form_a_loop_give_way(void) {
    OK(pf_object_move(in, part("Wall"), part("Roof"), 0));
    CHECK(conflicts(reimport(house, model(HOUSE))) == 0);
    SAME_TEXT(tree(in, 0), "House(Roof(Wall(Door)))");
    const char *inverted = "'nodes':[{'name':'Wall','children':[1,2]},{" DOOR "},{'name':'Roof'}]" MESHES;
    CHECK(conflicts(reimport(house, model(inverted))) == 1);
    SAME_TEXT(tree(in, 0), "House(Wall(Door,Roof))");
}

static void a_node_that_cannot_follow_a_deleted_parent_forms_no_loop(void) {
    OK(pf_object_destroy(in, part("Roof")));
    const char *inverted = "'nodes':[{'name':'Roof','children':[1]},{" DOOR ",'children':[2]},{'name':'Wall'}]" MESHES;
    CHECK(conflicts(reimport(house, model(inverted))) == 2);
    SAME_TEXT(tree(in, 0), "House(Door(Wall))");
}

static void a_part_that_became_a_prefab_is_not_doubled(void) {
    pf_prefab_free(make_prefab(in, part("Wall"), "Part:Wall"));
    CHECK(conflicts(reimport(house, model(HOUSE))) == 0);
    const char *shifted = "'nodes':[{'name':'Wall','children':[1]},{'name':'Door','mesh':0},{'name':'Roof'}]" MESHES;
    CHECK(conflicts(reimport(house, model(shifted))) == 1);
    SAME_TEXT(tree(in, 0), "House(Wall(Door),Roof)");
}

static void assets_keep_their_uuids_under_new_indices(void) {
    pf_asset before, after[2];
    pf_mesh_component component;
    pf_mesh *mesh;
    size_t count;
    OK(pf_prefab_assets(house, PF_PART_MESH, &before, 1, NULL));
    reimport(house, model("'nodes':[{'name':'Wall','children':[1]},{'name':'Door','mesh':1},{'name':'Roof','mesh':0}],"
                          "'meshes':[{'name':'Tiles','primitives':[]},{'name':'Panel','primitives':[],'extras':2}]"));
    OK(pf_prefab_assets(house, PF_PART_MESH, after, 2, &count));
    READ(in, part("Wall/Door"), "pf.Mesh", component);
    CHECK(count == 2 && same_id(after[1].item, before.item) && same_id(component.asset.item, before.item));
    char extras[8];
    OK(pf_mesh_find(world.cache, &before, &mesh));
    OK(pf_mesh_text(mesh, PF_TEXT_EXTRAS, extras, sizeof extras, NULL));
    SAME_TEXT(extras, "2");
    pf_mesh_free(mesh);
    FAILS(pf_prefab_assets(house, PF_PART_NODE, NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "only meshes");
}

static void the_chosen_scene_is_found_again_by_name(void) {
#define ROOMS "'nodes':[{'name':'Bed'},{'name':'Sink'}],'scenes':"
    pf_document *document = model(ROOMS "[{'name':'Bedroom','nodes':[0]},{'name':'Kitchen','nodes':[1]}]");
    OK(pf_prefab_reimport(house, document, 1, NULL, NULL));
    pf_document_free(document);
    reimport(house, model(ROOMS "[{'name':'Kitchen','nodes':[1]},{'name':'Bedroom','nodes':[0]}]"));
    SAME_TEXT(tree(in, 0), "House(Sink)");
}

static void a_refused_import_changes_nothing(void) {
    pf_document *document = model("'nodes':[{'name':'Tent'}]");
    pf_prefab *plain = make_prefab(scene, create(scene, 0, "Plain"), "Test:Plain");
    FAILS(pf_prefab_reimport(plain, document, PF_NO_INDEX, NULL, NULL), PF_ERROR_WRONG_TYPE, "was not imported");
    FAILS(pf_prefab_reimport(house, document, 4, NULL, NULL), PF_ERROR_NOT_FOUND, "no scene 4");
    pf_view *view;
    spawn(house, scene, 0);
    OK(pf_view_open(scene, "pf.Mesh", sizeof(pf_mesh_component), 0, &view));
    FAILS(pf_prefab_reimport(house, document, PF_NO_INDEX, NULL, NULL), PF_ERROR_BUSY, "pf.Mesh");
    CHECK(count_entries(reimport(house, model(HOUSE)), PF_ENTRY_MATCHED_BY_PATH) == 3);
    pf_view_free(view);
    pf_prefab_free(plain);
    pf_document_free(document);
}

static void a_saved_prefab_needs_its_source_only_for_meshes(void) {
    pf_document *document;
    pf_prefab *prefab;
    pf_mesh_component component;
    pf_mesh *mesh;
    char source[4096];
    const char *text = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[]}]}";
    write_text("hut.gltf", text);
    OK(pf_document_load("hut.gltf", NULL, &document, NULL));
    prefab = import(world, document, "Model:Hut");
    OK(pf_collection_save(inside(prefab), "hut.prefab", 0, NULL));
    pf_prefab_free(prefab);
    CHECK(remove("hut.gltf") == 0);

    World later = open_world(".");
    OK(pf_prefab_find(later.cache, NULL, "Model:Hut", &prefab, NULL));
    READ(later.scene, child(later.scene, spawn(prefab, later.scene, 0), 0), "pf.Mesh", component);
    FAILS(pf_mesh_find(later.cache, &component.asset, &mesh), PF_ERROR_NOT_FOUND, "is not loaded");
    write_text("hut.gltf", text);
    OK(pf_prefab_source(prefab, source, sizeof source, NULL));
    OK(pf_document_load(source, NULL, &document, NULL));
    reimport(prefab, document);
    OK(pf_mesh_find(later.cache, &component.asset, &mesh));
    CHECK(!unsaved(inside(prefab)));
    pf_mesh_free(mesh);
    pf_prefab_free(prefab);
    close_world(later);
}

static void a_file_that_takes_a_component_for_a_node_is_refused(void) {
    static char text[8192];
    char node[40], component[40];
    pf_buffer *file;
    OK(pf_collection_save_memory(in, PF_SAVE_TEXT, &file, NULL));
    CHECK(pf_buffer_size(file) < sizeof text);
    memcpy(text, pf_buffer_data(file), pf_buffer_size(file));
    OK(pf_uuid_format(id_of(in, part("Roof")), node, sizeof node, NULL));
    OK(pf_uuid_format(id_of(in, first(in, part("Roof"), "pf.Node")), component, sizeof component, NULL));
    memcpy(strstr(strstr(text, "\"model\""), node), component, strlen(component));

    World other = open_world(NULL);
    pf_prefab *damaged;
    pf_document *document = model(HOUSE);
    OK(pf_prefab_load_memory(other.cache, text, strlen(text), &damaged, NULL));
    FAILS(pf_prefab_reimport(damaged, document, PF_NO_INDEX, NULL, NULL), PF_ERROR_DAMAGED, component);
    SAME_TEXT(tree(inside(damaged), 0), "House(Wall(Door),Roof)");
    pf_document_free(document), pf_buffer_free(file), pf_prefab_free(damaged);
    close_world(other);
}

int main(void) {
    void (*const cases[])(void) = {
        overrides_and_additions_follow_the_door,
        doubt_is_reported_and_a_mapping_settles_it,
        a_dropped_value_returns_to_its_default,
        edits_inside_the_prefab_stay_unless_the_model_changed_the_same,
        work_on_a_node_that_is_gone_becomes_an_orphan,
        moves_that_would_form_a_loop_give_way,
        a_node_that_cannot_follow_a_deleted_parent_forms_no_loop,
        a_part_that_became_a_prefab_is_not_doubled,
        assets_keep_their_uuids_under_new_indices,
        the_chosen_scene_is_found_again_by_name,
        a_refused_import_changes_nothing,
        a_file_that_takes_a_component_for_a_node_is_refused,
        a_saved_prefab_needs_its_source_only_for_meshes,
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        world = open_world(NULL), scene = world.scene;
        house = import(world, model(HOUSE), "Model:House"), in = inside(house);
        cases[i]();
        pf_prefab_free(house);
        close_world(world);
    }
    return 0;
}
