// Writes a project that uses every feature of format 1 into the current folder.
#include "describe.h"
#include "guards.h"
#include "models.h"
#include "retype.h"

static void define_types(const pf_types *types) {
    const pf_member_def members[] = {PF_MEMBER("Wood", 0), PF_MEMBER("Rock", 5), PF_MEMBER("Glass", -2)};
    const pf_rename_def stone[] = {PF_RENAME("Stone", "Rock", 2)};
    pf_type_def stuff = PF_INIT(pf_type_def);
    stuff.name = "Stuff", stuff.enum_kind = "i16", stuff.members = members, stuff.member_count = COUNT(members);
    const pf_field_def slot[] = {FIELD("item", "ref", NULL), FIELD("note", "string", "\"none\""),
                                 FIELD("stuff", "Stuff", "\"Rock\"")};
    const pf_field_def kit[] = {
        FIELD("on", "bool", "true"),      FIELD("i8", "i8", NULL),          FIELD("u8", "u8", NULL),
        FIELD("i16", "i16", NULL),        FIELD("u16", "u16", NULL),        FIELD("health", "i32", "100"),
        FIELD("u32", "u32", NULL),        FIELD("i64", "i64", NULL),        FIELD("u64", "u64", NULL),
        FIELD("f32", "f32", "1.5"),       FIELD("f64", "f64", NULL),        FIELD("v2", "vec2", NULL),
        FIELD("v3", "vec3", NULL),        FIELD("v4", "vec4", NULL),        FIELD("turn", "quat", NULL),
        FIELD("id", "uuid", NULL),        FIELD("text", "string", NULL),    FIELD("stuff", "Stuff", NULL),
        FIELD("target", "ref", NULL),     FIELD("spawns", "prefab", NULL),  FIELD("mesh", "asset", NULL),
        FIELD("hand", "Slot", NULL),      FIELD("belt", "Slot[2]", NULL),   FIELD("grid", "u8[3]", NULL),
        FIELD("path", "array<vec2>", NULL), FIELD("bag", "list<Slot>", NULL), FIELD("brain", "any", NULL),
        FIELD("extras", "bag", NULL),     {sizeof(pf_field_def), PF_FIELD_TRANSIENT, "body", "u64", 0, 0, NULL}};
    const pf_rename_def renames[] = {PF_RENAME("hp", "health", 2), PF_RENAME("Gear", NULL, 3)};
    const pf_type_def defs[] = {RENAMED(stuff, stone), TYPE("Slot", slot), RENAMED(TYPE("Kit", kit), renames)};
    OK(pf_types_define(types, defs, COUNT(defs)));
}

static void set_reference(const pf_collection *in, pf_component kit, const char *path, pf_handle target) {
    OK(pf_field_set(in, kit, path, "ref", &target, sizeof target));
}

static void fill_kit(const pf_collection *in, pf_component kit, pf_handle target) {
    set_json(in, kit, "",
             "{\"on\": false, \"i8\": -128, \"u8\": 255, \"i16\": -32768, \"u16\": 65535, \"health\": 80,"
             "\"u32\": 4294967295, \"i64\": -9223372036854775808, \"u64\": 18446744073709551615, \"f32\": 0.1,"
             "\"f64\": 5e-324, \"v2\": [-0.0, {\"$float\": \"inf\"}], \"v3\": [1, {\"$float\": \"nan\"}, 3],"
             "\"v4\": [1, 2, 3, 4], \"turn\": [0, 1, 0, 0], \"id\": \"01234567-89ab-4def-8123-456789abcdef\","
             "\"text\": \"\\\"\\u00e9\\n\\ud83d\\udde1\", \"stuff\": \"Glass\", \"grid\": [1, 2, 3],"
             "\"path\": [[0, 1], [2, 3]], \"bag\": [{\"note\": \"A\"}, {\"note\": \"B\"}, {\"note\": \"C\"}],"
             "\"brain\": {\"$kind\": \"Slot\", \"value\": {\"note\": \"think\"}},"
             "\"extras\": {\"a b\": {\"$kind\": \"f32\", \"value\": 2}, \"$$gone\": {\"$kind\": \"array<Stuff>\","
             "\"value\": [\"Wood\"]}}}");
    const char *paths[] = {"target", "hand.item", "belt[1].item", "bag[0].item", "brain.item", "extras.friend"};
    for (size_t i = 0; i < COUNT(paths); i++) set_reference(in, kit, paths[i], target);
}

// Sets every kind of override on an instance of the guard.
static void override(const pf_collection *scene, pf_object guard, pf_object outsider) {
    const pf_transform moved = {{1, 2, 3}, {0, 0, 1, 0}, {2, 2, -2}};
    pf_object arm = at(scene, guard, "Arm"), gun = at(scene, arm, "Gun"), hat = at(scene, guard, "Hat");
    pf_component kit = first(scene, gun, "Kit");
    OK(pf_object_set_name(scene, guard, "Captain"));
    OK(pf_object_set_name(scene, hat, "Cap"));
    OK(pf_object_set_visible(scene, hat, 0));
    OK(pf_object_set_transform(scene, gun, &moved));
    OK(pf_object_move(scene, hat, arm, gun));
    OK(pf_object_destroy(scene, at(scene, gun, "Scope")));
    OK(pf_component_destroy(scene, first(scene, guard, "Stats")));
    OK(pf_object_move(scene, create(scene, guard, "Badge"), guard, at(scene, guard, "Boots")));
    add(scene, arm, "Slot");
    set_reference(scene, kit, "target", outsider);
    OK(pf_field_insert(scene, kit, "bag", 1));
    set_json(scene, kit, "bag[2].note", "\"B2\"");
    OK(pf_field_remove(scene, kit, "bag[0]"));
    OK(pf_field_move(scene, kit, "bag", 2, 0));
    OK(pf_field_remove(scene, kit, "extras[\"$gone\"]"));
    set_json(scene, kit, "extras.more", "{\"$kind\": \"string\", \"value\": \"x\"}");
}

// Leaves an orphan of each kind, but for the missing prefab and the unknown type, which are just not saved.
static void make_orphans(World world, const pf_prefab *guard) {
    const pf_collection *scene = world.scene, *base = inside(guard);
    const pf_field_def before[] = {FIELD("gone", "i32", NULL), FIELD("size", "i32", NULL)};
    const pf_field_def after[] = {FIELD("size", "u8", NULL)};
    pf_object veteran = spawn(guard, scene, 0), cape = create(base, root_of(guard), "Cape");
    create(scene, at(scene, veteran, "Cape"), "Clasp");
    set_x(scene, at(scene, veteran, "Cape"), 1);
    OK(pf_object_move(scene, at(scene, veteran, "Hat"), at(scene, veteran, "Cape"), 0));
    OK(pf_object_destroy(base, cape));
    redefine(world.types, TYPE("Worn", before));
    set_json(scene, add(scene, veteran, "Worn"), "", "{\"gone\": 1, \"size\": 300}");
    redefine(world.types, TYPE("Worn", after));
}

static void play(const pf_collection *scene, const pf_prefab *gun) {
    const pf_transform run = {{7, 0, 7}, {0, 0, 0, 1}, {1, 1, 1}};
    pf_object captain = at(scene, 0, "Captain"), door = at(scene, 0, "Door");
    pf_uids *uids;
    uint32_t uid;
    OK(pf_game_start(scene, NULL));
    OK(pf_uids_attach(scene, &uids));
    const pf_handle entities[] = {captain, 0, door, spawn(gun, scene, at(scene, captain, "Arm")), 0};
    for (size_t i = 0; i < COUNT(entities); i++) OK(pf_uids_assign(uids, entities[i], &uid));
    OK(pf_object_destroy(scene, door));
    OK(pf_override_revert(scene, id_of(scene, at(scene, captain, "Arm/Cap")), PF_ATTRIBUTE_VISIBLE, NULL));
    OK(pf_object_set_transform_runtime(scene, captain, &run));
    set_json(scene, first(scene, at(scene, captain, "Arm/Gun"), "Kit"), "health", "1");
    OK(pf_game_save(scene, "text/game.save", PF_SAVE_TEXT, NULL));
    OK(pf_game_save(scene, "binary/game.save", PF_SAVE_BINARY, NULL));
    pf_uids_free(uids);
}

static void save(const pf_collection *collection, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "binary/%s", name);
    OK(pf_collection_save(collection, path, PF_SAVE_BINARY, NULL));
    snprintf(path, sizeof path, "text/%s", name);
    OK(pf_collection_save(collection, path, PF_SAVE_TEXT, NULL));
}

static World open_seeded(const char *folder, uint64_t seed) {
    World world;
    pf_key_rules *rules;
    pf_cache_options options = PF_INIT(pf_cache_options);
    OK(pf_key_rules_create(3, 0, &rules));
    options.folder = folder, options.uuid_seed = seed, options.key_rules = rules;
    OK(pf_types_create(&world.types));
    OK(pf_cache_create(world.types, &options, &world.cache, NULL));
    world.scene = NULL;
    pf_key_rules_free(rules);
    return world;
}

static void write_project(void) {
    World world = open_seeded(NULL, 1);
    pf_document *document;
    pf_prefab *robot;
    pf_asset mesh;
    define_stats(world.types);
    define_types(world.types);
    OK(pf_collection_create(world.cache, &world.scene));
    const pf_collection *scene = world.scene;
    OK(pf_document_load("robot.gltf", NULL, &document, NULL));
    OK(pf_prefab_import(world.cache, document, 1, "Model:Robot", &robot, NULL));
    pf_uuid spare = id_of(inside(robot), part(robot, "Spare"));
    write_file("spare.uuid", &spare, sizeof spare);
    OK(pf_prefab_reimport(robot, document, 0, NULL, NULL));
    OK(pf_prefab_assets(robot, PF_PART_MESH, &mesh, 1, NULL));

    pf_object root = create(scene, 0, "Guard"), gun_root = create(scene, create(scene, root, "Arm"), "Gun");
    pf_component kit = add(scene, gun_root, "Kit");
    pf_uuid spawns = resource_of(robot);
    fill_kit(scene, kit, create(scene, gun_root, "Scope"));
    OK(pf_field_set(scene, kit, "spawns", "prefab", &spawns, sizeof spawns));
    OK(pf_field_set(scene, kit, "mesh", "asset", &mesh, sizeof mesh));
    create(scene, root, "Hat"), create(scene, root, "Boots"), add(scene, root, "Stats");
    set_target(scene, root, kit);
    pf_prefab *gun = make_prefab(scene, gun_root, "Weapon:Gun"), *guard = make_prefab(scene, root, "Actor:Guard");
    OK(pf_prefab_set_key(gun, "Prop:Gun"));
    pf_prefab *knight = make_variant(guard, scene, "Actor:Knight");
    set_hp(inside(knight), root_of(knight), 150);
    spawn(robot, inside(knight), part(knight, "Hat"));

    override(scene, root, create(scene, 0, "Door"));
    OK(pf_object_replace_prefab(scene, spawn(guard, scene, 0), knight, NULL));
    OK(pf_object_unpack(scene, spawn(guard, scene, 0), 0));
    make_orphans(world, guard);
    pf_object road = create(scene, 0, "Road");
    create(scene, road, "Sign");
    pf_prefab_free(make_prefab(scene, road, "Mod:Road"));
    set_x(scene, at(scene, road, "Sign"), 5);
    OK(pf_types_save(world.types, "project.types"));
    const pf_field_def secret[] = {FIELD("code", "i32", NULL)};
    redefine(world.types, TYPE("PlugIn", secret));
    set_json(scene, add(scene, road, "PlugIn"), "code", "42");

    save(inside(robot), "robot.prefab"), save(inside(gun), "gun.prefab");
    save(inside(guard), "guard.prefab"), save(inside(knight), "knight.prefab");
    save(scene, "level.scene");
    pf_prefab_free(robot), pf_prefab_free(gun), pf_prefab_free(guard), pf_prefab_free(knight);
    pf_document_free(document);
    close_world(world);
}

int main(void) {
    write_project();
    World world = open_seeded("text", 2);
    pf_buffer *clipboard;
    char key[64];
    size_t size;
    OK(pf_types_load(world.types, "project.types", NULL, NULL));
    OK(pf_collection_load(world.cache, "text/level.scene", &world.scene, NULL));
    describe("level.expected", world.scene);
    OK(pf_pack_save(world.cache, "project.pack", NULL));
    OK(pf_object_copy(world.scene, at(world.scene, 0, "Captain"), &clipboard));
    write_file("captain.clipboard", pf_buffer_data(clipboard), pf_buffer_size(clipboard));
    OK(pf_key_to_bytes("Weapon:Gun", key, sizeof key, &size));
    write_file("gun.key", key, size);
    pf_prefab *gun = find_prefab(world.cache, "Prop:Gun");
    play(world.scene, gun);
    describe("game.expected", world.scene);
    pf_prefab_free(gun), pf_buffer_free(clipboard);
    close_world(world);
    return 0;
}
