// What a release saved opens whole: the same UUIDs, values, overrides and orphans. Never change the files to pass this.
#include "golden.h"

#include "describe.h"
#include "guards.h"

static void matches(const pf_collection *scene, const char *expected) {
    describe("got", scene);
    Bytes got = read_file("got"), wanted = read_file(golden(expected));
    SAME_TEXT((char *)got.data, (char *)wanted.data);
    free(got.data), free(wanted.data);
}

// With no folder, the types and prefabs come from the pack.
static World open_level(const char *folder, const char *level) {
    World world;
    OK(pf_types_create(&world.types));
    if (folder) OK(pf_types_load(world.types, golden("project.types"), NULL, NULL));
    world.cache = golden_cache(world.types, folder ? golden(folder) : NULL, NULL);
    if (!folder) OK(pf_pack_load(world.cache, golden("project.pack"), NULL));
    OK(pf_collection_load(world.cache, golden(level), &world.scene, NULL));
    return world;
}

static void the_level_and_its_save_open(const char *folder, const char *level, const char *save) {
    World world = open_level(folder, level);
    matches(world.scene, "level.expected");
    OK(pf_game_start(world.scene, NULL));
    OK(pf_game_load(world.scene, golden(save), NULL));
    matches(world.scene, "game.expected");
    close_world(world);
}

static void what_waits_for_a_plug_in_is_still_there(void) {
    World world = open_level("binary", "binary/level.scene");
    const pf_field_def fields[] = {{sizeof(pf_field_def), 0, "code", "i32", 0, 0, NULL}};
    pf_type_def plug_in = PF_INIT(pf_type_def);
    plug_in.name = "PlugIn", plug_in.fields = fields, plug_in.field_count = 1;
    OK(pf_types_define(world.types, &plug_in, 1));
    SAME_TEXT(json_of(world.scene, first(world.scene, at(world.scene, 0, "Road"), "PlugIn"), "code"), "42");
    close_world(world);
}

static void the_model_is_still_recognised(void) {
    World world = open_level("text", "text/level.scene");
    pf_prefab *robot = find_prefab(world.cache, "Model:Robot");
    pf_document *document;
    pf_report *report;
    OK(pf_document_load(golden("robot.gltf"), NULL, &document, NULL));
    OK(pf_prefab_reimport(robot, document, PF_NO_INDEX, NULL, &report));
    CHECK(count_entries(report, PF_ENTRY_PART_ADDED) + count_entries(report, PF_ENTRY_EDIT_CONFLICT) == 0);
    CHECK(!is_unsaved(inside(robot)));
    matches(world.scene, "level.expected");

    // The second scene has a node that the prefab once had.
    Bytes known = read_file(golden("spare.uuid"));
    OK(pf_prefab_reimport(robot, document, 1, NULL, NULL));
    CHECK(memcmp(id_of(inside(robot), part(robot, "Spare")).bytes, known.data, known.size) == 0);
    free(known.data);
    pf_report_free(report), pf_document_free(document), pf_prefab_free(robot);
    close_world(world);
}

static void the_clipboard_and_the_key_are_read(void) {
    World world = open_level("text", "text/level.scene");
    Bytes clipboard = read_file(golden("captain.clipboard")), key = read_file(golden("gun.key"));
    pf_object copy;
    pf_key_rules *rules;
    char text[32];
    OK(pf_object_paste(world.scene, 0, clipboard.data, clipboard.size, &copy, NULL));
    SAME_TEXT(tree(world.scene, copy), "Captain(Arm(Cap,Gun),Badge,Boots)");
    CHECK(override_count(world.scene, copy) == override_count(world.scene, at(world.scene, 0, "Captain")));
    OK(pf_key_rules_create(3, 0, &rules));
    OK(pf_key_rules_read(rules, 3, key.data, key.size, text, sizeof text, NULL, NULL));
    SAME_TEXT(text, "Weapon:Gun");
    pf_prefab_free(find_prefab(world.cache, text));
    pf_key_rules_free(rules), free(clipboard.data), free(key.data);
    close_world(world);
}

static int holds(const pf_buffer *file, const char *text) {
    const char *bytes = pf_buffer_data(file);
    for (size_t at = 0; at + strlen(text) <= pf_buffer_size(file); at++)
        if (memcmp(bytes + at, text, strlen(text)) == 0) return 1;
    return 0;
}

static void a_tool_with_no_key_rules_keeps_the_game_version_and_adds_no_paths(void) {
    World tool = open_world(golden("text"));
    pf_prefab *gun = find_prefab(tool.cache, "Prop:Gun");
    pf_buffer *file = saved(inside(gun)), *pack;
    OK(pf_pack_save_memory(tool.cache, &pack, NULL));
    CHECK(holds(file, "\"game_version\": 3") && holds(pack, "../robot.gltf") && !holds(pack, "golden"));
    pf_buffer_free(file), pf_buffer_free(pack), pf_prefab_free(gun);
    close_world(tool);
}

static void saves_as(const pf_collection *collection, uint32_t flags, const char *expected) {
    OK(pf_collection_save(collection, "copy", flags | PF_SAVE_COPY, NULL));
    Bytes got = read_file("copy"), wanted = read_file(golden(expected));
    CHECK(got.size == wanted.size && memcmp(got.data, wanted.data, got.size) == 0 && remove("copy") == 0);
    free(got.data), free(wanted.data);
}

static void the_level_saves_to_the_same_bytes(void) {
    World world = open_level("binary", "text/level.scene");
    saves_as(world.scene, 0, "text/level.scene");
    saves_as(world.scene, PF_SAVE_BINARY, "binary/level.scene");
    close_world(world);
}

int main(void) {
    the_level_saves_to_the_same_bytes();
    the_level_and_its_save_open("text", "text/level.scene", "text/game.save");
    the_level_and_its_save_open("binary", "binary/level.scene", "binary/game.save");
    the_level_and_its_save_open(NULL, "binary/level.scene", "text/game.save");
    what_waits_for_a_plug_in_is_still_there();
    the_model_is_still_recognised();
    a_tool_with_no_key_rules_keeps_the_game_version_and_adds_no_paths();
    the_clipboard_and_the_key_are_read();
    return 0;
}
