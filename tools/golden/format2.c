// Writes a project that uses all that format 2 adds into the current folder.
#include "describe.h"
#include "prefab_features.h"

// The second version halves each angle.
static void define_types(const pf_types *types, uint32_t version) {
    const pf_field_def item[] = {FIELD("count", "i32", NULL), FIELD("price", "i32", NULL)};
    const pf_field_def kit[] = {FIELD("size", "vec3", NULL),        FIELD("items", "list<Item>", NULL),
                                FIELD("steps", "list<i32>", NULL),  FIELD("route", "list<i32>", NULL),
                                FIELD("extras", "bag", NULL),       FIELD("angle", "f32", NULL)};
    const pf_attributes_def attributes[] = {PF_ATTRIBUTES("angle", "{\"range\": [0, 7], \"unit\": \"rad\"}"),
                                            PF_ATTRIBUTES(NULL, "{\"tooltip\": \"Gear\", \"mine\": [1]}")};
    pf_type_def defs[] = {TYPE("Item", item), TYPE("Kit", kit)};
    defs[1].attributes = attributes, defs[1].attribute_count = COUNT(attributes);
    pf_conversion_def halve = PF_CONVERSION("angle", "angle", 2);
    halve.scale = 0.5, defs[1].version = version, defs[1].conversions = &halve, defs[1].conversion_count = version - 1;
    OK(pf_types_redefine(types, defs, COUNT(defs), NULL));
}

static void save(const pf_collection *collection, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "binary/%s", name);
    OK(pf_collection_save(collection, path, PF_SAVE_BINARY, NULL));
    snprintf(path, sizeof path, "text/%s", name);
    OK(pf_collection_save(collection, path, PF_SAVE_TEXT, NULL));
}

static void override(const pf_collection *scene, pf_object king) {
    pf_component kit = first(scene, king, "Kit");
    set_json(scene, king, "parameters.might", "7");
    set_json(scene, king, "parameters.turn", "3");
    set_json(scene, at(scene, king, "Arm"), "translation.y", "2");
    set_json(scene, kit, "size.z", "4");
    set_json(scene, kit, "items[0].count", "5");
    set_json(scene, kit, "extras[\"a b\"].price", "6");
    set_json(scene, kit, "route", "[9, 8]");
    OK(pf_field_insert(scene, kit, "steps", 1));
    OK(pf_object_move(scene, create(scene, king, "Badge"), king, at(scene, king, "Hat")));
    OK(pf_object_reparent(scene, at(scene, king, "Boots"), 0, 0, PF_MOVE_LEAVE_INSTANCE));
    set_json(scene, first(scene, king, "Stats"), "target", "{\"$ref\": \"01234567-89ab-4def-8123-456789abcdef\"}");
}

static void play(const pf_collection *scene, const pf_prefab *gun) {
    pf_object king = at(scene, 0, "Guard"), held = at(scene, king, "Arm/Rifle");
    OK(pf_game_start(scene, NULL));
    set_json(scene, king, "parameters.might", "1");
    OK(pf_object_replace_prefab(scene, held, gun, NULL));
    OK(pf_object_reparent(scene, held, at(scene, 0, "Boots"), 0, PF_MOVE_LEAVE_INSTANCE));
    set_x(scene, at(scene, king, "Medal"), 5);
    OK(pf_game_save(scene, "text/game.save", PF_SAVE_TEXT, NULL));
    OK(pf_game_save(scene, "binary/game.save", PF_SAVE_BINARY, NULL));
}

int main(void) {
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.flags = PF_CACHE_FINE_OVERRIDES, options.uuid_seed = 1;
    World world = world_with(options);
    const pf_collection *scene = world.scene;
    define_types(world.types, 1);
    pf_prefab *gun = simple_prefab(scene, "Item:Gun", 10, "Scope", "Grip");
    pf_prefab *rifle = simple_prefab(scene, "Item:Rifle", 20, "Scope", "Stock");
    pf_prefab *guard = simple_prefab(scene, "Actor:Guard", 100, "Arm", "Hat");
    OK(pf_prefab_set_base(rifle, gun, NULL));
    expose(gun, "damage", root_of(gun), "hp");

    const pf_collection *base = inside(guard);
    pf_component kit = add(base, root_of(guard), "Kit");
    create(base, root_of(guard), "Boots");
    set_json(base, kit, "", "{\"items\": [{\"count\": 1, \"price\": 2}], \"steps\": [1, 2, 3], \"route\": [1],"
                            "\"extras\": {\"a b\": {\"$kind\": \"Item\", \"value\": {\"count\": 1}}}}");
    expose(guard, "power", root_of(guard), "hp");
    OK(pf_prefab_expose(guard, "power", spawn(gun, base, part(guard, "Arm")), "damage"));
    OK(pf_prefab_expose(guard, "turn", kit, "angle"));
    OK(pf_prefab_expose(guard, "muzzle", part(guard, "Arm/Gun/Scope"), NULL));
    OK(pf_prefab_rename_parameter(guard, "power", "might"));
    pf_prefab *king = variant_of(guard, "Actor:King"), *mod = patch_of(guard, "Mod:Medals");
    OK(pf_object_replace_prefab(inside(king), part(king, "Arm/Gun"), rifle, NULL));
    create(inside(mod), root_of(mod), "Medal");
    set_speed(inside(mod), root_of(mod), 9);
    override(scene, spawn(king, scene, 0));
    define_types(world.types, 2);

    pf_buffer *clipboard;
    pf_object roots[2];
    OK(pf_types_save(world.types, "project.types"));
    save(inside(gun), "gun.prefab"), save(inside(rifle), "rifle.prefab"), save(base, "guard.prefab");
    save(inside(king), "king.prefab"), save(inside(mod), "medals.prefab"), save(scene, "level.scene");
    OK(pf_pack_save(world.cache, "project.pack", NULL));
    OK(pf_object_children(scene, 0, roots, COUNT(roots), NULL));
    OK(pf_objects_copy(scene, roots, COUNT(roots), &clipboard));
    write_file("both.clipboard", pf_buffer_data(clipboard), pf_buffer_size(clipboard));
    describe("level.expected", scene);
    play(scene, gun);
    describe("game.expected", scene);
    return 0;
}
