// An instance that is wrapped in a prefab, or applied to one, keeps the UUIDs of members that another branch adds.
#include "games.h"

static int case_number;

// Each case has prefabs of its own in the one folder. The text is valid until the next call.
static const char *key(const char *name) {
    static char text[32];
    snprintf(text, sizeof text, "%s%d", name, case_number);
    return text;
}

static pf_object find(World world, const char *path) { return at(world.scene, 0, path); }
static void wrap(World world, const char *path, const char *name) {
    pf_prefab_free(make_prefab(world.scene, find(world, path), key(name)));
}
static void apply(World world, const char *path) {
    OK(pf_override_apply_all(world.scene, find(world, path), NULL, NULL));
}
static void unpack(World world, const char *path) { OK(pf_object_unpack(world.scene, find(world, path), 0)); }

static void create_a_prefab(World world) { wrap(world, "Camp/Guard/Belt", "Part:Belt"); }
static void create_a_variant(World world) { wrap(world, "Camp/Guard/Belt/Gun", "Item:Variant"); }
static void apply_the_instance(World world) { apply(world, "Camp/Guard"); }

static void create_twice_and_unpack(World world) {
    create_a_prefab(world);
    wrap(world, "Camp", "Place:Camp");
    unpack(world, "Camp");
}

static void apply_and_create(World world) {
    apply_the_instance(world);
    wrap(world, "Camp", "Place:Camp");
}

static void apply_and_unpack(World world) {
    apply_the_instance(world);
    unpack(world, "Camp/Guard");
}

static void create_and_apply(World world) {
    create_a_prefab(world);
    apply_the_instance(world);
}

static void apply_two_levels(World world) {
    pf_prefab *guard;
    wrap(world, "Camp", "Place:Camp");
    OK(pf_prefab_find(world.cache, NULL, key("Actor:Guard"), &guard, NULL));
    OK(pf_override_apply_all(world.scene, find(world, "Camp/Guard"), guard, NULL));
    pf_prefab_free(guard);
}

static void collect_ids(const pf_collection *in, pf_object parent, pf_uuid *ids, size_t *count) {
    pf_object children[16];
    size_t found;
    OK(pf_object_children(in, parent, children, COUNT(children), &found));
    for (size_t i = 0; i < found; i++) {
        pf_uuid id = id_of(in, children[i]);
        for (size_t other = 0; other < *count; other++) CHECK(!same_id(ids[other], id));
        ids[(*count)++] = id;
        collect_ids(in, children[i], ids, count);
    }
}

static void merge_with(void (*restructure)(World)) {
    case_number++;
    World world = open_world(".");
    pf_object guard = create(world.scene, create(world.scene, 0, "Camp"), "Guard");
    wrap(world, "Camp/Guard", "Actor:Guard");
    create(world.scene, create(world.scene, create(world.scene, guard, "Belt"), "Gun"), "Barrel");
    wrap(world, "Camp/Guard/Belt/Gun", "Item:Gun");
    pf_uuid gun_id = id_of(world.scene, find(world, "Camp/Guard/Belt/Gun")), expected;
    restructure(world);
    ship_and_quit(world);

    // The other branch changes only the inner prefab, and never opens the level.
    world = open_world(".");
    pf_prefab *gun;
    OK(pf_prefab_find(world.cache, NULL, key("Item:Gun"), &gun, NULL));
    OK(pf_uuid_derive(gun_id, id_of(inside(gun), create(inside(gun), root_of(gun), "Scope")), &expected));
    OK(pf_cache_save_all(world.cache, 0, NULL));
    pf_prefab_free(gun);
    close_world(world);

    world = edit_level();
    CHECK(same_id(id_of(world.scene, find(world, "Camp/Guard/Belt/Gun/Scope")), expected));

    // Other instances of the same prefabs have UUIDs of their own.
    pf_object copy;
    pf_uuid ids[64];
    size_t known = 0;
    OK(pf_object_duplicate(world.scene, find(world, "Camp"), world.scene, 0, &copy));
    spawn_key(world, key("Actor:Guard"), 0);
    spawn_key(world, key("Item:Gun"), 0);
    collect_ids(world.scene, 0, ids, &known);
    CHECK(known >= 16 && orphan_count(world.scene, 0) == 0);
    close_world(world);
}

// The instance that create leaves passes its prefab's UUIDs on, and so would one that finds that prefab by its key.
static void a_prefab_that_stands_in(void) {
    case_number++;
    World world = open_world(".");
    create(world.scene, create(world.scene, create(world.scene, 0, "Old"), "Gun"), "Barrel");
    wrap(world, "Old/Gun", "Item:Gun");
    spawn_key(world, key("Item:Gun"), create(world.scene, 0, "New"));
    wrap(world, "Old", "Actor:Old");
    wrap(world, "New", "Actor:New");
    pf_uuid barrel = id_of(world.scene, find(world, "New/Gun/Barrel"));
    ship_and_quit(world);

    char path[40];
    snprintf(path, sizeof path, "Actor/Old%d.prefab", case_number);
    CHECK(remove(path) == 0);
    world = open_world(".");
    pf_prefab *prefab;
    OK(pf_prefab_find(world.cache, NULL, key("Actor:New"), &prefab, NULL));
    OK(pf_prefab_set_key(prefab, key("Actor:Old")));
    world = with_level(world);
    pf_uuid ids[8];
    size_t known = 0;
    collect_ids(world.scene, 0, ids, &known);
    CHECK(known == 6 && same_id(id_of(world.scene, find(world, "New/Gun/Barrel")), barrel));
    pf_prefab_free(prefab);
    close_world(world);
}

int main(void) {
    void (*const cases[])(World) = {create_a_prefab,  create_a_variant, apply_the_instance, create_twice_and_unpack,
                                    apply_and_create, apply_and_unpack, create_and_apply,   apply_two_levels};
    for (size_t i = 0; i < COUNT(cases); i++) merge_with(cases[i]);
    a_prefab_that_stands_in();
    return 0;
}
